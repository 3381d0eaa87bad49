//! An entity as a node, with what it shows.

use std::ops::RangeBounds;
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::{Component, Record};
use engine_core::json::components;
use engine_core::level::{Animator, Attachment, Brush, CustomProperties, Mesh, ModelNode, Patch, Transform};
use engine_core::model::{Extras, Model};
use engine_core::runtime::{Entity, Game, Look};
use glam::Affine3A;
use serde_json::json;

use super::Exporter;
use super::clips::{Morphing, PlacedNode};
use super::nodes::{node, node_at};

/// The components that glTF has a form of its own for.
const CONVERTED: [&str; 7] = ["Transform", "Mesh", "Light", "Camera", ModelNode::NAME, Brush::NAME, Patch::NAME];

/// Its components, its id, and its custom properties. Those stay inside their component only if a name is taken.
fn extras_of(record: &Record, entity: Entity, game: &Game) -> Extras {
    let mut extras = components(record, game.document().format(), game.catalog(), &CONVERTED);
    extras.insert("id".into(), json!(entity.id()));
    if let Some(Ok(custom)) = record.component::<CustomProperties>().map(|properties| properties.parse()) {
        if custom.keys().all(|key| !extras.contains_key(key)) {
            extras.shift_remove(CustomProperties::NAME);
        }
        for (key, value) in custom {
            extras.entry(key).or_insert(value);
        }
    }
    extras
}

/// Whether something would be lost if it were written as plain meshes.
fn needs_its_nodes(model: &Model) -> bool {
    let is_special = |node: &engine_core::model::Node| {
        node.is_hidden || node.camera.is_some() || !node.weights.is_empty() || !node.extras.is_empty()
    };
    let is_a_tree = model.scene_nodes.len() > 1;
    is_a_tree
        || model.joints > 0
        || !model.clips.is_empty()
        || model.scene_nodes.iter().any(|node| is_special(&model.nodes[*node]))
}

/// The nodes that an entity has in the file.
struct EntityNodes {
    /// What its parent adopts.
    top: usize,
    /// What its model's clips move.
    moving: usize,
    own: usize,
}

impl Exporter {
    pub(super) fn model(&mut self, game: &mut Game, id: AssetId) -> Option<Arc<Model>> {
        self.models.entry(id).or_insert_with(|| game.load::<Model>(id).get()).clone()
    }

    /// Closes the nodes of all but `parent` and the entities above it, which alone can gain children. Returns its node.
    pub(super) fn return_to(&mut self, parent: Option<Entity>) -> Option<usize> {
        while let Some((_, node)) = self.lineage.pop_if(|(entity, _)| Some(*entity) != parent) {
            self.finish_colliders_of(node);
            self.out.close_nodes_from(node);
        }
        self.lineage.last().map(|(_, node)| *node)
    }

    /// Returns its node if it is at the top. Entities must come in the outliner's order.
    pub(super) fn entity(&mut self, game: &mut Game, entity: Entity) -> Option<usize> {
        let parent = game.parent(entity);
        let parent_node = self.return_to(parent);
        let record = game.document().record(entity.id())?.clone();
        self.world_from_entity = game.world_from_local(entity).unwrap_or_default();
        let unpacked = record.component::<ModelNode>().and_then(|link| {
            let model = self.model(game, link.model.id.some()?)?;
            let index = model.nodes.iter().position(|node| node.name == link.node)?;
            Some((link.model.id, model, index))
        });
        let nodes = self.entity_nodes(&record, unpacked.as_ref().map(|(_, model, index)| (&**model, *index)));
        self.set_extras(nodes.own, extras_of(&record, entity, game));
        let morphing = self.all_that_it_shows(game, entity, &record, nodes.own);
        self.brushes_of(game, entity, nodes.own);
        self.add_camera_and_light(nodes.own, record.component(), record.component());
        self.colliders_of(game, entity, nodes.own, nodes.own..self.out.node_count());
        if let Some((id, model, index)) = unpacked {
            self.casts.add_unpacked(entity, id, &model, index, PlacedNode { node: nodes.moving, morphing });
        }
        self.lineage.push((entity, nodes.own));
        let Some((parent, parent_node)) = parent.zip(parent_node) else { return Some(nodes.top) };
        let joint = record.component::<Attachment>().and_then(|held| self.casts.joint(parent, &held.joint.0));
        self.out.adopt(joint.unwrap_or(parent_node), nodes.top);
        None
    }

