//! Placing the points of a clip, and showing what it would do. The Clip command does it.

use std::rc::Rc;

use glam::{DVec3, Vec2};
use shell::{icons, named};

use super::following::offset_text;
use super::pick::{face_on_ray, place_near, plane_of_face, surface_hit};
use super::support::{SelectedBrushes, button, draw_face, edge_lines, start_snapping};
use crate::ops::brushes::clip::{Clip, ClipPoint, Kept};
use crate::ops::brushes::{PlacedBrush, bounds_of};
use crate::ops::{exact, rounded_to};
use crate::overlay::{Color, Overlay, Shape};
use crate::tools::select::SELECT;
use crate::tools::support::sketch::standing_point;
use crate::tools::support::work_plane::{WorkPlane, exact_grid, flat_axis};
use crate::tools::tool::{Button, Context, Drag, Input, Pointer, Reply, Tool, ToolEntry, ToolOption};

pub const CLIP: ToolEntry = ToolEntry {
    id: "clip",
    button: Some(Button {
        options: &[ToolOption::Choice {
            name: "What a clip keeps",
            choices: &[
                (icons::SQUARE_HALF, "Keep the larger side"),
                (icons::SQUARE_HALF_BOTTOM, "Keep the smaller side"),
                (icons::SQUARE_SPLIT_HORIZONTAL, "Keep both sides"),
            ],
            get: |settings| settings.brush.kept as usize,
            set: |settings, index| settings.brush.kept = Kept::ALL[index],
        }],
        ..button(named("clip_brushes", "Clip by points"), icons::KNIFE, "Shift+C")
    }),
    new: || Box::new(ClipTool::new()),
};

const MAX_POINTS: usize = 3;
const DROPPED_TINT: Color = Color::Rgba([70, 8, 8, 80]);
const DROPPED_EDGE: Color = Color::Rgba([255, 90, 80, 255]);

/// On the grid as it is seen along the axis nearest to the normal, and still on the face.
fn on_face(point: DVec3, normal: DVec3, step: f64) -> ClipPoint {
    let axis = normal.abs().max_position();
    let mut position = point.map(|metres| rounded_to(metres, step));
    position[axis] -= (position - point).dot(normal) / normal[axis];
    ClipPoint { position, through: normal }
}

/// On the selected brushes, or else on any surface or the ground. Their vertices come before the grid.
fn point_at(cx: &mut Context, input: &Input, brushes: &[PlacedBrush], pointer: Pointer) -> Option<ClipPoint> {
    let step = exact_grid(cx, input).unwrap_or(0.01);
    let solids: Vec<_> = brushes.iter().map(|brush| &brush.solid).collect();
    let snapped = if let Some(axis) = flat_axis(&input.camera) {
        let middle = bounds_of(solids.iter().copied()).center();
        let point = WorkPlane::along_axes(middle, axis, 1.0).point_under(pointer)?;
        ClipPoint { position: point.map(|metres| rounded_to(metres, step)), through: DVec3::AXES[axis] }
    } else if let Some(at) = face_on_ray(&solids, &input.camera, pointer) {
        on_face(at.point, solids[at.solid].faces()[at.face].plane.normal, step)
    } else {
        let hit = surface_hit(cx, pointer);
        match hit.and_then(|hit| plane_of_face(cx, &input.camera, pointer, hit)) {
            Some(plane) => on_face(plane.to_world(plane.anchor), plane.normal(), step),
            None => ClipPoint { position: standing_point(cx, input, pointer, hit, false), through: DVec3::Y },
        }
    };
    let vertices = solids.iter().flat_map(|solid| solid.vertices()).copied();
    let position = place_near(vertices, &input.camera, pointer.screen).unwrap_or(snapped.position);
    Some(ClipPoint { position, ..snapped })
}

struct ClipTool {
    select: Box<dyn Tool>,
    selected: SelectedBrushes,
    /// Where a click would put a point.
    cursor: Option<ClipPoint>,
    /// What `clip` was planned from.
    points: Vec<ClipPoint>,
    kept: Kept,
    clip: Option<Clip>,
}

impl ClipTool {
    fn new() -> Self {
        Self {
            select: (SELECT.new)(),
            selected: SelectedBrushes::default(),
            cursor: None,
            points: Vec::new(),
            kept: Kept::default(),
            clip: None,
        }
    }

    fn is_selecting(&self, input: &Input) -> bool {
        self.selected.brushes.is_empty() || input.modifiers.shift
    }

    /// A third point in the flat view that has the other two would give a plane that faces the camera.
    fn has_room_for_point(&self, input: &Input) -> bool {
        let sight = flat_axis(&input.camera).map(|axis| DVec3::AXES[axis]);
        let is_all_in_this_view = self.points.iter().all(|point| Some(point.through) == sight);
        self.points.len() < if is_all_in_this_view { MAX_POINTS - 1 } else { MAX_POINTS }
    }

    fn point_near(&self, input: &Input, screen: Vec2) -> Option<usize> {
        let place = place_near(self.points.iter().map(|point| point.position), &input.camera, screen)?;
        self.points.iter().position(|point| point.position == place)
    }

