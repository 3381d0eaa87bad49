//! One clip's events, sync markers and curves, along a ruler.

mod cues;
mod curves;
mod details;
mod items;
mod sheet;

use std::sync::Arc;

use egui::{Rangef, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use engine_core::animation::components::{Clip, Cue, EventCue, Timeline};
use engine_core::assets::{Asset, AssetRef};
use engine_core::model::Model;
use shell::{Workspace, icons, theme, widgets};

use self::sheet::{Choice, Sheet};
use super::axis::{Axis, View};
use crate::ops;
use crate::player::Player;
use crate::rig::{self, Rig};

const RULER_HEIGHT: f32 = 20.0;
const DETAILS_HEIGHT: f32 = 34.0;
/// Left of the ruler, for the lanes' titles.
const TITLE_WIDTH: f32 = 150.0;
/// Right of the ruler, for the scroll bar and for what lies on the last frame.
const END_MARGIN: f32 = 34.0;

#[derive(Default)]
pub struct TimelinePanel {
    clip: Option<(AssetRef, Asset<Model>)>,
    /// The clip of the selection, when the panel was last shown.
    selected: Option<AssetRef>,
    choice: Choice,
    view: View,
}

impl TimelinePanel {
    fn timeline(&self, workspace: &Workspace) -> Timeline {
        let found = self.clip.as_ref().and_then(|(clip, _)| ops::timeline_of(&workspace.tab.document, clip));
        found.map(|(_, timeline)| timeline).unwrap_or_default()
    }

    /// Whether an event, a marker, a curve or a key is chosen.
    pub fn has_choice(&self, workspace: &Workspace) -> bool {
        self.choice.item.is_some_and(|item| item.name_in(&self.timeline(workspace)).is_some())
    }

    pub fn start_renaming(&mut self, workspace: &Workspace) {
        let timeline = self.timeline(workspace);
        self.choice.start_renaming(&timeline);
    }

    pub fn delete(&mut self, workspace: &mut Workspace) {
        let Some((clip, _)) = &self.clip else { return };
        let Some(item) = self.choice.item.take() else { return };
        let label = format!("Delete {}", item.noun());
        workspace.edit(&label, |tx| ops::edit_timeline(tx, clip, |timeline| item.remove_from(timeline)));
    }

    /// Shows the clip that is played alone, or else the selected one, or else the one shown before.
    fn follow_selection(&mut self, workspace: &mut Workspace, player: &mut Player) {
        let shown = self.clip.as_ref().map(|(clip, _)| clip.clone());
        let selected = workspace.tab.selection.active().and_then(|id| rig::clip_of(&workspace.tab.document, id));
        let is_just_selected = std::mem::replace(&mut self.selected, selected.clone()) != selected;
        if is_just_selected && selected.is_some() && player.solo.is_some() {
            player.go_live();
        }
        let wanted = player.solo.as_ref().map(|(clip, _)| clip.clone()).or(selected).or(shown.clone());
        if wanted != shown {
            self.view.fit();
        }
        if wanted != shown || !self.has_choice(workspace) {
            self.choice = Choice::default();
        }
        self.clip = wanted.map(|clip| (clip.clone(), workspace.project.assets.load(clip.id)));
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        self.follow_selection(workspace, player);
        let Some((clip, source, duration)) = self.loaded_clip() else {
            let text = "Select a clip, a sample or a state to give it events, markers and curves.";
            return widgets::empty_state(ui, icons::FLAG, text);
        };
        let area = ui.available_rect_before_wrap();
        let across =
            Rangef::new(area.left() + TITLE_WIDTH, (area.right() - END_MARGIN).max(area.left() + TITLE_WIDTH + 40.0));
        let mut sheet = Sheet {
            timeline: self.timeline(workspace),
            now: playhead(workspace, player, &clip, duration),
            axis: Axis::new(ui, self.view, across, duration),
            clip: &clip,
            choice: &mut self.choice,
            workspace,
            player,
        };
        widgets::toolbar(ui, |ui| {
            toolbar(ui, &mut sheet, rig, &source);
            ui.separator();
            self.view.tools(ui, &sheet.axis, sheet.now);
        });

        let (rest, details) = ui.available_rect_before_wrap().split_top_bottom_at_y(area.bottom() - DETAILS_HEIGHT);
        let (ruler, lanes) = rest.split_top_bottom_at_y(rest.top() + RULER_HEIGHT);
        let readout = ruler.with_min_x(ruler.left() + 8.0).with_max_x(across.min);
        ui.new_child(UiBuilder::new().max_rect(readout)).weak(sheet.axis.readout(sheet.now.unwrap_or(0.0)));
        let ruler = Rect::from_x_y_ranges(across, ruler.y_range());
        let response = ui.interact(ruler, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Slider, "The clip's time");
        sheet.scrub(&response);
        sheet.axis.paint_ruler(ui, ruler);
        if lanes.is_positive() {
            ui.scope_builder(UiBuilder::new().id_salt("lanes").max_rect(lanes), |ui| show_lanes(ui, &mut sheet, rig));
        }
        if let Some(now) = sheet.now.filter(|now| across.contains(sheet.axis.x(*now))) {
            ui.painter().vline(sheet.axis.x(now), rest.y_range(), (1.5, theme::palette(ui).text));
        }
        self.view.navigate(ui, rest, &sheet.axis);
        let details_id = ("details", sheet.choice.item);
        ui.scope_builder(UiBuilder::new().id_salt(details_id).max_rect(details), |ui| {
            widgets::toolbar(ui, |ui| details::show(ui, &mut sheet));
        });
    }

    /// The clip that is shown, the model that holds it, and its duration.
    fn loaded_clip(&self) -> Option<(AssetRef, Arc<Model>, f32)> {
        let (clip, source) = self.clip.as_ref()?;
        let source = source.get()?;
        let duration = source.clip(clip)?.duration;
        Some((clip.clone(), source, duration))
    }
}

fn show_lanes(ui: &mut Ui, sheet: &mut Sheet, rig: &Rig) {
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 3.0);
        cues::show_events(ui, sheet);
        cues::show_markers(ui, sheet);
        curves::show(ui, sheet, &rig.graph);
    });
}

