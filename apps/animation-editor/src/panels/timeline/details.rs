//! The fields of the chosen event, marker or key, in a strip under the lanes.

use egui::{TextEdit, Ui};
use engine_core::animation::components::{CurveKey, EventCue, Interpolation, Timeline};
use engine_core::reflect::Hints;
use shell::widgets::{self, Number};
use shell::{icons, theme};

use super::items::Item;
use super::sheet::Sheet;

const NUMBER_WIDTH: f32 = 64.0;
const INTERPOLATIONS: [(Interpolation, &str); 3] =
    [(Interpolation::Smooth, "Smooth"), (Interpolation::Linear, "Linear"), (Interpolation::Step, "Step")];

pub fn show(ui: &mut Ui, sheet: &mut Sheet) {
    let Some(item) = sheet.choice.item else {
        ui.weak("Double-click a lane to add to it. Ctrl and the wheel zoom, and Shift and the wheel pan.");
        return;
    };
    ui.label(theme::bold(item.name_in(&sheet.timeline).unwrap_or_default()));
    if matches!(item, Item::Curve(_)) {
        ui.weak("Double-click its lane to add a key.");
        return;
    }
    ui.weak("Time");
    if number(ui, sheet, "Time", &seconds(sheet), |timeline| item.time_mut(timeline)) {
        sheet.show_frame_of(item);
    }
    match item {
        Item::Event(index) => event_fields(ui, sheet, index),
        Item::Key { .. } => key_fields(ui, sheet, item),
        Item::Marker(_) | Item::Curve(_) => {}
    }
}

fn seconds(sheet: &Sheet) -> Hints {
    Hints {
        min: Some(0.0),
        max: Some(sheet.axis.duration.into()),
        step: Some(0.005),
        unit: "s".into(),
        ..Hints::default()
    }
}

fn any_number() -> Hints {
    Hints { step: Some(0.01), ..Hints::default() }
}

/// A field for the number that `find` gives. Returns whether it was edited.
fn number(
    ui: &mut Ui,
    sheet: &mut Sheet,
    name: &str,
    hints: &Hints,
    find: impl Fn(&mut Timeline) -> Option<&mut f32>,
) -> bool {
    let Some(&mut value) = find(&mut sheet.timeline) else { return false };
    let noun = sheet.choice.item.map_or("", Item::noun);
    let name = format!("{name} of the {noun}");
    let field = Number { name: &name, value: value.into(), hints, is_whole: false, is_mixed: false, tint: None };
    let Some(edit) = field.show(ui, NUMBER_WIDTH) else { return false };
    sheet.gesture(edit.owner, &format!("Set {}", name.to_lowercase()), |timeline| {
        if let Some(value) = find(timeline) {
            *value = edit.apply((*value).into()) as f32;
        }
    });
    true
}

fn event_fields(ui: &mut Ui, sheet: &mut Sheet, index: usize) {
    let Some(EventCue { mut text, numbers, .. }) = sheet.timeline.events.get(index).cloned() else { return };
    ui.weak("Duration").on_hover_text("With a duration, the game hears of its beginning and of its end");
    number(ui, sheet, "Duration", &seconds(sheet), |timeline| Some(&mut timeline.events.get_mut(index)?.duration));

    ui.weak("Text").on_hover_text("Handed to the game with the event, such as the name of a sound");
    let response = ui.add(TextEdit::singleline(&mut text).desired_width(110.0));
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label("Text of the event"));
    if response.changed() {
        sheet.gesture(response.id, "Set text of the event", |timeline| {
            if let Some(event) = timeline.events.get_mut(index) {
                event.text = text;
            }
        });
    }

    ui.weak("Numbers").on_hover_text("Handed to the game with the event, such as the damage of a blow");
    ui.spacing_mut().item_spacing.x = 3.0;
    for place in 0..numbers.len() {
        let name = format!("Number {}", place + 1);
        number(ui, sheet, &name, &any_number(), |timeline| timeline.events.get_mut(index)?.numbers.get_mut(place));
    }
    if numbers.len() < EventCue::MAX_NUMBERS
        && widgets::tool(ui, icons::PLUS, "Add a number to the event", false).clicked()
    {
        sheet.edit("Add a number to the event", |timeline| timeline.events[index].numbers.push(0.0));
    }
    if !numbers.is_empty() && widgets::tool(ui, icons::MINUS, "Remove the last number", false).clicked() {
        sheet.edit("Remove the last number", |timeline| _ = timeline.events[index].numbers.pop());
    }
}

fn key_fields(ui: &mut Ui, sheet: &mut Sheet, item: Item) {
    let Some(&mut CurveKey { interpolation: current, .. }) = item.key_mut(&mut sheet.timeline) else { return };
    ui.weak("Value");
    number(ui, sheet, "Value", &any_number(), |timeline| Some(&mut item.key_mut(timeline)?.value));
    ui.weak("To the next key");
    for (interpolation, label) in INTERPOLATIONS {
        if ui.selectable_label(interpolation == current, label).clicked() && interpolation != current {
            sheet.edit("Set interpolation", |timeline| {
                if let Some(key) = item.key_mut(timeline) {
                    key.interpolation = interpolation;
                }
            });
        }
    }
}
