//! A brush is convex until a live cut carves it.

use glam::Vec3;
use physics::Part;
use solids::surface;

use super::convex;
use super::triangles::Welder;
use crate::scene::BrushSolid;

/// A hull with more corners than this would lose some in the simulation.
const MAX_CORNERS: usize = 256;

/// In its entity's space, without regard to cuts.
pub fn corners(solid: &BrushSolid) -> impl Iterator<Item = Vec3> {
    solid.shape.vertices().iter().map(|vertex| solid.local_from_body.transform_point3(*vertex).as_vec3())
}

/// `None` if cuts have left nothing of it.
pub fn part_of(solid: &BrushSolid) -> Option<Part> {
    let cutters: Vec<_> =
        solid.cutters.iter().map(|cutter| &**cutter).filter(|cutter| cutter.overlaps(&solid.shape)).collect();
    if cutters.is_empty() && solid.shape.vertices().len() <= MAX_CORNERS {
        return Some(convex::of_corners(corners(solid).collect()));
    }
    let all = Vec::from_iter(0..cutters.len());
    let alone = surface::Brush { solid: &*solid.shape, rank: 0, hides: false, cutters: &all };
    let is_mirrored = solid.local_from_body.matrix3.determinant() < 0.0;
    let mut welder = Welder::default();
    for facet in surface::visible(&alone, &[], &cutters) {
        let place = |corner: u32| solid.local_from_body.transform_point3(facet.positions[corner as usize]).as_vec3();
        for &[a, b, c] in &facet.triangles {
            let outward = if is_mirrored { [a, c, b] } else { [a, b, c] };
            welder.add(outward.map(place));
        }
    }
    Some(Part { shape: welder.finish()?, transform: glam::Affine3A::IDENTITY })
}
