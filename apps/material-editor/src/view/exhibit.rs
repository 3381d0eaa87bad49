//! The preview's body with one version of the material on it.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::material::Surface;
use engine_core::model::Figure;
use glam::{Affine3A, Quat, Vec3};
use viewport::widget::Picture;
use viewport::{Look, Scene};

use super::backdrop;

#[derive(Default)]
pub struct Exhibit {
    pub scene: Scene,
    /// The body without the backdrop, for framing.
    pub body: Scene,
    pub picture: Picture,
    pub look: Option<Arc<Look>>,
    has_backdrop: bool,
}

impl Exhibit {
    pub fn dress(&mut self, figure: &Arc<Figure>, surfaces: &[Arc<Surface>], has_backdrop: bool) {
        let is_same = |look: &Arc<Look>| {
            Arc::ptr_eq(look.figure(), figure)
                && look.surfaces().iter().map(Arc::as_ptr).eq(surfaces.iter().map(Arc::as_ptr))
        };
        if self.look.as_ref().is_some_and(is_same) && self.has_backdrop == has_backdrop {
            return;
        }
        let look = Look::new(figure, |slot| surfaces.get(slot).cloned());
        self.body = Scene::of(look.clone());
        self.scene = Scene::of(look.clone());
        let bounds = look.bounds();
        if has_backdrop && !bounds.is_empty() {
            let size = Vec3::splat(bounds.radius());
            let place = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, bounds.center());
            self.scene.set(RecordId::random(), place, Some(backdrop::look()), None);
        }
        self.look = Some(look);
        self.has_backdrop = has_backdrop;
    }
}
