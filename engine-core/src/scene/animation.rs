//! A level's animated entities, and those that hang from their joints.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Affine3A;

use super::fault::fault_of;
use super::looks::Looks;
use crate::Diagnostic;
use crate::animation::{Animator, Graph, tick_all};
use crate::assets::{Asset, Assets};
use crate::document::{Component, Document, Record, RecordId};
use crate::level::{self, Attachment, Collider, ColliderShape, Hierarchy, Mesh};
use crate::model::Model;
use crate::reflect::Value;

/// The order among its siblings of an entity that a game has spawned. It sorts after any that a file holds.
pub(crate) const SPAWNED_ORDER: &str = "~";
/// No prefab is deeper than this. It ends a cycle of parents.
const MAX_SPAWN_DEPTH: usize = 256;

struct Actor {
    /// For its random pickers.
    seed: u64,
    graph: Asset<Graph>,
    animator: Option<Animator>,
    /// It has played on since the geometry systems were given its pose.
    is_ahead: bool,
}

impl Actor {
    /// Its graph, if that has loaded and is for the entity's model, and what is wrong with it.
    fn playable_graph(
        &self,
        id: RecordId,
        document: &Document,
        assets: &Assets,
    ) -> (Option<Arc<Graph>>, Option<Diagnostic>) {
        let model = document.component::<Mesh>(id).unwrap_or_default().model;
        match self.graph.get() {
            Some(graph) if graph.character.model != model => {
                let cause = "it animates another model than the entity's, so it is not played";
                (None, assets.catalog().file(self.graph.id()).map(|file| Diagnostic::warning(file, cause)))
            }
            graph => (graph, fault_of(&self.graph, &self.graph.id().into(), document, assets)),
        }
    }
}

/// Where a joint is in its model: as `animator` has posed it, or else at rest.
fn model_from_joint(model: &Model, animator: Option<&Animator>, name: &str) -> Option<Affine3A> {
    let node = model.nodes.iter().position(|node| node.name == name)?;
    match animator {
        Some(animator) => Some(animator.joints()[node]),
        None => Some(model.model_from_nodes(&model.rest_pose())[node]),
    }
}

/// That of an `Attachment`, without the copy that decoding it would make.
fn joint_name(record: &Record) -> Option<&str> {
    record.get(Attachment::NAME)?.as_fields()?.get("joint")?.as_text()
}

/// Which of the animated and attached entities an update looks at.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    /// For when a graph may have loaded, or a pose has changed.
    All,
    /// The changed entities, and what hangs from them.
    Changed,
}

/// Poses the entities that have an `Animator`, and moves those that have an `Attachment`.
#[derive(Default)]
pub struct AnimationSystem {
    actors: BTreeMap<RecordId, Actor>,
    attached: BTreeSet<RecordId>,
    /// How many actors a game has spawned.
    spawned: u64,
    /// Graphs that cannot be played, and joints that are not there.
    pub problems: Vec<Diagnostic>,
}

impl AnimationSystem {
    /// The fields of a record that it reads.
    const READS: [&str; 4] = [level::Animator::NAME, Attachment::NAME, Mesh::NAME, "parent"];

    /// Whether it poses or moves an entity.
    pub fn acts_on(record: &Record) -> bool {
        record.has::<level::Animator>() || record.has::<Attachment>()
    }

    /// Whether an edit has changed anything that it reads.
    pub fn is_affected(old: Option<&Record>, new: Option<&Record>) -> bool {
        Self::READS.iter().any(|name| old.and_then(|old| old.get(name)) != new.and_then(|new| new.get(name)))
    }

    /// An entity's animator, if its graph is playing.
    pub fn animator(&mut self, id: RecordId) -> Option<&mut Animator> {
        self.actors.get_mut(&id)?.animator.as_mut()
    }

    /// Catches up with `changed` entities and with loaded graphs. Returns the entities whose look or place has changed.
    pub(super) fn update(
        &mut self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
        looks: &mut Looks,
        changed: &[RecordId],
        scope: Scope,
    ) -> Vec<RecordId> {
        let mut stale = Vec::new();
        for &id in changed {
            let record = document.record(id);
            self.enlist_actor(id, document, assets, looks);
            if record.is_some_and(Record::has::<Attachment>) {
                self.attached.insert(id);
            } else if self.attached.remove(&id) {
                stale.extend(hierarchy.set_socket(id, None));
            }
        }
        let (actors, attached) = match scope {
            Scope::All => {
                self.problems.clear();
                (self.actors.keys().copied().collect(), self.attached.clone())
            }
            Scope::Changed => self.reset_around(changed, hierarchy),
        };
        stale.extend(self.animate(actors, document, assets, looks));
        stale.extend(self.attach(attached, document, hierarchy, assets));
        stale
    }

