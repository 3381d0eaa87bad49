//! The patch that git would have printed, had it not handed a file to the diff driver.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;

/// One side of a change, as git gives it to an external diff.
pub struct Version<'a> {
    /// From the repository's top.
    pub path: &'a Path,
    /// What holds its contents.
    pub file: &'a Path,
    hash: &'a Path,
    /// A dot where the file is absent.
    mode: &'a Path,
}

/// One file of a `git diff`.
pub struct FileChange<'a> {
    pub old: Version<'a>,
    pub new: Version<'a>,
    /// Its new path is that of a copy, and not of a rename.
    is_copy: bool,
}

/// A path as a patch spells it: in C's quotes, unless it is plain.
fn spelled(prefix: &str, path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
    let escaped = |byte: &u8| if is_plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:03o}") };
    let text: String = bytes.iter().map(escaped).collect();
    if bytes.iter().all(is_plain) { format!("{prefix}{text}") } else { format!("\"{prefix}{text}\"") }
}

impl Version<'_> {
    fn is_absent(&self) -> bool {
        self.mode == "."
    }

    fn label(&self, prefix: &str) -> String {
        if self.is_absent() { "/dev/null".to_owned() } else { spelled(prefix, self.path) }
    }
}

impl<'a> FileChange<'a> {
    /// From the path, each side's file, hash and mode, and for a renamed file its new path. `None` for an unmerged one.
    pub fn from_arguments(arguments: &'a [PathBuf]) -> Option<Self> {
        let [path, old_file, old_hash, old_mode, new_file, new_hash, new_mode, rest @ ..] = arguments else {
            return None;
        };
        Some(Self {
            old: Version { path, file: old_file, hash: old_hash, mode: old_mode },
            new: Version { path: rest.first().unwrap_or(path), file: new_file, hash: new_hash, mode: new_mode },
            is_copy: rest.get(1).is_some_and(|notes| notes.to_string_lossy().contains("\ncopy from ")),
        })
    }

    fn header(&self) -> String {
        let Self { old, new, .. } = self;
        let mut lines = vec![format!("diff --git {} {}", spelled("a/", old.path), spelled("b/", new.path))];
        if old.is_absent() {
            lines.push(format!("new file mode {}", new.mode.display()));
        } else if new.is_absent() {
            lines.push(format!("deleted file mode {}", old.mode.display()));
        } else if old.mode != new.mode {
            lines.push(format!("old mode {}\nnew mode {}", old.mode.display(), new.mode.display()));
        }
        if old.path != new.path {
            let verb = if self.is_copy { "copy" } else { "rename" };
            lines.push(format!("{verb} from {}\n{verb} to {}", spelled("", old.path), spelled("", new.path)));
        }
        lines.join("\n") + "\n"
    }

    /// Text that `git apply` takes.
    pub fn patch(&self) -> Result<Vec<u8>, Diagnostic> {
        let options = ["diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "-U3", "--"];
        let files = [self.old.file, self.new.file].map(Path::as_os_str);
        let arguments: Vec<_> = options.iter().map(OsStr::new).chain(files).collect();
        let output = super::run(Path::new("."), &arguments)?;
        // Status 1 means that they differ.
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(Diagnostic::error(self.new.path, "git could not compare its lines, so this is no whole patch"));
        }
        let mut patch = self.header().into_bytes();
        if let Some(end_of_header) = output.stdout.windows(4).position(|bytes| bytes == b"\n@@ ") {
            if !self.old.is_absent() && !self.new.is_absent() {
                patch.extend(format!("index {}..{}\n", self.old.hash.display(), self.new.hash.display()).bytes());
            }
            patch.extend(format!("--- {}\n+++ {}", self.old.label("a/"), self.new.label("b/")).bytes());
            patch.extend(&output.stdout[end_of_header..]);
        } else if patch.iter().filter(|byte| **byte == b'\n').count() == 1 {
            patch.clear();
        }
        Ok(patch)
    }
}
