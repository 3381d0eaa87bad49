//! Chooses the glyphs of a bake, and makes the faces that a shaped font is laid out with.

mod arabic;
mod closure;
pub mod features;
pub mod language;
mod prune;
mod reach;
mod scripts;
mod strings;
mod tables;
mod writer;

use std::collections::BTreeSet;

use engine_core::font::{Bake, Face, Shaping, lacking_characters};
use skrifa::charmap::Charmap;
use skrifa::raw::ReadError;
use skrifa::{GlyphId, MetadataProvider};

use self::closure::{Closure, Rules};
pub use self::features::parse_features;
pub use self::scripts::is_complex;
use super::typeface::{Typeface, container};
use super::wanted::Wanted;

/// A glyph to bake.
#[derive(Clone, Copy)]
pub struct Chosen {
    /// 0 for the typeface, and then its fallbacks.
    pub face: usize,
    pub id: GlyphId,
    /// A form that only shaping reaches has none.
    pub character: Option<char>,
}

fn charmaps<'a>(faces: &[Typeface<'a>]) -> Vec<Charmap<'a>> {
    faces.iter().map(|face| face.font.charmap()).collect()
}

/// Each character's own glyph, in the first typeface that has it.
pub fn nominal_glyphs(faces: &[Typeface], characters: &BTreeSet<char>) -> Vec<Chosen> {
    let maps = charmaps(faces);
    let find = |&character: &char| {
        let in_face = |(face, map): (usize, &Charmap)| Some((face, map.map(character)?));
        let (face, id) = maps.iter().enumerate().find_map(in_face)?;
        Some(Chosen { face, id, character: Some(character) })
    };
    characters.iter().filter_map(find).collect()
}

/// The first typeface that has a character, or else the first that a shaper can put it together from.
fn source_of(maps: &[Charmap], character: char) -> Option<usize> {
    let has_parts = |map: &Charmap| match character {
        '\u{2011}' => map.map('\u{2010}').is_some(),
        _ => reach::decomposed(character).into_iter().all(|part| map.map(part).is_some()),
    };
    maps.iter().position(|map| map.map(character).is_some()).or_else(|| maps.iter().position(has_parts))
}

/// The characters that need a glyph, and that no typeface can show.
pub fn lacking(faces: &[Typeface], characters: &BTreeSet<char>, is_shaped: bool) -> BTreeSet<char> {
    let maps = charmaps(faces);
    let has = |character: char| {
        if is_shaped {
            source_of(&maps, character).is_some()
        } else {
            maps.iter().any(|map| map.map(character).is_some())
        }
    };
    let needs_glyph = |character: &char| !lacking_characters(&character.to_string(), |_| false).is_empty();
    characters.iter().copied().filter(|character| !has(*character)).filter(needs_glyph).collect()
}

/// Whether a font is to be shaped, given the glyphs of its characters.
pub fn is_called_for(settings: &Bake, wanted: &Wanted, nominal: &[Chosen]) -> bool {
    let has_styles = settings.styles.iter().any(|style| !style.name.is_empty());
    if has_styles || !settings.features.trim().is_empty() || !settings.language.trim().is_empty() {
        return true;
    }
    match settings.shaping {
        Shaping::Off => false,
        Shaping::WhenNeeded => {
            // A variation selector seldom has a glyph of its own.
            let has_selector = (&wanted.characters() - &wanted.ranged).into_iter().any(scripts::is_variation_selector);
            has_selector || nominal.iter().filter_map(|chosen| chosen.character).any(scripts::needs_shaping)
        }
        Shaping::On => true,
    }
}

