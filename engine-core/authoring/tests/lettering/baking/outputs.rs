//! A shaped font is exported, built and merged.

use authoring::font::export::{self, Variant};
use authoring::font::{bake, kern};
use engine_core::document::Document;
use engine_core::font::{self, Bake, FontData, LoadedFont, Style, Text};
use engine_core::runtime::Game;

use super::{ARABIC, glyph, problems};
use crate::studio::{Studio, shaped};

fn mixed(studio: &Studio) -> Bake {
    Bake { fallbacks: vec![studio.add_noto(ARABIC)], ..shaped(studio.add("a.ttf", fixtures::typeface()), "AVسلام") }
}

#[test]
fn bmfont_gets_the_plain_characters_and_their_kerning_with_a_warning() {
    let studio = Studio::new();
    let styles = vec![Style { name: "big".into(), size: Some(64.0), ..Style::default() }];
    let data = studio.bake(&Bake { styles, ..mixed(&studio) });
    let out = tempfile::tempdir().unwrap();
    let file = out.path().join("a.fnt");
    let catalog = studio.index().catalog;
    let warnings = export::export(&data, &studio.font(), &catalog, &[], &file, Variant::Text, &|_| ()).unwrap();
    assert!(matches!(&warnings[..], [only] if only.message.contains("cannot shape")), "{warnings:?}");
    let exported = FontData::read(&file).unwrap().0;
    assert_eq!(exported.glyphs.iter().map(|(_, glyph)| &*glyph.character.0).collect::<String>(), " AVاسلم");
    assert_eq!(glyph(&exported, 'A').area(), glyph(&data, 'A').area());
    assert_eq!(kern::amount(&exported, [65, 86]), -2.0);
}

#[test]
fn a_built_font_shapes_without_its_typefaces() {
    let studio = Studio::new();
    studio.bake(&mixed(&studio));
    let out = tempfile::tempdir().unwrap();
    let built = out.path().join("built");
    authoring::build::build(studio.root(), &built).unwrap();
    assert!(!built.join(ARABIC).exists());
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(built.join("a.font.json")).unwrap()).unwrap();
    assert!(json.to_string().contains("\"tables\""));

    let text = Text { text: "AV سلام".into(), ..Text::default() };
    let placed =
        |font: &LoadedFont| font.layout(&text).quads.iter().map(|it| (it.index, it.origin)).collect::<Vec<_>>();
    let id = studio.index().catalog.at("a.font.ron").unwrap().id;
    let mut game = Game::open(&built).unwrap();
    assert_eq!(placed(&game.load::<LoadedFont>(id).get().unwrap()), placed(&studio.load()));
}

#[test]
fn one_branchs_fixes_merge_with_anothers_new_letters() {
    let studio = Studio::new();
    let settings = mixed(&studio);
    let saved = || Document::read(&studio.font(), &font::format()).unwrap().document;
    studio.bake(&settings);
    let base = saved();
    studio.bake(&Bake { characters: "AVسلامبت".into(), ..settings });
    let theirs = saved();
    let mut ours = base.clone();
    let (id, mut form) = FontData::of(&base).glyphs.pop().unwrap();
    form.advance += 2.0;
    ours.replace(id, base.record(id).map(|record| record.with_component(&form)));

    let (merged, conflicts) = authoring::merge::merge(&base, &ours, &theirs);
    assert!(conflicts.is_empty() && !bake::is_due(&merged));
    assert_eq!(FontData::of(&merged).faces, FontData::of(&theirs).faces);
    assert_eq!(merged.component::<font::Glyph>(id).unwrap().hand_fix().z, 2.0);
}

#[test]
fn damaged_tables_are_an_error_for_check_and_build() {
    let studio = Studio::new();
    studio.bake(&mixed(&studio));
    studio.edit(|data| data.faces[1].1.tables.truncate(40));
    assert!(problems(&studio).iter().any(|problem| problem.contains("Noto Sans Arabic Regular are damaged")));
    assert!(authoring::build::build(studio.root(), &tempfile::tempdir().unwrap().path().join("built")).is_err());
}
