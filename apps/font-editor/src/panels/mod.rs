mod bake;
mod glyphs;
mod kerning;
pub mod looks;
mod sample;
mod slicer;
pub mod strings;
mod table;

use egui::Ui;
use engine_core::Reflect;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::Component;
use engine_core::font::{Font, Page};
use engine_core::reflect::About;
use engine_core::text::counted;
use shell::inspector::{self, Form, Inspector, Widgets};
use shell::{Workspace, widgets};

pub use self::bake::BakeForm;
pub use self::glyphs::GlyphTable;
pub use self::kerning::KerningTable;
pub use self::sample::Sample;
pub use self::slicer::Slicer;
use crate::model::{Model, active_glyph};

/// The selection, or else the font itself.
pub fn show_inspector(ui: &mut Ui, workspace: &mut Workspace, model: &Model, inspector: &mut Inspector) {
    let title = match (workspace.tab.selection.len(), active_glyph(workspace)) {
        (count, _) if count == 0 || workspace.tab.selection.contains(model.data.id) => {
            return widgets::page(ui, |ui| show_font(ui, workspace, model));
        }
        (1, Some((id, glyph))) => model.label(id, &glyph),
        (count, glyph) => counted(count, if glyph.is_some() { "glyph" } else { "kerning pair" }),
    };
    inspector.show_fixed(ui, workspace, Some(&title), &[], &Widgets::default());
}

fn show_font(ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
    let id = model.data.id;
    let mut name = model.data.name.clone();
    let field = widgets::text_field(ui, &mut name, false, |edit| {
        edit.hint_text("The font's name").desired_width(f32::INFINITY).margin(6)
    });
    field.ctx.accesskit_node_builder(field.id, |node| node.set_label("Name"));
    if field.changed() {
        workspace.gesture(field.id, "Rename", |tx| tx.change(id, |record| record.with_name(&name)));
    }
    let image = |ui: &mut Ui, form: &mut Form, about: &About, it: AssetRef| page_image(ui, form, about, &it, model);
    let widgets = Widgets::default().with_item_field("pages", "image", image);
    let is_baked = model.data.font.baked.is_some() && model.bake(workspace).is_some();
    let left_out: &[&str] = if is_baked {
        // These describe the baked pixels, so a change here would only make them be read wrongly.
        ui.weak("Size and mode are set in Bake.");
        &["size", "field", "smooth"]
    } else if model.data.font.field.range().is_some() {
        // A distance field is always filtered.
        &["smooth"]
    } else {
        &[]
    };
    inspector::show_component_with(ui, workspace, id, Font::NAME, &widgets, left_out);
}

/// A page that Quintet has made is no asset until its font is saved, so it has no file to show or to choose.
fn page_image(ui: &mut Ui, form: &mut Form, about: &About, image: &AssetRef, model: &Model) {
    let is_held = |page: &Page| page.image == *image && form.workspace.tab.document.generated.holds(page);
    let is_unsaved = !form.workspace.catalog().has(image.id) && model.data.font.pages.iter().any(is_held);
    form.row(ui, about, Some(&AssetRef::default().to_value()), |ui, form| {
        if is_unsaved {
            ui.add(egui::Label::new(egui::RichText::new("Written when the font is saved").weak()).truncate());
        } else if let Some(picked) = form.asset_picker(ui, image, Some(AssetKind::Texture), "None") {
            form.change(ui.id(), move |image: &mut AssetRef| image.clone_from(&picked));
        }
    });
}
