//! A tree of boxes, over a mesh's triangles or a level's entities.

use std::ops::Range;

use crate::Bounds;

const LEAF: usize = 4;

#[derive(Default)]
pub struct Bvh<T> {
    items: Vec<T>,
    /// Depth first. Each has its items if it is a leaf, and the place of the node after its branch.
    nodes: Vec<(Bounds, Range<usize>, usize)>,
}

impl<T: Copy> Bvh<T> {
    pub fn new(mut boxed: Vec<(Bounds, T)>) -> Self {
        let mut tree = Self { items: Vec::with_capacity(boxed.len()), nodes: Vec::new() };
        tree.add(&mut boxed);
        tree
    }

    fn add(&mut self, boxed: &mut [(Bounds, T)]) {
        let (at, first, bounds): (_, _, Bounds) =
            (self.nodes.len(), self.items.len(), boxed.iter().map(|it| it.0).collect());
        self.nodes.push((bounds, 0..0, 0));
        if boxed.len() <= LEAF {
            self.items.extend(boxed.iter().map(|it| it.1));
            self.nodes[at].1 = first..self.items.len();
        } else {
            let (axis, middle) = (bounds.size().max_position(), boxed.len() / 2);
            boxed.select_nth_unstable_by(middle, |a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
            let (low, high) = boxed.split_at_mut(middle);
            self.add(low);
            self.add(high);
        }
        self.nodes[at].2 = self.nodes.len();
    }

    /// The items in every leaf whose box `reaches` accepts.
    pub fn near(&self, reaches: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = T> {
        let mut at = 0;
        let leaves = std::iter::from_fn(move || {
            let (bounds, items, after) = self.nodes.get(at)?;
            let is_reached = reaches(bounds);
            at = if is_reached { at + 1 } else { *after };
            Some(if is_reached { &self.items[items.clone()] } else { &[] })
        });
        leaves.flatten().copied()
    }
}
