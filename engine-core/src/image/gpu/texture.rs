//! What the headers of both formats come down to, and the way from there to an image.

use std::borrow::Cow;
use std::io::Read;

use image::metadata::Orientation;

use super::layout::Layout;
use super::swizzle::Swizzle;
use super::{basis, cube};
use crate::image::limits::{self, check_size};
use crate::image::{Image, Pixels};

/// What is wrapped around the bytes of the pixels.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Plain,
    Zstd,
    Zlib,
}

pub enum Coding<'a> {
    /// Each face starts `stride` bytes after the last, once `data` is unpacked.
    Direct { layout: Layout, stride: Option<usize> },
    /// Basis Universal or ASTC, for which the transcoder takes the whole file.
    Basis { file: &'a [u8], is_float: bool },
}

pub struct Texture<'a> {
    /// Of one face.
    pub width: u32,
    pub height: u32,
    pub is_cube: bool,
    /// Starts with the largest mipmap.
    pub data: &'a [u8],
    pub packing: Packing,
    pub coding: Coding<'a>,
    pub swizzle: Swizzle,
    pub is_premultiplied: bool,
    /// The file says that its bytes are linear light, and not sRGB.
    pub is_linear: bool,
    pub orientation: Orientation,
}

/// Refuses what is more than one picture or one cube.
pub fn check_shape(depth: u32, layers: u32) -> Result<(), String> {
    if depth > 1 {
        return Err(format!("it is a volume of {depth} slices; only flat images and cube maps are read"));
    }
    if layers > 1 {
        return Err(format!("it is an array of {layers} images; only single images and cube maps are read"));
    }
    Ok(())
}

impl Texture<'_> {
    pub(super) fn checked(self) -> Result<Self, String> {
        if self.is_cube && self.width != self.height {
            return Err(limits::damaged("the faces of its cube are not square"));
        }
        check_size(self.width.into(), self.height.into(), self.is_float())?;
        let (width, height) = self.size();
        check_size(width.into(), height.into(), self.is_float())?;
        let is_plain = self.packing == Packing::Plain && matches!(self.coding, Coding::Direct { .. });
        if is_plain && self.data.len() < self.unpacked_length() {
            return Err(limits::cut_off());
        }
        Ok(self)
    }

    pub fn is_float(&self) -> bool {
        match self.coding {
            Coding::Direct { layout, .. } => layout.is_float(),
            Coding::Basis { is_float, .. } => is_float,
        }
    }

    /// A cube's is that of its panorama.
    pub fn size(&self) -> (u32, u32) {
        if self.is_cube { cube::panorama_size(self.width) } else { (self.width, self.height) }
    }

    fn faces(&self) -> usize {
        if self.is_cube { 6 } else { 1 }
    }

    /// How many bytes hold the pixels. For the transcoder it is the most that they can take.
    fn unpacked_length(&self) -> usize {
        match self.coding {
            Coding::Direct { layout, stride } => {
                let face = layout.length_of(self.width, self.height);
                stride.unwrap_or(face) * (self.faces() - 1) + face
            }
            Coding::Basis { .. } => basis::max_length_of(self.width, self.height) * self.faces(),
        }
    }

    /// Memory grows with what comes out, and not with what the header claims.
    fn unpacked(&self) -> Result<Cow<'_, [u8]>, String> {
        let length = self.unpacked_length();
        match self.packing {
            Packing::Plain => Ok(self.data.into()),
            Packing::Zlib => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(self.data, length)
                .map(Cow::from)
                .map_err(limits::damaged),
            Packing::Zstd => {
                let decoder = ruzstd::StreamingDecoder::new(self.data).map_err(limits::damaged)?;
                let mut bytes = Vec::new();
                decoder.take(length as u64).read_to_end(&mut bytes).map_err(limits::damaged)?;
                Ok(bytes.into())
            }
        }
    }

    fn decode_faces(&self) -> Result<Vec<Pixels>, String> {
        let data = self.unpacked()?;
        match self.coding {
            Coding::Direct { layout, stride } => {
                let length = layout.length_of(self.width, self.height);
                let decode = |face: usize| {
                    let start = face * stride.unwrap_or(length);
                    let bytes = data.get(start..start + length).ok_or_else(limits::cut_off)?;
                    Ok(layout.decode(bytes, self.width, self.height))
                };
                (0..self.faces()).map(decode).collect()
            }
            Coding::Basis { file, is_float } if self.packing == Packing::Plain => basis::decode(file, is_float),
            Coding::Basis { file, is_float } => basis::decode(&basis::with_plain_level(file, &data)?, is_float),
        }
    }

    pub fn decode(&self) -> Result<Image, String> {
        let mut faces = Vec::new();
        for mut pixels in self.decode_faces()? {
            pixels.make_finite();
            self.swizzle.apply(&mut pixels);
            if self.is_premultiplied {
                pixels.divide_by_alpha();
            }
            faces.push(Image::new(self.width, self.height, pixels));
        }
        if self.is_cube {
            return Ok(cube::panorama(&faces));
        }
        let mut image = faces.pop().ok_or_else(limits::cut_off)?;
        match &mut image.pixels {
            Pixels::Bytes(bytes) => flip(bytes.as_chunks_mut().0, self.width, self.orientation),
            Pixels::Floats(floats) => flip(floats.as_chunks_mut().0, self.width, self.orientation),
        }
        Ok(image)
    }
}

fn flip<T>(pixels: &mut [[T; 4]], width: u32, orientation: Orientation) {
    if matches!(orientation, Orientation::FlipVertical | Orientation::Rotate180) {
        pixels.reverse();
    }
    if matches!(orientation, Orientation::FlipVertical | Orientation::FlipHorizontal) {
        for row in pixels.chunks_exact_mut(width as usize) {
            row.reverse();
        }
    }
}
