//! Ties the comments above a file and above each record to what they describe, so that saving keeps them.

use rustc_hash::FxHashMap;

use super::RecordId;

#[derive(Debug, Default)]
pub struct Comments {
    pub header: Vec<String>,
    pub records: FxHashMap<RecordId, Vec<String>>,
}

impl Comments {
    pub fn scan(text: &str) -> Self {
        let mut comments = Self::default();
        if !text.contains("//") && !text.contains("/*") {
            return comments;
        }
        let mut pending: Vec<String> = Vec::new();
        let (mut is_header, mut open_blocks) = (true, 0);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if open_blocks > 0 || line.starts_with("/*") {
                open_blocks = (open_blocks + line.matches("/*").count()).saturating_sub(line.matches("*/").count());
                match line.rfind("*/").filter(|_| open_blocks == 0) {
                    Some(end) => pending.push(line[..end + 2].to_owned()),
                    None => pending.push(line.to_owned()),
                }
            } else if line.starts_with("//") {
                pending.push(line.to_owned());
            } else if is_header {
                comments.header.append(&mut pending);
                is_header = line.starts_with("#!");
            } else if !pending.is_empty() {
                let above = std::mem::take(&mut pending);
                comments.records.extend(record_key(line).map(|id| (id, above)));
            }
        }
        comments
    }
}

fn record_key(line: &str) -> Option<RecordId> {
    line.strip_prefix('"')?.split_once('"')?.0.parse().ok()
}
