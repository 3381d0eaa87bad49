//! What each kind of asset holds. This is the one module that knows them all, and no other imports it.

use std::sync::Arc;

use crate::assets::{AssetKind, Catalog};
use crate::document::{Document, Format};
use crate::font::FontData;
use crate::image::TextureSettings;
use crate::material::Material;
use crate::model::ModelSettings;
use crate::reflect::{Reflect, Schema};
use crate::{animation, declared, level};

/// One kind's row of the table.
struct Contents {
    /// Makes what a new file holds, which also gives the format. Only documents have one.
    blank: Option<fn() -> Document>,
    /// Makes the format, if a project can add to it.
    project_format: Option<fn(&Catalog) -> Arc<Format>>,
    /// Makes the schema of the import settings in its handle.
    settings: Option<fn() -> Schema>,
}

impl Contents {
    /// A file that is used as it is.
    const PLAIN: Self = Self { blank: None, project_format: None, settings: None };

    /// A file that the editors write.
    fn document(blank: fn() -> Document) -> Self {
        Self { blank: Some(blank), ..Self::PLAIN }
    }

    /// A file from another program, with import settings.
    fn imported(settings: fn() -> Schema) -> Self {
        Self { settings: Some(settings), ..Self::PLAIN }
    }

    fn extended_by(self, project_format: fn(&Catalog) -> Arc<Format>) -> Self {
        Self { project_format: Some(project_format), ..self }
    }

    /// The table.
    fn of(kind: AssetKind) -> Self {
        match kind {
            AssetKind::Level => Self::document(level::blank).extended_by(level::format_in),
            AssetKind::Model => Self::imported(ModelSettings::schema),
            AssetKind::Material => Self::document(|| Material::default().to_document()),
            AssetKind::Texture => Self::imported(TextureSettings::schema),
            AssetKind::Graph => Self::document(animation::blank),
            AssetKind::Font => Self::document(|| FontData::default().to_document()),
            AssetKind::Components => Self::document(|| Document::new(declared::format())),
            AssetKind::Typeface | AssetKind::Script | AssetKind::Clip => Self::PLAIN,
        }
    }
}

impl AssetKind {
    /// The format of a kind that is edited as a document.
    pub fn format(self) -> Option<Arc<Format>> {
        self.blank().map(|document| document.format().clone())
    }

    /// As [`Self::format`], with the components that a project declares.
    pub fn format_in(self, catalog: &Catalog) -> Option<Arc<Format>> {
        match Contents::of(self).project_format {
            Some(project_format) => Some(project_format(catalog)),
            None => self.format(),
        }
    }

    /// What a new file holds, for a kind that is edited as a document.
    pub fn blank(self) -> Option<Document> {
        Contents::of(self).blank.map(|make| make())
    }

    /// The schema of its import settings, if it has any.
    pub fn settings(self) -> Option<Schema> {
        Contents::of(self).settings.map(|make| make())
    }
}
