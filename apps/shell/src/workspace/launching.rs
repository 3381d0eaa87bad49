//! Starts other programs on a file. Nothing more ever passes between them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};

use crate::{Workspace, asset_kinds};

/// Beside this program, or else left for `PATH` to find.
pub(super) fn sibling(name: &str) -> PathBuf {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe().map(|own| own.with_file_name(&name));
    match beside {
        Ok(file) if file.is_file() => file,
        _ => name.into(),
    }
}

/// The program that opens a file as the desktop would.
fn system_opener() -> &'static Path {
    Path::new(match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    })
}

fn launch(program: &Path, file: &Path) -> std::io::Result<()> {
    let mut child = Command::new(program).arg(file).stdin(Stdio::null()).stdout(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

impl Workspace {
    /// Opens an asset in its editor, as a process of its own.
    pub fn open_in_editor(&mut self, id: AssetId) {
        let editor = self.catalog().entry(id).and_then(|entry| asset_kinds::of(entry.kind).editor);
        if let Some((name, file)) = editor.zip(self.catalog().file(id)) {
            self.start(&sibling(name), &file);
        }
    }

    /// Opens a file in the editor of `kind`, which may be this one.
    pub(crate) fn open_as(&mut self, kind: AssetKind, file: PathBuf) {
        match asset_kinds::of(kind).editor {
            Some(name) if self.window.program.kind() != Some(kind) => self.start(&sibling(name), &file),
            _ => self.open(file),
        }
    }

    /// Opens a file or a folder as the desktop would.
    pub(crate) fn open_in_system(&mut self, file: &Path) {
        self.start(system_opener(), file);
    }

    /// It always says where the log is, since an opener that starts may still find no viewer.
    pub(crate) fn show_log(&mut self) {
        let file = logging::file_in(&self.services.home.logs, self.window.program.name);
        if !file.exists() {
            return self.window.warn(format!("No log has been written to {}", file.display()));
        }
        let text = match launch(system_opener(), &file) {
            Ok(()) => "The log is at".to_owned(),
            Err(_) => format!("{} could not be started. The log is at", system_opener().display()),
        };
        self.window.notices.show_path(&self.window.ctx, &text, &file);
    }

    fn start(&mut self, program: &Path, file: &Path) {
        match launch(program, file) {
            Ok(()) => self.window.tell(format!("Opening {}", file.file_name().unwrap_or_default().display())),
            Err(error) => {
                self.report(&Diagnostic::error(file, format!("{} could not be started: {error}", program.display())))
            }
        }
    }
}