    /// Returns the actors and the attached entities that `changed` bears on, and drops their problems.
    fn reset_around(
        &mut self,
        changed: &[RecordId],
        hierarchy: &Hierarchy,
    ) -> (BTreeSet<RecordId>, BTreeSet<RecordId>) {
        let actors = changed.iter().copied().filter(|id| self.actors.contains_key(id)).collect();
        let children = changed.iter().flat_map(|id| hierarchy.children(Some(*id)));
        let attached: BTreeSet<_> =
            changed.iter().copied().chain(children).filter(|id| self.attached.contains(id)).collect();
        if !self.problems.is_empty() {
            let renewed: BTreeSet<_> = changed.iter().chain(&attached).collect();
            self.problems.retain(|problem| problem.record.is_none_or(|id| !renewed.contains(&id)));
        }
        (actors, attached)
    }

    /// Each actor has a seed of its own, which is the same in every run. A spawned entity's id is not, so those are counted.
    fn seed_for(&mut self, id: RecordId, document: &Document) -> u64 {
        let lineage = std::iter::successors(document.record(id), |record| document.record(record.parent()?));
        if lineage.take(MAX_SPAWN_DEPTH).any(|record| record.order() == SPAWNED_ORDER) {
            self.spawned += 1;
            return self.spawned;
        }
        id.as_seed()
    }

    /// Notes which graph an entity plays, if any.
    fn enlist_actor(&mut self, id: RecordId, document: &Document, assets: &mut Assets, looks: &mut Looks) {
        let settings = document.component::<level::Animator>(id);
        let graph = settings.filter(|settings| settings.graph.is_set()).map(|settings| settings.graph.id);
        if graph != self.actors.get(&id).map(|actor| actor.graph.id()) {
            self.actors.remove(&id);
            if let Some(graph) = graph {
                let seed = self.seed_for(id, document);
                self.actors.insert(id, Actor { seed, graph: assets.load(graph), animator: None, is_ahead: false });
            }
            looks.set_pose(id, None);
        }
    }

    /// Gives each of these actors an animator for the latest version of its graph. Returns those whose look has changed.
    fn animate(
        &mut self,
        ids: BTreeSet<RecordId>,
        document: &Document,
        assets: &Assets,
        looks: &mut Looks,
    ) -> Vec<RecordId> {
        crate::work::count(ids.len());
        let mut stale = Vec::new();
        for id in ids {
            let Some(actor) = self.actors.get_mut(&id) else { continue };
            let (graph, fault) = actor.playable_graph(id, document, assets);
            self.problems.extend(fault.map(|fault| fault.about(id)));
            match (graph, &mut actor.animator) {
                (Some(graph), Some(animator)) if Arc::ptr_eq(&graph, animator.graph()) => continue,
                (Some(graph), Some(animator)) => animator.switch_graph(graph),
                (None, None) => continue,
                (graph, animator) => *animator = graph.map(|graph| Animator::seeded(graph, actor.seed)),
            }
            looks.set_pose(id, actor.animator.as_ref().map(Animator::figure));
            stale.push(id);
        }
        stale
    }

    /// Plays those that `plays` picks. Returns the entities whose look or place has changed.
    pub fn tick(&mut self, seconds: f32, plays: impl Fn(RecordId) -> bool, looks: &mut Looks) -> Vec<RecordId> {
        let playing = self
            .actors
            .iter_mut()
            .filter(|(id, _)| plays(**id))
            .filter_map(|(id, actor)| Some((*id, actor.animator.as_mut()?)));
        let mut playing: Vec<_> = playing.collect();
        tick_all(playing.iter_mut().map(|(_, animator)| &mut **animator), seconds);
        for (id, animator) in &playing {
            looks.set_pose(*id, Some(animator.figure()));
        }
        playing.into_iter().map(|(id, _)| id).collect()
    }

