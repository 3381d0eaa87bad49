//! Projects: creating one, its index and the repairs that keep references whole, and operations on its files.

pub mod check;
mod facts;
mod index;
mod matching;
mod model_links;
mod operations;
mod repair;
mod scanner;
mod settings;
mod stand_ins;
mod steps;
mod symlinks;
mod trash;
mod usage;
mod watch;

use std::path::{Path, PathBuf};

pub use check::check;
use engine_core::assets::{self, AssetId, AssetKind, Catalog, Entry, HandleFile, PROJECT_FILE};
use engine_core::{Diagnostic, safe_write};
use include_dir::{Dir, DirEntry, include_dir};
pub use index::{Choice, File, Index, folder_of, is_within, joined, name_of};
pub use operations::Operation;
pub use scanner::Scanner;
pub(crate) use trash::bin;
pub use trash::{TRASH, Trashed, copy_to_trash, empty_trash, trashed};
pub use usage::{Usage, pages_of_bmfont, real_path};
pub use watch::{Remote, Watcher};

static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets");

/// The demo's main level, from its root.
pub const DEMO_LEVEL: &str = "levels/courtyard.level.ron";

/// Makes `folder` a project. Files already in it are left as they are.
pub fn create(folder: &Path) -> Result<(), Diagnostic> {
    if let Some(outer) = assets::find_root(folder).filter(|root| *root != resolved(folder)) {
        return Err(Diagnostic::error(
            folder,
            format!("it is inside the project {}, and projects cannot nest", outer.display()),
        ));
    }
    let is_inner_project = |file: &PathBuf| file.ends_with(PROJECT_FILE) && *file != folder.join(PROJECT_FILE);
    if let Some(inner) = assets::files_under(folder).find(is_inner_project) {
        let inner = inner.parent().unwrap_or(&inner).display();
        return Err(Diagnostic::error(folder, format!("it holds the project {inner}, and projects cannot nest")));
    }
    if !safe_write::create(&folder.join(PROJECT_FILE), include_bytes!("new_project.ron"))? {
        return Err(Diagnostic::error(folder, "this is already a project"));
    }
    crate::git::write_rules(folder)
}

pub fn create_demo(folder: &Path) -> Result<(), Diagnostic> {
    create(folder)?;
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

/// The root of the project that `path` lies in.
pub fn root_of(path: &Path) -> Result<PathBuf, Diagnostic> {
    let cause = format!("not in a project: no {PROJECT_FILE} here or above; `quintet new` makes one");
    assets::find_root(path).ok_or_else(|| Diagnostic::error(path, cause))
}

/// Enters a file that a tool has just written. It gets `id` only if it has no handle, so two programs that meet it agree.
pub fn adopt(catalog: &mut Catalog, file: &Path, id: AssetId) -> Result<AssetId, Diagnostic> {
    let path = catalog.relative(file).ok_or_else(|| Diagnostic::error(file, "it is outside the project"))?;
    let kind = AssetKind::of(file).ok_or_else(|| Diagnostic::error(file, "this is not a kind of asset"))?;
    let handle_path = assets::handle_path(file);
    if !handle_path.exists() {
        let contents = std::fs::read(file).map_err(Diagnostic::io(file, "read"))?;
        let handle = new_handle(&Entry { id, path: path.clone(), kind }, &contents);
        safe_write::create(&handle_path, handle.to_ron().as_bytes())?;
    }
    let id = engine_core::text::read_ron::<HandleFile>(&handle_path)?.id;
    catalog.insert(Entry { id, path, kind });
    Ok(id)
}

/// The first handle of an asset that holds `contents`.
pub(crate) fn new_handle(entry: &Entry, contents: &[u8]) -> HandleFile {
    let mut handle = HandleFile::new(entry.id, entry.path.clone(), entry.kind);
    handle.hash = facts::hash_text(contents);
    handle
}

/// Makes a folder that git leaves alone.
pub fn ignored_folder(folder: &Path) -> Result<(), Diagnostic> {
    let rules = folder.join(".gitignore");
    if rules.exists() { Ok(()) } else { safe_write::create(&rules, b"*\n").map(drop) }
}

/// `path` made absolute with links and `..` resolved, even if its last parts do not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut result = PathBuf::new();
    for part in absolute.components() {
        match part {
            std::path::Component::ParentDir => _ = result.pop(),
            part => result.push(part),
        }
        // Links inside a project stay as they are: that is where the project lists them.
        if !result.ancestors().skip(1).any(|folder| folder.join(PROJECT_FILE).is_file()) {
            result = result.canonicalize().unwrap_or(result);
        }
    }
    result
}
