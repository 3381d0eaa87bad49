//! The lights of one picture. Point and spot lights are listed by screen tile, so a pixel pays only for those near it.

use engine_core::Bounds;
use engine_core::level::LightKind;
use glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec3};

use super::programs::Features;
use super::shadow::{Shadow, ShadowMap};
use crate::gl::{Format, Gl, GlError, Program, Texture};
use crate::{Eye, Scene};

// The shader has the same three constants.
const MAX_SUNS: usize = 4;
const TILE: u32 = 32;
const ROW: usize = 1024;

const SHADOW_UNIT: u32 = 8;
const LIGHTS_UNIT: u32 = 9;
const TILES_UNIT: u32 = 10;

pub struct Lights {
    towards_suns: Vec<Vec3>,
    sun_colors: Vec<Vec3>,
    first_sun_casts: bool,
    pub shadow: Option<Shadow>,
    /// Three texels for each light; then for each tile the start of its list, followed by the lists.
    local: Option<[Texture; 2]>,
    tiles_across: u32,
}

impl Lights {
    pub fn gather(gl: &Gl, scene: &Scene, eye: &Eye, pixels: UVec2) -> Result<Self, GlError> {
        let tiles = (pixels + TILE - 1) / TILE;
        let frustum = eye.frustum([Vec2::ZERO, eye.size]);
        let (mut suns, mut texels) = (Vec::new(), Vec::<Vec4>::new());
        let mut lists = vec![Vec::<u32>::new(); tiles.element_product() as usize];
        for (world_from_light, light) in scene.lights.values().flatten() {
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
                texels.extend([position.extend(range), color.extend(cone_scale), direction.extend(cone_offset)]);
            }
        }
        if suns.is_empty() {
            suns.push((vec3(-0.3, 0.8, 0.52).normalize(), vec3(2.3, 2.2, 2.0), true));
        }
        suns.sort_by_key(|(_, _, casts)| !casts);
        suns.truncate(MAX_SUNS);
        let local = match texels.is_empty() {
            true => None,
            false => Some([table(gl, Format::Floats, texels)?, table(gl, Format::Id, flattened(&lists))?]),
        };
        let (towards_suns, sun_colors) = suns.iter().map(|sun| (sun.0, sun.1)).unzip();
        Ok(Self { towards_suns, sun_colors, first_sun_casts: suns[0].2, shadow: None, local, tiles_across: tiles.x })
    }

    /// The direction towards the sun that casts shadows.
    pub fn shadow_caster(&self) -> Option<Vec3> {
        self.towards_suns.first().copied().filter(|_| self.first_sun_casts)
    }

    pub fn features(&self) -> Features {
        let mut features = Features::empty();
        features.set(Features::SUN_SHADOW, self.shadow.is_some());
        features.set(Features::LOCAL_LIGHTS, self.local.is_some());
        features
    }

    pub fn bind(&self, shadow: &ShadowMap) {
        shadow.target.iter().for_each(|target| target.bind_texture(SHADOW_UNIT));
        for (texture, unit) in self.local.iter().flatten().zip([LIGHTS_UNIT, TILES_UNIT]) {
            texture.bind(unit, None);
        }
    }

    pub fn set_uniforms(&self, program: &Program) {
        program.set("u_suns", self.sun_colors.len() as i32).set("u_tiles_across", self.tiles_across as i32);
        program.set("u_towards_suns", self.towards_suns.as_slice()).set("u_sun_colors", self.sun_colors.as_slice());
        program.set("u_lights", LIGHTS_UNIT as i32).set("u_tiles", TILES_UNIT as i32);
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

fn table<T: bytemuck::Pod>(gl: &Gl, format: Format, mut items: Vec<T>) -> Result<Texture, GlError> {
    items.resize(items.len().next_multiple_of(ROW), T::zeroed());
    Texture::new(gl, format, uvec2(ROW as u32, (items.len() / ROW) as u32), Some(bytemuck::cast_slice(&items)))
}
