//! Bevelling the selected edges by a drag.

use std::rc::Rc;

use glam::DVec3;
use shell::{icons, named};

use super::following::{Progress, metres_text, show_reshaped, snapped_move};
use super::support::button;
use super::vertices::{Grip, VertexTool};
use crate::ops::brushes::PlacedBrush;
use crate::ops::brushes::vertices::{VertexSet, bevelled, edges_among};
use crate::ops::exact;
use crate::overlay::Overlay;
use crate::tools::support::metres_per_point;
use crate::tools::support::work_plane::exact_grid;
use crate::tools::tool::{Button, Context, Drag, Input, ToolEntry, ToolOption};

pub const BEVEL: ToolEntry = ToolEntry {
    id: "bevel",
    button: Some(Button {
        options: &[ToolOption::Count {
            label: "Segments",
            name: "How many faces round a bevelled edge",
            range: [1, 32],
            value: |settings| &mut settings.brush.bevel_segments,
        }],
        ..button(named("bevel_edges", "Bevel edges"), icons::OCTAGON, "Ctrl+B")
    }),
    new: || Box::new(VertexTool::new("Drag away from an edge. Shift+click or a box selects several", BevelDrag::begin)),
};

struct BevelDrag {
    brushes: Rc<[PlacedBrush]>,
    /// The ends of the edges.
    ends: VertexSet,
    grip: Grip,
    /// Along X, the width.
    progress: Progress,
}

impl BevelDrag {
    /// A vertex alone stands for all the edges that meet in it.
    fn begin(cx: &mut Context, _: &Input, brushes: Rc<[PlacedBrush]>, grip: Grip) -> Box<dyn Drag> {
        let chosen = &cx.memory.vertices;
        let mut ends = chosen.clone();
        if brushes.iter().all(|brush| edges_among(&brush.solid, chosen).is_empty()) {
            for PlacedBrush { solid, .. } in brushes.iter() {
                let edges = solid.edges().into_iter().map(|edge| edge.vertices.map(|end| solid.vertices()[end]));
                ends.extend(edges.filter(|edge| edge.iter().any(|end| chosen.contains(*end))).flatten());
            }
        }
        Box::new(Self { brushes, ends, grip, progress: Progress::default() })
    }
}

impl Drag for BevelDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(pointer) = input.pointer else { return };
        let grid = exact_grid(cx, input);
        let snapped = |width: DVec3| DVec3::X * snapped_move(0.0, width.x, grid);
        let points = pointer.screen.distance(self.grip.pressed_at.screen);
        let dragged = points * metres_per_point(&input.camera, self.grip.point.as_vec3());
        let wanted = match input.typed.number() {
            Some(typed) => DVec3::X * exact(typed).abs(),
            None => snapped(DVec3::X * f64::from(dragged)),
        };
        let segments = cx.settings.brush.bevel_segments as usize;
        let attempt = |width: DVec3| bevelled(&self.brushes, &self.ends, width.x, segments);
        if let Some(reshaped) = self.progress.advance(wanted, snapped, attempt) {
            show_reshaped(cx, "Bevel", &reshaped);
        }
    }

    fn draw(&self, overlay: &mut Overlay) {
        self.progress.draw(metres_text(self.progress.reached.x), "Type the width", overlay);
    }
}
