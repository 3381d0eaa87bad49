//! Duplicating files and folders.

use std::collections::BTreeMap;
use std::path::Path;

use engine_core::assets::{AssetId, handle_path};
use engine_core::{Diagnostic, safe_write};

use super::{Operation, free_path, refuse_project_file};
use crate::kinds::hash_text;
use crate::paths::{folder_of, joined, name_of, refuse_built_place};
use crate::project::index::Index;
use crate::project::index::model_links::{is_companion, passes_over_a_namesake};
use crate::project::trash::{bin, stage_copy};

impl Operation {
    /// Copies into `folder`, or beside each original. The scan that follows gives the copies ids of their own.
    pub fn copy(index: &Index, paths: &[String], folder: Option<&str>) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Duplicate", paths);
        let bin = bin(index)?;
        for path in paths {
            refuse_project_file(index, path)?;
            let target =
                free_path(index, &joined(folder.unwrap_or(folder_of(path)), name_of(path)), &operation.results);
            refuse_built_place(&index.file(&target))?;
            let inside = index.under(path).map(|(inner, _)| inner.as_str());
            for source in std::iter::once(path.as_str()).chain(inside) {
                let from = index.file(source);
                let to = bin.join(format!("{target}{}", &source[path.len()..]));
                stage_copy(&from, &to)?;
                if index.handles.contains_key(source) {
                    stage_copy(&handle_path(&from), &handle_path(&to))?;
                }
            }
            operation.copy_companions(index, &bin, path, &target)?;
            operation.bring_in(index, &bin, target);
        }
        Ok(operation)
    }

    /// Gives the staged copy of a model its own buffers, so that exporting one of the two again cannot break the other.
    fn copy_companions(&mut self, index: &Index, bin: &Path, model: &str, copy: &str) -> Result<(), Diagnostic> {
        let Some(mut handle) = index.handles.get(model).cloned() else { return Ok(()) };
        let mut shared = handle.clone();
        shared.links.retain(|_, link| !is_buffer(link));
        let mut places = BTreeMap::new();
        for (uri, link) in
            handle.links.iter_mut().filter(|(_, link)| is_buffer(link) && index.files.contains_key(*link))
        {
            let target = free_path(index, &joined(folder_of(copy), name_of(link)), &self.results);
            stage_copy(&index.file(link), &bin.join(&target))?;
            places.insert(uri.clone(), index.file(&target));
            link.clone_from(&target);
            self.bring_in(index, bin, target);
        }
        let relinked = crate::gltf_links::relinked(&index.file(model), &index.file(folder_of(copy)), &places)?;
        if let Some(bytes) = relinked {
            safe_write::replace(&bin.join(copy), &bytes)?;
        }
        handle.hash = hash_text(&engine_core::text::read_file(&bin.join(copy))?);
        // The scan would take a namesake in the new folder for a companion that was copied along.
        if passes_over_a_namesake(index, copy, &shared) {
            handle.id = AssetId::random();
            handle.path = copy.to_owned();
        }
        safe_write::replace(&handle_path(&bin.join(copy)), handle.to_ron().as_bytes())
    }
}

fn is_buffer(link: &str) -> bool {
    is_companion(link) && !link.to_lowercase().ends_with(".mtl")
}
