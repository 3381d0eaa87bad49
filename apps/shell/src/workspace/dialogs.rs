//! Asks for files and assets.

use std::path::PathBuf;

use engine_core::assets::{AssetKind, AssetRef};

use crate::widgets::Choice;
use crate::window::dialogs::{Dialog, FileBrowser, FileRequest, Picked, TOO_QUICK_TO_CANCEL};
use crate::{Pick, Prompt, Workspace};

impl Workspace {
    /// Asks for one of the project's assets of these kinds.
    pub fn choose_asset(
        &mut self,
        title: &str,
        kinds: &[AssetKind],
        then: impl FnOnce(&mut Self, AssetRef) + Clone + 'static,
    ) {
        let entries = self.catalog().entries().filter(|entry| kinds.contains(&entry.kind));
        let choices = entries.map(|entry| Choice {
            value: entry.id.into(),
            icon: crate::theme::kind_icon(entry.kind),
            label: AssetKind::title(&entry.path).into(),
            detail: entry.path.clone(),
        });
        self.window.choose(Pick::new(title, choices.collect(), then));
    }

    /// `then` runs only if something is picked.
    pub(crate) fn pick(&mut self, request: FileRequest, then: impl FnOnce(&mut Self, Vec<PathBuf>) + 'static) {
        if !self.window.has_system_dialogs {
            return self.window.dialogs.push(Dialog::Files(FileBrowser::new(request, Box::new(then))));
        }
        let asked = request.clone();
        // If the system turns out to have no dialog, what is typed by then is for ours.
        self.services.jobs.hold_keys_for(TOO_QUICK_TO_CANCEL);
        self.spawn(
            "Waiting for the file dialog",
            move |_| asked.ask_system(),
            move |this, picked| match picked.as_deref() {
                None => {
                    this.window.has_system_dialogs = false;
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
        self.pick(request, |this, mut paths| {
            if let Some(path) = paths.pop() {
                then(this, path);
            }
        });
    }

    pub(crate) fn confirm_replacing(&mut self, path: PathBuf, then: Picked<Self>) {
        if !path.exists() || self.tab.document.path() == Some(&path) {
            return then(self, vec![path]);
        }
        let prompt = Prompt::new(
            format!("Replace {}?", self.project.short_path(&path)),
            "A file of this name is already there.",
        );
        self.window.ask(prompt.risky_choice("Replace", |this| then(this, vec![path])));
    }
}
