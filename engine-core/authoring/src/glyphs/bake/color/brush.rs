//! COLR's brushes and blend modes, as the rasteriser takes them.

use skrifa::color::{Brush, Color, ColorStop, CompositeMode, Extend};
use skrifa::raw::types::Point;
use vello_cpu::PaintType;
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{self, Affine};
use vello_cpu::peniko::{self, BlendMode, Compose, Gradient, Mix};

/// The paint, and the transform from its space to that of the brush.
pub fn paint_of(brush: &Brush, palette: &[Color]) -> (PaintType, Affine) {
    let point = |point: Point<f32>| kurbo::Point::new(point.x.into(), point.y.into());
    let colored = |gradient: Gradient, stops: &[ColorStop], extend: Extend| {
        let stop = |stop: &ColorStop| (stop.offset.clamp(0.0, 1.0), color(palette, stop.palette_index, stop.alpha));
        let stops: Vec<_> = stops.iter().map(stop).collect();
        PaintType::from(gradient.with_stops(stops.as_slice()).with_extend(extend_of(extend)))
    };
    match *brush {
        Brush::Solid { palette_index, alpha } => (color(palette, palette_index, alpha).into(), Affine::IDENTITY),
        Brush::LinearGradient { p0, p1, color_stops, extend } => {
            (colored(Gradient::new_linear(point(p0), point(p1)), color_stops, extend), Affine::IDENTITY)
        }
        Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
            let gradient = Gradient::new_two_point_radial(point(c0), r0.max(0.0), point(c1), r1.max(0.0));
            (colored(gradient, color_stops, extend), Affine::IDENTITY)
        }
        Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
            // These angles run clockwise, so the gradient is laid out with Y down.
            let end_angle = end_angle.max(start_angle + 0.01);
            let gradient = Gradient::new_sweep(kurbo::Point::ZERO, start_angle.to_radians(), end_angle.to_radians());
            (colored(gradient, color_stops, extend), Affine::translate(point(c0).to_vec2()) * Affine::FLIP_Y)
        }
    }
}

/// An index beyond the palette stands for the text's own colour, which is baked as white.
fn color(palette: &[Color], index: u16, alpha: f32) -> AlphaColor<Srgb> {
    let entry = palette.get(usize::from(index));
    let color = entry.map_or(AlphaColor::WHITE, |it| AlphaColor::from_rgba8(it.red, it.green, it.blue, it.alpha));
    color.multiply_alpha(alpha.clamp(0.0, 1.0))
}

fn extend_of(extend: Extend) -> peniko::Extend {
    match extend {
        Extend::Repeat => peniko::Extend::Repeat,
        Extend::Reflect => peniko::Extend::Reflect,
        _ => peniko::Extend::Pad,
    }
}

pub fn blend_of(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Clear => Compose::Clear.into(),
        CompositeMode::Src => Compose::Copy.into(),
        CompositeMode::Dest => Compose::Dest.into(),
        CompositeMode::DestOver => Compose::DestOver.into(),
        CompositeMode::SrcIn => Compose::SrcIn.into(),
        CompositeMode::DestIn => Compose::DestIn.into(),
        CompositeMode::SrcOut => Compose::SrcOut.into(),
        CompositeMode::DestOut => Compose::DestOut.into(),
        CompositeMode::SrcAtop => Compose::SrcAtop.into(),
        CompositeMode::DestAtop => Compose::DestAtop.into(),
        CompositeMode::Xor => Compose::Xor.into(),
        CompositeMode::Plus => Compose::Plus.into(),
        CompositeMode::Screen => Mix::Screen.into(),
        CompositeMode::Overlay => Mix::Overlay.into(),
        CompositeMode::Darken => Mix::Darken.into(),
        CompositeMode::Lighten => Mix::Lighten.into(),
        CompositeMode::ColorDodge => Mix::ColorDodge.into(),
        CompositeMode::ColorBurn => Mix::ColorBurn.into(),
        CompositeMode::HardLight => Mix::HardLight.into(),
        CompositeMode::SoftLight => Mix::SoftLight.into(),
        CompositeMode::Difference => Mix::Difference.into(),
        CompositeMode::Exclusion => Mix::Exclusion.into(),
        CompositeMode::Multiply => Mix::Multiply.into(),
        CompositeMode::HslHue => Mix::Hue.into(),
        CompositeMode::HslSaturation => Mix::Saturation.into(),
        CompositeMode::HslColor => Mix::Color.into(),
        CompositeMode::HslLuminosity => Mix::Luminosity.into(),
        _ => Compose::SrcOver.into(),
    }
}
