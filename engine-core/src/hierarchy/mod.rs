//! Child lists and world transforms: a cache whose upkeep follows the size of a change.

mod siblings;
mod transform;

use std::collections::BTreeSet;

use glam::{Affine3A, DAffine3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use self::siblings::Siblings;
pub use self::transform::{Transform, as_typed};
use crate::document::{Document, RecordId};
use crate::reflect::Name;

#[derive(Clone, Debug, PartialEq)]
struct Node {
    /// The parent that the record names.
    named_parent: Option<RecordId>,
    /// The parent it hangs from: none if the named one is gone or would close a cycle.
    parent: Option<RecordId>,
    order: Name,
    parent_from_local: Affine3A,
    world_from_local: Affine3A,
}

/// A document's records as a tree, with each one's place in the world. [`Self::update`] keeps it current.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    nodes: FxHashMap<RecordId, Node>,
    children: FxHashMap<Option<RecordId>, Siblings>,
    /// Entities whose named parent cannot hold them.
    strays: BTreeSet<RecordId>,
    /// Where within its parent each attached entity hangs.
    sockets: FxHashMap<RecordId, Affine3A>,
    shape_revision: u64,
}

impl PartialEq for Hierarchy {
    fn eq(&self, other: &Self) -> bool {
        (&self.nodes, &self.children, &self.strays) == (&other.nodes, &other.children, &other.strays)
    }
}

impl Hierarchy {
    /// Builds the tree of all a document's records.
    pub fn new(document: &Document) -> Self {
        if let Some(hierarchy) = Self::without_strays(document) {
            return hierarchy;
        }
        let ids: Vec<_> = document.sorted().into_iter().map(|(id, _)| id).collect();
        let mut hierarchy = Self::default();
        hierarchy.update(document, &ids);
        hierarchy
    }

    /// Builds the whole tree from the top down, which is much quicker. `None` if that does not reach every record.
    fn without_strays(document: &Document) -> Option<Self> {
        let mut families = FxHashMap::<_, Vec<_>>::default();
        for (id, record) in document.sorted() {
            let transform = record.component::<Transform>().unwrap_or_default();
            families.entry(record.parent()).or_default().push((Name::new(record.order()), id, transform));
        }
        let mut hierarchy = Self { shape_revision: u64::from(!document.is_empty()), ..Self::default() };
        hierarchy.nodes.reserve(document.len());
        let mut parents = vec![None];
        while let Some(parent) = parents.pop() {
            let Some(family) = families.remove(&parent) else { continue };
            let world_from_parent = parent.map_or(Affine3A::IDENTITY, |parent| hierarchy.world_from_local(parent));
            let mut keys = Vec::with_capacity(family.len());
            for (order, id, transform) in family {
                let parent_from_local = transform.parent_from_local();
                let world_from_local = world_from_parent * parent_from_local;
                keys.push((order.clone(), id));
                hierarchy
                    .nodes
                    .insert(id, Node { named_parent: parent, parent, order, parent_from_local, world_from_local });
                if families.contains_key(&Some(id)) {
                    parents.push(Some(id));
                }
            }
            hierarchy.children.insert(parent, Siblings::of(keys));
        }
        families.is_empty().then_some(hierarchy)
    }

    /// Catches up with the `changed` records. Returns the entities whose place in the world was recomputed.
    pub fn update(&mut self, document: &Document, changed: &[RecordId]) -> Vec<RecordId> {
        // Loose entities need a new place in the tree, and moved ones a new place in the world.
        let mut loose = FxHashSet::default();
        let mut moved = FxHashSet::default();
        self.nodes.reserve(document.len().saturating_sub(self.nodes.len()));
        for &id in changed {
            let Some(record) = document.record(id) else {
                if self.nodes.contains_key(&id) {
                    loose.extend(self.children(Some(id)).chain([id]));
                }
                continue;
            };
            let parent_from_local = record.component::<Transform>().unwrap_or_default().parent_from_local();
            let node = self.nodes.entry(id).or_insert_with(|| {
                loose.insert(id);
                Node {
                    named_parent: None,
                    parent: None,
                    order: Name::default(),
                    parent_from_local,
                    world_from_local: Affine3A::IDENTITY,
                }
            });
            if node.named_parent != record.parent() || node.order != record.order() {
                loose.insert(id);
            }
            if std::mem::replace(&mut node.parent_from_local, parent_from_local) != parent_from_local {
                moved.insert(id);
            }
        }
        if !loose.is_empty() {
            self.rehang(document, loose, &mut moved);
        }
        self.propagate(&moved)
    }

