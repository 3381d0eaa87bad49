//! BC1 to BC7, which pack four by four pixels into a block.

use crate::image::Pixels;

const SIDE: usize = 4;

type Tile<T> = [[T; 4]; SIDE * SIDE];

#[derive(Clone, Copy)]
pub enum Block {
    Bc1,
    Bc2,
    Bc3,
    Bc4 { is_signed: bool },
    Bc5 { is_signed: bool },
    Bc6 { is_signed: bool },
    Bc7,
}

impl Block {
    pub fn length(self) -> usize {
        if matches!(self, Self::Bc1 | Self::Bc4 { .. }) { 8 } else { 16 }
    }

    pub fn decode(self, data: &[u8], width: usize, height: usize) -> Pixels {
        let blocks = data.chunks_exact(self.length());
        let bytes =
            |tile_of: &dyn Fn(&[u8]) -> Tile<u8>| Pixels::Bytes(assemble(blocks.clone().map(tile_of), width, height));
        match self {
            Self::Bc1 => bytes(&|block| color_tile(block, bcdec_rs::bc1)),
            Self::Bc2 => bytes(&|block| color_tile(block, bcdec_rs::bc2)),
            Self::Bc3 => bytes(&|block| color_tile(block, bcdec_rs::bc3)),
            Self::Bc7 => bytes(&|block| color_tile(block, bcdec_rs::bc7)),
            Self::Bc4 { is_signed } | Self::Bc5 { is_signed } => bytes(&|block| channel_tile(block, is_signed)),
            Self::Bc6 { is_signed } => {
                Pixels::Floats(assemble(blocks.map(|block| light_tile(block, is_signed)), width, height))
            }
        }
    }
}

fn color_tile(block: &[u8], decode: fn(&[u8], &mut [u8], usize)) -> Tile<u8> {
    let mut tile = Tile::default();
    decode(block, tile.as_flattened_mut(), SIDE * 4);
    tile
}

/// Each eight bytes hold one channel. A signed one is brought from −1..1 to 0..1.
fn channel_tile(block: &[u8], is_signed: bool) -> Tile<u8> {
    let mut tile = [[0, 0, 0, u8::MAX]; SIDE * SIDE];
    for (channel, half) in block.chunks_exact(8).enumerate() {
        let mut values = [0.0; SIDE * SIDE];
        bcdec_rs::bc4_float(half, &mut values, SIDE, is_signed);
        for (pixel, value) in tile.iter_mut().zip(values) {
            let unsigned = if is_signed { value * 0.5 + 0.5 } else { value };
            pixel[channel] = (unsigned * 255.0).round() as u8;
        }
    }
    tile
}

fn light_tile(block: &[u8], is_signed: bool) -> Tile<f32> {
    let mut colors = [[0.0; 3]; SIDE * SIDE];
    bcdec_rs::bc6h_float(block, colors.as_flattened_mut(), SIDE * 3, is_signed);
    colors.map(|[red, green, blue]| [red, green, blue, 1.0])
}

/// Tiles at the right and the bottom may reach beyond the image.
fn assemble<T: Copy + Default>(tiles: impl Iterator<Item = Tile<T>>, width: usize, height: usize) -> Vec<T> {
    let mut pixels = vec![[T::default(); 4]; width * height];
    let columns = width.div_ceil(SIDE);
    for (index, tile) in tiles.enumerate() {
        let left = index % columns * SIDE;
        let top = index / columns * SIDE;
        let shown = SIDE.min(width - left);
        for (y, row) in (top..height).zip(tile.chunks_exact(SIDE)) {
            pixels[y * width + left..][..shown].copy_from_slice(&row[..shown]);
        }
    }
    pixels.into_flattened()
}
