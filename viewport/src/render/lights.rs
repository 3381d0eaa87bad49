//! The lights of one picture. Point and spot lights are listed by screen tile, so a pixel pays only for those near it.

use engine_core::Bounds;
use engine_core::level::{Light, LightKind, ToneMapping};
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4, uvec2, vec3};

use super::programs::Features;
use super::shadow::{self, Shadow, ShadowMap};
use super::tiles::Tiles;
use crate::gl::{Format, Gl, GlError, Program, Texture};
use crate::{CameraView, Scene, SceneEnvironment};

// The shader has the same two constants.
const MAX_SUNS: usize = 4;
const ROW: usize = 1024;

const SHADOW_UNIT: u32 = 8;
const LIGHTS_UNIT: u32 = 9;
const TILES_UNIT: u32 = 10;
const SPOT_SHADOW_UNIT: u32 = 11;
pub const SKY_UNIT: u32 = 12;

pub struct Lights {
    towards_suns: Vec<Vec3>,
    sun_colors: Vec<Vec3>,
    first_sun_casts: bool,
    pub shadow: Option<Shadow>,
    /// The spot lights that cast shadows, in the order of their places in the atlas.
    pub spots: Vec<Mat4>,
    environment: SceneEnvironment,
    /// Three texels for each light and four more for a shadow; then for each tile the start of its list, followed by the lists.
    local: Option<[Texture; 2]>,
    tiles_across: u32,
    /// How many lights in view found no room in their tiles.
    pub left_out: usize,
}

/// A point or spot light.
struct LocalLight {
    /// Its place among the scene's lights.
    number: usize,
    position: Vec3,
    direction: Vec3,
    color: Vec3,
    range: f32,
    /// The shader scales and offsets the cosine of an angle by these, to fade across a cone's edge.
    cone_scale: f32,
    cone_offset: f32,
    /// The centre and radius of a sphere around all that it lights.
    sphere: (Vec3, f32),
}

fn direction_of(world_from_light: &Affine3A) -> Vec3 {
    world_from_light.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y)
}

fn color_of(light: &Light) -> Vec3 {
    light.color * light.intensity.max(0.0)
}

impl LocalLight {
    /// `None` for a sun.
    fn new(number: usize, world_from_light: &Affine3A, light: &Light) -> Option<Self> {
        let (LightKind::Point { range } | LightKind::Spot { range, .. }) = light.kind else { return None };
        let position = Vec3::from(world_from_light.translation);
        let mut local = Self {
            number,
            position,
            direction: direction_of(world_from_light),
            color: color_of(light),
            range,
            cone_scale: 0.0,
            cone_offset: 1.0,
            sphere: (position, range),
        };
        if let LightKind::Spot { inner_angle, outer_angle, .. } = light.kind {
            let outer = outer_angle.to_radians().cos();
            local.cone_scale = 1.0 / (inner_angle.to_radians().cos() - outer).max(1e-3);
            local.cone_offset = -outer * local.cone_scale;
            // The sphere through a cone's tip and rim is the smaller one below 60 degrees.
            if outer > 0.5 {
                let radius = range / (2.0 * outer);
                local.sphere = (position + local.direction * radius, radius);
            }
        }
        Some(local)
    }

    /// Roughly how much light it adds to the picture.
    fn importance(&self, eye: &CameraView) -> f32 {
        let (center, radius) = self.sphere;
        self.color.max_element() * (radius / center.distance(eye.position)).min(1.0).powi(2)
    }
}

/// The most important first.
fn local_lights_in_view(scene: &Scene, eye: &CameraView) -> Vec<LocalLight> {
    let frustum = eye.frustum([Vec2::ZERO, eye.size]);
    let all = scene.lights.values().flatten().enumerate();
    let mut lights: Vec<_> = all
        .filter_map(|(number, (place, light))| LocalLight::new(number, place, light))
        .filter(|light| light.range > 0.0)
        .filter(|light| frustum.touches(&Bounds::around(light.sphere.0, Vec3::splat(light.sphere.1))))
        .collect();
    lights.sort_by(|a, b| b.importance(eye).total_cmp(&a.importance(eye)));
    lights
}

