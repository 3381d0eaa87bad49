//! The building of one asset: what it may read, and where its files go.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine_core::assets::{AssetId, Entry, Sources};
use engine_core::built::BuiltAsset;
use engine_core::image::ImageCache;
use engine_core::runtime::ProjectSettings;
use engine_core::{Diagnostic, Severity};

use super::names::{candidates, split_extension};
use super::output::{Contents, Files, Stage};
use super::product::Product;
use super::project::{Lookup, Project};
use super::texture_use::TextureUse;
use super::tracking::{Trace, locked};
use crate::export::ClipSizes;
use crate::gltf_links::uri_of;
use crate::paths::folder_of;

/// What all the jobs of one build share.
pub struct Context<'a> {
    pub project: &'a Project,
    pub stage: &'a Stage,
    pub images: ImageCache,
    /// The shared files of the last build.
    pub earlier_shared: &'a Files,
    /// Those of this one. One that is still being made has no contents yet.
    pub shared: Mutex<BTreeMap<String, Option<Contents>>>,
    /// The files of the assets that a reference takes for another kind.
    pub misused: Mutex<BTreeSet<PathBuf>>,
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Context<'_> {
    /// A shared file of the last build, if it is still in place.
    pub fn kept_shared(&self, path: &str) -> Option<Contents> {
        self.earlier_shared.get(path).copied().filter(|contents| self.stage.is_in_place(path, *contents))
    }
}

/// All that a job is handed besides its asset.
pub struct Order<'a> {
    pub settings: &'a ProjectSettings,
    pub texture_use: TextureUse,
    /// A hash of the two above, and of the asset's id and paths.
    pub key: u64,
}

/// A job reads only through `sources`, which is how the next build knows whether to run it again.
pub struct Job<'a> {
    pub entry: &'a Entry,
    /// The asset's source.
    pub file: PathBuf,
    /// Where its main file goes, from the output's root.
    pub path: &'a str,
    /// Those that cannot matter to its kind have their defaults.
    pub settings: &'a ProjectSettings,
    pub sources: Sources,
    /// For a texture, all that it is used as.
    pub texture_use: TextureUse,
    context: &'a Context<'a>,
    trace: Arc<Trace>,
    product: Mutex<Product>,
    lookups: Mutex<BTreeSet<Lookup>>,
    errors: Mutex<Vec<Diagnostic>>,
}

impl<'a> Job<'a> {
    pub fn new(entry: &'a Entry, order: &Order<'a>, context: &'a Context<'a>) -> Self {
        let project = context.project;
        let path = project.names.main_of(&entry.path).unwrap_or(&entry.path);
        let trace = Trace::new(&project.files);
        let catalog = Arc::new(project.catalog.traced(trace.clone()));
        Self {
            entry,
            file: catalog.root().join(&entry.path),
            path,
            settings: order.settings,
            sources: Sources { catalog, images: Some(context.images.clone()) },
            texture_use: order.texture_use,
            context,
            trace,
            product: Mutex::new(Product::new(order.key, BuiltAsset::new(entry.id, entry.kind, &entry.path, path))),
            lookups: Mutex::default(),
            errors: Mutex::default(),
        }
    }

