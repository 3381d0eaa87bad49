//! A model's material variants, as `KHR_materials_variants`. A level has only those that it chose, as plain materials.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::model::{Geometry, Model};
use serde_json::{Value, json};

use crate::export::gltf::Exporter;

const EXTENSION: &str = "KHR_materials_variants";

/// What the variants do to one primitive.
pub struct Mappings {
    pub extensions: Value,
    /// How many UV sets their materials need.
    pub uv_sets: usize,
}

impl Exporter {
    /// Writes the names of a model's variants and their materials, for [`Self::mappings_of`] to find.
    pub(in crate::export::gltf) fn add_variants(&mut self, model: &Model) {
        for name in &model.variants {
            self.out.add("variants", json!({ "name": name }));
            self.out.extensions.insert(EXTENSION);
        }
        let primitives = model.meshes.iter().flat_map(|mesh| &mesh.primitives);
        for primitive in primitives.filter(|primitive| !primitive.variant_materials.is_empty()) {
            let mut by_material = BTreeMap::<usize, Vec<usize>>::new();
            let mut uv_sets = 0;
            for (variant, material) in &primitive.variant_materials {
                let (index, needed) = self.material(&model.materials[*material]);
                by_material.entry(index).or_default().push(*variant);
                uv_sets = uv_sets.max(needed);
            }
            let mapping = |(material, variants)| json!({ "material": material, "variants": variants });
            let mappings: Value = by_material.into_iter().map(mapping).collect();
            let extensions = json!({ EXTENSION: { "mappings": mappings } });
            self.variants.insert(Arc::as_ptr(&primitive.geometry).addr(), Arc::new(Mappings { extensions, uv_sets }));
        }
    }

    pub(super) fn mappings_of(&self, geometry: &Arc<Geometry>) -> Option<Arc<Mappings>> {
        self.variants.get(&Arc::as_ptr(geometry).addr()).cloned()
    }
}
