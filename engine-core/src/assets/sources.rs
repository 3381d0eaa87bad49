//! What a loader is, and what it is given.

use std::path::Path;
use std::sync::Arc;

use super::{Catalog, HandleFile};
use crate::built::BuiltFolder;
use crate::files::FileReader;
use crate::image::{Image, ImageCache, ImageUse};
use crate::{Diagnostic, text};

/// A type that an asset's file can be loaded as.
pub trait Load: Sized + Send + Sync + 'static {
    /// Reads `path`, and all that it needs, through [`Sources::files`]. In a build, see [`Catalog::stored_file`].
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic>;
}

/// Where a load finds what its file refers to.
#[derive(Clone, Default)]
pub struct Sources {
    /// The project's assets by id, and the reader that their files come through.
    pub catalog: Arc<Catalog>,
    /// Without it, models are loaded without their textures.
    pub images: Option<ImageCache>,
}

impl Sources {
    /// For loading one file on its own. Its project is read only if its handle may name other files.
    pub fn for_file(path: &Path) -> Self {
        let has_links = || HandleFile::of(path).is_some_and(|handle| handle.may_refer_to_files());
        match super::find_root(path) {
            Some(root) if has_links() => Self::textured(Catalog::read(&root).0),
            _ => Self::textured(Catalog::default()),
        }
    }

    /// For loading a document, which needs its whole project.
    pub fn for_project(path: &Path) -> Self {
        match super::find_root(path) {
            Some(root) => Self::textured(Catalog::read(&root).0),
            None => Self::textured(Catalog::empty(path.parent().unwrap_or(path).to_owned())),
        }
    }

    fn textured(catalog: Catalog) -> Self {
        Self { catalog: Arc::new(catalog), images: Some(ImageCache::default()) }
    }

    /// For loading models and materials without their textures, which is much quicker.
    #[must_use]
    pub fn untextured(self) -> Self {
        Self { images: None, ..self }
    }

    /// What every file of a load is read through.
    pub fn files(&self) -> &dyn FileReader {
        self.catalog.files()
    }

    /// A texture file with its import settings, even where models are loaded without textures.
    pub fn read_image(&self, path: &Path, usage: ImageUse) -> Result<Arc<Image>, Diagnostic> {
        if let Some(folder) = self.catalog.built_folder() {
            return self.read_built_image(folder, path, usage);
        }
        let settings = HandleFile::read_from(self.files(), path).map(|handle| handle.settings()).unwrap_or_default();
        let bytes = text::read_file_from(self.files(), path)?;
        let cache = self.images.clone().unwrap_or_default();
        cache.decode_with(&bytes, &settings, usage).map_err(|cause| Diagnostic::error(path, cause))
    }

    /// `path` is a texture's source, or an image's own file. The manifest's hash tells if it is already decoded.
    fn read_built_image(&self, folder: &BuiltFolder, path: &Path, usage: ImageUse) -> Result<Arc<Image>, Diagnostic> {
        let file = self.catalog.stored_file(path);
        let listed = folder.listed(&file).map_err(Diagnostic::io(&file, "read"))?;
        let cache = self.images.clone().unwrap_or_default();
        cache.get_or_load(&listed.hash, listed.original_size, usage, || {
            let bytes = text::read_file_from(folder, &file)?;
            cache.decode_built(&bytes, listed.original_size, usage).map_err(|cause| Diagnostic::error(&file, cause))
        })
    }

    /// A texture for a model or a material, if textures are wanted. If it cannot be read, the version still in use
    /// comes with the problem.
    pub(crate) fn texture(&self, path: &Path, usage: ImageUse) -> (Option<Arc<Image>>, Option<Diagnostic>) {
        let Some(cache) = &self.images else { return (None, None) };
        match self.read_image(path, usage) {
            Ok(image) => {
                cache.remember(path, usage, &image);
                (Some(image), None)
            }
            Err(problem) => (cache.last_good(path, usage), Some(problem)),
        }
    }
}

impl Load for Arc<Image> {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        sources.read_image(path, ImageUse::PICTURE)
    }
}
