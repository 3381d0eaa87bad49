//! One view's picture, kept between frames.

use glam::UVec2;

use super::frame::Frame;
use super::gpu::Gpu;
use super::passes::{self, Layer};
use super::settings::Settings;
use super::targets::{Target, Targets};
use crate::camera::CameraView;
use crate::gl::{Framebuffer, GlError};
use crate::scene::Scene;

/// One view's picture. It is drawn again only when something in it has changed.
#[derive(Default)]
pub struct RenderTarget {
    targets: Targets,
    drawn_scene: Option<DrawnScene>,
    drawn_outline_revision: Option<u64>,
    has_overlays: bool,
}

/// Everything that the scene layer depends on.
#[derive(Clone, Copy, PartialEq)]
struct DrawnScene {
    revision: u64,
    probe_revision: u64,
    view: CameraView,
    pixels: UVec2,
    settings: Settings,
}

impl RenderTarget {
    /// The picture as sRGB with premultiplied alpha; empty if nothing has been drawn.
    pub fn to_image(&self) -> image::RgbaImage {
        let Some(picture) = self.finished() else { return image::RgbaImage::default() };
        let words = picture.read();
        let rows_from_top = words.chunks(picture.size.x as usize).rev();
        let bytes = rows_from_top.flat_map(bytemuck::cast_slice::<u32, u8>).copied().collect();
        image::RgbaImage::from_raw(picture.size.x, picture.size.y, bytes).unwrap_or_default()
    }

    /// The picture as linear radiance with premultiplied alpha; empty unless it was drawn with [`Settings::linear`].
    pub fn to_radiance(&self) -> image::Rgba32FImage {
        let Some(picture) = self.targets.get(Target::Radiance) else { return image::Rgba32FImage::default() };
        let words = picture.read();
        let rows_from_top = words.chunks(picture.size.x as usize * 4).rev();
        let floats = rows_from_top.flatten().copied().map(f32::from_bits).collect();
        image::Rgba32FImage::from_raw(picture.size.x, picture.size.y, floats).unwrap_or_default()
    }

    pub(crate) fn finished(&self) -> Option<&Framebuffer> {
        self.targets.get(if self.has_overlays { Target::Overlaid } else { Target::Picture })
    }

    /// Whether it shows this scene from this view, at whatever quality.
    #[cfg(feature = "widget")]
    pub(crate) fn shows(&self, scene: &Scene, view: &CameraView) -> bool {
        self.drawn_scene.is_some_and(|drawn| drawn.revision == scene.revision && drawn.view == *view)
    }

    /// Runs the passes of each layer that is out of date.
    pub(super) fn refresh(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        view: &CameraView,
        pixels: UVec2,
        settings: &Settings,
    ) -> Result<(), GlError> {
        let settings = &settings.without_conflicts();
        // This comes first, so that a size that is too large is refused before any work is done for it.
        self.targets.prepare(&gpu.gl, Target::Picture, pixels)?;
        let wanted = Some(DrawnScene {
            revision: scene.revision,
            probe_revision: scene.probes.revision(),
            view: *view,
            pixels,
            settings: *settings,
        });
        if self.drawn_scene != wanted {
            self.drawn_scene = None;
            self.drawn_outline_revision = None;
            self.draw_scene(gpu, Frame::new(scene, view, settings, pixels))?;
            self.drawn_scene = wanted;
        }
        if self.drawn_outline_revision != Some(scene.outline_revision) {
            self.draw_overlays(gpu, Frame::new(scene, view, settings, pixels))?;
            self.drawn_outline_revision = Some(scene.outline_revision);
        }
        Ok(())
    }

    fn draw_scene(&mut self, gpu: &mut Gpu, mut frame: Frame) -> Result<(), GlError> {
        frame.scene.caps.sweep();
        gpu.resources.sweep();
        gpu.stats.pictures += 1;
        frame.gather_scene(&gpu.gl, &mut gpu.resources.shadow_atlas)?;
        frame.plan_glass(&mut gpu.resources);
        frame.gather_probes(&gpu.gl, &mut gpu.resources.probe_atlas)?;
        gpu.stats.lights_left_out = frame.lights.left_out;
        self.targets.set_scene_layout(frame.effects.layout);
        passes::run(Layer::Scene, gpu, &frame, &mut self.targets)
    }

    fn draw_overlays(&mut self, gpu: &mut Gpu, mut frame: Frame) -> Result<(), GlError> {
        frame.gather_overlays();
        self.has_overlays = passes::any_needed(Layer::Overlay, &frame, &self.targets);
        if self.has_overlays {
            self.targets.prepare(&gpu.gl, Target::Overlaid, frame.pixels)?;
            self.targets.copy(Target::Picture, Target::Overlaid);
            passes::run(Layer::Overlay, gpu, &frame, &mut self.targets)?;
        }
        Ok(())
    }
}
