//! The row of buttons above the viewport.

use egui::{Align, Layout, Popup, Ui};
use engine_core::reflect::Hints;
use shell::widgets::{self, Number};
use shell::{Workspace, icons};

use crate::commands::actions::PIVOTS;
use crate::tools::{STAMP, TOOLS, ToolSettings};

pub fn show(ui: &mut Ui, workspace: &mut Workspace, tools: &mut ToolSettings) {
    widgets::toolbar(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let buttons = TOOLS.iter().filter_map(|entry| entry.button.as_ref()).map(|button| button.name.id);
        for id in ["move", "rotate", "scale"].into_iter().chain(buttons) {
            workspace.window.tool_button(ui, id);
        }
        ui.separator();
        if tools.tool == Some(STAMP.id) {
            stamp_options(ui, tools);
        } else {
            gizmo_options(ui, workspace, tools);
        }
        ui.separator();
        for id in ["snap_to_surfaces", "follow_normal", "snap"] {
            workspace.window.tool_button(ui, id);
        }
        step(ui, "Grid step", &mut tools.steps.grid, "m", 0.01);
        step(ui, "Angle step", &mut tools.steps.angle, "°", 0.25);
        step(ui, "Scale step", &mut tools.steps.scale, "×", 0.01);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            workspace.window.tool_button(ui, "play");
            if ui.available_width() > 80.0 {
                shell::view_mode_button(ui, workspace, tools.view_mode);
            }
            for label in ["split_view", "frame_selection", "grid", "icons", "shadows", "look_through_camera"] {
                if ui.available_width() > 30.0 {
                    workspace.window.tool_button(ui, label);
                }
            }
        });
    });
}

fn stamp_options(ui: &mut Ui, tools: &mut ToolSettings) {
    let up_to = |max, unit: &str, step| Hints {
        min: Some(0.0),
        max: Some(max),
        unit: unit.into(),
        step: Some(step),
        ..Hints::default()
    };
    ui.weak("Random");
    number(ui, "Random turn", &mut tools.scatter[0], up_to(180.0, "°", 1.0));
    number(ui, "Random scale", &mut tools.scatter[1], up_to(0.9, "×", 0.01));
}

fn gizmo_options(ui: &mut Ui, workspace: &mut Workspace, tools: &mut ToolSettings) {
    let (glyph, space) = if tools.is_local { (icons::CUBE_FOCUS, "Local") } else { (icons::GLOBE_SIMPLE, "World") };
    if widgets::flat_button(ui, glyph, space, "The gizmo's axes (X)").clicked() {
        tools.is_local = !tools.is_local;
    }
    if let Some((_, label, glyph)) = PIVOTS.into_iter().find(|(pivot, ..)| *pivot == tools.pivot) {
        Popup::menu(&widgets::tool(ui, glyph, label.label, false)).show(|ui| {
            for (_, label, _) in PIVOTS {
                workspace.menu_item(ui, label.id);
            }
        });
    }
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
