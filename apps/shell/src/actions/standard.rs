//! The actions that every editor has.

use egui::{Key, Theme};
use viewport::Quality;

use crate::keys::*;
use crate::ui::layout::Tab;
use crate::window::dialogs::{Dialog, Shortcuts};
use crate::window::panel_ids;
use crate::workspace::documents::recovery;
use crate::{Action, ActionName, Program, Workspace, icons, named};

fn action<E>(menu: &'static str, name: ActionName, icon: &'static str, run: fn(&mut Workspace)) -> Action<E> {
    Action::new(menu, name, icon, move |_, workspace| run(workspace))
}

/// Those that come before the editor's own in their menus.
pub fn leading<E>(program: Program) -> Vec<Action<E>> {
    let mut all = files(program);
    all.extend(history());
    all.extend(exports(program));
    if program.blank.is_none() {
        let for_documents = ["new", "open", "save", "save_as", "save_all", recovery::DISCARD];
        all.retain(|action| !for_documents.contains(&action.id()));
    }
    all
}

fn files<E>(program: Program) -> Vec<Action<E>> {
    vec![
        action("File", named("new", "New"), icons::FILE_PLUS, Workspace::new_document)
            .key(CTRL, Key::N)
            .always()
            .while_typing(),
        action("File", named("new_project", "New project…"), icons::FOLDER_PLUS, Workspace::new_project).always(),
        action("File", named("open", "Open…"), icons::FOLDER_OPEN, Workspace::pick_and_open)
            .key(CTRL, Key::O)
            .always()
            .while_typing(),
        action("File", named("open_project", "Open project…"), icons::FOLDERS, Workspace::pick_and_open_project)
            .key(if program.blank.is_some() { CTRL_SHIFT } else { CTRL }, Key::O)
            .always(),
        action("File", named("open_demo", "Open the demo"), icons::CASTLE_TURRET, Workspace::open_demo).always(),
        action("File", named("save", "Save"), icons::FLOPPY_DISK, |workspace| workspace.save(|_| ()))
            .key(CTRL, Key::S)
            .while_typing()
            .group(),
        action("File", named("save_as", "Save as…"), icons::FLOPPY_DISK_BACK, |workspace| workspace.save_as(|_| ()))
            .key(CTRL_SHIFT, Key::S)
            .while_typing(),
        action("File", named("save_all", "Save all"), icons::FLOPPY_DISK, |workspace| {
            workspace.save_all(0, Box::new(|_| ()))
        })
        .key(CTRL.plus(ALT), Key::S)
        .while_typing(),
        action(
            "File",
            named(recovery::DISCARD, "Discard recovered work"),
            icons::TRASH,
            Workspace::discard_recovered_work,
        )
        .when(|_, workspace| workspace.has_recovered_work()),
        action("File", named("import_files", "Import files…"), icons::DOWNLOAD_SIMPLE, |workspace| {
            workspace.pick_and_import(false)
        })
        .key(CTRL, Key::I)
        .group(),
        action("File", named("import_folder", "Import a folder…"), icons::FOLDER_SIMPLE_PLUS, |workspace| {
            workspace.pick_and_import(true)
        }),
    ]
}

fn history<E>() -> Vec<Action<E>> {
    vec![
        action("Edit", named("undo", "Undo"), icons::ARROW_U_UP_LEFT, |workspace| workspace.step_history(-1))
            .key(CTRL, Key::Z)
            .when(|_, workspace| workspace.step_label(-1).is_some()),
        action("Edit", named("redo", "Redo"), icons::ARROW_U_UP_RIGHT, |workspace| workspace.step_history(1))
            .key(CTRL_SHIFT, Key::Z)
            .key(CTRL, Key::Y)
            .when(|_, workspace| workspace.step_label(1).is_some()),
    ]
}

fn exports<E>(program: Program) -> Vec<Action<E>> {
    let mut all = Vec::new();
    let endings = program.kind().map_or(&[][..], authoring::export::endings);
    let formats = [
        (".glb", named("export_as_glb", "Export as GLB…")),
        (".gltf", named("export_as_gltf", "Export as glTF…")),
        (".json", named("export_as_json", "Export as JSON…")),
        (".map", named("export_as_map", "Export as Quake map…")),
    ];
    for (ending, name) in formats {
        if endings.contains(&ending) {
            all.push(Action::new("File", name, icons::EXPORT, move |_, workspace| workspace.export_as(ending)));
        }
    }
    if endings.contains(&".navmesh") {
        let name = named("export_navigation", "Export navigation…");
        all.push(action("File", name, icons::EXPORT, Workspace::export_navigation));
    }
    if endings.contains(&".map") {
        let name = named("scale_of_imported_maps", "Scale of imported maps…");
        all.push(action("File", name, icons::RULER, Workspace::choose_map_units));
    }
    if endings.contains(&".glb") {
        let choose = action(
            "File",
            named("engine_to_export_for", "Engine to export for…"),
            icons::SUN,
            Workspace::choose_engine,
        );
        all.push(choose.when(|_, workspace| workspace.project.watched.is_some()));
    }
    if !endings.is_empty() {
        all.push(
            action(
                "File",
                named("export_on_every_save", "Export on every save…"),
                icons::REPEAT,
                Workspace::toggle_export_on_save,
            )
            .checked(|_, workspace| workspace.export_on_save().is_some()),
        );
    }
    all
}

