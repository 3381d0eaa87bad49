//! The tools that take the place of selecting: blockout, the stamp and the ruler.

use egui::{Align2, Color32};
use engine_core::assets::AssetRef;
use engine_core::document::{Record, RecordId};
use engine_core::level::{Blockout, BlockoutShape, Transform};
use glam::{Quat, Vec2, Vec3};
use shell::Workspace;
use shell::widgets::number_text;

use super::context::{Pane, paint_lines, paint_tag};
use crate::commands::add_label;
use crate::ops::{Spot, create};
use crate::tools::{Tool, landing_point, nearest_vertex, snapped};

const MARK: Color32 = Color32::from_rgb(255, 226, 92);

/// The entity that a click would leave, named and placed among its siblings.
struct Ghost {
    id: RecordId,
    record: Record,
}

impl Ghost {
    fn new(pane: &Pane, workspace: &mut Workspace, record: Record) -> Option<Self> {
        let id = RecordId::random();
        workspace
            .document
            .preview(|tx| create::insert_as(tx, &pane.world.hierarchy, Spot::Inside(None), vec![(id, record)]))
            .map_err(|refusal| workspace.warn(refusal))
            .ok()?;
        Some(Self { id, record: workspace.document.record(id)?.clone() })
    }

    /// Shows it, or with `stays` adds it.
    fn put(&self, workspace: &mut Workspace, record: Record, stays: bool) {
        let label = add_label(std::slice::from_ref(&record));
        let is_shown = workspace.document.record(self.id) == Some(&record);
        let insert = |tx: &mut authoring::Transaction| {
            tx.insert(self.id, record);
            Ok(())
        };
        if stays {
            workspace.edit(&label, insert);
            workspace.selection.set([self.id]);
        } else if !is_shown {
            _ = workspace.document.preview(insert);
        }
    }
}

#[derive(Default)]
pub struct Making {
    ghost: Option<Ghost>,
    /// What the stamp shows, and its random turn and scale, each from −1 to 1.
    stamp: Option<(Vec<AssetRef>, Vec2)>,
    /// A blockout's first corner, and the second once the button is let go and the pointer sets the height.
    corners: Option<(Vec3, Option<Vec3>)>,
    measured: Option<[Vec3; 2]>,
    is_measuring: bool,
    cursor: Option<Vec3>,
    readout: String,
    tool: Tool,
}

impl Making {
    pub fn update(&mut self, pane: &Pane, workspace: &mut Workspace, is_free: bool) {
        let pointer = pane.pointer().filter(|_| is_free && pane.tools.tool != Tool::Select);
        if self.tool != pane.tools.tool
            || (self.ghost.is_some()
                && (!workspace.document.has_preview() || (pointer.is_none() && self.corners.is_none())))
        {
            if self.ghost.is_some() && workspace.document.has_preview() {
                workspace.document.cancel_gesture();
            }
            *self = Self { tool: pane.tools.tool, ..Self::default() };
            return pane.ui.request_repaint();
        }
        self.cursor = None;
        let Some(pointer) = pointer else { return };
        let ghost = self.ghost.as_ref().map(|it| it.id);
        let hit = pane.hit(workspace, pointer, |id| pane.world.hierarchy.lineage(id).any(|id| Some(id) == ghost));
        let point = landing_point(&pane.at.eye, pointer, hit, pane.steps());
        pane.ui.set_cursor_icon(egui::CursorIcon::Crosshair);
        match self.tool {
            Tool::Blockout(shape) => self.blockout(pane, workspace, shape, point, pointer),
            Tool::Stamp => self.stamp(pane, workspace, point, hit.map(|hit| hit.normal)),
            _ => {
                let vertex = hit
                    .and_then(|hit| nearest_vertex(pane.world, [hit.id], &pane.at.eye, pointer))
                    .filter(|(_, away)| *away < 10.0);
                let point = *self.cursor.insert(vertex.map_or(point, |(at, _)| at));
                self.is_measuring = (self.is_measuring || pane.is_pressed()) && pane.is_held();
                self.measured = self.measured.filter(|_| !pane.is_pressed());
                if self.is_measuring {
                    self.measured.get_or_insert([point; 2])[1] = point;
                }
            }
        }
    }

    fn stamp(&mut self, pane: &Pane, workspace: &mut Workspace, point: Vec3, normal: Option<Vec3>) {
        let chosen = workspace.chosen_assets();
        if self.ghost.is_none() || self.stamp.as_ref().is_none_or(|(assets, _)| *assets != chosen) {
            let records: Vec<_> =
                chosen.iter().filter_map(|asset| create::for_asset(&workspace.index(), asset)).collect();
            self.ghost = fastrand::choice(records).and_then(|record| Ghost::new(pane, workspace, record));
            self.stamp = Some((chosen, Vec2::new(fastrand::f32(), fastrand::f32()) * 2.0 - 1.0));
        }
        let (Some(ghost), Some((_, chance))) = (&self.ghost, &self.stamp) else { return };
        let (turn, size) = (chance.x * pane.tools.scatter[0], 1.0 + snapped(chance.y * pane.tools.scatter[1], 0.01));
        let (turn, own) = (
            snapped(turn, pane.steps().map_or(1.0, |it| it.angle)),
            ghost.record.component::<Transform>().unwrap_or_default(),
        );
        let tilt = normal
            .filter(|_| pane.tools.follows_normal)
            .map_or(Quat::IDENTITY, |normal| Quat::from_rotation_arc(Vec3::Y, normal));
        let placed = own
            .moved_to(point + own.position)
            .turned_to(tilt * Quat::from_rotation_y(turn.to_radians()))
            .scaled_to(Vec3::splat(size));
        ghost.put(workspace, ghost.record.with_component(&placed), pane.response.clicked());
        self.ghost.take_if(|_| pane.response.clicked());
    }

