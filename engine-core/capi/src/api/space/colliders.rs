//! Collider shapes, for your own physics

use std::ffi::c_char;

use engine_core::collision::{Geometry, Motion, Part};
use engine_core::glam::Vec3;

use self::quintet_motion::*;
use self::quintet_shape_kind::*;
use crate::api::basics::{quintet_entity, quintet_game};
use crate::api::drawing::parts::start_of;
use crate::boundary::calls::{act, answer, list};
use crate::boundary::failure::Failure;
use crate::boundary::names::interned;
use crate::boundary::pointers::Out;
use crate::math::{quintet_mat4, quintet_vec3};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// What moves a collider.
#[repr(C)]
#[derive(Default)]
pub enum quintet_motion {
    /// Nothing meets the entity.
    #[default]
    QUINTET_NO_COLLIDER = 0,
    QUINTET_STATIC = 1,
    /// The game does. It pushes and carries others.
    QUINTET_MOVED = 2,
    QUINTET_DYNAMIC = 3,
}

/// What an entity collides as.
#[repr(C)]
#[derive(Default)]
pub struct quintet_collider {
    pub motion: quintet_motion,
    /// It stops nothing.
    pub is_trigger: bool,
    /// Bits, by quintet_collision_layers. Two colliders meet if each is in a layer that the other collides with.
    pub member_of: u32,
    pub collides_with: u32,
    /// In kilograms. With 0, a dynamic body weighs 500 for each cubic metre.
    pub mass: f32,
    pub friction: f32,
    pub bounce: f32,
    /// The dynamic entity that it is part of, or else itself.
    pub body: quintet_entity,
    pub body_from_local: quintet_mat4,
    pub world_from_local: quintet_mat4,
    pub reserved: [u64; 4],
}

/// A shape's form. The first three are centred on the origin.
#[repr(C)]
pub enum quintet_shape_kind {
    QUINTET_SHAPE_BOX = 0,
    QUINTET_SHAPE_SPHERE = 1,
    /// Along Y.
    QUINTET_SHAPE_CAPSULE = 2,
    /// The convex hull of its vertices.
    QUINTET_SHAPE_HULL = 3,
    /// Solid from both sides, with nothing inside.
    QUINTET_SHAPE_MESH = 4,
}

/// One shape of a collider.
#[repr(C)]
pub struct quintet_shape {
    pub kind: quintet_shape_kind,
    /// The same for all placements that share it, for as long as one of them lives.
    pub id: u64,
    /// Into the entity's space. Like that entity's own matrix, it may scale unevenly and mirror.
    pub local_from_shape: quintet_mat4,
    pub half_extents: quintet_vec3,
    pub radius: f32,
    /// Of a capsule, with both caps.
    pub height: f32,
    /// Its surface, whatever its kind. Lent.
    pub vertices: *const quintet_vec3,
    pub vertex_count: usize,
    /// Three for each triangle. Lent.
    pub indices: *const u32,
    pub index_count: usize,
    pub reserved: [u64; 4],
}

fn shape_of(part: &Part) -> quintet_shape {
    let (kind, half_extents, radius, height) = match *part.shape.geometry() {
        Geometry::Box { half_extents } => (QUINTET_SHAPE_BOX, half_extents, 0.0, 0.0),
        Geometry::Sphere { radius } => (QUINTET_SHAPE_SPHERE, Vec3::ZERO, radius, 0.0),
        Geometry::Capsule { radius, height } => (QUINTET_SHAPE_CAPSULE, Vec3::ZERO, radius, height),
        Geometry::Hull(_) => (QUINTET_SHAPE_HULL, Vec3::ZERO, 0.0, 0.0),
        Geometry::Mesh(_) => (QUINTET_SHAPE_MESH, Vec3::ZERO, 0.0, 0.0),
    };
    let surface = part.shape.triangles();
    quintet_shape {
        kind,
        id: part.shape.id() as u64,
        local_from_shape: part.transform.into(),
        half_extents: half_extents.into(),
        radius,
        height,
        vertices: start_of(&surface.vertices),
        vertex_count: surface.vertices.len(),
        indices: start_of(&surface.triangles),
        index_count: surface.triangles.len() * 3,
        reserved: [0; _],
    }
}

/// Gives what an entity collides as.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_collider(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_collider>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        let Some(collider) = session.game().collider(session.entity(entity)?) else {
            return Ok(quintet_collider::default());
        };
        Ok(quintet_collider {
            motion: match collider.motion {
                Motion::Static => QUINTET_STATIC,
                Motion::Moved => QUINTET_MOVED,
                Motion::Dynamic => QUINTET_DYNAMIC,
            },
            is_trigger: collider.trigger,
            member_of: collider.layers.member_of,
            collides_with: collider.layers.collides_with,
            mass: collider.mass.unwrap_or(0.0),
            friction: collider.friction,
            bounce: collider.bounce,
            body: session.handle_of_id(collider.body),
            body_from_local: collider.body_from_local.into(),
            world_from_local: collider.world_from_local.into(),
            reserved: [0; _],
        })
    })
}

/// Lists an entity's shapes. Those of a trigger or a dynamic body are all convex. The first call for a mesh makes its
/// hull or its decomposition, which can take a second. Their arrays are lent.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_collider_shapes(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_shape>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        if let Some(collider) = session.game().collider(session.entity(entity)?) {
            out.extend(collider.parts().iter().map(shape_of));
        }
        Ok(())
    })
}

/// Makes every hull and decomposition now, on all cores.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_cook_colliders(game: quintet_game) -> quintet_status {
    act(|| {
        GAMES.take(game)?.game().colliders().cook_all();
        Ok(())
    })
}

/// Takes up to `capacity` of the living entities whose colliders have come, gone, moved or changed. At first that is all
/// that have one. Call it until the count is 0. quintet_take_changes tells of entities that are removed.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_take_collider_changes(
    game: quintet_game,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let mut session = GAMES.take(game)?;
        if out.capacity() == 0 {
            return Err(Failure::bad_argument("`capacity` is 0"));
        }
        out.extend(session.take_collider_changes().take(capacity));
        Ok(())
    })
}

/// Lists the names of the collision layers, by their bits. The first is "Default".
#[unsafe(no_mangle)]
pub extern "C" fn quintet_collision_layers(
    game: quintet_game,
    out: Out<*const c_char>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        out.extend(session.game().colliders().layers().names().iter().map(|name| interned(name)));
        Ok(())
    })
}
