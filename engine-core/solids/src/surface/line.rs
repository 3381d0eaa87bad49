//! Where an edge on a face passes through a solid.

use glam::{DVec3, Vec3Swizzles};

use super::section::{Contact, lies_flat};
use crate::bounds::Bounds;
use crate::plane::Plane;
use crate::precision::{GAP, REACH};

/// A stretch of a line that is in a body, or on it.
#[derive(Clone, Copy)]
pub struct Passage {
    pub body: usize,
    /// How far along the line it starts and ends, in metres. They are about equal if the line only touches the body.
    pub span: [f64; 2],
    /// Whether the body's section lies to the left of the line, and to the right.
    pub sides: [bool; 2],
}

/// A segment on a face.
pub struct Line {
    ends: [DVec3; 2],
    pub length: f64,
    direction: DVec3,
    is_along_axis: bool,
    /// Grown by the reach.
    bounds: Bounds,
}

impl Line {
    pub fn new(ends: [DVec3; 2]) -> Option<Self> {
        let length = ends[0].distance(ends[1]);
        let direction = (ends[1] - ends[0]) / length;
        let is_along_axis = direction.abs().max_element() == 1.0;
        (length > 0.0).then(|| Self { ends, length, direction, is_along_axis, bounds: Bounds::of(ends).grown(REACH) })
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        if distance == self.length { self.ends[1] } else { self.ends[0] + self.direction * distance }
    }

    /// Whether it may come within reach of a box.
    #[inline]
    pub fn nears(&self, bounds: &Bounds) -> bool {
        self.bounds.overlaps(bounds) && (self.is_along_axis || self.crosses(bounds))
    }

    /// Keeps a long slanting line from finding all that is in its box.
    fn crosses(&self, bounds: &Bounds) -> bool {
        let size = bounds.size() / 2.0 + REACH;
        let slant = self.direction.abs();
        let room = size.yzx() * slant.zxy() + size.zxy() * slant.yzx();
        (bounds.center() - self.ends[0]).cross(self.direction).abs().cmple(room).all()
    }

    /// The stretch that is near a box.
    fn span_near(&self, bounds: &Bounds) -> [f64; 2] {
        let mut span = [0.0, self.length];
        for axis in (0..3).filter(|axis| self.direction[*axis].abs() > 0.1) {
            let sides = [bounds.min[axis] - REACH, bounds.max[axis] + REACH];
            let [a, b] = sides.map(|side| (side - self.ends[0][axis]) / self.direction[axis]);
            span = [span[0].max(a.min(b)), span[1].min(a.max(b))];
        }
        span
    }

    /// `None` if it misses the body.
    pub fn passage(
        &self,
        body: usize,
        bounds: &Bounds,
        planes: &[Plane],
        face: &Plane,
        contact: &Contact,
    ) -> Option<Passage> {
        // Whether the line lies in a plane is judged near the body, since the faces along it are of all lengths.
        let near = self.span_near(bounds);
        let ends = near.map(|distance| self.at(distance));
        let left = face.normal.cross(self.direction);
        let mut passage = Passage { body, span: near, sides: [contact.in_front || contact.behind; 2] };
        for plane in planes {
            let [start, end] = ends.map(|point| plane.height(point));
            if start < -GAP && end < -GAP {
                continue;
            }
            if start > GAP && end > GAP {
                return None;
            }
            if lies_flat([start, end], near[1] - near[0]) {
                if !contact.is_flat(face, plane) {
                    passage.sides[usize::from(plane.normal.dot(left) < 0.0)] = false;
                }
            } else if start.max(end) > 0.0 {
                let crossing = near[0] + (near[1] - near[0]) * (start / (start - end));
                if start >= end {
                    passage.span[0] = passage.span[0].max(crossing);
                } else {
                    passage.span[1] = passage.span[1].min(crossing);
                }
            }
        }
        Some(passage)
    }
}
