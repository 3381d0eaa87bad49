//! One entity's meshes, tagged by what they are for.

use std::sync::Arc;

use super::look::Look;

bitflags::bitflags! {
    /// What a mesh is for.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Use: u8 {
        /// It is seen.
        const DRAWING = 1;
        /// Rays and overlaps meet it.
        const COLLISION = 1 << 1;
        /// Characters walk on it and around it.
        const NAVIGATION = 1 << 2;
        /// The level editor shows it, and nothing else does.
        const EDITING = 1 << 3;
        /// Decals lie on it.
        const DECALS = 1 << 4;
        /// Both collision and navigation.
        const SOLID = Self::COLLISION.bits() | Self::NAVIGATION.bits();
    }
}

/// What the systems have yielded for one entity, in the entity's space.
#[derive(Default)]
pub struct Meshes {
    tagged: Vec<(Use, Arc<Look>)>,
}

impl Meshes {
    /// Adds a mesh for each of `uses`.
    pub fn add(&mut self, uses: Use, look: Arc<Look>) {
        self.tagged.push((uses, look));
    }

    /// The meshes that have any of these uses, joined in the order that they were added.
    pub fn get(&self, wanted: Use) -> Option<Arc<Look>> {
        let matching = self.tagged.iter().filter(|(uses, _)| uses.intersects(wanted));
        matching.map(|(_, look)| look.clone()).reduce(|all, more| all.joined(&more))
    }

    /// Whether two uses have the same meshes, so that a consumer of both can keep one copy.
    pub fn are_same(&self, first: Use, second: Use) -> bool {
        self.tagged.iter().all(|(uses, _)| uses.contains(first) == uses.contains(second))
    }

    pub(super) fn clear(&mut self) {
        self.tagged.clear();
    }
}
