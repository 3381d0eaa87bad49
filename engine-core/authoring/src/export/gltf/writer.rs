//! The lists of a glTF file, and its one buffer.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

pub const VERTICES: Option<u32> = Some(34962);
pub const INDICES: Option<u32> = Some(34963);

#[derive(Default)]
pub struct Writer {
    pub lists: BTreeMap<&'static str, Vec<Value>>,
    pub bytes: Vec<u8>,
    pub extensions: BTreeSet<&'static str>,
}

/// Drops what is absent or empty, as glTF allows neither. Extras are the game's, and stay as they are.
pub fn pruned(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        fields.iter_mut().filter(|(name, _)| *name != "extras").for_each(|(_, field)| *field = pruned(field.take()));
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
    /// Returns its index.
    pub fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(pruned(item));
        list.len() - 1
    }

    /// As [`Self::add`], unless an equal one is there.
    pub fn share(&mut self, list: &'static str, item: Value) -> usize {
        let item = pruned(item);
        self.lists
            .get(list)
            .and_then(|all| all.iter().position(|it| *it == item))
            .unwrap_or_else(|| self.add(list, item))
    }

    pub fn node(&mut self, index: usize) -> &mut Value {
        &mut self.lists.entry("nodes").or_default()[index]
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
        let (view, kind) =
            (self.view(bytemuck::cast_slice(numbers), target), if size_of::<T>() == 2 { 5123 } else { 5125 });
        self.add("accessors", json!({ "bufferView": view, "componentType": kind, "type": type_of(width), "count": numbers.len() / width }))
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = f32>, width: usize, target: Option<u32>) -> usize {
        let floats: Vec<f32> = floats.into_iter().map(|it| if it.is_finite() { it } else { 0.0 }).collect();
        let limit = |pick: fn(f32, f32) -> f32| {
            (0..width).map(|at| floats.iter().copied().skip(at).step_by(width).reduce(pick)).collect::<Vec<_>>()
        };
        let (view, [min, max]) = (
            self.view(bytemuck::cast_slice(&floats), target),
            [f32::min, f32::max].map(|pick| (width % 2 == 1).then(|| limit(pick))),
        );
        self.add("accessors", json!({ "bufferView": view, "componentType": 5126, "type": type_of(width), "count": floats.len() / width, "min": min, "max": max }))
    }
}

fn type_of(width: usize) -> &'static str {
    ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][width.min(5) - 1]
}
