//! Textures in the layouts that glTF wants. Each distinct one is made once.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use engine_core::Diagnostic;
use engine_core::image::{Image, ImageUse, Pixels, to_bytes};
use engine_core::material::{Alignment, DistanceEdge, Map};
use glam::{Vec2, Vec3, Vec4};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::outputs::{Monitor, Phase};

const ENCODING: Phase = Phase { from: 0.6, to: 0.95 };

/// A distance field is drawn at this many times its size, since other renderers cannot read one.
const FIELD_SCALE: u32 = 2;

#[derive(Default)]
pub struct Pictures {
    pub all: Vec<Picture>,
    indices: FxHashMap<String, usize>,
}

impl Pictures {
    /// Returns its index, after adding it if it is new.
    pub fn share(&mut self, picture: Picture) -> usize {
        let address = |image: &Arc<Image>| Arc::as_ptr(image).addr() as u64;
        *self.indices.entry(picture.key(address)).or_insert_with(|| {
            self.all.push(picture);
            self.all.len() - 1
        })
    }

    /// Each one's file and media type, in order. `out` is the file that they are for.
    pub fn encode_all(&self, out: &Path, monitor: &dyn Monitor) -> Result<Vec<(Vec<u8>, &'static str)>, Diagnostic> {
        let done = AtomicUsize::new(0);
        let encode = |picture: &Picture| {
            monitor.advance(ENCODING.share(done.load(Ordering::Relaxed), self.all.len()))?;
            let encoded = picture.encode().map_err(|error| Diagnostic::error(out, error));
            done.fetch_add(1, Ordering::Relaxed);
            encoded
        };
        self.all.par_iter().map(encode).collect()
    }
}

pub enum Picture {
    Whole(Arc<Image>, Encoding),
    /// Made from two maps. The alignment's layers are those of the two that are there.
    Packed {
        alignment: Alignment,
        has_maps: [bool; 2],
        packing: Packing,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    /// Light is divided by `scale`, and becomes sRGB.
    Color {
        scale: f32,
    },
    Data,
    /// A distance field, which becomes plain alpha.
    Field {
        range: f32,
        edge: Option<DistanceEdge>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Packing {
    ColorAndOpacity {
        scale: f32,
    },
    RoughnessAndMetallic {
        is_gloss: bool,
    },
    /// One map's numbers, in red, green and blue.
    Grey,
    /// One map's numbers, in alpha.
    Alpha,
    /// A colour and an opacity, such that blending gives nearly what adding would.
    BrightnessAsOpacity,
}

impl Packing {
    fn texel(self, [first, second]: [Option<&Map>; 2], uv: Vec2) -> [u8; 4] {
        let number = |map: Option<&Map>| map.map(|map| map.sample(uv, false)[map.channel as usize]);
        match self {
            Self::ColorAndOpacity { scale } => {
                let color = first.map_or(Vec4::ONE, |map| map.sample(uv, true));
                to_bytes((color / scale).with_w(color.w * number(second).unwrap_or(1.0)), true)
            }
            Self::RoughnessAndMetallic { is_gloss } => {
                let roughness = number(first).map_or(1.0, |value| if is_gloss { 1.0 - value } else { value });
                to_bytes(Vec4::new(1.0, roughness, number(second).unwrap_or(1.0), 1.0), false)
            }
            Self::Grey => to_bytes(Vec3::splat(number(first).unwrap_or(1.0)).extend(1.0), false),
            Self::Alpha => to_bytes(Vec3::ONE.extend(number(first).unwrap_or(1.0)), false),
            Self::BrightnessAsOpacity => {
                let color = first.map_or(Vec4::ONE, |map| map.sample(uv, true));
                let brightness = color.truncate().max_element().max(f32::MIN_POSITIVE);
                let opacity = brightness.min(1.0) * color.w * number(second).unwrap_or(1.0);
                to_bytes((color / brightness).with_w(opacity), true)
            }
        }
    }
}

fn from_floats(image: &Image, scale: f32, is_color: bool) -> RgbaImage {
    RgbaImage::from_fn(image.width, image.height, |x, y| {
        let texel = image.texel(x, y, is_color);
        to_bytes((texel / scale).with_w(texel.w), is_color).into()
    })
}

fn from_field(image: &Image, range: f32, edge: Option<DistanceEdge>) -> RgbaImage {
    let mut large = image.resized(image.width * FIELD_SCALE, image.height * FIELD_SCALE, ImageUse::DATA).to_srgb();
    for image::Rgba(pixel) in large.pixels_mut() {
        let median = pixel[0].min(pixel[1]).max(pixel[0].max(pixel[1]).min(pixel[2]));
        let alpha = match edge {
            Some(edge) => {
                let level = if edge.is_in_alpha { pixel[3] } else { median };
                edge.cover((f32::from(level) / 255.0 - 0.5) * range, range, 1.0 / FIELD_SCALE as f32) * 255.0
            }
            None => (f32::from(median) - 127.5) * range * FIELD_SCALE as f32 + 127.5,
        };
        *pixel = [255, 255, 255, alpha as u8];
    }
    large
}

impl Picture {
    /// The image that it is, if no pixel of that changes.
    pub fn unchanged_image(&self) -> Option<&Arc<Image>> {
        match self {
            Self::Whole(image, Encoding::Color { .. } | Encoding::Data) if matches!(image.pixels, Pixels::Bytes(_)) => {
                Some(image)
            }
            _ => None,
        }
    }

    /// The same for two that have the same pixels. `identify` tells one image from another.
    pub fn key(&self, identify: impl Fn(&Arc<Image>) -> u64) -> String {
        if let Some(image) = self.unchanged_image() {
            return identify(image).to_string();
        }
        match self {
            Self::Whole(image, encoding) => format!("{} {encoding:?}", identify(image)),
            Self::Packed { alignment, has_maps, packing } => {
                let layer = |map: &Map| (identify(&map.image), map.channel, map.transform, map.sampler);
                format!("{:?} {has_maps:?} {packing:?}", alignment.layers.iter().map(layer).collect::<Vec<_>>())
            }
        }
    }

    pub fn pixels(&self) -> RgbaImage {
        match self {
            Self::Whole(image, Encoding::Field { range, edge }) => from_field(image, *range, *edge),
            Self::Whole(image, _) if matches!(image.pixels, Pixels::Bytes(_)) => image.to_srgb(),
            Self::Whole(image, Encoding::Color { scale }) => from_floats(image, *scale, true),
            Self::Whole(image, Encoding::Data) => from_floats(image, 1.0, false),
            Self::Packed { alignment, has_maps, packing } => {
                let mut layers = alignment.layers.iter();
                let maps = has_maps.map(|is_there| if is_there { layers.next() } else { None });
                alignment.paint(|uv| packing.texel(maps, uv))
            }
        }
    }

    /// Its file, and that file's media type.
    fn encode(&self) -> image::ImageResult<(Vec<u8>, &'static str)> {
        if let Some(jpeg) = self.unchanged_image().and_then(|image| image.jpeg.as_ref()) {
            return Ok((jpeg.to_vec(), "image/jpeg"));
        }
        Ok((png_of(self.pixels())?, "image/png"))
    }
}

/// It has alpha only if some pixel needs that.
pub fn png_of(pixels: RgbaImage) -> image::ImageResult<Vec<u8>> {
    let is_opaque = pixels.pixels().all(|pixel| pixel[3] == 255);
    let picture = if is_opaque { DynamicImage::from(pixels).into_rgb8().into() } else { DynamicImage::from(pixels) };
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::Adaptive);
    picture.write_with_encoder(encoder)?;
    Ok(bytes)
}
