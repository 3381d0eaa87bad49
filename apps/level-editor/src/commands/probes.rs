//! Adding a reflection probe.

use engine_core::Bounds;
use engine_core::level::{Camera, Projection};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use shell::Workspace;
use viewport::{CameraView, Hit, Ray};

use crate::LevelEditor;
use crate::ops::{Spot, probe};
use crate::scene::World;

/// In metres. A wall that is further away than this is no wall of the room.
const REACH: f32 = 100.0;
/// In metres. A room is measured from this far off the surface that was pointed at.
const CLEARANCE: f32 = 1.0;

/// What a ray meets first, of all that a probe would see.
fn cast(workspace: &mut Workspace, world: &World, ray: Ray) -> Option<Hit> {
    let lens = Camera { projection: Projection::Orthographic { height: 0.05 }, near: 0.001, far: REACH };
    let place = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::NEG_Z, ray.direction), ray.origin);
    let view = CameraView::through(lens, &place, Vec2::ONE);
    let accepts = |id| world.level.scene.is_in_captures(id);
    workspace.services.renderer.pick(&world.level.scene, &view, UVec2::ONE, Vec2::splat(0.5), accepts).ok()?
}

impl LevelEditor {
    /// Around the selected geometry, or else in the room that the view points at.
    pub fn create_probe(&mut self, workspace: &mut Workspace) {
        let selected = self.world.hierarchy.with_descendants(&self.world.tops).into_iter();
        let bounds: Bounds = selected.filter_map(|id| self.world.level.scene.bounds_of(id)).collect();
        let record = if bounds.is_empty() {
            let inside = self.point_in_room(workspace);
            probe::in_room(inside, |ray| cast(workspace, &self.world, ray))
        } else {
            probe::around(bounds)
        };
        super::edit::add(workspace, &self.world, Spot::Inside(None), &[record]);
    }

    fn point_in_room(&self, workspace: &mut Workspace) -> Vec3 {
        match self.view.spawn_surface(workspace, &self.world, &self.tools) {
            Some(hit) => hit.position + hit.normal * CLEARANCE,
            None => self.view.spawn_point(workspace, &self.world, &self.tools) + Vec3::Y * CLEARANCE,
        }
    }
}
