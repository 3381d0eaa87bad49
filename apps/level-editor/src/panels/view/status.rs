//! What lies in the corners of the viewport: figures, the particles' controls, and word of a mode.

use egui::{Align2, Frame, Pos2, Rect, Ui, UiBuilder, vec2};
use engine_core::reflect::Hints;
use engine_core::text::counted;
use shell::{Workspace, icons, widgets};
use viewport::Stats;

use super::{colliders, paint, toolbar};
use crate::panels::navigation;
use crate::scene::World;
use crate::tools::ToolSettings;

/// `before` is the renderer's count from before this frame's picture.
pub fn show(
    ui: &mut Ui,
    rect: Rect,
    workspace: &mut Workspace,
    world: &mut World,
    tools: &ToolSettings,
    before: Stats,
) {
    let top = rect.center_top() + vec2(0.0, 14.0);
    if workspace.tab.is_eyedropping() {
        paint::tag(ui, top, Align2::CENTER_TOP, "Click an entity, here or in the outliner. Esc ends");
    } else if !world.marks.isolated.is_empty() {
        let text = format!("Isolated. {} shows everything again", workspace.window.keys_of("isolate"));
        paint::tag(ui, top, Align2::CENTER_TOP, &text);
    }
    let mut corner = ui.new_child(UiBuilder::new().max_rect(rect.shrink(8.0)).id_salt("modes"));
    in_place_controls(&mut corner, workspace, world);
    section_controls(&mut corner, workspace, world);
    if let Some(view) = &world.collider_view {
        strip(&mut corner, |ui| colliders::legend(ui, workspace, view));
    }
    if world.navigation.is_needed {
        strip(&mut corner, |ui| navigation::controls(ui, workspace, world));
    }
    statistics(ui, corner.cursor().min, workspace, world, tools, before);
    particle_controls(ui, rect, workspace, world);
}

fn strip(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| ui.horizontal(add));
}

/// Shown while a prefab is edited in place.
fn in_place_controls(ui: &mut Ui, workspace: &mut Workspace, world: &World) {
    let Some(level) = &world.surroundings.level else { return };
    strip(ui, |ui| {
        let name = workspace.window.with_keys("Save the prefab, and go back", "leave_prefab");
        if widgets::flat_button(ui, icons::ARROW_LEFT, &format!("Save and go back to {}", level.title), &name).clicked()
        {
            workspace.window.run("leave_prefab");
        }
    });
}

/// Shown while the level is cut off.
fn section_controls(ui: &mut Ui, workspace: &mut Workspace, world: &mut World) {
    let Some(mut height) = world.marks.section() else { return };
    strip(ui, |ui| {
        workspace.window.tool_button(ui, "section");
        ui.weak("Cut off above");
        toolbar::number(
            ui,
            "Section height",
            &mut height,
            Hints { step: Some(0.02), unit: "m".into(), ..Hints::default() },
        );
    });
    world.marks.section_height = Some(height);
}

fn statistics(ui: &Ui, corner: Pos2, workspace: &Workspace, world: &World, tools: &ToolSettings, before: Stats) {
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
            (workspace.tab.document.len().saturating_sub(world.ghosts.len()), "entity"),
            (scene.triangles(), "triangle"),
            (draws, "draw call"),
            (now.meshes, "mesh"),
            (now.textures, "texture"),
            (scene.lights(), "light"),
            (scene.particles(), "particle"),
        ];
        paint::tag(
            ui,
            corner + vec2(7.0, 4.0),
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
    strip(&mut corner, |ui| {
        workspace.window.tool_button(ui, "pause");
        workspace.window.tool_button(ui, "restart_particles");
        ui.weak(format!("{:.1} s ", effect.time()));
    });
}
