//! The emitters that the host has created, and one way to reach those and the level's.

use std::sync::Arc;

use engine_core::document::Document;
use engine_core::image::Image;
use engine_core::level::{Hierarchy, ParticleEmitter};
use engine_core::particles::Particles;

use super::session::Session;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::handle::{Handle, Kind, MAX_OF_A_KIND};
use crate::boundary::table::{Table, Taken};

pub static EMITTERS: Table<OwnEmitter> = Table::new(Kind::Emitter, MAX_OF_A_KIND);

pub struct OwnEmitter {
    pub particles: Particles,
    /// Its handle in the game that it came from, and what keeps it loaded.
    texture: Option<(u64, Arc<Image>)>,
}

pub fn create(settings: ParticleEmitter, session: Option<&mut Session>) -> Outcome<u64> {
    let mut texture = None;
    if let (Some(id), Some(session)) = (settings.texture.id.some(), session) {
        let asset = session.change(|game| game.load::<Arc<Image>>(id));
        if let Some(problem) = asset.problem() {
            return Err(problem.into());
        }
        if let Some(image) = asset.get() {
            texture = Some((session.resources.image(&image)?, Arc::clone(&*image)));
        }
    }
    let mut particles = Particles::new(settings);
    particles.reserve();
    Ok(EMITTERS.insert(|_| OwnEmitter { particles, texture })?.0)
}

/// The first emitter of a level in the outliner's order, among the entities of a name if one is given.
pub fn first_in(level: &Document, name: Option<&str>) -> Option<ParticleEmitter> {
    let named = level.records().filter(|(_, record)| name.is_none_or(|name| record.name() == name));
    let ids = named.filter(|(_, record)| record.has::<ParticleEmitter>()).map(|(id, _)| id);
    level.component(*Hierarchy::new(level).in_tree_order(ids).first()?)
}

#[inline]
pub fn own_emitter(handle: u64) -> Outcome<Taken<'static, OwnEmitter>> {
    if Handle(handle).is(Kind::LevelEmitter) {
        return Err(Failure::bad_argument("this is an entity's emitter, which its game ticks and owns"));
    }
    EMITTERS.take(handle)
}

#[cold]
fn no_emitter() -> Failure {
    Failure::new(crate::status::quintet_status::QUINTET_BAD_HANDLE, "the emitter's entity no longer has one")
}

#[inline]
pub fn with_particles<T>(handle: u64, act: impl FnOnce(&mut Particles) -> T) -> Outcome<T> {
    if !Handle(handle).is(Kind::LevelEmitter) {
        return Ok(act(&mut EMITTERS.take(handle)?.particles));
    }
    let (mut session, entity) = Session::holder_of(Handle(handle), Kind::LevelEmitter)?;
    let (particles, _) = session.game_for_playing().emitter(entity).ok_or_else(no_emitter)?;
    Ok(act(particles))
}

pub fn image_of(handle: u64) -> Outcome<u64> {
    if !Handle(handle).is(Kind::LevelEmitter) {
        return Ok(EMITTERS.take(handle)?.texture.as_ref().map_or(0, |(handle, _)| *handle));
    }
    let (mut session, entity) = Session::holder_of(Handle(handle), Kind::LevelEmitter)?;
    let (_, image) = session.game_for_playing().emitter(entity).ok_or_else(no_emitter)?;
    session.resources.optional_image(image.as_ref())
}