fn builds<E>() -> Vec<Action<E>> {
    let all = [
        action("Build", named("build_project", "Build project"), icons::PACKAGE, Workspace::build_project),
        action(
            "Build",
            named("build_project_into", "Build project into…"),
            icons::PACKAGE,
            Workspace::build_project_into,
        ),
        action(
            "Build",
            named("build_on_every_save", "Build on every save"),
            icons::REPEAT,
            Workspace::toggle_build_on_save,
        )
        .checked(|_, workspace| workspace.is_kept_built()),
        action("Build", named("generate_code", "Generate code…"), icons::CODE, Workspace::choose_code_language).group(),
    ];
    all.map(|action| action.when(|_, workspace| workspace.project.watched.is_some())).into()
}

/// Those that come after the editor's own in their menus.
pub fn trailing<E>(program: Program, panels: Vec<Tab>) -> Vec<Action<E>> {
    let mut all = builds();
    // The first panel cannot be closed, so it needs no action to show it.
    for tab in panels.into_iter().skip(1) {
        let name = named(tab.id, tab.title);
        let menu = if tab.id == panel_ids::SETTINGS { "File" } else { "Window" };
        all.push(Action::new(menu, name, tab.icon, move |_, workspace| workspace.window.show_panel(tab.id)));
    }
    if program.blank.is_some() {
        all.push(tab_step(named("next_tab", "Next tab"), Key::PageDown, 1));
        all.push(tab_step(named("previous_tab", "Previous tab"), Key::PageUp, -1));
    }
    all.extend(window_and_help());
    all.extend(qualities());
    all
}

fn tab_step<E>(name: ActionName, key: Key, steps: isize) -> Action<E> {
    Action::new("Window", name, icons::TABS, move |_, workspace| workspace.step_tabs(steps))
        .key(CTRL, key)
        .while_typing()
        .when(|_, workspace| workspace.documents().count() > 1)
}

fn window_and_help<E>() -> Vec<Action<E>> {
    vec![
        action("Window", named("reset_layout", "Reset the layout"), icons::LAYOUT, |workspace| {
            workspace.window.resets_layout = true
        })
        .group(),
        action("Window", named("light_theme", "Light theme"), icons::SUN, toggle_theme)
            .checked(|_, workspace| workspace.services.prefs.is_light)
            .always()
            .group(),
        action("Window", named("larger_interface", "Larger interface"), icons::MAGNIFYING_GLASS_PLUS, |workspace| {
            zoom(workspace, 0.1)
        })
        .key(CTRL, Key::Equals)
        .key(CTRL, Key::Plus)
        .always(),
        action("Window", named("smaller_interface", "Smaller interface"), icons::MAGNIFYING_GLASS_MINUS, |workspace| {
            zoom(workspace, -0.1)
        })
        .key(CTRL, Key::Minus)
        .always(),
        action("Help", named("command_palette", "Command palette"), icons::COMMAND, |workspace| {
            workspace.window.dialogs.push(Dialog::Palette)
        })
        .key(CTRL, Key::P)
        .always()
        .while_typing(),
        action("Help", named("shortcuts", "Keyboard shortcuts…"), icons::KEYBOARD, |workspace| {
            workspace.window.reread_key_file();
            workspace.window.dialogs.push(Dialog::Shortcuts(Shortcuts::default()));
        })
        .key(PLAIN, Key::F1)
        .always(),
        action("Help", named("show_log", "Show the log"), icons::SCROLL, Workspace::show_log).always(),
        action("File", named("close", "Close"), icons::X, Workspace::close).key(CTRL, Key::W).while_typing().group(),
        action("File", named("quit", "Quit"), icons::SIGN_OUT, Workspace::quit)
            .key(CTRL, Key::Q)
            .always()
            .while_typing(),
    ]
}

fn qualities<E>() -> [Action<E>; 4] {
    let all = [
        (named("quality_automatic", "Quality: automatic"), Quality::Automatic),
        (named("quality_low", "Quality: low"), Quality::Low),
        (named("quality_medium", "Quality: medium"), Quality::Medium),
        (named("quality_high", "Quality: high"), Quality::High),
    ];
    all.map(|(name, quality)| {
        let action = Action::new("Window", name, icons::GAUGE, move |_, workspace: &mut Workspace| {
            workspace.services.renderer.quality = quality;
            workspace.services.set_setting("quality", &quality);
        });
        let action = if quality == Quality::Automatic { action.group() } else { action };
        action.checked(move |_, workspace| workspace.services.renderer.quality == quality)
    })
}

fn toggle_theme(workspace: &mut Workspace) {
    workspace.services.prefs.is_light = !workspace.services.prefs.is_light;
    workspace.window.ctx.set_theme(Theme::from_dark_mode(!workspace.services.prefs.is_light));
}

fn zoom(workspace: &mut Workspace, change: f32) {
    let tenths = ((workspace.services.prefs.zoom + change) * 10.0).round();
    workspace.services.prefs.zoom = (tenths / 10.0).clamp(0.5, 3.0);
    workspace.window.ctx.set_zoom_factor(workspace.services.prefs.zoom);
}
