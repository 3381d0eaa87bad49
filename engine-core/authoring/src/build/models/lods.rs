//! Levels of detail, as shorter lists of indices over the same vertices. So they need no skin or morphs of their own.

use engine_core::model::{Deformation, Geometry, Lod};
use engine_core::text::long_hash;
use glam::{Vec2, Vec3, Vec4};
use meshoptimizer_rs::{
    Attributes, Error, Positions, SimplifyOptions, SimplifySettings, VertexFlags, optimize_vertex_cache,
    simplify_with_attributes,
};
use rustc_hash::FxHashMap;

use super::ordering::{add_seam_bytes, workspace};

const MAX_LEVELS: u32 = 6;
/// With fewer triangles than this, a draw call costs the same whatever is taken away.
const MIN_TRIANGLES: usize = 64;
/// A level that keeps more than this share of the last one's triangles is not worth its memory.
const MAX_KEPT_SHARE: f32 = 0.8;
/// How far a level may stray, as a share of the primitive's size.
const MAX_ERROR: f32 = 0.1;

/// What a change in each of a vertex's numbers counts as, beside a move by the primitive's whole size.
/// They are its normal, its colour, its UV, its skin and its morphs.
const WEIGHTS: [f32; 15] = [0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.5, 0.5, 0.5, 1.0, 1.0, 1.0];

/// Each level is made from the one before, and aims at half its triangles. So their errors add up.
pub fn chain(geometry: &Geometry, deformation: &Deformation) -> Result<Vec<Lod>, Error> {
    let size = geometry.bounds().size().max_element();
    if geometry.triangles() < MIN_TRIANGLES || !size.is_normal() {
        return Ok(Vec::new());
    }
    let vertex_count = geometry.positions.len();
    let positions = Positions::from_packed(bytemuck::cast_slice(&geometry.positions));
    let numbers = attribute_numbers(geometry, deformation, size);
    let attributes = Attributes::from_interleaved(&numbers, vertex_count, WEIGHTS.len(), WEIGHTS.len(), 0)?;
    let seams = seam_flags(geometry, deformation);
    let weights = weights_in_use(&numbers);
    // Open edges stay, so that primitives and the pieces of a kit still meet. Hard edges may go, or a faceted mesh
    // could not be simplified at all.
    let options = SimplifyOptions::LOCK_BORDER
        | SimplifyOptions::PERMISSIVE
        | SimplifyOptions::SPARSE
        | SimplifyOptions::ERROR_ABSOLUTE;
    let workspace = &mut workspace();
    let mut lods = Vec::<Lod>::new();
    for _ in 0..MAX_LEVELS {
        let (finer, finer_error) = lods.last().map_or((&geometry.indices, 0.0), |last| (&last.indices, last.error));
        if finer.len() < MIN_TRIANGLES * 3 {
            break;
        }
        let target_error = (MAX_ERROR * size - finer_error).max(0.0);
        let settings = SimplifySettings { target_index_count: finer.len() / 6 * 3, target_error, options };
        let simple =
            simplify_with_attributes(finer, positions, attributes, &weights, Some(&seams), settings, workspace)?;
        if simple.indices.is_empty() || simple.indices.len() as f32 > finer.len() as f32 * MAX_KEPT_SHARE {
            break;
        }
        let indices = optimize_vertex_cache(&simple.indices, vertex_count, workspace)?;
        lods.push(Lod { indices, error: finer_error + simple.error });
    }
    Ok(lods)
}

/// The simplifier spends no time on a number whose weight is zero.
fn weights_in_use(numbers: &[f32]) -> Vec<f32> {
    let is_used = |column: usize| numbers.iter().skip(column).step_by(WEIGHTS.len()).any(|number| *number != 0.0);
    WEIGHTS.iter().enumerate().map(|(column, weight)| if is_used(column) { *weight } else { 0.0 }).collect()
}

/// A direction for each joint or morph target, far from those of its neighbours in the list.
fn direction_of(index: usize) -> Vec3 {
    (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * (index + 1) as f32).fract() * 2.0 - 1.0
}

/// The numbers of [`WEIGHTS`] for each vertex.
///
/// Its skin and its morphs are each summed into one vector. That keeps the vertices of an elbow that is straight at
/// rest, and those of a flat patch that a morph raises.
fn attribute_numbers(geometry: &Geometry, deformation: &Deformation, size: f32) -> Vec<f32> {
    let uvs = &geometry.uvs[0];
    let uv_range = uvs.iter().fold(Vec2::MIN, |a, b| a.max(*b)) - uvs.iter().fold(Vec2::MAX, |a, b| a.min(*b));
    let uv_size = uv_range.max_element().max(1.0);
    let mut numbers = Vec::with_capacity(geometry.positions.len() * WEIGHTS.len());
    for vertex in 0..geometry.positions.len() {
        let mut skin = Vec3::ZERO;
        for (joints, weights) in deformation.influences.iter().filter_map(|set| set.get(vertex)) {
            for (joint, weight) in joints.iter().zip(weights) {
                skin += direction_of(usize::from(*joint)) * *weight;
            }
        }
        let mut morphs = Vec3::ZERO;
        for (target, [offsets, _]) in deformation.morphs.iter().enumerate() {
            // Each counts differently, so that opposite ones do not cancel.
            morphs += offsets.get(vertex).copied().unwrap_or_default() * (1.0 + direction_of(target) * 0.5);
        }
        numbers.extend(geometry.normals.get(vertex).unwrap_or(&Vec3::ZERO).to_array());
        numbers.extend(geometry.colors.get(vertex).unwrap_or(&Vec4::ZERO).to_array());
        numbers.extend((uvs.get(vertex).unwrap_or(&Vec2::ZERO) / uv_size).to_array());
        numbers.extend(skin.to_array());
        numbers.extend((morphs / size).to_array());
    }
    for number in numbers.iter_mut().filter(|number| !number.is_finite()) {
        *number = 0.0;
    }
    numbers
}

/// Marks the vertices that no edge may be collapsed across.
fn seam_flags(geometry: &Geometry, deformation: &Deformation) -> Vec<VertexFlags> {
    let mut first_at_place = FxHashMap::default();
    let mut bytes = Vec::new();
    let mut flags = Vec::new();
    for (vertex, position) in geometry.positions.iter().enumerate() {
        bytes.clear();
        add_seam_bytes(&mut bytes, geometry, deformation, vertex);
        let own = long_hash(&bytes);
        // Adding zero turns −0 into 0.
        let place = (*position + 0.0).to_array().map(f32::to_bits);
        let is_seam = *first_at_place.entry(place).or_insert(own) != own;
        flags.push(if is_seam { VertexFlags::PROTECT } else { VertexFlags::EMPTY });
    }
    flags
}
