//! Several sizes and typefaces on one atlas.

use engine_core::font::{Bake, FontData, Glyph, Icon, Shaping, Style, Text};

use super::{INTER, problems};
use crate::studio::{Studio, shaped};

fn style(name: &str) -> Style {
    Style { name: name.into(), ..Style::default() }
}

fn in_style<'a>(data: &'a FontData, style: &str, character: &str) -> Option<&'a Glyph> {
    data.glyphs.iter().map(|(_, glyph)| glyph).find(|glyph| glyph.style == style && glyph.character.0 == character)
}

#[test]
fn styles_and_icons_share_a_page_and_a_baseline() {
    let studio = Studio::new();
    let styles = vec![
        Style { instance: "Black".into(), ..style("bold") },
        Style { size: Some(64.0), characters: "H".into(), ..style("big") },
        Style { typeface: studio.add("round.ttf", fixtures::typeface()), ..style("round") },
        style(""),
    ];
    let image = studio.add("coin.png", fixtures::png([255, 200, 0, 255]));
    let icons = vec![Icon { name: "coin".into(), image, ..Icon::default() }];
    let data =
        studio.bake(&Bake { styles, icons, shaping: Shaping::Off, ..shaped(studio.add("a.ttf", INTER), "Hlé") });
    assert_eq!(problems(&studio), [""; 0]);
    assert_eq!(data.font.pages.len(), 1);
    assert_eq!(data.font.styles.iter().map(|it| it.size).collect::<Vec<_>>(), [32.0, 64.0, 32.0]);

    let glyph = |style: &str, character: &str| in_style(&data, style, character).unwrap();
    assert!(glyph("bold", "l").width > glyph("", "l").width + 1);
    assert!((glyph("big", "H").height - 2 * glyph("", "H").height).abs() <= 2);
    assert!(in_style(&data, "big", "l").is_none());
    assert_eq!([glyph("round", "H").face, glyph("round", "é").face], [0, 1]);
    for style in ["", "bold", "big"] {
        assert_eq!(glyph(style, "H").offset.y + glyph(style, "H").height as f32, data.font.base, "{style}");
    }

    let text = Text { text: "H[big]H[/big][icon=coin]".into(), markup: true, ..Text::default() };
    let drawn =
        |quad: &engine_core::font::Quad| data.glyphs.iter().find(|(id, _)| *id == quad.record).unwrap().1.label();
    assert_eq!(studio.load().layout(&text).quads.iter().map(drawn).collect::<Vec<_>>(), ["H", "H (big)", "coin"]);
}

#[test]
fn a_style_that_text_could_not_name_is_refused() {
    let studio = Studio::new();
    let settings = shaped(studio.add("a.ttf", fixtures::typeface()), "A");
    for (styles, said) in [
        (vec![style("color")], "cannot name a style"),
        (vec![style("a]b")], "cannot name a style"),
        (vec![style("a"), style("a")], "two styles are named \"a\""),
        (vec![Style { size: Some(1e6), ..style("a") }], "the size of the style \"a\""),
    ] {
        let error = studio.try_bake(&Bake { styles, ..settings.clone() }).unwrap_err();
        assert!(error.message.contains(said), "{error}");
    }
}
