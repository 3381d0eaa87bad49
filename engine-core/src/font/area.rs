//! Rectangles of pixels.

use glam::IVec2;

/// A rectangle of pixels, with Y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    /// Its top left pixel.
    pub min: IVec2,
    /// Just outside its bottom right pixel.
    pub max: IVec2,
}

impl Area {
    /// From its top left corner and its size.
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        let min = IVec2::new(x, y);
        Self { min, max: min.saturating_add(IVec2::new(width, height)) }
    }

    /// Its width and height, which are never negative.
    pub fn size(self) -> IVec2 {
        self.max.saturating_sub(self.min).max(IVec2::ZERO)
    }

    /// Whether it holds no pixel.
    pub fn is_empty(self) -> bool {
        self.size().min_element() == 0
    }

    /// Whether a pixel is inside it.
    pub fn contains(self, pixel: IVec2) -> bool {
        pixel.cmpge(self.min).all() && pixel.cmplt(self.max).all()
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The pixels that are in both. It is empty if they do not overlap.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// With each side moved outwards by this many pixels.
    #[must_use]
    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min.saturating_sub(IVec2::splat(by)), max: self.max.saturating_add(IVec2::splat(by)) }
    }

    /// Its pixels, row by row.
    pub fn pixels(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The smallest rectangle that holds `pixels`, unless there are none.
    pub fn around(pixels: impl IntoIterator<Item = IVec2>) -> Option<Self> {
        pixels.into_iter().map(|pixel| Self { min: pixel, max: pixel + 1 }).reduce(Self::union)
    }
}
