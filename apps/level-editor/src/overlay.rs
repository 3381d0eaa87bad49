//! What tools and components draw over the picture, as plain data. The view panel paints it.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::rc::Rc;

use engine_core::Bounds;
use glam::{Affine3A, Vec2, Vec3};
use viewport::gizmo::Gizmo;

const ARC_SEGMENTS: u8 = 12;
/// In metres.
const ARROWHEAD: f32 = 0.18;

/// Painted in order, so later shapes cover earlier ones.
pub type Overlay = Vec<Shape>;

/// A `Vec3` is in the world. A `Vec2` is in points from the view's top left corner.
pub enum Shape {
    Lines {
        segments: Vec<[Vec3; 2]>,
        width: f32,
        color: Color,
    },
    /// Filled. It is flat and convex.
    Polygon {
        corners: Vec<Vec3>,
        color: Color,
    },
    Arrow {
        ends: [Vec3; 2],
        color: Color,
    },
    /// A dashed line from where a move began.
    Trail([Vec3; 2]),
    /// A distance, with its figure.
    Dimension([Vec3; 2]),
    /// A dot that can be dragged. One that `adds` a point shows a plus.
    Handle {
        position: Vec3,
        is_lit: bool,
        adds: bool,
    },
    /// A dot that only shows a place.
    Marker(Vec3),
    Gizmo(Rc<RefCell<Gizmo>>),
    SelectionBox([Vec2; 2]),
    Label {
        position: Vec3,
        text: String,
    },
    /// Text beside the pointer.
    Readout(String),
    /// How to use the tool, at the bottom of a view that has room for it. `{id}` stands for the keys of that action.
    Hint(String),
    /// The state of unfinished work, at the bottom of any view.
    Status(String),
    /// Makes the pointer a crosshair.
    Crosshair,
}

#[derive(Clone, Copy)]
pub enum Color {
    Tool,
    /// Grey while the keys are not for the selection.
    Selection,
    /// Premultiplied sRGB.
    Rgba([u8; 4]),
}

/// The segments of an ellipse whose half axes are `right` and `up`.
pub fn circle(center: Vec3, right: Vec3, up: Vec3, sides: usize) -> impl Iterator<Item = [Vec3; 2]> {
    let point = move |index: usize| {
        let (sin, cos) = (index as f32 / sides as f32 * TAU).sin_cos();
        center + right * cos + up * sin
    };
    (0..sides).map(move |index| [point(index), point(index + 1)])
}

/// The segments of a parabola between two points. It clears the ledge of the higher one.
pub fn arc(from: Vec3, to: Vec3) -> Vec<[Vec3; 2]> {
    let span = (to - from).with_y(0.0).length();
    let rise = (to.y - from.y).abs();
    let bulge = (span * 0.15).min(2.0) + rise.min(span * 4.0) * 0.4;
    let point = |index: u8| {
        let share = f32::from(index) / f32::from(ARC_SEGMENTS);
        from.lerp(to, share) + Vec3::Y * bulge * 4.0 * share * (1.0 - share)
    };
    (0..ARC_SEGMENTS).map(|index| [point(index), point(index + 1)]).collect()
}

/// The barbs at the end of a segment.
pub fn arrowhead([from, tip]: [Vec3; 2]) -> [[Vec3; 2]; 4] {
    let back = (from - tip).normalize_or(Vec3::Y);
    let (right, up) = back.any_orthonormal_pair();
    [right, -right, up, -up].map(|side| [tip, tip + (back + side * 0.35) * ARROWHEAD])
}

pub fn box_edges(bounds: Bounds, world_from_local: Affine3A) -> impl Iterator<Item = [Vec3; 2]> {
    let corners = bounds.corners().map(|corner| world_from_local.transform_point3(corner));
    // A corner's index has a bit for each axis, and an edge joins two that differ in one bit.
    (0..8).flat_map(move |from| {
        [1, 2, 4].into_iter().filter(move |bit| from & bit == 0).map(move |bit| [corners[from], corners[from | bit]])
    })
}
