//! The gizmo that moves, rotates and scales the selection.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use engine_core::document::RecordId;
use viewport::gizmo::{Frame, Gizmo};

use super::gizmo_drag::GizmoDrag;
use crate::overlay::{Overlay, Shape};
use crate::tools::settings::ToolSettings;
use crate::tools::support::gizmo_frame;
use crate::tools::tool::{Context, Input, Reply, Tool, ToolEntry};

pub const GIZMO: ToolEntry = ToolEntry { id: "gizmo", button: None, new: || Box::<GizmoTool>::default() };

#[derive(Default)]
struct GizmoTool {
    gizmo: Rc<RefCell<Gizmo>>,
    /// What the gizmo would move.
    movable: Rc<[RecordId]>,
    /// Alive while a drag is open.
    drag: Weak<()>,
    frame: Option<Frame>,
    /// The world's revision and the settings that `movable` and `frame` were found for.
    placed_for: Option<(u64, ToolSettings)>,
    is_shown: bool,
    is_hovered: bool,
}

impl GizmoTool {
    fn follow_selection(&mut self, cx: &Context) {
        let now = Some((cx.world.revision, *cx.settings));
        if self.placed_for == now {
            return;
        }
        self.placed_for = now;
        self.movable = cx.world.movable().collect();
        let active = cx.host.selection().active().unwrap_or_default();
        self.frame = gizmo_frame(cx.host.document(), cx.world, &self.movable, active, cx.settings);
    }
}

impl Tool for GizmoTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        // Placing the gizmo would end its drag.
        if self.drag.strong_count() > 0 {
            return;
        }
        self.follow_selection(cx);
        self.is_shown = false;
        self.is_hovered = false;
        let Some(frame) = self.frame else { return };
        if input.camera.project(frame.origin).is_none() || cx.host.document().is_read_only() {
            return;
        }
        let hovering = if input.is_button_held { None } else { input.pointer.map(|pointer| pointer.screen) };
        self.is_shown = !input.is_drag_and_drop;
        self.is_hovered =
            self.gizmo.borrow_mut().place(&input.camera, input.pixels_per_point, cx.settings.mode, frame, hovering);
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let Some((frame, pointer)) = self.frame.zip(input.free_pointer()) else { return Reply::Pass };
        let can_grab = self.is_hovered && !input.modifiers.vertex_snap && !cx.host.is_eyedropping();
        if !can_grab || !self.gizmo.borrow_mut().grab(pointer.screen) {
            return Reply::Pass;
        }
        let drag = GizmoDrag::new(cx, self.gizmo.clone(), &self.movable, frame, pointer, input.modifiers.shift);
        self.drag = drag.lifetime();
        Reply::Drag(Box::new(drag))
    }

    fn draw(&self, _: &Input, overlay: &mut Overlay) {
        if self.is_shown {
            overlay.push(Shape::Gizmo(self.gizmo.clone()));
        }
    }
}
