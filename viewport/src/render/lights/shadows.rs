//! What each shadow map looks at. The sun's covers what is near the camera's focus; spot lights share an atlas.

use engine_core::Bounds;
use engine_core::level::LightKind;
use glam::camera::rh::proj::opengl;
use glam::camera::rh::view::look_to_affine3a;
use glam::{IVec2, Mat4, UVec2, Vec3};

use crate::camera::{CameraView, Frustum};
use crate::render::targets::SHADOW_MAP_SIDE;
use crate::scene::{PlacedLight, Scene};

const CELLS_ACROSS: u32 = 4;
/// A spot light's share of the atlas.
pub const CELL_SIZE: UVec2 = UVec2::splat(SHADOW_MAP_SIDE / CELLS_ACROSS);

#[derive(Clone, Copy)]
pub struct SunShadow {
    pub clip_from_world: Mat4,
    /// The width of one of its pixels, in metres.
    pub texel_size: f32,
}

pub struct SpotShadow {
    /// The light's index among all the scene's lights.
    pub light: usize,
    pub clip_from_world: Mat4,
    distance: f32,
}

impl SunShadow {
    /// `None` if there is nothing near the focus to cast a shadow.
    pub fn fit(scene: &Scene, view: &CameraView, towards_sun: Vec3) -> Option<Self> {
        let sun_from_world = look_to_affine3a(Vec3::ZERO, -towards_sun, towards_sun.any_orthonormal_vector());
        let casters = scene.objects.iter().filter(|object| object.casts_shadow());
        let all: Bounds = casters.map(|object| object.bounds.transformed(&sun_from_world)).collect();
        if all.is_empty() {
            return None;
        }
        // The reach and the focus go in steps, so that a moving camera seldom needs a new map.
        let reach = (view.focus * 1.5).max(all.radius().min(12.0)).log2().ceil().exp2();
        let focus = sun_from_world.transform_point3(view.focus_point()).truncate();
        let focus = (focus / reach * 4.0).round() * reach / 4.0;
        let margin = all.radius() * 0.05;
        let min = (all.min.truncate() - margin).max(focus - reach);
        let max = (all.max.truncate() + margin).min(focus + reach);
        let clip_from_sun = opengl::orthographic(min.x, max.x, min.y, max.y, -all.max.z - margin, margin - all.min.z);
        let clip_from_world = clip_from_sun * sun_from_world;
        if !min.cmplt(max).all() || !clip_from_world.is_finite() {
            return None;
        }
        Some(Self { clip_from_world, texel_size: (max - min).max_element() / SHADOW_MAP_SIDE as f32 })
    }
}

/// As many of the nearest shadow-casting spot lights in view as the atlas holds.
pub fn nearest_spots(scene: &Scene, view: &CameraView) -> Vec<SpotShadow> {
    let frustum = view.frustum();
    let mut spots = Vec::new();
    for (light, placed) in scene.all_lights().enumerate() {
        if let Some(clip_from_world) = spot_view(placed, &frustum) {
            spots.push(SpotShadow { light, clip_from_world, distance: placed.position().distance(view.position) });
        }
    }
    spots.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    spots.truncate(CELLS_ACROSS.pow(2) as usize);
    spots
}

/// The `clip_from_world` of a spot light that casts shadows and reaches into `frustum`.
fn spot_view(placed: &PlacedLight, frustum: &Frustum) -> Option<Mat4> {
    let LightKind::Spot { range, outer_angle, .. } = placed.light.kind else { return None };
    let position = placed.position();
    let is_seen = range > 0.0 && frustum.touches(&Bounds::around(position, Vec3::splat(range)));
    if !placed.light.shadows || !is_seen {
        return None;
    }
    // A little wider than the cone, so that filtering never reaches a neighbour in the atlas.
    let field_of_view = (outer_angle * 2.0 + 4.0).clamp(5.0, 165.0).to_radians();
    let clip_from_light = opengl::perspective(field_of_view, 1.0, (range * 0.01).min(0.1), range);
    let forward = placed.direction();
    let clip_from_world = clip_from_light * look_to_affine3a(position, forward, forward.any_orthonormal_vector());
    clip_from_world.is_finite().then_some(clip_from_world)
}

fn column_and_row(cell: usize) -> UVec2 {
    UVec2::new(cell as u32 % CELLS_ACROSS, cell as u32 / CELLS_ACROSS)
}

/// The lower left pixel of a cell of the atlas.
pub fn cell_origin(cell: usize) -> IVec2 {
    (column_and_row(cell) * CELL_SIZE).as_ivec2()
}

/// Maps a light's clip space to the texture coordinates and depth of its cell.
pub fn atlas_from_clip(cell: usize) -> Mat4 {
    let half = 0.5 / CELLS_ACROSS as f32;
    let center = (column_and_row(cell) * 2 + 1).as_vec2() * half;
    Mat4::from_translation(center.extend(0.5)) * Mat4::from_scale(Vec3::new(half, half, 0.5))
}
