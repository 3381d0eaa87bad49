//! Moving files to the trash, and bringing them back.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, HandleFile, handle_path};

use super::{Operation, free_path, refuse_project_file, with_companions};
use crate::kinds::hash_text;
use crate::project::index::Index;
use crate::project::index::model_links::is_companion;
use crate::project::index::references::{relink, with_references};
use crate::project::trash::{Trashed, bin, stage_copy, trashed};

impl Operation {
    /// With a `replacement`, everything that used the assets is pointed at it.
    pub fn trash(index: &Index, paths: &[String], replacement: Option<AssetId>) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Delete", paths);
        let bin = bin(index)?;
        if let Some(new) = replacement.and_then(|id| index.catalog.entry(id)) {
            let renumbering = index.replacements(paths, new);
            for user in index.dependents(paths) {
                let mut handle = index.handles[user].clone();
                relink(&mut handle, &renumbering);
                if handle != index.handles[user] {
                    handle.hash.clone_from(&index.facts[user].hash);
                    operation.rewrite(handle_path(&index.file(user)), handle.to_ron().into_bytes())?;
                }
                let rewritten =
                    with_references(index, user, &renumbering, &BTreeMap::from([(new.id, new.path.clone())]));
                if let Some(bytes) = rewritten {
                    operation.rewrite(index.file(user), bytes)?;
                }
            }
        }
        for path in with_companions(index, paths) {
            refuse_project_file(index, &path)?;
            operation.rename_with_handle(index.file(&path), bin.join(&path));
            operation.sources.push(path);
        }
        Ok(operation)
    }

    /// Puts files back where they were, under another name if that is taken. A model comes back with its companions.
    pub fn restore(index: &Index, trashed: &Trashed) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Restore", &trashed.paths);
        let handles: Vec<_> =
            trashed.paths.iter().filter_map(|path| Some((path, HandleFile::of(&trashed.bin.join(path))?))).collect();
        let companions: BTreeSet<&String> =
            handles.iter().flat_map(|(_, handle)| handle.links.values()).filter(|link| is_companion(link)).collect();
        let mut files: BTreeMap<&String, PathBuf> =
            trashed.paths.iter().map(|path| (path, trashed.bin.join(path))).collect();
        for companion in companions {
            let Some(file) = trashed_companion(index, trashed, companion) else { continue };
            if has_same_bytes(&file, &index.file(companion)) {
                files.remove(companion);
            } else if !files.contains_key(companion) {
                // The models that it was deleted with still need it there.
                let staged = bin(index)?.join(companion);
                stage_copy(&file, &staged)?;
                files.insert(companion, staged);
            }
        }
        let mut targets = BTreeMap::new();
        for path in files.keys() {
            let target = free_path(index, path, &operation.results);
            targets.insert(*path, target.clone());
            operation.results.push(target);
        }
        for (model, old) in &handles {
            let mut handle = old.clone();
            for link in handle.links.values_mut() {
                if let Some(target) = targets.get(link) {
                    link.clone_from(target);
                }
            }
            if handle != *old {
                let file = trashed.bin.join(model);
                handle.hash = hash_text(&engine_core::text::read_file(&file)?);
                handle.path.clone_from(&targets[model]);
                operation.rewrite(handle_path(&file), handle.to_ron().into_bytes())?;
            }
        }
        for (path, file) in files {
            operation.rename_with_handle(file, index.file(&targets[path]));
        }
        Ok(operation)
    }
}

fn has_same_bytes(a: &Path, b: &Path) -> bool {
    let hash = engine_core::text::file_hash;
    hash(a).is_ok_and(|a| hash(b).is_ok_and(|b| a == b))
}

/// The trashed file that lay at `path` when `deletion` was made. One that other models shared went later, if at all.
fn trashed_companion(index: &Index, deletion: &Trashed, path: &String) -> Option<PathBuf> {
    if deletion.paths.contains(path) {
        return Some(deletion.bin.join(path));
    }
    let first_after =
        trashed(index).into_iter().rfind(|later| later.when > deletion.when && later.paths.contains(path))?;
    Some(first_after.bin.join(path))
}
