//! Reads AngelCode BMFont files as their many writers really write them.
//!
//! Each variant is first turned into the same list of tags. No count in a file is trusted.

mod binary;
mod charset;
mod tags;

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use glam::{Vec2, Vec4, vec2};

use self::tags::Tag;
use super::{Field, Font, FontData, Glyph, Kerning, Letter, Notes, Page};
use crate::document::RecordId;
use crate::{Diagnostic, text};

const MAX_PAGES: f32 = 1024.0;

/// What else goes by the ending `.fnt`, and how its files start.
const OTHER_FORMATS: &[(&[u8], &str)] = &[
    (b"MZ", "a Windows font library"),
    (b"\0\x02", "a Windows raster font"),
    (b"\0\x03", "a Windows raster font"),
    (b"BFNT", "a Heaps font"),
    (b"STARTFONT", "a BDF font"),
    (b"\x36\x04", "a PC Screen Font"),
    (b"\x72\xb5\x4a\x86", "a PC Screen Font"),
    (b"flf2", "a FIGlet font"),
    (b"--metrics", "a Playdate font"),
    (b"tracking", "a Playdate font"),
    (b"\0\x01\0\0", "a TrueType font"),
    (b"OTTO", "an OpenType font"),
    (b"\x89PNG", "a PNG image"),
];

/// Whether a file that is no other kind of asset should be read as a BMFont.
///
/// It reads the disk, since only the tools ask. A game loads a font by its id.
pub fn claims(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ending == "fnt" {
        return true;
    }
    if !["xml", "json", "txt", "bin"].contains(&ending.as_str()) {
        return false;
    }
    let is_small = path.metadata().is_ok_and(|metadata| metadata.len() < 64 << 20);
    if !is_small {
        return false;
    }
    let Ok(bytes) = text::read_file(path) else { return false };
    parse(&bytes, path).is_ok() || (ending == "json" && has_json_keys(&bytes))
}

/// Damaged JSON is still known by its keys, so that it is refused for its real fault.
fn has_json_keys(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    ["\"lineHeight\"", "\"xadvance\""].iter().any(|key| text.contains(key))
}

/// Reads the tags with their text in `encoding`, or as a byte order mark says. Bytes that are not valid UTF-8 stay as
/// percent-escapes.
fn tags_in(bytes: &[u8], encoding: &'static Encoding, path: &Path) -> Result<Vec<Tag>, Diagnostic> {
    let decode = |bytes: &[u8]| {
        let (decoded, used, has_errors) = encoding.decode(bytes);
        if has_errors && used == UTF_8 {
            text::escaped(bytes).trim_start_matches('\u{feff}').to_owned()
        } else {
            decoded.into_owned()
        }
    };
    if let Some(rest) = bytes.strip_prefix(b"BMF") {
        return binary::tags(rest, &decode).map_err(|cause| Diagnostic::error(path, cause));
    }
    let text = text::with_plain_line_ends(decode(bytes).into());
    text::refuse_binary(&text, path)?;
    let damaged = |error: serde_json::Error| {
        Diagnostic::error(path, format!("the JSON is damaged: {error}")).at_line(error.line())
    };
    Ok(match text.trim_start().chars().next() {
        Some('{') => tags::from_json(&serde_json::from_str(&text).map_err(damaged)?),
        Some('<') => tags::from_xml(&text),
        _ => tags::from_text(&text),
    })
}

fn tags_of(bytes: &[u8], path: &Path) -> Result<Vec<Tag>, Diagnostic> {
    if let Some((_, what)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Diagnostic::error(path, format!("this is {what}, not a BMFont file")));
    }
    // The file states its encoding in ASCII, so a first reading finds that.
    let tags = tags_in(bytes, UTF_8, path)?;
    match charset::of_text(&tags) {
        // Its character set is that of its ids, and holds for its text only where that is not UTF-8.
        Some(stated) if stated != UTF_8 && tags.iter().any(has_escapes) => tags_in(bytes, stated, path),
        _ => Ok(tags),
    }
}

