//! Stacks of effects, and their presets.

use authoring::font::bake::looks::{self, library};
use engine_core::assets::Sources;
use engine_core::font::{Area, Bake, BakeMode, EffectKind, FontData, GlyphEffect, GradientSpan, Presets, Style, Text};
use engine_core::image::{ColorStop, Gradient};
use glam::{Vec2, Vec4, ivec2, vec2};
use image::{Rgba, RgbaImage};

use crate::studio::{Studio, shaped};

const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);
const BLUE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

pub fn picture(studio: &Studio, data: &FontData, character: char) -> RgbaImage {
    let glyph = &data.glyph(&character.into()).unwrap().1;
    let pages = data.load_pages(&studio.font(), &Sources::for_project(&studio.font()));
    glyph.cut_from(pages[usize::from(glyph.page)].as_ref().unwrap(), &data.font).1
}

/// The corners of a glyph's ink, from the pen on the baseline.
pub fn ink_of(studio: &Studio, data: &FontData, character: char) -> [Vec2; 2] {
    let picture = picture(studio, data, character);
    let inked = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
    let area = Area::around(inked.map(|(x, y, _)| ivec2(x as i32, y as i32))).unwrap();
    let corner = data.glyph(&character.into()).unwrap().1.offset - vec2(0.0, data.font.base);
    [corner + area.min.as_vec2(), corner + area.max.as_vec2()]
}

/// At 100 pixels to the em, so that a percent is a pixel. The bar is 9.6 pixels wide.
fn with(studio: &Studio, kinds: impl IntoIterator<Item = EffectKind>) -> Bake {
    let typeface = studio.add("round.ttf", fixtures::typeface());
    let effects = kinds.into_iter().map(GlyphEffect::from).collect();
    Bake { typeface, size: 100.0, presets: Presets::empty(), characters: "|i".into(), effects, ..Bake::default() }
}

fn middle_row(picture: &RgbaImage) -> Vec<Rgba<u8>> {
    (0..picture.width()).map(|x| picture[(x, picture.height() / 2)]).collect()
}

/// How many pixels of full red, green and blue a row across the bar adds up to.
fn widths(studio: &Studio, settings: &Bake) -> [f32; 3] {
    let row = middle_row(&picture(studio, &studio.bake(settings), '|'));
    let width = |channel: usize| row.iter().map(|it| f32::from(it[channel]) * f32::from(it[3]) / 65025.0).sum::<f32>();
    [0, 1, 2].map(|channel| (width(channel) * 5.0).round() / 5.0)
}

fn outline(width: f32, color: Vec4) -> EffectKind {
    EffectKind::Outline { width, color }
}

#[test]
fn outlines_lie_one_outside_the_other_and_scale_with_the_font() {
    let studio = Studio::new();
    let mut settings = with(&studio, [EffectKind::Fill { color: RED }, outline(3.0, GREEN), outline(5.0, BLUE)]);
    assert_eq!(widths(&studio, &settings), [9.6, 6.0, 10.0]);
    assert_eq!(widths(&studio, &Bake { size: 50.0, ..settings.clone() }), [4.8, 3.0, 5.0]);

    settings.effects.swap(1, 2);
    let row = middle_row(&picture(&studio, &studio.bake(&settings), '|'));
    assert_eq!(row[2], Rgba([0, 255, 0, 255]));
    assert!(row[2..row.len() - 2].iter().all(|pixel| pixel[3] == 255), "a seam in {row:?}");

    settings.effects[1].enabled = false;
    settings.effects[0].kind = EffectKind::Fill { color: Vec4::ZERO };
    assert_eq!(widths(&studio, &settings), [0.0, 6.0, 0.0]);
}

#[test]
fn edges_and_the_clear_pixels_beside_them_have_the_ink_s_colour() {
    let studio = Studio::new();
    let glow = EffectKind::Glow { size: 10.0, strength: 2.0, color: RED };
    let data = studio.bake(&with(&studio, [EffectKind::Fill { color: RED }, EffectKind::Fill { color: BLUE }, glow]));
    let row = middle_row(&picture(&studio, &data, '|'));
    assert!(row.iter().all(|pixel| pixel.0[..3] == [255, 0, 0]), "{row:?}");
    assert!(row.len() > 24 && row[0][3] == 0 && row[1][3] < 8, "the glow is cut off: {row:?}");
}

