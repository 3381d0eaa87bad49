//! The kinds of thing that a scene holds.

use std::sync::Arc;

use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::level::{Environment, Facing, Light, LightKind};
use engine_core::model::Part;
use engine_core::particles::Particle;
use glam::{Affine3A, Mat3, Vec3};

use super::octree::Extent;
use super::sky::Sky;
use crate::Look;
use crate::camera::{CameraView, Frustum, Section};

/// How an object is set apart from the others. It can be picked all the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub enum Emphasis {
    /// As a game shows it.
    #[default]
    Normal,
    /// A tool's preview: see-through and tinted. It casts no shadow, and its lights are off.
    Ghost,
    /// The surroundings of what is being edited: opaque, but grey and low in contrast.
    Dimmed,
}

/// A look, placed in the world.
#[derive(Debug)]
pub struct Object {
    pub id: RecordId,
    pub look: Arc<Look>,
    pub world_from_figure: Affine3A,
    /// In world space.
    pub bounds: Bounds,
    pub emphasis: Emphasis,
    /// Its last change moved it, and left its look as it was.
    pub has_moved: bool,
    /// The cluster that it is merged into.
    pub cluster: Option<usize>,
    /// No other object has it, nor this one once it has moved or changed its look.
    pub revision: u64,
}

/// What an id buffer holds for the object at this index. Zero is left for no object.
pub fn pick_id(index: usize) -> u32 {
    index as u32 + 1
}

pub fn index_of_pick_id(id: u32) -> Option<usize> {
    (id as usize).checked_sub(1)
}

impl Object {
    pub fn new(id: RecordId, look: Arc<Look>, world_from_figure: Affine3A, emphasis: Emphasis, revision: u64) -> Self {
        let bounds = look.bounds().transformed(&world_from_figure);
        Self { id, look, world_from_figure, bounds, emphasis, has_moved: false, cluster: None, revision }
    }

    pub(super) fn extent(&self) -> Extent {
        if self.look.is_on_screen() { Extent::Everywhere } else { Extent::Within(self.bounds) }
    }

    pub fn is_in(&self, frustum: &Frustum) -> bool {
        frustum.touches(&self.bounds) || self.look.is_on_screen()
    }

    pub fn is_removed_by(&self, section: Option<Section>) -> bool {
        section.is_some_and(|section| section.removes(&self.bounds)) && !self.look.is_on_screen()
    }

    pub fn casts_shadow(&self) -> bool {
        self.emphasis != Emphasis::Ghost
    }

    /// Probes leave out what a game does not show, and characters, which do not stay where they are.
    pub fn is_in_captures(&self) -> bool {
        let is_aid = self.look.surfaces().iter().all(|surface| surface.is_editing_aid);
        let is_deformed = self.look.figure().parts.iter().any(|part| part.deform.is_some());
        !(self.emphasis == Emphasis::Ghost || self.look.is_on_screen() || is_aid || is_deformed)
    }

    /// Where one of its parts is drawn in a view.
    pub fn world_from_part(&self, part: &Part, view: &CameraView) -> Affine3A {
        match part.facing {
            Facing::Fixed => self.world_from_figure * part.figure_from_part,
            facing => view.faced(facing, &self.world_from_figure) * part.figure_from_part,
        }
    }
}

/// Such a part is not in the world, so no section cuts it.
pub fn is_on_screen(part: &Part) -> bool {
    matches!(part.facing, Facing::Screen { .. })
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlacedLight {
    pub world_from_light: Affine3A,
    pub light: Light,
    /// Its shadow maps are kept by this address, for as long as this lives.
    pub shadow_token: Arc<()>,
}

impl PlacedLight {
    pub fn new(world_from_light: Affine3A, light: Light) -> Self {
        Self { world_from_light, light, shadow_token: Arc::default() }
    }

    /// Whether the same shadow maps serve both. They do for a light that only flickers, or a bulb that only turns.
    pub fn casts_like(&self, other: &Self) -> bool {
        let is_bulb = matches!(self.light.kind, LightKind::Point { .. });
        self.position() == other.position()
            && (is_bulb || self.direction() == other.direction())
            && self.light.kind == other.light.kind
            && self.light.size == other.light.size
            && self.light.shadows == other.light.shadows
    }

    /// Zero for a sun.
    pub fn range(&self) -> f32 {
        self.light.kind.range().unwrap_or(0.0)
    }

    /// The box around its range.
    pub fn reach(&self) -> Bounds {
        Bounds::around(self.position(), Vec3::splat(self.range()))
    }

    pub fn position(&self) -> Vec3 {
        self.world_from_light.translation.into()
    }

    /// The way that it shines.
    pub fn direction(&self) -> Vec3 {
        self.world_from_light.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y)
    }

    /// Multiplied by its intensity.
    pub fn color(&self) -> Vec3 {
        self.light.emitted_color() * self.light.intensity.max(0.0)
    }
}

/// One emitter's particles.
#[derive(Debug)]
pub struct ParticleBatch {
    pub particles: Vec<Particle>,
    pub picture: Option<Arc<Image>>,
    pub is_additive: bool,
    /// As the emitter's field.
    pub glow: f32,
    pub bounds: Bounds,
}

/// What surrounds and lights a whole scene.
#[derive(Clone, Debug, Default)]
pub struct SceneEnvironment {
    /// The background, the exposure, the tone mapping and the like.
    pub settings: Environment,
    /// `None` for the built-in one.
    pub sky: Option<Arc<Sky>>,
    /// Whether the scene's own lighting is all that is wanted. If not, a scene that has no sun is given one.
    pub is_complete: bool,
}

impl SceneEnvironment {
    pub(crate) fn sky_from_world(&self) -> Mat3 {
        Mat3::from_rotation_y(-self.settings.rotation.to_radians())
    }

    /// Whether surfaces have the same radiance in both.
    pub(super) fn lights_like(&self, other: &Self) -> bool {
        let light = |it: &Self| {
            let Environment { intensity, glow, rotation, .. } = it.settings;
            (it.sky.as_ref().map(Arc::as_ptr), it.is_complete, intensity, glow, rotation)
        };
        light(self) == light(other)
    }

    /// Skies are compared by address.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.settings == other.settings
            && self.sky.as_ref().map(Arc::as_ptr) == other.sky.as_ref().map(Arc::as_ptr)
            && self.is_complete == other.is_complete
    }
}
