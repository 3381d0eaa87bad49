//! Meshes, with a row in the inspector for each material slot and for each mesh of a model.

mod hiding;
mod variant;

use std::cell::Cell;

use egui::Ui;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::level::{HiddenMeshes, MaterialSlots, Mesh};
use engine_core::model::Shape;
use engine_core::reflect::About;
use shell::inspector::{Form, Widgets};
use shell::{Workspace, icons, named, widgets};
use viewport::AnimationSystem;

use self::hiding::MeshList;
use self::variant::variant_widget;
use super::editor::{ComponentEditor, CreateGroup, CreateItem, Inspected, RowTint};
use crate::ops::create;

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Mesh>(),
    icon: |_, _| Some(icons::CUBE),
    row_tint: Some(RowTint::Geometry),
    has_body: Some(|record| record.component::<Mesh>().is_some_and(|mesh| !mesh.hidden)),
    is_hidden_in_games: |record| record.component::<Mesh>().is_some_and(|mesh| mesh.hidden),
    inspector: |widgets, inspected| {
        let widgets = variant_widget(widgets, inspected);
        mesh_list(slot_widget(widgets, inspected), inspected)
    },
    create: &[
        CreateItem {
            name: named("cube", "Cube"),
            icon: icons::CUBE,
            group: CreateGroup::Shapes,
            rank: 0,
            record: |_| create::shape("Cube", Shape::Cube),
        },
        CreateItem {
            name: named("sphere", "Sphere"),
            icon: icons::SPHERE,
            group: CreateGroup::Shapes,
            rank: 0,
            record: |_| create::shape("Sphere", Shape::Sphere),
        },
        CreateItem {
            name: named("plane", "Plane"),
            icon: icons::PARALLELOGRAM,
            group: CreateGroup::Shapes,
            rank: 0,
            record: |_| create::shape("Plane", Shape::Plane),
        },
        CreateItem {
            name: named("cylinder", "Cylinder"),
            icon: icons::CYLINDER,
            group: CreateGroup::Shapes,
            rank: 0,
            record: |_| create::shape("Cylinder", Shape::Cylinder),
        },
        CreateItem {
            name: named("ramp", "Ramp"),
            icon: icons::TRIANGLE,
            group: CreateGroup::Shapes,
            rank: 0,
            record: |_| create::shape("Ramp", Shape::Ramp),
        },
    ],
    ..ComponentEditor::PLAIN
};

/// A model with more slots than this is a whole scene, better imported as a level.
const MAX_SLOTS: usize = 64;
/// More would push the other components out of sight, so they are folded away.
const MAX_SLOTS_UNASKED: usize = 4;

fn slot_widget<'a>(widgets: Widgets<'a>, inspected: &mut Inspected<'a, '_>) -> Widgets<'a> {
    let model = inspected.workspace.tab.document.component::<Mesh>(inspected.id).unwrap_or_default().model;
    let own = model_materials(inspected.workspace, &model, inspected.own_materials);
    let to_edit = model.is_set().then_some(inspected.slot_to_extract);
    widgets.with(move |ui, form, about, slots| material_slots(ui, form, about, &slots, &own, to_edit))
}

/// What a slot shows while the entity sets nothing in it.
struct ModelMaterial {
    label: String,
    /// The model uses a material file for it.
    is_file: bool,
}

/// `names` holds the name of the model's own material for each slot.
fn model_materials(workspace: &Workspace, model: &AssetRef, names: &[String]) -> Vec<ModelMaterial> {
    let path = workspace.catalog().entry(model.id).map_or("", |entry| &entry.path);
    let links = workspace.project.index().material_links(path);
    let described = |name: &String| match links.iter().find(|(slot, link)| slot.is_some() && link.name == *name) {
        Some((_, link)) => {
            ModelMaterial { label: format!("{} (the model's)", AssetKind::title(&link.path)), is_file: true }
        }
        None if name.is_empty() => ModelMaterial { label: "Its own".to_owned(), is_file: false },
        None => ModelMaterial { label: format!("{name} (its own)"), is_file: false },
    };
    let mut all: Vec<_> = names.iter().take(MAX_SLOTS).map(described).collect();
    all.resize_with(names.len(), || ModelMaterial { label: String::new(), is_file: false });
    all
}

fn mesh_list<'a>(widgets: Widgets<'a>, inspected: &mut Inspected<'a, '_>) -> Widgets<'a> {
    let Workspace { tab, project, .. } = &mut *inspected.workspace;
    let reference = tab.document.component::<Mesh>(inspected.id).unwrap_or_default().model;
    let model = AnimationSystem::model_of(inspected.id, &tab.document, &mut project.assets);
    let model = if reference.part.is_none() { model } else { None };
    widgets.with(move |ui, form, about, hidden: HiddenMeshes| {
        if let Some(model) = &model {
            MeshList { reference: &reference, model, hidden: &hidden }.show(ui, form, about);
        }
    })
}

/// A row for each slot that the model has, and for any that the level sets beyond those.
fn material_slots(
    ui: &mut Ui,
    form: &mut Form,
    about: &About,
    slots: &MaterialSlots,
    own: &[ModelMaterial],
    to_edit: Option<&Cell<Option<usize>>>,
) {
    let count = own.len().max(slots.0.len());
    if count > MAX_SLOTS_UNASKED && !show_all_checkbox(ui, form, about, count) {
        return;
    }
    for slot in 0..count.min(MAX_SLOTS) {
        let label = if count == 1 { "Material".to_owned() } else { format!("Material {}", slot + 1) };
        let unset = own.get(slot).map_or("Its own", |own| &own.label);
        let verb = if own.get(slot).is_some_and(|own| own.is_file) { "Edit" } else { "Extract and edit" };
        form.row(ui, &About::new(&label, &label, &about.doc), None, |ui, form| {
            let current = slots.0.get(slot).cloned().unwrap_or_default();
            if let Some(to_edit) = to_edit
                && !current.is_set()
                && !form.is_mixed()
                && widgets::tool(ui, icons::PENCIL_SIMPLE, &format!("{verb} {}", label.to_lowercase()), false).clicked()
            {
                to_edit.set(Some(slot));
            }
            if let Some(picked) = form.asset_picker(ui, &current, Some(AssetKind::Material), unset) {
                form.change(ui.id(), move |slots: &mut MaterialSlots| slots.set(slot, picked.clone()));
            }
        });
    }
    if count > MAX_SLOTS {
        ui.weak(format!("{} more slots are not listed.", count - MAX_SLOTS));
    }
}

/// Returns whether it is ticked.
fn show_all_checkbox(ui: &mut Ui, form: &mut Form, about: &About, count: usize) -> bool {
    let id = egui::Id::new("shows every slot");
    let mut shows_all = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    form.row(ui, &About::new("Materials", "", &about.doc), None, |ui, _| {
        ui.checkbox(&mut shows_all, format!("Show all {count}"));
    });
    ui.data_mut(|data| data.insert_temp(id, shows_all));
    shows_all
}
