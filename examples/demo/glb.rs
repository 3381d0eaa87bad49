//! Writes a sculpt as a `.glb`.

use glam::Vec4;
use serde_json::{Value, json};

use crate::sculpt::Sculpt;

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
        let (mut glb, mut primitives) = (Self::default(), Vec::new());
        for (material, (stuff, geometry)) in sculpt.parts.iter().enumerate() {
            let (count, bounds) = (geometry.positions.len(), geometry.bounds());
            let bytes = |is_share: bool| json!({ "componentType": 5121, "normalized": is_share, "type": "VEC4", "count": count });
            let colors: Vec<u8> =
                geometry.colors.iter().flat_map(Vec4::to_array).map(|amount| (amount * 255.0) as u8).collect();
            let position = glb.floats("VEC3", &geometry.positions);
            (glb.accessors[position]["min"], glb.accessors[position]["max"]) = (json!(bounds.min), json!(bounds.max));
            let mut attributes = json!({
                "POSITION": position,
                "NORMAL": glb.floats("VEC3", &geometry.normals),
                "TEXCOORD_0": glb.floats("VEC2", &geometry.uvs[0]),
                "COLOR_0": glb.add(&colors, bytes(true)),
            });
            if is_skinned {
                attributes["JOINTS_0"] = glb
                    .add(
                        &sculpt.joints[stuff].iter().flat_map(|joint| [*joint, 0, 0, 0]).collect::<Vec<_>>(),
                        bytes(false),
                    )
                    .into();
                attributes["WEIGHTS_0"] = glb.add(&[255, 0, 0, 0].repeat(count), bytes(true)).into();
            }
            let indices: Vec<u16> = geometry.indices.iter().map(|index| *index as u16).collect();
            let indices = glb.add(
                bytemuck::cast_slice(&indices),
                json!({ "componentType": 5123, "type": "SCALAR", "count": indices.len() }),
            );
            primitives.push(json!({ "material": material, "attributes": attributes, "indices": indices }));
        }
        glb.root = json!({
            "asset": { "version": "2.0", "generator": "Quintet demo generator" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": name, "mesh": 0 }],
            "meshes": [{ "name": name, "primitives": primitives }],
            "materials": sculpt.parts.keys().map(|stuff| stuff.to_gltf()).collect::<Vec<_>>(),
        });
        glb
    }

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
        self.add(bytemuck::cast_slice(items), json!({ "componentType": 5126, "type": kind, "count": items.len() }))
    }

    pub fn times(&mut self, times: &[f32]) -> usize {
        let index = self.floats("SCALAR", times);
        (self.accessors[index]["min"], self.accessors[index]["max"]) = (json!([times.first()]), json!([times.last()]));
        index
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        (self.root["accessors"], self.root["bufferViews"]) = (self.accessors.into(), self.views.into());
        self.root["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        authoring::import::glb(&self.root, &self.binary)
    }
}
