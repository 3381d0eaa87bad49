//! Modal dialogs. Each says what happens next as a closure over `W`, the workspace.

mod file_browser;
mod file_request;
mod fonts;
pub mod palette;
mod pick;
mod prompt;
mod shortcuts;

use egui::Ui;
pub use file_browser::FileBrowser;
pub use file_request::{FileRequest, Picked, Purpose, TOO_QUICK_TO_CANCEL};
pub use fonts::{FontPicker, families};
pub use pick::Pick;
pub use prompt::Prompt;
pub use shortcuts::Shortcuts;

type Then<W> = Box<dyn FnOnce(&mut W)>;

pub enum Dialog<W> {
    Palette,
    Shortcuts(Shortcuts),
    Prompt(Prompt<W>),
    Pick(Pick<W>),
    Files(FileBrowser<W>),
    Fonts(Box<FontPicker<W>>),
}

#[derive(PartialEq)]
pub enum Outcome {
    Open,
    Closed,
}

/// The buttons at the foot of a dialog, from the right.
fn footer<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(10.0);
    let size = egui::vec2(ui.available_width(), 28.0);
    let row = ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 6.0);
        buttons(ui)
    });
    row.inner
}

fn default_button<'a>(ui: &Ui, label: &'a str) -> egui::Button<'a> {
    egui::Button::new(label).fill(crate::theme::palette(ui).selected)
}
