//! What an image was decoded from, so that a build can write each once and need not encode it again.

use std::sync::Arc;

use super::TextureSettings;

/// The file behind an image, which may lie inside a model.
#[derive(Debug)]
pub struct ImageOrigin {
    /// The content hash of the file's bytes.
    pub file_hash: u64,
    /// A hash of all that decided the pixels.
    pub pixels_hash: u64,
    /// The import settings that were applied.
    pub settings: TextureSettings,
    /// It is turned as its EXIF data says, or it has none.
    pub is_upright: bool,
    /// The file, if nothing has changed its pixels. Only a build's cache keeps it.
    pub unchanged_file: Option<Arc<[u8]>>,
}
