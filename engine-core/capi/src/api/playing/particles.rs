//! Particles
//!
//! A particle is a square that faces the camera. The game ticks the emitters of its level. You can also create your own,
//! with no level.

use engine_core::assets::{AssetKind, Catalog};
use engine_core::glam::Affine3A;
use engine_core::level::{Blending, ParticleEmitter, ResolvedLevel};

use crate::api::basics::{quintet_emitter, quintet_entity, quintet_game, quintet_image};
use crate::boundary::calls::{act, answer, list};
use crate::boundary::checks;
use crate::boundary::failure::Failure;
use crate::boundary::handle::{Handle, Kind};
use crate::boundary::pointers::{In, Out, Text};
use crate::math::{quintet_mat4, quintet_vec3, quintet_vec4};
use crate::objects::emitters::{self, EMITTERS, own_emitter, with_particles};
use crate::objects::fields;
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// A living particle.
#[repr(C)]
pub struct quintet_particle {
    /// Of its centre, in the world.
    pub position: quintet_vec3,
    /// Its width.
    pub size: f32,
    /// With straight alpha.
    pub color: quintet_vec4,
}

/// How to draw an emitter's particles.
#[repr(C)]
pub struct quintet_emitter_info {
    /// QUINTET_NONE for one that you created.
    pub entity: quintet_entity,
    /// In sRGB, and an image of the game that the emitter came from. With QUINTET_NONE, draw a soft dot.
    pub image: quintet_image,
    /// No more particles than this live at once.
    pub max_count: u32,
    /// Above 0, they give off this many times their colour as light, which is exposed. At 0 they are painted over the
    /// picture in their own colours.
    pub glow: f32,
    /// They add to what is behind them, and do not cover it.
    pub is_additive: bool,
    /// It is false before it is fired, and once the last particle of a one-shot has gone.
    pub is_playing: bool,
    pub reserved: [u64; 4],
}

/// Lists the level's emitters. The game owns them, and each handle lasts as long as its entity. A call on one is a call
/// on the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_emitters(
    game: quintet_game,
    out: Out<quintet_emitter>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        for (entity, ..) in session.game().particles() {
            out.push(Handle(session.handle_of(entity)).as_kind(Kind::LevelEmitter).0);
        }
        Ok(())
    })
}

/// Starts the emitters of an entity, and of all below it, afresh.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_fire(game: quintet_game, entity: quintet_entity) -> quintet_status {
    act(|| {
        let mut session = GAMES.take(game)?;
        let entity = session.entity(entity)?;
        session.change(|game| game.fire(entity));
        Ok(())
    })
}

/// Creates an emitter from the JSON of a ParticleEmitter component. `game` finds its texture, and may be QUINTET_NONE if
/// it has none. The emitter is yours to tick and to release.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_create_emitter(game: quintet_game, json: Text, out: Out<quintet_emitter>) -> quintet_status {
    answer(out, || {
        let json = fields::parse(json.read("json")?)?;
        if game == 0 {
            return emitters::create(fields::typed(&json, &Catalog::default())?, None);
        }
        let mut session = GAMES.take(game)?;
        emitters::create(fields::typed(&json, session.game().catalog())?, Some(&mut session))
    })
}

/// As quintet_create_emitter, from the entity of a name in a level or a prefab that need not be playing. With NULL for
/// the name, it takes the first that has an emitter.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_load_emitter(
    game: quintet_game,
    path: Text,
    name: Text,
    out: Out<quintet_emitter>,
) -> quintet_status {
    answer(out, || {
        let path = path.read("path")?;
        let name = name.read_optional("name")?;
        let mut session = GAMES.take(game)?;
        let (_, level) = session.load::<ResolvedLevel>(path, AssetKind::Level)?;
        let settings: Option<ParticleEmitter> = emitters::first_in(&level.document, name);
        let named = name.map(|name| format!(" named \"{name}\"")).unwrap_or_default();
        let settings = settings.ok_or_else(|| Failure::not_found(format!("{path} has no emitter{named}")))?;
        emitters::create(settings, Some(&mut session))
    })
}

/// Releases an emitter that you created.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_release_emitter(emitter: quintet_emitter) -> quintet_status {
    act(|| {
        own_emitter(emitter)?;
        EMITTERS.remove(emitter)
    })
}

/// Advances an emitter that you created. New particles start from `world_from_local`, or with NULL from the origin. The
/// result does not depend on the frame rate. It allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_emitter_tick(
    emitter: quintet_emitter,
    seconds: f32,
    world_from_local: In<quintet_mat4>,
) -> quintet_status {
    act(|| {
        let seconds = checks::not_negative(seconds, "seconds")?;
        let world_from_local = match world_from_local.read_optional() {
            Some(_) => checks::matrix(&world_from_local, "world_from_local")?,
            None => Affine3A::IDENTITY,
        };
        own_emitter(emitter)?.particles.step(seconds.into(), &world_from_local);
        Ok(())
    })
}

/// Starts one emitter afresh.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_emitter_fire(emitter: quintet_emitter) -> quintet_status {
    act(|| with_particles(emitter, |particles| particles.fire()))
}

/// Gives how to draw an emitter's particles.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_describe_emitter(emitter: quintet_emitter, out: Out<quintet_emitter_info>) -> quintet_status {
    answer(out, || {
        let image = emitters::image_of(emitter)?;
        let handle = Handle(emitter);
        with_particles(emitter, |particles| quintet_emitter_info {
            entity: if handle.is(Kind::LevelEmitter) { handle.as_kind(Kind::Entity).0 } else { 0 },
            image,
            max_count: particles.settings().max_count.min(engine_core::particles::MAX_PER_EMITTER),
            glow: particles.settings().glow,
            is_additive: particles.settings().blending == Blending::Additive,
            is_playing: particles.is_playing(),
            reserved: [0; _],
        })
    })
}

/// Lists the living particles, in no particular order.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_emitter_particles(
    emitter: quintet_emitter,
    out: Out<quintet_particle>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_particles(emitter, |particles| {
            out.extend(particles.living().map(|particle| quintet_particle {
                position: particle.position.into(),
                size: particle.size,
                color: particle.color.into(),
            }));
        })
    })
}
