//! Editors for values that change over a particle's life. A click adds a key, a drag moves one, and a right click
//! removes one.

use egui::{Color32, Mesh, Pos2, Rect, Response, Rgba, Sense, Shape, Ui, WidgetType, pos2, vec2};
use engine_core::level::{ColorStop, Curve, Gradient};
use engine_core::reflect::{About, Step, Vector};
use glam::{Vec2, Vec4};

use super::{Form, Widgets, color};
use crate::{theme, widgets};

const TIP: &str = "Click to add a key, drag to move it, and right-click to remove it";

impl Widgets<'_> {
    #[must_use]
    pub fn with_curves(self) -> Self {
        self.with(curve).with(gradient)
    }
}

fn field(ui: &mut Ui, form: &mut Form, height: f32) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    // So that Delete, after a click on a key, does not delete the entity.
    form.workspace.window.take_keys_on_press(ui, rect);
    widgets::name_widget(&response, WidgetType::Other, &form.label);
    ui.painter().rect_filled(rect, 4.0, theme::palette(ui).field);
    (rect.shrink(6.0), response.on_hover_text(TIP))
}

fn handle(ui: &Ui, form: &Form, at: Pos2, index: usize) -> Response {
    let response =
        ui.interact(Rect::from_center_size(at, vec2(14.0, 14.0)), ui.id().with(index), Sense::CLICK | Sense::DRAG);
    widgets::name_widget(&response, WidgetType::Other, &format!("{} key {}", form.label, index + 1));
    response
}

/// The share of a life that `x` stands for, to two decimals, kept between the neighbours of the key at `index`.
fn share(rect: Rect, x: f32, keys: &[f32], index: usize) -> f32 {
    let low = if index == 0 { 0.0 } else { keys[index - 1] };
    let high = keys.get(index + 1).copied().unwrap_or(1.0);
    let percent = ((x - rect.left()) / rect.width() * 100.0).round();
    (percent / 100.0).max(low).min(high)
}

fn dragged_to(response: &Response) -> Option<Pos2> {
    if response.dragged() { response.interact_pointer_pos() } else { None }
}

fn clicked_at(response: &Response) -> Option<Pos2> {
    if response.clicked() { response.interact_pointer_pos() } else { None }
}

/// Another selected record may have fewer keys than the one that is shown.
fn remove_key<T>(keys: &mut Vec<T>, index: usize) {
    if index < keys.len() {
        keys.remove(index);
    }
}

/// Where a curve is drawn.
struct Plot {
    rect: Rect,
    /// The value at the top edge. The bottom edge is zero.
    top: f32,
}

impl Plot {
    fn new(ui: &Ui, id: egui::Id, rect: Rect, curve: &Curve) -> Self {
        // The scale holds still under a drag.
        let is_dragging = ui.ctx().dragged_id().is_some();
        let top = match ui.data(|data| data.get_temp::<f32>(id)) {
            Some(top) if is_dragging => top,
            _ => curve.0.iter().map(|point| (point.y * 1.2).ceil()).fold(2.0, f32::max),
        };
        ui.data_mut(|data| data.insert_temp(id, top));
        Self { rect, top }
    }

    fn place(&self, point: Vec2) -> Pos2 {
        self.rect.lerp_inside(vec2(point.x, 1.0 - point.y / self.top))
    }

    /// The value that `y` stands for, to two decimals.
    fn value_at(&self, y: f32) -> f32 {
        ((self.rect.bottom() - y) / self.rect.height() * self.top * 100.0).round().max(0.0) / 100.0
    }

    /// The curve from birth to death, over a line at 1.
    fn paint(&self, ui: &Ui, curve: &Curve) {
        let colors = theme::palette(ui);
        ui.painter().hline(self.rect.x_range(), self.place(Vec2::ONE).y, (1.0, colors.line));
        let start = Vec2::new(0.0, curve.at(0.0));
        let end = Vec2::new(1.0, curve.at(1.0));
        let points = std::iter::once(start).chain(curve.0.iter().copied()).chain([end]);
        ui.painter().add(Shape::line(points.map(|point| self.place(point)).collect(), (1.5, colors.accent)));
    }
}

