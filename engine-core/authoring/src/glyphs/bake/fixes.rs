//! Carries what was changed by hand from one bake to the next.

use engine_core::font::BakeMode;

/// Turns a change in the pixels of the last bake into the same change at another size.
#[derive(Clone, Copy)]
pub struct Rescaling {
    ratio: f32,
    /// A 1-bit font is drawn without filtering, so it stays on whole pixels.
    is_whole: bool,
}

impl Rescaling {
    pub fn new(old_size: f32, new_size: f32, mode: BakeMode) -> Self {
        let ratio = if old_size >= 1.0 { new_size / old_size } else { 1.0 };
        Self { ratio, is_whole: mode == BakeMode::Mono }
    }

    /// Fractions are kept, or a size that is dragged in small steps would never move a fix.
    pub fn of(self, fix: f32) -> f32 {
        const ROUNDING_ERROR: f32 = 0.002;
        if self.ratio == 1.0 {
            return fix;
        }
        let scaled = fix * self.ratio;
        if self.is_whole || (scaled - scaled.round()).abs() < ROUNDING_ERROR { scaled.round() } else { scaled }
    }
}
