//! Shares decoded images by their content.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use image::metadata::Orientation;
use rustc_hash::FxHashMap;

use super::decode::Header;
use super::{Image, ImageUse, TextureSettings};
use crate::text;

/// Decodes each distinct image once, however many models embed it, and holds none alive.
#[derive(Clone, Default)]
pub struct ImageCache {
    by_content: Arc<Mutex<FxHashMap<Key, Decoded>>>,
    by_file: Arc<Mutex<LastGood>>,
}

/// All that decides an image's pixels.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    hash: u64,
    settings: TextureSettings,
    /// Whether an EXIF orientation was applied.
    is_turned: bool,
    /// Only shrinking depends on what an image is for.
    shrunk_for: Option<ImageUse>,
}

/// One image, with a lock of its own so that different images are decoded in parallel.
type Decoded = Arc<Mutex<Weak<Image>>>;
/// The image last read from each file, which stands in if the file becomes unreadable.
type LastGood = FxHashMap<(PathBuf, ImageUse), Weak<Image>>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ImageCache {
    /// Decodes an image that has no file of its own, and so no import settings.
    pub(crate) fn decode(&self, bytes: &[u8], usage: ImageUse) -> Result<Arc<Image>, String> {
        self.decode_with(bytes, &TextureSettings::default(), usage)
    }

    /// Notes that `image` was read from `path`.
    pub(crate) fn remember(&self, path: &Path, usage: ImageUse, image: &Arc<Image>) {
        let mut by_file = locked(&self.by_file);
        by_file.insert((path.to_owned(), usage), Arc::downgrade(image));
    }

    /// The image that was last read from `path`, if it is still in use.
    pub(crate) fn last_good(&self, path: &Path, usage: ImageUse) -> Option<Arc<Image>> {
        let by_file = locked(&self.by_file);
        by_file.get(&(path.to_owned(), usage))?.upgrade()
    }

    /// The file that a model's or a material's texture was read from.
    #[doc(hidden)]
    pub fn file_of(&self, image: &Arc<Image>) -> Option<PathBuf> {
        let by_file = locked(&self.by_file);
        let files = by_file.iter().filter(|(_, known)| known.as_ptr() == Arc::as_ptr(image));
        files.map(|((file, _), _)| file).min().cloned()
    }

    /// Decodes an image and applies its import settings, unless the same one is already in use.
    pub(crate) fn decode_with(
        &self,
        bytes: &[u8],
        settings: &TextureSettings,
        usage: ImageUse,
    ) -> Result<Arc<Image>, String> {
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
        let entry = locked(&self.by_content).entry(key).or_default().clone();
        // Held while decoding, so that a second thread with the same bytes waits and shares.
        let mut shared = locked(&entry);
        if let Some(image) = shared.upgrade() {
            return Ok(image);
        }
        let image = Arc::new(header.decode(bytes)?.with_settings(settings, usage));
        *shared = Arc::downgrade(&image);
        Ok(image)
    }
}
