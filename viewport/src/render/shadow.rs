//! Shadow maps, kept while they stay the same. The sun's covers what is near the eye's focus; spot lights share an atlas.

use engine_core::Bounds;
use engine_core::level::{Light, LightKind};
use glam::camera::rh::{proj::opengl, view};
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3};

use super::Renderer;
use super::batches::Batches;
use super::surfaces::Pass;
use crate::camera_view::Frustum;
use crate::gl::{Format, GlError, Target};
use crate::{CameraView, Scene};

const SIDE: u32 = 2048;
const SPOTS_ACROSS: u32 = 4;

#[derive(Default)]
pub struct ShadowMap {
    pub target: Option<Target>,
    drawn: Option<(u64, Mat4)>,
    pub atlas: Option<Target>,
    drawn_spots: (u64, Vec<Mat4>),
}

#[derive(Clone, Copy)]
pub struct Shadow {
    pub clip_from_world: Mat4,
    /// The width of one of its pixels, in metres.
    pub texel: f32,
}

fn fitted(scene: &Scene, eye: &CameraView, towards_sun: Vec3) -> Option<Shadow> {
    let sun_from_world: Affine3A =
        view::look_to_affine3a(Vec3::ZERO, -towards_sun, towards_sun.any_orthonormal_vector());
    let all: Bounds = scene.objects.iter().map(|object| object.bounds.transformed(&sun_from_world)).collect();
    // In steps, so that a moving camera seldom needs a new map.
    let reach = (eye.focus * 1.5).max(all.radius().min(12.0)).log2().ceil().exp2();
    let focus = sun_from_world.transform_point3(eye.position + eye.forward() * eye.focus).truncate();
    let focus = (focus / reach * 4.0).round() * reach / 4.0;
    let margin = all.radius() * 0.05;
    let min = (all.min.truncate() - margin).max(focus - reach);
    let max = (all.max.truncate() + margin).min(focus + reach);
    let clip = opengl::orthographic(min.x, max.x, min.y, max.y, -all.max.z - margin, margin - all.min.z);
    let shadow = Shadow { clip_from_world: clip * sun_from_world, texel: (max - min).max_element() / SIDE as f32 };
    (min.cmplt(max).all() && shadow.clip_from_world.is_finite()).then_some(shadow)
}

/// As many of the nearest spot lights in view as the atlas holds: each one's place among the lights, and its view.
pub fn nearest_spots(scene: &Scene, eye: &CameraView) -> Vec<(usize, Mat4)> {
    let frustum = eye.frustum([Vec2::ZERO, eye.size]);
    let spot = |(number, (world_from_light, light)): (usize, &(Affine3A, Light))| {
        let (LightKind::Spot { range, outer_angle, .. }, true) = (light.kind, light.shadows) else { return None };
        let (position, forward) = (
            Vec3::from(world_from_light.translation),
            world_from_light.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
        );
        // A little wider than the cone, so that filtering never reaches a neighbour in the atlas.
        let clip = opengl::perspective(
            (outer_angle * 2.0 + 4.0).clamp(5.0, 165.0).to_radians(),
            1.0,
            (range * 0.01).min(0.1),
            range,
        );
        let clip_from_world = clip * view::look_to_affine3a(position, forward, forward.any_orthonormal_vector());
        let is_seen = range > 0.0
            && clip_from_world.is_finite()
            && frustum.touches(&Bounds::around(position, Vec3::splat(range)));
        is_seen.then_some((position.distance(eye.position), number, clip_from_world))
    };
    let mut spots: Vec<_> = scene.lights.values().flatten().enumerate().filter_map(spot).collect();
    spots.sort_by(|a, b| a.0.total_cmp(&b.0));
    spots.into_iter().take(SPOTS_ACROSS.pow(2) as usize).map(|(_, number, view)| (number, view)).collect()
}

fn cell(place: usize) -> UVec2 {
    UVec2::new(place as u32 % SPOTS_ACROSS, place as u32 / SPOTS_ACROSS)
}

pub fn atlas_from_clip(place: usize) -> Mat4 {
    let half = 0.5 / SPOTS_ACROSS as f32;
    Mat4::from_translation(((cell(place) * 2 + 1).as_vec2() * half).extend(0.5))
        * Mat4::from_scale(Vec3::new(half, half, 0.5))
}

impl Renderer {
    fn draw_casters(&mut self, scene: &Scene, clip_from_world: Mat4) -> Result<(), GlError> {
        let frustum = Frustum::of(&clip_from_world, Vec2::NEG_ONE, Vec2::ONE);
        let casters = (0..scene.objects.len()).filter(|place| frustum.touches(&scene.objects[*place].bounds));
        let batches = self.upload(Batches::new(scene, casters, None));
        self.draw_batches(batches.solid(), &Pass::Shadow(clip_from_world))
    }

    pub(super) fn update_spot_shadows(
        &mut self,
        map: &mut ShadowMap,
        scene: &Scene,
        spots: &[Mat4],
    ) -> Result<(), GlError> {
        if spots.is_empty() || (map.drawn_spots.0, &map.drawn_spots.1[..]) == (scene.shape_revision, spots) {
            return Ok(());
        }
        let kept = map.atlas.take().map_or_else(|| Target::new(&self.gl, Format::Depth, UVec2::splat(SIDE)), Ok);
        map.atlas.insert(kept?).bind();
        self.gl.clear_to(None);
        for (place, clip_from_world) in spots.iter().enumerate() {
            self.gl.set_viewport((cell(place) * SIDE / SPOTS_ACROSS).as_ivec2(), UVec2::splat(SIDE / SPOTS_ACROSS));
            self.draw_casters(scene, *clip_from_world)?;
        }
        map.drawn_spots = (scene.shape_revision, spots.to_vec());
        Ok(())
    }

    pub(super) fn update_shadow(
        &mut self,
        map: &mut ShadowMap,
        scene: &Scene,
        eye: &CameraView,
        towards_sun: Vec3,
    ) -> Result<Option<Shadow>, GlError> {
        let Some(shadow) =
            Some(scene).filter(|scene| !scene.objects.is_empty()).and_then(|scene| fitted(scene, eye, towards_sun))
        else {
            return Ok(None);
        };
        let wanted = Some((scene.shape_revision, shadow.clip_from_world));
        if map.drawn != wanted {
            let kept = map.target.take().map_or_else(|| Target::new(&self.gl, Format::Depth, UVec2::splat(SIDE)), Ok);
            map.target.insert(kept?).bind();
            self.gl.clear_to(None);
            self.draw_casters(scene, shadow.clip_from_world)?;
            map.drawn = wanted;
        }
        Ok(Some(shadow))
    }
}
