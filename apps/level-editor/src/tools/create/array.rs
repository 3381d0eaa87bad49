//! Copies the selection into a row that reaches the pointer, or a ring around it.

use std::cell::RefCell;

use engine_core::document::RecordId;
use glam::{Affine3A, Quat, Vec3};
use shell::widgets::number_text;
use shell::{icons, named};

use crate::ops::{array, snapped, step_label, to_millimetres};
use crate::overlay::{Color, Overlay, Shape, circle};
use crate::scene::Phantom;
use crate::tools::support::neighbours::Neighbours;
use crate::tools::support::{gizmo_frame, landing_point};
use crate::tools::tool::{Button, Context, Input, Pointer, Reply, Tool, ToolEntry, ToolOption};

pub const LINEAR_ARRAY: ToolEntry = ToolEntry {
    id: "linear_array",
    button: Some(Button {
        menu: "Transform",
        is_in_toolbar: false,
        options: &[
            ToolOption::Choice {
                name: "What a typed count does",
                choices: &[(icons::DOTS_THREE, "Keep the gap"), (icons::ARROWS_HORIZONTAL, "Spread to the pointer")],
                get: |settings| usize::from(settings.array.spreads),
                set: |settings, index| settings.array.spreads = index == 1,
            },
            ToolOption::Number {
                label: "Gap",
                name: "Gap between the copies",
                unit: "m",
                range: [-1000.0, 1000.0],
                step: 0.02,
                value: |settings| &mut settings.array.gap,
            },
        ],
        ..Button::new(named("linear_array", "Linear array"), icons::DOTS_THREE, "J")
    }),
    new: || Box::new(ArrayTool::new(plan_row, "Point where the row ends")),
};

pub const RADIAL_ARRAY: ToolEntry = ToolEntry {
    id: "radial_array",
    button: Some(Button {
        menu: "Transform",
        is_in_toolbar: false,
        options: &[
            ToolOption::Number {
                label: "Count",
                name: "How many in the ring",
                unit: "",
                range: [2.0, MAX_COUNT],
                step: 0.1,
                value: |settings| &mut settings.array.count,
            },
            ToolOption::Number {
                label: "Arc",
                name: "How much of a circle",
                unit: "°",
                range: [-360.0, 360.0],
                step: 1.0,
                value: |settings| &mut settings.array.arc,
            },
        ],
        ..Button::new(named("radial_array", "Radial array"), icons::CIRCLE_DASHED, "Shift+J")
    }),
    new: || Box::new(ArrayTool::new(plan_ring, "Point at the ring's centre")),
};

/// With the original.
const MAX_COUNT: f32 = 1000.0;
/// Of the objects that preview an array.
const MAX_PHANTOMS: usize = 5000;

struct Plan {
    /// From the selection to each copy, in the world's space.
    motions: Vec<Affine3A>,
    guides: Vec<[Vec3; 2]>,
    summary: String,
}

/// Where the pointer was last, which holds while it is away in the toolbar.
#[derive(Clone, Copy)]
struct Target {
    pointer: Pointer,
    point: Vec3,
}

type Planner = fn(&Context, &Input, &[RecordId], Target) -> Option<Plan>;

fn plan_row(cx: &Context, input: &Input, tops: &[RecordId], target: Target) -> Option<Plan> {
    let frame = gizmo_frame(cx.host.document(), cx.world, tops, cx.host.selection().active()?, cx.settings)?;
    let neighbours = Neighbours { world: cx.world, axes: frame.axes, skips: &|_| false };
    let size = neighbours.box_around(tops).unwrap_or_else(|| cx.world.bounds(tops)).size();
    // The axis whose line passes nearest to the pointer on the screen. The vertical gives way, as it hides the others.
    let miss = |axis: usize| {
        let direction = frame.axes * Vec3::AXES[axis];
        let nearest = frame.origin + direction * target.pointer.along_line(frame.origin, direction)?;
        let is_end_on = input.camera.is_orthographic() && direction.dot(input.camera.forward()).abs() > 0.99;
        let handicap = if axis == 1 && !input.camera.is_orthographic() { 4.0 } else { 1.0 };
        (!is_end_on).then_some(input.camera.project(nearest)?.distance(target.pointer.screen) * handicap)
    };
    let nearest = (0..3).filter_map(|axis| Some((axis, miss(axis)?))).min_by(|a, b| a.1.total_cmp(&b.1));
    let axis = input.typed.axis.or(nearest.map(|(axis, _)| axis))?;
    let direction = frame.axes * Vec3::AXES[axis];
    let reach = target.pointer.along_line(frame.origin, direction).unwrap_or(0.0);
    let own = if size[axis] > 1e-3 { to_millimetres(size[axis]) } else { 1.0 };
    let pitch = match cx.grid(input) {
        Some(grid) => snapped(own + cx.settings.array.gap, grid).max(grid),
        None => (own + cx.settings.array.gap).max(0.01),
    };
    let typed = input.typed.number();
    let count = typed.map_or((reach.abs() / pitch).max(1.0) + 1.0, f32::abs).round().min(MAX_COUNT);
    let is_spread = cx.settings.array.spreads && typed.is_some() && count > 1.0;
    let pitch = if is_spread { snapped(reach.abs(), cx.grid(input).unwrap_or(0.001)) / (count - 1.0) } else { pitch };
    let step = direction * pitch.copysign(reach) * typed.unwrap_or(1.0).signum();
    Some(Plan {
        motions: (1..count as usize).map(|index| Affine3A::from_translation(step * index as f32)).collect(),
        guides: vec![[frame.origin, frame.origin + step * (count - 1.0).max(0.0)]],
        summary: format!("{count} in all, {} m apart", number_text(pitch.into())),
    })
}

