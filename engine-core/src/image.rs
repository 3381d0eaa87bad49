//! Decoded images, shared by content.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use image::{DynamicImage, ImageFormat, ImageReader};
use rustc_hash::FxHashMap;

use crate::assets::{HandleFile, Load, Sources};
use crate::{Diagnostic, Reflect, text};

const MAX_SIDE: u32 = 16_384;

/// A texture's import settings, kept in its handle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct TextureSettings {
    /// Which way a normal map's green points. Leave it for any other image.
    pub normals: NormalConvention,
    /// Shrinks the image on loading, until its longer side is no more than this. The file stays as it is.
    #[reflect(range = 1.., unit = "px")]
    pub size_limit: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum NormalConvention {
    /// Green points up, as in glTF and Blender.
    #[default]
    #[reflect(label = "OpenGL")]
    OpenGl,
    /// Green points down. It is inverted on loading.
    #[reflect(label = "DirectX")]
    DirectX,
}

#[derive(Debug)]
pub struct Image {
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
        Self::decode_with(bytes, &TextureSettings::default())
    }

    /// The width and height, from the header alone.
    pub fn size_of(bytes: &[u8]) -> Result<(u32, u32), String> {
        reading(bytes, ImageReader::into_dimensions)
    }

    /// As a screen would show it. HDR light is squeezed into range.
    #[doc(hidden)]
    pub fn to_srgb(&self) -> image::RgbaImage {
        let shown = |light: &f32| ((light.max(0.0) / (0.6 + light.max(0.0))).powf(1.0 / 2.2) * 255.0) as u8;
        let bytes = match &self.pixels {
            Pixels::Bytes(bytes) => bytes.clone(),
            Pixels::Floats(floats) => {
                floats.chunks(4).flat_map(|it| [shown(&it[0]), shown(&it[1]), shown(&it[2]), 255]).collect()
            }
        };
        image::RgbaImage::from_raw(self.width, self.height, bytes).unwrap_or_default()
    }

    fn decode_with(bytes: &[u8], settings: &TextureSettings) -> Result<Self, String> {
        let mut decoded = reading(bytes, ImageReader::decode)?;
        if let Some(limit) =
            settings.size_limit.filter(|limit| (1..decoded.width().max(decoded.height())).contains(limit))
        {
            decoded = decoded.resize(limit, limit, image::imageops::FilterType::Triangle);
        }
        let (width, height) = (decoded.width(), decoded.height());
        let mut pixels = match decoded {
            DynamicImage::ImageRgb32F(_) => Pixels::Floats(decoded.into_rgba32f().into_raw()),
            _ => Pixels::Bytes(decoded.into_rgba8().into_raw()),
        };
        if let (Pixels::Bytes(bytes), NormalConvention::DirectX) = (&mut pixels, settings.normals) {
            // About 128, which is flat.
            bytes.iter_mut().skip(1).step_by(4).for_each(|green| *green = (255 - *green).saturating_add(1));
        }
        Ok(Self { width, height, pixels })
    }
}

fn reading<'a, T>(
    bytes: &'a [u8],
    read: fn(ImageReader<Cursor<&'a [u8]>>) -> image::ImageResult<T>,
) -> Result<T, String> {
    // TGA has no signature, so it is what remains.
    let guessed = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), guessed.unwrap_or(ImageFormat::Tga));
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(2 << 30);
    reader.limits(limits);
    read(reader).map_err(|error| match error {
        _ if guessed.is_none() => "this is not a PNG, JPEG, TGA, BMP, WebP or HDR image".to_owned(),
        image::ImageError::Limits(_) => {
            format!("the image is over the limit of {MAX_SIDE} pixels a side, or 2 GiB decoded")
        }
        error => format!("the image is damaged: {error}"),
    })
}

/// Decodes each distinct image once, however many models embed it, and holds none alive.
#[derive(Clone, Default)]
pub struct ImageCache {
    by_content: Arc<Mutex<FxHashMap<(u64, TextureSettings), Decoded>>>,
    by_file: Arc<Mutex<FxHashMap<PathBuf, Weak<Image>>>>,
}

type Decoded = Arc<Mutex<Weak<Image>>>;

impl ImageCache {
    pub fn decode(&self, bytes: &[u8]) -> Result<Arc<Image>, String> {
        self.decode_with(bytes, &TextureSettings::default())
    }

    /// A texture file with its import settings. If it cannot be read, the version still in use stands in.
    pub fn load(&self, path: &Path) -> (Option<Arc<Image>>, Option<Diagnostic>) {
        let loaded = Arc::load(path, &Sources { images: Some(self.clone()), ..Sources::default() });
        let mut last_good = self.by_file.lock().unwrap_or_else(PoisonError::into_inner);
        match loaded {
            Ok(image) => {
                last_good.insert(path.to_owned(), Arc::downgrade(&image));
                (Some(image), None)
            }
            Err(problem) => (last_good.get(path).and_then(Weak::upgrade), Some(problem)),
        }
    }

    fn decode_with(&self, bytes: &[u8], settings: &TextureSettings) -> Result<Arc<Image>, String> {
        let key = (text::content_hash(bytes), settings.clone());
        let entry = self.by_content.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        // Held while decoding, so that a second thread with the same bytes waits and shares.
        let mut shared = entry.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = shared.upgrade() {
            return Ok(image);
        }
        let image = Arc::new(Image::decode_with(bytes, settings)?);
        *shared = Arc::downgrade(&image);
        Ok(image)
    }
}

impl Load for Arc<Image> {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let settings = HandleFile::of(path).map(|handle| handle.settings()).unwrap_or_default();
        let decoded = sources.images.clone().unwrap_or_default().decode_with(&text::read_file(path)?, &settings);
        decoded.map_err(|cause| Diagnostic::error(path, cause))
    }
}
