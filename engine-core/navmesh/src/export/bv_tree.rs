//! Detour's tree of bounding volumes over the polygons of a tile.

/// A `dtBVNode`.
#[derive(Clone, Copy)]
pub struct BvNode {
    pub min: [u16; 3],
    pub max: [u16; 3],
    /// A leaf's polygon. For any other node it is negative, and tells how many nodes to skip to get past it.
    pub index: i32,
}

/// Appends the tree over `leaves`, each node before those below it.
pub fn build(leaves: &mut [BvNode], tree: &mut Vec<BvNode>) {
    if leaves.len() <= 1 {
        tree.extend_from_slice(leaves);
        return;
    }
    let mut node = BvNode { index: 1 - 2 * leaves.len() as i32, ..leaves[0] };
    for leaf in leaves.iter() {
        node.min = std::array::from_fn(|axis| node.min[axis].min(leaf.min[axis]));
        node.max = std::array::from_fn(|axis| node.max[axis].max(leaf.max[axis]));
    }
    tree.push(node);
    let axis = (0..3).max_by_key(|&axis| node.max[axis] - node.min[axis]).unwrap_or(0);
    leaves.sort_by_key(|leaf| u32::from(leaf.min[axis]) + u32::from(leaf.max[axis]));
    let (low, high) = leaves.split_at_mut(leaves.len() / 2);
    build(low, tree);
    build(high, tree);
}
