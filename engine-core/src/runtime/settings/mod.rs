//! The settings that a whole project shares.

mod build;
mod play_command;
mod ranges;
mod walker;
mod warnings;

use std::collections::BTreeMap;
use std::path::Path;

pub use build::{BuildSettings, BuiltNavigation, BuiltTextures};
pub use play_command::{Placeholder, PlayCommand};
use serde::Deserialize;
pub use walker::{WalkerSettings, WalkerView};

use crate::assets::{Catalog, PROJECT_FILE};
use crate::files::{Disk, FileReader};
use crate::navigation::AgentSettings;
use crate::{Diagnostic, Reflect, json, ron_outline, text};

/// The rows of the form that a build's manifest holds. The others are for the tools.
const FOR_GAMES: [&str; 7] =
    ["player", "walker", "agents", "collision_layers", "exported_colliders", "engine", "copyright"];

/// What `project.ron` holds. Each field that is not skipped is a row of the editors' Project settings.
#[derive(Clone, Debug, PartialEq, Deserialize, Reflect)]
#[serde(default)]
#[non_exhaustive]
pub struct ProjectSettings {
    /// The name of the entity that is played. A level without it gets the walk test's walker.
    pub player: String,
    /// Your own game, which Play then runs in the project's folder, as in: ../game {build} {level} --from {camera}
    #[reflect(label = "Play command")]
    pub play: String,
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
    /// Only for glTF exports, whose lights are scaled to look right in it.
    #[reflect(label = "Engine for glTF")]
    pub engine: Engine,
    /// Written into glTF exports.
    pub copyright: String,
    /// What the editors count frames by, as when a time is typed as 8f. Files hold seconds, so it changes no time.
    #[reflect(range = 1.0..=1000.0, step = 1.0, unit = "fps")]
    pub frame_rate: f32,
    /// What a build holds, and in which formats.
    pub build: BuildSettings,
}

crate::reflect::defaults! {
    ProjectSettings {
        frame_rate: 30.0;
        player, play, actions, axes, walker, agents, collision_layers, exported_colliders, engine, copyright, build
    }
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

    /// What a game needs of them, as a build's manifest holds it.
    pub fn to_json(&self) -> serde_json::Value {
        let all = json::write(&Self::schema(), &self.to_value(), &Catalog::default());
        let mut json: serde_json::Value = FOR_GAMES.into_iter().map(|name| (name, all[name].clone())).collect();
        json["actions"] = self.actions.iter().map(|(name, keys)| (name, keys.clone())).collect();
        let weights = |keys: &BTreeMap<String, f32>| -> serde_json::Value {
            keys.iter().map(|(key, weight)| (key, json::number(*weight))).collect()
        };
        json["axes"] = self.axes.iter().map(|(name, keys)| (name, weights(keys))).collect();
        json
    }

    /// The reverse of [`Self::to_json`]. `file` only names the source in diagnostics.
    pub(super) fn from_json(json: &serde_json::Value, file: &Path) -> Result<Self, Diagnostic> {
        let damaged = |cause: String| Diagnostic::error(file, format!("its settings are damaged: {cause}"));
        let settings = Self::deserialize(json).map_err(|error| damaged(error.to_string()))?;
        match settings.first_misfit() {
            Some((name, cause)) => Err(damaged(format!("`{name}` {cause}"))),
            None => Ok(settings),
        }
    }

    /// The name of the first setting that is out of its range, and why.
    fn first_misfit(&self) -> Option<(String, String)> {
        ranges::first_misfit(Self::schema().fields(), self.to_value().as_fields()?)
    }

    /// As [`Self::read`], from the file's bytes.
    #[doc(hidden)]
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Self, Diagnostic> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        let settings: Self = text::parse_ron(bytes, file)?;
        let Some((name, cause)) = settings.first_misfit() else { return Ok(settings) };
        let line = ron_outline::line_of(&text::decode(bytes, file)?, &name);
        Err(Diagnostic { line, ..Diagnostic::error(file, format!("`{name}` {cause}")) })
    }
}
