//! What lies in the corners of the viewport: figures, the particles' controls, and word of a mode.

use egui::{Align2, Frame, Rect, Ui, UiBuilder, vec2};
use engine_core::text::counted;
use shell::Workspace;
use viewport::Stats;

use super::context::paint_tag;
use crate::tools::ToolSettings;
use crate::world::World;

/// `before` is the renderer's count from before this frame's picture.
pub fn show(ui: &mut Ui, rect: Rect, workspace: &mut Workspace, world: &World, tools: &ToolSettings, before: Stats) {
    let (now, scene, id) = (workspace.renderer.stats(), &world.level.scene, ui.id().with("draws"));
    if now.pictures > before.pictures {
        ui.data_mut(|data| data.insert_temp(id, now.draw_calls - before.draw_calls));
    }
    if tools.shows_statistics {
        let draws = ui.data(|data| data.get_temp(id)).unwrap_or(0);
        let figures = [
            (workspace.document.len(), "entity"),
            (scene.triangles(), "triangle"),
            (draws, "draw call"),
            (now.meshes, "mesh"),
            (now.textures, "texture"),
            (scene.lights(), "light"),
            (scene.particles(), "particle"),
        ];
        paint_tag(
            ui,
            rect.min + vec2(15.0, 12.0),
            Align2::LEFT_TOP,
            &figures.map(|(count, noun)| counted(count, noun)).join("\n"),
        );
    }
    let mode = match () {
        () if workspace.is_eyedropping() => "Click an entity, here or in the outliner. Esc ends",
        () if !world.marks.isolated.is_empty() => "Isolated. I shows everything again",
        () => "",
    };
    if !mode.is_empty() {
        paint_tag(ui, rect.center_top() + vec2(0.0, 14.0), Align2::CENTER_TOP, mode);
    }
    let is_selected = |id| world.hierarchy.lineage(id).any(|id| workspace.selection.contains(id));
    if let Some(time) = world
        .level
        .effects
        .iter()
        .find(|(id, _)| !workspace.selection.is_empty() && is_selected(*id))
        .map(|(_, it)| it.time())
    {
        let mut corner = ui.new_child(
            UiBuilder::new().max_rect(Rect::from_min_size(rect.left_bottom() + vec2(8.0, -38.0), vec2(200.0, 30.0))),
        );
        Frame::popup(ui.style()).inner_margin(3).show(&mut corner, |ui| {
            ui.horizontal(|ui| {
                ["Pause", "Restart the particles"].into_iter().for_each(|label| workspace.tool_button(ui, label));
                ui.weak(format!("{time:.1} s "));
            })
        });
    }
}
