//! The binary variant: blocks of little-endian fields.

use super::tags::Tag;

/// Each field's name and bytes; negative for a signed one.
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

fn tag(name: &str, fields: Fields, mut bytes: &[u8]) -> Tag {
    let read = |&(key, width): &(&str, i8)| {
        let own = bytes.split_off(..usize::from(width.unsigned_abs()))?;
        let unused = 64 - 8 * own.len();
        let number = own.iter().rev().fold(0, |number: i64, byte| number << 8 | i64::from(*byte));
        Some((key.to_owned(), if width < 0 { number << unused >> unused } else { number }.to_string()))
    };
    Tag { name: name.to_owned(), line: None, attributes: fields.iter().map_while(read).collect() }
}

/// Turns the bytes of a name into text.
type Decode<'a> = &'a dyn Fn(&[u8]) -> String;

fn info(block: &[u8], decode: Decode) -> Tag {
    let (mut tag, flags) = (tag("info", INFO, block), block.get(2).copied().unwrap_or(0));
    // AngelCode's writer starts from the top bit, and others from the bottom.
    let flags = if flags & 0xF0 == 0 { flags.reverse_bits() } else { flags };
    let list = |from: usize, to: usize| {
        block.get(from..to).unwrap_or_default().iter().map(|it| (*it as i8).to_string()).collect::<Vec<_>>().join(",")
    };
    let face = block.get(14..).and_then(|name| name.split(|byte| *byte == 0).next()).unwrap_or_default();
    let switches = [("smooth", 0x80), ("unicode", 0x40), ("italic", 0x20), ("bold", 0x10)]
        .map(|(key, bit)| (key, (flags & bit).to_string()));
    let rest = [("padding", list(7, 11)), ("spacing", list(11, 13)), ("face", decode(face))];
    tag.attributes.extend(switches.into_iter().chain(rest).map(|(key, value)| (key.to_owned(), value)));
    tag
}

/// `bytes` follow the signature.
pub fn tags(bytes: &[u8], decode: Decode) -> Result<Vec<Tag>, String> {
    let [3, rest @ ..] = bytes else {
        return Err(format!("this is binary BMFont version {}; only version 3 is read", bytes.first().unwrap_or(&0)));
    };
    let (mut rest, mut tags) = (rest, Vec::new());
    while let [kind, a, b, c, d, after @ ..] = rest {
        let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
        let block;
        (block, rest) = after.split_at(length.min(after.len()));
        match kind {
            1 => tags.push(info(block, decode)),
            2 => tags.push(tag("common", COMMON, block)),
            3 => tags.extend(
                block
                    .split(|byte| *byte == 0)
                    .filter(|name| !name.is_empty())
                    .map(|name| Tag { attributes: vec![("file".to_owned(), decode(name))], ..tag("page", &[], &[]) }),
            ),
            4 => tags.extend(block.chunks_exact(20).map(|bytes| tag("char", CHAR, bytes))),
            5 => tags.extend(block.chunks_exact(10).map(|bytes| tag("kerning", KERNING, bytes))),
            _ => {}
        }
        if block.len() < length {
            tags.push(tag("cutOff", &[], &[]));
        }
    }
    Ok(tags)
}
