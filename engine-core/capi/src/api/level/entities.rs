//! Entities
//!
//! An entity's handle lasts until it is destroyed or its level is left. Lists are in the outliner's order, each parent
//! before its children.

use std::ffi::c_char;

use engine_core::document::RecordId;
use engine_core::glam::Vec3;
use engine_core::level::Transform;

use crate::api::basics::{quintet_entity, quintet_game};
use crate::boundary::calls::{act, answer, list, text};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::handle::Handle;
use crate::boundary::pointers::{In, Out, Text};
use crate::math::{quintet_mat4, quintet_vec3};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// Where an entity is, relative to its parent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct quintet_transform {
    pub position: quintet_vec3,
    /// Degrees about X, Y and Z. Z is applied first, then X, then Y.
    pub rotation: quintet_vec3,
    pub scale: quintet_vec3,
}

fn checked(given: quintet_transform) -> Outcome<Transform> {
    Ok(Transform {
        position: checks::vector(given.position, "transform.position")?,
        rotation: checks::vector(given.rotation, "transform.rotation")?,
        scale: checks::vector(given.scale, "transform.scale")?,
    })
}

fn checked_or_default(given: &In<quintet_transform>) -> Outcome<Transform> {
    given.read_optional().map_or(Ok(Transform::default()), checked)
}

/// Lists every entity.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_entities(
    game: quintet_game,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        out.extend(session.game().entities().map(|entity| session.handle_of(entity)));
        Ok(())
    })
}

/// Lists the entities that have a component, such as "Camera" or one that the project declares.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_entities_with(
    game: quintet_game,
    component: Text,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        out.extend(session.game().having(component.read("component")?).map(|entity| session.handle_of(entity)));
        Ok(())
    })
}

/// Gives the first entity of a name, or QUINTET_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_find(game: quintet_game, name: Text, out: Out<quintet_entity>) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        Ok(session.game().find(name.read("name")?).map_or(0, |entity| session.handle_of(entity)))
    })
}

/// Gives the entity with an id, as a component's JSON refers to it, or QUINTET_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_find_by_id(game: quintet_game, id: Text, out: Out<quintet_entity>) -> quintet_status {
    answer(out, || {
        let id = id.read("id")?;
        let id: RecordId = id.parse().map_err(|_| Failure::bad_argument(format!("\"{id}\" is not an id")))?;
        Ok(GAMES.take(game)?.handle_of_id(id))
    })
}

/// Tells whether a handle stands for an entity of this game now. No value of `entity` makes it fail.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_is_alive(game: quintet_game, entity: quintet_entity, out: Out<bool>) -> quintet_status {
    answer(out, || Ok(GAMES.take(game)?.entities.has(entity)))
}

/// A small number for a handle of any kind, to index arrays of your own. No two living entities of a game share one, nor
/// do two of its meshes, materials or images. It is used again once its holder is gone.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_index(handle: u64) -> u32 {
    Handle(handle).index() as u32
}

/// Gives its name, which may be empty or shared.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_name(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> quintet_status {
    text(out, capacity, length, |write| {
        let session = GAMES.take(game)?;
        write(session.game().name(session.entity(entity)?).unwrap_or_default());
        Ok(())
    })
}

/// Gives its id in the level's file, which has 36 characters. Unlike a handle, it can go into a saved game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_id(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> quintet_status {
    text(out, capacity, length, |write| {
        write(&GAMES.take(game)?.entity(entity)?.id().to_string());
        Ok(())
    })
}

/// Gives its parent, or QUINTET_NONE at the top of the level.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_parent(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_entity>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        Ok(session.game().parent(session.entity(entity)?).map_or(0, |parent| session.handle_of(parent)))
    })
}

/// Lists the entities directly below it.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_children(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_entity>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        out.extend(session.game().children(session.entity(entity)?).map(|child| session.handle_of(child)));
        Ok(())
    })
}