    /// The animators that need to be told where their characters are.
    pub fn placed_animators(&mut self) -> impl Iterator<Item = (RecordId, &mut Animator)> {
        let all = self.actors.iter_mut().filter_map(|(id, actor)| Some((*id, actor.animator.as_mut()?)));
        all.filter(|(_, animator)| animator.graph().needs_place())
    }

    /// Whether the feet of `character` may stand on an entity. They pass through characters and what those carry,
    /// through triggers, and through what has no collider.
    pub fn is_ground(document: &Document, hierarchy: &Hierarchy, id: RecordId, character: RecordId) -> bool {
        let mut collider = None;
        for above in hierarchy.lineage(id) {
            let Some(record) = document.record(above) else { continue };
            let is_posed = record.has::<Attachment>() || (above == id && record.has::<level::Animator>());
            if above == character || is_posed || record.has::<level::Character>() {
                return false;
            }
            collider = collider.or(record.get(Collider::NAME).and_then(Value::as_fields));
        }
        // Decoding the whole collider would copy the names of its layers.
        collider.is_none_or(|fields| {
            fields.read("trigger") != Some(true) && fields.read("shape") != Some(ColliderShape::None)
        })
    }

    /// Plays the animators that `plays` picks, and leaves it to the caller to show their poses.
    pub(crate) fn advance(&mut self, seconds: f32, plays: fn(&Animator) -> bool) {
        for actor in self.actors.values_mut() {
            actor.is_ahead = true;
        }
        let animators = self.actors.values_mut().filter_map(|actor| actor.animator.as_mut());
        tick_all(animators.filter(|animator| plays(animator)), seconds);
    }

    pub(crate) fn animators(&self) -> impl Iterator<Item = (RecordId, &Animator)> {
        self.actors.iter().filter_map(|(id, actor)| Some((*id, actor.animator.as_ref()?)))
    }

    /// Gives the geometry systems the poses that [`Self::advance`] has led to, for entities that are about to be built.
    pub(super) fn catch_up_poses(&mut self, ids: &[RecordId], looks: &mut Looks) {
        for id in ids {
            if let Some(actor) = self.actors.get_mut(id)
                && std::mem::take(&mut actor.is_ahead)
            {
                looks.set_pose(*id, actor.animator.as_ref().map(Animator::figure));
            }
        }
    }

    /// Has what hangs from animated joints follow them. `moved` is as for [`Hierarchy::set_local`].
    pub(crate) fn move_sockets(
        &self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        moved: &mut Vec<(RecordId, Affine3A)>,
    ) {
        for &id in &self.attached {
            let actor = hierarchy.parent(id).and_then(|parent| self.actors.get(&parent));
            let Some(animator) = actor.and_then(|actor| actor.animator.as_ref()) else { continue };
            let name = document.record(id).and_then(joint_name).unwrap_or_default();
            hierarchy.move_socket(id, model_from_joint(&animator.graph().model, Some(animator), name), moved);
        }
    }

    /// The model whose joints an entity's children can hang from.
    pub fn model_of(id: RecordId, document: &Document, assets: &mut Assets) -> Option<Arc<Model>> {
        let mesh = document.component::<Mesh>(id).filter(|mesh| mesh.model.is_set())?;
        assets.load::<Model>(mesh.model.id).get()
    }

    /// Hangs each of these entities from its joint. Returns the entities that this moved.
    fn attach(
        &mut self,
        ids: BTreeSet<RecordId>,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
    ) -> Vec<RecordId> {
        let mut moved = Vec::new();
        for id in ids {
            let name = document.component::<Attachment>(id).unwrap_or_default().joint.0;
            let parent = hierarchy.parent(id).unwrap_or_default();
            let animator = self.actors.get(&parent).and_then(|actor| actor.animator.as_ref());
            let model = match animator {
                Some(animator) => Some(animator.graph().model.clone()),
                None => Self::model_of(parent, document, assets),
            };
            let socket = model.as_ref().and_then(|model| model_from_joint(model, animator, &name));
            if model.is_some() && socket.is_none() && !name.is_empty() {
                let file = document
                    .component::<Mesh>(parent)
                    .and_then(|mesh| assets.catalog().file(mesh.model.id))
                    .unwrap_or_default();
                self.problems.push(Diagnostic::warning(file, format!("it has no joint named \"{name}\"")).about(id));
            }
            moved.extend(hierarchy.set_socket(id, socket));
        }
        moved
    }
}
