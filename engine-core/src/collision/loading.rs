//! The colliders of a level that no game or window is showing.

use std::sync::Arc;

use super::colliders::Colliders;
use super::layers::LayerNames;
use crate::assets::{Assets, Catalog};
use crate::document::Document;
use crate::level::Hierarchy;
use crate::scene::{Changes, SceneCache, Unseen};

impl Colliders {
    /// Those of a whole level, after waiting for its models. Prefabs must be filled in already.
    #[doc(hidden)]
    pub fn of(document: &Document, catalog: Arc<Catalog>, layers: LayerNames) -> Self {
        let mut scene = SceneCache::default();
        let mut hierarchy = Hierarchy::new(document);
        let changes = Changes { touched: document.ids().collect(), ..Changes::default() };
        scene.update_and_wait(document, &mut hierarchy, &mut Assets::new(catalog).untextured(), changes, &mut Unseen);
        let mut colliders = Self::default();
        colliders.set_layers(layers);
        colliders.update(document, &hierarchy, &scene.looks);
        colliders
    }
}
