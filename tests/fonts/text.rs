use std::sync::Arc;

use engine_core::font::{Font, FontData, Glyph, LoadedFont};
use engine_core::level::{Facing, Justify, Text};
use glam::{Vec2, Vec3, Vec4, vec2};
use image::RgbaImage;
use viewport::{Backdrop, Look, OrbitCamera, Renderer, Scene, Settings};

/// A is red and V is green, and they touch on the page. A space has no ink.
fn font(fallback: &str) -> LoadedFont {
    let glyph = |character: char, x, width| {
        Glyph { character: character.into(), x, width, height: 8, advance: 10.0, ..Glyph::default() }.with_id()
    };
    let font =
        Font { size: 10.0, line_height: 12.0, fallback: engine_core::font::Letter(fallback.into()), ..Font::default() };
    let mut data =
        FontData { font, glyphs: vec![glyph(' ', 0, 0), glyph('A', 0, 8), glyph('V', 8, 8)], ..FontData::default() };
    for (pair, amount) in [([65, 86], -2.0), ([86, 65], -1.0), ([65, 32], -3.0)] {
        authoring::font::kern::set(&mut data, pair, amount);
    }
    let page = RgbaImage::from_fn(16, 8, |x, _| if x < 8 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }.into());
    LoadedFont::new(&data, &[Some(Arc::new(page))], |_| true)
}

fn text(words: &str) -> Text {
    Text { text: words.into(), size: 1.0, justify: Justify::Left, ..Text::default() }
}

fn pen_positions(font: &LoadedFont, text: &Text) -> Vec<[f32; 2]> {
    font.layout(text).quads.iter().filter(|it| it.character != ' ').map(|it| it.pen.to_array()).collect()
}

#[test]
fn the_pen_follows_kerning_spacing_and_what_the_font_lacks() {
    let across =
        |font: &LoadedFont, text: Text| pen_positions(font, &text).iter().map(|pen| pen[0]).collect::<Vec<_>>();
    assert_eq!(across(&font(""), text("AVA A")), [0.0, 8.0, 17.0, 34.0]);
    assert_eq!(across(&font(""), text("A?V")), [0.0, 8.0]);
    assert_eq!(across(&font("V"), text("A?V")), [0.0, 8.0, 18.0]);
    assert_eq!(across(&font(""), Text { character_spacing: 0.5, ..text("AA") }), [0.0, 15.0]);
    assert_eq!((font("").figure(&text("AV A?")).triangles(), font("").figure(&text("")).triangles()), (6, 0));
}

#[test]
fn lines_wrap_at_spaces_and_are_justified() {
    let wrapped =
        |words, justify| pen_positions(&font(""), &Text { wrap: Some(3.0), line_spacing: 2.0, justify, ..text(words) });
    assert_eq!(wrapped("VV V", Justify::Left), [[0.0, 0.0], [10.0, 0.0], [0.0, 24.0]]);
    assert_eq!([wrapped("VV V", Justify::Center)[2], wrapped("VV V", Justify::Right)[2]], [[5.0, 24.0], [10.0, 24.0]]);
    assert_eq!(wrapped("VVVV\r\n\nV", Justify::Left)[2..], [[20.0, 0.0], [0.0, 24.0], [0.0, 72.0]]);
}

/// The text's lines, in a font whose every character is 1 wide, and that has no space.
fn lines(words: &str, width: f32) -> Vec<String> {
    let glyph =
        |character: char| Glyph { character: character.into(), width: 1, height: 1, advance: 1.0, ..Glyph::default() };
    let characters: std::collections::BTreeSet<_> =
        words.chars().filter(|it| !it.is_whitespace()).chain(['-']).collect();
    let glyphs = characters.into_iter().map(|character| glyph(character).with_id()).collect();
    let data = FontData { font: Font { size: 10.0, ..Font::default() }, glyphs, ..FontData::default() };
    let font = LoadedFont::new(&data, &[Some(Arc::new(RgbaImage::new(1, 1)))], |_| true);
    let quads = font.layout(&Text { size: 10.0, wrap: Some(width), ..text(words) }).quads;
    let inked: Vec<_> = quads.iter().filter(|quad| !quad.character.is_whitespace()).collect();
    inked.chunk_by(|a, b| a.pen.y == b.pen.y).map(|line| line.iter().map(|quad| quad.character).collect()).collect()
}

#[test]
fn lines_break_by_unicodes_rules_and_a_missing_space_has_a_width() {
    assert_eq!(lines("一二三。四", 3.0), ["一二", "三。四"]);
    assert_eq!(lines("ab\u{200b}cde", 4.0), ["ab", "cde"]);
    assert_eq!(lines("ab\u{ad}cde", 4.0), ["ab-", "cde"]);
    assert_eq!(lines("a b\u{a0}cd", 8.0), ["a", "bcd"]);
    assert_eq!([lines("a b", 5.0).len(), lines("a b", 4.0).len()], [1, 2]);
}

fn picture(renderer: &mut Renderer, text: Text, yaw: f32, target: Vec3) -> RgbaImage {
    let scene = Scene::of(Look::new(&Arc::new(font("").figure(&text)), |_| None));
    let eye =
        OrbitCamera { target, distance: 3.0, yaw, pitch: 0.0, is_orthographic: false }.camera_view(Vec2::splat(128.0));
    renderer.image(&scene, &eye, &Settings { backdrop: Backdrop::Color(Vec4::W), ..Settings::default() }).unwrap()
}

#[test]
fn no_neighbour_shows_under_filtering_and_text_can_face_the_eye_or_the_screen() {
    let renderer = &mut Renderer::headless().unwrap();
    let red = |picture: &RgbaImage| picture.pixels().filter(|it| it[0] > 200).count();
    let front = picture(renderer, text("A"), 0.0, Vec3::ZERO);
    assert!(red(&front) > 1000 && front.pixels().all(|it| it[1] == 0));
    let side = std::f32::consts::FRAC_PI_2;
    assert!(red(&picture(renderer, text("A"), side, Vec3::ZERO)) < 100);
    assert!(
        red(&picture(renderer, Text { facing: Facing::Camera, ..text("A") }, side, Vec3::ZERO)).abs_diff(red(&front))
            < 50
    );
    let pinned = picture(
        renderer,
        Text { facing: Facing::Screen { anchor: vec2(0.0, 0.0) }, ..text("A") },
        side,
        Vec3::splat(500.0),
    );
    assert!(pinned[(4, 4)][0] > 200 && red(&pinned) < 140);
}
