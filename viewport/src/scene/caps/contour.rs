//! The line along which a plane cuts a figure.

use engine_core::Bounds;
use engine_core::level::Facing;
use engine_core::material::{Alpha, Surface};
use engine_core::model::{Part, Topology};
use engine_core::scene::Look;
use glam::{DVec2, IVec2, Vec3, vec2};
use rustc_hash::FxHashMap;

use crate::scene::posed::posed_position;

/// Points are rounded to this many steps across a figure's radius, so that ends which meet are equal.
const STEPS: f32 = 262_144.0;
/// Closing gaps costs the square of their number.
const MAX_GAPS: usize = 4096;

/// A bridge back along the face that it leaves encloses nothing, so it counts as this many times as long.
const TURNING_BACK_COST: f64 = 2.0;

/// From its start to its end. Seen from above, what is solid lies to its left.
pub type Segment = [IVec2; 2];

/// A plane in a figure's space, with a lattice on it.
pub struct Plane {
    origin: Vec3,
    normal: Vec3,
    u: Vec3,
    v: Vec3,
    step: f32,
}

impl Plane {
    /// The points whose dot product with `up` is `height`. `None` if `up` or the figure has no size.
    pub fn new(up: Vec3, height: f32, figure: &Bounds) -> Option<Self> {
        let normal = up.try_normalize()?;
        let origin = figure.center() + normal * (height / up.length() - figure.center().dot(normal));
        let u = normal.any_orthonormal_vector();
        let step = figure.radius() / STEPS;
        (step.is_normal() && origin.is_finite()).then_some(Self { origin, normal, u, v: normal.cross(u), step })
    }

    pub fn position_of(&self, point: DVec2) -> Vec3 {
        let offset = point.as_vec2() * self.step;
        self.origin + self.u * offset.x + self.v * offset.y
    }

    fn height_of(&self, position: Vec3) -> f32 {
        (position - self.origin).dot(self.normal)
    }

    /// Where an edge passes through. Both triangles at an edge name its ends in this order, and so agree.
    fn crossing(&self, low: Vec3, high: Vec3) -> IVec2 {
        let share = self.height_of(low) / (self.height_of(low) - self.height_of(high));
        let offset = low.lerp(high, share) - self.origin;
        (vec2(offset.dot(self.u), offset.dot(self.v)) / self.step).round().as_ivec2()
    }

    fn cut(&self, [a, b, c]: [Vec3; 3]) -> Option<Segment> {
        let mut start = None;
        let mut end = None;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            match (self.height_of(from) > 0.0, self.height_of(to) > 0.0) {
                (true, false) => start = Some(self.crossing(to, from)),
                (false, true) => end = Some(self.crossing(from, to)),
                _ => {}
            }
        }
        Some([start?, end?]).filter(|[start, end]| start != end)
    }
}

pub struct Contour {
    /// In no order.
    pub segments: Vec<Segment>,
    /// The material slot of the first part that is cut.
    pub slot: usize,
}

impl Contour {
    /// Of all solid parts together, since one closed mesh may be split by material. `None` if none is cut.
    pub fn of(look: &Look, plane: &Plane) -> Option<Self> {
        let mut segments = Vec::new();
        let mut slot = None;
        for part in &look.figure().parts {
            if look.surfaces().get(part.slot).is_some_and(|surface| is_solid(part, surface)) {
                cut_part(part, plane, &mut segments);
            }
            if slot.is_none() && !segments.is_empty() {
                slot = Some(part.slot);
            }
        }
        Some(Self { segments, slot: slot? })
    }

    /// Its segments, and more that join each loose end to the nearest loose start: artists leave out the faces that
    /// nobody sees. `None` if there are over [`MAX_GAPS`].
    pub fn closed(&self) -> Option<Vec<Segment>> {
        let (mut starts, mut ends) = self.loose_starts_and_ends();
        if ends.len() > MAX_GAPS {
            return None;
        }
        let headings: FxHashMap<_, _> =
            self.segments.iter().map(|[start, end]| (*end, (end.as_dvec2() - start.as_dvec2()).normalize())).collect();
        let gap = |end: IVec2, start: IVec2| {
            let bridge = start.as_dvec2() - end.as_dvec2();
            let turns_back = bridge.dot(headings[&end]) < -0.99 * bridge.length();
            (bridge.length() * if turns_back { TURNING_BACK_COST } else { 1.0 }) as u64
        };
        // The narrowest gaps are the surest, so they choose first.
        ends.sort_by_cached_key(|end| starts.iter().map(|start| gap(*end, *start)).min());
        let mut segments = self.segments.clone();
        for end in ends {
            let nearest = (0..starts.len()).min_by_key(|index| gap(end, starts[*index]))?;
            segments.push([end, starts.swap_remove(nearest)]);
        }
        Some(segments)
    }

    fn loose_starts_and_ends(&self) -> (Vec<IVec2>, Vec<IVec2>) {
        let mut surplus_of_starts = FxHashMap::<IVec2, isize>::default();
        for [start, end] in &self.segments {
            *surplus_of_starts.entry(*start).or_default() += 1;
            *surplus_of_starts.entry(*end).or_default() -= 1;
        }
        let mut starts = Vec::new();
        let mut ends = Vec::new();
        for (point, surplus) in surplus_of_starts {
            let loose = if surplus > 0 { &mut starts } else { &mut ends };
            loose.extend(std::iter::repeat_n(point, surplus.unsigned_abs()));
        }
        (starts, ends)
    }
}

/// Glass, leaves and billboards are not.
fn is_solid(part: &Part, surface: &Surface) -> bool {
    let has_solid_surface = match surface.alpha {
        Alpha::Opaque => !surface.transmits(),
        Alpha::CutOut(_) => !surface.double_sided && !surface.transmits(),
        Alpha::Blend | Alpha::Additive => false,
    };
    has_solid_surface && part.geometry.topology == Topology::Triangles && part.facing == Facing::Fixed
}

fn cut_part(part: &Part, plane: &Plane, segments: &mut Vec<Segment>) {
    let is_mirrored = part.figure_from_part.matrix3.determinant() < 0.0;
    let vertices = 0..part.geometry.positions.len() as u32;
    let positions: Vec<_> =
        vertices.filter_map(|vertex| posed_position(part, vertex, &part.figure_from_part)).collect();
    for triangle in part.geometry.indices.as_chunks::<3>().0 {
        let [Some(a), Some(b), Some(c)] = triangle.map(|vertex| positions.get(vertex as usize).copied()) else {
            continue;
        };
        segments.extend(plane.cut(if is_mirrored { [a, c, b] } else { [a, b, c] }));
    }
}
