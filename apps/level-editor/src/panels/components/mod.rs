//! Edits the project's `.components.ron` files. Each change is saved at once, so every open level follows it.

mod form;

use std::path::PathBuf;

use authoring::project::{Index, Operation};
use authoring::tree::Spot;
use authoring::{EditError, OpenDocument, Transaction, merge};
use egui::{Popup, ScrollArea, Ui};
use engine_core::assets::AssetKind;
use engine_core::declared::{self, Choice, Declaration, Property, PropertyKind};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::Hierarchy;
use shell::widgets::{self, Row};
use shell::{Workspace, icons, theme};

const FIRST_FILE: &str = "game.components.ron";

struct File {
    path: PathBuf,
    /// What the disk held, and its hash in the index then.
    saved: (Document, Option<u64>),
    document: OpenDocument,
    hierarchy: Hierarchy,
}

#[derive(Default)]
pub struct Components {
    path: Option<String>,
    file: Option<File>,
    chosen: RecordId,
    /// The name being typed, and whether its field has yet to take the keyboard.
    name: Option<(String, bool)>,
    is_unsaved: bool,
}

impl Components {
    fn edit(
        &mut self,
        workspace: &mut Workspace,
        edit: impl FnOnce(&mut Transaction, &Hierarchy) -> Result<(), EditError>,
    ) {
        let Some(File { document, hierarchy, .. }) = &mut self.file else { return };
        document.transact("Edit", |tx| edit(tx, hierarchy)).unwrap_or_else(|refusal| workspace.warn(refusal));
        (*hierarchy, self.is_unsaved) = (Hierarchy::new(document), true);
    }

    fn follow_disk(&mut self, index: &Index, path: &str) -> Result<(), engine_core::Diagnostic> {
        let (path, hash) = (index.file(path), index.hash_of(path));
        if self.file.as_ref().is_none_or(|it| it.path != path || it.saved.1 != hash) {
            let document = if path.exists() {
                OpenDocument::open(&path, &declared::format())?.0
            } else {
                OpenDocument::untitled(Document::new(declared::format()))
            };
            self.file =
                Some(File { saved: (document.stored(), hash), hierarchy: Hierarchy::new(&document), path, document });
        }
        Ok(())
    }

    fn save(&mut self, workspace: &mut Workspace) {
        let Some(file) = self.file.as_mut().filter(|_| std::mem::take(&mut self.is_unsaved)) else { return };
        let (path, ours) = (file.path.clone(), file.document.stored());
        let base = std::mem::replace(&mut file.saved.0, ours.clone());
        let plan = move |index: &Index| {
            if !path.exists() {
                return Operation::create(index, FIRST_FILE, Some(ours.to_ron().as_bytes()));
            }
            let (mut operation, theirs) =
                (Operation::named("Change the components"), Document::read(&path, &declared::format())?.document);
            operation.set_document(index, path, merge::merge(&base, &ours, &theirs).0).map(|()| operation)
        };
        workspace.operate(plan, |_, _| ());
    }

    fn add<T: Component>(&mut self, workspace: &mut Workspace, parent: Option<RecordId>, stem: &str) {
        let id = RecordId::random();
        let format = workspace.document.format().clone();
        self.edit(workspace, |tx, hierarchy| {
            let is_taken = |name: &String| {
                hierarchy.children(parent).any(|id| tx.document().record(id).is_some_and(|it| it.name() == name))
                    || format.components().any(|it| it.about.name == name)
            };
            let name = (1..).map(|number| format!("{stem}{number}")).find(|name| !is_taken(name)).unwrap_or_default();
            let key = Spot::Inside(parent).keys(tx, hierarchy, 1)?.remove(0);
            tx.insert(id, Record::default().with_name(&name).with_place(parent, &key).with_component(&T::default()));
            Ok(())
        });
        self.chosen = id;
        self.start_renaming();
        self.save(workspace);
    }

    /// Saves once a drag or the typing has ended, even if the panel has been hidden meanwhile.
    pub fn save_when_done(&mut self, workspace: &mut Workspace) {
        let ctx = &workspace.ctx;
        if self.is_unsaved && !ctx.input(|input| input.pointer.any_down()) && !ctx.text_edit_focused() {
            self.save(workspace);
        }
    }

    /// The name of the chosen component, field or choice.
    pub fn chosen_name(&self) -> Option<&str> {
        Some(self.file.as_ref()?.document.record(self.chosen)?.name())
    }

    pub fn start_renaming(&mut self) {
        self.name = self.chosen_name().map(|name| (name.to_owned(), true));
    }

