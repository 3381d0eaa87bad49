//! Outlines, glows and shadows of a distance-field font. Each is the text's own rectangles, drawn again behind it.
//!
//! So no letter's outline covers its neighbour, and joined letters have one outline.

use glam::Vec2;

use super::{Field, Font, Text, Underlay};
use crate::material::DistanceEdge;

impl Underlay {
    /// The most that one font draws.
    pub const MAX_COUNT: usize = 256;

    /// The least range of a field that holds it.
    pub fn range(&self) -> f32 {
        2.0 * (self.width + DistanceEdge::RIM)
    }

    /// How to read a field for it. One that the field cannot hold is made narrower.
    pub fn edge(&self, field: Field) -> DistanceEdge {
        let room = (field.range().unwrap_or(0.0) / 2.0 - DistanceEdge::RIM).max(0.0);
        let width = self.width.max(0.0);
        let share = if width > room { room / width } else { 1.0 };
        let softness = self.softness.max(0.0) * share;
        DistanceEdge {
            outset: width.min(room) - softness / 2.0,
            softness,
            is_hollow: self.offset == Vec2::ZERO,
            is_in_alpha: matches!(field, Field::Mtsdf { .. }),
        }
    }
}

impl Font {
    /// What lies behind a text, from back to front: the font's own underlays, and the text's glow and outline.
    pub fn underlays_of(&self, text: &Text) -> Vec<Underlay> {
        if self.field.range().is_none() {
            return Vec::new();
        }
        let own = self.underlays.iter().take(Underlay::MAX_COUNT).cloned();
        own.chain(self.asked_for_by(text)).filter(|underlay| underlay.color.w > 0.0).collect()
    }

    /// Whether glyphs of a style have an underlay. The plain style is 0, and those of [`Self::styles`] follow.
    pub fn has_underlay(&self, style: usize, underlay: &Underlay) -> bool {
        let named = style.checked_sub(1).and_then(|index| self.styles.get(index));
        underlay.style.as_ref().is_none_or(|wanted| wanted == named.map_or("", |style| style.name.as_str()))
    }

    fn asked_for_by(&self, text: &Text) -> Vec<Underlay> {
        let glow = text.glow.map(|glow| (glow.width, glow.softness, glow.color));
        let outline = text.outline.map(|outline| (outline.width, outline.softness, outline.color));
        let mut underlays = Vec::new();
        for (ems, softness, color) in glow.into_iter().chain(outline) {
            let width = ems * self.size;
            if width > 0.0 {
                let softness = width * softness.clamp(0.0, 1.0);
                underlays.push(Underlay { color, width, softness, ..Underlay::default() });
            }
        }
        underlays
    }

    /// Why it cannot draw the outline or the glow of a text as they are set, if it cannot.
    #[doc(hidden)]
    pub fn fault_with(&self, text: &Text) -> Option<String> {
        let needed = self.asked_for_by(text).iter().map(Underlay::range).reduce(f32::max)?;
        match self.field.range() {
            None => Some("a text's outline and glow need a distance field; bake the font as MTSDF".to_owned()),
            Some(range) if needed > range + 0.01 => Some(format!(
                "a text's outline or glow is drawn too narrow, as the font's range is {range} px; bake it with {} px",
                (needed - 0.01).ceil()
            )),
            Some(_) => None,
        }
    }
}
