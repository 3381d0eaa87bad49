//! What each entity of a level gives to navigation.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use navmesh::{DrawnLink, Effect, Volume};
use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::AgentSettings;
use crate::collision::{Colliders, EntityCollider, Feed};
use crate::document::{Document, RecordId};
use crate::level::{Hierarchy, NavigationEffect, NavigationLink, NavigationVolume};

/// The name that pieces, volumes and links of an entity have in a mesh.
pub(super) fn owner_of(id: RecordId) -> u128 {
    id.0.as_u128()
}

/// The entity that a [`navmesh::Link::owner`] stands for.
pub fn entity_of(owner: u128) -> RecordId {
    RecordId(uuid::Uuid::from_u128(owner))
}

/// What one entity gives to the meshes of all agents, in the world. It can be sent to another thread.
#[derive(Clone, Default, PartialEq)]
pub struct Source {
    /// Only one that is static and solid.
    pub(super) collider: Option<Arc<EntityCollider>>,
    volume: Option<ForAgents<Volume>>,
    link: Option<ForAgents<DrawnLink>>,
}

#[derive(Clone, PartialEq)]
struct ForAgents<T> {
    value: T,
    agents: Vec<String>,
}

impl<T: Copy> ForAgents<T> {
    fn get(&self, agent: &AgentSettings) -> Option<T> {
        agent.is_among(&self.agents).then_some(self.value)
    }
}

impl Source {
    fn read(id: RecordId, document: &Document, hierarchy: &Hierarchy, colliders: &Colliders) -> Self {
        let Some(record) = document.record(id) else { return Self::default() };
        Self {
            collider: colliders.get(id).filter(|collider| collider.blocks_navigation()).cloned(),
            volume: record.component().map(|volume| placed_volume(volume, hierarchy.world_from_local(id))),
            link: record.component().map(|link| placed_link(id, link, hierarchy.world_from_local(id))),
        }
    }

    fn is_empty(&self) -> bool {
        self.collider.is_none() && self.volume.is_none() && self.link.is_none()
    }

    pub(super) fn volume_for(&self, agent: &AgentSettings) -> Option<Volume> {
        self.volume.as_ref()?.get(agent)
    }

    pub(super) fn link_for(&self, agent: &AgentSettings) -> Option<DrawnLink> {
        self.link.as_ref()?.get(agent)
    }
}

fn placed_volume(volume: NavigationVolume, world_from_local: Affine3A) -> ForAgents<Volume> {
    let effect = match volume.effect {
        NavigationEffect::Block => Effect::Block,
        NavigationEffect::Cost { cost } => Effect::Cost(cost),
    };
    let transform = world_from_local * Affine3A::from_scale(volume.size);
    ForAgents { value: Volume { transform, effect }, agents: volume.agents }
}

fn placed_link(id: RecordId, link: NavigationLink, world_from_local: Affine3A) -> ForAgents<DrawnLink> {
    let [from, to] = [Vec3::ZERO, link.end].map(|end| world_from_local.transform_point3(end));
    let value = DrawnLink { owner: owner_of(id), from, to, two_way: link.two_way, cost: link.cost };
    ForAgents { value, agents: link.agents }
}

/// The sources of a level's entities.
#[derive(Default)]
pub struct Sources {
    /// Those that are not empty.
    by_entity: FxHashMap<RecordId, Source>,
}

impl Sources {
    /// Takes in what a [`SourceReader`] has read. Returns the entities whose sources now differ.
    pub fn apply(&mut self, read: impl IntoIterator<Item = (RecordId, Source)>) -> Vec<RecordId> {
        let mut changed = Vec::new();
        for (id, source) in read {
            let new = (!source.is_empty()).then_some(source);
            if self.by_entity.get(&id) == new.as_ref() {
                continue;
            }
            changed.push(id);
            match new {
                Some(source) => self.by_entity.insert(id, source),
                None => self.by_entity.remove(&id),
            };
        }
        changed
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = RecordId> {
        self.by_entity.keys().copied()
    }

    pub(super) fn get(&self, id: RecordId) -> Option<&Source> {
        self.by_entity.get(&id)
    }
}

/// Follows a level, and reads the sources that may have changed. It costs nothing until it is first asked.
#[derive(Default)]
pub struct SourceReader {
    colliders: Feed,
    /// `None` until the first reading, which is of every entity.
    stale: Option<FxHashSet<RecordId>>,
    is_all_stale: bool,
}

impl SourceReader {
    /// Notes entities that have come, gone, moved or changed.
    pub fn note(&mut self, ids: &[RecordId]) {
        if let Some(stale) = &mut self.stale {
            stale.extend(ids);
        }
    }

    /// Has the next reading be of every entity too.
    pub fn note_all(&mut self) {
        self.is_all_stale = true;
    }

    /// The sources of the entities that were noted, and of those whose colliders have changed.
    pub fn read(
        &mut self,
        document: &Document,
        hierarchy: &Hierarchy,
        colliders: &Colliders,
    ) -> Vec<(RecordId, Source)> {
        let mut stale = self.stale.replace(FxHashSet::default()).unwrap_or_else(|| document.ids().collect());
        if std::mem::take(&mut self.is_all_stale) {
            stale.extend(document.ids());
        }
        stale.extend(colliders.take_changes(&mut self.colliders));
        crate::work::count(stale.len());
        stale.into_iter().map(|id| (id, Source::read(id, document, hierarchy, colliders))).collect()
    }
}
