//! A material dragged over the view. It is already on the surface under the pointer, as a gesture.

use egui::{DragAndDrop, Response, Ui};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use engine_core::level::Mesh;
use shell::{DraggedAssets, Workspace, widgets};
use viewport::widget::Placement;

use crate::commands::step_label;
use crate::world::World;

#[derive(Default)]
pub struct MaterialDrop {
    /// The entity and the slot that wear it.
    target: Option<(RecordId, usize)>,
}

fn dragged_material(workspace: &Workspace) -> Option<AssetRef> {
    let dragged = DragAndDrop::payload::<DraggedAssets>(&workspace.ctx)?;
    Some(dragged.assets.first()?.clone())
        .filter(|asset| workspace.catalog().kind_of(asset) == Some(AssetKind::Material))
}

impl MaterialDrop {
    pub fn update(&mut self, response: &Response, at: &Placement, workspace: &mut Workspace, world: &World) {
        let (material, pointer) = (dragged_material(workspace), response.ctx.input(|input| input.pointer.clone()));
        let position = pointer.latest_pos().filter(|_| material.is_some() && response.contains_pointer());
        let hit = position.and_then(|position| super::hit_at(workspace, world, at, at.to_view(position), |_| false));
        let target = hit.map(|hit| (hit.id, hit.slot)).filter(|(id, _)| world.is_touchable(*id));
        if target != self.target {
            workspace.document.cancel_gesture();
        }
        if let Some(((id, slot), material)) = target.zip(material).filter(|_| target != self.target) {
            // Dropped on one of the selection, it goes to the same slot of them all.
            let wears_slot =
                |id: &RecordId| world.is_touchable(*id) && slot < crate::materials::own_materials(world, *id).len();
            let ids: Vec<_> =
                if workspace.selection.contains(id) { workspace.selection.ids().collect() } else { vec![id] };
            let ids: Vec<_> = ids.into_iter().filter(wears_slot).collect();
            workspace.gesture(response.id, &step_label("Set a material of", &workspace.document, &ids), |tx| {
                ids.iter()
                    .try_for_each(|id| tx.update(*id, |mesh: &mut Mesh| mesh.materials.set(slot, material.clone())))
            });
        }
        self.target = target.filter(|_| !pointer.primary_released());
        if let Some((id, _)) = target.filter(|_| pointer.primary_released()) {
            DragAndDrop::clear_payload(&response.ctx);
            if !workspace.selection.contains(id) {
                workspace.selection.set([id]);
            }
        }
    }

    pub fn paint(&self, ui: &Ui, at: &Placement, workspace: &Workspace) {
        if dragged_material(workspace).is_some() {
            widgets::drop_highlight(ui, at.rect, self.target.is_some());
        }
    }
}
