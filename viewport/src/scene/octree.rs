//! Finds the objects near a ray without looking at the others.
//!
//! A loose octree in a hash map: an object lies in the one cell that holds its centre and is several times its size,
//! so moving it costs the same in any scene.

use engine_core::Bounds;
use engine_core::document::RecordId;
use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// Cells are from 2^3 to 2^24 metres wide.
const FINEST: u8 = 3;
const COARSEST: u8 = 24;
/// How far an object may reach out of its cell, as a share of that.
const SLACK: f32 = 0.125;

/// Where an object can be seen.
#[derive(Clone, Copy)]
pub enum Extent {
    Within(Bounds),
    /// It stays on the screen, wherever the camera looks.
    Everywhere,
}

/// Names a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    /// The cell is two to this power metres wide.
    power: u8,
    /// Counted in cells of that width.
    at: IVec3,
}

#[derive(Debug, Default)]
struct Cell {
    objects: FxHashSet<RecordId>,
    /// A bit for each child that exists.
    children: u8,
}

#[derive(Debug, Default)]
pub struct Octree {
    cells: FxHashMap<Key, Cell>,
    /// What is too large or too far away for the root, or stays on the screen.
    outside: FxHashSet<RecordId>,
}

impl Key {
    const ROOT: Self = Self { power: COARSEST, at: IVec3::ZERO };
    /// Cells count from the root's corner, which puts the world's origin in the root's middle.
    const OFFSET: f64 = (1 << (COARSEST - 1)) as f64;

    /// `None` for what belongs outside the tree.
    fn of(extent: Extent) -> Option<Self> {
        let Extent::Within(bounds) = extent else { return None };
        let center = bounds.center();
        let power = ((bounds.size().max_element() * 0.5 / SLACK).log2().ceil() as u8).max(FINEST);
        let is_in_root = center.is_finite() && f64::from(center.abs().max_element()) < Self::OFFSET;
        if power > COARSEST || !is_in_root {
            return None;
        }
        let at = ((center.as_dvec3() + Self::OFFSET) / f64::from(power).exp2()).floor().as_ivec3();
        Some(Self { power, at })
    }

    /// Its parent, and its own bit among that one's children.
    fn parent(self) -> Option<(Self, u8)> {
        if self == Self::ROOT {
            return None;
        }
        let number = (self.at & 1).dot(IVec3::new(1, 2, 4));
        Some((Self { power: self.power + 1, at: self.at >> 1 }, 1 << number))
    }

    fn child(self, number: i32) -> Self {
        Self { power: self.power - 1, at: self.at * 2 + (IVec3::new(number, number >> 1, number >> 2) & 1) }
    }

    /// The box that holds every object of the cell.
    fn reach(self) -> Bounds {
        let side = (1 << self.power) as f32;
        let center = (self.at.as_dvec3() + 0.5) * f64::from(side) - Self::OFFSET;
        Bounds::around(center.as_vec3(), Vec3::splat(side * (0.51 + SLACK)))
    }
}

impl Octree {
    /// Moves an object. `from` is `None` to add it, and `to` is `None` to remove it.
    pub fn shift(&mut self, id: RecordId, from: Option<Extent>, to: Option<Extent>) {
        let from = from.map(Key::of);
        let to = to.map(Key::of);
        if from == to {
            return;
        }
        if let Some(key) = from {
            self.remove(id, key);
        }
        if let Some(key) = to {
            self.insert(id, key);
        }
    }

    fn insert(&mut self, id: RecordId, key: Option<Key>) {
        let Some(mut key) = key else {
            self.outside.insert(id);
            return;
        };
        self.cells.entry(key).or_default().objects.insert(id);
        while let Some((parent, bit)) = key.parent() {
            let children = &mut self.cells.entry(parent).or_default().children;
            if *children & bit != 0 {
                return;
            }
            *children |= bit;
            key = parent;
        }
    }

    fn remove(&mut self, id: RecordId, key: Option<Key>) {
        let Some(mut key) = key else {
            self.outside.remove(&id);
            return;
        };
        if let Some(cell) = self.cells.get_mut(&key) {
            cell.objects.remove(&id);
        }
        while self.cells.get(&key).is_some_and(|cell| cell.objects.is_empty() && cell.children == 0) {
            self.cells.remove(&key);
            let Some((parent, bit)) = key.parent() else { return };
            if let Some(cell) = self.cells.get_mut(&parent) {
                cell.children &= !bit;
            }
            key = parent;
        }
    }

    /// Every object whose box `touches` would accept, and some near those.
    pub fn near(&self, touches: impl Fn(&Bounds) -> bool) -> Vec<RecordId> {
        let mut found = Vec::from_iter(self.outside.iter().copied());
        let mut next = vec![Key::ROOT];
        while let Some(key) = next.pop() {
            if let Some(cell) = self.cells.get(&key)
                && touches(&key.reach())
            {
                engine_core::work::count(1 + cell.objects.len());
                found.extend(&cell.objects);
                next.extend((0..8).filter(|number| cell.children & 1 << number != 0).map(|number| key.child(number)));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_missed_at_any_size_and_nothing_is_left_behind() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut any_box = || {
            let mut length = |most: f32| (random.f32() * most).exp2() * if random.bool() { 0.01 } else { -0.01 };
            Bounds::around(Vec3::from([(); 3].map(|()| length(31.0))), Vec3::from([(); 3].map(|()| length(31.0))).abs())
        };
        let mut tree = Octree::default();
        let mut all = Vec::new();
        for _ in 0..2000 {
            let id = RecordId::random();
            let first = any_box();
            let then = any_box();
            tree.shift(id, None, Some(Extent::Within(first)));
            tree.shift(id, Some(Extent::Within(first)), Some(Extent::Within(then)));
            all.push((id, then));
        }
        for area in (0..100).map(|_| any_box()) {
            let touches = |it: &Bounds| it.min.cmple(area.max).all() && it.max.cmpge(area.min).all();
            let found = FxHashSet::from_iter(tree.near(touches));
            assert!(all.iter().all(|(id, bounds)| !touches(bounds) || found.contains(id)));
        }
        for (id, bounds) in all {
            tree.shift(id, Some(Extent::Within(bounds)), None);
        }
        assert!(tree.cells.is_empty() && tree.outside.is_empty());
    }
}
