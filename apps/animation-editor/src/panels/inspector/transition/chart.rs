//! Drawing a transition: a ruler, the old state, the fade's curve and the new state, one under the other.

use egui::{Align2, Color32, FontId, Rangef, Rect, Shape, Ui, pos2, vec2};
use engine_core::animation::components::Transition;
use shell::{theme, widgets};

use super::overlap::{Overlap, Part, Pass};
use crate::canvas::ACTIVE;

const RULER: f32 = 16.0;
const BAR: f32 = 20.0;
const CURVE: f32 = 30.0;
pub const HEIGHT: f32 = RULER + BAR + CURVE + BAR;
/// Passes that are narrower than this, in points, are drawn as one bar.
const MIN_PASS_WIDTH: f32 = 6.0;

pub struct Chart {
    pub rect: Rect,
    /// The seconds across it.
    pub span: f32,
    pub overlap: Overlap,
}

impl Chart {
    fn x(&self, seconds: f32) -> f32 {
        self.rect.left() + seconds / self.span * self.rect.width()
    }

    pub fn seconds_in(&self, points: f32) -> f32 {
        points / self.rect.width().max(1.0) * self.span
    }

    fn old_lane(&self) -> Rangef {
        Rangef::new(self.rect.top() + RULER, self.rect.top() + RULER + BAR)
    }

    fn curve_lane(&self) -> Rangef {
        Rangef::new(self.old_lane().max, self.new_lane().min)
    }

    fn new_lane(&self) -> Rangef {
        Rangef::new(self.rect.bottom() - BAR, self.rect.bottom())
    }

    fn fade_range(&self) -> Rangef {
        Rangef::new(self.x(self.overlap.start), self.x(self.overlap.end()))
    }

    /// Where a part is grabbed.
    pub fn handle(&self, part: Part) -> Rect {
        let fade = self.fade_range();
        let edge = |x: f32| Rect::from_x_y_ranges(Rangef::point(x).expand(4.0), self.curve_lane());
        match part {
            Part::Fade => Rect::from_x_y_ranges(fade.expand(4.0), self.old_lane().min..=self.curve_lane().max),
            Part::Start => edge(fade.min),
            Part::End => edge(fade.max),
            Part::NewState => Rect::from_x_y_ranges(self.rect.x_range(), self.new_lane()),
        }
    }

    /// `names` are those of the old and the new state. `lit` is under the pointer.
    pub fn paint(&self, ui: &Ui, transition: &Transition, names: &[String; 2], lit: Option<Part>) {
        let colors = theme::palette(ui);
        let painter = ui.painter_at(self.rect);
        painter.rect_filled(self.rect.with_min_y(self.old_lane().min), 3.0, colors.field);
        self.paint_ruler(ui);
        let Overlap { old, new, start, offset, .. } = self.overlap;
        let old_end = if transition.inertial { start } else { self.overlap.end() };
        let old_bar = Bar { lane: self.old_lane(), pass: old, first: 0.0, seen: Rangef::new(0.0, old_end) };
        let new_bar =
            Bar { lane: self.new_lane(), pass: new, first: start - offset, seen: Rangef::new(start, self.span) };
        self.paint_bar(ui, &old_bar, colors.accent, &names[0]);
        let new_color = if lit == Some(Part::NewState) { ACTIVE.lerp_to_gamma(colors.text, 0.3) } else { ACTIVE };
        self.paint_bar(ui, &new_bar, new_color, &names[1]);

        let lanes = Rangef::new(self.old_lane().min, self.rect.bottom());
        let wash = colors.text.gamma_multiply(if lit == Some(Part::Fade) { 0.16 } else { 0.08 });
        painter.rect_filled(Rect::from_x_y_ranges(self.fade_range(), lanes), 0.0, wash);
        self.paint_curves(ui, transition);
        for part in [Part::Start, Part::End] {
            let grip = self.handle(part).shrink2(vec2(2.0, 7.0));
            let color = if lit == Some(part) { colors.text } else { colors.weak };
            painter.vline(grip.center().x, lanes, (1.0, color));
            painter.rect_filled(grip, 2.0, color);
        }
    }

