//! Shows the dialog that is on top.

use egui::{Context, Frame, Id, Modal};

use crate::Workspace;
use crate::window::dialogs::{Dialog, Outcome, palette};

pub fn show(ctx: &Context, workspace: &mut Workspace) {
    let Some(mut dialog) = workspace.window.dialogs.pop() else { return };
    // Any dialog that this one opens stays above it.
    let depth = workspace.window.dialogs.len();
    let id = Id::new(("dialog", std::mem::discriminant(&dialog)));
    let is_palette = matches!(dialog, Dialog::Palette);
    let frame = Frame::popup(&ctx.global_style()).inner_margin(if is_palette { 8 } else { 18 }).corner_radius(8);
    let mut modal = Modal::new(id).frame(frame).backdrop_color(egui::Color32::from_black_alpha(90));
    if is_palette {
        modal = modal.area(Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]));
    }
    let shown = modal.show(ctx, |ui| match &mut dialog {
        Dialog::Palette => palette::show(ui, &mut workspace.window),
        Dialog::Shortcuts(shortcuts) => shortcuts.show(ui, &mut workspace.window),
        Dialog::Prompt(prompt) => prompt.show(ui, workspace),
        Dialog::Pick(pick) => pick.show(ui, workspace),
        Dialog::Fonts(picker) => picker.show(ui, workspace),
        Dialog::Files(browser) => {
            let root = workspace.project.watched.as_ref().map(|project| project.root().to_owned());
            browser.show(ui, workspace, root.as_deref(), Workspace::confirm_replacing)
        }
    });
    let is_dismissed = match dialog {
        Dialog::Palette | Dialog::Shortcuts(_) => shown.should_close(),
        _ => ctx.input(|input| input.key_pressed(egui::Key::Escape)),
    };
    if shown.inner == Outcome::Open && !is_dismissed {
        workspace.window.dialogs.insert(depth, dialog);
    } else {
        ctx.memory_mut(egui::Memory::stop_text_input);
        ctx.request_repaint();
    }
}
