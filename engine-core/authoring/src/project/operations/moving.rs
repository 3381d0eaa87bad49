//! Moving and renaming.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, handle_path};
use engine_core::document::Document;
use engine_core::font::{self, Bake};
use engine_core::runtime::ProjectSettings;

use super::{Operation, refuse_project_file, with_companions};
use crate::paths::{folder_of, is_within, joined, name_of, refuse_built_place};
use crate::project::index::Index;
use crate::project::index::model_links::is_companion;
use crate::project::steps::symlinks;
use crate::strings;

impl Operation {
    /// Moves or renames one file or folder.
    pub fn rename(index: &Index, from: &str, to: &str) -> Result<Self, Diagnostic> {
        if folder_of(from) != folder_of(to) && name_of(from) == name_of(to) {
            return Self::move_into(index, &[from.to_owned()], folder_of(to));
        }
        let mut operation = Self::new("Rename", &[from.to_owned()]);
        let mut pairs = Vec::new();
        if folder_of(from) != folder_of(to) {
            for companion in with_companions(index, &[from.to_owned()]).into_iter().filter(|path| path != from) {
                let destination = joined(folder_of(to), name_of(&companion));
                pairs.push((companion, destination));
            }
        }
        pairs.push((from.to_owned(), to.to_owned()));
        operation.plan_moves(index, pairs)?;
        Ok(operation)
    }

    pub fn move_into(index: &Index, paths: &[String], folder: &str) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Move", paths);
        let pairs =
            with_companions(index, paths).into_iter().map(|path| (path.clone(), joined(folder, name_of(&path))));
        operation.plan_moves(index, pairs.collect())?;
        Ok(operation)
    }

    fn plan_moves(&mut self, index: &Index, mut pairs: Vec<(String, String)>) -> Result<(), Diagnostic> {
        pairs.retain(|(from, to)| from != to);
        for (from, to) in pairs {
            refuse_bad_move(index, &from, &to)?;
            if self.results.contains(&to) {
                return Err(Diagnostic::error(index.file(&from), "another of the files has the same name"));
            }
            self.sources.push(from);
            self.results.push(to);
        }
        self.update_model_handles(index)?;
        self.update_built_paths(index);
        self.update_string_tables(index)?;
        for (from, to) in self.sources.clone().iter().zip(self.results.clone()) {
            self.rename_with_handle(index.file(from), index.file(&to));
        }
        self.steps.extend(symlinks::retargeting(index, &self.steps));
        Ok(())
    }

    /// Has `build.only` follow what moves. If `project.ron` cannot be changed, the next build names the stale path.
    fn update_built_paths(&mut self, index: &Index) {
        let Ok(old) = ProjectSettings::read(index.root()) else { return };
        let mut new = old.clone();
        for path in &mut new.build.only {
            if let Some(moved) = self.destination_of(path.trim_start_matches("./")) {
                *path = moved;
            }
        }
        if let Ok(change) = Self::change_settings(index, &old, &new) {
            self.steps.extend(change.steps);
        }
    }

    /// Has fonts follow the string tables that move. One that cannot be read names the missing table once it is mended.
    fn update_string_tables(&mut self, index: &Index) -> Result<(), Diagnostic> {
        let is_table = |path: &str| strings::ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending));
        if !self.sources.iter().any(|path| is_table(path) || index.under(path).any(|(inside, _)| is_table(inside))) {
            return Ok(());
        }
        for entry in index.catalog.entries().filter(|entry| entry.kind == AssetKind::Font) {
            let file = index.file(&entry.path);
            let Ok(loaded) = Document::read(&file, &font::format()) else { continue };
            let mut document = loaded.document;
            let Some((id, settings)) = document.all::<Bake>().next() else { continue };
            let moved = |path: &String| self.destination_of(path).unwrap_or_else(|| path.clone());
            let paths: Vec<_> = settings.strings.iter().map(moved).collect();
            if paths != settings.strings {
                let record = document.record(id).map(|record| record.updated(|bake: &mut Bake| bake.strings = paths));
                document.replace(id, record);
                self.set_document(index, file, document)?;
            }
        }
        Ok(())
    }

    /// Tells each model where its companions go, and makes sure that it keeps its files among any namesakes.
    fn update_model_handles(&mut self, index: &Index) -> Result<(), Diagnostic> {
        for (model, old) in index.handles.iter().filter(|(_, handle)| !handle.links.is_empty()) {
            let Some(facts) = index.facts.get(model) else { continue };
            let mut handle = old.clone();
            for link in handle.links.values_mut().filter(|link| is_companion(link)) {
                if let Some(new) = self.destination_of(link) {
                    *link = new;
                }
            }
            // Without companions, the scan that follows keeps its links, if it knows the model to be unchanged.
            let could_be_misled = index.companions(model).next().is_some() || old.hash != facts.hash;
            if could_be_misled && let Some(new) = self.destination_of(model) {
                handle.path = new;
            }
            let file = handle_path(&index.file(model));
            if handle != *old && !file.is_symlink() {
                handle.hash.clone_from(&facts.hash);
                self.rewrite(file, handle.to_ron().into_bytes())?;
            }
        }
        Ok(())
    }
}

fn refuse_bad_move(index: &Index, from: &str, to: &str) -> Result<(), Diagnostic> {
    refuse_project_file(index, from)?;
    refuse_built_place(&index.file(to))?;
    let is_bad_name = |name: &str| {
        name.is_empty()
            || name.starts_with('.')
            || name.ends_with([' ', '.'])
            || name.contains(|letter: char| letter.is_control() || "\\:*?\"<>|".contains(letter))
    };
    let extension = |path: &str| Path::new(path).extension().map(std::ffi::OsStr::to_ascii_lowercase);
    let is_asset = index.facts.contains_key(from);
    let folded = to.to_lowercase();
    let old_names = from.split('/').chain(std::iter::repeat(".."));
    let adds_bad_name = to.split('/').zip(old_names).any(|(new, old)| new != old && is_bad_name(new));
    let cause = if adds_bad_name {
        "a name cannot be empty, start with a dot, end in a dot or a space, or hold any of \\ : * ? \" < > |"
    } else if is_within(to, from) {
        "a folder cannot go inside itself"
    } else if is_asset && (AssetKind::of(from), extension(from)) != (AssetKind::of(to), extension(to)) {
        "an asset has to keep its ending"
    } else if index.files.keys().any(|other| other != from && other.len() == to.len() && other.to_lowercase() == folded)
    {
        "something of this name is already there"
    } else if index.handles.contains_key(to) {
        "the handle of a missing asset is there; delete it, or bring that asset back"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(index.file(to), cause))
}
