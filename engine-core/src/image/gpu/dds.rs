//! The header of a DDS file, with or without DirectX 10's addition.

use image::metadata::Orientation;

use super::blocks::Block;
use super::layout::{Layout, Number};
use super::swizzle::Swizzle;
use super::texture::{Coding, Packing, Texture, check_shape};
use crate::image::limits::{self, check_size};

pub const MAGIC: &[u8] = b"DDS ";

/// The header as words, and the places of its fields among them.
type Words = [u32; 32];
const HEIGHT: usize = 3;
const WIDTH: usize = 4;
const DEPTH: usize = 6;
const MIPMAPS: usize = 7;
const FORMAT_FLAGS: usize = 20;
const FOUR_CC: usize = 21;
const BIT_COUNT: usize = 22;
const MASKS: usize = 23;
const SHAPE_FLAGS: usize = 28;

const HAS_ALPHA: u32 = 0x1 | 0x2;
const HAS_FOUR_CC: u32 = 0x4;
const IS_YUV: u32 = 0x200;
const IS_LUMINANCE: u32 = 0x2_0000;
const IS_SIGNED: u32 = 0x8_0000;
/// NVIDIA's tools set it for a normal map.
const IS_NORMAL: u32 = 0x8000_0000;

const IS_CUBE: u32 = 0x200;
const ALL_FACES: u32 = 0xFC00;
const IS_VOLUME: u32 = 0x20_0000;

/// What either kind of header says of the pixels.
struct Format {
    layout: Layout,
    swizzle: Swizzle,
    is_premultiplied: bool,
}

impl From<Layout> for Format {
    fn from(layout: Layout) -> Self {
        Self { layout, swizzle: layout.swizzle(), is_premultiplied: false }
    }
}

fn split_words<const N: usize>(bytes: &[u8]) -> Result<([u32; N], &[u8]), String> {
    let (own, rest) = bytes.split_at_checked(N * 4).ok_or_else(limits::cut_off)?;
    let words = own.as_chunks().0;
    Ok((std::array::from_fn(|index| u32::from_le_bytes(words[index])), rest))
}

/// By `DXGI_FORMAT`. A typeless or an sRGB one is read as the plain one is.
fn dxgi_layout(number: u32) -> Option<Layout> {
    use Layout::{Blocks, Channels, Masks};
    Some(match number {
        2 => Channels(4, Number::F32),
        6 => Channels(3, Number::F32),
        10 => Channels(4, Number::F16),
        11 => Channels(4, Number::U16),
        13 => Channels(4, Number::I16),
        16 => Channels(2, Number::F32),
        23 | 24 => Layout::RGB10_A2,
        26 => Layout::SmallFloats,
        27..=29 => Channels(4, Number::U8),
        31 => Channels(4, Number::I8),
        34 => Channels(2, Number::F16),
        35 => Channels(2, Number::U16),
        37 => Channels(2, Number::I16),
        41 => Channels(1, Number::F32),
        48 | 49 => Channels(2, Number::U8),
        51 => Channels(2, Number::I8),
        54 => Channels(1, Number::F16),
        56 => Channels(1, Number::U16),
        58 => Channels(1, Number::I16),
        60 | 61 => Channels(1, Number::U8),
        63 => Channels(1, Number::I8),
        65 => Masks(1, [0, 0, 0, 0xFF]),
        67 => Layout::SharedExponent,
        70..=72 => Blocks(Block::Bc1),
        73..=75 => Blocks(Block::Bc2),
        76..=78 => Blocks(Block::Bc3),
        79..=81 => Blocks(Block::Bc4 { is_signed: number == 81 }),
        82..=84 => Blocks(Block::Bc5 { is_signed: number == 84 }),
        85 => Layout::R5_G6_B5,
        86 => Layout::A1_RGB5,
        87 | 90 | 91 => Layout::BGRA,
        88 | 92 | 93 => Masks(4, [0xFF_0000, 0xFF00, 0xFF, 0]),
        94..=96 => Blocks(Block::Bc6 { is_signed: number == 96 }),
        97..=99 => Blocks(Block::Bc7),
        115 => Layout::ARGB4,
        _ => return None,
    })
}

fn dxgi_format(number: u32, alpha_mode: u32) -> Result<Format, String> {
    const PREMULTIPLIED: u32 = 2;
    const OPAQUE: u32 = 3;
    let layout =
        dxgi_layout(number).ok_or_else(|| format!("its pixels are DXGI format {number}, which is not read"))?;
    let alpha = if alpha_mode == OPAQUE { Swizzle::RGB } else { Swizzle::RGBA };
    Ok(Format { layout, swizzle: layout.swizzle().then(alpha), is_premultiplied: alpha_mode == PREMULTIPLIED })
}