fn curve(ui: &mut Ui, form: &mut Form, about: &About, curve: Curve) {
    form.row(ui, about, None, |ui, form| {
        let (rect, response) = field(ui, form, 64.0);
        let plot = Plot::new(ui, response.id, rect, &curve);
        plot.paint(ui, &curve);
        let keys: Vec<f32> = curve.0.iter().map(|point| point.x).collect();
        for (index, point) in curve.0.iter().enumerate() {
            let place = plot.place(*point);
            let tooltip = format!("{}× at {:.0}%", point.y, point.x * 100.0);
            let key = handle(ui, form, place, index).on_hover_text(tooltip);
            let radius = if key.hovered() { 5.0 } else { 3.5 };
            ui.painter().circle_filled(place, radius, theme::palette(ui).text);
            if let Some(pointer) = dragged_to(&key) {
                let to = Vec2::new(share(rect, pointer.x, &keys, index), plot.value_at(pointer.y));
                form.change(key.id, move |curve: &mut Curve| {
                    if let Some(point) = curve.0.get_mut(index) {
                        *point = to;
                    }
                });
            } else if key.secondary_clicked() {
                form.change(key.id, move |curve: &mut Curve| remove_key(&mut curve.0, index));
            }
        }
        if let Some(pointer) = clicked_at(&response) {
            let new = Vec2::new(share(rect, pointer.x, &[], 0), plot.value_at(pointer.y));
            form.change(response.id, move |curve: &mut Curve| {
                let index = curve.0.partition_point(|old| old.x <= new.x);
                curve.0.insert(index, new);
            });
        }
    });
}

fn shown(color: Vec4) -> Color32 {
    Rgba::from_rgba_unmultiplied(color.x, color.y, color.z, color.w).into()
}

/// A strip along the top of `rect`.
fn gradient_bar(gradient: &Gradient, rect: Rect) -> Mesh {
    const STEPS: u32 = 48;
    let mut bar = Mesh::default();
    for step in 0..=STEPS {
        let x = rect.left() + rect.width() * step as f32 / STEPS as f32;
        let color = shown(gradient.at(step as f32 / STEPS as f32));
        bar.colored_vertex(pos2(x, rect.top()), color);
        bar.colored_vertex(pos2(x, rect.top() + 16.0), color);
    }
    for first in 0..2 * STEPS {
        bar.add_triangle(first, first + 1, first + 2);
    }
    bar
}

/// The bar and its keys. A key that is clicked, dragged or added becomes the `chosen` one.
fn gradient_field(ui: &mut Ui, form: &mut Form, gradient: &Gradient, chosen: &mut usize) {
    let (rect, response) = field(ui, form, 40.0);
    let colors = theme::palette(ui);
    ui.painter().add(gradient_bar(gradient, rect));
    let keys: Vec<f32> = gradient.0.iter().map(|stop| stop.at).collect();
    for (index, stop) in gradient.0.iter().enumerate() {
        let place = pos2(rect.left() + rect.width() * stop.at, rect.bottom() - 4.0);
        let key = handle(ui, form, place, index);
        if key.clicked() || key.dragged() {
            *chosen = index;
        }
        let outline = if index == *chosen { (2.0, colors.accent) } else { (1.0, colors.weak) };
        ui.painter().circle(place, 5.0, shown(stop.color.with_w(1.0)), outline);
        if let Some(pointer) = dragged_to(&key) {
            let to = share(rect, pointer.x, &keys, index);
            form.change(key.id, move |gradient: &mut Gradient| {
                if let Some(stop) = gradient.0.get_mut(index) {
                    stop.at = to;
                }
            });
        } else if key.secondary_clicked() {
            form.change(key.id, move |gradient: &mut Gradient| remove_key(&mut gradient.0, index));
        }
    }
    if let Some(pointer) = clicked_at(&response) {
        let at = share(rect, pointer.x, &[], 0);
        *chosen = keys.partition_point(|old| *old <= at);
        form.change(response.id, move |gradient: &mut Gradient| {
            let index = gradient.0.partition_point(|old| old.at <= at);
            let color = gradient.at(at);
            gradient.0.insert(index, ColorStop { at, color });
        });
    }
}

fn gradient(ui: &mut Ui, form: &mut Form, about: &About, gradient: Gradient) {
    let id = ui.id().with("stop");
    let last = gradient.0.len().saturating_sub(1);
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(0).min(last);
    form.row(ui, about, None, |ui, form| gradient_field(ui, form, &gradient, &mut chosen));
    ui.data_mut(|data| data.insert_temp(id, chosen));
    if let Some(stop) = gradient.0.get(chosen) {
        let about = About::new("stop", &format!("At {:.0}%", stop.at * 100.0), "The colour of the chosen key.");
        let row = |form: &mut Form| {
            form.row(ui, &about, None, |ui, form| color::show(ui, form, Vector::new(stop.color.as_ref())))
        };
        form.indented(|form| form.inside(Step::Index(chosen), |form| form.inside(Step::Field("color".into()), row)));
    }
}
