//! A font's glyphs, arranged to be found by character, by name, and by a typeface's glyph id.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::characters::Traits;
use super::face::ShapingFace;
use crate::document::RecordId;
use crate::font::FontData;
use crate::font::components::Glyph;

const MAX_FACES: usize = 1024;
const MAX_STYLES: usize = 1024;
/// The width of a space in ems, for a font that has none.
const SPACE_WIDTH: f32 = 0.3;
const SPACES_IN_A_TAB: f32 = 4.0;

/// A rectangle on a sheet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Picture {
    pub sheet: usize,
    pub uvs: [Vec2; 2],
}

/// A glyph that is ready to be drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placed {
    pub record: RecordId,
    /// Its place in [`FontData::glyphs`].
    pub source: usize,
    pub style: u16,
    /// Its face's place in [`GlyphTable::faces`], and its id there.
    pub in_face: Option<(u16, u16)>,
    pub picture: Picture,
    /// Its outlines and shadows from the nearest, if those are drawn apart from it.
    pub backs: [Option<Picture>; crate::font::layers::MAX_BACKS],
    pub offset: Vec2,
    pub size: Vec2,
    pub advance: f32,
    /// What was added to its advance by hand.
    pub advance_fix: f32,
    /// It has colours of its own, which a text's colour leaves alone.
    pub is_colored: bool,
}

/// What a style has for a character.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub glyph: u32,
    /// The face that shapes it.
    pub face: Option<u16>,
    /// The character itself, or the capital that stands in for it.
    pub shown: char,
    pub traits: Traits,
}

#[derive(Debug, Default)]
pub struct StyleTable {
    pub name: String,
    pub size: f32,
    /// Its size over the font's.
    pub scale: f32,
    /// How much further than the font's own its lines reach above the baseline, and below it.
    pub excess: [f32; 2],
    /// In the order of falling back.
    pub faces: Vec<u16>,
    pub characters: FxHashMap<i32, Entry>,
    pub icons: FxHashMap<String, u32>,
}

#[derive(Debug, Default)]
pub struct GlyphTable {
    pub glyphs: Vec<Placed>,
    /// The plain style comes first.
    pub styles: Vec<StyleTable>,
    pub faces: Vec<ShapingFace>,
    /// By the characters on the left and right. A shaped font has only what was changed by hand.
    pub kerning: FxHashMap<[i32; 2], f32>,
    pub capitals: bool,
    pub has_advance_fixes: bool,
    /// The code of the character that stands in for those that are absent.
    pub fallback: Option<i32>,
}

impl GlyphTable {
    /// Leaves out the characters whose codes `wants` refuses. If a face is damaged it has none, and the cause comes too.
    pub fn new(data: &FontData, wants: impl Fn(i32) -> bool) -> (Self, Option<String>) {
        let font = &data.font;
        let mut table = Self { capitals: font.capitals, fallback: font.fallback.code(), ..Self::default() };
        table.styles.push(StyleTable { size: font.size, scale: 1.0, ..StyleTable::default() });
        for style in font.styles.iter().take(MAX_STYLES) {
            let above = style.base - font.base;
            let below = style.line_height - font.line_height - above;
            let excess = [above.max(0.0), below.max(0.0)];
            table.styles.push(StyleTable {
                name: style.name.clone(),
                size: style.size,
                scale: style.size / font.size.max(1.0),
                excess,
                ..Default::default()
            });
        }
        let damage = table.add_faces(data).err();
        for (source, (record, glyph)) in data.glyphs.iter().enumerate() {
            if glyph.character.code().is_none_or(&wants) {
                table.add_glyph(*record, source, glyph);
            }
        }
        table.share_own_glyphs();
        table.add_kerning(data);
        (table, damage)
    }

    fn add_faces(&mut self, data: &FontData) -> Result<(), String> {
        if data.faces.len() > MAX_FACES {
            return Err(format!("it has more than the limit of {MAX_FACES} faces"));
        }
        self.faces = data.faces.iter().map(|(_, face)| ShapingFace::new(face)).collect::<Result<_, _>>()?;
        for (slot, (_, face)) in data.faces.iter().enumerate() {
            if let Some(style) = self.style_named(&face.style) {
                self.styles[usize::from(style)].faces.push(slot as u16);
            }
        }
        Ok(())
    }

