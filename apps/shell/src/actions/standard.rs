//! The actions that every editor has.

use egui::{Key, Theme};
use viewport::Quality;

use crate::keys::*;
use crate::window::dialogs::Dialog;
use crate::workspace::documents::recovery;
use crate::{Action, Program, Workspace, icons};

fn action<E>(menu: &'static str, label: &'static str, icon: &'static str, run: fn(&mut Workspace)) -> Action<E> {
    Action::new(menu, label, icon, move |_, workspace| run(workspace))
}

/// Those that come before the editor's own in their menus.
pub fn leading<E>(program: Program) -> Vec<Action<E>> {
    let mut all = vec![
        action("File", "New", icons::FILE_PLUS, Workspace::new_document).key(CTRL, Key::N).always().while_typing(),
        action("File", "New project…", icons::FOLDER_PLUS, Workspace::new_project).always(),
        action("File", "Open…", icons::FOLDER_OPEN, Workspace::pick_and_open).key(CTRL, Key::O).always().while_typing(),
        action("File", "Open project…", icons::FOLDERS, Workspace::pick_and_open_project)
            .key(if program.blank.is_some() { CTRL_SHIFT } else { CTRL }, Key::O)
            .always(),
        action("File", "Open the demo", icons::CASTLE_TURRET, Workspace::open_demo).always(),
        action("File", "Save", icons::FLOPPY_DISK, |workspace| workspace.save(|_| ()))
            .key(CTRL, Key::S)
            .while_typing()
            .group(),
        action("File", "Save as…", icons::FLOPPY_DISK_BACK, |workspace| workspace.save_as(|_| ()))
            .key(CTRL_SHIFT, Key::S)
            .while_typing(),
        action("File", "Save all", icons::FLOPPY_DISK, |workspace| workspace.save_all(0, Box::new(|_| ())))
            .key(CTRL.plus(ALT), Key::S)
            .while_typing(),
        action("File", recovery::DISCARD, icons::TRASH, Workspace::discard_recovered_work)
            .when(|_, workspace| workspace.has_recovered_work()),
        action("File", "Import files…", icons::DOWNLOAD_SIMPLE, |workspace| workspace.pick_and_import(false))
            .key(CTRL, Key::I)
            .group(),
        action("File", "Import a folder…", icons::FOLDER_SIMPLE_PLUS, |workspace| workspace.pick_and_import(true)),
        action("Edit", "Undo", icons::ARROW_U_UP_LEFT, |workspace| workspace.step_history(-1))
            .key(CTRL, Key::Z)
            .when(|_, workspace| workspace.step_label(-1).is_some()),
        action("Edit", "Redo", icons::ARROW_U_UP_RIGHT, |workspace| workspace.step_history(1))
            .key(CTRL_SHIFT, Key::Z)
            .key(CTRL, Key::Y)
            .when(|_, workspace| workspace.step_label(1).is_some()),
    ];
    let endings = program.kind().map_or(&[][..], authoring::export::endings);
    for (ending, label) in [(".glb", "Export as GLB…"), (".gltf", "Export as glTF…"), (".json", "Export as JSON…")]
        .into_iter()
        .filter(|(it, _)| endings.contains(it))
    {
        all.push(Action::new("File", label, icons::EXPORT, move |_, workspace| workspace.export_as(ending)));
    }
    if endings.contains(&".glb") {
        let choose = action("File", "Engine to export for…", icons::SUN, Workspace::choose_engine);
        all.push(choose.when(|_, workspace| workspace.project.watched.is_some()));
    }
    if !endings.is_empty() {
        all.push(
            action("File", "Export on every save…", icons::REPEAT, Workspace::toggle_export_on_save)
                .checked(|_, workspace| workspace.export_on_save().is_some()),
        );
    }
    if program.blank.is_none() {
        all.retain(|action| {
            !["New", "Open…", "Save", "Save as…", "Save all", recovery::DISCARD].contains(&action.label())
        });
    }
    all
}

pub fn trailing<E>(program: Program, panels: Vec<(&'static str, &'static str)>) -> Vec<Action<E>> {
    let panels = panels.into_iter().skip(1).map(|(title, icon)| {
        Action::new("Window", title, icon, move |_, workspace| workspace.window.show_panel(title))
    });
    let fixed = [
        action("Window", "Reset the layout", icons::LAYOUT, |workspace| workspace.window.resets_layout = true).group(),
        action("Window", "Light theme", icons::SUN, toggle_theme)
            .checked(|_, workspace| workspace.services.prefs.is_light)
            .always()
            .group(),
        action("Window", "Larger interface", icons::MAGNIFYING_GLASS_PLUS, |workspace| zoom(workspace, 0.1))
            .key(CTRL, Key::Equals)
            .key(CTRL, Key::Plus)
            .key(CTRL_SHIFT, Key::Plus)
            .always(),
        action("Window", "Smaller interface", icons::MAGNIFYING_GLASS_MINUS, |workspace| zoom(workspace, -0.1))
            .key(CTRL, Key::Minus)
            .always(),
        action("Help", "Command palette", icons::COMMAND, |workspace| workspace.window.dialogs.push(Dialog::Palette))
            .key(CTRL, Key::P)
            .always()
            .while_typing(),
        action("Help", "Shortcuts", icons::KEYBOARD, |workspace| workspace.window.dialogs.push(Dialog::Shortcuts))
            .key(PLAIN, Key::F1)
            .always(),
        action("Help", "Show the log", icons::SCROLL, Workspace::show_log).always(),
        action("File", "Close", icons::X, Workspace::close).key(CTRL, Key::W).while_typing().group(),
        action("File", "Quit", icons::SIGN_OUT, Workspace::quit).key(CTRL, Key::Q).always().while_typing(),
    ];
    let tabs = [("Next tab", Key::PageDown, 1), ("Previous tab", Key::PageUp, -1)].map(|(label, key, steps)| {
        Action::new("Window", label, icons::TABS, move |_, workspace| workspace.step_tabs(steps))
            .key(CTRL, key)
            .while_typing()
            .when(|_, workspace| workspace.documents().count() > 1)
    });
    panels.chain(tabs.into_iter().filter(|_| program.blank.is_some())).chain(fixed).chain(qualities()).collect()
}

fn qualities<E>() -> [Action<E>; 4] {
    let all = [
        ("Quality: automatic", Quality::Automatic),
        ("Quality: low", Quality::Low),
        ("Quality: medium", Quality::Medium),
        ("Quality: high", Quality::High),
    ];
    all.map(|(label, quality)| {
        let action = Action::new("Window", label, icons::GAUGE, move |_, workspace: &mut Workspace| {
            workspace.services.renderer.quality = quality;
            workspace.services.set_setting("quality", &quality);
        });
        if quality == Quality::Automatic { action.group() } else { action }
            .checked(move |_, workspace| workspace.services.renderer.quality == quality)
    })
}

fn toggle_theme(workspace: &mut Workspace) {
    workspace.services.prefs.is_light ^= true;
    workspace.window.ctx.set_theme(Theme::from_dark_mode(!workspace.services.prefs.is_light));
}

fn zoom(workspace: &mut Workspace, change: f32) {
    workspace.services.prefs.zoom = (((workspace.services.prefs.zoom + change) * 10.0).round() / 10.0).clamp(0.5, 3.0);
    workspace.window.ctx.set_zoom_factor(workspace.services.prefs.zoom);
}