/// Gives it another parent, or none with QUINTET_NONE. It stays where it is in the world.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_parent(
    game: quintet_game,
    entity: quintet_entity,
    parent: quintet_entity,
) -> quintet_status {
    act(|| {
        let mut session = GAMES.take(game)?;
        let entity = session.entity(entity)?;
        let parent = session.optional_entity(parent)?;
        let is_done = session.change(|game| game.set_parent(entity, parent));
        if is_done { Ok(()) } else { Err(Failure::bad_argument("`parent` is the entity itself, or lies below it")) }
    })
}

/// Makes an entity at the top of the level, with nothing but a transform. That may be NULL, for the origin. The game
/// owns the entity.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_spawn(
    game: quintet_game,
    name: Text,
    transform: In<quintet_transform>,
    out: Out<quintet_entity>,
) -> quintet_status {
    answer(out, || {
        let name = name.read("name")?;
        let transform = checked_or_default(&transform)?;
        let mut session = GAMES.take(game)?;
        session.entities.require_room()?;
        let entity = session.change(|game| game.spawn(name, transform));
        Ok(session.handle_of(entity))
    })
}

/// As quintet_spawn, with the entities of the level at `path` below it. That file stays loaded until the level is left.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_spawn_prefab(
    game: quintet_game,
    path: Text,
    transform: In<quintet_transform>,
    out: Out<quintet_entity>,
) -> quintet_status {
    answer(out, || {
        let path = path.read("path")?;
        let transform = checked_or_default(&transform)?;
        let mut session = GAMES.take(game)?;
        let entity = session.change(|game| game.spawn_prefab(path, transform))?;
        Ok(session.handle_of(entity))
    })
}

/// Removes an entity, with all that is below it.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_destroy(game: quintet_game, entity: quintet_entity) -> quintet_status {
    act(|| {
        let mut session = GAMES.take(game)?;
        let entity = session.entity(entity)?;
        session.change(|game| game.destroy(entity));
        Ok(())
    })
}

/// Gives its transform, relative to its parent.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_transform(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_transform>,
) -> quintet_status {
    answer(out, || {
        let Transform { position, rotation, scale } = GAMES.take(game)?.component(entity)?.unwrap_or_default();
        Ok(quintet_transform { position: position.into(), rotation: rotation.into(), scale: scale.into() })
    })
}

/// Sets its transform, relative to its parent.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_transform(
    game: quintet_game,
    entity: quintet_entity,
    transform: In<quintet_transform>,
) -> quintet_status {
    act(|| {
        let transform = checked(transform.read("transform")?)?;
        GAMES.move_entity(game, entity, |game, entity| game.set_transform(entity, transform))
    })
}

/// Gives where its origin is in the world.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_position(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_vec3>,
) -> quintet_status {
    answer(out, || Ok(Vec3::from(GAMES.take(game)?.entities.get(entity)?.world_from_local.translation).into()))
}

/// Moves it to a point in the world. A character or a dynamic body is teleported.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_position(
    game: quintet_game,
    entity: quintet_entity,
    position: quintet_vec3,
) -> quintet_status {
    act(|| {
        let position = checks::vector(position, "position")?;
        GAMES.move_entity(game, entity, |game, entity| game.set_position(entity, position))
    })
}

/// Gives the matrix from its own space to the world.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_world_matrix(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_mat4>,
) -> quintet_status {
    answer(out, || Ok(GAMES.take(game)?.entities.get(entity)?.world_from_local.into()))
}

/// Places it in the world, as nearly as a transform can: that holds no shear.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_world_matrix(
    game: quintet_game,
    entity: quintet_entity,
    world_from_local: In<quintet_mat4>,
) -> quintet_status {
    act(|| {
        let world_from_local = checks::matrix(&world_from_local, "world_from_local")?;
        GAMES.move_entity(game, entity, |game, entity| game.set_world_from_local(entity, world_from_local))
    })
}
