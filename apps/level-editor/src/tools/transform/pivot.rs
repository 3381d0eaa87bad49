//! Puts the gizmo's pivot on a vertex, a surface or the grid.

use glam::Vec3;
use shell::{icons, named};

use crate::overlay::{Overlay, Shape};
use crate::tools::settings::PlacedPivot;
use crate::tools::support::{gizmo_frame, vertex_or_landing};
use crate::tools::tool::{Button, Context, Input, Reply, Tool, ToolEntry};

pub const PIVOT: ToolEntry = ToolEntry {
    id: "pivot",
    button: Some(Button {
        menu: "Transform",
        is_in_toolbar: false,
        ..Button::new(named("move_pivot", "Move the pivot"), icons::CROSSHAIR, "D")
    }),
    new: || Box::<PivotTool>::default(),
};

#[derive(Default)]
struct PivotTool {
    /// Where the pivot is. `None` if nothing is selected.
    from: Option<Vec3>,
    /// Where a click would put it.
    to: Option<Vec3>,
}

impl Tool for PivotTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let movable: Vec<_> = cx.world.movable().collect();
        let active = cx.host.selection().active().unwrap_or_default();
        self.from = gizmo_frame(cx.host.document(), cx.world, &movable, active, cx.settings).map(|frame| frame.origin);
        let pointed = vertex_or_landing(cx, input);
        self.to = self.from.zip(pointed).map(|(from, to)| from + input.typed.applied_to(to - from));
    }

    fn takes_typing(&self) -> bool {
        self.to.is_some()
    }

    fn press(&mut self, cx: &mut Context, _: &Input) -> Reply {
        let Some((to, entity)) = self.to.zip(cx.host.selection().active()) else { return Reply::Pass };
        if let Some(local) = cx.world.hierarchy.point_to_local(entity, to) {
            cx.settings.placed_pivot = Some(PlacedPivot { entity, local, selected: cx.host.selection().len() });
        }
        cx.settings.tool = None;
        Reply::Taken
    }

    fn draw(&self, _: &Input, overlay: &mut Overlay) {
        let Some(from) = self.from else {
            return overlay.push(Shape::Hint("Select what the pivot is for first. Esc ends".into()));
        };
        overlay.push(Shape::Marker(from));
        if let Some(position) = self.to {
            let dot = Shape::Handle { position, is_lit: true, adds: false };
            overlay.extend([Shape::Crosshair, Shape::Trail([from, position]), dot]);
        }
        overlay.push(Shape::Hint("Click a vertex, a surface or the grid. X, Y or Z keeps to an axis. Esc ends".into()));
    }
}