/// The characters that one typeface may have to shape. It is `None` for a fallback that is never needed.
///
/// Layout falls back by whole clusters, so a fallback also needs what can share a cluster with its own characters.
fn share_of(number: usize, maps: &[Charmap], characters: &BTreeSet<char>) -> Option<BTreeSet<char>> {
    let map = &maps[number];
    let mut share: BTreeSet<_> = characters.iter().copied().filter(|it| source_of(maps, *it) == Some(number)).collect();
    if share.is_empty() && number > 0 {
        return None;
    }
    let has_general_mark = share.iter().copied().any(scripts::is_general_mark);
    for &character in characters {
        let is_emoji = map.map_variant(character, '\u{fe0f}').is_some();
        let is_companion = has_general_mark || is_emoji || scripts::is_dependent(character);
        if scripts::is_variation_selector(character) || (is_companion && map.map(character).is_some()) {
            share.insert(character);
        }
    }
    Some(share)
}

/// The glyphs and faces of one style of a shaped font.
pub struct Plan {
    pub glyphs: Vec<Chosen>,
    pub faces: Vec<Face>,
}

impl Plan {
    pub fn new(style: &str, settings: &Bake, faces: &[Typeface], wanted: &Wanted) -> Result<Self, String> {
        let languages = language::parse_languages(&settings.language)?;
        let language = languages.first().cloned().unwrap_or_default();
        let kerning = if settings.kerning { "" } else { "-kern" };
        let features = parse_features(&format!("{kerning} {}", settings.features))?;
        let mut rules = Rules { features, languages: BTreeSet::from([language.clone()]) };
        rules.languages.extend(languages);
        rules.languages.extend(wanted.strings.iter().map(|(language, _)| language.clone()));

        let characters = wanted.characters();
        let mut plan = Self { glyphs: nominal_glyphs(faces, &characters), faces: Vec::new() };
        let nominal_count = plan.glyphs.len();
        let maps = charmaps(faces);
        // What is baked whether or not a string needs it.
        let mut free = BTreeSet::new();
        for (number, face) in faces.iter().enumerate() {
            let Some(share) = share_of(number, &maps, &characters) else { continue };
            let name = container::full_name(&face.font);
            let damaged = |error: ReadError| format!("the typeface {name} is damaged, and cannot be shaped: {error}");
            let closure = Closure::of(&face.font, &share, &rules).map_err(damaged)?;
            plan.add_forms(number, &closure, &wanted.barred);
            if !wanted.strings.is_empty() {
                let loose = Closure::of(&face.font, &(&share & &wanted.loose_characters()), &rules).map_err(damaged)?;
                free.extend(loose.glyphs.into_iter().map(|id| (number, id)));
            }
            let mut record = Face {
                style: style.to_owned(),
                number: number as u16,
                name: name.clone(),
                scale: face.scale(),
                axes: face.axes.clone(),
                features: features::spelled(&rules.features),
                language: language.clone(),
                tables: String::new(),
            };
            record.set_sfnt(&tables::for_shaping(face, &closure).map_err(damaged)?);
            plan.faces.push(record);
        }
        if !wanted.strings.is_empty() {
            free.extend(strings::needed(&plan.faces, &plan.glyphs, &wanted.strings));
            let mut forms = plan.glyphs.split_off(nominal_count);
            forms.retain(|form| free.contains(&(form.face, form.id)));
            plan.glyphs.extend(forms);
        }
        Ok(plan)
    }

    /// Adds the glyphs of a closure that are not yet chosen. One that the shaper reaches by a character keeps it.
    fn add_forms(&mut self, face: usize, closure: &Closure, barred: &BTreeSet<char>) {
        let taken: BTreeSet<_> = self.glyphs.iter().filter_map(|chosen| chosen.character).collect();
        let mut left = closure.glyphs.clone();
        for chosen in self.glyphs.iter().filter(|chosen| chosen.face == face) {
            left.remove(&chosen.id);
        }
        for (character, id) in &closure.characters {
            if !taken.contains(character) && !barred.contains(character) && left.remove(id) {
                self.glyphs.push(Chosen { face, id: *id, character: Some(*character) });
            }
        }
        self.glyphs.extend(left.into_iter().map(|id| Chosen { face, id, character: None }));
    }
}
