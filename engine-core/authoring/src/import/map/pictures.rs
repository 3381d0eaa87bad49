//! Finds the pictures of a map's textures: in the WADs that it names or lies beside, and in folders around it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::assets::AssetKind;
use engine_core::model::link::any_spelling;
use engine_core::{Diagnostic, text};
use quake_formats::map::Map;
use quake_formats::texture::{Palette, Texture};
use quake_formats::wad::Wad;

use crate::import::Role;
use crate::maps::{self, texture_names};
use crate::paths::{name_of, normalized};

/// A game keeps its maps at most this many folders below its own.
const MAX_CLIMB: usize = 3;
/// The most WADs that are read for one map.
const MAX_WADS: usize = 256;
const WAD_FOLDERS: [&str; 4] = ["", "wads", "textures", "gfx"];

pub enum Picture {
    /// From a WAD or a `.wal` file.
    Indexed(Box<Texture>),
    /// The image files of a material, by what each is for. One gives its colour.
    Files(BTreeMap<Role, PathBuf>),
}

/// What a folder holds, by name in lower case.
type Listing = BTreeMap<String, PathBuf>;

pub struct Pictures {
    /// The one to ask first comes first.
    wads: Vec<(PathBuf, Wad)>,
    /// The folders that a texture's name may start from.
    roots: Vec<PathBuf>,
    quake_palette: Palette,
    quake_2_palette: Option<Palette>,
    listings: BTreeMap<PathBuf, Listing>,
    /// The names of those that the map asks for in vain.
    pub missing_wads: Vec<String>,
    pub problems: Vec<Diagnostic>,
}

/// The paths in one of the world's keys.
fn paths_in(map: &Map, key: &str) -> Vec<String> {
    let world = map.entities.iter().find(|entity| entity.class() == "worldspawn");
    let paths = world.and_then(|world| world.get(key)).unwrap_or_default().split(';');
    paths.map(|path| path.trim().replace('\\', "/")).filter(|path| !path.is_empty()).take(MAX_WADS).collect()
}

fn palette_in(bases: &[&Path], paths: &[&str]) -> Option<Palette> {
    let file = bases.iter().find_map(|base| paths.iter().find_map(|path| any_spelling(base, path)))?;
    Palette::read(&text::read_file(&file).ok()?)
}

impl Pictures {
    pub fn around(file: &Path, map: &Map) -> Self {
        let bases: Vec<_> = file.ancestors().skip(1).take(1 + MAX_CLIMB).collect();
        let mut this = Self {
            wads: Vec::new(),
            roots: Vec::new(),
            quake_palette: palette_in(&bases, &["gfx/palette.lmp", "palette.lmp"]).unwrap_or_else(Palette::quake),
            quake_2_palette: palette_in(&bases, &["pics/colormap.pcx", "colormap.pcx"]),
            listings: BTreeMap::new(),
            missing_wads: Vec::new(),
            problems: Vec::new(),
        };
        let Some(&folder) = bases.first() else { return this };
        let title = file.file_stem().unwrap_or_default().to_string_lossy();
        let mut roots = vec![format!("textures/{title}"), "textures".to_owned()];
        roots.extend(paths_in(map, "_tb_textures"));
        for base in &bases {
            let found: Vec<_> = roots.iter().filter_map(|root| this.folder_at(base, root)).collect();
            this.roots.extend(found);
        }
        this.roots.push(folder.to_owned());
        // Of two WADs with one texture, editors and compilers take the later.
        for named in [paths_in(map, "_wad"), paths_in(map, "wad")].concat().iter().rev() {
            this.add_named_wad(named, &bases);
        }
        for inner in WAD_FOLDERS {
            let Some(near) = this.folder_at(folder, inner) else { continue };
            let wads: Vec<_> =
                this.listing(&near).values().filter(|it| maps::has_ending(it, ".wad")).cloned().collect();
            for wad in wads {
                this.add_wad(wad);
            }
        }
        this
    }

    fn add_named_wad(&mut self, named: &str, bases: &[&Path]) {
        let name = name_of(named);
        let as_given = Some(PathBuf::from(named)).filter(|path| path.is_absolute() && path.is_file());
        let from_base = || bases.iter().find_map(|base| any_spelling(base, named));
        let by_name =
            |base: &&Path| WAD_FOLDERS.iter().find_map(|inner| any_spelling(base, &format!("{inner}/{name}")));
        if let Some(file) = as_given.or_else(from_base).or_else(|| bases.iter().find_map(by_name)) {
            return self.add_wad(normalized(&file));
        }
        // A project may keep the pictures that its WAD is built from in a folder of that name.
        match named.rsplit_once('.').and_then(|(stem, _)| self.folder_at(bases[0], stem)) {
            Some(folder) => self.roots.push(folder),
            None => self.missing_wads.insert(0, name.to_owned()),
        }
    }

