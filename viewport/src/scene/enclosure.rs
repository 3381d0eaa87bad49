//! Whether an object lies wholly inside a frustum, judged by its vertices.

use engine_core::model::{Part, Topology};
use glam::{Affine3A, Vec3};

use super::contents::{Object, is_on_screen};
use super::posed::posed_position;
use crate::camera::{CameraView, Frustum};

/// Where some geometry lies. Of two pieces together, the later variant holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    CutOff,
    Inside,
    Outside,
}

impl Object {
    /// Whether the view's section leaves something of it, and all of that is inside `frustum`.
    pub fn is_enclosed(&self, frustum: &Frustum, view: &CameraView) -> bool {
        let section = view.section_plane();
        if self.is_removed_by(section) {
            return false;
        }
        let is_cut = section.is_some_and(|section| section.reaches(&self.bounds));
        if !is_cut && !self.look.is_on_screen() && frustum.encloses(&self.bounds) {
            return true;
        }
        let mut place = Place::CutOff;
        for part in &self.look.figure().parts {
            let cut = match section {
                Some(section) if !is_on_screen(part) => section.cut,
                _ => f32::INFINITY,
            };
            place = place.max(place_of_part(part, &self.world_from_part(part, view), frustum, cut));
            if place == Place::Outside {
                break;
            }
        }
        place == Place::Inside
    }
}

fn place_of_part(part: &Part, world_from_part: &Affine3A, frustum: &Frustum, cut: f32) -> Place {
    let corner_count = match part.geometry.topology {
        Topology::Points => 1,
        Topology::Lines => 2,
        Topology::Triangles => 3,
    };
    let mut place = Place::CutOff;
    let mut corners = Vec::with_capacity(corner_count);
    for primitive in part.geometry.indices.chunks_exact(corner_count) {
        corners.clear();
        corners.extend(primitive.iter().filter_map(|vertex| posed_position(part, *vertex, world_from_part)));
        place = place.max(place_of_primitive(&corners, frustum, cut));
        if place == Place::Outside {
            break;
        }
    }
    place
}

/// What the cut leaves is convex, so its corners decide: those under the cut, and where edges from them meet it.
fn place_of_primitive(corners: &[Vec3], frustum: &Frustum, cut: f32) -> Place {
    let mut place = Place::CutOff;
    for low in corners.iter().filter(|corner| corner.y <= cut) {
        let above = corners.iter().filter(|corner| corner.y > cut);
        let mut on_cut = above.map(|high| low.lerp(*high, (cut - low.y) / (high.y - low.y)));
        if !frustum.contains(*low) || !on_cut.all(|point| frustum.contains(point)) {
            return Place::Outside;
        }
        place = Place::Inside;
    }
    place
}
