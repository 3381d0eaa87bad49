//! The probes of one picture, laid out as the uniform block in `probes.glsl`.
//!
//! Space is cut into slabs along each axis, and a slab has a bit for each probe that reaches into it. The bits that a
//! point's three slabs share are the probes near it, so a pixel pays for no others.

use bytemuck::{Pod, Zeroable};
use engine_core::Bounds;
use engine_core::level::ReflectionProbe;
use glam::{Mat4, UVec2, Vec3, Vec4};

use crate::scene::PlacedProbe;

/// The shader has the same constant.
const SLABS: usize = 64;
/// In metres. The shader lets a probe reach half a pixel beyond its fade.
const MARGIN: f32 = 0.5;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    /// The first three rows.
    box_from_world: [Vec4; 3],
    /// With the blend distance.
    half_size: Vec4,
    /// In the box's space, with 1 for box projection.
    capture_point: Vec4,
    /// Its cell's first texel, the side of its sharpest level, and its intensity.
    map: Vec4,
}

/// It stays within the 16 KiB that OpenGL 3.3 promises a uniform block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Table {
    first_slab: Vec4,
    slabs_per_metre: Vec4,
    slabs: [[[u32; 4]; SLABS]; 3],
    entries: [Entry; ReflectionProbe::MAX_IN_LEVEL],
}

impl Table {
    /// With no probe yet. The slabs span `centers`, and those at the ends go on for ever.
    pub fn spanning(centers: Bounds) -> Self {
        let slabs_per_metre = SLABS as f32 / centers.size().max(Vec3::ONE);
        Self { first_slab: centers.min.extend(0.0), slabs_per_metre: slabs_per_metre.extend(0.0), ..Self::zeroed() }
    }

    /// Of two probes that hold a point, that with the lower `index` wins.
    pub fn set(&mut self, index: usize, probe: &PlacedProbe, cell_origin: UVec2, side: usize) {
        let box_from_world = probe.world_from_box().inverse();
        let matrix = Mat4::from(box_from_world);
        let capture_point = box_from_world.transform_point3(probe.capture_point);
        self.entries[index] = Entry {
            box_from_world: [matrix.row(0), matrix.row(1), matrix.row(2)],
            half_size: probe.half_size.extend(probe.blend_distance),
            capture_point: capture_point.extend(f32::from(probe.has_box_projection)),
            map: cell_origin.as_vec2().extend(side as f32).extend(probe.intensity),
        };
        let reach = probe.reach().grown(Vec3::splat(MARGIN));
        let first = self.slabs_of(reach.min);
        let last = self.slabs_of(reach.max);
        for (axis, slabs) in self.slabs.iter_mut().enumerate() {
            for bits in &mut slabs[first[axis]..=last[axis]] {
                bits[index / 32] |= 1 << (index % 32);
            }
        }
    }

    fn slabs_of(&self, point: Vec3) -> [usize; 3] {
        let place = (point - self.first_slab.truncate()) * self.slabs_per_metre.truncate();
        place.to_array().map(|slab| (slab as usize).min(SLABS - 1))
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, vec3};

    use super::*;

    #[test]
    fn a_point_among_the_most_probes_is_offered_only_that_of_its_own_room() {
        let centers: Vec<_> =
            (0..128_u8).map(|index| vec3(f32::from(index % 16), 0.0, f32::from(index / 16)) * 9.0).collect();
        let mut table = Table::spanning(centers.iter().copied().collect());
        for (index, center) in centers.iter().enumerate() {
            let probe = PlacedProbe::new(&ReflectionProbe::default(), &Affine3A::from_translation(*center)).unwrap();
            table.set(index, &probe, UVec2::ZERO, 16);
        }
        for (index, center) in centers.iter().enumerate() {
            let slabs = table.slabs_of(*center);
            let bits = |axis: usize| bytemuck::cast::<_, u128>(table.slabs[axis][slabs[axis]]);
            assert_eq!(bits(0) & bits(1) & bits(2), 1 << index);
        }
        assert!(size_of::<Table>() <= 16_384);
    }
}