    fn add_wad(&mut self, file: PathBuf) {
        if self.wads.len() == MAX_WADS || self.wads.iter().any(|(known, _)| *known == file) {
            return;
        }
        match text::read_file(&file).map_err(|problem| problem.message).and_then(Wad::read) {
            Ok(wad) => self.wads.push((file, wad)),
            Err(cause) => self.warn(&file, format!("{cause}, so its textures are left out")),
        }
    }

    fn warn(&mut self, file: &Path, cause: String) {
        let warning = Diagnostic::warning(file, cause);
        if !self.problems.contains(&warning) {
            self.problems.push(warning);
        }
    }

    fn listing(&mut self, folder: &Path) -> &Listing {
        self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            entries.map(|entry| (text::folded(&entry.file_name().to_string_lossy()), entry.path())).collect()
        })
    }

    /// The folder at a relative path, in any letter case.
    fn folder_at(&mut self, base: &Path, path: &str) -> Option<PathBuf> {
        let mut folder = base.to_owned();
        for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
            folder = if part == ".." {
                folder.parent()?.to_owned()
            } else {
                self.listing(&folder).get(&text::folded(part))?.clone()
            };
        }
        folder.is_dir().then_some(folder)
    }

    pub fn find(&mut self, texture: &str) -> Option<Picture> {
        let path = texture_names::key(texture);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let folders: Vec<_> = self.roots.clone().iter().filter_map(|root| self.folder_at(root, folder)).collect();
        // File systems do not take every sign, and each project has its own way round that.
        let spellings = [name.to_owned(), name.replace('#', "star_").replace('+', "plus_"), name.replace('#', "")];
        if let Some(indexed) = self.in_wads(texture) {
            return Some(Picture::Indexed(indexed.into()));
        }
        for folder in &folders {
            if let Some(files) = spellings.iter().find_map(|name| files_of(self.listing(folder), name)) {
                return Some(Picture::Files(files));
            }
        }
        let wal = folders.iter().find_map(|folder| self.listing(folder).get(&format!("{name}.wal")).cloned())?;
        self.read_wal(&wal).map(|indexed| Picture::Indexed(indexed.into()))
    }

    fn in_wads(&mut self, texture: &str) -> Option<Texture> {
        let (file, found) =
            self.wads.iter().find_map(|(file, wad)| Some((file, wad.texture(texture, &self.quake_palette)?)))?;
        let file = file.clone();
        found.map_err(|cause| self.warn(&file, format!("its texture {texture} cannot be read: {cause}"))).ok()
    }

    fn read_wal(&mut self, file: &Path) -> Option<Texture> {
        let Some(palette) = &self.quake_2_palette else {
            let folder = file.parent().unwrap_or(file);
            self.warn(folder, "its .wal files need the game's pics/colormap.pcx for their colours".to_owned());
            return None;
        };
        let bytes = text::read_file(file).map_err(|problem| problem.message);
        bytes.and_then(|bytes| Texture::from_wal(&bytes, palette)).map_err(|cause| self.warn(file, cause)).ok()
    }
}

/// The image called `name`, and those beside it that are named for their use, such as `name_normal`.
fn files_of(listing: &Listing, name: &str) -> Option<BTreeMap<Role, PathBuf>> {
    let namesakes = listing.range(name.to_owned()..).take_while(|(other, _)| other.starts_with(name));
    let mut files = BTreeMap::new();
    let mut plain = None;
    for (other, file) in namesakes.filter(|(other, _)| AssetKind::of(other) == Some(AssetKind::Texture)) {
        // `wall_d` and `wall_e` beside `wall` are more walls, and not its maps.
        let is_spelt_out = AssetKind::title(other).len() > name.len() + "_d".len();
        if AssetKind::title(other) == name {
            plain = Some(file.clone());
        } else if let Some((role, set)) = Role::of(other)
            && set == name
            && role != Role::Unused
            && (is_spelt_out || matches!(role, Role::Color | Role::Normal))
        {
            files.insert(role, file.clone());
        }
    }
    files.extend(plain.map(|file| (Role::Color, file)));
    files.contains_key(&Role::Color).then_some(files)
}
