//! The tinted, see-through looks of what a game does not draw.

use std::sync::{Arc, LazyLock};

use glam::{DVec3, Vec3};
use solids::Solid;
use solids::surface::Facet;

use crate::geometry::{Geometry, Topology};
use crate::level::BrushRole;
use crate::material::{Alpha, Surface};

pub struct Tint {
    pub faces: Arc<Surface>,
    pub edges: Arc<Surface>,
}

impl Tint {
    fn new(name: &str, color: Vec3) -> Self {
        let surface = |opacity| {
            Arc::new(Surface {
                name: name.to_owned(),
                base_color: color.extend(opacity),
                alpha: Alpha::Blend,
                unlit: true,
                is_editing_aid: true,
                ..Surface::default()
            })
        };
        Self { faces: surface(0.16), edges: surface(0.9) }
    }

    pub fn of(role: BrushRole) -> &'static Self {
        static CUT: LazyLock<Tint> = LazyLock::new(|| Tint::new("Cut", Vec3::new(1.0, 0.12, 0.08)));
        static TRIGGER: LazyLock<Tint> = LazyLock::new(|| Tint::new("Trigger", Vec3::new(0.1, 0.9, 0.25)));
        static UNDRAWN: LazyLock<Tint> = LazyLock::new(|| Tint::new("Undrawn", Vec3::new(0.55, 0.2, 1.0)));
        match role {
            BrushRole::Cut => &CUT,
            BrushRole::Trigger => &TRIGGER,
            BrushRole::Solid | BrushRole::Undrawn | BrushRole::Passable => &UNDRAWN,
        }
    }
}

/// Adds a facet's positions and triangles.
pub fn add_facet(geometry: &mut Geometry, facet: &Facet) {
    let first = geometry.positions.len() as u32;
    geometry.positions.extend(facet.positions.iter().map(|position| position.as_vec3()));
    geometry.indices.extend(facet.triangles.as_flattened().iter().map(|index| first + index));
}

fn positions_of(shape: &Solid<usize>) -> Vec<Vec3> {
    shape.vertices().iter().copied().map(DVec3::as_vec3).collect()
}

pub fn faces(shape: &Solid<usize>) -> Geometry {
    let mut indices = Vec::new();
    for face in shape.faces() {
        for pair in face.corners[1..].windows(2) {
            indices.extend([face.corners[0], pair[0], pair[1]].map(|corner| corner as u32));
        }
    }
    Geometry { indices, positions: positions_of(shape), ..Geometry::default() }
}

pub fn edges(shape: &Solid<usize>) -> Geometry {
    let indices = shape.edges().into_iter().flat_map(|edge| edge.vertices).map(|vertex| vertex as u32).collect();
    Geometry { topology: Topology::Lines, indices, positions: positions_of(shape), ..Geometry::default() }
}
