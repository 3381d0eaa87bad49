//! The Looks panel: a preview, presets, and the stack of effects of the font or of one of its styles.

mod gallery;
mod preview;
mod stack;
mod target;

use egui::{Sense, Ui, vec2};
use engine_core::font::{Bake, FontData};
use shell::widgets::Item;
use shell::{Workspace, icons, inspector, theme, widgets};

use self::gallery::Gallery;
use self::preview::{Outlines, Swatch};
use self::stack::Stack;
use self::target::Target;
use crate::model::Model;

/// Of the preview's letters, in points.
const PREVIEW_EM: f32 = 52.0;
const PREVIEW_HEIGHT: f32 = 80.0;

#[derive(Default)]
pub struct Looks {
    /// The style that is edited, or `None` for the font itself.
    style: Option<usize>,
    text: String,
    outlines: Outlines,
    preview: Swatch,
    thumbnail_outlines: Outlines,
    gallery: Gallery,
    stack: Stack,
}

impl Looks {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        let Some(font) = model.bake(workspace).filter(|font| font.typeface.is_set()) else {
            return widgets::empty_state(ui, icons::PAINT_BRUSH, "Looks are for fonts that are baked from a typeface.");
        };
        if self.style.is_some_and(|style| style >= font.styles.len()) {
            self.style = None;
        }
        let target = Target { font: model.data.id, style: self.style };
        let settings = target.settings(&font);
        egui::Frame::new().inner_margin(egui::Margin { left: 8, right: 8, top: 8, bottom: 0 }).show(ui, |ui| {
            self.show_preview(ui, workspace, &settings, &model.data);
            if !font.styles.is_empty() {
                ui.horizontal(|ui| self.choose_style(ui, workspace, target, &font));
            }
        });
        widgets::page(ui, |ui| {
            if inspector::section(ui, "Presets", icons::SWATCHES) {
                let text = letters_of(&model.data, "Ag");
                let em = gallery::EM * ui.pixels_per_point();
                let specimen = self.thumbnail_outlines.get(workspace, &settings, &text, em).and_then(Result::ok);
                if let Some(preset) = self.gallery.show(ui, workspace, &settings, specimen.as_ref()) {
                    target
                        .edit(workspace, &format!("Use the look {}", preset.name), |effects| *effects = preset.effects);
                    self.stack.open = None;
                }
            }
            if inspector::section(ui, "Effects", icons::STACK) {
                self.stack.show(ui, workspace, target, &settings);
            }
        });
    }

    fn show_preview(&mut self, ui: &mut Ui, workspace: &mut Workspace, settings: &Bake, data: &FontData) {
        let text = if self.text.is_empty() { letters_of(data, "Dragon") } else { self.text.clone() };
        let loaded = self.outlines.get(workspace, settings, &text, PREVIEW_EM * ui.pixels_per_point());
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PREVIEW_HEIGHT), Sense::hover());
        let specimen = loaded.as_ref().and_then(|loaded| loaded.as_ref().ok());
        let problem = self.preview.show(ui, workspace, rect, specimen, settings);
        if let Some(problem) = problem.or(loaded.and_then(Result::err)) {
            ui.colored_label(theme::palette(ui).error, problem.message);
        }
        let field = egui::TextEdit::singleline(&mut self.text).hint_text("Preview text").desired_width(f32::INFINITY);
        let field = ui.add(field);
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Preview text"));
    }

    fn choose_style(&mut self, ui: &mut Ui, workspace: &mut Workspace, target: Target, font: &Bake) {
        if let Some(style) = target.style
            && font.styles[style].effects.is_some()
            && widgets::tool(ui, icons::ARROW_U_UP_LEFT, "Use the font's look", false).clicked()
        {
            let follow = |bake: &mut Bake| bake.styles[style].effects = None;
            workspace.edit("Use the font's look", |tx| tx.update(target.font, follow));
        }
        let mut labels = vec!["The font".to_owned()];
        for style in &font.styles {
            let follows = if style.effects.is_none() { ", as the font" } else { "" };
            labels.push(format!("[{}]{follows}", style.name));
        }
        let items: Vec<_> = labels.iter().map(|label| Item::new(label)).collect();
        let current = self.style.map_or(0, |style| style + 1);
        if let Some(chosen) = widgets::dropdown_field(ui, "Look of", &items, Some(current)) {
            self.style = chosen.checked_sub(1);
            self.stack.open = None;
        }
    }
}

/// `wanted`, or as many of the font's own letters if it lacks those.
fn letters_of(data: &FontData, wanted: &str) -> String {
    if data.glyphs.is_empty() || wanted.chars().all(|letter| data.glyph(&letter.into()).is_some()) {
        return wanted.into();
    }
    let all = data.glyphs.iter().filter_map(|(_, glyph)| char::from_u32(glyph.character.code()? as u32));
    let letters: String = all.clone().filter(|letter| letter.is_alphabetic()).take(wanted.len()).collect();
    if letters.is_empty() { all.filter(|letter| !letter.is_whitespace()).take(wanted.len()).collect() } else { letters }
}
