//! A model dragged from the asset panel. It is already in the level, as a gesture, while it is over the view.

use egui::{DragAndDrop, Response, Ui};
use engine_core::document::{Record, RecordId};
use glam::Vec3;
use shell::{Workspace, widgets};
use viewport::widget::Placement;

use crate::ops::{Spot, add_label, create};
use crate::panels::dragged_records;
use crate::scene::World;
use crate::tools::{ToolSettings, landing_point};

/// Several models dropped at once stand in a row, this many metres apart.
const SPACING: f32 = 4.0;

#[derive(Default)]
pub struct AssetDrop {
    /// The new entities, and the point they were last put at.
    placed: Option<(Vec<RecordId>, Vec3)>,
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
        let (ids, last_point) =
            self.placed.take().unwrap_or_else(|| (records.iter().map(|_| RecordId::random()).collect(), Vec3::NAN));
        let screen = at.to_view(position);
        let hit = super::host::hit_at(workspace, world, at, screen, |id| {
            world.hierarchy.lineage(id).any(|id| ids.contains(&id))
        });
        let point = landing_point(&at.eye, screen, hit, tools.snapping(held.command));
        if point != last_point {
            let placed = |(index, (id, record)): (usize, (&RecordId, &Record))| {
                (*id, create::shifted(record, point + Vec3::X * SPACING * index as f32))
            };
            let entities: Vec<_> = ids.iter().zip(&records).enumerate().map(placed).collect();
            // Place and names are worked out against the level without the last preview, whose models stay loaded.
            workspace.tab.document.cancel_gesture();
            world.hierarchy.update(&workspace.tab.document, &world.hierarchy.with_descendants(&ids));
            workspace.gesture(response.id, &add_label(&records), |tx| {
                create::insert_as(tx, &world.hierarchy, Spot::Inside(None), entities)
            });
        }
        if pointer.primary_released() {
            DragAndDrop::clear_payload(&response.ctx);
            workspace.tab.selection.set(ids.into_iter().filter(|id| workspace.tab.document.record(*id).is_some()));
            workspace.window.give_keys_to("panel.viewport");
        } else {
            self.placed = Some((ids, point));
        }
    }

    pub fn paint(&self, ui: &Ui, at: &Placement, workspace: &Workspace) {
        if !dragged_records(workspace).is_empty() {
            widgets::drop_highlight(ui, at.rect, self.placed.is_some());
        }
    }
}
