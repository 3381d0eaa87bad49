//! Shares decoded images by their content.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use image::metadata::Orientation;
use rustc_hash::FxHashMap;

use super::decode::Header;
use super::{Image, ImageOrigin, ImageUse, NormalConvention, TextureSettings};
use crate::text;

/// A build's cache keeps its latest images alive, up to this many pixels in all.
const MAX_RECENT_PIXELS: u64 = 64 << 20;

/// Decodes each distinct image once, however many models embed it, and holds none alive.
#[derive(Clone, Default)]
pub struct ImageCache {
    by_content: Arc<Mutex<FxHashMap<Key, Decoded>>>,
    by_file: Arc<Mutex<LastGood>>,
    by_listing: Arc<Mutex<FxHashMap<Listed, Decoded>>>,
    /// Kept only for a caller that asks for it.
    embedded: Option<Arc<Mutex<Embedded>>>,
    /// Kept only for a build, whose models come and go one by one and often share an image.
    recent: Option<Arc<Mutex<VecDeque<Arc<Image>>>>>,
}

/// All that decides an image's pixels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
/// A built file's hash and original size as its manifest gives them, and its use.
type Listed = (String, Option<[u32; 2]>, ImageUse);
/// The image last read from each file, which stands in if the file becomes unreadable.
type LastGood = FxHashMap<(PathBuf, ImageUse), Weak<Image>>;
/// Each image that has no file of its own, with the bytes that it was decoded from.
type Embedded = Vec<(Weak<Image>, Arc<[u8]>)>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ImageCache {
    /// Decodes an image that has no file of its own, and so no import settings.
    #[doc(hidden)]
    pub fn decode(&self, bytes: &[u8], usage: ImageUse) -> Result<Arc<Image>, String> {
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

    /// A cache that keeps its latest images alive, and fills in [`ImageOrigin::unchanged_file`].
    #[doc(hidden)]
    pub fn for_build() -> Self {
        Self { recent: Some(Arc::default()), ..Self::default() }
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

    /// The image of a built file. `load` is called only if none with this hash is in use, so the file is read once.
    pub(crate) fn get_or_load<E>(
        &self,
        hash: &str,
        original_size: Option<[u32; 2]>,
        usage: ImageUse,
        load: impl FnOnce() -> Result<Arc<Image>, E>,
    ) -> Result<Arc<Image>, E> {
        let entry = locked(&self.by_listing).entry((hash.to_owned(), original_size, usage)).or_default().clone();
        let mut shared = locked(&entry);
        if let Some(image) = shared.upgrade() {
            return Ok(image);
        }
        let image = load()?;
        *shared = Arc::downgrade(&image);
        Ok(image)
    }

    /// Decodes a built file, which has had its import settings applied. `original_size` is given if they shrank it.
    pub(crate) fn decode_built(
        &self,
        bytes: &[u8],
        original_size: Option<[u32; 2]>,
        usage: ImageUse,
    ) -> Result<Arc<Image>, String> {
        let settings = TextureSettings::default();
        let Some(size) = original_size else { return self.decode_with(bytes, &settings, usage) };
        // Another file may have the same bytes and have been another size, so this image is not shared by content.
        let alone = Self::default().decode_with(bytes, &settings, usage)?;
        let image = Arc::into_inner(alone).expect("a cache holds no image alive");
        Ok(Arc::new(Image { size_in_file: size.map(|side| side.max(1)).into(), ..image }))
    }

    /// Decodes an image and applies its import settings, unless the same one is already in use.
    pub(crate) fn decode_with(
        &self,
        bytes: &[u8],
        settings: &TextureSettings,
        usage: ImageUse,
    ) -> Result<Arc<Image>, String> {
        let mut header = Header::read(bytes)?;
        let is_stored_turned = header.orientation != Orientation::NoTransforms;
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
        let entry = locked(&self.by_content).entry(key.clone()).or_default().clone();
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
        let mut image = decoded.with_settings(settings, usage);
        let is_shrunk = image.size_in_file != [image.width, image.height].into();
        let is_changed = is_recoded || is_stored_turned || is_shrunk || settings.normals != NormalConvention::OpenGl;
        image.origin = Some(ImageOrigin {
            file_hash: key.hash,
            pixels_hash: text::content_hash(format!("{key:?}").as_bytes()),
            settings: settings.clone(),
            is_upright: is_stored_turned == key.is_turned,
            unchanged_file: (self.recent.is_some() && !is_changed).then(|| bytes.into()),
        });
        let image = Arc::new(image);
        *shared = Arc::downgrade(&image);
        self.keep_alive(&image);
        Ok(image)
    }

    fn keep_alive(&self, image: &Arc<Image>) {
        let Some(recent) = &self.recent else { return };
        let pixels_of = |image: &Arc<Image>| u64::from(image.width) * u64::from(image.height);
        let mut recent = locked(recent);
        recent.push_back(image.clone());
        let mut pixels: u64 = recent.iter().map(pixels_of).sum();
        while pixels > MAX_RECENT_PIXELS
            && let Some(oldest) = recent.pop_front()
        {
            pixels -= pixels_of(&oldest);
        }
    }
}
