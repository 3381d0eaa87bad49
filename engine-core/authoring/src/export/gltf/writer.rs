//! The lists of a glTF file, and its one buffer.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::text::{JsonText, text_of};
use crate::export::earlier::GENERATOR;

pub const VERTICES: Option<u32> = Some(34962);
pub const INDICES: Option<u32> = Some(34963);

// The types of an accessor's components.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Each extension that has lists inside it, with their names.
const EXTENSION_LISTS: [(&str, &[&str]); 4] = [
    ("KHR_lights_punctual", &["lights"]),
    ("KHR_materials_variants", &["variants"]),
    ("OMI_physics_body", &["collisionFilters", "physicsMaterials"]),
    ("OMI_physics_shape", &["shapes"]),
];

/// A GLB's header, and that of its JSON chunk.
const GLB_HEAD: usize = 20;
const CHUNK_HEAD: usize = 8;

/// Items are kept as text. As trees they would take many times the memory of the level.
#[derive(Default)]
pub struct Writer {
    is_binary: bool,
    lists: BTreeMap<&'static str, Vec<Box<str>>>,
    text_length: usize,
    /// The index of each shared item, by its list and the hash of its text.
    shared: FxHashMap<(&'static str, u128), usize>,
    /// The nodes that can still be changed, by index.
    open_nodes: BTreeMap<usize, Value>,
    pub bytes: Vec<u8>,
    pub extensions: BTreeSet<&'static str>,
    pub copyright: String,
}

/// The length of a GLB that holds this much JSON and binary data, if its header can state it.
fn glb_length(json: usize, binary: usize) -> Result<u32, &'static str> {
    let binary_chunk = if binary == 0 { 0 } else { CHUNK_HEAD + binary };
    u32::try_from(GLB_HEAD + json.next_multiple_of(4) + binary_chunk)
        .or(Err("it would pass the limit of 4 GiB that a .glb has; export a .gltf"))
}

/// Drops what is absent or empty, as glTF allows neither. Extras are the game's, and stay as they are.
pub fn pruned(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        for (_, field) in fields.iter_mut().filter(|(name, _)| *name != "extras") {
            *field = pruned(field.take());
        }
        let is_empty = |it: &Value| {
            it.is_null()
                || it.as_array().is_some_and(Vec::is_empty)
                || it.as_object().is_some_and(serde_json::Map::is_empty)
        };
        fields.retain(|name, field| name == "KHR_materials_unlit" || !is_empty(field));
    }
    value
}

impl Writer {
    pub fn new(is_binary: bool) -> Self {
        Self { is_binary, ..Self::default() }
    }

    /// Returns its index.
    pub fn add(&mut self, list: &'static str, item: Value) -> usize {
        self.add_text(list, text_of(&pruned(item), !self.is_binary))
    }

    fn add_text(&mut self, list: &'static str, text: Box<str>) -> usize {
        engine_core::work::count(1);
        self.text_length += text.len();
        let list = self.lists.entry(list).or_default();
        list.push(text);
        list.len() - 1
    }

    /// As [`Self::add`], unless an equal one is there.
    pub fn share(&mut self, list: &'static str, item: Value) -> usize {
        let text = text_of(&pruned(item), !self.is_binary);
        let key = (list, engine_core::text::long_hash(text.as_bytes()));
        if let Some(known) = self.shared.get(&key) {
            return *known;
        }
        let index = self.add_text(list, text);
        self.shared.insert(key, index);
        index
    }

    /// Returns its index. It can be changed until [`Self::close_nodes_from`] takes it in.
    pub fn add_node(&mut self, node: Value) -> usize {
        let index = self.add_text("nodes", Box::default());
        self.open_nodes.insert(index, pruned(node));
        index
    }

    pub fn node_count(&self) -> usize {
        self.lists.get("nodes").map_or(0, Vec::len)
    }

    pub fn node(&mut self, index: usize) -> &mut Value {
        self.open_nodes.get_mut(&index).expect("a node stays open while those below it are added")
    }

    /// Turns the open nodes from index `first` on into text.
    pub fn close_nodes_from(&mut self, first: usize) {
        while let Some(last) = self.open_nodes.last_entry()
            && *last.key() >= first
        {
            let (index, node) = last.remove_entry();
            let text = text_of(&node, !self.is_binary);
            self.text_length += text.len();
            self.lists.entry("nodes").or_default()[index] = text;
        }
    }

