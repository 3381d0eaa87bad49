//! The Retarget panel: how the character's skeleton is mapped to that of a clip from another file.

mod chains;
mod chooser;
mod export;
mod figure;
mod mannequin;
mod pair;
mod subject;
mod summary;

use authoring::search::Query;
use egui::{Align2, Button, Rect, Ui, UiBuilder, WidgetType, vec2};
use engine_core::assets::{AssetId, AssetKind, AssetRef};
use engine_core::document::RecordId;
use engine_core::{Diagnostic, Severity};
use shell::widgets::{self, Choice};
use shell::{ActionName, Workspace, icons, named, theme};

use self::chains::ChainTable;
use self::chooser::Chooser;
use self::pair::Pair;
use self::subject::Slot;
pub use self::subject::{MAPPED, Subject};
use crate::player::Player;
use crate::rig::{self, Rig};

pub const MAP_JOINTS: ActionName = named("map_joints", "Map the joints");
pub const SHOW_T_POSES: ActionName = named("show_t_poses", "Show the matched T-poses");
pub const EXPORT_CLIPS: ActionName = named("export_retargeted_clips", "Export retargeted clips…");

/// The share of the panel's width that the list of joints takes, and its limits in points.
const SIDE_SHARE: f32 = 0.31;
const SIDE_WIDTHS: [f32; 2] = [190.0, 320.0];
const STRIP_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct RetargetPanel {
    pub shows_t_poses: bool,
    /// A clip of the model that is mapped to the character.
    source: Option<AssetRef>,
    pair: Pair,
    /// The slot that a clicked joint goes to, and the model whose joints are listed.
    selected: Option<(AssetId, Slot)>,
    /// Whether chains are shown in place of the figures, once the user has chosen.
    shows_chains: Option<bool>,
    chooser: Chooser,
    table: ChainTable,
    /// The egui pass that last showed the panel.
    shown_in: Option<u64>,
    /// The record that was selected when the source was last chosen.
    seen_record: Option<RecordId>,
}

/// The clip from another file that a record plays. The record may be one of a graph that this one follows.
fn foreign_clip(rig: &Rig, record: RecordId) -> Option<AssetRef> {
    rig::clip_of(rig.graph.document()?, record).filter(|clip| clip.id != rig.graph.character.model.id)
}

/// Whether a problem is that of a clip which is there, but cannot be retargeted.
pub fn is_about_map(workspace: &Workspace, rig: &Rig, problem: &Diagnostic) -> bool {
    let is_own_error =
        problem.severity == Severity::Error && workspace.tab.document.path().is_none_or(|own| own == problem.path);
    if !is_own_error {
        return false;
    }
    let Some(clip) = problem.record.and_then(|record| foreign_clip(rig, record)) else { return false };
    let is_there = rig.model(clip.id).is_some_and(|model| model.clip(&clip).is_some());
    is_there && !rig.graph.model.nodes.is_empty() && rig.graph.clips().all(|(played, _)| *played != clip)
}

impl RetargetPanel {
    pub fn is_shown(&self, ctx: &egui::Context) -> bool {
        self.shown_in.is_some_and(|pass| pass + 1 >= ctx.cumulative_pass_nr())
    }

    /// Brings the panel forward, with the selected clip playing beside its source.
    pub fn open(&mut self, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        let selected = workspace.tab.selection.active().and_then(|record| foreign_clip(rig, record));
        let is_faulty = |clip: &AssetRef| rig.graph.clips().all(|(played, _)| played != clip);
        if let Some(clip) = selected.filter(|clip| player.solo.is_none() || is_faulty(clip)) {
            player.play_alone(clip);
        }
        self.selected = None;
        self.shows_chains = None;
        workspace.window.show_panel("panel.retarget");
    }

    /// The source is that of the clip that plays alone, or else of the one last selected, or else of any in the graph.
    fn choose_source(&mut self, workspace: &Workspace, rig: &Rig, player: &Player) {
        let is_foreign =
            |clip: &AssetRef| clip.id != rig.graph.character.model.id && workspace.catalog().entry(clip.id).is_some();
        let active = workspace.tab.selection.active();
        let newly_selected = if active == self.seen_record { None } else { active };
        self.seen_record = active;
        let alone = player.solo.as_ref().map(|(clip, _)| clip.clone());
        let candidates = [alone, newly_selected.and_then(|record| foreign_clip(rig, record)), self.source.take()];
        self.source = candidates.into_iter().flatten().find(is_foreign).or_else(|| {
            let faulty = rig.graph.problems.iter().find_map(|problem| foreign_clip(rig, problem.record?));
            let played = rig.graph.clips().map(|(clip, _)| clip.clone()).filter(is_foreign).min();
            faulty.filter(is_foreign).or(played)
        });
    }

