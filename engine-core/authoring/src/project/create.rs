//! Makes a new project, empty or from the demo.

use std::path::{Path, PathBuf};

use engine_core::assets::{self, PROJECT_FILE};
use engine_core::{Diagnostic, safe_write};
use include_dir::{Dir, DirEntry, include_dir};

use crate::paths::{refuse_built_place, resolved};

static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets");

/// The demo's main level, from its root.
pub const DEMO_LEVEL: &str = "levels/courtyard.level.ron";

/// Makes `folder` a project. Files already in it are left as they are.
pub fn create(folder: &Path) -> Result<(), Diagnostic> {
    create_with(folder, include_bytes!("new_project.ron"))
}

fn create_with(folder: &Path, settings: &[u8]) -> Result<(), Diagnostic> {
    if let Some(outer) = assets::find_root(folder).filter(|root| *root != resolved(folder)) {
        return Err(Diagnostic::error(
            folder,
            format!("it is inside the project {}, and projects cannot nest", outer.display()),
        ));
    }
    refuse_built_place(folder)?;
    let is_inner_project = |file: &PathBuf| file.ends_with(PROJECT_FILE) && *file != folder.join(PROJECT_FILE);
    if let Some(inner) = assets::files_under(folder).find(is_inner_project) {
        let inner = inner.parent().unwrap_or(&inner).display();
        return Err(Diagnostic::error(folder, format!("it holds the project {inner}, and projects cannot nest")));
    }
    if !safe_write::create(&folder.join(PROJECT_FILE), settings)? {
        return Err(Diagnostic::error(folder, "this is already a project"));
    }
    crate::git::write_rules(folder)
}

pub fn create_demo(folder: &Path) -> Result<(), Diagnostic> {
    create_with(folder, include_bytes!("../../../../assets/project.ron"))?;
    let mut entries: Vec<&DirEntry> = DEMO.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(dir) if dir.path() == Path::new(".quintet") => {}
            DirEntry::Dir(dir) => entries.extend(dir.entries()),
            DirEntry::File(file) => _ = safe_write::create(&folder.join(file.path()), file.contents())?,
        }
    }
    Ok(())
}
