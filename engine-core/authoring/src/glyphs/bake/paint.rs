//! One glyph's pixels, with its outline, shadow and padding.

use engine_core::font::{Area, Bake, BakeMode, srgb_of};
use engine_core::image::{Image, ImageUse};
use glam::{IVec2, Vec2, Vec4, ivec2, vec2};
use image::imageops;
use image::{GrayImage, Rgba, RgbaImage};
use zeno::PathBuilder;

use super::field::{self, Distances};
use super::shape::Shape;

/// From the pen on the baseline to the picture's corner, and the picture.
pub type Painted = (Vec2, RgbaImage);

/// How much of an icon stands above the baseline.
const ICON_ASCENT: f32 = 0.85;
/// Bytes that differ by no more than this are of one colour.
const SAME_COLOR: u8 = 8;

pub fn range_of(settings: &Bake) -> Option<f32> {
    settings.mode.range().map(|range| range.clamp(0.5, 64.0))
}

/// What lies between the glyphs. Its colour shows in their filtered edges.
pub fn ground(settings: &Bake) -> Rgba<u8> {
    if range_of(settings).is_some() {
        return field::ground(settings.mode);
    }
    let shadow = settings.shadow.map(|shadow| shadow.color);
    let outline = settings.outline.map(|outline| outline.color);
    let [r, g, b] = shadow.or(outline).map_or([255; 3], |color| srgb_of(color.truncate()));
    Rgba([r, g, b, 0])
}

pub fn coverage(shape: &Shape, size: IVec2) -> Vec<u8> {
    let mut path = Vec::<zeno::Command>::new();
    for (first, rest) in shape.0.iter().filter_map(|contour| contour.split_first()) {
        path.move_to(first.to_array());
        for point in rest {
            path.line_to(point.to_array());
        }
        path.close();
    }
    zeno::Mask::new(&path).size(size.x as u32, size.y as u32).render().0
}

/// `None` if it is larger than a page.
pub fn glyph(shape: Shape, settings: &Bake) -> Option<Painted> {
    let Some(ink) = shape.area().filter(|ink| !ink.is_empty()) else { return Some(Painted::default()) };
    if ink.size().max_element() > settings.page_size.min(8192).into() {
        return None;
    }
    let spread = shadow_of(settings).map_or(0.0, |shadow| shadow.offset.abs().max_element() + shadow.blur * 3.0);
    let margin = range_of(settings).map_or(outline_width(settings) + spread + 1.0, |range| range / 2.0);
    let area = ink.grown(margin.ceil() as i32);
    let size = area.size();
    let mut shape = shape.united();
    shape.shift(-area.min.as_vec2());
    if let Some(range) = range_of(settings) {
        let picture = field::picture(&shape, size, range, settings.mode);
        if settings.padding == 0 {
            return Some((area.min.as_vec2(), picture));
        }
        return Some(padded(&picture, area.min, Area { min: IVec2::ZERO, max: size }, settings));
    }
    let picture = composited(layers(&shape, size, settings)?, size, settings);
    let inked =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| ivec2(x as i32, y as i32));
    Some(Area::around(inked).map(|kept| padded(&picture, area.min, kept, settings)).unwrap_or_default())
}

fn outline_width(settings: &Bake) -> f32 {
    settings.outline.map_or(0.0, |outline| outline.width.clamp(0.0, 32.0))
}

/// A shadow's settings, within their limits.
struct Shadow {
    offset: Vec2,
    blur: f32,
    color: Vec4,
}

fn shadow_of(settings: &Bake) -> Option<Shadow> {
    let given = settings.shadow?;
    let offset = given.offset.clamp(Vec2::splat(-32.0), Vec2::splat(32.0)).round();
    Some(Shadow { offset, blur: given.blur.clamp(0.0, 16.0), color: given.color })
}

/// How much of each pixel is covered, and in which colour.
type Layer = (Vec<u8>, Vec4);

