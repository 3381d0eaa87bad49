//! Asks for files: with the system's dialog where there is one, and else inside the window.

use std::path::PathBuf;
use std::time::{Duration, Instant};

/// rfd reports a missing dialog as Cancel. Nobody cancels this quickly.
pub const TOO_QUICK_TO_CANCEL: Duration = Duration::from_millis(400);

pub type Picked<W> = Box<dyn FnOnce(&mut W, Vec<PathBuf>)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    OpenMany,
    Folder,
    /// With the name to suggest.
    Save(String),
}

#[derive(Clone, Debug)]
pub struct FileRequest {
    pub(super) title: String,
    pub(super) purpose: Purpose,
    pub(super) folder: PathBuf,
    pub(super) suffixes: Vec<&'static str>,
}

/// An extension as a dialog's filter takes it. Linux makes a pattern of it, which heeds letter case.
fn in_any_case(extension: &str) -> String {
    if !cfg!(target_os = "linux") {
        return extension.to_owned();
    }
    extension.chars().map(|letter| format!("[{letter}{}]", letter.to_ascii_uppercase())).collect()
}

impl FileRequest {
    pub fn new(title: impl ToString, purpose: Purpose, folder: PathBuf) -> Self {
        Self { title: title.to_string(), purpose, folder, suffixes: Vec::new() }
    }

    #[must_use]
    pub fn ending_in(self, suffixes: &[&'static str]) -> Self {
        Self { suffixes: suffixes.to_vec(), ..self }
    }

    pub(super) fn accepts(&self, name: &str) -> bool {
        self.suffixes.is_empty() || self.suffixes.iter().any(|suffix| name.to_ascii_lowercase().ends_with(suffix))
    }

    /// `path` with the ending that a saved file needs.
    pub fn completed(&self, path: PathBuf) -> PathBuf {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match (&self.purpose, self.suffixes.first()) {
            (Purpose::Save(_), Some(suffix)) if !self.accepts(&name) => {
                // A part of the ending that was typed is not doubled: `a.level` becomes `a.level.ron`.
                let mut stem = &*name;
                for part in suffix.rsplit('.') {
                    stem = stem.strip_suffix(&format!(".{part}")).unwrap_or(stem);
                }
                path.with_file_name(format!("{stem}{suffix}"))
            }
            _ => path,
        }
    }

    /// Blocks until answered. `None` if the system has no dialog.
    pub fn ask_system(&self) -> Option<Vec<PathBuf>> {
        let mut dialog = rfd::AsyncFileDialog::new().set_title(&self.title).set_directory(&self.folder);
        let extensions: Vec<_> =
            self.suffixes.iter().filter_map(|suffix| suffix.rsplit('.').next()).map(in_any_case).collect();
        if !extensions.is_empty() && self.purpose != Purpose::Folder {
            dialog = dialog.add_filter(self.suffixes.join(" "), &extensions);
        }
        let began = Instant::now();
        let picked = pollster::block_on(async {
            match &self.purpose {
                Purpose::Open => Vec::from_iter(dialog.pick_file().await),
                Purpose::OpenMany => dialog.pick_files().await.unwrap_or_default(),
                Purpose::Folder => Vec::from_iter(dialog.pick_folder().await),
                Purpose::Save(name) => Vec::from_iter(dialog.set_file_name(name).save_file().await),
            }
        });
        if picked.is_empty() && began.elapsed() <= TOO_QUICK_TO_CANCEL {
            return None;
        }
        Some(picked.iter().map(PathBuf::from).collect())
    }
}
