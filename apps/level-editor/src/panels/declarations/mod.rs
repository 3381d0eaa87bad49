//! The Components panel, which edits the project's `.components.ron` files.
//!
//! Each change is saved at once, so every open level follows it.

mod form;

use std::path::PathBuf;

use authoring::project::{Index, Operation};
use authoring::tree::Spot;
use authoring::{EditError, OpenDocument, Transaction, merge, rename};
use egui::style::ScrollAnimation;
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
    saved: Document,
    saved_hash: Option<u64>,
    document: OpenDocument,
    hierarchy: Hierarchy,
}

impl File {
    fn kind_of(&self, id: RecordId) -> Option<PropertyKind> {
        self.document.component::<Property>(id).map(|property| property.kind)
    }

    fn holds_fields(&self, id: RecordId) -> bool {
        match self.kind_of(id) {
            Some(kind) => kind == PropertyKind::Struct,
            None => self.document.component::<Declaration>(id).is_some(),
        }
    }

    fn holds_choices(&self, id: RecordId) -> bool {
        matches!(self.kind_of(id), Some(PropertyKind::Enum | PropertyKind::Flags))
    }

    /// The enum or flags that `chosen` is or is in, unless a struct lies between.
    fn parent_for_choice(&self, chosen: RecordId) -> Option<RecordId> {
        let holder = self.hierarchy.lineage(chosen).find(|id| self.holds_choices(*id) || self.holds_fields(*id))?;
        self.holds_choices(holder).then_some(holder)
    }

    /// `chosen` if it is an enum's variant, or else the nearest struct or component that it is or is in.
    fn parent_for_field(&self, chosen: RecordId) -> Option<RecordId> {
        let is_in_enum = self.parent_for_choice(chosen).and_then(|id| self.kind_of(id)) == Some(PropertyKind::Enum);
        if is_in_enum && self.document.component::<Choice>(chosen).is_some() {
            return Some(chosen);
        }
        self.hierarchy.lineage(chosen).find(|id| self.holds_fields(*id))
    }
}

#[derive(Default)]
pub struct DeclarationsPanel {
    path: Option<String>,
    file: Option<File>,
    chosen: RecordId,
    /// The name being typed, and whether its field has yet to take the keyboard.
    name: Option<(String, bool)>,
    is_unsaved: bool,
}

impl DeclarationsPanel {
    fn edit(
        &mut self,
        workspace: &mut Workspace,
        edit: impl FnOnce(&mut Transaction, &Hierarchy) -> Result<(), EditError>,
    ) {
        let Some(File { document, hierarchy, .. }) = &mut self.file else { return };
        if let Err(refusal) = document.transact("Edit", |tx| edit(tx, hierarchy)) {
            workspace.window.warn(refusal);
        }
        *hierarchy = Hierarchy::new(document);
        self.is_unsaved = true;
    }

    fn follow_disk(&mut self, index: &Index, path: &str) -> Result<(), engine_core::Diagnostic> {
        let hash = index.hash_of(path);
        let path = index.file(path);
        if self.file.as_ref().is_none_or(|file| file.path != path || file.saved_hash != hash) {
            let document = if path.exists() {
                OpenDocument::open(&path, &declared::format())?.0
            } else {
                OpenDocument::untitled(Document::new(declared::format()))
            };
            self.file = Some(File {
                saved: document.stored(),
                saved_hash: hash,
                hierarchy: Hierarchy::new(&document),
                path,
                document,
            });
        }
        Ok(())
    }

    fn save(&mut self, workspace: &mut Workspace) {
        let Some(file) = &mut self.file else { return };
        if !self.is_unsaved {
            return;
        }
        self.is_unsaved = false;
        let path = file.path.clone();
        let ours = file.document.stored();
        let base = std::mem::replace(&mut file.saved, ours.clone());
        let plan = move |index: &Index| {
            if !path.exists() {
                return Operation::create(index, FIRST_FILE, Some(ours.to_ron().as_bytes()));
            }
            let theirs = Document::read(&path, &declared::format())?.document;
            let mut operation = Operation::named("Change the components");
            operation.set_document(index, path, merge::merge(&base, &ours, &theirs).0).map(|()| operation)
        };
        workspace.operate(plan, |_, _| ());
    }

