//! Choosing a part of a clip, which plays in a loop meanwhile, to be a clip of its own.

use egui::{Rangef, TextEdit, Ui, WidgetType};
use engine_core::assets::AssetRef;
use engine_core::model::{ClipCut, ModelSettings};
use engine_core::reflect::Hints;
use shell::widgets::{self, Number};
use shell::{Workspace, icons, theme};

use super::edits;
use super::scrubber::{self, Dragged};
use crate::panels::axis::View;
use crate::player::Player;

/// In seconds. An end of zero would mean the clip's own end, so a part is never empty.
const MIN_LENGTH: f32 = 1e-3;

pub struct Cutter {
    /// The clip that is scrubbed and played.
    take: AssetRef,
    duration: f32,
    /// The clip of the file that `take` is, or is cut from, and where in that it starts.
    source: String,
    offset: f32,
    /// In the time of `take`.
    part: Rangef,
    name: String,
    is_new: bool,
    /// The clip that the user came from.
    origin: AssetRef,
    view: View,
}

/// How cutting has ended.
pub enum Outcome {
    /// This clip is being made.
    Made(AssetRef),
    /// The user is back at the clip that they came from.
    Back(AssetRef),
}

/// The cut that makes or trims the clip of this name.
pub fn cut_of<'a>(settings: &'a ModelSettings, name: &str) -> Option<&'a ClipCut> {
    settings.cuts.iter().rfind(|cut| is_cut_of(cut, name))
}

pub fn is_cut_of(cut: &ClipCut, name: &str) -> bool {
    if cut.name.is_empty() { cut.clip == name } else { cut.name == name }
}

impl Cutter {
    /// All of the clip named `take`, which is in the same model as `origin`.
    fn over(workspace: &Workspace, origin: &AssetRef, take: &str) -> Option<Self> {
        let index = workspace.project.index();
        let (_, duration) = index.clips(&index.catalog.entry(origin.id)?.path).find(|(name, _)| *name == take)?;
        let settings = edits::settings_of(workspace, origin);
        let cut = cut_of(&settings, take);
        Some(Self {
            take: AssetRef::part_of(origin.id, "clip", take),
            duration,
            source: cut.map_or(take, |cut| &cut.clip).to_owned(),
            offset: cut.map_or(0.0, |cut| cut.start),
            part: Rangef::new(0.0, duration),
            name: String::new(),
            is_new: true,
            origin: origin.clone(),
            view: View::in_frames(),
        })
    }

    /// For a new part of `clip`. Cuts come before edits, so that of a copy is taken from its original.
    pub fn for_new_part(workspace: &Workspace, clip: &AssetRef) -> Option<Self> {
        let settings = edits::settings_of(workspace, clip);
        let lineage = std::iter::successors(Some(edits::name_of(clip)), |name| settings.original_of(name));
        Self::over(workspace, clip, lineage.take(settings.clip_edits.len() + 1).last()?)
    }

    /// For the cut that makes or trims `clip`.
    pub fn for_cut(workspace: &Workspace, clip: &AssetRef) -> Option<Self> {
        let settings = edits::settings_of(workspace, clip);
        let cut = cut_of(&settings, edits::name_of(clip))?;
        let whole = Self::over(workspace, clip, &cut.clip)?;
        let end = if cut.end > 0.0 { cut.end - whole.offset } else { whole.duration };
        let part = Rangef::new(whole.part.clamp(cut.start - whole.offset), whole.part.clamp(end));
        Some(Self { part, name: edits::name_of(clip).to_owned(), is_new: false, ..whole })
    }

    pub fn start_playing(&self, player: &mut Player) {
        self.show_time(player, self.part.min);
        player.is_playing = true;
    }

    /// Keeps the preview within the part while it plays. Returns false once it shows something else.
    pub fn loop_preview(&self, player: &mut Player) -> bool {
        let Some((_, time)) = player.solo.as_mut().filter(|(clip, _)| *clip == self.take) else { return false };
        if player.is_playing && !self.part.contains(*time) {
            let overshoot = (*time - self.part.max).max(0.0);
            *time = self.part.min + overshoot % self.part.span().max(MIN_LENGTH);
        }
        true
    }

    fn show_time(&self, player: &mut Player, time: f32) {
        player.solo = Some((self.take.clone(), time));
        player.revision += 1;
    }

    fn set_start(&mut self, player: &mut Player, time: f32) {
        self.part.min = time.min(self.part.max - MIN_LENGTH).max(0.0);
        self.show_time(player, self.part.min);
    }

