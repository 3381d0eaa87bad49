//! Every clip in the project, by file, with the character's own first.

mod cutter;
pub mod edits;
mod fits;
mod listing;
pub mod menu;
pub mod missing;
mod rows;
mod scrubber;
mod selection;
mod settings;

use std::ops::Range;

use egui::{Key, Modifiers, Popup, Response, ScrollArea, Ui};
use engine_core::assets::AssetRef;
use shell::theme::ROW_HEIGHT;
use shell::{DraggedAssets, Workspace, icons, widgets};

use self::cutter::{Cutter, Outcome};
use self::fits::Fits;
use self::listing::{Line, Listing};
use self::selection::Selection;
use self::settings::{Request, SettingsPanel};
use crate::player::Player;
use crate::rig::{self, Rig};

pub const PANEL: &str = "panel.clips";
pub const SETTINGS_PANEL: &str = "panel.clip_settings";

#[derive(Default)]
pub struct ClipsPanel {
    search: String,
    listing: Listing,
    selection: Selection,
    fits: Fits,
    settings: SettingsPanel,
    /// It takes the place of the settings while a part is being cut.
    cutter: Option<Cutter>,
    /// Copies that have been asked for, and are selected once the project has them.
    awaited: Vec<AssetRef>,
    /// A line to bring into view.
    sought: Option<usize>,
}

impl ClipsPanel {
    pub fn selected(&self) -> Vec<AssetRef> {
        self.selection.shown(&self.listing)
    }

    pub fn has_selection(&self) -> bool {
        !self.selection.is_empty()
    }

    /// The selected clip that was pointed at last.
    pub fn cursor(&self) -> Option<&AssetRef> {
        self.selection.cursor.as_ref().filter(|clip| self.selection.contains(clip))
    }

    /// How many files have been read to see whether the character can play their clips.
    pub fn judged_files(&self) -> usize {
        self.fits.count()
    }

    pub fn select_all(&mut self) {
        self.selection.set(self.listing.shown().map(|(_, clip)| clip.clone()).collect());
    }

    pub fn select_when_there(&mut self, clips: Vec<AssetRef>) {
        self.awaited = clips;
    }

    pub fn deselect(&mut self, player: &mut Player) {
        self.selection.set(Vec::new());
        self.preview_cursor(player);
    }

    /// Plays the clip at the cursor alone or, if there is none, the graph again.
    pub fn preview_cursor(&self, player: &mut Player) {
        if player.solo.as_ref().map(|(clip, _)| clip) != self.cursor() {
            player.solo = self.cursor().map(|clip| (clip.clone(), 0.0));
            player.revision += 1;
        }
    }

    fn follow_project(&mut self, workspace: &Workspace, rig: &Rig, player: &mut Player) {
        let index = workspace.project.index();
        if !self.listing.update(&index, rig.graph.character.model.id, &self.search) {
            return;
        }
        if !self.awaited.is_empty() && self.awaited.iter().all(|clip| index.lacks(clip).is_none()) {
            self.sought = self.listing.line_of(&self.awaited[0]);
            self.selection.set(std::mem::take(&mut self.awaited));
            self.preview_cursor(player);
        } else if self.cursor().is_some_and(|clip| index.lacks(clip).is_some()) {
            self.deselect(player);
        }
    }

    /// The settings of the clip that plays alone, or of that of the selected state, node or sample.
    pub fn show_settings(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        self.follow_project(workspace, rig, player);
        if self.cutter.is_some() {
            return self.show_cutter(ui, workspace, player);
        }
        let in_graph = workspace.tab.selection.active().and_then(|id| rig::clip_of(&workspace.tab.document, id));
        let alone = player.solo.as_ref().map(|(clip, _)| clip.clone());
        match self.settings.show(ui, workspace, [alone, in_graph]) {
            Some(Request::Select(clips)) => self.select_when_there(clips),
            Some(Request::NewCut(clip)) => self.start_cutting(workspace, player, &clip),
            Some(Request::ChangeCut(clip)) => self.open_cutter(Cutter::for_cut(workspace, &clip), player),
            None => {}
        }
    }

    pub fn start_cutting(&mut self, workspace: &Workspace, player: &mut Player, clip: &AssetRef) {
        self.open_cutter(Cutter::for_new_part(workspace, clip), player);
    }

    fn open_cutter(&mut self, cutter: Option<Cutter>, player: &mut Player) {
        if let Some(cutter) = &cutter {
            cutter.start_playing(player);
        }
        self.cutter = cutter;
    }

    fn show_cutter(&mut self, ui: &mut Ui, workspace: &mut Workspace, player: &mut Player) {
        let Some(cutter) = &mut self.cutter else { return };
        let Some(outcome) = widgets::page(ui, |ui| cutter.show(ui, workspace, player)) else { return };
        self.cutter = None;
        match outcome {
            Outcome::Made(clip) => self.select_when_there(vec![clip]),
            Outcome::Back(clip) => player.play_alone(clip),
        }
    }

