//! Drawing a shape by its box: a drag gives its base, then the pointer raises it until a click.
//!
//! A flat view has no way to raise it, so there it is finished with the drag.

use std::cell::RefCell;
use std::rc::Rc;

use engine_core::level::as_typed;
use engine_core::solids::Bounds;
use glam::DVec3;
use shell::widgets::number_text;
use viewport::Hit;

use super::ghost::Ghost;
use super::placement::landing_point;
use super::work_plane::{FREE_STEP, WorkPlane, exact_grid, flat_axis, slide};
use crate::ops::{exact, rounded_to, to_millimetres};
use crate::overlay::{Overlay, Shape};
use crate::scene::pieces::Form;
use crate::tools::tool::{Context, Drag, DragEnd, Input, Pointer, Reply, Tool};

/// Of a floor, and of a wall that is drawn as a line.
pub const THICKNESS: f64 = 0.25;
/// The pointer has to move this many points to take over from the last height.
const RAISE_SLACK: f32 = 8.0;

/// "4 × 3 × 2 m".
pub fn size_text(size: DVec3) -> String {
    format!("{} m", size.to_array().map(|metres| number_text(rounded_to(metres, 1e-5))).join(" × "))
}

/// Where a shape starts on the grid or on `hit`. `is_upright` is false for a floor.
pub fn standing_point(cx: &Context, input: &Input, pointer: Pointer, hit: Option<Hit>, is_upright: bool) -> DVec3 {
    let corner = landing_point(&input.camera, pointer.screen, hit, cx.snapping(input));
    // From above, a wall that starts at another's end belongs beside it. A floor there is its roof.
    let is_wall_from_above = flat_axis(&input.camera) == Some(1) && is_upright;
    let corner = match hit.and_then(|hit| cx.world.piece(hit.id)) {
        Some(under) if is_wall_from_above && under.form() == Form::Wall => corner.with_y(to_millimetres(under.base())),
        _ => corner,
    };
    // A product of floats is seldom the float nearest to a point of the grid.
    let grid = exact_grid(cx, input).unwrap_or(0.001);
    as_typed(corner).map(|metres| {
        let on_grid = rounded_to(metres, grid);
        if (on_grid - metres).abs() < 1e-4 { on_grid } else { rounded_to(metres, 0.001) }
    })
}

/// The box that is being drawn, in the space of its plane.
#[derive(Clone, Copy, Debug)]
pub struct Sketch {
    pub plane: WorkPlane,
    /// From the plane's anchor to the opposite corner.
    pub reach: DVec3,
    pub is_in_flat_view: bool,
    step: f64,
}

impl Sketch {
    /// How far it reaches out of its plane.
    pub fn height(&self) -> f64 {
        self.reach[self.plane.across] * self.plane.outward
    }

    pub fn with_height(mut self, height: f64) -> Self {
        self.reach[self.plane.across] = height * self.plane.outward;
        self
    }

    /// If it `can_be_floor`, a box with no height has its top where it was drawn.
    pub fn bounds(&self, can_be_floor: bool) -> Bounds {
        let mut reach = self.reach;
        if can_be_floor && reach.y.abs() < 1e-3 {
            reach.y = -THICKNESS;
        }
        // One face of a thin wall stays on the line that was drawn.
        let mut thin = DVec3::splat(self.step.min(THICKNESS));
        thin[self.plane.across] *= self.plane.outward;
        let reach = DVec3::select(reach.abs().cmplt(DVec3::splat(1e-3)), thin, reach);
        Bounds::of([self.plane.anchor, self.plane.anchor + reach])
    }

    /// The level axis along which the drag went furthest, with its sign.
    pub fn heading(&self) -> DVec3 {
        match self.reach {
            DVec3 { x, z, .. } if x.abs() > z.abs() => DVec3::X * x.signum(),
            DVec3 { z, .. } if z > 0.0 => DVec3::Z,
            _ => DVec3::NEG_Z,
        }
    }
}

/// What a [`SketchTool`] makes of its box.
pub trait Sketched {
    /// Called each frame while nothing is being drawn.
    fn plane_under(&self, cx: &mut Context, input: &Input, pointer: Pointer) -> WorkPlane;

    /// Its height until it is raised.
    fn first_height(&self, cx: &Context, input: &Input, sketch: &Sketch) -> f64;

    /// Whether that height is surely the one that is wanted.
    fn needs_no_raising(&self, _cx: &Context, _input: &Input, _sketch: &Sketch) -> bool {
        false
    }

