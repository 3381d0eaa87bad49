//! The header of a KTX2 file.

use image::metadata::Orientation;
use ktx2::{ColorModel, Format, ParseError, SupercompressionScheme, TransferFunction};

use super::blocks::Block;
use super::layout::{Layout, Number};
use super::swizzle::Swizzle;
use super::texture::{Coding, Packing, Texture, check_shape};
use crate::image::limits;

type Reader<'a> = ktx2::Reader<&'a [u8]>;

/// Basis Universal's colour model for HDR that has no `VkFormat`.
const UASTC_HDR_6X6: u8 = 168;

fn plain_layout(format: Format) -> Option<Layout> {
    use Layout::{Channels, Masks};
    Some(match format {
        Format::R8_UNORM | Format::R8_SRGB => Channels(1, Number::U8),
        Format::R8G8_UNORM | Format::R8G8_SRGB => Channels(2, Number::U8),
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Channels(3, Number::U8),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Channels(4, Number::U8),
        Format::A8B8G8R8_UNORM_PACK32 | Format::A8B8G8R8_SRGB_PACK32 => Channels(4, Number::U8),
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Masks(3, [0xFF_0000, 0xFF00, 0xFF, 0]),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Layout::BGRA,
        Format::R8_SNORM => Channels(1, Number::I8),
        Format::R8G8_SNORM => Channels(2, Number::I8),
        Format::R8G8B8_SNORM => Channels(3, Number::I8),
        Format::R8G8B8A8_SNORM => Channels(4, Number::I8),
        Format::R16_UNORM => Channels(1, Number::U16),
        Format::R16G16_UNORM => Channels(2, Number::U16),
        Format::R16G16B16_UNORM => Channels(3, Number::U16),
        Format::R16G16B16A16_UNORM => Channels(4, Number::U16),
        Format::R16_SNORM => Channels(1, Number::I16),
        Format::R16G16_SNORM => Channels(2, Number::I16),
        Format::R16G16B16_SNORM => Channels(3, Number::I16),
        Format::R16G16B16A16_SNORM => Channels(4, Number::I16),
        Format::R16_SFLOAT => Channels(1, Number::F16),
        Format::R16G16_SFLOAT => Channels(2, Number::F16),
        Format::R16G16B16_SFLOAT => Channels(3, Number::F16),
        Format::R16G16B16A16_SFLOAT => Channels(4, Number::F16),
        Format::R32_SFLOAT => Channels(1, Number::F32),
        Format::R32G32_SFLOAT => Channels(2, Number::F32),
        Format::R32G32B32_SFLOAT => Channels(3, Number::F32),
        Format::R32G32B32A32_SFLOAT => Channels(4, Number::F32),
        Format::R5G6B5_UNORM_PACK16 => Layout::R5_G6_B5,
        Format::A1R5G5B5_UNORM_PACK16 => Layout::A1_RGB5,
        Format::R5G5B5A1_UNORM_PACK16 => Masks(2, [0xF800, 0x7C0, 0x3E, 0x1]),
        Format::R4G4B4A4_UNORM_PACK16 => Masks(2, [0xF000, 0xF00, 0xF0, 0xF]),
        Format::A2B10G10R10_UNORM_PACK32 => Layout::RGB10_A2,
        Format::B10G11R11_UFLOAT_PACK32 => Layout::SmallFloats,
        Format::E5B9G9R9_UFLOAT_PACK32 => Layout::SharedExponent,
        _ => return None,
    })
}

fn block_of(format: Format) -> Option<Block> {
    Some(match format {
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => Block::Bc1,
        Format::BC1_RGBA_UNORM_BLOCK | Format::BC1_RGBA_SRGB_BLOCK => Block::Bc1,
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => Block::Bc2,
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => Block::Bc3,
        Format::BC4_UNORM_BLOCK => Block::Bc4 { is_signed: false },
        Format::BC4_SNORM_BLOCK => Block::Bc4 { is_signed: true },
        Format::BC5_UNORM_BLOCK => Block::Bc5 { is_signed: false },
        Format::BC5_SNORM_BLOCK => Block::Bc5 { is_signed: true },
        Format::BC6H_UFLOAT_BLOCK => Block::Bc6 { is_signed: false },
        Format::BC6H_SFLOAT_BLOCK => Block::Bc6 { is_signed: true },
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Block::Bc7,
        _ => return None,
    })
}

