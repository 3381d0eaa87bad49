//! Imports an FGD file, with those that it includes, as declared components.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine_core::model::link::any_spelling;
use engine_core::{Diagnostic, text};
use quake_formats::fgd::{self, Class};

use crate::import::Plan;
use crate::maps::{self, definitions};
use crate::paths::real_path;

/// The most files that one may include, at any depth.
const MAX_FILES: usize = 64;

/// The classes of several files. An included file's come before those of the file that includes it.
#[derive(Default)]
struct Gathered {
    classes: Vec<Class>,
    /// The file of each class.
    files: Vec<PathBuf>,
    seen: BTreeSet<PathBuf>,
    warnings: Vec<Diagnostic>,
}

impl Gathered {
    fn add(&mut self, file: &Path) -> Result<(), Diagnostic> {
        if !self.seen.insert(real_path(file)) {
            return Ok(());
        }
        if self.seen.len() > MAX_FILES {
            return Err(Diagnostic::error(file, format!("it is past the limit of {MAX_FILES} included files")));
        }
        let read = fgd::read(&text::read_file(file)?).map_err(|problem| maps::error_in(file, problem))?;
        self.warnings.extend(maps::warnings_in(file, read.warnings));
        let folder = file.parent().unwrap_or(file);
        for include in read.includes {
            let path = include.path.replace('\\', "/");
            let beside = || any_spelling(folder, crate::paths::name_of(&path));
            match any_spelling(folder, &path).or_else(beside).filter(|found| maps::has_ending(found, ".fgd")) {
                Some(found) => self.add(&found)?,
                None => {
                    let cause = format!("it includes {}, which is missing or is not an FGD file", include.path);
                    self.warnings.push(Diagnostic::warning(file, cause).at_line(include.line));
                }
            }
        }
        self.files.extend(read.classes.iter().map(|_| file.to_owned()));
        self.classes.extend(read.classes);
        Ok(())
    }
}

impl Plan {
    pub(super) fn add_definitions(&mut self, file: &Path, target: &Path) -> Result<PathBuf, Diagnostic> {
        const MAX_WARNINGS: usize = 200;
        let mut gathered = Gathered::default();
        gathered.add(file)?;
        let refusal = |cause| Diagnostic::error(file, cause);
        let (classes, faults) = fgd::with_inherited(&gathered.classes).map_err(refusal)?;
        self.problems.extend(gathered.warnings);
        for (index, cause) in faults.into_iter().take(MAX_WARNINGS) {
            self.problems
                .push(Diagnostic::warning(&gathered.files[index], cause).at_line(gathered.classes[index].line));
        }
        if classes.is_empty() {
            self.problems.push(Diagnostic::warning(file, "it has no class that an entity can have"));
        }
        let document = definitions::components(&classes).map_err(refusal)?;
        self.copy(file, target, Some(document.to_ron().into_bytes()))?;
        Ok(target.to_owned())
    }
}
