//! The steps of an operation on files. They are written down before they are taken, so that an operation that was cut
//! off is finished by the next scan.

use std::path::{Component, Path, PathBuf};

use engine_core::{Diagnostic, text};
use serde::{Deserialize, Serialize};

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

/// Takes the steps that a killed program left. Returns whether there were any. The project must be locked.
pub(super) fn finish(root: &Path) -> bool {
    let (pending, inside) = (root.join(PENDING), |path: &Path| {
        path.components().all(|part| matches!(part, Component::Normal(_))).then(|| root.join(path))
    });
    let Some(notes) = std::fs::read(pending.join("steps.json"))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Vec<Note>>(&bytes).ok())
    else {
        return false;
    };
    let step = |(number, note): (usize, &Note)| match note {
        Note::Rename(from, to) => {
            Some(Step::Rename { from: inside(from).filter(|from| from.exists())?, to: inside(to)? })
        }
        Note::Rewrite(file, hash) => {
            let before = std::fs::read(inside(file)?).ok().filter(|bytes| text::content_hash(bytes) == *hash)?;
            Some(Step::Rewrite {
                file: inside(file)?,
                before,
                after: std::fs::read(pending.join(number.to_string())).ok()?,
            })
        }
    };
    notes.iter().enumerate().filter_map(step).for_each(|step| _ = step.run());
    _ = std::fs::remove_dir_all(pending);
    true
}
