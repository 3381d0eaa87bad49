//! Decoded images, shared by content.

mod adjust;
mod cache;
mod decode;
mod gpu;
mod gradient;
mod limits;
mod open_exr;
mod origin;
mod resize;
#[doc(hidden)]
pub mod srgb;

use std::sync::Arc;

use glam::{UVec2, Vec4};
use image::metadata::Orientation;

pub use self::cache::ImageCache;
use self::decode::Header;
pub(crate) use self::gradient::interpolate;
pub use self::gradient::{ColorStop, Gradient};
#[doc(hidden)]
pub use self::origin::ImageOrigin;
use crate::Reflect;

/// A texture's import settings, kept in its handle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct TextureSettings {
    /// Which way a normal map's green points. Leave it for any other image.
    pub normals: NormalConvention,
    /// Shrinks the image on loading, until its longer side is no more than this. The file stays as it is.
    #[reflect(range = 1.., unit = "px")]
    pub size_limit: Option<u32>,
    /// A build that compresses textures as BCn leaves this one's pixels exact. For icons, lookup tables and the like.
    #[reflect(label = "Never compress")]
    pub uncompressed: bool,
}

/// Which way the green of a normal map points.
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

/// What an image is for, which decides how its pixels are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageUse {
    /// Its bytes are sRGB.
    pub is_color: bool,
    /// Its alpha says how much of a pixel is there, so a clear pixel lends no colour.
    pub has_coverage: bool,
    /// It is resized by taking the nearest pixel, as pixel art is.
    pub is_nearest: bool,
    /// It is a model's texture, so its EXIF orientation is ignored, as modelling programs ignore it.
    pub is_in_model: bool,
}

impl ImageUse {
    /// Linear numbers, such as normals or roughness.
    pub const DATA: Self = Self { is_color: false, has_coverage: false, is_nearest: false, is_in_model: false };
    /// sRGB colours, whose alpha is not coverage.
    pub const COLOR: Self = Self { is_color: true, ..Self::DATA };
    /// sRGB colours, with coverage in alpha.
    pub const PICTURE: Self = Self { has_coverage: true, ..Self::COLOR };
}

/// A decoded image.
#[derive(Debug)]
#[non_exhaustive]
pub struct Image {
    /// The number of pixels in a row.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Its width and height before any limit in its import settings shrank it.
    pub size_in_file: UVec2,
    /// Four values for each pixel.
    pub pixels: Pixels,
    /// The JPEG file that holds just these pixels, so that an export need not encode them again.
    pub jpeg: Option<Arc<[u8]>>,
    /// Set if it came through an [`ImageCache`].
    #[doc(hidden)]
    pub origin: Option<ImageOrigin>,
}

/// RGBA, top row first. Whether bytes are sRGB or linear depends on what the image is used for.
#[derive(Debug)]
pub enum Pixels {
    /// Eight bits a channel.
    Bytes(Vec<u8>),
    /// Linear light, from an HDR or EXR file or a texture of floats.
    Floats(Vec<f32>),
}

/// The bytes of a pixel, from linear values. Only a colour's red, green and blue become sRGB.
#[doc(hidden)]
pub fn to_bytes(linear: Vec4, is_color: bool) -> [u8; 4] {
    let [red, green, blue, alpha] = linear.to_array();
    let plain = |value: f32| (value * 255.0).round() as u8;
    let encode = if is_color { srgb::from_linear } else { plain };
    [encode(red), encode(green), encode(blue), plain(alpha)]
}

impl From<image::RgbaImage> for Image {
    fn from(image: image::RgbaImage) -> Self {
        Self::new(image.width(), image.height(), Pixels::Bytes(image.into_raw()))
    }
}

impl Image {
    /// An image of these pixels, of which there must be `width` times `height`.
    pub fn new(width: u32, height: u32, pixels: Pixels) -> Self {
        Self { width, height, size_in_file: UVec2::new(width, height), pixels, jpeg: None, origin: None }
    }

