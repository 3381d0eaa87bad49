//! The steps of an operation on files. They are written down before they are taken, so that an operation that was cut
//! off is finished by the next scan.

pub(super) mod symlinks;

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use engine_core::{Diagnostic, safe_write, text};
use serde::{Deserialize, Serialize};

use super::trash::TRASH;
use crate::paths::refuse_built_place;

const PENDING: &str = ".quintet/pending";

#[derive(Clone, Debug)]
pub(in crate::project) enum Step {
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
    Rewrite {
        file: PathBuf,
        before: Vec<u8>,
        after: Vec<u8>,
    },
    /// Changes where a symbolic link leads.
    Retarget {
        link: PathBuf,
        before: PathBuf,
        after: PathBuf,
    },
    MakeFolder(PathBuf),
    /// Only if it is empty.
    RemoveFolder(PathBuf),
}

/// The refusal to undo or redo something to a file that no longer holds what it did.
pub(in crate::project) fn changed_since(file: &Path) -> Diagnostic {
    Diagnostic::error(file, "it has been changed since, so nothing was done")
}

/// Whether anything has this name, even a link that leads nowhere.
pub(in crate::project) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether `to` is only another spelling of `from`, on a disk that ignores letter case.
fn is_respelling(from: &Path, to: &Path) -> bool {
    let is_listed = || {
        let entries = to.parent().and_then(|folder| folder.read_dir().ok());
        entries.is_none_or(|entries| entries.flatten().any(|it| Some(it.file_name().as_os_str()) == to.file_name()))
    };
    from.parent() == to.parent()
        && from.to_string_lossy().to_lowercase() == to.to_string_lossy().to_lowercase()
        && !is_listed()
}

fn rename(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    if !is_taken(from) {
        // A scan may have given a new file its handle, or taken one away, since this was planned.
        let is_handle = from.extension() == Some("handle".as_ref());
        return if is_handle { Ok(()) } else { Err(Diagnostic::error(from, "it is gone, so nothing was done")) };
    }
    if is_taken(to) && !is_respelling(from, to) {
        return Err(Diagnostic::error(to, "something of this name is already there"));
    }
    if let Some(folder) = to.parent() {
        std::fs::create_dir_all(folder).map_err(Diagnostic::io(from, "move"))?;
    }
    std::fs::rename(from, to).map_err(Diagnostic::io(from, "move"))
}

impl Step {
    pub fn reversed(&self) -> Self {
        match self.clone() {
            Self::Rename { from, to } => Self::Rename { from: to, to: from },
            Self::Rewrite { file, before, after } => Self::Rewrite { file, before: after, after: before },
            Self::Retarget { link, before, after } => Self::Retarget { link, before: after, after: before },
            Self::MakeFolder(folder) => Self::RemoveFolder(folder),
            Self::RemoveFolder(folder) => Self::MakeFolder(folder),
        }
    }

    fn run(&self) -> Result<(), Diagnostic> {
        match self {
            Self::Rename { from, to } => rename(from, to),
            Self::Rewrite { file, before, after } => {
                if std::fs::read(file).map_err(Diagnostic::io(file, "read"))? != *before {
                    return Err(changed_since(file));
                }
                safe_write::replace(file, after)
            }
            Self::Retarget { link, before, after } => {
                if link.read_link().map_err(Diagnostic::io(link, "read"))? != *before {
                    return Err(changed_since(link));
                }
                symlinks::replace(link, after).map_err(Diagnostic::io(link, "keep this link whole"))
            }
            Self::MakeFolder(folder) => std::fs::create_dir_all(folder).map_err(Diagnostic::io(folder, "create")),
            Self::RemoveFolder(folder) => {
                _ = std::fs::remove_dir(folder);
                Ok(())
            }
        }
    }
}

/// A step as it is written down, with paths from the root. New contents lie in a file named by the step's number.
#[derive(Serialize, Deserialize)]
enum Note {
    Rename(PathBuf, PathBuf),
    /// With the hash of what the file held.
    Rewrite(PathBuf, u64),
    /// With the old and the new target.
    Retarget(PathBuf, PathBuf, PathBuf),
    /// It makes or removes an empty folder, which no harm comes of leaving undone.
    Folder,
}

/// Takes all the steps or, as far as the disk allows, none.
pub(in crate::project) fn take(steps: &[Step], root: &Path) -> Result<(), Diagnostic> {
    finish(root)?;
    refuse_moves_into_builds(steps)?;
    let mut done = 0;
    let result = write_down(steps, root).and_then(|()| {
        for step in steps {
            step.run()?;
            done += 1;
        }
        Ok(())
    });
    if result.is_err() {
        for step in steps[..done].iter().rev() {
            _ = step.reversed().run();
        }
    }
    forget_notes(root);
    result
}

