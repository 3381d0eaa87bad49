//! Defaults, axes, problems and progress.

use std::sync::atomic::{AtomicUsize, Ordering};

use authoring::font::{bake, kern};
use authoring::outputs::{Cancelled, Monitor};
use engine_core::font::{Axis, Bake, Presets, Shaping};

use super::{ARABIC, INTER, LATIN, glyph, problems};
use crate::studio::{Studio, noto, shaped};

#[test]
fn a_new_font_is_shaped_only_if_its_characters_need_it() {
    let studio = Studio::new();
    let mut settings = Bake { fallbacks: vec![studio.add_noto(ARABIC)], ..Bake::new(studio.add_noto(LATIN)) };
    settings.presets = Presets::Ascii;
    assert!(!studio.bake(&settings).is_shaped());
    settings.characters = "سلام".into();
    assert!(studio.bake(&settings).is_shaped());
    assert_eq!(problems(&studio), [""; 0]);

    settings.shaping = Shaping::default();
    assert!(!studio.bake(&settings).is_shaped());
    assert!(matches!(&problems(&studio)[..], [only] if only.contains("(U+0627) need shaping")));
}

#[test]
fn characters_that_no_typeface_has_stay_a_problem_until_one_does() {
    let studio = Studio::new();
    let mut settings = shaped(studio.add("a.ttf", fixtures::typeface()), "Aéж\u{200d}");
    studio.bake(&settings);
    assert_eq!(problems(&studio), ["no typeface has 2 characters: U+00E9 é, U+0436 ж; add a fallback typeface"]);
    settings.fallbacks.push(studio.add_noto(LATIN));
    studio.bake(&settings);
    assert_eq!(problems(&studio), [""; 0]);
}

#[test]
fn an_instance_is_its_place_on_the_axes() {
    let studio = Studio::new();
    let regular = Bake { size: 200.0, shaping: Shaping::Off, ..shaped(studio.add("a.ttf", INTER), "AVl") };
    let weight = |value| vec![Axis { tag: "wght".into(), value }];
    let plain = studio.bake(&regular);
    let black = studio.bake(&Bake { instance: "black".into(), ..regular.clone() });
    assert!(glyph(&black, 'l').width > glyph(&plain, 'l').width * 3 / 2);
    assert!(glyph(&black, 'A').advance > glyph(&plain, 'A').advance);
    assert_ne!(kern::amount(&black, [65, 86]), kern::amount(&plain, [65, 86]));
    for settings in [
        Bake { axes: weight(900.0), ..regular.clone() },
        Bake { axes: weight(5000.0), instance: "Thin".into(), ..regular.clone() },
    ] {
        assert_eq!(studio.bake(&settings).glyphs, black.glyphs);
    }
}

#[test]
fn a_setting_that_means_nothing_is_named() {
    let studio = Studio::new();
    let good = shaped(studio.add("a.ttf", INTER), "A");
    for (settings, said) in [
        (Bake { instance: "Huge".into(), ..good.clone() }, "no instance named \"Huge\"; it has Thin, "),
        (Bake { features: "smallcaps".into(), ..good.clone() }, "\"smallcaps\" is not an OpenType feature"),
        (Bake { features: "salt=x".into(), ..good.clone() }, "\"salt=x\" is not an OpenType feature"),
        (Bake { language: "العربية".into(), ..good.clone() }, "is not a language's tag"),
        (Bake { characters: "ب".into(), ..good.clone() }, "none of the characters"),
    ] {
        let error = studio.try_bake(&settings).unwrap_err();
        assert!(error.message.contains(said), "{error}");
    }
}

#[test]
fn a_typeface_says_what_it_offers() {
    let inter = bake::describe(INTER, "").unwrap();
    let weight = inter.axes.iter().find(|axis| axis.tag == "wght").unwrap();
    assert_eq!([weight.min, weight.default, weight.max], [100.0, 400.0, 900.0]);
    assert!(inter.instances.iter().any(|instance| instance.name == "Bold"));
    let feature =
        |tag: &str| inter.features.iter().find(|it| it.tag == tag).map(|it| (it.name.as_str(), it.is_default));
    assert_eq!(feature("tnum"), Some(("Tabular figures", false)));
    assert_eq!(feature("ss01"), Some(("Open digits", false)));
    assert_eq!(feature("kern"), Some(("Kerning", true)));

    let languages = bake::describe(&noto(LATIN), "").unwrap().languages;
    let has = |tag: &str| languages.iter().any(|language| language.tag == tag);
    assert!(has("sr") && !has("ja"));
}

/// Cancels once it has been told a number of times.
struct Impatient(AtomicUsize);

impl Monitor for Impatient {
    fn advance(&self, _: f32) -> Result<(), Cancelled> {
        if self.0.fetch_add(1, Ordering::Relaxed) < 5 { Ok(()) } else { Err(Cancelled) }
    }

    fn commit(&self) -> Result<(), Cancelled> {
        Ok(())
    }
}

#[test]
fn a_bake_stops_when_it_is_cancelled() {
    let studio = Studio::new();
    let settings = Bake::new(studio.add("a.ttf", fixtures::typeface()));
    let monitor = Impatient(AtomicUsize::new(0));
    assert!(bake::bake_monitored(&settings, &studio.index().catalog, &studio.font(), &monitor).is_err());
    assert!(monitor.0.into_inner() < 95);
}
