//! What can be done to the selected files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use authoring::project::{self, Index, Operation, folder_of, is_within, joined, name_of};
use engine_core::assets::{AssetId, AssetKind};
use engine_core::text::counted;

use crate::project::listing::{age_text, favourite_key};
use crate::services::jobs::{Claim, Job};
use crate::widgets::Choice;
use crate::window::panel_ids;
use crate::{Pick, Prompt, Workspace, asset_kinds, icons, theme};

const NEW_SCRIPT: &str = "// `this` keeps what you put in it, and `this.entity` has the Script component.\n\nfn start() {\n}\n\nfn update(seconds) {\n}\n";

/// One file's name, or else how many there are.
fn name_or_count(paths: &[String]) -> String {
    match paths {
        [only] => name_of(only).to_owned(),
        _ => counted(paths.len(), "item"),
    }
}

impl Workspace {
    /// Shows a file, selected, in its folder.
    pub fn reveal(&mut self, path: &str) {
        if self.project.index().files.contains_key(path) {
            self.project.browser.go_to(folder_of(path));
            self.project.browser.select_holders_of(&[path.to_owned()]);
            self.window.show_panel(panel_ids::ASSETS);
        }
    }

    pub(crate) fn favourites_setting(&self) -> String {
        format!("favourites in {}", self.catalog().root().display())
    }

    pub(crate) fn open_focused_file(&mut self) {
        if let Some(path) = self.project.browser.focus().map(str::to_owned) {
            self.open_file(&path);
        }
    }

    pub(crate) fn open_file(&mut self, path: &str) {
        let index = self.project.index();
        if index.files.get(path).is_some_and(|file| file.is_folder) {
            return self.project.browser.go_to(path);
        }
        match index.catalog.at(path) {
            Some(entry)
                if entry.kind == AssetKind::Components && self.window.program.kind() == Some(AssetKind::Level) =>
            {
                self.window.show_panel(panel_ids::COMPONENTS)
            }
            Some(entry) if Some(entry.kind) == self.window.program.kind() => self.open(index.file(path)),
            Some(entry) if asset_kinds::of(entry.kind).editor.is_some() => self.open_in_editor(entry.id),
            Some(entry) if self.window.program.blank.is_some() && entry.kind != AssetKind::Script => {
                self.window.assets_to_use.push(entry.id.into())
            }
            None if authoring::import::is_converted(&index.file(path)) => self.import(vec![index.file(path)]),
            _ => self.open_in_system(&index.file(path)),
        }
    }

    /// A document of this kind, or a folder.
    pub(crate) fn create_file(&mut self, kind: Option<AssetKind>) {
        let name = kind.map_or("New folder".to_owned(), |kind| format!("New {}{}", kind.noun(), kind.suffixes()[0]));
        let path = joined(self.project.browser.folder(), &name);
        let text = match kind.and_then(AssetKind::blank) {
            Some(document) => Some(document.to_ron()),
            None if kind == Some(AssetKind::Script) => Some(NEW_SCRIPT.to_owned()),
            None => None,
        };
        self.operate(
            move |index| Operation::create(index, &path, text.as_deref().map(str::as_bytes)),
            |this, operation| {
                this.project.browser.select_holders_of(&operation.results);
                this.project.start_renaming();
            },
        );
    }

    pub(crate) fn rename_file(&mut self, path: &str, typed: &str) {
        let ending = &name_of(path)[self.project.typed_name(path).len()..];
        let from = path.to_owned();
        let name = format!("{}{ending}", typed.strip_suffix(ending).unwrap_or(typed));
        if typed.contains('/') {
            self.window.warn("A name cannot hold a slash");
        } else if name != name_of(path) && !typed.is_empty() {
            self.operate(move |index| Operation::rename(index, &from, &joined(folder_of(&from), &name)), |_, _| ());
        }
    }

    pub(crate) fn duplicate_files(&mut self) {
        let paths = self.project.browser.paths();
        self.operate(
            move |index| Operation::copy(index, &paths, None),
            |this, done| this.window.tell(format!("Made {}", counted(done.results.len(), "copy"))),
        );
    }

