//! The outlines, glows and shadows of distance-field fonts.

use std::sync::Arc;

use authoring::font::bake;
use engine_core::assets::{Load, Sources};
use engine_core::font::{Bake, BakeMode, EffectKind, Field, Icon, Outline, Shadow, Style, Text, TextGlow, TextOutline};
use engine_core::material::{DistanceEdge, Surface};
use engine_core::model::{Figure, Model};
use glam::{Vec2, Vec4};

use crate::studio::{Studio, shaped};

const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);

fn settings(studio: &Studio, mode: BakeMode) -> Bake {
    Bake { size: 50.0, mode, ..shaped(studio.add("face.ttf", fixtures::typeface()), "AB") }
}

fn text(words: &str) -> Text {
    Text { text: words.to_owned(), size: 1.0, markup: true, ..Text::default() }
}

/// The colour, edge and number of glyphs of each part, from back to front.
fn parts(figure: &Figure) -> Vec<(Vec4, Option<DistanceEdge>, usize)> {
    let slots = figure.parts.iter().map(|part| (&figure.slots[part.slot], part.geometry.indices.len() / 6));
    slots.map(|(surface, glyphs)| (surface.base_color, surface.distance_edge, glyphs)).collect()
}

#[test]
fn a_texts_glow_and_outline_lie_behind_all_its_letters_and_fade_with_them() {
    let studio = Studio::new();
    studio.bake(&settings(&studio, BakeMode::Mtsdf { range: 21.0 }));
    let font = studio.load();
    let color = Vec4::new(0.0, 1.0, 0.0, 0.5);
    let outline = Some(TextOutline { width: 0.0625, color: Vec4::W, softness: 0.0 });
    let glow = Some(TextGlow { width: 0.125, color: RED, softness: 1.0 });
    let text = Text { color, outline, glow, ..text("A[color=#00f]B[/color]") };
    let edge = |outset, softness| Some(DistanceEdge { outset, softness, is_hollow: true, is_in_alpha: true });
    let figure = font.figure(&text);
    let behind = [(RED.with_w(0.5), edge(3.125, 6.25), 2), (Vec4::W * 0.5, edge(3.125, 0.0), 2)];
    assert_eq!(parts(&figure)[..2], behind);
    assert!(parts(&figure)[2..].contains(&(color, None, 1)));
    assert_eq!(font.font.fault_with(&text), None);
}

#[test]
fn a_font_that_cannot_draw_them_says_what_it_needs() {
    let studio = Studio::new();
    let text = Text { glow: Some(TextGlow { width: 0.2, ..TextGlow::default() }), ..text("A") };
    studio.bake(&settings(&studio, BakeMode::Msdf { range: 4.0 }));
    let font = studio.load();
    assert!(font.font.fault_with(&text).unwrap().contains("range is 4 px; bake it with 21 px"));
    // It has faded out by the rim of each rectangle, however small the text is.
    let edge = parts(&font.figure(&text))[0].1.unwrap();
    assert_eq!([0.1, 1.0, 30.0].map(|pixel| edge.cover(-1.75, 4.0, pixel)), [0.0; 3]);

    studio.bake(&settings(&studio, BakeMode::Bitmap));
    let font = studio.load();
    assert!(font.font.fault_with(&text).unwrap().contains("need a distance field"));
    assert_eq!(font.figure(&text).parts.len(), 1);
}

