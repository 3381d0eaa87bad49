//! Ties each comment to a record or to the file, so that saving keeps them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::RecordId;

/// A file's comments, each with its `//` or `/* */`.
#[derive(Clone, Debug, Default)]
pub struct Comments {
    /// Those that are written at the top of the file.
    pub header: Vec<String>,
    /// Those that are written above each record.
    pub records: FxHashMap<RecordId, Vec<String>>,
}

impl Comments {
    /// Those that either side added, less those that either removed.
    pub fn merged(&self, base: &Self, theirs: &Self) -> Self {
        let mut records = FxHashMap::default();
        for &id in self.records.keys().chain(theirs.records.keys()) {
            records.insert(id, merge_lines(base.above(id), self.above(id), theirs.above(id)));
        }
        Self { header: merge_lines(&base.header, &self.header, &theirs.header), records }
    }

    fn above(&self, record: RecordId) -> &[String] {
        self.records.get(&record).map_or(&[], Vec::as_slice)
    }

    /// The comments of a record, or with `None` those of the file.
    fn owned_by(&mut self, record: Option<RecordId>) -> &mut Vec<String> {
        match record {
            Some(id) => self.records.entry(id).or_default(),
            None => &mut self.header,
        }
    }

    /// Takes the comments out of `text`, so that raw values do not keep a second copy. Line numbers stay the same.
    ///
    /// A comment on a line of its own belongs to the record that follows. Any other moves above the record it is in.
    pub fn split(text: &str) -> (Self, Cow<'_, str>) {
        let mut comments = Self::default();
        if !text.contains("//") && !text.contains("/*") {
            return (comments, text.into());
        }
        let mut code = String::new();
        let mut rest = text;
        let mut unassigned = Vec::new();
        let mut current_record = None;
        let mut depth = 0_usize;
        let mut line_has_code = false;
        while let Some(letter) = rest.chars().next() {
            // What is never closed is left for the parser to report.
            let Some(length) = token_length(rest) else { break };
            let (token, after) = rest.split_at(length);
            let is_comment = token.starts_with("//") || token.starts_with("/*");
            let is_code = !is_comment && !letter.is_whitespace();
            if is_comment {
                unassigned.push(token.trim_end().to_owned());
                push_blanked(&mut code, token);
            } else {
                code.push_str(token);
            }
            if depth == RECORD_DEPTH
                && let Some(id) = record_key(token, after)
            {
                current_record = Some(id);
            }
            if !unassigned.is_empty() && (is_code || (is_comment && line_has_code)) {
                comments.owned_by(current_record).append(&mut unassigned);
            }
            match token {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" => depth = depth.saturating_sub(1),
                _ => {}
            }
            line_has_code = letter != '\n' && (line_has_code || is_code);
            rest = after;
        }
        comments.header.append(&mut unassigned);
        (comments, (code + rest).into())
    }
}

/// How many brackets lie around a record's id: the document's, and that of `records`.
const RECORD_DEPTH: usize = 2;

fn merge_lines(base: &[String], ours: &[String], theirs: &[String]) -> Vec<String> {
    let kept = ours.iter().filter(|line| theirs.contains(line) || !base.contains(line));
    let added = theirs.iter().filter(|line| !ours.contains(line) && !base.contains(line));
    kept.chain(added).cloned().collect()
}

/// Adds what stands for a comment: its line ends, and a space if it could part two words.
fn push_blanked(code: &mut String, comment: &str) {
    code.truncate(code.trim_end_matches([' ', '\t']).len());
    code.extend(comment.matches('\n'));
    if comment.starts_with("/*") {
        code.push(' ');
    }
}

/// The length of the comment, the string or else the character that `text` starts with. `None` if it is never closed.
fn token_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    match bytes {
        [b'/', b'/', ..] => Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => block_comment_length(bytes),
        [b'"', ..] => string_length(bytes),
        [b'\'', b'\\', _, b'\'', ..] => Some(4),
        [b'\'', _, b'\'', ..] => Some(3),
        [b'r', b'#' | b'"', ..] => raw_string_length(text),
        _ => text.chars().next().map(char::len_utf8),
    }
}

/// Block comments nest.
fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 2;
    let mut open = 1_usize;
    while open > 0 {
        match bytes.get(at..at + 2)? {
            b"/*" => {
                open += 1;
                at += 2;
            }
            b"*/" => {
                open -= 1;
                at += 2;
            }
            _ => at += 1,
        }
    }
    Some(at)
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *bytes.get(at)? != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The length of `r#"…"#`, or only of the `r#` that starts a raw identifier.
fn raw_string_length(text: &str) -> Option<usize> {
    let after_hashes = text[1..].trim_start_matches('#');
    let prefix_length = text.len() - after_hashes.len();
    let Some(body) = after_hashes.strip_prefix('"') else { return Some(prefix_length) };
    let closing = format!("\"{}", &text[1..prefix_length]);
    Some(prefix_length + 1 + body.find(&closing)? + closing.len())
}

/// The id, if `token` is the key of a record. An asset's id is a key too, but its value is text.
fn record_key(token: &str, after: &str) -> Option<RecordId> {
    let id = token.strip_prefix('"')?.strip_suffix('"')?.parse::<RecordId>().ok()?.some()?;
    let value = after.trim_start().strip_prefix(':')?.trim_start();
    if value.starts_with('"') { None } else { Some(id) }
}
