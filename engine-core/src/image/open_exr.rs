//! OpenEXR files: the first flat layer, as its display window shows it.

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::block::lines::LineRef;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header as Layer;
use half::f16;

use super::limits::{self, MAX_DECODED_BYTES, check_size};
use super::{Image, Pixels};

const MAGIC: [u8; 4] = [0x76, 0x2F, 0x31, 0x01];
const ALPHA: usize = 3;

type Reader<'a> = exr::block::reader::Reader<Cursor<&'a [u8]>>;

pub fn claims(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

fn cause_of(error: exr::error::Error) -> String {
    match error {
        exr::error::Error::NotSupported(what) => format!("this kind of EXR image is not read: {what}"),
        exr::error::Error::Io(_) => limits::cut_off(),
        error => limits::damaged(error),
    }
}

/// Reads the headers, and returns the index of the layer to show.
fn open(bytes: &[u8]) -> Result<(Reader<'_>, usize), String> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(cause_of)?;
    let flat = reader.headers().iter().position(|layer| !layer.deep);
    let index = flat.ok_or("this kind of EXR image is not read: deep data")?;
    for layer in reader.headers() {
        for size in [layer.layer_size, layer.shared_attributes.display_window.size] {
            check_size(size.width() as u64, size.height() as u64, true)?;
        }
    }
    let layer = &reader.headers()[index];
    let block = layer.max_block_pixel_size().min(layer.layer_size);
    if block.area() as u64 * layer.channels.bytes_per_pixel as u64 > MAX_DECODED_BYTES {
        return Err(limits::too_large());
    }
    Ok((reader, index))
}

pub fn size_of(bytes: &[u8]) -> Result<(u32, u32), String> {
    let (reader, index) = open(bytes)?;
    let size = reader.headers()[index].shared_attributes.display_window.size;
    Ok((size.width() as u32, size.height() as u32))
}

/// The channels that give red, green, blue and alpha. A renderer's files name theirs as `Layer.Combined.R`.
fn sources_of(layer: &Layer) -> [Option<usize>; 4] {
    let names: Vec<_> = layer.channels.list.iter().map(|channel| channel.name.to_string().to_uppercase()).collect();
    let named = |prefix: &str, name: &str| names.iter().position(|own| own.strip_prefix(prefix) == Some(name));
    let mut prefixes: Vec<_> = names.iter().map(|name| &name[..name.rfind('.').map_or(0, |dot| dot + 1)]).collect();
    prefixes.sort_by_key(|prefix| (!prefix.is_empty(), !prefix.ends_with("COMBINED.")));
    for prefix in &prefixes {
        for colors in [["R", "G", "B"], ["X", "Y", "Z"]] {
            let [red, green, blue] = colors.map(|name| named(prefix, name));
            if red.is_some() && green.is_some() {
                return [red, green, blue, named(prefix, "A")];
            }
        }
    }
    let alpha = if names.len() > 1 { named("", "A") } else { None };
    let grey = named("", "Y").or_else(|| (0..names.len()).find(|index| Some(*index) != alpha));
    [grey, grey, grey, alpha]
}

fn samples_of(line: &LineRef, kind: SampleType) -> Vec<f32> {
    match kind {
        SampleType::F16 => line.value.as_chunks().0.iter().map(|bytes| f16::from_ne_bytes(*bytes).to_f32()).collect(),
        SampleType::F32 => line.value.as_chunks().0.iter().map(|bytes| f32::from_ne_bytes(*bytes)).collect(),
        SampleType::U32 => line.value.as_chunks().0.iter().map(|bytes| u32::from_ne_bytes(*bytes) as f32).collect(),
    }
}

/// Copies what of a block lies in the display window.
fn paste(block: &UncompressedBlock, layer: &Layer, sources: [Option<usize>; 4], pixels: &mut [[f32; 4]]) {
    let window = layer.shared_attributes.display_window;
    let start = layer.own_attributes.layer_position;
    let shift_x = i64::from(start.x()) - i64::from(window.position.x());
    let shift_y = i64::from(start.y()) - i64::from(window.position.y());
    for line in block.lines(&layer.channels).filter(|line| sources.contains(&Some(line.location.channel))) {
        let y = usize::try_from(line.location.position.y() as i64 + shift_y).ok();
        let Some(row) = y.and_then(|y| pixels.chunks_exact_mut(window.size.width()).nth(y)) else { continue };
        let left = line.location.position.x() as i64 + shift_x;
        let channel = line.location.channel;
        let samples = samples_of(&line, layer.channels.list[channel].sample_type);
        for target in (0..4).filter(|target| sources[*target] == Some(channel)) {
            let shown = samples.iter().skip((-left).max(0) as usize);
            for (pixel, sample) in row.iter_mut().skip(left.max(0) as usize).zip(shown) {
                pixel[target] = *sample;
            }
        }
    }
}

pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let (reader, index) = open(bytes)?;
    let meta = reader.meta_data().clone();
    let layer = &meta.headers[index];
    let size = layer.shared_attributes.display_window.size;
    let sources = sources_of(layer);
    let chunks = reader
        .filter_chunks(false, |_, tile, block| block.layer == index && tile.is_largest_resolution_level())
        .map_err(cause_of)?;
    let blank = [0.0, 0.0, 0.0, if sources[ALPHA].is_some() { 0.0 } else { 1.0 }];
    let mut floats = vec![blank; size.area()];
    for chunk in chunks {
        let block = chunk.and_then(|chunk| UncompressedBlock::decompress_chunk(chunk, &meta, false));
        let block = block.map_err(cause_of)?;
        if block.index.layer == index {
            paste(&block, layer, sources, &mut floats);
        }
    }
    let mut pixels = Pixels::Floats(floats.into_flattened());
    pixels.make_finite();
    pixels.divide_by_alpha();
    Ok(Image::new(size.width() as u32, size.height() as u32, pixels))
}
