//! One clip's events and sync markers.

use std::sync::Arc;

use egui::{Align2, FontId, Popup, Rect, Sense, Ui, pos2, vec2};
use engine_core::animation::components::{Clip, Cue, Timeline};
use engine_core::assets::{Asset, AssetRef};
use engine_core::model::{self, Model};
use shell::{Workspace, icons, theme, widgets};

use crate::actions::{DELETE_CUE, RENAME_CUE};
use crate::ops;
use crate::player::Player;
use crate::rig::{self, Rig};

const LANE: f32 = 34.0;
const NAME_WIDTH: f32 = 120.0;
/// Each lane's title, the noun and the first name of a cue in it.
const LANES: [(&str, &str, &str); 2] = [("Events", "event", "event"), ("Markers", "marker", "left")];

#[derive(Default)]
pub struct TimelinePanel {
    clip: Option<(AssetRef, Asset<Model>)>,
    /// The clip of the selection, when the panel was last shown.
    selected: Option<AssetRef>,
    /// The event or marker that the keys act on.
    chosen: Option<Slot>,
    /// Its name as typed so far, and whether the field has yet to take the keyboard.
    renaming: Option<(String, bool)>,
}

/// Where a cue is in its timeline.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
struct Slot {
    lane: usize,
    index: usize,
}

fn lane(timeline: &mut Timeline, number: usize) -> &mut Vec<Cue> {
    if number == 0 { &mut timeline.events } else { &mut timeline.markers }
}

/// The clip's length across the panel.
struct Track<'a> {
    clip: &'a AssetRef,
    rect: Rect,
    duration: f32,
}

impl Track<'_> {
    fn x(&self, time: f32) -> f32 {
        self.rect.left() + time / self.duration.max(1e-3) * self.rect.width()
    }

    fn place(&self, lane: usize, time: f32) -> egui::Pos2 {
        pos2(self.x(time.clamp(0.0, self.duration)), self.rect.top() + 20.0 + (lane as f32 + 0.5) * LANE)
    }

    fn time(&self, x: f32) -> f32 {
        (((x - self.rect.left()) / self.rect.width() * self.duration * 1e3).round() / 1e3).clamp(0.0, self.duration)
    }
}

impl TimelinePanel {
    fn cues(&self, workspace: &Workspace, number: usize) -> Vec<Cue> {
        let found = self.clip.as_ref().and_then(|(clip, _)| ops::timeline_of(&workspace.tab.document, clip));
        found.map(|(_, mut timeline)| std::mem::take(lane(&mut timeline, number))).unwrap_or_default()
    }

    pub fn chosen_cue(&self, workspace: &Workspace) -> Option<Cue> {
        let slot = self.chosen?;
        self.cues(workspace, slot.lane).get(slot.index).cloned()
    }

    pub fn start_renaming(&mut self, workspace: &Workspace) {
        self.renaming = self.chosen_cue(workspace).map(|cue| (cue.name, true));
    }

    pub fn delete(&mut self, workspace: &mut Workspace) {
        if let Some(slot) = self.chosen.take() {
            self.edit_lane(workspace, slot.lane, "Delete", |cues| _ = cues.remove(slot.index));
        }
    }

    /// Returns whether the edit was made.
    fn edit_lane(
        &self,
        workspace: &mut Workspace,
        number: usize,
        verb: &str,
        edit: impl FnOnce(&mut Vec<Cue>),
    ) -> bool {
        let Some((clip, _)) = &self.clip else { return false };
        let label = format!("{verb} {}", LANES[number].1);
        workspace.edit(&label, |tx| ops::edit_timeline(tx, clip, |it| edit(lane(it, number)))).is_some()
    }

