//! Distance fields, read as a shader reads them, against the outlines that they were made from.

use engine_core::assets::Sources;
use engine_core::font::{Bake, BakeMode, FontData, Glyph, Presets};
use glam::{Vec2, Vec4, vec2};
use image::RgbaImage;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, MetadataProvider};

use crate::studio::{Studio, noto};

const SIZE: f32 = 42.0;
const RANGE: f32 = 8.0;

/// A glyph's lines as its typeface has them, overlaps and all, with Y down.
#[derive(Default)]
struct Outline {
    lines: Vec<[Vec2; 2]>,
    start: Vec2,
    pen: Vec2,
}

impl Outline {
    fn of(typeface: &[u8], character: char) -> Self {
        let font = FontRef::new(typeface).unwrap();
        let glyph = font.outline_glyphs().get(font.charmap().map(character).unwrap()).unwrap();
        let mut outline = Self::default();
        glyph.draw(DrawSettings::unhinted(Size::new(SIZE), LocationRef::default()), &mut outline).unwrap();
        outline
    }

    fn go_to(&mut self, point: Vec2) {
        self.lines.push([self.pen, point]);
        self.pen = point;
    }

    /// By the non-zero rule.
    fn contains(&self, point: Vec2) -> bool {
        let mut winding = 0;
        for [a, b] in &self.lines {
            if (a.y <= point.y) != (b.y <= point.y) && a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) < point.x {
                winding += if a.y < b.y { 1 } else { -1 };
            }
        }
        winding != 0
    }

    fn distance(&self, point: Vec2) -> f32 {
        let to_line = |&[a, b]: &[Vec2; 2]| {
            let share = (point - a).dot(b - a) / (b - a).length_squared().max(1e-9);
            point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
        };
        self.lines.iter().map(to_line).fold(f32::MAX, f32::min)
    }
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = vec2(x, -y);
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.go_to(vec2(x, -y));
    }

    fn quad_to(&mut self, bx: f32, by: f32, x: f32, y: f32) {
        let first = vec2(self.pen.x, -self.pen.y).lerp(vec2(bx, by), 2.0 / 3.0);
        let second = vec2(x, y).lerp(vec2(bx, by), 2.0 / 3.0);
        self.curve_to(first.x, first.y, second.x, second.y, x, y);
    }

    fn curve_to(&mut self, bx: f32, by: f32, cx: f32, cy: f32, x: f32, y: f32) {
        let [a, b, c, d] = [self.pen, vec2(bx, -by), vec2(cx, -cy), vec2(x, -y)];
        for step in 1..=16 {
            let t = step as f32 / 16.0;
            let rest = 1.0 - t;
            self.go_to(a * rest.powi(3) + b * 3.0 * rest * rest * t + c * 3.0 * rest * t * t + d * t.powi(3));
        }
    }

    fn close(&mut self) {
        self.go_to(self.start);
    }
}

struct Baked {
    data: FontData,
    page: std::sync::Arc<RgbaImage>,
}

impl Baked {
    fn new(typeface: &[u8], characters: &str, mode: BakeMode) -> Self {
        let studio = Studio::new();
        let typeface = studio.add("face.otf", typeface);
        let characters = characters.to_owned();
        let data =
            studio.bake(&Bake { typeface, size: SIZE, mode, presets: Presets::empty(), characters, ..Bake::default() });
        let page = data.load_pages(&studio.font(), &Sources::for_project(&studio.font())).remove(0).unwrap();
        Self { data, page }
    }

    fn glyph(&self, character: char) -> &Glyph {
        &self.data.glyph(&character.into()).unwrap().1
    }

    /// Places on a glyph, `steps` to a pixel: each from the glyph's origin, with the four distances filtered there.
    fn samples(&self, character: char, steps: i32) -> Vec<(Vec2, Vec4)> {
        let glyph = self.glyph(character);
        let mut samples = Vec::new();
        for y in 0..(glyph.height - 1) * steps {
            for x in 0..(glyph.width - 1) * steps {
                let texel = |right: i32, down: i32| {
                    let pixel = self.page[((glyph.x + x / steps + right) as u32, (glyph.y + y / steps + down) as u32)];
                    (Vec4::from(pixel.0.map(f32::from)) / 255.0 - 0.5) * RANGE
                };
                let place = vec2(x as f32, y as f32) / steps as f32;
                let share = place.fract();
                let mixed =
                    texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y);
                samples.push((glyph.offset - vec2(0.0, self.data.font.base) + place + 0.5, mixed));
            }
        }
        samples
    }
}

