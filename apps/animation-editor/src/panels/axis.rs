//! Time across the panel: zooming, snapping and the ruler.

use egui::{Align2, FontId, Painter, Rangef, Rect, Ui, pos2};
use shell::{icons, theme, widgets};

/// A clip of no length is drawn as if it had this.
const MIN_DURATION: f32 = 1e-3;
/// Zooming stops when this many seconds fill the panel.
const MIN_SHOWN: f32 = 0.05;
/// In points, between two numbers of the ruler.
const MIN_LABEL_GAP: f32 = 48.0;
/// Frames get their own marks once they are this many points apart.
const MIN_FRAME_GAP: f32 = 6.0;

/// How the user has chosen to look at the clip.
#[derive(Clone, Copy)]
pub struct View {
    /// The share of the clip that is left of the panel.
    start: f32,
    /// The share of it that the panel shows.
    shown: f32,
    is_in_frames: bool,
    snaps: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { start: 0.0, shown: 1.0, is_in_frames: false, snaps: false }
    }
}

impl View {
    /// The whole clip in frames, which times snap to.
    pub fn in_frames() -> Self {
        Self { is_in_frames: true, snaps: true, ..Self::default() }
    }

    /// The same part of the clip, with a ruler of seconds.
    pub fn in_seconds(self) -> Self {
        Self { is_in_frames: false, snaps: false, ..self }
    }

    pub fn fit(&mut self) {
        self.start = 0.0;
        self.shown = 1.0;
    }

    /// The time `around` stays where it is.
    fn zoom(&mut self, factor: f32, around: f32, axis: &Axis) {
        let around = around / axis.length();
        let shown = (self.shown / factor).max(MIN_SHOWN / axis.length()).min(1.0);
        self.start = around - (around - self.start) * shown / self.shown;
        self.shown = shown;
        self.pan(0.0);
    }

    /// By a share of the panel's width.
    fn pan(&mut self, share: f32) {
        self.start = (self.start + share * self.shown).clamp(0.0, 1.0 - self.shown);
    }

    pub fn tools(&mut self, ui: &mut Ui, axis: &Axis, now: Option<f32>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        if widgets::tool(ui, icons::FILM_STRIP, "Count in frames", self.is_in_frames).clicked() {
            self.is_in_frames = !self.is_in_frames;
            self.snaps |= self.is_in_frames;
        }
        if widgets::tool(ui, icons::MAGNET, "Snap to frames", self.snaps).clicked() {
            self.snaps = !self.snaps;
        }
        let around = now.filter(|now| axis.across.contains(axis.x(*now))).unwrap_or(axis.time(axis.across.center()));
        if widgets::tool(ui, icons::MAGNIFYING_GLASS_PLUS, "Zoom in on the clip", false).clicked() {
            self.zoom(2.0, around, axis);
        }
        if widgets::tool(ui, icons::ARROWS_OUT_LINE_HORIZONTAL, "Show the whole clip", false).clicked() {
            self.fit();
        }
    }

    /// Ctrl and the wheel zoom. Shift and the wheel, or the middle button, pan.
    pub fn navigate(&mut self, ui: &Ui, area: Rect, axis: &Axis) {
        if !ui.rect_contains_pointer(area) {
            return;
        }
        let before = (self.start, self.shown);
        ui.input(|input| {
            let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
            self.pan(-(input.smooth_scroll_delta.x + dragged) / axis.across.span());
            if let Some(pointer) = input.pointer.hover_pos()
                && input.zoom_delta() != 1.0
            {
                self.zoom(input.zoom_delta(), axis.time(pointer.x), axis);
            }
        });
        if before != (self.start, self.shown) {
            ui.request_repaint();
        }
    }
}

/// A [`View`] of one clip, at one place in the window.
#[derive(Clone, Copy)]
pub struct Axis {
    pub across: Rangef,
    pub duration: f32,
    view: View,
    frame_rate: f32,
    snaps: bool,
}

