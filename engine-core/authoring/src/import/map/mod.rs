//! Imports a `.map` file as a level, with a material for each of its textures.

mod definitions;
mod materials;
mod pictures;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{AssetKind, Catalog};
use engine_core::declared::{self, Declarations};
use engine_core::document::{Document, Format};
use engine_core::{Diagnostic, level, text};
use quake_formats::map;

use self::materials::MaterialPlanner;
use self::pictures::Pictures;
use super::Plan;
use crate::maps::to_level::{self, Settings};
use crate::maps::{self, Units};
use crate::project::Index;

/// A map that waits until the rest is planned, since it may use the components and textures among that.
#[derive(Clone, Debug)]
pub(super) struct WaitingMap {
    file: PathBuf,
    /// The level that it becomes.
    target: PathBuf,
}

impl Plan {
    /// Plans a map or an FGD file. Returns where it goes. For a map that is no asset's path, as its level comes later.
    pub(super) fn add_map_file(&mut self, file: &Path, target: &Path) -> Result<PathBuf, Diagnostic> {
        if maps::has_ending(file, ".fgd") {
            return self.add_definitions(file, &target.with_extension("components.ron"));
        }
        self.maps.push(WaitingMap { file: file.to_owned(), target: target.with_extension("level.ron") });
        Ok(target.to_owned())
    }

    /// Whether a map is among the sources.
    pub fn has_maps(&self) -> bool {
        !self.maps.is_empty()
    }

    pub(super) fn add_waiting_maps(&mut self, units: Units, index: &Index) {
        if self.maps.is_empty() {
            return;
        }
        let format = self.level_format(&index.catalog);
        for waiting in self.maps.clone() {
            match self.add_map(&waiting, &format, units, index) {
                Ok(()) => self.assets.push(waiting.target),
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    /// With the components that the project declares, and those that arrive with this import.
    fn level_format(&self, catalog: &Catalog) -> Arc<Format> {
        let declares = |target: &&PathBuf| AssetKind::of(target) == Some(AssetKind::Components);
        let mut format = Format::clone(&level::format_in(catalog));
        for target in self.copies.keys().filter(declares) {
            let bytes = self.copies[target].bytes();
            if let Ok(loaded) = bytes.and_then(|bytes| Document::parse(&bytes, target, &declared::format())) {
                format = Declarations::new(&loaded.document, target).added_to(format);
            }
        }
        Arc::new(format)
    }

    fn add_map(
        &mut self,
        waiting: &WaitingMap,
        format: &Arc<Format>,
        units: Units,
        index: &Index,
    ) -> Result<(), Diagnostic> {
        let WaitingMap { file, target } = waiting;
        if let Some(other) = self.copies.get(target).filter(|other| other.source != *file) {
            return Err(Diagnostic::error(
                file,
                format!("it would land on the same name as {}", other.source.display()),
            ));
        }
        let map = map::read(&text::read_file(file)?).map_err(|problem| maps::error_in(file, problem))?;
        let mut pictures = Pictures::around(file, &map);
        let folder = target.parent().unwrap_or(target);
        let mut planner = MaterialPlanner::new(self, &mut pictures, file, folder, index);
        let seed = file.file_stem().unwrap_or_default().to_string_lossy();
        let settings = Settings { format, units, seed: &seed, is_fragment: false };
        let (mut level, warnings) =
            to_level::convert(&map, &settings, &mut |name, finish| planner.material(name, finish));
        let missing = std::mem::take(&mut planner.missing);
        level.asset_paths = planner.paths;
        self.problems.extend(maps::warnings_in(file, warnings));
        self.problems.append(&mut pictures.problems);
        self.problems.extend(missing_textures(file, &missing, &pictures.missing_wads));
        self.copy(file, target, Some(level.to_ron().into_bytes()))
    }
}

fn missing_textures(file: &Path, textures: &BTreeSet<String>, wads: &[String]) -> Option<Diagnostic> {
    if textures.is_empty() {
        return None;
    }
    let count = text::counted(textures.len(), "missing texture");
    let mut cause = format!("a placeholder stands in for {count}: {}", text::listed(textures));
    if !wads.is_empty() {
        cause += &format!("; put {} beside the map, and import it again", text::listed(wads));
    }
    Some(Diagnostic::warning(file, cause))
}
