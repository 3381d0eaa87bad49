//! The Assets menu, and the menus of the right button.

use authoring::project::folder_of;
use egui::{Key, Ui};
use engine_core::assets::AssetKind;
use viewport::AssetPreview;

use crate::keys::*;
use crate::services::jobs::LONGEST_WAIT_FOR_A_FILE;
use crate::{Action, ActionName, Editor, Subject, Workspace, icons, named, theme};

const DOCUMENTS: [(ActionName, AssetKind); 5] = [
    (named("new_level", "New level"), AssetKind::Level),
    (named("new_material", "New material"), AssetKind::Material),
    (named("new_animation_graph", "New animation graph"), AssetKind::Graph),
    (named("new_font", "New font"), AssetKind::Font),
    (named("new_script", "New script"), AssetKind::Script),
];

const FROM_TEXTURES: ActionName = named("make_material_from_textures", "Make a material from textures");
const FONT_FROM: ActionName = named("make_font_from_it", "Make a font from it");
const GRAPH_FOR: ActionName = named("new_graph_for_it", "New animation graph for it");
const EXTRACT: ActionName = named("extract_models_materials", "Extract the model's materials");
const SAVE_PICTURE: ActionName = named("save_picture_of_file", "Save a picture of the file…");

fn action<E>(name: ActionName, icon: &'static str, run: impl Fn(&mut Workspace) + 'static) -> Action<E> {
    let run = move |_: &mut E, workspace: &mut Workspace| {
        workspace.window.show_panel(super::PANEL);
        workspace.window.give_keys_to(super::PANEL);
        run(workspace);
    };
    Action::new("Assets", name, icon, run).for_files().when(|_, workspace| workspace.project.watched.is_some())
}

fn on_files<E>(name: ActionName, icon: &'static str, run: fn(&mut Workspace)) -> Action<E> {
    action(name, icon, run)
        .acting_on(Subject::Files)
        .when(|_, workspace| !workspace.project.browser.selected.is_empty())
}

/// Makes a document of this kind, or a folder. What is typed next is its name.
fn create(workspace: &mut Workspace, kind: Option<AssetKind>) {
    workspace.create_file(kind);
    workspace.services.jobs.hold_keys_for(LONGEST_WAIT_FOR_A_FILE);
}

pub fn actions<E: Editor>() -> Vec<Action<E>> {
    let folder = action(named("new_folder", "New folder"), icons::FOLDER_PLUS, |this| create(this, None))
        .key(CTRL_SHIFT, Key::N);
    let documents =
        DOCUMENTS.map(|(name, kind)| action(name, theme::kind_icon(kind), move |this| create(this, Some(kind))));
    [folder].into_iter().chain(documents).chain(conversions()).chain(edits()).chain(navigation()).collect()
}

fn conversions<E>() -> Vec<Action<E>> {
    vec![
        action(FROM_TEXTURES, icons::MAGIC_WAND, |this| this.make_materials(this.project.browser.paths()))
            .when(|_, this| this.project.browser.selected.iter().any(|path| is_texture_or_folder(this, path))),
        action(SAVE_PICTURE, icons::IMAGE, Workspace::save_picture_of_file)
            .when(|_, this| focused_kind(this).is_some_and(AssetPreview::can_show)),
        action(FONT_FROM, icons::TEXT_AA, make_font)
            .when(|_, this| matches!(focused_kind(this), Some(AssetKind::Texture | AssetKind::Typeface))),
        action(GRAPH_FOR, theme::kind_icon(AssetKind::Graph), Workspace::make_graph_for_focused_model)
            .when(|_, this| is_focused_file_rigged(this)),
        action(EXTRACT, icons::EXPORT, extract_materials).when(|_, this| focused_kind(this) == Some(AssetKind::Model)),
    ]
}

fn focused_kind(workspace: &Workspace) -> Option<AssetKind> {
    workspace.project.browser.focus().and_then(AssetKind::of)
}

fn is_focused_file_rigged(workspace: &Workspace) -> bool {
    workspace.project.browser.focus().is_some_and(|path| workspace.project.index().is_rigged(path))
}

fn is_texture_or_folder(workspace: &Workspace, path: &str) -> bool {
    match AssetKind::of(path) {
        Some(kind) => kind == AssetKind::Texture,
        None => workspace.project.index().files.get(path).is_some_and(|file| file.is_folder),
    }
}

fn make_font(workspace: &mut Workspace) {
    if let Some(path) = workspace.project.browser.focus() {
        let file = workspace.project.index().file(path);
        workspace.open_as(AssetKind::Font, file);
    }
}

fn extract_materials(workspace: &mut Workspace) {
    let entries = workspace.project.browser.selected.iter().filter_map(|path| workspace.catalog().at(path));
    let models: Vec<_> = entries.filter(|entry| entry.kind == AssetKind::Model).map(|entry| entry.id).collect();
    workspace.extract_materials(models);
}

