//! Clips on their way out of their files: BVH, bare skeletons, and the edits of the import settings.

mod additive;
mod bvh;
mod bvh_faults;
mod mirror;
mod travel;

use engine_core::Diagnostic;
use engine_core::assets::Sources;
use engine_core::model::{Clip, ClipEdit, Model, ModelSettings, Property};
use fixtures::{Value, json};
use glam::{Affine3A, Quat, Vec3};

fn try_load(name: &str, contents: impl AsRef<[u8]>, settings: ModelSettings) -> Result<Model, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    Model::load_with_settings(&fixtures::write(folder.path(), name, contents), &Sources::default(), settings)
}

/// A BVH or glTF file with these edits, none of which may warn.
fn edited(text: &str, clip_edits: Vec<ClipEdit>) -> Model {
    let name = if text.starts_with('{') { "a.gltf" } else { "a.bvh" };
    let model = try_load(name, text, ModelSettings { clip_edits, ..ModelSettings::default() }).unwrap();
    assert_eq!(model.warnings, []);
    model
}

fn load(text: &str) -> Model {
    edited(text, Vec::new())
}

/// An edit that makes "Copy" from a capture's clip.
fn copy() -> ClipEdit {
    ClipEdit { name: "Copy".into(), ..ClipEdit::of("Motion") }
}

fn node(model: &Model, name: &str) -> usize {
    model.nodes.iter().position(|node| node.name == name).unwrap_or_else(|| panic!("no node is named {name}"))
}

fn placed(model: &Model, clip: &Clip, time: f32) -> Vec<Affine3A> {
    let mut pose = model.rest_pose();
    clip.apply(time, &mut pose);
    model.model_from_nodes(&pose)
}

fn positions(model: &Model, clip: &Clip, time: f32) -> Vec<Vec3> {
    placed(model, clip, time).iter().map(|node| node.translation.into()).collect()
}

/// Where the model's last clip puts a node.
fn position(model: &Model, name: &str, time: f32) -> Vec3 {
    positions(model, model.clips.last().unwrap(), time)[node(model, name)]
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3, metres: f32) {
    assert!(found.distance(wanted) <= metres, "{found} is not {wanted}");
}

/// A motion in which every joint does something else, and no two frames are alike.
fn flailing() -> String {
    let angles = |joint: &str, time: f32| {
        let seed = joint.bytes().map(f32::from).sum::<f32>();
        [1.0_f32, 2.0, 3.0].map(|axis| 25.0 * (seed * axis + time * (2.0 + axis)).sin())
    };
    fixtures::capture(1.0, |time| [20.0 * time, 95.0 + 5.0 * time, 60.0 * time], angles)
}

/// The nodes of [`as_gltf`].
fn gltf_nodes(model: &Model, axes: impl Fn(usize) -> Quat, rest_time: Option<f32>) -> Vec<Value> {
    let clip = &model.clips[0];
    let at_rest = rest_time.map_or(model.model_from_nodes(&model.rest_pose()), |time| placed(model, clip, time));
    let above = |index: usize| model.nodes[index].parent.map_or(Quat::IDENTITY, &axes).inverse();
    let mut nodes = Vec::new();
    for (index, node) in model.nodes.iter().enumerate() {
        let parent = node.parent.map_or(Affine3A::IDENTITY, |parent| at_rest[parent]);
        let (_, rotation, translation) = (parent.inverse() * at_rest[index]).to_scale_rotation_translation();
        let children: Vec<_> =
            (0..model.nodes.len()).filter(|child| model.nodes[*child].parent == Some(index)).collect();
        let rotation = above(index) * rotation * axes(index);
        nodes.push(json!({
            "name": node.name, "children": children, "translation": above(index) * translation, "rotation": rotation,
        }));
    }
    nodes.push(json!({ "name": "Root", "children": [0] }));
    nodes
}

