//! A blendspace: its samples, and the preview's point among them.

use egui::{Align2, FontId, PointerButton, Popup, Pos2, Rect, Response, Sense, Ui, pos2, vec2};
use engine_core::animation::Space;
use engine_core::animation::components::{Axis, Blendspace, Sample, SpaceKind};
use engine_core::document::RecordId;
use glam::Vec2;
use shell::widgets::{self, number_text};
use shell::{Workspace, theme};

use super::{ACTIVE, drops};
use crate::player::Player;
use crate::rig::{self, Rig};

const REACH: f32 = 12.0;

#[derive(Default)]
pub struct SpaceCanvas {
    /// The sample that is being dragged.
    held: Option<RecordId>,
    /// Where a pasted sample would go.
    pub pointer: Option<Vec2>,
}

/// The plotted range, and where it is in the window.
struct Plot {
    rect: Rect,
    min: Vec2,
    max: Vec2,
    is_line: bool,
}

impl Plot {
    fn new(area: Rect, settings: &Blendspace) -> Self {
        let min = Vec2::new(settings.x.min, settings.y.min);
        let max = Vec2::new(settings.x.max, settings.y.max).max(min + 1e-3);
        let room = Rect::from_min_max(area.min + vec2(64.0, 34.0), area.max - vec2(56.0, 62.0));
        let size = match settings.kind {
            SpaceKind::Line => vec2(room.width(), 0.0),
            // Directions must look as they are.
            SpaceKind::Polar => egui::Vec2::from(
                ((max - min) * (Vec2::new(room.width(), room.height()) / (max - min)).min_element()).to_array(),
            ),
            SpaceKind::Triangulated => room.size(),
        };
        Self { rect: Rect::from_center_size(room.center(), size), min, max, is_line: settings.kind == SpaceKind::Line }
    }

    fn to_window(&self, point: Vec2) -> Pos2 {
        let share = (point - self.min) / (self.max - self.min);
        pos2(self.rect.left() + share.x * self.rect.width(), self.rect.bottom() - share.y * self.rect.height())
    }

    /// The topmost sample in reach of `position`, and where it is.
    fn sample_at(&self, samples: &[(RecordId, Sample)], position: Pos2) -> Option<(RecordId, Rect)> {
        let (id, sample) = samples.iter().rfind(|(_, it)| self.to_window(it.at).distance(position) < REACH)?;
        Some((*id, Rect::from_pos(self.to_window(sample.at)).expand(8.0)))
    }

    fn to_space(&self, position: Pos2) -> Vec2 {
        let share = Vec2::new(position.x - self.rect.left(), self.rect.bottom() - position.y)
            / Vec2::new(self.rect.width(), self.rect.height()).max(Vec2::ONE);
        (self.min + share.clamp(Vec2::ZERO, Vec2::ONE) * (self.max - self.min))
            * if self.is_line { Vec2::X } else { Vec2::ONE }
    }
}

fn snapped(point: Vec2, settings: &Blendspace, is_free: bool) -> Vec2 {
    let step = |axis: &Axis| if is_free || axis.snap <= 0.0 { 0.01 } else { f64::from(axis.snap) };
    Vec2::from(
        [(point.x, step(&settings.x)), (point.y, step(&settings.y))]
            .map(|(value, step)| ((f64::from(value) / step).round() * step) as f32 + 0.0),
    )
}

impl SpaceCanvas {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player, id: RecordId) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let settings: Blendspace = workspace.tab.document.component(id).unwrap_or_default();
        let plot = Plot::new(area, &settings);
        let is_free = ui.input(|input| input.modifiers.command);
        widgets::name_widget(
            &ui.interact(plot.rect, response.id.with("plot"), Sense::hover()),
            egui::WidgetType::Other,
            "Plot",
        );
        self.interact(&response, workspace, rig, player, id, &plot);
        paint_axes(ui, workspace, &plot, &settings);

        let samples = rig.children::<Sample>(&workspace.tab.document, Some(id));
        let values = player.values();
        let value = |axis: &Axis| values.iter().find(|(id, _)| *id == axis.parameter).map_or(0.0, |(_, value)| *value);
        let target = Vec2::new(value(&settings.x), value(&settings.y));
        let point = player.activity.get(&id).map_or(target, |it| it.point);
        let space = Space::new(&settings, &samples.iter().map(|(_, it)| it.at).collect::<Vec<_>>());
        let mut weights = vec![0.0; samples.len()];
        space.weigh(point, |sample, weight| weights[sample] = weight);
        let painter = ui.painter();
        let colors = theme::palette(ui);
        for edge in space.edges() {
            let ends = edge.map(|sample| plot.to_window(samples[sample].1.at));
            painter.line_segment(ends, (1.0, colors.weak.gamma_multiply(0.6)));
        }
        for (row, (sample, weight)) in samples.iter().zip(weights).enumerate() {
            let clip = rig::clip_of(&workspace.tab.document, sample.0);
            let name = clip.map_or("No clip".to_owned(), |clip| rig.clip_name(workspace, &clip));
            paint_sample(ui, &response, workspace, &plot, (name, row), sample, weight);
        }
        let goal = plot.rect.clamp(plot.to_window(target));
        let now = plot.rect.clamp(plot.to_window(point));
        painter.circle_stroke(goal, 9.0, (2.0, colors.warning));
        painter.circle_filled(now, 4.0, colors.warning);
        let place = |position| snapped(plot.to_space(position), &settings, is_free);
        drops::accept(ui, area, workspace, rig, id, |position| drops::Spot {
            at: place(position),
            under: plot.sample_at(&samples, position),
        });
        if !Popup::is_id_open(ui.ctx(), Popup::default_response_id(&response)) {
            self.pointer = response.hover_pos().map(place);
        }
        let hint = "Drag a sample to move it, or anywhere else to steer the preview.";
        super::hint(ui, area, if samples.is_empty() { "Drop clips here to place samples." } else { hint });
    }

    fn interact(
        &mut self,
        response: &Response,
        workspace: &mut Workspace,
        rig: &Rig,
        player: &mut Player,
        id: RecordId,
        plot: &Plot,
    ) {
        let settings: Blendspace = workspace.tab.document.component(id).unwrap_or_default();
        let (origin, held) = response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers));
        let samples = rig.children::<Sample>(&workspace.tab.document, Some(id));
        Popup::context_menu(response).show(|ui| {
            for action in ["copy", "paste", "delete"] {
                workspace.menu_item(ui, action);
            }
        });
        let Some(pointer) = response.interact_pointer_pos() else { return };
        if response.drag_started() || response.clicked() || response.secondary_clicked() {
            self.held = plot.sample_at(&samples, origin.unwrap_or(pointer)).map(|(id, _)| id);
            workspace.tab.selection.set([self.held.unwrap_or(id)]);
            response.ctx.memory_mut(egui::Memory::stop_text_input);
        }
        let point = plot.to_space(pointer);
        let is_dragged = response.dragged_by(PointerButton::Primary);
        match self.held {
            Some(sample) if is_dragged => workspace.gesture(response.id, "Move a sample", |tx| {
                tx.update(sample, |it: &mut Sample| it.at = snapped(point, &settings, held.command))
            }),
            None if is_dragged || response.clicked() => {
                let point = snapped(point, &settings, true);
                player.set(settings.x.parameter, point.x);
                if !plot.is_line {
                    player.set(settings.y.parameter, point.y);
                }
            }
            _ => {}
        }
    }
}