/// The code is four letters, or a number of Direct3D 9's.
fn four_cc_layout(code: [u8; 4]) -> Option<Layout> {
    use Layout::{Blocks, Channels};
    Some(match &code {
        b"DXT1" => Blocks(Block::Bc1),
        b"DXT2" | b"DXT3" => Blocks(Block::Bc2),
        b"DXT4" | b"DXT5" | b"RXGB" => Blocks(Block::Bc3),
        b"ATI1" | b"BC4U" | b"BC4S" => Blocks(Block::Bc4 { is_signed: code[3] == b'S' }),
        b"ATI2" | b"BC5U" | b"BC5S" => Blocks(Block::Bc5 { is_signed: code[3] == b'S' }),
        [36, 0, 0, 0] => Channels(4, Number::U16),
        [110, 0, 0, 0] => Channels(4, Number::I16),
        [111, 0, 0, 0] => Channels(1, Number::F16),
        [112, 0, 0, 0] => Channels(2, Number::F16),
        [113, 0, 0, 0] => Channels(4, Number::F16),
        [114, 0, 0, 0] => Channels(1, Number::F32),
        [115, 0, 0, 0] => Channels(2, Number::F32),
        [116, 0, 0, 0] => Channels(4, Number::F32),
        _ => return None,
    })
}

fn four_cc_format(words: &Words) -> Result<Format, String> {
    let code = words[FOUR_CC].to_le_bytes();
    let layout = four_cc_layout(code);
    let layout = layout.ok_or_else(|| format!("its pixels are \"{}\", which is not read", code.escape_ascii()))?;
    // Normal maps keep X in alpha, which has the most bits.
    let swizzle = match &code {
        b"RXGB" => Swizzle(*b"agb1"),
        b"DXT5" if words[FORMAT_FLAGS] & IS_NORMAL != 0 => Swizzle(*b"ag01"),
        _ => layout.swizzle(),
    };
    Ok(Format { layout, swizzle, is_premultiplied: matches!(&code, b"DXT2" | b"DXT4") })
}

fn masked_format(words: &Words) -> Result<Format, String> {
    let flags = words[FORMAT_FLAGS];
    let bits = words[BIT_COUNT];
    let [red, green, blue, alpha] = std::array::from_fn(|channel| words[MASKS + channel]);
    let alpha = if flags & HAS_ALPHA != 0 { alpha } else { 0 };
    // Pillow writes masks that lie beyond a grey pixel's bits.
    let masks = match (flags & IS_LUMINANCE != 0, bits) {
        (true, 8) if alpha == 0 => [0xFF, 0, 0, 0],
        (true, 16) if alpha != 0 => [0xFF, 0, 0, 0xFF00],
        (true, _) => [red, 0, 0, alpha],
        (false, _) => [red, green, blue, alpha],
    };
    let layout = match (flags & IS_SIGNED != 0, bits, red) {
        (true, 16, 0xFF) => Layout::Channels(2, Number::I8),
        (true, 32, 0xFF) => Layout::Channels(4, Number::I8),
        (true, 32, 0xFFFF) => Layout::Channels(2, Number::I16),
        (false, 8 | 16 | 24 | 32, _) if masks != [0; 4] && flags & IS_YUV == 0 => {
            Layout::Masks(bits as usize / 8, masks)
        }
        _ => return Err(format!("its pixels of {bits} bits are of a kind that is not read")),
    };
    Ok(layout.into())
}

/// The bytes of one face with its mipmaps, which come before the next face.
fn length_with_mipmaps(layout: Layout, words: &Words) -> usize {
    let length = |level: u32| layout.length_of((words[WIDTH] >> level).max(1), (words[HEIGHT] >> level).max(1));
    (0..words[MIPMAPS].clamp(1, 32)).map(length).sum()
}

pub fn open(file: &[u8]) -> Result<Texture<'_>, String> {
    let (words, mut data): (Words, _) = split_words(file)?;
    let shape = words[SHAPE_FLAGS];
    let mut is_cube = shape & IS_CUBE != 0;
    check_shape(if shape & IS_VOLUME != 0 { words[DEPTH] } else { 1 }, 1)?;
    let format = if words[FORMAT_FLAGS] & HAS_FOUR_CC == 0 {
        masked_format(&words)?
    } else if words[FOUR_CC].to_le_bytes() == *b"DX10" {
        const VOLUME: u32 = 4;
        const CUBE_FLAG: u32 = 0x4;
        let ([number, dimension, flags, layers, alpha_flags], rest) = split_words(data)?;
        check_shape(if dimension == VOLUME { words[DEPTH] } else { 1 }, layers)?;
        data = rest;
        is_cube |= flags & CUBE_FLAG != 0;
        dxgi_format(number, alpha_flags & 0x7)?
    } else {
        four_cc_format(&words)?
    };
    if is_cube && ![0, ALL_FACES].contains(&(shape & ALL_FACES)) {
        return Err("it is a cube map that lacks some of its faces".to_owned());
    }
    check_size(words[WIDTH].into(), words[HEIGHT].into(), format.layout.is_float())?;
    Ok(Texture {
        width: words[WIDTH],
        height: words[HEIGHT],
        is_cube,
        data,
        packing: Packing::Plain,
        coding: Coding::Direct { layout: format.layout, stride: Some(length_with_mipmaps(format.layout, &words)) },
        swizzle: format.swizzle.completed(false),
        is_premultiplied: format.is_premultiplied,
        // Most programs save sRGB colours under the plain formats, so the format says nothing.
        is_linear: false,
        orientation: Orientation::NoTransforms,
    })
}
