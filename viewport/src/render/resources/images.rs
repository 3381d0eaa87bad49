//! Turns images into textures.

use engine_core::image::{Image, ImageUse, Pixels};
use glam::uvec2;

use crate::gl::{Format, Gl, GlError, Texture};

/// With mipmaps. An image that is too large for the driver is shrunk.
pub fn upload(gl: &Gl, image: &Image, usage: ImageUse) -> Result<Texture, GlError> {
    let shrunk = image.shrunk_to(gl.max_side(), usage);
    let image = shrunk.as_ref().unwrap_or(image);
    let format = match &image.pixels {
        Pixels::Bytes(_) if usage.is_color => Format::Srgb,
        Pixels::Bytes(_) => Format::Bytes,
        Pixels::Floats(floats) => Format::floats_for(floats.iter().copied()),
    };
    let texture = Texture::new(gl, format, uvec2(image.width, image.height), Some(bytes_of(image)))?;
    if usage.has_coverage && image.has_alpha() {
        // The driver's mipmaps would let clear pixels lend their colour.
        upload_own_mipmaps(&texture, image, ImageUse { is_nearest: false, ..usage });
    } else {
        texture.make_mipmaps();
    }
    Ok(texture)
}

fn upload_own_mipmaps(texture: &Texture, image: &Image, usage: ImageUse) {
    let halved = |image: &Image| {
        if image.width.max(image.height) <= 1 {
            return None;
        }
        Some(image.resized(image.width / 2, image.height / 2, usage))
    };
    for (level, mipmap) in (1..).zip(std::iter::successors(halved(image), halved)) {
        texture.set_mipmap(level, uvec2(mipmap.width, mipmap.height), bytes_of(&mipmap));
    }
}

fn bytes_of(image: &Image) -> &[u8] {
    match &image.pixels {
        Pixels::Bytes(bytes) => bytes,
        Pixels::Floats(floats) => bytemuck::cast_slice(floats),
    }
}