    /// Adds a cue to a lane, and starts renaming it.
    fn add(&mut self, workspace: &mut Workspace, number: usize, time: f32) {
        let index = self.cues(workspace, number).len();
        if self.edit_lane(workspace, number, "Add", |cues| cues.push(Cue { name: LANES[number].2.to_owned(), time })) {
            self.chosen = Some(Slot { lane: number, index });
            self.start_renaming(workspace);
        }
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
        if wanted != shown || self.chosen_cue(workspace).is_none() {
            self.chosen = None;
            self.renaming = None;
        }
        self.clip = wanted.map(|clip| (clip.clone(), workspace.project.assets.load(clip.id)));
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        self.follow_selection(workspace, player);
        let clip = self.clip.clone();
        let Some((reference, source)) =
            clip.as_ref().and_then(|(clip, model)| Some((clip, model.get().filter(|it| it.clip(clip).is_some())?)))
        else {
            return widgets::empty_state(
                ui,
                icons::FLAG,
                "Select a clip, a sample or a state to give it events and markers.",
            );
        };
        let duration = source.clip(reference).map_or(0.0, |clip| clip.duration);
        let now = playhead(workspace, player, reference, duration);

        let area = ui.available_rect_before_wrap();
        let track = Track {
            clip: reference,
            duration,
            rect: Rect::from_min_size(area.min + vec2(76.0, 36.0), vec2(area.width() - 110.0, 22.0 + LANE * 2.0)),
        };
        widgets::toolbar(ui, |ui| {
            ui.label(theme::bold(workspace.asset_name(reference)));
            ui.weak(format!("{:.2} of {duration:.2} s", now.unwrap_or(0.0)));
            for (number, (_, noun, _)) in LANES.into_iter().enumerate() {
                if widgets::menu_button(ui, icons::PLUS, &format!("Add {noun}")).clicked() {
                    self.add(workspace, number, (now.unwrap_or(0.0) * 1e3).round() / 1e3);
                }
            }
            let footfalls = widgets::menu_button(ui, icons::FOOTPRINTS, "Suggest footfalls")
                .on_hover_text("A marker and a footstep event where each foot comes down");
            if footfalls.clicked()
                && let Some(clip) = rig.fitted_clip(&source, reference)
            {
                suggest(workspace, &rig.graph.model, &clip, reference);
            }
        });
        let response = ui.interact(track.rect, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
        self.scrub(&response, workspace, player, &track);
        paint_track(ui, &track);
        for number in 0..LANES.len() {
            for (index, cue) in self.cues(workspace, number).iter().enumerate() {
                self.cue(ui, workspace, player, &track, Slot { lane: number, index }, cue);
            }
        }
        self.name_field(ui, workspace, &track);
        if let Some(now) = now {
            ui.painter().vline(track.x(now), track.rect.y_range(), (1.5, theme::palette(ui).text));
        }
    }

    fn scrub(&mut self, response: &egui::Response, workspace: &mut Workspace, player: &mut Player, track: &Track) {
        widgets::name_widget(response, egui::WidgetType::Slider, "The clip's time");
        let Some(pointer) = response.interact_pointer_pos() else { return };
        show_frame(player, track, track.time(pointer.x));
        if response.double_clicked() && pointer.y > track.rect.top() + 22.0 {
            self.add(workspace, usize::from(pointer.y > track.rect.bottom() - LANE), track.time(pointer.x));
        } else if response.clicked() || response.dragged() {
            self.chosen = None;
        }
    }

    fn cue(&mut self, ui: &Ui, workspace: &mut Workspace, player: &mut Player, track: &Track, slot: Slot, cue: &Cue) {
        let colors = theme::palette(ui);
        let noun = LANES[slot.lane].1;
        let place = track.place(slot.lane, cue.time);
        let name = ui.painter().layout_no_wrap(cue.name.clone(), theme::text_font(), colors.text);
        let rect = Rect::from_min_size(place - vec2(10.0, 12.0), vec2(name.size().x + 25.0, 24.0));
        let response = ui.interact(rect, ui.id().with(slot), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Button, &format!("The {noun} {}", cue.name));
        if response.clicked() || response.secondary_clicked() || response.dragged() {
            self.chosen = Some(slot);
        }
        if response.double_clicked() {
            self.start_renaming(workspace);
        }
        if self.chosen == Some(slot) {
            ui.painter().rect_filled(rect, 4.0, theme::selection_fill(ui));
        }
        let radius = if response.hovered() { 7.0 } else { 5.5 };
        ui.painter().circle(place, radius, [colors.warning, colors.accent][slot.lane], (1.0, colors.field));
        ui.painter().galley(place + vec2(9.0, -name.size().y / 2.0), name, colors.text);
        if response.dragged()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            let time = track.time(pointer.x);
            workspace.gesture(response.id, &format!("Move {noun}"), |tx| {
                ops::edit_timeline(tx, track.clip, |timeline| {
                    if let Some(cue) = lane(timeline, slot.lane).get_mut(slot.index) {
                        cue.time = time;
                    }
                })
            });
            show_frame(player, track, time);
        }
        Popup::context_menu(&response).show(|ui| {
            workspace.menu_item(ui, RENAME_CUE.id);
            workspace.menu_item(ui, DELETE_CUE.id);
        });
    }

