//! Writes msdf-atlas-gen's JSON, with its one image beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use engine_core::font::{Field, FontData, Glyph};
use glam::{DVec2, UVec2, Vec4, uvec2};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::outputs::Maker;

/// The most that graphics cards take.
const MAX_SIDE: u32 = 16_384;
/// The JSON has no place for a writer's name, and does not name its image. So an export is known by this note in the image.
const SOFTWARE: &str = "Quintet atlas";
/// For a font that was not baked, in ems: the middle of an underline, and its thickness.
const USUAL_UNDERLINE: [f32; 2] = [-0.1, 0.05];

/// All of a font's pages, side by side.
pub struct Atlas {
    image: RgbaImage,
    page_size: UVec2,
    columns: u32,
}

impl Atlas {
    pub fn of(pages: &[RgbaImage]) -> Result<Self, String> {
        let page_size = pages.iter().map(|page| UVec2::from(page.dimensions())).fold(UVec2::ONE, UVec2::max);
        let count = pages.len().max(1) as u32;
        let columns = f64::from(count).sqrt().ceil() as u32;
        let size = page_size.saturating_mul(uvec2(columns, count.div_ceil(columns)));
        if size.max_element() > MAX_SIDE {
            return Err(format!(
                "msdf-atlas-gen's JSON has one image, and the pages pass its limit of {MAX_SIDE} pixels"
            ));
        }
        let mut atlas = Self { image: RgbaImage::new(size.x, size.y), page_size, columns };
        for (number, page) in (0..).zip(pages) {
            let corner = atlas.corner_of(number);
            image::imageops::replace(&mut atlas.image, page, corner.x.into(), corner.y.into());
        }
        Ok(atlas)
    }

    fn corner_of(&self, page: u32) -> UVec2 {
        self.page_size.saturating_mul(uvec2(page % self.columns, page / self.columns))
    }

    /// It has the channels that msdf-atlas-gen writes for this type, unless colours would be lost.
    pub fn png(&self, data: &FontData) -> Result<Vec<u8>, png::EncodingError> {
        let is_white = |pixel: &image::Rgba<u8>| pixel[3] == 0 || pixel.0[..3] == [255; 3];
        let (color, channels) = match data.font.field {
            _ if data.glyphs.iter().any(|(_, glyph)| glyph.colored) => (png::ColorType::Rgba, 0..4),
            Field::Msdf { .. } => (png::ColorType::Rgb, 0..3),
            Field::Sdf { .. } => (png::ColorType::Grayscale, 3..4),
            Field::Bitmap if self.image.pixels().all(is_white) => (png::ColorType::Grayscale, 3..4),
            Field::Bitmap | Field::Mtsdf { .. } => (png::ColorType::Rgba, 0..4),
        };
        let samples: Vec<u8> = self.image.pixels().flat_map(|pixel| &pixel.0[channels.clone()]).copied().collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.image.width(), self.image.height());
        encoder.set_color(color);
        encoder.set_compression(png::Compression::Fast);
        encoder.add_text_chunk("Software".to_owned(), SOFTWARE.to_owned())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&samples)?;
        writer.finish()?;
        Ok(bytes)
    }

    /// Y is up, and lengths are in ems, as they are by default there.
    pub fn json(&self, data: &FontData) -> Value {
        let font = &data.font;
        let kind = match font.field {
            Field::Bitmap if font.smooth => "softmask",
            Field::Bitmap => "hardmask",
            Field::Sdf { .. } => "sdf",
            Field::Msdf { .. } => "msdf",
            Field::Mtsdf { .. } => "mtsdf",
        };
        let mut atlas = json!({ "type": kind });
        if let Some(range) = font.field.range() {
            atlas["distanceRange"] = number(range.into());
            atlas["distanceRangeMiddle"] = json!(0);
        }
        atlas["size"] = number(font.size.into());
        atlas["width"] = json!(self.image.width());
        atlas["height"] = json!(self.image.height());
        atlas["yOrigin"] = json!("bottom");

        let mut all = json!({ "atlas": atlas });
        let variants = variants_of(data);
        if variants.len() > 1 {
            let described = variants.iter().map(|(source, glyphs)| self.variant(data, *source, glyphs, true));
            all["variants"] = described.collect();
        } else {
            let (source, glyphs) = variants.into_iter().next().unwrap_or_default();
            let only = self.variant(data, source, &glyphs, false);
            for key in ["metrics", "glyphs", "kerning"] {
                all[key] = only[key].clone();
            }
        }
        all
    }

    fn variant(&self, data: &FontData, source: Source, glyphs: &[&Glyph], is_named: bool) -> Value {
        let mut variant = json!({});
        if is_named {
            variant["name"] = json!(source.name(data));
        }
        variant["metrics"] = metrics(data, source.style);
        let mut seen = BTreeSet::new();
        let distinct = glyphs.iter().filter(|glyph| seen.insert(id_of(glyph)));
        variant["glyphs"] = distinct.map(|glyph| self.glyph(data, glyph)).collect();
        variant["kerning"] = kerning(data, source, glyphs).into();
        variant
    }

    fn glyph(&self, data: &FontData, glyph: &Glyph) -> Value {
        let font = &data.font;
        let em = f64::from(font.size.max(1.0));
        let key = if glyph.index.is_some() { "index" } else { "unicode" };
        let mut described = json!({ key: id_of(glyph), "advance": number(f64::from(glyph.advance) / em) });
        if glyph.area().is_empty() {
            return described;
        }
        // A field is read between the centres of its outermost pixels.
        let inset = if font.field.range().is_some() && !glyph.colored { 0.5 } else { 0.0 };
        let size = glyph.area().size().as_dvec2();
        let bounds = |corner: DVec2, floor: f64, unit: f64| {
            json!({
                "left": number((corner.x + inset) / unit),
                "bottom": number((floor - (corner.y + size.y - inset)) / unit),
                "right": number((corner.x + size.x - inset) / unit),
                "top": number((floor - (corner.y + inset)) / unit),
            })
        };
        let corner = self.corner_of(glyph.page.into()).as_dvec2() + glyph.area().min.as_dvec2();
        described["planeBounds"] = bounds(glyph.offset.as_dvec2(), font.base.into(), em);
        described["atlasBounds"] = bounds(corner, self.image.height().into(), 1.0);
        described
    }
}

