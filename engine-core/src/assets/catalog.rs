//! Which asset is where, read from the handles that lie beside them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::last_good::LastGood;
use super::{AssetId, AssetKind, AssetRef, Found, HandleFile, handle_path};
use crate::built::{BuiltAsset, BuiltFolder, Manifest};
use crate::files::{Disk, FileReader};
use crate::{Diagnostic, text};

/// The file that marks a project's root.
pub const PROJECT_FILE: &str = "project.ron";

/// The project that `path` lies in, as an absolute path. What a project links to lies in it, if reached by the link.
pub fn find_root(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    // Above a `..`, the path as written says nothing of where it leads.
    let mut as_written = absolute.ancestors().take_while(|folder| !folder.ends_with(".."));
    if let Some(root) = as_written.find(|folder| folder.join(PROJECT_FILE).is_file()) {
        return root.canonicalize().ok();
    }
    let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    existing.ancestors().find(|folder| folder.join(PROJECT_FILE).is_file()).map(Path::to_owned)
}

/// One asset in a [`Catalog`].
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The id in its handle.
    pub id: AssetId,
    /// From the project's root, with forward slashes.
    pub path: String,
    /// What its file's name says that it is.
    pub kind: AssetKind,
}

/// A project's assets, by id and by path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    root: PathBuf,
    by_path: Arc<BTreeMap<String, Entry>>,
    paths: Arc<FxHashMap<AssetId, String>>,
    /// For an id that no asset has, the path of the asset that is used in its place.
    stand_ins: FxHashMap<AssetId, String>,
    /// Each second way into a folder, and the path under which that folder is listed.
    second_ways: Vec<(PathBuf, PathBuf)>,
    reader: Reader,
    tracing: Tracing,
    /// Set for a build. It is the reader too.
    built: Option<Arc<BuiltFolder>>,
    /// Set for the project of a running game.
    last_good: Option<LastGood>,
}

/// Hears of all that is asked of a catalog, and so learns what a result was made from.
#[doc(hidden)]
pub trait Tracer: FileReader {
    /// An asset was looked for by its id.
    fn note_id(&self, id: AssetId);
    /// An asset was looked for by its path.
    fn note_path(&self, path: &str);
}

/// It makes no difference to what a catalog holds.
#[derive(Clone, Default)]
struct Tracing(Option<Arc<dyn Tracer>>);

impl PartialEq for Tracing {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Tracing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Traced" } else { "Untraced" })
    }
}

/// A game's own reader, or none for the disk.
#[derive(Clone, Default)]
struct Reader(Option<Arc<dyn FileReader>>);

impl PartialEq for Reader {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(own), Some(other)) => Arc::ptr_eq(own, other),
            (own, other) => own.is_none() && other.is_none(),
        }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Custom" } else { "Disk" })
    }
}

/// Picks assets by their paths from the root.
type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// An asset's file that has a handle.
struct Handled {
    kind: AssetKind,
    path: String,
    id: Result<AssetId, Diagnostic>,
    /// It is no longer at the path in its handle.
    has_moved: bool,
}

impl Catalog {
    /// A catalog with no assets, which reads from the disk.
    pub fn empty(root: PathBuf) -> Self {
        Self { root, ..Self::default() }
    }

    /// Lists the assets under `root` that have a handle. Writes nothing.
    pub fn read(root: &Path) -> (Self, Vec<Diagnostic>) {
        Self::read_some(root, |_| true)
    }

    /// As [`Self::read`], but it may leave out the assets whose paths are not `wanted`, and so reads fewer handles.
    #[doc(hidden)]
    pub fn read_some(root: &Path, wanted: impl Fn(&str) -> bool + Sync) -> (Self, Vec<Diagnostic>) {
        Self::empty(root.to_owned()).filled(&wanted)
    }

    /// As [`Self::read`], through any reader. All that is loaded with this catalog is then read through that too.
    pub fn read_from(files: Arc<dyn FileReader>, root: &Path) -> (Self, Vec<Diagnostic>) {
        Self { reader: Reader(Some(files)), ..Self::empty(root.to_owned()) }.filled(&|_| true)
    }

