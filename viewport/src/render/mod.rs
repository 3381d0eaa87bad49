//! Draws scenes: opaque surfaces, cut-outs, the backdrop and grid, then blended surfaces from far to near.

mod batches;
mod lights;
mod lod;
mod outline;
mod pick;
mod programs;
mod resources;
mod shadow;
mod sprites;
mod surfaces;
mod target;
mod tiles;

use std::sync::Arc;

use engine_core::image::ImageUse;
use engine_core::level::Background;
use engine_core::material::Map;

use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};
pub use pick::Hit;
use serde::{Deserialize, Serialize};
pub use target::RenderTarget;

use self::batches::Batches;
use self::lights::Lights;
use self::programs::{Features, Programs, Shader};
use self::resources::Resources;
use self::surfaces::Pass;
use crate::gl::{self, Depth, Gl, GlError, State};
use crate::{CameraView, Scene};

/// How a scene is pictured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub backdrop: Backdrop,
    pub grid: Option<Grid>,
    pub outlines: bool,
    pub shadows: bool,
    pub antialiasing: bool,
    /// Otherwise what covers only a few pixels is drawn with fewer triangles.
    pub full_detail: bool,
    pub mode: ViewMode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ViewMode {
    #[default]
    Lit,
    Unlit,
    Wireframe,
    /// In the world, with normal maps applied.
    Normals,
    Roughness,
    UvChecker,
}

/// How much views give up to stay quick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Quality {
    /// High on a graphics card. In software, medium, or low for a heavy scene.
    #[default]
    Automatic,
    /// No shadows or antialiasing, coarser meshes far away, and half the resolution while things move.
    Low,
    /// No antialiasing while things move, and then a resolution that the renderer keeps up with.
    Medium,
    High,
}

impl Settings {
    /// The height that detail is chosen for.
    fn rows(&self, target: &gl::Target) -> Option<u32> {
        (!self.full_detail).then_some(target.size.y)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backdrop: Backdrop::Sky,
            grid: None,
            outlines: false,
            shadows: true,
            antialiasing: true,
            full_detail: true,
            mode: ViewMode::Lit,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    Sky,
    /// sRGB, with premultiplied alpha.
    Color(Vec4),
}

/// Lines on the plane through the origin that faces along one world axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub spacing: f32,
    /// 0, 1 or 2 for X, Y or Z.
    pub axis: usize,
}

/// Work counted since the renderer was made, and what it holds now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub pictures: usize,
    pub draw_calls: usize,
    pub instances: usize,
    pub particles: usize,
    pub meshes: usize,
    pub textures: usize,
    /// Of the last picture: the lights that it lacks, because too many overlap there.
    pub lights_left_out: usize,
}

/// Holds what views share: shaders, and the meshes and textures in use.
pub struct Renderer {
    pub quality: Quality,
    gl: Gl,
    is_software: bool,
    programs: Programs,
    resources: Resources,
    instances: gl::Buffer,
    quad: gl::Mesh,
    stats: Stats,
    busy: std::time::Duration,
}

impl Renderer {
    /// `context` must be current on this thread until the renderer and its canvases are dropped.
    pub fn new(context: Arc<glow::Context>) -> Result<Self, GlError> {
        Self::on(Gl::new(context)?)
    }

    /// One with a context of its own. A thread may have one at a time.
    #[cfg(feature = "headless")]
    pub fn headless() -> Result<Self, GlError> {
        Self::on(Gl::headless()?)
    }

    pub(crate) fn on(gl: Gl) -> Result<Self, GlError> {
        let (instances, quad, is_software) = (gl::Buffer::new(&gl)?, gl::Mesh::empty(&gl)?, gl.is_software());
        let (programs, resources) = (Programs::new(&gl), Resources::new(&gl, !is_software));
        Ok(Self {
            quality: Quality::Automatic,
            gl,
            is_software,
            programs,
            resources,
            instances,
            quad,
            stats: Stats::default(),
            busy: Default::default(),
        })
    }

