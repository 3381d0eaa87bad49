//! From a file's bytes to pixels.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult};

use super::limits::{self, MAX_DECODED_BYTES, MAX_SIDE};
use super::{Image, Pixels, gpu, open_exr};

/// `None` for bytes with no known signature, which is what a TGA file has.
fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    // The name that follows is the writing program's, and not always RADIANCE.
    if bytes.starts_with(b"#?") {
        return Some(ImageFormat::Hdr);
    }
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

/// A decoder that has read the header, and keeps within the limits.
fn open(bytes: &[u8]) -> ImageResult<Box<dyn ImageDecoder + '_>> {
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut decoder: Box<dyn ImageDecoder> = match format_of(bytes).unwrap_or(ImageFormat::Tga) {
        ImageFormat::Hdr => Box::new(HdrDecoder::new_nonstrict(Cursor::new(bytes))?),
        format => {
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            reader.limits(limits.clone());
            Box::new(reader.into_decoder()?)
        }
    };
    limits.reserve(decoder.total_bytes())?;
    decoder.set_limits(limits)?;
    Ok(decoder)
}

/// The error in words for the user.
fn cause_of(error: ImageError, bytes: &[u8]) -> String {
    if bytes.starts_with(b"\xABKTX 11") {
        return "this is a KTX 1 file; save it as KTX2".to_owned();
    }
    if format_of(bytes).is_none() {
        return "this is not a PNG, JPEG, TGA, BMP, WebP, HDR, EXR, KTX2 or DDS image".to_owned();
    }
    match error {
        ImageError::Limits(_) => limits::too_large(),
        ImageError::Unsupported(cause) => format!("this kind of image cannot be read: {cause}"),
        error => limits::damaged(error),
    }
}

/// What the decoder does not tell of a JPEG file.
struct JpegFacts {
    /// It is printed in four inks, which few programs read.
    is_cmyk: bool,
    /// The decoder would fill in what it lacks with grey, and say nothing.
    is_cut_off: bool,
}

impl JpegFacts {
    /// `None` if it is not a JPEG file.
    fn of(bytes: &[u8]) -> Option<Self> {
        const START_OF_IMAGE: [u8; 2] = [0xFF, 0xD8];
        const START_OF_SCAN: u8 = 0xDA;
        const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
        const COMPONENT_COUNT_OFFSET: usize = 9;
        let mut rest = bytes.strip_prefix(&START_OF_IMAGE)?;
        let mut is_cmyk = false;
        // The segments before the first scan are skipped, since a thumbnail among them has an end of its own.
        while let [0xFF, marker, high, low, ..] = *rest
            && marker != START_OF_SCAN
        {
            let starts_frame = (0xC0..=0xC2).contains(&marker);
            is_cmyk |= starts_frame && rest.get(COMPONENT_COUNT_OFFSET) == Some(&4);
            let length = if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
            rest = rest.get(length..).unwrap_or_default();
        }
        Some(Self { is_cmyk, is_cut_off: !rest.array_windows().rev().any(|pair| *pair == END_OF_IMAGE) })
    }
}

/// A TGA file that declares no alpha may pad its pixels with zeros. Some declare none and have it all the same.
fn is_padded_tga(bytes: &[u8], pixels: &[u8]) -> bool {
    const DESCRIPTOR_OFFSET: usize = 17;
    let declares_alpha = bytes.get(DESCRIPTOR_OFFSET).is_some_and(|descriptor| descriptor & 0x0F != 0);
    format_of(bytes).is_none() && !declares_alpha && pixels.chunks(4).all(|pixel| pixel[3] == 0)
}

/// What a file says before its pixels.
pub struct Header {
    /// The width and height as stored, before `orientation` is applied.
    pub size: (u32, u32),
    pub orientation: Orientation,
    pub is_panorama: bool,
    pub is_float: bool,
    /// It says that its bytes are linear light, which few formats can.
    pub has_linear_bytes: bool,
    /// A JPEG file that any other program will read as we do.
    is_plain_jpeg: bool,
}

impl Header {
    fn of_size(size: (u32, u32), is_float: bool) -> Self {
        let is_panorama = is_float && size.0 == size.1 * 2;
        Self {
            size,
            orientation: Orientation::NoTransforms,
            is_panorama,
            is_float,
            has_linear_bytes: false,
            is_plain_jpeg: false,
        }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if open_exr::claims(bytes) {
            return Ok(Self::of_size(open_exr::size_of(bytes)?, true));
        }
        if let Some(texture) = gpu::open(bytes).transpose()? {
            let mut header = Self::of_size(texture.size(), texture.is_float());
            header.is_panorama |= texture.is_cube;
            header.has_linear_bytes = texture.is_linear && !texture.is_float();
            return Ok(header);
        }
        let mut decoder = open(bytes).map_err(|error| cause_of(error, bytes))?;
        let (width, height) = decoder.dimensions();
        limits::check_size(width.into(), height.into(), false)?;
        let jpeg = JpegFacts::of(bytes);
        if jpeg.as_ref().is_some_and(|jpeg| jpeg.is_cut_off) {
            return Err(limits::cut_off());
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let is_plain_jpeg = jpeg.is_some_and(|jpeg| !jpeg.is_cmyk) && orientation == Orientation::NoTransforms;
        let is_hdr = format_of(bytes) == Some(ImageFormat::Hdr);
        Ok(Self { orientation, is_panorama: is_hdr, is_plain_jpeg, ..Self::of_size((width, height), is_hdr) })
    }

    /// The width and height after `orientation` is applied.
    pub fn upright_size(&self) -> (u32, u32) {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (width, height) = self.size;
        match self.orientation {
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
            _ => (width, height),
        }
    }

    /// The pixels of the file that this is the header of, turned by [`Self::orientation`].
    pub fn decode(&self, bytes: &[u8]) -> Result<Image, String> {
        if open_exr::claims(bytes) {
            return open_exr::decode(bytes);
        }
        if let Some(texture) = gpu::open(bytes) {
            return texture?.decode();
        }
        let mut decoded = open(bytes).and_then(DynamicImage::from_decoder).map_err(|error| cause_of(error, bytes))?;
        decoded.apply_orientation(self.orientation);
        let width = decoded.width();
        let height = decoded.height();
        if let DynamicImage::ImageRgb32F(_) = decoded {
            return Ok(Image::new(width, height, Pixels::Floats(decoded.into_rgba32f().into_raw())));
        }
        let mut pixels = decoded.into_rgba8().into_raw();
        if is_padded_tga(bytes, &pixels) {
            for pixel in pixels.chunks_mut(4) {
                pixel[3] = u8::MAX;
            }
        }
        let jpeg = self.is_plain_jpeg.then(|| bytes.into());
        Ok(Image { jpeg, ..Image::new(width, height, Pixels::Bytes(pixels)) })
    }
}
