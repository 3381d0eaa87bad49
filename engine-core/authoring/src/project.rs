//! Creating a project, and giving its files handles.

use std::path::{Path, PathBuf};

use engine_core::assets::{self, AssetId, AssetKind, Catalog, Entry, HandleFile, PROJECT_FILE};
use engine_core::{Diagnostic, text};
use include_dir::{Dir, DirEntry, include_dir};

use crate::safe_write;

static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets");

/// The demo's main level, from its root.
pub const DEMO_LEVEL: &str = "levels/courtyard.level.ron";

/// Makes `folder` a project. Files already in it are left as they are.
pub fn create(folder: &Path) -> Result<(), Diagnostic> {
    if !safe_write::create(&folder.join(PROJECT_FILE), b"(\n    kind: Project,\n    version: 1,\n)\n")? {
        return Err(Diagnostic::error(folder, "this is already a project"));
    }
    safe_write::create(&folder.join(".gitignore"), b".quintet/\n").map(drop)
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

/// Reads the catalog, and gives a handle to each asset that has none.
pub fn scan(root: &Path) -> (Catalog, Vec<Diagnostic>) {
    let (mut catalog, mut problems) = Catalog::read(root);
    for file in assets::files_under(root).filter(|file| AssetKind::of(file).is_some()) {
        // Another program may have made the handle since the catalog was read.
        let is_known = catalog.relative(&file).is_some_and(|path| catalog.at(&path).is_some());
        if !is_known
            && !problems.iter().any(|problem| problem.path == file || problem.path == assets::handle_path(&file))
        {
            problems.extend(adopt(&mut catalog, &file, AssetId::random()).err());
        }
    }
    (catalog, problems)
}

/// Enters `file` in the catalog. It gets `id` only if it has no handle, so two programs that meet it agree.
pub fn adopt(catalog: &mut Catalog, file: &Path, id: AssetId) -> Result<AssetId, Diagnostic> {
    let path = catalog.relative(file).ok_or_else(|| Diagnostic::error(file, "it is outside the project"))?;
    let kind = AssetKind::of(file).ok_or_else(|| Diagnostic::error(file, "this is not a kind of asset"))?;
    let (handle, handle_path) = (HandleFile { id, path: path.clone(), kind }, assets::handle_path(file));
    let is_new = !handle_path.exists() && safe_write::create(&handle_path, handle_text(&handle).as_bytes())?;
    let id = if is_new { id } else { text::read_ron::<HandleFile>(&handle_path)?.id };
    catalog.insert(Entry { id, path, kind });
    Ok(id)
}

fn handle_text(handle: &HandleFile) -> String {
    let style = ron::ser::PrettyConfig::new().new_line("\n");
    ron::ser::to_string_pretty(handle, style).unwrap_or_default() + "\n"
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
