//! Draws scenes. `passes` lists the steps of a picture in order; the other modules are what those steps work with.

mod batches;
mod capture;
mod effects;
mod frame;
mod glass;
mod gpu;
mod lights;
mod material;
mod passes;
mod pick;
mod probes;
mod render_target;
mod resources;
mod settings;
mod shaders;
mod surfaces;
mod targets;

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine_core::level::Light;
use glam::{Affine3A, UVec2};
pub use gpu::Stats;
pub use pick::{AreaPick, Hit};
pub use render_target::RenderTarget;
pub use settings::{Backdrop, Grid, Quality, Settings, ViewMode};

use self::gpu::Gpu;
use crate::camera::CameraView;
use crate::gl::{Gl, GlError};
use crate::scene::{PlacedLight, Scene};

/// In pixels. Four samples of four floats for each come to 2 GiB, which is as large as drivers make a texture.
const MAX_ANTIALIASED_RADIANCE: f32 = 8192.0 * 4096.0;

/// Draws and picks. It holds what views share: shaders, and the meshes and textures in use.
pub struct Renderer {
    /// What the views in a window ask for. [`Self::draw`] itself goes by its settings alone.
    pub quality: Quality,
    gpu: Gpu,
    /// Kept while probes are being captured.
    capture_target: RenderTarget,
    is_software: bool,
    time_drawing: Duration,
}

impl Renderer {
    /// `context` must be current on this thread until the renderer and its render targets are dropped.
    pub fn new(context: Arc<glow::Context>) -> Result<Self, GlError> {
        Self::on(Gl::new(context)?)
    }

    /// A renderer with a context of its own, and no window. A thread may have one at a time.
    #[cfg(feature = "headless")]
    pub fn headless() -> Result<Self, GlError> {
        Self::on(Gl::headless()?)
    }

    pub(crate) fn on(gl: Gl) -> Result<Self, GlError> {
        let is_software = gl.is_software();
        let gpu = Gpu::new(gl, !is_software)?;
        Ok(Self {
            quality: Quality::Automatic,
            gpu,
            capture_target: RenderTarget::default(),
            is_software,
            time_drawing: Duration::ZERO,
        })
    }

    /// Whether the processor does the drawing, so that views should ask for less.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// The [`Light::size`] that lets a light out of the lamp around it, as an automatic one does.
    pub fn size_like_automatic(&mut self, scene: &Scene, world_from_light: Affine3A, light: Light) -> f32 {
        passes::size_like_automatic(&mut self.gpu, scene, &PlacedLight::new(world_from_light, light))
    }

    /// The work done so far, and the resources held now.
    pub fn stats(&self) -> Stats {
        let resources = &self.gpu.resources;
        Stats {
            meshes: resources.mesh_count(),
            textures: resources.texture_count(),
            shadow_bytes: resources.shadow_atlas.bytes(),
            ..self.gpu.stats
        }
    }

    /// How long all drawing so far has kept this thread busy. A graphics card's own time is not counted.
    pub fn time_drawing(&self) -> Duration {
        self.time_drawing
    }

    /// Frees the meshes and textures whose last user is gone. Drawing does this too.
    pub fn sweep(&mut self) {
        self.gpu.resources.sweep();
    }

    /// Brings `target` up to date at a size of `pixels`. Nothing is drawn if it is up to date already.
    pub fn draw(
        &mut self,
        target: &mut RenderTarget,
        scene: &Scene,
        view: &CameraView,
        pixels: UVec2,
        settings: &Settings,
    ) -> Result<(), GlError> {
        let start = Instant::now();
        let before = self.gpu.stats;
        let result = target.refresh(&mut self.gpu, scene, view, pixels.max(UVec2::ONE), settings);
        let has_drawn_objects = self.gpu.stats.draw_calls > before.draw_calls;
        if self.is_software && has_drawn_objects {
            self.gpu.gl.wait();
        }
        if has_drawn_objects || self.gpu.stats.pictures > before.pictures {
            self.gpu.errors.poll(&self.gpu.gl);
        }
        self.time_drawing += start.elapsed();
        self.gpu.gl.release();
        result
    }

    /// Draws a picture of `view.size` pixels, and reads it back. It captures outdated probes first.
    pub fn image(
        &mut self,
        scene: &Scene,
        view: &CameraView,
        settings: &Settings,
    ) -> Result<image::RgbaImage, GlError> {
        self.capture_probes(scene)?;
        let mut target = RenderTarget::default();
        self.draw(&mut target, scene, view, view.size.as_uvec2(), settings)?;
        Ok(target.to_image())
    }

    /// As [`Self::image`], but in linear radiance, before exposure, effects and tone mapping.
    pub fn radiance(
        &mut self,
        scene: &Scene,
        view: &CameraView,
        settings: &Settings,
    ) -> Result<image::Rgba32FImage, GlError> {
        self.capture_probes(scene)?;
        let mut target = RenderTarget::default();
        let antialiasing = settings.antialiasing && view.size.element_product() <= MAX_ANTIALIASED_RADIANCE;
        let settings = Settings { linear: true, antialiasing, ..*settings };
        self.draw(&mut target, scene, view, view.size.as_uvec2(), &settings)?;
        Ok(target.to_radiance())
    }
}
