//! Blockout shapes, with a handle on each face.

use authoring::{EditError, Transaction};
use engine_core::document::{Format, Record};
use engine_core::level::{Blockout, Transform};
use glam::Vec3;
use shell::icons;

use super::editor::ComponentEditor;
use super::handle::{Handle, HandleEdit, sides};
use crate::ops::to_millimetres;

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Blockout>(),
    icon: |_, _| Some(icons::WALL),
    has_body: Some(|_| true),
    handles: face_handles,
    ..ComponentEditor::PLAIN
};

fn face_handles(_: &Format, record: &Record) -> Vec<Handle> {
    let Some(blockout) = record.component::<Blockout>() else { return Vec::new() };
    sides().map(|side| Handle::new((side + Vec3::Y) * blockout.size * 0.5, Some(side), MoveFace)).collect()
}

struct MoveFace;

impl HandleEdit for MoveFace {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        let side = handle.axis.unwrap_or_default();
        let axis = side.abs().max_position();
        let old = tx.document().component::<Blockout>(handle.id).unwrap_or_default().size[axis];
        let new = to_millimetres((old + (to - handle.local).dot(side)).max(0.01));
        // The opposite face stays where it is. The origin is in the middle of the bottom one.
        let shift_per_metre = if axis == 1 { side.min(Vec3::ZERO) } else { side * 0.5 };
        let shift = shift_per_metre * (new - old);
        tx.update(handle.id, |blockout: &mut Blockout| blockout.size[axis] = new)?;
        tx.update(handle.id, |transform: &mut Transform| {
            *transform = transform.moved_to(transform.parent_from_local().transform_point3(shift));
        })
    }

    fn lands_on_grid(&self) -> bool {
        true
    }
}
