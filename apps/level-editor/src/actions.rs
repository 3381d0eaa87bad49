use egui::Key;
use engine_core::document::Record;
use engine_core::model::Shape;
use glam::Vec3;
use shell::icons;
use shell::keys::*;
use viewport::gizmo::Mode;

use crate::LevelEditor;
use crate::ops::create;
use crate::tools::{Pivot, ToolSettings};

type Action = shell::Action<LevelEditor>;

pub const PIVOTS: [(Pivot, &str, &str); 4] = [
    (Pivot::Median, "Pivot: median", icons::CROSSHAIR_SIMPLE),
    (Pivot::BoundsCenter, "Pivot: bounds centre", icons::BOUNDING_BOX),
    (Pivot::Active, "Pivot: active object", icons::TARGET),
    (Pivot::Individual, "Pivot: individual origins", icons::CIRCLES_THREE),
];

pub fn all() -> Vec<Action> {
    [
        edit(),
        select(),
        creations(),
        tools(),
        view(),
        shell::view_mode_actions(|it: &LevelEditor| it.tools.view_mode, |it, mode| it.tools.view_mode = mode).into(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn edit() -> Vec<Action> {
    let action = |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| {
        Action::new("Edit", label, icon, run).on_selection()
    };
    vec![
        action("Cut", icons::SCISSORS, LevelEditor::cut).key(CTRL, Key::X).group(),
        action("Copy", icons::COPY, LevelEditor::copy).key(CTRL, Key::C),
        action("Paste", icons::CLIPBOARD, LevelEditor::paste).key(CTRL, Key::V).when(|_, _| true),
        action("Duplicate", icons::COPY_SIMPLE, LevelEditor::duplicate).key(CTRL, Key::D),
        action("Delete", icons::TRASH, LevelEditor::delete).key(PLAIN, Key::Delete).key(PLAIN, Key::Backspace),
        action("Rename", icons::PENCIL_SIMPLE, |editor, workspace| editor.outliner.start_renaming(workspace))
            .key(PLAIN, Key::F2),
        action("Group", icons::FOLDER_SIMPLE_PLUS, LevelEditor::group).key(CTRL, Key::G).group(),
        action("Ungroup", icons::FOLDER_SIMPLE_MINUS, LevelEditor::ungroup)
            .key(CTRL_SHIFT, Key::G)
            .when(|editor, _| editor.world.tops.iter().any(|id| editor.world.hierarchy.has_children(*id))),
        action("Parent to the active entity", icons::ARROW_ELBOW_DOWN_RIGHT, LevelEditor::parent_to_active)
            .when(|_, workspace| workspace.selection.len() > 1),
        action("Move to the top level", icons::ARROW_LINE_LEFT, LevelEditor::unparent)
            .when(|editor, _| editor.world.tops.iter().any(|id| editor.world.hierarchy.parent(*id).is_some())),
        action("Extract materials", icons::EXPORT, |editor, workspace| {
            crate::materials::extract(workspace, &editor.world, &editor.selected_meshes(), None)
        })
        .group(),
        action("Align to the view", icons::CROSSHAIR, LevelEditor::align_to_view).key(CTRL_SHIFT, Key::F).group(),
    ]
}

fn select() -> Vec<Action> {
    let action =
        |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| Action::new("Select", label, icon, run);
    vec![
        action("Select all", icons::SELECTION_ALL, LevelEditor::select_all).key(CTRL, Key::A),
        action("Deselect", icons::SELECTION_SLASH, |_, workspace| workspace.selection.clear())
            .key(PLAIN, Key::Escape)
            .on_selection(),
        action("Invert the selection", icons::SELECTION_INVERSE, LevelEditor::invert_selection),
        action("Select the parent", icons::ARROW_ELBOW_LEFT_UP, |editor, workspace| {
            editor.select_relatives(workspace, true)
        })
        .key(PLAIN, Key::OpenBracket)
        .on_selection(),
        action("Select the children", icons::TREE_STRUCTURE, |editor, workspace| {
            editor.select_relatives(workspace, false)
        })
        .key(PLAIN, Key::CloseBracket)
        .on_selection(),
        action("Find an entity", icons::MAGNIFYING_GLASS, |editor, workspace| {
            editor.outliner.start_searching(workspace)
        })
        .key(CTRL, Key::F),
        action("Hide or show", icons::EYE_SLASH, LevelEditor::toggle_hidden).key(PLAIN, Key::H).on_selection().group(),
        action("Show everything", icons::EYE, LevelEditor::show_all)
            .key(SHIFT, Key::H)
            .when(|editor, _| !editor.world.marks.hidden.is_empty()),
        action("Lock or unlock", icons::LOCK_SIMPLE, LevelEditor::toggle_locked).key(PLAIN, Key::L).on_selection(),
    ]
}

fn creations() -> Vec<Action> {
    let action = |label, icon, record: Record| {
        Action::new("Create", label, icon, move |editor, workspace| editor.create(workspace, record.clone()))
    };
    let shape = |label, icon, shape| action(label, icon, create::shape(label, shape));
    vec![
        action("Empty", icons::CIRCLE_DASHED, create::empty()),
        shape("Cube", icons::CUBE, Shape::Cube).group(),
        shape("Sphere", icons::SPHERE, Shape::Sphere),
        shape("Plane", icons::PARALLELOGRAM, Shape::Plane),
        shape("Cylinder", icons::CYLINDER, Shape::Cylinder),
        shape("Ramp", icons::TRIANGLE, Shape::Ramp),
        action("Sun", icons::SUN, create::sun()).group(),
        action("Point light", icons::LIGHTBULB, create::point_light()),
        action("Spot light", icons::FLASHLIGHT, create::spot_light()),
        action("Camera", icons::VIDEO_CAMERA, create::camera()).group(),
        Action::new("Create", "Text", icons::TEXT_T, |editor, workspace| {
            let font = workspace
                .catalog()
                .entries()
                .find(|entry| entry.kind == engine_core::assets::AssetKind::Font)
                .map(|entry| entry.id);
            if font.is_none() {
                workspace.warn("Text needs a font. Make one with Assets › New font");
            }
            editor.create(workspace, create::text(font.unwrap_or_default().into()));
        }),
        Action::new("Create", "Environment", icons::CLOUD_SUN, LevelEditor::show_environment),
    ]
}

fn switch(
    menu: &'static str,
    label: &'static str,
    icon: &'static str,
    setting: fn(&mut ToolSettings) -> &mut bool,
) -> Action {
    Action::new(menu, label, icon, move |editor, _| *setting(&mut editor.tools) ^= true)
        .checked(move |editor, _| *setting(&mut { editor.tools }))
}

fn tools() -> Vec<Action> {
    let mode = |label, icon, mode, key| {
        Action::new("Tools", label, icon, move |editor, _| editor.tools.mode = mode)
            .checked(move |editor, _| editor.tools.mode == mode)
            .key(PLAIN, key)
    };
    let pivots = PIVOTS.map(|(pivot, label, icon)| {
        let action = Action::new("Tools", label, icon, move |editor, _| editor.tools.pivot = pivot);
        if pivot == Pivot::Median { action.group() } else { action }
            .checked(move |editor, _| editor.tools.pivot == pivot)
    });
    let modes = [
        mode("Move", icons::ARROWS_OUT_CARDINAL, Mode::Move, Key::W),
        mode("Rotate", icons::ARROW_CLOCKWISE, Mode::Rotate, Key::E),
        mode("Scale", icons::RESIZE, Mode::Scale, Key::R),
        switch("Tools", "Local axes", icons::CUBE_FOCUS, |tools| &mut tools.is_local).key(PLAIN, Key::X).group(),
        switch("Tools", "Snap", icons::MAGNET, |tools| &mut tools.snaps).key(PLAIN, Key::Y),
    ];
    modes.into_iter().chain(pivots).collect()
}

fn view() -> Vec<Action> {
    let action = |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| Action::new("View", label, icon, run);
    let side = |label, axis, key| {
        Action::new("View", label, icons::SQUARE, move |editor, _| editor.view.camera_mut().view_from(axis))
            .key(PLAIN, key)
    };
    vec![
        action("Frame the selection", icons::FRAME_CORNERS, |editor, _| {
            editor.view.frame(&editor.world, &editor.world.tops)
        })
        .key(PLAIN, Key::F),
        action("Frame everything", icons::CORNERS_OUT, |editor, _| editor.view.frame(&editor.world, &[]))
            .key(PLAIN, Key::Home),
        side("View from the top", Vec3::Y, Key::Num7).group(),
        side("View from the front", Vec3::Z, Key::Num1),
        side("View from the side", Vec3::X, Key::Num3),
        action("Orthographic", icons::PERSPECTIVE, |editor, _| editor.view.camera_mut().is_orthographic ^= true)
            .key(PLAIN, Key::Num5)
            .checked(|editor, _| editor.view.eye().is_orthographic()),
        action("Look through the camera", icons::VIDEO_CAMERA, |editor, workspace| {
            editor.view.looking_through =
                editor.camera_to_look_through(workspace).filter(|_| editor.view.looking_through.is_none());
        })
        .key(PLAIN, Key::Num0)
        .when(|editor, workspace| editor.camera_to_look_through(workspace).is_some())
        .checked(|editor, _| editor.view.looking_through.is_some()),
        switch("View", "Grid", icons::GRID_FOUR, |tools| &mut tools.shows_grid).key(PLAIN, Key::G).group(),
        switch("View", "Icons", icons::LIGHTBULB, |tools| &mut tools.shows_icons),
        switch("View", "Play every character", icons::PERSON_SIMPLE_RUN, |tools| &mut tools.plays_all),
        switch("View", "Shadows", icons::CIRCLE_HALF, |tools| &mut tools.shows_shadows),
    ]
}
