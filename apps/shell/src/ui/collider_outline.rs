//! A collider as lines over a picture, and the colours that say what moves it.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Ui};
use engine_core::collision::{EntityCollider, Geometry, Mesh, Motion, Part};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use viewport::widget::Placement;

/// Of one outline. A finer shape keeps its longest edges.
const MAX_EDGES: usize = 3000;
/// The cosine of the angle at which two triangles still count as one face.
const FLAT: f32 = 0.9999;
const SEGMENTS_A_TURN: f32 = 40.0;
const FAR_SIDE_OPACITY: f32 = 0.3;

/// What a collider's colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColliderKind {
    Static,
    Moved,
    Dynamic,
    Trigger,
}

impl ColliderKind {
    pub const ALL: [Self; 4] = [Self::Static, Self::Moved, Self::Dynamic, Self::Trigger];

    pub fn of(collider: &EntityCollider) -> Self {
        match collider.motion {
            _ if collider.trigger => Self::Trigger,
            Motion::Static => Self::Static,
            Motion::Moved => Self::Moved,
            Motion::Dynamic => Self::Dynamic,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Static => "Static",
            Self::Moved => "Moved",
            Self::Dynamic => "Dynamic",
            Self::Trigger => "Trigger",
        }
    }

    /// A trigger has the green of trigger brushes.
    pub fn color(self) -> Color32 {
        match self {
            Self::Static => Color32::from_gray(190),
            Self::Moved => Color32::from_rgb(240, 220, 95),
            Self::Dynamic => Color32::from_rgb(240, 105, 135),
            Self::Trigger => Color32::from_rgb(90, 243, 137),
        }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    ends: [Vec3; 2],
    /// Of the faces beside it, in any length. With zeros it is never on the far side.
    normals: [Vec3; 2],
}

impl Edge {
    fn transformed(self, transform: &Affine3A) -> Self {
        let normal_matrix = transform.matrix3.inverse().transpose();
        Self {
            ends: self.ends.map(|end| transform.transform_point3(end)),
            normals: self.normals.map(|normal| normal_matrix * normal),
        }
    }

    fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }
}

/// The creases of a collider's shapes, and rings around its round ones, in its entity's space.
#[derive(Default)]
pub struct ColliderOutline {
    edges: Vec<Edge>,
}

impl ColliderOutline {
    pub fn of(parts: &[Part]) -> Self {
        let share = MAX_EDGES.div_ceil(parts.len().max(1));
        let mut known = FxHashMap::default();
        let mut edges = Vec::new();
        for part in parts.iter().take(MAX_EDGES) {
            let own = known.entry(part.shape.id()).or_insert_with(|| longest(edges_of(part), share.max(12)));
            edges.extend(own.iter().map(|edge| edge.transformed(&part.transform)));
        }
        Self { edges: longest(edges, MAX_EDGES) }
    }

    pub fn segments(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.edges.iter().map(|edge| edge.ends)
    }

    /// Nothing hides it, since a collider often lies inside its mesh. Its far side is faint.
    pub fn paint(&self, ui: &Ui, at: &Placement, world_from_local: Affine3A, color: Color32) {
        let painter = ui.painter_at(at.rect);
        let local_from_world = world_from_local.inverse();
        let eye = local_from_world.transform_point3(at.eye.position);
        let backward = local_from_world.transform_vector3(-at.eye.forward());
        let mut near_side = Vec::new();
        for edge in &self.edges {
            let [from, to] = edge.ends.map(|end| world_from_local.transform_point3(end));
            let Some(ends) = at.eye.project_line(from, to) else { continue };
            let ends = ends.map(|end| at.to_window(end));
            let to_eye = if at.eye.is_orthographic() { backward } else { eye - edge.ends[0] };
            if edge.normals.iter().all(|normal| normal.dot(to_eye) < 0.0) {
                painter.line_segment(ends, (1.0, color.gamma_multiply(FAR_SIDE_OPACITY)));
            } else {
                near_side.push(ends);
            }
        }
        // A dark edge keeps it clear against any picture.
        for stroke in [(3.0, Color32::from_black_alpha(90)), (1.5, color)] {
            for ends in &near_side {
                painter.line_segment(*ends, stroke);
            }
        }
    }
}

fn longest(mut edges: Vec<Edge>, count: usize) -> Vec<Edge> {
    if edges.len() > count {
        edges.select_nth_unstable_by(count, |a, b| b.length().total_cmp(&a.length()));
        edges.truncate(count);
    }
    edges
}

fn edges_of(part: &Part) -> Vec<Edge> {
    match *part.shape.geometry() {
        Geometry::Sphere { radius } => rings(radius, 0.0),
        Geometry::Capsule { radius, height } => rings(radius, (height / 2.0 - radius).max(0.0)),
        _ => creases(part.shape.triangles()),
    }
}

/// The edges where faces meet at an angle, and those of holes.
fn creases(mesh: &Mesh) -> Vec<Edge> {
    let mut sides: FxHashMap<[u32; 2], (Vec3, Option<Vec3>)> = FxHashMap::default();
    for &[a, b, c] in &mesh.triangles {
        let [first, second, third] = [a, b, c].map(|index| mesh.vertices[index as usize]);
        let normal = (second - first).cross(third - first).normalize_or_zero();
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let side = sides.entry([from.min(to), from.max(to)]);
            side.and_modify(|(_, other)| *other = Some(normal)).or_insert((normal, None));
        }
    }
    let mut edges = Vec::new();
    for (indices, (normal, other)) in sides {
        if other.is_none_or(|other| normal.dot(other) < FLAT) {
            let ends = indices.map(|index| mesh.vertices[index as usize]);
            edges.push(Edge { ends, normals: [normal, other.unwrap_or_default()] });
        }
    }
    edges
}

/// Of an upright capsule. With no `half_length` it is a sphere.
fn rings(radius: f32, half_length: f32) -> Vec<Edge> {
    let mut edges = Vec::new();
    for up in [Vec3::Y, Vec3::NEG_Y] {
        let center = up * half_length;
        edges.extend(arc(center, Vec3::X * radius, up * radius, PI));
        edges.extend(arc(center, Vec3::Z * radius, up * radius, PI));
    }
    let top = Vec3::Y * half_length;
    edges.extend(arc(top, Vec3::X * radius, Vec3::Z * radius, TAU));
    if half_length > 0.0 {
        edges.extend(arc(-top, Vec3::X * radius, Vec3::Z * radius, TAU));
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            edges.push(Edge { ends: [side * radius + top, side * radius - top], normals: [side; 2] });
        }
    }
    edges
}

/// From `center + start`, turning towards `center + quarter`.
fn arc(center: Vec3, start: Vec3, quarter: Vec3, radians: f32) -> impl Iterator<Item = Edge> {
    let count = (radians / TAU * SEGMENTS_A_TURN).round() as u8;
    let outward = move |index: u8| {
        let (sin, cos) = (radians * f32::from(index) / f32::from(count)).sin_cos();
        start * cos + quarter * sin
    };
    (0..count).map(move |index| {
        let normals = [outward(index), outward(index + 1)];
        Edge { ends: normals.map(|offset| center + offset), normals }
    })
}
