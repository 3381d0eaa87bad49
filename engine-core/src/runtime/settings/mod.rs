//! The settings that a whole project shares.

mod ranges;
mod walker;
mod warnings;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
pub use walker::{WalkerSettings, WalkerView};

use crate::assets::PROJECT_FILE;
use crate::files::{Disk, FileReader};
use crate::navigation::AgentSettings;
use crate::{Diagnostic, Reflect, ron_outline, text};

/// What `project.ron` holds. Each field that is not skipped is a row of the editors' Project settings.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Reflect)]
#[serde(default)]
#[non_exhaustive]
pub struct ProjectSettings {
    /// The name of the entity that is played. A level without it gets the walk test's walker.
    pub player: String,
    /// The keys and buttons of each action.
    #[reflect(skip)]
    pub actions: BTreeMap<String, Vec<String>>,
    /// For each axis, what each key or motion adds to it.
    #[reflect(skip)]
    pub axes: BTreeMap<String, BTreeMap<String, f32>>,
    /// The size and pace of the player.
    pub walker: WalkerSettings,
    /// Those who find their way by navigation meshes, besides the walker. The first is used where none is named.
    pub agents: Vec<AgentSettings>,
    /// The layers that colliders can be in, besides "Default".
    pub collision_layers: Vec<String>,
    /// Which colliders go into glTF and JSON.
    pub exported_colliders: ExportedColliders,
    /// What glTF exports are for.
    pub engine: Engine,
    /// Written into glTF exports.
    pub copyright: String,
}

/// Which of a level's colliders an export holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Reflect)]
#[non_exhaustive]
pub enum ExportedColliders {
    /// All that the walker meets.
    #[default]
    All,
    /// All but those of meshes that nobody has given a shape.
    Chosen,
    /// None. A `Collider` is still written as any other component is.
    None,
}

/// Engines read the same light intensity as very different brightnesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Reflect)]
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
        let bytes = if files.is_empty_file(&file) { Vec::new() } else { text::read_file_from(files, &file)? };
        Self::parse(&bytes, &file)
    }

    /// As [`Self::read`], from the file's bytes.
    #[doc(hidden)]
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Self, Diagnostic> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        let settings: Self = text::parse_ron(bytes, file)?;
        let values = settings.to_value().as_fields().cloned().unwrap_or_default();
        let Some((name, cause)) = ranges::first_misfit(Self::schema().fields(), &values) else { return Ok(settings) };
        let line = ron_outline::line_of(&text::decode(bytes, file)?, &name);
        Err(Diagnostic { line, ..Diagnostic::error(file, format!("`{name}` {cause}")) })
    }
}
