use std::path::{Path, PathBuf};

use authoring::import::{OnClash, Plan, level_from_model};
use authoring::{project, safe_write};
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind, Catalog, Load, Sources};
use engine_core::model::Model;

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
    /// Replace files that are in the way
    #[arg(long)]
    overwrite: bool,
}

fn level_path(model: &Path) -> PathBuf {
    model.with_extension("level.ron")
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let into = project::resolved(&arguments.into);
    let root = project::root_of(&into)?;
    if into.strip_prefix(&root).is_ok_and(|inside| inside.iter().any(|name| name.as_encoded_bytes().starts_with(b".")))
    {
        return Err(Diagnostic::error(
            &arguments.into,
            "a folder whose name starts with a dot is no part of the project",
        )
        .into());
    }
    let mut scanner = project::Scanner::new(&root);
    let plan = Plan::new(&arguments.sources, &into, &scanner.survey());
    report(&plan.problems);
    let is_unpacked = |asset: &&PathBuf| arguments.level && AssetKind::of(asset) == Some(AssetKind::Model);
    let unpacked: Vec<_> = plan.assets.iter().filter(is_unpacked).collect();
    let levels = unpacked.iter().map(|model| level_path(model)).filter(|level| level.exists());
    let cause = "a different file is already there, so nothing was imported; `--overwrite` replaces it";
    let clashes: Vec<_> =
        plan.clashes().map(Path::to_owned).chain(levels).map(|file| Diagnostic::error(file, cause)).collect();
    if !clashes.is_empty() && !arguments.overwrite {
        report(&clashes);
        return Err(Failure::Reported);
    }
    plan.run(&mut scanner, OnClash::Replace, |_| ())?;
    let mut catalog = Catalog::clone(&scanner.survey().catalog);
    plan.assets.iter().filter_map(|asset| catalog.relative(asset)).for_each(say);
    for model in &unpacked {
        say(unpack(model, &mut catalog)?);
    }
    if !unpacked.is_empty() {
        scanner.repair();
    }
    if plan.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}

/// Returns the level's path from the root.
fn unpack(model: &Path, catalog: &mut Catalog) -> Result<String, Diagnostic> {
    let entry = catalog.relative(model).and_then(|path| catalog.at(&path));
    let entry = entry.ok_or_else(|| Diagnostic::error(model, "it is outside the project"))?;
    let (level, path) =
        (level_from_model(&Model::load(model, &Sources::for_file(model).untextured())?, entry), level_path(model));
    safe_write::replace(&path, level.to_ron().as_bytes())?;
    project::adopt(catalog, &path, AssetId::random())?;
    Ok(catalog.relative(&path).unwrap_or_default())
}
