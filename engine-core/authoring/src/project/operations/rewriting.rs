//! Writing new contents over documents and handles.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::assets::{AssetId, HandleFile, handle_path};
use engine_core::document::Document;
use engine_core::{Diagnostic, Reflect};

use super::Operation;
use crate::project::index::Index;
use crate::project::index::stand_ins;
use crate::project::steps::Step;

impl Operation {
    pub(in crate::project) fn rewrite(&mut self, file: PathBuf, after: Vec<u8>) -> Result<(), Diagnostic> {
        let before = std::fs::read(&file).map_err(Diagnostic::io(&file, "read"))?;
        self.steps.push(Step::Rewrite { file, before, after });
        Ok(())
    }

    pub fn change_handle(index: &Index, handle: &HandleFile) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Change the settings of", std::slice::from_ref(&handle.path));
        operation.set_handle(index, handle)?;
        Ok(operation)
    }

    /// Gives the document at `path` the ids of its stand-ins. Also returns the new id for each lost one.
    pub fn keep_stand_ins(index: &Index, path: &str) -> Result<(Self, BTreeMap<AssetId, AssetId>), Diagnostic> {
        let mut operation = Self::new("Mend the references of", &[path.to_owned()]);
        let stand_ins = index.stand_ins_of(path);
        if let Some(bytes) = stand_ins::with_ids_of(index, path, &stand_ins) {
            operation.rewrite(index.file(path), bytes)?;
        }
        Ok((operation, stand_ins.into_iter().map(|(lost, entry)| (lost, entry.id)).collect()))
    }

    /// Adds writing a document over its file.
    pub fn set_document(&mut self, index: &Index, file: PathBuf, mut document: Document) -> Result<(), Diagnostic> {
        let paths =
            document.used_assets().into_iter().filter_map(|id| Some((id, index.catalog.entry(id)?.path.clone())));
        document.asset_paths.extend(paths.collect::<Vec<_>>());
        self.rewrite(file, document.to_ron().into_bytes())
    }

    pub fn set_handle(&mut self, index: &Index, handle: &HandleFile) -> Result<(), Diagnostic> {
        self.rewrite(handle_path(&index.file(&handle.path)), handle.to_ron().into_bytes())
    }

    /// Adds changing an asset's import settings. Fields that `change` leaves alone stay as they are written.
    pub fn patch_settings<T: Reflect>(
        &mut self,
        index: &Index,
        id: AssetId,
        change: impl FnOnce(&mut T),
    ) -> Result<(), Diagnostic> {
        let Some(old) = index.catalog.entry(id).and_then(|entry| index.handles.get(&entry.path)) else {
            return Err(Diagnostic::error(index.root(), "the model is not in the project"));
        };
        let mut settings: T = old.settings();
        let before = settings.to_value();
        change(&mut settings);
        let after = settings.to_value();
        if after == before {
            return Ok(());
        }
        let schema = T::schema();
        let mut handle = old.clone();
        handle.set_settings_value(&schema, &old.settings_value(&schema).patched(&before, &after));
        self.set_handle(index, &handle)
    }

    /// What `file` holds before and afterwards, if this rewrites it.
    pub fn rewrite_of(&self, file: &Path) -> Option<(&[u8], &[u8])> {
        self.steps.iter().find_map(|step| match step {
            Step::Rewrite { file: own, before, after } if own == file => Some((&before[..], &after[..])),
            _ => None,
        })
    }

    /// Whether this rewrites the asset at `file`, or its handle.
    pub fn rewrites_asset(&self, file: &Path) -> bool {
        self.rewrite_of(file).is_some() || self.rewrite_of(&handle_path(file)).is_some()
    }

    /// Leaves `file` as it is.
    pub fn spare(&mut self, file: &Path) {
        self.steps.retain(|step| !matches!(step, Step::Rewrite { file: own, .. } if own == file));
    }
}