    /// A clip sets a node's whole transform. So an entity that has left its node's place gets a node for the difference.
    fn entity_nodes(&mut self, record: &Record, unpacked: Option<(&Model, usize)>) -> EntityNodes {
        let name = record.name();
        let transform: Transform = record.component().unwrap_or_default();
        if let Some((model, index)) = unpacked {
            let original = &model.nodes[index];
            let rest =
                Affine3A::from_scale_rotation_translation(original.scale, original.rotation, original.translation);
            let offset = transform.parent_from_local() * model.model_from_file * rest.inverse();
            if offset.is_finite() && !offset.abs_diff_eq(Affine3A::IDENTITY, 1e-3) {
                let top = self.out.add_node(node_at(&format!("{name} offset"), &offset));
                let moving = self.child(top, &format!("{name} motion"), &rest);
                let own = self.child(moving, name, &model.model_from_file.inverse());
                return EntityNodes { top, moving, own };
            }
        }
        let own = self.out.add_node(node(name, transform.position, transform.orientation(), transform.scale));
        EntityNodes { top: own, moving: own, own }
    }

    /// Its mesh, its blockout and its text.
    fn all_that_it_shows(&mut self, game: &mut Game, entity: Entity, record: &Record, node: usize) -> Option<Morphing> {
        let mesh = record.component::<Mesh>().unwrap_or_default();
        let mut morphing = None;
        let mut mesh_slots = 0;
        let is_only_a_shape = mesh.hidden && self.is_collision_mesh(game, &mesh.model);
        if let Some(look) = game.mesh_look(entity).filter(|_| !is_only_a_shape).cloned() {
            let holder = self.holder(node, "mesh", mesh.hidden);
            morphing = self.mesh_of(game, entity, &mesh, &look, holder);
            mesh_slots = if mesh.hidden { 0 } else { look.surfaces().len() };
        }
        if let Some(look) = game.look(entity) {
            self.still_parts(node, record.name(), look, mesh_slots..look.surfaces().len() - game.brush_slots(entity));
        }
        morphing
    }

    fn mesh_of(&mut self, game: &mut Game, entity: Entity, mesh: &Mesh, look: &Look, node: usize) -> Option<Morphing> {
        let reference = &mesh.model;
        if !reference.is_set() {
            self.still_parts(node, game.name(entity).unwrap_or_default(), look, ..);
            return None;
        }
        // The placeholder of a missing model is left out.
        let model = self.model(game, reference.id).filter(|model| model.figure(reference).is_some())?;
        let has_attachments = game.children(entity).any(|child| game.get::<Attachment>(child).is_some());
        let is_rigged = has_attachments || game.get::<Animator>(entity).is_some();
        if self.keeps_variants {
            self.add_variants(&model);
        }
        if reference.part.is_none() && (is_rigged || needs_its_nodes(&model)) {
            let placed = self.character(node, &model, look.surfaces(), &mesh.hidden_meshes);
            self.casts.add_character(entity, model, placed);
            return None;
        }
        if let Some(part) = model.mesh_use(reference).filter(|part| !part.weights.is_empty()) {
            let holder = self.import_settings(node, &model);
            return self.deformed_mesh(holder, part, look.surfaces(), None, &model.model_from_file);
        }
        let title = game.catalog().entry(reference.id).map(|entry| AssetKind::title(&entry.path));
        self.still_parts(node, reference.split_part().map(|(_, part)| part).or(title).unwrap_or_default(), look, ..);
        for (place, light) in &look.figure().lights {
            let holder = self.child(node, &format!("{} light", title.unwrap_or_default()), place);
            self.add_camera_and_light(holder, None, Some(*light));
        }
        None
    }

    /// The parts in `slots`. Those that lie together make one mesh.
    pub(super) fn still_parts(&mut self, node: usize, name: &str, look: &Look, slots: impl RangeBounds<usize>) {
        let parts: Vec<_> = look.figure().parts.iter().filter(|part| slots.contains(&part.slot)).collect();
        for group in parts.chunk_by(|a, b| a.figure_from_part == b.figure_from_part) {
            let place = group[0].figure_from_part;
            // A node cannot hold shear, so that goes into the vertices.
            let is_sheared = !Transform::default().fitted_to(&place).matches(&place);
            let sheared = |geometry: &Arc<_>| Arc::new(engine_core::model::Geometry::transformed(geometry, &place));
            let geometries: Vec<_> = group
                .iter()
                .map(|part| if is_sheared { sheared(&part.geometry) } else { part.geometry.clone() })
                .collect();
            let pieces: Vec<_> = group
                .iter()
                .zip(&geometries)
                .map(|(part, geometry)| (geometry, &look.surfaces()[part.slot], None))
                .collect();
            let place = if is_sheared { Affine3A::IDENTITY } else { place };
            let mesh = self.mesh(name, &pieces, &[], &place);
            let is_alone = group.len() == parts.len() && self.out.node(node).get("mesh").is_none();
            let holder = if is_alone && place == Affine3A::IDENTITY {
                node
            } else {
                self.child(node, &format!("{name} part"), &place)
            };
            self.extend(holder, json!({ "mesh": mesh }));
        }
    }
}
