//! What is remembered per user. None of it is work, so a missing or damaged file just means the defaults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::{safe_write, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Services;
use crate::Layout;

const MAX_RECENT: usize = 12;

#[derive(Clone, Debug)]
pub struct Home {
    pub config: PathBuf,
    pub data: PathBuf,
    pub logs: PathBuf,
    pub build_caches: Option<PathBuf>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prefs {
    pub is_light: bool,
    pub zoom: f32,
    pub window: Option<[f32; 2]>,
    pub recent: Vec<PathBuf>,
    pub layout: Option<Layout>,
    /// Editors' and panels' own settings, as RON.
    settings: BTreeMap<String, String>,
}

impl Default for Prefs {
    fn default() -> Self {
        Self { is_light: false, zoom: 1.0, window: None, recent: Vec::new(), layout: None, settings: BTreeMap::new() }
    }
}

impl Prefs {
    pub fn add_recent(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}

impl Home {
    pub fn of_user() -> Self {
        let ours = |folder: Option<PathBuf>| folder.unwrap_or_else(std::env::temp_dir).join("quintet");
        Self {
            config: ours(dirs::config_dir()),
            data: ours(dirs::data_local_dir()),
            logs: logging::user_folder(),
            build_caches: authoring::build::user_caches(),
        }
    }

    /// One for all the editors.
    pub fn key_file(&self) -> PathBuf {
        self.config.join("keys.txt")
    }

    fn prefs_file(&self, program: &str) -> PathBuf {
        self.config.join(program).with_extension("ron")
    }

    pub fn prefs(&self, program: &str) -> Prefs {
        let prefs: Prefs = text::read_ron(&self.prefs_file(program)).unwrap_or_default();
        Prefs { zoom: if (0.5..=3.0).contains(&prefs.zoom) { prefs.zoom } else { 1.0 }, ..prefs }
    }

    pub fn save_prefs(&self, program: &str, prefs: &Prefs) {
        store(&self.prefs_file(program), prefs);
    }
}

pub fn store(path: &Path, value: &impl Serialize) {
    if let Ok(text) = ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::new())
        && std::fs::read_to_string(path).ok().as_ref() != Some(&text)
    {
        _ = safe_write::replace(path, text.as_bytes());
    }
}

impl<W> Services<W> {
    /// A setting of this user's, for every document.
    pub fn setting<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        self.prefs.settings.get(name).and_then(|text| ron::from_str(text).ok()).unwrap_or_default()
    }

    pub fn set_setting(&mut self, name: &str, value: &impl Serialize) {
        if let Ok(text) = ron::to_string(value) {
            self.prefs.settings.insert(name.to_owned(), text);
        }
    }
}
