//! The words, texts and signs of an FGD file.

use crate::Problem;

const SIGNS: &[u8] = b"()[]{}:=,+";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Sign(u8),
    Word(&'a str),
    /// Without its quotation marks.
    Text(&'a str),
}

/// Each token, with its line.
pub(super) fn tokens(mut rest: &str) -> Result<Vec<(Token<'_>, usize)>, Problem> {
    let mut tokens = Vec::new();
    let mut line = 1;
    while let Some(&first) = rest.as_bytes().first() {
        let (token, length) = match first {
            ..=b' ' | b';' => (None, 1),
            b'/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            b'/' if rest.starts_with("/*") => (None, rest.find("*/").map_or(rest.len(), |end| end + 2)),
            b'"' => {
                let missing = || Problem::new(line, "the file is cut off, or a quotation mark is missing");
                let text = quoted(&rest[1..]).ok_or_else(missing)?;
                (Some(Token::Text(text)), text.len() + 2)
            }
            _ if SIGNS.contains(&first) => (Some(Token::Sign(first)), 1),
            _ => {
                let word = word(rest);
                (Some(Token::Word(word)), word.len())
            }
        };
        tokens.extend(token.map(|token| (token, line)));
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn word(rest: &str) -> &str {
    let bytes = rest.as_bytes();
    let ends = |at: &usize| {
        let byte = bytes[*at];
        byte <= b' ' || byte == b'"' || byte == b';' || SIGNS.contains(&byte) || bytes[*at..].starts_with(b"//")
    };
    &rest[..(1..bytes.len()).find(ends).unwrap_or(bytes.len())]
}

/// The text up to the closing quotation mark.
///
/// Hammer has no escapes and TrenchBroom has `\"`. A mark after a backslash closes the text unless another follows in its line.
fn quoted(rest: &str) -> Option<&str> {
    let mut end = rest.find('"')?;
    while rest[..end].ends_with('\\') {
        let after = &rest[end + 1..];
        let Some(next) = after.find(['"', '\n']).filter(|next| after[*next..].starts_with('"')) else { break };
        if after[..next].trim() == ":" {
            break;
        }
        end += 1 + next;
    }
    Some(&rest[..end])
}
