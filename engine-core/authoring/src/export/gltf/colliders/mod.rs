//! Colliders as `OMI_physics_body`, and again in `extras` for engines that do not read that.
//!
//! A mesh that collides as it is drawn serves as its own shape. Any other shape is a node that draws nothing.

mod shapes;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use engine_core::assets::AssetRef;
use engine_core::collision::{EntityCollider, Geometry, LayerNames, Motion, Part, Source};
use engine_core::document::RecordId;
use engine_core::level::{Blockout, Brush, Collider, Mesh, Patch, Text, Transform};
use engine_core::model::{Model, Node, Topology};
use engine_core::runtime::{Entity, Game};
use glam::Affine3A;
use serde_json::{Value, json};

use self::shapes::{Shapes, WrittenShape};
use super::Exporter;
use super::nodes::node_at;
use super::writer::pruned;
use crate::export::colliders::ColliderSet;
use crate::export::numbers::{number, numbers};

const BODY: &str = "OMI_physics_body";

/// What of a level's colliders is to be written.
#[derive(Default)]
pub struct Physics {
    set: Arc<ColliderSet>,
    shapes: Shapes,
    /// The entities that the game moves, with something solid at or below them.
    movers: BTreeSet<RecordId>,
    /// The colliders of brushes that have no node and no parent, as nodes.
    loose: Vec<usize>,
    /// The shapes to be added below each open entity once its children are there, so that those keep their places.
    waiting: Vec<(usize, Vec<PendingShape>)>,
}

/// A shape that needs a node of its own.
struct PendingShape {
    name: String,
    collider: Arc<EntityCollider>,
    /// In the space of that node's parent.
    part: Part,
    world_from_parent: Affine3A,
}

impl Physics {
    /// With `capsules_as_hulls`, no capsule is written as one.
    pub fn new(set: ColliderSet, capsules_as_hulls: bool) -> Self {
        let moved = set.entities.values().filter(|collider| collider.motion == Motion::Moved && !collider.trigger);
        let movers = moved.filter_map(|collider| collider.mover).collect();
        Self { set: Arc::new(set), shapes: Shapes::new(capsules_as_hulls), movers, ..Self::default() }
    }

    /// The nodes of a model whose meshes are only for collision. Some engines would draw them even if they were hidden.
    pub fn nodes_written_as_shapes(&self, model: &Model) -> BTreeSet<usize> {
        let undrawn = model.collision_meshes.iter().filter(|named| named.owner != Some(named.node));
        if self.set.entities.is_empty() { BTreeSet::new() } else { undrawn.map(|named| named.node).collect() }
    }
}

impl Exporter {
    /// Gives an entity's node its motion and its shapes. The nodes in `drawing` are those that may hold its mesh.
    pub(super) fn colliders_of(&mut self, game: &mut Game, entity: Entity, node: usize, drawing: Range<usize>) {
        let id = entity.id();
        let set = self.physics.set.clone();
        if let Some(motion) = self.motion_of(game, entity) {
            self.out.extensions.insert(BODY);
            self.out.node(node)["extensions"][BODY]["motion"] = motion;
        }
        let Some(collider) = set.entities.get(&id) else { return };
        let parts = match collider.motion {
            // Some engines join only a body's own children to it.
            Motion::Dynamic => set.parts_of_body(id),
            _ if self.collides_as_drawn(game, entity, collider) => return self.use_drawn_meshes(collider, drawing),
            _ => collider.parts().into_iter().map(|part| (collider, part)).collect(),
        };
        let world_from_local = self.world_from_entity;
        if let [(_, part)] = &parts[..]
            && is_plain(collider)
            && part.transform == Affine3A::IDENTITY
        {
            if let Some((shape, _)) = self.physics.shapes.write(&mut self.out, part, &world_from_local) {
                self.put_shape_on(node, collider, &shape);
            }
            return;
        }
        let name = game.name(entity).unwrap_or_default();
        let pending = parts.into_iter().map(|(member, part)| pending(name, member, part, world_from_local));
        self.physics.waiting.push((node, pending.collect()));
    }