    /// The same assets, read through `tracer`. It costs little, however many there are.
    #[doc(hidden)]
    #[must_use]
    pub fn traced(&self, tracer: Arc<dyn Tracer>) -> Self {
        Self { reader: Reader(Some(tracer.clone())), tracing: Tracing(Some(tracer)), ..self.clone() }
    }

    /// The assets of the build in the folder `root`. They have the paths that they have in their project.
    pub fn of_build(manifest: Manifest, files: Arc<dyn FileReader>, root: &Path) -> Self {
        let mut catalog = Self::empty(root.to_owned());
        for BuiltAsset { id, kind, source, .. } in &manifest.assets {
            catalog.insert(Entry { id: *id, path: source.clone(), kind: *kind });
        }
        let folder = Arc::new(BuiltFolder::new(manifest, files, root));
        Self { reader: Reader(Some(folder.clone())), built: Some(folder), ..catalog }
    }

    /// What a build holds. `None` for a project.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.built.as_ref().map(|folder| &folder.manifest)
    }

    pub(crate) fn built_folder(&self) -> Option<&BuiltFolder> {
        self.built.as_deref()
    }

    /// In a build, the asset that [`Self::file`] gives this path for.
    pub(crate) fn built_asset(&self, path: &Path) -> Option<&BuiltAsset> {
        self.built.as_ref()?.asset(path)
    }

    /// The file that holds the asset that [`Self::file`] gives this path for. Only in a build is that another.
    pub fn stored_file(&self, path: &Path) -> PathBuf {
        self.built_asset(path).map_or_else(|| path.to_owned(), |asset| self.root.join(&asset.path))
    }

    /// From now on, what is loaded with it makes do with the last good version of a file that breaks.
    pub(crate) fn keeping_last_good(self) -> Self {
        Self { last_good: Some(LastGood::default()), ..self }
    }

    pub(crate) fn last_good(&self) -> Option<&LastGood> {
        self.last_good.as_ref()
    }

    /// If last good versions are kept: those, and the id of the asset at `file`.
    pub(crate) fn last_good_at(&self, file: &Path) -> Option<(&LastGood, AssetId)> {
        Some((self.last_good()?, self.at(&self.relative(file)?)?.id))
    }

    /// The same project, listed again through the same reader.
    ///
    /// An asset stays listed until both its file and its handle are gone. Git and many editors remove a file just
    /// before they write it.
    pub(crate) fn read_again(&self) -> (Self, Vec<Diagnostic>) {
        let empty = Self::empty(self.root.clone());
        let empty = Self { reader: self.reader.clone(), last_good: self.last_good.clone(), ..empty };
        let (mut catalog, mut problems) = empty.filled(&|_| true);
        for entry in self.entries() {
            if catalog.has(entry.id) || catalog.at(&entry.path).is_some() {
                continue;
            }
            let file = self.root.join(&entry.path);
            let has_handle = self.files().exists(&handle_path(&file));
            if has_handle {
                catalog.insert(entry.clone());
            } else if self.files().exists(&file) {
                problems.push(Diagnostic::warning(file, "its handle is missing; run `quintet scan`"));
                catalog.insert(entry.clone());
            }
        }
        (catalog, problems)
    }

    /// What its assets are read through.
    pub fn files(&self) -> &dyn FileReader {
        self.reader.0.as_deref().unwrap_or(&Disk)
    }

    /// `None` for a file that is no asset, is not wanted or has no handle.
    fn read_handle(&self, file: &Path, wanted: Wanted) -> Option<Handled> {
        let kind = AssetKind::of(file)?;
        let path = self.relative(file).filter(|path| wanted(path))?;
        let handle_file = handle_path(file);
        let handle = text::read_ron_from::<HandleFile>(self.files(), &handle_file);
        if handle.is_err() && !self.files().exists(&handle_file) {
            return None;
        }
        let has_moved = handle.as_ref().is_ok_and(|handle| handle.path != path);
        Some(Handled { kind, path, id: handle.map(|handle| handle.id), has_moved })
    }

    /// Walks the root and adds each asset that has a handle.
    fn filled(mut self, wanted: Wanted) -> (Self, Vec<Diagnostic>) {
        let listing = self.files().walk(&self.root);
        self.second_ways = listing.second_ways;
        let read = |wanted: Wanted| -> Vec<_> {
            listing.files.par_iter().filter_map(|file| self.read_handle(file, wanted)).collect()
        };
        // Of two assets with one id, the original is the one still at the path in its handle.
        let mut found = read(wanted);
        if found.iter().any(|asset| asset.has_moved) {
            found = read(&|_| true);
        }
        found.sort_by_key(|asset| asset.has_moved || asset.id.is_err());
        let mut problems = Vec::new();
        for Handled { kind, path, id, .. } in found {
            match id {
                Ok(id) => match self.entry(id) {
                    None => self.insert(Entry { id, path, kind }),
                    Some(first) => {
                        let cause = format!("it has the same id as {}", first.path);
                        problems.push(Diagnostic::error(self.root.join(path), cause));
                    }
                },
                Err(problem) => problems.push(problem),
            }
        }
        (self, problems)
    }

    /// Lists one more asset. No file is read or written.
    pub fn insert(&mut self, entry: Entry) {
        Arc::make_mut(&mut self.paths).insert(entry.id, entry.path.clone());
        Arc::make_mut(&mut self.by_path).insert(entry.path.clone(), entry);
    }

    /// If a walk found a second way into a folder, [`Self::relative`] follows it from now on.
    #[doc(hidden)]
    pub fn note_second_way(&mut self, found: &Found) {
        if let Some(listed) = &found.listed_at {
            self.second_ways.push((found.entry.path().to_owned(), listed.clone()));
        }
    }

    /// Has the asset at `path` answer to an id that no asset has.
    #[doc(hidden)]
    pub fn add_stand_in(&mut self, lost: AssetId, path: String) {
        self.stand_ins.insert(lost, path);
    }

    /// Each id that no asset has but one answers to, with that asset's path.
    #[doc(hidden)]
    pub fn stand_ins(&self) -> impl Iterator<Item = (AssetId, &String)> {
        self.stand_ins.iter().map(|(id, path)| (*id, path))
    }

    fn note_id(&self, id: AssetId) {
        if let Some(tracer) = &self.tracing.0 {
            tracer.note_id(id);
        }
    }

    /// Whether an asset has this id as its own.
    pub fn has(&self, id: AssetId) -> bool {
        self.note_id(id);
        self.paths.contains_key(&id)
    }

    /// The project's folder, which every entry's path starts from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The asset that has this id, or else the one that stands in for it.
    pub fn entry(&self, id: AssetId) -> Option<&Entry> {
        self.note_id(id);
        self.by_path.get(self.paths.get(&id).or_else(|| self.stand_ins.get(&id))?)
    }

    /// A model's material counts as a material, and its clip as a clip. `None` for what is missing.
    pub fn kind_of(&self, asset: &AssetRef) -> Option<AssetKind> {
        match (self.entry(asset.id)?.kind, asset.split_part()) {
            (_, Some(("material", _))) => Some(AssetKind::Material),
            (_, Some(("clip", _))) => Some(AssetKind::Clip),
            (kind, _) => Some(kind),
        }
    }

    /// A reference as its path from the root, with `#` and its part if it has one.
    pub fn path_of(&self, asset: &AssetRef) -> Option<String> {
        let path = &self.entry(asset.id)?.path;
        match &asset.part {
            Some(part) => Some(format!("{path}#{part}")),
            None => Some(path.clone()),
        }
    }

    /// The asset at a path from the root.
    pub fn at(&self, path: &str) -> Option<&Entry> {
        if let Some(tracer) = &self.tracing.0 {
            tracer.note_path(path);
        }
        self.by_path.get(path)
    }

    /// Every asset, in path order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.by_path.values()
    }

    /// The path to load an asset by: the root, and its entry's path. To read it, see [`Self::stored_file`].
    pub fn file(&self, id: AssetId) -> Option<PathBuf> {
        self.entry(id).map(|entry| self.root.join(&entry.path))
    }

    /// `file` from the root, with forward slashes; `None` if it is outside the project.
    pub fn relative(&self, file: &Path) -> Option<String> {
        let listed = self.second_ways.iter().find_map(|(link, listed)| {
            let inside = file.strip_prefix(link).ok()?;
            // The link itself keeps its own path.
            if inside == "" { None } else { Some(listed.join(inside)) }
        });
        let file = listed.as_deref().unwrap_or(file);
        let parts: Option<Vec<&str>> = file.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/"))
    }
}
