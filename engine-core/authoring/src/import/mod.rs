//! Copies files into a project with everything they refer to.
//!
//! A plan is made first, so that nothing is written until clashes with existing files are settled.

mod bmfont;
mod extraction;
mod level;
mod level_colliders;
mod map;
mod materials;
mod run;
mod texture_set;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine_core::assets::{self, AssetId, AssetKind, Catalog, Load, PROJECT_FILE, Sources};
use engine_core::document::Document;
use engine_core::image::Image;
use engine_core::model::Model;
use engine_core::{Diagnostic, Severity, text};

pub use self::extraction::extract_materials;
pub use self::level::level_from_model;
pub use self::materials::materials_from_textures;
pub use self::texture_set::Role;
use crate::gltf_links::relinked;
pub use crate::gltf_links::{glb, uri_of};
use crate::kinds::{self, Importer};
use crate::maps::{self, Units};
use crate::outputs::{Cancelled, Monitor, Phase};
use crate::paths::{normalized, refuse_built_place};
use crate::project::{self, Index};

/// What to do where a different file is already in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnClash {
    Replace,
    KeepExisting,
}

#[derive(Clone, Debug, Default)]
struct Copy {
    source: PathBuf,
    /// In place of the source's bytes: a model whose links had to change, or a document that is made from the source.
    relinked: Option<Vec<u8>>,
    is_clash: bool,
    /// A placeholder that an earlier import left in its place, and that goes without asking.
    supersedes: Option<Vec<u8>>,
    /// The id that another file of the plan knows it by.
    id: Option<AssetId>,
    /// A new id comes from its path, so that two branches that each import it agree.
    has_id_by_path: bool,
    /// Where each file that a model names will be.
    links: BTreeMap<String, PathBuf>,
}

/// The assets that a file of another project refers to by their ids.
#[derive(Clone, Debug)]
struct UsedAssets {
    ids: BTreeSet<AssetId>,
    /// Of that project.
    root: PathBuf,
    /// The folder that stands for `root` here.
    to: PathBuf,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    copies: BTreeMap<PathBuf, Copy>,
    /// Where a texture with each hash is or will be.
    textures: BTreeMap<u64, PathBuf>,
    /// Sources that are not copied, since the project has the same texture already.
    shared: BTreeMap<PathBuf, PathBuf>,
    maps: Vec<map::WaitingMap>,
    /// They wait until all that was asked for has its place, so that none comes twice.
    used: Vec<UsedAssets>,
    /// Where the assets that were asked for will be, without what they merely need.
    pub assets: Vec<PathBuf>,
    /// An error means that one source is left out. The others can still be imported.
    pub problems: Vec<Diagnostic>,
}

impl Copy {
    fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let read = || std::fs::read(&self.source).map_err(Diagnostic::io(&self.source, "read"));
        self.relinked.clone().map_or_else(read, Ok)
    }
}

/// Whether a file is no asset, but becomes one when it is imported.
pub fn is_converted(file: &Path) -> bool {
    engine_core::font::bmfont::claims(file) || maps::claims(file)
}

/// Why a file that a model names cannot come along.
fn fault_of_needed(file: &Path, is_texture: bool) -> Option<String> {
    if !file.is_file() {
        return Some("is missing".to_owned());
    }
    if is_texture {
        let size = text::read_file(file).map_err(|problem| problem.message).and_then(|bytes| Image::size_of(&bytes));
        return size.err().map(|cause| format!("cannot be read: {cause}"));
    }
    let is_known = engine_core::model::link::is_buffer_or_library(file);
    (!is_known).then(|| "is not a buffer, an MTL file or an image that Quintet reads".to_owned())
}

impl Plan {
    /// Reads and checks `sources`. `into` is an absolute folder in the project. A source folder keeps its name.
    pub fn new(sources: &[PathBuf], into: &Path, index: &Index) -> Self {
        Self::monitored(sources, into, Units::default(), index, &|_| ()).unwrap_or_default()
    }

