//! Which of a file's channels are red, green, blue and alpha.

use crate::image::Pixels;

/// A letter for each channel of the result: one of `rgba`, `0` or `1`. `z` is what completes a normal in red and green.
#[derive(Clone, Copy, PartialEq)]
pub struct Swizzle(pub [u8; 4]);

fn index_of(letter: u8) -> Option<usize> {
    b"rgba".iter().position(|channel| *channel == letter)
}

impl Swizzle {
    pub const RGBA: Self = Self(*b"rgba");
    pub const RGB: Self = Self(*b"rgb1");
    pub const RG: Self = Self(*b"rg01");
    pub const R: Self = Self(*b"r001");

    /// KTX2's spelling. `None` if it is not valid.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let letters: [u8; 4] = *text.first_chunk()?;
        letters.iter().all(|letter| b"rgba01".contains(letter)).then_some(Self(letters))
    }

    /// This one, followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self(next.0.map(|letter| index_of(letter).map_or(letter, |index| self.0[index])))
    }

    /// One channel is grey. Two are a normal, unless they are sRGB, which makes them grey and alpha.
    pub fn completed(self, is_srgb: bool) -> Self {
        match self.0 {
            [grey, b'0', b'0', b'1'] => Self([grey, grey, grey, b'1']),
            [grey, alpha, b'0', b'1'] if is_srgb => Self([grey, grey, grey, alpha]),
            [x, y, b'0', b'1'] => Self([x, y, b'z', b'1']),
            _ => self,
        }
    }

    pub fn apply(self, pixels: &mut Pixels) {
        if self == Self::RGBA {
            return;
        }
        let has_normals = self.0[2] == b'z';
        match pixels {
            Pixels::Bytes(bytes) => {
                for pixel in bytes.as_chunks_mut().0 {
                    *pixel = self.pick(*pixel, 0, u8::MAX);
                    if has_normals {
                        let z = normal_z(f32::from(pixel[0]) / 255.0, f32::from(pixel[1]) / 255.0);
                        pixel[2] = (z * 255.0).round() as u8;
                    }
                }
            }
            Pixels::Floats(floats) => {
                for pixel in floats.as_chunks_mut().0 {
                    *pixel = self.pick(*pixel, 0.0, 1.0);
                    if has_normals {
                        pixel[2] = normal_z(pixel[0], pixel[1]);
                    }
                }
            }
        }
    }

    fn pick<T: Copy>(self, pixel: [T; 4], zero: T, one: T) -> [T; 4] {
        self.0.map(|letter| match index_of(letter) {
            Some(index) => pixel[index],
            None if letter == b'1' => one,
            None => zero,
        })
    }
}

/// All three are as a normal map holds them, from 0 to 1.
fn normal_z(red: f32, green: f32) -> f32 {
    let x = red * 2.0 - 1.0;
    let y = green * 2.0 - 1.0;
    (1.0 - x * x - y * y).max(0.0).sqrt() * 0.5 + 0.5
}
