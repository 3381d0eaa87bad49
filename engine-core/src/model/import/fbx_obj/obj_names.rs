//! Keeps the names in OBJ and MTL files whole.
//!
//! ufbx ends a name at ` #`, as in 3ds Max's `Material #25`, and takes the first words of a file's name for arguments
//! of the option before it. So those spaces are hidden from it.

/// Stands for a space. It is in Unicode's private use area.
const HIDDEN_SPACE: &str = "\u{f8f0}";
/// The statements that give a name.
const NAMING: [&str; 4] = ["usemtl", "newmtl", "o", "g"];
/// The statements for textures that do not start with `map_`.
const MAPS: [&str; 5] = ["bump", "norm", "disp", "decal", "refl"];

/// A line's keyword, and the rest of it without its comment.
pub fn statement(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let is_comment = |at: &usize| !rest[at + 2..].starts_with(|next: char| next.is_ascii_digit());
    let end = rest.match_indices(" #").map(|(at, _)| at).find(is_comment).unwrap_or(rest.len());
    (keyword, rest[..end].trim())
}

/// The file's name, which follows a texture's options.
fn after_options(mut rest: &str) -> &str {
    let mut takes_a_word = false;
    let mut numbers_left = 0;
    while let Some((word, later)) = rest.split_once([' ', '\t']) {
        if takes_a_word {
            takes_a_word = false;
        } else if numbers_left > 0 && word.parse::<f64>().is_ok() {
            numbers_left -= 1;
        } else if word.starts_with('-') {
            takes_a_word = true;
            numbers_left = match word {
                "-s" | "-o" | "-t" => 2,
                "-mm" => 1,
                _ => 0,
            };
        } else {
            break;
        }
        rest = later.trim_start();
    }
    rest
}

/// The text as ufbx is to read it.
pub fn protected(text: &str) -> String {
    let mut lines = String::with_capacity(text.len());
    for line in text.lines() {
        let (keyword, rest) = statement(line);
        if NAMING.contains(&keyword) {
            let name = rest.replace(" #", &format!("{HIDDEN_SPACE}#"));
            lines.extend([keyword, " ", &name]);
        } else if MAPS.contains(&keyword) || keyword.starts_with("map_") {
            let name = after_options(rest);
            let options = &rest[..rest.len() - name.len()];
            lines.extend([keyword, " ", options, &name.replace(' ', HIDDEN_SPACE)]);
        } else if keyword == "d" {
            lines.push_str(&line.replace("-halo", ""));
        } else {
            lines.push_str(line);
        }
        lines.push('\n');
    }
    lines
}

/// A name from ufbx, as its file has it.
pub fn restored(name: &str) -> String {
    name.replace(HIDDEN_SPACE, " ")
}
