//! What a drag in the UV view does to a mapping. Its points are in the world, on the face's plane.

use engine_core::level::UvMapping;
use glam::{DVec2, DVec3};

use crate::ops::faces::uv::{ViewAxes, snap};
use crate::ops::faces::{PlacedFace, UvEdit};

/// How near a border of the texture has to come to a corner to catch, in points.
const CATCH: f64 = 6.0;
/// The same for a turn, in degrees.
const ANGLE_CATCH: f64 = 3.0;
/// One drag scales by at most this, either way.
const MAX_FACTOR: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Move,
    /// Along U for 0, and V for 1.
    Scale(usize),
    ScaleEvenly,
    Turn,
    Pivot,
}

pub struct UvDrag {
    pub grip: Grip,
    /// As it was when the drag began.
    pub face: PlacedFace,
    pub from: DVec3,
    pub pivot: DVec3,
    /// The size of a point of the view, in metres.
    pub metres_per_point: f64,
}

impl UvDrag {
    /// The whole of the drag so far. `None` if it changes no mapping.
    pub fn edit(&self, to: DVec3, snaps: bool) -> Option<UvEdit> {
        let catch = if snaps { 1.0 } else { 0.0 };
        let uv = self.face.uv();
        match self.grip {
            Grip::Move => Some(self.slide(&uv, to, CATCH * catch)),
            Grip::Scale(axis) => self.scale(&uv, to, &[axis], CATCH * catch),
            Grip::ScaleEvenly => self.scale(&uv, to, &[0, 1], CATCH * catch),
            Grip::Turn => Some(self.turn(&uv, to, ANGLE_CATCH * catch)),
            Grip::Pivot => None,
        }
    }

    /// How many repeats a point of the view is, along each of the texture's axes.
    fn repeats_per_point(&self, uv: &UvMapping) -> DVec2 {
        DVec2::from([uv.u, uv.v].map(|axis| axis.reject_from(self.face.normal()).length())) * self.metres_per_point
    }

    /// Where repeats are small, it catches from less far, so that there is room between the catches.
    fn slide(&self, uv: &UvMapping, to: DVec3, catch: f64) -> UvEdit {
        let dragged = uv.at(to) - uv.at(self.from);
        let reach = (self.repeats_per_point(uv) * catch).min(DVec2::splat(0.15));
        UvEdit::Move([0, 1].map(|axis| snap::slide(uv, &self.face.corners, axis, dragged[axis], reach[axis])).into())
    }

    fn scale(&self, uv: &UvMapping, to: DVec3, axes: &[usize], catch: f64) -> Option<UvEdit> {
        let fixed = uv.at(self.pivot);
        let per_point = self.repeats_per_point(uv);
        // In points from the pivot, along the axes that are scaled.
        let arm = |point: DVec3| {
            let both = (uv.at(point) - fixed) / per_point;
            DVec2::from([0, 1].map(|axis| if axes.contains(&axis) { both[axis] } else { 0.0 }))
        };
        let start = arm(self.from);
        let dragged = arm(to).dot(start) / start.length_squared();
        if !dragged.is_finite() {
            return None;
        }
        let dragged = dragged.clamp(MAX_FACTOR.recip(), MAX_FACTOR);
        let reach = (catch / start.length()).min(dragged * 0.1);
        let caught = axes.iter().map(|axis| snap::factor(uv, &self.face.corners, *axis, fixed[*axis], dragged, reach));
        let amount = caught.into_iter().find(|caught| *caught != dragged).unwrap_or(dragged);
        let factor = [0, 1].map(|axis| if axes.contains(&axis) { amount } else { 1.0 });
        Some(UvEdit::Scale { factor: factor.into(), fixed })
    }

    fn turn(&self, uv: &UvMapping, to: DVec3, catch: f64) -> UvEdit {
        let view = ViewAxes::facing(self.face.normal());
        let dragged = view.angle_of(to - self.pivot) - view.angle_of(self.from - self.pivot);
        let degrees = snap::turn(uv, self.face.normal(), &self.face.corners, dragged, catch);
        UvEdit::Turn { degrees, pivot: Some(self.pivot) }
    }

    /// Where the pivot goes: on a corner, on the middle of an edge or of the face, or else at `to`.
    pub fn pivot_at(&self, to: DVec3) -> DVec3 {
        let corners = &self.face.corners;
        let middles = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| from.midpoint(*to));
        let places = corners.iter().copied().chain(middles).chain([self.face.center()]);
        let near = places.filter(|place| place.distance(to) <= 2.0 * CATCH * self.metres_per_point);
        near.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to))).unwrap_or(to)
    }
}
