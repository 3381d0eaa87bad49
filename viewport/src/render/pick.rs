//! Finds what is under the pointer by drawing ids, so the answer is what the picture shows.

use engine_core::document::RecordId;
use glam::{IVec2, UVec2, Vec2, Vec3, ivec2};
use rustc_hash::FxHashSet;

use super::Renderer;
use super::batches::{Batches, CAP_FLAG, Extent};
use super::surfaces::{self, Style};
use crate::camera::CameraView;
use crate::gl::{Format, Framebuffer, GlError};
use crate::scene::Scene;

/// Points and lines can cover a pixel from this many pixels away.
const MARGIN: i32 = 3;

/// The point of a surface that is seen at a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The object that was hit.
    pub id: RecordId,
    /// The material slot of the part that was hit.
    pub slot: usize,
    /// In world space.
    pub position: Vec3,
    /// The triangle's normal, on the side that faces the camera. Straight up on a section's cap.
    pub normal: Vec3,
}

/// Which objects a rectangle takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AreaPick {
    /// Those whose geometry lies wholly inside it, even if others hide them. What a section cuts off does not count.
    Enclosed,
    /// Those, and all that are seen in it.
    Touched,
}

impl Renderer {
    /// What is seen at `screen` in a picture of `pixels`, if only the objects that `accepts` were there.
    pub fn pick(
        &mut self,
        scene: &Scene,
        view: &CameraView,
        pixels: UVec2,
        screen: Vec2,
        accepts: impl Fn(RecordId) -> bool,
    ) -> Result<Option<Hit>, GlError> {
        let words = self.read_ids(scene, view, pixels, [screen; 2], Format::Ids, &accepts)?;
        let [id, slot, depth, normal] = words[..] else { return Ok(None) };
        let Some(object) = id.checked_sub(1).and_then(|index| scene.objects.get(index as usize)) else {
            return Ok(None);
        };
        let pixel_size = view.size / pixels.as_vec2();
        let pixel_center = ((screen / pixel_size).floor() + 0.5) * pixel_size;
        let position = view.unproject(pixel_center, f32::from_bits(depth));
        let mut hit = Hit { id: object.id, slot: (slot & !CAP_FLAG) as usize, position, normal: unpack_normal(normal) };
        if let Some(section) = view.section_plane()
            && slot & CAP_FLAG != 0
        {
            hit.position.y = section.height;
            hit.normal = Vec3::Y;
        }
        Ok(Some(hit))
    }

    /// The objects that a rectangle takes, of those that `accepts`. `area` is its top left and bottom right corner.
    pub fn pick_area(
        &mut self,
        scene: &Scene,
        view: &CameraView,
        pixels: UVec2,
        area: [Vec2; 2],
        kind: AreaPick,
        accepts: impl Fn(RecordId) -> bool,
    ) -> Result<Vec<RecordId>, GlError> {
        let mut picked = FxHashSet::default();
        if kind == AreaPick::Touched {
            let ids = self.read_ids(scene, view, pixels, area, Format::Id, &accepts)?;
            picked.extend(ids.into_iter().filter_map(|id| Some(id.checked_sub(1)? as usize)));
        }
        let frustum = view.frustum_through(area);
        for index in scene.within(&frustum) {
            let object = &scene.objects[index];
            if !picked.contains(&index) && accepts(object.id) && object.is_enclosed(&frustum, view) {
                picked.insert(index);
            }
        }
        let mut indices = Vec::from_iter(picked);
        indices.sort_unstable();
        Ok(indices.into_iter().filter_map(|index| Some(scene.objects.get(index)?.id)).collect())
    }

    /// Draws the pixels of a rectangle of the screen as ids, and reads them back.
    fn read_ids(
        &mut self,
        scene: &Scene,
        view: &CameraView,
        pixels: UVec2,
        [min, max]: [Vec2; 2],
        format: Format,
        accepts: &dyn Fn(RecordId) -> bool,
    ) -> Result<Vec<u32>, GlError> {
        let pixel_size = view.size / pixels.as_vec2();
        let start = (min / pixel_size).floor().as_ivec2().max(IVec2::ZERO);
        let end = ((max / pixel_size).floor() + 1.0).as_ivec2().min(pixels.as_ivec2());
        if !start.cmplt(end).all() {
            return Ok(Vec::new());
        }
        let frustum = view.frustum_through([start - MARGIN, end + MARGIN].map(|pixel| pixel.as_vec2() * pixel_size));
        let near = scene.within(&frustum).into_iter().filter(|index| accepts(scene.objects[*index].id));
        let batches = Batches::new(scene, near, Some(view), Extent::Exact);
        let gpu = &mut self.gpu;
        let words = Framebuffer::new(&gpu.gl, format, (end - start).as_uvec2()).and_then(|framebuffer| {
            gpu.gl.clear_depth_and_ids();
            // The whole picture's viewport, shifted: triangles cover the very pixels that they do on screen.
            gpu.gl.set_viewport(-ivec2(start.x, pixels.y as i32 - end.y), pixels);
            surfaces::draw(gpu, batches.all(), &Style::Ids(view))?;
            Ok(framebuffer.read())
        });
        gpu.gl.release();
        words
    }
}

/// The surface shader packs a normal into ten bits an axis.
fn unpack_normal(packed: u32) -> Vec3 {
    Vec3::from_array([0, 10, 20].map(|shift| ((packed >> shift) & 1023) as f32 - 511.0)).normalize_or(Vec3::Y)
}
