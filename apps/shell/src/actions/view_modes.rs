//! The choice of view mode, for any editor with a 3D view.

use egui::{Key, Popup, Ui};
use viewport::ViewMode;

use crate::keys::ALT;
use crate::{Action, Workspace, icons};

const MODES: [(ViewMode, &str, &str, Key); 6] = [
    (ViewMode::Lit, "Lit", icons::SUN_DIM, Key::Num1),
    (ViewMode::Unlit, "Unlit colour", icons::PAINT_BUCKET, Key::Num2),
    (ViewMode::Wireframe, "Wireframe", icons::POLYGON, Key::Num3),
    (ViewMode::Normals, "Normals", icons::ARROWS_OUT, Key::Num4),
    (ViewMode::Roughness, "Roughness only", icons::WAVES, Key::Num5),
    (ViewMode::UvChecker, "UV checker", icons::CHECKERBOARD, Key::Num6),
];

pub fn view_mode_actions<E: 'static>(get: fn(&E) -> ViewMode, set: fn(&mut E, ViewMode)) -> [Action<E>; 6] {
    MODES.map(|(mode, label, icon, key)| {
        let action = Action::new("View", label, icon, move |editor, _| set(editor, mode)).key(ALT, key);
        if mode == ViewMode::Lit { action.group() } else { action }.checked(move |editor, _| get(editor) == mode)
    })
}

pub fn view_mode_button(ui: &mut Ui, workspace: &mut Workspace, current: ViewMode) {
    for (_, label, glyph, _) in MODES.into_iter().filter(|(mode, ..)| *mode == current) {
        let button = crate::widgets::flat_button(ui, glyph, label, "View mode");
        Popup::menu(&button).show(|ui| MODES.into_iter().for_each(|(_, label, ..)| workspace.menu_item(ui, label)));
    }
}
