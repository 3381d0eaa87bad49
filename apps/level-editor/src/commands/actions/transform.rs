//! The Transform menu. Its arrays and its pivot are tools, and so are listed with those.

use egui::Key;
use glam::Vec3;
use shell::keys::*;
use shell::{icons, named};

use super::Action;

pub fn actions() -> Vec<Action> {
    let nudge = |label, icon, direction, key| {
        Action::new("Transform", label, icon, move |editor, workspace| editor.nudge(workspace, direction))
            .on_selection()
            .when(crate::LevelEditor::has_selection)
            .in_panel("panel.viewport")
            .key(PLAIN, key)
    };
    let mirror = |label, icon, axis, key| {
        Action::new("Transform", label, icon, move |editor, workspace| editor.mirror(workspace, axis))
            .on_selection()
            .key(SHIFT, key)
    };
    vec![
        nudge(named("nudge_left", "Nudge left"), icons::ARROW_LEFT, Vec3::NEG_X, Key::ArrowLeft),
        nudge(named("nudge_right", "Nudge right"), icons::ARROW_RIGHT, Vec3::X, Key::ArrowRight),
        nudge(named("nudge_forward", "Nudge forward"), icons::ARROW_UP, Vec3::Y, Key::ArrowUp),
        nudge(named("nudge_back", "Nudge back"), icons::ARROW_DOWN, Vec3::NEG_Y, Key::ArrowDown),
        nudge(named("nudge_up", "Nudge up"), icons::ARROW_FAT_UP, Vec3::Z, Key::PageUp),
        nudge(named("nudge_down", "Nudge down"), icons::ARROW_FAT_DOWN, Vec3::NEG_Z, Key::PageDown),
        mirror(named("mirror_x", "Mirror along X"), icons::FLIP_HORIZONTAL, 0, Key::X).group(),
        mirror(named("mirror_y", "Mirror along Y"), icons::FLIP_VERTICAL, 1, Key::Y),
        mirror(named("mirror_z", "Mirror along Z"), icons::FLIP_HORIZONTAL, 2, Key::Z),
    ]
}
