//! Groups what is to be drawn, so that draw calls follow the number of distinct meshes and surfaces.

use std::ops::Range;
use std::sync::Arc;

use engine_core::level::Facing;
use engine_core::material::{Alpha, Surface};
use engine_core::model::{Deform, Geometry};
use rustc_hash::FxHashMap;

use crate::gl::Instance;
use crate::{CameraView, Scene};

pub struct Batch<'a> {
    pub geometry: &'a Arc<Geometry>,
    pub surface: &'a Surface,
    pub deform: Option<&'a Arc<Deform>>,
    pub is_mirrored: bool,
    /// Of the coarse mesh that stands in for it.
    pub cells: Option<u8>,
    pub instances: Range<usize>,
}

pub struct Batches<'a> {
    /// Opaque, then cut-out, then blended.
    pub all: Vec<Batch<'a>>,
    pub instances: Vec<Instance>,
}

impl<'a> Batches<'a> {
    /// With an eye, parts can face it, blended ones are sorted from far to near, and solid groups from near to far.
    pub fn new(scene: &'a Scene, places: impl Iterator<Item = usize>, eye: Option<&CameraView>) -> Self {
        Self::for_pixels(scene, places, eye, None)
    }

    /// With the picture's height in `rows`, what is small in it is made coarse.
    pub fn for_pixels(
        scene: &'a Scene,
        places: impl Iterator<Item = usize>,
        eye: Option<&CameraView>,
        rows: Option<u32>,
    ) -> Self {
        let mut groups: Vec<(Batch, Vec<Instance>, f32)> = Vec::new();
        let mut known = FxHashMap::default();
        let mut centers = FxHashMap::default();
        let view = eye.map(|eye| (eye.position, eye.forward()));
        let depth_of = |point: glam::Vec3| view.map_or(0.0, |(position, forward)| (point - position).dot(forward));
        for place in places {
            let object = &scene.objects[place];
            let pixels = eye.zip(rows).map(|(eye, rows)| {
                let nearest = depth_of(object.bounds.center()) - object.bounds.radius();
                object.bounds.size().max_element() * rows as f32 / (2.0 * eye.half_extent(nearest).y)
            });
            for part in &object.look.figure().parts {
                let Some(surface) = object.look.surfaces().get(part.slot) else { continue };
                let world_from_part = match (part.facing, eye) {
                    (Facing::Fixed, _) => object.world_from_figure,
                    (facing, Some(eye)) => eye.faced(facing, &object.world_from_figure),
                    (_, None) => continue,
                } * part.figure_from_part;
                let (geometry, is_mirrored) = (&part.geometry, world_from_part.matrix3.determinant() < 0.0);
                let cells = pixels
                    .filter(|_| part.deform.is_none() && surface.alpha == Alpha::Opaque)
                    .and_then(|pixels| super::lod::cells_for(geometry, pixels));
                let mut add_group = |depth: f32| {
                    groups.push((
                        Batch { geometry, surface, deform: part.deform.as_ref(), is_mirrored, cells, instances: 0..0 },
                        Vec::new(),
                        depth,
                    ));
                    groups.len() - 1
                };
                let group = if surface.alpha == Alpha::Blend && eye.is_some() {
                    let center = centers.entry(Arc::as_ptr(geometry)).or_insert_with(|| geometry.bounds().center());
                    add_group(-depth_of(world_from_part.transform_point3(*center)))
                } else {
                    let key = (
                        Arc::as_ptr(geometry),
                        Arc::as_ptr(surface),
                        part.deform.as_ref().map(Arc::as_ptr),
                        is_mirrored,
                        cells,
                    );
                    *known.entry(key).or_insert_with(|| add_group(depth_of(object.bounds.center())))
                };
                let pick = [place as u32 + 1, part.slot as u32];
                groups[group].1.push(Instance { matrix: world_from_part.to_cols_array(), pick });
            }
        }
        groups.sort_by(|a, b| a.0.rank().cmp(&b.0.rank()).then(a.2.total_cmp(&b.2)));
        let mut batches = Self { all: Vec::with_capacity(groups.len()), instances: Vec::new() };
        for (batch, instances, _) in groups {
            let start = batches.instances.len();
            batches.instances.extend(instances);
            match batches.all.last_mut().filter(|last| last.draws_like(&batch)) {
                Some(last) => last.instances.end = batches.instances.len(),
                None => batches.all.push(Batch { instances: start..batches.instances.len(), ..batch }),
            }
        }
        batches
    }

    pub fn solid(&self) -> &[Batch<'a>] {
        &self.all[..self.all.partition_point(|batch| batch.surface.alpha != Alpha::Blend)]
    }

    pub fn blended(&self) -> &[Batch<'a>] {
        &self.all[self.solid().len()..]
    }
}

impl Batch<'_> {
    fn rank(&self) -> u8 {
        match self.surface.alpha {
            Alpha::Opaque => 0,
            Alpha::CutOut(_) => 1,
            Alpha::Blend => 2,
        }
    }

    fn draws_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.geometry, other.geometry)
            && std::ptr::eq(self.surface, other.surface)
            && self.deform.map(Arc::as_ptr) == other.deform.map(Arc::as_ptr)
            && (self.is_mirrored, self.cells) == (other.is_mirrored, other.cells)
    }
}
