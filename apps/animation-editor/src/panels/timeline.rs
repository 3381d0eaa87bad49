//! One clip's events and sync markers.

use std::sync::Arc;

use egui::{Align2, FontId, Popup, PopupCloseBehavior, Rect, Sense, TextEdit, Ui, pos2, vec2};
use engine_core::animation::components::{Cue, Timeline};
use engine_core::assets::{Asset, AssetRef};
use engine_core::model::{self, Model};
use shell::{Workspace, icons, theme, widgets};

use crate::ops;
use crate::player::Player;
use crate::rig::{self, Rig};

const LANE: f32 = 34.0;
/// Each lane's title, the noun and the first name of a cue in it.
const LANES: [(&str, &str, &str); 2] = [("Events", "event", "event"), ("Markers", "marker", "left")];

#[derive(Default)]
pub struct TimelinePanel {
    clip: Option<(AssetRef, Asset<Model>)>,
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

    fn time(&self, x: f32) -> f32 {
        (((x - self.rect.left()) / self.rect.width() * self.duration * 1e3).round() / 1e3).clamp(0.0, self.duration)
    }

    fn add(&self, workspace: &mut Workspace, number: usize, time: f32) {
        let (_, noun, name) = LANES[number];
        workspace.edit(&format!("Add {noun}"), |tx| {
            ops::edit_timeline(tx, self.clip, |it| lane(it, number).push(Cue { name: name.to_owned(), time }))
        });
    }
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        let selected = workspace.selection.active().and_then(|id| rig::clip_of(&workspace.document, id));
        let wanted = player
            .solo
            .as_ref()
            .map(|(clip, _)| clip.clone())
            .or(selected)
            .or(self.clip.as_ref().map(|(clip, _)| clip.clone()));
        self.clip = wanted.map(|clip| (clip.clone(), workspace.assets.load(clip.id)));
        let Some((reference, source)) = self
            .clip
            .as_ref()
            .and_then(|(clip, model)| Some((clip, model.get().filter(|it| it.clip(clip).is_some())?)))
        else {
            return widgets::empty_state(
                ui,
                icons::FLAG,
                "Select a clip, a sample or a state to give it events and markers.",
            );
        };
        let duration = source.clip(reference).map_or(0.0, |clip| clip.duration);
        let playing = player.activity.iter().find(|(id, _)| {
            workspace
                .document
                .component::<engine_core::animation::components::Clip>(**id)
                .is_some_and(|it| it.clip == *reference)
        });
        let now = player
            .solo
            .as_ref()
            .map(|(_, time)| if *time > duration { time % duration.max(1e-3) } else { *time })
            .or(playing.map(|(_, it)| it.progress * duration));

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
                    track.add(workspace, number, (now.unwrap_or(0.0) * 1e3).round() / 1e3);
                }
            }
            if widgets::menu_button(ui, icons::FOOTPRINTS, "Suggest footfalls")
                .on_hover_text("A marker and a footstep event where each foot comes down")
                .clicked()
            {
                rig.fitted_clip(&source, reference)
                    .into_iter()
                    .for_each(|clip| suggest(workspace, &rig.graph.model, &clip, reference));
            }
        });
        scrub(ui, workspace, player, &track);
        let mut timeline = ops::timeline_of(&workspace.document, reference).map(|(_, it)| it).unwrap_or_default();
        for number in 0..LANES.len() {
            lane(&mut timeline, number)
                .iter()
                .enumerate()
                .for_each(|(index, it)| cue(ui, workspace, player, &track, (number, index), it));
        }
        now.map(|now| ui.painter().vline(track.x(now), track.rect.y_range(), (1.5, theme::palette(ui).text)));
    }
}

fn suggest(workspace: &mut Workspace, character: &Arc<Model>, clip: &model::Clip, reference: &AssetRef) {
    let markers = authoring::footfalls::footfalls(character, clip);
    if markers.is_empty() {
        return workspace.warn("No joint named for a foot is lifted and put down in this clip");
    }
    let edit = |it: &mut Timeline| {
        it.events.retain(|event| event.name != "footstep");
        it.events.extend(markers.iter().map(|marker| Cue { name: "footstep".to_owned(), time: marker.time }));
        it.markers = markers;
    };
    workspace.edit("Suggest footfalls", |tx| ops::edit_timeline(tx, reference, edit));
}

fn show_frame(player: &mut Player, track: &Track, time: f32) {
    (player.solo, player.is_playing, player.revision) = (Some((track.clip.clone(), time)), false, player.revision + 1);
}

fn scrub(ui: &mut Ui, workspace: &mut Workspace, player: &mut Player, track: &Track) {
    let (rect, colors, response) =
        (track.rect, theme::palette(ui), ui.interact(track.rect, ui.id().with("track"), Sense::CLICK | Sense::DRAG));
    widgets::name_widget(&response, egui::WidgetType::Slider, "The clip's time");
    if let Some(pointer) = response.interact_pointer_pos() {
        show_frame(player, track, track.time(pointer.x));
        if response.double_clicked() && pointer.y > rect.top() + 22.0 {
            track.add(workspace, usize::from(pointer.y > rect.bottom() - LANE), track.time(pointer.x));
        }
    }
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

fn cue(
    ui: &mut Ui,
    workspace: &mut Workspace,
    player: &mut Player,
    track: &Track,
    (number, index): (usize, usize),
    cue: &Cue,
) {
    let (colors, noun) = (theme::palette(ui), LANES[number].1);
    let place =
        pos2(track.x(cue.time.clamp(0.0, track.duration)), track.rect.top() + 20.0 + (number as f32 + 0.5) * LANE);
    let label =
        ui.painter().text(place + vec2(9.0, 0.0), Align2::LEFT_CENTER, &cue.name, theme::text_font(), colors.text);
    let response = ui.interact(
        label.union(Rect::from_center_size(place, vec2(16.0, 24.0))),
        ui.id().with((number, index)),
        Sense::CLICK | Sense::DRAG,
    );
    widgets::name_widget(&response, egui::WidgetType::Button, &format!("The {noun} {}", cue.name));
    ui.painter().circle(
        place,
        if response.hovered() { 7.0 } else { 5.5 },
        if number == 0 { colors.warning } else { colors.accent },
        (1.0, colors.field),
    );
    let change = |workspace: &mut Workspace, owner, verb: &str, edit: &dyn Fn(&mut Vec<Cue>)| {
        workspace.gesture(owner, &format!("{verb} {noun}"), |tx| {
            ops::edit_timeline(tx, track.clip, |it| edit(lane(it, number)))
        });
    };
    if let Some(time) =
        response.interact_pointer_pos().filter(|_| response.dragged()).map(|pointer| track.time(pointer.x))
    {
        change(workspace, response.id, "Move", &|all| all.get_mut(index).into_iter().for_each(|it| it.time = time));
        show_frame(player, track, time);
    }
    Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let (mut name, id) = (cue.name.clone(), response.id.with("name"));
        widgets::keep_focus(ui, id, response.clicked().then_some(&name));
        if ui.add(TextEdit::singleline(&mut name).id(id).desired_width(160.0)).changed() {
            change(workspace, id, "Rename", &|all| {
                all.get_mut(index).into_iter().for_each(|it| it.name.clone_from(&name))
            });
        }
        if widgets::menu_button(ui, icons::TRASH, &format!("Delete the {noun}")).clicked() {
            workspace.edit(&format!("Delete {noun}"), |tx| {
                ops::edit_timeline(tx, track.clip, |it| _ = lane(it, number).remove(index))
            });
            ui.close();
        } else if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            ui.close();
        }
    });
}
