//! The joints of one model as a tree to search, from which the selected slot is filled.

use authoring::search::Query;
use egui::{Frame, Key, Margin, ScrollArea, Ui};
use engine_core::assets::AssetId;
use rustc_hash::{FxHashMap, FxHashSet};
use shell::theme::{self, ROW_HEIGHT};
use shell::widgets::{self, Row};
use shell::{Workspace, icons};

use super::subject::{Slot, Subject};

const INDENT: f32 = 10.0;
const MAX_INDENTS: usize = 8;

#[derive(Default)]
pub struct Chooser {
    /// The joint under the pointer, which the preview lights up.
    pub hovered: Option<usize>,
    search: String,
    /// What it was last shown for.
    shown: Option<(AssetId, Slot)>,
}

/// Each joint before those below it, with its indent. Only a fork indents, or a spine would leave the panel.
fn tree_of(subject: &Subject) -> Vec<(usize, usize)> {
    let joints: FxHashSet<_> = subject.rig.joints().iter().copied().collect();
    let mut children = FxHashMap::<Option<usize>, Vec<usize>>::default();
    for &joint in subject.rig.joints() {
        let parent = subject.model.nodes[joint].parent.filter(|parent| joints.contains(parent));
        children.entry(parent).or_default().push(joint);
    }
    let mut rows = Vec::new();
    let mut waiting: Vec<_> = children.remove(&None).into_iter().flatten().rev().map(|root| (root, 0, false)).collect();
    while let Some((joint, indent, starts_branch)) = waiting.pop() {
        rows.push((joint, indent));
        let below = children.remove(&Some(joint)).unwrap_or_default();
        let is_fork = below.len() > 1;
        let indent = indent + usize::from(is_fork || starts_branch);
        waiting.extend(below.into_iter().rev().map(|child| (child, indent, is_fork)));
    }
    rows
}

impl Chooser {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, subject: &Subject, slot: &Slot) {
        let wanted = Some((subject.asset, slot.clone()));
        let is_new = self.shown != wanted;
        if is_new {
            self.shown = wanted;
            self.search.clear();
        }
        let margin = Margin::symmetric(8, 4);
        let is_entered = Frame::new().inner_margin(margin).show(ui, |ui| self.head(ui, workspace, subject, slot)).inner;
        let query = Query::new(&self.search);
        let mut rows = tree_of(subject);
        if !query.is_empty() {
            let flat = rows.into_iter().map(|(joint, _)| (joint, 0));
            rows = Query::best(flat, |(joint, _)| query.rank(&subject.model.nodes[*joint].name));
        }
        let mut chosen = self.list(ui, subject, &rows, subject.node(slot), is_new);
        if is_entered && !query.is_empty() {
            chosen = rows.first().map(|(joint, _)| *joint);
        }
        if chosen.is_some() && chosen != subject.node(slot) {
            subject.assign(workspace, slot, chosen);
        }
    }

    /// Returns whether Enter was pressed in the search box.
    fn head(&mut self, ui: &mut Ui, workspace: &mut Workspace, subject: &Subject, slot: &Slot) -> bool {
        let status = subject.status(slot);
        ui.add(egui::Label::new(theme::bold(slot.label())).truncate());
        let words = format!("{}: {}", workspace.asset_name(&subject.asset.into()), status.words());
        ui.add(egui::Label::new(egui::RichText::new(words).color(status.color(ui))).truncate());
        ui.horizontal(|ui| {
            let can_clear = matches!(slot, Slot::Bone(_)) && subject.node(slot).is_some();
            let clear = ui.add_enabled_ui(can_clear, |ui| widgets::menu_button(ui, icons::PROHIBIT, "Clear")).inner;
            if clear.on_hover_text("This skeleton has no such bone").clicked() {
                subject.assign(workspace, slot, None);
            }
            let button = |ui: &mut Ui| widgets::menu_button(ui, icons::MAGIC_WAND, "Automatic");
            let reset = ui.add_enabled_ui(subject.is_corrected(slot), button).inner;
            if reset.on_hover_text("Forgets the correction").clicked() {
                subject.reset(workspace, slot);
            }
        });
        let id = egui::Id::new("joint search");
        let search = widgets::search_box(ui, id, &mut self.search, "Search joints", ui.available_width());
        search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Returns the joint that was clicked.
    fn list(
        &mut self,
        ui: &mut Ui,
        subject: &Subject,
        rows: &[(usize, usize)],
        current: Option<usize>,
        is_new: bool,
    ) -> Option<usize> {
        let mut area = ScrollArea::vertical().id_salt("joints").auto_shrink(false);
        if is_new && let Some(row) = rows.iter().position(|(joint, _)| Some(*joint) == current) {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            for &(joint, indent) in &rows[range] {
                let used_as = subject.use_of(joint);
                let row = Row {
                    detail: used_as.as_deref().unwrap_or_default(),
                    icon_color: used_as.as_ref().map(|_| super::subject::MAPPED),
                    indent: indent.min(MAX_INDENTS) as f32 * INDENT,
                    is_selected: current == Some(joint),
                    ..Row::new(icons::BONE, &subject.model.nodes[joint].name)
                };
                let response = row.show(ui);
                if response.hovered() {
                    self.hovered = Some(joint);
                }
                if response.clicked() {
                    clicked = Some(joint);
                }
            }
        });
        clicked
    }
}
