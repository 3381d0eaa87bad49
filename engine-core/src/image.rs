//! Decoded images, shared by content.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use image::{DynamicImage, ImageFormat, ImageReader};
use rustc_hash::FxHashMap;

use crate::assets::Load;
use crate::{Diagnostic, text};

const MAX_SIDE: u32 = 16_384;

#[derive(Debug)]
pub struct Image {
    /// The hash of the encoded bytes: equal hashes mean equal pictures.
    pub hash: u64,
    pub width: u32,
    pub height: u32,
    pub pixels: Pixels,
}

/// RGBA, top row first. Whether bytes are sRGB or linear depends on what the image is used for.
#[derive(Debug)]
pub enum Pixels {
    Bytes(Vec<u8>),
    /// Linear light, from an HDR file.
    Floats(Vec<f32>),
}

impl Image {
    /// Decodes PNG, JPEG, TGA, BMP, WebP or HDR, going by the content and not by a file's name.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        // TGA has no signature, so it is what remains.
        let guessed = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
        let mut reader = ImageReader::with_format(Cursor::new(bytes), guessed.unwrap_or(ImageFormat::Tga));
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        limits.max_alloc = Some(2 << 30);
        reader.limits(limits);
        let decoded = reader.decode().map_err(|error| match error {
            _ if guessed.is_none() => "this is not a PNG, JPEG, TGA, BMP, WebP or HDR image".to_owned(),
            image::ImageError::Limits(_) => format!("the image is over the limit of {MAX_SIDE} pixels a side"),
            error => format!("the image is damaged: {error}"),
        })?;
        let (width, height) = (decoded.width(), decoded.height());
        let pixels = match decoded {
            DynamicImage::ImageRgb32F(_) => Pixels::Floats(decoded.into_rgba32f().into_raw()),
            _ => Pixels::Bytes(decoded.into_rgba8().into_raw()),
        };
        Ok(Self { hash: text::content_hash(bytes), width, height, pixels })
    }
}

/// Decodes each distinct image once, however many models embed it, and holds none alive.
#[derive(Clone, Default)]
pub struct ImageCache(Arc<Mutex<FxHashMap<u64, Decoded>>>);

type Decoded = Arc<Mutex<Weak<Image>>>;

impl ImageCache {
    pub fn decode(&self, bytes: &[u8]) -> Result<Arc<Image>, String> {
        let hash = text::content_hash(bytes);
        let entry = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(hash).or_default().clone();
        // Held while decoding, so that a second thread with the same bytes waits and shares.
        let mut shared = entry.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = shared.upgrade() {
            return Ok(image);
        }
        let image = Arc::new(Image::decode(bytes)?);
        *shared = Arc::downgrade(&image);
        Ok(image)
    }
}

impl Load for Arc<Image> {
    fn load(path: &Path, images: &ImageCache) -> Result<Self, Diagnostic> {
        images.decode(&text::read_file(path)?).map_err(|cause| Diagnostic::error(path, cause))
    }
}
