//! A model dragged from the asset panel. It is already in the level, as a gesture, while it is over the view.

use egui::{DragAndDrop, Response, Ui};
use engine_core::document::{Record, RecordId};
use glam::Vec3;
use shell::{Workspace, widgets};
use viewport::widget::Placement;

use super::host::{hit_at, piece_of};
use crate::ops::{Spot, add_label, create};
use crate::panels::dragged_records;
use crate::scene::World;
use crate::scene::pieces::Piece;
use crate::tools::{Aim, ToolSettings, landing_point};

/// Several models dropped at once stand in a row, this many metres apart.
const SPACING: f32 = 4.0;

#[derive(Default)]
pub struct AssetDrop {
    /// The new entities, as they were last put.
    placed: Option<Vec<(RecordId, Record)>>,
}

/// One asset is fitted as the stamp would fit it, unless it `is_free`. Several stand in a row.
fn placed(workspace: &mut Workspace, aim: &Aim, records: &[Record], is_free: bool) -> Vec<Record> {
    if let [record] = records
        && !is_free
        && let Some(piece) = create::asset_of(record).and_then(|asset| piece_of(workspace, aim.world, &asset))
    {
        let piece = Piece { record: record.clone(), ..piece };
        return vec![aim.seat(&piece, piece.form(), 0.0).record(&piece)];
    }
    let point = landing_point(aim.camera, aim.screen, aim.hit, aim.steps);
    let in_row = |(index, record)| create::shifted(record, point + Vec3::X * SPACING * index as f32);
    records.iter().enumerate().map(in_row).collect()
}

impl AssetDrop {
    pub fn update(
        &mut self,
        response: &Response,
        at: &Placement,
        workspace: &mut Workspace,
        world: &mut World,
        tools: &ToolSettings,
    ) {
        let records = dragged_records(workspace);
        let pointer = response.ctx.input(|input| input.pointer.clone());
        let held = response.ctx.input(|input| input.modifiers);
        let is_offered = response.contains_pointer() && !records.is_empty();
        let position = if is_offered { pointer.latest_pos() } else { None };
        let Some(position) = position else {
            if self.placed.take().is_some() {
                workspace.tab.document.cancel_gesture();
            }
            return;
        };
        let before = self.placed.take().unwrap_or_default();
        let mut ids: Vec<_> = before.iter().map(|(id, _)| *id).collect();
        ids.resize_with(records.len(), RecordId::random);
        let screen = at.to_view(position);
        let skips = |id| world.hierarchy.lineage(id).any(|id| ids.contains(&id));
        let hit = hit_at(workspace, world, at, screen, skips);
        let steps = tools.snapping(held.command);
        let aim = Aim { world, settings: tools, camera: &at.eye, screen, hit, steps, skips: &skips };
        let entities: Vec<_> = ids.iter().copied().zip(placed(workspace, &aim, &records, held.shift)).collect();
        if entities != before {
            // Place and names are worked out against the level without the last preview, whose models stay loaded.
            workspace.tab.document.cancel_gesture();
            world.hierarchy.update(&workspace.tab.document, &world.hierarchy.with_descendants(&ids));
            workspace.gesture(response.id, &add_label(&records), |tx| {
                create::insert_as(tx, &world.hierarchy, Spot::Inside(None), entities.clone())
            });
        }
        if pointer.primary_released() {
            DragAndDrop::clear_payload(&response.ctx);
            workspace.tab.selection.set(ids.into_iter().filter(|id| workspace.tab.document.record(*id).is_some()));
            workspace.window.give_keys_to("panel.viewport");
        } else {
            self.placed = Some(entities);
        }
    }

    pub fn paint(&self, ui: &Ui, at: &Placement, workspace: &Workspace) {
        if !dragged_records(workspace).is_empty() {
            widgets::drop_highlight(ui, at.rect, self.placed.is_some());
        }
    }
}
