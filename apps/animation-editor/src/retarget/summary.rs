//! What the panel says while no slot is selected: how the two models are mapped, and what is missing.

use egui::{RichText, Ui};
use engine_core::Severity;
use engine_core::assets::AssetId;
use engine_core::model::retarget::Relation;
use shell::widgets::{self, Row};
use shell::{Workspace, icons, theme};

use super::pair::Pair;
use super::subject::{Slot, Status, Subject};

fn verdict(relation: Option<&Result<Relation, String>>) -> (Option<Severity>, &'static str) {
    match relation {
        None => (None, "Select a clip from another file to see how it is mapped."),
        Some(Ok(Relation::SameRig)) => (None, "The two have the same skeleton, so joints go by their names."),
        Some(Ok(Relation::Humanoid)) => (None, "Both are humanoids, so each bone follows the same bone of the source."),
        Some(Ok(Relation::Chains)) => (None, "Each chain follows the source's chain of the same name."),
        Some(Err(_)) => (Some(Severity::Error), "The source's clips cannot play until the map is whole."),
    }
}

fn missing_slots(subject: &Subject, by_chains: bool) -> Vec<Slot> {
    if !by_chains {
        return subject.rig.missing().into_iter().map(Slot::Bone).collect();
    }
    subject.lacking.iter().map(|chain| Slot::ChainEnd { chain: chain.clone(), is_last: false }).collect()
}

/// Returns the missing slot that was clicked, with its model.
pub fn show(ui: &mut Ui, workspace: &Workspace, pair: &Pair, by_chains: bool) -> Option<(AssetId, Slot)> {
    let (severity, text) = verdict(pair.relation.as_ref());
    ui.horizontal_top(|ui| {
        let (glyph, color) = theme::severity(ui, severity);
        ui.label(theme::icon(if pair.relation.is_some() { glyph } else { icons::INFO }).color(color));
        ui.add(egui::Label::new(text).wrap());
    });
    let mut clicked = None;
    for (_, subject) in pair.subjects() {
        let name = workspace.asset_name(&subject.asset.into());
        for problem in subject.rig.problems() {
            ui.label(RichText::new(format!("{name}: {problem}")).color(theme::palette(ui).warning));
        }
        if severity.is_none() {
            continue;
        }
        for slot in missing_slots(subject, by_chains) {
            let label = slot.label();
            let icon_color = Some(Status::Missing.color(ui));
            if (Row { detail: &name, icon_color, ..Row::new(icons::CIRCLE, &label) }).show(ui).clicked() {
                clicked = Some((subject.asset, slot));
            }
        }
    }
    ui.add_space(8.0);
    let what = if by_chains { "an end of a chain" } else { "a dot" };
    ui.weak(format!("To correct the map, click {what}, and then its joint: in the list here, or in the viewport."));
    ui.add_space(4.0);
    ui.weak("Corrections are kept in the model's import settings, so every graph shares them.");
    clicked
}

/// The line above a figure, which says whose it is.
pub fn heading(ui: &mut Ui, workspace: &mut Workspace, role: &str, subject: &Subject) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let is_corrected = subject.model.rig_settings != Default::default();
        let name = format!("Reset the {role}'s map");
        if is_corrected && widgets::tool(ui, icons::MAGIC_WAND, &name, false).clicked() {
            subject.reset_all(workspace);
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.weak(super::subject::capitalized(role));
            ui.add(egui::Label::new(theme::bold(workspace.asset_name(&subject.asset.into()))).truncate());
        });
    });
}
