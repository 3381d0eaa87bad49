//! CSV and TSV: a row for each key, and a column for each language.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use engine_core::Diagnostic;
use engine_core::text::visible;

use super::{Heading, Source};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title and notes may stand above the header.
const ROWS_SEARCHED: usize = 20;

struct Cell {
    text: String,
    span: Range<usize>,
}

type Row = Vec<Cell>;

/// Returns the delimiter.
pub fn read(source: &mut Source) -> Result<u8, Diagnostic> {
    let (delimiter, start) = delimiter_and_start(source.text);
    let rows = rows(source.text, start, delimiter, usize::MAX);
    for cell in rows.iter().flatten() {
        let spelled = source.text[cell.span.clone()].trim_end();
        let runs_on = !spelled.ends_with('"') && spelled.contains(['\r', '\n']);
        if spelled.starts_with('"') && (runs_on || spelled.matches('"').count() % 2 == 1) {
            return Err(source.error(cell.span.start, "a cell opens a quote that it does not close"));
        }
    }
    let header = header_of(&rows);
    let body = &rows[header.map_or(0, |number| number + 1)..];
    let headings = match header {
        Some(number) => headings_of(source, &rows[number], body),
        None => headings_without_header(body),
    };
    let key_column = headings.iter().position(|heading| *heading == Heading::Key);
    let own_language = source.language.clone();
    for row in body.iter().filter(|row| !is_comment(row)) {
        if let Some(extra) = row.iter().skip(headings.len()).find(|cell| !cell.text.trim().is_empty()) {
            let sign = visible(&char::from(delimiter).to_string());
            let cause = format!("the row has more cells than the first; put quotes around a string with a \"{sign}\"");
            return Err(source.error(extra.span.start, cause));
        }
        let key = match key_column.and_then(|column| row.get(column)) {
            Some(cell) if !cell.text.trim().is_empty() => cell.text.trim().to_owned(),
            _ => format!("line {}", source.line_at(row[0].span.start)),
        };
        for (cell, heading) in row.iter().zip(&headings) {
            match heading {
                Heading::Language(language) => source.add(&key, language, &cell.text, cell.span.clone()),
                Heading::Text => source.add(&key, &own_language, &cell.text, cell.span.clone()),
                _ => {}
            }
        }
    }
    Ok(delimiter)
}

pub fn has_languages_between_tabs(text: &str) -> bool {
    rows(text, 0, b'\t', 1).iter().any(|row| row.len() > 1 && language_count(row) > 0)
}

/// A cell for `text`, in quotes if it needs them or if `old` had them.
pub fn spelled(text: &str, delimiter: u8, old: &str) -> String {
    let text = if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() };
    if old.starts_with('"') || text.contains(['"', '\n', '\r', char::from(delimiter)]) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

/// The start is past Excel's `sep=` line. Without one, the delimiter is that which makes the best header.
fn delimiter_and_start(text: &str) -> (u8, usize) {
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', sign, ..] = first_line.trim_start_matches('"').as_bytes()
        && sign.is_ascii()
    {
        return (*sign, first_line.len());
    }
    let merit = |delimiter: &u8| {
        let rows = rows(text, 0, *delimiter, ROWS_SEARCHED);
        let header = header_of(&rows).map(|number| &rows[number]);
        let narrowest = rows.iter().filter(|row| !is_comment(row)).map(Vec::len).min();
        (header.map(|row| (language_count(row), row.len())), narrowest)
    };
    // The last of equals wins, so the list is turned round.
    (DELIMITERS.into_iter().rev().max_by_key(merit).unwrap_or(b','), 0)
}

/// Up to `limit` rows, none of them empty.
fn rows(text: &str, start: usize, delimiter: u8, limit: usize) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let mut rows = Vec::new();
    let mut row = Row::new();
    let mut buffer = [0; 1024];
    let mut field = Vec::new();
    let mut field_start = start;
    let mut at = start;
    while rows.len() < limit {
        let (result, read, written) = reader.read_field(&text.as_bytes()[at..], &mut buffer);
        at += read;
        field.extend_from_slice(&buffer[..written]);
        let record_end = match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => break,
        };
        // The reader has taken the line ends before the field, and the sign after it unless the file ends there.
        let taken = &text.as_bytes()[field_start..at];
        let before = taken.iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let end = at - usize::from(read > 0);
        let span = (field_start + before).min(end)..end;
        row.push(Cell { text: String::from_utf8_lossy(&field).into_owned(), span });
        field.clear();
        field_start = at;
        if record_end {
            rows.push(std::mem::take(&mut row));
        }
    }
    rows
}

