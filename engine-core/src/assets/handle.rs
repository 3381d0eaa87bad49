//! The small file beside each asset, which holds its id and its import settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ron::value::RawValue;
use serde::Deserialize;

use super::{AssetId, AssetKind};
use crate::document::{value_from_ron, value_to_ron};
use crate::files::{Disk, FileReader};
use crate::reflect::{Schema, Value};
use crate::{Reflect, text};

/// What `FILE.handle` holds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct HandleFile {
    /// What references to the asset hold.
    pub id: AssetId,
    /// Where the asset was when the handle was written, from the project's root.
    pub path: String,
    /// What the asset is.
    pub kind: AssetKind,
    /// A hash of what the asset held then, to know it again if it is moved alone. An edit does not rewrite the handle.
    #[serde(default)]
    pub hash: String,
    #[serde(default)]
    settings: Option<Box<RawValue>>,
    /// For each file that a model names: an asset's id, or another file's path from the root.
    #[serde(default)]
    pub links: BTreeMap<String, String>,
}

/// Where an asset's handle lies: `wall.glb` gives `wall.glb.handle`.
pub fn handle_path(asset: &Path) -> PathBuf {
    asset.with_added_extension("handle")
}

impl HandleFile {
    /// A handle with no hash, settings or links.
    pub fn new(id: AssetId, path: String, kind: AssetKind) -> Self {
        Self { id, path, kind, hash: String::new(), settings: None, links: BTreeMap::new() }
    }

    /// The handle beside `asset`, if there is one that can be read.
    pub fn of(asset: &Path) -> Option<Self> {
        Self::read_from(&Disk, asset)
    }

    /// As [`Self::of`], through any reader.
    pub fn read_from(files: &dyn FileReader, asset: &Path) -> Option<Self> {
        text::read_ron_from(files, &handle_path(asset)).ok()
    }

    /// The import settings, with defaults for what is absent.
    pub fn settings<T: Reflect>(&self) -> T {
        T::from_value(&self.settings_value(&T::schema())).unwrap_or_default()
    }

    /// As [`Self::settings`], for a type that is known only by its schema.
    pub fn settings_value(&self, schema: &Schema) -> Value {
        let given = self.settings.as_ref().and_then(|raw| value_from_ron(raw.get_ron().trim(), schema));
        given.unwrap_or_else(|| schema.default.clone())
    }

    /// Whether it may name other files: it has links, or import settings that are not the default.
    #[doc(hidden)]
    pub fn may_refer_to_files(&self) -> bool {
        !self.links.is_empty() || self.settings.is_some()
    }

    /// Sets the import settings. Default ones are not stored.
    pub fn set_settings_value(&mut self, schema: &Schema, value: &Value) {
        if *value == schema.default {
            self.settings = None;
            return;
        }
        let indented = value_to_ron(value, Some(schema)).replace('\n', "\n    ");
        self.settings = RawValue::from_boxed_ron(indented.into()).ok();
    }

    /// The text of its file.
    pub fn to_ron(&self) -> String {
        let quoted = |text: &str| value_to_ron(&Value::Text(text.into()), None);
        let mut lines = vec![
            format!("id: \"{}\"", self.id),
            format!("path: {}", quoted(&self.path)),
            format!("kind: {:?}", self.kind),
        ];
        if !self.hash.is_empty() {
            lines.push(format!("hash: {}", quoted(&self.hash)));
        }
        if let Some(settings) = &self.settings {
            lines.push(format!("settings: Some({})", settings.trim().get_ron()));
        }
        if !self.links.is_empty() {
            let links: String =
                self.links.iter().map(|(uri, link)| format!("        {}: {},\n", quoted(uri), quoted(link))).collect();
            lines.push(format!("links: {{\n{links}    }}"));
        }
        format!("(\n    {},\n)\n", lines.join(",\n    "))
    }
}
