//! Ties each comment to a record or to the file, so that saving keeps them.

use rustc_hash::FxHashMap;

use super::RecordId;

#[derive(Debug, Default)]
pub struct Comments {
    pub header: Vec<String>,
    pub records: FxHashMap<RecordId, Vec<String>>,
}

impl Comments {
    /// Line by line: those that either side added, less those that either removed.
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

    /// A comment on a line of its own belongs to the record that follows. Any other moves above the record it is in.
    pub fn scan(text: &str) -> Self {
        let mut comments = Self::default();
        if !text.contains("//") && !text.contains("/*") {
            return comments;
        }
        let (mut rest, mut pending, mut current) = (text, Vec::new(), None);
        let (mut depth, mut follows_code) = (0_usize, false);
        while let Some(letter) = rest.chars().next() {
            let (token, after) = rest.split_at(token_length(rest).unwrap_or(letter.len_utf8()));
            let is_comment = token.starts_with("//") || token.starts_with("/*");
            if is_comment {
                pending.extend(token.lines().map(|line| line.trim().to_owned()));
            } else if depth == 2 && after.trim_start().starts_with(':') {
                current =
                    record_key(token).filter(|_| after.trim_start()[1..].trim_start().starts_with('(')).or(current);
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
        comments
    }
}

/// The length of the comment or the string that `text` starts with.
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
        [b'\'', b'"', b'\'', ..] => Some(3),
        [b'r', b'#' | b'"', ..] => {
            let hashes = &text[1..text.len() - text[1..].trim_start_matches('#').len()];
            let body = text[1 + hashes.len()..].strip_prefix('"')?;
            Some(body.find(&format!("\"{hashes}"))? + 3 + 2 * hashes.len())
        }
        _ => None,
    }
}

fn record_key(line: &str) -> Option<RecordId> {
    line.strip_prefix('"')?.split_once('"')?.0.parse().ok()
}
