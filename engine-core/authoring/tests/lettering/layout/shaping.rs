//! Which glyphs a text gets, and where.

use authoring::font::kern;
use engine_core::font::{Direction, FontData, Glyph, Letter, LoadedFont, Text};
use glam::vec2;

use super::{SIZE, assert_near, baked, font, indices, on_page, settings, text};
use crate::studio::Studio;

#[test]
fn glyphs_and_their_places_are_those_of_harfbuzz() {
    let pixels = |units: &str| units.parse::<f32>().unwrap() * SIZE / 1000.0;
    for case in include_str!("harfbuzz.txt").lines().filter(|line| !line.starts_with('#')) {
        let [typefaces, words, width, glyphs] = case.split('\t').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let font = font(typefaces, words);
        let layout = font.layout(&text(words));
        let expected: Vec<Vec<_>> = glyphs.split(' ').map(|glyph| glyph.split(',').collect()).collect();
        assert_eq!(indices(&layout), Vec::from_iter(expected.iter().map(|glyph| glyph[0].parse().ok())), "{words}");
        for (quad, glyph) in layout.quads.iter().zip(&expected) {
            assert_near(quad.origin.x, pixels(glyph[1]));
            assert_near(font.font.base - quad.origin.y, pixels(glyph[2]));
        }
        assert_near(layout.size.x, pixels(width));
        assert_eq!(layout.absent, [], "{words}");
    }
}

#[test]
fn a_paragraph_reads_as_its_first_letter_does_unless_it_is_told() {
    let font = font("Sans SansHebrew", "ab אב!12()");
    let shown = |words, direction| on_page(&font.layout(&Text { direction, ..text(words) }));
    assert_eq!(shown("אב ab!", Direction::Auto), "!ab בא");
    assert_eq!(shown("אב ab!", Direction::LeftToRight), "בא ab!");
    assert_eq!(shown("ab!", Direction::RightToLeft), "!ab");
    assert_eq!(shown("ab אב 12\nאב 12", Direction::Auto), "ab 12 בא|12 בא");
    let mirrored = font.layout(&text("(א"));
    assert_eq!(mirrored.quads[1].index, font.layout(&text(")")).quads[0].index);
    assert!(mirrored.is_rtl && mirrored.quads[1].is_rtl);
}

#[test]
fn a_cluster_comes_from_one_face_and_what_is_invisible_is_not_absent() {
    // Noto Sans Thai has no Latin letters, but has the combining tilde.
    let font = font("SansThai Sans", "q\u{303}ก\u{303}");
    let faces = |words| Vec::from_iter(font.layout(&text(words)).quads.iter().map(|quad| quad.face.unwrap()));
    assert_eq!(faces("ก\u{303}"), [0, 0]);
    assert_eq!(faces("q\u{303}"), [1, 1]);
    let layout = font.layout(&text("\u{200e}q\u{fe0f}\u{200b}q\u{2060}"));
    assert_eq!(layout.absent, []);
    assert_near(layout.size.x, font.layout(&text("qq")).size.x);
}

#[test]
fn an_absent_character_is_listed_with_its_place_and_costs_no_other() {
    let mut data = baked("Sans", "fa?");
    let layout = LoadedFont::without_pages(&data).layout(&text("fi日a"));
    assert_eq!(on_page(&layout), "fa");
    let absent = Vec::from_iter(layout.absent.iter().map(|absent| (absent.character, absent.cluster, absent.pen)));
    assert_eq!(absent, [('i', 1, layout.quads[1].pen), ('日', 2, layout.quads[1].pen)]);
    data.font.fallback = '?'.into();
    let layout = LoadedFont::without_pages(&data).layout(&text("f日?"));
    assert!(layout.quads[1].is_absent && !layout.quads[2].is_absent);
    assert_eq!(layout.quads[1].record, layout.quads[2].record);
}

#[test]
fn spacing_parts_ligatures_but_not_joined_letters_or_marks() {
    let font = font("Sans SansArabic", "fiq\u{307} سلام");
    let spaced = |words| font.layout(&Text { character_spacing: 0.25, ..text(words) });
    let added = |words| spaced(words).size.x - font.layout(&text(words)).size.x;
    assert_eq!([font.layout(&text("fi")).quads.len(), spaced("fi").quads.len()], [1, 2]);
    assert_near(added("q\u{307}q"), 5.0);
    assert_near(added("سلام"), 0.0);
    assert_near(added("سلام سلام"), 10.0);
}

#[test]
fn hand_fixes_add_to_what_the_typeface_does() {
    let mut data = baked("Sans SansHebrew", "AVq\u{307}אב");
    let origins = |data: &FontData, words| {
        Vec::from_iter(LoadedFont::without_pages(data).layout(&text(words)).quads.iter().map(|quad| quad.origin.x))
    };
    let words = ["AV", "אב", "q\u{307}A"];
    let before = words.map(|words| origins(&data, words));
    let baked_pair = data.pairs.iter().find(|(_, pair)| pair.codes() == Some([65, 86])).map_or(0.0, |it| it.1.amount);
    kern::set(&mut data, ['A', 'V'].map(|letter| letter as i32), baked_pair - 3.0);
    kern::set(&mut data, ['ב', 'א'].map(|letter| letter as i32), 2.0);
    data.glyphs.iter_mut().find(|(_, glyph)| glyph.character == 'q'.into()).unwrap().1.advance += 4.0;
    let after = words.map(|words| origins(&data, words));
    assert_near(after[0][1], before[0][1] - 3.0);
    assert_near(after[1][1], before[1][1] + 2.0);
    assert_near(after[2][1], before[2][1]);
    assert_near(after[2][2], before[2][2] + 4.0);
}

#[test]
fn capitals_stand_in_for_the_lower_case_that_any_font_lacks() {
    let glyph = |letter: char| Glyph { character: Letter::from(letter), advance: 7.0, ..Glyph::default() }.with_id();
    let sheet = FontData { glyphs: ['A', 'V', 'b', 'É'].map(glyph).into(), ..FontData::default() };
    for mut data in [sheet, baked("Sans", "AVbÉ")] {
        assert_eq!(LoadedFont::without_pages(&data).lacking(&text("avé")).len(), 3);
        data.font.capitals = true;
        let font = LoadedFont::without_pages(&data);
        let drawn = |words| Vec::from_iter(font.layout(&text(words)).quads.iter().map(|quad| (quad.record, quad.pen)));
        assert_eq!(drawn("avéb"), drawn("AVÉb"));
        assert_eq!(Vec::from_iter(font.lacking(&text("avéBz"))), ['B', 'z']);
    }
}

#[test]
fn a_font_for_one_text_draws_it_as_the_whole_font_does() {
    let studio = Studio::new();
    let data = studio.bake(&settings(&studio, "SansArabic", "السلام عليكم"));
    let sources = engine_core::assets::Sources::for_project(&studio.font());
    let pages: Vec<_> = data.load_pages(&studio.font(), &sources).into_iter().map(Result::ok).collect();
    let words = text("سلام");
    let fonts = [studio.load(), LoadedFont::for_text(&data, &pages, &words), LoadedFont::without_pages(&data)];
    let [whole, part, measured] =
        fonts.each_ref().map(|font| Vec::from_iter(font.layout(&words).quads.iter().map(|quad| quad.corners)));
    assert_eq!([&part, &measured], [&whole; 2]);
    assert!(whole.iter().all(|[min, max]| (*max - *min).cmpgt(vec2(2.0, 2.0)).all()));
    assert!(fonts[1].sheets[0].byte_pixels().len() < fonts[0].sheets[0].byte_pixels().len());
}
