//! Lights, cameras and the environment

use engine_core::glam::{Affine3A, Vec3};
use engine_core::level::{Background, Camera, Environment, Fog, Light, LightKind, Projection, ToneMapping};

use self::quintet_light_kind::*;
use self::quintet_tone_mapping::*;
use crate::api::basics::{quintet_entity, quintet_game, quintet_image};
use crate::boundary::calls::{answer, list};
use crate::boundary::failure::Failure;
use crate::boundary::pointers::Out;
use crate::math::{quintet_mat4, quintet_vec3};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// How a light spreads.
#[repr(C)]
pub enum quintet_light_kind {
    QUINTET_LIGHT_SUN = 0,
    QUINTET_LIGHT_POINT = 1,
    QUINTET_LIGHT_SPOT = 2,
}

/// A light, in the world.
#[repr(C)]
pub struct quintet_light {
    /// The entity that has it, as a component or in its model.
    pub entity: quintet_entity,
    pub kind: quintet_light_kind,
    pub position: quintet_vec3,
    /// The way that it shines, of length 1.
    pub direction: quintet_vec3,
    /// With its temperature applied.
    pub color: quintet_vec3,
    /// Lux for a sun, and candela for the others, as in glTF. About 3 lux looks like daylight.
    pub intensity: f32,
    /// Where it has faded to nothing. It is 0 for a sun.
    pub range: f32,
    /// Degrees from a spot's axis to where it starts to fade, and to its edge.
    pub inner_angle: f32,
    pub outer_angle: f32,
    /// The radius within which nothing casts a shadow.
    pub size: f32,
    pub casts_shadows: bool,
    pub reserved: [u64; 4],
}

/// A point of view.
#[repr(C)]
pub struct quintet_camera {
    /// It has no scale. Its inverse is the view matrix.
    pub world_from_camera: quintet_mat4,
    pub is_orthographic: bool,
    /// Of a perspective camera: degrees from the bottom of the picture to the top.
    pub field_of_view: f32,
    /// Of an orthographic camera: metres from the bottom of the picture to the top.
    pub height: f32,
    pub near_distance: f32,
    pub far_distance: f32,
    pub reserved: [u64; 4],
}

/// How light that is brighter than the screen is brought into range.
#[repr(C)]
pub enum quintet_tone_mapping {
    /// Khronos PBR Neutral.
    QUINTET_TONE_NEUTRAL = 0,
    QUINTET_TONE_ACES = 1,
    QUINTET_TONE_AGX = 2,
    QUINTET_TONE_REINHARD = 3,
    QUINTET_TONE_OFF = 4,
}

/// Haze and mist. Through a density d, exp(-d * metres) of the light passes.
#[repr(C)]
pub struct quintet_fog {
    /// What far things fade to, whatever the exposure.
    pub color: quintet_vec3,
    /// Of the haze, which is the same everywhere.
    pub density: f32,
    /// There is none nearer to the camera than this.
    pub start: f32,
    /// Of the mist, at `height` and below. It halves with each `falloff` above that.
    pub height_density: f32,
    pub height: f32,
    pub falloff: f32,
    /// How much it covers the background.
    pub sky: f32,
}

/// The sky, and how light becomes a picture. For bloom, occlusion and colour grading, read the fields of the entity's
/// Environment component.
#[repr(C)]
pub struct quintet_environment {
    /// QUINTET_NONE if the level has no Environment. The rest then has the defaults.
    pub entity: quintet_entity,
    /// A panorama, twice as wide as it is high, or QUINTET_NONE. The game owns it.
    pub sky: quintet_image,
    /// Multiplies the sky's light.
    pub intensity: f32,
    /// Multiplies the emission of materials.
    pub glow: f32,
    /// Of the sky, in degrees about Y.
    pub rotation: f32,
    /// Multiplies all light, before tone mapping.
    pub exposure_factor: f32,
    pub tone_mapping: quintet_tone_mapping,
    /// From 0, which is sharp, to 1.
    pub sky_blur: f32,
    pub background_color: quintet_vec3,
    /// The background is that colour, and not the sky.
    pub has_background_color: bool,
    pub has_fog: bool,
    pub fog: quintet_fog,
    pub reserved: [u64; 8],
}

