//! Selecting and dragging the vertices of the selected brushes. An edge is its two vertices.

use std::rc::Rc;

use glam::{DVec3, Vec2};
use shell::{icons, named};
use viewport::CameraView;

use super::following::{Progress, Travel, offset_text, show_reshaped, snapped_offset};
use super::pick::{edge_near, place_near};
use super::support::{SelectedBrushes, button, start_snapping};
use crate::ops::brushes::PlacedBrush;
use crate::ops::brushes::vertices::{self, VertexSet};
use crate::ops::exact;
use crate::overlay::{Color, Overlay, Shape};
use crate::tools::select::SELECT;
use crate::tools::support::work_plane::flat_axis;
use crate::tools::tool::{Context, Drag, DragEnd, Input, Modifiers, Pointer, Reply, Tool, ToolEntry};

pub const VERTICES: ToolEntry = ToolEntry {
    id: "vertices",
    button: Some(button(named("edit_vertices", "Edit vertices and edges"), icons::VECTOR_THREE, "Shift+V")),
    new: || Box::new(VertexTool::new(HINT, VertexDrag::begin)),
};

const HINT: &str = "Drag a vertex or an edge, or a box around several. Ctrl+drag on an edge adds a vertex";
/// With more in view, only those that are selected get a dot.
const MAX_DOTS: usize = 4000;

/// A vertex or an edge under the pointer.
#[derive(Clone)]
pub struct Grip {
    /// Its vertices, with those behind them in a flat view.
    pub vertices: VertexSet,
    /// The point that is held.
    pub point: DVec3,
    /// The vertex, or an end of the edge.
    pub corner: DVec3,
    pub is_edge: bool,
    pub pressed_at: Pointer,
}

/// Starts a drag of the selected brushes' vertices.
pub type BeginDrag = fn(&mut Context, &Input, Rc<[PlacedBrush]>, Grip) -> Box<dyn Drag>;

/// It selects. What a drag does is left to `begin_drag`.
pub struct VertexTool {
    hint: &'static str,
    begin_drag: BeginDrag,
    select: Box<dyn Tool>,
    selected: SelectedBrushes,
    all: VertexSet,
    /// A copy of the tools' memory, to draw.
    chosen: VertexSet,
    hovered: Option<Grip>,
}

impl VertexTool {
    pub fn new(hint: &'static str, begin_drag: BeginDrag) -> Self {
        Self {
            hint,
            begin_drag,
            select: (SELECT.new)(),
            selected: SelectedBrushes::default(),
            all: VertexSet::default(),
            chosen: VertexSet::default(),
            hovered: None,
        }
    }

    fn grip_at(&self, camera: &CameraView, pointer: Pointer) -> Option<Grip> {
        let vertex = place_near(self.all.places().iter().copied(), camera, pointer.screen);
        let (point, ends) = match vertex {
            Some(vertex) => (vertex, [vertex; 2]),
            None => {
                let solids: Vec<_> = self.selected.brushes.iter().map(|brush| &brush.solid).collect();
                edge_near(&solids, camera, pointer, |_, _| true).map(|at| (at.point, at.ends))?
            }
        };
        let seen = flat_axis(camera).map_or(DVec3::ONE, |axis| DVec3::ONE - DVec3::AXES[axis]);
        let looks_like_end = |place: &DVec3| ends.iter().any(|end| ((place - end) * seen).length() < 1e-4);
        let vertices = self.all.places().iter().copied().filter(looks_like_end).collect();
        Some(Grip { vertices, point, corner: ends[0], is_edge: vertex.is_none(), pressed_at: pointer })
    }

    fn draw_edges_among(&self, vertices: &VertexSet, overlay: &mut Overlay) {
        let mut segments = Vec::new();
        for PlacedBrush { solid, .. } in self.selected.brushes.iter() {
            let edges = vertices::edges_among(solid, vertices).into_iter();
            segments.extend(edges.map(|ends| ends.map(|end| solid.vertices()[end].as_vec3())));
        }
        overlay.push(Shape::Lines { segments, width: 2.5, color: Color::Tool });
    }
}

fn choose(chosen: &mut VertexSet, found: &VertexSet, held: Modifiers) {
    if held.ctrl && found.is_within(chosen) {
        return chosen.retain(|place| !found.contains(place));
    }
    if !held.ctrl && !held.shift {
        *chosen = VertexSet::default();
    }
    chosen.extend(found.places().iter().copied());
}

impl Tool for VertexTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        start_snapping(cx);
        if self.selected.update(cx) {
            self.all = VertexSet::of_brushes(&self.selected.brushes);
        }
        if !input.is_button_held && !cx.memory.vertices.is_within(&self.all) {
            cx.memory.vertices.retain(|place| self.all.contains(place));
        }
        self.chosen = cx.memory.vertices.clone();
        let pointer = if input.is_button_held { None } else { input.free_pointer() };
        self.hovered = pointer.and_then(|pointer| self.grip_at(&input.camera, pointer));
    }

    fn start_drag(&mut self, cx: &mut Context, input: &Input, origin: Vec2) -> Reply {
        if self.all.is_empty() || input.free_pointer().is_none() {
            return self.select.start_drag(cx, input, origin);
        }
        let Some(grip) = self.grip_at(&input.camera, Pointer::at(&input.camera, origin)) else {
            return Reply::Drag(Box::new(BoxDrag { all: self.all.clone(), corners: [origin; 2] }));
        };
        if !grip.vertices.is_within(&cx.memory.vertices) {
            cx.memory.vertices = grip.vertices.clone();
        }
        Reply::Drag((self.begin_drag)(cx, input, self.selected.brushes.clone(), grip))
    }

    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let adds = input.modifiers.shift || input.modifiers.ctrl;
        match input.free_pointer().and_then(|pointer| self.grip_at(&input.camera, pointer)) {
            Some(grip) => choose(&mut cx.memory.vertices, &grip.vertices, input.modifiers),
            None if adds || cx.memory.vertices.is_empty() => return self.select.click(cx, input),
            None => cx.memory.vertices = VertexSet::default(),
        }
        Reply::Taken
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        let hovered = self.hovered.as_ref().map(|grip| &grip.vertices);
        for vertices in [&self.chosen].into_iter().chain(hovered).filter(|vertices| !vertices.is_empty()) {
            self.draw_edges_among(vertices, overlay);
        }
        let is_lit = |place: DVec3| self.chosen.contains(place) || hovered.is_some_and(|it| it.contains(place));
        let (lit, others): (Vec<_>, Vec<_>) = self.all.places().iter().partition(|place| is_lit(**place));
        for (places, is_lit) in [(others, false), (lit, true)] {
            let dots = places.into_iter().take(MAX_DOTS);
            overlay.extend(dots.map(|place: &DVec3| Shape::Handle { position: place.as_vec3(), is_lit, adds: false }));
        }
        if !input.is_dragging {
            let hint = if self.all.is_empty() { "Select the brushes first" } else { self.hint };
            overlay.push(Shape::Hint(format!("{hint}. Esc ends")));
        }
    }
}

