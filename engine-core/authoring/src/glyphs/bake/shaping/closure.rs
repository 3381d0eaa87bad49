//! Every glyph that a text of some characters can be shaped into.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use harfrust::UnicodeBuffer;
use skrifa::charmap::MapVariant;
use skrifa::raw::collections::IntSet;
use skrifa::raw::tables::gsub::Gsub;
use skrifa::raw::tables::layout::ScriptTags;
use skrifa::raw::{FontData, FontRead, ReadError, TableProvider};
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

use super::language::Systems;
use super::scripts::{is_arabic, is_variation_selector};
use super::writer::Variants;
use super::{arabic, features, reach};

/// What text is shaped with, besides a typeface.
pub struct Rules {
    pub features: Vec<(String, u32)>,
    /// BCP 47 tags. An empty one stands for the default.
    pub languages: BTreeSet<String>,
}

pub struct Closure<'a> {
    /// Each character that the shaper can reach and the typeface has.
    pub characters: BTreeMap<char, GlyphId>,
    pub variants: Variants,
    /// The typeface's own table, or one that was made up for it.
    pub gsub: Option<Cow<'a, [u8]>>,
    /// All but the glyph for missing characters.
    pub glyphs: BTreeSet<GlyphId>,
}

impl<'a> Closure<'a> {
    pub fn of(font: &FontRef<'a>, asked: &BTreeSet<char>, rules: &Rules) -> Result<Self, ReadError> {
        let map = font.charmap();
        let reached = reach::reach(font, asked);
        let characters: BTreeMap<_, _> = reached.iter().filter_map(|it| Some((*it, map.map(*it)?))).collect();
        let variants = variants(font, asked);
        let mut gsub = font.table_data(Tag::new(b"GSUB")).map(|table| Cow::Borrowed(table.as_bytes()));
        if gsub.is_none() && asked.iter().copied().any(is_arabic) {
            gsub = arabic::made_up_gsub(font).map(Cow::Owned);
        }

        let mut glyphs = IntSet::<GlyphId>::empty();
        glyphs.extend(characters.values().copied());
        glyphs.extend(variants.values().flat_map(BTreeMap::values).copied());
        if let Some(table) = &gsub {
            let table = Gsub::read(FontData::new(table))?;
            let lookups = table.collect_lookups(&active_features(&table, asked, rules)?)?;
            // One call gives up after a dozen rounds, and a typeface may chain more substitutions than that.
            let mut count = 0;
            while count != glyphs.len() {
                count = glyphs.len();
                table.closure_glyphs(&lookups, &mut glyphs)?;
            }
        }
        let count = u32::from(font.maxp()?.num_glyphs());
        let glyphs = glyphs.iter().filter(|glyph| (1..count).contains(&glyph.to_u32())).collect();
        Ok(Self { characters, variants, gsub, glyphs })
    }
}

fn variants(font: &FontRef, characters: &BTreeSet<char>) -> Variants {
    let map = font.charmap();
    let mut variants = Variants::new();
    for &selector in characters.iter().filter(|it| is_variation_selector(**it)) {
        for &character in characters {
            let glyph = match map.map_variant(character, selector) {
                Some(MapVariant::Variant(glyph)) => Some(glyph),
                Some(MapVariant::UseDefault) => map.map(character),
                None => None,
            };
            if let Some(glyph) = glyph {
                variants.entry(selector).or_default().insert(character, glyph);
            }
        }
    }
    variants
}

/// The ISO 15924 tags of the characters' scripts. Digits and punctuation count as the unknown script.
fn scripts_of(characters: &BTreeSet<char>) -> BTreeSet<Tag> {
    let mut scripts = BTreeSet::from([harfrust::script::UNKNOWN.tag()]);
    let mut buffer = UnicodeBuffer::new();
    for &character in characters {
        buffer.clear();
        buffer.add(character, 0);
        buffer.guess_segment_properties();
        scripts.insert(buffer.script().tag());
    }
    scripts
}

/// The numbers of the features that a shaper may apply, in the scripts of `characters` and the chosen languages.
fn active_features(gsub: &Gsub, characters: &BTreeSet<char>, rules: &Rules) -> Result<IntSet<u16>, ReadError> {
    let mut numbers = IntSet::empty();
    if gsub.script_list_offset().is_null() || gsub.feature_list_offset().is_null() {
        return Ok(numbers);
    }
    let active = features::active(characters, &rules.features);
    let records = gsub.feature_list()?.feature_records();
    let is_active =
        |number: &u16| records.get(usize::from(*number)).is_some_and(|it| active.contains(&it.feature_tag()));
    let scripts = gsub.script_list()?;
    for unicode_script in scripts_of(characters) {
        let Some(selected) = scripts.select(&ScriptTags::from_unicode(unicode_script)) else { continue };
        let script = scripts.get(selected.index)?.element;
        let systems = Systems::new(script.lang_sys_records().iter().map(|record| record.lang_sys_tag()));
        for language in &rules.languages {
            // Some typefaces list their default system under a tag.
            let tag = systems.of(language).unwrap_or(Tag::new(b"dflt"));
            let system = match script.lang_sys_index_for_tag(tag) {
                Some(index) => Some(script.lang_sys(index)?.element),
                None => script.default_lang_sys().transpose()?,
            };
            let Some(system) = system else { continue };
            numbers.extend(system.feature_indices().iter().map(|number| number.get()).filter(is_active));
            let required = system.required_feature_index();
            if usize::from(required) < records.len() {
                numbers.insert(required);
            }
        }
    }
    Ok(numbers)
}