    /// As [`Self::new`], unless `monitor` cancels it. `units` is the scale of any maps.
    pub fn monitored(
        sources: &[PathBuf],
        into: &Path,
        units: Units,
        index: &Index,
        monitor: &dyn Monitor,
    ) -> Result<Self, Cancelled> {
        if let Err(problem) = refuse_built_place(into) {
            return Ok(Self { problems: vec![problem], ..Self::default() });
        }
        let textures = index.catalog.entries().filter(|entry| entry.kind == AssetKind::Texture);
        let textures =
            textures.filter_map(|entry| Some((index.hash_of(&entry.path)?, index.file(&entry.path)))).collect();
        let mut plan = Self { textures, ..Self::default() };
        for (number, source) in sources.iter().enumerate() {
            let share = |done: usize| done as f32 / sources.len() as f32;
            let phase = Phase { from: share(number), to: share(number + 1) };
            monitor.advance(phase.from)?;
            let source = project::resolved(source);
            let base = source.parent().unwrap_or(&source);
            if source.is_dir() {
                let is_bookkeeping =
                    |file: &PathBuf| file.ends_with(PROJECT_FILE) || file.extension() == Some("handle".as_ref());
                let mut files: Vec<_> = assets::files_under(&source).filter(|file| !is_bookkeeping(file)).collect();
                // Models first: they decide which textures are shared.
                files.sort_by_key(|file| AssetKind::of(file) != Some(AssetKind::Model));
                for (done, file) in files.iter().enumerate() {
                    monitor.advance(phase.share(done, files.len()))?;
                    plan.add_wanted(file, &source, &into.join(source.strip_prefix(base).unwrap_or(&source)));
                }
            } else if source.exists() && AssetKind::of(&source).is_none() && !is_converted(&source) {
                plan.problems.push(Diagnostic::error(&source, "this kind of file cannot be imported"));
            } else {
                plan.add_wanted(&source, base, into);
            }
        }
        plan.add_used_assets(index);
        plan.add_waiting_maps(units, index);
        Ok(plan)
    }

    fn add_wanted(&mut self, file: &Path, from: &Path, to: &Path) {
        match self.add(file, from, to) {
            Ok(target) if AssetKind::of(&target).is_some() => self.assets.push(target),
            Ok(_) => {}
            Err(problem) => self.problems.push(problem),
        }
    }

    /// Plans `file`, which lies under `from`, for the same place under `to`.
    fn add(&mut self, file: &Path, from: &Path, to: &Path) -> Result<PathBuf, Diagnostic> {
        let target = to.join(file.strip_prefix(from).unwrap_or(file));
        // One with a handle may be referred to by its id, so it comes along all the same.
        if let Some(twin) = self.shared.get(file)
            && !assets::handle_path(file).exists()
        {
            return Ok(twin.clone());
        }
        if self.copies.get(&target).is_some_and(|copy| copy.source == file) {
            return Ok(target);
        }
        let kind = AssetKind::of(file);
        match kind.map(|kind| kinds::of(kind).importer) {
            Some(Importer::Model) => self.add_model(file, &target, from, to)?,
            Some(Importer::Alone(check)) => {
                check(file)?;
                self.copy(file, &target, None)?;
            }
            Some(Importer::Document) if let Some(format) = kind.and_then(AssetKind::format) => {
                let document = Document::read(file, &format)?.document;
                self.copy(file, &target, None)?;
                self.note_used_assets(document.used_assets(), file, to);
            }
            None if engine_core::font::bmfont::claims(file) => return self.add_bmfont(file, &target),
            None if maps::claims(file) => return self.add_map_file(file, &target),
            _ => self.copy(file, &target, None)?,
        }
        Ok(target)
    }

