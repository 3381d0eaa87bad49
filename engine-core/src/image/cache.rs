//! Shares decoded images by their content.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use image::metadata::Orientation;
use rustc_hash::FxHashMap;

use super::decode::Header;
use super::{Image, ImageUse, TextureSettings};
use crate::assets::{HandleFile, Load, Sources};
use crate::{Diagnostic, text};

/// Decodes each distinct image once, however many models embed it, and holds none alive.
#[derive(Clone, Default)]
pub struct ImageCache {
    by_content: Arc<Mutex<FxHashMap<Key, Decoded>>>,
    by_file: Arc<Mutex<LastGood>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    hash: u64,
    settings: TextureSettings,
    is_turned: bool,
    /// Only shrinking depends on what an image is for.
    shrunk_for: Option<ImageUse>,
}

type Decoded = Arc<Mutex<Weak<Image>>>;
type LastGood = FxHashMap<(PathBuf, ImageUse), Weak<Image>>;

impl ImageCache {
    /// An image that has no file of its own, and so no import settings.
    pub fn decode(&self, bytes: &[u8], usage: ImageUse) -> Result<Arc<Image>, String> {
        self.decode_with(bytes, &TextureSettings::default(), usage)
    }

    /// A texture file with its import settings. If it cannot be read, the version still in use stands in.
    pub fn load(&self, path: &Path, usage: ImageUse) -> (Option<Arc<Image>>, Option<Diagnostic>) {
        let loaded = self.read(path, usage);
        let mut last_good = self.by_file.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (path.to_owned(), usage);
        match loaded {
            Ok(image) => {
                last_good.insert(key, Arc::downgrade(&image));
                (Some(image), None)
            }
            Err(problem) => (last_good.get(&key).and_then(Weak::upgrade), Some(problem)),
        }
    }

    /// The file that [`Self::load`] read `image` from.
    pub fn file_of(&self, image: &Arc<Image>) -> Option<PathBuf> {
        let by_file = self.by_file.lock().unwrap_or_else(PoisonError::into_inner);
        let files = by_file.iter().filter(|(_, known)| known.as_ptr() == Arc::as_ptr(image));
        files.map(|((file, _), _)| file).min().cloned()
    }

    pub(crate) fn read(&self, path: &Path, usage: ImageUse) -> Result<Arc<Image>, Diagnostic> {
        let settings = HandleFile::of(path).map(|handle| handle.settings()).unwrap_or_default();
        self.decode_with(&text::read_file(path)?, &settings, usage).map_err(|cause| Diagnostic::error(path, cause))
    }

    fn decode_with(&self, bytes: &[u8], settings: &TextureSettings, usage: ImageUse) -> Result<Arc<Image>, String> {
        let mut header = Header::read(bytes)?;
        if usage.is_in_model {
            header.orientation = Orientation::NoTransforms;
        }
        let key = Key {
            hash: text::content_hash(bytes),
            settings: settings.clone(),
            is_turned: header.orientation != Orientation::NoTransforms,
            shrunk_for: settings.size_limit.map(|_| ImageUse { is_in_model: false, ..usage }),
        };
        let entry = self.by_content.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        // Held while decoding, so that a second thread with the same bytes waits and shares.
        let mut shared = entry.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = shared.upgrade() {
            return Ok(image);
        }
        let image = Arc::new(header.decode(bytes)?.with_settings(settings, usage));
        *shared = Arc::downgrade(&image);
        Ok(image)
    }
}

impl Load for Arc<Image> {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        sources.images.clone().unwrap_or_default().read(path, ImageUse::PICTURE)
    }
}
