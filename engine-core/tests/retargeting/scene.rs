//! Writes a glTF from where its joints are in the world.

use engine_core::glam::{Affine3A, Mat4, Quat, Vec4};
use engine_core::model::Model;
use fixtures::{Value, json};

/// A clip has this many keys, over one second.
pub const KEYS: usize = 21;

/// Joints, parents first, with their world transforms.
#[derive(Clone, Default)]
pub struct Scene {
    pub names: Vec<String>,
    pub parents: Vec<Option<usize>>,
    pub rest: Vec<Affine3A>,
    /// If given, a mesh is skinned to it in this pose.
    pub bind: Option<Vec<Affine3A>>,
    /// The keys of its one clip.
    pub keys: Vec<Vec<Affine3A>>,
}

pub fn random_rotation(random: &mut fastrand::Rng) -> Quat {
    Quat::from_vec4(Vec4::from_array(std::array::from_fn(|_| random.f32() - 0.5))).normalize()
}

fn push(file: &mut Value, list: &str, item: Value) -> usize {
    let items = file[list].as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}

pub fn accessor(file: &mut Value, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
    let buffer = push(file, "buffers", json!({ "byteLength": bytes.len(), "uri": fixtures::data_uri(bytes) }));
    let view = push(file, "bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
    push(file, "accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
}

pub fn floats(file: &mut Value, values: &[f32], kind: &str, count: usize) -> usize {
    accessor(file, bytemuck::cast_slice(values), 5126, kind, count)
}

impl Scene {
    fn local(&self, pose: &[Affine3A], joint: usize) -> Affine3A {
        self.parents[joint].map_or(pose[joint], |parent| pose[parent].inverse() * pose[joint])
    }

    pub fn gltf(&self) -> Value {
        let mut file = fixtures::square([1.0; 3]);
        file.as_object_mut().unwrap().remove("scenes");
        file["nodes"] = json!([]);
        for (joint, name) in self.names.iter().enumerate() {
            let (scale, rotation, translation) = self.local(&self.rest, joint).to_scale_rotation_translation();
            let children: Vec<_> = (0..self.names.len()).filter(|child| self.parents[*child] == Some(joint)).collect();
            let node = json!({
                "name": name, "children": children, "translation": translation, "rotation": rotation, "scale": scale,
            });
            push(&mut file, "nodes", node);
        }
        match &self.bind {
            Some(bind) => add_skin(&mut file, bind),
            None => file["meshes"] = json!([]),
        }
        if !self.keys.is_empty() {
            self.add_clip(&mut file);
        }
        file
    }

    fn add_clip(&self, file: &mut Value) {
        let count = self.keys.len();
        let times: Vec<_> = (0..count).map(|key| key as f32 / (count - 1) as f32).collect();
        let input = floats(file, &times, "SCALAR", count);
        let mut channels = Vec::new();
        let mut samplers = Vec::new();
        for joint in 0..self.names.len() {
            let locals = self.keys.iter().map(|pose| self.local(pose, joint).to_scale_rotation_translation());
            let rotations: Vec<_> = locals.clone().flat_map(|(_, rotation, _)| rotation.to_array()).collect();
            let translations: Vec<_> = locals.flat_map(|(.., translation)| translation.to_array()).collect();
            for (path, kind, values) in [("rotation", "VEC4", rotations), ("translation", "VEC3", translations)] {
                channels.push(json!({ "sampler": samplers.len(), "target": { "node": joint, "path": path } }));
                samplers.push(json!({ "input": input, "output": floats(file, &values, kind, count) }));
            }
        }
        file["animations"] = json!([{ "name": "Move", "channels": channels, "samplers": samplers }]);
    }

    pub fn model(&self) -> Model {
        crate::load("rig.gltf", &self.gltf().to_string())
    }
}

/// The first node is the armature, and no joint.
fn add_skin(file: &mut Value, bind: &[Affine3A]) {
    let inverses: Vec<_> = bind[1..].iter().flat_map(|joint| Mat4::from(joint.inverse()).to_cols_array()).collect();
    let matrices = floats(file, &inverses, "MAT4", bind.len() - 1);
    file["skins"] = json!([{ "joints": Vec::from_iter(1..bind.len()), "inverseBindMatrices": matrices }]);
    let joints = accessor(file, &[0; 16], 5121, "VEC4", 4);
    let weights = floats(file, &[1.0, 0.0, 0.0, 0.0].repeat(4), "VEC4", 4);
    let attributes = &mut file["meshes"][0]["primitives"][0]["attributes"];
    attributes["JOINTS_0"] = joints.into();
    attributes["WEIGHTS_0"] = weights.into();
    push(file, "nodes", json!({ "name": "Skin", "mesh": 0, "skin": 0 }));
}
