//! One glyph's pixels, with its outline, shadow and padding.

use engine_core::font::{Area, Bake, BakeMode, srgb_of};
use engine_core::image::{Image, ImageUse};
use glam::{IVec2, Vec2, Vec4, ivec2, vec2};
use image::imageops;
use image::{GrayImage, Rgba, RgbaImage};
use zeno::PathBuilder;

use super::field::Distances;
use super::shape::Shape;

/// From the pen on the baseline to the picture's corner, and the picture.
pub type Painted = (Vec2, RgbaImage);

/// How much of an icon stands above the baseline.
const ICON_ASCENT: f32 = 0.85;

pub fn range_of(settings: &Bake) -> Option<f32> {
    if let BakeMode::Sdf { range } | BakeMode::Msdf { range } = settings.mode {
        Some(range.clamp(0.5, 64.0))
    } else {
        None
    }
}

/// What lies between the glyphs. Its colour shows in their filtered edges.
pub fn ground(settings: &Bake) -> Rgba<u8> {
    let edge = settings
        .shadow
        .map(|it| it.color)
        .or(settings.outline.map(|it| it.color))
        .filter(|_| range_of(settings).is_none());
    let [r, g, b] = edge.map_or([255; 3], |color| srgb_of(color.truncate()));
    Rgba(if let BakeMode::Msdf { .. } = settings.mode { [0, 0, 0, 255] } else { [r, g, b, 0] })
}

fn coverage(shape: &Shape, size: IVec2) -> Vec<u8> {
    let mut path = Vec::<zeno::Command>::new();
    for (first, rest) in shape.0.iter().filter_map(|contour| contour.split_first()) {
        path.move_to(first.to_array());
        rest.iter().for_each(|point| _ = path.line_to(point.to_array()));
        path.close();
    }
    zeno::Mask::new(&path).size(size.x as u32, size.y as u32).render().0
}

/// `None` if it is larger than a page.
pub fn glyph(shape: Shape, settings: &Bake) -> Option<Painted> {
    let Some(ink) = shape.area().filter(|ink| !ink.is_empty()) else { return Some(Painted::default()) };
    let (outline, shadow) = (
        settings.outline.map_or(0.0, |it| it.width.clamp(0.0, 32.0)),
        settings.shadow.map(|it| {
            (it.offset.clamp(Vec2::splat(-32.0), Vec2::splat(32.0)).round(), it.blur.clamp(0.0, 16.0), it.color)
        }),
    );
    let spread = shadow.map_or(0.0, |(offset, blur, _)| offset.abs().max_element() + blur * 3.0);
    let area = ink.grown(range_of(settings).map_or(outline + spread + 1.0, |range| range / 2.0).ceil() as i32);
    let size = Some(area.size()).filter(|_| ink.size().max_element() <= settings.page_size.min(8192).into())?;
    let mut shape = shape.united();
    shape.shift(-area.min.as_vec2());
    let mut picture = RgbaImage::new(size.x as u32, size.y as u32);
    if let Some(range) = range_of(settings) {
        let (mut distances, is_msdf) =
            (Distances::of(&shape, size, range / 2.0 + 1.5), matches!(settings.mode, BakeMode::Msdf { .. }));
        if is_msdf {
            distances.remove_specks(&shape, range / 2.0);
        }
        for (pixel, value) in picture.pixels_mut().zip(distances.values) {
            let [r, g, b, a] = ((value / range + 0.5) * 255.0).round().to_array().map(|it| it as u8);
            *pixel = Rgba(if is_msdf { [r, g, b, 255] } else { [255, 255, 255, a] });
        }
        return Some(padded(&picture, area.min, Area { min: IVec2::ZERO, max: size }, settings));
    }
    let crisp = |cover: u8| if settings.mode == BakeMode::Mono { u8::from(cover >= 112) * 255 } else { cover };
    let body: Vec<_> = coverage(&shape, size).into_iter().map(crisp).collect();
    let mut layers = vec![(body, Vec4::ONE)];
    if let Some(settings) = settings.outline.filter(|_| outline > 0.0) {
        let distances = Distances::of(&shape, size, outline + 1.0).values.into_iter();
        layers.push((distances.map(|it| crisp(((it.w + outline + 0.5) * 255.0) as u8)).collect(), settings.color));
    }
    if let Some((offset, blur, color)) = shadow {
        let (caster, mut cast) = (
            GrayImage::from_raw(picture.width(), picture.height(), layers[layers.len() - 1].0.clone())?,
            GrayImage::new(picture.width(), picture.height()),
        );
        imageops::replace(&mut cast, &caster, offset.x as i64, offset.y as i64);
        layers.push((
            if blur > 0.05 { imageops::blur(&cast, blur) } else { cast }.iter().copied().map(crisp).collect(),
            color,
        ));
    }
    let layers: Vec<_> = layers
        .into_iter()
        .map(|(cover, color)| (cover, glam::Vec3::from(srgb_of(color.truncate()).map(f32::from)).extend(1.0), color.w))
        .collect();
    for (index, pixel) in picture.pixels_mut().enumerate() {
        let sum = layers.iter().fold(Vec4::ZERO, |over, (cover, color, alpha)| {
            over + *color * (1.0 - over.w) * alpha * f32::from(cover[index]) / 255.0
        });
        *pixel = if sum.w > 0.0 {
            Rgba((sum / sum.w).with_w(sum.w * 255.0).round().to_array().map(|it| it as u8))
        } else {
            ground(settings)
        };
    }
    let inked =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| ivec2(x as i32, y as i32));
    Some(Area::around(inked).map(|kept| padded(&picture, area.min, kept, settings)).unwrap_or_default())
}

fn padded(picture: &RgbaImage, corner: IVec2, kept: Area, settings: &Bake) -> Painted {
    let area = kept.grown(settings.padding.into());
    let mut padded = RgbaImage::from_pixel(area.size().x as u32, area.size().y as u32, ground(settings));
    imageops::replace(&mut padded, picture, (-area.min.x).into(), (-area.min.y).into());
    ((corner + area.min).as_vec2(), padded)
}

/// In a distance field it keeps only its silhouette.
pub fn icon(image: &Image, width: f32, settings: &Bake) -> Option<Painted> {
    let (size, top) = (
        Some(vec2(width, settings.size.round())).filter(|it| it.max_element() <= settings.page_size.into())?,
        -(settings.size * ICON_ASCENT).round(),
    );
    let resized = |size: Vec2| image.resized(size.x as u32, size.y as u32, ImageUse::PICTURE).to_srgb();
    if range_of(settings).is_none() {
        return Some(padded(
            &resized(size),
            ivec2(0, top as i32),
            Area { min: IVec2::ZERO, max: size.as_ivec2() },
            settings,
        ));
    }
    let (fine, mut shape) = ((256.0 / size.max_element()).clamp(1.0, 4.0).floor(), Shape::default());
    for (x, y, _) in resized(size * fine).enumerate_pixels().filter(|(.., pixel)| pixel[3] >= 128) {
        shape.0.push(
            [(0, 0), (1, 0), (1, 1), (0, 1)]
                .map(|(right, down)| vec2((x + right) as f32, (y + down) as f32) / fine + vec2(0.0, top))
                .into(),
        );
    }
    glyph(shape, settings)
}
