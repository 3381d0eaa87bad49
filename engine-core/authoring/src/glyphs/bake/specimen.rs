//! A few words whose outlines are held, so that they can be painted in one look after another without a bake.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetRef, Catalog};
use engine_core::font::{Area, Bake, BakeMode, layers};
use engine_core::image::{Image, ImageUse};
use glam::{Vec2, vec2};
use harfrust::{ShapeOptions, ShaperData, ShaperInstance, UnicodeBuffer};
use image::{RgbaImage, imageops};
use rayon::prelude::*;
use skrifa::{GlyphId, MetadataProvider};

use super::files::Files;
use super::looks::{self, LineMetrics, Look, Picture};
use super::shape::Shape;
use super::typeface::Typeface;
use super::{color, painter};

const MAX_CHARACTERS: usize = 24;
/// Textures are kept no larger than this, so that scaling one takes less than a frame.
const TEXTURE_LIMIT: u32 = 256;

pub struct Specimen {
    em: f32,
    line: LineMetrics,
    letters: Vec<Letter>,
    font: PathBuf,
    textures: Mutex<HashMap<AssetId, (PathBuf, Vec<u8>)>>,
}

struct Letter {
    origin: Vec2,
    shape: Shape,
    joins_at: Option<f32>,
    /// In place of `shape`.
    in_color: Option<Picture>,
}

impl Specimen {
    /// Those of a font's settings that the outlines depend on, at a size of `em`.
    pub fn settings(font: &Bake, em: f32) -> Bake {
        let Bake { typeface, member, instance, axes, fallbacks, .. } = font.clone();
        Bake { typeface, member, instance, axes, fallbacks, size: em, ..Bake::default() }
    }

    /// `font` only names the font in diagnostics.
    pub fn read(settings: &Bake, text: &str, catalog: &Catalog, font: &Path) -> Result<Self, Diagnostic> {
        let sources = Files { catalog, font }.typefaces(settings)?;
        let faces = Typeface::open_all(&sources, settings)?;
        let face_of = |letter: char| faces.iter().position(|face| face.font.charmap().map(letter).is_some());
        let known = text.chars().take(MAX_CHARACTERS).filter_map(|letter| Some((face_of(letter)?, letter)));
        let known: Vec<_> = known.collect();
        let mut letters = Vec::new();
        let mut pen = Vec2::ZERO;
        for run in known.chunk_by(|a, b| a.0 == b.0) {
            let text: String = run.iter().map(|(_, letter)| letter).collect();
            letters.extend(shaped(&faces[run[0].0], &text, &mut pen, settings)?);
        }
        let line = faces[0].line_metrics();
        Ok(Self { em: settings.size, line, letters, font: font.to_owned(), textures: Mutex::default() })
    }

    /// The words with the effects of `settings`. Their capitals are in the middle of the picture.
    pub fn paint(&self, settings: &Bake, catalog: &Catalog) -> Result<RgbaImage, Diagnostic> {
        let settings = self.at_own_size(settings);
        let read = |image: &AssetRef| self.texture(image, catalog);
        let look = Look::new(&settings, self.line, true, &read, &self.font)?;
        let look = look.unwrap_or_else(|| Look::plain(&settings, false));
        let paint = |letter: &Letter| {
            let picture = letter.in_color.clone().or_else(|| look.paint(&letter.shape, letter.joins_at))?;
            Some(Picture { corner: picture.corner + letter.origin.round(), ..picture })
        };
        let pictures: Option<Vec<_>> = self.letters.par_iter().map(paint).collect();
        let pictures = pictures.ok_or_else(|| painter::too_large(&settings, &self.font))?;
        Ok(composed(&pictures, (self.line.cap_height / 2.0) as i32))
    }

    /// A distance field is shown as a bitmap of the effects that it holds.
    fn at_own_size(&self, font: &Bake) -> Bake {
        let mode = if font.mode == BakeMode::Mono { font.mode } else { BakeMode::Bitmap };
        let Bake { mut effects, mut outline, mut shadow, .. } = font.clone();
        effects.retain(|effect| looks::why_unusable(&effect.kind, font.mode).is_none());
        let scale = self.em / font.size.max(1.0);
        if let Some(outline) = &mut outline {
            outline.width *= scale;
        }
        if let Some(shadow) = &mut shadow {
            shadow.offset *= scale;
            shadow.blur *= scale;
        }
        Bake { size: self.em, mode, effects, outline, shadow, ..Bake::default() }
    }

    fn texture(&self, image: &AssetRef, catalog: &Catalog) -> Result<(PathBuf, Vec<u8>), Diagnostic> {
        let mut textures = self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = textures.get(&image.id) {
            return Ok(known.clone());
        }
        let (file, bytes) = Files { catalog, font: &self.font }.read(image)?;
        let whole = Image::decode(&bytes).map_err(|cause| Diagnostic::error(&file, cause))?;
        let small = whole.shrunk_to(TEXTURE_LIMIT, ImageUse::PICTURE).unwrap_or(whole);
        let texture = (file, crate::glyphs::packing::png(&small.to_srgb()));
        textures.insert(image.id, texture.clone());
        Ok(texture)
    }
}

/// The letters of `text` in one typeface, from `pen` on.
fn shaped(face: &Typeface, text: &str, pen: &mut Vec2, settings: &Bake) -> Result<Vec<Letter>, Diagnostic> {
    let data = ShaperData::new(&face.font);
    let instance = ShaperInstance::from_coords(&face.font, face.location().coords().iter().copied());
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(text);
    buffer.guess_segment_properties();
    let glyphs = data.shaper(&face.font).instance(Some(&instance)).build().shape(buffer, ShapeOptions::new());
    let is_joined = text.chars().any(looks::can_join);
    let scale = face.scale();
    let mut letters = Vec::new();
    for (info, place) in glyphs.glyph_infos().iter().zip(glyphs.glyph_positions()) {
        let id = GlyphId::new(info.glyph_id);
        let (shape, advance) = face.shape(id);
        let in_color = color::paint(&face.font, id, face.location(), settings);
        letters.push(Letter {
            origin: *pen + vec2(place.x_offset as f32, -place.y_offset as f32) * scale,
            shape,
            joins_at: is_joined.then_some(advance),
            in_color: in_color.map_err(|cause| Diagnostic::error(face.file, cause))?,
        });
        pen.x += place.x_advance as f32 * scale;
    }
    Ok(letters)
}

/// Layer by layer from the back, in a picture whose middle is `middle` above the baseline.
fn composed(pictures: &[Picture], middle: i32) -> RgbaImage {
    let area_of = |picture: &Picture| {
        let corner = picture.corner.as_ivec2();
        Area::new(corner.x, corner.y + middle, picture.pixels.width() as i32, picture.pixels.height() as i32)
    };
    let all = pictures.iter().map(area_of).reduce(Area::union).unwrap_or_default();
    let half_height = all.max.y.max(-all.min.y).max(1);
    let mut image = RgbaImage::new(all.size().x.max(1) as u32, 2 * half_height as u32);
    let split = |picture: &Picture| layers::split(picture.pixels.clone(), picture.fronts.clone());
    let layered: Vec<_> = pictures.iter().map(split).collect();
    for depth in (0..=layers::MAX_BACKS).rev() {
        for (picture, layers) in pictures.iter().zip(&layered) {
            let Some(layer) = layers.get(depth) else { continue };
            let corner = area_of(picture).min;
            imageops::overlay(&mut image, layer, (corner.x - all.min.x).into(), (corner.y + half_height).into());
        }
    }
    image
}
