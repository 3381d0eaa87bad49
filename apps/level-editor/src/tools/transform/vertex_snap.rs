//! While its key is held, drags a vertex of the selection onto a vertex of something else.

use engine_core::document::RecordId;
use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;
use viewport::AreaPick;
use viewport::gizmo::{Frame, Motion};

use crate::ops::step_label;
use crate::overlay::{Overlay, Shape};
use crate::tools::settings::ToolSettings;
use crate::tools::support::{TransformDrag, nearest_vertex};
use crate::tools::tool::{Context, Drag, Input, Reply, Tool, ToolEntry};

pub const VERTEX_SNAP: ToolEntry =
    ToolEntry { id: "vertex_snap", button: None, new: || Box::<VertexSnapTool>::default() };

/// How far from the pointer meshes are searched, in points.
const REACH: f32 = 28.0;

fn dot(vertex: Option<Vec3>) -> Option<Shape> {
    vertex.map(|position| Shape::Handle { position, is_lit: true, adds: false })
}

#[derive(Default)]
struct VertexSnapTool {
    /// The selection's vertex nearest to the pointer.
    vertex: Option<Vec3>,
}

impl Tool for VertexSnapTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.vertex = None;
        if let Some(pointer) = input.pointer
            && input.modifiers.vertex_snap
            && !input.is_button_held
        {
            let movable: Vec<_> = cx.world.movable().collect();
            let ids = cx.world.hierarchy.with_descendants(&movable);
            self.vertex = nearest_vertex(cx.world, ids, &input.camera, pointer.screen).map(|(vertex, _)| vertex);
        }
    }

    fn press(&mut self, cx: &mut Context, _: &Input) -> Reply {
        let Some(origin) = self.vertex.take() else { return Reply::Pass };
        let movable: Vec<_> = cx.world.movable().collect();
        let document = cx.host.document();
        let frame = Frame { origin, axes: Quat::IDENTITY };
        Reply::Drag(Box::new(VertexDrag {
            transform: TransformDrag::new(document, cx.world, &movable, movable[0], frame, &ToolSettings::default()),
            label: step_label("Snap", document, &movable),
            selected: cx.world.tops.iter().copied().collect(),
            target: None,
        }))
    }

    fn draw(&self, _: &Input, overlay: &mut Overlay) {
        overlay.extend(dot(self.vertex));
    }
}

struct VertexDrag {
    /// Its frame stands on the vertex that is dragged.
    transform: TransformDrag,
    label: String,
    selected: FxHashSet<RecordId>,
    /// The vertex that it has snapped to.
    target: Option<Vec3>,
}

impl Drag for VertexDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(pointer) = input.pointer else { return };
        let camera = &input.camera;
        let is_selected = |id| cx.world.hierarchy.lineage(id).any(|id| self.selected.contains(&id));
        let near = cx.host.pick_area([pointer.screen - REACH, pointer.screen + REACH], AreaPick::Touched, &is_selected);
        let nearest = nearest_vertex(cx.world, near, camera, pointer.screen);
        self.target = nearest.filter(|(_, distance)| *distance < 2.0 * REACH).map(|(vertex, _)| vertex);
        let from = self.transform.frame().origin;
        let to = self.target.unwrap_or_else(|| camera.unproject(pointer.screen, camera.depth_of(from)));
        let offset = input.typed.applied_to(to - from);
        cx.host.gesture(&self.label, &|tx| self.transform.apply(tx, Motion::Move(offset)));
    }

    fn draw(&self, overlay: &mut Overlay) {
        overlay.extend(dot(self.target));
    }
}