    fn blockout(&mut self, pane: &Pane, workspace: &mut Workspace, shape: BlockoutShape, point: Vec3, pointer: Vec2) {
        let (eye, step) = (&pane.at.eye, pane.steps().map_or(0.05, |it| it.grid));
        let (Some((first, second)), Some(ghost)) = (&mut self.corners, &self.ghost) else {
            self.cursor = Some(point);
            if pane.is_pressed() {
                let name = ["Box", "Ramp", "Stairs"][match shape {
                    BlockoutShape::Box => 0,
                    BlockoutShape::Ramp => 1,
                    BlockoutShape::Stairs { .. } => 2,
                }];
                (self.corners, self.ghost) =
                    (Some((point, None)), Ghost::new(pane, workspace, create::empty().with_name(name)));
            }
            return;
        };
        let (ray, is_second_step) = (eye.ray(pointer), second.is_some());
        let level = ray.distance_to_plane(*first, Vec3::Y).map_or(point, |distance| ray.at(distance));
        let far = second.unwrap_or(level.map(|it| snapped(it, step)).with_y(first.y));
        let facing =
            eye.forward().with_y(0.0).try_normalize().filter(|_| is_second_step && eye.forward().y.abs() < 0.99);
        let raised = facing
            .and_then(|facing| ray.distance_to_plane(far, facing))
            .map(|distance| snapped(ray.at(distance).y - first.y, step));
        let (reach, height) = (far - *first, raised.unwrap_or(0.0).max(step.min(0.25)));
        // A ramp or stairs rise the way the drag went.
        let is_across = shape != BlockoutShape::Box && reach.x.abs() > reach.z.abs();
        let turn = match shape {
            BlockoutShape::Box => 0.0,
            _ if is_across => -90_f32.copysign(reach.x),
            _ => 180.0 * f32::from(reach.z > 0.0),
        };
        let (wide, deep) = (reach.x.abs().max(step.min(0.25)), reach.z.abs().max(step.min(0.25)));
        let size = if is_across { Vec3::new(deep, height, wide) } else { Vec3::new(wide, height, deep) }
            .map(|it| (it * 1e3).round() / 1e3);
        let placed = Transform { rotation: Vec3::Y * turn, ..Transform::at(first.midpoint(far)) };
        let is_done = is_second_step && pane.is_pressed();
        ghost.put(
            workspace,
            ghost.record.with_component(&placed).with_component(&Blockout { shape, size, ..Blockout::default() }),
            is_done,
        );
        self.readout = format!("{} m", size.to_array().map(|it| number_text(it.into())).join(" × "));
        if is_done || (!pane.is_held() && reach == Vec3::ZERO) {
            workspace.document.cancel_gesture();
            *self = Self { tool: self.tool, ..Self::default() };
        } else if !pane.is_held() {
            *second = Some(far);
        }
    }

    pub fn paint(&self, pane: &Pane) {
        let dots = self.cursor.into_iter().chain(self.measured.into_iter().flatten());
        dots.filter_map(|at| pane.project(at))
            .for_each(|at| _ = pane.ui.painter().circle(at, 4.0, MARK, (1.0, Color32::BLACK)));
        if let Some([from, to]) = self.measured {
            paint_lines(pane.ui, pane.at, [[from, to]], 2.0, MARK);
            let [x, y, z, whole] =
                (to - from).abs().extend(from.distance(to)).to_array().map(|it| number_text(it.into()));
            pane.project(from.midpoint(to)).into_iter().for_each(|at| {
                paint_tag(
                    pane.ui,
                    at - egui::vec2(0.0, 12.0),
                    Align2::CENTER_BOTTOM,
                    &format!("{whole} m   (X {x}  Y {y}  Z {z})"),
                )
            });
        }
        let advice = match (self.tool, self.corners) {
            (Tool::Select, _) => return,
            (Tool::Blockout(_), None) => "Drag its floor on the grid or a surface",
            (Tool::Blockout(_), Some((_, None))) => &self.readout,
            (Tool::Blockout(_), _) => &format!("{}. Raise it, and click", self.readout),
            (Tool::Stamp, _) if self.ghost.is_none() && pane.pointer().is_some() => {
                "Select a model or a prefab in Assets"
            }
            (Tool::Stamp, _) => "Each click leaves what is selected in Assets",
            (Tool::Ruler, _) => "Drag between two points",
        };
        paint_tag(
            pane.ui,
            pane.at.rect.center_bottom() - egui::vec2(0.0, 14.0),
            Align2::CENTER_BOTTOM,
            &format!("{advice}. Esc ends"),
        );
    }
}
