//! Keeps the renderer's scene in step with the game.

use std::sync::Arc;

use engine_core::assets::Asset;
use engine_core::level::Environment;
use engine_core::runtime::{Entity, Game};
use viewport::{BakedProbes, GlError, Renderer, Scene, SceneEnvironment, Sky};

#[derive(Default)]
pub struct Picture {
    pub scene: Scene,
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
    }

    fn update_environment(&mut self, game: &mut Game) {
        let candidates = game.all::<Environment>().map(|(entity, _)| entity.id());
        let used = Environment::in_force(game.document(), candidates);
        let settings: Environment = used.and_then(|id| game.document().component(id)).unwrap_or_default();
        self.sky = settings.sky.id.some().map(|id| game.load(id));
        self.scene.set_environment(SceneEnvironment {
            sky: self.sky.as_ref().and_then(Asset::get),
            settings,
            is_complete: used.is_some(),
        });
    }
}

#[cfg(test)]
mod tests {
    use engine_core::assets::Catalog;
    use engine_core::level::{self, Transform};

    use super::*;

    #[test]
    fn another_environment_takes_over_when_the_one_in_force_goes() {
        let mut game = Game::over(Arc::new(Catalog::default()));
        game.show(level::blank());
        let spare = game.spawn("Spare", Transform::default());
        game.set(spare, &Environment { exposure: 2.0, ..Environment::default() });
        let mut picture = Picture::default();
        picture.update(&mut game);
        let first = picture.scene.environment().settings.clone();
        let (used, _) = game.all::<Environment>().find(|(_, settings)| *settings == first).unwrap();
        game.destroy(used);
        picture.update(&mut game);
        assert_eq!(Some(&picture.scene.environment().settings), Environment::of(game.document()).as_ref());
        assert!(picture.scene.environment().is_complete);
    }
}