    /// Gives the `loose` entities and all strays their places in the tree, and drops those that are gone.
    fn rehang(&mut self, document: &Document, mut loose: FxHashSet<RecordId>, moved: &mut FxHashSet<RecordId>) {
        self.shape_revision += 1;
        loose.extend(std::mem::take(&mut self.strays));
        for id in &loose {
            self.unhang(*id);
        }
        loose.retain(|id| {
            let exists = document.record(*id).is_some();
            if !exists {
                self.nodes.remove(id);
            }
            exists
        });
        let mut loose = Vec::from_iter(loose);
        loose.sort_unstable_by_key(|id| id.0.as_u128());
        for id in loose {
            let Some(record) = document.record(id) else { continue };
            let named_parent = record.parent();
            if let Some(node) = self.nodes.get_mut(&id) {
                node.named_parent = named_parent;
                node.order = record.order().into();
            }
            // An override may have moved an entity under one that is gone. It then stays with its instance.
            let exists = |id: &RecordId| self.nodes.contains_key(id);
            let mut parent =
                named_parent.and_then(|named| Some(named).filter(exists).or_else(|| record.instance().filter(exists)));
            // A cycle breaks at its least id, so the result does not depend on the order of changes.
            match parent.and_then(|parent| self.least_in_cycle(id, parent)) {
                Some(least) if least == id => parent = None,
                Some(least) => {
                    self.unhang(least);
                    self.hang(least, None);
                    moved.insert(least);
                }
                None => {}
            }
            self.hang(id, parent);
            moved.insert(id);
        }
    }

    /// The least id in the cycle that hanging `id` from `parent` would close, if it would close one.
    fn least_in_cycle(&self, id: RecordId, parent: RecordId) -> Option<RecordId> {
        let could_close = id == parent || self.has_children(id);
        let closes = could_close && self.lineage(parent).any(|above| above == id);
        if closes { self.lineage(parent).min() } else { None }
    }

    fn unhang(&mut self, id: RecordId) {
        let Some(node) = self.nodes.get_mut(&id) else { return };
        let parent = node.parent.take();
        if let Some(siblings) = self.children.get_mut(&parent) {
            siblings.remove(&(node.order.clone(), id));
            if siblings.is_empty() {
                self.children.remove(&parent);
            }
        }
    }

    fn hang(&mut self, id: RecordId, parent: Option<RecordId>) {
        let Some(node) = self.nodes.get_mut(&id) else { return };
        node.parent = parent;
        self.children.entry(parent).or_default().insert((node.order.clone(), id));
        if parent != node.named_parent {
            self.strays.insert(id);
        }
    }

    /// Recomputes the world transforms of the `moved` entities and all below them, and returns those entities.
    fn propagate(&mut self, moved: &FxHashSet<RecordId>) -> Vec<RecordId> {
        let tops = self.unordered_tops(moved.iter().copied(), |id| moved.contains(&id));
        let all = self.with_descendants(&tops);
        for id in &all {
            let world_from_parent = self.world_from_parent(*id);
            if let Some(node) = self.nodes.get_mut(id) {
                node.world_from_local = world_from_parent * node.parent_from_local;
            }
        }
        all
    }

    /// Goes up whenever a child list changes.
    #[doc(hidden)]
    pub fn shape_revision(&self) -> u64 {
        self.shape_revision
    }

    /// Entities whose parent is missing or is their own descendant. They count as top-level, but one that a prefab
    /// supplies hangs from its instance while its parent is missing.
    pub fn strays(&self) -> impl Iterator<Item = RecordId> {
        self.strays.iter().copied()
    }

