//! Where no asset has the id that a document refers to, the asset at the path that the document recorded stands in.
//!
//! That happens when two branches each give one file a handle, and the merge keeps one of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{AssetId, AssetRef, Catalog};
use crate::document::{Document, Format, Loaded};
use crate::{Diagnostic, built, text};

/// The warning that `document` uses the asset at `path` as a stand-in. A path alone does not prove it the right one.
#[doc(hidden)]
pub fn stand_in_warning(document: &Path, path: &str) -> Diagnostic {
    let message = format!("it refers to {path} by an id that no asset has, so the file now at that path is used");
    Diagnostic::warning(document, message)
}

impl Document {
    /// Reads a project's document that will not be saved: references to lost ids go to their stand-ins.
    ///
    /// In a build it reads the document's packed file.
    pub fn read_in(path: &Path, format: &Arc<Format>, catalog: &Catalog) -> Result<Loaded, Diagnostic> {
        let mut loaded = Self::read_stored(path, format, catalog)?;
        let warnings = loaded.document.use_stand_ins(path, catalog);
        loaded.problems.extend(warnings);
        Ok(loaded)
    }

    /// As [`Self::read_in`], for a document that another uses. Of its faults, only those of stand-ins are returned.
    pub(crate) fn read_used(
        path: &Path,
        format: &Arc<Format>,
        catalog: &Catalog,
    ) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let mut document = Self::read_stored(path, format, catalog)?.document;
        let warnings = document.use_stand_ins(path, catalog);
        Ok((document, warnings))
    }

    fn read_stored(path: &Path, format: &Arc<Format>, catalog: &Catalog) -> Result<Loaded, Diagnostic> {
        let Some(asset) = catalog.built_asset(path) else { return Self::read_from(catalog.files(), path, format) };
        let Some(packed) = asset.packed.as_ref().filter(|_| asset.kind == format.kind()) else {
            return Err(Diagnostic::error(path, format!("the build does not hold it as a {}", format.kind().noun())));
        };
        let file = catalog.root().join(packed);
        let bytes = text::read_file_from(catalog.files(), &file)?;
        let document = built::unpack(&bytes, &file, format)?;
        Ok(Loaded { document, problems: Vec::new(), is_newer: false, hash: text::content_hash(&bytes) })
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
