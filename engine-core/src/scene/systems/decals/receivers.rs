//! What decals can lie on, by where it is.

use std::sync::{Arc, Weak};

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::projector::{Placing, Projector};
use crate::Bounds;
use crate::document::RecordId;
use crate::geometry::{Bvh, Geometry};
use crate::level::Facing;
use crate::scene::Look;
use crate::scene::regions::Regions;

/// A geometry with more triangles than this gets a tree, so that a decal costs what lies near it.
const MAX_WITHOUT_TREE: usize = 256;

pub struct Receiver {
    pub look: Arc<Look>,
    pub world_from_local: Affine3A,
}

impl Receiver {
    fn region(&self) -> Bounds {
        self.look.bounds().transformed(&self.world_from_local)
    }
}

/// Trees of triangles, by the address of their geometry. The weak pointer keeps that from being used again.
#[derive(Default)]
struct Trees(FxHashMap<usize, (Weak<Geometry>, Bvh<u32>)>);

fn tree_of(geometry: &Geometry) -> Bvh<u32> {
    let boxed = |triangle: usize| {
        let corners = geometry.triangle(triangle)?.map(|index| geometry.positions[index]);
        corners.iter().all(|corner| corner.is_finite()).then(|| (Bounds::from_iter(corners), triangle as u32))
    };
    Bvh::new((0..geometry.triangles()).filter_map(boxed).collect())
}

impl Trees {
    fn triangles_near(&mut self, geometry: &Arc<Geometry>, placing: &Placing) -> Vec<usize> {
        if geometry.triangles() <= MAX_WITHOUT_TREE {
            return (0..geometry.triangles()).collect();
        }
        let entry = self.0.entry(Arc::as_ptr(geometry).addr());
        let (_, tree) = entry.or_insert_with(|| (Arc::downgrade(geometry), tree_of(geometry)));
        tree.near(|bounds| placing.reaches(bounds)).map(|triangle| triangle as usize).collect()
    }
}

#[derive(Default)]
pub struct Receivers {
    all: FxHashMap<RecordId, Receiver>,
    regions: Regions,
    /// Those that have moved since they were filed in `regions`.
    unfiled: FxHashSet<RecordId>,
    trees: Trees,
}

impl Receivers {
    /// Returns the boxes, in the world, within which that changes something.
    pub fn set(&mut self, id: RecordId, receiver: Option<Receiver>) -> [Option<Bounds>; 2] {
        if let (Some(old), Some(new)) = (self.all.get(&id), &receiver)
            && old.look.is_like(&new.look)
            && old.world_from_local == new.world_from_local
        {
            return [None; 2];
        }
        let region = receiver.as_ref().map(Receiver::region);
        match receiver {
            Some(receiver) => self.all.insert(id, receiver),
            None => self.all.remove(&id),
        };
        [self.regions.set(id, region), self.regions.get(id)]
    }

    /// Moves an entity, unless it leaves or enters one of the `decals`. Returns whether it did.
    pub fn move_clear_of(&mut self, decals: &Regions, id: RecordId, world_from_local: Affine3A) -> bool {
        let Some(receiver) = self.all.get_mut(&id) else { return true };
        let moved = Receiver { look: receiver.look.clone(), world_from_local };
        if decals.any_touches(&receiver.region()) || decals.any_touches(&moved.region()) {
            return false;
        }
        *receiver = moved;
        self.unfiled.insert(id);
        true
    }

    /// Gives `projector` the triangles of all that touches `region`, in an order that no earlier change affects.
    pub fn offer(&mut self, region: &Bounds, projector: &mut Projector) {
        for id in self.unfiled.drain() {
            self.regions.set(id, self.all.get(&id).map(Receiver::region));
        }
        let mut ids = self.regions.touching(region);
        ids.sort_unstable();
        for Receiver { look, world_from_local } in ids.iter().filter_map(|id| self.all.get(id)) {
            for part in look.figure().parts.iter().filter(|part| part.deform.is_none() && part.facing == Facing::Fixed)
            {
                let world_from_part = world_from_local.as_daffine3() * part.figure_from_part.as_daffine3();
                let is_double_sided = look.surfaces().get(part.slot).is_some_and(|surface| surface.double_sided);
                let placing = projector.placing(world_from_part, is_double_sided);
                for triangle in self.trees.triangles_near(&part.geometry, &placing) {
                    projector.add(&part.geometry, triangle, &placing);
                    if projector.is_full {
                        return;
                    }
                }
            }
        }
    }

    pub fn drop_unused(&mut self) {
        self.trees.0.retain(|_, (geometry, _)| geometry.strong_count() > 0);
    }
}
