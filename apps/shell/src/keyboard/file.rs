//! The keys that the user has chosen, in one file for all the editors.
//!
//! Each line is `action = key, key`. A change rewrites only its own lines, so it keeps comments, mistakes and what
//! another editor has written meanwhile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use egui::KeyboardShortcut;
use engine_core::{Diagnostic, safe_write, text};

use super::shortcut;

const MAX_BYTES: u64 = 1 << 20;
const HEADING: &str = "\
# Your keys in Quintet's editors, where they differ from the defaults. Help > Keyboard shortcuts edits this file.
# A line such as `redo = Ctrl+Shift+Z, F4` gives an action all its keys, and `redo =` leaves it none.
";

/// An action's id, with its new keys, or `None` for its default ones.
pub type Change = (&'static str, Option<Vec<KeyboardShortcut>>);

#[derive(Default)]
pub struct KeyFile {
    pub path: PathBuf,
    /// By the id of the action.
    pub chosen: BTreeMap<String, Vec<KeyboardShortcut>>,
    pub problems: Vec<Diagnostic>,
}

/// A file that is not there is as good as an empty one.
fn read_text(path: &Path) -> Result<String, Diagnostic> {
    let size = match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(String::new()),
        other => other.map_err(Diagnostic::io(path, "read"))?.len(),
    };
    if size > MAX_BYTES {
        return Err(Diagnostic::error(path, "the file is larger than the limit of 1 MiB"));
    }
    if size == 0 {
        return Ok(String::new());
    }
    Ok(text::decode(&text::read_file(path)?, path)?.into_owned())
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

/// The action that a line is about, and the text of its keys.
fn split(line: &str) -> Option<(String, &str)> {
    let (id, keys) = without_comment(line).split_once('=')?;
    let id = id.trim();
    let is_id = !id.is_empty() && id.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter));
    is_id.then(|| (id.to_lowercase(), keys.trim()))
}

impl KeyFile {
    /// What cannot be understood is left out, and listed in `problems`.
    pub fn read(path: PathBuf) -> Self {
        let mut file = Self { path, ..Self::default() };
        match read_text(&file.path) {
            Ok(text) => {
                for (index, line) in text.lines().enumerate() {
                    if let Err(cause) = file.read_line(line) {
                        let problem = Diagnostic::warning(&file.path, format!("{cause}. The line is passed over"));
                        file.problems.push(problem.at_line(index + 1));
                    }
                }
            }
            Err(problem) => file.problems.push(problem),
        }
        file
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        if without_comment(line).is_empty() {
            return Ok(());
        }
        let (id, keys) = split(line).ok_or("this should be an action and its keys, as in `save = Ctrl+S`")?;
        if self.chosen.contains_key(&id) {
            return Err(format!("an earlier line has the keys of {id}"));
        }
        let mut shortcuts = Vec::new();
        if !keys.is_empty() {
            for name in keys.split(',') {
                let shortcut = shortcut::parse(name)?;
                if !shortcuts.contains(&shortcut) {
                    shortcuts.push(shortcut);
                }
            }
        }
        self.chosen.insert(id, shortcuts);
        Ok(())
    }

    /// Makes these changes to the file as it is now. One that cannot be read is left alone.
    pub fn write(&self, changes: &[Change]) -> Result<(), Diagnostic> {
        let _lock = self.lock();
        let old = read_text(&self.path)?;
        let mut lines: Vec<String> = if old.is_empty() { HEADING } else { &old }.lines().map(str::to_owned).collect();
        for (id, keys) in changes {
            let is_about_it = |line: &String| split(line).is_some_and(|(other, _)| other == *id);
            let place = lines.iter().position(is_about_it).unwrap_or(lines.len());
            let comment = lines.get(place).and_then(|line| line.split_once('#')).map(|(_, it)| format!(" #{it}"));
            lines.retain(|line| !is_about_it(line));
            if let Some(keys) = keys {
                let keys: Vec<_> = keys.iter().map(shortcut::written).collect();
                let line = format!("{id} = {}", keys.join(", "));
                lines.insert(place, format!("{}{}", line.trim_end(), comment.unwrap_or_default()));
            }
        }
        safe_write::replace(&self.path, (lines.join("\n") + "\n").as_bytes())
    }

    /// Keeps other editors from writing until it is dropped. `None` where the disk has no locks.
    fn lock(&self) -> Option<std::fs::File> {
        std::fs::create_dir_all(self.path.parent()?).ok()?;
        let file = std::fs::File::options().create(true).append(true).open(self.path.with_extension("lock")).ok()?;
        file.lock().ok()?;
        Some(file)
    }
}
