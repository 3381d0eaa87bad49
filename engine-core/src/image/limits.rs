//! How large an image may be, and the words for a file that cannot be read.

use std::fmt::Display;

pub const MAX_SIDE: u32 = 16_384;
pub const MAX_DECODED_BYTES: u64 = 2 << 30;

pub fn too_large() -> String {
    format!("the image is over the limit of {MAX_SIDE} pixels a side, or 2 GiB decoded")
}

pub fn damaged(cause: impl Display) -> String {
    format!("the image is damaged: {cause}")
}

pub fn cut_off() -> String {
    damaged("the file is cut off")
}

/// Call it before anything is allocated.
pub fn check_size(width: u64, height: u64, is_float: bool) -> Result<(), String> {
    if width == 0 || height == 0 {
        return Err(damaged("it has no pixels"));
    }
    let pixel_bytes = if is_float { 16 } else { 4 };
    if width.max(height) > MAX_SIDE.into() || width * height * pixel_bytes > MAX_DECODED_BYTES {
        return Err(too_large());
    }
    Ok(())
}