#[test]
fn shadows_and_extrusions_reach_as_far_as_they_are_set_to() {
    let studio = Studio::new();
    let ink = |kind| ink_of(&studio, &studio.bake(&with(&studio, [kind])), '|');
    let [min, max] = ink(EffectKind::Nothing);
    let offset = vec2(20.0, -10.0);
    let shadow = EffectKind::Shadow { offset, blur: 0.0, color: Vec4::W };
    assert_eq!(ink(shadow), [min - vec2(0.0, 10.0), max + vec2(20.0, 0.0)]);
    let block = [EffectKind::Fill { color: RED }, EffectKind::Extrusion { offset: vec2(20.0, 0.0), color: BLUE }];
    assert_eq!(widths(&studio, &with(&studio, block)), [9.6, 0.0, 20.0]);
}

#[test]
fn a_gradient_is_the_same_at_one_height_in_every_letter() {
    let studio = Studio::new();
    let colors = Gradient(vec![ColorStop { at: 0.0, color: RED }, ColorStop { at: 1.0, color: BLUE }]);
    let data = studio.bake(&with(&studio, [EffectKind::Gradient { colors, angle: 0.0, span: GradientSpan::Line }]));
    let color_at = |letter: char, height: f32| {
        let picture = picture(&studio, &data, letter);
        let top = data.glyph(&letter.into()).unwrap().1.offset.y;
        picture[(picture.width() / 2, (data.font.base - height - top) as u32)]
    };
    // The line reaches from 90 above the baseline to 25 below, so its middle is at 32.5.
    assert_eq!(color_at('|', 33.0), Rgba([188, 0, 188, 255]));
    assert_eq!(color_at('i', 10.0), color_at('|', 10.0));
    assert!(color_at('i', 10.0)[2] > 200);
}

#[test]
fn a_bevel_is_lit_from_its_side_and_an_inner_glow_from_both() {
    let studio = Studio::new();
    let sides = |kind| {
        let data = studio.bake(&with(&studio, [kind, EffectKind::Fill { color: Vec4::W }]));
        let row = middle_row(&picture(&studio, &data, '|'));
        [2, row.len() / 2, row.len() - 3].map(|x| [row[x][0] > 30, row[x][2] > 30])
    };
    let bevel = |depth| EffectKind::Bevel { width: 3.0, depth, light: 180.0, highlight: RED, shade: BLUE };
    assert_eq!(sides(bevel(1.0)), [[true, false], [false, false], [false, true]]);
    assert_eq!(sides(bevel(-1.0)), [[false, true], [false, false], [true, false]]);
    let glow = EffectKind::InnerGlow { size: 4.0, offset: Vec2::ZERO, color: RED };
    assert_eq!(sides(glow), [[true, false], [false, false], [true, false]]);
}

#[test]
fn a_texture_fills_letters_and_is_one_of_the_bake_s_inputs() {
    let studio = Studio::new();
    let mut png = std::io::Cursor::new(Vec::new());
    RgbaImage::from_pixel(4, 4, Rgba([0, 255, 0, 255])).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let image = studio.add("moss.png", png.into_inner());
    let settings = with(&studio, [EffectKind::Texture { image, height: 50.0, tint: Vec4::ONE }]);
    assert_eq!(widths(&studio, &settings), [0.0, 9.6, 0.0]);
    assert!(authoring::font::bake::inputs(&settings, &studio.index().catalog).contains(&"moss.png".into()));

    let is_stale = || {
        let (font, _) = authoring::OpenDocument::open(&studio.font(), &engine_core::font::format()).unwrap();
        looks::stale_texture(&font, &studio.index().catalog, &studio.font()).is_some()
    };
    for ending in ["", ".handle"] {
        let file = |name: &str| studio.root().join(format!("{name}.png{ending}"));
        std::fs::rename(file("moss"), file("lichen")).unwrap();
    }
    assert!(!is_stale());
    fixtures::write(studio.root(), "lichen.png", "no image");
    assert!(is_stale());
    assert!(studio.try_bake(&settings).unwrap_err().path.ends_with("lichen.png"));
}

#[test]
fn a_style_has_the_font_s_look_unless_it_has_its_own() {
    let studio = Studio::new();
    let own = Style { name: "own".into(), effects: Some(Vec::new()), ..Style::default() };
    let styles = vec![own, Style { name: "same".into(), ..Style::default() }];
    let data = studio.bake(&Bake { styles, characters: "|".into(), ..with(&studio, [outline(10.0, RED)]) });
    let width = |style: &str| {
        let is_bar = |glyph: &&engine_core::font::Glyph| glyph.style == style && glyph.character == '|'.into();
        data.glyphs.iter().map(|(_, glyph)| glyph).find(is_bar).unwrap().width
    };
    assert_eq!([width(""), width("same"), width("own")], [32, 32, 10]);
}