fn toolbar(ui: &mut Ui, sheet: &mut Sheet, rig: &Rig, source: &Arc<Model>) {
    let now = sheet.axis.snapped(sheet.now.unwrap_or(0.0));
    ui.scope(|ui| {
        ui.set_max_width(TITLE_WIDTH);
        ui.add(egui::Label::new(theme::bold(sheet.workspace.asset_name(sheet.clip))).truncate());
    });
    if widgets::menu_button(ui, icons::PLUS, "Add event").clicked() {
        sheet.add_event(now);
    }
    if widgets::menu_button(ui, icons::PLUS, "Add marker").clicked() {
        sheet.add_marker(now);
    }
    let curve = widgets::menu_button(ui, icons::PLUS, "Add curve");
    if curve.on_hover_text("A number that changes as the clip plays, for the game to read").clicked() {
        sheet.add_curve(None);
    }
    let footfalls = widgets::menu_button(ui, icons::FOOTPRINTS, "Suggest footfalls")
        .on_hover_text("A marker and a footstep event where each foot comes down");
    if footfalls.clicked()
        && let Some(clip) = rig.fitted_clip(source, sheet.clip)
    {
        suggest(sheet, authoring::footfalls::footfalls(&rig.graph.model, &clip));
    }
}

fn suggest(sheet: &mut Sheet, markers: Vec<Cue>) {
    if markers.is_empty() {
        return sheet.workspace.window.warn("No joint named for a foot is lifted and put down in this clip");
    }
    sheet.choice.item = None;
    sheet.edit("Suggest footfalls", |timeline: &mut Timeline| {
        timeline.events.retain(|event| event.name != "footstep");
        for marker in &markers {
            timeline.events.push(EventCue { name: "footstep".to_owned(), time: marker.time, ..EventCue::default() });
        }
        timeline.markers = markers;
    });
}

/// The time in `clip` that the preview shows, if it plays that clip.
fn playhead(workspace: &Workspace, player: &Player, clip: &AssetRef, duration: f32) -> Option<f32> {
    if let Some((_, time)) = player.solo {
        return Some(if time > duration { time % duration.max(1e-3) } else { time });
    }
    let plays_clip = |id| workspace.tab.document.component::<Clip>(id).is_some_and(|node| node.clip == *clip);
    let playing = player.activity.iter().filter(|(id, _)| plays_clip(**id));
    let (_, activity) = playing.max_by(|(_, a), (_, b)| a.weight.total_cmp(&b.weight))?;
    Some(activity.progress * duration)
}
