//! How a box stands to the objects around it: snapping to their edges, and the distances to them.
//!
//! Boxes and offsets here are in a frame that is only turned against the world, as a turned wall's own is.

use engine_core::Bounds;
use engine_core::document::RecordId;
use glam::{Affine3A, BVec3, Quat, Vec3};

use crate::scene::World;

/// A selection of more objects than this neither snaps to its neighbours nor shows distances.
const MAX_MOVED: usize = 500;
/// A turned mesh with more triangles than this is measured by its box.
const MAX_TRIANGLES: usize = 5000;
/// How far neighbours are looked for, in metres.
const MAX_DISTANCE: f32 = 24.0;
/// How many of the nearest boxes are measured exactly.
const MAX_MEASURED: usize = 8;

/// Whether a transform takes each axis to an axis.
fn is_square(transform: &Affine3A) -> bool {
    Vec3::AXES.iter().all(|axis| transform.transform_vector3(*axis).normalize_or(Vec3::X).abs().max_element() > 0.9999)
}

pub struct Neighbours<'a> {
    pub world: &'a World,
    /// Turns the frame into the world.
    pub axes: Quat,
    /// The objects that are no neighbours, such as those that are being moved.
    pub skips: &'a dyn Fn(RecordId) -> bool,
}

/// The offset that makes a box meet a neighbour.
#[derive(Clone, Copy, Debug)]
pub struct EdgeSnap {
    pub offset: Vec3,
    /// The axes along which it has snapped.
    pub axes: BVec3,
    pub neighbour: Bounds,
}

/// The space between two boxes that face each other.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// In the world.
    pub ends: [Vec3; 2],
}

impl Neighbours<'_> {
    fn frame_from_object(&self, id: RecordId) -> Affine3A {
        Affine3A::from_quat(self.axes.inverse()) * self.world.world_from_object(id)
    }

    fn box_of(&self, id: RecordId, is_exact: bool) -> Option<Bounds> {
        let look = self.world.level.scene.look(id)?;
        let frame_from_object = self.frame_from_object(id);
        if is_exact && !is_square(&frame_from_object) && look.triangles() <= MAX_TRIANGLES {
            return Some(look.figure().exact_bounds(&frame_from_object));
        }
        Some(look.bounds().transformed(&frame_from_object))
    }

    /// Around `tops` and all below them. `None` if they are too many. Those that show nothing count as points.
    pub fn box_around(&self, tops: &[RecordId]) -> Option<Bounds> {
        if tops.len() > MAX_MOVED {
            return None;
        }
        let all = self.world.hierarchy.with_descendants(tops);
        if all.len() > MAX_MOVED {
            return None;
        }
        let bounds: Bounds = all.iter().filter_map(|id| self.box_of(*id, true)).collect();
        let origins = tops.iter().map(|id| self.axes.inverse() * self.world.origin(*id));
        Some(if bounds.is_empty() { origins.collect() } else { bounds })
    }

    fn within(&self, region: Bounds) -> impl Iterator<Item = (RecordId, Bounds)> {
        let found = self.world.objects_touching(&region.transformed(&Affine3A::from_quat(self.axes)));
        found.filter(|(id, _)| !(self.skips)(*id)).filter_map(|(id, _)| Some((id, self.box_of(id, false)?)))
    }

    /// The shortest move within `reach` that makes `moved` meet a neighbour that `suits`, and lines their edges up.
    /// It moves only along the axes that are `free`.
    pub fn snap(&self, moved: Bounds, free: BVec3, reach: Vec3, suits: impl Fn(Bounds) -> bool) -> Option<EdgeSnap> {
        let mut best: Option<(f32, EdgeSnap)> = None;
        for (id, neighbour) in self.within(moved.grown(reach)) {
            if !is_square(&self.frame_from_object(id)) || !suits(neighbour) {
                continue;
            }
            for axis in 0..3 {
                let Some(snap) = meeting(moved, neighbour, axis, free, reach) else { continue };
                // Each axis that it settles makes a neighbour the likelier one.
                let cost = (snap.offset / reach).length() - snap.axes.bitmask().count_ones() as f32;
                if best.is_none_or(|(least, _)| cost < least) {
                    best = Some((cost, snap));
                }
            }
        }
        best.map(|(_, snap)| snap)
    }

    /// To the nearest neighbour on each side and below.
    pub fn gaps(&self, moved: Bounds) -> Vec<Gap> {
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
        sides.into_iter().filter_map(|side| self.gap_towards(moved, side)).collect()
    }

    fn gap_towards(&self, moved: Bounds, side: Vec3) -> Option<Gap> {
        let axis = side.abs().max_position();
        let width = |other: Bounds| {
            let ahead = if side[axis] > 0.0 { other.min - moved.max } else { moved.min - other.max };
            let is_beyond = (other.center() - moved.center()).dot(side) > 0.0;
            // What is sunk a little into its floor has no gap there, and none to what lies beneath that.
            let is_near_enough = ahead[axis] > -0.25 * moved.size()[axis] - 1e-3;
            (faces(moved, other, axis) && is_beyond && is_near_enough).then_some(ahead[axis])
        };
        let far = Bounds { min: moved.min + side * MAX_DISTANCE, max: moved.max + side * MAX_DISTANCE };
        let mut near: Vec<_> =
            self.within(moved.union(far)).filter_map(|(id, other)| Some((width(other)?, id))).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let measured = near.iter().take(MAX_MEASURED).filter_map(|(_, id)| self.box_of(*id, true));
        let with_width = measured.filter_map(|other| Some((width(other)?, other)));
        let (width, other) = with_width.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut start = (moved.min.max(other.min) + moved.max.min(other.max)) * 0.5;
        start[axis] = if side[axis] > 0.0 { moved.max[axis] } else { moved.min[axis] };
        (width > 1e-3).then(|| Gap { ends: [start, start + side * width].map(|end| self.axes * end) })
    }
}

