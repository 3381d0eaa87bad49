//! What the passes of one picture know, worked out once before the first of them.

use engine_core::Bounds;
use engine_core::document::RecordId;
use glam::UVec2;

use super::batches::{BatchKind, Batches, Extent, Options};
use super::effects::Effects;
use super::glass::{GlassPlan, Picture};
use super::lights::Lights;
use super::probes::{ProbeAtlas, ProbeLighting};
use super::resources::Resources;
use super::resources::shadow_atlas::ShadowAtlas;
use super::settings::{Backdrop, Settings, ViewMode};
use super::shaders::Encoding;
use super::targets::Target;
use crate::camera::CameraView;
use crate::gl::{Gl, GlError};
use crate::scene::{Emphasis, Object, ParticleBatch, Scene};

pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub view: &'a CameraView,
    pub settings: &'a Settings,
    /// The size of the picture.
    pub pixels: UVec2,
    pub effects: Effects,
    /// The lights in view. Gathered for the passes of the scene layer only, and not under the work light.
    pub lights: Lights,
    /// The objects in view. Gathered for the passes of the scene layer only.
    pub batches: Batches<'a>,
    /// The order of what is see-through, if glass is among it.
    pub glass: GlassPlan<'a>,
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
            effects: Effects::new(&scene.environment.settings, view, settings, pixels),
            lights: Lights::default(),
            batches: Batches::default(),
            glass: GlassPlan::default(),
            outlined: Vec::new(),
        }
    }

    pub fn gather_scene(&mut self, gl: &Gl, atlas: &mut ShadowAtlas) -> Result<(), GlError> {
        if !self.settings.work_light {
            let has_shadows = self.settings.shadows && self.settings.mode == ViewMode::Lit;
            self.lights = Lights::gather(gl, self.scene, self.view, self.pixels, has_shadows.then_some(atlas))?;
        }
        let frustum = self.view.frustum();
        let objects = &self.scene.objects;
        let is_shown = |object: &Object| !self.settings.is_probe_capture || object.is_in_captures();
        let in_view = (0..objects.len()).filter(|index| objects[*index].is_in(&frustum) && is_shown(&objects[*index]));
        self.batches = self.batch(in_view, Extent::AtLeast);
        Ok(())
    }

    /// It follows [`Self::gather_scene`].
    pub fn plan_glass(&mut self, resources: &mut Resources) {
        if self.is_wireframe() {
            return;
        }
        let picture = Picture {
            scene: self.scene,
            view: self.view,
            pixels: self.pixels,
            is_lit: self.is_hdr(),
            has_clear_backdrop: self.has_clear_backdrop(),
        };
        self.glass = GlassPlan::new(&picture, &self.batches, resources);
    }

    pub fn has_clear_backdrop(&self) -> bool {
        matches!(self.settings.backdrop, Backdrop::Color(color) if color.w < 1.0)
    }

    /// Call it after [`Self::gather_scene`].
    pub fn gather_probes(&mut self, gl: &Gl, atlas: &mut ProbeAtlas) -> Result<(), GlError> {
        if self.settings.shows_light() {
            let probes = self.scene.probes.lighting(self.settings.is_probe_capture);
            self.lights.probes = ProbeLighting::of(gl, atlas, &probes)?;
        }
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

    /// Whether the scene is drawn as linear light. If not, it is drawn in screen colours.
    pub fn is_hdr(&self) -> bool {
        self.effects.encoding != Encoding::Screen
    }

    /// Whether it ends in screen colours, and not in radiance.
    pub fn is_for_screen(&self) -> bool {
        self.effects.encoding != Encoding::Radiance
    }

    /// The target that a pass gets when it names `target`.
    pub fn stand_in(&self, target: Target) -> Target {
        let is_on_screen = target == Target::Screen || (target == Target::Scene && !self.is_hdr());
        if !is_on_screen {
            return target;
        }
        let has_edges = !self.is_hdr() || self.has_aids_in_world();
        if self.settings.antialiasing && has_edges { Target::Screen } else { Target::Picture }
    }

    fn has_aids_in_world(&self) -> bool {
        let mut batches = self.batches.aids().batches.iter().chain(self.batches.ghosts().batches);
        self.has_diagrams() || (self.is_for_screen() && batches.any(|batch| batch.kind != BatchKind::OnScreen))
    }

    pub fn has_diagrams(&self) -> bool {
        self.is_for_screen() && self.settings.editing_aids && !self.scene.diagrams.is_empty()
    }

    /// Whether an emitter's particles are drawn into the scene's light. The others are painted on after tone mapping.
    pub fn is_in_scene(&self, id: RecordId, emitter: &ParticleBatch) -> bool {
        match self.effects.encoding {
            Encoding::Screen => false,
            Encoding::Exposed if self.glass.emitters_behind.contains(&id) => true,
            Encoding::Exposed => emitter.glow > 0.0 && self.scene.emphasis(id) == Emphasis::Normal,
            Encoding::Radiance => true,
        }
    }

    /// The pixels where what is drawn after tone mapping can be hidden by the scene, if there are any.
    pub fn screen_area(&self) -> Option<[UVec2; 2]> {
        if self.settings.grid.is_some() || self.has_aids_in_world() {
            return Some([UVec2::ZERO, self.pixels]);
        }
        let frustum = self.view.frustum();
        let painted = self.scene.emitters.iter().filter(|(id, emitter)| !self.is_in_scene(**id, emitter));
        let seen = painted.filter(|(_, emitter)| frustum.touches(&emitter.bounds));
        let areas = seen.map(|(_, emitter)| self.pixels_around(&emitter.bounds, 0.0));
        areas.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// The lower left and upper right corner of the pixels that a box covers, with a margin.
    pub fn pixels_around(&self, bounds: &Bounds, margin: f32) -> [UVec2; 2] {
        self.view.pixels_around(bounds, self.pixels, margin)
    }

    pub fn is_wireframe(&self) -> bool {
        self.settings.mode == ViewMode::Wireframe
    }
}
