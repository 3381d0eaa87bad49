//! What falls and what it lands on, as a snapshot that another thread can simulate.

use std::sync::Arc;

use engine_core::collision::{Body, EntityCollider, Motion, Outcome, Part, is_group, settle, triangle_parts};
use engine_core::document::{Document, RecordId};
use engine_core::level::Transform;
use engine_core::model::Figure;
use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};
use viewport::Look;

use super::landing::Start;
use crate::scene::World;

enum Solid {
    Collider(Arc<EntityCollider>),
    /// Something that has no collider, with its place in the world. As part of a falling body it acts as its hull.
    Drawn(Arc<Figure>, Affine3A),
}

/// The triangles of the figures that have been asked for, by their addresses.
type KnownFigures = FxHashMap<*const Figure, Vec<Part>>;

impl Solid {
    fn world_from_local(&self) -> Affine3A {
        match self {
            Self::Collider(collider) => collider.world_from_local,
            Self::Drawn(_, place) => *place,
        }
    }

    fn parts(&self, known: &mut KnownFigures) -> Vec<Part> {
        match self {
            Self::Collider(collider) => collider.parts(),
            Self::Drawn(figure, _) => {
                known.entry(Arc::as_ptr(figure)).or_insert_with(|| triangle_parts(figure)).clone()
            }
        }
    }

    /// With the friction, the bounce, the mass and the layers of this one.
    fn body_of(&self, parts: Vec<Part>, world_from_local: Affine3A, motion: Motion) -> Body {
        let body = Body { motion, ..Body::placed(parts, world_from_local) };
        let Self::Collider(own) = self else { return body };
        Body { layers: own.layers, mass: own.mass, friction: own.friction, bounce: own.bounce, ..body }
    }
}

/// An entity with all that is below it.
struct Falling {
    start: Start,
    /// At least one.
    solids: Vec<Solid>,
}

impl Falling {
    /// In the space of the topmost entity.
    fn parts(&self, known: &mut KnownFigures) -> Vec<Part> {
        let world_from_top = self.start.world_from_local();
        let mut parts = Vec::new();
        for solid in &self.solids {
            let place = solid.world_from_local();
            let top_from_local =
                if place == world_from_top { Affine3A::IDENTITY } else { world_from_top.inverse() * place };
            let in_top = |part: Part| Part { transform: top_from_local * part.transform, ..part };
            parts.extend(solid.parts(known).into_iter().map(in_top));
        }
        parts
    }
}

/// What has become of an entity.
pub struct Landed {
    pub start: Start,
    pub outcome: Outcome,
    pub transform: Transform,
    /// Its parent is scaled unevenly, so turning has changed its shape.
    pub is_sheared: bool,
}

#[derive(Default)]
pub struct Heap {
    falling: Vec<Falling>,
    obstacles: Vec<Solid>,
}

fn is_solid(look: &Look) -> bool {
    !look.is_decal() && !look.is_on_screen() && look.surfaces().iter().any(|surface| !surface.is_editing_aid)
}

impl Heap {
    /// Also returns those of `tops` that have no shape. The world's colliders must be up to date.
    pub fn gather(document: &Document, world: &World, tops: &[RecordId]) -> (Self, Vec<RecordId>) {
        let hierarchy = &world.hierarchy;
        let mut heap = Self::default();
        let mut shapeless = Vec::new();
        let mut left_out: FxHashSet<_> = world.ghosts.clone();
        for &id in tops {
            let members = hierarchy.with_descendants(&[id]);
            let colliders = members.iter().filter_map(|member| world.colliders.get(*member));
            let colliders = colliders.filter(|collider| !collider.trigger && !collider.shapes_id().is_empty());
            let mut solids: Vec<_> = colliders.cloned().map(Solid::Collider).collect();
            if solids.is_empty() {
                let drawn = |member: &RecordId| {
                    let look = world.level.scene.look(*member).filter(|look| is_solid(look))?;
                    Some(Solid::Drawn(look.figure().clone(), hierarchy.world_from_local(*member)))
                };
                solids.extend(members.iter().filter_map(drawn));
                // The box of a group that stands for it lies all around it.
                left_out.extend(hierarchy.lineage(id).filter(|above| document.record(*above).is_some_and(is_group)));
            }
            left_out.extend(members);
            if solids.is_empty() {
                shapeless.push(id);
                continue;
            }
            let transform = document.component(id).unwrap_or_default();
            let start = Start { id, transform, world_from_parent: hierarchy.world_from_parent(id) };
            heap.falling.push(Falling { start, solids });
        }
        heap.obstacles = obstacles(world, &left_out);
        (heap, shapeless)
    }

    pub fn is_empty(&self) -> bool {
        self.falling.is_empty()
    }

    /// `keep_going` is told the progress, and returns false to cancel.
    pub fn settle(self, keep_going: &mut dyn FnMut(f32) -> bool) -> Option<Vec<Landed>> {
        let mut known = KnownFigures::default();
        let mut bodies = Vec::new();
        let mut shapes = Vec::new();
        for falling in &self.falling {
            if !keep_going(0.0) {
                return None;
            }
            let parts = falling.parts(&mut known);
            bodies.push(falling.solids[0].body_of(parts.clone(), falling.start.world_from_local(), Motion::Dynamic));
            shapes.push(parts);
        }
        for solid in &self.obstacles {
            if !keep_going(0.0) {
                return None;
            }
            bodies.push(solid.body_of(solid.parts(&mut known), solid.world_from_local(), Motion::Static));
        }
        let landed = settle(&bodies, keep_going)?.into_iter().map(|settled| {
            let start = self.falling[settled.index].start;
            let before = bodies[settled.index].pose;
            let turn = settled.pose.rotation * before.rotation.inverse();
            let (transform, is_sheared) = start.landed(&shapes[settled.index], turn, settled.pose.position);
            Landed { start, outcome: settled.outcome, transform, is_sheared }
        });
        Some(landed.collect())
    }
}

/// All that is solid and can be seen, in an order that gives the same heap each time.
fn obstacles(world: &World, left_out: &FxHashSet<RecordId>) -> Vec<Solid> {
    let mut all = Vec::new();
    for (id, collider) in world.colliders.iter() {
        if !collider.trigger && !left_out.contains(&id) && !world.is_hidden(id) {
            all.push((id, Solid::Collider(collider.clone())));
        }
    }
    for (id, bystander) in &world.surroundings.bystanders {
        if let Some(look) = bystander.look.as_ref().filter(|look| is_solid(look)) {
            all.push((*id, Solid::Drawn(look.figure().clone(), bystander.prefab_from_local)));
        }
    }
    all.sort_unstable_by_key(|(id, _)| *id);
    all.into_iter().map(|(_, solid)| solid).collect()
}