    /// Of two glyphs for one character, name or id, the first counts.
    fn add_glyph(&mut self, record: RecordId, source: usize, glyph: &Glyph) {
        let Some(style) = self.style_named(&glyph.style) else {
            return;
        };
        let number = self.glyphs.len() as u32;
        let mut slots = self.styles[usize::from(style)].faces.iter().copied();
        let in_face = slots.find(|slot| self.faces[usize::from(*slot)].number == glyph.face).zip(glyph.index);
        let mut is_used = false;
        if let Some((slot, index)) = in_face {
            let by_id = &mut self.faces[usize::from(slot)].glyphs;
            by_id.resize(by_id.len().max(usize::from(index) + 1), None);
            is_used |= *by_id[usize::from(index)].get_or_insert(number) == number;
        }
        let table = &mut self.styles[usize::from(style)];
        if let Some(code) = glyph.character.code() {
            let shown = char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
            let face = in_face.map(|(slot, _)| slot);
            let entry = Entry { glyph: number, face, shown, traits: Traits::of(shown) };
            is_used |= table.characters.entry(code).or_insert(entry).glyph == number;
        }
        if !glyph.name.is_empty() && glyph.index.is_none() {
            is_used |= *table.icons.entry(glyph.name.clone()).or_insert(number) == number;
        }
        if !is_used {
            return;
        }
        let advance_fix = glyph.hand_fix().z;
        self.has_advance_fixes |= advance_fix != 0.0;
        self.glyphs.push(Placed {
            record,
            source,
            style,
            in_face,
            offset: glyph.offset,
            size: glyph.area().size().as_vec2(),
            advance: glyph.advance,
            advance_fix,
            is_colored: glyph.colored,
            ..Placed::default()
        });
    }

    /// An icon or a glyph that was drawn by hand wins over a typeface's, in every style.
    fn share_own_glyphs(&mut self) {
        let [plain, styles @ ..] = &mut self.styles[..] else {
            return;
        };
        for (code, entry) in plain.characters.iter().filter(|(_, entry)| entry.face.is_none()) {
            for style in styles.iter_mut() {
                if let Some(shaped) = style.characters.get_mut(code).filter(|own| own.face.is_some()) {
                    *shaped = *entry;
                }
            }
        }
    }

    fn add_kerning(&mut self, data: &FontData) {
        for (_, pair) in &data.pairs {
            let Some(codes) = pair.codes() else { continue };
            let amount = if self.is_shaped() { pair.hand_fix() } else { pair.amount };
            if amount == 0.0 {
                self.kerning.remove(&codes);
            } else {
                self.kerning.insert(codes, amount);
            }
        }
    }

    pub fn is_shaped(&self) -> bool {
        !self.faces.is_empty()
    }

    pub fn style_named(&self, name: &str) -> Option<u16> {
        self.styles.iter().position(|style| style.name == name).map(|number| number as u16)
    }

    /// A style, and then the plain one, which supplies what it lacks.
    pub fn style_then_plain(&self, style: u16) -> impl Iterator<Item = &StyleTable> {
        let plain = if style == 0 { None } else { self.styles.first() };
        self.styles.get(usize::from(style)).into_iter().chain(plain)
    }

    /// The entry for a character, or for the capital that stands in for it.
    #[inline(always)]
    pub fn entry(&self, style: u16, character: char) -> Option<&Entry> {
        let own = self.styles.get(usize::from(style))?.characters.get(&(character as i32));
        own.or_else(|| self.stand_in(style, character))
    }

    #[cold]
    fn stand_in(&self, style: u16, character: char) -> Option<&Entry> {
        let mut capitals = character.to_uppercase();
        let capital = if self.capitals && capitals.len() == 1 { capitals.next() } else { None };
        self.style_then_plain(style).find_map(|table| {
            table.characters.get(&(character as i32)).or_else(|| table.characters.get(&(capital? as i32)))
        })
    }

    /// The glyph that stands in for absent characters, with the code that it is kerned as.
    pub fn fallback_glyph(&self, style: u16) -> Option<(i32, u32)> {
        let code = self.fallback?;
        self.style_then_plain(style).find_map(|table| Some((code, table.characters.get(&code)?.glyph)))
    }

    /// The width of a kind of space that the font lacks.
    pub fn space_width(&self, style: u16, space: char) -> f32 {
        let em = self.styles.get(usize::from(style)).map_or(0.0, |style| style.size);
        let advance = |character| self.entry(style, character).map(|entry| self.glyphs[entry.glyph as usize].advance);
        let monospaced = advance('i').filter(|narrow| advance('M').or(advance('m')) == Some(*narrow));
        let plain = advance(' ').or(monospaced).unwrap_or((em * SPACE_WIDTH).round());
        match space {
            '\t' => plain * SPACES_IN_A_TAB,
            '\u{2001}' | '\u{2003}' | '\u{3000}' => em,
            '\u{2000}' | '\u{2002}' => em / 2.0,
            '\u{2004}' => em / 3.0,
            '\u{2005}' => em / 4.0,
            '\u{2006}' => em / 6.0,
            '\u{2007}' => advance('0').unwrap_or(plain),
            '\u{2008}' => advance('.').unwrap_or(plain),
            '\u{2009}' => em / 5.0,
            '\u{200a}' => em / 16.0,
            '\u{202f}' => plain / 2.0,
            _ => plain,
        }
    }
}
