//! A shaped font holds every glyph that its characters can reach, and shapes as its typeface does.

use std::collections::BTreeMap;

use engine_core::font::{Axis, Bake, FontData, Presets, Text};
use skrifa::{FontRef, MetadataProvider, Tag};

use super::containers::{sfnt, tables_of};
use super::{ARABIC, INTER, LATIN, indices, shape, shape_all};
use crate::studio::{Studio, noto, shaped};

/// Bakes those of `characters` that the typeface has, and compares with it on random texts of them.
#[track_caller]
fn assert_complete(typeface: &[u8], characters: impl Iterator<Item = char>, adjust: fn(&mut Bake)) -> FontData {
    let map = FontRef::new(typeface).unwrap().charmap();
    let characters: Vec<_> = characters.filter(|it| map.map(*it).is_some()).collect();
    let studio = Studio::new();
    let mut settings = shaped(studio.add("a.ttf", typeface), &String::from_iter(&characters));
    settings.size = 8.0;
    adjust(&mut settings);
    let data = studio.bake(&settings);

    let mut random = fastrand::Rng::with_seed(24);
    let mut text = || (0..random.usize(1..8)).map(|_| characters[random.usize(..characters.len())]).collect();
    let texts: Vec<String> = (0..600).map(|_| text()).collect();
    let face = &data.faces[0].1;
    let wanted = shape_all(typeface, face, &texts);
    let got = shape_all(&face.sfnt().unwrap(), face, &texts);
    let baked = indices(&data);
    for ((text, wanted), got) in texts.iter().zip(wanted).zip(got) {
        assert_eq!(got, wanted, "{}", text.escape_unicode());
        assert!(wanted.iter().all(|(glyph, _)| *glyph == 0 || baked.contains(glyph)), "{}", text.escape_unicode());
    }
    data
}

#[test]
fn no_text_of_a_script_needs_a_glyph_that_was_not_baked() {
    for (name, block) in [
        (ARABIC, '\u{621}'..='\u{655}'),
        ("NotoSansDevanagari-Regular.ttf", '\u{901}'..='\u{95f}'),
        ("NotoSansBengali-Regular.ttf", '\u{981}'..='\u{9d7}'),
        ("NotoSansThai-Regular.ttf", '\u{e01}'..='\u{e4c}'),
        ("NotoSansKhmer-Regular.ttf", '\u{1780}'..='\u{17d2}'),
        ("NotoSansHebrew-Regular.ttf", '\u{5b0}'..='\u{5ea}'),
    ] {
        assert_complete(&noto(name), block.chain("\u{200c}\u{200d}(".chars()), |_| ());
    }
}

#[test]
fn nor_does_any_text_of_a_few_characters_that_the_shaper_rewrites() {
    for (name, characters) in [
        (LATIN, "éeiệǖ\u{301}\u{323}\u{304}fl1\u{2044}"),
        ("NotoSansThai-Regular.ttf", "น\u{e33}\u{e49}"),
        ("NotoSansBengali-Regular.ttf", "ক\u{9cb}য\u{9bc}"),
        ("NotoSansTamil-Regular.ttf", "க\u{bcc}\u{bcd}"),
        ("NotoSansDevanagari-Regular.ttf", "\u{958}\u{93f}र\u{94d}"),
        (ARABIC, "لآإ\u{654}\u{64e}«"),
    ] {
        assert_complete(&noto(name), characters.chars(), |_| ());
    }
}

#[test]
fn features_and_axes_are_shaped_with() {
    let data = assert_complete(INTER, "aAV1/2->=g$".chars(), |bake| {
        bake.features = "ss01 cv11, frac,-calt".into();
        bake.axes = vec![Axis { tag: "wght".into(), value: 733.0 }];
    });
    assert_eq!(data.faces[0].1.features, "ss01,cv11,frac,-calt");
}

fn without(typeface: &[u8], tags: &[&[u8; 4]]) -> Vec<u8> {
    let mut tables: BTreeMap<_, _> = tables_of(typeface);
    tables.retain(|tag, _| tags.iter().all(|left_out| Tag::new(left_out) != *tag));
    sfnt(&tables, 0)
}

#[test]
fn marks_are_placed_by_their_boxes_if_the_typeface_does_not_place_them() {
    let bare = without(&noto(LATIN), &[b"GPOS"]);
    let data = assert_complete(&bare, "xQ\u{301}\u{323}".chars(), |_| ());
    let face = &data.faces[0].1;
    assert!(shape_all(&face.sfnt().unwrap(), face, &["Q\u{301}".into()])[0][1].1[2] > 0);
}

