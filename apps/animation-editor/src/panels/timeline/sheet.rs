//! What all parts of the panel share while it is drawn: the clip's timeline, and the ways to edit it.

use egui::{Align2, Id, Popup, Rect, Response, Sense, Ui, UiBuilder, Vec2, pos2, vec2};
use engine_core::animation::components::{Cue, CurveKey, EventCue, FloatCurve, Timeline};
use engine_core::assets::AssetRef;
use shell::{Workspace, theme, widgets};

use super::items::Item;
use crate::actions::{DELETE_CUE, RENAME_CUE};
use crate::ops;
use crate::panels::axis::Axis;
use crate::player::Player;

const NAME_WIDTH: f32 = 120.0;
/// How far left of the ruler a lane still draws, so that what lies on the first frame shows whole.
const OVERHANG: f32 = 10.0;

/// What the keys act on.
#[derive(Default)]
pub struct Choice {
    pub item: Option<Item>,
    /// Its name as typed so far, and whether the field has yet to take the keyboard.
    renaming: Option<(String, bool)>,
    /// The values that the chosen key's lane spans. They are held during a drag, which would otherwise chase them.
    pub held_values: Option<egui::Rangef>,
}

impl Choice {
    pub fn start_renaming(&mut self, timeline: &Timeline) {
        self.item = self.item.map(Item::named);
        self.renaming = self.item.and_then(|item| item.name_in(timeline)).map(|name| (name.to_owned(), true));
    }
}

pub struct Sheet<'a> {
    pub workspace: &'a mut Workspace,
    pub player: &'a mut Player,
    pub clip: &'a AssetRef,
    pub timeline: Timeline,
    pub axis: Axis,
    /// The time of the clip that the preview shows.
    pub now: Option<f32>,
    pub choice: &'a mut Choice,
}

/// One row of the panel.
pub struct Lane {
    /// Left of the ruler.
    pub title: Rect,
    /// Under the ruler.
    pub band: Rect,
    /// It is clipped to the band, and to what may hang over that.
    pub ui: Ui,
    /// The time and the height of a double click on the bare band.
    pub double_click: Option<(f32, f32)>,
}

/// How far the pointer has been dragged since it was pressed.
pub fn drag_of(response: &Response) -> Option<Vec2> {
    if !response.dragged_by(egui::PointerButton::Primary) {
        return None;
    }
    Some(response.interact_pointer_pos()? - response.ctx.input(|input| input.pointer.press_origin())?)
}