/// A folder may have been built into since the steps were planned, as when a deletion is undone.
fn refuse_moves_into_builds(steps: &[Step]) -> Result<(), Diagnostic> {
    let mut folders = BTreeSet::new();
    for step in steps {
        if let Step::Rename { to, .. } = step {
            folders.extend(to.parent());
        }
    }
    for folder in folders {
        refuse_built_place(folder)?;
    }
    Ok(())
}

/// Writes the notes from which [`finish`] can take the steps.
fn write_down(steps: &[Step], root: &Path) -> Result<(), Diagnostic> {
    let pending = root.join(PENDING);
    let inside = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let mut notes = Vec::new();
    // A single step is taken whole or not at all.
    if steps.len() > 1 {
        for (number, step) in steps.iter().enumerate() {
            notes.push(match step {
                Step::Rename { from, to } => Note::Rename(inside(from), inside(to)),
                Step::Rewrite { file, before, after } => {
                    safe_write::replace(&pending.join(number.to_string()), after)?;
                    Note::Rewrite(inside(file), text::content_hash(before))
                }
                Step::Retarget { link, before, after } => Note::Retarget(inside(link), before.clone(), after.clone()),
                Step::MakeFolder(_) | Step::RemoveFolder(_) => Note::Folder,
            });
        }
    }
    safe_write::replace(&pending.join("steps.json"), &serde_json::to_vec(&notes).unwrap_or_default())
}

/// The list goes first, so that it never names contents that are gone.
fn forget_notes(root: &Path) {
    let pending = root.join(PENDING);
    _ = std::fs::remove_file(pending.join("steps.json"));
    _ = std::fs::remove_dir_all(pending);
}

/// A note may have come with a downloaded project, so it reaches nothing outside that, nor hidden folders such as git's.
fn within(root: &Path, path: &Path) -> Option<PathBuf> {
    let is_plain =
        |part| matches!(part, Component::Normal(name) if name == TRASH || !name.as_encoded_bytes().starts_with(b"."));
    let file = root.join(path);
    let root = root.canonicalize().ok()?;
    let real = file.ancestors().find_map(|existing| existing.canonicalize().ok())?;
    (path.components().all(is_plain) && real.strip_prefix(root).ok()?.components().all(is_plain)).then_some(file)
}

/// As [`within`], for a step that acts on a link itself and not on what that leads to.
fn name_within(root: &Path, path: &Path) -> Option<PathBuf> {
    let name = path.file_name().filter(|name| !name.as_encoded_bytes().starts_with(b"."))?;
    Some(within(root, path.parent()?)?.join(name))
}

/// Takes the steps that a killed program left. Returns whether there were any. The project must be locked.
///
/// If one fails, they are all kept for the next try.
pub(in crate::project) fn finish(root: &Path) -> Result<bool, Diagnostic> {
    let pending = root.join(PENDING);
    let notes = std::fs::read(pending.join("steps.json")).ok();
    let Some(notes) = notes.and_then(|bytes| serde_json::from_slice::<Vec<Note>>(&bytes).ok()) else {
        return Ok(false);
    };
    // What no longer finds things as they were has been taken already.
    let step = |(number, note): (usize, &Note)| match note {
        Note::Rename(from, to) => Some(Step::Rename {
            from: name_within(root, from).filter(|from| is_taken(from))?,
            to: name_within(root, to).filter(|to| !is_taken(to))?,
        }),
        Note::Retarget(link, before, after) => Some(Step::Retarget {
            link: name_within(root, link).filter(|link| link.read_link().is_ok_and(|target| target == *before))?,
            before: before.clone(),
            after: after.clone(),
        }),
        Note::Folder => None,
        Note::Rewrite(file, hash) => {
            let file = within(root, file)?;
            let staged = pending.join(number.to_string());
            let before = std::fs::read(&file).ok().filter(|bytes| text::content_hash(bytes) == *hash)?;
            if !staged.symlink_metadata().ok()?.is_file() {
                return None;
            }
            Some(Step::Rewrite { file, before, after: std::fs::read(staged).ok()? })
        }
    };
    for step in notes.iter().enumerate().filter_map(step) {
        step.run().map_err(|problem| Diagnostic {
            message: format!("{}, so an operation that was cut off is still unfinished", problem.message),
            ..problem
        })?;
    }
    forget_notes(root);
    Ok(true)
}
