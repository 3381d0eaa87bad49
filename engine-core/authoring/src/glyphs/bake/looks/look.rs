//! A stack of effects, made ready for one size, and how it paints a glyph.

use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::AssetRef;
use engine_core::font::{Bake, BakeMode, EffectKind, GlyphEffect, GradientSpan, layers};
use engine_core::image::{Gradient, Image, ImageUse};
use glam::{IVec2, Vec2, Vec4};
use image::RgbaImage;

use super::super::field::{Distances, FADE_OF_A_BLUR};
use super::super::paint;
use super::super::shape::Shape;
use super::coat::{Coat, Surface};
use super::mask::Mask;
use super::picture::{MAX_SIDE, Picture};
use super::surround::{self, Backing, Surround};
use super::{ink, joins, modes};

/// Gives an asset's file and its bytes.
pub type ReadAsset<'a> = &'a dyn Fn(&AssetRef) -> Result<(PathBuf, Vec<u8>), Diagnostic>;

/// Distances from the baseline in pixels. All three are positive.
#[derive(Clone, Copy, Debug)]
pub struct LineMetrics {
    pub ascent: f32,
    pub descent: f32,
    pub cap_height: f32,
}

pub struct Look {
    /// From the front.
    coats: Vec<Coat>,
    surrounds: Vec<Surround>,
    is_filled: bool,
    is_layered: bool,
    is_one_bit: bool,
    em: f32,
    padding: u8,
    max_side: i32,
}

impl Look {
    /// `None` if `settings` ask for nothing that it paints. A `layered` look keeps each letter's front apart.
    pub fn new(
        settings: &Bake,
        line: LineMetrics,
        layered: bool,
        read: ReadAsset,
        font: &Path,
    ) -> Result<Option<Self>, Diagnostic> {
        if settings.effects.len() > GlyphEffect::MAX_COUNT {
            return Err(Diagnostic::error(font, format!("a look can have at most {} effects", GlyphEffect::MAX_COUNT)));
        }
        let mut kinds = modes::in_pixels(&settings.effects, settings.mode, settings.size);
        if layered || !kinds.is_empty() {
            add_simple_effects(&mut kinds, settings);
        }
        if kinds.is_empty() || settings.mode.range().is_some() {
            return Ok(None);
        }
        let mut look = Self::plain(settings, layered);
        for kind in &kinds {
            look.surrounds.extend(surround_of(kind));
            if let Some(coat) = coat_of(kind, line, read)? {
                look.is_filled |= kind.is_fill();
                look.coats.push(coat);
            }
        }
        Ok(Some(look))
    }

    /// White letters.
    pub(crate) fn plain(settings: &Bake, is_layered: bool) -> Self {
        Self {
            coats: Vec::new(),
            surrounds: Vec::new(),
            is_filled: false,
            is_layered,
            is_one_bit: settings.mode == BakeMode::Mono,
            em: settings.size,
            padding: settings.padding,
            max_side: i32::from(settings.page_size).min(MAX_SIDE),
        }
    }

    /// What to add to each advance, so that a letter's outlines keep off the one before it.
    pub fn widening(&self) -> f32 {
        if self.is_layered { 0.0 } else { surround::outline_width(&self.surrounds) }
    }

    /// `None` if it is larger than a page. `joins_at` is the advance of a letter that may join its neighbours.
    pub(crate) fn paint(&self, shape: &Shape, joins_at: Option<f32>) -> Option<Picture> {
        let Some(inked) = shape.area().filter(|inked| !inked.is_empty()) else { return Some(Picture::default()) };
        let coat_reach = self.coats.iter().map(Coat::reach).fold(0.0, f32::max);
        let area = inked.grown(surround::margin(&self.surrounds).max(coat_reach).ceil() as i32 + 1);
        let size = area.size();
        if size.max_element() > self.max_side {
            return None;
        }
        let mut shape = shape.united();
        let front_count = self.front_count(joins_at.is_some(), size.y);
        let joins_at = if coat_reach > 0.0 { joins_at } else { None };
        let joined = joins_at.and_then(|advance| joins::carried_on(&shape, advance, self.em));
        shape.shift(-area.min.as_vec2());

        let shares = paint::coverage(&shape, size).into_iter().map(|share| f32::from(share) / 255.0);
        let coverage = Mask { size, values: shares.map(|share| surround::covered(share, self.is_one_bit)).collect() };
        let distance = distances(&shape, size, surround::outline_width(&self.surrounds).max(coat_reach));
        let joined_distance = joined.map(|mut joined| {
            joined.shift(-area.min.as_vec2());
            distances(&joined, size, coat_reach)
        });
        let middle = (inked.min.x + inked.max.x) as f32 / 2.0;
        let lit_edges = joined_distance.as_ref().unwrap_or(&distance);
        let letter = self.letter(&Surface { area, middle, coverage: &coverage, distance: lit_edges });

        let mut fronts = Vec::new();
        let mut backing = Backing::new(letter, coverage, distance, self.is_one_bit);
        for surround in &self.surrounds {
            if fronts.len() < front_count {
                fronts.push(ink::to_image(&backing.inks, size));
            }
            backing.add(*surround);
        }
        Some(Picture::cropped(area.min, &ink::to_image(&backing.inks, size), &fronts, self.padding))
    }

