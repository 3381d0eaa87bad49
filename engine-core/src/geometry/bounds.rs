//! Axis-aligned bounding boxes.

use glam::{Affine3A, Vec3, Vec3A};

/// An axis-aligned box. The default is empty, and grows as things are added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The corner with the highest coordinates.
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY }
    }
}

impl Bounds {
    /// The box that reaches `half_size` from `center` along each axis.
    pub fn around(center: Vec3, half_size: Vec3) -> Self {
        Self { min: center - half_size, max: center + half_size }
    }

    /// Whether it holds no point. A box of no size holds one, and so is not empty.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The point halfway between its corners. It means nothing for an empty box.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Its length along each axis. It means nothing for an empty box.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The radius of the sphere through its corners, which is half the diagonal.
    pub fn radius(&self) -> f32 {
        self.size().length() * 0.5
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the two have a point in common.
    pub fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The box that reaches `margin` further on every side.
    pub fn grown(&self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Corner `i` takes its x, y and z from `max` where bits 0, 1 and 2 of `i` are set.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), self.max, self.min))
    }

    /// The box around this one after `transform`.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return *self;
        }
        Self::around(transform.transform_point3(self.center()), transform.matrix3.abs() * (self.size() * 0.5))
    }

    /// Whether what fills it stands on a floor through the origin, with this axis up.
    pub(crate) fn stands_along(&self, axis: usize) -> bool {
        let height = self.max[axis];
        self.min[axis].abs() < 0.2 * height && height > 0.2 * self.size().max_element()
    }
}

impl FromIterator<Vec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = Vec3>>(points: I) -> Self {
        // This visits every vertex of a level, and `Vec3A` compares three axes at once.
        let mut min = Vec3A::INFINITY;
        let mut max = Vec3A::NEG_INFINITY;
        for point in points.into_iter().map(Vec3A::from) {
            min = min.min(point);
            max = max.max(point);
        }
        Self { min: min.into(), max: max.into() }
    }
}

impl FromIterator<Bounds> for Bounds {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::default(), Self::union)
    }
}