#[test]
fn a_bakes_outline_and_shadow_show_on_a_field_whose_range_grows_to_hold_them() {
    let studio = Studio::new();
    let outline = Some(Outline { width: 3.0, color: RED });
    let shadow = Some(Shadow { offset: Vec2::new(5.0, 10.0), blur: 0.0, color: Vec4::W });
    let data = studio.bake(&Bake { outline, shadow, ..settings(&studio, BakeMode::Msdf { range: 4.0 }) });
    assert_eq!(data.font.field, Field::Msdf { range: 9.0 });
    let saved = engine_core::document::Document::read(&studio.font(), &engine_core::font::format()).unwrap();
    assert!(!bake::is_due(&saved.document));

    let figure = studio.load().figure(&text("A"));
    let edge = |is_hollow| Some(DistanceEdge { outset: 3.0, is_hollow, ..DistanceEdge::default() });
    assert_eq!(parts(&figure), [(Vec4::W, edge(false), 1), (RED, edge(true), 1), (Vec4::ONE, None, 1)]);
    let shift = figure.parts[0].geometry.positions[0] - figure.parts[2].geometry.positions[0];
    assert!(shift.truncate().abs_diff_eq(Vec2::new(0.1, -0.2), 1e-5) && shift.z < 0.0);
}

#[test]
fn an_icon_of_several_colours_stays_a_picture_with_no_outline() {
    let studio = Studio::new();
    let striped = image::RgbaImage::from_fn(8, 8, |x, _| image::Rgba([255, x as u8 * 32, 0, 255]));
    let mut png = std::io::Cursor::new(Vec::new());
    striped.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let icon = |name: &str, bytes: Vec<u8>| Icon {
        name: name.to_owned(),
        image: studio.add(&format!("{name}.png"), bytes),
        ..Icon::default()
    };
    let icons = vec![icon("coin", png.into_inner()), icon("block", fixtures::png([255; 4]))];
    let outline = Some(Outline::default());
    studio.bake(&Bake { icons, outline, ..settings(&studio, BakeMode::Msdf { range: 4.0 }) });
    let font = studio.load();
    let is_field = |words| -> Vec<_> {
        font.figure(&text(words)).slots.iter().map(|surface| surface.distance_range.is_some()).collect()
    };
    assert_eq!(is_field("[icon=coin]"), [false]);
    assert_eq!(is_field("[icon=block]"), [true, true]);
}

#[test]
fn each_style_has_its_own() {
    let studio = Studio::new();
    let effects = Some(vec![EffectKind::Outline { width: 4.0, color: RED }.into()]);
    let style = Style { name: "big".to_owned(), size: Some(100.0), effects, ..Style::default() };
    studio.bake(&Bake { styles: vec![style], ..settings(&studio, BakeMode::Sdf { range: 4.0 }) });
    let figure = studio.load().figure(&text("AB[big]A[/big]"));
    let edge = DistanceEdge { outset: 4.0, is_hollow: true, ..DistanceEdge::default() };
    assert_eq!(parts(&figure), [(RED, Some(edge), 1), (Vec4::ONE, None, 3)]);
}

#[test]
fn a_gltf_export_paints_an_outline_into_a_texture_of_its_own() {
    let studio = Studio::new();
    studio.bake(&settings(&studio, BakeMode::Mtsdf { range: 12.0 }));
    let font = studio.index().catalog.at("a.font.ron").unwrap().id;
    let record =
        format!("\"{}\": (Text: (text: \"A\", font: \"{font}\", outline: Some((width: 0.1))))", fixtures::id(1));
    let level =
        fixtures::write(studio.root(), "a.level.ron", format!("(kind: Level, version: 1, records: {{ {record} }})"));
    let out = studio.root().join("out.glb");
    assert_eq!(authoring::export::export(&level, &out, None, Sources::for_project(&level).catalog).unwrap(), []);

    let model = Model::load(&out, &Sources::for_file(&out)).unwrap();
    let ink = |surface: &Arc<Surface>| {
        let pixels = surface.base_color_map.as_ref().unwrap().image.to_srgb();
        (surface.base_color, pixels.pixels().filter(|pixel| pixel[3] > 127).count())
    };
    let [outline, letters] = model.materials.iter().map(ink).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!([outline.0, letters.0], [Vec4::W, Vec4::ONE]);
    assert!(letters.1 > 0 && outline.1 > letters.1 * 3 / 2, "{outline:?} {letters:?}");
}