    /// A letter that joins gets a layer for each effect around it, as far as a page's height goes.
    fn front_count(&self, joins: bool, height: i32) -> usize {
        if !self.is_layered || !joins {
            return usize::from(self.is_layered);
        }
        let fitting = self.max_side / (height + 2 * i32::from(self.padding) + 4) - 1;
        fitting.clamp(1, layers::MAX_BACKS as i32) as usize
    }

    /// The coats are blended first and cut to the letter once, so that none shows at the edge of another.
    fn letter(&self, surface: &Surface) -> Vec<Vec4> {
        let ground = if self.is_filled { Vec4::ZERO } else { Vec4::ONE };
        let mut inks = vec![ground; surface.coverage.values.len()];
        for coat in self.coats.iter().rev() {
            coat.paint(&mut inks, surface);
        }
        for (ink, coverage) in inks.iter_mut().zip(&surface.coverage.values) {
            *ink *= *coverage;
        }
        inks
    }
}

fn distances(shape: &Shape, size: IVec2, reach: f32) -> Mask {
    Mask { size, values: Distances::of(shape, size, reach + 2.0).values.iter().map(|distance| distance.w).collect() }
}

/// Puts [`Bake::outline`] inside a stack's outlines, and [`Bake::shadow`] behind it all.
fn add_simple_effects(kinds: &mut Vec<EffectKind>, settings: &Bake) {
    if let Some(outline) = settings.outline {
        kinds.insert(0, EffectKind::Outline { width: outline.width.clamp(0.0, 32.0), color: outline.color });
    }
    if let Some(shadow) = settings.shadow {
        let offset = shadow.offset.clamp(Vec2::splat(-32.0), Vec2::splat(32.0)).round();
        let blur = shadow.blur.clamp(0.0, 16.0) * FADE_OF_A_BLUR;
        kinds.push(EffectKind::Shadow { offset, blur, color: shadow.color });
    }
}

fn surround_of(kind: &EffectKind) -> Option<Surround> {
    match *kind {
        EffectKind::Outline { width, color } if width > 0.0 => {
            Some(Surround::Outline { width, color: ink::from_linear(color) })
        }
        EffectKind::Extrusion { offset, color } if offset != Vec2::ZERO => {
            Some(Surround::Extrusion { offset, color: ink::from_linear(color) })
        }
        EffectKind::Glow { size, strength, color } => {
            Some(Surround::Blur { offset: Vec2::ZERO, reach: size, strength, color: ink::from_linear(color) })
        }
        EffectKind::Shadow { offset, blur, color } => {
            // A bell reaches three deviations either way.
            let reach = blur / FADE_OF_A_BLUR * 3.0;
            Some(Surround::Blur { offset, reach, strength: 1.0, color: ink::from_linear(color) })
        }
        _ => None,
    }
}

fn coat_of(kind: &EffectKind, line: LineMetrics, read: ReadAsset) -> Result<Option<Coat>, Diagnostic> {
    Ok(Some(match *kind {
        EffectKind::Fill { color } => Coat::Flat(ink::from_linear(color)),
        EffectKind::Gradient { ref colors, angle, span } => {
            let [top, bottom] = match span {
                GradientSpan::Capitals => [-line.cap_height, 0.0],
                GradientSpan::Line => [-line.ascent, line.descent],
            };
            let (across, down) = angle.to_radians().sin_cos();
            let bottom = bottom.max(top + 1.0);
            Coat::Gradient { colors: ramp(colors), direction: Vec2::new(across, down), top, bottom }
        }
        EffectKind::Texture { ref image, height, tint } if image.is_set() => {
            Coat::Texture { tile: tile(image, height, read)?, tint: ink::from_linear(tint) }
        }
        EffectKind::Bevel { width, depth, light, highlight, shade } if width > 0.0 => Coat::Bevel {
            width,
            depth: depth.clamp(-4.0, 4.0),
            light: Vec2::from_angle(-light.to_radians()),
            highlight: ink::from_linear(highlight),
            shade: ink::from_linear(shade),
        },
        EffectKind::InnerGlow { size, offset, color } => {
            Coat::InnerGlow { size, offset, color: ink::from_linear(color) }
        }
        _ => return Ok(None),
    }))
}

fn ramp(gradient: &Gradient) -> Vec<Vec4> {
    const STEPS: u16 = 512;
    let mut sorted = gradient.clone();
    sorted.0.sort_by(|a, b| a.at.total_cmp(&b.at));
    (0..=STEPS).map(|step| ink::from_linear(sorted.at(f32::from(step) / f32::from(STEPS)))).collect()
}

/// The image, scaled to `height`.
fn tile(image: &AssetRef, height: f32, read: ReadAsset) -> Result<RgbaImage, Diagnostic> {
    let (file, bytes) = read(image)?;
    let image = Image::decode(&bytes).map_err(|cause| Diagnostic::error(file, cause))?;
    let width = (height * image.width as f32 / image.height as f32).min(MAX_SIDE as f32);
    Ok(image.resized(width.round() as u32, height.round() as u32, ImageUse::PICTURE).to_srgb())
}
