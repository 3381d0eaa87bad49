//! The binary variant: blocks of little-endian fields.

use super::tags::Tag;

/// Each field's name, and its width in bytes. That is negative for a signed field. Fields with no name are not used.
type Fields = &'static [(&'static str, i8)];

const INFO: Fields = &[("size", -2), ("", 1), ("charset", 1), ("stretchH", 2), ("aa", 1), ("", 6), ("outline", 1)];
const COMMON: Fields = &[
    ("lineHeight", 2),
    ("base", -2),
    ("scaleW", 2),
    ("scaleH", 2),
    ("", 2),
    ("packed", 1),
    ("alphaChnl", 1),
    ("redChnl", 1),
    ("greenChnl", 1),
    ("blueChnl", 1),
];
const CHAR: Fields = &[
    ("id", -4),
    ("x", 2),
    ("y", 2),
    ("width", 2),
    ("height", 2),
    ("xoffset", -2),
    ("yoffset", -2),
    ("xadvance", -2),
    ("page", 1),
    ("chnl", 1),
];
const KERNING: Fields = &[("first", -4), ("second", -4), ("amount", -2)];

/// Reads as many of `fields` as `bytes` hold.
fn tag(name: &str, fields: Fields, mut bytes: &[u8]) -> Tag {
    let mut tag = Tag::named(name);
    for &(key, width) in fields {
        let Some(field) = bytes.split_off(..usize::from(width.unsigned_abs())) else { break };
        tag.add(key, little_endian(field, width < 0).to_string());
    }
    tag
}

fn little_endian(bytes: &[u8], is_signed: bool) -> i64 {
    let number = bytes.iter().rev().fold(0, |number: i64, byte| number << 8 | i64::from(*byte));
    let unused_bits = 64 - 8 * bytes.len();
    if is_signed { number << unused_bits >> unused_bits } else { number }
}

/// Turns the bytes of a name into text.
type Decode<'a> = &'a dyn Fn(&[u8]) -> String;

fn info(block: &[u8], decode: Decode) -> Tag {
    let mut tag = tag("info", INFO, block);
    let flags = block.get(2).copied().unwrap_or(0);
    // AngelCode's writer starts from the top bit, and others from the bottom.
    let flags = if flags & 0xF0 == 0 { flags.reverse_bits() } else { flags };
    for (key, bit) in [("smooth", 0x80), ("unicode", 0x40), ("italic", 0x20), ("bold", 0x10)] {
        tag.add(key, (flags & bit).to_string());
    }
    for (key, range) in [("padding", 7..11), ("spacing", 11..13)] {
        let bytes = block.get(range).unwrap_or_default();
        let numbers: Vec<_> = bytes.iter().map(|byte| (*byte as i8).to_string()).collect();
        tag.add(key, numbers.join(","));
    }
    let face = block.get(14..).and_then(|name| name.split(|byte| *byte == 0).next()).unwrap_or_default();
    tag.add("face", decode(face));
    tag
}

fn page(file: String) -> Tag {
    let mut tag = Tag::named("page");
    tag.add("file", file);
    tag
}

/// `bytes` follow the signature.
pub fn tags(bytes: &[u8], decode: Decode) -> Result<Vec<Tag>, String> {
    let [3, rest @ ..] = bytes else {
        return Err(format!("this is binary BMFont version {}; only version 3 is read", bytes.first().unwrap_or(&0)));
    };
    let mut rest = rest;
    let mut tags = Vec::new();
    while let [kind, a, b, c, d, after @ ..] = rest {
        let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
        let block = &after[..length.min(after.len())];
        rest = &after[block.len()..];
        match kind {
            1 => tags.push(info(block, decode)),
            2 => tags.push(tag("common", COMMON, block)),
            3 => {
                let names = block.split(|byte| *byte == 0).filter(|name| !name.is_empty());
                tags.extend(names.map(|name| page(decode(name))));
            }
            4 => tags.extend(block.chunks_exact(20).map(|bytes| tag("char", CHAR, bytes))),
            5 => tags.extend(block.chunks_exact(10).map(|bytes| tag("kerning", KERNING, bytes))),
            _ => {}
        }
        if block.len() < length {
            tags.push(Tag::named("cutOff"));
        }
    }
    Ok(tags)
}
