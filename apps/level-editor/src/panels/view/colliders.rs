//! What is painted over the picture for colliders: the selection's outlines, and the view mode's legend.

use egui::{Sense, Ui, vec2};
use engine_core::text::counted;
use shell::{ColliderKind, Workspace};
use viewport::widget::Placement;

use crate::scene::World;
use crate::scene::colliders::ColliderView;

pub fn paint_outlines(ui: &Ui, at: &Placement, world: &World) {
    for (id, collider, outline) in world.selected_colliders.outlines() {
        if !world.is_hidden(id) {
            outline.paint(ui, at, collider.world_from_local, ColliderKind::of(collider).color());
        }
    }
}

pub fn legend(ui: &mut Ui, workspace: &mut Workspace, view: &ColliderView) {
    workspace.window.tool_button(ui, "colliders");
    for kind in ColliderKind::ALL {
        let (rect, _) = ui.allocate_exact_size(vec2(9.0, 9.0), Sense::hover());
        ui.painter().rect_filled(rect, 2.0, kind.color());
        ui.weak(kind.label());
    }
    if view.waiting() > 0 {
        ui.label(format!("Making {}…", counted(view.waiting(), "shape")));
    }
    ui.add_space(2.0);
}
