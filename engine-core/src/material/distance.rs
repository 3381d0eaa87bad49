//! How a surface reads a distance field that it draws behind a text.

/// Moves and softens the edge of a distance field, as an outline, a glow or a shadow does. Lengths are in the map's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DistanceEdge {
    /// How far outside the glyph it is half opaque.
    pub outset: f32,
    /// The width of the band, centred there, over which it fades.
    pub softness: f32,
    /// The glyph itself is left clear.
    pub is_hollow: bool,
    /// The distance is the map's alpha, which rounds corners, and not the median of its colours.
    pub is_in_alpha: bool,
}

impl DistanceEdge {
    /// The outermost pixels of a glyph have their centres this far inside its rectangle.
    pub(crate) const RIM: f32 = 0.5;

    /// The opacity at `distance` inside the glyph, in a field of this `range`. `pixel` is the size of a pixel that is drawn.
    ///
    /// The viewport's `surface/material.glsl` has the same steps.
    pub fn cover(self, distance: f32, range: f32, pixel: f32) -> f32 {
        // A wider fade would not end within the field, and each glyph's rectangle would show.
        let widest = (range - 2.0 * self.outset - Self::RIM).max(0.01);
        let fade = self.softness.max(pixel).min(widest);
        let mut cover = ((distance + self.outset) / fade + 0.5).clamp(0.0, 1.0);
        if self.softness > pixel {
            cover = cover * cover * (3.0 - 2.0 * cover);
        }
        if self.is_hollow {
            cover *= (1.5 - distance / pixel).clamp(0.0, 1.0);
        }
        cover
    }
}
