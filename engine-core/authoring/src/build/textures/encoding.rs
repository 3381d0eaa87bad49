//! An image as a file. One that needs no change keeps its bytes.

use engine_core::image::Image;
use engine_core::runtime::BuildSettings;
use image::codecs::hdr::HdrEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageResult, Rgb};

use super::ktx;
use crate::build::texture_use::TextureUse;
use crate::export::png_of;

const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// What stb_image and most other readers ask of an `.hdr` file.
const RADIANCE_SIGNATURE: &[u8] = b"#?RADIANCE\n";
/// For a JPEG that import settings change. It is high, since that is its second compression.
const JPEG_QUALITY: u8 = 95;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileFormat {
    Png,
    Jpeg,
    /// An `.hdr` file.
    Radiance,
    Ktx2,
}

impl FileFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => ".png",
            Self::Jpeg => ".jpg",
            Self::Radiance => ".hdr",
            Self::Ktx2 => ".ktx2",
        }
    }
}

/// The file that `image` was decoded from, if that will do for `format`.
fn own_file(image: &Image, format: FileFormat) -> Option<&[u8]> {
    let unchanged = image.origin.as_ref().and_then(|origin| origin.unchanged_file.as_deref());
    let starting_with = |signature: &[u8]| unchanged.filter(|file| file.starts_with(signature));
    match format {
        FileFormat::Png => starting_with(PNG_SIGNATURE),
        // A PNG under a JPEG's name would lose its alpha. Readers go by the content.
        FileFormat::Jpeg => image.jpeg.as_deref().or(starting_with(PNG_SIGNATURE)),
        FileFormat::Radiance => starting_with(RADIANCE_SIGNATURE),
        FileFormat::Ktx2 => None,
    }
}

pub fn encode(
    image: &Image,
    format: FileFormat,
    usage: TextureUse,
    settings: &BuildSettings,
) -> Result<Vec<u8>, String> {
    if let Some(file) = own_file(image, format) {
        return Ok(file.to_vec());
    }
    let encoded = match format {
        FileFormat::Png => png_of(image.to_srgb()),
        FileFormat::Jpeg => jpeg_of(image),
        FileFormat::Radiance => radiance_of(image),
        FileFormat::Ktx2 => return ktx::encode(image, usage, settings),
    };
    encoded.map_err(|error| format!("it cannot be written as {}: {error}", format.extension()))
}

fn jpeg_of(image: &Image) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let opaque = DynamicImage::from(image.to_srgb()).into_rgb8();
    DynamicImage::from(opaque).write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    Ok(bytes)
}

fn radiance_of(image: &Image) -> ImageResult<Vec<u8>> {
    let mut light = Vec::new();
    for y in 0..image.height {
        light.extend((0..image.width).map(|x| Rgb(image.texel(x, y, true).truncate().to_array())));
    }
    let mut bytes = Vec::new();
    HdrEncoder::new(&mut bytes).encode(&light, image.width as usize, image.height as usize)?;
    Ok(bytes)
}
