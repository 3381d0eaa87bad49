//! Reflection probes, with a handle on each face of the box, one for the blend distance and one for the capture point.

use authoring::{EditError, Transaction};
use engine_core::Bounds;
use engine_core::document::{Format, Record};
use engine_core::level::ReflectionProbe;
use glam::{Vec3, vec3};
use shell::icons;

use super::editor::{ComponentEditor, Entity, RowTint, ViewportIcon};
use super::handle::{Handle, HandleEdit, sides};
use crate::ops::to_millimetres;
use crate::overlay::{Color, Overlay, Shape, box_edges};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<ReflectionProbe>(),
    icon: |_, _| Some(icons::SPHERE),
    row_tint: Some(RowTint::Light),
    viewport_icon: ViewportIcon::UnlessSelected,
    handles,
    overlay: draw_boxes,
    ..ComponentEditor::PLAIN
};

const BLEND_COLOR: Color = Color::Rgba([50, 75, 100, 110]);

fn handles(_: &Format, record: &Record) -> Vec<Handle> {
    let Some(probe) = record.component::<ReflectionProbe>() else { return Vec::new() };
    let half_size = probe.size * 0.5;
    let mut handles: Vec<_> = sides().map(|side| Handle::new(side * half_size, Some(side), MoveFace)).collect();
    // Above that of the face, so that the two never meet.
    let blend = vec3(half_size.x + probe.blend_distance, half_size.y * 0.5, 0.0);
    handles.push(Handle::new(blend, Some(Vec3::X), SetBlendDistance));
    // At the origin it would cover the gizmo.
    if probe.capture_point != Vec3::ZERO {
        handles.push(Handle::new(probe.capture_point, None, MoveCapturePoint));
    }
    handles
}

fn draw_boxes(entity: &Entity, overlay: &mut Overlay) {
    let Some(probe) = entity.record.component::<ReflectionProbe>() else { return };
    let place = entity.hierarchy.world_from_local(entity.id);
    let inner = Bounds::around(Vec3::ZERO, probe.size * 0.5);
    if probe.blend_distance > 0.0 {
        // The blend distance is in metres, whatever the scale.
        let scale = Vec3::AXES.map(|axis| place.transform_vector3(axis).length().max(1e-6));
        let outer = inner.grown(probe.blend_distance / Vec3::from(scale));
        overlay.push(Shape::Lines { segments: box_edges(outer, place).collect(), width: 1.0, color: BLEND_COLOR });
    }
    overlay.push(Shape::Lines { segments: box_edges(inner, place).collect(), width: 1.5, color: Color::Selection });
}

struct MoveFace;

impl HandleEdit for MoveFace {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        let mut size = tx.document().component::<ReflectionProbe>(handle.id).unwrap_or_default().size;
        let shift = handle.move_face(tx, &mut size, to)?;
        tx.update(handle.id, |probe: &mut ReflectionProbe| {
            probe.size = size;
            // A capture point that has been placed stays where it is.
            if probe.capture_point != Vec3::ZERO {
                let half_size = probe.size.abs() * 0.5;
                probe.capture_point = (probe.capture_point - shift).clamp(-half_size, half_size).map(to_millimetres);
            }
        })
    }

    fn lands_on_grid(&self) -> bool {
        true
    }
}

struct SetBlendDistance;

impl HandleEdit for SetBlendDistance {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        tx.update(handle.id, |probe: &mut ReflectionProbe| {
            probe.blend_distance = to_millimetres((to.x - probe.size.x * 0.5).max(0.0));
        })
    }
}

struct MoveCapturePoint;

impl HandleEdit for MoveCapturePoint {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        tx.update(handle.id, |probe: &mut ReflectionProbe| probe.capture_point = to)
    }
}
