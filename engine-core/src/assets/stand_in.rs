//! Where no asset has the id that a document refers to, the asset at the path that the document recorded stands in.
//!
//! That happens when two branches each give one file a handle, and the merge keeps one of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{AssetId, AssetRef, Catalog};
use crate::Diagnostic;
use crate::document::{Document, Format, Loaded};

/// The warning that `document` uses the asset at `path` as a stand-in. A path alone does not prove it the right one.
#[doc(hidden)]
pub fn stand_in_warning(document: &Path, path: &str) -> Diagnostic {
    let message = format!("it refers to {path} by an id that no asset has, so the file now at that path is used");
    Diagnostic::warning(document, message)
}

impl Document {
    /// Reads a project's document that will not be saved: references to lost ids go to their stand-ins.
    pub fn read_in(path: &Path, format: &Arc<Format>, catalog: &Catalog) -> Result<Loaded, Diagnostic> {
        let mut loaded = Self::read_from(catalog.files(), path, format)?;
        let warnings = loaded.document.use_stand_ins(path, catalog);
        loaded.problems.extend(warnings);
        Ok(loaded)
    }

    /// Points references to lost ids at their stand-ins, and returns a warning for each. `path` is the document's.
    #[doc(hidden)]
    pub fn use_stand_ins(&mut self, path: &Path, catalog: &Catalog) -> Vec<Diagnostic> {
        let mut stand_ins = BTreeMap::new();
        for (id, recorded) in &self.asset_paths {
            if catalog.entry(*id).is_none()
                && let Some(entry) = catalog.at(recorded)
            {
                stand_ins.insert(*id, entry);
            }
        }
        if stand_ins.is_empty() {
            return Vec::new();
        }
        let used = self.used_assets();
        stand_ins.retain(|id, _| used.contains(id));
        self.map_records(|record| record.with_ids(&|id| Some(stand_ins.get(&AssetId(id))?.id.0)));
        self.asset_paths.extend(stand_ins.values().map(|entry| (entry.id, entry.path.clone())));
        stand_ins.values().map(|entry| stand_in_warning(path, &entry.path)).collect()
    }

    /// The problem to report when `asset`, or the part of it named, is not there.
    pub fn missing(&self, asset: &AssetRef, catalog: &Catalog) -> Diagnostic {
        match (catalog.file(asset.id), asset.split_part(), self.asset_paths.get(&asset.id)) {
            (Some(file), Some((kind, name)), _) => {
                Diagnostic::error(file, format!("it has no {kind} named \"{name}\""))
            }
            (Some(file), None, _) => Diagnostic::error(file, "this kind of asset cannot be used here"),
            (None, _, Some(path)) => Diagnostic::error(catalog.root().join(path), "the file is missing"),
            (None, _, None) => Diagnostic::error(catalog.root(), format!("no asset has the id {}", asset.id)),
        }
    }
}
