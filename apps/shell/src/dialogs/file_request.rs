//! Asks for files: with the system's dialog where there is one, and else inside the window.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::file_browser::FileBrowser;
use super::{Dialog, Prompt};
use crate::Workspace;

/// rfd reports a missing dialog as Cancel. Nobody cancels this quickly.
const TOO_QUICK_TO_CANCEL: Duration = Duration::from_millis(400);

pub type Picked = Box<dyn FnOnce(&mut Workspace, Vec<PathBuf>)>;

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
    pub(super) fn completed(&self, path: PathBuf) -> PathBuf {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match (&self.purpose, self.suffixes.first()) {
            (Purpose::Save(_), Some(suffix)) if !self.accepts(&name) => {
                let stem = suffix
                    .rsplit('.')
                    .fold(&*name, |name, part| name.strip_suffix(&format!(".{part}")).unwrap_or(name));
                path.with_file_name(format!("{stem}{suffix}"))
            }
            _ => path,
        }
    }

    /// Blocks until answered. `None` if the system has no dialog.
    fn ask_system(&self) -> Option<Vec<PathBuf>> {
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
        (!picked.is_empty() || began.elapsed() > TOO_QUICK_TO_CANCEL)
            .then(|| picked.iter().map(PathBuf::from).collect())
    }
}

impl Workspace {
    /// `then` runs only if something is picked.
    pub(crate) fn pick(&mut self, request: FileRequest, then: impl FnOnce(&mut Self, Vec<PathBuf>) + 'static) {
        if !self.has_system_dialogs {
            return self.dialogs.push(Dialog::Files(FileBrowser::new(request, Box::new(then))));
        }
        let asked = request.clone();
        // If the system turns out to have no dialog, what is typed by then is for ours.
        self.hold_keys_for(TOO_QUICK_TO_CANCEL);
        self.spawn(
            "Waiting for the file dialog",
            move |_| asked.ask_system(),
            move |this, picked| match picked.as_deref() {
                None => {
                    this.has_system_dialogs = false;
                    this.pick(request, then);
                }
                Some([]) => {}
                // The system's dialog has asked about replacing the name as typed, not as completed.
                Some([path]) if request.completed(path.clone()) != *path => {
                    this.confirm_replacing(request.completed(path.clone()), Box::new(then));
                }
                Some(paths) => then(this, paths.to_vec()),
            },
        );
    }

    pub(crate) fn pick_one(&mut self, request: FileRequest, then: impl FnOnce(&mut Self, PathBuf) + 'static) {
        self.pick(request, |this, mut paths| paths.pop().map_or((), |path| then(this, path)));
    }

    pub(super) fn confirm_replacing(&mut self, path: PathBuf, then: Picked) {
        if !path.exists() || self.document.path() == Some(&path) {
            return then(self, vec![path]);
        }
        let prompt =
            Prompt::new(format!("Replace {}?", self.short_path(&path)), "A file of this name is already there.");
        self.ask(prompt.risky_choice("Replace", |this| then(this, vec![path])));
    }
}
