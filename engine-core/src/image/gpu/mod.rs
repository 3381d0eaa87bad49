//! KTX2 and DDS files, which hold pixels as a graphics card does. Only the largest mipmap is read.

mod basis;
mod blocks;
mod cube;
mod dds;
mod ktx;
mod layout;
mod swizzle;
mod texture;

pub use texture::Texture;

/// Reads the header. `None` if the file is of neither format.
pub fn open(bytes: &[u8]) -> Option<Result<Texture<'_>, String>> {
    let texture = if bytes.starts_with(dds::MAGIC) {
        dds::open(bytes)
    } else if bytes.starts_with(&ktx2::MAGIC) {
        ktx::open(bytes)
    } else {
        return None;
    };
    Some(texture.and_then(Texture::checked))
}
