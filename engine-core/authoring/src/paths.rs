//! Paths on the disk, and paths in a project. Those are text from its root, with forward slashes.

use std::path::{Component, Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::{PROJECT_FILE, is_build_folder};
pub use engine_core::files::normalized;

pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Whether `path` is `folder` or lies anywhere under it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The path with every link followed, or as it is if nothing is there.
pub fn real_path(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}

/// `path` made absolute with links and `..` resolved, even if its last parts do not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut result = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = result.pop(),
            part => result.push(part),
        }
        // Links inside a project stay as they are: that is where the project lists them.
        if !result.ancestors().skip(1).any(|folder| folder.join(PROJECT_FILE).is_file()) {
            result = result.canonicalize().unwrap_or(result);
        }
    }
    result
}

/// Refuses a place for a source file, or for a folder of those, if it lies in a build.
///
/// A project does not look in there, and people delete such a folder without a thought.
pub fn refuse_built_place(place: &Path) -> Result<(), Diagnostic> {
    let as_named = resolved(place);
    let behind_links = as_named.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
    for path in [&as_named, &behind_links] {
        let mut folders = path.ancestors().take_while(|folder| !folder.join(PROJECT_FILE).is_file());
        if let Some(build) = folders.find(|folder| is_build_folder(folder)) {
            let build = build.display();
            let cause = format!("{build} is a built folder, which is no part of a project; choose another place");
            return Err(Diagnostic::error(place, cause));
        }
    }
    Ok(())
}

/// The way from `folder` to `target`. Both are absolute and [`normalized`].
pub fn relative(folder: &Path, target: &Path) -> PathBuf {
    pathdiff::diff_paths(target, folder).unwrap_or_else(|| target.to_owned())
}
