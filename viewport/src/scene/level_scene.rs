//! Keeps a scene in step with a level that is being edited or pictured.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Asset, AssetId, Assets};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Environment, Hierarchy, NotInInstances};
use engine_core::scene::{
    AnimationSystem, Brushes, Changes, EntityContext, Look, Looks, Meshes, SceneCache, SceneConsumer, Use, fault_of,
};

use super::effects::Effects;
use super::ground::GroundFinder;
use super::{Emphasis, Scene, SceneEnvironment, Sky};

/// A level's `Environment` components, and the sky of the one in force.
#[derive(Default)]
struct Environments {
    all: BTreeMap<RecordId, Environment>,
    /// The entity whose environment is in force.
    used: Option<RecordId>,
    /// Comes before the level's own.
    outer: Option<SceneEnvironment>,
    sky: Option<Asset<Sky>>,
    problem: Option<Diagnostic>,
}

impl Environments {
    fn set(&mut self, id: RecordId, environment: Option<Environment>) {
        match environment {
            Some(environment) => self.all.insert(id, environment),
            None => self.all.remove(&id),
        };
    }

    /// Starts to load the sky, if it is a new one.
    fn in_force(&mut self, document: &Document, assets: &mut Assets) -> SceneEnvironment {
        self.used = Environment::in_force(document, self.all.keys().copied());
        let settings = self.used.map(|id| self.all[&id].clone()).unwrap_or_default();
        self.sky = settings.sky.is_set().then(|| assets.load(settings.sky.id));
        let fault = self.sky.as_ref().and_then(|sky| fault_of(sky, &settings.sky, document, assets));
        self.problem = fault.map(|fault| Diagnostic { record: self.used, ..fault });
        if let Some(outer) = &self.outer {
            return outer.clone();
        }
        SceneEnvironment { sky: self.sky.as_ref().and_then(Asset::get), settings, is_complete: self.used.is_some() }
    }
}

/// Hands the renderer what each entity draws, with its light, particles and environment.
struct Drawing<'a> {
    scene: &'a mut Scene,
    effects: &'a mut Effects,
    environments: &'a mut Environments,
    is_hidden: &'a dyn Fn(&Hierarchy, RecordId) -> bool,
    shown: Use,
}

impl SceneConsumer for Drawing<'_> {
    fn set(&mut self, entity: &mut EntityContext, meshes: &Meshes) {
        let id = entity.id;
        if entity.record.is_none() || (self.is_hidden)(entity.hierarchy, id) {
            self.environments.set(id, None);
            self.effects.remove(id, self.scene);
            self.scene.remove(id);
            return;
        }
        self.environments.set(id, entity.component());
        self.effects.update(entity, self.scene);
        let probe = if self.scene.emphasis(id) == Emphasis::Ghost { None } else { entity.component() };
        self.scene.probes.set(id, entity.world_from_local(), probe);
        // A prefab that is shown within a level is lit as its instance is.
        let is_left_out = self.environments.outer.is_some() && entity.component::<NotInInstances>().is_some();
        let light = if is_left_out { None } else { entity.component() };
        self.scene.set(id, entity.world_from_local(), meshes.get(self.shown), light);
    }

    fn is_left_out(&self, hierarchy: &Hierarchy, id: RecordId) -> bool {
        (self.is_hidden)(hierarchy, id) || self.scene.emphasis(id) == Emphasis::Ghost
    }

    fn users_of(&self, arrived: &[AssetId]) -> Vec<RecordId> {
        self.effects.users_of(arrived).collect()
    }

    fn finish(&mut self, document: &Document, assets: &mut Assets) {
        self.effects.settle(self.scene);
        self.scene.set_environment(self.environments.in_force(document, assets));
    }
}

/// A level as the renderer draws it.
#[derive(Default)]
pub struct LevelScene {
    /// What to draw. Objects of the caller's own may be added to it.
    pub scene: Scene,
    /// The level's particle emitters.
    pub effects: Effects,
    cache: SceneCache,
    ground: GroundFinder,
    environments: Environments,
}

impl LevelScene {
    /// The whole level as a game shows it, after waiting for its assets.
    pub fn loaded(document: &Document, assets: &mut Assets) -> Self {
        Self::loaded_with(document, &mut Hierarchy::new(document), assets)
    }

