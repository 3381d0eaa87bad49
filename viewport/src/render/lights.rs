//! The lights of one picture. Point and spot lights are listed by screen tile, so a pixel pays only for those near it.

use engine_core::Bounds;
use engine_core::level::{LightKind, ToneMapping};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, uvec2, vec3};

use super::programs::Features;
use super::shadow::{self, Shadow, ShadowMap};
use crate::gl::{Format, Gl, GlError, Program, Texture};
use crate::{Ambience, Eye, Scene};

// The shader has the same three constants.
const MAX_SUNS: usize = 4;
const TILE: u32 = 32;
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
    ambience: Ambience,
    /// Three texels for each light and four more for a shadow; then for each tile the start of its list, followed by the lists.
    local: Option<[Texture; 2]>,
    tiles_across: u32,
}

impl Lights {
    pub fn gather(gl: &Gl, scene: &Scene, eye: &Eye, pixels: UVec2, has_shadows: bool) -> Result<Self, GlError> {
        let tiles = (pixels + TILE - 1) / TILE;
        let frustum = eye.frustum([Vec2::ZERO, eye.size]);
        let (mut suns, mut texels) = (Vec::new(), Vec::<Vec4>::new());
        let mut lists = vec![Vec::<u32>::new(); tiles.element_product() as usize];
        let (mut spots, ambience) = (Vec::new(), scene.ambience.clone());
        let casters = if has_shadows { shadow::nearest_spots(scene, eye) } else { Vec::new() };
        for (number, (world_from_light, light)) in scene.lights.values().flatten().enumerate() {
            let (position, color) = (Vec3::from(world_from_light.translation), light.color * light.intensity.max(0.0));
            let direction = world_from_light.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y);
            let (range, cone_scale, cone_offset) = match light.kind {
                LightKind::Sun => {
                    suns.push((-direction, color, light.shadows));
                    continue;
                }
                LightKind::Point { range } => (range, 0.0, 1.0),
                LightKind::Spot { range, inner_angle, outer_angle } => {
                    let (inner, outer) = (inner_angle.to_radians().cos(), outer_angle.to_radians().cos());
                    let scale = 1.0 / (inner - outer).max(1e-3);
                    (range, scale, -outer * scale)
                }
            };
            let bounds = Bounds::around(position, Vec3::splat(range));
            if range > 0.0 && frustum.touches(&bounds) {
                let to_tile = |screen: Vec2| {
                    let pixel = Vec2::new(screen.x, eye.size.y - screen.y) / eye.size * pixels.as_vec2();
                    (pixel.as_uvec2() / TILE).min(tiles - 1)
                };
                let [a, b] = eye.project_bounds(&bounds).map(to_tile);
                for tile in (b.y..=a.y).flat_map(|y| (a.x..=b.x).map(move |x| y * tiles.x + x)) {
                    lists[tile as usize].push(texels.len() as u32);
                }
                let caster =
                    casters.iter().find(|(caster, _)| *caster == number).map(|(_, clip_from_world)| *clip_from_world);
                // A negative range says that a shadow's matrix follows.
                texels.extend([
                    position.extend(if caster.is_some() { -range } else { range }),
                    color.extend(cone_scale),
                    direction.extend(cone_offset),
                ]);
                if let Some(clip_from_world) = caster {
                    texels.extend(
                        (shadow::atlas_from_clip(spots.len()) * clip_from_world).to_cols_array_2d().map(Vec4::from),
                    );
                    spots.push(clip_from_world);
                }
            }
        }
        if suns.is_empty() {
            let color = if ambience.is_complete { Vec3::ZERO } else { vec3(2.3, 2.2, 2.0) };
            suns.push((
                ambience.sky_from_world().transpose() * vec3(-0.3, 0.8, 0.52).normalize(),
                color,
                !ambience.is_complete,
            ));
        }
        suns.sort_by_key(|(_, _, casts)| !casts);
        suns.truncate(MAX_SUNS);
        let local = match texels.is_empty() {
            true => None,
            false => Some([table(gl, Format::Floats, texels)?, table(gl, Format::Id, flattened(&lists))?]),
        };
        let (towards_suns, sun_colors) = suns.iter().map(|sun| (sun.0, sun.1)).unzip();
        Ok(Self {
            towards_suns,
            sun_colors,
            first_sun_casts: suns[0].2 && has_shadows,
            shadow: None,
            spots,
            ambience,
            local,
            tiles_across: tiles.x,
        })
    }

    /// The direction towards the sun that casts shadows.
    pub fn shadow_caster(&self) -> Option<Vec3> {
        self.towards_suns.first().copied().filter(|_| self.first_sun_casts)
    }

    pub fn features(&self) -> Features {
        let mut features = match self.ambience.settings.tone_mapping {
            ToneMapping::Neutral => Features::empty(),
            ToneMapping::Aces => Features::TONE_ACES,
            ToneMapping::Reinhard => Features::TONE_REINHARD,
            ToneMapping::Off => Features::TONE_OFF,
        };
        features.set(Features::SKY_MAP, self.ambience.sky.is_some());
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
        let Ambience { settings, sky, .. } = &self.ambience;
        program.set("u_spot_shadows", SPOT_SHADOW_UNIT as i32).set("u_sky", SKY_UNIT as i32);
        program
            .set("u_exposure", settings.exposure.clamp(-30.0, 30.0).exp2())
            .set("u_sky_intensity", settings.intensity.max(0.0));
        program.set("u_sky_from_world", self.ambience.sky_from_world());
        sky.iter().for_each(|sky| _ = program.set("u_sky_diffuse", sky.diffuse.as_slice()));
        if let Some(shadow) = self.shadow {
            program.set("u_shadow_map", SHADOW_UNIT as i32).set("u_shadow_texel", shadow.texel);
            program.set("u_shadow_from_world", shadow.clip_from_world);
        }
    }
}

fn flattened(lists: &[Vec<u32>]) -> Vec<u32> {
    let mut starts = vec![lists.len() as u32 + 1];
    lists.iter().for_each(|list| starts.push(starts[starts.len() - 1] + list.len() as u32));
    starts.into_iter().chain(lists.iter().flatten().copied()).collect()
}

pub fn table<T: bytemuck::Pod>(gl: &Gl, format: Format, mut items: Vec<T>) -> Result<Texture, GlError> {
    items.resize(items.len().next_multiple_of(ROW), T::zeroed());
    Texture::new(gl, format, uvec2(ROW as u32, (items.len() / ROW) as u32), Some(bytemuck::cast_slice(&items)))
}
