//! Brings a level's bakes up to date. Each is written whole or not at all.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::{Catalog, Load, Sources};
use engine_core::bake::{self, Bake, Files, Fingerprint, Kind, ProbeBake, Stored};
use engine_core::document::{Document, RecordId};
use engine_core::level::{ReflectionProbe, ResolvedLevel};
use engine_core::safe_write::Batch;

use crate::git::BAKE_ATTRIBUTES;
use crate::outputs::Monitor;

/// What baking did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// The level has nothing of this kind.
    Unneeded,
    /// Nor has it any longer, so the old files are gone.
    Removed,
    WasFresh,
    Written,
}

pub struct Report {
    pub outcomes: Vec<(&'static Kind, Outcome)>,
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    /// One sentence for each kind.
    pub fn summary(&self) -> String {
        let sentence = |(kind, outcome): &(&Kind, Outcome)| match outcome {
            Outcome::Unneeded => format!("The level has no {} to bake", kind.noun),
            Outcome::Removed => format!("The level has no {} any more, so their bake is removed", kind.noun),
            Outcome::WasFresh => format!("The baked {} are up to date", kind.noun),
            Outcome::Written => format!("Baked the {}", kind.noun),
        };
        self.outcomes.iter().map(sentence).collect::<Vec<_>>().join(". ")
    }
}

/// A saved level that is being baked.
struct Baking<'a> {
    file: &'a Path,
    level: &'a Document,
    catalog: &'a Catalog,
    monitor: &'a dyn Monitor,
}

/// Bakes the level at `file`. `capture` needs a renderer, and is called only if the probes' bake is missing or stale.
pub fn update(
    file: &Path,
    sources: &Sources,
    monitor: &dyn Monitor,
    capture: impl FnOnce(&Document) -> Result<ProbeBake, Diagnostic>,
) -> Result<Report, Diagnostic> {
    let ResolvedLevel { document, problems, .. } = ResolvedLevel::load(file, sources)?;
    let baking = Baking { file, level: &document, catalog: &sources.catalog, monitor };
    let has_probes = document.all::<ReflectionProbe>().next().is_some();
    let probe_files = || capture(&document)?.to_files().map_err(|cause| Diagnostic::error(file, cause));
    let probes = baking.update(&bake::PROBES, has_probes, probe_files)?;
    Ok(Report { outcomes: vec![(&bake::PROBES, probes)], warnings: problems })
}

impl Baking<'_> {
    fn update(
        &self,
        kind: &Kind,
        is_needed: bool,
        make: impl FnOnce() -> Result<Files, Diagnostic>,
    ) -> Result<Outcome, Diagnostic> {
        let cause = "only a level of a project can be baked; if it is new there, run `quintet scan`";
        let bake = Bake::of(kind, self.file, self.catalog).ok_or_else(|| Diagnostic::error(self.file, cause))?;
        if !is_needed {
            return self.remove(&bake);
        }
        if let Stored::Fresh(_) = bake.read(self.level) {
            return Ok(Outcome::WasFresh);
        }
        // The stamp comes first, so that an asset that changes meanwhile leaves the bake stale.
        let stamp = Fingerprint::of(self.level, kind.inputs).stamp(self.catalog);
        let files = make()?;
        self.write(&bake, stamp, &files)?;
        Ok(Outcome::Written)
    }

    fn write(&self, bake: &Bake, stamp: String, files: &Files) -> Result<(), Diagnostic> {
        let mut batch = Batch::default();
        let attributes = self.catalog.root().join(bake::FOLDER).join(".gitattributes");
        if !attributes.exists() {
            batch.replace(&attributes, BAKE_ATTRIBUTES.as_bytes())?;
        }
        for (name, bytes) in files {
            batch.replace(&bake.folder.join(name), bytes)?;
        }
        batch.replace(&bake.folder.join(Bake::MANIFEST), &bake.manifest(stamp, files))?;
        self.monitor.commit()?;
        batch.commit()?;
        remove_leftovers(&bake.folder, files);
        Ok(())
    }

    fn remove(&self, bake: &Bake) -> Result<Outcome, Diagnostic> {
        if !bake.exists() {
            return Ok(Outcome::Unneeded);
        }
        self.monitor.commit()?;
        let manifest = bake.folder.join(Bake::MANIFEST);
        std::fs::remove_file(&manifest).map_err(Diagnostic::io(&manifest, "remove"))?;
        remove_leftovers(&bake.folder, &Files::new());
        // Its own folder and the level's, if they are empty.
        for folder in bake.folder.ancestors().take(2) {
            _ = std::fs::remove_dir(folder);
        }
        Ok(Outcome::Removed)
    }
}

/// Removes the files of entities that are gone. One that stays does no harm, as no manifest lists it.
fn remove_leftovers(folder: &Path, current: &Files) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let entity = name.split_once('.').and_then(|(stem, _)| stem.parse().ok()).and_then(RecordId::some);
        if entity.is_some() && !current.contains_key(&name) {
            _ = std::fs::remove_file(entry.path());
        }
    }
}
