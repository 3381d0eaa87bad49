//! Plain text, in which each line is a string.

use super::Source;

pub fn read(source: &mut Source) {
    let text = source.text;
    let language = source.language.clone();
    for (index, line) in source.lines.clone().into_iter().enumerate() {
        source.add(&format!("line {}", index + 1), &language, &text[line.clone()], line);
    }
}
