//! A model's materials, each with the file that stands for it.

use authoring::project::{Index, folder_of};
use egui::{Popup, Ui};
use engine_core::assets::{AssetId, AssetKind, AssetRef, Entry};
use engine_core::reflect::About;
use engine_core::text::counted;

use crate::inspector::Form;
use crate::{Workspace, icons, theme, widgets};

/// A model with more is a whole scene. The rest are reached by searching.
const MAX_ROWS: usize = 40;
const MENU_WIDTH: f32 = 28.0;

const ABOUT: &str = "The file that this material is drawn with, wherever the model is placed.";

/// One material of the model, and the file for it. That may be unset.
struct Slot<'a> {
    name: &'a str,
    file: AssetRef,
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, model: &Entry) {
    let index = workspace.project.index();
    let own = index.material_slots(&model.path);
    let mut slots: Vec<_> = own.iter().map(|slot| Slot { name: &slot.name, file: AssetRef::default() }).collect();
    let mut lost = Vec::new();
    for (slot, link) in index.material_links(&model.path) {
        match slot {
            Some(slot) => slots[slot].file = link.file,
            None => lost.push(link),
        }
    }
    if slots.is_empty() {
        return;
    }
    ui.add_space(8.0);
    let header = egui::CollapsingHeader::new(theme::bold(format!("Materials ({})", slots.len())));
    header.id_salt("materials").default_open(true).show_unindented(ui, |ui| {
        rows(ui, workspace, model, slots);
        for link in lost {
            lost_row(ui, workspace, model, link.name);
        }
    });
}

fn rows(ui: &mut Ui, workspace: &mut Workspace, model: &Entry, mut slots: Vec<Slot>) {
    let has_own = slots.iter().any(|slot| workspace.catalog().entry(slot.file.id).is_none());
    if has_own && widgets::menu_button(ui, icons::EXPORT, "Extract to files").clicked() {
        workspace.extract_materials(vec![model.id]);
    }
    if slots.len() > MAX_ROWS {
        narrow_by_search(ui, &mut slots);
    }
    Form::detached(workspace, |form| {
        for slot in slots.iter().take(MAX_ROWS) {
            row(ui, form, model, slot);
        }
    });
    if slots.len() > MAX_ROWS {
        ui.weak(format!("and {} more", slots.len() - MAX_ROWS));
    }
}

/// For a file whose material the model no longer has.
fn lost_row(ui: &mut Ui, workspace: &mut Workspace, model: &Entry, name: String) {
    ui.horizontal(|ui| {
        let button = widgets::tool(ui, icons::LINK_BREAK, &format!("Forget the file for {name}"), false);
        ui.colored_label(theme::palette(ui).warning, format!("{name} is gone from the model"));
        if button.clicked() {
            workspace.set_model_material(vec![model.id], name, &AssetRef::default());
        }
    });
}

fn narrow_by_search(ui: &mut Ui, slots: &mut Vec<Slot>) {
    let id = ui.id().with("material search");
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    widgets::search_box(ui, id, &mut text, "Search its materials", ui.available_width());
    let wanted = text.to_lowercase();
    slots.retain(|slot| slot.name.to_lowercase().contains(&wanted));
    ui.data_mut(|data| data.insert_temp(id, text));
}

fn row(ui: &mut Ui, form: &mut Form, model: &Entry, slot: &Slot) {
    form.row(ui, &About::new(slot.name, slot.name, ABOUT), None, |ui, form| {
        let width = (ui.available_width() - MENU_WIDTH).max(20.0);
        let picker = ui.allocate_ui([width, theme::ROW_HEIGHT].into(), |ui| {
            form.asset_picker(ui, &slot.file, Some(AssetKind::Material), "Its own")
        });
        if let Some(picked) = picker.inner {
            form.workspace.set_model_material(vec![model.id], slot.name.to_owned(), &picked);
        }
        let button = widgets::tool(ui, icons::DOTS_THREE_VERTICAL, &format!("{} menu", slot.name), false);
        Popup::menu(&button).show(|ui| menu(ui, form.workspace, model, slot));
    });
}

fn menu(ui: &mut Ui, workspace: &mut Workspace, model: &Entry, slot: &Slot) {
    let name = slot.name.to_owned();
    if widgets::menu_button(ui, icons::PENCIL_SIMPLE, "Edit as a file").clicked() {
        workspace.edit_model_material(model.id, name.clone());
    }
    if !slot.file.is_set() {
        return;
    }
    if widgets::menu_button(ui, icons::LINK_BREAK, "Use the model's own").clicked() {
        workspace.set_model_material(vec![model.id], name.clone(), &AssetRef::default());
    }
    let others = kit_of(&workspace.project.index(), model, slot.name);
    let label = format!("Use for {name} in {} of this folder", counted(others.len(), "more model"));
    if !others.is_empty() && widgets::menu_button(ui, icons::STACK, &label).clicked() {
        workspace.set_model_material(others, name, &slot.file);
    }
}

/// The other models in the folder of `model` that have a material called `name`.
fn kit_of(index: &Index, model: &Entry, name: &str) -> Vec<AssetId> {
    let folder = folder_of(&model.path);
    let beside = index.under(folder).map(|(path, _)| path).filter(|path| folder_of(path) == folder);
    let alike = beside.filter(|path| index.material_slots(path).iter().any(|slot| slot.name == name));
    alike.filter_map(|path| Some(index.catalog.at(path)?.id)).filter(|id| *id != model.id).collect()
}
