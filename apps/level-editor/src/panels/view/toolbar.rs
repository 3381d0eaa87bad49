//! The row of buttons above the viewport.

use egui::{Align, Layout, Popup, Ui};
use engine_core::reflect::Hints;
use shell::theme::ROW_HEIGHT;
use shell::widgets::{self, Item, Number};
use shell::{Workspace, icons};

use crate::commands::actions::PIVOTS;
use crate::tools::{TOOLS, ToolOption, ToolSettings};

/// In points: the four buttons of snapping, the grid step and Play.
const ROOM_FOR_SNAPPING: f32 = 185.0;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, tools: &mut ToolSettings) {
    widgets::toolbar(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        tool_buttons(ui, workspace, tools);
        ui.separator();
        let chosen = TOOLS.iter().find(|entry| Some(entry.id) == tools.tool).and_then(|entry| entry.button.as_ref());
        let options = chosen.map_or(&[][..], |button| button.options);
        for each in options {
            option(ui, each, tools);
        }
        if options.is_empty() {
            gizmo_options(ui, workspace, tools);
        }
        ui.separator();
        // These are in the menus too, so they give way to a tool's own options.
        if ui.available_width() > ROOM_FOR_SNAPPING {
            for id in ["snap_to_surfaces", "follow_normal", "snap_to_neighbours"] {
                workspace.window.tool_button(ui, id);
            }
        }
        workspace.window.tool_button(ui, "snap");
        step(ui, "Grid step", &mut tools.steps.grid, "m", 0.01);
        // A tool's own options need the room.
        if options.is_empty() {
            step(ui, "Angle step", &mut tools.steps.angle, "°", 0.25);
            step(ui, "Scale step", &mut tools.steps.scale, "×", 0.01);
        }
        if ui.available_width() < ROW_HEIGHT {
            return workspace.window.tool_button(ui, "play");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            workspace.window.tool_button(ui, "play");
            if ui.available_width() > 80.0 {
                shell::view_mode_button(ui, workspace, &["colliders"]);
            }
            for id in [
                "split_view",
                "work_light",
                "section",
                "frame_selection",
                "grid",
                "icons",
                "shadows",
                "look_through_camera",
            ] {
                if ui.available_width() > 30.0 {
                    workspace.window.tool_button(ui, id);
                }
            }
        });
    });
}

fn tool_buttons(ui: &mut Ui, workspace: &mut Workspace, tools: &ToolSettings) {
    let buttons = || TOOLS.iter().filter_map(|entry| Some((entry.id, entry.button.as_ref()?)));
    let shown = buttons().filter(|(_, button)| button.is_in_toolbar).map(|(_, button)| button.name.id);
    for id in ["move", "rotate", "scale"].into_iter().chain(shown) {
        workspace.window.tool_button(ui, id);
    }
    // The other brush tools share one button, which shows the one that is chosen.
    let of_brushes = || buttons().filter(|(_, button)| button.menu == "Brush" && !button.is_in_toolbar);
    let chosen = of_brushes().find(|(id, _)| Some(*id) == tools.tool);
    let glyph = chosen.map_or(icons::CARET_DOWN, |(_, button)| button.icon);
    Popup::menu(&widgets::tool(ui, glyph, "More brush tools", chosen.is_some())).show(|ui| {
        for (_, button) in of_brushes() {
            workspace.menu_item(ui, button.name.id);
        }
    });
}

fn option(ui: &mut Ui, option: &ToolOption, tools: &mut ToolSettings) {
    match *option {
        ToolOption::Number { label, name, unit, range: [min, max], step, value } => {
            if !label.is_empty() {
                ui.weak(label);
            }
            let hints = Hints { min: Some(min.into()), step: Some(step.into()), unit: unit.into(), ..Hints::default() };
            let value = value(tools);
            number(ui, name, value, hints);
            *value = value.min(max);
        }
        ToolOption::Count { label, name, range: [min, max], value } => {
            ui.weak(label);
            let hints = Hints { min: Some(min.into()), step: Some(0.1), ..Hints::default() };
            let value = value(tools);
            if let Some(count) = edited_number(ui, name, (*value).into(), &hints, true) {
                *value = (count.round() as u32).clamp(min, max);
            }
        }
        ToolOption::When(applies, inner) if applies(tools) => self::option(ui, inner, tools),
        ToolOption::When(..) => {}
        ToolOption::Choice { name, choices, get, set } => {
            let (glyph, label) = choices[get(tools)];
            let button = widgets::flat_button(ui, glyph, label, name);
            let items: Vec<_> = choices.iter().map(|(icon, label)| Item { icon, ..Item::new(label) }).collect();
            if let Some(index) = widgets::dropdown(&button, &items, Some(get(tools))) {
                set(tools, index);
            }
        }
    }
}

fn gizmo_options(ui: &mut Ui, workspace: &mut Workspace, tools: &mut ToolSettings) {
    let (glyph, space) = if tools.is_local { (icons::CUBE_FOCUS, "Local") } else { (icons::GLOBE_SIMPLE, "World") };
    if widgets::flat_button(ui, glyph, space, &workspace.window.with_keys("The gizmo's axes", "local_axes")).clicked() {
        tools.is_local = !tools.is_local;
    }
    if let Some((_, label, glyph)) = PIVOTS.into_iter().find(|(pivot, ..)| *pivot == tools.pivot) {
        Popup::menu(&widgets::tool(ui, glyph, label.label, tools.placed_pivot.is_some())).show(|ui| {
            for (_, label, _) in PIVOTS {
                workspace.menu_item(ui, label.id);
            }
            ui.separator();
            workspace.menu_item(ui, "move_pivot");
            workspace.menu_item(ui, "reset_pivot");
        });
    }
}

fn step(ui: &mut Ui, name: &str, value: &mut f32, unit: &str, per_point: f64) {
    number(ui, name, value, Hints { min: Some(0.001), step: Some(per_point), unit: unit.into(), ..Hints::default() });
}

pub fn number(ui: &mut Ui, name: &str, value: &mut f32, hints: Hints) {
    if let Some(edited) = edited_number(ui, name, (*value).into(), &hints, false) {
        *value = edited as f32;
    }
}

fn edited_number(ui: &mut Ui, name: &str, value: f64, hints: &Hints, is_whole: bool) -> Option<f64> {
    let field = Number { name, value, hints, is_whole, is_mixed: false, tint: None };
    let shown = ui.scope(|ui| field.show(ui, if is_whole { 32.0 } else { 48.0 }));
    if shown.response.contains_pointer() && !ui.input(|input| input.pointer.any_down()) {
        shown.response.on_hover_text(name);
    }
    shown.inner.map(|edit| edit.apply(edit.before))
}
