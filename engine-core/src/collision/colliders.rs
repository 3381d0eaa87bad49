//! Keeps the answer for every entity in step with a scene.

use std::collections::BTreeSet;
use std::sync::Arc;

use physics::{Body, Motion};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::EntityCollider;
use super::feed::{Feed, Feeds};
use super::inputs::Level;
use super::layers::LayerNames;
use super::rules::{Context, Subject, Traits};
use super::shapes::ShapeCache;
use crate::document::{Document, RecordId};
use crate::level::Hierarchy;
use crate::scene::Looks;

/// What each entity of a level collides as. Its upkeep follows the size of each change, and cooks no shape.
///
/// A scene can have only one of these, since it takes the scene's log of what has been rebuilt.
#[derive(Default)]
pub struct Colliders {
    layers: LayerNames,
    entities: FxHashMap<RecordId, Arc<EntityCollider>>,
    /// For each dynamic body, itself and the others that are part of it.
    members: FxHashMap<RecordId, BTreeSet<RecordId>>,
    /// Only those that differ from the default.
    traits: FxHashMap<RecordId, Traits>,
    fitted_groups: FxHashSet<RecordId>,
    /// For each entity below any of those, which they are.
    fitted_above: FxHashMap<RecordId, Vec<RecordId>>,
    cache: ShapeCache,
    feeds: Feeds,
    has_read_all: bool,
}

impl Colliders {
    /// The project's layers. If they differ from the last, the next update reads every entity again.
    pub fn set_layers(&mut self, layers: LayerNames) {
        if layers != self.layers {
            self.layers = layers;
            self.has_read_all = false;
        }
    }

    /// What the bits of [`EntityCollider::layers`] stand for.
    pub fn layers(&self) -> &LayerNames {
        &self.layers
    }

