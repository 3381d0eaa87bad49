use egui::{Button, Frame, Key, RichText, ScrollArea, Ui};

use super::{Outcome, Then, default_button, footer};
use crate::theme::{self, bold};

const MAX_LISTED: usize = 8;
const MAX_CODE_HEIGHT: f32 = 360.0;

/// A question. It always has Cancel; Enter takes the first choice, unless that is a risky one.
pub struct Prompt<W> {
    title: String,
    text: String,
    code: Option<String>,
    choices: Vec<Choice<W>>,
}

struct Choice<W> {
    label: String,
    is_risky: bool,
    then: Then<W>,
}

impl<W> Prompt<W> {
    pub fn new(title: impl ToString, text: impl ToString) -> Self {
        Self { title: title.to_string(), text: text.to_string(), code: None, choices: Vec::new() }
    }

    pub fn listing(title: impl ToString, items: &[String]) -> Self {
        let mut lines = items[..items.len().min(MAX_LISTED)].to_vec();
        if items.len() > MAX_LISTED {
            lines.push(format!("and {} more", items.len() - MAX_LISTED));
        }
        Self::new(title, lines.join("\n"))
    }

    /// Adds a paragraph below the text.
    #[must_use]
    pub fn with_note(self, note: &str) -> Self {
        Self { text: format!("{}\n\n{note}", self.text), ..self }
    }

    /// Adds a box above the text, for something that must be read letter by letter.
    #[must_use]
    pub fn with_code(self, code: String) -> Self {
        Self { code: Some(code), ..self }
    }

    #[must_use]
    pub fn choice(mut self, label: impl ToString, then: impl FnOnce(&mut W) + 'static) -> Self {
        self.choices.push(Choice { label: label.to_string(), is_risky: false, then: Box::new(then) });
        self
    }

    /// One that loses something.
    #[must_use]
    pub fn risky_choice(mut self, label: impl ToString, then: impl FnOnce(&mut W) + 'static) -> Self {
        self.choices.push(Choice { label: label.to_string(), is_risky: true, then: Box::new(then) });
        self
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut W) -> Outcome {
        ui.set_width(440.0);
        ui.label(bold(&self.title).size(15.0));
        ui.add_space(4.0);
        if let Some(code) = &self.code {
            code_box(ui, code);
        }
        ui.label(&self.text);
        let is_entered =
            ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
        let mut chosen = None;
        let is_cancelled = footer(ui, |ui| {
            for (index, choice) in self.choices.iter().enumerate() {
                let is_default = index == 0 && !choice.is_risky;
                let button = if is_default {
                    default_button(ui, &choice.label)
                } else if choice.is_risky {
                    Button::new(RichText::new(&choice.label).color(theme::palette(ui).error))
                } else {
                    Button::new(&choice.label)
                };
                if ui.add(button).clicked() || (is_default && is_entered && ui.is_enabled()) {
                    chosen = Some(index);
                }
            }
            ui.button("Cancel").clicked()
        });
        if let Some(index) = chosen {
            (self.choices.remove(index).then)(workspace);
        }
        if is_cancelled || chosen.is_some() { Outcome::Closed } else { Outcome::Open }
    }
}

fn code_box(ui: &mut Ui, code: &str) {
    Frame::new().fill(theme::palette(ui).field).corner_radius(4).inner_margin(8).show(ui, |ui| {
        // A bar that floats is too easily missed, where all must be read.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        let area = ScrollArea::vertical().max_height(MAX_CODE_HEIGHT).min_scrolled_height(MAX_CODE_HEIGHT);
        area.auto_shrink([false, true]).show(ui, |ui| ui.label(RichText::new(code).monospace()));
    });
    ui.add_space(4.0);
}