fn median(channels: Vec4) -> f32 {
    channels.x.min(channels.y).max(channels.x.max(channels.y).min(channels.z))
}

/// How many places are drawn on the wrong side though they are over a tenth of a pixel from it, and the furthest.
fn errors(typeface: &[u8], characters: &str, read: fn(Vec4) -> f32) -> (usize, f32) {
    let baked = Baked::new(typeface, characters, BakeMode::Mtsdf { range: RANGE });
    let mut distances = Vec::new();
    for character in characters.chars() {
        let outline = Outline::of(typeface, character);
        let samples = baked.samples(character, 3);
        assert!(samples.iter().any(|(_, mixed)| read(*mixed) > 1.0), "{character}");
        for (place, mixed) in samples {
            let is_inside = outline.contains(place);
            if is_inside != (read(mixed) > 0.0) {
                let distance = outline.distance(place);
                // Lines that lie within another contour would hide a hole along them.
                assert!(!is_inside || read(mixed) > -0.5, "{character} has a hole at {place}");
                distances.push(distance);
            }
        }
    }
    (distances.iter().filter(|distance| **distance > 0.1).count(), distances.into_iter().fold(0.0, f32::max))
}

#[test]
fn a_field_draws_the_outline_of_truetype_and_cff_glyphs_though_their_contours_overlap() {
    for typeface in [fixtures::typeface(), fixtures::cubic_typeface(), noto("NotoSans-Regular.ttf")] {
        let (count, furthest) = errors(&typeface, "AB&ekx#@W", median);
        assert!(count < 60 && furthest < 0.5, "{count} {furthest}");
    }
}

#[test]
fn three_channels_keep_the_corners_that_one_rounds() {
    let typeface = noto("NotoSans-Regular.ttf");
    let (sharp, _) = errors(&typeface, "EHT+#", median);
    let (rounded, _) = errors(&typeface, "EHT+#", |mixed| mixed.w);
    assert!(sharp * 5 < rounded, "{sharp} {rounded}");
}

#[test]
fn mtsdf_is_msdf_with_the_true_distance_in_alpha() {
    let typeface = fixtures::cubic_typeface();
    let all = Baked::new(&typeface, "k#", BakeMode::Mtsdf { range: RANGE });
    let three = Baked::new(&typeface, "k#", BakeMode::Msdf { range: RANGE });
    let one = Baked::new(&typeface, "k#", BakeMode::Sdf { range: RANGE });
    for ((all, three), one) in all.page.pixels().zip(three.page.pixels()).zip(one.page.pixels()) {
        assert_eq!(all.0, [three[0], three[1], three[2], one[3]]);
    }
    let outline = Outline::of(&typeface, 'k');
    for (place, mixed) in all.samples('k', 1).into_iter().filter(|(place, _)| !outline.contains(*place)) {
        assert!((outline.distance(place).min(RANGE / 2.0) + mixed.w).abs() < 0.05, "{place}");
    }
}

#[test]
fn glyphs_move_closer_together_only_if_that_saves_a_page() {
    let studio = Studio::new();
    let typeface = studio.add("face.ttf", fixtures::typeface());
    let mode = BakeMode::Msdf { range: 4.0 };
    let settings = Bake { typeface, size: 12.0, mode, presets: Presets::Ascii, ..Bake::default() };
    let least_gap = |data: &FontData| {
        let inked: Vec<_> = data.glyphs.iter().filter(|(_, glyph)| !glyph.area().is_empty()).collect();
        let meet = |gap: &i32| {
            let is_near =
                |a: &Glyph, b: &Glyph| a.page == b.page && !a.area().grown(gap + 1).intersection(b.area()).is_empty();
            inked.iter().any(|(id, a)| inked.iter().any(|(other, b)| id != other && is_near(a, b)))
        };
        (0..4).find(meet)
    };
    assert_eq!(least_gap(&studio.bake(&settings)), Some(2));
    assert_eq!(least_gap(&studio.bake(&Bake { page_size: 48, ..settings })), Some(1));
}
