//! The gizmo that moves, rotates and scales the selection.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use engine_core::document::RecordId;
use glam::{Vec2, Vec3};
use shell::widgets::number_text;
use viewport::gizmo::{Frame, Gizmo, Mode, Motion};

use super::settings::ToolSettings;
use super::support::{TransformDrag, gizmo_frame, landing_point};
use super::tool::{Context, Drag, DragEnd, Input, Reply, Tool, ToolEntry};
use crate::ops::step_label;
use crate::overlay::{Overlay, Shape};

pub const GIZMO: ToolEntry = ToolEntry { id: "gizmo", button: None, new: || Box::<GizmoTool>::default() };

/// A press that stays within this many points is a click, and selects what is behind the gizmo.
const CLICK_SLACK: f32 = 2.0;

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
        let verb = match cx.settings.mode {
            Mode::Move => "Move",
            Mode::Rotate => "Rotate",
            Mode::Scale => "Scale",
        };
        let document = cx.host.document();
        let active = cx.host.selection().active().unwrap_or_default();
        let drag = GizmoDrag {
            gizmo: self.gizmo.clone(),
            alive: Rc::new(()),
            moved: self.movable.clone(),
            transform: TransformDrag::new(document, cx.world, &self.movable, active, frame, cx.settings),
            label: step_label(verb, document, &self.movable),
            pressed_at: pointer.screen,
            motion: None,
        };
        self.drag = Rc::downgrade(&drag.alive);
        Reply::Drag(Box::new(drag))
    }

    fn draw(&self, _: &Input, overlay: &mut Overlay) {
        if self.is_shown {
            overlay.push(Shape::Gizmo(self.gizmo.clone()));
        }
    }
}

struct GizmoDrag {
    gizmo: Rc<RefCell<Gizmo>>,
    /// Tells the tool that the drag is still open.
    alive: Rc<()>,
    moved: Rc<[RecordId]>,
    transform: TransformDrag,
    label: String,
    pressed_at: Vec2,
    /// `None` until the pointer has left the slack of a click.
    motion: Option<Motion>,
}

impl GizmoDrag {
    /// The point and normal of the surface to stand on, if the move follows surfaces. An arrow keeps to its axis.
    fn surface(&self, cx: &mut Context, input: &Input, screen: Vec2, motion: Motion) -> Option<(Vec3, Vec3)> {
        let Motion::Move(offset) = motion else { return None };
        let axes_moved = offset.cmpne(Vec3::ZERO).bitmask().count_ones();
        if !cx.settings.snaps_to_surfaces || axes_moved <= 1 {
            return None;
        }
        let hit = cx.host.pick(screen, &|id| cx.world.hierarchy.lineage(id).any(|id| self.moved.contains(&id)))?;
        Some((landing_point(&input.camera, screen, Some(hit), cx.snapping(input)), hit.normal))
    }
}

impl Drag for GizmoDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(pointer) = input.pointer else { return };
        if self.motion.is_none() && pointer.screen.distance(self.pressed_at) <= CLICK_SLACK {
            return;
        }
        let steps = cx.snapping(input);
        let angle_step = steps.map(|steps| steps.angle.to_radians());
        let Some(motion) = self.gizmo.borrow_mut().drag(pointer.screen, angle_step) else { return };
        let motion = self.transform.snapped(motion, steps);
        if self.motion == Some(motion) {
            return;
        }
        self.motion = Some(motion);
        let surface = self.surface(cx, input, pointer.screen, motion);
        cx.host.gesture(&self.label, &|tx| match surface {
            Some((point, normal)) => self.transform.land(tx, point, normal, cx.settings.follows_normal),
            None => self.transform.apply(tx, motion),
        });
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        if self.motion.is_none() {
            return DragEnd::Unused;
        }
        cx.host.document_mut().commit_gesture();
        DragEnd::Done
    }

    fn draw(&self, overlay: &mut Overlay) {
        let Some(motion) = self.motion else { return };
        if let Motion::Move(offset) = motion {
            let Frame { origin, axes } = self.transform.frame();
            overlay.push(Shape::Trail([origin, origin + axes * offset]));
        }
        overlay.push(Shape::Readout(readout(motion)));
    }
}

fn readout(motion: Motion) -> String {
    let by_axis = |amounts: Vec3, at_rest: f32| {
        let changed = ["X", "Y", "Z"].into_iter().zip(amounts.to_array()).filter(|(_, amount)| *amount != at_rest);
        changed.map(|(axis, amount)| format!("{axis} {}", number_text(amount.into()))).collect::<Vec<_>>().join("   ")
    };
    match motion {
        Motion::Move(Vec3::ZERO) => "0 m".to_owned(),
        Motion::Move(offset) => format!("{} m", by_axis(offset, 0.0)),
        Motion::Turn { radians, .. } => format!("{}°", number_text(radians.to_degrees().into())),
        Motion::Scale(factors) if factors.min_element() == factors.max_element() => {
            format!("{}×", number_text(factors.x.into()))
        }
        Motion::Scale(factors) => format!("{}×", by_axis(factors, 1.0)),
    }
}
