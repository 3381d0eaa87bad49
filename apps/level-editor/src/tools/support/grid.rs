//! What is on the grid stays on it. An entity is on the grid along an axis if its origin or a side of its box is.

use engine_core::document::{Document, RecordId};
use engine_core::level::{Blockout, Brush};
use glam::{BVec3, Vec3};

use crate::ops::snapped;
use crate::scene::World;

/// In metres.
const TOLERANCE: f32 = 1e-3;

fn lies_on_grid(point: Vec3, grid: f32) -> BVec3 {
    (point - point.map(|metres| snapped(metres, grid))).abs().cmplt(Vec3::splat(TOLERANCE))
}

/// Blockout and brushes are drawn by their faces, and their origin is only the middle of those.
fn goes_by_faces(document: &Document, id: RecordId) -> bool {
    document.record(id).is_some_and(|record| record.has::<Blockout>() || record.has::<Brush>())
}

/// The world's axes along which any of `tops`, or anything below them, is on the grid.
pub fn aligned_axes(document: &Document, world: &World, tops: &[RecordId], grid: f32) -> BVec3 {
    let mut aligned = BVec3::FALSE;
    for id in world.hierarchy.with_descendants(tops) {
        let bounds = world.full_bounds_of(id);
        if let Some(bounds) = bounds {
            aligned |= lies_on_grid(bounds.min, grid) | lies_on_grid(bounds.max, grid);
        }
        let is_plain_group = bounds.is_none() && world.hierarchy.has_children(id);
        if !is_plain_group && !goes_by_faces(document, id) {
            aligned |= lies_on_grid(world.origin(id), grid);
        }
        if aligned.all() {
            break;
        }
    }
    aligned
}

/// The point of an entity that a snapped move puts on the grid, if it is off it.
pub fn snap_point(document: &Document, world: &World, id: RecordId) -> Vec3 {
    match world.full_bounds_of(id) {
        Some(bounds) if goes_by_faces(document, id) => bounds.min,
        _ => world.origin(id),
    }
}

/// An origin for a prefab of `tops`, such that an instance whose origin is on the grid has them on it as they are now.
pub fn origin_near(document: &Document, world: &World, tops: &[RecordId], point: Vec3, grid: f32) -> Vec3 {
    let crossing = ((point + TOLERANCE) / grid).floor() * grid;
    Vec3::select(aligned_axes(document, world, tops, grid), crossing, point)
}

/// The nearest pivot about which a turn maps the grid onto itself. Only quarter turns about a world axis have one.
pub fn turning_point(pivot: Vec3, axis: Vec3, radians: f32, grid: f32) -> Vec3 {
    let quarters = radians / std::f32::consts::FRAC_PI_2;
    if axis.abs().max_element() < 0.9999 || (quarters - quarters.round()).abs() > 1e-4 {
        return pivot;
    }
    let across = axis.abs().cmplt(Vec3::splat(0.5));
    if quarters.round() % 2.0 == 0.0 {
        return Vec3::select(across, mirror_point(pivot, grid), pivot);
    }
    // A crossing of the grid, or the middle of a cell. Ties go to even crossings, so that four turns come back.
    let crossing = Vec3::select(across, (pivot / grid).map(f32::round_ties_even) * grid, pivot);
    let middle = Vec3::select(across, ((pivot / grid).floor() + 0.5) * grid, pivot);
    if middle.distance(pivot) < crossing.distance(pivot) - TOLERANCE { middle } else { crossing }
}

/// The nearest point about which mirroring maps the grid onto itself.
pub fn mirror_point(pivot: Vec3, grid: f32) -> Vec3 {
    pivot.map(|metres| snapped(metres, grid * 0.5))
}
