//! Writes a rendered picture with a mark that says what it shows, so that the next render knows it for its own.

use std::io::Cursor;
use std::path::Path;

use engine_core::assets::AssetKind;
use engine_core::{Diagnostic, text};
use image::codecs::hdr::HdrEncoder;
use image::{Rgb, Rgba, Rgba32FImage, RgbaImage};

use crate::outputs::{Maker, Outputs};

/// Names the mark, which holds the hash of the pixels, a space, and the source's title.
const KEYWORD: &str = "Quintet render";
const RADIANCE_SIGNATURE: &[u8] = b"#?RADIANCE\n";

/// A picture as it is written.
pub enum Picture {
    /// In sRGB, for a PNG.
    Screen(RgbaImage),
    /// In linear light, for a Radiance file.
    Radiance(Rgba32FImage),
}

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

/// Whether a file of this name is to hold a [`Picture::Radiance`].
pub fn holds_radiance(file: &Path) -> bool {
    has_ending(file, "hdr")
}

/// Claims `file` for a picture of `source`.
pub fn claim(file: &Path, source: &Path) -> Result<Outputs, Diagnostic> {
    if !has_ending(file, "png") && !holds_radiance(file) {
        return Err(Diagnostic::error(file, "a picture's name should end in .png, or in .hdr for linear light"));
    }
    let mut outputs = Outputs::made_from([source.to_owned()]);
    outputs.claim(file, || maker(file, source))?;
    Ok(outputs)
}

/// The bytes of `file`, for a picture of `source`.
pub fn encode(picture: &Picture, file: &Path, source: &Path) -> Result<Vec<u8>, Diagnostic> {
    let title = AssetKind::title(&source.to_string_lossy()).to_owned();
    match picture {
        Picture::Screen(pixels) => png(pixels, &title).map_err(|error| Diagnostic::error(file, error)),
        Picture::Radiance(pixels) => radiance(pixels, &title).map_err(|error| Diagnostic::error(file, error)),
    }
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", text::content_hash(bytes))
}

fn png(picture: &RgbaImage, title: &str) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_itxt_chunk(KEYWORD.to_owned(), format!("{} {title}", digest(picture)))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    writer.finish()?;
    Ok(bytes)
}

/// The mark is a comment on the second line, and its hash is of all that follows.
fn radiance(picture: &Rgba32FImage, title: &str) -> image::ImageResult<Vec<u8>> {
    let pixels: Vec<_> = picture.pixels().map(rounded).collect();
    let mut unmarked = Vec::new();
    HdrEncoder::new(&mut unmarked).encode(&pixels, picture.width() as usize, picture.height() as usize)?;
    let rest = unmarked.strip_prefix(RADIANCE_SIGNATURE).unwrap_or(&unmarked);
    let mark = format!("# {KEYWORD} {} {}\n", digest(rest), title.replace('\n', " "));
    Ok([RADIANCE_SIGNATURE, mark.as_bytes(), rest].concat())
}

/// To the nearest that eight bits and a shared exponent can hold. The encoder would always round down.
fn rounded(&Rgba([red, green, blue, _]): &Rgba<f32>) -> Rgb<f32> {
    const LEAST: f32 = 1e-30;
    let brightest = red.max(green).max(blue).max(LEAST);
    let step = (brightest.log2().floor() - 7.0).exp2();
    Rgb([red, green, blue].map(|light| (light / step).round().max(0.0) * step))
}

/// Who made the picture in `file`. One that has been painted on is no longer ours, though it may keep its mark.
fn maker(file: &Path, source: &Path) -> Maker {
    let Ok(bytes) = text::read_file(file) else { return Maker::Unknown };
    let marked = if holds_radiance(file) { radiance_mark(&bytes) } else { png_mark(&bytes) };
    let Some((mark, digest)) = marked else { return Maker::Unknown };
    match mark.split_once(' ') {
        Some((hash, title)) if hash == digest => Maker::of_titles(title, source),
        _ => Maker::Unknown,
    }
}

/// The mark, and the hash that it should hold.
fn png_mark(bytes: &[u8]) -> Option<(String, String)> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mark = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.get_text().ok()?;
    Some((mark, digest(&image::load_from_memory(bytes).ok()?.to_rgba8())))
}

/// The mark, and the hash that it should hold.
fn radiance_mark(bytes: &[u8]) -> Option<(String, String)> {
    let mut parts = bytes.strip_prefix(RADIANCE_SIGNATURE)?.splitn(2, |byte| *byte == b'\n');
    let mark = str::from_utf8(parts.next()?).ok()?.strip_prefix(&format!("# {KEYWORD} "))?;
    Some((mark.to_owned(), digest(parts.next()?)))
}