    pub fn remove(&mut self, workspace: &mut Workspace) {
        self.save(workspace);
        if let (Some(file), Some(name)) = (&self.file, self.chosen_name()) {
            workspace.remove_declared(file.path.clone(), self.chosen, name.to_owned());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let index = workspace.index();
        if index.root() == "" {
            return widgets::empty_state(
                ui,
                icons::PUZZLE_PIECE,
                "A game's components belong to a project, and none is open.",
            );
        }
        let files: Vec<_> =
            index.catalog.entries().filter(|it| it.kind == AssetKind::Components).map(|it| it.path.clone()).collect();
        let path =
            self.path.clone().filter(|it| files.contains(it)).or(files.first().cloned()).unwrap_or(FIRST_FILE.into());
        if !self.is_unsaved
            && !workspace.is_busy()
            && let Err(problem) = self.follow_disk(&index, &path)
        {
            return widgets::empty_state(ui, icons::WARNING, &format!("{path}: {}", problem.message));
        }
        let side = egui::Panel::left(ui.id().with("declared")).frame(egui::Frame::new()).default_size(300.0);
        side.show(ui, |ui| {
            widgets::toolbar(ui, |ui| self.toolbar(ui, workspace, &files, &path));
            self.tree(ui);
        });
        self.form(ui, workspace);
    }

    /// Where a new field or variant would go: in the chosen thing if it holds any, or else beside it.
    fn holder(&self) -> Option<(RecordId, bool)> {
        let file = self.file.as_ref()?;
        let holds = |id: RecordId| match file.document.component::<Property>(id).map(|it| it.kind) {
            Some(PropertyKind::Enum | PropertyKind::Flags) => Some((id, true)),
            Some(PropertyKind::Struct) => Some((id, false)),
            _ => file.document.component::<Declaration>(id).map(|_| (id, false)),
        };
        file.hierarchy.lineage(self.chosen).find_map(holds)
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, files: &[String], path: &str) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let Some(file) = &self.file else { return };
        let (id, is_chosen, holder) = (self.chosen, file.document.record(self.chosen).is_some(), self.holder());
        let is_variant = file.document.component::<Choice>(id).is_some()
            && holder
                .and_then(|(it, _)| file.document.component::<Property>(it))
                .is_some_and(|it| it.kind == PropertyKind::Enum);
        let fields_go = if is_variant {
            Some(id)
        } else {
            file.hierarchy.lineage(id).find(|it| {
                file.document
                    .component::<Property>(*it)
                    .map_or(file.document.component::<Declaration>(*it).is_some(), |it| it.kind == PropertyKind::Struct)
            })
        };
        let button = |ui: &mut Ui, is_enabled: bool, label: &str| {
            ui.add_enabled_ui(is_enabled, |ui| widgets::menu_button(ui, icons::PLUS, label)).inner.clicked()
        };
        if button(ui, true, "Component") {
            self.add::<Declaration>(workspace, None, "Component");
        }
        if button(ui, fields_go.is_some(), "Field") {
            self.add::<Property>(workspace, fields_go, "field");
        }
        if let Some((parent, true)) = holder
            && button(ui, true, "Choice")
        {
            self.add::<Choice>(workspace, Some(parent), "Choice");
        }
        Popup::menu(&widgets::tool(ui, icons::DOTS_THREE, "More", false)).show(|ui| {
            for (glyph, label, is_up) in [(icons::ARROW_UP, "Move up", true), (icons::ARROW_DOWN, "Move down", false)] {
                if is_chosen && widgets::menu_button(ui, glyph, label).clicked() {
                    self.edit(workspace, |tx, hierarchy| {
                        let (mut before, mut after) = hierarchy.siblings_around(id);
                        let Some(spot) =
                            (if is_up { before.next().map(Spot::Before) } else { after.next().map(Spot::After) })
                        else {
                            return Ok(());
                        };
                        let key = spot.keys(tx, hierarchy, 1)?.remove(0);
                        tx.change(id, |it| it.with_place(it.parent(), &key))
                    });
                }
            }
            workspace.menu_item(ui, "Rename the declaration");
            workspace.menu_item(ui, "Delete the declaration");
            self.path =
                files.iter().filter(|it| ui.radio(*it == path, *it).clicked()).last().cloned().or(self.path.take());
        });
    }

    fn tree(&mut self, ui: &mut Ui) {
        let Some(File { document, hierarchy, .. }) = &self.file else { return };
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (id, record) in hierarchy
                .with_descendants(&hierarchy.children(None).collect::<Vec<_>>())
                .into_iter()
                .filter_map(|id| Some((id, document.record(id)?)))
            {
                let (own, property) = (record.component::<Declaration>(), record.component::<Property>());
                let glyph = own
                    .as_ref()
                    .map_or(if property.is_some() { icons::DOT_OUTLINE } else { icons::RADIO_BUTTON }, |it| {
                        theme::named_icon(&it.icon)
                    });
                let (detail, indent) = (
                    property.map(|it| form::type_name(&it)).unwrap_or_default(),
                    14.0 * (hierarchy.lineage(id).count() - 1) as f32,
                );
                let row = Row {
                    detail: &detail,
                    indent,
                    is_selected: id == self.chosen,
                    icon_color: own.and_then(|it| egui::Color32::from_hex(&it.tint).ok()),
                    ..Row::new(glyph, record.name())
                };
                if row.show(ui).clicked() {
                    (self.chosen, self.name) = (id, None);
                }
            }
        });
    }
}
