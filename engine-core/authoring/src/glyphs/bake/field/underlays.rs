//! A distance field holds only the letters. Its outlines, glows and shadows are noted in the font, and drawn with the text.

use engine_core::font::{Bake, BakeMode, EffectKind, GlyphEffect, Underlay};
use glam::{Vec2, Vec4};

/// The most that a field's range can be.
const MAX_RANGE: f32 = 64.0;
/// Added to the range that an underlay needs, so that its edge is smooth in small text too.
const SPARE_RANGE: f32 = 2.0;
/// A Gaussian blur fades over about this many times its deviation.
pub const FADE_OF_A_BLUR: f32 = 4.0;

/// Those of all of a font's styles, each from back to front. A bitmap has none.
pub fn underlays(settings: &Bake) -> Vec<Underlay> {
    if settings.mode.range().is_none() {
        return Vec::new();
    }
    let mut all = of_style(settings);
    if settings.styles.is_empty() {
        return all;
    }
    for underlay in &mut all {
        underlay.style = Some(String::new());
    }
    for style in settings.styles.iter().filter(|style| !style.name.is_empty()) {
        let own = of_style(&settings.in_style(style)).into_iter();
        all.extend(own.map(|underlay| Underlay { style: Some(style.name.clone()), ..underlay }));
    }
    all
}

/// The mode that a font is baked in: the one that is set, with a range that holds its underlays.
pub fn widened_mode(settings: &Bake) -> BakeMode {
    let needed = underlays(settings).iter().map(|underlay| underlay.range() + SPARE_RANGE).fold(0.0, f32::max);
    let mut mode = settings.mode;
    if let BakeMode::Sdf { range } | BakeMode::Msdf { range } | BakeMode::Mtsdf { range } = &mut mode {
        *range = range.max(needed.ceil().min(MAX_RANGE));
    }
    mode
}

fn of_style(settings: &Bake) -> Vec<Underlay> {
    let percent = settings.size / 100.0;
    let mut stack = Stack::default();
    if let Some(outline) = settings.outline {
        stack.add_outline(outline.width, outline.color);
    }
    for effect in settings.effects.iter().take(GlyphEffect::MAX_COUNT).filter(|effect| effect.enabled) {
        match effect.kind {
            EffectKind::Outline { width, color } => stack.add_outline(width * percent, color),
            EffectKind::Glow { size, strength, color } => stack.add_glow(size * percent, strength, color),
            EffectKind::Shadow { offset, blur, color } => stack.add_shadow(offset * percent, blur * percent, color),
            _ => {}
        }
    }
    if let Some(shadow) = settings.shadow {
        stack.add_shadow(shadow.offset, shadow.blur * FADE_OF_A_BLUR, shadow.color);
    }
    stack.underlays.reverse();
    stack.underlays
}

/// Underlays from front to back. Each lies around the outlines before it.
#[derive(Default)]
struct Stack {
    underlays: Vec<Underlay>,
    outlined: f32,
}

impl Stack {
    fn add_outline(&mut self, width: f32, color: Vec4) {
        if width > 0.0 {
            self.outlined += width;
            self.underlays.push(Underlay { color, width: self.outlined, ..Underlay::default() });
        }
    }

    /// At a strength of 1 it is half opaque where it starts, and at 2 or more it is opaque there.
    fn add_glow(&mut self, size: f32, strength: f32, color: Vec4) {
        if size > 0.0 && strength > 0.0 {
            let softness = size * 2.0 / strength.max(1.0);
            let color = color.with_w(color.w * strength.min(1.0));
            self.underlays.push(Underlay { color, width: self.outlined + size, softness, ..Underlay::default() });
        }
    }

    fn add_shadow(&mut self, offset: Vec2, fade: f32, color: Vec4) {
        let softness = fade.max(0.0);
        self.underlays.push(Underlay { style: None, color, width: self.outlined + softness / 2.0, softness, offset });
    }
}
