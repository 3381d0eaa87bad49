//! The choice of view mode, for any editor with a 3D view.

use egui::{Key, Ui};
use viewport::ViewMode;

use crate::keys::ALT;
use crate::widgets::{self, Item};
use crate::{Action, ActionName, Workspace, icons, named};

const MODES: [(ViewMode, ActionName, &str, Key); 6] = [
    (ViewMode::Lit, named("lit", "Lit"), icons::SUN_DIM, Key::Num1),
    (ViewMode::Unlit, named("unlit_colour", "Unlit colour"), icons::PAINT_BUCKET, Key::Num2),
    (ViewMode::Wireframe, named("wireframe", "Wireframe"), icons::POLYGON, Key::Num3),
    (ViewMode::Normals, named("normals", "Normals"), icons::ARROWS_OUT, Key::Num4),
    (ViewMode::Roughness, named("roughness_only", "Roughness only"), icons::WAVES, Key::Num5),
    (ViewMode::UvChecker, named("uv_checker", "UV checker"), icons::CHECKERBOARD, Key::Num6),
];

/// `get` gives `None` while a mode of the editor's own is on.
pub fn view_mode_actions<E: 'static>(get: fn(&E) -> Option<ViewMode>, set: fn(&mut E, ViewMode)) -> [Action<E>; 6] {
    MODES.map(|(mode, name, icon, key)| {
        let action = Action::new("View", name, icon, move |editor, _| set(editor, mode)).key(ALT, key);
        let action = if mode == ViewMode::Lit { action.group() } else { action };
        action.checked(move |editor, _| get(editor) == Some(mode))
    })
}

/// `own` holds the ids of the actions for the editor's own modes, which are listed last.
pub fn view_mode_button(ui: &mut Ui, workspace: &mut Workspace, own: &[&'static str]) {
    let ids = MODES.iter().map(|(_, name, ..)| name.id).chain(own.iter().copied());
    let modes: Vec<_> = ids.map(|id| (workspace.window.command(id), workspace.window.keys_of(id))).collect();
    let index = modes.iter().position(|(mode, _)| mode.is_checked == Some(true)).unwrap_or(0);
    let items: Vec<_> =
        modes.iter().map(|(mode, keys)| Item { icon: mode.icon, shortcut: keys, ..Item::new(mode.label) }).collect();
    let button = widgets::flat_button(ui, items[index].icon, items[index].label, "View mode");
    if let Some(chosen) = widgets::dropdown(&button, &items, Some(index)).filter(|chosen| *chosen != index) {
        workspace.window.run(modes[chosen].0.id);
    }
}
