//! What was changed by hand follows the size, and outlasts a change of shaping and the absence of its glyph.

use authoring::font::kern;
use engine_core::font::{Bake, FontData, Shaping, Text};
use glam::{Vec3, vec2, vec3};

use super::{ARABIC, glyph};
use crate::studio::{Studio, noto, shaped};

fn fix_by_hand(data: &mut FontData) {
    for (_, glyph) in data.glyphs.iter_mut().filter(|(_, glyph)| glyph.character.0 == "T") {
        glyph.offset += vec2(1.0, -2.0);
        glyph.advance += 3.0;
    }
    data.font.line_height += 4.0;
    kern::set(data, [65, 86], -10.0);
}

#[test]
fn fixes_follow_a_size_that_grows_in_small_steps() {
    let studio = Studio::new();
    let settings =
        Bake { size: 20.0, shaping: Shaping::Off, ..shaped(studio.add("a.ttf", fixtures::typeface()), "AVT") };
    studio.bake(&settings);
    studio.edit(fix_by_hand);
    for size in [21.0, 23.0, 26.0, 31.0, 37.0] {
        studio.bake(&Bake { size, ..settings.clone() });
    }
    let data = studio.bake(&Bake { size: 40.0, ..settings });
    assert_eq!(glyph(&data, 'T').hand_fix(), vec3(2.0, -4.0, 6.0));
    assert_eq!(glyph(&data, 'A').hand_fix(), Vec3::ZERO);
    assert_eq!(data.font.line_height - data.font.baked.unwrap().x, 8.0);
    assert_eq!(kern::amount(&data, [65, 86]), -20.0);
}

#[test]
fn fixes_lay_out_alike_once_shaping_is_on() {
    let studio = Studio::new();
    let on = Bake { size: 100.0, ..shaped(studio.add("a.ttf", fixtures::typeface()), "AVT") };
    studio.bake(&Bake { shaping: Shaping::Off, ..on.clone() });
    studio.edit(fix_by_hand);
    let text = Text { text: "TAVA".into(), ..Text::default() };
    let origins = || studio.load().layout(&text).quads.iter().map(|quad| quad.origin.x).collect::<Vec<_>>();
    let before = origins();
    assert!(studio.bake(&on).is_shaped());
    let after = origins();
    // Each advance was rounded before, and is exact now.
    for (before, after) in before.windows(2).zip(after.windows(2)) {
        assert!(((before[1] - before[0]) - (after[1] - after[0])).abs() <= 0.5, "{before:?} {after:?}");
    }
}

#[test]
fn a_fix_of_a_joined_form_stays_with_it_and_with_its_typeface() {
    let studio = Studio::new();
    let settings = shaped(studio.add_noto(ARABIC), "بس");
    studio.bake(&settings);
    let is_form = |glyph: &engine_core::font::Glyph| glyph.character.0.is_empty();
    let edited = studio.edit(|data| {
        for (_, glyph) in data.glyphs.iter_mut().filter(|(_, glyph)| is_form(glyph)) {
            glyph.offset.y += 1.0;
        }
    });
    let fixed = |data: &FontData, fix: f32| data.glyphs.iter().filter(|(_, glyph)| glyph.hand_fix().y == fix).count();
    let larger = studio.bake(&Bake { size: 64.0, characters: "بسم".into(), ..settings.clone() });
    assert!(fixed(&edited, 1.0) >= 6);
    assert_eq!(fixed(&larger, 2.0), fixed(&edited, 1.0));
    let other = studio.bake(&Bake { typeface: studio.add_noto("NotoSansArabic-Bold.ttf"), ..settings });
    assert_eq!(fixed(&other, 0.0), other.glyphs.len());
}

/// The ids of the glyphs that have a fix, and what each adds to the advance.
fn fixed_advances(data: &FontData) -> Vec<(Option<u16>, f32)> {
    let fixed = data.glyphs.iter().filter(|(_, glyph)| glyph.hand_fix() != Vec3::ZERO);
    let mut all: Vec<_> = fixed.map(|(_, glyph)| (glyph.index, glyph.hand_fix().z.round())).collect();
    all.sort_by_key(|(index, _)| *index);
    all
}

/// Widens every glyph, and kerns seen with alef.
fn fix_arabic(studio: &Studio) -> FontData {
    studio.edit(|data| {
        for (_, glyph) in &mut data.glyphs {
            glyph.advance += 2.0;
        }
        kern::set(data, SEEN_ALEF, -3.0);
    })
}

const SEEN_ALEF: [i32; 2] = ['س' as i32, 'ا' as i32];

#[test]
fn fixes_come_back_with_a_word_that_left_the_string_table() {
    let studio = Studio::new();
    let settings = Bake { strings: vec!["ar.json".into()], ..shaped(studio.add_noto(ARABIC), "") };
    let bake_for = |word: &str, size: f32| {
        fixtures::write(studio.root(), "ar.json", format!(r#"{{"a": "{word}"}}"#));
        studio.bake(&Bake { size, ..settings.clone() })
    };
    bake_for("سلام", 20.0);
    let edited = fixed_advances(&fix_arabic(&studio));
    let without = bake_for("لام", 30.0);
    assert!(fixed_advances(&without).len() < edited.len());

    let back = bake_for("سلام", 40.0);
    assert_eq!(fixed_advances(&back), edited.iter().map(|(index, _)| (*index, 4.0)).collect::<Vec<_>>());
    assert_eq!(kern::amount(&back, SEEN_ALEF), -6.0);
    assert!(back.font.dormant_fixes.is_empty());
}

#[test]
fn fixes_of_forms_outlast_shaping_being_off_and_a_move_to_the_fallbacks() {
    let studio = Studio::new();
    let arabic = studio.add_noto(ARABIC);
    let on = shaped(arabic.clone(), "سلام");
    studio.bake(&on);
    let edited = fix_arabic(&studio);
    studio.bake(&Bake { shaping: Shaping::Off, ..on.clone() });
    let back = studio.bake(&on);
    assert_eq!(fixed_advances(&back), fixed_advances(&edited));
    assert_eq!(kern::amount(&back, SEEN_ALEF), -3.0);

    let moved =
        studio.bake(&Bake { typeface: studio.add("a.ttf", fixtures::typeface()), fallbacks: vec![arabic], ..on });
    let forms = |data: &FontData| {
        let mut forms = data.clone();
        forms.glyphs.retain(|(_, glyph)| glyph.character.0.is_empty() && glyph.index > Some(10));
        fixed_advances(&forms)
    };
    assert!(!forms(&edited).is_empty());
    assert_eq!(forms(&moved), forms(&edited));
    assert_eq!(kern::amount(&moved, SEEN_ALEF), -3.0);
}

#[test]
fn fixes_of_forms_wait_while_the_file_holds_another_typeface() {
    let studio = Studio::new();
    let settings = shaped(studio.add_noto(ARABIC), "سلام");
    studio.bake(&settings);
    let edited = fix_arabic(&studio);
    studio.add(ARABIC, noto("NotoNaskhArabic-Regular.ttf"));
    let other = studio.bake(&settings);
    assert!(other.glyphs.iter().all(|(_, it)| !it.character.0.is_empty() || it.hand_fix() == Vec3::ZERO));
    studio.add_noto(ARABIC);
    assert_eq!(fixed_advances(&studio.bake(&settings)), fixed_advances(&edited));
}
