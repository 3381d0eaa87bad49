//! Writes a rendered picture as a PNG that says what it shows, so that the next render knows it for its own.

use std::io::Cursor;
use std::path::Path;

use engine_core::assets::AssetKind;
use engine_core::text;
use image::RgbaImage;

use crate::outputs::Maker;

/// Of the text chunk. It holds the hash of the pixels, a space, and the source's title.
const KEYWORD: &str = "Quintet render";

fn digest(picture: &RgbaImage) -> String {
    format!("{:016x}", text::content_hash(picture))
}

/// The PNG file for a picture of `source`.
pub fn encode(picture: &RgbaImage, source: &Path) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mark = format!("{} {}", digest(picture), AssetKind::title(&source.to_string_lossy()));
    encoder.add_itxt_chunk(KEYWORD.to_owned(), mark)?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    writer.finish()?;
    Ok(bytes)
}

/// Who made the picture in `file`. One that has been painted on is no longer ours, though it may keep its mark.
pub fn maker(file: &Path, source: &Path) -> Maker {
    let Ok(bytes) = text::read_file(file) else { return Maker::Unknown };
    let Some(mark) = mark_of(&bytes) else { return Maker::Unknown };
    let (hash, title) = mark.split_once(' ').unwrap_or_default();
    match image::load_from_memory(&bytes) {
        Ok(picture) if digest(&picture.to_rgba8()) == hash => Maker::of_titles(title, source),
        _ => Maker::Unknown,
    }
}

fn mark_of(bytes: &[u8]) -> Option<String> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.get_text().ok()
}