    /// Has the preview show the source, unless it does.
    fn show_source(&self, player: &mut Player) {
        if let Some(source) = &self.source
            && player.solo.as_ref().is_none_or(|(clip, _)| clip.id != source.id)
        {
            player.play_alone(source.clone());
        }
    }

    pub fn toggle_t_poses(&mut self, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        self.shows_t_poses ^= true;
        if self.shows_t_poses {
            self.choose_source(workspace, rig, player);
            self.show_source(player);
            workspace.window.show_panel("panel.retarget");
        }
    }

    pub fn export(&mut self, workspace: &mut Workspace, rig: &Rig, player: &Player) {
        self.choose_source(workspace, rig, player);
        export::ask(workspace, rig, self.source.clone());
    }

    pub fn subject_of(&self, asset: AssetId) -> Option<&Subject> {
        self.pair.subject_of(asset)
    }

    /// The joints of `subject` that the preview lights up: the one pointed at in the list, or the selected slot's.
    pub fn lit_joints(&self, subject: &Subject) -> Vec<usize> {
        match (&self.selected, self.chooser.hovered) {
            (Some((asset, _)), Some(joint)) if *asset == subject.asset => vec![joint],
            (Some((_, slot)), _) => subject.run_of(slot),
            (None, _) => Vec::new(),
        }
    }

    /// A joint was clicked in the preview. It goes to the selected slot, or with none, its own bone is selected.
    pub fn take_joint(&mut self, workspace: &mut Workspace, asset: AssetId, node: usize) {
        let Some(subject) = self.pair.subject_of(asset) else { return };
        let slot = match self.selected.take() {
            Some((_, slot)) => {
                if subject.node(&slot) != Some(node) {
                    subject.assign(workspace, &slot, Some(node));
                }
                Some(slot)
            }
            None => subject.rig.bone_of(node).map(Slot::Bone),
        };
        self.selected = slot.map(|slot| (asset, slot));
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        if !self.is_shown(ui.ctx()) {
            // The viewport may have been drawn already.
            ui.request_repaint();
        }
        self.shown_in = Some(ui.ctx().cumulative_pass_nr());
        self.choose_source(workspace, rig, player);
        self.pair.update(workspace, rig, self.source.as_ref());
        if self.pair.character.is_none() {
            return widgets::empty_state(ui, icons::PERSON_ARMS_SPREAD, "Give the graph a character to see its bones.");
        }
        let by_chains = self.shows_chains.unwrap_or_else(|| self.pair.goes_by_chains());
        widgets::toolbar(ui, |ui| self.toolbar(ui, workspace, rig, player, by_chains));
        let rect = ui.available_rect_before_wrap();
        let side_width = (rect.width() * SIDE_SHARE).clamp(SIDE_WIDTHS[0], SIDE_WIDTHS[1]);
        let (main, side) = rect.split_left_right_at_x(rect.right() - side_width);
        ui.painter().rect_filled(main, 0.0, theme::palette(ui).field);
        let main_ui = &mut part_of(ui, main, "map");
        let clicked = if by_chains { self.show_chains(main_ui) } else { self.show_figures(main_ui, workspace) };
        let listed = self.show_side(&mut part_of(ui, side, "joints"), workspace, by_chains);
        if let Some(clicked) = clicked.or(listed) {
            // The map on show must not change while it is being corrected.
            self.shows_chains = Some(by_chains);
            self.selected = Some(clicked).filter(|clicked| self.selected.as_ref() != Some(clicked));
            self.show_source(player);
            ui.request_repaint();
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player, by_chains: bool) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (is_chains, glyph, label) in [(false, icons::PERSON, "Humanoid"), (true, icons::PAW_PRINT, "Chains")] {
            let button = ui.add(Button::selectable(by_chains == is_chains, (theme::icon(glyph), label)));
            widgets::name_widget(&button, WidgetType::Button, label);
            if button.clicked() {
                self.shows_chains = Some(is_chains);
                self.selected = None;
            }
        }
        ui.add_space(10.0);
        let name = self.source.as_ref().map_or("None".to_owned(), |clip| workspace.asset_name(&clip.id.into()));
        ui.weak("Source ");
        let field = ui.allocate_ui(vec2(170.0, theme::ROW_HEIGHT), |ui| {
            widgets::field_button(ui, icons::FILM_STRIP, &name, None)
        });
        widgets::name_widget(&field.inner, WidgetType::ComboBox, "Source of the clips");
        if let Some(clip) = widgets::picker(&field.inner, "Search models", |query| sources(workspace, rig, query)) {
            player.play_alone(clip);
            self.selected = None;
            self.shows_chains = None;
        }
        ui.add_space(10.0);
        let buttons = [
            (SHOW_T_POSES, icons::PERSON_ARMS_SPREAD, "T-poses", self.shows_t_poses),
            (EXPORT_CLIPS, icons::EXPORT, "Export clips…", false),
        ];
        for (action, glyph, label, is_on) in buttons {
            let button = ui.add_enabled(self.source.is_some(), Button::selectable(is_on, (theme::icon(glyph), label)));
            widgets::name_widget(&button, WidgetType::Button, action.label);
            if button.on_hover_text(action.label).clicked() {
                workspace.window.run(action.id);
            }
        }
    }

