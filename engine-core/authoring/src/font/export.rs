//! Writes AngelCode BMFont files, with their pages beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::assets::Catalog;
use engine_core::font::{Field, Font, FontData, Page};
use engine_core::image::Image;
use engine_core::{Diagnostic, text};
use glam::{UVec2, Vec4};
use serde_json::{Value, json};

use super::atlas_json::{self, Atlas};
use super::variants::{binary, tagged};
use crate::outputs::{Maker, Monitor, Outputs, Phase};
use crate::project::{pages_of_bmfont, real_path};

const PAGES: Phase = Phase { from: 0.05, to: 0.9 };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    Text,
    Xml,
    Binary,
    Json,
    /// Not BMFont, but the JSON of msdf-atlas-gen.
    AtlasJson,
}

impl Variant {
    /// With each one's name on the command line.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Text, "bmfont-text"),
        (Self::Xml, "bmfont-xml"),
        (Self::Binary, "bmfont-binary"),
        (Self::Json, "bmfont-json"),
        (Self::AtlasJson, "msdf-json"),
    ];

    /// The one that a file's ending suggests.
    pub fn for_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "fnt" | "txt" => Some(Self::Text),
            "xml" => Some(Self::Xml),
            "bin" => Some(Self::Binary),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

/// A page as it is exported.
struct PageImage {
    png: Vec<u8>,
    size: UVec2,
    /// A key colour or a background has become alpha.
    is_changed: bool,
}

impl PageImage {
    fn of(page: &Page, font: &Font, bytes: Vec<u8>) -> Option<Self> {
        let image = Image::decode(&bytes).ok()?;
        let cleaned = page.cleaned(&image, font);
        let is_changed = cleaned != image.to_srgb();
        let png = if bytes.starts_with(b"\x89PNG") && !is_changed && !Image::is_stored_turned(&bytes) {
            bytes
        } else {
            crate::glyphs::packing::png(&cleaned)
        };
        Some(Self { png, size: cleaned.dimensions().into(), is_changed })
    }
}

fn page_stem(out: &Path) -> String {
    out.file_stem().unwrap_or_default().to_string_lossy().replace('"', "'")
}

/// BMFont has no place for a writer's name, so an export is known by how its pages are named.
fn maker_of(file: &Path) -> Maker {
    let prefix = format!("{}_", page_stem(file));
    let is_ours = |page: &Page| page.file.starts_with(&prefix) && page.file.ends_with(".png");
    match FontData::read(file) {
        Ok((data, _)) if data.font.pages.iter().all(is_ours) => Maker::Quintet,
        _ => Maker::Unknown,
    }
}

/// Claims `STEM_0.png` and so on beside `out`. If one of those is somebody else's, all get another name.
fn claim_pages(outputs: &mut Outputs, out: &Path, images: &[Option<PageImage>]) -> Vec<PathBuf> {
    let stem = page_stem(out);
    // The binary variant needs names of one length.
    let digits = images.len().saturating_sub(1).to_string().len();
    let earlier: Vec<_> = pages_of_bmfont(out).iter().map(|page| real_path(page)).collect();
    let mut attempt = 0;
    loop {
        let infix = match attempt {
            0 => String::new(),
            1 => "page".to_owned(),
            _ => format!("page{attempt}_"),
        };
        let name = |number: usize| out.with_file_name(format!("{stem}_{infix}{number:0digits$}.png"));
        let files: Vec<_> = (0..images.len()).map(name).collect();
        let is_own = |number: usize| {
            let is_same = |image: &PageImage| std::fs::read(&files[number]).is_ok_and(|old| old == image.png);
            earlier.contains(&real_path(&files[number])) || images[number].as_ref().is_some_and(is_same)
        };
        if outputs.claim_beside(out, &files, is_own) {
            return files;
        }
        attempt += 1;
    }
}

/// Writes a font that lies at `source`. `unsaved` may give a page's bytes. Returns warnings.
pub fn export(
    data: &FontData,
    source: &Path,
    catalog: &Catalog,
    unsaved: &[Option<std::sync::Arc<[u8]>>],
    out: &Path,
    variant: Variant,
    monitor: &dyn Monitor,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let font = Exported { data, source, catalog, unsaved, is_preshaped: false };
    export_with(font, out, variant, monitor, |_| Ok(Vec::new()))
}

