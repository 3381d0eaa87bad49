//! A file dialog inside the window, for desktops that offer none.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Key, ScrollArea, TextEdit, Ui};
use engine_core::Diagnostic;
use engine_core::assets::AssetKind;

use super::file_request::{FileRequest, Picked, Purpose};
use super::{Outcome, default_button, footer};
use crate::icons;
use crate::theme::{self, ROW_HEIGHT, bold};
use crate::widgets::{self, Row};

pub struct FileBrowser<W> {
    request: FileRequest,
    then: Option<Picked<W>>,
    /// Whether each is a file, and its name. Folders sort first.
    listing: Vec<(bool, String)>,
    marked: BTreeSet<usize>,
    typed: String,
    complaint: String,
    selects_text: bool,
}

impl<W> FileBrowser<W> {
    pub fn new(request: FileRequest, then: Picked<W>) -> Self {
        let typed = if let Purpose::Save(name) = &request.purpose { name.clone() } else { String::new() };
        let start = request.folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")).to_owned();
        let mut browser = Self {
            request,
            then: Some(then),
            listing: Vec::new(),
            marked: BTreeSet::new(),
            typed,
            complaint: String::new(),
            selects_text: true,
        };
        browser.enter(&start);
        browser
    }

    fn enter(&mut self, folder: &Path) {
        let entries = match std::fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) => {
                self.complaint = Diagnostic::io(folder, "open")(error).to_string();
                return;
            }
        };
        self.listing.clear();
        for entry in entries.flatten() {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_file = !entry.path().is_dir();
            if !name.starts_with('.') && (!is_file || self.request.accepts(&name)) {
                self.listing.push((is_file, name));
            }
        }
        self.listing.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        self.request.folder = authoring::project::resolved(folder);
        self.marked.clear();
        self.complaint.clear();
        if !matches!(self.request.purpose, Purpose::Save(_)) {
            self.typed.clear();
        }
    }

    /// A path to save to goes to `confirm_replacing`, which decides whether the callback runs.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut W,
        project: Option<&Path>,
        confirm_replacing: fn(&mut W, PathBuf, Picked<W>),
    ) -> Outcome {
        ui.set_width(600.0);
        ui.label(bold(&self.request.title).size(15.0));
        self.places(ui, project);
        let frame = egui::Frame::new().fill(theme::palette(ui).field).corner_radius(4).inner_margin(4);
        let is_double_clicked = frame.show(ui, |ui| self.list(ui)).inner;

        let id = ui.id().with("name");
        widgets::keep_focus(ui, id, std::mem::take(&mut self.selects_text).then_some(&self.typed));
        let is_folder = self.request.purpose == Purpose::Folder;
        let hint = if is_folder { "A folder's name or path, or nothing for this folder" } else { "A name or a path" };
        let field = TextEdit::singleline(&mut self.typed).id(id).hint_text(hint).desired_width(f32::INFINITY).margin(5);
        if ui.add(field).changed() {
            self.marked.clear();
        }
        ui.colored_label(theme::palette(ui).error, &self.complaint);
        let verb = match self.request.purpose {
            Purpose::Save(_) => "Save",
            Purpose::Folder => "Choose",
            _ => "Open",
        };
        let (is_accepted, is_cancelled) =
            footer(ui, |ui| (ui.add(default_button(ui, verb)).clicked(), ui.button("Cancel").clicked()));
        let is_entered = ui.is_enabled() && ui.input(|input| input.key_pressed(Key::Enter));
        if (is_accepted || is_entered || is_double_clicked)
            && let Some(mut paths) = self.answer()
            && let Some(then) = self.then.take()
        {
            match self.request.purpose {
                Purpose::Save(_) => confirm_replacing(workspace, paths.remove(0), then),
                _ => then(workspace, paths),
            }
            return Outcome::Closed;
        }
        if is_cancelled { Outcome::Closed } else { Outcome::Open }
    }

    fn places(&mut self, ui: &mut Ui, project: Option<&Path>) {
        ui.horizontal(|ui| {
            let parent = self.request.folder.parent().map(Path::to_owned);
            for (glyph, tip, place) in [
                (icons::ARROW_UP, "Up", parent),
                (icons::HOUSE, "Home", dirs::home_dir()),
                (icons::FOLDER_STAR, "Project", project.map(Path::to_owned)),
            ] {
                if ui.add_enabled_ui(place.is_some(), |ui| widgets::tool(ui, glyph, tip, false)).inner.clicked()
                    && let Some(place) = &place
                {
                    self.enter(place);
                }
            }
            ui.add(egui::Label::new(self.request.folder.to_string_lossy()).truncate());
        });
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().content_rect().height() - 260.0).clamp(80.0, 340.0);
        let area = ScrollArea::vertical().id_salt(&self.request.folder).auto_shrink(false);
        let area = area.max_height(height).min_scrolled_height(height);
        area.show_rows(ui, ROW_HEIGHT, self.listing.len(), |ui, rows| {
            for index in rows {
                let (is_file, name) = &self.listing[index];
                let glyph =
                    if *is_file { AssetKind::of(name).map_or(icons::FILE, theme::kind_icon) } else { icons::FOLDER };
                let is_faint = *is_file && self.request.purpose == Purpose::Folder;
                let row = Row { is_selected: self.marked.contains(&index), is_faint, ..Row::new(glyph, name) };
                let response = row.show(ui);
                if response.clicked() && !is_faint && clicked.is_none() {
                    clicked = Some((index, response.double_clicked()));
                }
            }
        });
        let Some((index, is_double)) = clicked else { return false };
        let (is_file, name) = self.listing[index].clone();
        self.mark(index, ui.input(|input| input.modifiers));
        if is_double && !is_file {
            self.enter(&self.request.folder.join(name));
        } else if is_file || !matches!(self.request.purpose, Purpose::Save(_)) {
            self.typed = if self.marked.len() == 1 { name } else { String::new() };
        }
        is_double && is_file
    }

    /// Marks a clicked row. Where several files may be chosen, Shift adds a range and Ctrl toggles the row.
    fn mark(&mut self, index: usize, held: egui::Modifiers) {
        let takes_many = self.request.purpose == Purpose::OpenMany;
        match self.marked.first().copied() {
            Some(first) if takes_many && held.shift => self.marked.extend(first.min(index)..=first.max(index)),
            Some(_) if takes_many && held.command => {
                if !self.marked.remove(&index) {
                    self.marked.insert(index);
                }
            }
            _ => self.marked = BTreeSet::from([index]),
        }
    }

    /// What was chosen, unless the text only leads to another folder or to a complaint.
    fn answer(&mut self) -> Option<Vec<PathBuf>> {
        if self.marked.len() > 1 {
            return Some(self.marked.iter().map(|index| self.request.folder.join(&self.listing[*index].1)).collect());
        }
        let in_home = self.typed.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let path =
            authoring::project::resolved(&in_home.unwrap_or_else(|| self.request.folder.join(self.typed.trim())));
        match self.request.purpose {
            Purpose::Folder => return Some(vec![path]),
            Purpose::OpenMany if self.typed.trim().is_empty() => {
                self.complaint = "Select some files. For a whole folder, use File › Import a folder".into();
            }
            _ if path.is_dir() => {
                self.typed.clear();
                self.enter(&path);
            }
            Purpose::Save(_) => return Some(vec![self.request.completed(path)]),
            _ if path.is_file() => return Some(vec![path]),
            _ => self.complaint = format!("There is no file {}", path.display()),
        }
        None
    }
}
