//! A material dragged over the view. It is already on the surface under the pointer, as a gesture.

use egui::{DragAndDrop, Response, Ui};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use engine_core::level::Mesh;
use shell::{DraggedAssets, Workspace, widgets};
use viewport::widget::Placement;

use crate::ops::step_label;
use crate::scene::World;

#[derive(Default)]
pub struct MaterialDrop {
    /// The entity and the slot that wear it.
    target: Option<(RecordId, usize)>,
}

fn dragged_material(workspace: &Workspace) -> Option<AssetRef> {
    let dragged = DragAndDrop::payload::<DraggedAssets>(&workspace.window.ctx)?;
    let first = dragged.assets.first()?;
    (workspace.catalog().kind_of(first) == Some(AssetKind::Material)).then(|| first.clone())
}

/// Dropped on one of the selection, a material goes to the same slot of them all.
fn wearers(workspace: &Workspace, world: &World, id: RecordId, slot: usize) -> Vec<RecordId> {
    let mut ids = if workspace.tab.selection.contains(id) { workspace.tab.selection.ids().collect() } else { vec![id] };
    ids.retain(|id| world.is_touchable(*id) && slot < world.own_materials(*id).len());
    ids
}

impl MaterialDrop {
    pub fn update(&mut self, response: &Response, at: &Placement, workspace: &mut Workspace, world: &World) {
        let material = dragged_material(workspace);
        let hit = match response.ctx.pointer_latest_pos() {
            Some(position) if material.is_some() && response.contains_pointer() => {
                super::host::hit_at(workspace, world, at, at.to_view(position), |_| false)
            }
            _ => None,
        };
        let target = hit.map(|hit| (hit.id, hit.slot)).filter(|(id, _)| world.is_touchable(*id));
        if target != self.target {
            self.target = target;
            workspace.tab.document.cancel_gesture();
            if let Some(((id, slot), material)) = target.zip(material) {
                let ids = wearers(workspace, world, id, slot);
                workspace.gesture(response.id, &step_label("Set a material of", &workspace.tab.document, &ids), |tx| {
                    ids.iter()
                        .try_for_each(|id| tx.update(*id, |mesh: &mut Mesh| mesh.materials.set(slot, material.clone())))
                });
            }
        }
        if response.ctx.input(|input| input.pointer.primary_released())
            && let Some((id, _)) = self.target.take()
        {
            DragAndDrop::clear_payload(&response.ctx);
            if !workspace.tab.selection.contains(id) {
                workspace.tab.selection.set([id]);
            }
        }
    }

    pub fn paint(&self, ui: &Ui, at: &Placement, workspace: &Workspace) {
        if dragged_material(workspace).is_some() {
            widgets::drop_highlight(ui, at.rect, self.target.is_some());
        }
    }
}
