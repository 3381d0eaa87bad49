//! The settings that a whole project shares.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::key_names::is_key;
use crate::assets::PROJECT_FILE;
use crate::files::{Disk, FileReader};
use crate::{Diagnostic, text};

/// What `project.ron` holds.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ProjectSettings {
    /// The name of the entity that the player moves to where a designer plays from.
    pub player: String,
    /// The keys and buttons of each action.
    pub actions: BTreeMap<String, Vec<String>>,
    /// For each axis, what each key or motion adds to it.
    pub axes: BTreeMap<String, BTreeMap<String, f32>>,
    /// What glTF exports are for.
    pub engine: Engine,
    /// For glTF exports.
    pub copyright: String,
}

/// Engines read the same light intensity as very different brightnesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Engine {
    /// Lights are scaled to look right after Blender's import.
    #[default]
    Blender,
    /// Lights are scaled for Bevy's default exposure.
    Bevy,
    /// Lights are scaled to Godot's energy.
    Godot,
    /// One that shows lux and candela with no exposure, as Quintet and three.js do.
    Other,
}

impl ProjectSettings {
    /// Reads the file in the folder `root`. An empty one gives the defaults.
    pub fn read(root: &Path) -> Result<Self, Diagnostic> {
        Self::read_from(&Disk, root)
    }

    pub(super) fn read_from(files: &dyn FileReader, root: &Path) -> Result<Self, Diagnostic> {
        let file = root.join(PROJECT_FILE);
        if files.is_empty_file(&file) { Ok(Self::default()) } else { text::read_ron_from(files, &file) }
    }

    /// One for each binding that names no key, button or motion.
    pub fn warnings(&self, root: &Path) -> Vec<Diagnostic> {
        self.warnings_from(&Disk, root)
    }

    pub(super) fn warnings_from(&self, files: &dyn FileReader, root: &Path) -> Vec<Diagnostic> {
        let file = root.join(PROJECT_FILE);
        let bound = self.actions.values().flatten().chain(self.axes.values().flat_map(BTreeMap::keys));
        let warning = |key: &String| {
            let bytes = files.read(&file).unwrap_or_default();
            let text = text::decode(&bytes, &file).unwrap_or_default();
            let line = text.lines().position(|line| line.contains(&format!("\"{key}\""))).map(|at| at + 1);
            let cause =
                format!("no key is named \"{key}\"; names are like W, 1, Space, ShiftLeft, ArrowUp and MouseLeft");
            Diagnostic { line, ..Diagnostic::warning(&file, cause) }
        };
        bound.filter(|key| !is_key(key)).map(warning).collect()
    }
}