fn light_of(light: &Light, entity: quintet_entity, world_from_light: Affine3A) -> quintet_light {
    let (kind, inner_angle, outer_angle) = match light.kind {
        LightKind::Sun => (QUINTET_LIGHT_SUN, 0.0, 0.0),
        LightKind::Point { .. } => (QUINTET_LIGHT_POINT, 0.0, 0.0),
        LightKind::Spot { inner_angle, outer_angle, .. } => (QUINTET_LIGHT_SPOT, inner_angle, outer_angle),
    };
    quintet_light {
        entity,
        kind,
        position: Vec3::from(world_from_light.translation).into(),
        direction: world_from_light.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z).into(),
        color: light.emitted_color().into(),
        intensity: light.intensity,
        range: light.kind.range().unwrap_or(0.0),
        inner_angle,
        outer_angle,
        size: light.size.unwrap_or_else(|| light.least_automatic_size()),
        casts_shadows: light.shadows,
        reserved: [0; _],
    }
}

fn environment_of(environment: &Environment, entity: quintet_entity, sky: quintet_image) -> quintet_environment {
    let (sky_blur, background_color) = match environment.background {
        Background::Sky { blur } => (blur, None),
        Background::Color { color } => (0.0, Some(color)),
    };
    let Fog { color, density, start, height_density, height, falloff, sky: fog_over_sky } =
        environment.fog.unwrap_or(Fog { density: 0.0, ..Fog::default() });
    quintet_environment {
        entity,
        sky,
        intensity: environment.intensity,
        glow: environment.glow,
        rotation: environment.rotation,
        exposure_factor: environment.exposure_factor(),
        tone_mapping: match environment.tone_mapping {
            ToneMapping::Neutral => QUINTET_TONE_NEUTRAL,
            ToneMapping::Aces => QUINTET_TONE_ACES,
            ToneMapping::AgX => QUINTET_TONE_AGX,
            ToneMapping::Reinhard => QUINTET_TONE_REINHARD,
            ToneMapping::Off => QUINTET_TONE_OFF,
        },
        sky_blur,
        background_color: background_color.unwrap_or_default().into(),
        has_background_color: background_color.is_some(),
        has_fog: environment.fog.is_some(),
        fog: quintet_fog { color: color.into(), density, start, height_density, height, falloff, sky: fog_over_sky },
        reserved: [0; _],
    }
}

/// Lists every light that is on, with those in models. Its cost follows their number, so call it each frame.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_lights(
    game: quintet_game,
    out: Out<quintet_light>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        for handle in &session.entities.with_lights {
            let tracked = session.entities.get(handle.0)?;
            let own = session.component::<Light>(handle.0)?.map(|light| (Affine3A::IDENTITY, light));
            let of_model = session.game().look(tracked.entity).map_or(&[][..], |look| &look.figure().lights);
            for (local_from_light, light) in own.iter().chain(of_model).filter(|(_, light)| !light.hidden) {
                out.push(light_of(light, handle.0, tracked.world_from_local * *local_from_light));
            }
        }
        Ok(())
    })
}

/// Gives the camera of an entity that has a Camera component.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_camera(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_camera>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        let camera: Camera =
            session.component(entity)?.ok_or_else(|| Failure::not_found("the entity has no Camera"))?;
        let world_from_local = session.entities.get(entity)?.world_from_local;
        let (_, rotation, position) = engine_core::level::decompose(&world_from_local, Vec3::ONE);
        let (is_orthographic, field_of_view, height) = match camera.projection {
            Projection::Perspective { field_of_view } => (false, field_of_view, 0.0),
            Projection::Orthographic { height } => (true, 0.0, height),
        };
        Ok(quintet_camera {
            world_from_camera: Affine3A::from_rotation_translation(rotation, position).into(),
            is_orthographic,
            field_of_view,
            height,
            near_distance: camera.near,
            far_distance: camera.far,
            reserved: [0; _],
        })
    })
}

/// Gives the environment that is in force.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_environment(game: quintet_game, out: Out<quintet_environment>) -> quintet_status {
    answer(out, || {
        let mut session = GAMES.take(game)?;
        let image = session.sky.image();
        let sky = session.resources.optional_image(image.as_ref())?;
        let entity = session.sky.entity.map_or(0, |id| session.handle_of_id(id));
        Ok(environment_of(&session.sky.environment, entity, sky))
    })
}
