//! Finds what is under the pointer by drawing ids, so the answer is what the picture shows.

use engine_core::document::RecordId;
use glam::{IVec2, UVec2, Vec2, Vec3, ivec2};
use rustc_hash::FxHashSet;

use super::Renderer;
use super::batches::Batches;
use super::surfaces::Pass;
use crate::gl::{Format, GlError, Target};
use crate::{CameraView, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub id: RecordId,
    /// The material slot of the part that was hit.
    pub slot: usize,
    pub position: Vec3,
    /// Of the triangle, on the side that faces the eye.
    pub normal: Vec3,
}

impl Renderer {
    /// What is seen at `screen` in a picture of `pixels`, if only the objects that `accepts` were there.
    pub fn pick(
        &mut self,
        scene: &Scene,
        eye: &CameraView,
        pixels: UVec2,
        screen: Vec2,
        accepts: impl Fn(RecordId) -> bool,
    ) -> Result<Option<Hit>, GlError> {
        let words = self.read_ids(scene, eye, pixels, [screen; 2], Format::Ids, &accepts)?;
        let [place, slot, depth, normal] = words[..] else { return Ok(None) };
        let Some(object) = place.checked_sub(1).and_then(|place| scene.objects.get(place as usize)) else {
            return Ok(None);
        };
        let per_pixel = eye.size / pixels.as_vec2();
        let position = eye.unproject(((screen / per_pixel).floor() + 0.5) * per_pixel, f32::from_bits(depth));
        let normal = Vec3::from_array([0, 10, 20].map(|shift| ((normal >> shift) & 1023) as f32 - 511.0));
        Ok(Some(Hit { id: object.id, slot: slot as usize, position, normal: normal.normalize_or(Vec3::Y) }))
    }

    /// The objects seen in a rectangle, and those wholly inside it even if others hide them.
    pub fn pick_area(
        &mut self,
        scene: &Scene,
        eye: &CameraView,
        pixels: UVec2,
        area: [Vec2; 2],
        accepts: impl Fn(RecordId) -> bool,
    ) -> Result<Vec<RecordId>, GlError> {
        let seen: FxHashSet<u32> = self.read_ids(scene, eye, pixels, area, Format::Id, &accepts)?.into_iter().collect();
        let frustum = eye.frustum(area);
        let inside = (1..)
            .zip(&scene.objects)
            .filter(|(pick, object)| seen.contains(pick) || (frustum.encloses(&object.bounds) && accepts(object.id)));
        Ok(inside.map(|(_, object)| object.id).collect())
    }

    fn read_ids(
        &mut self,
        scene: &Scene,
        eye: &CameraView,
        pixels: UVec2,
        [min, max]: [Vec2; 2],
        format: Format,
        accepts: &dyn Fn(RecordId) -> bool,
    ) -> Result<Vec<u32>, GlError> {
        let per_pixel = eye.size / pixels.as_vec2();
        let start = (min / per_pixel).floor().as_ivec2().max(IVec2::ZERO);
        let end = ((max / per_pixel).floor() + 1.0).as_ivec2().min(pixels.as_ivec2());
        if !start.cmplt(end).all() {
            return Ok(Vec::new());
        }
        // A few pixels wider, for points and lines.
        let frustum = eye.frustum([(start - 3).as_vec2() * per_pixel, (end + 3).as_vec2() * per_pixel]);
        let near = scene.within(&frustum).into_iter().filter(|place| accepts(scene.objects[*place].id));
        let batches = self.upload(Batches::new(scene, near, Some(eye)));
        let read = Target::new(&self.gl, format, (end - start).as_uvec2()).and_then(|target| {
            self.gl.clear_to(None);
            // The whole picture's viewport, shifted: triangles cover the very pixels that they do on screen.
            self.gl.set_viewport(-ivec2(start.x, pixels.y as i32 - end.y), pixels);
            self.draw_batches(&batches.all, &Pass::Ids(eye)).map(|()| target.read())
        });
        self.gl.release();
        read
    }
}
