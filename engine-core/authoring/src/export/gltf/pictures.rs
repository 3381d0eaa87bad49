//! Textures in the layouts that glTF wants. Each distinct one is made once.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use engine_core::image::Image;
use engine_core::material::Map;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage, imageops};
use rustc_hash::FxHashMap;

/// A distance field is drawn at this many times its size, since other renderers cannot read one.
const FIELD_SCALE: u32 = 2;

#[derive(Clone)]
pub struct Source(Arc<Image>);

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl From<&Map> for Source {
    fn from(map: &Map) -> Self {
        Self(map.image.clone())
    }
}

#[derive(Default)]
pub struct Pictures {
    pub all: Vec<Picture>,
    indices: FxHashMap<Picture, usize>,
}

impl Pictures {
    /// Returns its index, after adding it if it is new.
    pub fn share(&mut self, picture: Picture) -> usize {
        *self.indices.entry(picture).or_insert_with_key(|picture| {
            self.all.push(picture.clone());
            self.all.len() - 1
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Picture {
    Whole(Source),
    /// Each channel is white, or the product of channels of images, each of which may be inverted.
    Packed([Vec<(Source, usize, bool)>; 4]),
    /// With the range of its distances, as the bits of an `f32`.
    Field(Source, u32),
}

impl Picture {
    /// A whole image, if every channel is where it is wanted already.
    pub fn packed(channels: [Vec<(Source, usize, bool)>; 4]) -> Self {
        let mut all = (0..).zip(&channels).flat_map(|(wanted, factors)| factors.iter().map(move |it| (wanted, it)));
        match all.clone().next() {
            Some((_, (first, ..))) if all.all(|(wanted, it)| *it == (first.clone(), wanted, false)) => {
                Self::Whole(first.clone())
            }
            _ => Self::Packed(channels.clone()),
        }
    }

    fn pixels(&self) -> RgbaImage {
        match self {
            Self::Whole(source) => source.0.to_srgb(),
            Self::Field(Source(image), range) => {
                let range = f32::from_bits(*range);
                let mut large = imageops::resize(
                    &image.to_srgb(),
                    image.width * FIELD_SCALE,
                    image.height * FIELD_SCALE,
                    imageops::FilterType::Triangle,
                );
                for image::Rgba(pixel) in large.pixels_mut() {
                    let median = pixel[0].min(pixel[1]).max(pixel[0].max(pixel[1]).min(pixel[2]));
                    *pixel = [255, 255, 255, ((f32::from(median) - 127.5) * range * FIELD_SCALE as f32 + 127.5) as u8];
                }
                large
            }
            Self::Packed(channels) => {
                let (width, height) = channels
                    .iter()
                    .flatten()
                    .fold((1, 1), |(width, height), (Source(it), ..)| (it.width.max(width), it.height.max(height)));
                let mut packed = RgbaImage::from_pixel(width, height, [255; 4].into());
                for (wanted, (source, channel, is_inverted)) in
                    (0..).zip(channels).flat_map(|(wanted, all)| all.iter().map(move |it| (wanted, it)))
                {
                    let own = imageops::resize(&source.0.to_srgb(), width, height, imageops::FilterType::Triangle);
                    for (to, from) in packed.pixels_mut().zip(own.pixels()) {
                        to.0[wanted] = (u16::from(to.0[wanted])
                            * u16::from(if *is_inverted { 255 - from[*channel] } else { from[*channel] })
                            / 255) as u8;
                    }
                }
                packed
            }
        }
    }

    pub fn to_png(&self) -> image::ImageResult<Vec<u8>> {
        let (pixels, mut bytes) = (self.pixels(), Vec::new());
        let is_opaque = pixels.pixels().all(|it| it[3] == 255);
        let picture =
            if is_opaque { DynamicImage::from(pixels).into_rgb8().into() } else { DynamicImage::from(pixels) };
        picture
            .write_with_encoder(PngEncoder::new_with_quality(
                &mut bytes,
                CompressionType::Level(2),
                FilterType::Adaptive,
            ))
            .map(|()| bytes)
    }
}
