//! A shaped font is exported, built and merged.

use authoring::font::export::{self, Variant};
use authoring::font::{bake, kern};
use engine_core::document::Document;
use engine_core::font::{self, Bake, FontData, LoadedFont, Style, Text};
use engine_core::runtime::Game;

use super::{ARABIC, glyph, problems};
use crate::studio::{Studio, noto, shaped};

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

#[test]
fn a_typeface_replaced_on_the_disk_makes_the_bake_stale() {
    let studio = Studio::new();
    let settings = mixed(&studio);
    let data = studio.bake(&settings);
    let is_stale = || problems(&studio).iter().any(|problem| problem.contains("typefaces has changed"));
    // The editor goes by the hashes that the index has.
    let is_stale_by_index = || {
        let index = studio.index();
        let catalog = &index.catalog;
        bake::has_other_typefaces(&data.font, &settings, |it| index.hash_of(&catalog.relative(&catalog.file(it.id)?)?))
    };
    assert!(!is_stale() && !is_stale_by_index());
    studio.add(ARABIC, noto("NotoNaskhArabic-Regular.ttf"));
    assert!(is_stale() && is_stale_by_index());
    studio.bake(&settings);
    assert!(!is_stale());

    studio.edit(|data| data.font.baked_typefaces.clear());
    studio.add_noto(ARABIC);
    assert!(!is_stale(), "a font that does not say what it was baked from stands");
}

#[test]
fn conflicts_and_differences_of_two_bakes_are_short_and_name_forms_by_id() {
    let studio = Studio::new();
    let settings = mixed(&studio);
    let baked = |characters: &str| {
        studio.bake(&Bake { characters: characters.into(), ..settings.clone() });
        Document::read(&studio.font(), &font::format()).unwrap().document
    };
    let [base, ours, theirs] = ["سلام", "سلامب", "سلامك"].map(baked);
    let (merged, conflicts) = authoring::merge::merge(&base, &ours, &theirs);
    let mut said: Vec<_> = conflicts.iter().map(|(id, it)| authoring::merge::describe(&merged, *id, it)).collect();
    assert!(said.iter().any(|line| line.contains("face Noto Sans Arabic") && line.ends_with("bake the font again")));
    for (id, change) in authoring::diff::diff(&base, &ours) {
        said.extend(authoring::diff::lines(&base, &ours, id, &change));
    }
    assert!(said.iter().any(|line| line.contains("glyph #")));
    for line in said {
        assert!(line.len() < 1200 && !line.contains("unassigned"), "{line}");
    }
}
