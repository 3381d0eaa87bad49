//! The command that brings a level's bakes up to date.

use std::path::PathBuf;

use authoring::bakes;
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Sources};
use viewport::Renderer;

use crate::{Failure, say, warn};

#[derive(clap::Args)]
pub struct Arguments {
    level: PathBuf,
}

pub fn run(Arguments { level }: &Arguments) -> Result<(), Failure> {
    level.metadata().map_err(Diagnostic::io(level, "read"))?;
    if AssetKind::of(level) != Some(AssetKind::Level) {
        return Err(Diagnostic::error(level, "this is not a level; for a font, use `quintet font bake`").into());
    }
    let sources = Sources::for_project(level);
    let report = bakes::update(level, &sources, &|_| (), |document| {
        let mut renderer = Renderer::headless().map_err(|error| Diagnostic::error(level, error))?;
        let baked = renderer.bake_probes(document, &sources.catalog, |_| true);
        Ok(baked.map_err(|error| Diagnostic::error(level, error))?.unwrap_or_default())
    })?;
    warn(&report.warnings);
    say(format_args!("{}.", report.summary()));
    Ok(())
}
