use egui::{Align, Layout, Popup, Ui};
use engine_core::reflect::Hints;
use shell::widgets::{self, Number};
use shell::{Workspace, icons};

use crate::actions::PIVOTS;
use crate::tools::{Tool, ToolSettings};

pub fn show(ui: &mut Ui, workspace: &mut Workspace, tools: &mut ToolSettings) {
    widgets::toolbar(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ["Move", "Rotate", "Scale", "Draw a box", "Draw a ramp", "Draw stairs", "Stamp", "Ruler"]
            .into_iter()
            .for_each(|label| workspace.tool_button(ui, label));
        ui.separator();
        if tools.tool == Tool::Stamp {
            ui.weak("Random");
            number(
                ui,
                "Random turn",
                &mut tools.scatter[0],
                Hints { min: Some(0.0), max: Some(180.0), unit: "°".into(), step: Some(1.0), ..Hints::default() },
            );
            number(
                ui,
                "Random scale",
                &mut tools.scatter[1],
                Hints { min: Some(0.0), max: Some(0.9), unit: "×".into(), step: Some(0.01), ..Hints::default() },
            );
        } else {
            let (glyph, space) =
                if tools.is_local { (icons::CUBE_FOCUS, "Local") } else { (icons::GLOBE_SIMPLE, "World") };
            tools.is_local ^= widgets::flat_button(ui, glyph, space, "The gizmo's axes (X)").clicked();
            for (_, label, glyph) in PIVOTS.into_iter().filter(|(pivot, ..)| *pivot == tools.pivot) {
                Popup::menu(&widgets::tool(ui, glyph, label, false))
                    .show(|ui| PIVOTS.into_iter().for_each(|(_, label, _)| workspace.menu_item(ui, label)));
            }
        }
        ui.separator();
        ["Snap to surfaces", "Follow the normal", "Snap"]
            .into_iter()
            .for_each(|label| workspace.tool_button(ui, label));
        step(ui, "Grid step", &mut tools.steps.grid, "m", 0.01);
        step(ui, "Angle step", &mut tools.steps.angle, "°", 0.25);
        step(ui, "Scale step", &mut tools.steps.scale, "×", 0.01);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            workspace.tool_button(ui, "Play");
            if ui.available_width() > 80.0 {
                shell::view_mode_button(ui, workspace, tools.view_mode);
            }
            for label in
                ["Split the view", "Frame the selection", "Grid", "Icons", "Shadows", "Look through the camera"]
            {
                if ui.available_width() > 30.0 {
                    workspace.tool_button(ui, label);
                }
            }
        });
    });
}

fn step(ui: &mut Ui, name: &str, value: &mut f32, unit: &str, per_point: f64) {
    number(ui, name, value, Hints { min: Some(0.001), step: Some(per_point), unit: unit.into(), ..Hints::default() });
}

fn number(ui: &mut Ui, name: &str, value: &mut f32, hints: Hints) {
    let field = Number { name, value: (*value).into(), hints: &hints, is_whole: false, is_mixed: false, tint: None };
    let shown = ui.scope(|ui| field.show(ui, 48.0));
    if let Some(edit) = shown.inner {
        *value = edit.apply(edit.before) as f32;
    }
    if shown.response.contains_pointer() && !ui.input(|input| input.pointer.any_down()) {
        shown.response.on_hover_text(name);
    }
}
