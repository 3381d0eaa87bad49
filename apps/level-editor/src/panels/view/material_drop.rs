//! A material dragged over the view. It is already on the surface under the pointer, as a gesture.

use egui::{DragAndDrop, Response, Ui};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use shell::{DraggedAssets, Workspace, widgets};
use viewport::widget::Placement;

use crate::commands::materials::Slot;
use crate::ops::step_label;
use crate::scene::World;

#[derive(Default)]
pub struct MaterialDrop {
    /// The entity and the slot that wear it.
    target: Option<(RecordId, Slot)>,
}

fn dragged_material(workspace: &Workspace) -> Option<AssetRef> {
    let dragged = DragAndDrop::payload::<DraggedAssets>(&workspace.window.ctx)?;
    let first = dragged.assets.first()?;
    (workspace.catalog().kind_of(first) == Some(AssetKind::Material)).then(|| first.clone())
}

/// Dropped on one of the selection, a material goes to the same slot of them all. Blockout counts as a first slot.
fn wearers(workspace: &Workspace, world: &World, id: RecordId, slot: Slot) -> Vec<(RecordId, Slot)> {
    let ids = if workspace.tab.selection.contains(id) { workspace.tab.selection.ids().collect() } else { vec![id] };
    let is_first = matches!(slot, Slot::Mesh(0) | Slot::Blockout);
    let with_slot = |id: RecordId| {
        let slots = || Slot::all_of(&workspace.tab.document, world, id);
        let same = slots().find(|own| *own == slot);
        Some((id, same.or_else(|| slots().next().filter(|_| is_first))?))
    };
    ids.into_iter().filter(|id| world.is_touchable(*id)).filter_map(with_slot).collect()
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
        let hit = hit.filter(|hit| world.is_touchable(hit.id));
        let target =
            hit.and_then(|hit| Some((hit.id, Slot::drawn_at(&workspace.tab.document, world, hit.id, hit.slot)?)));
        if target != self.target {
            self.target = target;
            workspace.tab.document.cancel_gesture();
            if let Some(((id, slot), material)) = target.zip(material) {
                let wearers = wearers(workspace, world, id, slot);
                let ids: Vec<_> = wearers.iter().map(|(id, _)| *id).collect();
                workspace.gesture(response.id, &step_label("Set a material of", &workspace.tab.document, &ids), |tx| {
                    wearers.iter().try_for_each(|(id, slot)| slot.set(tx, *id, &material))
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
