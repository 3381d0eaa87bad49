//! What editors ask of the project: new materials and documents, and import settings.

use std::collections::BTreeMap;

use authoring::FileChange;
use authoring::import::{Role, extract_materials, materials_from_textures};
use authoring::project::{Index, Operation, Scanner};
use authoring::rename::{Planned, Rename};
use engine_core::assets::{AssetId, AssetKind, HandleFile};
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use engine_core::reflect::Value;
use engine_core::text::counted;
use engine_core::{Diagnostic, Reflect, declared};

use crate::Workspace;
use crate::dialogs::Prompt;

/// For each model, the file of each of its materials by name.
type ExtractedMaterials = BTreeMap<AssetId, BTreeMap<String, AssetId>>;

/// Each model is planned once the last one's files are there, so that they share textures. All are done, or none.
fn extract_from_each(scanner: &mut Scanner, models: &[AssetId]) -> Result<(Operation, ExtractedMaterials), Diagnostic> {
    let mut all = Operation::named("Extract materials");
    let mut made = ExtractedMaterials::new();
    let mut index = scanner.repair().0;
    let result = models.iter().try_for_each(|model| {
        let (operation, files) = extract_materials(&index, *model)?;
        index = operation.run(scanner)?;
        all.append(operation);
        made.insert(*model, files);
        Ok(())
    });
    if let Err(problem) = result {
        all.reversed().run(scanner)?;
        return Err(problem);
    }
    Ok((all, made))
}

/// Takes a declaration, and all inside it, out of a components file.
fn removal(index: &Index, file: std::path::PathBuf, id: RecordId, name: &str) -> Result<Operation, Diagnostic> {
    let mut document = Document::read(&file, &declared::format())?.document;
    for gone in Hierarchy::new(&document).with_descendants(&[id]) {
        document.replace(gone, None);
    }
    let mut operation = Operation::named(format!("Remove {name}"));
    operation.set_document(index, file, document)?;
    Ok(operation)
}

impl Workspace {
    /// One texture goes to the editor. More, or a folder, become materials of their own.
    pub fn use_textures(&mut self, paths: Vec<String>) {
        match &paths[..] {
            [only] if let Some(entry) = self.catalog().at(only) => self.assets_to_use.push(entry.id.into()),
            _ if paths.iter().any(|path| self.catalog().at(path).is_none() || Role::of(path).is_some()) => {
                self.make_materials(paths)
            }
            _ => {}
        }
    }

    pub(crate) fn make_materials(&mut self, paths: Vec<String>) {
        self.operate_for(
            move |index| materials_from_textures(index, &paths),
            |this, _, made| {
                this.tell(format!("Made {}", counted(made.len(), "material")));
                let files: Vec<_> = made.iter().filter_map(|id| this.catalog().file(*id)).take(8).collect();
                if this.program.kind() == Some(AssetKind::Material) {
                    files.into_iter().for_each(|file| this.open(file));
                } else if let Some(path) = files.first().and_then(|file| this.catalog().relative(file)) {
                    this.reveal(&path);
                }
            },
        );
    }

