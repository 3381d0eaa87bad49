//! What a game asks about brushes: their merged meshes, and what is inside a trigger.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};
use solids::Solid;

use super::shapes::{self, Triangle};
use super::{Entity, Game};
use crate::scene::{BrushMesh, Look};
use crate::{Bounds, Reflect};

fn triangles_of(shape: &Solid<usize>) -> impl Iterator<Item = Triangle> {
    shape.faces().iter().flat_map(|face| {
        let fan = face.corners[1..].windows(2).map(|pair| [face.corners[0], pair[0], pair[1]]);
        fan.map(|corners| corners.map(|corner| DVec3::as_vec3(shape.vertices()[corner])))
    })
}

impl Game {
    /// The level's brushes and patches, merged by material: for each role, a mesh of the static ones and one for each
    /// entity that moves some. Each call merges anew.
    ///
    /// Draw these in place of the looks that [are brushwork](Look::is_brushwork).
    pub fn brush_meshes(&self) -> Vec<BrushMesh> {
        self.world.scene.looks.brushes().merged()
    }

    /// The faces of a trigger brush, in its entity's space.
    pub fn trigger_look(&self, entity: Entity) -> Option<Arc<Look>> {
        self.world.scene.looks.brushes().trigger_look(self.id_of(entity)?)
    }

    /// How many of the last slots of an entity's look belong to its brush and its patch.
    #[doc(hidden)]
    pub fn brush_slots(&self, entity: Entity) -> usize {
        self.world.scene.looks.brushes().slots_of(entity.id)
    }

    /// The triggers that hold `center`, or have a triangle that passes `touches`, in the outliner's order.
    fn triggers(&self, around: Bounds, center: Vec3, touches: impl Fn(Triangle) -> bool) -> Vec<Entity> {
        let near = self.world.scene.looks.brushes().triggers_near(&around);
        let met = near.filter(|(_, shape)| shape.contains(center.as_dvec3()) || triangles_of(shape).any(&touches));
        self.world.hierarchy.in_tree_order(met.map(|(id, _)| id)).into_iter().map(|id| self.handle(id)).collect()
    }

    /// The trigger brushes that hold a point, in the outliner's order.
    pub fn triggers_at(&self, point: Vec3) -> Vec<Entity> {
        self.triggers(Bounds::around(point, Vec3::ZERO), point, |_| false)
    }

    /// The trigger brushes that share a point with a sphere, in the outliner's order.
    pub fn triggers_in_sphere(&self, center: Vec3, radius: f32) -> Vec<Entity> {
        let touches = |triangle| shapes::nearest_point(center, triangle).distance(center) <= radius;
        self.triggers(Bounds::around(center, Vec3::splat(radius)), center, touches)
    }

    /// As [`Self::triggers_in_sphere`], for the cube of one metre around the origin after `world_from_box`.
    pub fn triggers_in_box(&self, world_from_box: Affine3A) -> Vec<Entity> {
        let box_from_world = world_from_box.inverse();
        let around = Bounds::around(Vec3::ZERO, Vec3::splat(0.5)).transformed(&world_from_box);
        let touches = |triangle: Triangle| {
            shapes::touches_unit_box(triangle.map(|corner| box_from_world.transform_point3(corner)))
        };
        self.triggers(around, world_from_box.translation.into(), touches)
    }

    /// The nearest `T` at or above an entity, with the entity that has it. A trigger of several brushes has its
    /// components on their parent.
    pub fn get_above<T: Reflect + 'static>(&self, entity: Entity) -> Option<(Entity, T)> {
        std::iter::successors(Some(entity), |it| self.parent(*it)).find_map(|it| Some((it, self.get(it)?)))
    }
}
