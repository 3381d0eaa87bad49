//! The Faces panel: the material and the mapping of the selected faces.

mod backdrop;
mod controls;
mod survey;
mod uv_drag;
mod uv_view;

use egui::{Key, Ui};
use engine_core::assets::AssetRef;
use engine_core::reflect::About;
use glam::{DVec2, dvec2};
use shell::inspector::Form;
use shell::{Workspace, icons, widgets};

pub use self::controls::Fitting;
use self::survey::Survey;
use self::uv_view::UvView;
use crate::LevelEditor;
use crate::commands::faces::NUDGE;
use crate::ops::faces::{MATERIAL_KINDS, UvEdit};

/// What the rows below the UV view need, in points.
const CONTROLS_HEIGHT: f32 = 236.0;

#[derive(Default)]
pub struct FacesPanel {
    pub fitting: Fitting,
    survey: Survey,
    uv_view: UvView,
}

pub fn show_faces(editor: &mut LevelEditor, workspace: &mut Workspace, ui: &mut Ui) {
    let revisions = (editor.world.revision, editor.memory.faces.revision());
    if editor.faces_panel.survey.revisions != Some(revisions) {
        let ids = editor.faces_in_hand(workspace);
        editor.faces_panel.survey = Survey::new(&editor.world, &workspace.tab.document, ids, revisions);
    }
    if workspace.tab.document.is_read_only() {
        ui.disable();
    }
    widgets::page(ui, |ui| {
        if editor.faces_panel.survey.first.is_some() {
            show_selected(editor, workspace, ui);
        } else {
            show_without_faces(editor, workspace, ui);
        }
    });
}

fn show_without_faces(editor: &mut LevelEditor, workspace: &mut Workspace, ui: &mut Ui) {
    let about = About::new("material", "New brushes", "The material or texture that new brushes get.");
    if let Some(picked) = material_row(ui, workspace, &about, &editor.memory.material.asset, "No material") {
        editor.set_face_material(workspace, &picked);
    }
    let keys = workspace.window.keys_of("select_faces");
    widgets::empty_state(ui, icons::CHECKERBOARD, &format!("Select brushes, or select faces with {keys}."));
}

fn show_selected(editor: &mut LevelEditor, workspace: &mut Workspace, ui: &mut Ui) {
    let FacesPanel { fitting, survey, uv_view } = &mut editor.faces_panel;
    let Some(first) = &survey.first else { return };
    let about = About::new("material", "Material", "A material or a texture.");
    let (material, unset) = survey.material();
    let picked = material_row(ui, workspace, &about, &material, &unset);

    let space = editor.world.face_space();
    let height = (ui.available_height() - CONTROLS_HEIGHT).clamp(110.0, 600.0);
    if let Some((owner, edit)) = uv_view.show(ui, workspace, first, height) {
        workspace.gesture(owner, edit.label(), |tx| space.edit(tx, &survey.ids, |faces| edit.apply(faces)));
    }
    controls::numbers(ui, workspace, space, survey);
    controls::buttons(ui, workspace, fitting);
    controls::drawn_box(ui, workspace, survey);

    let texel = first.texture_size.as_dvec2().recip();
    if let Some(material) = picked {
        editor.set_face_material(workspace, &material);
    } else if let Some(repeats) = arrow_step(ui, workspace, texel) {
        editor.edit_uvs(workspace, UvEdit::Nudge { repeats, view: None });
    }
}

fn material_row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    about: &About,
    shown: &AssetRef,
    unset: &str,
) -> Option<AssetRef> {
    let mut picked = None;
    Form::detached(workspace, |form| {
        form.row(ui, about, None, |ui, form| picked = form.asset_picker_of(ui, shown, MATERIAL_KINDS, unset));
    });
    picked
}

/// How far an arrow key asks the texture to go, in repeats. With Shift it is one texel.
fn arrow_step(ui: &Ui, workspace: &Workspace, texel: DVec2) -> Option<DVec2> {
    if !workspace.window.has_keys("panel.faces") || ui.ctx().any_popup_open() || !ui.is_enabled() {
        return None;
    }
    let arrows = [
        (Key::ArrowLeft, dvec2(-1.0, 0.0)),
        (Key::ArrowRight, dvec2(1.0, 0.0)),
        (Key::ArrowUp, dvec2(0.0, -1.0)),
        (Key::ArrowDown, dvec2(0.0, 1.0)),
    ];
    let step = |event: &egui::Event| {
        let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        let (_, direction) = arrows.iter().find(|(arrow, _)| arrow == key)?;
        Some(if modifiers.shift { *direction * texel } else { *direction * NUDGE })
    };
    let step = ui.input(|input| if input.pointer.any_down() { None } else { input.events.iter().find_map(step) })?;
    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    Some(step)
}
