//! Editors for values that change over a particle's life. A click adds a key, a drag moves one, and a right click
//! removes one.

use egui::{Color32, Mesh, Rect, Response, Rgba, Sense, Shape, Ui, WidgetType, pos2, vec2};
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
    // Delete after a click on a key must not take the entity.
    form.workspace.window.take_keys_on_press(ui, rect);
    widgets::name_widget(&response, WidgetType::Other, &form.label);
    ui.painter().rect_filled(rect, 4.0, theme::palette(ui).field);
    (rect.shrink(6.0), response.on_hover_text(TIP))
}

fn handle(ui: &Ui, form: &Form, at: egui::Pos2, index: usize) -> Response {
    let response =
        ui.interact(Rect::from_center_size(at, vec2(14.0, 14.0)), ui.id().with(index), Sense::CLICK | Sense::DRAG);
    widgets::name_widget(&response, WidgetType::Other, &format!("{} key {}", form.label, index + 1));
    response
}

/// A share of life for a key, between those of its neighbours.
fn share(rect: Rect, x: f32, keys: &[f32], index: usize) -> f32 {
    let (low, high) =
        (index.checked_sub(1).map_or(0.0, |before| keys[before]), keys.get(index + 1).copied().unwrap_or(1.0));
    (((x - rect.left()) / rect.width() * 100.0).round() / 100.0).max(low).min(high)
}

fn curve(ui: &mut Ui, form: &mut Form, about: &About, curve: Curve) {
    form.row(ui, about, None, |ui, form| {
        let ((rect, response), colors) = (field(ui, form, 64.0), theme::palette(ui));
        // The scale holds still under a drag.
        let held = ui.data(|data| data.get_temp::<f32>(response.id)).filter(|_| ui.ctx().dragged_id().is_some());
        let top = held.unwrap_or_else(|| curve.0.iter().map(|it| (it.y * 1.2).ceil()).fold(2.0, f32::max));
        ui.data_mut(|data| data.insert_temp(response.id, top));
        let (place, keys) = (
            |point: Vec2| rect.lerp_inside(vec2(point.x, 1.0 - point.y / top)),
            curve.0.iter().map(|it| it.x).collect::<Vec<_>>(),
        );
        let height = |y: f32| ((rect.bottom() - y) / rect.height() * top * 100.0).round().max(0.0) / 100.0;
        ui.painter().hline(rect.x_range(), place(Vec2::ONE).y, (1.0, colors.line));
        let ends = [0.0, 1.0].map(|at| Vec2::new(at, curve.at(at)));
        ui.painter().add(Shape::line(
            [ends[0]].iter().chain(&curve.0).chain([&ends[1]]).map(|it| place(*it)).collect(),
            (1.5, colors.accent),
        ));
        for (index, point) in curve.0.iter().enumerate() {
            let key = handle(ui, form, place(*point), index).on_hover_text(format!(
                "{}× at {:.0}%",
                point.y,
                point.x * 100.0
            ));
            ui.painter().circle_filled(place(*point), if key.hovered() { 5.0 } else { 3.5 }, colors.text);
            if let Some(to) = key
                .interact_pointer_pos()
                .filter(|_| key.dragged())
                .map(|at| Vec2::new(share(rect, at.x, &keys, index), height(at.y)))
            {
                form.change(key.id, move |it: &mut Curve| {
                    it.0.get_mut(index).into_iter().for_each(|point| *point = to)
                });
            } else if key.secondary_clicked() {
                form.change(key.id, move |it: &mut Curve| _ = (index < it.0.len()).then(|| it.0.remove(index)));
            }
        }
        if let Some(new) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
            .map(|at| Vec2::new(share(rect, at.x, &[], 0), height(at.y)))
        {
            form.change(response.id, move |it: &mut Curve| {
                it.0.insert(it.0.partition_point(|old| old.x <= new.x), new)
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

fn gradient(ui: &mut Ui, form: &mut Form, about: &About, gradient: Gradient) {
    let (id, keys) = (ui.id().with("stop"), gradient.0.iter().map(|it| it.at).collect::<Vec<_>>());
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(0).min(keys.len().saturating_sub(1));
    form.row(ui, about, None, |ui, form| {
        let (rect, response) = field(ui, form, 40.0);
        let colors = theme::palette(ui);
        ui.painter().add(gradient_bar(&gradient, rect));
        for (index, stop) in gradient.0.iter().enumerate() {
            let at = pos2(rect.left() + rect.width() * stop.at, rect.bottom() - 4.0);
            let key = handle(ui, form, at, index);
            chosen = if key.clicked() || key.dragged() { index } else { chosen };
            ui.painter().circle(
                at,
                5.0,
                shown(stop.color.with_w(1.0)),
                if index == chosen { (2.0, colors.accent) } else { (1.0, colors.weak) },
            );
            if let Some(to) =
                key.interact_pointer_pos().filter(|_| key.dragged()).map(|at| share(rect, at.x, &keys, index))
            {
                form.change(key.id, move |it: &mut Gradient| {
                    it.0.get_mut(index).into_iter().for_each(|stop| stop.at = to)
                });
            } else if key.secondary_clicked() {
                form.change(key.id, move |it: &mut Gradient| _ = (index < it.0.len()).then(|| it.0.remove(index)));
            }
        }
        if let Some(at) =
            response.interact_pointer_pos().filter(|_| response.clicked()).map(|at| share(rect, at.x, &[], 0))
        {
            chosen = keys.partition_point(|old| *old <= at);
            form.change(response.id, move |it: &mut Gradient| {
                it.0.insert(it.0.partition_point(|old| old.at <= at), ColorStop { at, color: it.at(at) })
            });
        }
    });
    ui.data_mut(|data| data.insert_temp(id, chosen));
    if let Some(stop) = gradient.0.get(chosen) {
        let about = About::new("stop", &format!("At {:.0}%", stop.at * 100.0), "The colour of the chosen key.");
        let row = |form: &mut Form| {
            form.row(ui, &about, None, |ui, form| color::show(ui, form, Vector::new(stop.color.as_ref())))
        };
        form.indented(|form| form.inside(Step::Index(chosen), |form| form.inside(Step::Field("color".into()), row)));
    }
}
