//! A tree of boxes, so that a floor with thousands of brushes on it need not try each against all.

use std::ops::Range;

use crate::bounds::Bounds;

const LEAF_SIZE: usize = 12;

struct Node {
    bounds: Bounds,
    items: Range<usize>,
    /// The index of the node after this one and all below it.
    next: usize,
}

pub struct Tree {
    nodes: Vec<Node>,
    items: Vec<(Bounds, usize)>,
}

impl Tree {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut tree = Self { nodes: Vec::new(), items: boxes.zip(0..).collect() };
        tree.add_node(0..tree.items.len());
        tree
    }

    fn add_node(&mut self, range: Range<usize>) {
        let index = self.nodes.len();
        let items = &mut self.items[range.clone()];
        let bounds = Bounds::of(items.iter().flat_map(|(bounds, _)| [bounds.min, bounds.max]));
        self.nodes.push(Node { bounds, items: range.clone(), next: 0 });
        if items.len() > LEAF_SIZE {
            let axis = Bounds::of(items.iter().map(|(bounds, _)| bounds.min)).size().max_position();
            let half = items.len() / 2;
            items.select_nth_unstable_by(half, |a, b| a.0.min[axis].total_cmp(&b.0.min[axis]));
            self.add_node(range.start..range.start + half);
            self.add_node(range.start + half..range.end);
        }
        self.nodes[index].next = self.nodes.len();
    }

    /// Replaces `found` with the indices of the boxes that pass the test. A box around one that passes must pass too.
    pub fn find(&self, test: impl Fn(&Bounds) -> bool, found: &mut Vec<usize>) {
        found.clear();
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            if !test(&node.bounds) {
                at = node.next;
                continue;
            }
            if node.items.len() <= LEAF_SIZE {
                let items = self.items[node.items.clone()].iter();
                found.extend(items.filter(|(bounds, _)| test(bounds)).map(|(_, index)| index));
            }
            at += 1;
        }
    }
}