/// Whether a name in it holds bytes that are not valid in the file's encoding.
fn has_escapes(tag: &Tag) -> bool {
    let mut names = ["face", "file"].into_iter().filter_map(|key| tag.text(key));
    names.any(|name| percent_encoding::percent_decode_str(name).decode_utf8().is_err())
}

/// Reads any variant. Also returns the faults that did not stop that. `path` only names the file in those.
pub fn parse(bytes: &[u8], path: &Path) -> Result<(FontData, Vec<Diagnostic>), Diagnostic> {
    let tags = tags_of(bytes, path)?;
    let none = Tag::default();
    let first = |name| named(&tags, name).next().unwrap_or(&none);
    let [info, common, distance] = ["info", "common", "distanceField"].map(first);
    refuse_other_formats(&tags, common, path)?;
    let mut warnings = Vec::new();
    let mut warn =
        |tag: &Tag, cause: String| warnings.push(Diagnostic { line: tag.line, ..Diagnostic::warning(path, cause) });
    for tag in named(&tags, "cutOff") {
        warn(tag, "the file is cut off, so its last part is lost".into());
    }
    for tag in tags.iter().filter(|tag| has_escapes(tag)) {
        warn(tag, "a name is not valid UTF-8, and the file states no other encoding; save it as UTF-8".into());
    }
    let charset = charset::of_ids(&tags).unwrap_or_else(|name| {
        warn(info, format!("the character set {name} is not known, so its ids are taken to be Unicode's"));
        None
    });
    let code = |tag: &Tag, key: &str| tag.code(key).map(|id| charset::to_unicode(id, charset));
    let glyphs = glyphs(&tags, common.is_on("packed"), code, &mut warn);
    let pairs = kerning_pairs(&tags, code, &mut warn);
    let font = Font { pages: pages(&tags), ..font(info, common, distance, &glyphs) };
    let name = info.text("face").unwrap_or_default().to_owned();
    let glyphs = glyphs.into_values().collect();
    Ok((FontData { id: RecordId::ONLY, name, font, glyphs, pairs, faces: Vec::new() }, warnings))
}

fn named<'a>(tags: &'a [Tag], name: &'static str) -> impl Iterator<Item = &'a Tag> {
    tags.iter().filter(move |tag| tag.is(name))
}

fn refuse_other_formats(tags: &[Tag], common: &Tag, path: &Path) -> Result<(), Diagnostic> {
    if named(tags, "char").any(|tag| tag.number("id").is_some()) || common.number("lineHeight").is_some() {
        Ok(())
    } else if named(tags, "char").any(|tag| tag.text("code").is_some()) {
        Err(Diagnostic::error(path, "this is a Divo FontBuilder font, not a BMFont file"))
    } else {
        Err(Diagnostic::error(path, "this is not a BMFont file: it lists no characters"))
    }
}

/// By character code.
type Glyphs = BTreeMap<i32, (RecordId, Glyph)>;

/// `code` reads a tag's key as a Unicode code point.
fn glyphs(
    tags: &[Tag],
    is_packed: bool,
    code: impl Fn(&Tag, &str) -> Option<i32>,
    warn: &mut impl FnMut(&Tag, String),
) -> Glyphs {
    let mut glyphs = Glyphs::new();
    for tag in named(tags, "char") {
        let read = code(tag, "id").and_then(|code| Some((code, glyph(tag, code, is_packed)?)));
        let Some((code, mut glyph)) = read else {
            warn(tag, "a character's numbers cannot be read, so it is left out".into());
            continue;
        };
        if glyph.width < 0 || glyph.height < 0 {
            warn(tag, format!("{} has a negative size, so it gets no ink", glyph.character.label()));
            glyph.width = glyph.width.max(0);
            glyph.height = glyph.height.max(0);
        }
        glyphs.insert(code, glyph.with_id());
    }
    glyphs
}

