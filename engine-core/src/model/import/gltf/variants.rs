//! Material variants, from `KHR_materials_variants`.

use std::collections::BTreeMap;

use super::data::Data;
use super::json::{self, item};
use crate::model::unique_names;

pub fn names(root: &json::Root) -> Vec<String> {
    unique_names(root.extensions.variants.variants.iter().map(|variant| variant.name.as_deref()), "Variant")
}

/// The material that a primitive has in each variant that changes it. A mapping that leads nowhere is a warning.
pub fn materials_of(data: &Data, primitive: &json::Primitive) -> BTreeMap<usize, usize> {
    let mut materials = BTreeMap::new();
    for mapping in &primitive.extensions.variants.mappings {
        for &variant in &mapping.variants {
            let found = item(&data.root.extensions.variants.variants, variant, "material variant").and(item(
                &data.root.materials,
                mapping.material,
                "material",
            ));
            if let Err(cause) = found {
                data.links.warn(cause);
                break;
            }
            materials.entry(variant).or_insert(mapping.material);
        }
    }
    materials
}
