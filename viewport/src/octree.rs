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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    power: u8,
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

    fn of(bounds: Option<Bounds>) -> Option<Self> {
        let (center, size) = bounds.map(|it| (it.center(), it.size().max_element()))?;
        let power = ((size * 0.5 / SLACK).log2().ceil() as u8).max(FINEST);
        let at = ((center.as_dvec3() + Self::OFFSET) / f64::from(power).exp2()).floor().as_ivec3();
        (power <= COARSEST && center.is_finite() && f64::from(center.abs().max_element()) < Self::OFFSET)
            .then_some(Self { power, at })
    }

    /// With the bit that this cell has in it.
    fn parent(self) -> Option<(Self, u8)> {
        (self != Self::ROOT)
            .then(|| (Self { power: self.power + 1, at: self.at >> 1 }, 1 << (self.at & 1).dot(IVec3::new(1, 2, 4))))
    }

    fn child(self, number: i32) -> Self {
        Self { power: self.power - 1, at: self.at * 2 + (IVec3::new(number, number >> 1, number >> 2) & 1) }
    }

    fn reach(self) -> Bounds {
        let side = (1 << self.power) as f32;
        let center = (self.at.as_dvec3() + 0.5) * f64::from(side) - Self::OFFSET;
        Bounds::around(center.as_vec3(), Vec3::splat(side * (0.51 + SLACK)))
    }
}

impl Octree {
    /// Each side is `None` where the object does not exist, and `Some(None)` where it may be seen from anywhere.
    pub fn shift(&mut self, id: RecordId, from: Option<Option<Bounds>>, to: Option<Option<Bounds>>) {
        let (from, to) = (from.map(Key::of), to.map(Key::of));
        if from != to {
            from.into_iter().for_each(|key| self.remove(id, key));
            to.into_iter().for_each(|key| self.insert(id, key));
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
            if std::mem::replace(children, *children | bit) & bit != 0 {
                return;
            }
            key = parent;
        }
    }

    fn remove(&mut self, id: RecordId, key: Option<Key>) {
        let Some(mut key) = key else {
            self.outside.remove(&id);
            return;
        };
        self.cells.entry(key).and_modify(|cell| _ = cell.objects.remove(&id));
        while self.cells.get(&key).is_some_and(|cell| cell.objects.is_empty() && cell.children == 0) {
            self.cells.remove(&key);
            let Some((parent, bit)) = key.parent() else { return };
            self.cells.entry(parent).and_modify(|cell| cell.children &= !bit);
            key = parent;
        }
    }

    /// Every object whose box `touches` would accept, and some near those.
    pub fn near(&self, touches: impl Fn(&Bounds) -> bool) -> Vec<RecordId> {
        let (mut found, mut next) = (Vec::from_iter(self.outside.iter().copied()), vec![Key::ROOT]);
        while let Some(key) = next.pop() {
            if let Some(cell) = self.cells.get(&key).filter(|_| touches(&key.reach())) {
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
        let (mut tree, mut all) = (Octree::default(), Vec::new());
        for _ in 0..2000 {
            let (id, first, then) = (RecordId::random(), any_box(), any_box());
            tree.shift(id, None, Some(Some(first)));
            tree.shift(id, Some(Some(first)), Some(Some(then)));
            all.push((id, then));
        }
        for area in (0..100).map(|_| any_box()) {
            let touches = |it: &Bounds| it.min.cmple(area.max).all() && it.max.cmpge(area.min).all();
            let found = FxHashSet::from_iter(tree.near(touches));
            assert!(all.iter().all(|(id, bounds)| !touches(bounds) || found.contains(id)));
        }
        all.iter().for_each(|(id, bounds)| tree.shift(*id, Some(Some(*bounds)), None));
        assert!(tree.cells.is_empty() && tree.outside.is_empty());
    }
}