impl Axis {
    /// Ctrl reverses the choice of snapping.
    pub fn new(ui: &Ui, view: View, across: Rangef, duration: f32) -> Self {
        let snaps = view.snaps != ui.input(|input| input.modifiers.command);
        Self { across, duration, view, frame_rate: widgets::frame_rate(ui.ctx()), snaps }
    }

    fn length(&self) -> f32 {
        self.duration.max(MIN_DURATION)
    }

    fn points_per_second(&self) -> f32 {
        self.across.span() / (self.view.shown * self.length())
    }

    pub fn x(&self, time: f32) -> f32 {
        self.across.min + (time - self.view.start * self.length()) * self.points_per_second()
    }

    /// It may lie outside the clip.
    pub fn time(&self, x: f32) -> f32 {
        self.view.start * self.length() + self.seconds(x - self.across.min)
    }

    /// The time that a width stands for.
    pub fn seconds(&self, points: f32) -> f32 {
        points / self.points_per_second()
    }

    /// On a frame or a millisecond.
    pub fn rounded(&self, time: f32) -> f32 {
        let rate = if self.snaps { self.frame_rate } else { 1000.0 };
        (time * rate).round() / rate
    }

    /// As [`Self::rounded`], and within the clip.
    pub fn snapped(&self, time: f32) -> f32 {
        self.rounded(time).clamp(0.0, self.duration)
    }

    /// Such as "0.25 of 1.00 s".
    pub fn readout(&self, time: f32) -> String {
        format!("{} of {} {}", self.number(time), self.number(self.duration), self.unit())
    }

    fn unit(&self) -> &'static str {
        if self.view.is_in_frames { "f" } else { "s" }
    }

    fn number(&self, time: f32) -> String {
        if self.view.is_in_frames { format!("{:.0}", time * self.frame_rate) } else { format!("{time:.2}") }
    }

    /// The multiples of `step` that are in view.
    fn marks(&self, step: f32) -> impl Iterator<Item = f32> {
        let first = (self.time(self.across.min) / step - 1e-3).ceil() as i64;
        let last = (self.time(self.across.max).min(self.duration) / step + 1e-3).floor() as i64;
        (first..=last).map(move |number| number as f32 * step)
    }

    /// Seconds between two numbers of the ruler: 1, 2 or 5 times a power of ten of its unit.
    fn label_step(&self) -> f32 {
        let smallest = if self.view.is_in_frames { 1.0 / self.frame_rate } else { 1e-3 };
        let mut steps = (0..12).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f32.powi(power) * smallest));
        steps.find(|step| *step >= self.seconds(MIN_LABEL_GAP)).unwrap_or(self.length())
    }

    pub fn paint_ruler(&self, ui: &Ui, rect: Rect) {
        let colors = theme::palette(ui);
        let painter = ui.painter();
        let frame = 1.0 / self.frame_rate;
        if (self.view.is_in_frames || self.view.snaps) && frame >= self.seconds(MIN_FRAME_GAP) {
            for time in self.marks(frame) {
                painter.vline(self.x(time), rect.bottom() - 3.0..=rect.bottom(), (1.0, colors.weak));
            }
        }
        for time in self.marks(self.label_step()) {
            let text = if self.view.is_in_frames { self.number(time) } else { widgets::number_text(time.into()) };
            painter.vline(self.x(time), rect.bottom() - 6.0..=rect.bottom(), (1.0, colors.weak));
            painter.text(
                pos2(self.x(time), rect.top()),
                Align2::CENTER_TOP,
                text,
                FontId::proportional(10.5),
                colors.weak,
            );
        }
        if self.view.shown < 1.0 {
            let [left, right] =
                [self.view.start, self.view.start + self.view.shown].map(|share| rect.left() + share * rect.width());
            painter.hline(left..=right, rect.top() - 2.0, (2.0, colors.accent));
        }
    }

    /// A line under each number of the ruler.
    pub fn paint_grid(&self, painter: &Painter, lane: Rect, color: egui::Color32) {
        for time in self.marks(self.label_step()) {
            painter.vline(self.x(time), lane.y_range(), (1.0, color));
        }
    }
}
