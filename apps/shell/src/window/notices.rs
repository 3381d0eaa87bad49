//! Short messages that block nothing. The worse the news, the longer it stays.

use std::path::Path;

use egui::{Align2, Context, Frame, Id, Label, Order, vec2};
use engine_core::Severity;

use crate::theme::{self, icon};
use crate::{icons, widgets};

const MAX_SHOWN: usize = 4;

pub struct Notice {
    severity: Option<Severity>,
    pub text: String,
    until: f64,
    offer: Option<Offer>,
}

/// A button on a notice.
struct Offer {
    label: &'static str,
    effect: Effect,
}

enum Effect {
    /// Runs the action with this id.
    Run(&'static str),
    Copy(String),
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
        self.0.push(Notice { severity, text, until: ctx.input(|input| input.time) + seconds, offer: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_SHOWN));
        ctx.request_repaint();
    }

    /// One with a button. It stays for a good while.
    pub fn offer(&mut self, ctx: &Context, text: &str, button: &'static str, action: &'static str) {
        self.add_with_offer(ctx, text.to_owned(), Offer { label: button, effect: Effect::Run(action) });
    }

    /// One that ends in a path, with a button that copies it.
    pub fn show_path(&mut self, ctx: &Context, text: &str, path: &Path) {
        let path = path.display().to_string();
        self.add_with_offer(
            ctx,
            format!("{text} {path}"),
            Offer { label: "Copy the path", effect: Effect::Copy(path) },
        );
    }

    fn add_with_offer(&mut self, ctx: &Context, text: String, offer: Offer) {
        self.add(ctx, None, text);
        if let Some(notice) = self.0.last_mut() {
            notice.until += 120.0;
            notice.offer = Some(offer);
        }
    }

    /// Drops the errors, which are about what was open.
    pub fn clear_errors(&mut self) {
        self.0.retain(|notice| notice.severity != Some(Severity::Error));
    }

    /// They lie under any dialog, so that they never cover its buttons. Returns the action of a button that was clicked.
    pub fn show(&mut self, ctx: &Context, is_on_top: bool) -> Option<&'static str> {
        let now = ctx.input(|input| input.time);
        let mut action = None;
        self.0.retain(|notice| notice.until > now);
        let next = self.0.iter().map(|notice| notice.until).reduce(f64::min)?;
        ctx.request_repaint_after_secs((next - now) as f32);
        let area = egui::Area::new(Id::new("notices")).anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -36.0));
        area.order(if is_on_top { Order::Tooltip } else { Order::Middle }).show(ctx, |ui| {
            ui.set_width(380.0);
            self.0.retain(|notice| {
                Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| notice.show(ui, &mut action)).inner
            });
        });
        action
    }
}

impl Notice {
    /// Returns whether it stays.
    fn show(&self, ui: &mut egui::Ui, action: &mut Option<&'static str>) -> bool {
        let (glyph, color) = theme::severity(ui, self.severity);
        let row = ui.horizontal(|ui| {
            ui.label(icon(glyph).color(color));
            let body = ui.vertical(|ui| {
                ui.set_width(300.0);
                ui.add(Label::new(&self.text).wrap());
                let Some(offer) = &self.offer else { return false };
                let is_clicked = ui.button(offer.label).clicked();
                if is_clicked {
                    match &offer.effect {
                        Effect::Run(id) => *action = Some(*id),
                        Effect::Copy(text) => ui.ctx().copy_text(text.clone()),
                    }
                }
                is_clicked
            });
            let is_offer_taken = body.inner;
            let is_dismissed = widgets::tool(ui, icons::X, "Dismiss", false).clicked();
            !is_dismissed && !is_offer_taken
        });
        row.inner
    }
}