    /// Refuses a GLB as soon as it is known to be too large.
    pub fn check_size(&self) -> Result<(), &'static str> {
        if self.is_binary {
            glb_length(self.text_length, self.bytes.len())?;
        }
        Ok(())
    }

    /// The contents of a `.gltf`, and of its `.bin`.
    pub fn into_gltf(mut self) -> (Vec<u8>, Vec<u8>) {
        let mut json = self.take_json(0);
        json.push(b'\n');
        (json, self.bytes)
    }

    pub fn into_glb(mut self) -> Result<Vec<u8>, &'static str> {
        let mut glb = self.take_json(GLB_HEAD);
        glb.resize(glb.len().next_multiple_of(4), b' ');
        let json_length = glb.len() - GLB_HEAD;
        let length = glb_length(json_length, self.bytes.len())?;
        let head = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes(), (json_length as u32).to_le_bytes(), *b"JSON"];
        glb[..GLB_HEAD].copy_from_slice(head.as_flattened());
        if !self.bytes.is_empty() {
            glb.reserve_exact(CHUNK_HEAD + self.bytes.len());
            glb.extend((self.bytes.len() as u32).to_le_bytes());
            glb.extend(b"BIN\0");
            glb.extend(self.bytes);
        }
        Ok(glb)
    }

    /// All the lists as one JSON object, after `room` bytes for a header.
    fn take_json(&mut self, room: usize) -> Vec<u8> {
        self.close_nodes_from(0);
        let mut json = JsonText::after(vec![0; room], !self.is_binary);
        json.open(b'{');
        let copyright = Some(&self.copyright).filter(|copyright| !copyright.is_empty());
        json.field("asset", &pruned(json!({ "version": "2.0", "generator": GENERATOR, "copyright": copyright })));
        if !self.extensions.is_empty() {
            json.field("extensionsUsed", &json!(self.extensions));
        }
        let is_in_use = |(_, lists): &(&str, &[&str])| lists.iter().any(|list| self.lists.contains_key(list));
        let with_lists: Vec<_> = EXTENSION_LISTS.into_iter().filter(is_in_use).collect();
        if !with_lists.is_empty() {
            json.key("extensions");
            json.open(b'{');
            for (extension, lists) in with_lists {
                json.key(extension);
                json.open(b'{');
                for (list, items) in lists.iter().filter_map(|list| self.lists.remove_entry(list)) {
                    json.list(list, items);
                }
                json.close(b'}');
            }
            json.close(b'}');
        }
        json.field("scene", &0.into());
        for (name, items) in std::mem::take(&mut self.lists) {
            json.list(name, items);
        }
        json.close(b'}');
        json.bytes
    }

    pub fn adopt(&mut self, parent: usize, child: usize) {
        match &mut self.node(parent)["children"] {
            Value::Array(children) => children.push(child.into()),
            none => *none = json!([child]),
        }
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len(), "target": target });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn whole_numbers<T: bytemuck::Pod>(&mut self, numbers: &[T], width: usize, target: Option<u32>) -> usize {
        let view = self.view(bytemuck::cast_slice(numbers), target);
        let kind = if size_of::<T>() == 2 { UNSIGNED_SHORT } else { UNSIGNED_INT };
        let count = numbers.len() / width;
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": kind, "type": type_of(width), "count": count }),
        )
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = f32>, width: usize, target: Option<u32>) -> usize {
        let floats: Vec<f32> = floats.into_iter().map(|float| if float.is_finite() { float } else { 0.0 }).collect();
        let limit = |pick: fn(f32, f32) -> f32| {
            (0..width).map(|at| floats.iter().copied().skip(at).step_by(width).reduce(pick)).collect::<Vec<_>>()
        };
        let view = self.view(bytemuck::cast_slice(&floats), target);
        // glTF wants the limits of positions and of key times, which are the ones of odd width.
        let has_limits = width % 2 == 1;
        let accessor = json!({
            "bufferView": view,
            "componentType": FLOAT,
            "type": type_of(width),
            "count": floats.len() / width,
            "min": has_limits.then(|| limit(f32::min)),
            "max": has_limits.then(|| limit(f32::max)),
        });
        self.add("accessors", accessor)
    }
}

fn type_of(width: usize) -> &'static str {
    ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][width.min(5) - 1]
}

#[cfg(test)]
mod tests {
    use super::glb_length;

    #[test]
    fn a_glb_is_refused_when_its_json_and_its_buffer_together_pass_4_gib() {
        const GIB: usize = 1 << 30;
        assert_eq!(glb_length(5, 0), Ok(28));
        assert_eq!(glb_length(GIB, 3 * GIB - 32), Ok(u32::MAX - 3));
        for (json, binary) in [(GIB, 3 * GIB - 28), (4 * GIB, 0), (2 * GIB, 2 * GIB)] {
            assert!(glb_length(json, binary).unwrap_err().contains("4 GiB"));
        }
    }
}
