//! The controls over the viewport while navigation shows: the agent, the tools, and what the colours mean.

use egui::{Color32, Sense, Ui, vec2};
use engine_core::text::counted;
use glam::Vec3;
use shell::widgets::{self, Item};
use shell::{Workspace, icons, theme};

use crate::scene::World;
use crate::scene::navigation::{CHEAP, COSTLY, Outcome, PLAIN, Start, UNREACHABLE};

/// In points. With less room than this, the colours are not explained.
const LEGEND_WIDTH: f32 = 420.0;

pub fn controls(ui: &mut Ui, workspace: &mut Workspace, world: &mut World) {
    workspace.window.tool_button(ui, "navigation_mesh");
    agent_choice(ui, world);
    for id in ["try_path", "clear_path", "draw_navigation_link"] {
        workspace.window.tool_button(ui, id);
    }
    let Some(outcome) = world.navigation.outcome() else { return };
    if let Err(cause) = &outcome.graph {
        ui.add(egui::Label::new(egui::RichText::new(cause).color(theme::palette(ui).warning)).truncate());
        return;
    }
    if ui.available_width() > LEGEND_WIDTH {
        legend(ui, outcome.start);
    }
    faults(ui, workspace, outcome);
}

fn agent_choice(ui: &mut Ui, world: &mut World) {
    let agents = world.navigation.agents();
    let chosen = world.navigation.agent(&world.marks.navigation_agent);
    let button = widgets::flat_button(ui, icons::PERSON_SIMPLE, &chosen.name, "Navigation agent");
    let items: Vec<_> = agents.iter().map(|agent| Item::new(&agent.name)).collect();
    if let Some(index) = widgets::dropdown(&button, &items, agents.iter().position(|agent| *agent == chosen)) {
        world.marks.navigation_agent = agents[index].name.clone();
    }
}

fn legend(ui: &mut Ui, start: Start) {
    for (color, meaning) in [(PLAIN, "Walkable"), (COSTLY, "Costly"), (CHEAP, "Cheap")] {
        swatch(ui, color, meaning);
    }
    match start {
        Start::OnTheMesh => swatch(ui, UNREACHABLE, "Out of reach"),
        Start::OffTheMesh => _ = ui.colored_label(theme::palette(ui).warning, "The start is off the mesh"),
        Start::Missing => _ = ui.weak("No start").on_hover_text("Add a Player start to see what is out of reach"),
    }
    ui.add_space(2.0);
}

fn swatch(ui: &mut Ui, color: Vec3, meaning: &str) {
    let [red, green, blue] = (color * 255.0).as_u8vec3().to_array();
    let (rect, _) = ui.allocate_exact_size(vec2(9.0, 9.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, Color32::from_rgb(red, green, blue));
    ui.weak(meaning);
}

/// A button that selects the entities which the mesh leaves out.
fn faults(ui: &mut Ui, workspace: &mut Workspace, outcome: &Outcome) {
    let document = &workspace.tab.document;
    let faults: Vec<_> =
        outcome.faults.iter().filter_map(|fault| Some((fault, document.record(fault.entity)?))).collect();
    let Some((first, record)) = faults.first() else { return };
    let label = format!("{} left out", counted(faults.len(), "entity"));
    let tip = format!("\"{}\": {}. Click to select", record.name(), first.cause);
    if widgets::flat_button(ui, icons::WARNING, &label, &tip).clicked() {
        let ids: Vec<_> = faults.iter().map(|(fault, _)| fault.entity).collect();
        workspace.tab.selection.set(ids);
    }
}