    pub(crate) fn move_files(&mut self, paths: &[String], folder: &str) {
        let paths = paths.to_vec();
        let name = self.project.folder_name(folder);
        let folder = folder.to_owned();
        let notice = format!("Moved {} to {name}", counted(paths.len(), "item"));
        self.operate(move |index| Operation::move_into(index, &paths, &folder), |this, _| this.window.tell(notice));
    }

    pub(crate) fn pick_folder_and_move(&mut self) {
        let paths = self.project.browser.paths();
        let root = String::new();
        let folders = [&root]
            .into_iter()
            .chain(&*self.project.browser.listing.folders)
            .filter(|folder| !paths.iter().any(|path| is_within(folder, path)));
        let choices = folders.map(|path| Choice {
            value: path.clone(),
            icon: icons::FOLDER,
            label: self.project.folder_name(path),
            detail: path.clone(),
        });
        self.window.choose(Pick::new("Move to which folder?", choices.collect(), move |this, folder: String| {
            this.move_files(&paths, &folder)
        }));
    }

    /// The clipboard gets the files' whole paths, which any program can read.
    pub(crate) fn copy_files(&mut self, is_cut: bool) {
        let index = self.project.index();
        let selected = self.project.browser.selected.iter();
        let lines: Vec<_> = selected.map(|path| index.file(path).to_string_lossy().into_owned()).collect();
        let text = lines.join("\n");
        self.project.browser.cut = if is_cut { Some(text.clone()) } else { None };
        self.window.ctx.copy_text(text);
        self.window.tell(format!("{} {}", if is_cut { "Cut" } else { "Copied" }, counted(lines.len(), "item")));
    }

    pub(crate) fn paste_files(&mut self) {
        let Some(text) = self.window.take_pasted() else { return };
        let files: Vec<_> = text
            .lines()
            .map(|line| PathBuf::from(line.trim()))
            .filter(|file| file.is_absolute() && file.exists())
            .collect();
        if files.is_empty() {
            return self.window.warn("The clipboard holds no files");
        }
        let inside: Option<Vec<_>> = files.iter().map(|file| self.catalog().relative(file)).collect();
        let folder = self.project.browser.folder().to_owned();
        match inside {
            Some(paths) if self.project.browser.cut.take() == Some(text) => self.move_files(&paths, &folder),
            Some(paths) => self.operate(move |index| Operation::copy(index, &paths, Some(&folder)), |_, _| ()),
            None => self.import(files),
        }
    }

    pub(crate) fn toggle_favourites(&mut self) {
        let keys: BTreeSet<_> =
            self.project.browser.selected.iter().map(|path| favourite_key(&self.project.index(), path)).collect();
        self.set_favourites(if self.project.are_favourites() {
            &self.project.browser.favourites - &keys
        } else {
            &self.project.browser.favourites | &keys
        });
    }

    pub(crate) fn set_favourites(&mut self, favourites: BTreeSet<String>) {
        if favourites != self.project.browser.favourites {
            self.services.set_setting(&self.favourites_setting(), &favourites);
            self.project.browser.favourites = favourites;
        }
    }

    /// Asks if something would break, or if the selection in the document may have been meant.
    pub(crate) fn delete_files(&mut self) {
        let index = self.project.index();
        let paths = self.project.browser.paths();
        let going: Vec<_> =
            index.catalog.entries().filter(|entry| paths.iter().any(|path| is_within(&entry.path, path))).collect();
        let mut in_documents = BTreeSet::new();
        let mut users: Vec<_> = index.dependents(&paths).into_iter().map(str::to_owned).collect();
        for document in self.documents().filter(|document| document.is_dirty()) {
            let used: BTreeSet<_> =
                document.used_assets().into_iter().filter_map(|id| Some(index.catalog.entry(id)?.id)).collect();
            let name = document.path().map_or("Untitled".to_owned(), |file| self.project.short_path(file));
            if going.iter().any(|entry| used.contains(&entry.id)) && !users.contains(&name) {
                users.push(name);
            }
            in_documents.extend(used);
        }
        if users.is_empty() && self.tab.selection.is_empty() {
            return self.trash(paths, None);
        }
        let what = name_or_count(&paths);
        if users.is_empty() {
            let text =
                format!("To delete the grey selection instead, click the {} tab first.", self.window.focus.main_title);
            let prompt = Prompt::new(format!("Move {what} to the trash?"), text);
            return self.window.ask(prompt.choice("Move to the trash", |this| this.trash(paths, None)));
        }
        let mut prompt =
            Prompt::listing(format!("Deleting {what} would break {}", counted(users.len(), "asset")), &users);
        let is_used =
            |id| in_documents.contains(&id) || index.used_by(id).any(|user| going.iter().all(|entry| entry.id != user));
        let kinds: BTreeSet<_> = going.iter().filter(|entry| is_used(entry.id)).map(|entry| entry.kind).collect();
        if kinds.len() == 1
            && let Some(&kind) = kinds.first()
        {
            let paths = paths.clone();
            prompt = prompt
                .choice(format!("Use another {}…", kind.noun()), move |this| this.pick_replacement(paths, kind));
        }
        self.window.ask(prompt.risky_choice("Delete anyway", |this| this.trash(paths, None)));
    }

