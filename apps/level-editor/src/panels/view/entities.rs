//! What is drawn over entities: their components' overlays, and icons for those with no mesh.

use egui::{Align2, Color32, Ui};
use engine_core::document::RecordId;
use shell::{Workspace, theme};
use viewport::widget::Placement;

use super::paint;
use crate::components::{self, Entity, declared};
use crate::overlay::Overlay;
use crate::scene::World;
use crate::tools::brush::selected_edges;
use crate::tools::{ICON_RADIUS, icons_in_view};

/// With more selected than this, their overlays would only be clutter.
const MAX_SELECTED: usize = 16;
const MAX_ANNOTATED: usize = 400;

pub fn overlay(workspace: &Workspace, world: &World, shows_icons: bool, looking_through: Option<RecordId>) -> Overlay {
    let document = &workspace.tab.document;
    let selection = &workspace.tab.selection;
    let settings = workspace.project.settings();
    let entity =
        |id| Some(Entity { id, record: document.record(id)?, document, settings, hierarchy: &world.hierarchy });
    let mut overlay = Overlay::from_iter(selected_edges(world));
    if selection.len() <= MAX_SELECTED {
        let selected = selection.ids().filter(|id| !world.is_hidden(*id) && Some(*id) != looking_through);
        for entity in selected.filter_map(entity) {
            components::draw_selected(&entity, &mut overlay);
        }
    }
    // The selected come first, so that the limit never leaves them out.
    let visible = world.annotated.iter().copied().filter(|id| !world.is_hidden(*id));
    let (mut annotated, unselected): (Vec<_>, Vec<_>) = visible.partition(|id| selection.contains(*id));
    if shows_icons {
        annotated.extend(unselected);
    }
    for entity in annotated.into_iter().take(MAX_ANNOTATED).filter_map(entity) {
        declared::draw(&entity, selection.contains(entity.id), &mut overlay);
    }
    overlay
}

pub fn paint_icons(ui: &Ui, at: &Placement, workspace: &Workspace, world: &World) {
    let format = workspace.tab.document.format();
    for (id, place) in icons_in_view(&workspace.tab.document, &workspace.tab.selection, world, &at.eye) {
        let Some(record) = workspace.tab.document.record(id) else { continue };
        let is_selected = workspace.tab.selection.contains(id);
        if is_selected && components::hides_icon_when_selected(format, record) {
            continue;
        }
        let center = at.to_window(place);
        let ring = if is_selected { (2.0, paint::selection_color(ui)) } else { (1.0, Color32::from_white_alpha(40)) };
        ui.painter().circle(center, ICON_RADIUS, Color32::from_black_alpha(140), ring);
        let glyph = components::icon(format, record, false);
        let color = components::icon_color(format, record);
        ui.painter().text(center, Align2::CENTER_CENTER, glyph, theme::icon_font(14.0), color);
    }
}
