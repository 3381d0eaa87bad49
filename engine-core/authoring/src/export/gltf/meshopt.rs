//! The streams of `EXT_meshopt_compression`. Each decodes to the numbers that it was given.

use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, IndexEncoding, VertexEncoding};

pub const EXTENSION: &str = "EXT_meshopt_compression";

/// About the JSON that a compressed view adds. One that would save less stays plain.
const MIN_SAVING: usize = 160;
/// The exponential filter holds a whole number of 24 bits, and a power of two.
const MANTISSA_BITS: u32 = 24;
/// The steps that floats are rounded to are no finer than one over two to this power.
const MAX_FRACTION_BITS: u32 = 16;

/// What a buffer view holds.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Floats(&'a [f32]),
    /// Floats, as [`exponential`] gives them.
    Exponential(&'a [u32]),
    /// Whole numbers for each vertex.
    Integers,
    Triangles(&'a [u32]),
    /// The indices of points or lines.
    Indices(&'a [u32]),
}

pub struct Stream {
    pub bytes: Vec<u8>,
    pub mode: &'static str,
    pub filter: Option<&'static str>,
}

/// `bytes` are the view's, with `stride` to an element. `None` if it is better left as it is.
pub fn compress(contents: Contents, bytes: &[u8], stride: usize) -> Option<Stream> {
    let workspace = &mut Workspace::default();
    // The extension has only the first version of the vertex codec.
    let vertex_encoding = VertexEncoding::new(0, 0).ok()?;
    let fixed_point = match contents {
        Contents::Floats(floats) => as_fixed_point(floats),
        Contents::Exponential(words) => Some(words.to_vec()),
        _ => None,
    };
    let (mode, encoded) = match contents {
        Contents::Triangles(indices) => {
            ("TRIANGLES", codec::encode_index_buffer(indices, IndexEncoding::DEFAULT, workspace))
        }
        Contents::Indices(indices) => {
            ("INDICES", codec::encode_index_sequence(indices, IndexEncoding::DEFAULT, workspace))
        }
        Contents::Floats(_) | Contents::Exponential(_) | Contents::Integers => {
            let data = fixed_point.as_deref().map_or(bytes, bytemuck::cast_slice);
            ("ATTRIBUTES", codec::encode_vertex_buffer(data, data.len() / stride, stride, vertex_encoding, workspace))
        }
    };
    let encoded = encoded.ok().filter(|encoded| encoded.len() + MIN_SAVING < bytes.len())?;
    Some(Stream { bytes: encoded, mode, filter: fixed_point.map(|_| "EXPONENTIAL") })
}

/// Rounds to whole steps of one over two to the power of `fraction_bits`, which compress far better.
pub fn round(floats: &mut [f32], fraction_bits: u32) {
    let steps = (1 << fraction_bits) as f32;
    for float in floats {
        *float = (*float * steps).round() / steps;
    }
}

/// The floats in the form of the exponential filter, if they are all whole multiples of one small step.
fn as_fixed_point(floats: &[f32]) -> Option<Vec<u32>> {
    let mut multiples = Vec::with_capacity(floats.len());
    for float in floats {
        let multiple = float * (1 << MAX_FRACTION_BITS) as f32;
        if multiple.fract() != 0.0 || multiple.abs() >= (1 << (MANTISSA_BITS - 1)) as f32 {
            return None;
        }
        multiples.push(multiple as i32);
    }
    let unused_bits = multiples.iter().map(|multiple| multiple.trailing_zeros()).fold(MAX_FRACTION_BITS, u32::min);
    let multiples: Vec<_> = multiples.into_iter().map(|multiple| multiple >> unused_bits).collect();
    Some(exponential(unused_bits.cast_signed() - MAX_FRACTION_BITS.cast_signed(), &multiples))
}

/// Multiples of two to the power of `exponent`, in the form of the exponential filter.
pub fn exponential(exponent: i32, multiples: &[i32]) -> Vec<u32> {
    let mantissa = |multiple: i32| multiple.cast_unsigned() & ((1 << MANTISSA_BITS) - 1);
    multiples.iter().map(|multiple| (exponent.cast_unsigned() << MANTISSA_BITS) | mantissa(*multiple)).collect()
}
