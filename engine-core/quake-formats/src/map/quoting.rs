//! Text between quotation marks.
//!
//! `\"` is a quotation mark and `\n` a line break. Backslashes are doubled only where they would otherwise
//! make one of those, because editors write Windows paths as they are.

/// Whether `\n` in this value is a separator and a letter, as in `c:\new\a.wad`.
pub(super) fn is_path(key: &str, value: &str) -> bool {
    const PATH_KEYS: [&str; 6] = ["wad", "_wad", "_tb_def", "_tb_mod", "_tb_textures", "basedir"];
    let is_ending = |it: &str| (2..=4).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_file_name = !value.contains(' ') && value.rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending));
    PATH_KEYS.contains(&key) || is_file_name
}

/// The text that `raw`, which stood between quotation marks, stands for.
pub(super) fn unescaped(raw: &str, is_path: bool) -> String {
    if !raw.contains('\\') {
        return raw.to_owned();
    }
    let mut text = String::new();
    let mut backslashes = 0_usize;
    for letter in raw.chars() {
        if letter == '\\' {
            backslashes += 1;
            continue;
        }
        let is_escape = letter == '"' || (letter == 'n' && !is_path);
        push_backslashes(&mut text, if is_escape { backslashes / 2 } else { backslashes });
        text.push(if is_escape && letter == 'n' && backslashes % 2 == 1 { '\n' } else { letter });
        backslashes = 0;
    }
    push_backslashes(&mut text, backslashes.div_ceil(2));
    text
}

/// `text` between quotation marks, on one line.
pub(super) fn quoted(text: &str, is_path: bool) -> String {
    let mut raw = String::from('"');
    let mut backslashes = 0;
    // A zero would end the file for a compiler.
    for letter in text.chars().filter(|letter| !matches!(letter, '\0' | '\r')) {
        if letter == '\\' {
            backslashes += 1;
            continue;
        }
        let written = match letter {
            '"' | '\n' => backslashes * 2 + 1,
            'n' if !is_path => backslashes * 2,
            _ => backslashes,
        };
        push_backslashes(&mut raw, written);
        raw.push(if letter == '\n' { 'n' } else { letter });
        backslashes = 0;
    }
    push_backslashes(&mut raw, backslashes * 2);
    raw.push('"');
    raw
}

fn push_backslashes(text: &mut String, count: usize) {
    text.extend(std::iter::repeat_n('\\', count));
}
