//! Welds equal vertices, and orders triangles and vertices for the GPU's caches, which also makes them compress well.

use engine_core::model::{Deformation, Geometry};
use engine_core::text::long_hash;
use meshoptimizer_rs::{Error, Limits, Workspace, optimize_vertex_cache};
use rustc_hash::FxHashMap;

/// The readers of models have limits of their own, so this one has none.
pub fn workspace() -> Workspace {
    Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX })
}

/// The same triangles. With `keeps_order` they also come in the same order.
pub fn ordered(
    geometry: &Geometry,
    deformation: &Deformation,
    keeps_order: bool,
) -> Result<(Geometry, Deformation), Error> {
    let first_equal = first_equal_vertices(geometry, deformation);
    let mut indices: Vec<_> = geometry.indices.iter().map(|index| first_equal[*index as usize]).collect();
    if !keeps_order {
        indices = optimize_vertex_cache(&indices, geometry.positions.len(), &mut workspace())?;
    }
    // Vertices are numbered as they are first used.
    let mut new_indices = vec![None; geometry.positions.len()];
    let mut sources = Vec::new();
    for index in &mut indices {
        let old = *index as usize;
        *index = *new_indices[old].get_or_insert_with(|| {
            sources.push(old);
            sources.len() as u32 - 1
        });
    }
    Ok((Geometry { indices, ..geometry.with_vertices(&sources) }, with_vertices(deformation, &sources)))
}

/// For each vertex, the first that is equal to it in everything.
fn first_equal_vertices(geometry: &Geometry, deformation: &Deformation) -> Vec<u32> {
    let mut first_by_hash = FxHashMap::default();
    let mut bytes = Vec::new();
    let mut first_equal = Vec::new();
    for vertex in 0..geometry.positions.len() {
        bytes.clear();
        add_bytes(&mut bytes, geometry.positions.get(vertex));
        add_bytes(&mut bytes, geometry.normals.get(vertex));
        add_bytes(&mut bytes, geometry.tangents.get(vertex));
        add_bytes(&mut bytes, geometry.colors.get(vertex));
        add_seam_bytes(&mut bytes, geometry, deformation, vertex);
        for [_, normal_offsets] in &deformation.morphs {
            add_bytes(&mut bytes, normal_offsets.get(vertex));
        }
        first_equal.push(*first_by_hash.entry(long_hash(&bytes)).or_insert(vertex as u32));
    }
    first_equal
}

/// What two vertices at one place must agree on, or else there is a seam between them: UVs, and how they move.
pub fn add_seam_bytes(bytes: &mut Vec<u8>, geometry: &Geometry, deformation: &Deformation, vertex: usize) {
    for set in &geometry.uvs {
        add_bytes(bytes, set.get(vertex));
    }
    for [position_offsets, _] in &deformation.morphs {
        add_bytes(bytes, position_offsets.get(vertex));
    }
    for (joints, weights) in deformation.influences.iter().filter_map(|set| set.get(vertex)) {
        add_bytes(bytes, Some(joints));
        add_bytes(bytes, Some(weights));
    }
}

fn add_bytes<T: bytemuck::Pod>(bytes: &mut Vec<u8>, value: Option<&T>) {
    bytes.extend_from_slice(value.map_or(&[], bytemuck::bytes_of));
}

fn with_vertices(deformation: &Deformation, sources: &[usize]) -> Deformation {
    Deformation {
        morphs: deformation.morphs.iter().map(|morph| morph.each_ref().map(|list| picked(list, sources))).collect(),
        influences: deformation.influences.iter().map(|set| picked(set, sources)).collect(),
    }
}

/// An empty list stays empty. A morph target that is too short leaves the other vertices where they are.
fn picked<T: Copy + Default>(values: &[T], sources: &[usize]) -> Vec<T> {
    if values.is_empty() {
        return Vec::new();
    }
    sources.iter().map(|source| values.get(*source).copied().unwrap_or_default()).collect()
}