    /// Whether a typed number is a depth into the plane.
    fn goes_inward(&self) -> bool {
        false
    }

    /// Returns the size that is shown, or why there is no such shape.
    fn show(&self, cx: &mut Context, sketch: &Sketch, ghost: &mut Ghost) -> Result<DVec3, String>;

    fn finish(&self, cx: &mut Context, sketch: &Sketch, ghost: Ghost);

    /// How to begin in the perspective, and how to go on once the base is drawn.
    fn hints(&self) -> [&'static str; 2];

    fn hint_from_above(&self) -> Option<&'static str> {
        None
    }
}

/// The stage at which the pointer or a typed number sets a height.
pub struct Raising {
    released_at: Pointer,
    has_moved: bool,
}

impl Raising {
    pub fn new(released_at: Pointer) -> Self {
        Self { released_at, has_moved: false }
    }

    /// Above a `corner` in the plane. `None` while the height is to stay as it is.
    pub fn height(&mut self, input: &Input, plane: &WorkPlane, corner: DVec3, step: f64) -> Option<f64> {
        if let Some(typed) = input.typed.number() {
            return Some(exact(typed));
        }
        let pointer = input.free_pointer()?;
        self.has_moved |= self.released_at.screen.distance(pointer.screen) > RAISE_SLACK;
        let corner = plane.to_world(corner).as_vec3();
        let height = slide(&input.camera, self.released_at, pointer, corner, plane.normal().as_vec3())?;
        self.has_moved.then(|| rounded_to(height.into(), step))
    }
}

/// A shape that has been begun.
struct Unfinished {
    sketch: Sketch,
    ghost: Ghost,
    raising: Option<Raising>,
    /// The last sketch that made a shape, and its size.
    shown: Option<(Sketch, DVec3)>,
    /// Why the present one makes none.
    refusal: Option<String>,
}

impl Unfinished {
    fn show(&mut self, cx: &mut Context, kind: &dyn Sketched) {
        let result = kind.show(cx, &self.sketch, &mut self.ghost);
        if let Ok(size) = result {
            self.shown = Some((self.sketch, size));
        }
        self.refusal = result.err();
    }

    fn raise(&mut self, cx: &mut Context, input: &Input, kind: &dyn Sketched) {
        let Some(raising) = &mut self.raising else { return };
        let Sketch { plane, reach, .. } = self.sketch.with_height(0.0);
        self.sketch.step = exact_grid(cx, input).unwrap_or(FREE_STEP);
        if let Some(height) = raising.height(input, &plane, plane.anchor + reach, self.sketch.step) {
            let is_depth = kind.goes_inward() && input.typed.has_number();
            self.sketch = self.sketch.with_height(if is_depth { -height.abs() } else { height });
        }
        self.show(cx, kind);
    }

    fn finish(self, cx: &mut Context, kind: &dyn Sketched) {
        if let Some((sketch, _)) = self.shown {
            return kind.finish(cx, &sketch, self.ghost);
        }
        self.ghost.discard(cx);
        if let Some(reason) = self.refusal {
            cx.host.warn(reason.as_str().into());
        }
    }
}

pub struct SketchTool {
    kind: Rc<dyn Sketched>,
    /// Where a press would begin.
    cursor: Option<WorkPlane>,
    /// Shared with the drag.
    unfinished: Rc<RefCell<Option<Unfinished>>>,
}

impl SketchTool {
    pub fn boxed(kind: impl Sketched + 'static) -> Box<dyn Tool> {
        Box::new(Self { kind: Rc::new(kind), cursor: None, unfinished: Rc::default() })
    }
}

