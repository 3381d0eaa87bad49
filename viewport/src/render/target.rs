use glam::UVec2;

use super::shadow::ShadowMap;
use super::{Renderer, Settings};
use crate::gl::{Format, GlError, Target};
use crate::{CameraView, Scene};

/// One view's picture. It is drawn again only when something in it has changed.
#[derive(Default)]
pub struct RenderTarget {
    picture: Option<Target>,
    multisampled: Option<Target>,
    shadow: ShadowMap,
    /// The picture with outlines, and the ids they are traced from. Selecting draws only these again.
    outlined: Option<Target>,
    outline_ids: Option<Target>,
    drawn: Option<(u64, CameraView, UVec2, Settings)>,
    drawn_outline: Option<u64>,
    has_outline: bool,
}

/// The target in `slot`, made anew if it has another size.
fn sized(
    slot: &mut Option<Target>,
    size: UVec2,
    make: impl FnOnce() -> Result<Target, GlError>,
) -> Result<&Target, GlError> {
    let kept = slot.take().filter(|target| target.size == size);
    Ok(slot.insert(kept.map_or_else(make, Ok)?))
}

impl RenderTarget {
    pub(crate) fn finished(&self) -> Option<&Target> {
        if self.has_outline { self.outlined.as_ref() } else { self.picture.as_ref() }
    }

    /// Whether it shows this scene from this eye, at whatever quality.
    pub fn shows(&self, scene: &Scene, eye: &CameraView) -> bool {
        self.drawn.is_some_and(|drawn| (drawn.0, drawn.1) == (scene.revision, *eye))
    }

    /// sRGB with premultiplied alpha; empty if nothing has been drawn.
    pub fn to_image(&self) -> image::RgbaImage {
        let read = |target: &Target| {
            let words = target.read();
            let rows = words.chunks(target.size.x as usize).rev();
            let bytes = rows.flat_map(bytemuck::cast_slice::<u32, u8>).copied().collect();
            image::RgbaImage::from_raw(target.size.x, target.size.y, bytes)
        };
        self.finished().and_then(read).unwrap_or_default()
    }
}

impl Renderer {
    /// Brings `canvas` up to date at a size of `pixels`.
    pub fn draw(
        &mut self,
        canvas: &mut RenderTarget,
        scene: &Scene,
        eye: &CameraView,
        pixels: UVec2,
        settings: &Settings,
    ) -> Result<(), GlError> {
        let (start, calls) = (std::time::Instant::now(), self.stats.draw_calls);
        let result = self.refresh(canvas, scene, eye, pixels.max(UVec2::ONE), settings);
        if self.is_software && self.stats.draw_calls > calls {
            self.gl.wait();
        }
        self.busy += start.elapsed();
        self.gl.release();
        result
    }

    fn refresh(
        &mut self,
        canvas: &mut RenderTarget,
        scene: &Scene,
        eye: &CameraView,
        pixels: UVec2,
        settings: &Settings,
    ) -> Result<(), GlError> {
        let gl = self.gl.clone();
        let picture = sized(&mut canvas.picture, pixels, || Target::new(&gl, Format::Bytes, pixels))?;
        let wanted = Some((scene.revision, *eye, pixels, *settings));
        if canvas.drawn != wanted {
            (canvas.drawn, canvas.drawn_outline) = (None, None);
            if settings.antialiasing {
                let target = sized(&mut canvas.multisampled, pixels, || Target::multisampled(&gl, pixels))?;
                self.picture(&mut canvas.shadow, target, scene, eye, settings)?;
                picture.copy_from(target);
            } else {
                self.picture(&mut canvas.shadow, picture, scene, eye, settings)?;
            }
            canvas.drawn = wanted;
        }
        if canvas.drawn_outline != Some(scene.outline_revision) {
            canvas.has_outline = settings.outlines && scene.outlined.iter().any(|id| scene.places.contains_key(id));
            if canvas.has_outline {
                let outlined = sized(&mut canvas.outlined, pixels, || Target::new(&gl, Format::Bytes, pixels))?;
                let ids = sized(&mut canvas.outline_ids, pixels, || Target::new(&gl, Format::Id, pixels))?;
                outlined.copy_from(picture);
                self.draw_outlines(outlined, ids, scene, eye, settings.rows(ids))?;
            }
            canvas.drawn_outline = Some(scene.outline_revision);
        }
        Ok(())
    }
}
