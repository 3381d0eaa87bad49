//! Projects: creating one, its index and the repairs that keep references whole, and operations on its files.

pub mod check;
pub mod clip_uses;
mod create;
mod index;
mod operations;
pub mod rename;
mod scan;
mod steps;
mod trash;
mod usage;
mod watch;

use std::path::{Path, PathBuf};

pub use check::check;
pub use create::{DEMO_LEVEL, create, create_demo};
use engine_core::assets::{self, AssetId, AssetKind, Catalog, Entry, HandleFile, PROJECT_FILE};
use engine_core::{Diagnostic, safe_write};
pub use index::{Choice, File, Index};
pub use operations::Operation;
pub use operations::bringing::{Needs, Transfer, read_other_project};
pub use scan::Scanner;
pub(crate) use trash::bin;
pub use trash::{TRASH, Trashed, copy_to_trash, empty_trash, trashed};
pub use usage::{Usage, pages_of_bmfont};
pub(crate) use watch::subscribe;
pub use watch::{Remote, Watcher};

pub use crate::paths::{folder_of, is_within, joined, name_of, real_path, resolved};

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
        crate::paths::refuse_built_place(file)?;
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
    let mut handle = crate::kinds::first_handle(entry.id, entry.path.clone(), entry.kind);
    handle.hash = crate::kinds::hash_text(contents);
    handle
}

/// Makes a folder that git leaves alone.
pub fn ignored_folder(folder: &Path) -> Result<(), Diagnostic> {
    let rules = folder.join(".gitignore");
    if rules.exists() { Ok(()) } else { safe_write::create(&rules, b"*\n").map(drop) }
}
