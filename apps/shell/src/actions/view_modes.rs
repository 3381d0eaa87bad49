//! The choice of view mode, for any editor with a 3D view.

use egui::{Key, Popup, Ui};
use viewport::ViewMode;

use crate::keys::ALT;
use crate::{Action, ActionName, Workspace, icons, named};

const MODES: [(ViewMode, ActionName, &str, Key); 6] = [
    (ViewMode::Lit, named("lit", "Lit"), icons::SUN_DIM, Key::Num1),
    (ViewMode::Unlit, named("unlit_colour", "Unlit colour"), icons::PAINT_BUCKET, Key::Num2),
    (ViewMode::Wireframe, named("wireframe", "Wireframe"), icons::POLYGON, Key::Num3),
    (ViewMode::Normals, named("normals", "Normals"), icons::ARROWS_OUT, Key::Num4),
    (ViewMode::Roughness, named("roughness_only", "Roughness only"), icons::WAVES, Key::Num5),
    (ViewMode::UvChecker, named("uv_checker", "UV checker"), icons::CHECKERBOARD, Key::Num6),
];

pub fn view_mode_actions<E: 'static>(get: fn(&E) -> ViewMode, set: fn(&mut E, ViewMode)) -> [Action<E>; 6] {
    MODES.map(|(mode, name, icon, key)| {
        let action = Action::new("View", name, icon, move |editor, _| set(editor, mode)).key(ALT, key);
        let action = if mode == ViewMode::Lit { action.group() } else { action };
        action.checked(move |editor, _| get(editor) == mode)
    })
}

pub fn view_mode_button(ui: &mut Ui, workspace: &mut Workspace, current: ViewMode) {
    let Some((_, name, glyph, _)) = MODES.into_iter().find(|(mode, ..)| *mode == current) else { return };
    let button = crate::widgets::flat_button(ui, glyph, name.label, "View mode");
    Popup::menu(&button).show(|ui| {
        for (_, name, ..) in MODES {
            workspace.menu_item(ui, name.id);
        }
    });
}
