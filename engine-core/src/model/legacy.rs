//! Reads OBJ and FBX files, in metres with Y up.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Quat, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::deform::Primitive;
use super::legacy_motion;
use super::link::Links;
use super::{Geometry, Mesh, Model, Node, plain_surface, unique_names};
use crate::material::{Alpha, Map, Surface};
use crate::{Diagnostic, text};

const MEMORY_LIMIT: usize = 2 << 30;

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn reads(path: &Path) -> bool {
    has_extension(path, "obj") || has_extension(path, "fbx")
}

pub fn read(path: &Path, links: &Links) -> Result<Model, Diagnostic> {
    let (is_obj, mut bytes, mut warnings) = (has_extension(path, "obj"), text::read_file(path)?, Vec::new());
    let (mut library, mut library_folder) = (Vec::new(), String::new());
    if is_obj {
        bytes = as_utf8(bytes, path);
        let text = String::from_utf8_lossy(&bytes);
        for name in text.lines().filter_map(|line| line.trim().strip_prefix("mtllib ")).map(str::trim) {
            library_folder = name.rfind(['/', '\\']).map_or("", |end| &name[..=end]).to_owned();
            library.extend(
                links
                    .read(name)
                    .map(|bytes| as_utf8(bytes, path))
                    .map_err(|cause| warnings.push(cause))
                    .unwrap_or_default(),
            );
            library.push(b'\n');
        }
    }
    let limited = || ufbx::AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: if is_obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx },
        obj_mtl_data: ufbx::BlobOpt::Ref(&library),
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,

        use_blender_pbr_material: true,
        temp_allocator: limited(),
        result_allocator: limited(),
        ..Default::default()
    };
    let format = if is_obj { "OBJ" } else { "FBX" };
    let invalid =
        |cause: &str| Diagnostic::error(path, format!("this is not valid {format}: {}", cause.to_lowercase()));
    let scene = ufbx::load_memory(&bytes, options).map_err(|error| invalid(&error.description))?;
    if is_obj && scene.meshes.is_empty() {
        return Err(invalid("it has no faces"));
    }

    let names = unique_names(scene.materials.iter().map(|material| Some(&*material.element.name)), "Material");
    let mut map = |used: &ufbx::MaterialMap| {
        texture_map(used.texture.as_ref()?, &library_folder, links)?.map_err(|cause| warnings.push(cause)).ok()
    };
    let materials: Vec<_> =
        scene.materials.iter().zip(names).map(|(given, name)| Arc::new(surface(given, name, &mut map))).collect();
    let names = unique_names(scene.meshes.iter().map(|mesh| mesh_name(mesh)), "Mesh");
    let meshes = scene
        .meshes
        .iter()
        .zip(names)
        .map(|(mesh, name)| Mesh::new(name, primitives(mesh, &materials), Vec::new()))
        .collect();
    // The first node is a root that the reader adds. The others come after their parents.
    let given: Vec<&ufbx::Node> = scene.nodes.iter().skip(1).map(|node| &**node).collect();
    let names = unique_names(given.iter().map(|node| Some(&*node.element.name)), "Node");
    let nodes: Vec<_> = given.into_iter().zip(names).map(|(given, name)| node(given, name)).collect();
    let order: Vec<_> = (0..nodes.len()).collect();
    warnings.dedup();
    let warnings = warnings.into_iter().map(|cause| Diagnostic::warning(path, cause)).collect();
    let (skins, clips) =
        (legacy_motion::skins(&scene), legacy_motion::clips(&scene).map_err(|error| invalid(&error.description))?);
    Ok(Model {
        skins,
        clips,
        nodes,
        meshes,
        materials,
        warnings,
        scene_nodes: order.clone(),
        node_order: order,
        ..Model::default()
    })
}

/// Text in an older encoding is passed on as it is: only names are at stake.
fn as_utf8(bytes: Vec<u8>, path: &Path) -> Vec<u8> {
    text::decode(&bytes, path).map(|text| text.into_owned().into_bytes()).unwrap_or(bytes)
}

fn mesh_name(mesh: &ufbx::Mesh) -> Option<&str> {
    let users = mesh.element.instances.iter().map(|node| &*node.element.name);
    std::iter::once(&*mesh.element.name).chain(users).find(|name| !name.is_empty())
}

pub(super) fn vector(given: ufbx::Vec3) -> Vec3 {
    Some(glam::dvec3(given.x, given.y, given.z).as_vec3()).filter(|vector| vector.is_finite()).unwrap_or_default()
}

fn color(given: ufbx::Vec4) -> Vec4 {
    glam::dvec4(given.x, given.y, given.z, given.w).as_vec4()
}

fn node(given: &ufbx::Node, name: String) -> Node {
    let ufbx::Transform { translation, rotation: turn, scale } = given.local_transform;
    let rotation =
        glam::dvec4(turn.x, turn.y, turn.z, turn.w).as_vec4().try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
    Node {
        name,
        given_name: given.element.name.to_string(),
        parent: given.parent.as_ref().and_then(|parent| (parent.element.typed_id as usize).checked_sub(1)),
        translation: vector(translation),
        rotation,
        scale: vector(scale),
        mesh: given.mesh.as_ref().map(|mesh| mesh.element.typed_id as usize),
        skin: given.mesh.as_ref().and_then(|mesh| Some(mesh.skin_deformers.first()?.element.typed_id as usize)),
        ..Node::default()
    }
}

