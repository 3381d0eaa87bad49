//! What each kind of pixels can hold of a stack of effects.

use engine_core::Reflect;
use engine_core::assets::AssetRef;
use engine_core::font::{Bake, BakeMode, EffectKind, GlyphEffect};
use glam::Vec2;

/// What the window calls it.
pub fn label(kind: &EffectKind) -> String {
    let value = kind.to_value();
    let schema = EffectKind::schema();
    let variant = value.as_variant().and_then(|(name, _)| schema.variant(name));
    variant.map(|variant| variant.about.label.to_string()).unwrap_or_default()
}

/// Why a font that is baked in `mode` cannot have this effect, if it cannot.
pub fn why_unusable(kind: &EffectKind, mode: BakeMode) -> Option<&'static str> {
    let is_field = mode.range().is_some();
    match kind {
        _ if is_field && kind.is_on_letter() => Some("a distance field holds no colours inside a letter"),
        EffectKind::Extrusion { .. } if is_field => Some("a distance field can only be grown evenly or moved"),
        EffectKind::Glow { .. } if mode == BakeMode::Mono => Some("1-bit pixels cannot fade"),
        _ => None,
    }
}

/// Those of a font and of its styles that are switched on.
fn enabled(settings: &Bake) -> impl Iterator<Item = &GlyphEffect> {
    let of_styles = settings.styles.iter().flat_map(|style| style.effects.iter().flatten());
    settings.effects.iter().chain(of_styles).filter(|effect| effect.enabled)
}

/// One message for each kind of effect that is switched on and will not be baked.
pub fn left_out(settings: &Bake) -> Vec<String> {
    let mut messages = Vec::new();
    for effect in enabled(settings) {
        if let Some(reason) = why_unusable(&effect.kind, settings.mode) {
            let name = label(&effect.kind).to_lowercase();
            messages
                .push(format!("its {name} effect is left out, as {reason}; bake it antialiased, or switch that off"));
        }
    }
    messages.sort();
    messages.dedup();
    messages
}

/// The images that a font fills letters with.
pub fn textures(settings: &Bake) -> Vec<AssetRef> {
    let mut images = Vec::new();
    for effect in enabled(settings) {
        if let EffectKind::Texture { image, .. } = &effect.kind
            && image.is_set()
        {
            images.push(image.clone());
        }
    }
    images
}

/// The effects that are baked in `mode`, with their lengths within their limits and in pixels.
pub fn in_pixels(effects: &[GlyphEffect], mode: BakeMode, em: f32) -> Vec<EffectKind> {
    let scale = |length: &mut f32, limit: f32| *length = length.clamp(0.0, limit) * em / 100.0;
    let scale_offset = |offset: &mut Vec2| *offset = offset.clamp(Vec2::splat(-25.0), Vec2::splat(25.0)) * em / 100.0;
    let usable = effects.iter().filter(|effect| effect.enabled && why_unusable(&effect.kind, mode).is_none());
    let mut kinds: Vec<_> = usable.map(|effect| effect.kind.clone()).collect();
    for kind in &mut kinds {
        match kind {
            EffectKind::Texture { height, .. } => scale(height, 400.0),
            EffectKind::Bevel { width, .. } | EffectKind::Outline { width, .. } => scale(width, 25.0),
            EffectKind::Extrusion { offset, .. } => scale_offset(offset),
            EffectKind::Glow { size, .. } => scale(size, 50.0),
            EffectKind::InnerGlow { size, offset, .. } => {
                scale(size, 25.0);
                scale_offset(offset);
            }
            EffectKind::Shadow { offset, blur, .. } => {
                scale(blur, 50.0);
                scale_offset(offset);
            }
            EffectKind::Fill { .. } | EffectKind::Gradient { .. } | EffectKind::Nothing => {}
        }
    }
    kinds
}
