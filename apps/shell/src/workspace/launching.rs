//! Starts other programs on a file. Nothing more ever passes between them.

use std::path::Path;
use std::process::{Command, Stdio};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};

use crate::{Workspace, asset_kinds};

/// Beside this program, or else left for `PATH` to find.
fn sibling(name: &str) -> std::path::PathBuf {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe().map(|own| own.with_file_name(&name));
    match beside {
        Ok(file) if file.is_file() => file,
        _ => name.into(),
    }
}

impl Workspace {
    /// Opens an asset in its editor, as a process of its own.
    pub fn open_in_editor(&mut self, id: AssetId) {
        let editor = self.catalog().entry(id).and_then(|entry| asset_kinds::of(entry.kind).editor);
        if let Some((name, file)) = editor.zip(self.catalog().file(id)) {
            self.start(&sibling(name), &file, &[]);
        }
    }

    /// Opens a file in the editor of `kind`, which may be this one.
    pub(crate) fn open_as(&mut self, kind: AssetKind, file: std::path::PathBuf) {
        match asset_kinds::of(kind).editor {
            Some(name) if self.window.program.kind() != Some(kind) => self.start(&sibling(name), &file, &[]),
            _ => self.open(file),
        }
    }

    /// Saves everything, and starts the player on the open level.
    pub fn play(&mut self, arguments: Vec<String>) {
        let start = move |this: &mut Self| {
            this.when_idle(move |this| match this.tab.document.path().map(Path::to_owned) {
                Some(file) if this.document_id().is_some() => this.start(&sibling("quintet-play"), &file, &arguments),
                _ => this.window.warn("Only a level in a project can be played. Save it in one"),
            })
        };
        self.save(move |this| this.save_all(0, Box::new(start)));
    }

    /// Opens a file or a folder as the desktop would.
    pub(crate) fn open_in_system(&mut self, file: &Path) {
        let opener = match std::env::consts::OS {
            "windows" => "explorer",
            "macos" => "open",
            _ => "xdg-open",
        };
        self.start(opener.as_ref(), file, &[]);
    }

    pub(crate) fn show_log(&mut self) {
        let file = logging::file_in(&self.services.home.logs, self.window.program.name);
        if file.exists() {
            self.open_in_system(&file);
        } else {
            self.window.warn(format!("No log has been written to {}", file.display()));
        }
    }

    fn start(&mut self, program: &Path, file: &Path, more: &[String]) {
        match Command::new(program).arg(file).args(more).stdin(Stdio::null()).stdout(Stdio::null()).spawn() {
            Ok(mut child) => {
                std::thread::spawn(move || child.wait());
                self.window.tell(format!("Opening {}", file.file_name().unwrap_or_default().display()));
            }
            Err(error) => {
                self.report(&Diagnostic::error(file, format!("{} could not be started: {error}", program.display())))
            }
        }
    }
}