/// What the glyphs of one variant share. Indices mean something only within one face.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Source<'a> {
    /// Its glyphs are known by their characters.
    is_by_character: bool,
    style: &'a str,
    face: u16,
}

impl Source<'_> {
    fn name(self, data: &FontData) -> String {
        let mut faces = data.faces.iter().map(|(_, face)| face);
        let face = faces.find(|face| face.style == self.style && face.number == self.face);
        match face {
            _ if self.is_by_character => "icons".to_owned(),
            Some(face) if self.style.is_empty() => face.name.clone(),
            Some(face) if self.face > 0 => format!("{} {}", self.style, face.name),
            _ => self.style.to_owned(),
        }
    }
}

fn id_of(glyph: &Glyph) -> Option<i32> {
    glyph.index.map(i32::from).or(glyph.character.code().filter(|code| *code >= 0))
}

fn variants_of(data: &FontData) -> BTreeMap<Source<'_>, Vec<&Glyph>> {
    let mut variants = BTreeMap::<_, Vec<_>>::new();
    for (_, glyph) in data.glyphs.iter().filter(|(_, glyph)| id_of(glyph).is_some()) {
        let source = Source { is_by_character: glyph.index.is_none(), style: &glyph.style, face: glyph.face };
        variants.entry(source).or_default().push(glyph);
    }
    variants
}

fn metrics(data: &FontData, style: &str) -> Value {
    let font = &data.font;
    let style = font.styles.iter().find(|metrics| metrics.name == style);
    let [size, line_height, base] =
        style.map_or([font.size, font.line_height, font.base], |style| [style.size, style.line_height, style.base]);
    let pixels = match font.typeface_metrics {
        Some(ems) => ems * size,
        None => Vec4::new(base, base - line_height, USUAL_UNDERLINE[0] * size, USUAL_UNDERLINE[1] * size),
    };
    let ems = |pixels: f32| number(f64::from(pixels) / f64::from(font.size.max(1.0)));
    json!({
        "emSize": ems(size), "lineHeight": ems(line_height), "ascender": ems(pixels.x), "descender": ems(pixels.y),
        "underlineY": ems(pixels.z), "underlineThickness": ems(pixels.w),
    })
}

/// A font's pairs are those of its plain style.
fn kerning(data: &FontData, source: Source, glyphs: &[&Glyph]) -> Vec<Value> {
    if !source.style.is_empty() {
        return Vec::new();
    }
    let ids: BTreeMap<_, _> = glyphs.iter().filter_map(|glyph| glyph.character.code().zip(id_of(glyph))).collect();
    let mut amounts = BTreeMap::new();
    for (_, pair) in &data.pairs {
        if let Some([first, second]) = pair.codes()
            && let Some(both) = ids.get(&first).zip(ids.get(&second))
        {
            amounts.entry(both).or_insert(f64::from(pair.amount) / f64::from(data.font.size.max(1.0)));
        }
    }
    let keys = if source.is_by_character { ["unicode1", "unicode2"] } else { ["index1", "index2"] };
    let described = |((first, second), amount)| json!({ keys[0]: first, keys[1]: second, "advance": number(amount) });
    amounts.into_iter().map(described).collect()
}

/// A whole number has no fraction, as in C's `%g`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

/// Whether an image is that of an earlier export.
pub fn is_own_image(file: &Path) -> bool {
    let Ok(file) = std::fs::File::open(file) else { return false };
    let Ok(reader) = png::Decoder::new(std::io::BufReader::new(file)).read_info() else { return false };
    reader.info().uncompressed_latin1_text.iter().any(|chunk| chunk.text == SOFTWARE)
}

pub fn maker_of(file: &Path) -> Maker {
    let has_atlas = std::fs::read(file).is_ok_and(|bytes| bytes.starts_with(b"{\"atlas\":"));
    let second = format!("{}_2.png", file.file_stem().unwrap_or_default().to_string_lossy());
    let images = [file.with_extension("png"), file.with_file_name(second)];
    if has_atlas && images.iter().any(|image| is_own_image(image)) { Maker::Quintet } else { Maker::Unknown }
}
