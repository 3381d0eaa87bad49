//! A lane for each curve, with its keys and its present value.

use egui::{Align2, FontId, Rangef, Rect, Shape, Ui, UiBuilder, pos2, vec2};
use engine_core::animation::components::{CurveKey, FloatCurve, Interpolation};
use engine_core::animation::{BakedCurve, Graph};
use shell::widgets::{self, number_text};
use shell::{icons, theme};

use super::items::Item;
use super::sheet::{Lane, Sheet, drag_of};

const HEIGHT: f32 = 58.0;
/// Above and below the values of a lane, so that its keys show whole.
const PADDING: f32 = 8.0;
const TITLE_ROW: f32 = 24.0;
/// A drag that strays no more than this many points along one axis leaves that number alone.
const DEAD_ZONE: f32 = 3.0;

/// Values up a lane.
#[derive(Clone, Copy)]
struct Scale {
    values: Rangef,
    heights: Rangef,
}

impl Scale {
    fn y(self, value: f32) -> f32 {
        self.heights.max - (value - self.values.min) / self.values.span() * self.heights.span()
    }

    fn value(self, y: f32) -> f32 {
        self.values.min + (self.heights.max - y) / self.heights.span() * self.values.span()
    }

    /// To about a hundredth of the lane, in round numbers.
    fn rounded(self, value: f32) -> f32 {
        let steps = 10_f64.powf(2.0 - f64::from(self.values.span()).log10().floor());
        ((f64::from(value) * steps).round() / steps) as f32 + 0.0
    }
}

/// From 0 to 1, and as far beyond as the keys go.
fn values_of(curve: &BakedCurve) -> Rangef {
    let values = curve.keys().iter().map(|key| key.value);
    Rangef::new(values.clone().fold(0.0, f32::min), values.fold(1.0, f32::max))
}

pub fn show(ui: &mut Ui, sheet: &mut Sheet, graph: &Graph) {
    if !ui.input(|input| input.pointer.primary_down()) {
        sheet.choice.held_values = None;
    }
    for (index, curve) in sheet.timeline.curves.clone().iter().enumerate() {
        show_curve(ui, sheet, index, curve);
    }
    for name in graph.curve_names() {
        if sheet.timeline.curves.iter().all(|curve| curve.name != *name) {
            show_other_clips_curve(ui, sheet, name);
        }
    }
}

fn show_curve(ui: &mut Ui, sheet: &mut Sheet, index: usize, curve: &FloatCurve) {
    let baked = BakedCurve::new(&curve.keys);
    let lane = sheet.lane(ui, &format!("The lane of {}", curve.name), HEIGHT);
    let is_chosen = sheet.choice.item.map(Item::named) == Some(Item::Curve(index));
    let held = if is_chosen { sheet.choice.held_values } else { None };
    let scale = Scale { values: held.unwrap_or(values_of(&baked)), heights: lane.band.y_range().shrink(PADDING) };
    if ui.is_rect_visible(lane.band) {
        paint_curve(&lane, sheet, &baked, scale);
    }
    for (key, settings) in curve.keys.iter().enumerate().filter(|(_, key)| key.is_finite()) {
        let name = format!("Key {} of {}", key + 1, curve.name);
        show_key(&lane.ui, sheet, Item::Key { curve: index, key }, *settings, &name, scale);
    }
    if let Some((time, y)) = lane.double_click {
        let on_curve = baked.value_at(time);
        let value = if (scale.y(on_curve) - y).abs() <= DEAD_ZONE { on_curve } else { scale.value(y) };
        sheet.add_key(index, time, scale.rounded(value));
    }
    show_title(ui, sheet, lane.title, index, &curve.name, &baked);
}

fn show_title(ui: &mut Ui, sheet: &mut Sheet, title: Rect, index: usize, name: &str, curve: &BakedCurve) {
    let item = Item::Curve(index);
    let (name_row, value_row) = title.split_top_bottom_at_y(title.top() + TITLE_ROW);
    sheet.interact(ui, name_row, item, &format!("The curve {name}"));
    if sheet.choice.item == Some(item) {
        ui.painter().rect_filled(name_row.with_min_x(name_row.left() - 4.0), 4.0, theme::selection_fill(ui));
    }
    widgets::paint_text(ui, name_row, Align2::LEFT_CENTER, name, theme::palette(ui).text);
    // While the graph plays, the value is the one that a game would read.
    let value = if sheet.player.solo.is_some() {
        sheet.now.map(|now| curve.value_at(now))
    } else {
        sheet.player.shown().curve(name)
    };
    if value_and_button(ui, value_row, name, value, &format!("Add a key to {name}")) {
        let time = sheet.axis.snapped(sheet.now.unwrap_or(0.0));
        sheet.add_key(index, time, curve.value_at(time));
    }
    let mut field_ui = ui.new_child(UiBuilder::new().id_salt(item).max_rect(name_row));
    sheet.name_field(&mut field_ui, item, name_row.left_center());
}