    /// Makes files of the models' own materials. An edit that `then` makes is part of the same undo step.
    pub fn extract_materials(
        &mut self,
        models: Vec<AssetId>,
        then: impl FnOnce(&mut Self, ExtractedMaterials) + 'static,
    ) {
        self.operate_with(
            move |scanner| extract_from_each(scanner, &models),
            |this, operation, made| {
                let new =
                    operation.results.iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Material)).count();
                if new > 0 {
                    this.tell(format!("Extracted {} to materials/", counted(new, "material")));
                }
                then(this, made);
            },
        );
    }

    /// Adds a document to the project beside the open one, and opens it.
    pub fn create_beside(&mut self, name: &str, document: &Document) {
        let own = self.document.path().and_then(|file| self.catalog().relative(file)).unwrap_or_default();
        let path = authoring::project::joined(
            authoring::project::folder_of(&own),
            &format!("{name}{}", document.format().kind().suffixes()[0]),
        );
        let text = document.to_ron();
        self.operate(
            move |index| Operation::create(index, &path, Some(text.as_bytes())),
            |this, operation| {
                operation.results.iter().for_each(|path| this.open(this.index().file(path)));
            },
        );
    }

    /// Renames what a record of a components file declares, after showing which levels that changes.
    pub fn rename_declared(&mut self, file: std::path::PathBuf, id: RecordId, new: String) {
        let plan = move |scanner: &mut Scanner, _: &_| Rename::plan(&scanner.repair().0, &file, id, &new);
        self.when_idle(|this| {
            this.in_project("Looking through the levels", plan, |this, planned| match planned.preview.is_empty() {
                true => this.carry_out(planned),
                false => {
                    let prompt = Prompt::listing(
                        format!("{}? Its values are carried over in:", planned.operation.label),
                        &planned.preview,
                    );
                    this.ask(prompt.choice("Rename", |this| this.carry_out(planned)));
                }
            })
        });
    }

    pub(crate) fn migrate_documents(&mut self, rename: &Rename) {
        for document in self.documents_mut() {
            document.migrate(rename.format.clone(), |record| rename.carry(record));
        }
    }

    /// Removes what a record of a components file declares. If levels have values for it, it names them and asks first.
    pub fn remove_declared(&mut self, file: std::path::PathBuf, id: RecordId, name: String) {
        let unused_name = format!("{name}_removed");
        let declarations = file.clone();
        // A rename changes just those records that have a value for it.
        let plan =
            move |scanner: &mut Scanner, _: &_| Ok(Rename::plan(&scanner.repair().0, &declarations, id, &unused_name));
        let title = format!("Remove {name}? Values for it are in:");
        let remove = move |this: &mut Self| this.operate(move |index| removal(index, file, id, &name), |_, _| ());
        self.when_idle(|this| {
            this.in_project("Looking through the levels", plan, |this, planned| {
                let users = match planned {
                    Ok(planned) => this.levels_changed_by(planned),
                    Err(problem) => vec![format!("perhaps {}, which cannot be read", this.short_path(&problem.path))],
                };
                if users.is_empty() {
                    return remove(this);
                }
                let note = "The levels keep those values as text, but they are no longer edited or checked.";
                this.ask(Prompt::listing(title, &users).with_note(note).risky_choice("Remove anyway", remove));
            });
        });
    }

    fn levels_changed_by(&self, planned: Planned) -> Vec<String> {
        let mut levels = planned.preview;
        for document in self.documents().filter(|document| document.is_dirty()) {
            let name = document.path().map_or("Untitled".to_owned(), |file| self.short_path(file));
            let is_listed = levels.iter().any(|line| line.starts_with(&name));
            if !is_listed && document.records().any(|(_, record)| planned.rename.carry(record) != *record) {
                levels.push(format!("{name}: unsaved work"));
            }
        }
        levels
    }

    /// The open levels go first, as their unsaved values could not be read once the old name is gone.
    fn carry_out(&mut self, Planned { rename, operation, .. }: Planned) {
        self.when_idle(move |this| {
            this.migrate_documents(&rename);
            this.is_renaming = true;
            let back = rename.reversed();
            let work = |scanner: &mut Scanner, _: &_| operation.run(scanner).map(|_| operation);
            this.in_project("Changing files", work, move |this, operation| {
                this.is_renaming = false;
                this.document.record_files(&operation.label, FileChange::Rename(rename));
                this.document.adopt_rewrite(&operation);
            });
            this.when_idle(move |this| {
                if std::mem::take(&mut this.is_renaming) {
                    this.migrate_documents(&back);
                }
                this.follow_components();
            });
        });
    }

    pub fn import_settings<T: Reflect>(&self, id: AssetId) -> Option<T> {
        Some(self.index().handles.get(&self.catalog().entry(id)?.path)?.settings())
    }

    pub fn set_import_settings<T: Reflect>(&mut self, id: AssetId, settings: &T) {
        self.set_settings_value(id, settings.to_value());
    }

    /// As [`Self::set_import_settings`], from a panel that edits the document: it becomes one of the document's steps.
    pub fn edit_import_settings<T: Reflect>(&mut self, label: &'static str, id: AssetId, settings: &T) {
        if let Some(handle) = self.handle_with_settings(id, &settings.to_value()) {
            self.operate_as_step(label, move |index| Operation::change_handle(index, &handle));
        }
    }

    pub(crate) fn set_settings_value(&mut self, id: AssetId, value: Value) {
        if let Some(handle) = self.handle_with_settings(id, &value) {
            self.operate(move |index| Operation::change_handle(index, &handle), |_, _| ());
        }
    }

    fn handle_with_settings(&self, id: AssetId, settings: &Value) -> Option<HandleFile> {
        let index = self.index();
        let mut handle = index.handles.get(&index.catalog.entry(id)?.path)?.clone();
        handle.set_settings_value(&handle.kind.settings()?, settings);
        Some(handle)
    }
}
