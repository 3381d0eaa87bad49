//! Ties each comment to a record or to the file, so that saving keeps them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::RecordId;

#[derive(Clone, Debug, Default)]
pub struct Comments {
    pub header: Vec<String>,
    pub records: FxHashMap<RecordId, Vec<String>>,
}

impl Comments {
    /// Those that either side added, less those that either removed.
    pub fn merged(&self, base: &Self, theirs: &Self) -> Self {
        let lines = |[base, ours, theirs]: [&[String]; 3]| -> Vec<String> {
            let kept = ours.iter().filter(|line| theirs.contains(line) || !base.contains(line));
            kept.chain(theirs.iter().filter(|line| !ours.contains(line) && !base.contains(line))).cloned().collect()
        };
        let sides = [base, self, theirs];
        let of_record =
            |id: &RecordId| (*id, lines(sides.map(|side| side.records.get(id).map_or(&[][..], Vec::as_slice))));
        Self {
            header: lines(sides.map(|side| &side.header[..])),
            records: self.records.keys().chain(theirs.records.keys()).map(of_record).collect(),
        }
    }

    /// Also returns the text without them and with the same lines, so that no value that is kept as written holds one too.
    ///
    /// A comment on a line of its own belongs to the record that follows. Any other moves above the record it is in.
    pub fn split(text: &str) -> (Self, Cow<'_, str>) {
        let (mut comments, mut code) = (Self::default(), String::new());
        if !text.contains("//") && !text.contains("/*") {
            return (comments, text.into());
        }
        let (mut rest, mut pending, mut current) = (text, Vec::new(), None);
        let (mut depth, mut follows_code) = (0_usize, false);
        while let Some(letter) = rest.chars().next() {
            // What is never closed is left for the parser to report.
            let Some(length) = token_length(rest) else { break };
            let (token, after) = rest.split_at(length);
            let is_comment = token.starts_with("//") || token.starts_with("/*");
            if is_comment {
                pending.push(token.trim_end().to_owned());
                code.truncate(code.trim_end_matches([' ', '\t']).len());
                code.extend(token.matches('\n').chain(token.starts_with("/*").then_some(" ")));
            } else {
                code.push_str(token);
            }
            if depth == 2
                && let Some(id) = record_key(token, after)
            {
                current = Some(id);
            }
            if !pending.is_empty() && !letter.is_whitespace() && (!is_comment || follows_code) {
                current.map_or(&mut comments.header, |id| comments.records.entry(id).or_default()).append(&mut pending);
            }
            match token {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" => depth = depth.saturating_sub(1),
                _ => {}
            }
            follows_code = letter != '\n' && (follows_code || !(is_comment || letter.is_whitespace()));
            rest = after;
        }
        comments.header.append(&mut pending);
        (comments, (code + rest).into())
    }
}

/// The length of the comment, the string or else the character that `text` starts with. `None` if it is never closed.
fn token_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    match bytes {
        [b'/', b'/', ..] => text.find('\n').or(Some(text.len())),
        [b'/', b'*', ..] => {
            let (mut at, mut open) = (2, 1);
            while open > 0 {
                let change = [b"*/", b"/*"].iter().position(|mark| bytes.get(at..at + 2) == Some(*mark));
                open += change.map_or(0, |opens| opens as isize * 2 - 1);
                at += change.map_or(1, |_| 2);
                bytes.get(at - 1)?;
            }
            Some(at)
        }
        [b'"', ..] => {
            let mut at = 1;
            while *bytes.get(at)? != b'"' {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        [b'\'', b'\\', _, b'\'', ..] => Some(4),
        [b'\'', _, b'\'', ..] => Some(3),
        [b'r', b'#' | b'"', ..] => {
            let hashes = &text[1..text.len() - text[1..].trim_start_matches('#').len()];
            let Some(body) = text[1 + hashes.len()..].strip_prefix('"') else { return Some(1 + hashes.len()) };
            Some(body.find(&format!("\"{hashes}"))? + 3 + 2 * hashes.len())
        }
        _ => text.chars().next().map(char::len_utf8),
    }
}

/// An asset's id is a key too, but text follows that.
fn record_key(token: &str, after: &str) -> Option<RecordId> {
    let id = token.strip_prefix('"')?.strip_suffix('"')?.parse::<RecordId>().ok()?.some()?;
    (!after.trim_start().strip_prefix(':')?.trim_start().starts_with('"')).then_some(id)
}
