//! What the passes of one picture know, worked out once before the first of them.

use glam::UVec2;

use super::batches::{Batches, Extent, Options};
use super::lights::Lights;
use super::settings::{Settings, ViewMode};
use crate::camera::CameraView;
use crate::gl::{Gl, GlError};
use crate::scene::Scene;

pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub view: &'a CameraView,
    pub settings: &'a Settings,
    /// The size of the picture.
    pub pixels: UVec2,
    /// The lights in view. Gathered for the passes of the scene layer only, and not under the work light.
    pub lights: Lights,
    /// The objects in view. Gathered for the passes of the scene layer only.
    pub batches: Batches<'a>,
    /// The indices of the objects in view that get an outline. Gathered for the passes of the overlay layer only.
    pub outlined: Vec<usize>,
}

impl<'a> Frame<'a> {
    /// With nothing gathered yet.
    pub fn new(scene: &'a Scene, view: &'a CameraView, settings: &'a Settings, pixels: UVec2) -> Self {
        Self {
            scene,
            view,
            settings,
            pixels,
            lights: Lights::default(),
            batches: Batches::default(),
            outlined: Vec::new(),
        }
    }

    pub fn gather_scene(&mut self, gl: &Gl) -> Result<(), GlError> {
        if !self.settings.work_light {
            let has_shadows = self.settings.shadows && self.settings.mode == ViewMode::Lit;
            self.lights = Lights::gather(gl, self.scene, self.view, self.pixels, has_shadows)?;
        }
        let frustum = self.view.frustum();
        let objects = &self.scene.objects;
        let in_view = (0..objects.len()).filter(|index| objects[*index].is_in(&frustum));
        self.batches = self.batch(in_view, Extent::AtLeast);
        Ok(())
    }

    pub fn gather_overlays(&mut self) {
        if !self.settings.outlines {
            return;
        }
        let frustum = self.view.frustum();
        let indices = self.scene.outlined.iter().filter_map(|id| self.scene.index_of(*id));
        self.outlined = indices.filter(|index| frustum.touches(&self.scene.objects[*index].bounds)).collect();
    }

    /// Batches the objects with these indices, at the detail that the settings ask for.
    pub fn batch(&self, objects: impl Iterator<Item = usize>, extent: Extent) -> Batches<'a> {
        let lod_rows = if self.settings.full_detail { None } else { Some(self.pixels.y) };
        let options = Options { extent, lod_rows, omits_editing_aids: !self.settings.editing_aids };
        Batches::with_options(self.scene, objects, Some(self.view), options)
    }

    pub fn is_wireframe(&self) -> bool {
        self.settings.mode == ViewMode::Wireframe
    }
}
