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

impl Workspace {
    /// Opens an asset in its editor, as a process of its own.
    pub fn open_in_editor(&mut self, id: AssetId) {
        let editor = self.catalog().entry(id).and_then(|entry| editor_of(entry.kind));
        if let Some((name, file)) = editor.zip(self.catalog().file(id)) {
            let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
            let beside = std::env::current_exe().map(|own| own.with_file_name(&name)).ok().filter(|it| it.is_file());
            self.start(&beside.unwrap_or(name.into()), &file);
        }
    }

    /// Opens a file or a folder as the desktop would.
    pub(crate) fn open_in_system(&mut self, file: &Path) {
        let opener = match std::env::consts::OS {
            "windows" => "explorer",
            "macos" => "open",
            _ => "xdg-open",
        };
        self.start(opener.as_ref(), file);
    }

    fn start(&mut self, program: &Path, file: &Path) {
        match Command::new(program).arg(file).stdin(Stdio::null()).stdout(Stdio::null()).spawn() {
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