    fn set_end(&mut self, player: &mut Player, time: f32) {
        self.part.max = time.max(self.part.min + MIN_LENGTH).min(self.duration);
        self.show_time(player, self.part.max);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, player: &mut Player) -> Option<Outcome> {
        let take = workspace.asset_name(&self.take);
        let title = if self.is_new { format!("A part of {take}") } else { format!("{}, cut from {take}", self.name) };
        ui.add(egui::Label::new(theme::bold(title)).truncate());
        let now = player.solo.as_ref().map_or(0.0, |(_, time)| time.min(self.duration));
        match scrubber::show(ui, &mut self.view, self.duration, self.part, now) {
            Some(Dragged::Start(time)) => self.set_start(player, time),
            Some(Dragged::End(time)) => self.set_end(player, time),
            Some(Dragged::Playhead(time)) => {
                player.is_playing = false;
                self.show_time(player, time);
            }
            None => {}
        }
        ui.horizontal(|ui| {
            let (glyph, name) =
                if player.is_playing { (icons::PAUSE, "Pause the part") } else { (icons::PLAY, "Loop the part") };
            if widgets::tool(ui, glyph, name, false).clicked() {
                player.is_playing = !player.is_playing;
            }
            let length = widgets::time_text(ui.ctx(), self.part.span());
            let now = widgets::time_text(ui.ctx(), widgets::snap_to_frame(ui.ctx(), now));
            ui.weak(format!("The part lasts {length}. Now at {now}"));
        });
        if let Some(time) = time_row(ui, "Start", self.part.min, now) {
            self.set_start(player, time);
        }
        if let Some(time) = time_row(ui, "End", self.part.max, now) {
            self.set_end(player, time);
        }
        let suggested = format!("{take} part");
        if self.is_new {
            ui.horizontal(|ui| {
                row_label(ui, "Name");
                let field = TextEdit::singleline(&mut self.name).hint_text(&suggested).desired_width(f32::INFINITY);
                widgets::name_widget(&ui.add(field), WidgetType::TextEdit, "Name of the part");
            });
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| self.buttons(ui, workspace, &suggested)).inner
    }

    fn buttons(&self, ui: &mut Ui, workspace: &mut Workspace, suggested: &str) -> Option<Outcome> {
        let is_accepted = ui.button(if self.is_new { "Make the clip" } else { "Save the cut" }).clicked();
        let is_cancelled = ui.button("Cancel").clicked();
        if is_accepted && self.is_new {
            return Some(Outcome::Made(self.add_cut(workspace, suggested)));
        }
        if is_accepted {
            self.change_cut(workspace);
        }
        (is_accepted || is_cancelled).then(|| Outcome::Back(self.origin.clone()))
    }

    fn cut_named(&self, name: String) -> ClipCut {
        ClipCut {
            clip: self.source.clone(),
            name,
            start: self.offset + self.part.min,
            end: self.offset + self.part.max,
        }
    }

    /// A name that is taken gets a number, as a cut would replace the clip that has it.
    fn add_cut(&self, workspace: &mut Workspace, suggested: &str) -> AssetRef {
        let wanted = if self.name.trim().is_empty() { suggested } else { self.name.trim() };
        let name = edits::names_in(workspace, self.take.id).next(wanted, "Clip");
        let made = AssetRef::part_of(self.take.id, "clip", &name);
        let cut = self.cut_named(name);
        workspace.change_import_settings("Cut a part", made.id, |settings: &mut ModelSettings| settings.cuts.push(cut));
        made
    }

    fn change_cut(&self, workspace: &mut Workspace) {
        let ClipCut { name, start, end, .. } = self.cut_named(self.name.clone());
        workspace.change_import_settings("Change a cut", self.take.id, move |settings: &mut ModelSettings| {
            if let Some(cut) = settings.cuts.iter_mut().rfind(|cut| is_cut_of(cut, &name)) {
                cut.start = start;
                cut.end = end;
            }
        });
    }
}

fn row_label(ui: &mut Ui, text: &str) {
    let (_, rect) = ui.allocate_space(egui::vec2(48.0, theme::ROW_HEIGHT));
    widgets::paint_text(ui, rect, egui::Align2::LEFT_CENTER, text, theme::palette(ui).weak);
}

/// Returns the time that was typed, dragged, or taken from the playhead at `now`.
fn time_row(ui: &mut Ui, name: &str, time: f32, now: f32) -> Option<f32> {
    let hints = Hints { min: Some(0.0), step: Some(0.01), unit: "s".into(), ..Hints::default() };
    let number = Number { name, value: time.into(), hints: &hints, is_whole: false, is_mixed: false, tint: None };
    let row = |ui: &mut Ui| {
        row_label(ui, name);
        let typed = number.show(ui, 90.0).map(|edit| edit.apply(edit.before) as f32);
        let takes_now = ui.button(format!("{name} here")).on_hover_text("At the time that is shown").clicked();
        ui.weak(format!("frame {}", widgets::number_text((time * widgets::frame_rate(ui.ctx())).into())));
        if takes_now { Some(widgets::snap_to_frame(ui.ctx(), now)) } else { typed }
    };
    ui.horizontal(row).inner
}
