//! The ways that pixels lie in memory, which both formats have their own numbers for.

use half::f16;

use super::blocks::Block;
use super::swizzle::Swizzle;
use crate::image::Pixels;

#[derive(Clone, Copy)]
pub enum Layout {
    /// So many channels of one type, starting with red.
    Channels(usize, Number),
    /// Integers of so many bytes, with the bits of red, green, blue and alpha.
    Masks(usize, [u32; 4]),
    /// Red and green as floats of 11 bits, and blue of 10.
    SmallFloats,
    /// Three mantissas of 9 bits, and one exponent.
    SharedExponent,
    Blocks(Block),
}

/// Signed integers are brought from −1..1 to 0..1, as a normal map holds them.
#[derive(Clone, Copy)]
pub enum Number {
    U8,
    I8,
    U16,
    I16,
    F16,
    F32,
}

impl Number {
    fn length(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::F32 => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> f32 {
        let bits = word_of(bytes);
        match self {
            Self::U8 => bits as f32 / 255.0,
            Self::I8 => f32::from(bits as i8) / 127.0 * 0.5 + 0.5,
            Self::U16 => bits as f32 / 65_535.0,
            Self::I16 => f32::from(bits as i16) / 32_767.0 * 0.5 + 0.5,
            Self::F16 => f16::from_bits(bits as u16).to_f32(),
            Self::F32 => f32::from_bits(bits),
        }
    }
}

/// Up to four bytes, the lowest first.
fn word_of(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, byte| (word << 8) | u32::from(*byte))
}

fn masked(word: u32, mask: u32) -> f32 {
    if mask == 0 { 0.0 } else { (word & mask) as f32 / mask as f32 }
}

/// Each is a half float without its sign and its last bits.
fn small_floats(word: u32) -> [f32; 4] {
    let half = |bits: u32| f16::from_bits(bits as u16).to_f32();
    [half((word & 0x7FF) << 4), half(((word >> 11) & 0x7FF) << 4), half((word >> 22) << 5), 1.0]
}

fn shared_exponent(word: u32) -> [f32; 4] {
    let scale = 2_f32.powi((word >> 27) as i32 - 24);
    let [red, green, blue] = [0, 9, 18].map(|shift| ((word >> shift) & 0x1FF) as f32 * scale);
    [red, green, blue, 1.0]
}

impl Layout {
    pub const BGRA: Self = Self::Masks(4, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]);
    pub const RGB10_A2: Self = Self::Masks(4, [0x3FF, 0xF_FC00, 0x3FF0_0000, 0xC000_0000]);
    /// The names of these three start with the highest bits.
    pub const R5_G6_B5: Self = Self::Masks(2, [0xF800, 0x7E0, 0x1F, 0]);
    pub const A1_RGB5: Self = Self::Masks(2, [0x7C00, 0x3E0, 0x1F, 0x8000]);
    pub const ARGB4: Self = Self::Masks(2, [0xF00, 0xF0, 0xF, 0xF000]);

    pub fn is_float(self) -> bool {
        match self {
            Self::Channels(_, number) => matches!(number, Number::F16 | Number::F32),
            Self::Masks(..) => false,
            Self::SmallFloats | Self::SharedExponent => true,
            Self::Blocks(block) => matches!(block, Block::Bc6 { .. }),
        }
    }

    /// Which channels it has.
    pub fn swizzle(self) -> Swizzle {
        match self {
            Self::Channels(1, _) | Self::Masks(_, [_, 0, 0, 0]) | Self::Blocks(Block::Bc4 { .. }) => Swizzle::R,
            Self::Channels(2, _) | Self::Masks(_, [_, _, 0, 0]) | Self::Blocks(Block::Bc5 { .. }) => Swizzle::RG,
            Self::Masks(_, [0, 0, 0, _]) => Swizzle(*b"111a"),
            Self::Masks(_, [_, 0, 0, _]) => Swizzle(*b"rrra"),
            Self::Channels(3, _) | Self::Masks(_, [.., 0]) => Swizzle::RGB,
            _ => Swizzle::RGBA,
        }
    }

    /// The bytes of one pixel, or of one block.
    fn unit_length(self) -> usize {
        match self {
            Self::Channels(count, number) => count * number.length(),
            Self::Masks(length, _) => length,
            Self::SmallFloats | Self::SharedExponent => 4,
            Self::Blocks(block) => block.length(),
        }
    }

    /// How many bytes an image of this size takes. The size must be within the limits.
    pub fn length_of(self, width: u32, height: u32) -> usize {
        let side = if matches!(self, Self::Blocks(_)) { 4 } else { 1 };
        width.div_ceil(side) as usize * height.div_ceil(side) as usize * self.unit_length()
    }

    /// `data` is as long as [`Self::length_of`] says. The channels that it lacks are left to [`Self::swizzle`].
    pub fn decode(self, data: &[u8], width: u32, height: u32) -> Pixels {
        let units = data.chunks_exact(self.unit_length());
        match self {
            Self::Blocks(block) => block.decode(data, width as usize, height as usize),
            Self::Channels(4, Number::U8) => Pixels::Bytes(data.to_vec()),
            Self::Channels(_, number) => self.collect(units.map(|unit| {
                let mut values = unit.chunks_exact(number.length()).map(|bytes| number.read(bytes));
                std::array::from_fn(|_| values.next().unwrap_or_default())
            })),
            Self::Masks(_, masks) => self.collect(units.map(word_of).map(|word| masks.map(|mask| masked(word, mask)))),
            Self::SmallFloats => self.collect(units.map(word_of).map(small_floats)),
            Self::SharedExponent => self.collect(units.map(word_of).map(shared_exponent)),
        }
    }

    fn collect(self, pixels: impl Iterator<Item = [f32; 4]>) -> Pixels {
        if self.is_float() {
            return Pixels::Floats(pixels.collect::<Vec<_>>().into_flattened());
        }
        let rounded = pixels.map(|pixel| pixel.map(|value| (value * 255.0 + 0.5) as u8));
        Pixels::Bytes(rounded.collect::<Vec<_>>().into_flattened())
    }
}
