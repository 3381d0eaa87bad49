//! What lies in the corners of the viewport: figures, the particles' controls, and word of a mode.

use egui::{Align2, Frame, Rect, Ui, UiBuilder, vec2};
use engine_core::text::counted;
use shell::Workspace;
use viewport::Stats;

use super::paint;
use crate::scene::World;
use crate::tools::ToolSettings;

/// `before` is the renderer's count from before this frame's picture.
pub fn show(ui: &mut Ui, rect: Rect, workspace: &mut Workspace, world: &World, tools: &ToolSettings, before: Stats) {
    statistics(ui, rect, workspace, world, tools, before);
    let top = rect.center_top() + vec2(0.0, 14.0);
    if workspace.tab.is_eyedropping() {
        paint::tag(ui, top, Align2::CENTER_TOP, "Click an entity, here or in the outliner. Esc ends");
    } else if !world.marks.isolated.is_empty() {
        paint::tag(ui, top, Align2::CENTER_TOP, "Isolated. I shows everything again");
    }
    particle_controls(ui, rect, workspace, world);
}

fn statistics(ui: &Ui, rect: Rect, workspace: &Workspace, world: &World, tools: &ToolSettings, before: Stats) {
    let now = workspace.services.renderer.stats();
    let scene = &world.level.scene;
    // The count is kept for the frames in which nothing is drawn again.
    let id = ui.id().with("draws");
    if now.pictures > before.pictures {
        ui.data_mut(|data| data.insert_temp(id, now.draw_calls - before.draw_calls));
    }
    if tools.shows_statistics {
        let draws = ui.data(|data| data.get_temp(id)).unwrap_or(0);
        let figures = [
            (workspace.tab.document.len(), "entity"),
            (scene.triangles(), "triangle"),
            (draws, "draw call"),
            (now.meshes, "mesh"),
            (now.textures, "texture"),
            (scene.lights(), "light"),
            (scene.particles(), "particle"),
        ];
        paint::tag(
            ui,
            rect.min + vec2(15.0, 12.0),
            Align2::LEFT_TOP,
            &figures.map(|(count, noun)| counted(count, noun)).join("\n"),
        );
    }
}

/// Shown while an emitter is selected.
fn particle_controls(ui: &mut Ui, rect: Rect, workspace: &mut Workspace, world: &World) {
    if workspace.tab.selection.is_empty() {
        return;
    }
    let is_selected = |id| world.hierarchy.lineage(id).any(|id| workspace.tab.selection.contains(id));
    let Some((_, effect)) = world.level.effects.iter().find(|(id, _)| is_selected(*id)) else { return };
    let place = Rect::from_min_size(rect.left_bottom() + vec2(8.0, -38.0), vec2(200.0, 30.0));
    let mut corner = ui.new_child(UiBuilder::new().max_rect(place));
    Frame::popup(ui.style()).inner_margin(3).show(&mut corner, |ui| {
        ui.horizontal(|ui| {
            workspace.window.tool_button(ui, "pause");
            workspace.window.tool_button(ui, "restart_particles");
            ui.weak(format!("{:.1} s ", effect.time()));
        })
    });
}
