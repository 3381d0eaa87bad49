use std::cell::Cell;

use egui::Ui;
use engine_core::assets::AssetKind;
use engine_core::document::RecordId;
use engine_core::level::{MaterialSlots, Mesh, Override, Overrides};
use engine_core::reflect::About;
use shell::inspector::{Form, Inspector, Widgets};
use shell::widgets::{self, Row};
use shell::{Workspace, icons};

use crate::world::World;
use crate::{materials, prefabs};

/// A model with more slots than this is a whole scene, better imported as a level.
const MAX_SLOTS: usize = 64;
/// More would push the other components out of sight, so they are folded away.
const MAX_SLOTS_UNASKED: usize = 4;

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
        .and_then(|parent| viewport::AnimationSystem::model_of(parent, &workspace.document, &mut workspace.assets))
        .unwrap_or_default();
    let (instance, overrides) =
        prefabs::active_overrides(workspace).filter(|_| workspace.selection.len() == 1).unwrap_or_default();
    let mut widgets = widgets
        .with(|ui, form, about, joint| form.joint_row(ui, about, &joint, &skeleton))
        .with_curves()
        .with(|_, _, _, _: Overrides| ());
    if instance.some().is_some() {
        widgets.overridden = overrides.iter().filter(|_| instance != active).map(|it| it.field.clone()).collect();
        prefab_bar(ui, workspace, instance, &overrides, &widgets.chosen);
    }
    if !world.marks.locked.is_empty() && workspace.selection.ids().any(|id| world.is_locked(id)) {
        widgets::toolbar(ui, |ui| {
            workspace.tool_button(ui, "Lock or unlock");
            ui.weak("Locked. Unlock it to edit it.");
        });
        ui.disable();
    }
    inspector.show(ui, workspace, "entity", &widgets);
    if let Some((at, applies)) = widgets.chosen.get() {
        prefabs::settle(workspace, instance, vec![overrides[at].clone()], applies);
    }
    if let Some(slot) = to_edit.get() {
        materials::extract(workspace, world, &workspace.selection.ids().collect::<Vec<_>>(), own.get(slot).cloned());
    }
}

/// What an instance or one of its entities overrides, each with a way back.
fn prefab_bar(
    ui: &mut Ui,
    workspace: &mut Workspace,
    instance: RecordId,
    overrides: &[Override],
    chosen: &Cell<Option<(usize, bool)>>,
) {
    widgets::toolbar(ui, |ui| {
        ["Open the prefab", "Unpack", "Revert the overrides", "Apply the overrides"]
            .into_iter()
            .for_each(|label| workspace.tool_button(ui, label));
        ui.weak(if overrides.is_empty() {
            "As in its prefab".into()
        } else {
            engine_core::text::counted(overrides.len(), "override")
        });
    });
    egui::ScrollArea::vertical().id_salt("overrides").max_height(130.0).show(ui, |ui| {
        for (at, own) in overrides.iter().enumerate() {
            let (is_orphan, label) = (
                workspace.document.instances().orphans(instance).contains(own),
                format!("{} › {}", own.name, own.field),
            );
            let (glyph, detail) = if is_orphan {
                (icons::WARNING, "orphaned".into())
            } else {
                (icons::PENCIL_SIMPLE, authoring::diff::worded(&own.value, &[&workspace.document]))
            };
            let row = Row {
                detail: &detail,
                reserved: 50.0,
                icon_color: is_orphan.then(|| shell::theme::palette(ui).warning),
                ..Row::new(glyph, &label)
            }
            .show(ui)
            .on_hover_text(format!("{label}: {detail}"));
            if let Some(id) = own.entity.parse::<RecordId>().ok().filter(|_| row.clicked() && !is_orphan) {
                workspace.selection.set([id.within(instance)]);
            }
            ui.new_child(egui::UiBuilder::new().id_salt(at).max_rect(row.rect.with_min_x(row.rect.right() - 58.0)))
                .horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    for (glyph, verb, applies) in
                        [(icons::ARROW_U_UP_LEFT, "Revert", false), (icons::UPLOAD_SIMPLE, "Apply", true)]
                    {
                        if !(applies && is_orphan)
                            && widgets::tool(ui, glyph, &format!("{verb} {}", own.field), false).clicked()
                        {
                            chosen.set(Some((at, applies)));
                        }
                    }
                });
        }
    });
    ui.separator();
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
    if count > MAX_SLOTS_UNASKED {
        let id = egui::Id::new("shows every slot");
        let mut shows_all = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        form.row(ui, &About::new("Materials", "", &about.doc), None, |ui, _| {
            _ = ui.checkbox(&mut shows_all, format!("Show all {count}"))
        });
        ui.data_mut(|data| data.insert_temp(id, shows_all));
        if !shows_all {
            return;
        }
    }
    for slot in 0..count.min(MAX_SLOTS) {
        let label = if count == 1 { "Material".to_owned() } else { format!("Material {}", slot + 1) };
        let unset = own
            .get(slot)
            .filter(|name| !name.is_empty())
            .map_or_else(|| "Its own".to_owned(), |name| format!("{name} (its own)"));
        form.row(ui, &About::new(&label, &label, &about.doc), None, |ui, form| {
            let current = slots.0.get(slot).cloned().unwrap_or_default();
            if let Some(to_edit) = to_edit.filter(|_| !current.is_set() && !form.is_mixed())
                && widgets::tool(ui, icons::PENCIL_SIMPLE, &format!("Extract and edit {}", label.to_lowercase()), false)
                    .clicked()
            {
                to_edit.set(Some(slot));
            }
            if let Some(picked) = form.asset_picker(ui, &current, Some(AssetKind::Material), &unset) {
                form.change(ui.id(), move |slots: &mut MaterialSlots| slots.set(slot, picked.clone()));
            }
        });
    }
    if count > MAX_SLOTS {
        ui.weak(format!("{} more slots are not listed.", count - MAX_SLOTS));
    }
}
