//! Reads OBJ and FBX files, in metres with Y up.

mod clips;
mod deformers;
mod materials;
mod meshes;
mod morph_normals;
mod nodes;
mod obj;
mod obj_names;
mod textures;

use std::path::Path;

use glam::{Quat, Vec3, Vec4};

use self::meshes::Meshes;
use self::obj::ObjText;
use crate::model::link::{LeftOut, Links};
use crate::model::{Model, ModelSettings};
use crate::{Diagnostic, text};

const MEMORY_LIMIT: usize = 2 << 30;

/// A file as ufbx has read it, with what else its import needs.
struct Source<'a> {
    scene: &'a ufbx::Scene,
    /// `None` for an FBX file.
    obj: Option<&'a ObjText>,
    links: &'a Links<'a>,
    settings: &'a ModelSettings,
    /// Blender gives some fields of both formats meanings of its own.
    is_from_blender: bool,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Whether the file is OBJ or FBX, by its extension.
pub fn reads(path: &Path) -> bool {
    has_extension(path, "obj") || has_extension(path, "fbx")
}

fn options(obj: Option<&ObjText>) -> ufbx::LoadOpts<'_> {
    let limited = || ufbx::AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
    let axes = ufbx::CoordinateAxes::right_handed_y_up();
    let common = ufbx::LoadOpts {
        target_axes: axes,
        target_camera_axes: axes,
        target_light_axes: axes,
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        // A corner may lack a UV or a normal. One that lacks a position is refused later.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        use_blender_pbr_material: true,
        temp_allocator: limited(),
        result_allocator: limited(),
        ..Default::default()
    };
    match obj {
        Some(obj) => {
            let obj_mtl_data = ufbx::BlobOpt::Ref(obj.libraries.as_bytes());
            ufbx::LoadOpts { file_format: ufbx::FileFormat::Obj, obj_mtl_data, ..common }
        }
        None => ufbx::LoadOpts { file_format: ufbx::FileFormat::Fbx, generate_missing_normals: true, ..common },
    }
}

pub fn read(path: &Path, links: &Links, settings: &ModelSettings) -> Result<Model, Diagnostic> {
    let bytes = text::read_file_from(links.files(), path)?;
    let obj = if has_extension(path, "obj") { Some(ObjText::read(&bytes, path, links)?) } else { None };
    let format = if obj.is_some() { "OBJ" } else { "FBX" };
    let invalid =
        |cause: &str| Diagnostic::error(path, format!("this is not valid {format}: {}", cause.to_lowercase()));
    let contents = obj.as_ref().map_or(&bytes[..], |obj| obj.text.as_bytes());
    let scene = ufbx::load_memory(contents, options(obj.as_ref())).map_err(|error| invalid(&error.description))?;
    if obj.is_some() && scene.meshes.is_empty() {
        return Err(invalid("it has no faces"));
    }
    if scene.meshes.iter().any(|mesh| mesh.vertex_indices.iter().any(|index| *index as usize >= mesh.num_vertices)) {
        return Err(invalid("a face names a vertex that does not exist"));
    }
    let is_from_blender = match &obj {
        Some(obj) => obj.is_from_blender,
        None => matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii),
    };
    let source = Source { scene: &scene, obj: obj.as_ref(), links, settings, is_from_blender };
    deformers::check_size(&scene).map_err(|cause| Diagnostic::error(path, cause))?;
    let mut model = build(&source);
    model.clips = clips::read(&source).map_err(|error| invalid(&error.description))?;
    deformers::add_skins(&scene, &mut model);
    if model.meshes.is_empty() {
        model.make_joints(scene.nodes.iter().filter(|node| node.bone.is_some()).filter_map(|node| node_index(node)));
    }
    Ok(model)
}

fn build(source: &Source) -> Model {
    let materials = materials::read(source);
    let mut meshes = Meshes::read(source, &materials);
    let mut model = Model { nodes: nodes::read(source, &mut meshes), ..Model::default() };
    model.meshes = meshes.all;
    model.materials = materials;
    model.texture_marks = source.scene.materials.iter().map(|material| textures::mark_of_all(material)).collect();
    // ufbx lists each node after its parent.
    model.node_order = (0..model.nodes.len()).collect();
    model.scene_nodes = model.node_order.clone();
    note_what_is_left_out(source.scene, &source.links.left_out);
    model
}

fn note_what_is_left_out(scene: &ufbx::Scene, left_out: &LeftOut) {
    let is_dual_quaternion = |skin: &ufbx::SkinDeformer| {
        !matches!(skin.skinning_method, ufbx::SkinningMethod::Linear | ufbx::SkinningMethod::Rigid)
    };
    let unread = [
        ("dual-quaternion skinning", scene.skin_deformers.iter().any(|skin| is_dual_quaternion(skin))),
        ("NURBS surfaces", !scene.nurbs_surfaces.is_empty()),
        ("curves", !scene.nurbs_curves.is_empty() || !scene.line_curves.is_empty()),
        ("vertex caches", !scene.cache_deformers.is_empty()),
        ("constraints", !scene.constraints.is_empty()),
        ("audio", !scene.audio_clips.is_empty()),
        ("vertex colours after the first set", scene.meshes.iter().any(|mesh| mesh.color_sets.len() > 1)),
        ("a mesh's second skin", scene.meshes.iter().any(|mesh| mesh.skin_deformers.len() > 1)),
    ];
    for (what, is_there) in unread {
        if is_there {
            left_out.note(what);
        }
    }
}

fn name_of(element: &ufbx::Element) -> String {
    obj_names::restored(&element.name)
}

/// Our index of a node. It is one less than ufbx's, which counts a root of its own.
fn node_index(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

/// Zero if it is not finite.
fn vector(given: ufbx::Vec3) -> Vec3 {
    let vector = glam::dvec3(given.x, given.y, given.z).as_vec3();
    if vector.is_finite() { vector } else { Vec3::ZERO }
}

fn finite_or(value: f32, otherwise: f32) -> f32 {
    if value.is_finite() { value } else { otherwise }
}

fn color(given: ufbx::Vec4) -> Vec4 {
    glam::dvec4(given.x, given.y, given.z, given.w).as_vec4()
}

fn rotation(given: ufbx::Quat) -> Quat {
    let numbers = glam::dvec4(given.x, given.y, given.z, given.w).as_vec4();
    numbers.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// A property's numbers, from the element itself or else from its template.
fn property(element: &ufbx::Element, name: &str) -> Option<Vec4> {
    element.props.find_prop(name).map(|found| color(found.value_vec4)).filter(|value| value.is_finite())
}

/// The first of a property's numbers.
fn number(element: &ufbx::Element, name: &str) -> Option<f32> {
    property(element, name).map(|value| value.x)
}
