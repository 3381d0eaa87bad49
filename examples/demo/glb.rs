//! Writes a sculpt as a `.glb`.

use engine_core::model::Geometry;
use glam::Vec4;
use serde_json::{Value, json};

use crate::sculpt::Sculpt;

// glTF's component types.
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

#[derive(Default)]
pub struct Glb {
    pub root: Value,
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Glb {
    /// With `is_skinned`, each vertex follows its joint.
    pub fn new(name: &str, sculpt: &Sculpt, is_skinned: bool) -> Self {
        let mut glb = Self::default();
        let mut primitives = Vec::new();
        for (material, (substance, geometry)) in sculpt.parts.iter().enumerate() {
            let mut attributes = glb.attributes(geometry);
            if is_skinned {
                let joints: Vec<u8> = sculpt.joints[substance].iter().flat_map(|joint| [*joint, 0, 0, 0]).collect();
                let weights = [255, 0, 0, 0].repeat(geometry.positions.len());
                attributes["JOINTS_0"] = glb.byte_vectors(&joints, false).into();
                attributes["WEIGHTS_0"] = glb.byte_vectors(&weights, true).into();
            }
            let indices = glb.indices(geometry);
            primitives.push(json!({ "material": material, "attributes": attributes, "indices": indices }));
        }
        glb.root = json!({
            "asset": { "version": "2.0", "generator": "Quintet demo generator" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": name, "mesh": 0 }],
            "meshes": [{ "name": name, "primitives": primitives }],
            "materials": sculpt.parts.keys().map(|substance| substance.to_gltf()).collect::<Vec<_>>(),
        });
        glb
    }

    /// The vertex attributes that every primitive has.
    fn attributes(&mut self, geometry: &Geometry) -> Value {
        let bounds = geometry.bounds();
        let position = self.floats("VEC3", &geometry.positions);
        self.accessors[position]["min"] = json!(bounds.min);
        self.accessors[position]["max"] = json!(bounds.max);
        let colors: Vec<u8> =
            geometry.colors.iter().flat_map(Vec4::to_array).map(|amount| (amount * 255.0) as u8).collect();
        json!({
            "POSITION": position,
            "NORMAL": self.floats("VEC3", &geometry.normals),
            "TEXCOORD_0": self.floats("VEC2", &geometry.uvs[0]),
            "COLOR_0": self.byte_vectors(&colors, true),
        })
    }

    fn indices(&mut self, geometry: &Geometry) -> usize {
        let indices: Vec<u16> = geometry.indices.iter().map(|index| *index as u16).collect();
        let accessor = json!({ "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": indices.len() });
        self.add(bytemuck::cast_slice(&indices), accessor)
    }

    /// Four bytes for each vertex.
    fn byte_vectors(&mut self, bytes: &[u8], normalized: bool) -> usize {
        let count = bytes.len() / 4;
        let accessor =
            json!({ "componentType": UNSIGNED_BYTE, "normalized": normalized, "type": "VEC4", "count": count });
        self.add(bytes, accessor)
    }

    /// Appends `bytes` to the buffer, with a view and an accessor. Returns the accessor's index.
    fn add(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() }));
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Returns the accessor's index.
    pub fn floats<T: bytemuck::Pod>(&mut self, kind: &str, items: &[T]) -> usize {
        self.add(bytemuck::cast_slice(items), json!({ "componentType": FLOAT, "type": kind, "count": items.len() }))
    }

    pub fn times(&mut self, times: &[f32]) -> usize {
        let index = self.floats("SCALAR", times);
        self.accessors[index]["min"] = json!([times.first()]);
        self.accessors[index]["max"] = json!([times.last()]);
        index
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.root["accessors"] = self.accessors.into();
        self.root["bufferViews"] = self.views.into();
        self.root["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        authoring::import::glb(&self.root, &self.binary)
    }
}
