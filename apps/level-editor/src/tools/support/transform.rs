//! Applies a gizmo's motion to any number of entities, always from where they were when the drag began.

use authoring::{EditError, Transaction};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Decal, Transform, as_typed};
use glam::{Affine3A, BVec3, DAffine3, DQuat, DVec3, Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;
use viewport::gizmo::{Frame, Motion};

use super::grid;
use crate::ops::arrange::Distortion;
use crate::ops::{decal, rounded_to, snapped};
use crate::scene::World;
use crate::scene::turns::{ExactPose, Turns};
use crate::tools::settings::{Pivot, Steps, ToolSettings};

/// The directions of an entity's own axes, without the flip that a negative scale gives them.
fn axes_of(document: &Document, world: &World, id: RecordId) -> Quat {
    let own: Transform = document.component(id).unwrap_or_default();
    own.fitted_to(&world.hierarchy.world_from_local(id)).orientation()
}

/// Where the gizmo stands for `ids`; `None` if there are none.
pub fn gizmo_frame(
    document: &Document,
    world: &World,
    ids: &[RecordId],
    active: RecordId,
    tools: &ToolSettings,
) -> Option<Frame> {
    if ids.is_empty() {
        return None;
    }
    let origin = match tools.pivot {
        _ if let Some(placed) = tools.placed_pivot => world.hierarchy.point_to_world(placed.entity, placed.local),
        Pivot::Median | Pivot::Individual => {
            (ids.iter().map(|id| world.origin(*id).as_dvec3()).sum::<DVec3>() / ids.len() as f64).as_vec3()
        }
        Pivot::BoundsCenter => world.bounds(ids).center(),
        Pivot::Active => world.origin(active),
    };
    let axes = if tools.is_local { axes_of(document, world, active) } else { Quat::IDENTITY };
    origin.is_finite().then_some(Frame { origin, axes })
}

fn reflection(point: Vec3, normal: Vec3) -> Affine3A {
    let [x, y, z] = Vec3::AXES.map(|axis| axis.reflect(normal));
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), point - point.reflect(normal))
}

struct Target {
    id: RecordId,
    start: Transform,
    origin: Vec3,
    axes: Quat,
    /// `None` under a parent scaled to nothing, where no move could be stored.
    parent_from_world: Option<Affine3A>,
    /// What turns are worked out from.
    pose: ExactPose,
    exact_world_from_parent: DAffine3,
}

impl Target {
    fn new(document: &Document, world: &World, id: RecordId) -> Self {
        let hierarchy = &world.hierarchy;
        let start = document.component(id).unwrap_or_default();
        let world_from_parent = hierarchy.world_from_parent(id);
        // An attached entity hangs from a socket, which has no exact place.
        let plain_parent =
            hierarchy.parent(id).filter(|parent| hierarchy.world_from_local(*parent) == world_from_parent);
        Self {
            id,
            start,
            origin: world.origin(id),
            axes: axes_of(document, world, id),
            parent_from_world: Some(world_from_parent.inverse()).filter(Affine3A::is_finite),
            pose: world.turns.pose_of(id, start),
            exact_world_from_parent: plain_parent
                .map_or(world_from_parent.as_daffine3(), |parent| hierarchy.exact_world_from_local(document, parent)),
        }
    }

    /// Where a point of its own space lies in the world.
    fn exact_point(&self, local: Vec3) -> DVec3 {
        let in_parent = self.pose.position + self.pose.orientation * (as_typed(self.start.scale) * as_typed(local));
        self.exact_world_from_parent.transform_point3(in_parent)
    }

    fn turned(&self, pivot: DVec3, world_axis: DVec3, radians: f64) -> ExactPose {
        let parent_from_world = self.exact_world_from_parent.inverse();
        // A mirrored parent reverses the sense of a turn.
        let sense = parent_from_world.matrix3.determinant().signum();
        let own_axis = parent_from_world.transform_vector3(world_axis).normalize_or(DVec3::Y);
        let arm = self.exact_point(Vec3::ZERO) - pivot;
        let offset = DQuat::from_axis_angle(world_axis, radians) * arm - arm;
        let orientation = DQuat::from_axis_angle(own_axis, radians * sense) * self.pose.orientation;
        self.pose.turned_to(self.pose.position + parent_from_world.transform_vector3(offset), orientation.normalize())
    }
}

/// The point that `origin` was rounded from, if it is one that the `targets` carry along as they turn.
fn exact_pivot(targets: &[Target], active: RecordId, origin: Vec3, tools: &ToolSettings) -> DVec3 {
    let point_of = |id, local| targets.iter().find(|target| target.id == id).map(|target| target.exact_point(local));
    let carried = match tools.pivot {
        _ if let Some(placed) = tools.placed_pivot => point_of(placed.entity, placed.local),
        Pivot::Active => point_of(active, Vec3::ZERO),
        _ => Some(targets.iter().map(|target| target.exact_point(Vec3::ZERO)).sum::<DVec3>() / targets.len() as f64),
    };
    let rounding = 1e-4 + origin.abs().max_element() * 1e-6;
    carried.filter(|point| point.as_vec3().abs_diff_eq(origin, rounding)).unwrap_or(as_typed(origin))
}

