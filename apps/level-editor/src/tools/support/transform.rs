//! Applies a gizmo's motion to any number of entities, always from where they were when the drag began.

use authoring::{EditError, Transaction};
use engine_core::document::{Document, RecordId};
use engine_core::level::Transform;
use glam::{Affine3A, BVec3, Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;
use viewport::gizmo::{Frame, Motion};

use super::grid;
use crate::ops::arrange::Distortion;
use crate::ops::snapped;
use crate::scene::World;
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
            (ids.iter().map(|id| world.origin(*id).as_dvec3()).sum::<glam::DVec3>() / ids.len() as f64).as_vec3()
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
}

pub struct TransformDrag {
    targets: Vec<Target>,
    frame: Frame,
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
        let target = |&id: &RecordId| Target {
            id,
            start: document.component(id).unwrap_or_default(),
            origin: world.origin(id),
            axes: axes_of(document, world, id),
            parent_from_world: Some(world.hierarchy.world_from_parent(id).inverse()).filter(Affine3A::is_finite),
        };
        let lift = world.origin(active).y - world.bounds(&[active]).min.y;
        let is_placed = tools.placed_pivot.is_some();
        Self {
            targets: ids.iter().map(target).collect(),
            frame,
            anchor: world.origin(active),
            aligned: grid::aligned_axes(document, world, ids, tools.steps.grid),
            snap_point: if is_placed { frame.origin } else { grid::snap_point(document, world, active) },
            has_loose_pivot: tools.pivot == Pivot::Median && !is_placed,
            grid: tools.snapping(false).map(|steps| steps.grid),
            is_local: tools.is_local,
            is_individual: tools.pivot == Pivot::Individual && !is_placed,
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
        let up = self.targets.first().map_or(Vec3::Y, |first| first.axes * Vec3::Y);
        let (turn, lift) = if tilts {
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

    fn moved(&self, target: &Target, motion: Motion, pivot: Vec3) -> Transform {
        let Target { start, origin, .. } = *target;
        let Some(parent_from_world) = target.parent_from_world else { return start };
        let pivot = if self.is_individual { origin } else { pivot };
        let axes = if self.is_individual && self.is_local { target.axes } else { self.frame.axes };
        let (new, offset) = match motion {
            Motion::Move(offset) => (start, axes * offset),
            Motion::Turn { axis, radians } => {
                let world_axis = axes * axis;
                // A mirrored parent reverses the sense of a turn.
                let sense = parent_from_world.matrix3.determinant().signum();
                let own_axis = parent_from_world.transform_vector3(world_axis).normalize_or(Vec3::Y);
                let turned = start.turned_to(Quat::from_axis_angle(own_axis, radians * sense) * start.orientation());
                (turned, Quat::from_axis_angle(world_axis, radians) * (origin - pivot) - (origin - pivot))
            }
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
