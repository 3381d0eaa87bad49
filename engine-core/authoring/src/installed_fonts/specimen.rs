//! A few words drawn in an installed font, to choose it by.

use harfrust::{ShapeOptions, ShaperData, UnicodeBuffer};
use image::GrayImage;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use zeno::{Command, Mask, PathBuilder};

use super::InstalledFont;

/// Each script's name, and words that a font must have the characters of to be listed for it.
pub const SCRIPTS: [(&str, &str); 21] = [
    ("Latin", "Quest"),
    ("Vietnamese", "Nhiệm"),
    ("Greek", "Παιχνίδι"),
    ("Cyrillic", "Игра"),
    ("Japanese", "冒険のゲーム"),
    ("Simplified Chinese", "开始游戏"),
    ("Traditional Chinese", "開始遊戲"),
    ("Korean", "게임시작"),
    ("Arabic", "مغامرة"),
    ("Hebrew", "משחק"),
    ("Devanagari", "खिलाड़ी"),
    ("Bengali", "খেলোয়াড়"),
    ("Tamil", "விளையாட்டு"),
    ("Telugu", "ఆటగాడు"),
    ("Thai", "ผู้เล่น"),
    ("Khmer", "ល្បែង"),
    ("Myanmar", "ကစား"),
    ("Georgian", "თამაში"),
    ("Armenian", "Խաղ"),
    ("Ethiopic", "ጨዋታ"),
    ("Emoji", "😀🎮"),
];
const MAX_WORDS: usize = 5;
/// How many of its characters show a font that writes none of the listed scripts.
const MAX_CHARACTERS: usize = 12;
/// Below this lie the digits and signs that any font has.
const FIRST_TELLING_CODE: u32 = 0x370;

/// Gathers outlines in a picture's pixels, with Y down.
struct Pen {
    path: Vec<Command>,
    origin: [f32; 2],
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> [f32; 2] {
        [self.origin[0] + x, self.origin[1] - y]
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let [control, to] = [self.place(control_x, control_y), self.place(x, y)];
        self.path.quad_to(control, to);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let [first, second, to] = [self.place(first_x, first_y), self.place(second_x, second_y), self.place(x, y)];
        self.path.curve_to(first, second, to);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

impl InstalledFont {
    /// The coverage of a line of text in this font, cut off at `width`. With no `text`, it shows the font's scripts.
    pub fn specimen(&self, text: &str, width: u32, height: u32) -> Option<GrayImage> {
        let path = self.read(|font| {
            let words = if text.is_empty() { self.own_words(font) } else { vec![text.to_owned()] };
            outlines(font, &words, height as f32)
        })?;
        let (coverage, _) = Mask::new(&path).size(width, height).render();
        GrayImage::from_raw(width, height, coverage)
    }

    fn own_words(&self, font: &FontRef) -> Vec<String> {
        let known = SCRIPTS.iter().filter(|(name, _)| self.scripts.contains(name));
        let words: Vec<String> = known.take(MAX_WORDS).map(|(_, sample)| (*sample).to_owned()).collect();
        if !words.is_empty() {
            return words;
        }
        let codes = font.charmap().mappings().map(|(code, _)| code).filter(|code| *code >= FIRST_TELLING_CODE);
        let characters = codes.filter_map(char::from_u32).filter(|character| character.is_alphabetic());
        vec![characters.take(MAX_CHARACTERS).collect()]
    }
}

/// Each word is shaped alone, as each has a script and a direction of its own.
fn outlines(font: &FontRef, words: &[String], line_height: f32) -> Vec<Command> {
    let em = line_height * 0.6;
    let baseline = (line_height * 0.7).round();
    let size = Size::new(em);
    let scale = size.linear_scale(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
    let data = ShaperData::new(font);
    let shaper = data.shaper(font).build();
    let glyphs = font.outline_glyphs();
    let mut pen = Pen { path: Vec::new(), origin: [0.0; 2] };
    let mut x = 1.0;
    for word in words {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(word);
        buffer.guess_segment_properties();
        let shaped = shaper.shape(buffer, ShapeOptions::new());
        for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            pen.origin = [x + place.x_offset as f32 * scale, baseline - place.y_offset as f32 * scale];
            if let Some(glyph) = glyphs.get(GlyphId::new(info.glyph_id)) {
                // A damaged glyph is left out of the picture.
                _ = glyph.draw(DrawSettings::unhinted(size, LocationRef::default()), &mut pen);
            }
            x += place.x_advance as f32 * scale;
        }
        x += em * 0.4;
    }
    pen.path
}
