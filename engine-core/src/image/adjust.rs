//! Changes to pixels as they are loaded.

use super::{Pixels, srgb};

/// The largest number that a half float holds.
const MAX_HALF: f32 = 65_504.0;

impl Pixels {
    /// Removes what is negative, endless or no number, which would spread through a sky's blur.
    pub(super) fn make_finite(&mut self) {
        let Self::Floats(floats) = self else { return };
        for value in floats.iter_mut() {
            *value = if *value == f32::INFINITY { MAX_HALF } else { value.max(0.0) };
        }
        for [.., alpha] in floats.as_chunks_mut::<4>().0 {
            *alpha = alpha.min(1.0);
        }
    }

    /// For a file whose colours are multiplied by alpha. A clear pixel keeps its colour.
    pub(super) fn divide_by_alpha(&mut self) {
        match self {
            Self::Bytes(bytes) => {
                for [color @ .., alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] > 0) {
                    *color = color.map(|value| (f32::from(value) * 255.0 / f32::from(*alpha)).round() as u8);
                }
            }
            Self::Floats(floats) => {
                let is_covered = |pixel: &&mut [f32; 4]| pixel[3] > 1.0 / MAX_HALF;
                for [color @ .., alpha] in floats.as_chunks_mut::<4>().0.iter_mut().filter(is_covered) {
                    *color = color.map(|value| (value / *alpha).min(f32::MAX));
                }
            }
        }
    }

    pub(super) fn invert_green(&mut self) {
        match self {
            Self::Bytes(bytes) => {
                for pixel in bytes.chunks_mut(4) {
                    // It is mirrored about 128, which is flat.
                    pixel[1] = (255 - pixel[1]).saturating_add(1);
                }
            }
            Self::Floats(floats) => {
                for pixel in floats.chunks_mut(4) {
                    pixel[1] = (1.0 - pixel[1]).max(0.0);
                }
            }
        }
    }

    /// For bytes that hold linear light, where sRGB is expected.
    pub(super) fn encode_as_srgb(&mut self) {
        let Self::Bytes(bytes) = self else { return };
        let table: [u8; 256] = std::array::from_fn(|byte| srgb::from_linear(byte as f32 / 255.0));
        for [color @ .., _] in bytes.as_chunks_mut::<4>().0 {
            *color = color.map(|value| table[usize::from(value)]);
        }
    }
}
