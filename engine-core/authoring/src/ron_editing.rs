//! Changes values in a RON text that a person has typed, and leaves every other byte of it alone.

use std::ops::Range;

use engine_core::document::value_to_ron;
use engine_core::reflect::{Field, Kind, Schema, Step, Value};
use engine_core::ron_outline::{Entry, Node};

const LINE_ENDS: [char; 2] = ['\n', '\r'];
const BLANKS: [char; 2] = [' ', '\t'];
const INDENT: &str = "    ";

/// `text`, which reads as the struct `old`, made to read as `new`. `None` if it is not a struct with named fields.
pub fn patched(text: &str, schema: &Schema, old: &Value, new: &Value) -> Option<String> {
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
    let first = Node::of(text).entries.first().and_then(|entry| indent_before(text, entry.start));
    let indent = first.filter(|indent| !indent.is_empty()).unwrap_or(INDENT).to_owned();
    let mut editor = Editor { text: text.to_owned(), line_end, indent };
    editor.patch(&[], schema, old, new)?;
    Some(editor.text)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1)
}

/// `None` unless what is at this offset is the first thing on its line.
fn indent_before(text: &str, at: usize) -> Option<&str> {
    let before = &text[line_start(text, at)..at];
    before.trim_start_matches(BLANKS).is_empty().then_some(before)
}

/// Where the line ends, if nothing but blanks and comments is left of it.
fn end_of_bare_line(text: &str, at: usize) -> Option<usize> {
    let length = text[at..].find(LINE_ENDS)?;
    let mut rest = text[at..at + length].trim_start_matches(BLANKS);
    while let Some(comment) = rest.strip_prefix("/*") {
        let (_, after) = comment.split_once("*/").filter(|(inside, _)| !inside.contains("/*"))?;
        rest = after.trim_start_matches(BLANKS);
    }
    (rest.is_empty() || rest.starts_with("//")).then_some(at + length)
}

/// The text that belongs to an item of a list.
struct ItemText {
    /// The comments before it, its value, and what follows up to its comma.
    body: Range<usize>,
    /// The rest of its line, after its comma. Empty unless it `ends_line`.
    tail: Range<usize>,
    ends_line: bool,
}

impl ItemText {
    fn of(text: &str, list: &Node, index: usize) -> Option<Self> {
        let entry = list.entries.get(index)?;
        let previous_end = list.entries[..index].last().map_or(list.bracket? + 1, Entry::end);
        let gap_start = end_of_bare_line(text, previous_end).unwrap_or(previous_end);
        let comments = adjoining_comments(text.get(gap_start..entry.start)?);
        let line_end = end_of_bare_line(text, entry.end());
        Some(Self {
            body: entry.start - comments.len()..entry.comma.unwrap_or(entry.end()),
            tail: entry.end()..line_end.unwrap_or(entry.end()),
            ends_line: line_end.is_some(),
        })
    }
}

/// The end of the gap before an item, from the first comment that no empty line parts from the item.
fn adjoining_comments(gap: &str) -> &str {
    let mut start = 0;
    let mut read = 0;
    for line in gap.split_inclusive('\n') {
        read += line.len();
        // An empty line within a block comment parts nothing.
        let is_in_block = gap[..read].matches("/*").count() > gap[..read].matches("*/").count();
        if line.ends_with('\n') && line.trim().is_empty() && !is_in_block {
            start = read;
        }
    }
    gap[start..].trim_start()
}

fn joined(path: &[Step], step: Step) -> Vec<Step> {
    path.iter().cloned().chain([step]).collect()
}

/// The text is outlined again after each change. Such files are small.
struct Editor {
    text: String,
    line_end: &'static str,
    /// One level of it.
    indent: String,
}

impl Editor {
    /// The text has a value at `path`.
    fn patch(&mut self, path: &[Step], schema: &Schema, old: &Value, new: &Value) -> Option<()> {
        match (&schema.kind, old, new) {
            _ if old == new => Some(()),
            (Kind::Struct(fields), Value::Struct(old), Value::Struct(new)) => {
                for (index, field) in fields.iter().enumerate() {
                    self.patch_field(path, &fields[..index], field, field.value_in(old), field.value_in(new))?;
                }
                Some(())
            }
            (Kind::List(item), Value::List(old), Value::List(new)) => self.patch_list(path, item, old, new),
            _ => {
                let span = Node::of(&self.text).at(path)?.span.clone();
                self.text.replace_range(span, &value_to_ron(new, Some(schema)));
                Some(())
            }
        }
    }

    fn patch_field(&mut self, path: &[Step], earlier: &[Field], field: &Field, old: &Value, new: &Value) -> Option<()> {
        if old == new {
            return Some(());
        }
        let root = Node::of(&self.text);
        let node = root.at(path)?;
        let name = &field.about.name;
        if node.entry(&Step::Field(name.clone())).is_some() {
            return self.patch(&joined(path, Step::Field(name.clone())), &field.schema, old, new);
        }
        // In the schema's order, so that two people who add different fields seldom add them at one place.
        let follows = |entry: &Entry| Field::find(earlier, &entry.name).is_some();
        let place = match node.entries.iter().rposition(follows) {
            Some(index) => index + 1,
            None if path.is_empty() => node.entries.len(),
            None => 0,
        };
        self.insert(node, place, &format!("{name}: {}", value_to_ron(new, Some(&field.schema))))
    }