/// A float holds few round angles exactly.
fn exact_angle(radians: f32) -> f64 {
    let degrees = f64::from(radians).to_degrees();
    let round = rounded_to(degrees, 1e-3);
    if (round - degrees).abs() < 1e-4 { round.to_radians() } else { radians.into() }
}

pub struct TransformDrag {
    targets: Vec<Target>,
    turns: Turns,
    frame: Frame,
    /// The frame's origin.
    exact_pivot: DVec3,
    /// The active entity's origin, which stands on surfaces.
    anchor: Vec3,
    /// The world's axes along which the entities are on the grid, and so go in steps.
    aligned: BVec3,
    /// The point that lands on the grid along the other axes.
    snap_point: Vec3,
    /// The pivot is nothing that the user chose, so it may shift to keep things on the grid.
    has_loose_pivot: bool,
    /// The grid's step, while snapping is in force.
    grid: Option<f32>,
    is_local: bool,
    is_individual: bool,
    /// From the bottom of what is moved up to the anchor.
    lift: f32,
    /// Only one decal is moved, which turns to face each surface that it lands on.
    is_decal: bool,
}

impl TransformDrag {
    pub fn new(
        document: &Document,
        world: &World,
        ids: &[RecordId],
        active: RecordId,
        frame: Frame,
        tools: &ToolSettings,
    ) -> Self {
        let targets: Vec<_> = ids.iter().map(|id| Target::new(document, world, *id)).collect();
        let lift = world.origin(active).y - world.bounds(&[active]).min.y;
        let is_placed = tools.placed_pivot.is_some();
        Self {
            exact_pivot: exact_pivot(&targets, active, frame.origin, tools),
            targets,
            turns: world.turns.clone(),
            frame,
            anchor: world.origin(active),
            aligned: grid::aligned_axes(document, world, ids, tools.steps.grid),
            snap_point: if is_placed { frame.origin } else { grid::snap_point(document, world, active) },
            has_loose_pivot: tools.pivot == Pivot::Median && !is_placed,
            grid: tools.snapping(false).map(|steps| steps.grid),
            is_local: tools.is_local,
            is_individual: tools.pivot == Pivot::Individual && !is_placed,
            is_decal: ids.len() == 1 && document.component::<Decal>(active).is_some(),
            lift: if lift.is_finite() { lift } else { 0.0 },
        }
    }

    pub fn frame(&self) -> Frame {
        self.frame
    }

    pub fn set_grid(&mut self, grid: Option<f32>) {
        self.grid = grid;
    }

    /// Makes it move these copies of its entities in their place.
    pub fn retarget(&mut self, pairs: &[(RecordId, RecordId)]) {
        let copies: FxHashMap<_, _> = pairs.iter().copied().collect();
        self.targets.retain(|target| copies.contains_key(&target.id));
        for target in &mut self.targets {
            target.id = copies[&target.id];
        }
    }

    /// The frame's axes along which a snapped move goes in steps.
    pub fn stepping_axes(&self) -> BVec3 {
        if self.is_local { BVec3::TRUE } else { self.aligned }
    }

    /// A move puts things on the grid, or goes in steps if they are on it or the axes are local. Unsnapped, it goes by
    /// millimetres.
    pub fn snapped(&self, motion: Motion, steps: Option<Steps>) -> Motion {
        match (motion, steps) {
            (Motion::Move(offset), Some(Steps { grid, .. })) => {
                let from = Vec3::select(self.stepping_axes(), Vec3::ZERO, self.snap_point);
                let landed = (from + offset).map(|metres| snapped(metres, grid)) - from;
                Motion::Move(Vec3::select(offset.abs().cmpgt(Vec3::splat(1e-5)), landed, Vec3::ZERO))
            }
            (Motion::Move(offset), None) => Motion::Move(offset.map(|metres| snapped(metres, 0.001))),
            (Motion::Scale(factors), _) => {
                let step = steps.map_or(0.001, |steps| steps.scale);
                Motion::Scale(factors.map(|factor| (1.0 + snapped(factor - 1.0, step)).max(step.min(0.5))))
            }
            (Motion::Turn { axis, radians }, None) => {
                Motion::Turn { axis, radians: snapped(radians.to_degrees(), 0.1).to_radians() }
            }
            (turn, _) => turn,
        }
    }

    pub fn apply(&self, tx: &mut Transaction, motion: Motion) -> Result<(), EditError> {
        let pivot = self.pivot_for(motion);
        for target in &self.targets {
            let new = self.moved(target, motion, pivot);
            if new != target.start {
                tx.update(target.id, |transform| *transform = new)?;
            }
        }
        Ok(())
    }

