//! The Faces menu, and the part of the Select menu that is about faces.

use egui::Key;
use shell::keys::*;
use shell::{ActionName, Subject, icons, named};

use super::{Action, Run};
use crate::LevelEditor;
use crate::ops::faces::UvEdit;
use crate::ops::faces::uv::Side;

pub fn actions() -> Vec<Action> {
    let tool = super::tools::choosers(|menu| menu == "Faces");
    [selecting(), tool, materials(), fitting(), aligning(), turning(), roles()].into_iter().flatten().collect()
}

fn on_faces(action: Action) -> Action {
    action.acting_on(Subject::Selection).when(LevelEditor::may_have_faces)
}

fn uv_action(name: ActionName, icon: &'static str, edit: UvEdit) -> Action {
    on_faces(Action::new("Faces", name, icon, move |editor, workspace| editor.edit_uvs(workspace, edit)))
}

fn selecting() -> Vec<Action> {
    let action = |name, icon, run: Run| on_faces(Action::new("Select", name, icon, run));
    vec![
        action(
            named("select_faces_of_brushes", "Select all faces of the brush"),
            icons::CUBE,
            LevelEditor::select_faces_of_brushes,
        )
        .key(SHIFT, Key::G)
        .group(),
        action(
            named("select_flat_surface", "Select the flat surface"),
            icons::PARALLELOGRAM,
            LevelEditor::select_flat_surface,
        )
        .key(SHIFT, Key::E),
        action(
            named("select_coplanar_faces", "Select all coplanar faces"),
            icons::ROWS,
            LevelEditor::select_coplanar_faces,
        ),
        action(
            named("select_faces_with_material", "Select all faces with the same material"),
            icons::PALETTE,
            LevelEditor::select_faces_with_material,
        )
        .key(SHIFT, Key::I),
        action(
            named("select_brushes_of_faces", "Select the brushes of the faces"),
            icons::POLYGON,
            LevelEditor::select_brushes_of_faces,
        )
        .when(|editor, _| !editor.memory.faces.is_empty()),
    ]
}

fn materials() -> Vec<Action> {
    vec![
        // Its material is chosen in Assets, so it works from any panel.
        Action::new(
            "Faces",
            named("apply_material", "Apply the chosen material"),
            icons::PAINT_BUCKET,
            LevelEditor::apply_material,
        )
        .key(SHIFT, Key::M)
        .group(),
        on_faces(Action::new(
            "Faces",
            named("toggle_undrawn_faces", "Draw the faces, or not"),
            icons::EYE_CLOSED,
            LevelEditor::toggle_undrawn_faces,
        )),
    ]
}

fn fitting() -> Vec<Action> {
    let fit = |name, icon, directions: [bool; 2]| {
        on_faces(Action::new("Faces", name, icon, move |editor, workspace| {
            let options = editor.faces_panel.fitting;
            let repeats = [0, 1].map(|direction| directions[direction].then_some(options.repeats[direction]));
            editor.edit_uvs(workspace, UvEdit::Fit { repeats, as_one: options.as_one });
        }))
    };
    vec![
        fit(named("fit_texture", "Fit the texture"), icons::ARROWS_OUT, [true, true]).key(PLAIN, Key::Num6).group(),
        fit(named("fit_texture_across", "Fit the texture across"), icons::ARROWS_HORIZONTAL, [true, false]),
        fit(named("fit_texture_down", "Fit the texture down"), icons::ARROWS_VERTICAL, [false, true]),
    ]
}

fn aligning() -> Vec<Action> {
    let align = |name, icon, side| {
        on_faces(Action::new("Faces", name, icon, move |editor, workspace| {
            editor.edit_uvs(workspace, UvEdit::Align { side, as_one: editor.faces_panel.fitting.as_one });
        }))
    };
    vec![
        align(named("align_texture_left", "Align the texture left"), icons::ARROW_LINE_LEFT, Side::Left).group(),
        align(named("align_texture_right", "Align the texture right"), icons::ARROW_LINE_RIGHT, Side::Right),
        align(named("align_texture_top", "Align the texture to the top"), icons::ARROW_LINE_UP, Side::Top),
        align(named("align_texture_bottom", "Align the texture to the bottom"), icons::ARROW_LINE_DOWN, Side::Bottom),
        align(named("centre_texture", "Centre the texture"), icons::ARROWS_IN_SIMPLE, Side::Center),
        uv_action(
            named("align_texture_to_world", "Align the texture to the world"),
            icons::GLOBE_SIMPLE,
            UvEdit::ProjectFromWorld,
        ),
        uv_action(
            named("align_texture_to_face", "Align the texture to the face"),
            icons::PARALLELOGRAM,
            UvEdit::ProjectFromFace,
        ),
        uv_action(named("reset_texture", "Reset the texture"), icons::ARROW_U_UP_LEFT, UvEdit::Reset),
    ]
}

fn turning() -> Vec<Action> {
    let turn = |degrees| UvEdit::Turn { degrees, pivot: None };
    vec![
        uv_action(
            named("turn_texture_left", "Turn the texture a quarter left"),
            icons::ARROW_COUNTER_CLOCKWISE,
            turn(90.0),
        )
        .key(PLAIN, Key::Comma)
        .group(),
        uv_action(named("turn_texture_right", "Turn the texture a quarter right"), icons::ARROW_CLOCKWISE, turn(-90.0))
            .key(PLAIN, Key::Period),
        uv_action(
            named("turn_texture_to_edge", "Turn the texture to the next edge"),
            icons::ANGLE,
            UvEdit::TurnToNextEdge,
        ),
        uv_action(named("flip_texture_across", "Flip the texture across"), icons::FLIP_HORIZONTAL, UvEdit::Flip(0))
            .key(PLAIN, Key::Num8),
        uv_action(named("flip_texture_down", "Flip the texture down"), icons::FLIP_VERTICAL, UvEdit::Flip(1))
            .key(PLAIN, Key::Num9),
    ]
}

fn roles() -> Vec<Action> {
    let action = |name, icon, run: Run| on_faces(Action::new("Faces", name, icon, run));
    vec![
        action(named("toggle_smoothing", "Shade smooth or flat"), icons::CYLINDER, LevelEditor::toggle_smoothing)
            .group(),
        action(named("make_undrawn", "Make the brush undrawn"), icons::CUBE_TRANSPARENT, LevelEditor::make_undrawn),
        action(named("make_trigger", "Make the brush a trigger…"), icons::LIGHTNING, LevelEditor::choose_trigger),
    ]
}
