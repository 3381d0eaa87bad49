//! The asset panel: every file of the project. It is the whole of `quintet-assets`, and docked in each editor.

mod actions;
mod file_history;
mod item;
mod items;
mod listing;
mod operations;
mod toolbar;
mod tree;

use std::collections::BTreeSet;
use std::time::Duration;

pub use actions::actions;
use authoring::project::{folder_of, is_within, joined};
use egui::{Frame, Ui};
use engine_core::text::counted;
pub use items::moves_cursor;
pub use listing::{age_text, size_text};
use serde::{Deserialize, Serialize};

use self::file_history::FileHistory;
use self::listing::{Column, Items, Listing, Wanted};
use crate::Workspace;

pub const PANEL: &str = "Assets";
/// How long keys wait for a file that is being made or renamed.
const LONGEST_WAIT_FOR_A_FILE: Duration = Duration::from_secs(15);

/// How this user likes it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Looks {
    is_table: bool,
    tile: f32,
    sort: Column,
    is_descending: bool,
}

impl Default for Looks {
    fn default() -> Self {
        Self { is_table: false, tile: 76.0, sort: Column::Name, is_descending: false }
    }
}

#[derive(Default)]
pub struct Browser {
    wanted: Wanted,
    looks: Looks,
    listing: Listing,
    back: Vec<String>,
    forward: Vec<String>,
    open_folders: BTreeSet<String>,
    /// Assets by id, so that they stay favourites when they move; other files by path.
    favourites: BTreeSet<String>,
    selected: BTreeSet<String>,
    /// Where the keyboard is, and where a range starts.
    cursor: Option<String>,
    anchor: Option<String>,
    scrolls_to_cursor: bool,
    starts_search: bool,
    renaming: Option<Renaming>,
    /// The text last cut. Pasting that same text moves the files.
    cut: Option<String>,
    history: FileHistory,
}

struct Renaming {
    path: String,
    text: String,
    is_new: bool,
}

fn favourites_setting(workspace: &Workspace) -> String {
    format!("favourites in {}", workspace.catalog().root().display())
}

impl Browser {
    pub fn recalled(workspace: &Workspace) -> Self {
        let roomy = Looks {
            tile: if workspace.program.blank.is_none() { 112.0 } else { Looks::default().tile },
            ..Looks::default()
        };
        let looks = workspace.setting::<Option<Looks>>("browser").unwrap_or(roomy);
        Self { looks, favourites: workspace.setting(&favourites_setting(workspace)), ..Self::default() }
    }

    /// From the project's root.
    pub fn folder(&self) -> &str {
        &self.wanted.folder
    }

    /// The one file that the preview shows.
    pub fn focus(&self) -> Option<&str> {
        self.cursor.as_ref().filter(|path| self.selected.contains(*path)).or(self.selected.first()).map(String::as_str)
    }

    pub fn summary(&self) -> String {
        let selected = Some(self.selected.len()).filter(|count| *count > 0).map(|count| format!(", {count} selected"));
        format!("·  {}{}", counted(self.listing.items.len(), "item"), selected.unwrap_or_default())
    }

    pub fn listed(&self) -> Vec<String> {
        self.listing.items.iter().map(|item| item.path.clone()).collect()
    }

    fn paths(&self) -> Vec<String> {
        self.selected.iter().cloned().collect()
    }

    fn go_to(&mut self, folder: &str) {
        if folder != self.folder() {
            self.back.push(self.wanted.folder.clone());
            self.forward.clear();
        }
        self.arrive_at(folder.to_owned());
    }

    fn go_back(&mut self, is_back: bool) {
        let (from, to) =
            if is_back { (&mut self.back, &mut self.forward) } else { (&mut self.forward, &mut self.back) };
        if let Some(folder) = from.pop() {
            to.push(self.wanted.folder.clone());
            self.arrive_at(folder);
        }
    }

