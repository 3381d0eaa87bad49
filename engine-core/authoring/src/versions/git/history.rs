//! A file's earlier versions, under whatever names it had.

use std::collections::BTreeSet;
use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, HandleFile};

use super::{git, listed};

const MAX_REVISIONS: &str = "200";

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Every path that `file` has had, from the repository's top. Its present one comes first.
fn paths_of(file: &Path) -> Vec<String> {
    let folder = folder_of(file);
    let prefix = listed(folder, &["rev-parse", "--show-prefix"]).pop().unwrap_or_default();
    let present = format!("{prefix}{}", file.file_name().unwrap_or_default().display());
    let log = ["log", "--all", "--no-show-signature", "--format=", "--name-only", "-z"];
    let mut former = BTreeSet::new();
    // An id survives any edit, and a move that has not been committed yet. Without one, git goes by likeness.
    if let Some((handle, kind)) = HandleFile::of(file).zip(AssetKind::of(file)) {
        let holds_id = format!("-S{}", handle.id);
        let handles = format!(":(top,icase)*{}.handle", kind.suffixes()[0]);
        let found = listed(folder, &[&log[..], &["--no-renames", &holds_id, "--", &handles]].concat());
        former.extend(found.iter().filter_map(|path| path.strip_suffix(".handle")).map(str::to_owned));
    }
    if former.is_empty() {
        former.extend(listed(folder, &[&log[..], &["--follow", "--", &pathspec(&present)]].concat()));
    }
    former.remove(&present);
    std::iter::once(present).chain(former).collect()
}

fn pathspec(path: &str) -> String {
    format!(":(top,literal){path}")
}

/// The latest commits, on any branch, that changed a file: each one's hash, subject, and age and author.
pub fn revisions(file: &Path) -> Result<Vec<[String; 3]>, Diagnostic> {
    let options = ["log", "--all", "--no-show-signature", "-n", MAX_REVISIONS, "--format=%h%x00%s%x00%ar, %an", "--"];
    let mut arguments = Vec::from(options.map(str::to_owned));
    arguments.extend(paths_of(file).iter().map(|path| pathspec(path)));
    let log = git(folder_of(file), &arguments)?;
    let fields = |line: &str| line.split('\0').map(str::to_owned).collect::<Vec<_>>().try_into().ok();
    Ok(String::from_utf8_lossy(&log).lines().filter_map(fields).collect())
}

/// What the file held at a commit.
pub fn contents(file: &Path, revision: &str) -> Result<Vec<u8>, Diagnostic> {
    let blob = |path: &str| git(folder_of(file), &["cat-file", "blob", &format!("{revision}:{path}")]).ok();
    let own_id = HandleFile::of(file).map(|handle| handle.id.to_string());
    let has_own_id = |path: &String| {
        let handle = blob(&format!("{path}.handle")).unwrap_or_default();
        own_id.as_ref().is_some_and(|id| String::from_utf8_lossy(&handle).contains(id))
    };
    // Another asset may have had one of its names at the time.
    let mut paths = paths_of(file);
    paths.sort_by_cached_key(|path| !has_own_id(path));
    let found = paths.iter().find_map(|path| blob(path));
    found.ok_or_else(|| Diagnostic::error(file, format!("commit {revision} does not have it")))
}