    /// As [`Self::loaded`]. Afterwards `hierarchy` knows where attachments are.
    pub(crate) fn loaded_with(document: &Document, hierarchy: &mut Hierarchy, assets: &mut Assets) -> Self {
        let edited = document.sorted().into_iter().map(|(id, _)| id).collect();
        let changes = Changes { edited, keeps_order: true, ..Changes::default() };
        let mut level = Self::default();
        let (cache, mut drawing) = level.split(&|_, _| false, Use::DRAWING);
        cache.update_and_wait(document, hierarchy, assets, changes, &mut drawing);
        level
    }

    /// Catches up with `changes`, which `hierarchy` has already seen. It waits for nothing.
    ///
    /// This is for an editor, so cuts, triggers and undrawn faces become objects too.
    pub fn apply(
        &mut self,
        document: &Document,
        hierarchy: &mut Hierarchy,
        assets: &mut Assets,
        changes: Changes,
        is_hidden: impl Fn(&Hierarchy, RecordId) -> bool,
    ) {
        let (cache, mut drawing) = self.split(&is_hidden, Use::DRAWING | Use::EDITING);
        cache.update(document, hierarchy, assets, changes, &mut drawing);
    }

    fn split<'a>(
        &'a mut self,
        is_hidden: &'a dyn Fn(&Hierarchy, RecordId) -> bool,
        shown: Use,
    ) -> (&'a mut SceneCache, Drawing<'a>) {
        let Self { scene, effects, cache, environments, .. } = self;
        (cache, Drawing { scene, effects, environments, is_hidden, shown })
    }

    /// From the next [`Self::apply`] on, shows the level in another's environment, as a prefab is within that level.
    pub fn set_outer_environment(&mut self, environment: Option<SceneEnvironment>) {
        self.environments.outer = environment;
    }

    /// Whether geometry is being made in the background. If so, call [`Self::apply`] again soon, even with no changes.
    pub fn is_busy(&mut self) -> bool {
        self.cache.looks.is_busy()
    }

    /// Plays the animators that `plays` picks. Returns whether there are any; if so, [`Self::apply`] shows their poses.
    pub fn tick_animators(
        &mut self,
        seconds: f32,
        document: &Document,
        hierarchy: &Hierarchy,
        plays: impl Fn(RecordId) -> bool,
    ) -> bool {
        let brushes = self.cache.looks.brushes();
        for (character, animator) in self.cache.animation.placed_animators().filter(|(id, _)| plays(*id)) {
            let is_ground = |id| {
                brushes.role_of(id).is_none_or(|role| role.is_solid())
                    && AnimationSystem::is_ground(document, hierarchy, id, character)
            };
            animator.set_place(hierarchy.world_from_local(character));
            animator.find_ground(|ray| self.ground.cast(ray, &self.scene, hierarchy, is_ground));
        }
        self.cache.tick(seconds, plays)
    }

    /// Plays the emitters that `plays` picks. Returns whether there are any.
    pub fn tick_particles(&mut self, seconds: f32, plays: impl Fn(RecordId) -> bool) -> bool {
        self.effects.tick(seconds, plays, &mut self.scene)
    }

    /// Starts an entity's emitter from the beginning.
    pub fn restart_particles(&mut self, id: RecordId) {
        self.effects.restart(id, &mut self.scene);
    }

    /// The entity whose environment is in force, of those that are not hidden.
    pub fn environment(&self) -> Option<RecordId> {
        self.environments.used
    }

    /// What an entity's mesh shows, even while it is hidden.
    pub fn look(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.cache.looks.mesh(id)
    }

    /// The geometry of every entity, hidden or not, from which colliders are made.
    pub fn looks(&self) -> &Looks {
        &self.cache.looks
    }

    /// The level's brushes and patches, also those that are hidden.
    pub fn brushes(&self) -> &Brushes {
        self.cache.looks.brushes()
    }

    /// The entities to mark as broken: one for each of [`Self::problems`], and all whose animation has a fault.
    pub fn broken_entities(&self) -> impl Iterator<Item = RecordId> {
        let of_animation = self.cache.animation.problems.iter().map(|problem| problem.record);
        self.problems().into_iter().map(|problem| problem.record).chain(of_animation).flatten()
    }

    /// Each fault of the assets in use, once, with an entity that it touches.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems: Vec<_> = self.cache.problems().collect();
        problems.extend(self.environments.problem.clone());
        problems.extend(self.effects.problems());
        problems.sort();
        problems.dedup_by(|a, b| (&a.path, &a.message) == (&b.path, &b.message));
        problems
    }
}