/// The same motion in a glTF file with no skin, where each node has the axes that `axes` gives for its index.
///
/// It rests in the pose of `rest_time`, if there is one. A node named "Root" is put above it all.
fn as_gltf(model: &Model, axes: impl Fn(usize) -> Quat, rest_time: Option<f32>) -> Value {
    let nodes = gltf_nodes(model, &axes, rest_time);
    let above = |index: usize| model.nodes[index].parent.map_or(Quat::IDENTITY, &axes).inverse();
    let mut floats: Vec<f32> = Vec::new();
    let mut accessors = Vec::new();
    let mut add = |values: &[f32], kind: &str, count: usize| {
        let offset = floats.len() * 4;
        floats.extend(values);
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": count }),
        );
        accessors.len() - 1
    };
    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    for mut channel in model.clips[0].trimmed_channels() {
        let is_rotation = channel.property == Property::Rotation;
        for key in channel.values.chunks_mut(channel.width) {
            if is_rotation {
                (above(channel.node) * Quat::from_slice(key) * axes(channel.node)).write_to_slice(key);
            } else {
                (above(channel.node) * Vec3::from_slice(key)).write_to_slice(key);
            }
        }
        let (path, kind) = if is_rotation { ("rotation", "VEC4") } else { ("translation", "VEC3") };
        let count = channel.times.len();
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": channel.node, "path": path } }));
        samplers.push(
            json!({ "input": add(&channel.times, "SCALAR", count), "output": add(&channel.values, kind, count) }),
        );
    }
    let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [nodes.len() - 1] }],
        "nodes": nodes,
        "buffers": [{ "byteLength": bytes.len(), "uri": fixtures::data_uri(&bytes) }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": accessors,
        "animations": [{ "name": "Motion", "samplers": samplers, "channels": channels }],
    })
}

/// Other axes for each node, with no pattern.
fn scrambled(node: usize) -> Quat {
    let seed = node as f32 + 1.0;
    Quat::from_scaled_axis(Vec3::new((seed * 1.7).sin(), (seed * 2.9).cos(), (seed * 4.3).sin()) * 2.0)
}

#[test]
fn a_gltf_file_with_no_mesh_and_no_skin_is_a_skeleton_with_bounds_and_bones() {
    let model = load(&as_gltf(&load(&flailing()), scrambled, None).to_string());
    assert!(model.is_only_skeleton() && model.scene.parts.is_empty());
    assert_eq!(model.joints, 26);
    assert_near(model.bounds().size(), Vec3::new(1.7, 1.75, 0.18), 1e-4);
    let bones = model.bones(&placed(&model, &model.clips[0], 0.5));
    assert_eq!(bones.parts.len(), 25);
    let hand = position(&model, "LeftHand", 0.5);
    assert!(bones.parts.iter().any(|bone| bone.figure_from_part.transform_point3(Vec3::Y).distance(hand) < 1e-4));
}

#[test]
fn a_camera_on_the_move_is_no_skeleton() {
    let mut gltf = as_gltf(&load(&flailing()), scrambled, None);
    gltf["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }]);
    gltf["nodes"][3]["camera"] = json!(0);
    assert_eq!(load(&gltf.to_string()).joints, 0);
}

#[test]
fn clips_whose_names_say_nothing_are_called_after_their_files() {
    for name in ["mixamo.com", "Take 001", "Motion", "Armature|mixamo.com|Layer0", "Armature.001|Take 001|BaseLayer"] {
        assert_eq!(Clip::label("Jog", name, [name, "Jog mirrored"].into_iter()), "Jog");
    }
    assert_eq!(Clip::label("Jog", "Take 001", ["mixamo.com", "Take 001"].into_iter()), "Jog › Take 001");
    assert_eq!(Clip::label("Knight", "Take cover", ["Take cover"].into_iter()), "Take cover");
}

#[test]
fn an_edit_that_cannot_be_made_warns_and_leaves_the_clips_whole() {
    let edits = vec![ClipEdit::of("Gone"), copy(), ClipEdit { mirror: true, ..copy() }];
    let model = try_load("a.bvh", flailing(), ModelSettings { clip_edits: edits, ..ModelSettings::default() }).unwrap();
    let warnings: Vec<_> = model.warnings.iter().map(|warning| warning.message.as_str()).collect();
    let taken = "an edit of \"Motion\" is saved as \"Copy\", which is taken";
    assert_eq!(warnings, ["it has no clip named \"Gone\" to edit", taken]);
    assert_eq!(positions(&model, &model.clips[1], 0.3), positions(&model, &model.clips[0], 0.3));
}

#[test]
fn a_copy_follows_a_change_to_its_original_and_an_idle_edit_goes() {
    let mut settings = ModelSettings { clip_edits: vec![copy()], ..ModelSettings::default() };
    settings.change_edit("Motion", |edit| edit.mirror = true);
    assert_eq!(settings.clip_edits, [ClipEdit { mirror: true, ..ClipEdit::of("Motion") }, copy()]);
    settings.change_edit("Copy", |edit| edit.close_loop = true);
    settings.change_edit("Motion", |edit| edit.mirror = false);
    assert_eq!(settings.clip_edits, [ClipEdit { close_loop: true, ..copy() }]);
    assert_eq!((settings.original_of("Copy"), settings.original_of("Motion")), (Some("Motion"), None));
}