fn is_comment(row: &Row) -> bool {
    let first = row[0].text.trim_start();
    let is_blank = row.iter().all(|cell| cell.text.trim().is_empty());
    // A key may start with a hash, as Valve's do. It has no space in it, and has strings beside it.
    let is_alone = row[1..].iter().all(|cell| cell.text.trim().is_empty());
    let is_remark = first.starts_with("//") || first.starts_with("# ") || (first.starts_with('#') && is_alone);
    is_blank || is_remark || first == "?pluralrule"
}

fn language_count(row: &Row) -> usize {
    row.iter().filter(|cell| matches!(Heading::of(&cell.text), Heading::Language(_))).count()
}

/// The first row that names a language or a text, and in which most headings mean something.
fn header_of(rows: &[Row]) -> Option<usize> {
    for (number, row) in rows.iter().enumerate().take(ROWS_SEARCHED) {
        let filled = row.iter().filter(|cell| !cell.text.trim().is_empty());
        let headings: Vec<_> = filled.map(|cell| Heading::of(&cell.text)).collect();
        let known = headings.iter().filter(|heading| **heading != Heading::Unknown).count();
        let has_text = headings.iter().any(|heading| matches!(heading, Heading::Language(_) | Heading::Text));
        let starts_with_key = headings.len() > 1 && headings[0] == Heading::Key;
        let is_title = headings.len() == 1 && row.len() == 1 && rows.get(number + 1).is_some_and(|next| next.len() > 1);
        if !is_title && (starts_with_key || (has_text && known * 2 >= headings.len())) {
            return Some(number);
        }
        // Two rows that are alike in width and full are strings, so there is no header to come.
        let is_full = |row: &Row| row.len() > 1 && row.iter().all(|cell| !cell.text.trim().is_empty());
        if number > 0 && is_full(row) && is_full(&rows[number - 1]) && !is_comment(row) {
            break;
        }
    }
    None
}

fn headings_of(source: &mut Source, header: &Row, body: &[Row]) -> Vec<Heading> {
    let mut headings: Vec<_> = header.iter().map(|cell| Heading::of(&cell.text)).collect();
    let has_words = |column: usize| {
        body.iter().filter_map(|row| row.get(column)).any(|cell| cell.text.chars().any(char::is_alphabetic))
    };
    if !headings.contains(&Heading::Key)
        && let Some(first) = (0..header.len()).find(|column| has_words(*column))
        && headings[first] == Heading::Unknown
    {
        headings[first] = Heading::Key;
    }
    let first_key = headings.iter().position(|heading| *heading == Heading::Key);
    let has_text = headings.iter().any(|heading| matches!(heading, Heading::Language(_) | Heading::Text));
    for (column, cell) in header.iter().enumerate() {
        let name = cell.text.trim();
        if name == "id" && first_key != Some(column) && has_words(column) {
            headings[column] = Heading::Language("id".into());
        } else if headings[column] == Heading::Unknown && !has_text {
            headings[column] = Heading::Text;
        } else if headings[column] == Heading::Unknown && has_words(column) {
            let cause = format!(
                "column {} (\"{}\") names no language, so it is left out; head it with a code such as pt-BR, or with _ for notes",
                column + 1,
                visible(name)
            );
            source.warnings.push(Diagnostic::warning(source.file, cause).at_line(source.line_at(cell.span.start)));
        }
    }
    headings
}

/// A key and its strings, or strings alone if there is one column.
fn headings_without_header(rows: &[Row]) -> Vec<Heading> {
    let width = rows.iter().filter(|row| !is_comment(row)).map(Vec::len).max().unwrap_or(0);
    let mut headings = vec![Heading::Text; width];
    if width > 1 {
        headings[0] = Heading::Key;
    }
    headings
}
