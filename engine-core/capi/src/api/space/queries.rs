//! Rays and overlaps
//!
//! These test the triangles of meshes, blockout, brushes and patches, from both sides. Only surfaces count, and a
//! character counts as it stands at rest. Each passes over the entity `ignored`, which may be QUINTET_NONE, and all that
//! is below it. A box is the cube of one metre around the origin, after a matrix.

use engine_core::runtime::{Entity, Game};

use crate::api::basics::{quintet_entity, quintet_game};
use crate::boundary::calls::{answer, list};
use crate::boundary::checks;
use crate::boundary::pointers::{In, Out};
use crate::math::{quintet_mat4, quintet_vec3};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// Where something was met, in the world.
#[repr(C)]
#[derive(Default)]
pub struct quintet_hit {
    /// QUINTET_NONE if nothing was.
    pub entity: quintet_entity,
    pub point: quintet_vec3,
    /// Of length 1, and pointing away from what was met.
    pub normal: quintet_vec3,
    /// For a cast, how far it went. For an overlap, how deep the point lies in the sphere.
    pub distance: f32,
}

fn all_but(game: &Game, ignored: Option<Entity>) -> impl Fn(Entity) -> bool {
    move |entity| ignored.is_none_or(|ignored| !game.is_within(entity, ignored))
}

/// Gives the first surface within `reach`, which may be INFINITY.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_cast_ray(
    game: quintet_game,
    origin: quintet_vec3,
    direction: quintet_vec3,
    reach: f32,
    ignored: quintet_entity,
    out: Out<quintet_hit>,
) -> quintet_status {
    answer(out, || {
        let origin = checks::vector(origin, "origin")?;
        let session = GAMES.take(game)?;
        let accepts = all_but(session.game(), session.optional_entity(ignored)?);
        let hit = session.game().cast_ray(origin, checks::direction(direction)?, checks::reach(reach)?, accepts);
        let Some(hit) = hit else { return Ok(quintet_hit::default()) };
        let entity = session.handle_of(hit.entity);
        Ok(quintet_hit { entity, point: hit.point.into(), normal: hit.normal.into(), distance: hit.distance })
    })
}

/// Lists one contact for each entity whose surface is in a sphere, the deepest first.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_overlap_sphere(
    game: quintet_game,
    center: quintet_vec3,
    radius: f32,
    ignored: quintet_entity,
    out: Out<quintet_hit>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let center = checks::vector(center, "center")?;
        let session = GAMES.take(game)?;
        let accepts = all_but(session.game(), session.optional_entity(ignored)?);
        for contact in session.game().overlap_sphere(center, checks::not_negative(radius, "radius")?, accepts) {
            out.push(quintet_hit {
                entity: session.handle_of(contact.entity),
                point: contact.point.into(),
                normal: contact.normal.into(),
                distance: contact.depth,
            });
        }
        Ok(())
    })
}

/// Lists the entities whose surface is in a box.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_overlap_box(
    game: quintet_game,
    world_from_box: In<quintet_mat4>,
    ignored: quintet_entity,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let world_from_box = checks::matrix(&world_from_box, "world_from_box")?;
        let session = GAMES.take(game)?;
        let accepts = all_but(session.game(), session.optional_entity(ignored)?);
        let found = session.game().overlap_box(world_from_box, accepts);
        out.extend(found.into_iter().map(|entity| session.handle_of(entity)));
        Ok(())
    })
}

/// Lists the trigger brushes that share a point with a sphere. With a radius of 0, it lists those that hold a point.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_triggers_in_sphere(
    game: quintet_game,
    center: quintet_vec3,
    radius: f32,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let center = checks::vector(center, "center")?;
        let session = GAMES.take(game)?;
        let found = session.game().triggers_in_sphere(center, checks::not_negative(radius, "radius")?);
        out.extend(found.into_iter().map(|entity| session.handle_of(entity)));
        Ok(())
    })
}

/// Lists the trigger brushes that share a point with a box.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_triggers_in_box(
    game: quintet_game,
    world_from_box: In<quintet_mat4>,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let world_from_box = checks::matrix(&world_from_box, "world_from_box")?;
        let session = GAMES.take(game)?;
        out.extend(session.game().triggers_in_box(world_from_box).into_iter().map(|entity| session.handle_of(entity)));
        Ok(())
    })
}