impl Sheet<'_> {
    /// One undo step. Returns whether it was made.
    pub fn edit(&mut self, label: &str, edit: impl FnOnce(&mut Timeline)) -> bool {
        let is_made = self.workspace.edit(label, |tx| ops::edit_timeline(tx, self.clip, edit)).is_some();
        self.reread();
        is_made
    }

    /// A drag or typing so far. `edit` starts from the timeline as it was when that began.
    pub fn gesture(&mut self, owner: Id, label: &str, edit: impl FnOnce(&mut Timeline)) {
        self.workspace.gesture(owner, label, |tx| ops::edit_timeline(tx, self.clip, edit));
        self.reread();
    }

    fn reread(&mut self) {
        let found = ops::timeline_of(&self.workspace.tab.document, self.clip);
        self.timeline = found.map(|(_, timeline)| timeline).unwrap_or_default();
    }

    /// Has the preview show the clip alone, at this time.
    pub fn show_frame(&mut self, time: f32) {
        self.player.solo = Some((self.clip.clone(), time));
        self.player.is_playing = false;
        self.player.revision += 1;
        self.now = Some(time);
    }

    /// Has the preview show the time of an item that has just been moved.
    pub fn show_frame_of(&mut self, item: Item) {
        if let Some(&mut time) = item.time_mut(&mut self.timeline) {
            self.show_frame(time.clamp(0.0, self.axis.duration));
        }
    }

    /// Shows the time under the pointer, while the primary button is held on `response`.
    pub fn scrub(&mut self, response: &Response) {
        let is_held = response.clicked() || response.ctx.input(|input| input.pointer.primary_down());
        if let Some(pointer) = response.interact_pointer_pos()
            && is_held
        {
            self.show_frame(self.axis.snapped(self.axis.time(pointer.x)));
        }
    }

    fn add(&mut self, item: Item, add: impl FnOnce(&mut Timeline)) -> bool {
        let is_added = self.edit(&format!("Add {}", item.noun()), add);
        if is_added {
            *self.choice = Choice { item: Some(item), ..Choice::default() };
        }
        is_added
    }

    fn add_and_name(&mut self, item: Item, add: impl FnOnce(&mut Timeline)) {
        if self.add(item, add) {
            self.choice.start_renaming(&self.timeline);
        }
    }

    pub fn add_event(&mut self, time: f32) {
        let event = EventCue { name: "event".to_owned(), time, ..EventCue::default() };
        self.add_and_name(Item::Event(self.timeline.events.len()), |timeline| timeline.events.push(event));
    }

    pub fn add_marker(&mut self, time: f32) {
        let marker = Cue { name: "left".to_owned(), time };
        self.add_and_name(Item::Marker(self.timeline.markers.len()), |timeline| timeline.markers.push(marker));
    }

    /// Adds a curve that is 1 throughout. Without a `name`, the user is asked for one.
    pub fn add_curve(&mut self, name: Option<&str>) {
        let item = Item::Curve(self.timeline.curves.len());
        let curve = FloatCurve {
            name: name.map_or_else(|| self.unused_curve_name(), str::to_owned),
            keys: vec![CurveKey { value: 1.0, ..CurveKey::default() }],
        };
        if self.add(item, |timeline| timeline.curves.push(curve)) && name.is_none() {
            self.choice.start_renaming(&self.timeline);
        }
    }

    fn has_curve(&self, name: &str) -> bool {
        self.timeline.curves.iter().any(|curve| curve.name == name)
    }

    fn unused_curve_name(&self) -> String {
        let mut name = "curve".to_owned();
        let mut number = 1;
        while self.has_curve(&name) {
            number += 1;
            name = format!("curve {number}");
        }
        name
    }

    /// The new key goes on as the one before it does. If there is a key at that time, it is chosen instead.
    pub fn add_key(&mut self, curve: usize, time: f32, value: f32) {
        let Some(FloatCurve { keys, .. }) = self.timeline.curves.get(curve) else { return };
        if let Some(key) = keys.iter().position(|key| key.time == time) {
            self.choice.item = Some(Item::Key { curve, key });
            return;
        }
        let before = keys.iter().filter(|key| key.time < time).max_by(|a, b| a.time.total_cmp(&b.time));
        let new = CurveKey { time, value, interpolation: before.map(|key| key.interpolation).unwrap_or_default() };
        let key = keys.iter().position(|key| key.time > time).unwrap_or(keys.len());
        self.add(Item::Key { curve, key }, |timeline| timeline.curves[curve].keys.insert(key, new));
    }

    /// Makes room for a lane, and paints its band. A press on that shows its time in the preview.
    pub fn lane(&mut self, ui: &mut Ui, name: &str, height: f32) -> Lane {
        let (id, row) = ui.allocate_space(vec2(ui.available_width(), height));
        let band = Rect::from_x_y_ranges(self.axis.across, row.y_range());
        let response = ui.interact(band, id.with("band"), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Slider, name);
        self.scrub(&response);
        let mut double_click = None;
        if response.double_clicked() {
            let pointer = response.interact_pointer_pos();
            double_click = pointer.map(|pointer| (self.axis.snapped(self.axis.time(pointer.x)), pointer.y));
        } else if response.clicked() || response.dragged_by(egui::PointerButton::Primary) {
            self.choice.item = None;
        }
        let colors = theme::palette(ui);
        ui.painter().rect_filled(band, 3.0, colors.field);
        self.axis.paint_grid(ui.painter(), band, colors.line);
        let drawn = row.with_min_x(band.left() - OVERHANG);
        let mut inner = ui.new_child(UiBuilder::new().id_salt(id).max_rect(drawn));
        inner.shrink_clip_rect(drawn);
        let title = row.with_min_x(row.left() + 8.0).with_max_x(drawn.left());
        Lane { title, band, ui: inner, double_click }
    }

    /// Lets the pointer choose an item at `rect`, and gives it a menu. `name` is for screen readers.
    pub fn interact(&mut self, ui: &Ui, rect: Rect, item: Item, name: &str) -> Response {
        let response = ui.interact(rect, ui.id().with(item), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Button, name);
        if response.clicked() || response.secondary_clicked() || response.dragged_by(egui::PointerButton::Primary) {
            self.choice.item = Some(item);
        }
        let has_name = item.named() == item;
        if response.double_clicked() && has_name {
            self.choice.start_renaming(&self.timeline);
        }
        Popup::context_menu(&response).show(|ui| {
            if has_name {
                self.workspace.menu_item(ui, RENAME_CUE.id);
            }
            self.workspace.menu_item(ui, DELETE_CUE.id);
        });
        response
    }

    /// If `item` is being renamed, shows the field for that with its left end near `place`.
    pub fn name_field(&mut self, ui: &mut Ui, item: Item, place: egui::Pos2) {
        if self.choice.item != Some(item) {
            return;
        }
        let Some((mut name, mut is_new)) = self.choice.renaming.take() else { return };
        let left = place.x.min(ui.max_rect().right() - NAME_WIDTH).max(ui.max_rect().left());
        let rect = Align2::LEFT_CENTER.anchor_size(pos2(left, place.y), vec2(NAME_WIDTH, 22.0));
        if is_new {
            ui.scroll_to_rect(rect.expand2(vec2(0.0, 20.0)), None);
        }
        match widgets::rename_field(ui, rect, &mut name, &mut is_new) {
            None => self.choice.renaming = Some((name, is_new)),
            Some(true) => self.rename(item, name.trim()),
            Some(false) => {}
        }
    }

    fn rename(&mut self, item: Item, name: &str) {
        if name.is_empty() || item.name_in(&self.timeline) == Some(name) {
            return;
        }
        if matches!(item, Item::Curve(_)) && self.has_curve(name) {
            return self.workspace.window.warn(format!("This clip has a curve named \"{name}\" already"));
        }
        self.edit(&format!("Rename {}", item.noun()), |timeline| {
            if let Some(old) = item.name_mut(timeline) {
                name.clone_into(old);
            }
        });
    }
}
