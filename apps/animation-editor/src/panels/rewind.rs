//! The preview's past, and what held each transition back at the tick that is shown.

use egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, vec2};
use engine_core::animation::components::Test;
use engine_core::animation::{Outcome, Verdict};
use engine_core::document::Document;
use shell::widgets::{self, Row, number_text};
use shell::{Workspace, icons, theme};

use crate::player::Player;
use crate::rig::{self, Rig};

const BAND: f32 = 20.0;
/// The strip has room for this many ticks before it starts to squeeze them.
const MIN_TICKS: usize = 600;

pub fn show_rewind(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
    widgets::toolbar(ui, |ui| toolbar(ui, workspace, player));
    strip(ui, player);
    let verdicts = player.verdicts();
    if verdicts.is_empty() {
        let text = if rig.graph.model.nodes.is_empty() {
            "The graph has no character yet."
        } else {
            "No transition leads from the states that are playing."
        };
        return widgets::empty_state(ui, icons::ARROW_RIGHT, text);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for verdict in &verdicts {
            verdict_row(ui, workspace, verdict);
        }
    });
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace, player: &Player) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for id in [
        "previous_transition",
        "step_back",
        "play_or_pause",
        "step_on",
        "next_transition",
        "back_to_present",
        "open_trace",
    ] {
        workspace.window.tool_button(ui, id);
    }
    ui.add_space(8.0);
    let Some(cursor) = player.cursor() else { return };
    let tick = &player.past[cursor];
    let mut text = format!("{:.2} s", tick.time);
    if player.is_rewound() {
        text += ", rewound";
        if !tick.events.is_empty() {
            text += &format!("  ·  {}", tick.events.join(", "));
        }
    }
    ui.weak(text);
}

fn verdict_row(ui: &mut Ui, workspace: &mut Workspace, verdict: &Verdict) {
    let document = &workspace.tab.document;
    let id = verdict.transition;
    let text = format!("{}:  {}", rig::name(document, id), reason(document, &verdict.outcome));
    let (icon, icon_color) = if verdict.outcome == Outcome::Taken {
        (icons::CHECK_CIRCLE, Some(theme::palette(ui).accent))
    } else {
        (icons::HAND_PALM, None)
    };
    let row = Row { icon_color, is_selected: workspace.tab.selection.contains(id), ..Row::new(icon, &text) };
    if row.show(ui).clicked() {
        let still_exists = document.record(id).is_some();
        workspace.tab.selection.set(still_exists.then_some(id));
    }
}

fn reason(document: &Document, outcome: &Outcome) -> String {
    let number = |value: &f32| number_text((*value).into());
    match outcome {
        Outcome::Taken => "fires".to_owned(),
        Outcome::Outranked => "would fire, but an earlier one does".to_owned(),
        Outcome::Conditions(failing) => {
            let each =
                failing.iter().map(|(parameter, test, wanted, actual)| match (rig::name(document, *parameter), test) {
                    (name, Test::IsSet) => format!("{name} is not set"),
                    (name, Test::IsNotSet) => format!("{name} is set"),
                    (name, test) => {
                        format!("needs {name} {} {}, and it is {}", test.sign(), number(wanted), number(actual))
                    }
                });
            each.collect::<Vec<_>>().join("; or ")
        }
        Outcome::ExitTime(exit, played) => format!(
            "waits for its exit time of {}; the state is at {:.2}",
            number(exit),
            if *exit <= 1.0 { played.fract() } else { *played }
        ),
        Outcome::MachineNotEnded => "its machine has not come to its last state".to_owned(),
        Outcome::FadeIsLocked => "the fade under way is locked".to_owned(),
        _ => "its target is playing already".to_owned(),
    }
}

/// The past as a band of states for each layer. Dragging over it rewinds.
fn strip(ui: &mut Ui, player: &mut Player) {
    let layers = player.past.back().map_or(1, |tick| tick.states.len().max(1));
    let (outer, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), BAND * layers as f32 + 12.0), Sense::CLICK | Sense::DRAG);
    widgets::name_widget(&response, egui::WidgetType::Slider, "The past");
    let rect = outer.shrink2(vec2(8.0, 0.0));
    let colors = theme::palette(ui);
    let count = player.past.len();
    let width = rect.width() / count.max(MIN_TICKS) as f32;
    if let Some(pointer) = response.interact_pointer_pos()
        && count > 0
    {
        player.is_playing = false;
        player.rewind_to((((pointer.x - rect.left()) / width) as usize).min(count - 1));
    }
    let painter = ui.painter();
    let x = |tick: usize| rect.left() + tick as f32 * width;
    painter.rect_filled(rect, 3.0, colors.field);
    let past = &*player.past.make_contiguous();
    for layer in 0..layers {
        let mut start = 0;
        for run in past.chunk_by(|a, b| a.states.get(layer) == b.states.get(layer)) {
            let band = Rect::from_x_y_ranges(
                x(start)..=x(start + run.len()),
                rect.top() + layer as f32 * BAND + 1.0..=rect.top() + (layer + 1) as f32 * BAND,
            );
            let name = run[0].states.get(layer).map_or("", String::as_str);
            let hue = (engine_core::text::content_hash(name.as_bytes()) % 360) as f32 / 360.0;
            painter.rect_filled(
                band,
                2.0,
                colors.panel.lerp_to_gamma(Color32::from(egui::ecolor::Hsva::new(hue, 0.7, 0.6, 1.0)), 0.5),
            );
            if band.width() > 24.0 {
                widgets::paint_text(ui, band.shrink2(vec2(4.0, 0.0)), Align2::LEFT_CENTER, name, colors.text);
            }
            start += run.len();
        }
    }
    for (index, tick) in past.iter().enumerate() {
        if !tick.events.is_empty() {
            painter.circle_filled(egui::pos2(x(index), rect.bottom() - 6.0), 2.0, colors.warning);
        }
    }
    if let Some(tick) = player.cursor() {
        painter.vline(x(tick + 1), rect.y_range(), (2.0, colors.text));
    }
}
