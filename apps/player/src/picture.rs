//! Keeps the renderer's scene in step with the game.

use engine_core::assets::Asset;
use engine_core::level::Environment;
use engine_core::runtime::{Entity, Game};
use viewport::{Scene, SceneEnvironment, Sky};

#[derive(Default)]
pub struct Picture {
    pub scene: Scene,
    environment: Option<Entity>,
    sky: Option<Asset<Sky>>,
}

impl Picture {
    pub fn update(&mut self, game: &mut Game) {
        for entity in game.take_changes() {
            match game.world_from_local(entity) {
                Some(place) => self.scene.set(entity.id(), place, game.look(entity).cloned(), game.get(entity)),
                None => self.scene.remove(entity.id()),
            }
            self.scene.set_particles(entity.id(), None, None);
            let has_one = |it: &Entity| game.get::<Environment>(*it).is_some();
            self.environment =
                self.environment.filter(|it| *it != entity).into_iter().chain(Some(entity).filter(has_one)).min();
        }
        game.particles()
            .for_each(|(entity, particles, texture)| self.scene.set_particles(entity.id(), Some(particles), texture));
        let settings: Environment = self.environment.and_then(|it| game.get(it)).unwrap_or_default();
        self.sky = settings.sky.id.some().map(|id| game.load(id));
        self.scene.set_environment(SceneEnvironment {
            sky: self.sky.as_ref().and_then(Asset::get),
            settings,
            is_complete: self.environment.is_some(),
        });
    }
}
