//! The commands in the menus and the palette, with their keys.

use egui::Key;
use engine_core::material::Material;
use shell::keys::*;
use shell::named;
use shell::{Workspace, icons};

use crate::stage::{BODIES, Body};
use crate::{MaterialEditor, presets};

type Action = shell::Action<MaterialEditor>;

pub fn all() -> Vec<Action> {
    material_actions().into_iter().chain(view_actions()).collect()
}

fn material_actions() -> Vec<Action> {
    vec![
        Action::new(
            "Material",
            named("new_from_preset", "New material from a preset…"),
            icons::SWATCHES,
            |_, workspace| presets::ask_and_create(workspace),
        )
        .when(|_, workspace| presets::has_project(workspace)),
        Action::new(
            "Material",
            named("apply_preset", "Apply a preset…"),
            icons::PAINT_BRUSH_HOUSEHOLD,
            |editor, workspace| presets::ask_and_apply(workspace, &editor.live),
        ),
        Action::new("Material", named("make_variant", "Make a variant"), icons::GIT_FORK, |_, workspace| {
            make_variant(workspace)
        })
        .when(|_, workspace| workspace.document_id().is_some()),
        Action::new(
            "Material",
            named("revert_every_override", "Revert every override"),
            icons::ARROW_COUNTER_CLOCKWISE,
            |editor, workspace| crate::ops::revert_all(workspace, &editor.live),
        )
        .when(|editor, _| editor.live.material.inherits.is_set()),
    ]
}

fn view_actions() -> Vec<Action> {
    let bodies = BODIES.map(|(shape, label, icon, key)| {
        Action::new("View", label, icon, move |editor, _| editor.subject.choose(&mut editor.stage, Body::Shape(shape)))
            .checked(move |editor, _| editor.subject.body(&editor.stage) == Body::Shape(shape))
            .key(PLAIN, key)
    });
    let view = [
        Action::new("View", named("frame_preview", "Frame the preview"), icons::FRAME_CORNERS, |editor, _| {
            editor.stage.camera = None
        })
        .key(PLAIN, Key::F)
        .group(),
        Action::new("View", named("frame_slot", "Frame the slot"), icons::CROSSHAIR, |editor, _| {
            editor.stage.camera = editor.view.camera_for_slot()
        })
        .key(SHIFT, Key::F),
        Action::new(
            "View",
            named("compare_with_saved_version", "Compare with the saved version"),
            icons::SQUARE_SPLIT_HORIZONTAL,
            |editor, _| editor.stage.compares ^= true,
        )
        .key(PLAIN, Key::C)
        .when(|_, workspace| workspace.document_id().is_some())
        .checked(|editor, _| editor.stage.compares),
    ];
    let modes = shell::view_mode_actions(
        |editor: &MaterialEditor| Some(editor.stage.mode),
        |editor, mode| editor.stage.mode = mode,
    );
    bodies.into_iter().chain(view).chain(modes).collect()
}

fn make_variant(workspace: &mut Workspace) {
    let Some(entry) = workspace.document_id().and_then(|id| workspace.catalog().entry(id)).cloned() else { return };
    let mut document = Material { inherits: entry.id.into(), ..Material::default() }.to_document();
    document.asset_paths.insert(entry.id, entry.path);
    workspace.create_beside(&format!("{} variant", workspace.asset_name(&entry.id.into())), &document);
}
