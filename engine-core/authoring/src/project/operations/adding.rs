//! Adding new files. Each is staged in the trash and moved from there, so that undoing it is a move too.

use std::path::{Path, PathBuf};

use engine_core::assets::{AssetId, AssetKind, Entry, HandleFile, handle_path};
use engine_core::{Diagnostic, safe_write, text};
use rustc_hash::FxHashSet;

use super::{Operation, free_path};
use crate::kinds::hash_text;
use crate::paths::{folder_of, name_of, refuse_built_place};
use crate::project::index::Index;
use crate::project::steps::{self, Step};
use crate::project::trash::{bin, stage_copy};

impl Operation {
    /// Adds a new asset, whose id other new files can refer to. One that already holds these bytes is used instead.
    pub fn add_asset(&mut self, index: &Index, wanted: &str, contents: &[u8]) -> Result<Entry, Diagnostic> {
        let is_texture = AssetKind::of(wanted) == Some(AssetKind::Texture);
        let suits = |twin: &Entry| is_texture || name_of(&twin.path).starts_with(AssetKind::title(wanted));
        self.add_asset_or_twin(index, wanted, contents, suits)
    }

    /// As [`Self::add_asset`]. Of the assets that hold these bytes, only one that `suits` is used instead.
    pub fn add_asset_or_twin(
        &mut self,
        index: &Index,
        wanted: &str,
        contents: &[u8],
        suits: impl Fn(&Entry) -> bool,
    ) -> Result<Entry, Diagnostic> {
        let path = self.free_path_in_any_case(index, wanted);
        let hash = text::content_hash(contents);
        let kind = AssetKind::of(&path).ok_or_else(|| Diagnostic::error(&path, "this is not a kind of asset"))?;
        let is_twin = |entry: &&Entry| index.hash_of(&entry.path) == Some(hash) && suits(entry);
        if let Some(twin) = index.catalog.entries().find(is_twin) {
            return Ok(twin.clone());
        }
        refuse_built_place(&index.file(&path))?;
        let bin = bin(index)?;
        let mut handle = HandleFile::new(AssetId::random(), path.clone(), kind);
        handle.hash = hash_text(contents);
        safe_write::create(&bin.join(&path), contents)?;
        safe_write::create(&handle_path(&bin.join(&path)), handle.to_ron().as_bytes())?;
        let file = index.file(&path);
        let new_folders: Vec<_> = file.ancestors().skip(1).take_while(|folder| !steps::is_taken(folder)).collect();
        self.steps.extend(new_folders.into_iter().rev().map(|folder| Step::MakeFolder(folder.to_owned())));
        self.bring_in(index, &bin, path.clone());
        let entry = Entry { id: handle.id, path, kind };
        self.added.push((entry.clone(), hash));
        Ok(entry)
    }

    /// Names that differ only in case would be one file on Windows and macOS.
    fn free_path_in_any_case(&self, index: &Index, wanted: &str) -> String {
        let beside = index.under(folder_of(wanted)).map(|(path, _)| path);
        let known: FxHashSet<_> = beside.chain(&self.results).map(|path| text::folded(path)).collect();
        let mut passed = Vec::new();
        loop {
            let path = free_path(index, wanted, &passed);
            if !known.contains(&text::folded(&path)) {
                return path;
            }
            passed.push(path);
        }
    }

    /// Adds a file or folder that the caller is about to write, so that it can be undone. What is there goes to the trash.
    pub(crate) fn expect(&mut self, index: &Index, bins: &[PathBuf; 2], target: &Path) -> Result<(), Diagnostic> {
        let top = target.ancestors().take_while(|path| !path.exists()).last().unwrap_or(target);
        let Some(path) = index.catalog.relative(top) else { return Ok(()) };
        if target.exists() {
            stage_copy(target, &bins[0].join(&path))?;
            self.steps.push(Step::Rename { from: target.to_owned(), to: bins[0].join(&path) });
            self.steps.push(Step::Rename { from: bins[1].join(&path), to: target.to_owned() });
        } else {
            self.bring_in(index, &bins[1], path);
        }
        Ok(())
    }

    /// A new file with these contents, or a new folder.
    pub fn create(index: &Index, wanted: &str, contents: Option<&[u8]>) -> Result<Self, Diagnostic> {
        let path = free_path(index, wanted, &[]);
        refuse_built_place(&index.file(&path))?;
        let bin = bin(index)?;
        let mut operation = Self::new("Create", std::slice::from_ref(&path));
        let staged = bin.join(&path);
        if let Some(contents) = contents {
            safe_write::create(&staged, contents)?;
        } else {
            std::fs::create_dir_all(&staged).map_err(Diagnostic::io(&staged, "create"))?;
        }
        operation.bring_in(index, &bin, path);
        Ok(operation)
    }

    /// Refuses if an asset that this added no longer holds what it did.
    pub fn check_added_assets(&self, index: &Index) -> Result<(), Diagnostic> {
        for (entry, hash) in &self.added {
            let file = index.file(&entry.path);
            if index.catalog.at(&entry.path) != Some(entry) {
                return Err(Diagnostic::error(file, "it has been moved or deleted since, so nothing was done"));
            }
            if index.hash_of(&entry.path) != Some(*hash) {
                return Err(steps::changed_since(&file));
            }
        }
        Ok(())
    }
}