    fn pick_replacement(&mut self, paths: Vec<String>, kind: AssetKind) {
        let is_going = |id: &AssetId| {
            self.catalog().entry(*id).is_some_and(|entry| paths.iter().any(|path| is_within(&entry.path, path)))
        };
        if self
            .window
            .tabs
            .parked_documents()
            .any(|document| document.is_dirty() && document.used_assets().iter().any(is_going))
        {
            let prompt = Prompt::new("Save all tabs first?", "The references of another tab are changed in its file.");
            return self.window.ask(prompt.choice("Save all", move |this| {
                this.save_all(0, Box::new(move |this| this.pick_replacement(paths, kind)));
            }));
        }
        let others = self
            .catalog()
            .entries()
            .filter(|entry| entry.kind == kind && !paths.iter().any(|path| is_within(&entry.path, path)));
        let choices = others.map(|entry| Choice {
            value: entry.id,
            icon: theme::kind_icon(kind),
            label: AssetKind::title(&entry.path).to_owned(),
            detail: entry.path.clone(),
        });
        self.window.choose(Pick::new(format!("Use which {} instead?", kind.noun()), choices.collect(), |this, id| {
            this.trash(paths, Some(id))
        }));
    }

    fn trash(&mut self, paths: Vec<String>, replacement: Option<AssetId>) {
        let notice = format!("Moved {} to the trash", name_or_count(&paths));
        let plan = move |index: &Index| {
            let new = replacement.and_then(|id| index.catalog.entry(id));
            let ids = new.map(|new| index.replacements(&paths, new)).unwrap_or_default();
            Ok((Operation::trash(index, &paths, replacement)?, ids))
        };
        self.operate_for(plan, |this, operation, ids| {
            this.replace_references(&operation.label, &ids);
            this.window.tell(notice);
        });
    }

    /// Makes the same change to the open document as an operation has to files, so that the two are one step.
    pub(crate) fn replace_references(&mut self, label: &str, ids: &BTreeMap<AssetId, AssetId>) {
        if !ids.is_empty() && self.tab.document.used_assets().iter().any(|id| ids.contains_key(id)) {
            self.edit(label, |tx| {
                tx.replace_ids(&|id| ids.get(&AssetId(id)).map(|new| new.0));
                Ok(())
            });
        }
    }

    pub(crate) fn pick_and_restore(&mut self) {
        let choice = |trashed: project::Trashed| Choice {
            icon: icons::FILE,
            label: trashed.summary(),
            detail: age_text(trashed.when),
            value: trashed,
        };
        let choices: Vec<_> = project::trashed(&self.project.index()).into_iter().map(choice).collect();
        if choices.is_empty() {
            return self.window.tell("The trash is empty");
        }
        self.window.choose(Pick::new("Restore what?", choices, Self::restore));
    }

    fn restore(&mut self, trashed: project::Trashed) {
        self.operate(
            move |index| Operation::restore(index, &trashed),
            |this, operation| {
                if let Some(path) = operation.results.first() {
                    this.reveal(path);
                }
            },
        );
    }

    pub(crate) fn empty_trash(&mut self) {
        let index = self.project.index();
        let text = "What is in it is deleted for good, and changes to files can no longer be undone.";
        self.window.ask(Prompt::new("Empty the trash?", text).risky_choice("Empty the trash", |this| {
            this.in_project(
                Job::uninterrupted("Emptying the trash", Claim::Project),
                move |_, _| project::empty_trash(&index),
                |this, ()| this.project.history = Default::default(),
            );
        }));
    }
}
