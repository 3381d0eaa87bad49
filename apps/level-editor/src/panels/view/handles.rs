//! The gizmo on the selection, and its drags.

use egui::{Align2, Color32, Key, Pos2, Response, Ui, vec2};
use engine_core::document::RecordId;
use shell::widgets::number_text;
use shell::{Workspace, theme};
use viewport::gizmo::{Frame, Gizmo, Mode, Motion};
use viewport::widget::Placement;

use crate::commands::step_label;
use crate::tools::{ToolSettings, TransformDrag, gizmo_frame};
use crate::world::World;

/// A press that stays within this many points is a click, and selects what is behind the handle.
const CLICK_SLACK: f32 = 2.0;

struct Drag {
    tool: TransformDrag,
    label: String,
    pressed_at: Pos2,
    motion: Option<Motion>,
}

#[derive(Default)]
pub struct Handles {
    gizmo: Gizmo,
    /// What the gizmo would move, and where it stands.
    movable: Vec<RecordId>,
    frame: Option<Frame>,
    placed_for: Option<(u64, ToolSettings)>,
    drag: Option<Drag>,
    /// The press under way began on a handle, even if Esc has ended its drag.
    owns_press: bool,
    is_shown: bool,
}

impl Handles {
    /// Returns whether the press under way, or just released, is the gizmo's.
    pub fn update(
        &mut self,
        response: &Response,
        at: &Placement,
        workspace: &mut Workspace,
        world: &World,
        tools: &ToolSettings,
        is_free: bool,
    ) -> bool {
        let (pointer, held, is_escaped) =
            response.ctx.input(|input| (input.pointer.clone(), input.modifiers, input.key_pressed(Key::Escape)));
        self.owns_press &= !pointer.primary_pressed();
        if let Some(drag) = self.drag.as_mut().filter(|_| !is_escaped) {
            let position =
                pointer.latest_pos().filter(|now| drag.motion.is_some() || now.distance(drag.pressed_at) > CLICK_SLACK);
            let steps = tools.snapping(held.command);
            let motion =
                position.and_then(|now| self.gizmo.drag(at.to_view(now), steps.map(|steps| steps.angle.to_radians())));
            if let Some(motion) =
                motion.map(|motion| drag.tool.snapped(motion, steps)).filter(|motion| drag.motion != Some(*motion))
            {
                drag.motion = Some(motion);
                // An arrow keeps to its axis; the other handles may follow surfaces.
                let is_loose = tools.snaps_to_surfaces
                    && matches!(motion, Motion::Move(by) if by.cmpne(glam::Vec3::ZERO).bitmask().count_ones() > 1);
                let is_moved = |id| world.hierarchy.lineage(id).any(|id| self.movable.contains(&id));
                let screen = position.filter(|_| is_loose).map(|now| at.to_view(now));
                let surface = screen.and_then(|screen| {
                    super::hit_at(workspace, world, at, screen, is_moved)
                        .map(|hit| (crate::tools::landing_point(&at.eye, screen, Some(hit), steps), hit.normal))
                });
                workspace.gesture(response.id, &drag.label, |tx| match surface {
                    Some((point, normal)) => drag.tool.land(tx, point, normal, tools.follows_normal),
                    None => drag.tool.apply(tx, motion),
                });
            }
            if pointer.primary_down() {
                return true;
            }
            self.owns_press = drag.motion.is_some();
        }
        self.drag = None;

        let active = workspace.selection.active().unwrap_or_default();
        if self.placed_for.replace((world.revision, *tools)) != Some((world.revision, *tools)) {
            self.movable = world.tops.iter().copied().filter(|id| world.is_touchable(*id)).collect();
            self.frame = gizmo_frame(&workspace.document, world, &self.movable, active, tools);
        }
        let frame =
            self.frame.filter(|frame| at.eye.project(frame.origin).is_some() && !workspace.document.is_read_only());
        self.is_shown = frame.is_some() && !egui::DragAndDrop::has_any_payload(&response.ctx);
        let Some(frame) = frame else { return self.owns_press };
        let is_idle = !pointer.any_down() || pointer.primary_pressed();
        let hovering = pointer.latest_pos().filter(|_| response.hovered() && is_idle);
        let is_over = self.gizmo.place(
            &at.eye,
            response.ctx.pixels_per_point(),
            tools.mode,
            frame,
            hovering.map(|now| at.to_view(now)),
        );
        if let Some(pressed_at) =
            hovering.filter(|_| is_over && is_free && pointer.primary_pressed() && pointer.primary_down())
            && self.gizmo.grab(at.to_view(pressed_at))
        {
            let verb = match tools.mode {
                Mode::Move => "Move",
                Mode::Rotate => "Rotate",
                Mode::Scale => "Scale",
            };
            let tool = TransformDrag::new(&workspace.document, world, &self.movable, active, frame, tools);
            self.drag = Some(Drag {
                tool,
                label: step_label(verb, &workspace.document, &self.movable),
                pressed_at,
                motion: None,
            });
            self.owns_press = true;
        }
        self.owns_press
    }