    /// Mirrors along one of the frame's axes, about the pivot.
    pub fn mirror(&self, tx: &mut Transaction, axis: usize) -> Result<Distortion, EditError> {
        let mut distortion = Distortion::default();
        let pivot = match self.grid {
            Some(grid) if self.has_loose_pivot && !self.is_local && self.aligned.test(axis) => {
                grid::mirror_point(self.frame.origin, grid)
            }
            _ => self.frame.origin,
        };
        for target in &self.targets {
            let Some(parent_from_world) = target.parent_from_world else { continue };
            let axes = if self.is_individual && self.is_local { target.axes } else { self.frame.axes };
            let normal = axes * Vec3::AXES[axis];
            let reflection = reflection(if self.is_individual { target.origin } else { pivot }, normal);
            let wanted =
                parent_from_world * reflection * parent_from_world.inverse() * target.start.parent_from_local();
            // The own axis that lies nearest to the mirror's takes the minus sign, which changes the angles least.
            let mut flipped = target.start;
            flipped.scale[(target.axes.inverse() * normal).abs().max_position()] *= -1.0;
            let new = flipped.fitted_to(&wanted);
            distortion.sheared += usize::from(!new.matches(&wanted));
            tx.update(target.id, |transform| *transform = new)?;
        }
        Ok(distortion)
    }

    fn pivot_for(&self, motion: Motion) -> Vec3 {
        match (motion, self.grid) {
            (Motion::Turn { axis, radians }, Some(grid)) if self.has_loose_pivot => {
                let axis = self.frame.axes * axis;
                let is_on_grid = (self.aligned | axis.abs().cmpgt(Vec3::splat(0.5))).all();
                if is_on_grid { grid::turning_point(self.frame.origin, axis, radians, grid) } else { self.frame.origin }
            }
            _ => self.frame.origin,
        }
    }

    /// Stands the anchor on a surface. With `tilts`, the first entity's up turns to the normal, and the others with it.
    pub fn land(&self, tx: &mut Transaction, point: Vec3, normal: Vec3, tilts: bool) -> Result<(), EditError> {
        let axes = self.targets.first().map_or(Quat::IDENTITY, |first| first.axes);
        let up = axes * Vec3::Y;
        let (turn, lift) = if self.is_decal {
            (decal::turn_onto(axes, normal), Vec3::ZERO)
        } else if tilts {
            (Quat::from_rotation_arc(up, normal), normal * self.lift * up.y.max(0.0))
        } else {
            (Quat::IDENTITY, Vec3::Y * self.lift * f32::from(normal.y > 0.3))
        };
        let point = point + self.anchor_off_grid().with_y(0.0).reject_from(normal);
        for target in &self.targets {
            let Some(parent_from_world) = target.parent_from_world else { continue };
            let place =
                Affine3A::from_rotation_translation(turn, point + lift) * Affine3A::from_translation(-self.anchor);
            let new = target.start.fitted_to(
                &(parent_from_world * place * parent_from_world.inverse() * target.start.parent_from_local()),
            );
            tx.update(target.id, |transform| *transform = new)?;
        }
        Ok(())
    }

    /// How far from a crossing of the grid the anchor lies while the entities are on the grid.
    fn anchor_off_grid(&self) -> Vec3 {
        let Some(grid) = self.grid else { return Vec3::ZERO };
        let from = self.anchor - Vec3::select(self.aligned, Vec3::ZERO, self.snap_point);
        from - from.map(|metres| snapped(metres, grid))
    }

    fn turned(&self, target: &Target, pivot: Vec3, world_axis: Vec3, radians: f32) -> Transform {
        let pivot = match pivot {
            _ if self.is_individual => target.exact_point(Vec3::ZERO),
            _ if pivot == self.frame.origin => self.exact_pivot,
            _ => as_typed(pivot),
        };
        let pose = target.turned(pivot, world_axis.as_dvec3().normalize_or(DVec3::Y), exact_angle(radians));
        self.turns.note(target.id, target.pose, pose);
        pose.stored
    }

    fn moved(&self, target: &Target, motion: Motion, pivot: Vec3) -> Transform {
        let Target { start, origin, .. } = *target;
        let Some(parent_from_world) = target.parent_from_world else { return start };
        let pivot = if self.is_individual { origin } else { pivot };
        let axes = if self.is_individual && self.is_local { target.axes } else { self.frame.axes };
        let (new, offset) = match motion {
            Motion::Move(offset) => (start, axes * offset),
            Motion::Turn { axis, radians } => return self.turned(target, pivot, axes * axis, radians),
            Motion::Scale(factors) => {
                // How much each of its own axes is stretched. Lengths are positive, so no sign can flip.
                let stretch = Vec3::AXES.map(|own| (factors * (axes.inverse() * target.axes * own)).length());
                (
                    start.scaled_to(start.scale * Vec3::from_array(stretch)),
                    axes * ((factors - 1.0) * (axes.inverse() * (origin - pivot))),
                )
            }
        };
        new.moved_to(start.position + parent_from_world.transform_vector3(offset))
    }
}
