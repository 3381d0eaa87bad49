//! Keeps the renderer's scene in step with the game.

use std::sync::Arc;

use engine_core::assets::Asset;
use engine_core::level::Environment;
use engine_core::runtime::{Entity, Game};
use viewport::{BakedProbes, GlError, Renderer, Scene, SceneEnvironment, Sky};

#[derive(Default)]
pub struct Picture {
    pub scene: Scene,
    /// The entity whose `Environment` is in force.
    environment: Option<Entity>,
    sky: Option<Asset<Sky>>,
    /// It is loaded again when the level is saved.
    bake: Option<Asset<BakedProbes>>,
    used_bake: Option<Arc<BakedProbes>>,
}

impl Picture {
    pub fn update(&mut self, game: &mut Game) {
        for entity in game.take_changes() {
            self.update_entity(game, entity);
        }
        for (entity, particles, texture) in game.particles() {
            self.scene.set_particles(entity.id(), Some(particles), texture);
        }
        self.update_environment(game);
    }

    /// Gives probes their maps when they come, and when the level is saved. They do not follow what moves.
    pub fn update_probes(&mut self, game: &mut Game, renderer: &mut Renderer) -> Result<(), GlError> {
        if self.scene.probes.is_empty() {
            return Ok(());
        }
        self.bake = game.level().map(|level| game.load(level));
        let bake = self.bake.as_ref().and_then(Asset::get);
        let is_new = bake.as_ref().map(Arc::as_ptr) != self.used_bake.as_ref().map(Arc::as_ptr);
        self.used_bake = bake;
        if is_new || self.scene.probes.lacks_maps() {
            if let Some(bake) = &self.used_bake {
                self.scene.probes.use_baked(bake);
            }
            renderer.capture_probes(&self.scene)?;
        }
        Ok(())
    }

    fn update_entity(&mut self, game: &Game, entity: Entity) {
        match game.world_from_local(entity) {
            Some(place) => {
                self.scene.set(entity.id(), place, game.look(entity).cloned(), game.get(entity));
                self.scene.probes.set(entity.id(), place, game.get(entity));
            }
            None => self.scene.remove(entity.id()),
        }
        // If it still has an emitter, its particles are set again with the others.
        self.scene.set_particles(entity.id(), None, None);
        if self.environment == Some(entity) {
            self.environment = None;
        }
        if game.get::<Environment>(entity).is_some() && self.environment.is_none_or(|other| entity < other) {
            self.environment = Some(entity);
        }
    }

    fn update_environment(&mut self, game: &mut Game) {
        let settings: Environment = self.environment.and_then(|entity| game.get(entity)).unwrap_or_default();
        self.sky = settings.sky.id.some().map(|id| game.load(id));
        self.scene.set_environment(SceneEnvironment {
            sky: self.sky.as_ref().and_then(Asset::get),
            settings,
            is_complete: self.environment.is_some(),
        });
    }
}
