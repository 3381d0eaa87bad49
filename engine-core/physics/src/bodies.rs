//! The bodies of a world, and a tree of their boxes.

use glam::Vec3;
use rapier3d::parry::partitioning::Bvh;

use crate::body::{Body, BodyId};
use crate::bounds::Bounds;
use crate::convert::{from_aabb, to_aabb};
use crate::pose::Pose;

#[derive(Default)]
pub(crate) struct Bodies {
    slots: Vec<Slot>,
    free: Vec<u32>,
    tree: Bvh,
}

#[derive(Default)]
struct Slot {
    generation: u32,
    body: Option<Body>,
    bounds: Option<Bounds>,
}

impl Bodies {
    pub fn add(&mut self, body: Body) -> BodyId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        self.set(slot, Some(body));
        BodyId { slot, generation: self.slots[slot as usize].generation }
    }

    pub fn replace(&mut self, id: BodyId, body: Body) {
        if self.get(id).is_some() {
            self.set(id.slot, Some(body));
        }
    }

    pub fn remove(&mut self, id: BodyId) {
        if self.get(id).is_some() {
            self.set(id.slot, None);
            self.slots[id.slot as usize].generation += 1;
            self.free.push(id.slot);
        }
    }

    pub fn set_pose(&mut self, id: BodyId, pose: Pose) {
        if self.get(id).is_some() {
            let body = self.slots[id.slot as usize].body.take();
            self.set(id.slot, body.map(|body| Body { pose, ..body }));
        }
    }

    fn set(&mut self, index: u32, body: Option<Body>) {
        let slot = &mut self.slots[index as usize];
        if slot.bounds.is_some() {
            self.tree.remove(index);
        }
        slot.bounds = body.as_ref().and_then(Body::bounds);
        slot.body = body;
        if let Some(bounds) = slot.bounds {
            self.tree.insert(to_aabb(bounds), index);
        }
    }

    fn slot(&self, id: BodyId) -> Option<&Slot> {
        self.slots.get(id.slot as usize).filter(|slot| slot.generation == id.generation)
    }

    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.slot(id)?.body.as_ref()
    }

    pub fn bounds(&self, id: BodyId) -> Option<Bounds> {
        self.slot(id)?.bounds
    }

    /// The bodies whose boxes pass a test, which must also pass every box around one that passes.
    pub fn matching(&self, is_wanted: impl Fn(Bounds) -> bool) -> impl Iterator<Item = (BodyId, &Body)> {
        self.tree.leaves(move |node| is_wanted(from_aabb(node.aabb()))).filter_map(|index| {
            let slot = &self.slots[index as usize];
            Some((BodyId { slot: index, generation: slot.generation }, slot.body.as_ref()?))
        })
    }

    pub fn near(&self, region: Bounds) -> impl Iterator<Item = (BodyId, &Body)> {
        self.matching(move |bounds| bounds.touches(region))
    }

    /// The solid bodies that a point is inside.
    pub fn enclosing(&self, point: Vec3) -> impl Iterator<Item = (BodyId, &Body)> {
        self.near(Bounds::around(point, Vec3::ZERO)).filter(move |(_, body)| {
            let placement = body.pose.to_affine();
            !body.trigger
                && body.parts.iter().any(|part| {
                    let transform = placement * part.transform;
                    let local = || transform.inverse().transform_point3(point);
                    transform.matrix3.determinant().is_normal()
                        && part.shape.surface(body.is_filled()).encloses(local())
                })
        })
    }
}