    /// Writes the main file.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.write_own(self.path, bytes)
    }

    /// Writes one more file, named as the main one is but for its last extension. Returns its path.
    pub fn write_beside(&self, ending: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
        let (stem, _) = split_extension(self.path);
        let is_free = |path: &String| {
            locked(&self.lookups).insert(Lookup::IsTaken(path.clone()));
            let is_own = |own: &String| own.to_lowercase() == path.to_lowercase();
            !self.context.project.names.is_taken(path) && !locked(&self.product).own_files.keys().any(is_own)
        };
        let path = candidates(stem, ending).find(is_free).unwrap_or_default();
        self.write_own(&path, bytes)?;
        Ok(path)
    }

    fn write_own(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let contents = self.context.stage.put(path, bytes)?;
        locked(&self.product).own_files.insert(path.to_owned(), contents);
        Ok(())
    }

    /// Adds a file that other assets may have too. Its path must hold a hash of all that decides its bytes.
    ///
    /// `make` is called once in a build, and not at all if the last build has the file.
    pub fn share(&self, path: &str, make: impl FnOnce() -> Result<Vec<u8>, Diagnostic>) -> Result<(), Diagnostic> {
        locked(&self.product).shared_files.insert(path.to_owned());
        let mut shared = locked(&self.context.shared);
        if shared.contains_key(path) {
            return Ok(());
        }
        shared.insert(path.to_owned(), None);
        drop(shared);
        let contents = match self.context.kept_shared(path) {
            Some(contents) => contents,
            None => self.context.stage.put(path, &make()?)?,
        };
        locked(&self.context.shared).insert(path.to_owned(), Some(contents));
        Ok(())
    }

    /// Changes the asset's entry in the manifest.
    pub fn describe(&self, change: impl FnOnce(&mut BuiltAsset)) {
        change(&mut locked(&self.product).asset);
    }

    /// Notes the size that one of its images has in the project, where that is larger.
    pub fn set_original_size(&self, path: &str, size: [u32; 2]) {
        locked(&self.product).original_sizes.insert(path.to_owned(), size);
    }

    /// Counts the clips of one of its files.
    pub fn note_clips(&self, sizes: ClipSizes) {
        locked(&self.product).clips += sizes;
    }

    /// Notes that the asset refers to another, which is then built too.
    pub fn note_use(&self, id: AssetId) {
        if let Some(used) = self.sources.catalog.entry(id).filter(|used| used.id != self.entry.id) {
            locked(&self.product).uses.insert(used.id);
        }
    }

    /// As [`Self::note_use`], for a texture whose format depends on what it is used as.
    pub fn note_texture_use(&self, id: AssetId, usage: TextureUse) {
        self.note_use(id);
        locked(&self.product).texture_uses.entry(id).and_modify(|all| *all = all.merged(usage)).or_insert(usage);
    }

    /// Notes that the asset takes another for the wrong kind. That one is then not blamed for failing to load as such.
    pub fn note_misuse(&self, id: AssetId) {
        locked(&self.context.misused).extend(self.sources.catalog.file(id));
    }

    /// The main file of another asset, which this one then uses.
    pub fn built_path_of(&self, id: AssetId) -> Option<String> {
        self.note_use(id);
        let source = &self.sources.catalog.entry(id)?.path;
        self.context.project.names.main_of(source).map(str::to_owned)
    }

    /// The project's textures whose files have this [`content_hash`](engine_core::text::content_hash), in path order.
    pub fn textures_with_hash(&self, hash: u64) -> Vec<Entry> {
        locked(&self.lookups).insert(Lookup::TexturesWithHash(hash));
        self.context.project.textures_with_hash(hash).to_vec()
    }

    /// The URI that leads from the asset's main file to another of the build.
    pub fn uri_to(&self, path: &str) -> String {
        let way = crate::paths::relative(Path::new(folder_of(self.path)), Path::new(path));
        let names: Vec<_> = way.iter().map(|name| name.to_string_lossy()).collect();
        uri_of(&names.join("/"))
    }

    /// An error among them fails the build, but not before all other assets have been tried.
    pub fn report(&self, problems: impl IntoIterator<Item = Diagnostic>) {
        for problem in problems {
            match problem.severity {
                Severity::Error => locked(&self.errors).push(problem),
                Severity::Warning => locked(&self.product).warnings.push((&problem).into()),
            }
        }
    }

    /// Whether it has reported an error, so that its files are of no use.
    pub fn has_failed(&self) -> bool {
        !locked(&self.errors).is_empty()
    }

    pub fn is_cancelled(&self) -> bool {
        (self.context.is_cancelled)()
    }

    /// What came of it, and its errors.
    pub fn finish(self) -> (Product, Vec<Diagnostic>) {
        let project = self.context.project;
        let mut product = locked(&self.product).clone();
        let mut lookups = std::mem::take(&mut *locked(&self.lookups));
        lookups.extend(self.trace.ids().into_iter().map(Lookup::Id));
        lookups.extend(self.trace.paths().into_iter().map(Lookup::Path));
        product.lookups = lookups.into_iter().map(|lookup| (lookup.clone(), project.answer(&lookup))).collect();
        product.answers = self.trace.answers();
        let used = product.uses.iter().filter_map(|id| project.catalog.entry(*id));
        product.asset.uses = used.map(|entry| entry.path.clone()).collect();
        product.asset.files = product.own_files.keys().chain(&product.shared_files).cloned().collect();
        (product, std::mem::take(&mut locked(&self.errors)))
    }
}
