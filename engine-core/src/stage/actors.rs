//! A level's animated entities, and those that hang from their joints.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Looks, fault_of};
use crate::Diagnostic;
use crate::animation::{Animator, Graph};
use crate::assets::{Asset, Assets};
use crate::document::{Document, RecordId};
use crate::level::{self, Attachment, Hierarchy, Mesh};
use crate::model::Model;

struct Actor {
    graph: Asset<Graph>,
    animator: Option<Animator>,
}

#[derive(Default)]
pub struct AnimationSystem {
    actors: BTreeMap<RecordId, Actor>,
    attached: BTreeSet<RecordId>,
    pub problems: Vec<Diagnostic>,
}

impl AnimationSystem {
    pub fn ids(&self) -> impl Iterator<Item = RecordId> {
        self.actors.keys().copied()
    }

    pub fn get(&self, id: RecordId) -> Option<&Animator> {
        self.actors.get(&id)?.animator.as_ref()
    }

    pub fn animator(&mut self, id: RecordId) -> Option<&mut Animator> {
        self.actors.get_mut(&id)?.animator.as_mut()
    }

    /// Catches up with `changed` entities and with loaded graphs. Returns the entities whose look or place has changed.
    pub fn update(
        &mut self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
        looks: &mut Looks,
        changed: &[RecordId],
    ) -> Vec<RecordId> {
        let mut stale = self.enlist(document, hierarchy, assets, looks, changed);
        self.problems.clear();
        stale.extend(self.animate(self.ids().collect(), document, assets, looks));
        stale.extend(self.attach(self.attached.iter().copied().collect(), document, hierarchy, assets));
        stale
    }

    /// As [`Self::update`], for the `changed` entities alone and what hangs from them.
    pub fn update_changed(
        &mut self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
        looks: &mut Looks,
        changed: &[RecordId],
    ) -> Vec<RecordId> {
        let mut stale = self.enlist(document, hierarchy, assets, looks, changed);
        let actors: BTreeSet<_> = changed.iter().copied().filter(|id| self.actors.contains_key(id)).collect();
        let children = changed.iter().flat_map(|id| hierarchy.children(Some(*id)));
        let attached: BTreeSet<_> =
            changed.iter().copied().chain(children).filter(|id| self.attached.contains(id)).collect();
        if !self.problems.is_empty() {
            let renewed: BTreeSet<_> = changed.iter().chain(&attached).collect();
            self.problems.retain(|problem| problem.record.is_none_or(|id| !renewed.contains(&id)));
        }
        stale.extend(self.animate(actors, document, assets, looks));
        stale.extend(self.attach(attached, document, hierarchy, assets));
        stale
    }

    /// Notes which of the `changed` entities are animated or attached. Returns the entities that this moved.
    fn enlist(
        &mut self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
        looks: &mut Looks,
        changed: &[RecordId],
    ) -> Vec<RecordId> {
        let mut stale = Vec::new();
        for &id in changed {
            let record = document.record(id);
            let graph = record
                .filter(|it| it.has::<level::Animator>())
                .and_then(|it| it.component::<level::Animator>())
                .filter(|it| it.graph.is_set());
            if graph.as_ref().map(|it| it.graph.id) != self.actors.get(&id).map(|actor| actor.graph.id()) {
                self.actors.remove(&id);
                self.actors.extend(graph.map(|it| (id, Actor { graph: assets.load(it.graph.id), animator: None })));
                looks.set_pose(id, None);
            }
            if record.is_some_and(|it| it.has::<Attachment>()) {
                self.attached.insert(id);
            } else if self.attached.remove(&id) {
                stale.extend(hierarchy.set_socket(id, None));
            }
        }
        stale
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
            let (model, reference) =
                (document.component::<Mesh>(id).unwrap_or_default().model, actor.graph.id().into());
            let (graph, mut fault) = (actor.graph.get(), fault_of(&actor.graph, &reference, document, assets));
            if graph.as_ref().is_some_and(|graph| graph.character.model != model) {
                fault = assets.catalog().file(reference.id).map(|file| {
                    Diagnostic::warning(file, "it animates another model than the entity's, so it is not played")
                });
            }
            self.problems.extend(fault.map(|fault| fault.about(id)));
            match (graph.filter(|graph| graph.character.model == model), &mut actor.animator) {
                (Some(graph), Some(animator)) if Arc::ptr_eq(&graph, animator.graph()) => continue,
                (Some(graph), Some(animator)) => animator.switch_graph(graph),
                (None, None) => continue,
                (graph, animator) => *animator = graph.map(Animator::new),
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
        crate::animation::tick_all(playing.iter_mut().map(|(_, animator)| &mut **animator), seconds);
        playing.iter().for_each(|(id, animator)| looks.set_pose(*id, Some(animator.figure())));
        playing.into_iter().map(|(id, _)| id).collect()
    }

    /// The model whose joints an entity's children can hang from.
    pub fn model_of(id: RecordId, document: &Document, assets: &mut Assets) -> Option<Arc<Model>> {
        assets.load::<Model>(document.component::<Mesh>(id).filter(|mesh| mesh.model.is_set())?.model.id).get()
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
            let (name, parent) = (
                document.component::<Attachment>(id).unwrap_or_default().joint.0,
                hierarchy.parent(id).unwrap_or_default(),
            );
            let animator = self.actors.get(&parent).and_then(|actor| actor.animator.as_ref());
            let model =
                animator.map(|it| it.graph().model.clone()).or_else(|| Self::model_of(parent, document, assets));
            let socket = model.as_ref().and_then(|model| {
                let node = model.nodes.iter().position(|node| node.name == name)?;
                Some(animator.map_or_else(|| model.model_from_nodes(&model.rest_pose())[node], |it| it.joints()[node]))
            });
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
