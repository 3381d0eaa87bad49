//! The preview's past, and what held each transition back at the tick that is shown.

mod reasons;
mod strip;

use egui::{ScrollArea, Ui};
use engine_core::animation::{Outcome, TriggerFate, Verdict};
use shell::widgets::{self, Row};
use shell::{Workspace, icons, theme};

use crate::player::Player;
use crate::rig::{self, Rig};

pub fn show_rewind(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
    widgets::toolbar(ui, |ui| toolbar(ui, workspace, player));
    strip::show(ui, rig.played_document(&workspace.tab.document), player);
    ui.spacing_mut().item_spacing.y = 0.0;
    trigger_rows(ui, workspace, rig, player);
    let verdicts = player.verdicts();
    if verdicts.is_empty() {
        let text = if rig.graph.model.nodes.is_empty() {
            "The graph has no character yet."
        } else {
            "No transition leads from the states that are playing."
        };
        return widgets::empty_state(ui, icons::ARROW_RIGHT, text);
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for verdict in &verdicts {
            verdict_row(ui, workspace, rig, verdict);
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

fn verdict_row(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, verdict: &Verdict) {
    let document = rig.played_document(&workspace.tab.document);
    let id = verdict.transition;
    let text = format!("{}:  {}", rig::name(document, id), reasons::of_verdict(document, &verdict.outcome));
    let (icon, icon_color) = if verdict.outcome == Outcome::Taken {
        (icons::CHECK_CIRCLE, Some(theme::palette(ui).accent))
    } else {
        (icons::HAND_PALM, None)
    };
    let row = Row { icon_color, is_selected: workspace.tab.selection.contains(id), ..Row::new(icon, &text) };
    if row.show(ui).clicked() {
        let is_own = workspace.tab.document.record(id).is_some();
        workspace.tab.selection.set(is_own.then_some(id));
    }
}

/// What became of the triggers of the tick that the preview rests at.
fn trigger_rows(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &Player) {
    let Some(tick) = player.cursor() else { return };
    if player.is_playing {
        return;
    }
    for mark in &player.past[tick].triggers {
        let text = reasons::of_trigger(rig.played_document(&workspace.tab.document), player, tick, mark);
        let (icon, color) = strip::trigger_look(ui, mark.fate);
        let response = Row { icon_color: Some(color), ..Row::new(icon, &text) }.show(ui).on_hover_text(&text);
        let record = if let TriggerFate::Taken(transition) = mark.fate { transition } else { mark.parameter };
        if response.clicked() && workspace.tab.document.record(record).is_some() {
            workspace.tab.selection.set([record]);
        }
    }
}
