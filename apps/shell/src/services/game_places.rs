//! Where this user's game takes a project's build and its generated code from. All editors share it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::text;
use serde::{Deserialize, Serialize};

use super::prefs;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GamePlaces {
    pub build_folder: Option<PathBuf>,
    /// By the name of the language.
    pub code_files: BTreeMap<String, PathBuf>,
}

/// The file of one project. It is read afresh each time, since another editor may have changed it.
pub struct GamePlacesFile(PathBuf);

impl GamePlacesFile {
    pub fn new(user_data: &Path, project: &Path) -> Self {
        let hash = text::content_hash(project.as_os_str().as_encoded_bytes());
        Self(user_data.join(format!("game-places/{hash:016x}.ron")))
    }

    pub fn read(&self) -> GamePlaces {
        text::read_ron(&self.0).unwrap_or_default()
    }

    pub fn change(&self, change: impl FnOnce(&mut GamePlaces)) {
        let mut places = self.read();
        change(&mut places);
        prefs::store(&self.0, &places);
    }
}
