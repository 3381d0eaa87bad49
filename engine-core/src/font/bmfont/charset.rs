//! The encoding that a BMFont file states, for its names and for the ids of its characters.

use encoding_rs::Encoding;

use super::tags::Tag;

/// Windows' character sets: each one's name, its number in the binary variant, and its code page.
const CHARSETS: [(&str, &str, &Encoding); 15] = [
    ("ANSI", "0", encoding_rs::WINDOWS_1252),
    ("MAC", "77", encoding_rs::MACINTOSH),
    ("SHIFTJIS", "128", encoding_rs::SHIFT_JIS),
    ("HANGUL", "129", encoding_rs::EUC_KR),
    ("GB2312", "134", encoding_rs::GBK),
    ("CHINESEBIG5", "136", encoding_rs::BIG5),
    ("GREEK", "161", encoding_rs::WINDOWS_1253),
    ("TURKISH", "162", encoding_rs::WINDOWS_1254),
    ("VIETNAMESE", "163", encoding_rs::WINDOWS_1258),
    ("HEBREW", "177", encoding_rs::WINDOWS_1255),
    ("ARABIC", "178", encoding_rs::WINDOWS_1256),
    ("BALTIC", "186", encoding_rs::WINDOWS_1257),
    ("RUSSIAN", "204", encoding_rs::WINDOWS_1251),
    ("THAI", "222", encoding_rs::WINDOWS_874),
    ("EASTEUROPE", "238", encoding_rs::WINDOWS_1250),
];
const UNICODE: [&str; 4] = ["unicode", "utf-8", "utf8", "utf-16"];

/// The character set that the ids are in, unless they are Unicode's. An unknown one gives its name as the error.
pub fn of_ids(tags: &[Tag]) -> Result<Option<&'static Encoding>, &str> {
    let Some(info) = tags.iter().find(|tag| tag.is("info")) else { return Ok(None) };
    let name = info.text("charset").unwrap_or_default().trim();
    if info.is_on("unicode") || name.is_empty() {
        return Ok(None);
    }
    let mut ids = tags.iter().filter(|tag| tag.is("char")).filter_map(|tag| tag.code("id"));
    // Several writers state a character set, and write Unicode all the same.
    if ids.clone().any(|id| id > 255) {
        return Ok(None);
    }
    let encoding = named(name);
    let names_unicode = UNICODE.iter().any(|unicode| name.eq_ignore_ascii_case(unicode));
    // An unknown character set does no harm while the ids are all ASCII.
    if encoding.is_none() && !names_unicode && ids.any(|id| id > 127) {
        return Err(name);
    }
    Ok(encoding)
}

/// By Windows' name or number, or else by the web's label for a single-byte encoding.
fn named(name: &str) -> Option<&'static Encoding> {
    for (windows_name, number, encoding) in CHARSETS {
        if name.eq_ignore_ascii_case(windows_name) || name == number {
            return Some(encoding);
        }
    }
    Encoding::for_label(name.as_bytes()).filter(|encoding| encoding.is_single_byte())
}

/// The Unicode number of a character's id.
pub fn to_unicode(id: i32, charset: Option<&'static Encoding>) -> i32 {
    let Some(charset) = charset else { return id };
    let Ok(byte) = u8::try_from(id) else { return id };
    let letter =
        charset.decode_without_bom_handling_and_without_replacement(&[byte]).and_then(|text| text.chars().next());
    letter.map_or(id, |letter| letter as i32)
}

/// The encoding of the file's own text, if it states one: in an XML declaration, or else as its character set.
pub fn of_text(tags: &[Tag]) -> Option<&'static Encoding> {
    let declared = tags.iter().find(|tag| tag.is("xml")).and_then(|tag| tag.text("encoding"));
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    let declared = declared.and_then(|label| Encoding::for_label(label.as_bytes())).map(Encoding::output_encoding);
    declared.or(of_ids(tags).ok()?)
}
