//! The tools that take the place of selecting: blockout, the stamp and the ruler.

use egui::{Align2, Color32};
use engine_core::document::{Record, RecordId};
use engine_core::level::{Blockout, BlockoutShape, Transform};
use glam::{IVec2, Vec2, Vec3};
use shell::Workspace;
use shell::widgets::number_text;

use super::context::{Pane, paint_lines, paint_tag};
use crate::commands::add_label;
use crate::ops::{Names, Spot, create};
use crate::tools::{StampAnchor, Tool, landing_point, nearest_vertex, snapped};

const MARK: Color32 = Color32::from_rgb(255, 226, 92);

/// What a click would leave. The first entity has `id`.
struct Ghost {
    id: RecordId,
    order: String,
    shown: Vec<Record>,
}

impl Ghost {
    fn new(pane: &Pane, workspace: &mut Workspace, record: Record) -> Option<Self> {
        let id = RecordId::random();
        workspace
            .document
            .preview(|tx| create::insert_as(tx, &pane.world.hierarchy, Spot::Inside(None), vec![(id, record)]))
            .map_err(|refusal| workspace.warn(refusal))
            .ok()?;
        Some(Self { id, order: workspace.document.record(id)?.order().to_owned(), shown: Vec::new() })
    }

    /// Shows these in its place, or with `stays` adds them.
    fn put(&mut self, pane: &Pane, workspace: &mut Workspace, records: Vec<Record>, stays: bool) {
        let nth = |number: usize| {
            if number == 0 { self.id } else { RecordId::derived(format!("{}/{number}", self.id).as_bytes()) }
        };
        let insert = |tx: &mut authoring::Transaction| {
            let (mut names, keys) = (Names::default(), authoring::order::sequence(&self.order, records.len()));
            for (number, (record, key)) in records.iter().zip(keys).enumerate() {
                // Numbering looks at every sibling, which is too much for each move of the pointer.
                let name = if stays {
                    names.fresh(tx.document(), &pane.world.hierarchy, None, record.name())
                } else {
                    record.name().to_owned()
                };
                tx.insert(nth(number), record.with_name(&name).with_place(None, &key));
            }
            Ok(())
        };
        if stays {
            workspace.edit(&add_label(&records), insert);
            workspace.selection.set((0..records.len()).map(nth));
        } else if self.shown != records {
            _ = workspace.document.preview(insert);
            self.shown = records;
        }
    }
}

#[derive(Default)]
pub struct Making {
    ghost: Option<Ghost>,
    /// The seed of the stamp's random choices, and where its drag began.
    seed: u64,
    footing: Option<StampAnchor>,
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
            Tool::Stamp => self.stamp(
                pane,
                workspace,
                StampAnchor { point, normal: hit.map(|hit| hit.normal), pitch: Vec3::ONE },
                pointer,
            ),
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

    fn stamp(&mut self, pane: &Pane, workspace: &mut Workspace, here: StampAnchor, pointer: Vec2) {
        let choices: Vec<_> =
            workspace.chosen_assets().iter().filter_map(|asset| create::for_asset(&workspace.index(), asset)).collect();
        if self.ghost.is_none() && !choices.is_empty() {
            (self.ghost, self.seed) = (Ghost::new(pane, workspace, create::empty()), fastrand::u64(..));
        }
        let Some(ghost) = &mut self.ghost else { return };
        if pane.is_pressed() {
            self.footing = Some(here.spaced(pane.world.bounds(&[ghost.id]).size(), pane.steps().map(|it| it.grid)));
        }
        let (footing, ray, is_done) =
            (self.footing.unwrap_or(here), pane.at.eye.ray(pointer), self.footing.is_some() && !pane.is_held());
        let reached = ray
            .distance_to_plane(footing.point, Vec3::Y)
            .filter(|_| pane.response.dragged() || pane.response.drag_stopped());
        let far = reached.map_or(IVec2::ZERO, |distance| footing.cell_of(ray.at(distance)));
        ghost.put(pane, workspace, footing.pieces(&choices, far, self.seed, pane.tools), is_done);
        if is_done {
            (self.ghost, self.footing) = (None, None);
        }
    }

    fn blockout(&mut self, pane: &Pane, workspace: &mut Workspace, shape: BlockoutShape, point: Vec3, pointer: Vec2) {
        let name = match shape {
            BlockoutShape::Box => "Box",
            BlockoutShape::Ramp => "Ramp",
            BlockoutShape::Stairs { .. } => "Stairs",
        };
        let (eye, step) = (&pane.at.eye, pane.steps().map_or(0.05, |it| it.grid));
        let (Some((first, second)), Some(ghost)) = (&mut self.corners, &mut self.ghost) else {
            self.cursor = Some(point);
            if pane.is_pressed() {
                (self.corners, self.ghost) = (Some((point, None)), Ghost::new(pane, workspace, create::empty()));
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
        let record = create::empty().with_name(name).with_component(&placed);
        ghost.put(
            pane,
            workspace,
            vec![record.with_component(&Blockout { shape, size, ..Blockout::default() })],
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
            (_, None) if !super::context::is_roomy(pane.at) => return,
            (Tool::Blockout(_), None) => "Drag its floor on the grid or a surface",
            (Tool::Blockout(_), Some((_, None))) => &self.readout,
            (Tool::Blockout(_), _) => &format!("{}. Raise it, and click", self.readout),
            (Tool::Stamp, _) if self.ghost.is_none() && pane.pointer().is_some() => {
                "Select a model or a prefab in Assets"
            }
            (Tool::Stamp, _) => "Click for one, or drag for a row or a floor. Q turns",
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
