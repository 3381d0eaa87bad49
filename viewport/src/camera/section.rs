//! The level plane above which a view shows nothing.

use engine_core::Bounds;

/// The cut is this many metres under the height asked for, so that a surface at that very height goes.
const CLEARANCE: f32 = 0.001;
/// A slab is at most this many metres thick.
const MAX_SLAB_THICKNESS: f32 = 0.5;
/// A slab is at least this many metres wide, both ways.
const MIN_SLAB_WIDTH: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// The world Y that was asked for.
    pub height: f32,
    /// The world Y at which triangles are cut.
    pub cut: f32,
}

impl Section {
    /// `None` if the height is not a finite number.
    pub fn at(height: f32) -> Option<Self> {
        // Far from the origin, rounding alone is more than the clearance.
        let clearance = CLEARANCE.max(height.abs() * 1e-6);
        height.is_finite().then_some(Self { height, cut: height - clearance })
    }

    /// Whether nothing is left of an object with this box. A slab, such as an upper floor, goes whole once the cut
    /// reaches it: its cap would hide the room below.
    pub fn removes(self, bounds: &Bounds) -> bool {
        let size = bounds.size();
        let is_slab = size.y <= MAX_SLAB_THICKNESS + CLEARANCE && size.x.min(size.z) >= MIN_SLAB_WIDTH;
        bounds.min.y >= self.cut || (is_slab && self.reaches(bounds))
    }

    /// Whether any of a box is cut off.
    pub fn reaches(self, bounds: &Bounds) -> bool {
        bounds.max.y > self.cut
    }
}