struct BoxDrag {
    all: VertexSet,
    corners: [Vec2; 2],
}

impl Drag for BoxDrag {
    fn update(&mut self, _: &mut Context, input: &Input) {
        if let Some(pointer) = input.pointer {
            self.corners[1] = pointer.screen;
        }
    }

    fn end(&mut self, cx: &mut Context, input: &Input) -> DragEnd {
        let [from, to] = self.corners;
        let is_inside = |screen: Vec2| screen.clamp(from.min(to), from.max(to)) == screen;
        self.all.retain(|place| input.camera.project(place.as_vec3()).is_some_and(is_inside));
        choose(&mut cx.memory.vertices, &self.all, input.modifiers);
        DragEnd::Done
    }

    fn draw(&self, overlay: &mut Overlay) {
        overlay.push(Shape::SelectionBox(self.corners));
    }
}

struct VertexDrag {
    brushes: Rc<[PlacedBrush]>,
    /// As they were selected at the start.
    moved: VertexSet,
    /// Those that a vertex can be welded to.
    others: VertexSet,
    grip: Grip,
    /// It pulls a new vertex out of the middle of the edge.
    adds: bool,
    travel: Travel,
    progress: Progress,
}

impl VertexDrag {
    fn begin(cx: &mut Context, input: &Input, brushes: Rc<[PlacedBrush]>, mut grip: Grip) -> Box<dyn Drag> {
        let adds = grip.is_edge && input.modifiers.ctrl;
        let moved = if adds { grip.vertices.clone() } else { cx.memory.vertices.clone() };
        let mut others = VertexSet::of_brushes(&brushes);
        others.retain(|place| !moved.contains(place));
        let travel = Travel::in_view(input, grip.pressed_at, grip.point.as_vec3());
        if adds {
            grip.corner = grip.point;
        }
        Box::new(Self { brushes, moved, others, grip, adds, travel, progress: Progress::default() })
    }

    /// The way to another vertex under the pointer. It has to be near where the drag has come, or snapping vertices on.
    fn way_to_other(&self, input: &Input, dragged: DVec3) -> Option<DVec3> {
        if self.grip.is_edge {
            return None;
        }
        let is_free = dragged.abs().cmpgt(DVec3::splat(1e-5));
        let is_in_reach = |place: &DVec3| {
            let off_course = DVec3::select(is_free, DVec3::ZERO, place - self.grip.corner);
            input.modifiers.vertex_snap || off_course.length() < 1e-4
        };
        let candidates = self.others.places().iter().copied().filter(is_in_reach);
        Some(place_near(candidates, &input.camera, input.pointer?.screen)? - self.grip.corner)
    }
}

impl Drag for VertexDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        // Ctrl has asked for the new vertex, and so does not invert snapping too.
        let grid = cx.settings.snapping(input.modifiers.ctrl && !self.adds).map(|steps| exact(steps.grid));
        let corner = self.grip.corner;
        let dragged = self.travel.dragged(input);
        let snapped = |offset: DVec3| match grid {
            Some(grid) if self.adds => ((corner + offset) / grid).round() * grid - corner,
            _ => snapped_offset(corner, offset, grid),
        };
        let wanted = self.travel.typed(input).or_else(|| self.way_to_other(input, dragged));
        let attempt = |offset: DVec3| {
            if self.adds {
                return vertices::with_vertex(&self.brushes, &self.moved, corner + offset);
            }
            vertices::moved(&self.brushes, &self.moved, |place| place + offset)
        };
        let Some(reshaped) = self.progress.advance(wanted.unwrap_or(snapped(dragged)), snapped, attempt) else {
            return;
        };
        let offset = self.progress.reached;
        show_reshaped(cx, if self.adds { "Add a vertex" } else { "Move vertices" }, &reshaped);
        cx.memory.vertices =
            if self.adds { VertexSet::from_iter([corner + offset]) } else { self.moved.mapped(|place| place + offset) };
    }

    fn cancel(&mut self, cx: &mut Context) {
        cx.host.document_mut().cancel_gesture();
        cx.memory.vertices = self.moved.clone();
    }

    fn draw(&self, overlay: &mut Overlay) {
        let offset = self.progress.reached;
        overlay.push(Shape::Trail([self.grip.point, self.grip.point + offset].map(|end| end.as_vec3())));
        let hint = "Shift goes up and down. Type a number, with X, Y or Z for the axis";
        self.progress.draw(offset_text(offset), hint, overlay);
    }
}