fn primitives(mesh: &ufbx::Mesh, materials: &[Arc<Surface>]) -> Vec<Primitive> {
    let mut corners = Vec::new();
    let primitive = |part: &ufbx::MeshPart| {
        let (mut geometry, mut known, mut vertices) = (Geometry::default(), FxHashMap::default(), Vec::new());
        for face in part
            .face_indices
            .iter()
            .filter_map(|face| mesh.faces.get(*face as usize))
            .filter(|face| face.num_indices >= 3)
        {
            ufbx::triangulate_face_vec(&mut corners, mesh, *face);
            for corner in corners.iter().map(|corner| *corner as usize) {
                let sources = [
                    &mesh.vertex_position.indices,
                    &mesh.vertex_normal.indices,
                    &mesh.vertex_uv.indices,
                    &mesh.vertex_color.indices,
                ];
                let index = *known.entry(sources.map(|indices| indices.get(corner).copied())).or_insert_with(|| {
                    vertices.push(mesh.vertex_indices.get(corner).copied().unwrap_or_default());
                    add_vertex(&mut geometry, mesh, corner)
                });
                geometry.indices.push(index);
            }
        }
        let own = mesh.materials.get(part.index as usize).and_then(|it| materials.get(it.element.typed_id as usize));
        Primitive::new(
            geometry,
            own.cloned().unwrap_or_else(plain_surface),
            legacy_motion::deformation(mesh, &vertices),
        )
    };
    mesh.material_parts.iter().filter(|part| part.num_triangles > 0).map(primitive).collect()
}

fn add_vertex(geometry: &mut Geometry, mesh: &ufbx::Mesh, corner: usize) -> u32 {
    fn at<T: Copy + Default>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
        Some(values.get(*indices.get(corner)? as usize).copied().unwrap_or_default())
    }
    let ufbx::Mesh { vertex_position: positions, vertex_normal: normals, vertex_uv: uvs, vertex_color: colors, .. } =
        mesh;
    geometry.positions.push(at(&positions.values, &positions.indices, corner).map_or(Vec3::ZERO, vector));
    geometry.normals.extend(at(&normals.values, &normals.indices, corner).map(vector));
    // V runs up in these formats, and down in ours.
    geometry.uvs[0].extend(at(&uvs.values, &uvs.indices, corner).map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32)));
    geometry.colors.extend(at(&colors.values, &colors.indices, corner).map(color));
    geometry.positions.len() as u32 - 1
}

/// `None` if textures are not wanted.
fn texture_map(texture: &ufbx::Texture, folder: &str, links: &Links) -> Option<Result<Map, String>> {
    let texture = texture.file_textures.iter().next().map_or(texture, |file| file);
    let name = [&texture.relative_filename, &texture.absolute_filename].into_iter().find(|name| !name.is_empty());
    let image = match texture.content.is_empty() {
        true => links.image(&format!("{folder}{}", &**name?))?,
        false => links.sources.images.as_ref()?.decode(&texture.content),
    };
    let (scale, offset) = (vector(texture.uv_transform.scale).truncate(), vector(texture.uv_transform.translation));
    let placed = Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
    let transform = if texture.has_uv_transform { placed } else { Affine2::IDENTITY };
    Some(image.map(|image| Map { transform, ..Map::new(image) }))
}

fn surface(given: &ufbx::Material, name: String, map: &mut impl FnMut(&ufbx::MaterialMap) -> Option<Map>) -> Surface {
    let (pbr, plain) = (&given.pbr, Surface::default());
    let value =
        |used: &ufbx::MaterialMap| Some(color(used.value_vec4)).filter(|value| used.has_value && value.is_finite());
    let number =
        |used: &ufbx::MaterialMap, otherwise: f32| value(used).map_or(otherwise, |value| value.x.clamp(0.0, 1.0));
    // In these formats a texture takes the place of the colour; it does not multiply it.
    let tint = |used: &ufbx::MaterialMap, map: &Option<Map>| {
        map.as_ref().map(|_| Vec3::ONE).or(value(used).map(Vec4::truncate))
    };
    let (base_color_map, emission_map, opacity) =
        (map(&pbr.base_color), map(&pbr.emission_color), number(&pbr.opacity, 1.0));
    let has_holes = pbr.opacity.texture.is_some() || given.fbx.transparency_color.texture.is_some();
    Surface {
        name,
        base_color: tint(&pbr.base_color, &base_color_map).unwrap_or(plain.base_color.truncate()).extend(opacity),
        metallic: number(&pbr.metalness, 0.0),
        roughness: number(&pbr.roughness, plain.roughness),
        normal_map: map(&pbr.normal_map),
        occlusion_map: map(&pbr.ambient_occlusion),
        emission: tint(&pbr.emission_color, &emission_map).unwrap_or_default() * number(&pbr.emission_factor, 1.0),
        alpha: if opacity < 1.0 {
            Alpha::Blend
        } else if has_holes {
            Alpha::CutOut(0.5)
        } else {
            Alpha::Opaque
        },
        base_color_map,
        emission_map,
        ..plain
    }
}
