//! A dot in the viewport that edits a component when it is dragged.

use std::rc::Rc;

use authoring::{EditError, Transaction};
use engine_core::document::RecordId;
use engine_core::level::Transform;
use glam::{Affine3A, Vec2, Vec3};
use viewport::{CameraView, Ray};

use crate::ops::{snapped, to_millimetres};

/// In points, how much room a handle that yields to the gizmo leaves around the entity's origin.
const GIZMO_ROOM: f32 = 20.0;

/// What dragging a handle does to its component.
pub trait HandleEdit {
    /// `to` is in the entity's space as it was when the drag began.
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError>;

    /// Whether it snaps onto the world's grid. Otherwise it goes in steps from where it began.
    fn lands_on_grid(&self) -> bool {
        false
    }

    /// Whether the grid has any say in where it goes. If not, it goes by centimetres.
    fn snaps(&self) -> bool {
        true
    }

    /// Whether its place is in metres, whatever the entity's scale.
    fn ignores_scale(&self) -> bool {
        false
    }

    /// Whether it is left out while it would cover the entity's origin, where the gizmo is.
    fn yields_to_gizmo(&self) -> bool {
        false
    }

    /// What is shown while it is dragged to `to`, if not the distance that it has moved.
    fn readout(&self, _handle: &Handle, _to: Vec3) -> Option<String> {
        None
    }

    /// Whether pressing it adds a point.
    fn adds(&self) -> bool {
        false
    }

    /// Whether a right click calls [`Self::remove`].
    fn can_remove(&self) -> bool {
        false
    }

    fn remove(&self, _tx: &mut Transaction, _id: RecordId) -> Result<(), EditError> {
        Ok(())
    }
}

#[derive(Clone)]
pub struct Handle {
    pub id: RecordId,
    world_from_local: Affine3A,
    /// In the entity's space.
    pub local: Vec3,
    /// What it slides along, in the entity's space. With none it slides horizontally, or with Shift vertically.
    pub axis: Option<Vec3>,
    edit: Rc<dyn HandleEdit>,
}

/// The six directions along the axes.
pub fn sides() -> impl Iterator<Item = Vec3> {
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis])
}

impl Handle {
    pub fn new(local: Vec3, axis: Option<Vec3>, edit: impl HandleEdit + 'static) -> Self {
        Self { id: RecordId::default(), world_from_local: Affine3A::IDENTITY, local, axis, edit: Rc::new(edit) }
    }

    pub(super) fn placed(self, id: RecordId, mut world_from_local: Affine3A) -> Self {
        if self.edit.ignores_scale() {
            let pose = CameraView::through(Default::default(), &world_from_local, Vec2::ONE);
            world_from_local = Affine3A::from_rotation_translation(pose.orientation, pose.position);
        }
        Self { id, world_from_local, ..self }
    }

    pub fn position(&self) -> Vec3 {
        self.world_from_local.transform_point3(self.local)
    }

    /// The direction that it slides in, if it has one.
    pub fn world_axis(&self) -> Option<Vec3> {
        self.axis.map(|axis| self.world_from_local.transform_vector3(axis).normalize())
    }

    pub fn is_shown(&self, camera: &CameraView) -> bool {
        if !self.edit.yields_to_gizmo() {
            return true;
        }
        let origin = camera.project(self.world_from_local.translation.into());
        let places = origin.zip(camera.project(self.position()));
        places.is_none_or(|(origin, own)| origin.distance(own) > GIZMO_ROOM)
    }

    /// What to show while it is dragged to a point in the world, if not the distance that it has moved.
    pub fn readout(&self, to: Vec3) -> Option<String> {
        self.edit.readout(self, self.world_from_local.inverse().transform_point3(to))
    }

    pub fn adds(&self) -> bool {
        self.edit.adds()
    }

    pub fn can_remove(&self) -> bool {
        self.edit.can_remove()
    }

    pub fn remove(&self, tx: &mut Transaction) -> Result<(), EditError> {
        self.edit.remove(tx, self.id)
    }

    /// Where in the world the pointer's ray would take it.
    pub fn follow(&self, camera: &CameraView, ray: Ray, is_upright: bool, grid: Option<f32>) -> Option<Vec3> {
        let step = match grid {
            Some(step) if self.edit.snaps() => step,
            _ => 0.01,
        };
        match self.world_axis() {
            Some(axis) => self.slide_along(axis, ray, step),
            None if is_upright => self.slide_along(Vec3::Y, ray, step),
            None if camera.is_orthographic() => self.slide_in_plane(camera.forward(), ray, step),
            None => self.slide_in_plane(Vec3::Y, ray, step),
        }
    }

    fn slide_in_plane(&self, normal: Vec3, ray: Ray, step: f32) -> Option<Vec3> {
        let start = self.position();
        let point = ray.at(ray.distance_to_plane(start, normal)?);
        Some(start + (point.map(|metres| snapped(metres, step)) - start).reject_from(normal))
    }

    fn slide_along(&self, axis: Vec3, ray: Ray, step: f32) -> Option<Vec3> {
        let start = self.position();
        let facing = ray.direction.reject_from(axis).try_normalize()?;
        let along = ray.at(ray.distance_to_plane(start, facing)?).dot(axis);
        let is_world_axis = axis.abs().max_element() > 0.999;
        let zero = if is_world_axis && self.edit.lands_on_grid() { 0.0 } else { start.dot(axis) };
        Some(start + axis * (snapped(along - zero, step) + zero - start.dot(axis)))
    }

    /// For the handle on a face of a box around the entity: changes `size` so that the face comes to `to`, and moves
    /// the entity so that the opposite face stays. Returns that move, in the entity's space.
    pub fn move_face(&self, tx: &mut Transaction, size: &mut Vec3, to: Vec3) -> Result<Vec3, EditError> {
        let side = self.axis.unwrap_or_default();
        let axis = side.abs().max_position();
        let old = size[axis];
        size[axis] = to_millimetres((old + (to - self.local).dot(side)).max(0.01));
        let shift = side * (size[axis] - old) * 0.5;
        tx.update(self.id, |transform: &mut Transform| {
            *transform = transform.moved_to(transform.parent_from_local().transform_point3(shift));
        })?;
        Ok(shift)
    }

    /// Moves it to a point in the world.
    pub fn apply(&self, tx: &mut Transaction, to: Vec3) -> Result<(), EditError> {
        // Adding zero keeps -0 out of the file.
        let local = self.world_from_local.inverse().transform_point3(to).map(to_millimetres) + 0.0;
        self.edit.apply(tx, self, local)
    }
}
