//! The lights of one picture. Point and spot lights are listed by screen tile, so a pixel pays only for those near it.

mod local;
pub mod shadows;
mod tiles;

use engine_core::level::LightKind;
use glam::{UVec2, Vec3, Vec4, vec3};

use self::shadows::{Budget, ShadowMap, SunShadow};
use self::tiles::Tiles;
use super::probes::ProbeLighting;
use super::resources::Resources;
use super::resources::shadow_atlas::ShadowAtlas;
use super::shaders::{EnvironmentFeatures, LightFeatures, units};
use super::targets::{Target, Targets};
use crate::camera::CameraView;
use crate::gl::{Format, Gl, GlError, Program, Texture};
use crate::scene::{Scene, SceneEnvironment};

/// The shader has the same constant.
const MAX_SUNS: usize = 4;

#[derive(Default)]
pub struct Lights {
    towards_suns: Vec<Vec3>,
    sun_colors: Vec<Vec3>,
    /// Only the first sun can cast one.
    pub sun_shadow: Option<SunShadow>,
    /// Those of the point and spot lights in view.
    pub shadow_maps: Vec<ShadowMap>,
    pub environment: SceneEnvironment,
    pub probes: Option<ProbeLighting>,
    /// `None` if no point or spot light is in view.
    local: Option<LocalTables>,
    tiles_across: u32,
    /// How many lights in view found no room in their tiles.
    pub left_out: usize,
}

/// The point and spot lights, as the shader reads them.
struct LocalTables {
    /// Three texels for each light, and two or three more if it casts a shadow.
    lights: Texture,
    /// As [`Tiles::flattened`] lays them out.
    tiles: Texture,
}

struct Sun {
    towards: Vec3,
    color: Vec3,
    casts_shadow: bool,
}

impl Lights {
    /// Without an atlas to keep their maps in, no lights cast shadows.
    pub fn gather(
        gl: &Gl,
        scene: &Scene,
        view: &CameraView,
        pixels: UVec2,
        atlas: Option<&mut ShadowAtlas>,
    ) -> Result<Self, GlError> {
        let suns = suns(scene);
        let mut lights = Self {
            towards_suns: suns.iter().map(|sun| sun.towards).collect(),
            sun_colors: suns.iter().map(|sun| sun.color).collect(),
            environment: scene.environment.clone(),
            ..Self::default()
        };
        if atlas.is_some() && suns[0].casts_shadow {
            lights.sun_shadow = SunShadow::fit(scene, view, suns[0].towards);
        }
        lights.gather_local(gl, scene, view, pixels, atlas)?;
        Ok(lights)
    }

    fn gather_local(
        &mut self,
        gl: &Gl,
        scene: &Scene,
        view: &CameraView,
        pixels: UVec2,
        mut atlas: Option<&mut ShadowAtlas>,
    ) -> Result<(), GlError> {
        let budget = Budget::new(scene, view);
        let mut tiles = Tiles::new(pixels);
        let mut texels = Vec::<Vec4>::new();
        for light in local::in_view(scene, view) {
            if !tiles.add(texels.len() as u32, light.sphere_center, light.sphere_radius, view) {
                self.left_out += 1;
                continue;
            }
            let first_map = self.shadow_maps.len();
            if let Some(atlas) = &mut atlas {
                for share in budget.shares(light.placed) {
                    self.shadow_maps.push(ShadowMap::claim(atlas, light.placed, share));
                }
            }
            texels.extend(light.texels(&self.shadow_maps[first_map..]));
        }
        self.tiles_across = tiles.across();
        if !texels.is_empty() {
            self.local = Some(LocalTables {
                lights: Texture::table(gl, Format::Floats, texels)?,
                tiles: Texture::table(gl, Format::Id, tiles.flattened())?,
            });
        }
        Ok(())
    }

    pub fn features(&self) -> LightFeatures {
        LightFeatures {
            has_sun_shadow: self.sun_shadow.is_some(),
            has_local_lights: self.local.is_some(),
            has_local_shadows: !self.shadow_maps.is_empty(),
            writes_distance: false,
            has_probes: self.probes.is_some(),
        }
    }

    pub fn environment_features(&self) -> EnvironmentFeatures {
        EnvironmentFeatures { has_sky_map: self.environment.sky.is_some() }
    }

    /// Binds the textures that lighting reads.
    pub fn bind(&self, resources: &mut Resources, targets: &Targets) -> Result<(), GlError> {
        if let Some(sky) = &self.environment.sky {
            resources.bind_sky(units::SKY, sky)?;
        }
        targets.bind_texture(Target::SunShadow, units::SUN_SHADOW);
        resources.shadow_atlas.bind_texture(units::SHADOW_ATLAS);
        if let Some(probes) = &self.probes {
            probes.bind();
        }
        if let Some(tables) = &self.local {
            tables.lights.bind(units::LIGHTS, None);
            tables.tiles.bind(units::TILES, None);
        }
        Ok(())
    }

    pub fn set_uniforms(&self, program: &Program) {
        program.set("u_suns", self.sun_colors.len() as i32);
        program.set("u_towards_suns", self.towards_suns.as_slice());
        program.set("u_sun_colors", self.sun_colors.as_slice());
        if let Some(shadow) = self.sun_shadow {
            program.set_unit("u_shadow_map", units::SUN_SHADOW);
            program.set("u_shadow_texel", shadow.texel_size);
            program.set("u_shadow_from_world", shadow.clip_from_world);
        }

        program.set("u_tiles_across", self.tiles_across as i32);
        program.set_unit("u_lights", units::LIGHTS);
        program.set_unit("u_tiles", units::TILES);
        program.set_unit("u_shadow_atlas", units::SHADOW_ATLAS);

        let SceneEnvironment { settings, sky, .. } = &self.environment;
        program.set("u_glow", settings.glow.max(0.0));
        program.set("u_sky_intensity", settings.intensity.max(0.0));
        program.set("u_sky_from_world", self.environment.sky_from_world());
        program.set_unit("u_sky", units::SKY);
        program.set_unit("u_probe_atlas", units::PROBES);
        if let Some(sky) = sky {
            program.set("u_sky_diffuse", sky.diffuse.harmonics.as_slice());
            program.set("u_towards_sky_sun", sky.diffuse.towards_sun);
            program.set("u_sky_sun_color", sky.diffuse.sun_color);
        }
    }
}

/// At least one, with those that cast shadows first.
fn suns(scene: &Scene) -> Vec<Sun> {
    let mut suns = Vec::new();
    for placed in scene.all_lights().filter(|placed| placed.light.kind == LightKind::Sun) {
        suns.push(Sun { towards: -placed.direction(), color: placed.color(), casts_shadow: placed.light.shadows });
    }
    if suns.is_empty() {
        suns.push(default_sun(&scene.environment));
    }
    suns.sort_by_key(|sun| !sun.casts_shadow);
    suns.truncate(MAX_SUNS);
    suns
}

/// For a scene that has none. The shader always reads one sun, so a scene that wants none gets a black one.
fn default_sun(environment: &SceneEnvironment) -> Sun {
    Sun {
        towards: environment.sky_from_world().transpose() * vec3(-0.3, 0.8, 0.52).normalize(),
        color: if environment.is_complete { Vec3::ZERO } else { vec3(2.3, 2.2, 2.0) },
        casts_shadow: !environment.is_complete,
    }
}
