//! Applies a gizmo's motion to any number of entities, always from where they were when the drag began.

use authoring::{EditError, Transaction};
use engine_core::document::{Document, RecordId};
use engine_core::level::Transform;
use glam::{Affine3A, Quat, Vec3};
use viewport::gizmo::{Frame, Motion};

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
        Pivot::Median | Pivot::Individual => {
            (ids.iter().map(|id| world.origin(*id).as_dvec3()).sum::<glam::DVec3>() / ids.len() as f64).as_vec3()
        }
        Pivot::BoundsCenter => world.bounds(ids).center(),
        Pivot::Active => world.origin(active),
    };
    let axes = if tools.is_local { axes_of(document, world, active) } else { Quat::IDENTITY };
    origin.is_finite().then_some(Frame { origin, axes })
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
    /// The point that lands on the grid.
    anchor: Vec3,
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
        Self {
            targets: ids.iter().map(target).collect(),
            frame,
            anchor: world.origin(active),
            is_local: tools.is_local,
            is_individual: tools.pivot == Pivot::Individual,
            lift: if lift.is_finite() { lift } else { 0.0 },
        }
    }

    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// In world axes a move lands on the grid; in local ones it goes in steps. Unsnapped, it goes by millimetres.
    pub fn snapped(&self, motion: Motion, steps: Option<Steps>) -> Motion {
        match (motion, steps) {
            (Motion::Move(offset), Some(Steps { grid, .. })) => {
                let from = if self.is_local { Vec3::ZERO } else { self.anchor };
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
        for target in &self.targets {
            let new = self.moved(target, motion);
            if new != target.start {
                tx.update(target.id, |transform| *transform = new)?;
            }
        }
        Ok(())
    }

    /// Stands the anchor on a surface. With `tilts`, the first entity's up turns to the normal, and the others with it.
    pub fn land(&self, tx: &mut Transaction, point: Vec3, normal: Vec3, tilts: bool) -> Result<(), EditError> {
        let up = self.targets.first().map_or(Vec3::Y, |first| first.axes * Vec3::Y);
        let (turn, lift) = if tilts {
            (Quat::from_rotation_arc(up, normal), normal * self.lift * up.y.max(0.0))
        } else {
            (Quat::IDENTITY, Vec3::Y * self.lift * f32::from(normal.y > 0.3))
        };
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

    fn moved(&self, target: &Target, motion: Motion) -> Transform {
        let Target { start, origin, .. } = *target;
        let Some(parent_from_world) = target.parent_from_world else { return start };
        let pivot = if self.is_individual { origin } else { self.frame.origin };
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