/// The font that [`export`] is given.
pub(super) struct Exported<'a> {
    pub data: &'a FontData,
    pub source: &'a Path,
    pub catalog: &'a Catalog,
    pub unsaved: &'a [Option<std::sync::Arc<[u8]>>],
    /// It has a character for each form, and goes with strings that use those.
    pub is_preshaped: bool,
}

/// `beside` claims and returns further files, which are written together with a BMFont's.
pub(super) fn export_with(
    Exported { data, source, catalog, unsaved, is_preshaped }: Exported,
    out: &Path,
    variant: Variant,
    monitor: &dyn Monitor,
    beside: impl FnOnce(&mut Outputs) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let originals: Vec<_> = data.font.pages.iter().map(|page| page.find(source, catalog)).collect();
    let mut outputs = Outputs::made_from(originals.iter().flatten().cloned().chain([source.to_owned()]));
    outputs.claim(out, || if variant == Variant::AtlasJson { atlas_json::maker_of(out) } else { maker_of(out) })?;
    let mut warnings = warnings_for(data, source, catalog, !is_preshaped && variant != Variant::AtlasJson);
    let mut images = Vec::new();
    for (number, (page, file)) in data.font.pages.iter().zip(&originals).enumerate() {
        monitor.advance(PAGES.share(number, originals.len()))?;
        let bytes = match unsaved.get(number) {
            Some(Some(bytes)) => Some(bytes.to_vec()),
            _ => file.as_ref().and_then(|file| text::read_file(file).ok()),
        };
        let image = bytes.and_then(|bytes| PageImage::of(page, &data.font, bytes));
        if image.is_none() {
            let cause = format!("the image of page {number} is missing, so it is not written");
            warnings.push(Diagnostic::warning(source, cause));
        }
        images.push(image);
    }
    warnings.extend(beyond_a_field(data).map(|cause| Diagnostic::warning(source, cause)));
    if variant == Variant::AtlasJson {
        let files = atlas_files(data, &images, &mut outputs, out).map_err(|cause| Diagnostic::error(source, cause))?;
        monitor.commit()?;
        outputs.write(&files)?;
        return Ok(warnings);
    }
    let files = claim_pages(&mut outputs, out, &images);
    let size = images.iter().flatten().map(|image| image.size).reduce(UVec2::max);
    let is_changed = images.iter().flatten().any(|image| image.is_changed);
    let channels = if is_changed { Vec4::ZERO } else { data.font.notes.channels };
    let names = files.iter().map(|file| file.file_name().unwrap_or_default().to_string_lossy().into_owned()).collect();
    let described = described(data, names, size.unwrap_or(data.font.notes.page_size.as_uvec2()), channels, variant);
    let is_fractional =
        |(_, glyph): &(_, engine_core::font::Glyph)| glyph.offset.extend(glyph.advance).fract() != glam::Vec3::ZERO;
    if variant != Variant::Json && data.glyphs.iter().any(is_fractional) {
        warnings.push(Diagnostic::warning(source, "fractions of a pixel are rounded; only bmfont-json keeps them"));
    }
    let bytes = match variant {
        Variant::Json => format!("{described:#}\n").into_bytes(),
        Variant::Binary => binary(&described),
        _ => tagged(&described, variant == Variant::Xml).into_bytes(),
    };
    let pages = files.into_iter().zip(images).filter_map(|(file, image)| Some((file, image?.png)));
    let further = beside(&mut outputs)?;
    monitor.commit()?;
    outputs.write(&pages.chain(further).chain([(out.to_owned(), bytes)]).collect::<Vec<_>>())?;
    Ok(warnings)
}

/// What the font lacks, and what the export cannot hold of it.
fn warnings_for(data: &FontData, source: &Path, catalog: &Catalog, loses_shaping: bool) -> Vec<Diagnostic> {
    let mut warnings = data.warnings(source);
    warnings.extend(super::check::coverage(data, catalog.root(), source));
    warnings.extend(super::check::baking(data, source));
    if data.is_shaped() && loses_shaping {
        let cause = "this format cannot shape: it gets each character's plain form and its kerning, with no joined \
            forms, ligatures, styles or right-to-left order; export the font with its strings shaped for those";
        warnings.push(Diagnostic::warning(source, cause));
    }
    warnings
}

