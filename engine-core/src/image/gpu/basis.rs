//! Basis Universal and ASTC, through the transcoder.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use half::f16;
use ktx2::{Header, LevelIndex};

use crate::image::Pixels;
use crate::image::limits;

/// The smallest blocks have 16 bytes for four by four pixels.
pub fn max_length_of(width: u32, height: u32) -> usize {
    width.div_ceil(4) as usize * height.div_ceil(4) as usize * 16
}

/// The file with its largest mipmap replaced by the unpacked `level`.
///
/// The transcoder does not know zlib, and for zstd it allocates whatever the file claims.
pub fn with_plain_level(file: &[u8], level: &[u8]) -> Result<Vec<u8>, String> {
    let (header, rest) = file.split_first_chunk().ok_or_else(limits::cut_off)?;
    let header = Header { supercompression_scheme: None, ..Header::from_bytes(header).map_err(limits::damaged)? };
    let length = level.len() as u64;
    let index = LevelIndex { byte_offset: file.len() as u64, byte_length: length, uncompressed_byte_length: length };
    let rest = rest.get(LevelIndex::LENGTH..).ok_or_else(limits::cut_off)?;
    Ok([&header.as_bytes()[..], &index.as_bytes(), rest, level].concat())
}

fn cause_of(error: basisu::Error) -> String {
    match error {
        basisu::Error::Truncated => limits::cut_off(),
        basisu::Error::VideoRequiresState => "it is a video; only single images and cube maps are read".to_owned(),
        _ => limits::damaged("its compressed data cannot be decoded"),
    }
}

/// The pixels of each face of a KTX2 file.
pub fn decode(file: &[u8], is_float: bool) -> Result<Vec<Pixels>, String> {
    let transcoder = Transcoder::new(file).map_err(cause_of)?;
    let target = if is_float { TargetFormat::RgbaHalf } else { TargetFormat::Rgba32 };
    let decode_face = |face| {
        let bytes = transcoder.transcode_image(0, 0, face, target, DecodeFlags::NONE).map_err(cause_of)?;
        if !is_float {
            return Ok(Pixels::Bytes(bytes));
        }
        Ok(Pixels::Floats(bytes.as_chunks().0.iter().map(|half| f16::from_le_bytes(*half).to_f32()).collect()))
    };
    (0..transcoder.face_count()).map(decode_face).collect()
}
