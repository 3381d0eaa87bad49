//! Gives the entities of an unpacked model what its nodes collide as.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::assets::{AssetId, AssetRef};
use engine_core::document::{Component, Record};
use engine_core::level::{Collider, ColliderMotion, ColliderShape, Mesh, Transform};
use engine_core::model::{Model, NodePhysics, NodeShape, Shape, ShapeSource};

pub struct ColliderUnpacker<'a> {
    model: &'a Model,
    asset: AssetId,
    /// The nodes that are named for collision, and that a placement of their owner's mesh brings along.
    brought: BTreeSet<usize>,
    /// The nodes whose meshes are only to be seen.
    passable: BTreeSet<usize>,
    /// The nodes that have a physics extension, or lie below one that has.
    governed: BTreeSet<usize>,
}

impl<'a> ColliderUnpacker<'a> {
    pub fn new(model: &'a Model, asset: AssetId) -> Self {
        let mut unpacker =
            Self { model, asset, brought: BTreeSet::new(), passable: BTreeSet::new(), governed: BTreeSet::new() };
        unpacker.read_names();
        unpacker.read_extensions();
        unpacker
    }

    fn read_names(&mut self) {
        let Model { nodes, scene_nodes, collision_meshes, .. } = self.model;
        let mut first_owners = BTreeMap::new();
        let mut involved = BTreeSet::new();
        for named in collision_meshes {
            involved.insert(named.node);
            involved.extend(named.owner);
            let Some(owner) = named.owner.filter(|owner| *owner != named.node) else { continue };
            // Of the nodes that share a mesh, its placements follow the first.
            if *first_owners.entry(nodes[owner].mesh).or_insert(owner) == owner {
                self.brought.insert(named.node);
            } else {
                self.passable.insert(owner);
            }
        }
        // In a scene that is made for Godot, only what is marked collides.
        if collision_meshes.iter().any(|named| named.has_suffix) {
            self.passable.extend(scene_nodes.iter().filter(|node| !involved.contains(node)));
        }
    }

    fn read_extensions(&mut self) {
        let Model { nodes, scene_nodes, .. } = self.model;
        let mut in_bodies = BTreeSet::new();
        let mut has_static_solid = false;
        for &index in scene_nodes {
            let physics = nodes[index].physics.as_deref();
            let is_below =
                |marked: &BTreeSet<usize>| nodes[index].parent.is_some_and(|parent| marked.contains(&parent));
            if physics.is_some() || is_below(&self.governed) {
                self.governed.insert(index);
            }
            let moves = physics.is_some_and(|it| matches!(it.motion, ColliderMotion::Moved | ColliderMotion::Dynamic));
            if moves || is_below(&in_bodies) {
                in_bodies.insert(index);
            } else {
                has_static_solid |= physics.is_some_and(|it| it.shapes.iter().any(|shape| !shape.collider.trigger));
            }
        }
        // A file with only props and triggers says nothing about its floors, which then keep their triangles.
        self.passable.extend(if has_static_solid { scene_nodes.iter().copied().collect() } else { in_bodies });
    }

    /// Whether a node's mesh needs no entity, since that of its owner has it.
    pub fn is_brought(&self, node: usize) -> bool {
        self.brought.contains(&node)
    }

    /// A node's entity with its collider, and a new child for each shape that it cannot hold itself.
    pub fn equip(&self, index: usize, mut record: Record) -> (Record, Vec<Record>) {
        let node = &self.model.nodes[index];
        let NodePhysics { motion, mass, mut shapes } = node.physics.as_deref().cloned().unwrap_or_default();
        // A trigger would take the place of a body.
        let is_body = motion != ColliderMotion::Auto;
        let fits = |shape: &NodeShape| match shape.source {
            _ if shape.collider.trigger && is_body => false,
            ShapeSource::Nothing => true,
            ShapeSource::Mesh(mesh) => node.mesh.is_none_or(|own| own == mesh),
            ShapeSource::Cylinder(_) => false,
        };
        if shapes.first().is_some_and(fits) {
            record = self.with_shape(record, &shapes.remove(0));
        } else if is_body || (self.passable.contains(&index) && record.has::<Mesh>()) {
            record = record.with_component(&Collider { shape: ColliderShape::None, ..Collider::default() });
        }
        if is_body {
            record = record.updated(|collider: &mut Collider| (collider.motion, collider.mass) = (motion, mass));
        }
        let plain_triangles = Collider { shape: ColliderShape::TriangleMesh, ..Collider::default() };
        let is_free = node.parent.is_none_or(|parent| !self.governed.contains(&parent));
        if is_free && record.component() == Some(plain_triangles) {
            record = record.with(Collider::NAME, None);
        }
        let child = |shape: &NodeShape| {
            let noun = if shape.collider.trigger { "trigger" } else { "collider" };
            let child = Record::default().with_name(&format!("{} {noun}", record.name()));
            self.with_shape(child.with_component(&Transform::default()), shape)
        };
        let children = shapes.iter().map(child).collect();
        (record, children)
    }

    fn with_shape(&self, mut record: Record, shape: &NodeShape) -> Record {
        let imported = Transform::default().fitted_to(&self.model.model_from_file);
        let hidden = Mesh { hidden: true, ..Mesh::default() };
        match shape.source {
            ShapeSource::Mesh(mesh) if !record.has::<Mesh>() => {
                let model = AssetRef::part_of(self.asset, "mesh", &self.model.meshes[mesh].name);
                record = record.with_component(&Mesh { model, ..hidden });
            }
            ShapeSource::Cylinder(size) => {
                record = record.with_component(&Mesh { shape: Shape::Cylinder, ..hidden });
                record = record.with_component(&Transform { scale: size * imported.scale, ..imported });
            }
            ShapeSource::Mesh(_) | ShapeSource::Nothing => {}
        }
        record
            .with_component(&Collider { shape: as_imported(shape.collider.shape, &imported), ..shape.collider.clone() })
    }
}

/// A primitive with the scale and the turn of the import settings.
fn as_imported(mut shape: ColliderShape, imported: &Transform) -> ColliderShape {
    let scale = imported.scale.x;
    match &mut shape {
        ColliderShape::Box { custom: Some(own) } => {
            own.size *= scale;
            own.rotation = imported.rotation;
        }
        ColliderShape::Sphere { custom: Some(own) } => own.radius *= scale,
        ColliderShape::Capsule { custom: Some(own) } => {
            own.radius *= scale;
            own.height *= scale;
            own.rotation = imported.rotation;
        }
        _ => {}
    }
    shape
}
