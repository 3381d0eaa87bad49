//! Materials: what a `.material.ron` file holds, and the surface that it loads as.

mod bump;
mod color_parts;
mod convert;
mod distance;
mod fields;
mod load;
mod placing;
mod sampling;
mod slots;
mod specular;
mod surface;

use std::sync::{Arc, LazyLock};

use glam::Vec4;

pub(crate) use bump::normals_from_heights;
#[doc(hidden)]
pub use color_parts::ColorParts;
pub use distance::DistanceEdge;
pub use fields::{AlphaMode, Material};
pub use load::LoadedMaterial;
pub use placing::{Filter, MapPlacing, UvSet};
#[doc(hidden)]
pub use sampling::Alignment;
pub(crate) use specular::SpecularGlossiness;
pub(crate) use surface::GRID_COLOR;
pub use surface::{Alpha, Channel, Extras, Map, MapKind, Mapping, Mipmaps, Sampler, Surface, Wrap};

use crate::Reflect;
use crate::assets::AssetKind;
use crate::document::{Component, Document, Format, Record, RecordId};
use crate::reflect::{Fields, Kind, Value};

/// The format of `.material.ron` files.
pub fn format() -> Arc<Format> {
    static FORMAT: LazyLock<Arc<Format>> = LazyLock::new(|| {
        let mut schema = Material::schema();
        // A field that is there overrides the inherited one, even if it holds the default.
        if let Kind::Struct(fields) = &mut schema.kind {
            fields.extend(ColorParts::fields());
            for field in fields {
                field.optional = true;
            }
        }
        Arc::new(Format::new(AssetKind::Material, 1).with_component(schema))
    });
    FORMAT.clone()
}

impl Material {
    /// A `.material.ron` document that holds this material.
    pub fn to_document(&self) -> Document {
        let mut document = Document::new(format());
        document.replace(RecordId::ONLY, Some(Record::default().with_component(self)));
        document
    }

    /// The record that holds a document's material, and the fields that it sets itself.
    #[doc(hidden)]
    pub fn own_fields(document: &Document) -> (RecordId, Fields) {
        let materials = document.records().filter_map(|(id, record)| Some((id, record.get(Self::NAME)?.as_fields()?)));
        match materials.min_by_key(|(id, _)| *id) {
            Some((id, fields)) => (id, fields.clone()),
            None => (RecordId::ONLY, Fields::default()),
        }
    }

    /// `inherited` with `own` in place of what it overrides. A value that could not be read overrides nothing.
    #[doc(hidden)]
    pub fn overridden(inherited: &Fields, own: &Fields) -> Fields {
        let mut fields = inherited.clone();
        if own.read::<Vec4>(ColorParts::BOTH).is_some() {
            fields = ColorParts::default().written_in(&fields);
        }
        for (name, value) in own.iter() {
            if !matches!(value, Value::Raw(_)) {
                fields = fields.with(name, Some(value.clone()));
            }
        }
        fields
    }

    /// The material with these fields, such as [`LoadedMaterial::fields`]. The others take their defaults.
    pub fn from_fields(fields: &Fields) -> Self {
        Self::from_value(&Value::Struct(ColorParts::joined(fields, Vec4::ONE))).unwrap_or_default()
    }
}
