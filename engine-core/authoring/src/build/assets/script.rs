//! The assets that a script names by their paths, such as the prefabs that it spawns.

use engine_core::assets::AssetKind;
use engine_core::{Diagnostic, text};

use crate::build::job::Job;

pub fn note_named_assets(job: &Job, script: &[u8]) -> Result<(), Diagnostic> {
    let script = text::decode(script, &job.file)?;
    for (start, literal) in string_literals(&script) {
        if AssetKind::of(literal).is_none() {
            continue;
        }
        let is_pieced_together = literal.contains("${") || AssetKind::title(literal).is_empty();
        let cause = match job.sources.catalog.at(literal) {
            Some(entry) => {
                job.note_use(entry.id);
                continue;
            }
            None if !is_pieced_together => format!("it names \"{literal}\", where there is no asset"),
            None if job.settings.build.only.is_empty() => continue,
            None => "a build cannot tell which assets this path leads to; list them in `build.only`".to_owned(),
        };
        let line = script[..start].matches('\n').count() + 1;
        job.report([Diagnostic::warning(&job.file, cause).at_line(line)]);
    }
    Ok(())
}

/// What lies between each pair of double quotes or backticks outside comments, and where it starts.
fn string_literals(script: &str) -> Vec<(usize, &str)> {
    let bytes = script.as_bytes();
    let after = |from: usize, end: &str| script[from..].find(end).map_or(script.len(), |at| from + at + end.len());
    let mut literals = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        at = match &bytes[at..] {
            [b'/', b'/', ..] => after(at, "\n"),
            [b'/', b'*', ..] => after(at + 2, "*/"),
            [quote @ (b'"' | b'`' | b'\''), ..] => {
                let end = closing_quote(bytes, at + 1, *quote);
                literals.push((at, &script[at + 1..end]));
                end + 1
            }
            _ => at + 1,
        };
    }
    literals
}

/// The end of the text, if there is none.
fn closing_quote(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    while at < bytes.len() && bytes[at] != quote {
        let is_escape = bytes[at] == b'\\' && quote != b'`';
        at += if is_escape { 2 } else { 1 };
    }
    at.min(bytes.len())
}