    /// Coming up out of a folder leaves the cursor on it.
    fn arrive_at(&mut self, folder: String) {
        let left = std::mem::replace(&mut self.wanted.folder, folder);
        (self.wanted.search, self.wanted.only_favourites) = (String::new(), false);
        self.select(child_holding(&self.wanted.folder, &left));
        let above = std::iter::successors(Some(self.wanted.folder.as_str()), |path| {
            (!path.is_empty()).then(|| folder_of(path))
        });
        self.open_folders.extend(above.skip(1).map(str::to_owned));
    }

    fn select(&mut self, paths: impl IntoIterator<Item = String>) {
        self.selected = paths.into_iter().collect();
        self.cursor = self.selected.first().cloned();
        (self.anchor, self.scrolls_to_cursor) = (self.cursor.clone(), true);
    }

    /// Selects those of the current folder's items that are, or hold, any of `paths`.
    pub fn select_holders_of(&mut self, paths: &[String]) {
        self.wanted = Wanted { folder: self.wanted.folder.clone(), ..Wanted::default() };
        self.select(paths.iter().filter_map(|path| child_holding(self.folder(), path)).collect::<Vec<_>>());
    }

    /// Moves the cursor as a click or an arrow key does.
    fn point_at(&mut self, path: &str, held: egui::Modifiers) {
        let position = |path: &str| self.listing.position(path);
        match self.anchor.as_deref().and_then(position).zip(position(path)).filter(|_| held.shift) {
            Some((from, to)) => {
                self.selected =
                    self.listing.items.range(from.min(to)..from.max(to) + 1).map(|item| item.path.clone()).collect();
            }
            None => {
                self.selected.retain(|_| held.command);
                if !self.selected.remove(path) {
                    self.selected.insert(path.to_owned());
                }
                self.anchor = Some(path.to_owned());
            }
        }
        self.cursor = Some(path.to_owned());
    }
}

fn child_holding(folder: &str, path: &str) -> Option<String> {
    let rest = path.strip_prefix(&joined(folder, "")).filter(|rest| !rest.is_empty() && is_within(path, folder))?;
    Some(joined(folder, rest.split('/').next()?))
}

impl Workspace {
    /// Those selected in the asset panel.
    pub fn chosen_assets(&self) -> Vec<engine_core::assets::AssetRef> {
        self.browser.selected.iter().filter_map(|path| Some(self.catalog().at(path)?.id.into())).collect()
    }

    /// Shows a file, selected, in its folder.
    pub fn reveal(&mut self, path: &str) {
        if self.index().files.contains_key(path) {
            self.browser.go_to(folder_of(path));
            self.browser.select_holders_of(&[path.to_owned()]);
            self.show_panel(PANEL);
        }
    }

    fn update_listing(&mut self) -> Items {
        let (index, browser) = (self.index(), &mut self.browser);
        while !browser.folder().is_empty() && !index.files.contains_key(browser.folder()) {
            browser.wanted.folder = folder_of(browser.folder()).to_owned();
        }
        let faults = self.project.as_ref().map(|project| &project.faults);
        let is_broken = |path: &str| faults.is_some_and(|faults| faults.contains_key(path));
        if browser.listing.update(&index, &browser.wanted, browser.looks, &browser.favourites, is_broken) {
            browser.selected.retain(|path| browser.listing.position(path).is_some());
            // The folders and the toolbar were drawn from the old listing.
            self.ctx.request_repaint();
        }
        browser.listing.items.clone()
    }
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.project.is_none() {
        return crate::widgets::empty_state(
            ui,
            crate::icons::FOLDER_DASHED,
            "This file is in no project, so it has no assets.",
        );
    }
    let looks = workspace.browser.looks;
    toolbar::show(ui, workspace);
    if ui.available_width() > 420.0 {
        let side = egui::Panel::left(ui.id().with("folders")).default_size(180.0).size_range(90.0..=400.0);
        side.frame(Frame::new()).show(ui, |ui| tree::show(ui, workspace));
    }
    let items = workspace.update_listing();
    items::show(ui, workspace, &items);
    if workspace.browser.looks != looks {
        workspace.set_setting("browser", &Some(workspace.browser.looks));
    }
}
