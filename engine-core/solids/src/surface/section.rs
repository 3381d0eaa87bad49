//! The part of a face that a solid covers.

use glam::DVec3;

use crate::plane::Plane;
use crate::precision::{GAP, NOISE};
use crate::solid::around;

/// A face or an edge that slopes more than this against a plane crosses it, however small it is.
const MAX_SLOPE: f64 = 1e-4;

/// Whether an edge whose ends are at these heights is in contact with the plane.
pub fn lies_flat([start, end]: [f64; 2], length: f64) -> bool {
    start.abs().max(end.abs()) <= GAP && (start - end).abs() <= MAX_SLOPE * length + NOISE
}

/// How a solid meets a face.
#[derive(Clone, Copy, Default)]
pub struct Contact {
    /// It fills the space just in front of its section.
    pub in_front: bool,
    /// It fills the space just behind its section.
    pub behind: bool,
    /// Of its planes that lie flat on the face, the greatest tilt.
    flat_tilt: Option<f64>,
}

/// The square of the sine of the angle between them.
fn tilt(a: &Plane, b: &Plane) -> f64 {
    a.normal.cross(b.normal).length_squared()
}

impl Contact {
    /// Whether a plane of the solid that holds an edge on the face holds the face too.
    pub fn is_flat(&self, face: &Plane, plane: &Plane) -> bool {
        self.flat_tilt.is_some_and(|flat| tilt(face, plane) <= flat)
    }
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub point: DVec3,
    /// The normal of the plane that made the edge to the next corner. `None` if that is part of an edge of the face.
    pub cut_by: Option<DVec3>,
}

/// A convex polygon that is being clipped.
#[derive(Default)]
pub struct Section {
    pub corners: Vec<Corner>,
    spare: Vec<(Corner, f64)>,
}

impl Section {
    /// Becomes the part of `polygon`, which is on `face`, that is within `planes`. `None` if that has no area.
    pub fn take(&mut self, polygon: &[DVec3], face: &Plane, planes: &[Plane]) -> Option<Contact> {
        self.corners.clear();
        self.corners.extend(polygon.iter().map(|point| Corner { point: *point, cut_by: None }));
        // The steep planes go first, so that a shallow one meets only the edges that it is really near.
        for slopes in [0.1..2.0, MAX_SLOPE..0.1] {
            let tilts = slopes.start * slopes.start..slopes.end * slopes.end;
            for plane in planes.iter().filter(|plane| tilts.contains(&tilt(face, plane))) {
                self.clip(plane)?;
            }
        }
        // Whether two faces are in contact is judged where they overlap, so that both come to the same answer.
        let mut contact = Contact { in_front: true, behind: true, flat_tilt: None };
        for plane in planes.iter().filter(|plane| tilt(face, plane) < MAX_SLOPE * MAX_SLOPE) {
            if self.corners.iter().any(|corner| plane.height(corner.point).abs() > GAP) {
                self.clip(plane)?;
                continue;
            }
            contact.flat_tilt = Some(tilt(face, plane).max(contact.flat_tilt.unwrap_or(0.0)));
            if plane.normal.dot(face.normal) > 0.0 {
                contact.in_front = false;
            } else {
                contact.behind = false;
            }
        }
        Some(contact)
    }

    /// Keeps what is behind the plane. `None` if nothing is.
    fn clip(&mut self, plane: &Plane) -> Option<()> {
        let heights = self.corners.iter().map(|corner| plane.height(corner.point));
        let [lowest, highest] = heights.fold([0.0; 2], |[low, high], height| [height.min(low), height.max(high)]);
        if lowest >= -NOISE {
            return None;
        }
        if highest <= NOISE {
            return Some(());
        }
        self.measure(plane);
        if self.spare.iter().all(|(_, height)| *height >= 0.0) {
            return None;
        }
        self.corners.clear();
        for [(from, start), (to, end)] in around(&self.spare) {
            if start <= 0.0 {
                let leaves_here = start == 0.0 && end > 0.0;
                let cut_by = if leaves_here { Some(plane.normal) } else { from.cut_by };
                self.corners.push(Corner { cut_by, ..from });
            }
            if start * end < 0.0 {
                let point = from.point + (to.point - from.point) * (start / (start - end));
                self.corners.push(Corner { point, cut_by: if end > 0.0 { Some(plane.normal) } else { from.cut_by } });
            }
        }
        Some(())
    }

    /// Pairs each corner with its height. An edge may be in contact with the plane, but a lone corner is taken exactly,
    /// as the other faces that meet there take it.
    fn measure(&mut self, plane: &Plane) {
        let count = self.corners.len();
        let height_of = |at: usize| plane.height(self.corners[at % count].point);
        let point = |at: usize| self.corners[at % count].point;
        // Two faces of the solid that are nearly one still have an edge between them.
        let is_fold =
            |at: usize| self.corners[at % count].cut_by.is_some_and(|normal| normal.dot(plane.normal) > 0.999);
        let starts_flat_edge =
            |at: usize| !is_fold(at) && lies_flat([at, at + 1].map(height_of), point(at).distance(point(at + 1)));
        self.spare.clear();
        for (at, corner) in self.corners.iter().enumerate() {
            let height = height_of(at);
            let is_on = height.abs() <= NOISE
                || (height.abs() <= GAP && (starts_flat_edge(at) || starts_flat_edge(at + count - 1)));
            self.spare.push((*corner, if is_on { 0.0 } else { height }));
        }
    }
}
