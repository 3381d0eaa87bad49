//! Brings assets and declared components from another project, with all that they use. That project is only read.
//!
//! The request may come from the clipboard, so it gives ids and names alone. Every path is one that the other project's
//! own index lists.

mod needs;
mod source;
mod transfer;

use std::path::Path;

use engine_core::assets::{AssetId, AssetKind, Entry, handle_path};
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use engine_core::{Diagnostic, declared, safe_write, text};
use rustc_hash::FxHashMap;

pub use self::needs::Needs;
pub use self::source::read_other_project;
use self::transfer::Parcel;
pub use self::transfer::Transfer;
use super::Operation;
use crate::kinds::hash_text;
use crate::order;
use crate::project::index::Index;
use crate::project::steps::{self, Step};
use crate::project::trash::bin;

const FIRST_COMPONENTS_FILE: &str = "game.components.ron";

impl Operation {
    /// Adds what `transfer` lists to the project of `index`, for which it was planned.
    pub fn bring(index: &Index, transfer: &Transfer) -> Result<Self, Diagnostic> {
        let mut operation = Self::named(format!("Bring along {}", text::counted(transfer.parcels.len(), "file")));
        let bin = bin(index)?;
        let staged = transfer.parcels.iter().try_for_each(|parcel| operation.add_parcel(index, &bin, transfer, parcel));
        if let Err(problem) = staged.and_then(|()| operation.add_declarations(index, transfer)) {
            _ = std::fs::remove_dir_all(&bin);
            return Err(problem);
        }
        Ok(operation)
    }

    fn add_parcel(
        &mut self,
        index: &Index,
        bin: &Path,
        transfer: &Transfer,
        parcel: &Parcel,
    ) -> Result<(), Diagnostic> {
        let bytes = transfer.bytes_of(&parcel.from)?;
        let staged = bin.join(&parcel.to);
        safe_write::create(&staged, &bytes)?;
        if let Some(mut handle) = parcel.handle.clone() {
            handle.path.clone_from(&parcel.to);
            handle.hash = hash_text(&bytes);
            safe_write::create(&handle_path(&staged), handle.to_ron().as_bytes())?;
            let entry = Entry { id: handle.id, path: handle.path, kind: handle.kind };
            self.added.push((entry, text::content_hash(&bytes)));
        }
        let file = index.file(&parcel.to);
        // An earlier parcel's folder is named again, which does no harm: undoing removes a folder only once it is empty.
        let new_folders: Vec<_> = file.ancestors().skip(1).take_while(|folder| !steps::is_taken(folder)).collect();
        self.steps.extend(new_folders.into_iter().rev().map(|folder| Step::MakeFolder(folder.to_owned())));
        self.bring_in(index, bin, parcel.to.clone());
        Ok(())
    }

    /// They go after those in the project's first file of components, or into a new one.
    fn add_declarations(&mut self, index: &Index, transfer: &Transfer) -> Result<(), Diagnostic> {
        if transfer.declarations.is_empty() {
            return Ok(());
        }
        let Some(entry) = index.catalog.entries().find(|entry| entry.kind == AssetKind::Components) else {
            let mut document = Document::new(declared::format());
            append_declarations(&mut document, transfer);
            return self.add_asset(index, FIRST_COMPONENTS_FILE, document.to_ron().as_bytes()).map(drop);
        };
        let file = index.file(&entry.path);
        let mut loaded = Document::read(&file, &declared::format())?;
        if loaded.is_newer {
            return Err(Diagnostic::error(file, "a later version of Quintet wrote it, so nothing was brought"));
        }
        append_declarations(&mut loaded.document, transfer);
        self.set_document(index, file, loaded.document)
    }
}

/// The records get new ids, since a project that was forked from the other may use the old ones.
fn append_declarations(document: &mut Document, transfer: &Transfer) {
    let hierarchy = Hierarchy::new(document);
    let last = hierarchy.children(None).last().and_then(|id| document.record(id));
    let prefix = format!("{}V", last.map_or("", |record| record.order()));
    for (declaration, key) in transfer.declarations.iter().zip(order::sequence(&prefix, transfer.declarations.len())) {
        let mut copy = declaration.records.clone();
        transfer.redirect(&mut copy);
        let ids: FxHashMap<_, _> = copy.ids().map(|id| (id.0, RecordId::random().0)).collect();
        for (id, record) in copy.records() {
            let mut record = record.with_ids(&|old| ids.get(&old).copied());
            if record.parent().is_none() {
                record = record.with_place(None, &key);
            }
            document.replace(RecordId(ids[&id.0]), Some(record));
        }
        let paths =
            copy.used_assets().into_iter().filter_map(|id: AssetId| Some((id, transfer.paths.get(&id)?.clone())));
        document.asset_paths.extend(paths);
    }
}
