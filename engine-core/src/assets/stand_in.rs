//! Where no asset has the id that a document refers to, the asset at the path that the document recorded stands in.
//!
//! That happens when two branches each give one file a handle, and the merge keeps one of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{AssetId, AssetRef, Catalog, handle_path};
use crate::document::{Document, Format, Loaded};
use crate::{Diagnostic, built, text};

/// The warning that `document` uses the asset at `path` as a stand-in. A path alone does not prove it the right one.
#[doc(hidden)]
pub fn stand_in_warning(document: &Path, path: &str) -> Diagnostic {
    let message = format!("it refers to {path} by an id that no asset has, so the file now at that path is used");
    Diagnostic::warning(document, message)
}

/// Why no asset is at `file`.
fn absence(file: &Path, catalog: &Catalog) -> Diagnostic {
    let lacks_only_a_handle = catalog.files().is_file(file) && !catalog.files().exists(&handle_path(file));
    if lacks_only_a_handle && catalog.manifest().is_none() {
        Diagnostic::error(file, "it has no handle; run `quintet scan`")
    } else {
        Diagnostic::error(file, "the file is missing")
    }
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

    /// As [`Self::read_in`], but a running game gets the last good version of a file that cannot be read. The cause is
    /// then among its problems.
    pub(crate) fn read_or_last_good(
        path: &Path,
        format: &Arc<Format>,
        catalog: &Catalog,
    ) -> Result<Loaded, Diagnostic> {
        let (mut loaded, fault) = Self::stored_or_last_good(path, format, catalog)?;
        let warnings = loaded.document.use_stand_ins(path, catalog);
        loaded.problems.extend(fault.into_iter().chain(warnings));
        Ok(loaded)
    }

    /// As [`Self::read_or_last_good`], for a document that another uses. The faults inside it are not returned.
    pub(crate) fn read_used(
        path: &Path,
        format: &Arc<Format>,
        catalog: &Catalog,
    ) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let (Loaded { mut document, .. }, fault) = Self::stored_or_last_good(path, format, catalog)?;
        let mut problems = document.use_stand_ins(path, catalog);
        problems.extend(fault);
        Ok((document, problems))
    }

    /// With the last good version comes the reason why the file could not be read.
    fn stored_or_last_good(
        path: &Path,
        format: &Arc<Format>,
        catalog: &Catalog,
    ) -> Result<(Loaded, Option<Diagnostic>), Diagnostic> {
        let read = Self::read_stored(path, format, catalog);
        let Some((last_good, id)) = catalog.last_good_at(path) else { return Ok((read?, None)) };
        match read {
            Ok(loaded) => {
                last_good.keep_document(id, loaded.document.clone());
                Ok((loaded, None))
            }
            Err(fault) => {
                let kept = last_good.document(id).filter(|kept| kept.format().kind() == format.kind());
                let Some(mut document) = kept else { return Err(fault) };
                document.set_format(format.clone());
                Ok((Loaded { document, problems: Vec::new(), is_newer: false, hash: 0 }, Some(fault)))
            }
        }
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
            (None, _, Some(path)) => absence(&catalog.root().join(path), catalog),
            (None, _, None) => Diagnostic::error(catalog.root(), format!("no asset has the id {}", asset.id)),
        }
    }
}