/// A curve's present value, and a button. Returns whether that was clicked.
fn value_and_button(ui: &mut Ui, row: Rect, curve: &str, value: Option<f32>, button: &str) -> bool {
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let mut row = ui.new_child(UiBuilder::new().id_salt(button).max_rect(row).layout(layout));
    row.spacing_mut().item_spacing.x = 4.0;
    let is_clicked = widgets::tool(&mut row, icons::PLUS, button, false).clicked();
    if let Some(value) = value {
        let text = format!("{value:.2}");
        let label = row.colored_label(theme::palette(ui).accent, &text);
        widgets::name_widget(&label, egui::WidgetType::Label, &format!("{curve} is {text}"));
    }
    is_clicked
}

/// A curve that only other clips have. It is listed for its value, and so that this clip can get it under the same name.
fn show_other_clips_curve(ui: &mut Ui, sheet: &mut Sheet, name: &str) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), TITLE_ROW));
    let title = row.with_min_x(row.left() + 8.0).with_max_x(sheet.axis.across.min - 10.0);
    let weak = theme::palette(ui).weak;
    widgets::paint_text(ui, title.with_max_x(title.right() - 60.0), Align2::LEFT_CENTER, name, weak);
    widgets::paint_text(ui, row.with_min_x(sheet.axis.across.min), Align2::LEFT_CENTER, "On other clips", weak);
    let value = if sheet.player.solo.is_some() { None } else { sheet.player.shown().curve(name) };
    if value_and_button(ui, title, name, value, &format!("Add {name} to this clip")) {
        sheet.add_curve(Some(name));
    }
}

fn paint_curve(lane: &Lane, sheet: &Sheet, curve: &BakedCurve, scale: Scale) {
    let colors = theme::palette(&lane.ui);
    let painter = lane.ui.painter();
    let axis = &sheet.axis;
    for value in [scale.values.min, scale.values.max] {
        let place = pos2(lane.band.right() + 8.0, scale.y(value));
        painter.hline(lane.band.x_range(), place.y, (1.0, colors.line));
        painter.text(place, Align2::LEFT_CENTER, number_text(value.into()), FontId::proportional(10.5), colors.weak);
    }
    if curve.keys().is_empty() {
        widgets::paint_text(&lane.ui, lane.band, Align2::CENTER_CENTER, "Double-click to add a key", colors.weak);
        return;
    }
    let at = |x: f32| pos2(x, scale.y(curve.value_at(axis.time(x))));
    let points = (0..=lane.band.width() as usize).map(|point| at(lane.band.left() + point as f32));
    painter.add(Shape::line(points.collect(), (1.5, colors.accent)));
    if let Some(now) = sheet.now {
        painter.circle_filled(at(axis.x(now)), 3.0, colors.text);
    }
}

fn show_key(ui: &Ui, sheet: &mut Sheet, item: Item, key: CurveKey, name: &str, scale: Scale) {
    let axis = sheet.axis;
    let place = pos2(axis.x(key.time.clamp(0.0, axis.duration)), scale.y(key.value));
    let rect = Rect::from_center_size(place, vec2(14.0, 14.0));
    let is_chosen = sheet.choice.item == Some(item);
    if !is_chosen && !ui.is_rect_visible(rect) {
        return;
    }
    let response = sheet.interact(ui, rect, item, name);
    if let Some(mut drag) = drag_of(&response) {
        sheet.choice.held_values = Some(scale.values);
        if ui.input(|input| input.modifiers.shift) {
            drag = if drag.x.abs() > drag.y.abs() { vec2(drag.x, 0.0) } else { vec2(0.0, drag.y) };
        }
        sheet.gesture(response.id, "Move key", |timeline| {
            let Some(key) = item.key_mut(timeline) else { return };
            if drag.x.abs() > DEAD_ZONE {
                key.time = axis.snapped(key.time.min(axis.duration) + axis.seconds(drag.x));
            }
            if drag.y.abs() > DEAD_ZONE {
                key.value = scale.rounded(sticky(scale, scale.y(key.value) + drag.y));
            }
        });
        sheet.show_frame_of(item);
    }

    let colors = theme::palette(ui);
    let fill = if is_chosen { colors.warning } else { colors.text };
    let radius = if response.hovered() || is_chosen { 5.5 } else { 4.5 };
    let outline = (1.0, colors.field);
    let corners = match key.interpolation {
        Interpolation::Smooth => {
            ui.painter().circle(place, radius, fill, outline);
            return;
        }
        Interpolation::Linear => [vec2(0.0, -1.2), vec2(1.2, 0.0), vec2(0.0, 1.2), vec2(-1.2, 0.0)],
        Interpolation::Step => [vec2(-0.9, -0.9), vec2(0.9, -0.9), vec2(0.9, 0.9), vec2(-0.9, 0.9)],
    };
    ui.painter().add(Shape::convex_polygon(corners.map(|corner| place + corner * radius).to_vec(), fill, outline));
}

/// The value at a height. Close to 0 or 1 it is just that, since most curves are weights.
fn sticky(scale: Scale, y: f32) -> f32 {
    [0.0, 1.0].into_iter().find(|value| (scale.y(*value) - y).abs() <= DEAD_ZONE).unwrap_or(scale.value(y))
}