fn paint_axes(ui: &Ui, workspace: &Workspace, plot: &Plot, settings: &Blendspace) {
    let painter = ui.painter();
    let colors = theme::palette(ui);
    let font = FontId::proportional(11.0);
    let frame = if plot.is_line { plot.rect.expand2(vec2(0.0, 6.0)) } else { plot.rect };
    painter.rect_filled(frame, 0.0, colors.panel);
    for (axis, binding) in [&settings.x, &settings.y].into_iter().enumerate().take(if plot.is_line { 1 } else { 2 }) {
        for value in grid_values(plot.min[axis], plot.max[axis]) {
            let place = plot.to_window(Vec2::splat(value));
            let color = if value == 0.0 { colors.hovered } else { colors.line.gamma_multiply(0.7) };
            if axis == 0 {
                painter.vline(place.x, frame.y_range(), (1.0, color));
            } else {
                painter.hline(frame.x_range(), place.y, (1.0, color));
            }
            let (at, align) = if axis == 0 {
                (pos2(place.x, frame.bottom() + 5.0), Align2::CENTER_TOP)
            } else {
                (pos2(frame.left() - 8.0, place.y), Align2::RIGHT_CENTER)
            };
            painter.text(at, align, number_text(value.into()), font.clone(), colors.weak);
        }
        let name = if binding.name.is_empty() {
            binding.parameter.some().map_or("no parameter".to_owned(), |id| rig::name(&workspace.tab.document, id))
        } else {
            binding.name.clone()
        };
        let (at, align) = if axis == 0 {
            (frame.right_bottom() + vec2(0.0, 20.0), Align2::RIGHT_TOP)
        } else {
            (frame.left_top() - vec2(8.0, 12.0), Align2::RIGHT_BOTTOM)
        };
        painter.text(at, align, name, theme::bold_font(), colors.weak);
    }
}

/// About ten round numbers between `min` and `max`.
fn grid_values(min: f32, max: f32) -> impl Iterator<Item = f32> {
    let rough = (max - min) / 10.0;
    let magnitude = 10_f32.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * magnitude);
    let step = steps.into_iter().find(|step| *step >= rough).unwrap_or(rough);
    let first = (min / step).ceil() as i32;
    let last = (max / step).floor() as i32;
    (first..=last).take(40).map(move |tick| tick as f32 * step)
}

/// On a line, the names of odd rows are raised so that neighbours do not overlap.
fn paint_sample(
    ui: &Ui,
    response: &Response,
    workspace: &Workspace,
    plot: &Plot,
    (name, row): (String, usize),
    (id, sample): &(RecordId, Sample),
    weight: f32,
) {
    let painter = ui.painter();
    let colors = theme::palette(ui);
    let place = plot.to_window(sample.at);
    painter.circle_filled(place, 7.0 + weight.sqrt() * 20.0, ACTIVE.gamma_multiply(0.3 * f32::from(weight > 0.0)));
    let color =
        if workspace.tab.selection.contains(*id) { theme::selection_line(ui, colors.accent) } else { colors.text };
    painter.circle(place, 6.0, color, (1.5, colors.field));
    let lift = if plot.is_line { 12.0 + (row % 2) as f32 * 18.0 } else { 9.0 };
    painter.text(place - vec2(0.0, lift), Align2::CENTER_BOTTOM, &name, FontId::proportional(11.5), colors.text);
    let percent = format!("{:.0}%", weight * 100.0);
    if weight > 0.004 {
        let below = place + vec2(0.0, if plot.is_line { 26.0 } else { 9.0 });
        painter.text(below, Align2::CENTER_TOP, &percent, theme::bold_font(), ACTIVE);
    }
    let spot = ui.interact(Rect::from_center_size(place, vec2(8.0, 8.0)), response.id.with(id), Sense::hover());
    widgets::name_widget(&spot, egui::WidgetType::Label, &format!("Sample {name}, {percent}"));
}