    fn add<T: Component>(&mut self, workspace: &mut Workspace, parent: Option<RecordId>) {
        let id = RecordId::random();
        let format = workspace.tab.document.format().clone();
        self.edit(workspace, |tx, hierarchy| {
            let new = Record::default().with_component(&T::default());
            let siblings: Vec<_> = hierarchy.children(parent).filter_map(|id| tx.document().record(id)).collect();
            let name = rename::offered_name(&new, &siblings, &format);
            let key = Spot::Inside(parent).keys(tx, hierarchy, 1)?.remove(0);
            tx.insert(id, new.with_name(&name).with_place(parent, &key));
            Ok(())
        });
        self.chosen = id;
        self.start_renaming();
        self.save(workspace);
    }

    /// Saves once a drag or the typing has ended, even if the panel has been hidden meanwhile.
    pub fn save_when_done(&mut self, workspace: &mut Workspace) {
        let ctx = &workspace.window.ctx;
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
        let index = workspace.project.index();
        if index.root() == "" {
            return widgets::empty_state(
                ui,
                icons::PUZZLE_PIECE,
                "A game's components belong to a project, and none is open.",
            );
        }
        let files: Vec<_> = index
            .catalog
            .entries()
            .filter(|entry| entry.kind == AssetKind::Components)
            .map(|entry| entry.path.clone())
            .collect();
        let path = self
            .path
            .clone()
            .filter(|path| files.contains(path))
            .or(files.first().cloned())
            .unwrap_or(FIRST_FILE.into());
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

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, files: &[String], path: &str) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let Some(file) = &self.file else { return };
        let is_chosen = file.document.record(self.chosen).is_some();
        let field_parent = file.parent_for_field(self.chosen);
        let choice_parent = file.parent_for_choice(self.chosen);
        let button = |ui: &mut Ui, is_enabled: bool, label: &str| {
            ui.add_enabled_ui(is_enabled, |ui| widgets::menu_button(ui, icons::PLUS, label)).inner.clicked()
        };
        if button(ui, true, "Component") {
            self.add::<Declaration>(workspace, None);
        }
        if button(ui, field_parent.is_some(), "Field") {
            self.add::<Property>(workspace, field_parent);
        }
        if choice_parent.is_some() && button(ui, true, "Choice") {
            self.add::<Choice>(workspace, choice_parent);
        }
        Popup::menu(&widgets::tool(ui, icons::DOTS_THREE, "More", false)).show(|ui| {
            for (glyph, label, is_up) in [(icons::ARROW_UP, "Move up", true), (icons::ARROW_DOWN, "Move down", false)] {
                if is_chosen && widgets::menu_button(ui, glyph, label).clicked() {
                    self.move_chosen(workspace, is_up);
                }
            }
            workspace.menu_item(ui, "rename_declaration");
            workspace.menu_item(ui, "delete_declaration");
            for file in files {
                if ui.radio(file == path, file).clicked() {
                    self.path = Some(file.clone());
                }
            }
        });
    }

    /// By one place among its siblings.
    fn move_chosen(&mut self, workspace: &mut Workspace, is_up: bool) {
        let id = self.chosen;
        self.edit(workspace, |tx, hierarchy| {
            let (mut before, mut after) = hierarchy.siblings_around(id);
            let spot = if is_up { before.next().map(Spot::Before) } else { after.next().map(Spot::After) };
            let Some(spot) = spot else { return Ok(()) };
            let key = spot.keys(tx, hierarchy, 1)?.remove(0);
            tx.change(id, |record| record.with_place(record.parent(), &key))
        });
    }

    fn tree(&mut self, ui: &mut Ui) {
        let Some(File { document, hierarchy, .. }) = &self.file else { return };
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for id in hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>()) {
                let Some(record) = document.record(id) else { continue };
                let declaration = record.component::<Declaration>();
                let property = record.component::<Property>();
                let glyph = match &declaration {
                    Some(declaration) => theme::named_icon(&declaration.icon),
                    None if property.is_some() => icons::DOT_OUTLINE,
                    None => icons::RADIO_BUTTON,
                };
                let detail = property.as_ref().map(form::type_name).unwrap_or_default();
                let row = Row {
                    detail: &detail,
                    indent: 14.0 * (hierarchy.lineage(id).count() - 1) as f32,
                    is_selected: id == self.chosen,
                    icon_color: declaration.and_then(|declaration| egui::Color32::from_hex(&declaration.tint).ok()),
                    ..Row::new(glyph, record.name())
                };
                let response = row.show(ui);
                if id == self.chosen && matches!(self.name, Some((_, true))) {
                    response.scroll_to_me_animation(None, ScrollAnimation::none());
                }
                if response.clicked() {
                    self.chosen = id;
                    self.name = None;
                }
            }
        });
    }
}
