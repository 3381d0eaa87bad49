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
    /// Kept only for a caller that asks for it.
    embedded: Option<Arc<Mutex<Embedded>>>,
}

/// All that decides an image's pixels.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    hash: u64,
    settings: TextureSettings,
    /// Whether an EXIF orientation was applied.
    is_turned: bool,
    /// Whether linear bytes were made sRGB, as a colour's are.
    is_recoded: bool,
    /// Only shrinking depends on what an image is for.
    shrunk_for: Option<ImageUse>,
}

/// One image, with a lock of its own so that different images are decoded in parallel.
type Decoded = Arc<Mutex<Weak<Image>>>;
/// The image last read from each file, which stands in if the file becomes unreadable.
type LastGood = FxHashMap<(PathBuf, ImageUse), Weak<Image>>;
/// Each image that has no file of its own, with the bytes that it was decoded from.
type Embedded = Vec<(Weak<Image>, Arc<[u8]>)>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ImageCache {
    /// Decodes an image that has no file of its own, and so no import settings.
    pub(crate) fn decode(&self, bytes: &[u8], usage: ImageUse) -> Result<Arc<Image>, String> {
        let image = self.decode_with(bytes, &TextureSettings::default(), usage)?;
        if let Some(embedded) = &self.embedded {
            locked(embedded).push((Arc::downgrade(&image), bytes.into()));
        }
        Ok(image)
    }

    /// A cache that can give [`Self::embedded_bytes`].
    #[doc(hidden)]
    pub fn keeping_embedded_bytes() -> Self {
        Self { embedded: Some(Arc::default()), ..Self::default() }
    }

    /// The bytes inside a model that `image` was decoded from.
    #[doc(hidden)]
    pub fn embedded_bytes(&self, image: &Arc<Image>) -> Option<Arc<[u8]>> {
        let embedded = locked(self.embedded.as_ref()?);
        embedded.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(image)).map(|(_, bytes)| bytes.clone())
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
        let is_recoded = header.has_linear_bytes && usage.is_color;
        let key = Key {
            is_recoded,
            hash: text::content_hash(bytes),
            settings: settings.clone(),
            is_turned: header.orientation != Orientation::NoTransforms,
            shrunk_for: settings.size_limit.map(|_| ImageUse { is_in_model: false, ..usage }),
        };
        let entry = locked(&self.by_content).entry(key).or_default().clone();
        // Held while decoding, so that a second thread with the same bytes waits and shares. Nothing below may use
        // rayon: a worker that waits takes on other jobs, and one of those could ask for this lock.
        let mut shared = locked(&entry);
        if let Some(image) = shared.upgrade() {
            return Ok(image);
        }
        let mut decoded = header.decode(bytes)?;
        if is_recoded {
            decoded.pixels.encode_as_srgb();
        }
        let image = Arc::new(decoded.with_settings(settings, usage));
        *shared = Arc::downgrade(&image);
        Ok(image)
    }
}