    fn copy(&mut self, source: &Path, target: &Path, relinked: Option<Vec<u8>>) -> Result<(), Diagnostic> {
        let mut copy = Copy { source: source.to_owned(), relinked, ..Copy::default() };
        if let Some(other) = self.copies.get(target) {
            let is_same = other.source == source || other.bytes()? == copy.bytes()?;
            let cause = format!("it would land on the same name as {}", other.source.display());
            return if is_same { Ok(()) } else { Err(Diagnostic::error(source, cause)) };
        }
        copy.is_clash = target.exists() && std::fs::read(target).ok() != Some(copy.bytes()?);
        self.copies.insert(target.to_owned(), copy);
        Ok(())
    }

    fn add_model(&mut self, file: &Path, target: &Path, from: &Path, to: &Path) -> Result<(), Diagnostic> {
        let model = Model::load(file, &Sources::for_file(file).untextured())?;
        self.problems.extend(model.warnings);
        let folder = target.parent().unwrap_or(to);
        let mut links = BTreeMap::new();
        for (uri, needed) in model.files {
            let is_texture = AssetKind::of(&needed) == Some(AssetKind::Texture);
            if let Some(cause) = fault_of_needed(&needed, is_texture) {
                self.problems.push(Diagnostic::warning(file, format!("it needs {uri}, which {cause}")));
                continue;
            }
            // A file from outside the imported folder comes to lie beside the model.
            let source = normalized(&needed);
            let beside = || folder.join(source.file_name().unwrap_or_default());
            let own = source.strip_prefix(from).map_or_else(|_| beside(), |inside| to.join(inside));
            // A project's paths are text, so a name in an old code page is escaped as it is in the model.
            let own = own.with_file_name(text::escaped(own.file_name().unwrap_or_default().as_encoded_bytes()));
            let place = if is_texture && !own.exists() { self.place_of_texture(&source, &own) } else { own.clone() };
            if place == own {
                self.copy(&source, &place, None)?;
            }
            links.insert(uri, place);
        }
        self.copy(file, target, relinked(file, folder, &links)?)?;
        self.copies.entry(target.to_owned()).and_modify(|copy| copy.links = links);
        let materials: BTreeSet<_> = model.material_slots.iter().filter_map(|slot| slot.file).collect();
        self.note_used_assets(materials, file, to);
        Ok(())
    }

    /// Where the same picture is or will be; `own` if this is the first.
    fn place_of_texture(&mut self, source: &Path, own: &Path) -> PathBuf {
        let Ok(bytes) = std::fs::read(source) else { return own.to_owned() };
        let place = self.textures.entry(text::content_hash(&bytes)).or_insert_with(|| own.to_owned()).clone();
        if place != own {
            self.shared.insert(source.to_owned(), place.clone());
        }
        place
    }

    fn note_used_assets(&mut self, ids: BTreeSet<AssetId>, file: &Path, to: &Path) {
        if !ids.is_empty()
            && let Some(root) = assets::find_root(file).filter(|root| !to.starts_with(root))
        {
            self.used.push(UsedAssets { ids, root, to: to.to_owned() });
        }
    }

    /// A file from another project brings the assets that it uses, at their paths in that project.
    fn add_used_assets(&mut self, index: &Index) {
        let mut catalogs = BTreeMap::new();
        while !self.used.is_empty() {
            for UsedAssets { ids, root, to } in std::mem::take(&mut self.used) {
                let catalog = catalogs.entry(root.clone()).or_insert_with(|| Catalog::read(&root).0);
                for entry in ids.into_iter().filter_map(|id| catalog.entry(id)) {
                    let source = root.join(&entry.path);
                    let is_planned = self.copies.values().any(|copy| copy.source == source);
                    // The id leads to the one that the project has, so nothing would use a second.
                    let is_elsewhere = index.catalog.file(entry.id).is_some_and(|own| own != to.join(&entry.path));
                    if !is_planned
                        && !is_elsewhere
                        && let Err(problem) = self.add(&source, &root, &to)
                    {
                        self.problems.push(problem);
                    }
                }
            }
        }
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// The files in the project that differ from what would be put in their place.
    pub fn clashes(&self) -> impl Iterator<Item = &Path> {
        self.copies.iter().filter(|(_, copy)| copy.is_clash).map(|(target, _)| target.as_path())
    }
}
