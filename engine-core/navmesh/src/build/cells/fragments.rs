//! What is solid in each cell.

use glam::Vec2;

use crate::limits::MAX_TILE_FRAGMENTS;

/// The end of a cell's list.
const END: u32 = u32::MAX;

/// The part of a cell that something covers from above, in 255ths. It makes clearances finer than cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    pub x: [u8; 2],
    pub z: [u8; 2],
}

impl Extent {
    pub const WHOLE: Self = Self { x: [0, 255], z: [0, 255] };
    pub const CENTRE: Self = Self { x: [127, 128], z: [127, 128] };

    /// The part of one cell of a row that a stretch covers.
    #[inline]
    pub fn along(low: f32, high: f32, cell: i32) -> [u8; 2] {
        [low, high].map(|end| ((end - cell as f32) * 255.0 + 0.5) as u8)
    }

    pub fn union(self, other: Self) -> Self {
        let join = |a: [u8; 2], b: [u8; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Self { x: join(self.x, other.x), z: join(self.z, other.z) }
    }

    /// Its least and greatest corners, from 0 to 1.
    pub fn corners(self) -> [Vec2; 2] {
        [0, 1].map(|end| Vec2::new(f32::from(self.x[end]), f32::from(self.z[end])) / 255.0)
    }
}

/// What a triangle, or the inside of a solid, takes up in one cell.
#[derive(Debug, Clone, Copy)]
pub struct Fragment {
    pub low: f32,
    pub high: f32,
    /// The height of its highest surface that is level enough to stand on, or [`Self::NO_FLOOR`].
    pub floor: f32,
    pub extent: Extent,
}

impl Fragment {
    pub const NO_FLOOR: f32 = f32::MIN;

    /// Grows to take in another, and the gap between them.
    #[inline]
    pub fn absorb(&mut self, other: &Self) {
        self.low = lesser(self.low, other.low);
        self.high = greater(self.high, other.high);
        self.floor = greater(self.floor, other.floor);
    }

    /// The clear height between it and another, which is negative where they overlap.
    #[inline]
    pub fn gap_to(&self, other: &Self) -> f32 {
        greater(self.low - other.high, other.low - self.high)
    }
}

/// `f32::min` without its care for NaN, which takes several instructions.
#[inline]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// `f32::max` without its care for NaN.
#[inline]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The fragments of every cell of a grid, each cell's in no order.
#[derive(Default)]
pub struct Fragments {
    latest: Vec<u32>,
    /// Each fragment, and the one before it in its cell.
    entries: Vec<(Fragment, u32)>,
    /// A gap under this height tells no later step anything, so it need not be kept.
    least_gap: f32,
}

impl Fragments {
    pub fn reset(&mut self, cells: usize, least_gap: f32) {
        self.latest.clear();
        self.latest.resize(cells, END);
        self.entries.clear();
        self.least_gap = least_gap;
    }

    #[inline]
    pub fn add(&mut self, cell: usize, fragment: Fragment) {
        let latest = &mut self.latest[cell];
        if let Some((other, _)) = self.entries.get_mut(*latest as usize)
            && other.extent == fragment.extent
            && other.gap_to(&fragment) < self.least_gap
        {
            other.absorb(&fragment);
            return;
        }
        self.entries.push((fragment, *latest));
        *latest = self.entries.len() as u32 - 1;
    }

    pub fn is_overfull(&self) -> bool {
        self.entries.len() > MAX_TILE_FRAGMENTS
    }

    #[inline]
    pub fn in_cell(&self, cell: usize) -> impl Iterator<Item = &Fragment> {
        let mut next = self.latest[cell];
        std::iter::from_fn(move || {
            let (fragment, earlier) = self.entries.get(next as usize)?;
            next = *earlier;
            Some(fragment)
        })
    }
}