#[test]
fn joined_letters_keep_their_advances_and_draw_all_outlines_first() {
    let studio = Studio::new();
    let plain = shaped(studio.add_noto("NotoSansArabic-Regular.ttf"), "سلم");
    let text = Text { text: "سلم".into(), ..Text::default() };
    studio.bake(&plain);
    let without = studio.load().layout(&text);
    let data = studio.bake(&Bake { effects: vec![outline(10.0, RED).into(), outline(10.0, BLUE).into()], ..plain });
    let font = studio.load();
    let layout = font.layout(&text);
    assert_eq!(layout.size, without.size);
    assert_eq!([without.backs.len(), layout.backs.len()], [0, 6]);
    let has_blue = |quad: &engine_core::font::Quad| {
        let sheet = font.sheets[quad.sheet].to_srgb();
        let [min, max] = quad.uvs.map(|uv| (uv * vec2(sheet.width() as f32, sheet.height() as f32)).round().as_ivec2());
        Area { min, max }.pixels().any(|at| sheet[at.as_uvec2().into()] == Rgba([0, 0, 255, 255]))
    };
    assert_eq!(layout.backs.iter().map(has_blue).collect::<Vec<_>>(), [true, true, true, false, false, false]);

    let glyph = &data.glyph(&'س'.into()).unwrap().1;
    let page = data.load_pages(&studio.font(), &Sources::for_project(&studio.font())).remove(0).unwrap();
    let corner = glyph.fronts[0].as_ivec2();
    let front = Area::new(corner.x, corner.y, glyph.width, glyph.height);
    let pixels: Vec<_> = front.pixels().map(|at| page[at.as_uvec2().into()]).filter(|pixel| pixel[3] > 0).collect();
    assert!(pixels.len() > 50 && pixels.iter().all(|pixel| pixel.0[..3] == [255; 3]));
}

#[test]
fn effects_that_a_mode_cannot_hold_are_named() {
    let studio = Studio::new();
    let settings = with(&studio, [EffectKind::Fill { color: RED }, outline(2.0, BLUE)]);
    let data = studio.bake(&Bake { mode: BakeMode::Msdf { range: 4.0 }, ..settings.clone() });
    let warnings = data.warnings(&studio.font());
    assert!(matches!(&warnings[..], [only] if only.message.contains("colour effect is left out")), "{warnings:?}");
    assert_eq!(studio.bake(&settings).warnings(&studio.font()), []);
}

#[test]
fn limits_are_held() {
    let studio = Studio::new();
    let too_many = studio.try_bake(&with(&studio, vec![outline(1.0, RED); 33])).unwrap_err();
    assert!(too_many.message.contains("at most 32 effects"));
    assert_eq!(widths(&studio, &with(&studio, [EffectKind::Fill { color: RED }, outline(1e30, BLUE)]))[2], 50.0);
    let too_wide = studio.try_bake(&with(&studio, vec![outline(25.0, RED); 32])).unwrap_err();
    assert!(too_wide.message.contains("page"), "{too_wide}");
}

#[test]
fn presets_are_read_as_written_and_bad_ones_are_refused_by_name() {
    let studio = Studio::new();
    for preset in looks::built_in() {
        let file = library::file_for(studio.root(), &preset.name).unwrap();
        library::write(&file, &preset.effects).unwrap();
        assert_eq!(library::read(&file).unwrap(), preset);
    }
    let gold = library::file_for(studio.root(), "GOLD").unwrap();
    assert!(gold.ends_with("looks/Gold.look.ron"));
    assert!(library::file_for(studio.root(), "../out").is_err() && library::file_for(studio.root(), "").is_err());

    let good = std::fs::read_to_string(&gold).unwrap();
    std::fs::write(&gold, format!("\u{feff}// Ours\n{}", good.replace('\n', "\r\n"))).unwrap();
    assert_eq!(library::read(&gold).unwrap().effects.len(), 4);
    for bad in [good.replace("width", "widht"), good.replace("Outline", "Outlne"), good[..good.len() / 2].into()] {
        std::fs::write(&gold, bad).unwrap();
        assert_eq!(library::read(&gold).unwrap_err().path, gold);
    }
}
