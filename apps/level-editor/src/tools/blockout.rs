//! Draws a box, a ramp or stairs: a drag gives its floor, then the pointer raises it until a click.

use shell::named;
use std::cell::RefCell;
use std::rc::Rc;

use engine_core::level::{Blockout, BlockoutShape, Transform};
use glam::Vec3;
use shell::icons;
use shell::widgets::number_text;

use super::support::{Ghost, landing_point};
use super::tool::{Button, Context, Drag, DragEnd, Input, Pointer, Reply, Tool, ToolEntry};
use crate::ops::{create, snapped, to_millimetres};
use crate::overlay::{Overlay, Shape};

pub const BOX: ToolEntry = ToolEntry {
    id: "box",
    button: Some(Button { name: named("draw_box", "Draw a box"), icon: icons::WALL, shortcut: "B" }),
    new: || BlockoutTool::boxed("Box", BlockoutShape::Box),
};

pub const RAMP: ToolEntry = ToolEntry {
    id: "ramp",
    button: Some(Button { name: named("draw_ramp", "Draw a ramp"), icon: icons::TRIANGLE, shortcut: "Shift+B" }),
    new: || BlockoutTool::boxed("Ramp", BlockoutShape::Ramp),
};

pub const STAIRS: ToolEntry = ToolEntry {
    id: "stairs",
    button: Some(Button { name: named("draw_stairs", "Draw stairs"), icon: icons::STAIRS, shortcut: "N" }),
    new: || BlockoutTool::boxed("Stairs", BlockoutShape::Stairs { rise: 0.2 }),
};

/// In metres, while snapping is off.
const FREE_STEP: f32 = 0.05;

/// The shape that is being drawn.
struct Sketch {
    name: &'static str,
    shape: BlockoutShape,
    ghost: Ghost,
    /// Two opposite corners of its floor.
    first: Vec3,
    second: Vec3,
    /// The floor is finished, and the pointer sets the height.
    is_raising: bool,
    /// As last shown.
    size: Vec3,
}

impl Sketch {
    fn reshape(&mut self, cx: &mut Context, height: f32, step: f32) {
        let reach = self.second - self.first;
        // A ramp or stairs rise the way the drag went.
        let rises_along_x = self.shape != BlockoutShape::Box && reach.x.abs() > reach.z.abs();
        let turn = match self.shape {
            BlockoutShape::Box => 0.0,
            _ if rises_along_x => -90_f32.copysign(reach.x),
            _ if reach.z > 0.0 => 180.0,
            _ => 0.0,
        };
        let size = reach.abs().with_y(height).max(Vec3::splat(step.min(0.25))).map(to_millimetres);
        self.size = if rises_along_x { Vec3::new(size.z, size.y, size.x) } else { size };
        let transform = Transform { rotation: Vec3::Y * turn, ..Transform::at(self.first.midpoint(self.second)) };
        let blockout = Blockout { shape: self.shape, size: self.size, ..Blockout::default() };
        let record = create::empty().with_name(self.name).with_component(&transform).with_component(&blockout);
        self.ghost.show(cx, vec![record]);
    }

    /// How far above the floor the pointer is. `None` when seen from straight above or below.
    fn height_at(&self, input: &Input, pointer: Pointer) -> Option<f32> {
        let forward = input.camera.forward();
        if forward.y.abs() >= 0.99 {
            return None;
        }
        let facing = forward.with_y(0.0).try_normalize()?;
        Some(pointer.on_plane(self.second, facing)?.y - self.first.y)
    }
}

/// Where the pointer lands, looking through the sketch.
fn landing(cx: &mut Context, input: &Input, pointer: Pointer, sketch: Option<&Sketch>) -> Vec3 {
    let hit = cx.host.pick(pointer.screen, &|id| sketch.is_some_and(|sketch| sketch.ghost.id == id));
    landing_point(&input.camera, pointer.screen, hit, cx.snapping(input))
}

struct BlockoutTool {
    name: &'static str,
    shape: BlockoutShape,
    /// Where a press would put the first corner.
    cursor: Option<Vec3>,
    /// Shared with the drag.
    sketch: Rc<RefCell<Option<Sketch>>>,
}

impl BlockoutTool {
    fn boxed(name: &'static str, shape: BlockoutShape) -> Box<dyn Tool> {
        Box::new(Self { name, shape, cursor: None, sketch: Rc::default() })
    }
}

impl Tool for BlockoutTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.cursor = None;
        // Esc or an edit takes the preview out of the document.
        if !cx.host.document().has_preview() {
            self.sketch.take();
        }
        let Some(pointer) = input.free_pointer() else { return };
        match self.sketch.borrow_mut().as_mut() {
            None => self.cursor = Some(landing(cx, input, pointer, None)),
            Some(sketch) if sketch.is_raising => {
                let step = cx.grid(input).unwrap_or(FREE_STEP);
                let height = sketch.height_at(input, pointer).unwrap_or(0.0);
                sketch.reshape(cx, snapped(height, step), step);
            }
            Some(_) => {}
        }
    }

    fn press(&mut self, cx: &mut Context, _: &Input) -> Reply {
        if let Some(sketch) = self.sketch.take() {
            sketch.ghost.commit(cx);
            return Reply::Taken;
        }
        let Some(corner) = self.cursor else { return Reply::Pass };
        let Some(ghost) = Ghost::new(cx) else { return Reply::Taken };
        self.sketch.replace(Some(Sketch {
            name: self.name,
            shape: self.shape,
            ghost,
            first: corner,
            second: corner,
            is_raising: false,
            size: Vec3::ZERO,
        }));
        Reply::Drag(Box::new(FloorDrag { sketch: self.sketch.clone() }))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if input.free_pointer().is_some() {
            overlay.push(Shape::Crosshair);
        }
        overlay.extend(self.cursor.map(Shape::Marker));
        overlay.push(match self.sketch.borrow().as_ref() {
            None => Shape::Hint("Drag its floor on the grid or a surface. Esc ends".into()),
            Some(sketch) => {
                let size = sketch.size.to_array().map(|metres| number_text(metres.into())).join(" × ");
                let next = if sketch.is_raising { "Raise it, and click. " } else { "" };
                Shape::Status(format!("{size} m. {next}Esc ends"))
            }
        });
    }

    fn deactivate(&mut self, cx: &mut Context) {
        if let Some(sketch) = self.sketch.take() {
            sketch.ghost.discard(cx);
        }
    }
}

struct FloorDrag {
    sketch: Rc<RefCell<Option<Sketch>>>,
}

impl Drag for FloorDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let mut sketch = self.sketch.borrow_mut();
        let Some((sketch, pointer)) = sketch.as_mut().zip(input.free_pointer()) else { return };
        let step = cx.grid(input).unwrap_or(FREE_STEP);
        let on_floor = pointer.on_plane(sketch.first, Vec3::Y);
        let corner = on_floor.unwrap_or_else(|| landing(cx, input, pointer, Some(sketch)));
        sketch.second = corner.map(|metres| snapped(metres, step)).with_y(sketch.first.y);
        sketch.reshape(cx, 0.0, step);
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        match self.sketch.take() {
            Some(sketch) if sketch.first == sketch.second => sketch.ghost.discard(cx),
            Some(sketch) => *self.sketch.borrow_mut() = Some(Sketch { is_raising: true, ..sketch }),
            None => {}
        }
        DragEnd::Done
    }
}
