//! The level as it collides. It is a scene of its own with the entities' ids, so picks and outlines work in it.

use std::sync::Arc;

use engine_core::collision::{Colliders, Feed};
use engine_core::document::RecordId;
use engine_core::level::Hierarchy;
use rustc_hash::{FxHashMap, FxHashSet};
use viewport::{Emphasis, Look, Scene};

use super::maker::{Made, Maker};
use super::solids::look_of;
use crate::scene::phantoms::Phantoms;

/// Of a larger change, even the quick shapes are left to the background.
const MAX_MADE_AT_ONCE: usize = 64;

/// The level, as this view reads it.
pub struct Level<'a> {
    pub hierarchy: &'a Hierarchy,
    pub colliders: &'a Colliders,
    /// As the other view modes show it.
    pub drawn: &'a Scene,
    /// Previews, which collide with nothing yet.
    pub ghosts: &'a FxHashSet<RecordId>,
    pub is_hidden: &'a dyn Fn(RecordId) -> bool,
}

pub struct ColliderView {
    pub scene: Scene,
    pub(in crate::scene) phantoms: Phantoms,
    feed: Feed,
    maker: Maker<Arc<Look>>,
    looks: FxHashMap<RecordId, Arc<Made<Arc<Look>>>>,
    /// Those of `looks` that are still being made.
    waiting: FxHashSet<RecordId>,
    /// With all that is below them.
    selected: FxHashSet<RecordId>,
    /// To be set again, whether or not their colliders have changed.
    stale: FxHashSet<RecordId>,
}

impl Default for ColliderView {
    fn default() -> Self {
        Self {
            scene: Scene::default(),
            phantoms: Phantoms::default(),
            feed: Feed::default(),
            maker: Maker::new(look_of),
            looks: FxHashMap::default(),
            waiting: FxHashSet::default(),
            selected: FxHashSet::default(),
            stale: FxHashSet::default(),
        }
    }
}

impl ColliderView {
    /// How many entities wait for their shapes.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Notes entities that have changed, or have been hidden or shown.
    pub fn note(&mut self, ids: &[RecordId]) {
        self.stale.extend(ids);
    }

    pub fn select(&mut self, ids: &[RecordId], active: Option<RecordId>) {
        let selected = ids.iter().copied().collect();
        self.stale.extend(self.selected.symmetric_difference(&selected).filter(|id| !self.looks.contains_key(*id)));
        self.selected = selected;
        self.scene.set_outlined(ids.to_vec(), active);
    }

    pub fn update(&mut self, level: &Level, ctx: &egui::Context) {
        let mut stale = std::mem::take(&mut self.stale);
        stale.extend(level.colliders.take_changes(&mut self.feed));
        if self.maker.take_news() {
            stale.extend(self.waiting.iter().filter(|id| self.looks[*id].get().is_some()));
        }
        if !stale.is_empty() {
            engine_core::work::count(stale.len());
            ctx.request_repaint();
        }
        let has_time = stale.len() <= MAX_MADE_AT_ONCE;
        for id in stale {
            self.set(level, id, has_time, ctx);
        }
        self.scene.set_diagram("navigation", level.drawn.diagram("navigation").to_vec());
    }

    fn set(&mut self, level: &Level, id: RecordId, has_time: bool, ctx: &egui::Context) {
        self.waiting.remove(&id);
        let place = level.hierarchy.world_from_local(id);
        let is_preview = level.ghosts.contains(&id);
        let Some(collider) = level.colliders.get(id).filter(|_| !is_preview && !(level.is_hidden)(id)) else {
            self.looks.remove(&id);
            // What is being placed or edited must be seen, though nothing meets it.
            let is_at_hand = is_preview || self.selected.contains(&id);
            let look = level.drawn.look(id).filter(|look| is_at_hand && !look.is_decal()).cloned();
            self.scene.set_emphasis(id, if look.is_some() { Emphasis::Ghost } else { Emphasis::Normal });
            return self.scene.set(id, place, look, None);
        };
        let made = self.maker.request(collider, has_time, ctx);
        let look = match made.get() {
            Some(look) => {
                self.scene.set_emphasis(id, Emphasis::Normal);
                Some(look.clone())
            }
            None => {
                self.waiting.insert(id);
                self.scene.look(id).cloned()
            }
        };
        self.scene.set(id, place, look, None);
        self.looks.insert(id, made);
    }
}
