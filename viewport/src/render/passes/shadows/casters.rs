//! The parts of objects that can block a point or spot light.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use engine_core::Bounds;
use engine_core::level::Facing;
use engine_core::material::{Alpha, Surface};
use engine_core::model::{Geometry, Part, Topology};
use glam::{Affine3A, Vec3};

use crate::camera::Section;
use crate::gl::{GlError, Instance};
use crate::render::batches::{Batch, BatchKind, BatchList};
use crate::render::gpu::Gpu;
use crate::render::material;
use crate::render::resources::Resources;
use crate::render::surfaces::{self, Style};
use crate::scene::{Emphasis, Object, PlacedLight, Scene};

static OPAQUE: LazyLock<Surface> = LazyLock::new(Surface::default);

pub struct Caster<'a> {
    pub object: &'a Object,
    pub part: &'a Part,
    pub surface: &'a Surface,
    pub world_from_part: Affine3A,
    /// In the part's own space. `None` for a brush's part or a posed one, which go by their object's.
    pub own_bounds: Option<Bounds>,
    /// In the world.
    pub bounds: Bounds,
    /// Changes with anything that changes its shadow.
    stamp: u64,
}

/// Those within a light's range.
pub fn near<'a>(
    scene: &'a Scene,
    light: &PlacedLight,
    section: Option<Section>,
    resources: &mut Resources,
) -> Vec<Caster<'a>> {
    let position = light.position();
    let is_in_range = |bounds: &Bounds| position.max(bounds.min).min(bounds.max).distance(position) < light.range();
    let mut casters = Vec::new();
    for (id, _) in scene.touching(&light.reach()) {
        let Some(object) = scene.object(id) else { continue };
        if !object.casts_shadow() || object.is_removed_by(section) {
            continue;
        }
        let cut = section.filter(|section| section.reaches(&object.bounds)).map(|section| section.cut.to_bits());
        for (number, part) in object.look.figure().parts.iter().enumerate() {
            let Some(surface) = object.look.surfaces().get(part.slot) else { continue };
            if part.facing != Facing::Fixed || !material::casts_shadow(surface) {
                continue;
            }
            let world_from_part = object.world_from_figure * part.figure_from_part;
            let has_own_bounds = part.deform.is_none() && !object.look.is_brushwork();
            let own_bounds = has_own_bounds.then(|| resources.bounds_of(&part.geometry));
            let bounds = own_bounds.map_or(object.bounds, |bounds| bounds.transformed(&world_from_part));
            if is_in_range(&bounds) {
                let stamp = hash_of((object.revision, number, cut));
                casters.push(Caster { object, part, surface, world_from_part, own_bounds, bounds, stamp });
            }
        }
    }
    casters
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Changes when any of them does, whatever their order.
pub fn stamp(casters: &[&Caster]) -> u64 {
    casters.iter().fold(0, |sum, caster| sum.wrapping_add(caster.stamp))
}

impl Caster<'_> {
    fn is_opaque(&self) -> bool {
        self.surface.alpha == Alpha::Opaque && !self.surface.transmits()
    }

    /// Whether it can be drawn as one mesh with others like it.
    fn is_plain_brushwork(&self) -> bool {
        self.object.look.is_brushwork() && self.is_opaque() && self.part.geometry.topology == Topology::Triangles
    }

    /// The corners of its triangles in the world, as they are before any posing.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let geometry = &self.part.geometry;
        let corner = |index: u32| Some(self.world_from_part.transform_point3(*geometry.positions.get(index as usize)?));
        let triples = geometry.indices.chunks_exact(3).take(geometry.triangles());
        triples.filter_map(move |triple| Some([corner(triple[0])?, corner(triple[1])?, corner(triple[2])?]))
    }

    /// Casters that are equal in this are one draw call. An opaque surface makes no difference to a shadow.
    fn batch_key(&self) -> (*const Geometry, *const Surface, usize) {
        let surface = if self.is_opaque() { &OPAQUE } else { self.surface };
        let deform = self.part.deform.as_ref().map_or(0, |deform| Arc::as_ptr(deform).addr());
        (Arc::as_ptr(&self.part.geometry), surface, deform)
    }
}

/// Draws them into the viewport that is set.
pub fn draw(gpu: &mut Gpu, casters: &[&Caster], style: &Style) -> Result<(), GlError> {
    let (brushes, mut others): (Vec<&Caster>, Vec<&Caster>) = casters.iter().partition(|it| it.is_plain_brushwork());
    others.sort_unstable_by_key(|caster| caster.batch_key());
    let mut batches = Vec::new();
    let mut instances = Vec::new();
    for alike in others.chunk_by(|a, b| a.batch_key() == b.batch_key()) {
        let start = instances.len();
        instances.extend(alike.iter().map(|caster| instance(caster.world_from_part)));
        let Caster { part, surface, .. } = alike[0];
        batches.push(Batch {
            deform: part.deform.as_ref(),
            instances: start..instances.len(),
            ..batch(&part.geometry, surface)
        });
    }
    let merged = Arc::new(merge(&brushes));
    if !brushes.is_empty() {
        batches.push(Batch { instances: instances.len()..instances.len() + 1, ..batch(&merged, &OPAQUE) });
        instances.push(instance(Affine3A::IDENTITY));
    }
    let result = surfaces::draw(gpu, BatchList { batches: &batches, instances: &instances }, style);
    gpu.resources.forget_mesh(&merged);
    result
}

/// The scene's own clusters are far larger than what one face of a light sees, and are split by material.
fn merge(brushes: &[&Caster]) -> Geometry {
    let mut merged = Geometry::default();
    for brush in brushes {
        let geometry = &brush.part.geometry;
        let first = merged.positions.len() as u32;
        merged.indices.extend(geometry.indices.iter().map(|index| first + index));
        merged.positions.extend(geometry.positions.iter().map(|point| brush.world_from_part.transform_point3(*point)));
    }
    merged
}

fn instance(world_from_part: Affine3A) -> Instance {
    Instance { matrix: world_from_part.to_cols_array(), pick: [0, 0] }
}

/// With no instances yet. Both sides of a face cast shadows, so mirroring makes no difference.
fn batch<'a>(geometry: &'a Arc<Geometry>, surface: &'a Surface) -> Batch<'a> {
    Batch {
        geometry: Cow::Borrowed(geometry),
        surface,
        deform: None,
        is_mirrored: false,
        kind: BatchKind::InWorld,
        emphasis: Emphasis::Normal,
        lod: None,
        instances: 0..0,
    }
}