    fn hint(&self) -> &'static str {
        match self.points.len() {
            _ if self.selected.brushes.is_empty() => "Select the brushes to clip. Esc ends",
            _ if self.clip.is_some() => "{apply_clip} clips off what is red. {switch_clip_side} keeps another side",
            0 | 1 => "Drag a line across the brushes, or click two or three points. Esc ends",
            _ => "The plane misses the brushes. Drag a point, or take it back with Esc",
        }
    }
}

fn draw_clip(clip: &Clip, overlay: &mut Overlay) {
    for dropped in clip.brushes.iter().filter_map(|clipped| clipped.dropped.as_ref()) {
        let corners = |face| dropped.corners(face).map(|corner| corner.as_vec3()).collect();
        let faces = 0..dropped.faces().len();
        overlay.extend(faces.map(|face| Shape::Polygon { corners: corners(face), color: DROPPED_TINT }));
        overlay.push(Shape::Lines { segments: edge_lines(dropped), width: 1.5, color: DROPPED_EDGE });
    }
    for kept in clip.brushes.iter().filter_map(|clipped| clipped.kept.first()) {
        let is_new = |plane| clip.plane.coincides(&plane) || clip.plane.flipped().coincides(&plane);
        if let Some(face) = kept.planes().position(is_new) {
            draw_face(kept, face, overlay);
        }
    }
}

impl Tool for ClipTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        start_snapping(cx);
        let has_new_brushes = self.selected.update(cx);
        if has_new_brushes || self.points != cx.memory.clip_points || self.kept != cx.settings.brush.kept {
            self.points = cx.memory.clip_points.clone();
            self.kept = cx.settings.brush.kept;
            self.clip = Clip::plan(&self.selected.brushes, &self.points, self.kept).ok().flatten();
        }
        let can_add = !self.is_selecting(input) && !input.is_dragging && self.has_room_for_point(input);
        let pointer = if can_add { input.free_pointer() } else { None };
        self.cursor = pointer.and_then(|pointer| point_at(cx, input, &self.selected.brushes, pointer));
    }

    fn start_drag(&mut self, cx: &mut Context, input: &Input, origin: Vec2) -> Reply {
        if self.is_selecting(input) || input.free_pointer().is_none() {
            return self.select.start_drag(cx, input, origin);
        }
        let brushes = self.selected.brushes.clone();
        let index = match self.point_near(input, origin) {
            Some(index) => index,
            None => {
                let Some(first) = point_at(cx, input, &brushes, Pointer::at(&input.camera, origin)) else {
                    return Reply::Taken;
                };
                cx.memory.clip_points = vec![first; 2];
                1
            }
        };
        let from = cx.memory.clip_points[index.saturating_sub(1)].position;
        Reply::Drag(Box::new(PointDrag { brushes, index, from, offset: DVec3::ZERO, before: self.points.clone() }))
    }

    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        if self.is_selecting(input) {
            return self.select.click(cx, input);
        }
        let points = &mut cx.memory.clip_points;
        points.extend(self.cursor.filter(|new| self.points.iter().all(|old| old.position != new.position)));
        Reply::Taken
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if let Some(clip) = &self.clip {
            draw_clip(clip, overlay);
        }
        let places: Vec<_> = self.points.iter().map(|point| point.position.as_vec3()).collect();
        overlay.extend(places.windows(2).map(|ends| Shape::Trail([ends[0], ends[1]])));
        let hovered = input.free_pointer().and_then(|pointer| self.point_near(input, pointer.screen));
        for (index, position) in places.into_iter().enumerate() {
            overlay.push(Shape::Handle { position, is_lit: hovered == Some(index), adds: false });
        }
        if let Some(cursor) = self.cursor {
            overlay.extend([Shape::Crosshair, Shape::Marker(cursor.position.as_vec3())]);
        }
        overlay.push(Shape::Hint(self.hint().into()));
    }

    fn deactivate(&mut self, cx: &mut Context) {
        cx.memory.clip_points.clear();
    }
}

struct PointDrag {
    brushes: Rc<[PlacedBrush]>,
    index: usize,
    /// What the readout and typed numbers count from: the point before it, or where the first one was.
    from: DVec3,
    offset: DVec3,
    before: Vec<ClipPoint>,
}

impl Drag for PointDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(mut point) = input.pointer.and_then(|pointer| point_at(cx, input, &self.brushes, pointer)) else {
            return;
        };
        let direction = (point.position - self.from).as_vec3().normalize_or_zero();
        if let Some(typed) = input.typed.offset(direction) {
            point.position = self.from + DVec3::from_array(typed.to_array().map(exact));
        }
        self.offset = point.position - self.from;
        if let Some(moved) = cx.memory.clip_points.get_mut(self.index) {
            *moved = point;
        }
    }

    fn cancel(&mut self, cx: &mut Context) {
        cx.memory.clip_points = std::mem::take(&mut self.before);
    }

    fn draw(&self, overlay: &mut Overlay) {
        overlay.push(Shape::Readout(offset_text(self.offset.map(|metres| rounded_to(metres, 1e-5)))));
    }
}
