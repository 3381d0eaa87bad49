//! The part of a face that a solid covers.

use glam::DVec3;

use crate::plane::Plane;
use crate::precision::GAP;
use crate::solid::around;

/// Planes that are tilted more than this from a face never lie flat on it.
const MAX_FLAT_TILT: f64 = 0.02;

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
    /// The edge to the next corner was made by clipping, and so is not part of the face's own.
    pub starts_inner_edge: bool,
}

/// A convex polygon that is being clipped.
#[derive(Default)]
pub struct Section {
    pub corners: Vec<Corner>,
    spare: Vec<Corner>,
}

impl Section {
    /// Becomes the part of `polygon`, which is on `face`, that is within `planes`. `None` if that has no area.
    pub fn take(&mut self, polygon: &[DVec3], face: &Plane, planes: &[Plane]) -> Option<Contact> {
        self.corners.clear();
        self.corners.extend(polygon.iter().map(|point| Corner { point: *point, starts_inner_edge: false }));
        let is_steep = |plane: &&Plane| tilt(face, plane) > MAX_FLAT_TILT * MAX_FLAT_TILT;
        for plane in planes.iter().filter(is_steep) {
            self.clip(plane)?;
        }
        // Whether two faces are in contact is judged where they overlap, so that both come to the same answer.
        let mut contact = Contact { in_front: true, behind: true, flat_tilt: None };
        for plane in planes.iter().filter(|plane| !is_steep(plane)) {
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
        if lowest >= -GAP {
            return None;
        }
        if highest <= GAP {
            return Some(());
        }
        self.spare.clear();
        for [from, to] in around(&self.corners) {
            let start = plane.height(from.point);
            let end = plane.height(to.point);
            let crossing = || from.point + (to.point - from.point) * (start / (start - end));
            if start <= GAP {
                let leaves_here = start >= -GAP && end > GAP;
                self.spare.push(Corner { starts_inner_edge: from.starts_inner_edge || leaves_here, ..from });
            }
            if start < -GAP && end > GAP {
                self.spare.push(Corner { point: crossing(), starts_inner_edge: true });
            } else if start > GAP && end < -GAP {
                self.spare.push(Corner { point: crossing(), ..from });
            }
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
        Some(())
    }
}