    /// The shapes of a brush or a patch that has no node go below its parent's.
    pub(super) fn colliders_of_absorbed(&mut self, game: &Game, entity: Entity) {
        let set = self.physics.set.clone();
        let Some(collider) = set.entities.get(&entity.id()).filter(|it| it.motion != Motion::Dynamic) else { return };
        let parent = game.parent(entity);
        let parent_node = self.return_to(parent);
        let parent_from_local = game.get::<Transform>(entity).unwrap_or_default().parent_from_local();
        let world_from_parent = parent.and_then(|parent| game.world_from_local(parent)).unwrap_or_default();
        for part in collider.parts() {
            let part = Part { transform: parent_from_local * part.transform, ..part };
            let shape = pending(game.name(entity).unwrap_or_default(), collider, part, world_from_parent);
            let Some(node) = self.shape_node(&shape) else { continue };
            match parent_node {
                Some(parent_node) => self.out.adopt(parent_node, node),
                None => self.physics.loose.push(node),
            }
            self.out.close_nodes_from(node);
        }
    }

    /// Adds the shapes that wait for an entity's node, which is about to be closed.
    pub(super) fn finish_colliders_of(&mut self, node: usize) {
        let Some((_, pending)) = self.physics.waiting.pop_if(|(holder, _)| *holder == node) else { return };
        for shape in pending {
            if let Some(child) = self.shape_node(&shape) {
                self.out.adopt(node, child);
            }
        }
    }

    /// Returns a node that holds the colliders of the top-level brushes, if there are any.
    pub(super) fn loose_colliders(&mut self) -> Option<usize> {
        let children = std::mem::take(&mut self.physics.loose);
        (!children.is_empty()).then(|| self.out.add_node(json!({ "name": "Brush colliders", "children": children })))
    }

    /// Whether `reference` names a mesh that is only for collision, and so is written as a shape alone.
    pub(super) fn is_collision_mesh(&mut self, game: &mut Game, reference: &AssetRef) -> bool {
        let Some(("mesh", name)) = reference.split_part() else { return false };
        let Some(model) = self.model(game, reference.id) else { return false };
        let nodes = self.physics.nodes_written_as_shapes(&model);
        nodes.into_iter().filter_map(|node| model.nodes[node].mesh).any(|mesh| model.meshes[mesh].name == name)
    }

    fn motion_of(&self, game: &Game, entity: Entity) -> Option<Value> {
        let Physics { set, movers, .. } = &self.physics;
        if let Some(weight) = set.weight_of(entity.id()) {
            let center = numbers(weight.center.to_array());
            return Some(json!({ "type": "dynamic", "mass": number(weight.mass), "centerOfMass": center }));
        }
        if movers.contains(&entity.id()) {
            return Some(json!({ "type": "kinematic" }));
        }
        // Without a motion of its own, it would be part of the body above it.
        set.entities.get(&entity.id()).filter(|collider| collider.motion == Motion::Static && !collider.trigger)?;
        let is_body = |id: RecordId| {
            movers.contains(&id) || set.entities.get(&id).is_some_and(|above| above.motion == Motion::Dynamic)
        };
        let mut ancestors = std::iter::successors(game.parent(entity), |above| game.parent(*above));
        ancestors.any(|above| is_body(above.id())).then(|| json!({ "type": "static" }))
    }

