//! Writes the few OpenType structures that a face is made of.

use std::collections::BTreeMap;

use skrifa::{GlyphId, Tag};

pub const SINGLE: u16 = 1;
pub const LIGATURE: u16 = 4;

/// A field of a table.
pub enum Field {
    Word(usize),
    Tag(Tag),
    /// A table that is stored after this one, and its 16-bit offset here.
    Child(Vec<u8>),
}

pub fn table(fields: impl IntoIterator<Item = Field>) -> Vec<u8> {
    let fields: Vec<_> = fields.into_iter().collect();
    let size: usize = fields.iter().map(|field| if let Field::Tag(_) = field { 4 } else { 2 }).sum();
    let mut bytes = Vec::new();
    let mut children = Vec::new();
    for field in fields {
        match field {
            Field::Word(word) => bytes.extend((word as u16).to_be_bytes()),
            Field::Tag(tag) => bytes.extend(tag.to_be_bytes()),
            Field::Child(child) => {
                bytes.extend(((size + children.len()) as u16).to_be_bytes());
                children.extend(child);
            }
        }
    }
    bytes.extend(children);
    bytes
}

pub fn words(words: impl IntoIterator<Item = usize>) -> Vec<u8> {
    table(words.into_iter().map(Field::Word))
}

/// `head`, a count, and then each child after its tag.
fn tagged_list(head: Option<Field>, children: Vec<(Tag, Vec<u8>)>) -> Vec<u8> {
    let mut fields: Vec<_> = head.into_iter().collect();
    fields.push(Field::Word(children.len()));
    for (tag, child) in children {
        fields.extend([Field::Tag(tag), Field::Child(child)]);
    }
    table(fields)
}

/// `head`, a count, and then the children.
pub fn list(head: impl IntoIterator<Item = Field>, children: Vec<Vec<u8>>) -> Vec<u8> {
    let count = Field::Word(children.len());
    table(head.into_iter().chain([count]).chain(children.into_iter().map(Field::Child)))
}

/// `glyphs` are in order.
pub fn coverage(glyphs: impl ExactSizeIterator<Item = usize>) -> Field {
    Field::Child(words([1, glyphs.len()].into_iter().chain(glyphs)))
}

pub fn single_substitution(pairs: &BTreeMap<usize, usize>) -> Vec<u8> {
    let head = [Field::Word(2), coverage(pairs.keys().copied()), Field::Word(pairs.len())];
    table(head.into_iter().chain(pairs.values().copied().map(Field::Word)))
}

/// A feature of one lookup, which has one subtable.
pub struct Substitution {
    pub feature: Tag,
    pub kind: u16,
    pub subtable: Vec<u8>,
    /// The one language that has it. Without one, it is the script's default.
    pub language: Option<Tag>,
}

/// A GSUB table of one script. Its lookups pass over marks. Languages have to be in order.
pub fn gsub(script: Tag, substitutions: Vec<Substitution>) -> Vec<u8> {
    const NO_REQUIRED_FEATURE: usize = 0xFFFF;
    const IGNORE_MARKS: usize = 8;
    let language_system =
        |features: &[usize]| words([[0, NO_REQUIRED_FEATURE, features.len()].as_slice(), features].concat());
    let mut defaults = Vec::new();
    let mut languages = Vec::new();
    let mut features = Vec::new();
    let mut lookups = Vec::new();
    for (number, substitution) in substitutions.into_iter().enumerate() {
        match substitution.language {
            Some(language) => languages.push((language, language_system(&[number]))),
            None => defaults.push(number),
        }
        features.push((substitution.feature, words([0, 1, number])));
        let head = [Field::Word(substitution.kind.into()), Field::Word(IGNORE_MARKS)];
        lookups.push(list(head, vec![substitution.subtable]));
    }
    let script_table = tagged_list(Some(Field::Child(language_system(&defaults))), languages);
    table([
        Field::Word(1),
        Field::Word(0),
        Field::Child(tagged_list(None, vec![(script, script_table)])),
        Field::Child(tagged_list(None, features)),
        Field::Child(list([], lookups)),
    ])
}

fn longs(longs: impl IntoIterator<Item = u32>) -> Vec<u8> {
    longs.into_iter().flat_map(u32::to_be_bytes).collect()
}

/// For each variation selector, the glyph that it picks for each character.
pub type Variants = BTreeMap<char, BTreeMap<char, GlyphId>>;

/// A `cmap` table, with subtables of the formats 14 and 12.
pub fn cmap(characters: &BTreeMap<char, GlyphId>, variants: &Variants) -> Vec<u8> {
    // A group is its first and last character, and its first glyph.
    let mut groups = Vec::<[u32; 3]>::new();
    for (character, glyph) in characters {
        let code = u32::from(*character);
        match groups.last_mut() {
            Some([first, last, start]) if *last + 1 == code && *start + code - *first == glyph.to_u32() => *last = code,
            _ => groups.push([code, code, glyph.to_u32()]),
        }
    }
    let count = groups.len() as u32;
    let sequences = variation_sequences(variants);
    let header_size = 20;
    let mut bytes = words([0, 2, 0, 5, 0, header_size, 3, 10]);
    bytes.extend(longs([(header_size + sequences.len()) as u32]));
    bytes.extend(sequences);
    bytes.extend(longs([12 << 16, 16 + 12 * count, 0, count]));
    bytes.extend(longs(groups.into_iter().flatten()));
    bytes
}

fn variation_sequences(variants: &Variants) -> Vec<u8> {
    let three_bytes = |character: &char| u32::from(*character).to_be_bytes().into_iter().skip(1);
    let start = 10 + 11 * variants.len();
    let mut records = Vec::new();
    let mut lists = Vec::new();
    for (selector, glyphs) in variants {
        records.extend(three_bytes(selector));
        records.extend(longs([0, (start + lists.len()) as u32]));
        lists.extend(longs([glyphs.len() as u32]));
        for (character, glyph) in glyphs {
            lists.extend(three_bytes(character));
            lists.extend((glyph.to_u32() as u16).to_be_bytes());
        }
    }
    [words([14]), longs([(start + lists.len()) as u32, variants.len() as u32]), records, lists].concat()
}

/// An OpenType file. Shapers read no checksums, so it has none.
pub fn sfnt(tables: &BTreeMap<Tag, Vec<u8>>) -> Vec<u8> {
    let levels = tables.len().max(1).ilog2() as usize;
    let mut directory = words([1, 0, tables.len(), 16 << levels, levels, 16 * tables.len().max(1) - (16 << levels)]);
    let start = 12 + 16 * tables.len();
    let mut body = Vec::new();
    for (tag, table) in tables {
        directory.extend(tag.to_be_bytes());
        directory.extend(longs([0, (start + body.len()) as u32, table.len() as u32]));
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    directory.extend(body);
    directory
}