    /// Loops the part that is being cut. Cutting ends when the preview turns to something else.
    pub fn sync(&mut self, player: &mut Player) {
        if self.cutter.as_ref().is_some_and(|cutter| !cutter.loop_preview(player)) {
            self.cutter = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        let search_id = egui::Id::new("clip search");
        widgets::toolbar(ui, |ui| {
            widgets::search_box(ui, search_id, &mut self.search, "Search clips", ui.available_width())
        });
        self.follow_project(workspace, rig, player);
        if self.listing.lines.is_empty() {
            let text =
                if self.listing.groups.is_empty() { "Import a model that has clips." } else { "Nothing matches." };
            return widgets::empty_state(ui, icons::FILM_STRIP, text);
        }
        let is_searching = ui.memory(|memory| memory.has_focus(search_id));
        if (is_searching || workspace.window.has_keys(PANEL)) && !ui.ctx().any_popup_open() {
            self.take_arrows(ui, player);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, self.listing.lines.len(), |ui, lines| {
            self.scroll_to_sought(ui, lines.start);
            self.judge_files(workspace, rig, lines.clone());
            for line in lines {
                self.line(ui, workspace, player, line);
            }
        });
    }

    fn take_arrows(&mut self, ui: &Ui, player: &mut Player) {
        for (key, is_down) in [(Key::ArrowDown, true), (Key::ArrowUp, false)] {
            let shift = ui.input_mut(|input| input.consume_key(Modifiers::SHIFT, key));
            if !shift && !ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                continue;
            }
            ui.memory_mut(|memory| {
                memory.stop_text_input();
                memory.move_focus(egui::FocusDirection::None);
            });
            if let Some(line) = self.selection.next_line(&self.listing, is_down) {
                self.selection.point_at(&self.listing, line, Modifiers { shift, ..Modifiers::NONE });
                self.preview_cursor(player);
                self.sought = Some(line);
            }
        }
    }

    /// `first` is the line that `ui` starts with.
    fn scroll_to_sought(&mut self, ui: &Ui, first: usize) {
        if let Some(line) = self.sought.take() {
            let top = ui.max_rect().top() + (line as f32 - first as f32) * ROW_HEIGHT;
            ui.scroll_to_rect(egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT), None);
        }
    }

    fn judge_files(&mut self, workspace: &mut Workspace, rig: &Rig, lines: Range<usize>) {
        let file_on = |line: usize| match self.listing.lines[line] {
            Line::Heading { group, .. } => self.listing.groups[group].file,
            Line::Clip { group, clip } => Some(self.listing.groups[group].clips[clip].clip.id),
        };
        let mut files: Vec<_> = lines.filter_map(file_on).collect();
        files.dedup();
        self.fits.update(workspace, &rig.graph, files);
    }

    fn line(&mut self, ui: &mut Ui, workspace: &mut Workspace, player: &mut Player, line: usize) {
        match self.listing.lines[line] {
            Line::Heading { group: number, count } => {
                let group = &self.listing.groups[number];
                let is_open = self.listing.clip_on(line + 1).is_some();
                let response = rows::heading(ui, group, count, is_open, group.file.and_then(|file| self.fits.of(file)));
                if response.dragged() {
                    let clips = self.listing.matches_in(number, &self.search);
                    DraggedAssets::offer_parts(ui, &response, clips, icons::FILM_STRIP, &group.title);
                } else if response.clicked() {
                    self.listing.toggle_fold(number);
                    ui.request_repaint();
                }
            }
            Line::Clip { group, clip } => {
                let listed = &self.listing.groups[group].clips[clip];
                let response =
                    rows::clip(ui, listed, self.selection.contains(&listed.clip), self.fits.of(listed.clip.id));
                let clip = listed.clip.clone();
                self.respond(ui, &response, workspace, line, &clip);
                if response.clicked() {
                    self.click(ui, player, line, &clip);
                }
            }
        }
    }

    fn click(&mut self, ui: &Ui, player: &mut Player, line: usize, clip: &AssetRef) {
        let held = ui.input(|input| input.modifiers);
        let is_playing = player.solo.as_ref().is_some_and(|(solo, _)| solo == clip);
        if is_playing && held.is_none() && self.selection.is_only(clip) {
            return self.deselect(player);
        }
        self.selection.point_at(&self.listing, line, held);
        self.preview_cursor(player);
    }

    /// A drag or the menu is for all the selected clips, if it starts on one of them.
    fn respond(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace, line: usize, clip: &AssetRef) {
        if response.secondary_clicked() {
            if !self.selection.contains(clip) {
                self.selection.point_at(&self.listing, line, Modifiers::NONE);
            }
            self.selection.cursor = Some(clip.clone());
        }
        Popup::context_menu(response).show(|ui| menu::show(ui, workspace));
        if response.dragged() {
            let clips = if self.selection.contains(clip) { self.selected() } else { vec![clip.clone()] };
            let tag = match &clips[..] {
                [only] => workspace.asset_name(only),
                several => engine_core::text::counted(several.len(), "clip"),
            };
            DraggedAssets::offer_parts(ui, response, clips, icons::FILM_STRIP, &tag);
        }
    }
}
