//! The level around a prefab that is edited in place. It is a picture of that level, and no part of the document.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::level::Light;
use glam::Affine3A;
use rustc_hash::FxHashMap;
use shell::TabId;
use viewport::{Emphasis, Look, Scene, SceneEnvironment};

#[derive(Clone)]
pub struct Bystander {
    /// Into the prefab's space.
    pub prefab_from_local: Affine3A,
    pub look: Option<Arc<Look>>,
    pub light: Option<Light>,
}

/// The level that was left for the prefab.
#[derive(Clone)]
pub struct OuterLevel {
    pub tab: TabId,
    pub title: String,
    /// The place of the instance that was entered.
    pub level_from_prefab: Affine3A,
    pub environment: SceneEnvironment,
}

#[derive(Clone, Default)]
pub struct Surroundings {
    pub level: Option<OuterLevel>,
    pub bystanders: FxHashMap<RecordId, Bystander>,
}

impl Surroundings {
    pub fn contains(&self, id: RecordId) -> bool {
        !self.bystanders.is_empty() && self.bystanders.contains_key(&id)
    }

    pub(super) fn add_to(&self, scene: &mut Scene) {
        for (id, bystander) in &self.bystanders {
            scene.set_emphasis(*id, Emphasis::Dimmed);
            scene.set(*id, bystander.prefab_from_local, bystander.look.clone(), bystander.light);
        }
    }

    pub(super) fn remove_from(&self, scene: &mut Scene) {
        for id in self.bystanders.keys() {
            scene.remove(*id);
            scene.set_emphasis(*id, Emphasis::Normal);
        }
    }
}