#[test]
fn arabic_joins_in_a_typeface_that_only_has_presentation_forms() {
    let bare = without(&noto(ARABIC), &[b"GSUB"]);
    let studio = Studio::new();
    let data = studio.bake(&shaped(studio.add("a.ttf", &bare), "سلامب"));
    let map = FontRef::new(&bare).unwrap().charmap();
    // From left to right: a lone meem, the final lam-alef, a medial seen and an initial beh.
    let wanted = ['\u{fee1}', '\u{fefc}', '\u{feb4}', '\u{fe91}'].map(|form| map.map(form).unwrap().to_u32() as u16);
    assert_eq!(shape(&data, "بسلام"), wanted);
    assert!(wanted.iter().all(|glyph| indices(&data).contains(glyph)));
}

#[test]
fn only_what_is_switched_on_is_baked() {
    let studio = Studio::new();
    let plain = shaped(studio.add_noto(LATIN), "fiб");
    let count = |settings: Bake| studio.bake(&settings).glyphs.len();
    // The three letters and a space, and then ff, fi and ffi.
    assert_eq!(count(Bake { features: "-liga".into(), ..plain.clone() }), 4);
    assert_eq!(count(plain.clone()), 7);
    let russian = shape(&studio.bake(&plain), "б");
    let serbian = studio.bake(&Bake { language: "sr_RS".into(), ..plain.clone() });
    assert_ne!(shape(&serbian, "б"), russian);
    assert_eq!(serbian.glyphs.len(), 8);
    assert!(indices(&serbian).contains(&shape(&serbian, "б")[0]));
    // The first language is the font's own, and a text can ask for the others.
    let both = studio.bake(&Bake { language: "ru, sr".into(), ..plain });
    assert_eq!((shape(&both, "б"), indices(&both)), (russian, indices(&serbian)));
}

#[test]
fn a_variation_selector_makes_a_new_font_shaped_and_picks_its_glyph() {
    let studio = Studio::new();
    let mut tables = tables_of(&fixtures::typeface());
    let cmap = tables.get_mut(&Tag::new(b"cmap")).unwrap();
    let header = [0_u16, 2, 0, 5, 0, 20, 3, 1, 0, 50].map(u16::to_be_bytes).concat();
    // A subtable of format 14, in which U+FE00 turns A into glyph 59.
    let sequences = [0, 14, 0, 0, 0, 30, 0, 0, 0, 1, 0, 0xfe, 0, 0, 0, 0, 0, 0, 0, 0, 21, 0, 0, 0, 1, 0, 0, 65, 0, 59];
    *cmap = [&header[..], &sequences[..], &cmap[12..]].concat();
    let text = "AA\u{fe00}";
    let new = Bake::new(studio.add("a.ttf", sfnt(&tables, 0)));
    let data = studio.bake(&Bake { characters: text.into(), presets: Presets::empty(), ..new });
    assert_eq!(shape(&data, text), [34, 59]);
    assert_eq!(indices(&data), [1, 34, 59].into());
}

#[test]
fn string_tables_bring_only_the_forms_that_they_need() {
    let studio = Studio::new();
    let typeface = studio.add_noto("NotoSansDevanagari-Regular.ttf");
    let text = "क्षत्रिय राजा";
    let whole = studio.bake(&shaped(typeface.clone(), text));
    fixtures::write(studio.root(), "hi.txt", text);
    let narrow = studio.bake(&Bake { strings: vec!["hi.txt".into()], ..shaped(typeface, "") });
    assert!(shape(&whole, text).iter().all(|glyph| indices(&narrow).contains(glyph)));
    assert!(narrow.glyphs.len() < 20 && whole.glyphs.len() > 40, "{} {}", narrow.glyphs.len(), whole.glyphs.len());
    assert!(studio.load().lacking(&Text { text: text.into(), ..Text::default() }).is_empty());
}

#[test]
fn a_fallback_that_is_never_needed_has_no_face() {
    let studio = Studio::new();
    let fallbacks = vec![studio.add_noto("NotoSansThai-Regular.ttf"), studio.add_noto(ARABIC)];
    let data = studio.bake(&Bake { fallbacks, ..shaped(studio.add("a.ttf", fixtures::typeface()), "Aب") });
    assert_eq!(data.faces.iter().map(|(_, face)| face.number).collect::<Vec<_>>(), [0, 2]);
    assert!(studio.load().lacking(&Text { text: "A ببب".into(), ..Text::default() }).is_empty());
}
