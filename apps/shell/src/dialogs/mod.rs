//! Modal dialogs. Each says what happens next as a closure over the workspace.

mod file_browser;
mod file_request;
mod palette;
mod pick;
mod prompt;
mod shortcuts;

use egui::{Context, Frame, Id, Modal, Ui};
pub use file_request::{FileRequest, Purpose};
pub use pick::Pick;
pub use prompt::Prompt;

use crate::Workspace;

pub enum Dialog {
    Palette,
    Shortcuts,
    Prompt(Prompt),
    Pick(Pick),
    Files(file_browser::FileBrowser),
}

pub fn show(ctx: &Context, workspace: &mut Workspace) {
    let Some(mut dialog) = workspace.dialogs.pop() else { return };
    let (depth, id) = (workspace.dialogs.len(), Id::new(("dialog", std::mem::discriminant(&dialog))));
    let is_palette = matches!(dialog, Dialog::Palette);
    let frame = Frame::popup(&ctx.global_style()).inner_margin(if is_palette { 8 } else { 18 }).corner_radius(8);
    let mut modal = Modal::new(id).frame(frame).backdrop_color(egui::Color32::from_black_alpha(90));
    if is_palette {
        modal = modal.area(Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]));
    }
    let shown = modal.show(ctx, |ui| match &mut dialog {
        Dialog::Palette => palette::show(ui, workspace),
        Dialog::Shortcuts => shortcuts::show(ui, workspace),
        Dialog::Prompt(prompt) => prompt.show(ui, workspace),
        Dialog::Pick(pick) => pick.show(ui, workspace),
        Dialog::Files(browser) => browser.show(ui, workspace),
    });
    let is_dismissed = match dialog {
        Dialog::Palette | Dialog::Shortcuts => shown.should_close(),
        _ => ctx.input(|input| input.key_pressed(egui::Key::Escape)),
    };
    if shown.inner == Outcome::Open && !is_dismissed {
        workspace.dialogs.insert(depth, dialog);
    } else {
        ctx.memory_mut(egui::Memory::stop_text_input);
        ctx.request_repaint();
    }
}

#[derive(PartialEq)]
enum Outcome {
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
