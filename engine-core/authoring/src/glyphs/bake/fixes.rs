//! Carries what was changed by hand from one bake to the next.

use std::collections::BTreeMap;

use engine_core::font::{BakeMode, Face, Font, FontData, Glyph, GlyphFix};
use glam::Vec3;
use skrifa::FontRef;
use skrifa::raw::TableProvider;

/// The size that a style had at the last bake. `None` if the font was never baked.
pub fn baked_size(font: &Font, style: &str) -> Option<f32> {
    match font.styles.iter().find(|it| it.name == style) {
        Some(metrics) => Some(metrics.size),
        None => font.baked.and(Some(font.size)),
    }
}

/// Which typeface each face is, by the face's style and number.
pub struct Identities(BTreeMap<(String, u16), String>);

impl Identities {
    pub fn of<'a>(faces: impl Iterator<Item = &'a Face>) -> Self {
        let mut identities = BTreeMap::new();
        for face in faces {
            // Another release of a typeface keeps its name, but renumbers its glyphs when it gains or loses some.
            let identity = format!("{}, {} glyphs", face.name, glyph_count(face).unwrap_or(0));
            identities.insert((face.style.clone(), face.number), identity);
        }
        Self(identities)
    }

    /// A fix that says which glyph it is for, and changes nothing. `None` if nothing tells the glyph from others.
    fn empty_fix(&self, glyph: &Glyph) -> Option<GlyphFix> {
        let mut fix = GlyphFix { style: glyph.style.clone(), ..GlyphFix::default() };
        if glyph.character.code().is_some() {
            fix.character = glyph.character.clone();
        } else {
            fix.index = glyph.index?;
            fix.typeface.clone_from(self.0.get(&(glyph.style.clone(), glyph.face))?);
        }
        Some(fix)
    }
}

fn glyph_count(face: &Face) -> Option<u16> {
    let file = face.sfnt().ok()?;
    let count = FontRef::new(&file).ok()?.maxp().ok()?.num_glyphs();
    Some(count)
}

/// What a glyph is known by from one bake to another: its character, or else its id in its typeface.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    style: String,
    code: Option<i32>,
    typeface: String,
    index: u16,
}

impl Key {
    fn of(fix: &GlyphFix) -> Self {
        Self { style: fix.style.clone(), code: fix.character.code(), typeface: fix.typeface.clone(), index: fix.index }
    }
}

/// All that was changed by hand in a font's baked glyphs, whether or not it has those glyphs now.
pub struct Fixes(BTreeMap<Key, GlyphFix>);

impl Fixes {
    pub fn of(data: &FontData) -> Self {
        let identities = Identities::of(data.faces.iter().map(|(_, face)| face));
        let mut fixes = BTreeMap::new();
        for (_, glyph) in &data.glyphs {
            // An icon has no index, and its name comes from the settings.
            let name = if glyph.index.is_some() { glyph.name.clone() } else { String::new() };
            let change = glyph.hand_fix();
            if change == Vec3::ZERO && name.is_empty() {
                continue;
            }
            let Some(empty) = identities.empty_fix(glyph) else { continue };
            let size = baked_size(&data.font, &glyph.style).unwrap_or(data.font.size);
            let fix = GlyphFix { name, change, size, ..empty };
            fixes.entry(Key::of(&fix)).or_insert(fix);
        }
        for fix in &data.font.dormant_fixes {
            fixes.entry(Key::of(fix)).or_insert_with(|| fix.clone());
        }
        Self(fixes)
    }

    /// Takes out the fix for a new glyph. `identities` are those of the bake that made it.
    pub fn take(&mut self, glyph: &Glyph, identities: &Identities) -> Option<GlyphFix> {
        self.0.remove(&Key::of(&identities.empty_fix(glyph)?))
    }

    /// Those that no glyph has taken, in a fixed order.
    pub fn into_dormant(self) -> Vec<GlyphFix> {
        self.0.into_values().collect()
    }
}

/// Turns a change in the pixels of the last bake into the same change at another size.
#[derive(Clone, Copy)]
pub struct Rescaling {
    ratio: f32,
    /// A 1-bit font is drawn without filtering, so it stays on whole pixels.
    is_whole: bool,
}

impl Rescaling {
    pub fn new(old_size: f32, new_size: f32, mode: BakeMode) -> Self {
        let ratio = if old_size >= 1.0 { new_size / old_size } else { 1.0 };
        Self { ratio, is_whole: mode == BakeMode::Mono }
    }

    /// Fractions are kept, or a size that is dragged in small steps would never move a fix.
    pub fn of(self, fix: f32) -> f32 {
        const ROUNDING_ERROR: f32 = 0.002;
        if self.ratio == 1.0 {
            return fix;
        }
        let scaled = fix * self.ratio;
        if self.is_whole || (scaled - scaled.round()).abs() < ROUNDING_ERROR { scaled.round() } else { scaled }
    }
}
