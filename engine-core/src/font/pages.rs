//! Finds a page's image, and turns whatever it has behind its glyphs into transparency.

use std::path::{Path, PathBuf};

use glam::Vec3;
use image::{Rgba, RgbaImage};

use super::{Field, Font, Page};
use crate::assets::Catalog;
use crate::assets::lookup::resolve_in;
use crate::image::{Image, srgb};

pub fn srgb_of(color: Vec3) -> [u8; 3] {
    color.to_array().map(srgb::from_linear)
}

pub fn color_of(bytes: [u8; 3]) -> Vec3 {
    bytes.map(|byte| (srgb::to_linear(byte) * 1e4).round() / 1e4).into()
}

impl Page {
    /// Where its image is. `font` is the font's own file.
    pub fn find(&self, font: &Path, catalog: &Catalog) -> Option<PathBuf> {
        if self.image.is_set() {
            return catalog.file(self.image.id);
        }
        let (folder, given) = (font.parent()?, self.file.replace('\\', "/"));
        let is_below = Path::new(&given).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        let names = [Some(given.as_str()).filter(|_| is_below), given.rsplit('/').next()];
        let found = |name: &str| resolve_in(catalog.files(), if folder == "" { ".".as_ref() } else { folder }, name);
        names.into_iter().flatten().filter_map(found).find(|file| catalog.files().is_file(file))
    }

    /// The glyphs on a transparent ground. The channels of a packed or MSDF page are left as they are.
    #[doc(hidden)]
    pub fn cleaned(&self, image: &Image, font: &Font) -> RgbaImage {
        let mut pixels = image.to_srgb();
        if font.notes.packed || matches!(font.field, Field::Msdf { .. }) {
            return pixels;
        }
        let (key, is_opaque) = (self.key.map(srgb_of), pixels.pixels().all(|pixel| pixel[3] == 255));
        let background = self.background.map(srgb_of).or((is_opaque && key.is_none()).then_some([0; 3]));
        let is_key = |pixel: &Rgba<u8>| key.is_some_and(|key| pixel.0[..3] == key);
        let away =
            |pixel: &Rgba<u8>, ground: [u8; 3]| (0..3).map(|at| pixel[at].abs_diff(ground[at])).max().unwrap_or(0);
        let most = match font.field {
            // The ink that is least like the background counts as solid.
            Field::Bitmap => {
                background.and_then(|ground| pixels.pixels().filter(|it| !is_key(it)).map(|it| away(it, ground)).max())
            }
            // Stretching distances would move the outline.
            _ => Some(u8::MAX),
        };
        for pixel in pixels.pixels_mut() {
            if is_key(pixel) {
                pixel[3] = 0;
            } else if let Some((ground, most)) = background.zip(most) {
                let cover = f32::from(away(pixel, ground)) / f32::from(most.max(1));
                let unmixed = |at: usize| {
                    (f32::from(ground[at]) + (f32::from(pixel[at]) - f32::from(ground[at])) / cover).round() as u8
                };
                *pixel = Rgba([unmixed(0), unmixed(1), unmixed(2), (cover * f32::from(pixel[3])).round() as u8]);
            }
            if pixel[3] == 0 && (key.is_some() || background.is_some()) {
                *pixel = Rgba([255, 255, 255, 0]);
            }
        }
        pixels
    }
}
