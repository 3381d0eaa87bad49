//! KTX2 files, whose levels go to a graphics card as they are.

use engine_core::image::{Image, Pixels};
use engine_core::runtime::{BuildSettings, BuiltTextures};
use half::f16;
use ktx2::{Format, Header, Index, LevelIndex, dfd};

use super::{blocks, mipmaps};
use crate::build::texture_use::TextureUse;

/// An image of up to this many pixels is not compressed. It is often a palette, with a colour in each pixel.
const MAX_PALETTE_PIXELS: u32 = 32 * 32;

/// How the pixels of each level are stored.
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Bytes,
    Halves,
    Floats,
    Bc4,
    Bc5,
    Bc6h,
    Bc7 { has_alpha: bool },
}

pub fn encode(image: &Image, usage: TextureUse, settings: &BuildSettings) -> Result<Vec<u8>, String> {
    let is_palette = image.width * image.height <= MAX_PALETTE_PIXELS;
    let is_exempt = image.origin.as_ref().is_some_and(|origin| origin.settings.uncompressed);
    let is_compressed = settings.textures == BuiltTextures::Bcn && !(usage.is_pixel_art() || is_palette || is_exempt);
    let storage = Storage::choose(image, usage, is_compressed);
    let has_mipmaps = settings.textures != BuiltTextures::Png && settings.mipmaps && usage.needs_mipmaps();
    let smaller = if has_mipmaps { mipmaps::smaller_levels(image, usage) } else { Vec::new() };
    let levels: Vec<_> = [image].into_iter().chain(&smaller).map(|level| storage.bytes_of(level)).collect();
    // Keys must be in order.
    let mut metadata = vec![("KTXwriter", "Quintet")];
    if storage == (Storage::Bc7 { has_alpha: false }) {
        // BC7 keeps its finest colours only if alpha may be 254.
        metadata.insert(0, ("KTXswizzle", "rgb1"));
    }
    container(storage.format(usage.image_use().is_color), image, &levels, &metadata)
}

impl Storage {
    fn choose(image: &Image, usage: TextureUse, is_compressed: bool) -> Self {
        match image.pixels {
            Pixels::Bytes(_) if !is_compressed => Self::Bytes,
            Pixels::Bytes(_) if usage.is_only_normals() => Self::Bc5,
            Pixels::Bytes(_) if usage.is_only_red() => Self::Bc4,
            Pixels::Bytes(_) => Self::Bc7 { has_alpha: image.has_alpha() },
            Pixels::Floats(_) if image.peak() > f16::MAX.to_f32() => Self::Floats,
            Pixels::Floats(_) if is_compressed && !image.has_alpha() => Self::Bc6h,
            Pixels::Floats(_) => Self::Halves,
        }
    }

    fn format(self, is_color: bool) -> Format {
        match self {
            Self::Bytes if is_color => Format::R8G8B8A8_SRGB,
            Self::Bytes => Format::R8G8B8A8_UNORM,
            Self::Halves => Format::R16G16B16A16_SFLOAT,
            Self::Floats => Format::R32G32B32A32_SFLOAT,
            Self::Bc4 => Format::BC4_UNORM_BLOCK,
            Self::Bc5 => Format::BC5_UNORM_BLOCK,
            Self::Bc6h => Format::BC6H_UFLOAT_BLOCK,
            Self::Bc7 { .. } if is_color => Format::BC7_SRGB_BLOCK,
            Self::Bc7 { .. } => Format::BC7_UNORM_BLOCK,
        }
    }

    fn bytes_of(self, level: &Image) -> Vec<u8> {
        let bytes = level.byte_pixels();
        let floats: &[f32] = match &level.pixels {
            Pixels::Floats(floats) => floats,
            Pixels::Bytes(_) => &[],
        };
        let halves = floats.iter().map(|float| f16::from_f32(*float));
        match self {
            Self::Bytes => bytes.as_flattened().to_vec(),
            Self::Halves => halves.flat_map(f16::to_le_bytes).collect(),
            Self::Floats => floats.iter().flat_map(|float| float.to_le_bytes()).collect(),
            Self::Bc4 => blocks::bc4(bytes, level.width),
            // Z is worked out from the other two, which holds only at unit length.
            Self::Bc5 => blocks::bc5(&Vec::from_iter(bytes.iter().copied().map(mipmaps::unit_normal)), level.width),
            Self::Bc6h => blocks::bc6h(Vec::from_iter(halves).as_chunks().0, level.width),
            Self::Bc7 { has_alpha } => blocks::bc7(bytes, level.width, has_alpha),
        }
    }
}

/// `levels` start with the largest, which is `image`.
fn container(format: Format, image: &Image, levels: &[Vec<u8>], metadata: &[(&str, &str)]) -> Result<Vec<u8>, String> {
    let (description, type_size) = dfd::Basic::from_format(format).map_err(|error| error.to_string())?;
    let alignment = usize::from(description.bytes_planes[0]);
    let description = dfd::Block::Basic(description).to_vec();
    let mut file = vec![0; Header::LENGTH + levels.len() * LevelIndex::LENGTH];

    let dfd_start = file.len();
    file.extend((description.len() as u32 + 4).to_le_bytes());
    file.extend(description);
    let kvd_start = file.len();
    for (key, value) in metadata {
        let entry = format!("{key}\0{value}\0");
        file.extend((entry.len() as u32).to_le_bytes());
        file.extend(entry.bytes());
        file.resize(file.len().next_multiple_of(4), 0);
    }
    let index = Index {
        dfd_byte_offset: dfd_start as u32,
        dfd_byte_length: (kvd_start - dfd_start) as u32,
        kvd_byte_offset: kvd_start as u32,
        kvd_byte_length: (file.len() - kvd_start) as u32,
        sgd_byte_offset: 0,
        sgd_byte_length: 0,
    };
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: image.width,
        pixel_height: image.height,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 1,
        level_count: levels.len() as u32,
        supercompression_scheme: None,
        index,
    };
    file[..Header::LENGTH].copy_from_slice(&header.as_bytes());

    // The format puts the smallest level first, so that a reader can stream.
    for (number, level) in levels.iter().enumerate().rev() {
        file.resize(file.len().next_multiple_of(alignment), 0);
        let length = level.len() as u64;
        let place =
            LevelIndex { byte_offset: file.len() as u64, byte_length: length, uncompressed_byte_length: length };
        file[Header::LENGTH + number * LevelIndex::LENGTH..][..LevelIndex::LENGTH].copy_from_slice(&place.as_bytes());
        file.extend(level);
    }
    Ok(file)
}
