//! What a light of automatic size shines through.
//!
//! One radius for all lights would not do: large enough for a lantern, it would reach through the wall behind a torch.
//! So a lamp is told by its shape. Either it is a small thing that holds the light, or it shuts the light in closely.

use engine_core::Bounds;
use engine_core::runtime::shapes::{Triangle, ray_meets};
use glam::{Affine3A, Vec3};

use super::casters::Caster;

/// In metres. What is no larger than this in any direction can be a lamp.
const LARGEST_LAMP: f32 = 1.25;
/// In metres. What is no wider than this can be a lamp at any length, as a post is.
const WIDEST_POST: f32 = 0.8;
/// In metres, how far above its torch or candle a flame may be.
const HIGHEST_FLAME: f32 = 0.15;
/// In metres, how far from the light a casing is looked for.
const WIDEST_CASING: f32 = 0.6;
const RAYS: usize = 64;
/// A light from which more rays than this get out is not shut in.
const MAX_OPEN_RAYS: usize = 3;
/// A bulb, its glass and a shade.
const MAX_LAYERS: usize = 3;
/// Takes in a casing's own thickness, and the corners between the rays.
const MARGIN: f32 = 1.2;

/// Whether a caster is, or belongs to, a lamp that holds the light at `position`.
pub fn holds_light(caster: &Caster, position: Vec3) -> bool {
    let object = caster.object;
    // A brush is mostly a piece of something larger, and its box says little about a wedge.
    if object.look.is_brushwork() {
        return false;
    }
    let whole = size_around(position, &object.look.bounds(), &object.world_from_figure);
    let part = caster.own_bounds.and_then(|bounds| size_around(position, &bounds, &caster.world_from_part));
    let surface = caster.surface;
    let glows_all_over = surface.emission.max_element() > 0.0 && surface.emission_map.is_none();
    whole.is_some_and(is_lamp_sized)
        || part.is_some_and(|size| glows_all_over || is_lamp_sized(size))
        || is_under_flame(&object.bounds, position)
}

/// The size in metres of a placed box, if `position` is inside it.
fn size_around(position: Vec3, bounds: &Bounds, world_from_local: &Affine3A) -> Option<Vec3> {
    let local = world_from_local.inverse().transform_point3(position);
    let is_inside = local.cmpgt(bounds.min).all() && local.cmplt(bounds.max).all();
    let scale = Vec3::from(Vec3::AXES.map(|axis| world_from_local.transform_vector3(axis).length()));
    is_inside.then(|| bounds.size() * scale)
}

fn is_lamp_sized(size: Vec3) -> bool {
    let width = size.element_sum() - size.max_element() - size.min_element();
    size.max_element() <= LARGEST_LAMP || width <= WIDEST_POST
}

fn is_under_flame(bounds: &Bounds, position: Vec3) -> bool {
    let size = bounds.size();
    let above = Bounds { min: bounds.min.with_y(bounds.max.y), max: bounds.max + Vec3::Y * HIGHEST_FLAME };
    // A thing that lies flat is more likely a tile or a step.
    let is_upright = size.y >= size.x.max(size.z) && size.x.max(size.z) <= WIDEST_POST;
    is_upright && above.touches(&Bounds::around(position, Vec3::ZERO))
}

/// The box in which a casing can lie.
pub fn casing_region(position: Vec3) -> Bounds {
    Bounds::around(position, Vec3::splat(WIDEST_CASING))
}

/// The radius that takes in whatever shuts the light in closely, and at least `least`.
pub fn radius_of_casing(casters: &[&Caster], position: Vec3, least: f32) -> f32 {
    let region = casing_region(position);
    let all = casters.iter().filter(|caster| caster.part.deform.is_none()).flat_map(|caster| caster.triangles());
    let near = all.filter(|corners| corners.iter().copied().collect::<Bounds>().touches(&region));
    let triangles: Vec<Triangle> = near.map(|corners| corners.map(|corner| corner - position)).collect();
    let mut radius = least;
    for _ in 0..MAX_LAYERS {
        match radius_of_layer(&triangles, radius) {
            Some(wider) => radius = wider,
            None => break,
        }
    }
    radius
}

/// The radius, in whole centimetres, that takes in `lamp` in nearly every direction. A handle or a post reaches beyond.
pub fn radius_of_lamp(lamp: &[&Caster], position: Vec3) -> f32 {
    let all = lamp.iter().flat_map(|caster| caster.triangles());
    let triangles: Vec<Triangle> = all.map(|corners| corners.map(|corner| corner - position)).collect();
    let last_hit =
        |direction| triangles.iter().filter_map(|it| ray_meets(Vec3::ZERO, direction, *it)).fold(0.0, f32::max);
    let mut reaches: Vec<f32> = (0..RAYS).map(spiral_direction).map(last_hit).collect();
    reaches.sort_by(|a, b| b.total_cmp(a));
    (reaches[MAX_OPEN_RAYS] * MARGIN * 100.0).ceil() / 100.0
}

/// `None` if what lies beyond `inner` lets the light out. The light is at the origin.
fn radius_of_layer(triangles: &[Triangle], inner: f32) -> Option<f32> {
    let mut open_rays = 0;
    let mut radius = inner;
    for direction in (0..RAYS).map(spiral_direction) {
        let hits = triangles.iter().filter_map(|it| Some((ray_meets(Vec3::ZERO, direction, *it)?, it)));
        let in_layer = hits.filter(|(distance, _)| (inner..=WIDEST_CASING).contains(distance));
        match in_layer.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, corners)) => {
                // The rays miss the casing's corners. A triangle that goes on far beyond is a wall that it hangs on.
                let farthest = corners.iter().map(|corner| corner.length()).fold(distance, f32::max);
                radius = radius.max(if farthest <= WIDEST_CASING { farthest } else { distance });
            }
            None if open_rays == MAX_OPEN_RAYS => return None,
            None => open_rays += 1,
        }
    }
    Some(radius * MARGIN)
}

/// One of [`RAYS`] directions that are spread evenly over the sphere.
fn spiral_direction(index: usize) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let height = 1.0 - (2 * index + 1) as f32 / RAYS as f32;
    let (sin, cos) = (index as f32 * GOLDEN_ANGLE).sin_cos();
    let ring = (1.0 - height * height).sqrt();
    Vec3::new(cos * ring, height, sin * ring)
}
