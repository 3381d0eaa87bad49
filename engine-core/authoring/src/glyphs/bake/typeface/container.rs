//! The files that a typeface comes in: plain, WOFF, WOFF2 or a collection.

use std::borrow::Cow;

use skrifa::raw::FileRef;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

/// The limit for a web font once it is unpacked. The largest CJK typefaces take a quarter of it.
const MAX_UNPACKED_SIZE: usize = 128 << 20;
/// Further fonts of a collection are not looked at.
const MAX_MEMBERS: usize = 1024;
const NOT_A_TYPEFACE: &str = "this is not a TrueType, OpenType or WOFF font";

/// A WOFF or WOFF2 file as the typeface that it holds. Any other file is returned as it is.
pub fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    if let Cow::Owned(plain) = plain(&bytes)? {
        return Ok(plain);
    }
    Ok(bytes)
}

/// As [`unpacked`], for bytes that are borrowed.
pub fn plain(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    let unpacked = match bytes.get(..4) {
        Some(b"wOFF") => unpack_woff1(bytes),
        Some(b"wOF2") => wuff::decompress_woff2(bytes),
        _ => return Ok(Cow::Borrowed(bytes)),
    };
    let limit = MAX_UNPACKED_SIZE >> 20;
    unpacked.map(Cow::Owned).map_err(|_| format!("this WOFF file is damaged, or unpacks to more than {limit} MiB"))
}

fn unpack_woff1(bytes: &[u8]) -> Result<Vec<u8>, wuff::WuffErr> {
    const HEADER_SIZE: usize = 44;
    const ENTRY_SIZE: usize = 20;
    let table_count = bytes.get(12..14).map_or(0, |word| u16::from_be_bytes([word[0], word[1]]));
    let entries = bytes.get(HEADER_SIZE..).unwrap_or_default().chunks_exact(ENTRY_SIZE).take(table_count.into());
    // An entry gives its table's packed size and then its unpacked one. Tables may overlap.
    let size_at = |entry: &[u8], at: usize| u32::from_be_bytes(std::array::from_fn(|byte| entry[at + byte]));
    let size: u64 = entries.map(|entry| u64::from(size_at(entry, 8).max(size_at(entry, 12)))).sum();
    if size > MAX_UNPACKED_SIZE as u64 {
        return Err(wuff::WuffErr::GenericError);
    }
    wuff::decompress_woff1_with_custom_z(bytes, &mut |packed, size| {
        let table = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, size).ok();
        Ok(table.filter(|table| table.len() == size).ok_or("a table is damaged")?)
    })
}

/// The fonts of a collection, or the only one. There is at least one.
pub fn members(bytes: &[u8]) -> Result<Vec<FontRef<'_>>, String> {
    let file = FileRef::new(bytes).map_err(|_| NOT_A_TYPEFACE)?;
    match file.fonts().take(MAX_MEMBERS).collect::<Result<Vec<_>, _>>() {
        Ok(members) if !members.is_empty() => Ok(members),
        _ => Err("this collection of fonts is damaged".into()),
    }
}

pub fn name_in(font: &FontRef, id: StringId) -> String {
    font.localized_strings(id).english_or_first().map(|name| name.to_string()).unwrap_or_default()
}

/// What tells a font from the others of its collection.
pub fn full_name(font: &FontRef) -> String {
    let full = name_in(font, StringId::FULL_NAME);
    if full.is_empty() { name_in(font, StringId::FAMILY_NAME) } else { full }
}

/// Finds a member by its number, or by its full, PostScript or family name.
pub fn member_number(members: &[FontRef], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim();
    if wanted.is_empty() {
        return Some(0);
    }
    if let Ok(number) = wanted.parse::<usize>() {
        return (number < members.len()).then_some(number);
    }
    let by = |id: StringId| members.iter().position(|font| name_in(font, id).eq_ignore_ascii_case(wanted));
    [StringId::FULL_NAME, StringId::POSTSCRIPT_NAME, StringId::FAMILY_NAME].into_iter().find_map(by)
}