    /// `None` for an entity that counts as top-level, or that does not exist.
    pub fn parent(&self, id: RecordId) -> Option<RecordId> {
        crate::work::count(1);
        self.nodes.get(&id)?.parent
    }

    /// The entity, its parent, and so on up.
    pub fn lineage(&self, id: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(id), |id| self.parent(*id))
    }

    /// In order. The children of `None` are the top-level entities.
    pub fn children(&self, parent: Option<RecordId>) -> impl DoubleEndedIterator<Item = RecordId> {
        self.children.get(&parent).into_iter().flat_map(Siblings::ids)
    }

    /// How many entities lie directly under `parent`.
    pub fn child_count(&self, parent: Option<RecordId>) -> usize {
        self.children.get(&parent).map_or(0, Siblings::len)
    }

    /// The child that has `place` siblings before it.
    pub fn nth_child(&self, parent: Option<RecordId>, place: usize) -> Option<RecordId> {
        self.children.get(&parent)?.nth(place)
    }

    /// How many siblings come before it.
    pub fn place_of(&self, id: RecordId) -> Option<usize> {
        let node = self.nodes.get(&id)?;
        self.children.get(&node.parent)?.place_of(&(node.order.clone(), id))
    }

    /// Whether any entity lies under it.
    pub fn has_children(&self, id: RecordId) -> bool {
        self.children.contains_key(&Some(id))
    }

    /// The siblings before `id`, nearest first, and those after it.
    pub fn siblings_around(&self, id: RecordId) -> (impl Iterator<Item = RecordId>, impl Iterator<Item = RecordId>) {
        let around = |node: &Node| self.children.get(&node.parent)?.around(&(node.order.clone(), id));
        let (before, after) = self.nodes.get(&id).and_then(around).unzip();
        (before.into_iter().flatten(), after.into_iter().flatten())
    }

    /// `tops` and everything below them, each parent before its children.
    pub fn with_descendants(&self, tops: &[RecordId]) -> Vec<RecordId> {
        let mut all = Vec::with_capacity(tops.len());
        let mut stack: Vec<RecordId> = tops.iter().rev().copied().collect();
        while let Some(id) = stack.pop() {
            all.push(id);
            stack.extend(self.children(Some(id)).rev());
        }
        all
    }

    /// Those of `ids` that are not below another of them, in tree order.
    pub fn tops(&self, ids: impl IntoIterator<Item = RecordId>) -> Vec<RecordId> {
        let set: FxHashSet<RecordId> = ids.into_iter().collect();
        self.in_tree_order(self.unordered_tops(set.iter().copied(), |id| set.contains(&id)))
    }

    /// Sorts entities as the outliner lists them. It visits each of their ancestors once, however deep they lie.
    pub fn in_tree_order(&self, ids: impl IntoIterator<Item = RecordId>) -> Vec<RecordId> {
        let wanted: FxHashSet<RecordId> = ids.into_iter().collect();
        let mut seen = FxHashSet::default();
        let mut branches: FxHashMap<Option<RecordId>, Vec<(&Name, RecordId)>> = FxHashMap::default();
        for id in &wanted {
            for above in self.lineage(*id).take_while(|above| seen.insert(*above)) {
                if let Some(node) = self.nodes.get(&above) {
                    branches.entry(node.parent).or_default().push((&node.order, above));
                }
            }
        }
        let mut sorted = Vec::with_capacity(wanted.len());
        let mut stack = vec![None];
        while let Some(parent) = stack.pop() {
            if let Some(id) = parent
                && wanted.contains(&id)
            {
                sorted.push(id);
            }
            let mut children = branches.remove(&parent).unwrap_or_default();
            children.sort_unstable();
            stack.extend(children.into_iter().rev().map(|(_, id)| Some(id)));
        }
        sorted
    }

    fn unordered_tops(&self, ids: impl Iterator<Item = RecordId>, is_in: impl Fn(RecordId) -> bool) -> Vec<RecordId> {
        ids.filter(|id| self.nodes.contains_key(id) && !self.lineage(*id).skip(1).any(&is_in)).collect()
    }

    /// From an entity's own space to the world. The identity for an entity that does not exist.
    pub fn world_from_local(&self, id: RecordId) -> Affine3A {
        self.nodes.get(&id).map_or(Affine3A::IDENTITY, |node| node.world_from_local)
    }

    /// The same in doubles, from the transforms as they were typed. It walks up the tree each time.
    pub fn exact_world_from_local(&self, document: &Document, id: RecordId) -> DAffine3 {
        let mut world_from_local = DAffine3::IDENTITY;
        for above in self.lineage(id) {
            if let Some(transform) = document.component::<Transform>(above) {
                world_from_local = transform.exact_parent_from_local() * world_from_local;
            }
            if let Some(socket) = self.sockets.get(&above) {
                world_from_local = socket.as_daffine3() * world_from_local;
            }
        }
        world_from_local
    }

    /// From the space that an entity's [`Transform`] is in to the world. That is its parent's, or its socket's.
    pub fn world_from_parent(&self, id: RecordId) -> Affine3A {
        let world_from_parent = self.parent(id).map_or(Affine3A::IDENTITY, |parent| self.world_from_local(parent));
        self.sockets.get(&id).map_or(world_from_parent, |socket| world_from_parent * *socket)
    }

    /// Hangs an entity from a place within its parent, such as a joint. Returns the entities that this moved.
    #[doc(hidden)]
    pub fn set_socket(&mut self, id: RecordId, socket: Option<Affine3A>) -> Vec<RecordId> {
        let mut moved = Vec::new();
        self.move_socket(id, socket, &mut moved);
        moved.into_iter().map(|(id, _)| id).collect()
    }

    /// As [`Self::set_socket`]. `moved` is as for [`Self::set_local`].
    pub(crate) fn move_socket(
        &mut self,
        id: RecordId,
        socket: Option<Affine3A>,
        moved: &mut Vec<(RecordId, Affine3A)>,
    ) {
        let old = match socket {
            Some(socket) => self.sockets.insert(id, socket),
            None => self.sockets.remove(&id),
        };
        if old != socket {
            self.propagate_from(id, moved);
        }
    }

    /// Catches up with a change of one entity's transform alone. Adds each entity that this moves to `moved`, with where
    /// in the world it was, and allocates nothing else.
    #[doc(hidden)]
    pub fn set_local(&mut self, id: RecordId, parent_from_local: Affine3A, moved: &mut Vec<(RecordId, Affine3A)>) {
        if let Some(node) = self.nodes.get_mut(&id)
            && std::mem::replace(&mut node.parent_from_local, parent_from_local) != parent_from_local
        {
            self.propagate_from(id, moved);
        }
    }

    /// The end of `moved` serves as the queue of those still to do.
    fn propagate_from(&mut self, top: RecordId, moved: &mut Vec<(RecordId, Affine3A)>) {
        let mut next = moved.len();
        moved.extend(self.nodes.get(&top).map(|node| (top, node.world_from_local)));
        while let Some(&(id, _)) = moved.get(next) {
            let world_from_parent = self.world_from_parent(id);
            if let Some(node) = self.nodes.get_mut(&id) {
                node.world_from_local = world_from_parent * node.parent_from_local;
            }
            moved.extend(self.children(Some(id)).map(|child| (child, self.world_from_local(child))));
            next += 1;
        }
    }

    /// From the world to an entity's own space. `None` where a scale of zero has flattened that.
    pub fn local_from_world(&self, id: RecordId) -> Option<Affine3A> {
        Some(self.world_from_local(id).inverse()).filter(Affine3A::is_finite)
    }

    /// Where a point of an entity's own space lies in the world.
    pub fn point_to_world(&self, id: RecordId, local: Vec3) -> Vec3 {
        self.world_from_local(id).transform_point3(local)
    }

    /// The reverse of [`Self::point_to_world`]. `None` where a scale of zero has flattened the entity's space.
    pub fn point_to_local(&self, id: RecordId, world: Vec3) -> Option<Vec3> {
        Some(self.local_from_world(id)?.transform_point3(world))
    }
}
