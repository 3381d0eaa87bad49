//! A project to open the editor on, and ways to ask what it holds.

use egui::Pos2;
use egui_kittest::kittest::Queryable;
use engine_core::font::{Bake, FontData, Glyph, Presets};
use font_editor::FontEditor;
use shell::testing::{Driver, Sandbox};

pub type Window = Driver<FontEditor>;

/// Begins a font from a typeface, which is put in the project under `name`. It has been baked, and not yet saved.
pub fn on_typeface(name: &str, typeface: impl AsRef<[u8]>) -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    let window = Window::start(&sandbox, Some(&sandbox.write(name, typeface)));
    (sandbox, window)
}

/// As [`on_typeface`], for [`fixtures::typeface`]. The font is saved as `round.font.ron`.
pub fn on_round() -> (Sandbox, Window) {
    on_typeface("round.ttf", fixtures::typeface())
}

/// A file of Debian's `fonts-noto-core`, such as `NotoSansArabic-Regular.ttf`.
pub fn noto(name: &str) -> Vec<u8> {
    std::fs::read(format!("/usr/share/fonts/truetype/noto/{name}")).expect("fonts-noto-core is installed")
}

pub fn data(window: &mut Window) -> FontData {
    FontData::of(&window.workspace().tab.document)
}

pub fn glyph(window: &mut Window, character: char) -> Glyph {
    data(window).glyph(&character.into()).expect("a glyph for the character").1.clone()
}

pub fn settings(window: &mut Window) -> Bake {
    let id = data(window).id;
    window.workspace().tab.document.component(id).expect("a baked font")
}

/// Changes the settings as one undo step, and runs no frame.
pub fn change_settings(window: &mut Window, label: &str, change: impl FnOnce(&mut Bake)) {
    let id = data(window).id;
    window.workspace().edit(label, |tx| tx.update(id, change)).expect("an edit");
}

/// Changes the settings, and waits for the bake that follows.
pub fn rebake(window: &mut Window, change: impl FnOnce(&mut Bake)) {
    change_settings(window, "Change the settings", change);
    window.settle();
}

/// Types into the field with this label.
pub fn set(window: &mut Window, label: &str, text: &str) {
    window.click(label);
    window.enter(text);
}

/// The middle of the highest field with this label. Sample and the inspector have fields of the same names, lower down.
pub fn in_bake_form(window: &Window, label: &str) -> Pos2 {
    let places = window.harness.get_all_by_label(label).map(|field| field.rect().center());
    places.min_by(|a, b| a.y.total_cmp(&b.y)).expect("a field")
}

pub fn show_in_sample(window: &mut Window, text: &str) {
    text.clone_into(&mut window.app().editor.sample_text().text);
    window.settle();
}

/// A shaped font of just these Arabic characters.
pub fn on_arabic(characters: &str) -> (Sandbox, Window) {
    let (sandbox, mut window) = on_typeface("arabic.ttf", noto("NotoNaskhArabic-Regular.ttf"));
    rebake(&mut window, |bake| {
        bake.presets = Presets::empty();
        bake.characters = characters.into();
    });
    (sandbox, window)
}
