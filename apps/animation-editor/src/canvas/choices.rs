//! A picker's clips, as a list.

use egui::{Popup, Rect, ScrollArea, Sense, Ui, UiBuilder};
use engine_core::animation::components::{PickerClip, RandomPicker};
use engine_core::document::RecordId;
use glam::Vec2;
use shell::widgets::{self, Row};
use shell::{Workspace, icons};

use super::{ACTIVE, drops, hint};
use crate::player::Player;
use crate::rig::{self, Rig};

const MAX_WIDTH: f32 = 420.0;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &Player, picker: RecordId) {
    let area = ui.max_rect();
    let background = ui.interact(area, ui.id().with("choices"), Sense::CLICK);
    widgets::name_widget(&background, egui::WidgetType::Other, "Choices");
    if background.clicked() || background.secondary_clicked() {
        workspace.tab.selection.set([picker]);
    }
    Popup::context_menu(&background).show(|ui| workspace.menu_item(ui, "paste"));
    let size = (area.size() - egui::vec2(32.0, 64.0)).clamp(egui::Vec2::ZERO, egui::vec2(MAX_WIDTH, f32::MAX));
    let mut list = ui.new_child(UiBuilder::new().max_rect(Rect::from_center_size(area.center(), size)));
    let rows = ScrollArea::vertical().show(&mut list, |ui| rows(ui, workspace, rig, player, picker)).inner;
    drops::accept(ui, area, workspace, rig, picker, |position| drops::Spot {
        at: Vec2::ZERO,
        under: rows.iter().copied().find(|(_, rect)| rect.contains(position)),
    });
    hint(ui, area, "Drop clips here to add them. [ and ] change the order of the selected one.");
}

/// Returns where each choice is.
fn rows(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &Player, picker: RecordId) -> Vec<(RecordId, Rect)> {
    let choices = rig.children::<PickerClip>(&workspace.tab.document, Some(picker));
    let is_random = workspace.tab.document.component::<RandomPicker>(picker).is_some();
    let total: f32 = choices.iter().map(|(_, choice)| choice.weight.max(0.0)).sum();
    let mut rects = Vec::new();
    for (index, (id, choice)) in choices.into_iter().enumerate() {
        let clip = rig::clip_of(&workspace.tab.document, id);
        let name = clip.map_or("No clip".to_owned(), |clip| rig.clip_name(workspace, &clip));
        let label = format!("{}. {name}", index + 1);
        let chance = choice.weight.max(0.0) / total.max(f32::MIN_POSITIVE);
        let detail = if is_random { format!("{:.0}%", chance * 100.0) } else { String::new() };
        let is_playing = player.activity.get(&id).is_some_and(|activity| activity.weight > 0.0);
        let is_selected = workspace.tab.selection.contains(id);
        let color = is_playing.then_some(ACTIVE);
        let plain = Row::new(icons::FILM_STRIP, &label);
        let response = Row { detail: &detail, is_selected, icon_color: color, label_color: color, ..plain }.show(ui);
        if response.clicked() && ui.input(|input| input.modifiers.command || input.modifiers.shift) {
            workspace.tab.selection.remove([picker]);
            workspace.tab.selection.toggle(id);
        } else if response.clicked() || (response.secondary_clicked() && !is_selected) {
            workspace.tab.selection.set([id]);
        }
        Popup::context_menu(&response).show(|ui| {
            for action in ["move_earlier", "move_later", "copy", "duplicate", "delete"] {
                workspace.menu_item(ui, action);
            }
        });
        rects.push((id, response.rect));
    }
    rects
}
