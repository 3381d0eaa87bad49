//! Draws a box, a ramp or stairs of blockout.

use engine_core::level::{Blockout, BlockoutShape, Transform};
use glam::{DVec3, Vec3};
use shell::{icons, named};

use crate::ops::{create, exact, to_millimetres};
use crate::tools::support::Ghost;
use crate::tools::support::sketch::{Sketch, SketchTool, Sketched, standing_point};
use crate::tools::support::work_plane::{WorkPlane, exact_grid, flat_axis};
use crate::tools::tool::{Button, Context, Input, Pointer, ToolEntry, ToolOption};

pub const BOX: ToolEntry = ToolEntry {
    id: "box",
    button: Some(Button { options: OPTIONS, ..Button::new(named("draw_box", "Draw a box"), icons::WALL, "B") }),
    new: || SketchTool::boxed(BlockoutKind { name: "Box", shape: BlockoutShape::Box }),
};

pub const RAMP: ToolEntry = ToolEntry {
    id: "ramp",
    button: Some(Button {
        options: OPTIONS,
        ..Button::new(named("draw_ramp", "Draw a ramp"), icons::TRIANGLE, "Shift+B")
    }),
    new: || SketchTool::boxed(BlockoutKind { name: "Ramp", shape: BlockoutShape::Ramp }),
};

pub const STAIRS: ToolEntry = ToolEntry {
    id: "stairs",
    button: Some(Button { options: OPTIONS, ..Button::new(named("draw_stairs", "Draw stairs"), icons::STAIRS, "N") }),
    new: || SketchTool::boxed(BlockoutKind { name: "Stairs", shape: BlockoutShape::Stairs { rise: 0.2 } }),
};

const OPTIONS: &[ToolOption] = &[ToolOption::Number {
    label: "Height",
    name: "Height of the next shape. Zero draws a floor",
    unit: "m",
    range: [-1000.0, 1000.0],
    step: 0.02,
    value: |settings| &mut settings.blockout_height,
}];

struct BlockoutKind {
    name: &'static str,
    shape: BlockoutShape,
}

impl Sketched for BlockoutKind {
    fn plane_under(&self, cx: &mut Context, input: &Input, pointer: Pointer) -> WorkPlane {
        let hit = cx.host.pick(pointer.screen, &|_| false);
        let corner = standing_point(cx, input, pointer, hit, cx.settings.blockout_height > 0.0);
        WorkPlane::along_axes(corner, flat_axis(&input.camera).unwrap_or(1), 1.0)
    }

    fn first_height(&self, cx: &Context, input: &Input, sketch: &Sketch) -> f64 {
        let last = exact(cx.settings.blockout_height);
        if sketch.plane.across != 1 {
            return -exact_grid(cx, input).unwrap_or(1.0);
        }
        // Only a box can be a floor.
        if last == 0.0 && self.shape != BlockoutShape::Box { 1.0 } else { last }
    }

    fn show(&self, cx: &mut Context, sketch: &Sketch, ghost: &mut Ghost) -> Result<DVec3, String> {
        let is_box = self.shape == BlockoutShape::Box;
        // A ramp or stairs rise the way the drag went.
        let heading = if is_box { DVec3::NEG_Z } else { sketch.heading() };
        let turn = if heading == DVec3::Z { 180.0 } else { -90.0 * heading.x as f32 + 0.0 };
        let bounds = sketch.bounds(is_box);
        let along_world = bounds.size().as_vec3().map(to_millimetres);
        let size = if heading.x == 0.0 { along_world } else { Vec3::new(along_world.z, along_world.y, along_world.x) };
        let origin = bounds.center().with_y(bounds.min.y).as_vec3();
        let transform = Transform { rotation: Vec3::Y * turn, ..Transform::at(origin) };
        let blockout = Blockout { shape: self.shape, size, ..Blockout::default() };
        ghost.show(cx, vec![create::empty().with_name(self.name).with_component(&transform).with_component(&blockout)]);
        Ok(bounds.size())
    }

    fn finish(&self, cx: &mut Context, sketch: &Sketch, ghost: Ghost) {
        cx.settings.blockout_height = to_millimetres(sketch.reach.y as f32);
        ghost.commit(cx);
    }

    fn hints(&self) -> [&'static str; 2] {
        ["Drag its floor on the grid or a surface", "Raise it or type its height, and click. With none it is a floor"]
    }
}