/// Which channels Basis Universal's data has. It keeps a second one in alpha.
fn basis_swizzle(reader: &Reader) -> Swizzle {
    const ETC1S_RRR: u8 = 3;
    const ETC1S_GGG: u8 = 4;
    const UASTC_RRRG: u8 = 5;
    const UASTC_RG: u8 = 6;
    let samples = reader.basic_dfd().into_iter().flat_map(|basic| &basic.sample_information);
    let channels: Vec<_> = samples.map(|sample| sample.channel_type).collect();
    match (reader.color_model(), &channels[..]) {
        (Some(ColorModel::ETC1S), [ETC1S_RRR, ETC1S_GGG]) => Swizzle(*b"ra01"),
        (Some(ColorModel::UASTC), [UASTC_RRRG]) => Swizzle(*b"ra01"),
        (Some(ColorModel::UASTC), [UASTC_RG]) => Swizzle::RG,
        _ => Swizzle::RGBA,
    }
}

fn coding_of<'a>(reader: &Reader, file: &'a [u8]) -> Result<(Coding<'a>, Swizzle), String> {
    let Some(format) = reader.header().format else {
        let is_float = reader.color_model().is_some_and(|model| model.value() == UASTC_HDR_6X6);
        return Ok((Coding::Basis { file, is_float }, basis_swizzle(reader)));
    };
    let is_float = matches!(format, Format::ASTC_4x4_SFLOAT_BLOCK | Format::ASTC_6x6_SFLOAT_BLOCK);
    if is_float || (Format::ASTC_4x4_UNORM_BLOCK..=Format::ASTC_12x12_SRGB_BLOCK).contains(&format) {
        return Ok((Coding::Basis { file, is_float }, Swizzle::RGBA));
    }
    let layout = plain_layout(format).or(block_of(format).map(Layout::Blocks));
    let layout = layout.ok_or_else(|| format!("its pixels are {format:?}, which is not read"))?;
    let is_opaque = matches!(format, Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK);
    Ok((Coding::Direct { layout, stride: None }, if is_opaque { Swizzle::RGB } else { layout.swizzle() }))
}

fn packing_of(scheme: Option<SupercompressionScheme>, coding: &Coding) -> Result<Packing, String> {
    match scheme {
        Some(SupercompressionScheme::Zstandard) => Ok(Packing::Zstd),
        Some(SupercompressionScheme::ZLIB) => Ok(Packing::Zlib),
        Some(other) if matches!(coding, Coding::Direct { .. }) => {
            Err(format!("it is packed with {other:?}, which is not read"))
        }
        // The transcoder knows its own.
        _ => Ok(Packing::Plain),
    }
}

fn value_of<'a>(reader: &'a Reader, key: &str) -> Option<&'a [u8]> {
    reader.key_value_data().find(|(own, _)| *own == key).map(|(_, value)| value)
}

/// The letters say which way the columns and the rows run.
fn orientation_of(reader: &Reader) -> Orientation {
    match value_of(reader, "KTXorientation") {
        Some([b'r', b'u', ..]) => Orientation::FlipVertical,
        Some([b'l', b'u', ..]) => Orientation::Rotate180,
        Some([b'l', ..]) => Orientation::FlipHorizontal,
        _ => Orientation::NoTransforms,
    }
}

pub fn open(file: &[u8]) -> Result<Texture<'_>, String> {
    let reader = Reader::new(file).map_err(|error| match error {
        ParseError::UnexpectedEnd => limits::cut_off(),
        error => limits::damaged(error),
    })?;
    let header = reader.header();
    check_shape(header.pixel_depth, header.layer_count)?;
    if ![1, 6].contains(&header.face_count) {
        return Err(limits::damaged(format!("it has {} faces", header.face_count)));
    }
    let (coding, stored) = coding_of(&reader, file)?;
    let asked = value_of(&reader, "KTXswizzle").and_then(Swizzle::parse).unwrap_or(Swizzle::RGBA);
    let transfer = reader.transfer_function();
    Ok(Texture {
        width: header.pixel_width,
        // An image of one row says that it has none.
        height: header.pixel_height.max(1),
        is_cube: header.face_count == 6,
        data: largest_level(file).ok_or_else(limits::cut_off)?,
        packing: packing_of(header.supercompression_scheme, &coding)?,
        coding,
        swizzle: stored.then(asked).completed(transfer == Some(TransferFunction::SRGB)),
        is_premultiplied: reader.is_alpha_premultiplied() == Some(true),
        is_linear: transfer == Some(TransferFunction::Linear),
        orientation: orientation_of(&reader),
    })
}

/// The reader's own levels would not outlive it.
fn largest_level(file: &[u8]) -> Option<&[u8]> {
    let index = ktx2::LevelIndex::from_bytes(file.get(ktx2::Header::LENGTH..)?.first_chunk()?);
    file.get(index.byte_offset as usize..)?.get(..index.byte_length as usize)
}
