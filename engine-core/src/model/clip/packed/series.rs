//! A list of floats, each written as how far it is from what those before it predict.

use super::bits::{BitReader, BitWriter, DAMAGED, bit_length, coded_length};

/// Multiples of a step stay below this in size, so that 24 bits hold one with its sign.
const MAX_MULTIPLE: f32 = (1 << 23) as f32;
/// Steps go from two to the minus this, to two to this.
const MAX_EXPONENT: i32 = 63;
/// Written in place of an exponent, if the integers are the floats' own bits.
const NO_STEP: u32 = 0;
const EXPONENT_BIAS: i32 = 64;

/// Floats that are all whole multiples of one power of two.
pub struct FixedPoint {
    pub exponent: i32,
    pub multiples: Vec<i32>,
}

impl FixedPoint {
    /// With the largest such step. `None` if a multiple would need more than 24 bits.
    pub fn of(floats: &[f32]) -> Option<Self> {
        let nonzero = floats.iter().filter(|float| **float != 0.0);
        let exponent = nonzero.map(|float| lowest_bit(*float)).min().unwrap_or(0).min(MAX_EXPONENT);
        if exponent < -MAX_EXPONENT {
            return None;
        }
        let multiples = floats.iter().map(|float| float * power_of_two(-exponent));
        if !multiples.clone().all(|multiple| multiple.abs() < MAX_MULTIPLE) {
            return None;
        }
        Some(Self { exponent, multiples: multiples.map(|multiple| multiple as i32).collect() })
    }
}

/// The exponent of the largest power of two that divides a float.
fn lowest_bit(float: f32) -> i32 {
    let bits = float.to_bits();
    let mantissa = bits | (1 << 23);
    ((bits >> 23) & 0xff) as i32 - 150 + mantissa.trailing_zeros() as i32
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}

/// Carries on the constant, the line or the parabola through the last `order` integers.
fn predicted(earlier: &[i32], order: u32) -> i32 {
    match (order, earlier) {
        (3, [.., c, b, a]) => a.wrapping_sub(*b).wrapping_mul(3).wrapping_add(*c),
        (2 | 3, [.., b, a]) => a.wrapping_mul(2).wrapping_sub(*b),
        _ => earlier[earlier.len() - 1],
    }
}

/// How far each integer but the first is from its prediction. The sign is in the lowest bit.
fn misses(integers: &[i32], order: u32) -> impl Iterator<Item = u32> {
    (1..integers.len()).map(move |index| {
        let miss = integers[index].wrapping_sub(predicted(&integers[..index], order));
        ((miss << 1) ^ (miss >> 31)).cast_unsigned()
    })
}

/// How a series is written in the fewest bits.
pub struct Plan {
    exponent_field: u32,
    integers: Vec<i32>,
    /// Zero if all are the same.
    order: u32,
    low_bits: u32,
    /// How many bits the misses take.
    pub length: u64,
}

impl Plan {
    /// There must be at least one float.
    pub fn of(floats: &[f32]) -> Self {
        let (exponent_field, integers) = match FixedPoint::of(floats) {
            Some(FixedPoint { exponent, multiples }) => ((exponent + EXPONENT_BIAS) as u32, multiples),
            None => (NO_STEP, floats.iter().map(|float| float.to_bits().cast_signed()).collect()),
        };
        let mut best = Self { exponent_field, integers, order: 0, low_bits: 0, length: 0 };
        if best.integers.iter().all(|integer| *integer == best.integers[0]) {
            return best;
        }
        best.length = u64::MAX;
        for order in 1..=3 {
            let mut counts = [0_u64; 33];
            for miss in misses(&best.integers, order) {
                counts[bit_length(miss) as usize] += 1;
            }
            let lengths: Vec<_> = (0..).zip(counts).filter(|(_, count)| *count > 0).collect();
            for low_bits in lengths.iter().map(|(length, _)| u32::min(*length, 31)) {
                let length = lengths.iter().map(|(of, count)| u64::from(coded_length(*of, low_bits)) * count).sum();
                if length < best.length {
                    best = Self { order, low_bits, length, ..best };
                }
            }
        }
        best
    }

    pub fn write(&self, out: &mut BitWriter) {
        out.bits(self.exponent_field, 7);
        out.bits(self.integers[0].cast_unsigned(), 32);
        out.bits(self.order, 2);
        if self.order == 0 {
            return;
        }
        out.bits(self.low_bits, 5);
        for miss in misses(&self.integers, self.order) {
            out.number(miss, self.low_bits);
        }
    }
}

/// `count` is at least one.
pub fn read(input: &mut BitReader, count: usize) -> Result<Vec<f32>, &'static str> {
    let exponent_field = input.bits(7)?;
    let mut integers = vec![input.bits(32)?.cast_signed(); count];
    let order = input.bits(2)?;
    if order > 0 {
        let low_bits = input.bits(5)?;
        for index in 1..count {
            let folded = input.number(low_bits)?;
            let miss = (folded >> 1).cast_signed() ^ -(folded & 1).cast_signed();
            integers[index] = predicted(&integers[..index], order).wrapping_add(miss);
        }
    }
    let step = power_of_two(exponent_field.cast_signed() - EXPONENT_BIAS);
    let to_float = |integer: i32| match exponent_field {
        NO_STEP => f32::from_bits(integer.cast_unsigned()),
        _ => integer as f32 * step,
    };
    let floats: Vec<_> = integers.into_iter().map(to_float).collect();
    if floats.iter().all(|float| float.is_finite()) { Ok(floats) } else { Err(DAMAGED) }
}