    /// Items keep their text, with its comments and unknown fields, when others come and go or two change places.
    fn patch_list(&mut self, path: &[Step], item: &Schema, old: &[Value], new: &[Value]) -> Option<()> {
        let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let old = &old[start..];
        let new = &new[start..];
        let same_at_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let old = &old[..old.len() - same_at_end];
        let new = &new[..new.len() - same_at_end];
        if let ([first, second], [new_first, new_second]) = (old, new)
            && (first, second) == (new_second, new_first)
        {
            return self.swap_with_next(path, start);
        }
        for (index, (old, new)) in (start..).zip(old.iter().zip(new)) {
            self.patch(&joined(path, Step::Index(index)), item, old, new)?;
        }
        for _ in new.len()..old.len() {
            self.remove(Node::of(&self.text).at(path)?, start + new.len())?;
        }
        for (index, added) in (start..).zip(new).skip(old.len()) {
            self.insert(Node::of(&self.text).at(path)?, index, &value_to_ron(&item.filled(added), Some(item)))?;
        }
        Some(())
    }

    /// The commas stay where they are, since the last item may have none.
    fn swap_with_next(&mut self, path: &[Step], index: usize) -> Option<()> {
        let root = Node::of(&self.text);
        let list = root.at(path)?;
        let first = ItemText::of(&self.text, list, index)?;
        let second = ItemText::of(&self.text, list, index + 1)?;
        let old = self.text.clone();
        // From the back, so that the offsets hold.
        for (place, item) in [(&second, &first), (&first, &second)] {
            let mut tail = old[item.tail.clone()].to_owned();
            if !place.ends_line && !tail.trim().is_empty() {
                tail.push_str(self.line_end);
            }
            self.text.replace_range(place.tail.clone(), &tail);
            self.text.replace_range(place.body.clone(), &old[item.body.clone()]);
        }
        Some(())
    }

    fn remove(&mut self, list: &Node, index: usize) -> Option<()> {
        let text = &self.text;
        let item = ItemText::of(text, list, index)?;
        let start = item.body.start;
        let end = item.tail.end;
        let before = text[..start].trim_end_matches(BLANKS);
        let span = if item.ends_line && indent_before(text, start).is_some() {
            let line_end = if text[end..].starts_with("\r\n") { 2 } else { 1 };
            before.len()..end + line_end
        } else if list.entries[index].comma.is_none() {
            // The last on a line takes the comma before it along.
            before.strip_suffix(',').map_or(start, str::len)..end
        } else if item.ends_line {
            before.len()..end
        } else {
            start..text.len() - text[end..].trim_start_matches(BLANKS).len()
        };
        self.text.replace_range(span, "");
        Some(())
    }

    /// Adds an entry before the one at `place`: on a line of its own, unless its neighbours share one.
    fn insert(&mut self, node: &Node, place: usize, entry: &str) -> Option<()> {
        let inside = node.bracket? + 1;
        let previous = place.checked_sub(1).and_then(|index| node.entries.get(index));
        let after = previous.map_or(inside, Entry::end);
        let own_line = self.text[line_start(&self.text, inside)..].chars().take_while(|it| BLANKS.contains(it));
        let outer: String = own_line.collect();
        let of_neighbour = node.entries.iter().find_map(|entry| indent_before(&self.text, entry.start));
        let indent = of_neighbour.map_or_else(|| format!("{outer}{}", self.indent), str::to_owned);
        let lines = self.indented(entry, &indent);
        let lacks_comma = previous.is_some_and(|previous| previous.comma.is_none());
        match end_of_bare_line(&self.text, after) {
            Some(end) => self.text.insert_str(end, &format!("{lines},")),
            None if node.entries.is_empty() => {
                self.text.insert_str(after, &format!("{lines},{}{outer}", self.line_end))
            }
            None if previous.is_none() => self.text.insert_str(after, &format!("{}, ", lines.trim_start())),
            None if lacks_comma => self.text.insert_str(after, &format!(" {}", lines.trim_start())),
            None => self.text.insert_str(after, &format!(" {},", lines.trim_start())),
        }
        if lacks_comma {
            self.text.insert(after, ',');
        }
        Some(())
    }

    /// Each line with a line end and an indent before it, both as the text has them.
    fn indented(&self, lines: &str, indent: &str) -> String {
        let mut indented = String::new();
        for line in lines.lines() {
            let bare = line.trim_start_matches(' ');
            let depth = (line.len() - bare.len()) / INDENT.len();
            indented.extend([self.line_end, indent, &self.indent.repeat(depth), bare]);
        }
        indented
    }
}
