//! Characters, bodies and triggers
//!
//! Each tick moves the entities that have a Character, and dynamic bodies, among the level's colliders.

use engine_core::runtime::{Entity, Game};

use super::queries::quintet_hit;
use crate::api::basics::{quintet_entity, quintet_game};
use crate::boundary::calls::{act, answer, list};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::pointers::{In, Out};
use crate::math::quintet_vec3;
use crate::objects::session::GAMES;
use crate::status::quintet_status;

const NO_CHARACTER: &str = "the entity has no Character";
const NOT_DYNAMIC: &str = "the entity is not a dynamic body";
const NOT_SIMULATED: &str = "the entity is neither a character nor a dynamic body";

/// A character, or a moved or dynamic collider, has entered or left a trigger.
#[repr(C)]
pub struct quintet_trigger_event {
    pub trigger: quintet_entity,
    pub other: quintet_entity,
    /// Otherwise it has left. Destroying either counts as leaving, and that one's handle is then stale.
    pub has_entered: bool,
}

/// Calls `push`, which tells whether the entity suits it. Nothing moves before the next tick.
fn with_body(
    game: quintet_game,
    entity: quintet_entity,
    refusal: &str,
    push: impl FnOnce(&mut Game, Entity) -> bool,
) -> Outcome<()> {
    let mut session = GAMES.take(game)?;
    let entity = session.entity(entity)?;
    if session.change(|game| push(game, entity)) { Ok(()) } else { Err(Failure::bad_argument(refusal)) }
}

/// Has a character walk at a velocity in the world, on the ground and in the air, until it is given another. Y is not used.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_walk(game: quintet_game, entity: quintet_entity, velocity: quintet_vec3) -> quintet_status {
    act(|| {
        let velocity = checks::vector(velocity, "velocity")?;
        with_body(game, entity, NO_CHARACTER, |game, entity| game.walk(entity, velocity))
    })
}

/// Has a character jump so that its feet rise by `height`, and tells whether it did. It must be on the ground.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_jump(
    game: quintet_game,
    entity: quintet_entity,
    height: f32,
    out: Out<bool>,
) -> quintet_status {
    answer(out, || {
        let height = checks::not_negative(height, "height")?;
        let mut has_jumped = false;
        with_body(game, entity, NO_CHARACTER, |game, entity| {
            has_jumped = game.jump(entity, height);
            game.is_character(entity)
        })?;
        Ok(has_jumped)
    })
}

/// Gives what a character stood on after the last tick. In the air, that is nothing.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_ground(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_hit>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        let Some(ground) = session.game().ground(session.entity(entity)?) else { return Ok(quintet_hit::default()) };
        let entity = session.handle_of(ground.entity);
        Ok(quintet_hit { entity, point: ground.point.into(), normal: ground.normal.into(), distance: 0.0 })
    })
}

/// Gives its velocity in the world. For a character or a moved collider, that is how fast it really went in the last tick.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_velocity(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_vec3>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        Ok(session.game().velocity(session.entity(entity)?).into())
    })
}

/// Sets a dynamic body's velocity, or throws a character.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_velocity(
    game: quintet_game,
    entity: quintet_entity,
    velocity: quintet_vec3,
) -> quintet_status {
    act(|| {
        let velocity = checks::vector(velocity, "velocity")?;
        with_body(game, entity, NOT_SIMULATED, |game, entity| game.set_velocity(entity, velocity))
    })
}

/// Gives a dynamic body's spin: its axis in the world, times degrees a second.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_angular_velocity(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_vec3>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        Ok(session.game().angular_velocity(session.entity(entity)?).into())
    })
}

/// Sets a dynamic body's spin.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_angular_velocity(
    game: quintet_game,
    entity: quintet_entity,
    degrees: quintet_vec3,
) -> quintet_status {
    act(|| {
        let degrees = checks::vector(degrees, "degrees")?;
        with_body(game, entity, NOT_DYNAMIC, |game, entity| game.set_angular_velocity(entity, degrees))
    })
}

/// Strikes a dynamic body, or a character, which weighs 70 kg. The unit is newton seconds. `point` is in the world, or is
/// NULL for the centre of mass.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_apply_impulse(
    game: quintet_game,
    entity: quintet_entity,
    impulse: quintet_vec3,
    point: In<quintet_vec3>,
) -> quintet_status {
    act(|| {
        let impulse = checks::vector(impulse, "impulse")?;
        let point = point.read_optional().map(|point| checks::vector(point, "point")).transpose()?;
        with_body(game, entity, NOT_SIMULATED, |game, entity| match point {
            Some(point) => game.apply_impulse_at(entity, impulse, point),
            None => game.apply_impulse(entity, impulse),
        })
    })
}

/// Lists what entered and left triggers in the last tick, in order.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_trigger_events(
    game: quintet_game,
    out: Out<quintet_trigger_event>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        for visit in &GAMES.take(game)?.visits {
            out.push(quintet_trigger_event {
                trigger: visit.trigger,
                other: visit.other,
                has_entered: visit.has_entered,
            });
        }
        Ok(())
    })
}

/// Lists what was inside a trigger, or inside any below the entity, after the last tick.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_inside(
    game: quintet_game,
    trigger: quintet_entity,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        let inside = session.game().inside(session.entity(trigger)?);
        out.extend(inside.into_iter().map(|entity| session.handle_of(entity)));
        Ok(())
    })
}

/// Gives the first solid collider or character, other than `ignored`, that a sphere meets on its way. With a radius of 0
/// it is a ray. The hit's distance is how far the centre got.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_cast_sphere(
    game: quintet_game,
    origin: quintet_vec3,
    direction: quintet_vec3,
    radius: f32,
    reach: f32,
    ignored: quintet_entity,
    out: Out<quintet_hit>,
) -> quintet_status {
    answer(out, || {
        let origin = checks::vector(origin, "origin")?;
        let direction = checks::direction(direction)?;
        let radius = checks::not_negative(radius, "radius")?;
        let session = GAMES.take(game)?;
        let ignored = session.optional_entity(ignored)?;
        let hit = session.game().cast_sphere(origin, direction, radius, checks::reach(reach)?, ignored);
        let Some(hit) = hit else { return Ok(quintet_hit::default()) };
        let point = origin + direction.normalize_or_zero() * hit.distance - hit.normal * radius;
        let entity = session.handle_of(hit.entity);
        Ok(quintet_hit { entity, point: point.into(), normal: hit.normal.into(), distance: hit.distance })
    })
}

/// Lists the solid colliders and characters that would be in the way of the project's walker, if it stood at `feet`.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_overlap_walker(
    game: quintet_game,
    feet: quintet_vec3,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        let found = session.game().overlap_walker(checks::vector(feet, "feet")?);
        out.extend(found.into_iter().map(|entity| session.handle_of(entity)));
        Ok(())
    })
}
