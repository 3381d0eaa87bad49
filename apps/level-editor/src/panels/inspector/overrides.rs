//! What an instance or one of its entities overrides, each with a way back.

use std::cell::Cell;

use authoring::diff;
use egui::{Frame, Panel, ScrollArea, Ui};
use engine_core::document::RecordId;
use engine_core::level::Override;
use engine_core::text::counted;
use rustc_hash::FxHashSet;
use shell::theme::ROW_HEIGHT;
use shell::widgets::{self, Row};
use shell::{Workspace, icons};

/// The toolbar, three rows, and half of the next to show that the list scrolls.
const HEIGHT: f32 = ROW_HEIGHT * 4.5 + 12.0;

/// An index into the overrides, and whether to apply that one or else revert it.
type Chosen = Cell<Option<(usize, bool)>>;

/// A strip at the foot of the inspector. Only the user changes its height, so no field moves as overrides come and go.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, instance: RecordId, overrides: &[Override], chosen: &Chosen) {
    // A move has one row, for both the parent and the place among its children.
    let moved: FxHashSet<_> = overrides.iter().filter(|own| own.is_move()).map(|own| &own.entity).collect();
    let is_listed = |own: &Override| !own.is_reordering() || !moved.contains(&own.entity);
    let mut listed: Vec<_> = overrides.iter().enumerate().filter(|(_, own)| is_listed(own)).collect();
    listed.sort_by_key(|(_, own)| !(own.is_removal() || own.is_move() || own.is_reordering()));
    let strip = Panel::bottom("overrides").frame(Frame::new()).resizable(true);
    strip.default_size(HEIGHT).min_size(HEIGHT - ROW_HEIGHT * 2.0).show(ui, |ui| {
        widgets::toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for id in ["open_prefab", "make_variant", "unpack", "revert_overrides", "apply_overrides"] {
                workspace.window.tool_button(ui, id);
            }
            ui.weak(if listed.is_empty() { "As in its prefab".into() } else { counted(listed.len(), "override") });
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        area.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, rows| {
            for &(index, own) in &listed[rows] {
                if let Some(applies) = ui.push_id(index, |ui| show_row(ui, workspace, instance, own)).inner {
                    chosen.set(Some((index, applies)));
                }
            }
        });
    });
}

/// Its icon, and what its buttons call it.
fn icon_and_noun(own: &Override) -> (&'static str, String) {
    if own.is_removal() {
        (icons::TRASH, format!("the removal of {}", own.name))
    } else if own.is_move() || own.is_reordering() {
        (icons::TREE_VIEW, format!("the move of {}", own.name))
    } else {
        (icons::PENCIL_SIMPLE, own.field.clone())
    }
}

/// Returns `true` if it is to be applied, and `false` if it is to be reverted.
fn show_row(ui: &mut Ui, workspace: &mut Workspace, instance: RecordId, own: &Override) -> Option<bool> {
    let document = &workspace.tab.document;
    let is_orphan = document.instances().orphans(instance).contains(own);
    let target = own.target(instance).filter(|id| document.record(*id).is_some());
    let (label, value) = match diff::restructuring_in_words(own, document) {
        Some(words) => (format!("{} is {words}", own.name), String::new()),
        None => (format!("{} › {}", own.name, own.field), diff::worded(&own.value, &[document])),
    };
    let (glyph, noun) = icon_and_noun(own);
    let (glyph, detail) = if is_orphan { (icons::WARNING, "orphaned") } else { (glyph, value.as_str()) };
    let icon_color = is_orphan.then(|| shell::theme::palette(ui).warning);
    let is_faint = target.is_none() && !is_orphan && !own.is_removal();
    let row = Row { detail, reserved: 50.0, icon_color, is_faint, ..Row::new(glyph, &label) }.show(ui);
    let row = row.on_hover_text(if detail.is_empty() { label.clone() } else { format!("{label}: {detail}") });
    if row.clicked()
        && let Some(id) = target
    {
        workspace.tab.selection.set([id]);
    }
    let buttons = row.rect.with_min_x(row.rect.right() - 58.0);
    let pressed = ui.new_child(egui::UiBuilder::new().max_rect(buttons)).horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut button = |glyph, verb| widgets::tool(ui, glyph, &format!("{verb} {noun}"), false).clicked();
        let reverts = button(icons::ARROW_U_UP_LEFT, "Revert");
        let applies = !is_orphan && button(icons::UPLOAD_SIMPLE, "Apply");
        (reverts || applies).then_some(applies)
    });
    pressed.inner
}