fn kerning_pairs(
    tags: &[Tag],
    code: impl Fn(&Tag, &str) -> Option<i32>,
    warn: &mut impl FnMut(&Tag, String),
) -> Vec<(RecordId, Kerning)> {
    let mut pairs = BTreeMap::new();
    for tag in named(tags, "kerning") {
        match (code(tag, "first"), code(tag, "second"), tag.number("amount")) {
            (Some(first), Some(second), Some(amount)) => {
                let pair =
                    Kerning { first: Letter::from_code(first), second: Letter::from_code(second), amount, baked: None };
                pairs.insert((first, second), pair.with_id());
            }
            _ => warn(tag, "a kerning pair cannot be read, so it is left out".into()),
        }
    }
    pairs.into_values().collect()
}

fn pages(tags: &[Tag]) -> Vec<Page> {
    let mut pages = Vec::new();
    for (place, tag) in named(tags, "page").enumerate() {
        let number = tag.number("id").unwrap_or(place as f32).clamp(0.0, MAX_PAGES) as usize;
        pages.resize(pages.len().max(number + 1), Page::default());
        pages[number].file = tag.text("file").unwrap_or_default().to_owned();
    }
    pages
}

/// Without its pages. Metrics that the file leaves out are measured from its glyphs.
fn font(info: &Tag, common: &Tag, distance: &Tag, glyphs: &Glyphs) -> Font {
    let bottom = |(_, glyph): &(RecordId, Glyph)| glyph.offset.y + glyph.height as f32;
    let line_height =
        common.number("lineHeight").unwrap_or_else(|| glyphs.values().map(bottom).fold(1.0, f32::max)).abs();
    // These stand on the baseline.
    let standing = "HEIAx0".chars().find_map(|letter| glyphs.get(&(letter as i32))).map(bottom);
    let size = info.number("size").filter(|size| size.abs() >= 1.0);
    let range = distance.number("distanceRange").filter(|range| *range >= 0.1).unwrap_or(4.0);
    Font {
        size: size.unwrap_or(line_height).abs().max(1.0),
        line_height,
        base: common.number("base").or(standing).unwrap_or(line_height),
        fallback: if glyphs.contains_key(&-1) { Letter::from_code(-1) } else { Letter::default() },
        field: match distance.text("fieldType") {
            Some("msdf") => Field::Msdf { range },
            Some("mtsdf") => Field::Mtsdf { range },
            Some("sdf" | "psdf") => Field::Sdf { range },
            _ => Field::Bitmap,
        },
        smooth: info.text("smooth").is_none() || info.is_on("smooth"),
        notes: notes(info, common),
        ..Font::default()
    }
}

fn notes(info: &Tag, common: &Tag) -> Notes {
    let number = |key| common.number(key).unwrap_or(0.0);
    Notes {
        bold: info.is_on("bold"),
        italic: info.is_on("italic"),
        matches_height: info.number("size").is_some_and(|size| size < 0.0),
        padding: Vec4::from(info.numbers("padding")),
        spacing: Vec2::from(info.numbers("spacing")),
        outline: info.number("outline").unwrap_or(0.0),
        channels: ["alphaChnl", "redChnl", "greenChnl", "blueChnl"].map(number).into(),
        packed: common.is_on("packed"),
        page_size: ["scaleW", "scaleH"].map(number).into(),
    }
}

/// A number that is left out is zero. `None` if one is there and cannot be read.
fn glyph(tag: &Tag, code: i32, is_packed: bool) -> Option<Glyph> {
    let number = |key| match tag.text(key) {
        None | Some("") => Some(0.0),
        Some(_) => tag.number(key),
    };
    let whole = |key| number(key).map(|number| number.round() as i32);
    Some(Glyph {
        character: Letter::from_code(code),
        page: number("page")? as u16,
        x: whole("x")?,
        y: whole("y")?,
        width: whole("width")?,
        height: whole("height")?,
        offset: vec2(number("xoffset")?, number("yoffset")?),
        advance: number("xadvance")?,
        channel: if is_packed { number("chnl")? as u8 } else { 0 },
        ..Glyph::default()
    })
}
