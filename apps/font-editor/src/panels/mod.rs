mod glyphs;
mod kerning;
mod sample;
mod slicer;
mod table;

use egui::Ui;
use engine_core::assets::AssetKind;
use engine_core::document::Component;
use engine_core::font::{Bake, Font};
use engine_core::reflect::About;
use engine_core::text::counted;
use shell::inspector::{self, Form, Inspector, Widgets};
use shell::{Workspace, icons, theme, widgets};

pub use self::glyphs::GlyphTable;
pub use self::kerning::KerningTable;
pub use self::sample::Sample;
pub use self::slicer::Slicer;
use crate::commands;
use crate::model::{Model, active_glyph};

/// The selection, or else the font itself.
pub fn show_inspector(ui: &mut Ui, workspace: &mut Workspace, model: &Model, inspector: &mut Inspector) {
    let title = match (workspace.tab.selection.len(), active_glyph(workspace)) {
        (count, _) if count == 0 || workspace.tab.selection.contains(model.data.id) => {
            return widgets::page(ui, |ui| show_font(ui, workspace, model));
        }
        (1, Some((_, glyph))) => glyph.character.label(),
        (count, glyph) => counted(count, if glyph.is_some() { "glyph" } else { "kerning pair" }),
    };
    inspector.show_fixed(ui, workspace, Some(&title), &[], &Widgets::default());
}

fn show_font(ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
    let id = model.data.id;
    let mut name = model.data.name.clone();
    let field = ui
        .add(egui::TextEdit::singleline(&mut name).hint_text("The font's name").desired_width(f32::INFINITY).margin(6));
    field.ctx.accesskit_node_builder(field.id, |node| node.set_label("Name"));
    if field.changed() {
        workspace.gesture(field.id, "Rename", |tx| tx.change(id, |record| record.with_name(&name)));
    }
    inspector::show_component(ui, workspace, id, Font::NAME);
}

pub fn show_bake(ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
    if model.bake(workspace).is_some() {
        widgets::toolbar(ui, |ui| {
            if widgets::main_button(ui, icons::FIRE, "Bake now")
                .on_hover_text(workspace.window.with_keys("Manual changes are kept", "bake_font"))
                .clicked()
            {
                workspace.window.run("bake_font");
            }
            if authoring::font::bake::is_due(&workspace.tab.document) {
                ui.colored_label(theme::palette(ui).warning, "Settings changed")
                    .on_hover_text("Saving or exporting bakes the font first");
            }
        });
        return widgets::page(ui, |ui| inspector::show_component(ui, workspace, model.data.id, Bake::NAME));
    }
    widgets::page(ui, |ui| {
        ui.label(theme::bold("Make glyphs from a TTF or OTF"));
        ui.weak("Pick one from the project, or drop its file on the window.");
        let about = About::new("typeface", "", "");
        let mut picked = None;
        Form::detached(workspace, |form| {
            form.row(ui, &about, None, |ui, form| {
                picked = form.asset_picker(ui, &Default::default(), Some(AssetKind::Typeface), "None")
            })
        });
        if let Some(typeface) = picked
            && typeface.is_set()
        {
            commands::use_typeface(workspace, model.data.id, &typeface);
        }
    });
}
