//! Keeps symbolic links leading to the same files when the links, or those files, are moved.

use std::path::{Path, PathBuf};

use super::Step;
use crate::paths::{self, normalized};
use crate::project::Index;

/// `path` with every link resolved but one that it may itself be. Its folders need not exist yet.
fn real_place(path: &Path) -> PathBuf {
    // A path that ends in `..` is no link.
    let skipped = usize::from(path.file_name().is_some());
    for folder in path.ancestors().skip(skipped) {
        if let (Ok(real), Ok(rest)) = (folder.canonicalize(), path.strip_prefix(folder)) {
            return normalized(&real.join(rest));
        }
    }
    path.to_owned()
}

/// The way from `folder` to `target`. Both are absolute.
fn relative(folder: &Path, target: &Path) -> PathBuf {
    let way = paths::relative(folder, target);
    if way == Path::new("") { ".".into() } else { way }
}

/// Where `path` is after the `moves`, if one of them takes it along.
fn moved(path: &Path, moves: &[(PathBuf, PathBuf)]) -> Option<PathBuf> {
    moves.iter().find_map(|(from, to)| Some(normalized(&to.join(path.strip_prefix(from).ok()?))))
}

/// The steps to take after `steps`, so that each link of the project leads to the file that it leads to now.
pub(in crate::project) fn retargeting(index: &Index, steps: &[Step]) -> Vec<Step> {
    if index.symlinks.is_empty() {
        return Vec::new();
    }
    let mut moves = Vec::new();
    let mut real_moves = Vec::new();
    for step in steps {
        if let Step::Rename { from, to } = step {
            moves.push((from.clone(), to.clone()));
            real_moves.push((real_place(from), real_place(to)));
        }
    }
    let retarget = |path: &String| {
        let link = index.file(path);
        let before = link.read_link().ok()?;
        let after = new_target(&real_place(&link), &before, &real_moves)?;
        Some(Step::Retarget { link: moved(&link, &moves).unwrap_or(link), before, after })
    };
    index.symlinks.keys().filter_map(retarget).collect()
}

/// What a link that holds `written` must hold after the `moves`. `None` if it can stay as it is.
fn new_target(link: &Path, written: &Path, moves: &[(PathBuf, PathBuf)]) -> Option<PathBuf> {
    let named = link.parent()?.join(written);
    let target = real_place(&named);
    let new_link = moved(link, moves);
    let new_target = moved(&target, moves);
    // It may also pass through another link, which moves.
    let is_way_moved = moved(&normalized(&named), moves).is_some();
    if new_target.is_none() && !is_way_moved && (new_link.is_none() || written.is_absolute()) {
        return None;
    }
    let folder = new_link.as_deref().unwrap_or(link).parent()?;
    let target = new_target.unwrap_or(target);
    if normalized(&folder.join(written)) == target {
        return None;
    }
    Some(if written.is_absolute() { target } else { relative(folder, &target) })
}

/// Makes `link` lead to `target` in one step.
pub(in crate::project) fn replace(link: &Path, target: &Path) -> std::io::Result<()> {
    let staged = link.with_file_name(format!(".quintet-{:08x}.tmp", fastrand::u32(..)));
    create(&staged, target)?;
    std::fs::rename(&staged, link).inspect_err(|_| _ = std::fs::remove_file(&staged))
}

#[cfg(unix)]
fn create(link: &Path, target: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn create(link: &Path, target: &Path) -> std::io::Result<()> {
    if link.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}
