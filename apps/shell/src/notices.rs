//! Short messages that block nothing. The worse the news, the longer it stays.

use egui::{Align2, Context, Frame, Id, Label, Order, vec2};
use engine_core::Severity;

use crate::theme::{self, icon};
use crate::{icons, widgets};

const MOST_SHOWN: usize = 4;

pub struct Notice {
    severity: Option<Severity>,
    pub text: String,
    until: f64,
}

#[derive(Default)]
pub struct Notices(pub Vec<Notice>);

impl Notices {
    pub fn add(&mut self, ctx: &Context, severity: Option<Severity>, text: String) {
        let seconds = match severity {
            None => 4.0,
            Some(Severity::Warning) => 8.0,
            Some(Severity::Error) => 30.0,
        };
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { severity, text, until: ctx.input(|input| input.time) + seconds });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
        ctx.request_repaint();
    }

    /// Drops the errors, which are about what was open.
    pub fn clear_errors(&mut self) {
        self.0.retain(|notice| notice.severity != Some(Severity::Error));
    }

    /// They lie under any dialog, so that they never cover its buttons.
    pub fn show(&mut self, ctx: &Context, is_on_top: bool) {
        let now = ctx.input(|input| input.time);
        self.0.retain(|notice| notice.until > now);
        let Some(next) = self.0.iter().map(|notice| notice.until).reduce(f64::min) else { return };
        ctx.request_repaint_after_secs((next - now) as f32);
        let area = egui::Area::new(Id::new("notices")).anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -36.0));
        area.order(if is_on_top { Order::Tooltip } else { Order::Middle }).show(ctx, |ui| {
            ui.set_width(380.0);
            self.0.retain(|notice| Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| notice.show(ui)).inner);
        });
    }
}

impl Notice {
    /// Returns whether it stays.
    fn show(&self, ui: &mut egui::Ui) -> bool {
        let (glyph, color) = theme::severity(ui, self.severity);
        let row = ui.horizontal(|ui| {
            ui.label(icon(glyph).color(color));
            ui.vertical(|ui| {
                ui.set_width(300.0);
                ui.add(Label::new(&self.text).wrap());
            });
            !widgets::tool(ui, icons::X, "Dismiss", false).clicked()
        });
        row.inner
    }
}
