//! Puts see-through things in order, from far to near.

use engine_core::Bounds;
use glam::{Affine3A, UVec2, Vec3};

use crate::camera::CameraView;

/// So many of the pieces of glass that are largest on the screen get the things around them sorted by side.
const MAX_DIVIDERS: usize = 32;
/// In metres. From there, an orthographic view's lines of sight are as good as parallel.
const FAR_BACK: f32 = 1e6;

/// The lower left and upper right corner of some pixels.
pub type Area = [UVec2; 2];

/// Where something is.
#[derive(Clone, Copy)]
pub struct Place {
    pub center: Vec3,
    pub area: Area,
    /// Set if it is glass.
    pub glass: Option<Hull>,
}

/// A box in a space of its own.
#[derive(Clone, Copy)]
pub struct Hull {
    pub bounds: Bounds,
    pub local_from_world: Affine3A,
}

impl Hull {
    /// Whether a point is on the eye's side of it. What it holds is behind it, unless the eye is inside too.
    fn has_in_front(&self, point: Vec3, eye: Vec3) -> bool {
        let point = self.local_from_world.transform_point3(point);
        let eye = self.local_from_world.transform_point3(eye);
        let Bounds { min, max } = self.bounds;
        let holds = |point: Vec3| point.cmpgt(min).all() && point.cmplt(max).all();
        eye.min(point).cmpgt(max).any() || eye.max(point).cmplt(min).any() || (holds(eye) && holds(point))
    }
}

pub fn union(a: Area, b: Area) -> Area {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn overlap(a: Area, b: Area) -> bool {
    a[0].cmplt(b[1]).all() && b[0].cmplt(a[1]).all()
}

/// The indices of the places, in the order to draw them.
///
/// Middles alone would put smoke over a lake behind the lake, or a flame in a lantern before its glass.
pub fn far_to_near(places: &[Place], view: &CameraView) -> Vec<usize> {
    let forward = view.forward();
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.sort_by(|a, b| places[*b].center.dot(forward).total_cmp(&places[*a].center.dot(forward)));
    let mut dividers: Vec<usize> = order.iter().copied().filter(|index| places[*index].glass.is_some()).collect();
    // The largest comes last, and so has the last word.
    dividers.sort_by_key(|index| places[*index].area[1].saturating_sub(places[*index].area[0]).element_product());
    for &divider in &dividers[dividers.len().saturating_sub(MAX_DIVIDERS)..] {
        order = divided(&order, divider, places, view);
    }
    order
}

/// With all that overlaps one piece of glass on the side of it where it belongs.
fn divided(order: &[usize], divider: usize, places: &[Place], view: &CameraView) -> Vec<usize> {
    let Place { glass: Some(hull), area, .. } = places[divider] else { return order.to_vec() };
    let back = view.forward() * -FAR_BACK;
    let mut behind = Vec::with_capacity(order.len());
    let mut in_front = Vec::new();
    let mut is_past_divider = false;
    for &index in order {
        let place = &places[index];
        if index == divider {
            is_past_divider = true;
            continue;
        }
        let eye = if view.is_orthographic() { place.center + back } else { view.position };
        let is_in_front =
            if overlap(place.area, area) { hull.has_in_front(place.center, eye) } else { is_past_divider };
        if is_in_front {
            in_front.push(index);
        } else {
            behind.push(index);
        }
    }
    behind.push(divider);
    behind.extend(in_front);
    behind
}