/// From the front: the body, its outline and its shadow.
fn layers(shape: &Shape, size: IVec2, settings: &Bake) -> Option<Vec<Layer>> {
    let crisp = |cover: u8| if settings.mode == BakeMode::Mono { u8::from(cover >= 112) * 255 } else { cover };
    let body: Vec<_> = coverage(shape, size).into_iter().map(crisp).collect();
    let mut layers = vec![(body, Vec4::ONE)];
    let width = outline_width(settings);
    if width > 0.0
        && let Some(outline) = settings.outline
    {
        let distances = Distances::of(shape, size, width + 1.0).values.into_iter();
        let cover = distances.map(|distance| crisp(((distance.w + width + 0.5) * 255.0) as u8));
        layers.push((cover.collect(), outline.color));
    }
    if let Some(Shadow { offset, blur, color }) = shadow_of(settings) {
        let caster = GrayImage::from_raw(size.x as u32, size.y as u32, layers[layers.len() - 1].0.clone())?;
        let mut cast = GrayImage::new(size.x as u32, size.y as u32);
        imageops::replace(&mut cast, &caster, offset.x as i64, offset.y as i64);
        if blur > 0.05 {
            cast = imageops::blur(&cast, blur);
        }
        layers.push((cast.iter().copied().map(crisp).collect(), color));
    }
    Some(layers)
}

fn composited(layers: Vec<Layer>, size: IVec2, settings: &Bake) -> RgbaImage {
    let opaque = |color: Vec4| glam::Vec3::from(srgb_of(color.truncate()).map(f32::from)).extend(1.0);
    let layers: Vec<_> = layers.into_iter().map(|(cover, color)| (cover, opaque(color), color.w)).collect();
    let mut picture = RgbaImage::new(size.x as u32, size.y as u32);
    for (index, pixel) in picture.pixels_mut().enumerate() {
        let mut sum = Vec4::ZERO;
        for (cover, color, alpha) in &layers {
            sum += *color * (1.0 - sum.w) * alpha * f32::from(cover[index]) / 255.0;
        }
        *pixel = if sum.w > 0.0 {
            Rgba((sum / sum.w).with_w(sum.w * 255.0).round().to_array().map(|channel| channel as u8))
        } else {
            ground(settings)
        };
    }
    picture
}

fn padded(picture: &RgbaImage, corner: IVec2, kept: Area, settings: &Bake) -> Painted {
    let area = kept.grown(settings.padding.into());
    let mut padded = RgbaImage::from_pixel(area.size().x as u32, area.size().y as u32, ground(settings));
    imageops::replace(&mut padded, picture, (-area.min.x).into(), (-area.min.y).into());
    ((corner + area.min).as_vec2(), padded)
}

/// Whether all that shows of an icon has one colour, so that a distance field can hold it.
pub fn is_silhouette(image: &Image) -> bool {
    let pixels = image.to_srgb();
    let mut solid = pixels.pixels().filter(|pixel| pixel[3] >= 128);
    let Some(first) = solid.next() else { return true };
    solid.all(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(first[channel]) <= SAME_COLOR))
}

/// In a distance field it keeps only its silhouette.
pub fn icon(image: &Image, width: f32, settings: &Bake) -> Option<Painted> {
    let size = vec2(width, settings.size.round());
    if size.max_element() > settings.page_size.into() {
        return None;
    }
    let top = -(settings.size * ICON_ASCENT).round();
    let resized = |size: Vec2| image.resized(size.x as u32, size.y as u32, ImageUse::PICTURE).to_srgb();
    if range_of(settings).is_none() {
        return Some(padded(
            &resized(size),
            ivec2(0, top as i32),
            Area { min: IVec2::ZERO, max: size.as_ivec2() },
            settings,
        ));
    }
    // The silhouette is traced at up to four times the size, with a square for each pixel.
    let fine = (256.0 / size.max_element()).clamp(1.0, 4.0).floor();
    let mut shape = Shape::default();
    for (x, y, _) in resized(size * fine).enumerate_pixels().filter(|(.., pixel)| pixel[3] >= 128) {
        shape.0.push(
            [(0, 0), (1, 0), (1, 1), (0, 1)]
                .map(|(right, down)| vec2((x + right) as f32, (y + down) as f32) / fine + vec2(0.0, top))
                .into(),
        );
    }
    glyph(shape, settings)
}
