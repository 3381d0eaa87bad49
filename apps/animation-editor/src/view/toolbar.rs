//! The tools above the preview.

use egui::{Popup, PopupCloseBehavior, Ui};
use engine_core::reflect::Hints;
use shell::widgets::{self, Number};
use shell::{ActionName, Workspace, icons, named, theme};

use crate::ground::{Ground, GroundShape};
use crate::player::Player;
use crate::rig::Rig;

pub const GROUNDS: [(ActionName, &str, GroundShape); 3] = [
    (named("flat_ground", "Flat ground"), icons::MINUS, GroundShape::Flat),
    (named("sloping_ground", "Sloping ground"), icons::MOUNTAINS, GroundShape::Slope),
    (named("stepped_ground", "Ground with stairs"), icons::STAIRS, GroundShape::Stairs),
];

pub fn show(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for id in ["play_or_pause", "step_on", "start_over", "skeleton"] {
        workspace.window.tool_button(ui, id);
    }
    super::meshes::button(ui, workspace, rig);
    match &player.solo {
        Some((clip, _)) if clip.id != rig.graph.character.model.id => workspace.window.tool_button(ui, "show_source"),
        Some(_) => {}
        None => ground_button(ui, player),
    }
    if let Some(speed) = number(ui, "Preview speed", player.speed, [0.05, 3.0], "×") {
        player.speed = speed;
    }
    if let Some((clip, _)) = &player.solo {
        let button = egui::Button::new((theme::icon(icons::X), workspace.asset_name(clip))).truncate().selected(true);
        let response = ui.add(button).on_hover_text("Back to the graph");
        widgets::name_widget(&response, egui::WidgetType::Button, "Back to the graph");
        if response.clicked() {
            player.go_live();
        }
    }
}

fn number(ui: &mut Ui, name: &str, value: f32, [min, max]: [f64; 2], unit: &str) -> Option<f32> {
    let hints = Hints { min: Some(min), max: Some(max), step: Some(0.01), unit: unit.into(), ..Hints::default() };
    let field = Number { name, value: value.into(), hints: &hints, is_whole: false, is_mixed: false, tint: None };
    field.show(ui, 72.0).map(|edit| edit.apply(edit.before).clamp(min, max) as f32)
}

fn ground_button(ui: &mut Ui, player: &mut Player) {
    let mut ground = player.ground();
    let glyph = if ground.shape == GroundShape::Stairs { icons::STAIRS } else { icons::MOUNTAINS };
    let button = widgets::tool(ui, glyph, "Ground", ground.shape != GroundShape::Flat);
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| ground_fields(ui, &mut ground));
    if ground != player.ground() {
        player.set_ground(ground);
    }
}

fn ground_fields(ui: &mut Ui, ground: &mut Ground) {
    ui.horizontal(|ui| {
        for (_, glyph, shape) in GROUNDS {
            let label = format!("{shape:?}");
            let button = ui.add(egui::Button::selectable(ground.shape == shape, (theme::icon(glyph), &label)));
            widgets::name_widget(&button, egui::WidgetType::Button, &label);
            if button.clicked() {
                ground.shape = shape;
            }
        }
    });
    let mut field = |name: &str, value: &mut f32, limits: [f64; 2], unit: &str| {
        ui.horizontal(|ui| {
            let (place, _) = ui.allocate_exact_size(egui::vec2(90.0, theme::ROW_HEIGHT), egui::Sense::hover());
            widgets::paint_text(ui, place.shrink(4.0), egui::Align2::LEFT_CENTER, name, theme::palette(ui).weak);
            if let Some(typed) = number(ui, name, *value, limits, unit) {
                *value = typed;
            }
        });
    };
    match ground.shape {
        GroundShape::Flat => {}
        GroundShape::Slope => field("Angle", &mut ground.degrees, [-50.0, 50.0], "°"),
        GroundShape::Stairs => {
            field("Step height", &mut ground.rise, [-0.5, 0.5], "m");
            field("Step depth", &mut ground.tread, [0.1, 2.0], "m");
        }
    }
}
