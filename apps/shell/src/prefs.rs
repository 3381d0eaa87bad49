//! What is remembered per user. None of it is work, so a missing or damaged file just means the defaults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::{safe_write, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Layout, Workspace};

const MAX_RECENT: usize = 12;

#[derive(Clone, Debug)]
pub struct Home {
    pub config: PathBuf,
    pub data: PathBuf,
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
        Self { config: ours(dirs::config_dir()), data: ours(dirs::data_local_dir()) }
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

fn store(path: &Path, value: &impl Serialize) {
    if let Ok(text) = ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::new())
        && std::fs::read_to_string(path).ok().as_ref() != Some(&text)
    {
        _ = safe_write::replace(path, text.as_bytes());
    }
}

impl Workspace {
    /// A setting of this user's, for every document.
    pub fn setting<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        self.prefs.settings.get(name).and_then(|text| ron::from_str(text).ok()).unwrap_or_default()
    }

    pub fn set_setting(&mut self, name: &str, value: &impl Serialize) {
        self.prefs.settings.extend(ron::to_string(value).ok().map(|text| (name.to_owned(), text)));
    }

    fn view_file(&self) -> Option<PathBuf> {
        let hash = text::content_hash(self.document.path()?.as_os_str().as_encoded_bytes());
        Some(self.home.data.join(format!("views/{hash:016x}.ron")))
    }

    /// How this user last looked at this document.
    pub fn recall_view<T: DeserializeOwned>(&self) -> Option<T> {
        text::read_ron(&self.view_file()?).ok()
    }

    pub fn remember_view(&self, view: &impl Serialize) {
        self.view_file().iter().for_each(|path| store(path, view));
    }
}