    /// Whether the processor does the drawing, so that views should ask for less.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    pub fn stats(&self) -> Stats {
        let (meshes, textures) = self.resources.counts();
        Stats { meshes, textures, ..self.stats }
    }

    /// How long all drawing so far has kept this thread. A graphics card's own time is not counted.
    pub fn time_drawing(&self) -> std::time::Duration {
        self.busy
    }

    /// Frees the meshes and textures whose last user is gone. Drawing does this too.
    pub fn sweep(&mut self) {
        self.resources.sweep();
    }

    /// A picture of `eye.size` pixels.
    pub fn image(&mut self, scene: &Scene, eye: &CameraView, settings: &Settings) -> Result<image::RgbaImage, GlError> {
        let mut canvas = RenderTarget::default();
        self.draw(&mut canvas, scene, eye, eye.size.as_uvec2(), settings)?;
        Ok(canvas.to_image())
    }

    fn picture(
        &mut self,
        shadow: &mut shadow::ShadowMap,
        target: &gl::Target,
        scene: &Scene,
        eye: &CameraView,
        settings: &Settings,
    ) -> Result<(), GlError> {
        self.sweep();
        self.stats.pictures += 1;
        let mut lights =
            Lights::gather(&self.gl, scene, eye, target.size, settings.shadows && settings.mode == ViewMode::Lit)?;
        self.stats.lights_left_out = lights.left_out;
        self.update_spot_shadows(shadow, scene, &lights.spots)?;
        scene.environment.sky.as_ref().map(|sky| self.resources.bind_sky(lights::SKY_UNIT, sky)).transpose()?;
        if let Some(towards_sun) = lights.shadow_caster() {
            lights.shadow = self.update_shadow(shadow, scene, eye, towards_sun)?;
        }
        target.bind();
        self.gl.clear_to(Some(if let Backdrop::Color(color) = settings.backdrop { color } else { Vec4::W }));
        lights.bind(shadow);
        let frustum = eye.frustum([Vec2::ZERO, eye.size]);
        let in_view = (0..scene.objects.len()).filter(|place| scene.objects[*place].is_in(&frustum));
        let batches = self.upload(Batches::for_pixels(scene, in_view, Some(eye), settings.rows(target)));
        let pass = Pass::Shaded(eye, &lights, settings.mode);
        let is_wireframe = settings.mode == ViewMode::Wireframe;
        match is_wireframe {
            true => [false, true]
                .into_iter()
                .try_for_each(|is_wire| self.draw_batches(&batches.all, &Pass::Flat { eye, is_wire }))?,
            false => self.draw_batches(batches.solid(), &pass)?,
        }
        if settings.backdrop == Backdrop::Sky {
            self.draw_sky(scene, &lights, eye)?;
        }
        settings.grid.map(|grid| self.draw_grid(eye, grid, target.size)).transpose()?;
        self.draw_batches(if is_wireframe { &[] } else { batches.blended() }, &pass)?;
        self.draw_sprites(scene, eye)
    }

    fn draw_sky(&mut self, scene: &Scene, lights: &Lights, eye: &CameraView) -> Result<(), GlError> {
        // Parallel rays would all see one colour of it, which may as well be the calm one below the horizon.
        let (spread, forward) = match eye.is_orthographic() {
            true => (Vec2::ZERO, Vec3::NEG_Y),
            false => (eye.half_extent(1.0), eye.forward()),
        };
        let (right, up) = (eye.orientation * Vec3::X * spread.x, eye.orientation * Vec3::Y * spread.y);
        let (color, blur) = match scene.environment.settings.background {
            Background::Sky { blur } => (Vec4::ZERO, blur.clamp(0.0, 1.0)),
            Background::Color { color } => (color.extend(1.0), 1.0),
        };
        let mut features = lights.features() - Features::SUN_SHADOW - Features::SPOT_SHADOWS - Features::LOCAL_LIGHTS;
        // The cube map is too coarse to be seen sharp.
        if let Some(sky) = scene.environment.sky.as_ref().filter(|_| blur == 0.0) {
            let mut map = Map::new(sky.panorama.clone());
            map.sampler.wrap[1] = engine_core::material::Wrap::Clamp;
            self.resources.bind_map(1, &map, ImageUse::COLOR)?;
            features |= Features::PANORAMA;
        }
        let program = self.programs.bind(Shader::Sky, features)?;
        lights.set_uniforms(program);
        program
            .set("u_rays", Mat3::from_cols(right, up, forward))
            .set("u_color", color)
            .set("u_blur", blur)
            .set("u_panorama", 1);
        self.gl.set_state(State { depth: Depth::Test, blends: false, ..State::OVERLAY });
        self.quad.draw_quad();
        Ok(())
    }

    fn draw_grid(&mut self, eye: &CameraView, grid: Grid, pixels: UVec2) -> Result<(), GlError> {
        let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(grid.axis + turn) % 3]);
        let (height, looked_at) = (eye.position.dot(normal).abs(), eye.position + eye.forward() * eye.focus);
        let scale = if eye.is_orthographic() { eye.focus } else { height.max(eye.focus * 0.3) };
        // Coarser by tens as the view widens, the finest lines fading out before they crowd.
        let spacing = grid.spacing.max(1e-4);
        let level = (eye.half_extent(scale).y * 2.0 / pixels.y as f32 * 45.0 / spacing).log10().max(0.0);
        let program = self.programs.bind(Shader::Grid, Features::empty())?;
        program.set("u_clip_from_world", eye.clip_from_world()).set("u_u", u).set("u_v", v);
        program.set("u_center", Vec2::new(looked_at.dot(u), looked_at.dot(v))).set("u_reach", scale * 14.0);
        program.set("u_spacing", spacing * 10_f32.powf(level.floor())).set("u_fade", level.fract());
        self.gl.set_state(State { depth: Depth::Test, is_receded: true, ..State::OVERLAY });
        self.quad.draw_quad();
        Ok(())
    }
}
