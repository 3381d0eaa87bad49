//! The looks that come with Quintet.

use engine_core::Reflect;
use engine_core::font::{EffectKind, GlyphEffect, GradientSpan, color_of};
use engine_core::image::{ColorStop, Gradient};
use glam::{Vec2, Vec4, vec2};

/// A stack of effects that is kept for other fonts.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Preset {
    /// That of its file, if it has one.
    #[reflect(skip)]
    pub name: String,
    /// From the front.
    pub effects: Vec<GlyphEffect>,
}

pub fn built_in() -> Vec<Preset> {
    let all = [
        ("Plain", Vec::new()),
        ("Subtitle", vec![outline(4.0, 0x000000), shadow(vec2(0.0, 4.0), 10.0, 0x000000, 0.6)]),
        ("Gold", gold()),
        ("Chrome", chrome()),
        ("Neon", neon()),
        ("Comic", comic()),
        ("Engraved", engraved()),
        ("Candy", candy()),
        ("Fire", fire()),
        ("Ice", ice()),
    ];
    let preset = |(name, kinds): (&str, Vec<EffectKind>)| Preset {
        name: name.into(),
        effects: kinds.into_iter().map(GlyphEffect::from).collect(),
    };
    all.into_iter().map(preset).collect()
}

fn gold() -> Vec<EffectKind> {
    vec![
        bevel(4.0, 1.2, color(0xfffbe0, 0.9), color(0x6b3300, 0.75)),
        gradient(&[(0.0, 0xfff1a8), (0.45, 0xf7c531), (0.6, 0xd98e12), (1.0, 0xffd95e)]),
        outline(2.5, 0x4a2503),
        shadow(vec2(2.0, 5.0), 8.0, 0x000000, 0.65),
    ]
}

fn chrome() -> Vec<EffectKind> {
    vec![
        bevel(2.5, 1.5, color(0xffffff, 1.0), color(0x101828, 0.6)),
        gradient(&[(0.0, 0x4f8fe0), (0.5, 0xf4faff), (0.54, 0x3a2f3a), (0.78, 0xb0856a), (1.0, 0xfff0dc)]),
        outline(2.0, 0x0c1020),
        outline(1.5, 0xb9c8de),
        shadow(vec2(0.0, 5.0), 8.0, 0x000000, 0.6),
    ]
}

fn neon() -> Vec<EffectKind> {
    vec![
        inner_glow(3.0, Vec2::ZERO, color(0xff6ad5, 0.9)),
        EffectKind::Fill { color: color(0xfff5fd, 1.0) },
        glow(7.0, 2.2, color(0xff2bc2, 1.0)),
        glow(32.0, 2.2, color(0xb01cff, 0.8)),
    ]
}

fn comic() -> Vec<EffectKind> {
    vec![
        gradient(&[(0.15, 0xfff23d), (1.0, 0xff7a14)]),
        outline(4.5, 0x16101c),
        EffectKind::Extrusion { offset: vec2(5.0, 7.0), color: color(0x16101c, 1.0) },
        outline(3.0, 0xffffff),
    ]
}

fn engraved() -> Vec<EffectKind> {
    vec![
        inner_glow(3.0, vec2(1.0, 2.0), color(0x1c1610, 0.45)),
        bevel(6.0, -1.0, color(0xfffaf0, 0.9), color(0x1c1610, 0.55)),
        EffectKind::Fill { color: color(0xc2b8a3, 1.0) },
        shadow(vec2(1.0, 2.0), 1.0, 0xfff8ea, 0.7),
        shadow(vec2(-0.5, -1.5), 1.0, 0x000000, 0.6),
    ]
}

fn candy() -> Vec<EffectKind> {
    vec![
        bevel(7.0, 1.0, color(0xffffff, 0.85), color(0xa3104f, 0.55)),
        gradient(&[(0.0, 0xff9ccb), (1.0, 0xf5327f)]),
        outline(4.0, 0xffffff),
        outline(2.5, 0x8a1450),
        shadow(vec2(0.0, 5.0), 6.0, 0x2a0016, 0.55),
    ]
}

fn fire() -> Vec<EffectKind> {
    vec![
        gradient(&[(0.0, 0xe8330c), (0.5, 0xffa412), (1.0, 0xfff7b0)]),
        outline(2.0, 0x4d0a00),
        glow(8.0, 1.8, color(0xff6a00, 0.9)),
        shadow(vec2(0.0, -8.0), 24.0, 0xff2400, 1.0),
    ]
}

fn ice() -> Vec<EffectKind> {
    vec![
        bevel(8.0, 1.6, color(0xffffff, 0.95), color(0x1763b8, 0.55)),
        gradient(&[(0.0, 0xf2fdff), (1.0, 0x6cc8f5)]),
        outline(2.0, 0x0f3f7a),
        glow(16.0, 1.5, color(0x6fd6ff, 0.7)),
    ]
}

/// From sRGB, written as `0xRRGGBB`.
fn color(hex: u32, alpha: f32) -> Vec4 {
    let [_, red, green, blue] = hex.to_be_bytes();
    color_of([red, green, blue]).extend(alpha)
}

fn gradient(stops: &[(f32, u32)]) -> EffectKind {
    let stops = stops.iter().map(|(at, hex)| ColorStop { at: *at, color: color(*hex, 1.0) });
    EffectKind::Gradient { colors: Gradient(stops.collect()), angle: 0.0, span: GradientSpan::Capitals }
}

fn bevel(width: f32, depth: f32, highlight: Vec4, shade: Vec4) -> EffectKind {
    EffectKind::Bevel { width, depth, light: 120.0, highlight, shade }
}

fn inner_glow(size: f32, offset: Vec2, color: Vec4) -> EffectKind {
    EffectKind::InnerGlow { size, offset, color }
}

fn outline(width: f32, hex: u32) -> EffectKind {
    EffectKind::Outline { width, color: color(hex, 1.0) }
}

fn glow(size: f32, strength: f32, color: Vec4) -> EffectKind {
    EffectKind::Glow { size, strength, color }
}

fn shadow(offset: Vec2, blur: f32, hex: u32, alpha: f32) -> EffectKind {
    EffectKind::Shadow { offset, blur, color: color(hex, alpha) }
}
