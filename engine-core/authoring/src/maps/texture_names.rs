//! Between the names of a map's textures and the paths of assets.

use engine_core::assets::{AssetKind, Catalog, Entry};
use engine_core::text::folded;
use rustc_hash::FxHashMap;

/// Where an import puts the materials of a map.
pub const MATERIALS: &str = "materials";
/// Where it puts their pictures.
pub const TEXTURES: &str = "textures";

/// A relative path for a texture's files, without an ending. It is safe on any file system, and never leads upward.
pub fn path_for(texture: &str) -> String {
    const MAX_PARTS: usize = 8;
    const MAX_LETTERS: usize = 50;
    let safe_letter = |letter: char| match letter {
        // Quake's engines spell it so in file names.
        '*' => '#',
        _ if letter.is_control() || ":?\"<>|/\\".contains(letter) => '_',
        _ => letter,
    };
    let safe_part = |part: &str| {
        let safe: String = part.chars().take(MAX_LETTERS).map(safe_letter).collect();
        let trimmed = safe.trim_matches(['.', ' ']);
        if trimmed.is_empty() { "_".to_owned() } else { trimmed.to_owned() }
    };
    let inner = texture.strip_prefix("textures/").unwrap_or(texture);
    inner.splitn(MAX_PARTS, ['/', '\\']).map(safe_part).collect::<Vec<_>>().join("/")
}

/// What a map calls a material or a texture: its path below a `materials` or `textures` folder, or else its title.
pub fn name_of(path: &str) -> String {
    let mut folders: Vec<_> = path.split('/').collect();
    folders.pop();
    let top = folders.iter().rposition(|folder| [MATERIALS, TEXTURES].contains(folder));
    let mut parts = folders.split_off(top.map_or(folders.len(), |top| top + 1));
    let title = AssetKind::title(path);
    let title = title.strip_prefix('#').map_or(title.to_owned(), |rest| format!("*{rest}"));
    parts.push(&title);
    parts.join("/")
}

/// A project's materials and textures, by what a map would call them.
pub struct NamedAssets<'a>(FxHashMap<(AssetKind, String), &'a Entry>);

impl<'a> NamedAssets<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let is_named = |entry: &&Entry| matches!(entry.kind, AssetKind::Material | AssetKind::Texture);
        let mut entries: Vec<_> = catalog.entries().filter(is_named).collect();
        // Of several with one name, that with the shortest path counts.
        entries.sort_by_key(|entry| (entry.path.len(), &entry.path));
        let keyed = entries.into_iter().rev().map(|entry| ((entry.kind, key(&name_of(&entry.path))), entry));
        Self(keyed.collect())
    }

    pub fn get(&self, kind: AssetKind, texture: &str) -> Option<&'a Entry> {
        self.0.get(&(kind, key(texture))).copied()
    }
}

/// The same for all the names that share their files.
pub fn key(texture: &str) -> String {
    folded(&path_for(texture))
}
