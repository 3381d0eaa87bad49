//! What a loader is, and what it is given.

use std::path::Path;
use std::sync::Arc;

use super::{Catalog, HandleFile};
use crate::files::FileReader;
use crate::image::{Image, ImageCache, ImageUse};
use crate::{Diagnostic, text};

/// A type that an asset's file can be loaded as.
pub trait Load: Sized + Send + Sync + 'static {
    /// Reads `path`, and all that it needs, through [`Sources::files`].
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
        let settings = HandleFile::read_from(self.files(), path).map(|handle| handle.settings()).unwrap_or_default();
        let bytes = text::read_file_from(self.files(), path)?;
        let cache = self.images.clone().unwrap_or_default();
        cache.decode_with(&bytes, &settings, usage).map_err(|cause| Diagnostic::error(path, cause))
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