    /// Whether the meshes that were written for an entity are exactly what it collides as.
    fn collides_as_drawn(&mut self, game: &mut Game, entity: Entity, collider: &EntityCollider) -> bool {
        let Some(record) = game.document().record(entity.id()) else { return false };
        let has_more =
            record.has::<Blockout>() || record.has::<Brush>() || record.has::<Patch>() || record.has::<Text>();
        let Some(mesh) = record.component::<Mesh>().filter(|mesh| !mesh.hidden && !has_more) else { return false };
        let is_triangles = |part: &Part| matches!(part.shape.geometry(), Geometry::Mesh(_));
        let is_all_triangles = game
            .mesh_look(entity)
            .is_some_and(|look| look.figure().parts.iter().all(|part| part.geometry.topology == Topology::Triangles));
        if collider.source != Source::Mesh || !is_all_triangles || !collider.parts().iter().all(is_triangles) {
            return false;
        }
        let Some(model) = mesh.model.id.some().and_then(|id| self.model(game, id)) else { return true };
        if let Some(part) = model.mesh_use(&mesh.model) {
            return part.weights.is_empty();
        }
        let is_as_stored = |node: &Node| !node.is_hidden && node.weights.is_empty();
        model.joints == 0 && model.nodes.iter().all(is_as_stored)
    }

    fn use_drawn_meshes(&mut self, collider: &EntityCollider, drawing: Range<usize>) {
        for node in drawing {
            if let Some(mesh) = self.out.node(node).get("mesh").and_then(Value::as_u64) {
                let shape = shapes::of_mesh(&mut self.out, mesh as usize, false);
                self.put_shape_on(node, collider, &shape);
            }
        }
    }

    /// `None` if it has no extent.
    fn shape_node(&mut self, pending: &PendingShape) -> Option<usize> {
        let (shape, place) = self.physics.shapes.write(&mut self.out, &pending.part, &pending.world_from_parent)?;
        let node = self.out.add_node(node_at(&pending.name, &place));
        self.put_shape_on(node, &pending.collider, &shape);
        Some(node)
    }

    fn put_shape_on(&mut self, node: usize, collider: &EntityCollider, shape: &WrittenShape) {
        let set = self.physics.set.clone();
        let mut given = json!({ "shape": shape.index });
        if collider.layers != LayerNames::WALKER || set.layers.names().len() > 1 {
            let filter = json!({
                "collisionSystems": [set.layer_of(collider)],
                "notCollideWithSystems": set.ignored_by(collider),
            });
            given["collisionFilter"] = self.out.share("collisionFilters", filter).into();
        }
        if !collider.trigger {
            let friction = number(collider.friction);
            let material = json!({
                "staticFriction": friction,
                "dynamicFriction": friction,
                "restitution": number(collider.bounce),
                "restitutionCombine": "maximum",
            });
            given["physicsMaterial"] = self.out.share("physicsMaterials", material).into();
        }
        self.out.extensions.insert(BODY);
        self.out.node(node)["extensions"][BODY][if collider.trigger { "trigger" } else { "collider" }] = given;
        if !is_plain(collider) {
            self.describe_in_extras(node, collider, shape);
        }
    }

    fn describe_in_extras(&mut self, node: usize, collider: &EntityCollider, shape: &WrittenShape) {
        let set = &self.physics.set;
        let mut extras = shape.extras.clone();
        if let (Value::Object(extras), Value::Object(settings)) = (&mut extras, pruned(set.settings_of(collider))) {
            extras.extend(settings);
        }
        if let Some(weight) = collider.mover.and_then(|body| set.weight_of(body)).filter(|_| !collider.trigger) {
            extras["mass"] = number(weight.mass);
        }
        self.out.node(node)["extras"][Collider::GLTF_EXTRAS] = extras;
    }
}

/// Whether it is a mesh that collides only because nothing says otherwise.
fn is_plain(collider: &EntityCollider) -> bool {
    let usual = Collider::default();
    collider.source == Source::Mesh
        && collider.motion != Motion::Dynamic
        && !collider.trigger
        && (collider.layers, collider.friction, collider.bounce) == (LayerNames::WALKER, usual.friction, usual.bounce)
}

fn pending(name: &str, collider: &Arc<EntityCollider>, part: Part, world_from_parent: Affine3A) -> PendingShape {
    let name = format!("{name} {}", if collider.trigger { "trigger shape" } else { "collider" });
    PendingShape { name, collider: collider.clone(), part, world_from_parent }
}
