use std::cell::Cell;

use egui::Ui;
use engine_core::assets::AssetKind;
use engine_core::level::{MaterialSlots, Mesh};
use engine_core::reflect::About;
use shell::Workspace;
use shell::inspector::{Form, Inspector, Widgets};

use crate::materials;
use crate::world::World;

/// A model with more slots than this is a whole scene, better imported as a level.
const MOST_SLOTS: usize = 64;

pub fn show_inspector(ui: &mut Ui, workspace: &mut Workspace, world: &World, inspector: &mut Inspector) {
    let active = workspace.selection.active().unwrap_or_default();
    let (own, to_edit) = (materials::own_materials(world, active), Cell::new(None));
    let is_model = workspace.document.component::<Mesh>(active).is_some_and(|mesh| mesh.model.is_set());
    let widgets = Widgets::default()
        .with(|ui, form, about, slots| material_slots(ui, form, about, &slots, &own, is_model.then_some(&to_edit)));
    let parent = world
        .hierarchy
        .parent(active)
        .filter(|_| workspace.document.component::<engine_core::level::Attachment>(active).is_some());
    let skeleton = parent
        .and_then(|parent| viewport::Actors::model_of(parent, &workspace.document, &mut workspace.assets))
        .unwrap_or_default();
    let widgets = widgets.with(|ui, form, about, joint| form.joint_row(ui, about, &joint, &skeleton));
    if !world.marks.locked.is_empty() && workspace.selection.ids().any(|id| world.is_locked(id)) {
        shell::widgets::toolbar(ui, |ui| {
            workspace.tool_button(ui, "Lock or unlock");
            ui.weak("Locked. Unlock it to edit it.");
        });
        ui.disable();
    }
    inspector.show(ui, workspace, "entity", &widgets);
    if let Some(slot) = to_edit.get() {
        materials::extract(workspace, world, &workspace.selection.ids().collect::<Vec<_>>(), own.get(slot).cloned());
    }
}

/// A row for each slot that the model has, and for any that the level sets beyond those.
fn material_slots(
    ui: &mut Ui,
    form: &mut Form,
    about: &About,
    slots: &MaterialSlots,
    own: &[String],
    to_edit: Option<&Cell<Option<usize>>>,
) {
    let count = own.len().max(slots.0.len());
    for slot in 0..count.min(MOST_SLOTS) {
        let label = if count == 1 { "Material".to_owned() } else { format!("Material {}", slot + 1) };
        let unset = own
            .get(slot)
            .filter(|name| !name.is_empty())
            .map_or_else(|| "Its own".to_owned(), |name| format!("{name} (its own)"));
        form.row(ui, &About::new(&label, &label, &about.doc), None, |ui, form| {
            let current = slots.0.get(slot).cloned().unwrap_or_default();
            if let Some(to_edit) = to_edit.filter(|_| !current.is_set() && !form.is_mixed())
                && shell::widgets::tool(
                    ui,
                    shell::icons::PENCIL_SIMPLE,
                    &format!("Extract and edit {}", label.to_lowercase()),
                    false,
                )
                .clicked()
            {
                to_edit.set(Some(slot));
            }
            if let Some(picked) = form.asset_picker(ui, &current, Some(AssetKind::Material), &unset) {
                form.change(ui.id(), move |slots: &mut MaterialSlots| slots.set(slot, picked.clone()));
            }
        });
    }
    if count > MOST_SLOTS {
        ui.weak(format!("{} more slots are not listed.", count - MOST_SLOTS));
    }
}