    /// `None` if nothing meets the entity. A dynamic body is always there, even with no shapes of its own.
    pub fn get(&self, id: RecordId) -> Option<&Arc<EntityCollider>> {
        self.entities.get(&id)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (RecordId, &Arc<EntityCollider>)> {
        self.entities.iter().map(|(id, collider)| (*id, collider))
    }

    /// Whether a collider can change when this entity moves.
    pub(crate) fn depends_on_place_of(&self, id: RecordId) -> bool {
        self.entities.contains_key(&id) || self.fitted_above.contains_key(&id)
    }

    /// The entities that make up a dynamic body, with itself, by id. For any other entity there are none.
    pub fn members(&self, body: RecordId) -> Vec<RecordId> {
        self.members.get(&body).into_iter().flatten().copied().collect()
    }

    /// A dynamic body with the shapes of all its members, or any other entity alone. It may cook them.
    ///
    /// `None` if there are no shapes, and for an entity that is part of another's body.
    pub fn body(&self, id: RecordId) -> Option<Body> {
        let own = self.entities.get(&id).filter(|own| own.body == id)?;
        let body = match self.members.get(&id) {
            Some(members) => own.to_body_with(members.iter().map(|member| &*self.entities[member])),
            None => own.to_body(),
        };
        (!body.parts.is_empty()).then_some(body)
    }

    /// Cooks every shape that is not ready, on all cores.
    pub fn cook_all(&self) {
        let mut seen = FxHashSet::default();
        let shapes = self.entities.values().flat_map(|collider| &collider.shapes).map(|shared| &shared.0);
        let waiting: Vec<_> = shapes.filter(|parts| !parts.is_ready() && seen.insert(Arc::as_ptr(parts))).collect();
        waiting.into_par_iter().for_each(|parts| _ = parts.get());
    }

    /// The entities whose colliders have come, gone, moved or changed since `feed` was last here, by id.
    /// The first time, that is all of them.
    pub fn take_changes(&self, feed: &mut Feed) -> Vec<RecordId> {
        let mut changes = self.feeds.take(feed).unwrap_or_else(|| self.entities.keys().copied().collect());
        changes.sort_unstable();
        changes
    }

    /// Catches up with a scene, which must itself be up to date with `document` and `hierarchy`.
    #[doc(hidden)]
    pub fn update(&mut self, document: &Document, hierarchy: &Hierarchy, looks: &Looks) {
        let level = Level { document, hierarchy, looks };
        let mut stale = match looks.take_rebuilt() {
            Some(rebuilt) if self.has_read_all => rebuilt,
            _ => document.ids().chain(self.entities.keys().chain(self.traits.keys()).copied()).collect(),
        };
        self.has_read_all = true;
        if stale.is_empty() {
            return;
        }
        let unsettled = self.read_traits(&level, &stale);
        stale.extend(hierarchy.with_descendants(&hierarchy.tops(unsettled)));
        let groups = self.groups_to_refit(hierarchy, &stale);
        stale.extend(groups);
        crate::work::count(stale.len());

        let mut contexts = FxHashMap::default();
        let mut changed = Vec::new();
        for id in stale {
            let collider = self.decide(&level, id, &mut contexts);
            if self.entities.get(&id).map(Arc::as_ref) != collider.as_ref() {
                self.set(id, collider);
                changed.push(id);
            }
        }
        self.feeds.publish(&changed);
    }

    /// What [`Self::get`] would give after an update. It reads only the entity and those above it.
    #[doc(hidden)]
    pub fn find(
        &mut self,
        id: RecordId,
        document: &Document,
        hierarchy: &Hierarchy,
        looks: &Looks,
    ) -> Option<EntityCollider> {
        document.record(id)?;
        let level = Level { document, hierarchy, looks };
        let lineage: Vec<_> = hierarchy.lineage(id).collect();
        let mut context = Context::default();
        let mut traits = Traits::default();
        for above in lineage.into_iter().rev() {
            traits = Traits::of(&level, above);
            context = context.below(&level, above, &traits);
        }
        Subject { level, id, traits: &traits, context: &context }.collider(&self.layers, &mut self.cache)
    }

    /// Returns the entities whose traits have changed. Those below them have not moved, so the scene does not list them.
    fn read_traits(&mut self, level: &Level, stale: &FxHashSet<RecordId>) -> Vec<RecordId> {
        let mut unsettled = Vec::new();
        for &id in stale {
            let traits = Traits::of(level, id);
            if self.traits.remove(&id).unwrap_or_default() != traits && level.hierarchy.has_children(id) {
                unsettled.push(id);
            }
            if traits.is_fitted_group() {
                self.fitted_groups.insert(id);
            } else {
                self.fitted_groups.remove(&id);
            }
            if traits != Traits::default() {
                self.traits.insert(id, traits);
            }
        }
        unsettled
    }

    /// The fitted groups that any of `stale` are in, or were in.
    fn groups_to_refit(&mut self, hierarchy: &Hierarchy, stale: &FxHashSet<RecordId>) -> Vec<RecordId> {
        let mut groups = Vec::new();
        if self.fitted_groups.is_empty() {
            self.fitted_above.clear();
            return groups;
        }
        for &id in stale {
            groups.extend(self.fitted_above.remove(&id).unwrap_or_default());
            let above: Vec<_> =
                hierarchy.lineage(id).skip(1).filter(|above| self.fitted_groups.contains(above)).collect();
            if !above.is_empty() {
                groups.extend(&above);
                self.fitted_above.insert(id, above);
            }
        }
        groups
    }

    /// `contexts` holds those of the parents that this update has visited.
    fn decide(
        &mut self,
        level: &Level,
        id: RecordId,
        contexts: &mut FxHashMap<RecordId, Context>,
    ) -> Option<EntityCollider> {
        level.document.record(id)?;
        let plain = Traits::default();
        let traits_of = |id| self.traits.get(&id).unwrap_or(&plain);
        let context_of = |id, contexts: &FxHashMap<RecordId, Context>| {
            let above = level.hierarchy.parent(id).and_then(|parent| contexts.get(&parent));
            above.unwrap_or(&Context::default()).below(level, id, traits_of(id))
        };
        let ancestors = level.hierarchy.lineage(id).skip(1);
        let unknown: Vec<_> = ancestors.take_while(|above| !contexts.contains_key(above)).collect();
        for above in unknown.into_iter().rev() {
            contexts.insert(above, context_of(above, contexts));
        }
        let subject = Subject { level: *level, id, traits: traits_of(id), context: &context_of(id, contexts) };
        subject.collider(&self.layers, &mut self.cache)
    }

    fn set(&mut self, id: RecordId, collider: Option<EntityCollider>) {
        if let Some(old) = self.entities.remove(&id)
            && let Some(members) = self.members.get_mut(&old.body)
        {
            members.remove(&id);
            if members.is_empty() {
                self.members.remove(&old.body);
            }
        }
        let Some(collider) = collider else { return };
        if collider.motion == Motion::Dynamic {
            self.members.entry(collider.body).or_default().insert(id);
        }
        self.entities.insert(id, Arc::new(collider));
    }
}