    fn name_field(&mut self, ui: &mut Ui, workspace: &mut Workspace, track: &Track) {
        let Some((mut name, mut is_new)) = self.renaming.take() else { return };
        let (Some(slot), Some(cue)) = (self.chosen, self.chosen_cue(workspace)) else { return };
        let place = track.place(slot.lane, cue.time);
        let left = (place.x + 9.0).min(ui.max_rect().right() - NAME_WIDTH);
        let rect = Rect::from_min_size(pos2(left, place.y - 11.0), vec2(NAME_WIDTH, 22.0));
        match widgets::rename_field(ui, rect, &mut name, &mut is_new) {
            None => self.renaming = Some((name, is_new)),
            Some(true) if !name.trim().is_empty() => {
                self.edit_lane(workspace, slot.lane, "Rename", |cues| cues[slot.index].name = name.trim().to_owned());
            }
            Some(_) => {}
        }
    }
}

fn suggest(workspace: &mut Workspace, character: &Arc<Model>, clip: &model::Clip, reference: &AssetRef) {
    let markers = authoring::footfalls::footfalls(character, clip);
    if markers.is_empty() {
        return workspace.window.warn("No joint named for a foot is lifted and put down in this clip");
    }
    let edit = |timeline: &mut Timeline| {
        timeline.events.retain(|event| event.name != "footstep");
        timeline.events.extend(markers.iter().map(|marker| Cue { name: "footstep".to_owned(), time: marker.time }));
        timeline.markers = markers;
    };
    workspace.edit("Suggest footfalls", |tx| ops::edit_timeline(tx, reference, edit));
}

fn show_frame(player: &mut Player, track: &Track, time: f32) {
    player.solo = Some((track.clip.clone(), time));
    player.is_playing = false;
    player.revision += 1;
}

fn paint_track(ui: &Ui, track: &Track) {
    let rect = track.rect;
    let colors = theme::palette(ui);
    for (number, (title, ..)) in LANES.into_iter().enumerate() {
        let band =
            Rect::from_min_size(rect.min + vec2(0.0, 22.0 + number as f32 * LANE), vec2(rect.width(), LANE - 3.0));
        ui.painter().rect_filled(band, 3.0, colors.field);
        ui.painter().text(
            band.left_center() - vec2(12.0, 0.0),
            Align2::RIGHT_CENTER,
            title,
            theme::text_font(),
            colors.weak,
        );
    }
    let step = [0.05, 0.1, 0.25, 0.5, 1.0, 5.0, 30.0]
        .into_iter()
        .find(|step| track.x(*step) - rect.left() > 48.0)
        .unwrap_or(track.duration);
    for time in (0..200).map(|tick| tick as f32 * step).take_while(|time| *time <= track.duration) {
        ui.painter().vline(track.x(time), rect.top() + 16.0..=rect.bottom() - 3.0, (1.0, colors.line));
        ui.painter().text(
            pos2(track.x(time), rect.top()),
            Align2::CENTER_TOP,
            widgets::number_text(time.into()),
            FontId::proportional(10.5),
            colors.weak,
        );
    }
}

/// The time in `clip` that the preview shows, if it plays that clip.
fn playhead(workspace: &Workspace, player: &Player, clip: &AssetRef, duration: f32) -> Option<f32> {
    if let Some((_, time)) = player.solo {
        return Some(if time > duration { time % duration.max(1e-3) } else { time });
    }
    let plays_clip = |id| workspace.tab.document.component::<Clip>(id).is_some_and(|node| node.clip == *clip);
    let (_, activity) = player.activity.iter().find(|(id, _)| plays_clip(**id))?;
    Some(activity.progress * duration)
}
