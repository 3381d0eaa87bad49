//! Dragging grips, and snapping one vertex to another.

use egui::{Color32, Key, Pos2};
use glam::{Quat, Vec2, Vec3};
use shell::Workspace;
use viewport::gizmo::{Frame, Motion};

use super::context::Pane;
use crate::commands::step_label;
use crate::tools::{DragPoint, ToolSettings, TransformDrag, grips_of, nearest_vertex};

/// How near the pointer has to be, in points.
const GRIP_REACH: f32 = 9.0;
const VERTEX_REACH: f32 = 28.0;
const HOT: Color32 = Color32::from_rgb(255, 226, 92);

#[derive(Default)]
pub struct Gripping {
    held: Option<(DragPoint, Vec2)>,
    /// The drag, and the vertex that leads it.
    snapping: Option<(TransformDrag, Vec3)>,
    /// Each dot, whether it is under the pointer, and whether it adds a point.
    dots: Vec<(Pos2, bool, bool)>,
    pub owns_press: bool,
}

impl Gripping {
    /// Returns whether the pointer is this tool's.
    pub fn update(&mut self, pane: &Pane, workspace: &mut Workspace, is_free: bool) -> bool {
        self.dots.clear();
        self.owns_press &= !pane.ui.input(|input| input.pointer.any_pressed());
        let holds_v = pane.ui.input(|input| input.key_down(Key::V) && !input.modifiers.command)
            && !pane.ui.ctx().text_edit_focused();
        let is_hot = if holds_v || self.snapping.is_some() {
            self.vertices(pane, workspace)
        } else {
            self.grips(pane, workspace, is_free)
        };
        is_hot || self.owns_press
    }

    fn grips(&mut self, pane: &Pane, workspace: &mut Workspace, is_free: bool) -> bool {
        let active =
            workspace.selection.active().filter(|id| workspace.selection.len() == 1 && pane.world.is_touchable(*id));
        let all = active
            .map(|id| grips_of(&workspace.document, id, pane.world.hierarchy.world_from_local(id)))
            .unwrap_or_default();
        let away = |grip: &DragPoint| {
            Some(pane.at.eye.project(grip.position())?.distance(pane.pointer()?)).filter(|away| *away < GRIP_REACH)
        };
        let hot = all
            .iter()
            .enumerate()
            .filter_map(|(at, grip)| Some((at, away(grip)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(at, _)| at)
            .filter(|_| is_free);
        self.dots.extend(
            all.iter()
                .enumerate()
                .filter_map(|(at, grip)| Some((pane.project(grip.position())?, hot == Some(at), grip.adds()))),
        );
        if let Some((grip, pointer)) = hot.map(|at| &all[at]).zip(pane.pointer()) {
            if pane.is_pressed() {
                (self.held, self.owns_press) = (Some((grip.clone(), pointer)), true);
            } else if let Some(removal) = grip.removal().filter(|_| pane.response.secondary_clicked()) {
                workspace.edit("Remove a point", removal);
                self.owns_press = true;
            }
        }
        self.held = self.held.take().filter(|_| pane.is_held());
        if let Some(((grip, pressed_at), pointer)) =
            self.held.as_ref().zip(pane.pointer()).filter(|((grip, from), to)| grip.adds() || from != to)
        {
            let to = grip.follow(
                &pane.at.eye,
                pointer,
                pane.ui.input(|input| input.modifiers.shift),
                pane.steps().map(|it| it.grid),
            );
            let to = to.filter(|_| *pressed_at != pointer).unwrap_or(grip.position());
            workspace.gesture(pane.response.id, if grip.adds() { "Add a point" } else { "Drag a handle" }, |tx| {
                grip.apply(tx, to)
            });
        }
        hot.is_some() && !pane.ui.input(|input| input.pointer.primary_down())
    }

    fn vertices(&mut self, pane: &Pane, workspace: &mut Workspace) -> bool {
        let (world, Some(pointer)) = (pane.world, pane.pointer()) else { return false };
        let tops: Vec<_> = world.tops.iter().copied().filter(|id| world.is_touchable(*id)).collect();
        self.snapping = self.snapping.take().filter(|_| pane.is_held());
        let vertex = if let Some((drag, from)) = &self.snapping {
            let is_other = |id| {
                workspace.document.record(id).is_some()
                    && !world.hierarchy.lineage(id).any(|id| workspace.selection.contains(id))
            };
            let near = workspace.renderer.pick_area(
                &world.level.scene,
                &pane.at.eye,
                pane.at.pixels,
                [pointer - VERTEX_REACH, pointer + VERTEX_REACH],
                is_other,
            );
            let target = nearest_vertex(world, near.unwrap_or_default(), &pane.at.eye, pointer)
                .filter(|(_, away)| *away < 2.0 * VERTEX_REACH);
            let to = target.map_or_else(|| pane.at.eye.unproject(pointer, pane.at.eye.depth_of(*from)), |(at, _)| at);
            workspace.gesture(pane.response.id, &step_label("Snap", &workspace.document, &tops), |tx| {
                drag.apply(tx, Motion::Move(to - from))
            });
            target
        } else {
            let own = nearest_vertex(world, world.hierarchy.with_descendants(&tops), &pane.at.eye, pointer);
            if let Some((origin, _)) = own.filter(|_| pane.is_pressed()) {
                let drag = TransformDrag::new(
                    &workspace.document,
                    world,
                    &tops,
                    tops[0],
                    Frame { origin, axes: Quat::IDENTITY },
                    &ToolSettings::default(),
                );
                (self.snapping, self.owns_press) = (Some((drag, origin)), true);
            }
            own
        };
        self.dots.extend(vertex.and_then(|(at, _)| pane.project(at)).map(|at| (at, true, false)));
        !tops.is_empty()
    }

    pub fn paint(&self, ui: &egui::Ui) {
        for &(at, is_hot, adds) in &self.dots {
            let color = if is_hot { HOT } else { Color32::WHITE };
            ui.painter().circle(
                at,
                if is_hot { 6.0 } else { 4.5 },
                if adds { Color32::from_black_alpha(170) } else { color },
                (1.0, if adds { color } else { Color32::BLACK }),
            );
            [egui::vec2(2.5, 0.0), egui::vec2(0.0, 2.5)]
                .into_iter()
                .filter(|_| adds)
                .for_each(|arm| _ = ui.painter().line_segment([at - arm, at + arm], (1.0, color)));
        }
    }
}
