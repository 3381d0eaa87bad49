//! Keeps a scene in step with a level that is being edited or pictured.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Asset, AssetId, Assets};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Environment, Hierarchy};
use engine_core::stage::Looks;

use crate::{AnimationSystem, Look, Scene, SceneEnvironment, Sky, fault_of};

#[derive(Default)]
pub struct LevelScene {
    pub scene: Scene,
    pub looks: Looks,
    pub effects: crate::effects::Effects,
    /// The first is in force.
    environments: BTreeMap<RecordId, Environment>,
    sky: Option<Asset<Sky>>,
    other_problems: Vec<Diagnostic>,
}

impl LevelScene {
    /// The whole level, after waiting for its assets.
    pub fn loaded(document: &Document, assets: &mut Assets) -> Self {
        let (mut hierarchy, mut level, mut actors) =
            (Hierarchy::new(document), Self::default(), AnimationSystem::default());
        let mut ids: Vec<_> = document.sorted().into_iter().map(|(id, _)| id).collect();
        loop {
            let moved = actors.update(document, &mut hierarchy, assets, &mut level.looks, &ids);
            level.update(document, &hierarchy, assets, ids.into_iter().chain(moved), |_| false);
            let arrived = assets.wait();
            if arrived.is_empty() {
                level.other_problems.extend(actors.problems);
                return level;
            }
            ids = level.users_of(&arrived, document, assets);
        }
    }

    /// Catches up with entities that changed, moved, or were hidden or shown.
    pub fn update(
        &mut self,
        document: &Document,
        hierarchy: &Hierarchy,
        assets: &mut Assets,
        ids: impl IntoIterator<Item = RecordId>,
        is_hidden: impl Fn(RecordId) -> bool,
    ) {
        for id in ids {
            let look = self.looks.update(id, document, assets);
            let shown =
                document.record(id).filter(|_| !is_hidden(id)).map(|record| (record, hierarchy.world_from_local(id)));
            match shown.and_then(|(record, _)| record.component()) {
                Some(environment) => _ = self.environments.insert(id, environment),
                None => _ = self.environments.remove(&id),
            }
            self.effects.update(id, shown.map(|(_, place)| place), document, assets, &mut self.scene);
            match shown {
                Some((record, place)) => self.scene.set(id, place, look, record.component()),
                None => self.scene.remove(id),
            }
        }
        self.effects.settle(&mut self.scene);
        self.update_environment(document, assets);
        self.looks.sweep();
    }

    /// Plays the emitters that `plays` picks. Returns whether there are any.
    pub fn tick_particles(&mut self, seconds: f32, plays: impl Fn(RecordId) -> bool) -> bool {
        self.effects.tick(seconds, plays, &mut self.scene)
    }

    pub fn restart_particles(&mut self, id: RecordId) {
        self.effects.restart(id, &mut self.scene);
    }

    fn update_environment(&mut self, document: &Document, assets: &mut Assets) {
        let first = self.environments.first_key_value();
        let settings = first.map(|(_, settings)| settings.clone()).unwrap_or_default();
        self.sky = settings.sky.is_set().then(|| assets.load(settings.sky.id));
        let fault = self.sky.as_ref().and_then(|sky| fault_of(sky, &settings.sky, document, assets));
        self.other_problems =
            fault.map(|fault| Diagnostic { record: first.map(|(id, _)| *id), ..fault }).into_iter().collect();
        self.scene.set_environment(SceneEnvironment {
            sky: self.sky.as_ref().and_then(Asset::get),
            settings,
            is_complete: first.is_some(),
        });
    }

    /// The entities that have an environment and are not hidden. The first is in force.
    pub fn environments(&self) -> impl Iterator<Item = RecordId> {
        self.environments.keys().copied()
    }

    /// Takes in assets that have arrived or changed. Returns the entities to [`Self::update`].
    pub fn users_of(&mut self, arrived: &[AssetId], document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        if arrived.is_empty() {
            return Vec::new();
        }
        self.update_environment(document, assets);
        self.looks.users_of(arrived, document, assets).into_iter().chain(self.effects.users_of(arrived)).collect()
    }

    /// What an entity's mesh shows, even while it is hidden.
    pub fn look(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.looks.mesh(id)
    }

    /// Each fault of the assets in use, once, with an entity that it touches.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems: Vec<_> =
            self.looks.problems().chain(self.other_problems.clone()).chain(self.effects.problems()).collect();
        problems.sort();
        problems.dedup_by(|a, b| (&a.path, &a.message) == (&b.path, &b.message));
        problems
    }
}