    pub fn paint_playhead(&self, ui: &Ui, seconds: f32) {
        let x = self.x(seconds.min(self.span));
        let color = theme::palette(ui).warning;
        ui.painter().vline(x, self.rect.y_range(), (1.5, color));
        ui.painter().circle_filled(pos2(x, self.rect.top() + RULER - 4.0), 3.5, color);
    }

    fn paint_ruler(&self, ui: &Ui) {
        let colors = theme::palette(ui);
        let painter = ui.painter_at(self.rect);
        let rough = self.seconds_in(40.0);
        let magnitude = 10_f32.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|factor| factor * magnitude).into_iter().find(|step| *step >= rough);
        let step = step.unwrap_or(10.0 * magnitude);
        for seconds in (0..100).map(|tick| tick as f32 * step).take_while(|seconds| *seconds < self.span) {
            let x = self.x(seconds);
            let text = if seconds == 0.0 { "0 s".to_owned() } else { widgets::number_text(seconds.into()) };
            painter.vline(x, self.rect.top() + 3.0..=self.old_lane().min, (1.0, colors.line));
            painter.text(
                pos2(x + 3.0, self.rect.top()),
                Align2::LEFT_TOP,
                text,
                FontId::proportional(10.0),
                colors.weak,
            );
        }
    }

    /// A block for each pass, faint where it does not show. A line stands for a last frame that is held.
    fn paint_bar(&self, ui: &Ui, bar: &Bar, color: Color32, name: &str) {
        let colors = theme::palette(ui);
        let width = self.x(bar.pass.seconds) - self.rect.left();
        let first = self.x(bar.first);
        let blocks: Vec<_> = if !bar.pass.loops {
            vec![Rangef::new(first, first + width.max(2.0))]
        } else if width < MIN_PASS_WIDTH {
            vec![Rangef::new(first, self.rect.right())]
        } else {
            let starts = (0..).map(|pass| first + pass as f32 * width).take_while(|x| *x < self.rect.right());
            starts.map(|x| Rangef::new(x, x + width - 2.0)).collect()
        };
        let seen = Rect::from_x_y_ranges(self.x(bar.seen.min)..=self.x(bar.seen.max), bar.lane).intersect(self.rect);
        for (area, strength) in [(self.rect, 0.14), (seen, 0.5)] {
            let painter = ui.painter_at(area);
            let fill = colors.field.lerp_to_gamma(color, strength);
            for block in &blocks {
                painter.rect_filled(Rect::from_x_y_ranges(*block, bar.lane.shrink(1.0)), 3.0, fill);
            }
            if !bar.pass.loops {
                painter.hline(first + width..=self.rect.right(), bar.lane.center(), (2.0, fill));
            }
        }
        let room = Rect::from_x_y_ranges(seen.left() + 6.0..=self.rect.right(), bar.lane);
        widgets::paint_text(ui, room, Align2::LEFT_CENTER, name, colors.text);
    }

    /// The weight of each state.
    fn paint_curves(&self, ui: &Ui, transition: &Transition) {
        const STEPS: u8 = 24;
        let Overlap { start, fade, .. } = self.overlap;
        let mut weights = vec![(0.0, 0.0), (start, 0.0)];
        if fade > 0.0 {
            let times = (1..STEPS).map(|step| fade * f32::from(step) / f32::from(STEPS));
            weights.extend(times.map(|elapsed| (start + elapsed, transition.weight_at(elapsed.into()))));
        }
        weights.extend([(start + fade, 1.0), (self.span, 1.0)]);
        let lane = self.curve_lane().shrink(4.0);
        for (color, from, to) in [(theme::palette(ui).accent, lane.min, lane.max), (ACTIVE, lane.max, lane.min)] {
            let points = weights.iter().map(|(seconds, weight)| pos2(self.x(*seconds), egui::lerp(from..=to, *weight)));
            ui.painter_at(self.rect).add(Shape::line(points.collect(), (1.5, color)));
        }
    }
}

/// One state along its lane.
struct Bar {
    lane: Rangef,
    pass: Pass,
    /// When its first pass begins.
    first: f32,
    /// When it is part of the pose.
    seen: Rangef,
}