fn plan_ring(cx: &Context, input: &Input, tops: &[RecordId], target: Target) -> Option<Plan> {
    let center = match cx.settings.placed_pivot {
        Some(placed) => cx.world.hierarchy.point_to_world(placed.entity, placed.local),
        None => target.point,
    };
    let facing = if input.camera.is_orthographic() { input.camera.forward().abs().max_position() } else { 1 };
    let axis = Vec3::AXES[input.typed.axis.unwrap_or(facing)];
    let count = input.typed.number().unwrap_or(cx.settings.array.count).round().clamp(1.0, MAX_COUNT);
    let arc = cx.settings.array.arc;
    // A whole circle ends where it began, so it has one more gap than an arc.
    let degrees = if arc.abs() >= 360.0 { arc / count } else { arc / (count - 1.0).max(1.0) };
    let turned = |index: usize| {
        let turn = Quat::from_axis_angle(axis, (degrees * index as f32).to_radians());
        Affine3A::from_rotation_translation(turn, center - turn * center)
    };
    let first = cx.world.origin(*tops.first()?);
    let spoke = (first - center).reject_from(axis);
    let mut guides: Vec<_> = circle(first - spoke, spoke, axis.cross(spoke), 64).collect();
    guides.push([first - spoke, first]);
    Some(Plan {
        motions: (1..count as usize).map(turned).collect(),
        guides,
        summary: format!("{count} in all, {}° apart", number_text(degrees.abs().into())),
    })
}

struct ArrayTool {
    planner: Planner,
    hint: &'static str,
    target: Option<Target>,
    plan: Option<Plan>,
    has_selection: bool,
}

impl ArrayTool {
    fn new(planner: Planner, hint: &'static str) -> Self {
        Self { planner, hint, target: None, plan: None, has_selection: false }
    }
}

fn phantoms(cx: &Context, tops: &[RecordId], motions: &[Affine3A]) -> Vec<Phantom> {
    let mut objects = cx.world.hierarchy.with_descendants(tops);
    objects.retain(|id| cx.world.level.scene.look(*id).is_some());
    let copies = motions.iter().flat_map(|motion| {
        objects.iter().map(|&source| Phantom { source, world_from_local: *motion * cx.world.world_from_object(source) })
    });
    copies.take(MAX_PHANTOMS).collect()
}

impl Tool for ArrayTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.plan = None;
        let tops: Vec<_> = cx.world.movable().collect();
        self.has_selection = !tops.is_empty();
        if !input.is_current_pane {
            return;
        }
        if let Some(pointer) = input.free_pointer() {
            let hit = cx.host.pick(pointer.screen, &|_| false);
            let point = landing_point(&input.camera, pointer.screen, hit, cx.snapping(input));
            self.target = Some(Target { pointer, point });
        }
        self.plan = self.target.and_then(|target| (self.planner)(cx, input, &tops, target));
        cx.memory.phantoms = self.plan.as_ref().map_or(Vec::new(), |plan| phantoms(cx, &tops, &plan.motions));
    }

    fn takes_typing(&self) -> bool {
        self.plan.is_some()
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        // Such an Enter has ended a field of the toolbar.
        if input.pointer.is_none() && !input.typed.has_number() {
            return Reply::Pass;
        }
        let Some(plan) = self.plan.take_if(|plan| !plan.motions.is_empty()) else { return Reply::Pass };
        let tops: Vec<_> = cx.world.movable().collect();
        let added = RefCell::default();
        cx.host.edit(&step_label("Make an array of", cx.host.document(), &tops), &|tx| {
            added.replace(array::add_copies(tx, &cx.world.hierarchy, &tops, &plan.motions)?);
            Ok(())
        });
        let (copies, distortion) = added.into_inner();
        cx.host.selection_mut().add(copies);
        if let Some(warning) = distortion.warning() {
            cx.host.warn(warning.into());
        }
        cx.memory.phantoms.clear();
        cx.settings.tool = None;
        Reply::Taken
    }

    fn draw(&self, _: &Input, overlay: &mut Overlay) {
        if let Some(plan) = &self.plan {
            overlay.push(Shape::Lines { segments: plan.guides.clone(), width: 1.5, color: Color::Tool });
            overlay.push(Shape::Readout(plan.summary.clone()));
        }
        overlay.push(Shape::Hint(if self.has_selection {
            format!("{}, and click. Type how many, with X, Y or Z for the axis. Esc ends", self.hint)
        } else {
            "Select what to copy first. Esc ends".into()
        }));
    }

    fn deactivate(&mut self, cx: &mut Context) {
        cx.memory.phantoms.clear();
    }
}
