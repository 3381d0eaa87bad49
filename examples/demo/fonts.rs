//! The demo's two fonts: one sliced from a painted sheet, and one baked.

use authoring::font::slice::{self, Slicing};
use authoring::font::{bake, kern};
use authoring::{OpenDocument, project::Index};
use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::font::{Bake, BakeMode, FontData, Kerning, Page, Presets};
use engine_core::image::Image;
use glam::{Vec2, Vec3, vec2, vec3};
use image::{Rgba, RgbaImage};

pub const PAINTED: &str = "fonts/painted.font.ron";
pub const BAKED: &str = "fonts/rounded.font.ron";
const ROWS: [&str; 7] =
    ["ABCDEFGHI", "JKLMNOPQR", "STUVWXYZ!?", "abcdefghijklm", "nopqrstuvwxyz", "0123456789", "%&\"'+-:.,#"];

/// Gold strokes with a dark edge. `origin` is on the baseline, and a step of the strokes' grid is `step` pixels.
fn paint(sheet: &mut RgbaImage, character: char, origin: Vec2, step: f32) {
    let lines: Vec<_> = fixtures::strokes(character)
        .into_iter()
        .map(|line| line.map(|[x, y]| origin + vec2(x + y * 0.1, -y) * step))
        .collect();
    let reach = engine_core::font::Area {
        min: (origin - vec2(2.0, 9.0) * step).as_ivec2(),
        max: (origin + vec2(7.0, 4.0) * step).as_ivec2(),
    };
    for at in reach.pixels().filter(|at| at.min_element() >= 0) {
        let point = at.as_vec2() + 0.5;
        let distance = lines.iter().map(|line| distance_to_segment(point, *line)).fold(f32::MAX, f32::min);
        let depth = step * 0.46 - distance;
        let height = ((origin.y - point.y) / (6.0 * step)).clamp(0.0, 1.0);
        let gold = vec3(232.0, 140.0, 40.0).lerp(vec3(255.0, 238.0, 150.0), height);
        let color = Vec3::new(70.0, 36.0, 20.0).lerp(gold, (depth + 0.5).clamp(0.0, 1.0));
        let coverage = (depth + 2.0).clamp(0.0, 1.0);
        if coverage > 0.0
            && let Some(pixel) = sheet.get_pixel_mut_checked(at.x as u32, at.y as u32)
        {
            *pixel = Rgba(color.extend(coverage * 255.0).to_array().map(|channel| channel.round() as u8));
        }
    }
}

fn distance_to_segment(point: Vec2, [start, end]: [Vec2; 2]) -> f32 {
    let along = (point - start).dot(end - start) / start.distance_squared(end).max(1e-6);
    point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
}

/// A PNG of the characters, unevenly sized and spaced, as if painted by hand.
fn sheet() -> Result<Vec<u8>, Diagnostic> {
    let mut sheet = RgbaImage::new(640, 640);
    let mut random = fastrand::Rng::with_seed(5);
    let mut bytes = std::io::Cursor::new(Vec::new());
    for (row, characters) in ROWS.iter().enumerate() {
        let room = 610.0 / characters.len() as f32;
        for (column, character) in characters.chars().enumerate() {
            let step = if character.is_uppercase() { 7.0 + random.f32() * 1.2 } else { 6.2 + random.f32() * 0.4 };
            let origin = vec2(
                18.0 + column as f32 * room + random.f32() * (room - 44.0),
                72.0 + row as f32 * 88.0 + random.f32() * 13.0,
            );
            paint(&mut sheet, character, origin, step);
        }
    }
    sheet.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| Diagnostic::error(PAINTED, error))?;
    Ok(bytes.into_inner())
}

pub fn write_all(catalog: &mut Catalog) -> Result<(), Diagnostic> {
    write_painted(catalog)?;
    write_baked(catalog)
}

fn write_painted(catalog: &mut Catalog) -> Result<(), Diagnostic> {
    let bytes = sheet()?;
    let image = Image::decode(&bytes).map_err(|cause| Diagnostic::error(PAINTED, cause))?;
    let mut data = FontData { name: "Painted".into(), ..FontData::default() };
    data.font.pages.push(Page { image: crate::write(catalog, "fonts/painted.png", &bytes)?.into(), ..Page::default() });
    slice::slice(&image, &Slicing { characters: ROWS.concat(), adds_space: true, ..Slicing::default() })
        .apply(&mut data, 0);
    let pairs = kern::suggest(&data, &[Some(&slice::Ink::of(&image.to_srgb()))]);
    data.pairs = pairs.into_iter().filter(|pair| pair.amount <= -6.0).map(Kerning::with_id).collect();
    crate::save(catalog, PAINTED, data.to_document())
}

fn write_baked(catalog: &mut Catalog) -> Result<(), Diagnostic> {
    let typeface = crate::write(catalog, "fonts/rounded.ttf", &fixtures::typeface())?.into();
    let settings =
        Bake { typeface, size: 42.0, mode: BakeMode::Msdf { range: 4.0 }, presets: Presets::Ascii, ..Bake::default() };
    let mut document = OpenDocument::untitled(FontData::default().to_document());
    let index = Index::default();
    bake::bake(&settings, catalog, BAKED.as_ref())?
        .apply(&mut document, &index)
        .map_err(|refusal| Diagnostic::error(BAKED, refusal))?;
    let mut data = FontData::of(&document);
    let page = document.generated.of(&data.font.pages[0], &index).cloned().unwrap_or_default();
    data.font.pages[0].image = crate::write(catalog, "fonts/rounded_0.png", &page)?.into();
    let mut document = data.to_document();
    document.replace(data.id, document.record(data.id).map(|record| record.with_component(&settings)));
    crate::save(catalog, BAKED, document)
}
