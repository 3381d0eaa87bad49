//! An outline font, at a size and a place on its axes.

pub mod container;
pub mod variation;

use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::font::{Axis, Bake, BakeMode, StyleMetrics};
use glam::Vec4;
use skrifa::instance::{Location, LocationRef, Size};
use skrifa::outline::{DrawSettings, HintingInstance, SmoothMode, Target};
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider};

pub use self::container::unpacked;
use super::color;
use super::looks::LineMetrics;
use super::shape::Shape;

pub struct Typeface<'a> {
    pub file: &'a Path,
    pub font: FontRef<'a>,
    pub size: Size,
    /// Those on which it is not at the default.
    pub axes: Vec<Axis>,
    location: Location,
    hinting: Option<HintingInstance>,
}

/// Why `bytes` are not a typeface, if they are not.
pub fn fault_of(bytes: &[u8]) -> Option<String> {
    let check = || check_drawable(&container::members(&container::plain(bytes)?)?[0]);
    check().err()
}

fn check_drawable(font: &FontRef) -> Result<(), String> {
    if font.outline_glyphs().format().is_none() && !color::has_pictures(font) {
        return Err("it has no outlines and no colour bitmaps, so it cannot be baked".into());
    }
    Ok(())
}

/// From each file, the member that `name` picks, or else the first. If there are collections, one has to have it.
fn pick_members<'a>(files: &'a [(PathBuf, Vec<u8>)], name: &str) -> Result<Vec<FontRef<'a>>, Diagnostic> {
    let mut fonts = Vec::new();
    let mut is_found = false;
    let mut refusal = None;
    for (file, bytes) in files {
        let mut members = container::members(bytes).map_err(|cause| Diagnostic::error(file, cause))?;
        let number = container::member_number(&members, name);
        is_found |= number.is_some();
        if members.len() > 1 && refusal.is_none() {
            let names: Vec<_> = members.iter().map(container::full_name).collect();
            refusal = Some(Diagnostic::error(file, format!("it has no font \"{name}\"; it has {}", names.join(", "))));
        }
        fonts.push(members.swap_remove(number.unwrap_or(0)));
    }
    match refusal {
        Some(refusal) if !is_found => Err(refusal),
        _ => Ok(fonts),
    }
}

impl<'a> Typeface<'a> {
    /// `files` are the typeface and its fallbacks. Those follow it on the axes that they share with it.
    pub fn open_all(files: &'a [(PathBuf, Vec<u8>)], settings: &Bake) -> Result<Vec<Self>, Diagnostic> {
        let fonts = pick_members(files, &settings.member)?;
        let places =
            variation::asked_for(&fonts[0], settings).map_err(|cause| Diagnostic::error(&files[0].0, cause))?;
        let mut faces = Vec::new();
        for (font, (file, _)) in fonts.into_iter().zip(files) {
            check_drawable(&font).map_err(|cause| Diagnostic::error(file, cause))?;
            faces.push(Self::new(file, font, &places, settings));
        }
        Ok(faces)
    }

    fn new(file: &'a Path, font: FontRef<'a>, places: &[Axis], settings: &Bake) -> Self {
        let size = Size::new(settings.size);
        let axes = variation::on_own_axes(&font, places);
        let location = if axes.is_empty() {
            Location::new(0)
        } else {
            font.axes().location(axes.iter().map(|axis| (axis.tag.as_str(), axis.value)))
        };
        let target: Option<Target> = match settings.mode {
            BakeMode::Bitmap => Some(SmoothMode::Light.into()),
            BakeMode::Mono => Some(Target::Mono),
            _ => None,
        };
        let hinting =
            target.and_then(|target| HintingInstance::new(&font.outline_glyphs(), size, &location, target).ok());
        Self { file, font, size, axes, location, hinting }
    }

    pub fn location(&self) -> LocationRef<'_> {
        (&self.location).into()
    }

    /// Pixels for each of its units.
    pub fn scale(&self) -> f32 {
        self.size.linear_scale(self.font.metrics(Size::unscaled(), LocationRef::default()).units_per_em)
    }

    pub fn family_name(&self) -> String {
        container::name_in(&self.font, StringId::FAMILY_NAME)
    }

    /// As [`engine_core::font::Font::typeface_metrics`].
    pub fn metrics_in_ems(&self) -> Vec4 {
        let metrics = self.font.metrics(Size::unscaled(), self.location());
        let underline = metrics.underline.unwrap_or_default();
        let middle = underline.offset - underline.thickness / 2.0;
        Vec4::new(metrics.ascent, metrics.descent, middle, underline.thickness) / f32::from(metrics.units_per_em.max(1))
    }

    /// Those of a style that has it as its typeface.
    pub fn metrics(&self, style: &str) -> StyleMetrics {
        let metrics = self.font.metrics(self.size, self.location());
        StyleMetrics {
            name: style.to_owned(),
            size: self.size.ppem().unwrap_or_default(),
            line_height: (metrics.ascent - metrics.descent + metrics.leading).round(),
            base: metrics.ascent.round(),
        }
    }

    pub fn line_metrics(&self) -> LineMetrics {
        let metrics = self.font.metrics(self.size, self.location());
        let usual = self.size.ppem().unwrap_or_default() * 0.7;
        let cap_height = metrics.cap_height.filter(|height| *height > 0.0).unwrap_or(usual);
        LineMetrics { ascent: metrics.ascent, descent: -metrics.descent, cap_height }
    }

    /// The outline, with the origin on the baseline, and the advance.
    pub fn shape(&self, id: GlyphId) -> (Shape, f32) {
        let mut shape = Shape::default();
        let plain = DrawSettings::unhinted(self.size, self.location());
        let how = self.hinting.as_ref().map_or(plain, |hinting| DrawSettings::hinted(hinting, false));
        if let Some(outline) = self.font.outline_glyphs().get(id) {
            _ = outline.draw(how, &mut shape);
        }
        (shape, self.font.glyph_metrics(self.size, self.location()).advance_width(id).unwrap_or(0.0))
    }
}