/// What a distance-field font has, and a file of its glyphs has no way to say.
fn beyond_a_field(data: &FontData) -> impl Iterator<Item = &'static str> {
    let mut causes = Vec::new();
    if !data.font.underlays.is_empty() {
        causes.push(
            "outlines, glows and shadows are not in a distance field's pixels; its range lets a shader draw them",
        );
    }
    if data.font.field.range().is_some() && data.glyphs.iter().any(|(_, glyph)| glyph.colored) {
        causes.push("its colour glyphs are pictures, which a distance field's shader draws wrongly");
    }
    causes.into_iter()
}

/// The image and the JSON of msdf-atlas-gen.
fn atlas_files(
    data: &FontData,
    images: &[Option<PageImage>],
    outputs: &mut Outputs,
    out: &Path,
) -> Result<[(PathBuf, Vec<u8>); 2], String> {
    let pixels = |image: &Option<PageImage>| Some(Image::decode(&image.as_ref()?.png).ok()?.to_srgb());
    if data.font.notes.packed {
        return Err("its glyphs share pixels by channel; use Font › Repack the glyphs first".to_owned());
    }
    let pages: Vec<_> = images.iter().map(|image| pixels(image).unwrap_or_default()).collect();
    let atlas = Atlas::of(&pages)?;
    let png = atlas.png(data).map_err(|error| error.to_string())?;
    let image_file = outputs.claim_companion(out, "png", atlas_json::is_own_image);
    Ok([(image_file, png), (out.to_owned(), format!("{}\n", atlas.json(data)).into_bytes())])
}

/// The JSON variant, which the others are written from.
fn described(data: &FontData, pages: Vec<String>, size: UVec2, channels: Vec4, variant: Variant) -> Value {
    let number = |it: f32| {
        if variant == Variant::Json && it.fract() != 0.0 { json!(f64::from(it)) } else { json!(it.round() as i64) }
    };
    let font = &data.font;
    let notes = &font.notes;
    let plain = data.glyphs.iter().rev().filter(|(_, glyph)| glyph.style.is_empty());
    let mut glyphs: BTreeMap<_, _> = plain.filter_map(|(_, glyph)| Some((glyph.character.code()?, glyph))).collect();
    glyphs.extend(font.fallback.code().and_then(|code| glyphs.get(&code)).map(|glyph| (-1, *glyph)));
    let pairs: BTreeMap<_, _> =
        data.pairs.iter().filter_map(|(_, pair)| Some((pair.codes()?, number(pair.amount)))).collect();
    let pairs = pairs.into_iter().filter(|(codes, _)| codes.iter().all(|code| glyphs.contains_key(code)));
    let mut all = json!({
        "info": {
            "face": data.name, "size": number(if notes.matches_height { -font.size } else { font.size }),
            "bold": u8::from(notes.bold), "italic": u8::from(notes.italic), "charset": "", "unicode": 1, "stretchH": 100,
            "smooth": u8::from(font.smooth), "aa": 1, "padding": notes.padding.to_array().map(number),
            "spacing": notes.spacing.to_array().map(number), "outline": number(notes.outline),
        },
        "common": {
            "lineHeight": number(font.line_height), "base": number(font.base), "scaleW": size.x, "scaleH": size.y,
            "pages": pages.len(), "packed": u8::from(notes.packed), "alphaChnl": number(channels.x),
            "redChnl": number(channels.y), "greenChnl": number(channels.z), "blueChnl": number(channels.w),
        },
        "pages": pages,
    });
    if let Some(range) = font.field.range() {
        let field_type = match font.field {
            Field::Mtsdf { .. } => "mtsdf",
            Field::Msdf { .. } => "msdf",
            Field::Sdf { .. } | Field::Bitmap => "sdf",
        };
        all["distanceField"] = json!({ "fieldType": field_type, "distanceRange": number(range) });
    }
    let glyph = |(code, it): (&i32, &&engine_core::font::Glyph)| {
        json!({
            "id": code, "x": it.x, "y": it.y, "width": it.width, "height": it.height,
            "xoffset": number(it.offset.x), "yoffset": number(it.offset.y), "xadvance": number(it.advance),
            "page": it.page, "chnl": if notes.packed { it.channel } else { 15 },
        })
    };
    all["chars"] = glyphs.iter().map(glyph).collect();
    all["kernings"] =
        pairs.map(|([first, second], amount)| json!({ "first": first, "second": second, "amount": amount })).collect();
    all
}
