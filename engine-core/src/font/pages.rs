//! Finds a page's image, and turns whatever it has behind its glyphs into transparency.

use std::path::{Component, Path, PathBuf};

use glam::Vec3;
use image::{Rgba, RgbaImage};

use super::{Field, Font, Page};
use crate::assets::Catalog;
use crate::assets::lookup::resolve_in;
use crate::image::{Image, srgb};

/// A linear colour as sRGB bytes.
pub fn srgb_of(color: Vec3) -> [u8; 3] {
    color.to_array().map(srgb::from_linear)
}

/// sRGB bytes as a linear colour, rounded so that it is short in a file.
pub fn color_of(bytes: [u8; 3]) -> Vec3 {
    bytes.map(|byte| (srgb::to_linear(byte) * 1e4).round() / 1e4).into()
}

impl Page {
    /// Where its image is. `font` is the font's own file.
    pub fn find(&self, font: &Path, catalog: &Catalog) -> Option<PathBuf> {
        if self.image.is_set() {
            return catalog.file(self.image.id);
        }
        let folder = font.parent()?;
        let folder = if folder == "" { Path::new(".") } else { folder };
        let files = catalog.files();
        let find = |name: &str| resolve_in(files, folder, name).filter(|file| files.is_file(file));
        let given = self.file.replace('\\', "/");
        let is_below = Path::new(&given).components().all(|part| matches!(part, Component::Normal(_)));
        if is_below && let Some(file) = find(&given) {
            return Some(file);
        }
        // The path may be one from the artist's machine, so its last part is tried beside the font.
        find(given.rsplit('/').next()?)
    }

    /// The glyphs on a transparent ground. The channels of a packed or MSDF page are left as they are.
    #[doc(hidden)]
    pub fn cleaned(&self, image: &Image, font: &Font) -> RgbaImage {
        let mut pixels = image.to_srgb();
        if font.notes.packed || font.field.has_channels() {
            return pixels;
        }
        let key = self.key.map(srgb_of);
        let is_key = |pixel: &Rgba<u8>| key.is_some_and(|key| pixel.0[..3] == key);
        let mut background = self.background.map(srgb_of);
        if background.is_none() && key.is_none() && pixels.pixels().all(|pixel| pixel[3] == 255) {
            background = Some([0; 3]);
        }
        let solid_contrast = match (background, font.field) {
            // The ink that is least like the background counts as solid.
            (Some(background), Field::Bitmap) => {
                let ink = pixels.pixels().filter(|pixel| !is_key(pixel));
                ink.map(|pixel| contrast(*pixel, background)).max().unwrap_or(0)
            }
            // Stretching distances would move the outline.
            _ => u8::MAX,
        };
        for pixel in pixels.pixels_mut() {
            if is_key(pixel) {
                pixel[3] = 0;
            } else if let Some(background) = background {
                *pixel = without_background(*pixel, background, solid_contrast);
            }
            if pixel[3] == 0 && (key.is_some() || background.is_some()) {
                *pixel = Rgba([255, 255, 255, 0]);
            }
        }
        pixels
    }
}

/// The largest difference in any colour channel.
fn contrast(pixel: Rgba<u8>, background: [u8; 3]) -> u8 {
    (0..3).map(|channel| pixel[channel].abs_diff(background[channel])).max().unwrap_or(0)
}

/// The ink that gives `pixel` when it is laid over `background`.
fn without_background(pixel: Rgba<u8>, background: [u8; 3], solid_contrast: u8) -> Rgba<u8> {
    let coverage = f32::from(contrast(pixel, background)) / f32::from(solid_contrast.max(1));
    let ink = |channel: usize| {
        let ground = f32::from(background[channel]);
        (ground + (f32::from(pixel[channel]) - ground) / coverage).round() as u8
    };
    Rgba([ink(0), ink(1), ink(2), (coverage * f32::from(pixel[3])).round() as u8])
}
