use glam::IVec2;

/// A rectangle of pixels. `max` is just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        let min = IVec2::new(x, y);
        Self { min, max: min.saturating_add(IVec2::new(width, height)) }
    }

    pub fn size(self) -> IVec2 {
        self.max.saturating_sub(self.min).max(IVec2::ZERO)
    }

    pub fn is_empty(self) -> bool {
        self.size().min_element() == 0
    }

    pub fn contains(self, pixel: IVec2) -> bool {
        pixel.cmpge(self.min).all() && pixel.cmplt(self.max).all()
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[must_use]
    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min.saturating_sub(IVec2::splat(by)), max: self.max.saturating_add(IVec2::splat(by)) }
    }

    /// Row by row.
    pub fn pixels(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The least that holds `pixels`.
    pub fn around(pixels: impl IntoIterator<Item = IVec2>) -> Option<Self> {
        pixels.into_iter().map(|pixel| Self { min: pixel, max: pixel + 1 }).reduce(Self::union)
    }
}
