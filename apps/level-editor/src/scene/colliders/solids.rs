//! A collider as something that the renderer draws and picks.

use std::sync::{Arc, LazyLock};

use engine_core::collision::{self, EntityCollider, Source};
use engine_core::level::Facing;
use engine_core::material::{Alpha, Surface};
use engine_core::model::{Figure, Geometry, Part, Topology};
use glam::{Affine3A, Vec3, Vec4};
use rustc_hash::FxHashMap;
use shell::{ColliderKind, ColliderOutline};
use viewport::Look;

const TRIGGER_FACE_OPACITY: f32 = 0.2;

/// Every box is this one, scaled, and so all boxes of a colour are one draw call.
static UNIT_BOX: LazyLock<Arc<Geometry>> =
    LazyLock::new(|| triangles_of(&collision::Shape::new(collision::Geometry::Box { half_extents: Vec3::ONE })));

/// By kind: the surface of the faces, and that of a trigger's edges.
static SURFACES: LazyLock<[[Arc<Surface>; 2]; 4]> =
    LazyLock::new(|| ColliderKind::ALL.map(|kind| [TRIGGER_FACE_OPACITY, 1.0].map(|opacity| surface(kind, opacity))));

fn surface(kind: ColliderKind, trigger_opacity: f32) -> Arc<Surface> {
    let base_color = Vec4::from(egui::Rgba::from(kind.color()).to_array());
    if kind != ColliderKind::Trigger {
        return Arc::new(Surface { base_color, double_sided: true, ..Surface::default() });
    }
    Arc::new(Surface {
        base_color: base_color.with_w(trigger_opacity),
        alpha: Alpha::Blend,
        unlit: true,
        is_editing_aid: true,
        ..Surface::default()
    })
}

/// With no normals, so that each face is shaded flat.
fn triangles_of(shape: &collision::Shape) -> Arc<Geometry> {
    let mesh = shape.triangles();
    let indices = mesh.triangles.as_flattened().to_vec();
    Arc::new(Geometry { positions: mesh.vertices.clone(), indices, ..Geometry::default() })
}

fn lines_of(outline: &ColliderOutline) -> Arc<Geometry> {
    let positions: Vec<_> = outline.segments().flatten().collect();
    let indices = (0..positions.len() as u32).collect();
    Arc::new(Geometry { topology: Topology::Lines, positions, indices, ..Geometry::default() })
}

fn part(geometry: Arc<Geometry>, figure_from_part: Affine3A, slot: usize) -> Part {
    Part { geometry, figure_from_part, slot, deform: None, facing: Facing::Fixed }
}

pub fn look_of(collider: &EntityCollider) -> Arc<Look> {
    let kind = ColliderKind::of(collider);
    let shapes = collider.parts();
    let mut figure = Figure { slots: SURFACES[kind as usize].to_vec(), ..Figure::default() };
    let mut geometries = FxHashMap::default();
    for collision::Part { shape, transform } in &shapes {
        figure.parts.push(match *shape.geometry() {
            collision::Geometry::Box { half_extents } => {
                part(UNIT_BOX.clone(), *transform * Affine3A::from_scale(half_extents), 0)
            }
            _ => part(geometries.entry(shape.id()).or_insert_with(|| triangles_of(shape)).clone(), *transform, 0),
        });
    }
    if kind == ColliderKind::Trigger {
        figure.parts.push(part(lines_of(&ColliderOutline::of(&shapes)), Affine3A::IDENTITY, 1));
    }
    // No two brushes share a hull, so each would be a draw call.
    let is_merged = collider.source == Source::Brush && !geometries.is_empty();
    if is_merged { Arc::new(Look::brushwork(figure)) } else { Look::of(figure) }
}
