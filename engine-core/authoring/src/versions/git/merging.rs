//! What the merge driver needs from git beyond its three files. It runs at the repository's top, and so do these.

use std::path::Path;

use engine_core::assets::AssetKind;
use engine_core::document::Document;
use engine_core::{declared, text};

use super::{git, listed};
use crate::merge::{self, Declared};

/// How many commits that touch a blob are tried, to find the one that is being picked.
const MAX_CANDIDATES: usize = 8;
/// How deep merge bases are merged in turn.
const MAX_BASE_DEPTH: usize = 8;

fn here() -> &'static Path {
    Path::new(".")
}

/// Both sides whole, between git's conflict markers, for a merge that cannot be made.
pub fn with_markers(ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let lines = |side: &[u8]| {
        let mut lines = text::decode(side, here()).map_or(side.to_vec(), |text| text.as_bytes().to_vec());
        if !lines.is_empty() && !lines.ends_with(b"\n") {
            lines.push(b'\n');
        }
        lines
    };
    [b"<<<<<<< ours\n", &lines(ours)[..], b"=======\n", &lines(theirs), b">>>>>>> theirs\n"].concat()
}

/// The components that the project at `root` declares on each side of the merge that git is making, if they differ.
///
/// `path` is the merged file's, and `base` and `theirs` are the files that git has given the driver.
pub fn declarations_of_merge(root: &Path, path: &Path, base: &Path, theirs: &Path) -> Option<Declared> {
    let root = root.to_str()?;
    let (was, commit) = match merged_commit() {
        Some(commit) => (common_declarations(root, &commit, &["HEAD"], MAX_BASE_DEPTH)?, commit),
        None => {
            let [before, after] = picked_change(path.to_str()?, base, theirs)?;
            (declarations_at(root, &before)?, after)
        }
    };
    Declared::new([was, declarations_at(root, "HEAD")?, declarations_at(root, &commit)?])
}

/// `git merge` names it in the environment, as `GITHEAD_<hash>`.
fn merged_commit() -> Option<String> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let mut commits: Vec<_> = names.filter_map(|name| Some(name.strip_prefix("GITHEAD_")?.to_owned())).collect();
    let head = listed(here(), &["rev-parse", "HEAD"]);
    commits.retain(|commit| !head.contains(commit));
    <[String; 1]>::try_from(commits).ok().map(|[only]| only)
}

/// The revisions that `base` and `theirs` come from. A rebase, a cherry-pick, a stash or a revert names none.
///
/// They are a commit and its parent that turn the one into the other.
fn picked_change(path: &str, base: &Path, theirs: &Path) -> Option<[String; 2]> {
    let blobs = listed(here(), &["hash-object", "--no-filters", "--", base.to_str()?, theirs.to_str()?]);
    let touches_theirs = format!("--find-object={}", blobs.get(1)?);
    let pathspec = format!(":(top,literal){path}");
    // One at a time, since asking for more than there are would walk the whole history.
    for skipped in 0..MAX_CANDIDATES {
        let skip = format!("--skip={skipped}");
        let log = ["log", "--all", "--reflog", "--no-show-signature", "-m", "-s", "--format=%H", "-n", "1"];
        let commit = listed(here(), &[&log[..], &[&skip, &touches_theirs, "--", &pathspec]].concat()).pop()?;
        let parent = format!("{commit}^");
        let changed = listed(here(), &["rev-parse", &format!("{parent}:{path}"), &format!("{commit}:{path}")]);
        if changed == blobs {
            return Some([parent, commit]);
        }
        if changed.iter().rev().eq(&blobs) {
            return Some([commit, parent]);
        }
    }
    None
}

/// The declarations that `commit` and `others` come from. Several merge bases are merged first, as git does.
fn common_declarations(root: &str, commit: &str, others: &[&str], depth: usize) -> Option<Document> {
    let bases = listed(here(), &[&["merge-base", "--all", commit], others].concat());
    let bases: Vec<_> = bases.iter().map(String::as_str).collect();
    let mut common = declarations_at(root, bases.first()?)?;
    for (number, next) in bases.iter().enumerate().skip(1) {
        let earlier = common_declarations(root, next, &bases[..number], depth.checked_sub(1)?)?;
        common = merge::merge(&earlier, &common, &declarations_at(root, next)?).0;
    }
    Some(common)
}

/// The records of all of a commit's components files, as one document. `None` if one of them cannot be read.
fn declarations_at(root: &str, commit: &str) -> Option<Document> {
    let files =
        git(here(), &["--literal-pathspecs", "ls-tree", "-r", "-z", "--full-name", "--name-only", commit, "--", root]);
    let mut all = Document::new(declared::format());
    for file in String::from_utf8_lossy(&files.ok()?).split('\0') {
        if AssetKind::of(file) == Some(AssetKind::Components) {
            let bytes = git(here(), &["cat-file", "blob", &format!("{commit}:{file}")]).ok()?;
            let own = Document::parse(&bytes, Path::new(file), &declared::format()).ok()?.document;
            for (id, record) in own.records() {
                all.replace(id, Some(record.clone()));
            }
        }
    }
    Some(all)
}
