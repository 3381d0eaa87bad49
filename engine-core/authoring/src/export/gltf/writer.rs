//! The lists of a glTF file, and its one buffer.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::model::Topology;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::meshopt::{self, Contents};
use super::text::{JsonText, text_of};
use crate::export::earlier::GENERATOR;

pub const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

// The types of an accessor's components.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;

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

type AccessorKey = (u128, usize, u32, Option<u32>);

/// The numbers of an accessor.
struct Numbers<'a> {
    contents: Contents<'a>,
    bytes: &'a [u8],
    component_type: u32,
    /// How many make one element.
    width: usize,
    target: Option<u32>,
}

impl Numbers<'_> {
    fn stride(&self) -> usize {
        self.width * if self.component_type == UNSIGNED_SHORT { 2 } else { 4 }
    }

    fn count(&self) -> usize {
        self.bytes.len() / self.stride()
    }

    /// glTF wants the limits of positions and of key times, which are the floats of odd width.
    fn limit(&self, pick: fn(f32, f32) -> f32) -> Option<Vec<Option<f32>>> {
        let Contents::Floats(floats) = self.contents else { return None };
        let of_component = |at: usize| floats.iter().copied().skip(at).step_by(self.width).reduce(pick);
        (self.width % 2 == 1).then(|| (0..self.width).map(of_component).collect())
    }
}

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
    /// For a build: each accessor by the hash of its data, its width, its component type and its target.
    accessors: Option<FxHashMap<AccessorKey, usize>>,
    /// Set if views are compressed: the length of the buffer that they are decoded into.
    decoded_length: Option<usize>,
    pub extensions: BTreeSet<&'static str>,
    required_extensions: BTreeSet<&'static str>,
    pub copyright: String,
    pub asset_extras: Value,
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

    /// For a `.glb` that holds equal numbers only once.
    pub fn for_build(is_compressed: bool) -> Self {
        Self { accessors: Some(FxHashMap::default()), decoded_length: is_compressed.then_some(0), ..Self::new(true) }
    }

    /// Notes an extension without which the file cannot be read.
    pub fn require(&mut self, extension: &'static str) {
        self.extensions.insert(extension);
        self.required_extensions.insert(extension);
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
        self.count("nodes")
    }

    pub fn count(&self, list: &str) -> usize {
        self.lists.get(list).map_or(0, Vec::len)
    }

    /// The bytes of all its items and buffer views so far, with a comma for each item.
    pub fn size(&self) -> usize {
        self.text_length + self.lists.values().map(Vec::len).sum::<usize>() + self.bytes.len()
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
        let asset =
            json!({ "version": "2.0", "generator": GENERATOR, "copyright": copyright, "extras": self.asset_extras });
        json.field("asset", &pruned(asset));
        if !self.extensions.is_empty() {
            json.field("extensionsUsed", &json!(self.extensions));
        }
        if !self.required_extensions.is_empty() {
            json.field("extensionsRequired", &json!(self.required_extensions));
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

    /// Call it once, after the last view. A `.glb` has no `uri`.
    pub fn add_buffers(&mut self, uri: Option<String>) {
        if !self.bytes.is_empty() {
            self.add("buffers", json!({ "byteLength": self.bytes.len(), "uri": uri }));
        }
        if let Some(length) = self.decoded_length.filter(|length| *length > 0) {
            let extensions = json!({ meshopt::EXTENSION: { "fallback": true } });
            self.add("buffers", json!({ "byteLength": length, "extensions": extensions }));
            self.require(meshopt::EXTENSION);
        }
    }

    /// Returns where in the buffer they start.
    fn append(&mut self, bytes: &[u8]) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        offset
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let offset = self.append(bytes);
        let view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len(), "target": target });
        self.add("bufferViews", view)
    }

    /// `None` if views are not compressed, or this one would gain nothing.
    fn compressed_view(&mut self, numbers: &Numbers) -> Option<usize> {
        let decoded_offset = self.decoded_length?;
        let stream = meshopt::compress(numbers.contents, numbers.bytes, numbers.stride())?;
        self.decoded_length = Some(decoded_offset + numbers.bytes.len().next_multiple_of(4));
        let compressed = json!({
            "buffer": 0,
            "byteOffset": self.append(&stream.bytes),
            "byteLength": stream.bytes.len(),
            "byteStride": numbers.stride(),
            "count": numbers.count(),
            "mode": stream.mode,
            "filter": stream.filter,
        });
        let view = json!({
            "buffer": 1,
            "byteOffset": decoded_offset,
            "byteLength": numbers.bytes.len(),
            "target": numbers.target,
            "extensions": { meshopt::EXTENSION: compressed },
        });
        Some(self.add("bufferViews", view))
    }

    /// A view for several accessors to share.
    pub fn view_of_floats(&mut self, floats: &[f32], width: usize, contents: Contents) -> usize {
        let bytes = bytemuck::cast_slice(floats);
        let numbers = Numbers { contents, bytes, component_type: FLOAT, width, target: None };
        self.compressed_view(&numbers).unwrap_or_else(|| self.view(bytes, None))
    }

    fn accessor(&mut self, numbers: &Numbers) -> usize {
        let Some(known) = &self.accessors else { return self.new_accessor(numbers) };
        // The codec for triangles turns their corners, so points and lines must not share their indices.
        let width = if matches!(numbers.contents, Contents::Triangles(_)) { 3 } else { numbers.width };
        let key = (engine_core::text::long_hash(numbers.bytes), width, numbers.component_type, numbers.target);
        if let Some(index) = known.get(&key) {
            return *index;
        }
        let index = self.new_accessor(numbers);
        self.accessors.get_or_insert_default().insert(key, index);
        index
    }

    fn new_accessor(&mut self, numbers: &Numbers) -> usize {
        let view = self.compressed_view(numbers).unwrap_or_else(|| self.view(numbers.bytes, numbers.target));
        let accessor = json!({
            "bufferView": view,
            "componentType": numbers.component_type,
            "type": type_of(numbers.width),
            "count": numbers.count(),
            "min": numbers.limit(f32::min),
            "max": numbers.limit(f32::max),
        });
        self.add("accessors", accessor)
    }

    /// They take 16 bits each if there are few enough vertices.
    pub fn indices(&mut self, indices: &[u32], topology: Topology, vertex_count: usize) -> usize {
        let is_triangles = topology == Topology::Triangles;
        let contents = if is_triangles { Contents::Triangles(indices) } else { Contents::Indices(indices) };
        let bytes = bytemuck::cast_slice(indices);
        let long = Numbers { contents, bytes, component_type: UNSIGNED_INT, width: 1, target: INDICES };
        if vertex_count >= usize::from(u16::MAX) {
            return self.accessor(&long);
        }
        let short: Vec<_> = indices.iter().map(|index| *index as u16).collect();
        self.accessor(&Numbers { bytes: bytemuck::cast_slice(&short), component_type: UNSIGNED_SHORT, ..long })
    }

    /// Four for each vertex.
    pub fn joints(&mut self, joints: &[u16]) -> usize {
        let bytes = bytemuck::cast_slice(joints);
        let contents = Contents::Integers;
        self.accessor(&Numbers { contents, bytes, component_type: UNSIGNED_SHORT, width: 4, target: VERTICES })
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = f32>, width: usize, target: Option<u32>) -> usize {
        let floats: Vec<f32> = floats.into_iter().map(|float| if float.is_finite() { float } else { 0.0 }).collect();
        let bytes = bytemuck::cast_slice(&floats);
        self.accessor(&Numbers { contents: Contents::Floats(&floats), bytes, component_type: FLOAT, width, target })
    }

    /// A vertex attribute. If views are compressed, it keeps only `fraction_bits` after the point.
    pub fn rough_attribute(&mut self, mut floats: Vec<f32>, width: usize, fraction_bits: u32) -> usize {
        if self.decoded_length.is_some() {
            meshopt::round(&mut floats, fraction_bits);
        }
        self.floats(floats, width, VERTICES)
    }
}

pub fn type_of(width: usize) -> &'static str {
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