    /// Decodes PNG, JPEG, TGA, BMP, WebP, HDR, EXR, KTX2 or DDS, going by the content and not by a file's name.
    ///
    /// A cube map becomes a panorama.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        Header::read(bytes)?.decode(bytes)
    }

    /// The width and height of the image in a file's bytes, read from its header alone.
    pub fn size_of(bytes: &[u8]) -> Result<(u32, u32), String> {
        Header::read(bytes).map(|header| header.upright_size())
    }

    /// Whether a file holds a sky, by its header: an HDR file, a cube map, or floats twice as wide as they are high.
    pub fn is_panorama(bytes: &[u8]) -> Result<bool, String> {
        Header::read(bytes).map(|header| header.is_panorama)
    }

    /// Whether a file's pixels are floats, by its header.
    #[doc(hidden)]
    pub fn holds_floats(bytes: &[u8]) -> bool {
        Header::read(bytes).is_ok_and(|header| header.is_float)
    }

    /// Whether a file asks, by its EXIF orientation, to be turned or mirrored.
    #[doc(hidden)]
    pub fn is_stored_turned(bytes: &[u8]) -> bool {
        Header::read(bytes).is_ok_and(|header| header.orientation != Orientation::NoTransforms)
    }

    /// One pixel as linear values. `is_color` says whether bytes are sRGB.
    #[inline]
    pub fn texel(&self, x: u32, y: u32, is_color: bool) -> Vec4 {
        let start = (y as usize * self.width as usize + x as usize) * 4;
        match &self.pixels {
            Pixels::Floats(floats) => Vec4::from_slice(&floats[start..]),
            Pixels::Bytes(bytes) => {
                let plain = |channel: usize| f32::from(bytes[start + channel]) / 255.0;
                let light = |channel| if is_color { srgb::to_linear(bytes[start + channel]) } else { plain(channel) };
                Vec4::new(light(0), light(1), light(2), plain(3))
            }
        }
    }

    /// Its pixels as RGBA bytes. Empty for an HDR image.
    pub fn byte_pixels(&self) -> &[[u8; 4]] {
        match &self.pixels {
            Pixels::Bytes(bytes) => bytes.as_chunks().0,
            Pixels::Floats(_) => &[],
        }
    }

    /// Whether any pixel is less than opaque. It may read them all.
    pub fn has_alpha(&self) -> bool {
        match &self.pixels {
            Pixels::Bytes(bytes) => bytes.chunks(4).any(|pixel| pixel[3] < u8::MAX),
            Pixels::Floats(floats) => floats.chunks(4).any(|pixel| pixel[3] < 1.0),
        }
    }

    /// Its greatest value, and at least 1.
    #[doc(hidden)]
    pub fn peak(&self) -> f32 {
        match &self.pixels {
            Pixels::Bytes(_) => 1.0,
            Pixels::Floats(floats) => floats.iter().copied().fold(1.0, f32::max),
        }
    }

    /// As a screen would show it. HDR light is squeezed into range.
    #[doc(hidden)]
    pub fn to_srgb(&self) -> image::RgbaImage {
        let shown = |light: f32| ((light.max(0.0) / (0.6 + light.max(0.0))).powf(1.0 / 2.2) * 255.0) as u8;
        let bytes = match &self.pixels {
            Pixels::Bytes(bytes) => bytes.clone(),
            Pixels::Floats(floats) => {
                let alpha = |pixel: &[f32]| (pixel[3] * 255.0).round() as u8;
                floats
                    .chunks(4)
                    .flat_map(|pixel| [shown(pixel[0]), shown(pixel[1]), shown(pixel[2]), alpha(pixel)])
                    .collect()
            }
        };
        image::RgbaImage::from_raw(self.width, self.height, bytes).unwrap_or_default()
    }

    fn with_settings(self, settings: &TextureSettings, usage: ImageUse) -> Self {
        let size_in_file = self.size_in_file;
        let mut image = settings.size_limit.and_then(|limit| self.shrunk_to(limit, usage)).unwrap_or(self);
        image.size_in_file = size_in_file;
        if settings.normals == NormalConvention::DirectX {
            image.pixels.invert_green();
            image.jpeg = None;
        }
        image
    }
}