    pub fn paint(&self, ui: &Ui, at: &Placement) {
        if self.is_shown {
            let mesh = self.gizmo.mesh(at.rect.min.to_vec2());
            // A dark edge keeps the handles clear against any picture.
            for offset in [vec2(1.0, 1.0), vec2(-1.0, -0.5)] {
                let mut edge = mesh.clone();
                edge.translate(offset);
                edge.vertices
                    .iter_mut()
                    .for_each(|vertex| vertex.color = Color32::from_black_alpha(vertex.color.a() / 2));
                ui.painter().add(edge);
            }
            ui.painter().add(mesh);
        }
        let Some(Drag { motion: Some(motion), tool, .. }) = &self.drag else { return };
        if let Motion::Move(offset) = motion {
            let Frame { origin, axes } = tool.frame();
            let trail =
                at.eye.project_line(origin, origin + axes * *offset).map(|ends| ends.map(|end| at.to_window(end)));
            ui.painter().extend(
                trail.into_iter().flat_map(|ends| egui::Shape::dashed_line(&ends, (1.0, Color32::WHITE), 4.0, 4.0)),
            );
        }
        let galley = ui.painter().layout_no_wrap(readout(*motion), theme::text_font(), Color32::WHITE);
        let near_pointer = ui.ctx().pointer_latest_pos().unwrap_or(at.rect.center()) + vec2(22.0, -22.0);
        let room = at.rect.shrink(14.0).with_max_x(at.rect.right() - galley.size().x - 14.0);
        let rect = Align2::LEFT_CENTER.anchor_size(near_pointer.min(room.max).max(room.min), galley.size());
        ui.painter().rect_filled(rect.expand2(vec2(8.0, 5.0)), 5.0, Color32::from_black_alpha(200));
        ui.painter().galley(rect.min, galley, Color32::WHITE);
        ui.ctx().accesskit_node_builder(ui.id().with("readout"), |node| node.set_label(readout(*motion)));
    }
}

fn readout(motion: Motion) -> String {
    let by_axis = |amounts: glam::Vec3, at_rest: f32| {
        let changed = ["X", "Y", "Z"].into_iter().zip(amounts.to_array()).filter(|(_, amount)| *amount != at_rest);
        changed.map(|(axis, amount)| format!("{axis} {}", number_text(amount.into()))).collect::<Vec<_>>().join("   ")
    };
    match motion {
        Motion::Move(glam::Vec3::ZERO) => "0 m".to_owned(),
        Motion::Move(offset) => format!("{} m", by_axis(offset, 0.0)),
        Motion::Turn { radians, .. } => format!("{}°", number_text(radians.to_degrees().into())),
        Motion::Scale(factors) if factors.min_element() == factors.max_element() => {
            format!("{}×", number_text(factors.x.into()))
        }
        Motion::Scale(factors) => format!("{}×", by_axis(factors, 1.0)),
    }
}
