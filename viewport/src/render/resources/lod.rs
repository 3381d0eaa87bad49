//! Coarser meshes, for what covers only a few pixels.

use engine_core::model::{Geometry, Topology};
use glam::{U8Vec3, Vec3};
use rustc_hash::FxHashSet;

/// The most that a coarse mesh's cell covers on screen. A vertex moves by up to half of that.
const PIXELS_A_CELL: f32 = 3.0;
const MAX_CELLS: u32 = 32;

/// How many cells a side will do for a mesh that is `pixels` across, if that would spare any work.
pub fn cells_for(geometry: &Geometry, pixels: f32) -> Option<u8> {
    let cells = (pixels / PIXELS_A_CELL).ceil();
    if geometry.topology != Topology::Triangles || !(0.0..=MAX_CELLS as f32).contains(&cells) {
        return None;
    }
    let cells = (cells as u32).next_power_of_two().max(2);
    let is_worthwhile = geometry.triangles() > (6 * cells * cells) as usize;
    is_worthwhile.then_some(cells as u8)
}

/// Each vertex goes to the nearest corner of a lattice, and the triangles that collapse or coincide are dropped. The
/// lattice ends on the mesh's bounds, so pieces that met still meet.
pub fn coarse(geometry: &Geometry, cells: u8) -> Geometry {
    let bounds = geometry.bounds();
    let counts = (bounds.size() / bounds.size().max_element() * f32::from(cells)).round().max(Vec3::ONE);
    let step = (bounds.size() / counts).max(Vec3::splat(f32::MIN_POSITIVE));
    let corners: Vec<U8Vec3> =
        geometry.positions.iter().map(|at| ((*at - bounds.min) / step).round().as_u8vec3()).collect();
    let mut seen = FxHashSet::default();
    let mut indices = Vec::new();
    for triangle in geometry.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| corners.get(index as usize).map(U8Vec3::to_array));
        let has_area = a != b && b != c && a != c;
        // The least of its rotations names a triangle, whichever corner it starts at.
        if has_area && seen.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
            indices.extend(triangle);
        }
    }
    Geometry {
        indices,
        positions: corners.iter().map(|corner| bounds.min + corner.as_vec3() * step).collect(),
        ..geometry.clone()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_coarse_mesh_keeps_its_bounds_with_far_fewer_triangles() {
        let ball = &crate::ball().parts[0].geometry;
        let coarse = super::coarse(ball, super::cells_for(ball, 20.0).unwrap());
        assert!(coarse.triangles() * 10 < ball.triangles());
        assert!(coarse.bounds().size().abs_diff_eq(ball.bounds().size(), 1e-5));
        assert_eq!(super::cells_for(ball, 200.0), None);
    }
}
