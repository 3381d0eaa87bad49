//! What the brush tools share: their buttons, the selected brushes, and how those are drawn.

use std::rc::Rc;

use engine_core::document::{Document, RecordId};
use glam::Vec3;

use crate::ops::brushes::{PlacedBrush, WorldSolid};
use crate::overlay::{Color, Overlay, Shape};
use crate::scene::World;
use crate::tools::tool::{Button, Context};

/// With more entities selected than this, their edges would only be clutter.
const MAX_WITH_EDGES: usize = 512;
const FACE_TINT: Color = Color::Rgba([56, 50, 20, 56]);

/// In the Brush menu, and not in the toolbar.
pub const fn button(name: shell::ActionName, icon: &'static str, shortcut: &'static str) -> Button {
    Button { menu: "Brush", is_in_toolbar: false, ..Button::new(name, icon, shortcut) }
}

/// Brushes belong on the grid. So the first use of a brush tool switches snapping on, and it is the user's from then on.
pub fn start_snapping(cx: &mut Context) {
    if !std::mem::replace(&mut cx.settings.brush.has_been_used, true) {
        cx.settings.snaps = true;
    }
}

/// The brushes in the selection and below it that are neither hidden nor locked, in tree order.
pub fn selected_brushes(document: &Document, world: &World) -> Vec<PlacedBrush> {
    let below = world.hierarchy.with_descendants(&world.tops).into_iter();
    PlacedBrush::all(document, &world.hierarchy, below.filter(|id| world.is_touchable(*id)))
}

/// The edges of the brushes in the selection and below it.
pub fn selected_edges(world: &World) -> Option<Shape> {
    let mut waiting: Vec<RecordId> = world.tops.iter().copied().take(MAX_WITH_EDGES + 1).collect();
    let mut next = 0;
    while next < waiting.len() && waiting.len() <= MAX_WITH_EDGES {
        waiting.extend(world.hierarchy.children(Some(waiting[next])).take(MAX_WITH_EDGES));
        next += 1;
    }
    if waiting.len() > MAX_WITH_EDGES {
        return None;
    }
    waiting.retain(|id| !world.is_hidden(*id));
    let solids = waiting.into_iter().filter_map(|id| world.level.brushes().solid(id));
    let height = world.marks.section().unwrap_or(f32::INFINITY);
    let segments: Vec<_> = solids.flat_map(|solid| edge_lines(&solid)).filter_map(|line| below(line, height)).collect();
    (!segments.is_empty()).then_some(Shape::Lines { segments, width: 1.25, color: Color::Selection })
}

/// What a section at `height` leaves of a line.
fn below([a, b]: [Vec3; 2], height: f32) -> Option<[Vec3; 2]> {
    let [low, high] = if a.y <= b.y { [a, b] } else { [b, a] };
    let share = if high.y > height { (height - low.y) / (high.y - low.y) } else { 1.0 };
    (low.y <= height).then(|| [low, low.lerp(high, share)])
}

/// [`selected_brushes`], kept from frame to frame.
#[derive(Default)]
pub struct SelectedBrushes {
    revision: Option<u64>,
    pub brushes: Rc<[PlacedBrush]>,
}

impl SelectedBrushes {
    /// Returns whether they may have changed.
    pub fn update(&mut self, cx: &Context) -> bool {
        let is_stale = self.revision.replace(cx.world.revision) != Some(cx.world.revision);
        if is_stale {
            self.brushes = selected_brushes(cx.host.document(), cx.world).into();
        }
        is_stale
    }
}

pub fn edge_lines(solid: &WorldSolid) -> Vec<[Vec3; 2]> {
    solid.edges().into_iter().map(|edge| edge.vertices.map(|end| solid.vertices()[end].as_vec3())).collect()
}

pub fn draw_face(solid: &WorldSolid, face: usize, overlay: &mut Overlay) {
    let corners: Vec<_> = solid.corners(face).map(|corner| corner.as_vec3()).collect();
    let segments = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| [*from, *to]).collect();
    overlay.push(Shape::Polygon { corners, color: FACE_TINT });
    overlay.push(Shape::Lines { segments, width: 2.5, color: Color::Tool });
}
