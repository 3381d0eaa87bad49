//! Copies files into a project with everything they refer to.
//!
//! A plan is made first, so that nothing is written until clashes with existing files are settled.

mod level;
mod relink;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::assets::{self, AssetId, AssetKind, Catalog, HandleFile, PROJECT_FILE};
use engine_core::document::Document;
use engine_core::image::Image;
use engine_core::model::Model;
use engine_core::{Diagnostic, Severity, text};
pub use level::level_from_model;
pub use relink::glb;

use crate::{project, safe_write};

/// The endings that a model's buffer may have. Any other file a model names is not copied.
const BUFFER_SUFFIXES: &[&str] = &["bin", "glbin", "glbuf", "buf", "dat", "raw"];

/// What to do where a different file is already in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnClash {
    Replace,
    KeepExisting,
}

#[derive(Clone, Debug)]
struct Copy {
    source: PathBuf,
    /// In place of the source's bytes, for a model whose links had to change.
    relinked: Option<Vec<u8>>,
    is_clash: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    copies: BTreeMap<PathBuf, Copy>,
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

impl Plan {
    /// Reads and checks `sources`. `into` is an absolute folder in the project. A source folder keeps its name.
    pub fn new(sources: &[PathBuf], into: &Path) -> Self {
        let mut plan = Self::default();
        for source in sources {
            let source = project::resolved(source);
            let base = source.parent().unwrap_or(&source);
            if source.is_dir() {
                for file in assets::files_under(&source) {
                    let is_bookkeeping = file.ends_with(PROJECT_FILE) || file.extension() == Some("handle".as_ref());
                    if !is_bookkeeping {
                        plan.add_wanted(&file, &source, &into.join(source.strip_prefix(base).unwrap_or(&source)));
                    }
                }
            } else if source.exists() && AssetKind::of(&source).is_none() {
                plan.problems.push(Diagnostic::error(&source, "this kind of file cannot be imported"));
            } else {
                plan.add_wanted(&source, base, into);
            }
        }
        plan
    }

    fn add_wanted(&mut self, file: &Path, from: &Path, to: &Path) {
        match self.add(file, from, to) {
            Ok(target) => self.assets.extend(AssetKind::of(file).map(|_| target)),
            Err(problem) => self.problems.push(problem),
        }
    }

    /// Plans `file`, which lies under `from`, for the same place under `to`.
    fn add(&mut self, file: &Path, from: &Path, to: &Path) -> Result<PathBuf, Diagnostic> {
        let target = to.join(file.strip_prefix(from).unwrap_or(file));
        let mut relinked = None;
        match AssetKind::of(file) {
            _ if self.copies.get(&target).is_some_and(|copy| copy.source == file) => return Ok(target),
            Some(AssetKind::Model) => relinked = self.add_model_files(file, &target, from, to)?,
            Some(AssetKind::Texture) => {
                _ = Image::decode(&text::read_file(file)?).map_err(|cause| Diagnostic::error(file, cause))?
            }
            Some(AssetKind::Level) => self.add_level_assets(file, to)?,
            _ => {}
        }
        self.copy(file, &target, relinked).map(|()| target)
    }

    fn copy(&mut self, source: &Path, target: &Path, relinked: Option<Vec<u8>>) -> Result<(), Diagnostic> {
        let mut copy = Copy { source: source.to_owned(), relinked, is_clash: false };
        if let Some(other) = self.copies.get(target) {
            let is_same = other.source == source || other.bytes()? == copy.bytes()?;
            let cause = format!("it would land on the same name as {}", other.source.display());
            return if is_same { Ok(()) } else { Err(Diagnostic::error(source, cause)) };
        }
        copy.is_clash = target.exists() && std::fs::read(target).ok() != Some(copy.bytes()?);
        self.copies.insert(target.to_owned(), copy);
        Ok(())
    }

    fn add_model_files(
        &mut self,
        file: &Path,
        target: &Path,
        from: &Path,
        to: &Path,
    ) -> Result<Option<Vec<u8>>, Diagnostic> {
        let model = Model::load_untextured(file)?;
        self.problems.extend(model.warnings);
        let folder = target.parent().unwrap_or(to);
        let mut places = BTreeMap::new();
        for needed in model.files {
            let extension = needed.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            if AssetKind::of(&needed) != Some(AssetKind::Texture) && !BUFFER_SUFFIXES.contains(&extension.as_str()) {
                let cause = format!("it names {}, which is not an image or a buffer", needed.display());
                return Err(Diagnostic::error(file, cause));
            }
            if !needed.is_file() {
                self.problems
                    .push(Diagnostic::warning(file, format!("it needs {}, which is missing", needed.display())));
                continue;
            }
            // A file from outside the imported folder comes to lie beside the model.
            let source = relink::normalized(&needed);
            let beside = || folder.join(source.file_name().unwrap_or_default());
            let place = source.strip_prefix(from).map_or_else(|_| beside(), |inside| to.join(inside));
            places.insert(needed, (source, place));
        }
        for (source, place) in places.values() {
            self.copy(source, place, None)?;
        }
        relink::relinked(file, folder, |needed| places.get(needed).map(|(_, place)| place.clone()))
    }

    /// A level from another project brings its assets, at their paths in that project.
    fn add_level_assets(&mut self, file: &Path, to: &Path) -> Result<(), Diagnostic> {
        let level = Document::read(file, &engine_core::level::format())?.document;
        let Some(root) = assets::find_root(file).filter(|root| !to.starts_with(root)) else { return Ok(()) };
        let (catalog, _) = Catalog::read(&root);
        let used = level.used_assets().into_iter().filter_map(|id| catalog.file(id));
        for asset in used.filter(|asset| AssetKind::of(asset) != Some(AssetKind::Level)) {
            if !self.copies.values().any(|copy| copy.source == asset) {
                self.add(&asset, &root, to)?;
            }
        }
        Ok(())
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// The files in the project that differ from what would be put in their place.
    pub fn clashes(&self) -> impl Iterator<Item = &Path> {
        self.copies.iter().filter(|(_, copy)| copy.is_clash).map(|(target, _)| target.as_path())
    }

    /// Copies the files and gives the assets handles. `progress` gets the share done.
    pub fn run(&self, catalog: &mut Catalog, on_clash: OnClash, progress: impl Fn(f32)) -> Result<(), Diagnostic> {
        // Models come last, so that an editor that is watching never meets one without its buffers.
        let mut copies: Vec<_> = self.copies.iter().collect();
        copies.sort_by_key(|(target, _)| AssetKind::of(target) == Some(AssetKind::Model));
        for (index, (target, copy)) in copies.into_iter().enumerate() {
            if copy.is_clash && on_clash == OnClash::Replace {
                safe_write::replace(target, &copy.bytes()?)?;
            } else if !target.exists() {
                safe_write::create(target, &copy.bytes()?)?;
            }
            if AssetKind::of(target).is_some() {
                // Keeping a foreign handle's id keeps the references of levels that come with it.
                let foreign = text::read_ron::<HandleFile>(&assets::handle_path(&copy.source)).ok();
                let id = foreign.map(|handle| handle.id).filter(|id| catalog.entry(*id).is_none());
                project::adopt(catalog, target, id.unwrap_or_else(AssetId::random))?;
            }
            progress((index + 1) as f32 / self.copies.len() as f32);
        }
        Ok(())
    }
}
