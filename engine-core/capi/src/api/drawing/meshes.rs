//! Meshes and images
//!
//! Their arrays are the library's own, not copies, and are lent.

use engine_core::image::Pixels;
use engine_core::model::Topology;

use self::quintet_topology::*;
use super::parts::start_of;
use crate::api::basics::{quintet_game, quintet_image, quintet_mesh};
use crate::boundary::calls::{answer, list};
use crate::boundary::failure::Failure;
use crate::boundary::pointers::Out;
use crate::math::{quintet_vec2, quintet_vec3, quintet_vec4};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// What a mesh's indices describe.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum quintet_topology {
    /// Anticlockwise from the front.
    QUINTET_TRIANGLES = 0,
    QUINTET_LINES = 1,
    QUINTET_POINTS = 2,
}

/// Each attribute is NULL, or has one value for each vertex.
#[repr(C)]
pub struct quintet_mesh_info {
    pub topology: quintet_topology,
    pub index_count: usize,
    pub indices: *const u32,
    pub vertex_count: usize,
    pub positions: *const quintet_vec3,
    /// Without them, shade the triangles flat.
    pub normals: *const quintet_vec3,
    /// As in glTF, w is 1 or -1 and gives the bitangent's direction.
    pub tangents: *const quintet_vec4,
    /// (0, 0) is an image's top left corner.
    pub uvs: [*const quintet_vec2; 4],
    /// They multiply the base colour.
    pub colors: *const quintet_vec4,
    /// How many sets of four joints each vertex has. It is 0 unless the mesh is skinned, and seldom over 1.
    pub influence_sets: usize,
    pub morph_count: usize,
    /// It is 0 unless the model was built with levels of detail.
    pub lod_count: usize,
    pub reserved: [u64; 8],
}

/// Four joints that move one vertex.
#[repr(C)]
pub struct quintet_influence {
    /// Indices into a part's `joints`. One whose weight is 0 may be out of range.
    pub joints: [u16; 4],
    /// Divide by the sum of a vertex's weights, which exporters do not always make 1.
    pub weights: [f32; 4],
}

/// A morph target's offsets. Each is NULL, or has one value for each vertex.
#[repr(C)]
pub struct quintet_morph {
    pub positions: *const quintet_vec3,
    pub normals: *const quintet_vec3,
}

/// A level of detail: fewer triangles over the same vertices.
#[repr(C)]
pub struct quintet_lod {
    pub indices: *const u32,
    pub index_count: usize,
    /// About how far it lies from the full surface, in the mesh's own units.
    pub error: f32,
}

/// RGBA pixels, top row first, with no padding. One of the two arrays is NULL.
#[repr(C)]
pub struct quintet_image_info {
    pub width: u32,
    pub height: u32,
    /// Whether these are sRGB depends on the map that uses them.
    pub bytes: *const u8,
    /// Linear light, as from an HDR file.
    pub floats: *const f32,
    pub reserved: [u64; 8],
}

/// Gives a mesh's vertices and indices. They are lent.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_describe_mesh(
    game: quintet_game,
    mesh: quintet_mesh,
    out: Out<quintet_mesh_info>,
) -> quintet_status {
    answer(out, || {
        let (geometry, deformation) = GAMES.take(game)?.resources.get_mesh(mesh)?;
        let vertex_count = geometry.positions.len();
        Ok(quintet_mesh_info {
            topology: match geometry.topology {
                Topology::Triangles => QUINTET_TRIANGLES,
                Topology::Lines => QUINTET_LINES,
                Topology::Points => QUINTET_POINTS,
            },
            index_count: geometry.indices.len(),
            indices: start_of(&geometry.indices),
            vertex_count,
            positions: start_of(&geometry.positions),
            normals: attribute(&geometry.normals, vertex_count),
            tangents: attribute(&geometry.tangents, vertex_count),
            uvs: geometry.uvs.each_ref().map(|set| attribute(set, vertex_count)),
            colors: attribute(&geometry.colors, vertex_count),
            influence_sets: deformation.as_ref().map_or(0, |deformation| deformation.influences.len()),
            morph_count: deformation.as_ref().map_or(0, |deformation| deformation.morphs.len()),
            lod_count: geometry.lods.len(),
            reserved: [0; _],
        })
    })
}

/// C would read past the end of one that is short, so that counts as absent.
fn attribute<T, C>(values: &[T], vertex_count: usize) -> *const C {
    start_of(values.get(..vertex_count).unwrap_or_default())
}

/// Lists one set of a mesh's skin weights, with an item for each vertex.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_mesh_influences(
    game: quintet_game,
    mesh: quintet_mesh,
    set: usize,
    out: Out<quintet_influence>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let (geometry, deformation) = GAMES.take(game)?.resources.get_mesh(mesh)?;
        let influences = deformation.as_ref().and_then(|deformation| deformation.influences.get(set));
        let influences = influences.ok_or_else(|| Failure::bad_argument(format!("the mesh has no set {set}")))?;
        for vertex in 0..geometry.positions.len() {
            let (joints, weights) = influences.get(vertex).copied().unwrap_or_default();
            out.push(quintet_influence { joints, weights });
        }
        Ok(())
    })
}

/// Lists a mesh's morph targets. Their offsets are lent.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_mesh_morphs(
    game: quintet_game,
    mesh: quintet_mesh,
    out: Out<quintet_morph>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let (geometry, deformation) = GAMES.take(game)?.resources.get_mesh(mesh)?;
        let vertex_count = geometry.positions.len();
        for [positions, normals] in deformation.iter().flat_map(|deformation| &deformation.morphs) {
            out.push(quintet_morph {
                positions: attribute(positions, vertex_count),
                normals: attribute(normals, vertex_count),
            });
        }
        Ok(())
    })
}

/// Lists a mesh's levels of detail, from fine to coarse. Their indices are lent.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_mesh_lods(
    game: quintet_game,
    mesh: quintet_mesh,
    out: Out<quintet_lod>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let (geometry, _) = GAMES.take(game)?.resources.get_mesh(mesh)?;
        for lod in &geometry.lods {
            out.push(quintet_lod { indices: start_of(&lod.indices), index_count: lod.indices.len(), error: lod.error });
        }
        Ok(())
    })
}

/// Gives an image's pixels. They are lent.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_describe_image(
    game: quintet_game,
    image: quintet_image,
    out: Out<quintet_image_info>,
) -> quintet_status {
    answer(out, || {
        let image = GAMES.take(game)?.resources.get_image(image)?;
        let (bytes, floats) = match &image.pixels {
            Pixels::Bytes(bytes) => (start_of(bytes), std::ptr::null()),
            Pixels::Floats(floats) => (std::ptr::null(), start_of(floats)),
        };
        Ok(quintet_image_info { width: image.width, height: image.height, bytes, floats, reserved: [0; _] })
    })
}
