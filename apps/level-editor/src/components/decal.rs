//! Decals, which show their box with a handle on each face, and an arrow for the way that they project.

use authoring::{EditError, Transaction};
use engine_core::assets::AssetRef;
use engine_core::document::{Format, Record};
use engine_core::level::{Decal, Transform};
use glam::Vec3;
use shell::{Workspace, icons, named};

use super::editor::{ComponentEditor, CreateGroup, CreateItem, Entity, ViewportIcon};
use super::handle::{Handle, HandleEdit, sides};
use crate::ops::faces::{TextureFiles, is_face_material};
use crate::ops::{decal, to_millimetres};
use crate::overlay::{Color, Overlay, Shape, box_edges};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Decal>(),
    icon: |_, _| Some(icons::STICKER),
    // It shows nothing where it lies on nothing.
    viewport_icon: ViewportIcon::UnlessSelected,
    has_body: Some(|_| true),
    handles: face_handles,
    overlay: draw_box,
    create: &[CreateItem {
        name: named("decal", "Decal"),
        icon: icons::STICKER,
        group: CreateGroup::Other,
        rank: 2,
        record: of_chosen_material,
    }],
    ..ComponentEditor::PLAIN
};

/// It wears what is selected in the asset panel.
fn of_chosen_material(workspace: &mut Workspace) -> Record {
    let material = match &workspace.project.chosen_assets()[..] {
        [only] if is_face_material(&workspace.project.index(), only) => only.clone(),
        _ => AssetRef::default(),
    };
    let picture = TextureFiles::new(workspace.project.assets.catalog()).size_of(&material);
    decal::new(workspace.catalog(), material, picture)
}

fn draw_box(entity: &Entity, overlay: &mut Overlay) {
    let Some(decal) = entity.record.component::<Decal>() else { return };
    let world_from_local = entity.hierarchy.world_from_local(entity.id);
    let bounds = decal.bounds();
    let segments = box_edges(bounds, world_from_local).collect();
    overlay.push(Shape::Lines { segments, width: 1.0, color: Color::Selection });
    // At the top edge, where the gizmo does not cover it, and where it tells which way is up.
    let ends =
        [bounds.max, bounds.max.with_z(bounds.min.z)].map(|end| world_from_local.transform_point3(end.with_x(0.0)));
    overlay.push(Shape::Arrow { ends, color: Color::Selection });
}

fn face_handles(_: &Format, record: &Record) -> Vec<Handle> {
    let Some(decal) = record.component::<Decal>() else { return Vec::new() };
    sides().map(|side| Handle::new(side * decal.size * 0.5, Some(side), MoveFace)).collect()
}

struct MoveFace;

impl HandleEdit for MoveFace {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        let side = handle.axis.unwrap_or_default();
        let axis = side.abs().max_position();
        let old = tx.document().component::<Decal>(handle.id).unwrap_or_default().size[axis];
        // The depth grows both ways, so that the middle of the box stays on the surface.
        let is_depth = axis == 2;
        let growth = (to - handle.local).dot(side) * if is_depth { 2.0 } else { 1.0 };
        let new = to_millimetres((old + growth).max(0.01));
        tx.update(handle.id, |decal: &mut Decal| decal.size[axis] = new)?;
        if is_depth {
            return Ok(());
        }
        // The opposite face stays where it is.
        let shift = side * (new - old) * 0.5;
        tx.update(handle.id, |transform: &mut Transform| {
            *transform = transform.moved_to(transform.parent_from_local().transform_point3(shift));
        })
    }
}
