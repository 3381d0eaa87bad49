//! Starts other programs on a file. Nothing more ever passes between them.

use std::path::Path;
use std::process::{Command, Stdio};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};

use crate::Workspace;

/// The program that edits a kind of asset.
pub fn editor_of(kind: AssetKind) -> Option<&'static str> {
    match kind {
        AssetKind::Level | AssetKind::Components => Some("quintet-level"),
        AssetKind::Material => Some("quintet-material"),
        AssetKind::Graph => Some("quintet-anim"),
        AssetKind::Font => Some("quintet-font"),
        _ => None,
    }
}

/// Beside this program, or else left for `PATH` to find.
fn sibling(name: &str) -> std::path::PathBuf {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::current_exe().map(|own| own.with_file_name(&name)).ok().filter(|it| it.is_file()).unwrap_or(name.into())
}

impl Workspace {
    /// Opens an asset in its editor, as a process of its own.
    pub fn open_in_editor(&mut self, id: AssetId) {
        let editor = self.catalog().entry(id).and_then(|entry| editor_of(entry.kind));
        if let Some((name, file)) = editor.zip(self.catalog().file(id)) {
            self.start(&sibling(name), &file, &[]);
        }
    }

    /// Opens a file in the editor of `kind`, which may be this one.
    pub(crate) fn open_as(&mut self, kind: AssetKind, file: std::path::PathBuf) {
        match editor_of(kind) {
            Some(name) if self.program.kind() != Some(kind) => self.start(&sibling(name), &file, &[]),
            _ => self.open(file),
        }
    }

    /// Saves everything, and starts the player on the open level.
    pub fn play(&mut self, arguments: Vec<String>) {
        let start = move |this: &mut Self| {
            this.when_idle(move |this| match this.document.path().map(Path::to_owned) {
                Some(file) if this.document_id().is_some() => this.start(&sibling("quintet-play"), &file, &arguments),
                _ => this.warn("Only a level in a project can be played. Save it in one"),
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

    fn start(&mut self, program: &Path, file: &Path, more: &[String]) {
        match Command::new(program).arg(file).args(more).stdin(Stdio::null()).stdout(Stdio::null()).spawn() {
            Ok(mut child) => {
                std::thread::spawn(move || child.wait());
                self.tell(format!("Opening {}", file.file_name().unwrap_or_default().display()));
            }
            Err(error) => {
                self.report(&Diagnostic::error(file, format!("{} could not be started: {error}", program.display())))
            }
        }
    }
}