impl Lights {
    pub fn gather(gl: &Gl, scene: &Scene, eye: &CameraView, pixels: UVec2, has_shadows: bool) -> Result<Self, GlError> {
        let casters = if has_shadows { shadow::nearest_spots(scene, eye) } else { Vec::new() };
        let mut tiles = Tiles::new(pixels);
        let mut texels = Vec::<Vec4>::new();
        let mut spots = Vec::new();
        let mut left_out = 0;
        for light in local_lights_in_view(scene, eye) {
            let (center, radius) = light.sphere;
            if !tiles.add(texels.len() as u32, center, radius, eye) {
                left_out += 1;
                continue;
            }
            let caster = casters.iter().find(|(caster, _)| *caster == light.number);
            // A negative range says that a shadow's matrix follows.
            texels.extend([
                light.position.extend(if caster.is_some() { -light.range } else { light.range }),
                light.color.extend(light.cone_scale),
                light.direction.extend(light.cone_offset),
            ]);
            if let Some(&(_, clip_from_world)) = caster {
                let atlas_from_world = shadow::atlas_from_clip(spots.len()) * clip_from_world;
                texels.extend(atlas_from_world.to_cols_array_2d().map(Vec4::from));
                spots.push(clip_from_world);
            }
        }
        let environment = scene.environment.clone();
        let suns = scene.lights.values().flatten().filter(|(_, light)| light.kind == LightKind::Sun);
        let mut suns: Vec<_> =
            suns.map(|(place, light)| (-direction_of(place), color_of(light), light.shadows)).collect();
        if suns.is_empty() {
            let color = if environment.is_complete { Vec3::ZERO } else { vec3(2.3, 2.2, 2.0) };
            suns.push((
                environment.sky_from_world().transpose() * vec3(-0.3, 0.8, 0.52).normalize(),
                color,
                !environment.is_complete,
            ));
        }
        suns.sort_by_key(|(_, _, casts)| !casts);
        suns.truncate(MAX_SUNS);
        let local = match texels.is_empty() {
            true => None,
            false => Some([table(gl, Format::Floats, texels)?, table(gl, Format::Id, tiles.flattened())?]),
        };
        let (towards_suns, sun_colors) = suns.iter().map(|sun| (sun.0, sun.1)).unzip();
        Ok(Self {
            towards_suns,
            sun_colors,
            first_sun_casts: suns[0].2 && has_shadows,
            shadow: None,
            spots,
            environment,
            local,
            tiles_across: tiles.across(),
            left_out,
        })
    }

    /// The direction towards the sun that casts shadows.
    pub fn shadow_caster(&self) -> Option<Vec3> {
        self.towards_suns.first().copied().filter(|_| self.first_sun_casts)
    }

    pub fn features(&self) -> Features {
        let mut features = match self.environment.settings.tone_mapping {
            ToneMapping::Neutral => Features::empty(),
            ToneMapping::Aces => Features::TONE_ACES,
            ToneMapping::Reinhard => Features::TONE_REINHARD,
            ToneMapping::Off => Features::TONE_OFF,
        };
        features.set(Features::SKY_MAP, self.environment.sky.is_some());
        features.set(Features::SPOT_SHADOWS, !self.spots.is_empty());
        features.set(Features::SUN_SHADOW, self.shadow.is_some());
        features.set(Features::LOCAL_LIGHTS, self.local.is_some());
        features
    }

    pub fn bind(&self, shadow: &ShadowMap) {
        shadow.target.iter().for_each(|target| target.bind_texture(SHADOW_UNIT));
        shadow.atlas.iter().for_each(|target| target.bind_texture(SPOT_SHADOW_UNIT));
        for (texture, unit) in self.local.iter().flatten().zip([LIGHTS_UNIT, TILES_UNIT]) {
            texture.bind(unit, None);
        }
    }

    pub fn set_uniforms(&self, program: &Program) {
        program.set("u_suns", self.sun_colors.len() as i32).set("u_tiles_across", self.tiles_across as i32);
        program.set("u_towards_suns", self.towards_suns.as_slice()).set("u_sun_colors", self.sun_colors.as_slice());
        program.set("u_lights", LIGHTS_UNIT as i32).set("u_tiles", TILES_UNIT as i32);
        let SceneEnvironment { settings, sky, .. } = &self.environment;
        program.set("u_spot_shadows", SPOT_SHADOW_UNIT as i32).set("u_sky", SKY_UNIT as i32);
        program.set("u_exposure", settings.exposure_factor()).set("u_sky_intensity", settings.intensity.max(0.0));
        program.set("u_glow", settings.glow.max(0.0));
        program.set("u_sky_from_world", self.environment.sky_from_world());
        sky.iter().for_each(|sky| _ = program.set("u_sky_diffuse", sky.diffuse.as_slice()));
        if let Some(shadow) = self.shadow {
            program.set("u_shadow_map", SHADOW_UNIT as i32).set("u_shadow_texel", shadow.texel);
            program.set("u_shadow_from_world", shadow.clip_from_world);
        }
    }
}

pub fn table<T: bytemuck::Pod>(gl: &Gl, format: Format, mut items: Vec<T>) -> Result<Texture, GlError> {
    items.resize(items.len().next_multiple_of(ROW), T::zeroed());
    Texture::new(gl, format, uvec2(ROW as u32, (items.len() / ROW) as u32), Some(bytemuck::cast_slice(&items)))
}