/// Whether enough of `moved` looks at `other` along `axis`. A barrel does not face the edge of its floor tile.
fn faces(moved: Bounds, other: Bounds, axis: usize) -> bool {
    let overlap = moved.max.min(other.max) - moved.min.max(other.min);
    (0..3).all(|across| across == axis || overlap[across] >= 0.2 * moved.size()[across] - 1e-4)
}

fn nearest_within(offsets: &[f32], reach: f32) -> Option<f32> {
    offsets.iter().copied().filter(|offset| offset.abs() <= reach).min_by(|a, b| a.abs().total_cmp(&b.abs()))
}

/// The snap that puts `moved` against `neighbour` along `axis`.
fn meeting(moved: Bounds, neighbour: Bounds, axis: usize, free: BVec3, reach: Vec3) -> Option<EdgeSnap> {
    let abutting = [neighbour.max[axis] - moved.min[axis], neighbour.min[axis] - moved.max[axis]];
    // Along an axis that is not free, the two must meet already.
    let closing = nearest_within(&abutting, if free.test(axis) { reach[axis] } else { 1e-3 })?;
    let mut snap = EdgeSnap { offset: Vec3::ZERO, axes: BVec3::FALSE, neighbour };
    for along in (0..3).filter(|along| free.test(*along)) {
        let offset = if along == axis { Some(closing) } else { lining_up(moved, neighbour, along, reach[along]) };
        snap.offset[along] = offset.unwrap_or(0.0);
        snap.axes.set(along, offset.is_some());
    }
    let landed = Bounds { min: moved.min + snap.offset, max: moved.max + snap.offset };
    (snap.axes.any() && faces(landed, neighbour, axis)).then_some(snap)
}

fn lining_up(moved: Bounds, neighbour: Bounds, axis: usize, reach: f32) -> Option<f32> {
    let [low, high] = [neighbour.min - moved.min, neighbour.max - moved.max].map(|offset| offset[axis]);
    let middle = (low + high) * 0.5;
    let size = moved.size()[axis];
    if axis == 1 {
        nearest_within(&[low, high], reach)
    } else if (low - high).abs() <= 0.4 * size.max(neighbour.size()[axis]) {
        // A wall with a pillar is thicker than a plain one, and shares its middle.
        nearest_within(&[middle], reach)
    } else {
        nearest_within(&[low, high], reach)
    }
}
