//! The functions that scripts call for characters, dynamic bodies and triggers. `docs/physics.md` lists them.

use glam::Vec3;
use rhai::{Array, Dynamic, Engine, Map};

use super::bindings::{GONE, Outcome, Shared, listed, optional_entity, touch, with_game};
use super::values::number;
use crate::runtime::{Entity, Game, Ground, TriggerEvent};

const NO_CHARACTER: &str = "the entity has no Character";
const NOT_DYNAMIC: &str = "the entity has no dynamic Collider";
const NOT_SIMULATED: &str = "the entity has no Character and no dynamic Collider";

pub(super) fn register(engine: &mut Engine, context: &Shared) {
    with_game! { engine, context;
        register_fn "walk" => |game, it: Entity, velocity: Vec3| act(game, it, velocity, Game::walk, NO_CHARACTER)?;
        register_fn "jump" => |game, it: Entity| jump(game, it, game.settings().walker.jump_height)?;
        register_fn "jump" => |game, it: Entity, height: Dynamic| jump(game, it, number(&height)?)?;
        register_get "on_ground" => |game, it: &mut Entity| game.ground(character(game, *it)?).is_some();
        register_get "ground" => |game, it: &mut Entity| game.ground(character(game, *it)?).map_or(Dynamic::UNIT, ground);
    }
    with_game! { engine, context;
        register_get "velocity" => |game, it: &mut Entity| game.velocity(alive(game, *it)?);
        register_set "velocity" => |game, it: &mut Entity, to: Vec3| act(game, *it, to, Game::set_velocity, NOT_SIMULATED)?;
        register_get "angular_velocity" => |game, it: &mut Entity| game.angular_velocity(alive(game, *it)?);
        register_set "angular_velocity" => |game, it: &mut Entity, to: Vec3| {
            act(game, *it, to, Game::set_angular_velocity, NOT_DYNAMIC)?
        };
        register_fn "impulse" => |game, it: Entity, impulse: Vec3| act(game, it, impulse, Game::apply_impulse, NOT_SIMULATED)?;
        register_fn "impulse" => |game, it: Entity, impulse: Vec3, point: Vec3| {
            let point = finite(point)?;
            act(game, it, impulse, |game, it, impulse| game.apply_impulse_at(it, impulse, point), NOT_SIMULATED)?
        };
    }
    with_game! { engine, context;
        register_get "inside" => |game, it: &mut Entity| listed(game.inside(alive(game, *it)?));
        register_fn "trigger_events" => |game| game.trigger_events().iter().map(event).collect::<Array>();
        register_fn "cast_sphere" => |game, origin: Vec3, direction: Vec3, radius: Dynamic, reach: Dynamic, ignored: Dynamic| {
            let radius = number(&radius)?;
            let hit = game.cast_sphere(origin, direction, radius, number(&reach)?, optional_entity(&ignored)?);
            hit.map_or(Dynamic::UNIT, |hit| {
                let point = origin + direction.normalize() * hit.distance - hit.normal * radius.max(0.0);
                touch(hit.entity, point, hit.normal, ("distance", hit.distance))
            })
        };
    }
}

fn alive(game: &Game, entity: Entity) -> Outcome<Entity> {
    Ok(game.is_alive(entity).then_some(entity).ok_or(GONE)?)
}

fn character(game: &Game, entity: Entity) -> Outcome<Entity> {
    Ok(game.is_character(alive(game, entity)?).then_some(entity).ok_or(NO_CHARACTER)?)
}

fn finite(vector: Vec3) -> Outcome<Vec3> {
    Ok(vector.is_finite().then_some(vector).ok_or("the vector is not finite")?)
}

/// Makes a call that takes a vector. `refusal` says why it would return false.
fn act(
    game: &mut Game,
    entity: Entity,
    vector: Vec3,
    call: impl FnOnce(&mut Game, Entity, Vec3) -> bool,
    refusal: &str,
) -> Outcome<()> {
    let entity = alive(game, entity)?;
    if call(game, entity, finite(vector)?) { Ok(()) } else { Err(refusal.into()) }
}

fn jump(game: &mut Game, entity: Entity, height: f32) -> Outcome<bool> {
    Ok(game.jump(character(game, entity)?, height))
}

fn map(fields: [(&str, Dynamic); 3]) -> Dynamic {
    Map::from(fields.map(|(name, value)| (name.into(), value))).into()
}

fn ground(Ground { entity, point, normal }: Ground) -> Dynamic {
    map([("entity", Dynamic::from(entity)), ("point", Dynamic::from(point)), ("normal", Dynamic::from(normal))])
}

fn event(&TriggerEvent { trigger, other, entered }: &TriggerEvent) -> Dynamic {
    map([("trigger", Dynamic::from(trigger)), ("other", Dynamic::from(other)), ("entered", entered.into())])
}