fn edits<E>() -> Vec<Action<E>> {
    vec![
        on_files(named("open_file", "Open the file"), icons::ARROW_SQUARE_OUT, Workspace::open_focused_file)
            .key(PLAIN, Key::Enter)
            .group(),
        on_files(named("rename_file", "Rename the file"), icons::PENCIL_SIMPLE, |this| this.project.start_renaming())
            .key(PLAIN, Key::F2),
        on_files(named("duplicate_files", "Duplicate files"), icons::COPY_SIMPLE, Workspace::duplicate_files)
            .key(CTRL, Key::D),
        on_files(named("move_files_to", "Move files to…"), icons::ARROW_BEND_UP_RIGHT, Workspace::pick_folder_and_move)
            .key(CTRL, Key::M),
        on_files(named("delete_files", "Delete files"), icons::TRASH, Workspace::delete_files).key(PLAIN, Key::Delete),
        on_files(named("favourite", "Favourite"), icons::STAR, Workspace::toggle_favourites)
            .key(CTRL, Key::B)
            .checked(|_, this| this.project.are_favourites()),
        on_files(named("cut_files", "Cut files"), icons::SCISSORS, |this| this.copy_files(true))
            .key(CTRL, Key::X)
            .group(),
        on_files(named("copy_files", "Copy files"), icons::COPY, |this| this.copy_files(false)).key(CTRL, Key::C),
        action(named("paste_files", "Paste files"), icons::CLIPBOARD, Workspace::paste_files).key(CTRL, Key::V),
        action(named("select_all_files", "Select all files"), icons::SELECTION_ALL, |this| {
            this.project.browser.selected = this.project.browser.listed().into_iter().collect();
        })
        .key(CTRL, Key::A),
        action(named("clear_search_or_selection", "Clear the search or selection"), icons::SELECTION_SLASH, |this| {
            let browser = &mut this.project.browser;
            if browser.wanted.search.is_empty() {
                browser.selected.clear();
            } else {
                browser.wanted.search.clear();
            }
        })
        .key(PLAIN, Key::Escape),
    ]
}

fn navigation<E>() -> Vec<Action<E>> {
    vec![
        action(named("find_asset", "Find an asset"), icons::MAGNIFYING_GLASS, |this| {
            this.project.browser.starts_search = true
        })
        .key(CTRL, Key::F)
        .group(),
        action(named("back", "Back"), icons::ARROW_LEFT, |this| this.project.browser.go_back(true))
            .key(ALT, Key::ArrowLeft)
            .when(|_, this| !this.project.browser.back.is_empty()),
        action(named("forward", "Forward"), icons::ARROW_RIGHT, |this| this.project.browser.go_back(false))
            .key(ALT, Key::ArrowRight)
            .when(|_, this| !this.project.browser.forward.is_empty()),
        action(named("up_folder", "Up a folder"), icons::ARROW_UP, |this| {
            let folder = this.project.browser.wanted.folder.clone();
            this.project.browser.go_to(folder_of(&folder));
        })
        .key(PLAIN, Key::Backspace)
        .key(ALT, Key::ArrowUp)
        .when(|_, this| !this.project.browser.folder().is_empty()),
        on_files(named("show_in_its_folder", "Show in its folder"), icons::FOLDER_OPEN, |this| {
            if let Some(path) = this.project.browser.focus().map(str::to_owned) {
                this.reveal(&path);
            }
        }),
        action(named("show_in_file_manager", "Show in the file manager"), icons::DESKTOP, |this| {
            let folder = this.project.browser.focus().map_or(this.project.browser.folder(), folder_of);
            this.open_in_system(&this.project.index().file(folder));
        }),
        action(named("restore_from_trash", "Restore from the trash…"), icons::RECYCLE, Workspace::pick_and_restore)
            .group(),
        action(named("empty_trash", "Empty the trash…"), icons::TRASH_SIMPLE, Workspace::empty_trash),
    ]
}

/// The menu items of these actions, with a line between groups.
fn groups(ui: &mut Ui, workspace: &mut Workspace, groups: &[&[&'static str]]) {
    ui.set_min_width(220.0);
    for (index, ids) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for id in *ids {
            workspace.menu_item(ui, id);
        }
    }
}

pub fn creation_menu(ui: &mut Ui, workspace: &mut Workspace) {
    groups(ui, workspace, &[&["new_folder"], &DOCUMENTS.map(|(name, _)| name.id), &["import_files", "import_folder"]]);
}

pub fn background_menu(ui: &mut Ui, workspace: &mut Workspace) {
    creation_menu(ui, workspace);
    ui.separator();
    groups(ui, workspace, &[&["paste_files", "select_all_files", "show_in_file_manager"]]);
}

pub fn item_menu(ui: &mut Ui, workspace: &mut Workspace) {
    let conversions: &[_] = match focused_kind(workspace) {
        Some(AssetKind::Model) if is_focused_file_rigged(workspace) => &[GRAPH_FOR.id, EXTRACT.id],
        Some(AssetKind::Model) => &[EXTRACT.id],
        Some(AssetKind::Texture) => &[FROM_TEXTURES.id, FONT_FROM.id],
        Some(AssetKind::Typeface) => &[FONT_FROM.id],
        Some(_) => &[],
        None => &[FROM_TEXTURES.id],
    };
    groups(
        ui,
        workspace,
        &[
            &[&["open_file", "favourite"], conversions].concat(),
            &["cut_files", "copy_files", "paste_files"],
            &["rename_file", "duplicate_files", "move_files_to", "delete_files"],
            &["show_in_its_folder", "show_in_file_manager"],
        ],
    );
}
