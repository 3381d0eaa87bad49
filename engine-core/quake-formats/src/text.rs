//! From bytes to text and back. These formats state no encoding.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::Problem;

/// How a file's text is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    /// Windows-1252. Every byte is one character, so Quake's own coloured letters come back as they were.
    OneByte,
}

/// The text, with its line ends as LF.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), Problem> {
    let (mut text, stated, has_errors) = UTF_8.decode(bytes);
    let mut encoding = Encoding::Utf8;
    if has_errors && stated == UTF_8 {
        let unmarked = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        text = WINDOWS_1252.decode_without_bom_handling(unmarked).0;
        encoding = Encoding::OneByte;
    }
    if text.chars().take(8).any(|letter| letter == '\0') {
        return Err(Problem::new(1, "this is not text, or is UTF-16 with no byte order mark"));
    }
    if text.contains('\r') {
        text = Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"));
    }
    Ok((text, encoding))
}

impl Encoding {
    /// UTF-8 is used for text that does not fit one byte a character.
    pub fn encode(self, text: String) -> Vec<u8> {
        if self == Self::OneByte
            && let (bytes, _, false) = WINDOWS_1252.encode(&text)
        {
            return bytes.into_owned();
        }
        text.into_bytes()
    }
}
