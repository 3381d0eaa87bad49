//! Slicing a sheet. The atlas and the text show the result before it is applied.

use std::sync::Arc;

use authoring::font::assign::PRESETS;
use authoring::font::slice::{self, Slicing};
use egui::{Popup, Ui};
use engine_core::image::Image;
use engine_core::text::counted;
use shell::inspector::Draft;
use shell::{Workspace, icons, theme, widgets};

use crate::commands;
use crate::model::Model;

pub struct Slicer {
    how: Slicing,
    /// The image that was last looked at.
    seen: Option<Arc<Image>>,
    /// The settings that the font had when the panel was last shown.
    kept: Option<Slicing>,
}

impl Default for Slicer {
    fn default() -> Self {
        Self { how: Slicing { adds_space: true, ..Slicing::default() }, seen: None, kept: None }
    }
}

impl Slicer {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &mut Model) {
        let Some(image) = model.shown().map(|sheet| sheet.image.clone()) else {
            return widgets::empty_state(ui, icons::KNIFE, "Add a painted sheet to slice it.");
        };
        let is_new = self.seen.replace(image.clone()).is_none_or(|seen| !Arc::ptr_eq(&seen, &image));
        let mut slices = is_new && (model.proposal.is_some() || model.on_page().next().is_none());
        slices |= self.follow_font(model) && model.proposal.is_some();
        let before = self.how.clone();
        widgets::page(ui, |ui| {
            slices |= Draft::edit(ui, workspace, &mut self.how, &[]);
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| {
                Popup::menu(&ui.button("Presets")).show(|ui| {
                    for (name, characters) in PRESETS.iter() {
                        if ui.button(*name).clicked() {
                            self.how.characters = characters.to_string();
                            slices = true;
                        }
                    }
                });
                let can_assign = !self.how.characters.is_empty() && model.on_page().next().is_some();
                let assign = ui.add_enabled(can_assign, egui::Button::new("Assign only"));
                if assign
                    .on_hover_text("Gives these characters to the boxes that are there, from the selected one on")
                    .clicked()
                {
                    model.propose(None);
                    model.assign(workspace, &model.run_of_boxes(workspace), &self.how.characters);
                }
            });
            ui.add_space(4.0);
            slices |= conclusion(ui, workspace, model);
            if model.proposal.is_some() {
                say_what_is_kept(ui, model, self.how.starts_afresh);
            }
        });
        if before != (Slicing { starts_afresh: before.starts_afresh, ..self.how.clone() }) {
            self.keep_settings(ui, workspace, model);
        }
        if slices {
            model.propose(Some(slice::slice(&image, &self.how)));
            ui.request_repaint();
        }
    }

    /// Takes over the font's settings if they have changed, as they do on Undo. Returns whether they had.
    fn follow_font(&mut self, model: &Model) -> bool {
        let kept = Slicing::kept_in(&model.data.font);
        if kept == self.kept {
            return false;
        }
        self.how = Slicing { starts_afresh: self.how.starts_afresh, ..kept.clone().unwrap_or(Self::default().how) };
        self.kept = kept;
        true
    }

    /// The settings are part of the font, so that typed characters are saved and recovered before they are applied.
    fn keep_settings(&self, ui: &Ui, workspace: &mut Workspace, model: &Model) {
        let owner = ui.ctx().dragged_id().or(ui.memory(|memory| memory.focused())).unwrap_or(ui.id());
        workspace.gesture(owner, "Set up the slicing", |tx| tx.update(model.data.id, |font| self.how.keep_in(font)));
    }
}

fn say_what_is_kept(ui: &mut Ui, model: &Model, starts_afresh: bool) {
    let count = slice::changed_by_hand(&model.data, model.page);
    if count == 0 {
        return;
    }
    let glyphs = counted(count, "glyph");
    if starts_afresh {
        ui.colored_label(theme::palette(ui).warning, format!("Your changes to {glyphs} will be dropped."));
    } else {
        ui.weak(format!("Your changes to {glyphs} are kept."));
    }
}

/// The Preview button, or Apply and Cancel with what was found. Returns whether a preview was asked for.
fn conclusion(ui: &mut Ui, workspace: &mut Workspace, model: &mut Model) -> bool {
    let Some(proposal) = model.proposal.clone() else {
        return widgets::main_button(ui, icons::KNIFE, "Preview a slicing").clicked();
    };
    // The buttons come first, so that they stay where they are as the words change.
    ui.horizontal(|ui| {
        let applies = widgets::main_button(ui, icons::CHECK, "Apply").clicked();
        if applies {
            commands::edit(workspace, "Slice", |data| proposal.apply(data, model.page));
        }
        if ui.button("Cancel").clicked() || applies {
            model.propose(None);
        }
    });
    let found = counted(proposal.boxes, "glyph");
    let colors = theme::palette(ui);
    match proposal.expected {
        0 => ui.weak(format!("Found {found}. Paste their characters above, or type them in afterwards.")),
        expected if expected == proposal.boxes => ui.label(format!("Found {found}, one for each character.")),
        expected => ui.colored_label(colors.warning, format!("Found {found} for {}.", counted(expected, "character"))),
    };
    false
}