    fn show_figures(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Option<(AssetId, Slot)> {
        let rect = ui.max_rect();
        // A click beside the dots deselects.
        if ui.interact(rect, ui.id().with("backdrop"), egui::Sense::CLICK).clicked() {
            self.selected = None;
        }
        let (figures, legend) = rect.split_top_bottom_at_y(rect.bottom() - STRIP_HEIGHT);
        figure::paint_legend(ui, legend);
        let columns = <[Rect; 2]>::from(figures.split_left_right_at_fraction(0.5));
        if self.pair.source.is_none() {
            let text = if self.source.is_some() { "Loading…" } else { "No clip from another file is selected" };
            widgets::paint_text(ui, columns[1].shrink(8.0), Align2::CENTER_CENTER, text, theme::palette(ui).weak);
        }
        let (active, bone) = match &self.selected {
            Some((asset, Slot::Bone(bone))) => (Some(*asset), Some(*bone)),
            _ => (None, None),
        };
        let mut clicked = None;
        for ((role, subject), column) in self.pair.subjects().into_iter().zip(columns) {
            let (top, body) = column.shrink2(vec2(10.0, 4.0)).split_top_bottom_at_y(column.top() + STRIP_HEIGHT + 4.0);
            summary::heading(&mut part_of(ui, top, role), workspace, role, subject);
            if let Some(bone) = figure::show(ui, body, subject, role, bone, active == Some(subject.asset)) {
                clicked = Some((subject.asset, Slot::Bone(bone)));
            }
        }
        clicked
    }

    fn show_chains(&mut self, ui: &mut Ui) -> Option<(AssetId, Slot)> {
        widgets::page(ui, |ui| self.table.show(ui, &self.pair.subjects(), self.selected.as_ref()))
    }

    /// The joints to choose from, or with no slot selected a summary. Returns a slot that was clicked in that.
    fn show_side(&mut self, ui: &mut Ui, workspace: &mut Workspace, by_chains: bool) -> Option<(AssetId, Slot)> {
        let was_hovered = self.chooser.hovered.take();
        let selected = self.selected.as_ref().and_then(|(asset, slot)| Some((self.pair.subject_of(*asset)?, slot)));
        let Some((subject, slot)) = selected else {
            return widgets::page(ui, |ui| summary::show(ui, workspace, &self.pair, by_chains));
        };
        self.chooser.show(ui, workspace, subject, slot);
        if self.chooser.hovered != was_hovered {
            ui.request_repaint();
        }
        None
    }
}

fn part_of(ui: &mut Ui, rect: Rect, name: &str) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    part.shrink_clip_rect(rect);
    part
}

/// The first clip of each other model that has any.
fn sources(workspace: &Workspace, rig: &Rig, query: &Query) -> Vec<Choice<AssetRef>> {
    let index = workspace.project.index();
    let mut all = Vec::new();
    for entry in index.catalog.entries().filter(|entry| entry.id != rig.graph.character.model.id) {
        if let Some(first) = index.parts(&entry.path, "clip").next() {
            let value = AssetRef::part_of(entry.id, "clip", first);
            let label = AssetKind::title(&entry.path).to_owned();
            all.push(Choice { value, icon: icons::FILM_STRIP, label, detail: entry.path.clone() });
        }
    }
    Query::best(all, |choice| query.rank_in(&choice.label, &choice.detail))
}
