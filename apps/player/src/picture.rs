//! Keeps the renderer's scene in step with the game.

use engine_core::assets::Asset;
use engine_core::level::Environment;
use engine_core::runtime::{Entity, Game};
use viewport::{Scene, SceneEnvironment, Sky};

#[derive(Default)]
pub struct Picture {
    pub scene: Scene,
    /// The entity whose `Environment` is in force.
    environment: Option<Entity>,
    sky: Option<Asset<Sky>>,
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

    fn update_entity(&mut self, game: &Game, entity: Entity) {
        match game.world_from_local(entity) {
            Some(place) => self.scene.set(entity.id(), place, game.look(entity).cloned(), game.get(entity)),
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