impl Tool for SketchTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.cursor = None;
        // Esc or an edit takes the preview out of the document.
        if !cx.host.document().has_preview() {
            self.unfinished.take();
        }
        match self.unfinished.borrow_mut().as_mut() {
            None => self.cursor = input.free_pointer().map(|pointer| self.kind.plane_under(cx, input, pointer)),
            Some(unfinished) => unfinished.raise(cx, input, &*self.kind),
        }
    }

    fn takes_typing(&self) -> bool {
        self.unfinished.borrow().is_some()
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        if let Some(unfinished) = self.unfinished.take() {
            unfinished.finish(cx, &*self.kind);
            return Reply::Taken;
        }
        let Some(plane) = self.cursor else { return Reply::Pass };
        let Some(ghost) = Ghost::new(cx) else { return Reply::Taken };
        let is_in_flat_view = flat_axis(&input.camera).is_some();
        let sketch = Sketch { plane, reach: DVec3::ZERO, is_in_flat_view, step: FREE_STEP };
        self.unfinished.replace(Some(Unfinished { sketch, ghost, raising: None, shown: None, refusal: None }));
        let drag = BaseDrag { kind: self.kind.clone(), unfinished: self.unfinished.clone(), has_extent: false };
        Reply::Drag(Box::new(drag))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if input.free_pointer().is_some() {
            overlay.push(Shape::Crosshair);
        }
        overlay.extend(self.cursor.map(|plane| Shape::Marker(plane.to_world(plane.anchor).as_vec3())));
        let unfinished = self.unfinished.borrow();
        let [how_to_begin, how_to_raise] = self.kind.hints();
        if let Some((_, size)) = unfinished.as_ref().and_then(|unfinished| unfinished.shown) {
            overlay.push(Shape::Readout(size_text(size)));
        }
        let hint = match (unfinished.as_ref(), flat_axis(&input.camera)) {
            (Some(Unfinished { refusal: Some(reason), .. }), _) => reason,
            (Some(Unfinished { raising: Some(_), .. }), _) => how_to_raise,
            (Some(_), _) => "Type its size, as in X 4 Z 2 Y 3",
            (None, Some(1)) => {
                self.kind.hint_from_above().unwrap_or("Drag its outline. It gets the height in the toolbar")
            }
            (None, Some(_)) => "Drag its outline",
            (None, None) => how_to_begin,
        };
        overlay.push(Shape::Hint(format!("{hint}. Esc ends")));
    }

    fn deactivate(&mut self, cx: &mut Context) {
        if let Some(unfinished) = self.unfinished.take() {
            unfinished.ghost.discard(cx);
        }
    }
}

struct BaseDrag {
    kind: Rc<dyn Sketched>,
    unfinished: Rc<RefCell<Option<Unfinished>>>,
    /// The drag is more than a click.
    has_extent: bool,
}

/// A typed side goes the way that the drag went, and Y goes up.
fn typed_side(input: &Input, sketch: &Sketch, axis: usize) -> Option<f64> {
    let is_across = axis == sketch.plane.across;
    let metres = exact(input.typed.by_axis[axis].or(if is_across { None } else { input.typed.amount })?);
    Some(match axis {
        1 if is_across => metres * sketch.plane.outward,
        1 => metres,
        _ => metres * sketch.reach[axis].signum(),
    })
}

impl Drag for BaseDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let mut unfinished = self.unfinished.borrow_mut();
        let Some((unfinished, pointer)) = unfinished.as_mut().zip(input.free_pointer()) else { return };
        let sketch = &mut unfinished.sketch;
        let grid = exact_grid(cx, input);
        let Some(corner) = sketch.plane.snapped_under(pointer, grid) else { return };
        sketch.step = grid.unwrap_or(FREE_STEP);
        sketch.reach = corner - sketch.plane.anchor;
        self.has_extent = (input.is_dragging && sketch.reach.length() > 1e-3) || input.typed.has_number();
        let across = sketch.plane.across;
        for axis in [(across + 1) % 3, (across + 2) % 3] {
            sketch.reach[axis] = typed_side(input, sketch, axis).unwrap_or(sketch.reach[axis]);
        }
        *sketch = sketch.with_height(self.kind.first_height(cx, input, sketch));
        sketch.reach[across] = typed_side(input, sketch, across).unwrap_or(sketch.reach[across]);
        unfinished.show(cx, &*self.kind);
    }

    fn end(&mut self, cx: &mut Context, input: &Input) -> DragEnd {
        let Some(unfinished) = self.unfinished.take() else { return DragEnd::Done };
        let sketch = &unfinished.sketch;
        let has_height = sketch.is_in_flat_view || input.typed.by_axis[sketch.plane.across].is_some();
        match input.pointer {
            _ if !self.has_extent => unfinished.ghost.discard(cx),
            Some(pointer) if !has_height && !self.kind.needs_no_raising(cx, input, sketch) => {
                self.unfinished.replace(Some(Unfinished { raising: Some(Raising::new(pointer)), ..unfinished }));
            }
            _ => unfinished.finish(cx, &*self.kind),
        }
        DragEnd::Done
    }
}
