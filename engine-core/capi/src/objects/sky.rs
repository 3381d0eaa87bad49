//! The environment that is in force, with its panorama kept loaded.

use std::sync::Arc;

use engine_core::assets::Asset;
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::level::Environment;
use engine_core::runtime::Game;

#[derive(Default)]
pub struct Sky {
    pub entity: Option<RecordId>,
    pub environment: Environment,
    pub asset: Option<Asset<Arc<Image>>>,
    /// The panorama as the host last heard of it.
    told: Option<Arc<Image>>,
    is_news: bool,
}

impl Sky {
    /// `candidates` are the entities that have an `Environment`.
    pub fn choose(&mut self, game: &mut Game, candidates: impl Iterator<Item = RecordId>) {
        let entity = Environment::in_force(game.document(), candidates);
        let environment: Environment = entity.and_then(|id| game.document().component(id)).unwrap_or_default();
        if (entity, &environment) == (self.entity, &self.environment) {
            return;
        }
        self.asset = environment.sky.id.some().map(|id| game.load(id));
        self.entity = entity;
        self.environment = environment;
        self.is_news = true;
    }

    pub fn image(&self) -> Option<Arc<Image>> {
        self.asset.as_ref()?.get().as_deref().cloned()
    }

    /// Whether it has changed since the last call. A panorama that is reloaded changes no entity.
    pub fn take_news(&mut self) -> bool {
        let image = self.image();
        let has_new_image = image.as_ref().map(Arc::as_ptr) != self.told.as_ref().map(Arc::as_ptr);
        self.told = image;
        std::mem::take(&mut self.is_news) || has_new_image
    }
}
