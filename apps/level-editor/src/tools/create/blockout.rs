//! Draws a box, a ramp or stairs: a drag gives its floor, then the pointer raises it until a click.
//!
//! A flat view has no way to raise it, so there it takes the last height and is finished with the drag.

use std::cell::RefCell;
use std::rc::Rc;

use engine_core::Bounds;
use engine_core::level::{Blockout, BlockoutShape, Transform};
use glam::{Vec2, Vec3};
use shell::widgets::number_text;
use shell::{icons, named};
use viewport::CameraView;

use crate::ops::{create, snapped, to_millimetres};
use crate::overlay::{Overlay, Shape};
use crate::scene::pieces::Form;
use crate::tools::support::{Ghost, landing_point};
use crate::tools::tool::{Button, Context, Drag, DragEnd, Input, Pointer, Reply, Tool, ToolEntry, ToolOption};

pub const BOX: ToolEntry = ToolEntry {
    id: "box",
    button: Some(Button { options: OPTIONS, ..Button::new(named("draw_box", "Draw a box"), icons::WALL, "B") }),
    new: || BlockoutTool::boxed("Box", BlockoutShape::Box),
};

pub const RAMP: ToolEntry = ToolEntry {
    id: "ramp",
    button: Some(Button {
        options: OPTIONS,
        ..Button::new(named("draw_ramp", "Draw a ramp"), icons::TRIANGLE, "Shift+B")
    }),
    new: || BlockoutTool::boxed("Ramp", BlockoutShape::Ramp),
};

pub const STAIRS: ToolEntry = ToolEntry {
    id: "stairs",
    button: Some(Button { options: OPTIONS, ..Button::new(named("draw_stairs", "Draw stairs"), icons::STAIRS, "N") }),
    new: || BlockoutTool::boxed("Stairs", BlockoutShape::Stairs { rise: 0.2 }),
};

const OPTIONS: &[ToolOption] = &[ToolOption::Number {
    label: "Height",
    name: "Height of the next shape. Zero draws a floor",
    unit: "m",
    range: [-1000.0, 1000.0],
    step: 0.02,
    value: |settings| &mut settings.blockout_height,
}];

/// In metres, while snapping is off.
const FREE_STEP: f32 = 0.05;
/// Of a floor, and of a wall that is drawn as a line.
const THICKNESS: f32 = 0.25;
/// The pointer has to move this many points to take over from the last height.
const RAISE_SLACK: f32 = 8.0;

/// The world axis that a flat view looks along.
fn flat_axis(camera: &CameraView) -> Option<usize> {
    let forward = camera.forward().abs();
    (camera.is_orthographic() && forward.max_element() > 0.99).then(|| forward.max_position())
}

/// The shape that is being drawn.
struct Sketch {
    name: &'static str,
    shape: BlockoutShape,
    ghost: Ghost,
    /// Two opposite corners. At the same height, they give a floor whose top is there.
    first: Vec3,
    second: Vec3,
    /// The floor is finished, and the pointer sets the height.
    is_raising: bool,
    /// Where the pointer was when the floor was finished, until it has moved from there.
    rests_at: Option<Vec2>,
    /// As last shown.
    size: Vec3,
}

impl Sketch {
    fn height(&self) -> f32 {
        to_millimetres(self.second.y - self.first.y)
    }

    /// The height to start with. Only a box can be a floor.
    fn last_height(&self, cx: &Context) -> f32 {
        let last = cx.settings.blockout_height;
        if last == 0.0 && self.shape != BlockoutShape::Box { 1.0 } else { last }
    }

    fn bounds(&self, step: f32) -> Bounds {
        let mut bounds = Bounds::from_iter([self.first, self.second]);
        let is_flat = bounds.size().cmplt(Vec3::splat(1e-3));
        if is_flat.y && self.shape == BlockoutShape::Box {
            bounds.min.y -= THICKNESS;
        }
        // One face of a thin wall stays on the line that was drawn.
        let is_flat = bounds.size().cmplt(Vec3::splat(1e-3));
        bounds.max = Vec3::select(is_flat, bounds.min + step.min(THICKNESS), bounds.max);
        bounds
    }

    fn show(&mut self, cx: &mut Context, step: f32) {
        let reach = self.second - self.first;
        // A ramp or stairs rise the way the drag went.
        let rises_along_x = self.shape != BlockoutShape::Box && reach.x.abs() > reach.z.abs();
        let turn = match self.shape {
            BlockoutShape::Box => 0.0,
            _ if rises_along_x => -90_f32.copysign(reach.x),
            _ if reach.z > 0.0 => 180.0,
            _ => 0.0,
        };
        let bounds = self.bounds(step);
        self.size = bounds.size().map(to_millimetres);
        let size = if rises_along_x { Vec3::new(self.size.z, self.size.y, self.size.x) } else { self.size };
        let transform = Transform { rotation: Vec3::Y * turn, ..Transform::at(bounds.center().with_y(bounds.min.y)) };
        let blockout = Blockout { shape: self.shape, size, ..Blockout::default() };
        let record = create::empty().with_name(self.name).with_component(&transform).with_component(&blockout);
        self.ghost.show(cx, vec![record]);
    }

