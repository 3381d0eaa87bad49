//! BCn compression, on all cores.

use block_compression::encode::{compress_rgba8, compress_rgba16};
use block_compression::{BC6HSettings, BC7Settings, CompressionVariant};
use half::f16;
use rayon::prelude::*;

const SIDE: usize = 4;
/// The channels in one row of a block.
const STRIDE: usize = SIDE * 4;
/// A BC7 block whose mean squared error is no more than this is at 45 dB, and is not searched further.
const GOOD_ENOUGH: u32 = 2;

/// The pixels of one block, row by row.
type Tile<T> = [[T; 4]; SIDE * SIDE];

/// The red channel.
pub fn bc4(pixels: &[[u8; 4]], width: u32) -> Vec<u8> {
    compress(pixels, width, |tile| block_of::<8>(CompressionVariant::BC4, tile))
}

/// Red and green.
pub fn bc5(pixels: &[[u8; 4]], width: u32) -> Vec<u8> {
    compress(pixels, width, |tile| block_of::<16>(CompressionVariant::BC5, tile))
}

pub fn bc6h(pixels: &[[f16; 4]], width: u32) -> Vec<u8> {
    let variant = CompressionVariant::BC6H(BC6HSettings::fast());
    compress(pixels, width, |tile| {
        let mut block = [0; 16];
        compress_rgba16(variant, tile.as_flattened(), &mut block, SIDE as u32, SIDE as u32, STRIDE as u32);
        block
    })
}

/// The modes that split a block are many times slower to search, so they are tried only where the plain ones fail.
pub fn bc7(pixels: &[[u8; 4]], width: u32, has_alpha: bool) -> Vec<u8> {
    let (quick, thorough, channels) = if has_alpha {
        (BC7Settings::alpha_ultrafast(), BC7Settings::alpha_fast(), 4)
    } else {
        (BC7Settings::opaque_ultra_fast(), BC7Settings::opaque_very_fast(), 3)
    };
    compress(pixels, width, |tile| {
        let block = block_of::<16>(CompressionVariant::BC7(quick), tile);
        if is_good_enough(&block, tile, channels) { block } else { block_of(CompressionVariant::BC7(thorough), tile) }
    })
}

fn is_good_enough(block: &[u8], tile: &Tile<u8>, channels: usize) -> bool {
    let mut decoded = Tile::<u8>::default();
    bcdec_rs::bc7(block, decoded.as_flattened_mut(), STRIDE);
    let mut squared_error = 0;
    for (wanted, found) in tile.iter().zip(decoded) {
        for channel in 0..channels {
            squared_error += u32::from(wanted[channel].abs_diff(found[channel])).pow(2);
        }
    }
    squared_error <= GOOD_ENOUGH * (tile.len() * channels) as u32
}

fn block_of<const LENGTH: usize>(variant: CompressionVariant, tile: &Tile<u8>) -> [u8; LENGTH] {
    let mut block = [0; LENGTH];
    compress_rgba8(variant, tile.as_flattened(), &mut block, SIDE as u32, SIDE as u32, STRIDE as u32);
    block
}

fn compress<T: Copy + PartialEq + Sync, const LENGTH: usize>(
    pixels: &[[T; 4]],
    width: u32,
    encode: impl Fn(&Tile<T>) -> [u8; LENGTH] + Sync,
) -> Vec<u8> {
    let width = width as usize;
    let row_of_blocks = |rows: &[[T; 4]]| {
        let tiles: Vec<_> = (0..width).step_by(SIDE).map(|left| tile_at(rows, width, left)).collect();
        // In flat areas, many blocks in a row are the same.
        let runs = tiles.chunk_by(|a, b| a == b);
        runs.flat_map(|run| std::iter::repeat_n(encode(&run[0]), run.len())).collect::<Vec<_>>()
    };
    let rows: Vec<_> = pixels.par_chunks(width * SIDE).map(row_of_blocks).collect();
    rows.concat().into_flattened()
}

/// From up to four rows. Beyond the image it repeats the pixels at the edge, which cost a block no precision.
fn tile_at<T: Copy>(rows: &[[T; 4]], width: usize, left: usize) -> Tile<T> {
    let last_row = rows.len() / width - 1;
    std::array::from_fn(|index| {
        let x = (left + index % SIDE).min(width - 1);
        let y = (index / SIDE).min(last_row);
        rows[y * width + x]
    })
}
