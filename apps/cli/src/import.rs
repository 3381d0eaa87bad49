//! The command that copies files into a project.

use std::path::{Path, PathBuf};

use authoring::import::{OnClash, Plan};
use authoring::maps::Units;
use authoring::project;
use engine_core::Diagnostic;

use crate::{Failure, report, say};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// A folder in a project; it is created if need be
    #[arg(long, value_name = "FOLDER")]
    into: PathBuf,
    /// Also write STEM.level.ron for each model, with an entity for each node
    #[arg(long)]
    level: bool,
    /// How many of a map's units make a metre
    #[arg(long, value_name = "N", default_value_t)]
    units: Units,
    /// Replace files that are in the way
    #[arg(long)]
    overwrite: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let into = project::resolved(&arguments.into);
    let root = project::root_of(&into)?;
    let is_hidden = |inside: &Path| inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
    if into.strip_prefix(&root).is_ok_and(is_hidden) {
        let cause = "a folder whose name starts with a dot is no part of the project";
        return Err(Diagnostic::error(&arguments.into, cause).into());
    }
    let mut scanner = project::Scanner::new(&root);
    let index = scanner.survey();
    let mut plan =
        Plan::monitored(&arguments.sources, &into, arguments.units, &index, &|_| ()).map_err(Diagnostic::from)?;
    report(&plan.problems);
    if arguments.level {
        plan.add_levels(&index)?;
    }
    let cause = "a different file is already there, so nothing was imported; `--overwrite` replaces it";
    let clashes: Vec<_> = plan.clashes().map(|file| Diagnostic::error(file, cause)).collect();
    if !clashes.is_empty() && !arguments.overwrite {
        report(&clashes);
        return Err(Failure::Reported);
    }
    plan.run(&mut scanner, OnClash::Replace, |_| ())?;
    for path in plan.assets.iter().filter_map(|asset| index.catalog.relative(asset)) {
        say(path);
    }
    if plan.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}
