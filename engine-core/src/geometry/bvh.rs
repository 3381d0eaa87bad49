//! A tree of boxes, over a mesh's triangles or a level's entities.

use std::ops::Range;

use super::Bounds;

const MAX_IN_LEAF: usize = 4;

struct Node {
    bounds: Bounds,
    /// Empty unless it is a leaf.
    items: Range<usize>,
    /// The first node that is not below this one.
    after: usize,
}

/// A bounding volume hierarchy.
#[derive(Default)]
pub struct Bvh<T> {
    items: Vec<T>,
    /// Depth first.
    nodes: Vec<Node>,
}

impl<T: Copy> Bvh<T> {
    pub fn new(mut boxed: Vec<(Bounds, T)>) -> Self {
        let mut tree = Self { items: Vec::with_capacity(boxed.len()), nodes: Vec::new() };
        tree.add_branch(&mut boxed);
        tree
    }

    /// Builds it anew in the memory that it has.
    pub fn rebuild(&mut self, boxed: &mut [(Bounds, T)]) {
        self.items.clear();
        self.nodes.clear();
        self.add_branch(boxed);
    }

    fn add_branch(&mut self, boxed: &mut [(Bounds, T)]) {
        let index = self.nodes.len();
        let bounds: Bounds = boxed.iter().map(|(bounds, _)| *bounds).collect();
        self.nodes.push(Node { bounds, items: 0..0, after: 0 });
        if boxed.len() <= MAX_IN_LEAF {
            let first = self.items.len();
            self.items.extend(boxed.iter().map(|(_, item)| *item));
            self.nodes[index].items = first..self.items.len();
        } else {
            let axis = bounds.size().max_position();
            let middle = boxed.len() / 2;
            boxed.select_nth_unstable_by(middle, |(a, _), (b, _)| a.center()[axis].total_cmp(&b.center()[axis]));
            let (low, high) = boxed.split_at_mut(middle);
            self.add_branch(low);
            self.add_branch(high);
        }
        self.nodes[index].after = self.nodes.len();
    }

    /// The items in every leaf whose box `reaches` accepts.
    pub fn near(&self, reaches: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = T> {
        let mut index = 0;
        let leaves = std::iter::from_fn(move || {
            let node = self.nodes.get(index)?;
            if reaches(&node.bounds) {
                index += 1;
                Some(&self.items[node.items.clone()])
            } else {
                index = node.after;
                Some(&[])
            }
        });
        leaves.flatten().copied()
    }
}
