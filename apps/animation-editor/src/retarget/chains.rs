//! The chains of both rigs, in rows by name. Creatures that are no humanoids are mapped by these.

use egui::{Align2, Button, Rect, RichText, Sense, TextEdit, Ui, UiBuilder, WidgetType, vec2};
use engine_core::assets::AssetId;
use shell::{theme, widgets};

use super::subject::{Slot, Status, Subject, capitalized, chain_key};

/// The share of a row's width that the chain's name takes.
const NAME_SHARE: f32 = 0.2;

#[derive(Default)]
pub struct ChainTable {
    /// The name of a chain to add, as it is typed.
    typed: String,
}

/// Those of either rig, and the selected one even while it has no joints yet.
fn names(subjects: &[(&str, &Subject)], selected: Option<&(AssetId, Slot)>) -> Vec<String> {
    let mut all = Vec::new();
    for (_, subject) in subjects {
        all.extend(subject.rig.chains().iter().map(|chain| chain.name.clone()));
        all.extend(subject.model.rig_settings.chains.iter().map(|choice| chain_key(&choice.name)));
    }
    if let Some((_, Slot::ChainEnd { chain, .. })) = selected {
        all.push(chain.clone());
    }
    let mut names = Vec::new();
    for name in all {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The place of a row's name, and of the two ends for each of two rigs.
fn cells(ui: &mut Ui) -> (Rect, [[Rect; 2]; 2]) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::hover());
    let (name, rest) = row.split_left_right_at_fraction(NAME_SHARE);
    let halves = |rect: Rect, gap: f32| {
        <[Rect; 2]>::from(rect.split_left_right_at_fraction(0.5)).map(|it| it.shrink2(vec2(gap, 0.0)))
    };
    (name, halves(rest, 4.0).map(|rig| halves(rig, 1.0)))
}

impl ChainTable {
    /// `subjects` have their roles. Returns the slot that was clicked, with its model.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        subjects: &[(&str, &Subject)],
        selected: Option<&(AssetId, Slot)>,
    ) -> Option<(AssetId, Slot)> {
        let colors = theme::palette(ui);
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 3.0;
        let (_, headings) = cells(ui);
        for ((role, _), ends) in subjects.iter().zip(headings) {
            for (end, place) in ["first", "last"].into_iter().zip(ends) {
                widgets::paint_text(
                    ui,
                    place,
                    Align2::CENTER_CENTER,
                    &format!("{}, {end}", capitalized(role)),
                    colors.weak,
                );
            }
        }
        for name in names(subjects, selected) {
            let (name_place, rigs) = cells(ui);
            widgets::paint_text(ui, name_place, Align2::LEFT_CENTER, &capitalized(&name), colors.text);
            for ((role, subject), ends) in subjects.iter().zip(rigs) {
                for (is_last, place) in [false, true].into_iter().zip(ends) {
                    let own = (subject.asset, Slot::ChainEnd { chain: name.clone(), is_last });
                    if end_button(ui, place, subject, role, &own.1, selected == Some(&own)) {
                        clicked = Some(own);
                    }
                }
            }
        }
        ui.add_space(4.0);
        let added = self.name_field(ui).map(|chain| Slot::ChainEnd { chain, is_last: false });
        subjects.first().map(|(_, subject)| subject.asset).zip(added).or(clicked)
    }

    /// Returns the name that was entered.
    fn name_field(&mut self, ui: &mut Ui) -> Option<String> {
        let field = TextEdit::singleline(&mut self.typed).hint_text("Add a chain, such as tail").desired_width(200.0);
        let response = ui.add(field.background_color(theme::palette(ui).panel));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Add a chain"));
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if !is_entered || self.typed.trim().is_empty() {
            return None;
        }
        Some(chain_key(&std::mem::take(&mut self.typed)))
    }
}

fn end_button(ui: &mut Ui, place: Rect, subject: &Subject, role: &str, slot: &Slot, is_selected: bool) -> bool {
    let status = subject.status(slot);
    let text = subject.joint_name(slot).unwrap_or(if status == Status::Missing { "missing" } else { "—" });
    let button = Button::new(RichText::new(text).color(status.color(ui))).truncate().selected(is_selected);
    let response = ui.new_child(UiBuilder::new().id_salt((role, slot)).max_rect(place)).put(place, button);
    widgets::name_widget(&response, WidgetType::Button, &format!("{} of the {role}", slot.label()));
    response.on_hover_text(format!("{text}: {}", status.words())).clicked()
}