    fn raise(&mut self, cx: &mut Context, input: &Input) {
        let step = cx.grid(input).unwrap_or(FREE_STEP);
        if let Some(pointer) = input.free_pointer() {
            self.rests_at.take_if(|screen| screen.distance(pointer.screen) > RAISE_SLACK);
            let corner = self.second.with_y(self.first.y);
            if self.rests_at.is_none()
                && let Some(height) = pointer.along_line(corner, Vec3::Y)
            {
                self.second.y = self.first.y + snapped(height, step);
            }
        }
        if let Some(height) = input.typed.number() {
            self.second.y = self.first.y + height;
        }
        self.show(cx, step);
    }

    fn finish(self, cx: &mut Context) {
        cx.settings.blockout_height = self.height();
        self.ghost.commit(cx);
    }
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

fn first_corner(cx: &mut Context, input: &Input, pointer: Pointer) -> Vec3 {
    let hit = cx.host.pick(pointer.screen, &|_| false);
    let corner = landing_point(&input.camera, pointer.screen, hit, cx.snapping(input));
    // From above, a wall that starts at another's end belongs beside it. A floor there is its roof.
    let is_wall_from_above = flat_axis(&input.camera) == Some(1) && cx.settings.blockout_height > 0.0;
    match hit.and_then(|hit| cx.world.piece(hit.id)) {
        Some(under) if is_wall_from_above && under.form() == Form::Wall => corner.with_y(to_millimetres(under.base())),
        _ => corner,
    }
}

impl Tool for BlockoutTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.cursor = None;
        // Esc or an edit takes the preview out of the document.
        if !cx.host.document().has_preview() {
            self.sketch.take();
        }
        match self.sketch.borrow_mut().as_mut() {
            None => self.cursor = input.free_pointer().map(|pointer| first_corner(cx, input, pointer)),
            Some(sketch) if sketch.is_raising => sketch.raise(cx, input),
            Some(_) => {}
        }
    }

    fn takes_typing(&self) -> bool {
        self.sketch.borrow().is_some()
    }

    fn press(&mut self, cx: &mut Context, _: &Input) -> Reply {
        if let Some(sketch) = self.sketch.take() {
            sketch.finish(cx);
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
            rests_at: None,
            size: Vec3::ZERO,
        }));
        Reply::Drag(Box::new(FloorDrag { sketch: self.sketch.clone(), has_extent: false }))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if input.free_pointer().is_some() {
            overlay.push(Shape::Crosshair);
        }
        overlay.extend(self.cursor.map(Shape::Marker));
        let sketch = self.sketch.borrow();
        if let Some(sketch) = sketch.as_ref() {
            let size = sketch.size.to_array().map(|metres| number_text(metres.into())).join(" × ");
            overlay.push(Shape::Readout(format!("{size} m")));
        }
        let hint = match (sketch.as_ref(), flat_axis(&input.camera)) {
            (Some(sketch), _) if sketch.is_raising => "Raise it or type its height, and click. With none it is a floor",
            (Some(_), _) => "Type its size, as in X 4 Z 2 Y 3",
            (None, Some(1)) => "Drag its outline. It gets the height in the toolbar",
            (None, Some(_)) => "Drag its outline",
            (None, None) => "Drag its floor on the grid or a surface",
        };
        overlay.push(Shape::Hint(format!("{hint}. Esc ends")));
    }

    fn deactivate(&mut self, cx: &mut Context) {
        if let Some(sketch) = self.sketch.take() {
            sketch.ghost.discard(cx);
        }
    }
}

struct FloorDrag {
    sketch: Rc<RefCell<Option<Sketch>>>,
    /// The drag is more than a click.
    has_extent: bool,
}

impl Drag for FloorDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let mut sketch = self.sketch.borrow_mut();
        let Some((sketch, pointer)) = sketch.as_mut().zip(input.free_pointer()) else { return };
        let step = cx.grid(input).unwrap_or(FREE_STEP);
        let across = flat_axis(&input.camera).unwrap_or(1);
        let Some(corner) = pointer.on_plane(sketch.first, Vec3::AXES[across]) else { return };
        // On a grid it ends on the grid. Without one, its sides are round numbers.
        let from = if cx.grid(input).is_some() { Vec3::ZERO } else { sketch.first };
        let mut reach = (corner - from).map(|metres| snapped(metres, step)) + from - sketch.first;
        reach[across] = 0.0;
        self.has_extent = (input.is_dragging && reach.length() > 1e-3) || input.typed.has_number();
        reach[across] = if across == 1 { sketch.last_height(cx) } else { -cx.grid(input).unwrap_or(1.0) };
        for axis in 0..3 {
            let level_amount = if axis == across { None } else { input.typed.amount };
            if let Some(metres) = input.typed.by_axis[axis].or(level_amount) {
                reach[axis] = if axis == 1 { metres } else { metres * reach[axis].signum() };
            }
        }
        sketch.second = sketch.first + reach;
        sketch.show(cx, step);
    }

    fn end(&mut self, cx: &mut Context, input: &Input) -> DragEnd {
        let Some(sketch) = self.sketch.take() else { return DragEnd::Done };
        if !self.has_extent {
            sketch.ghost.discard(cx);
        } else if flat_axis(&input.camera).is_some() || input.typed.by_axis[1].is_some() {
            sketch.finish(cx);
        } else {
            let rests_at = input.pointer.map(|pointer| pointer.screen);
            self.sketch.replace(Some(Sketch { is_raising: true, rests_at, ..sketch }));
        }
        DragEnd::Done
    }
}
