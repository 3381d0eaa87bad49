//! The steps of an operation on files. They are written down before they are taken, so that an operation that was cut
//! off is finished by the next scan.

use std::path::{Component, Path, PathBuf};

use engine_core::{Diagnostic, text};
use serde::{Deserialize, Serialize};

use super::TRASH;
use crate::safe_write;

const PENDING: &str = ".quintet/pending";

#[derive(Clone, Debug)]
pub(super) enum Step {
    Rename { from: PathBuf, to: PathBuf },
    Rewrite { file: PathBuf, before: Vec<u8>, after: Vec<u8> },
}

impl Step {
    pub fn reversed(&self) -> Self {
        match self.clone() {
            Self::Rename { from, to } => Self::Rename { from: to, to: from },
            Self::Rewrite { file, before, after } => Self::Rewrite { file, before: after, after: before },
        }
    }

    fn run(&self) -> Result<(), Diagnostic> {
        match self {
            // A scan may have given a new file its handle, or taken one away, since this was planned.
            Self::Rename { from, .. } if from.extension() == Some("handle".as_ref()) && !from.exists() => Ok(()),
            Self::Rename { from, to } => {
                let is_same_file = from.canonicalize().is_ok_and(|from| to.canonicalize().is_ok_and(|to| from == to));
                if to.symlink_metadata().is_ok() && !is_same_file {
                    return Err(Diagnostic::error(to, "something of this name is already there"));
                }
                to.parent()
                    .map_or(Ok(()), std::fs::create_dir_all)
                    .and_then(|()| std::fs::rename(from, to))
                    .map_err(Diagnostic::io(from, "move"))
            }
            Self::Rewrite { file, before, after } => {
                match std::fs::read(file).map_err(Diagnostic::io(file, "read"))? == *before {
                    true => safe_write::replace(file, after),
                    false => Err(Diagnostic::error(
                        file,
                        "it has been changed since, so nothing was done; deleted files can still be restored from the trash",
                    )),
                }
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
}

/// Takes all the steps or, as far as the disk allows, none.
pub(super) fn take(steps: &[Step], root: &Path) -> Result<(), Diagnostic> {
    finish(root)?;
    let (pending, inside) = (root.join(PENDING), |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned());
    let note = |(number, step): (usize, &Step)| match step {
        Step::Rename { from, to } => Ok(Note::Rename(inside(from), inside(to))),
        Step::Rewrite { file, before, after } => safe_write::replace(&pending.join(number.to_string()), after)
            .map(|()| Note::Rewrite(inside(file), text::content_hash(before))),
    };
    let mut done = 0;
    let result =
        steps.iter().enumerate().filter(|_| steps.len() > 1).map(note).collect::<Result<Vec<_>, _>>().and_then(
            |notes| {
                safe_write::replace(&pending.join("steps.json"), &serde_json::to_vec(&notes).unwrap_or_default())?;
                steps.iter().try_for_each(|step| step.run().map(|()| done += 1))
            },
        );
    if result.is_err() {
        steps[..done].iter().rev().for_each(|step| _ = step.reversed().run());
    }
    _ = std::fs::remove_file(pending.join("steps.json"));
    _ = std::fs::remove_dir_all(pending);
    result
}

/// A note may have come with a downloaded project, so it reaches nothing outside that, nor hidden folders such as git's.
fn within(root: &Path, path: &Path) -> Option<PathBuf> {
    let is_plain =
        |part| matches!(part, Component::Normal(name) if name == TRASH || !name.as_encoded_bytes().starts_with(b"."));
    let (file, root) = (root.join(path), root.canonicalize().ok()?);
    let real = file.ancestors().find_map(|existing| existing.canonicalize().ok())?;
    (path.components().all(is_plain) && real.strip_prefix(root).ok()?.components().all(is_plain)).then_some(file)
}

/// Takes the steps that a killed program left. Returns whether there were any. The project must be locked.
///
/// If one fails, they are all kept for the next try.
pub(super) fn finish(root: &Path) -> Result<bool, Diagnostic> {
    let pending = root.join(PENDING);
    let notes = std::fs::read(pending.join("steps.json")).ok();
    let Some(notes) = notes.and_then(|bytes| serde_json::from_slice::<Vec<Note>>(&bytes).ok()) else {
        return Ok(false);
    };
    // What no longer finds things as they were has been taken already.
    let step = |(number, note): (usize, &Note)| match note {
        Note::Rename(from, to) => Some(Step::Rename {
            from: within(root, from).filter(|from| from.exists())?,
            to: within(root, to).filter(|to| to.symlink_metadata().is_err())?,
        }),
        Note::Rewrite(file, hash) => {
            let (file, staged) = (within(root, file)?, pending.join(number.to_string()));
            let before = std::fs::read(&file).ok().filter(|bytes| text::content_hash(bytes) == *hash)?;
            staged.symlink_metadata().ok().filter(std::fs::Metadata::is_file)?;
            Some(Step::Rewrite { file, before, after: std::fs::read(staged).ok()? })
        }
    };
    notes.iter().enumerate().filter_map(step).try_for_each(|step| step.run()).map_err(|problem| Diagnostic {
        message: format!("{}, so an operation that was cut off is still unfinished", problem.message),
        ..problem
    })?;
    _ = std::fs::remove_file(pending.join("steps.json"));
    _ = std::fs::remove_dir_all(pending);
    Ok(true)
}
