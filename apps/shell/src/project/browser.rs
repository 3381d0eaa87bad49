//! Where the user is among the project's files, and which are selected.

use std::collections::BTreeSet;

use authoring::project::{folder_of, is_within, joined, name_of};
use engine_core::assets::AssetKind;
use engine_core::text::counted;

use super::OpenProject;
use super::listing::{Items, Listing, Looks, Wanted, favourite_key};

#[derive(Default)]
pub struct Browser {
    pub wanted: Wanted,
    pub looks: Looks,
    pub listing: Listing,
    pub back: Vec<String>,
    pub forward: Vec<String>,
    pub open_folders: BTreeSet<String>,
    /// Assets by id, so that they stay favourites when they move; other files by path.
    pub favourites: BTreeSet<String>,
    pub selected: BTreeSet<String>,
    /// Where the keyboard is, and where a range starts.
    pub cursor: Option<String>,
    pub anchor: Option<String>,
    pub scrolls_to_cursor: bool,
    pub starts_search: bool,
    pub renaming: Option<Renaming>,
    /// The text last cut. Pasting that same text moves the files.
    pub cut: Option<String>,
}

pub struct Renaming {
    pub path: String,
    pub text: String,
    pub is_new: bool,
}

impl Browser {
    pub fn new(looks: Looks, favourites: BTreeSet<String>) -> Self {
        Self { looks, favourites, ..Self::default() }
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
        let items = counted(self.listing.items.len(), "item");
        match self.selected.len() {
            0 => format!("·  {items}"),
            selected => format!("·  {items}, {selected} selected"),
        }
    }

    pub fn listed(&self) -> Vec<String> {
        self.listing.items.iter().map(|item| item.path.clone()).collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.selected.iter().cloned().collect()
    }

    pub fn go_to(&mut self, folder: &str) {
        if folder != self.folder() {
            self.back.push(self.wanted.folder.clone());
            self.forward.clear();
        }
        self.arrive_at(folder.to_owned());
    }

    pub fn go_back(&mut self, is_back: bool) {
        let (from, to) =
            if is_back { (&mut self.back, &mut self.forward) } else { (&mut self.forward, &mut self.back) };
        if let Some(folder) = from.pop() {
            to.push(self.wanted.folder.clone());
            self.arrive_at(folder);
        }
    }

    /// Coming up out of a folder leaves the cursor on it.
    pub fn arrive_at(&mut self, folder: String) {
        let left = std::mem::replace(&mut self.wanted.folder, folder);
        self.wanted.search.clear();
        self.wanted.only_favourites = false;
        self.select(child_holding(&self.wanted.folder, &left));
        let mut above = self.wanted.folder.as_str();
        while !above.is_empty() {
            above = folder_of(above);
            self.open_folders.insert(above.to_owned());
        }
    }

    pub fn select(&mut self, paths: impl IntoIterator<Item = String>) {
        self.selected = paths.into_iter().collect();
        self.cursor = self.selected.first().cloned();
        self.anchor = self.cursor.clone();
        self.scrolls_to_cursor = true;
    }

    /// Selects those of the current folder's items that are, or hold, any of `paths`.
    pub fn select_holders_of(&mut self, paths: &[String]) {
        self.wanted = Wanted { folder: self.wanted.folder.clone(), ..Wanted::default() };
        self.select(paths.iter().filter_map(|path| child_holding(self.folder(), path)).collect::<Vec<_>>());
    }

    /// Moves the cursor as a click or an arrow key does.
    pub fn point_at(&mut self, path: &str, held: egui::Modifiers) {
        let position = |path: &str| self.listing.position(path);
        let ends = self.anchor.as_deref().and_then(position).zip(position(path));
        if held.shift
            && let Some((from, to)) = ends
        {
            let items = self.listing.items.range(from.min(to)..from.max(to) + 1);
            self.selected = items.map(|item| item.path.clone()).collect();
        } else {
            if !held.command {
                self.selected.clear();
            }
            if !self.selected.remove(path) {
                self.selected.insert(path.to_owned());
            }
            self.anchor = Some(path.to_owned());
        }
        self.cursor = Some(path.to_owned());
    }
}

/// The item directly inside `folder` that is, or holds, `path`.
fn child_holding(folder: &str, path: &str) -> Option<String> {
    let rest = path.strip_prefix(&joined(folder, "")).filter(|rest| !rest.is_empty() && is_within(path, folder))?;
    Some(joined(folder, rest.split('/').next()?))
}

impl OpenProject {
    /// Those selected in the asset panel.
    pub fn chosen_assets(&self) -> Vec<engine_core::assets::AssetRef> {
        self.browser.selected.iter().filter_map(|path| Some(self.catalog().at(path)?.id.into())).collect()
    }

    pub(crate) fn update_listing(&mut self) -> Items {
        let index = self.index();
        let browser = &mut self.browser;
        while !browser.folder().is_empty() && !index.files.contains_key(browser.folder()) {
            browser.wanted.folder = folder_of(browser.folder()).to_owned();
        }
        let faults = self.watched.as_ref().map(|project| &project.faults);
        let is_broken = |path: &str| faults.is_some_and(|faults| faults.contains_key(path));
        if browser.listing.update(&index, &browser.wanted, browser.looks, &browser.favourites, is_broken) {
            browser.selected.retain(|path| browser.listing.position(path).is_some());
            // The folders and the toolbar were drawn from the old listing.
            self.ctx.request_repaint();
        }
        browser.listing.items.clone()
    }

    pub(crate) fn folder_name(&self, path: &str) -> String {
        let project = || self.catalog().root().file_name().unwrap_or_default().to_string_lossy().into_owned();
        if path.is_empty() { project() } else { name_of(path).to_owned() }
    }

    pub(crate) fn are_favourites(&self) -> bool {
        let browser = &self.browser;
        let index = self.index();
        !browser.selected.is_empty()
            && browser.selected.iter().all(|path| browser.favourites.contains(&favourite_key(&index, path)))
    }

    /// The part of a name that is typed. An asset keeps its ending.
    pub(crate) fn typed_name<'a>(&self, path: &'a str) -> &'a str {
        if self.catalog().at(path).is_some() { AssetKind::title(path) } else { name_of(path) }
    }

    pub(crate) fn start_renaming(&mut self) {
        let start =
            |path: &str| Renaming { path: path.to_owned(), text: self.typed_name(path).to_owned(), is_new: true };
        self.browser.renaming = self.browser.focus().map(start);
        self.browser.scrolls_to_cursor = true;
    }
}
