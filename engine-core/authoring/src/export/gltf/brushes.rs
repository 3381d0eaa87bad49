//! Brushes and patches: one mesh for the static ones, and one for each entity that moves some.

use std::cell::RefCell;

use engine_core::document::{Component, Record, RecordId};
use engine_core::level::{Brush, BrushRole, Layer, Patch, Transform};
use engine_core::runtime::{BrushMesh, Entity, Game, Look};
use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::Exporter;
use super::nodes::node_at;

/// What of a level's brushes is yet to be written.
#[derive(Default)]
pub struct Brushwork {
    /// By their bodies.
    meshes: FxHashMap<Option<RecordId>, Vec<BrushMesh>>,
    /// The entities that the merged meshes leave nothing of.
    absorbed: FxHashSet<RecordId>,
}

/// Whether it holds nothing but geometry that goes into a merged mesh.
fn is_only_brushwork(game: &Game, record: &Record) -> bool {
    let format = game.document().format();
    let mut components = record.iter().map(|(name, _)| name.as_str()).filter(|name| format.is_component(name));
    (record.has::<Brush>() || record.has::<Patch>())
        && components.all(|name| [Transform::NAME, Brush::NAME, Patch::NAME, Layer::NAME].contains(&name))
        && role_of(record) != Some(BrushRole::Trigger)
}

/// Reads none of the faces.
fn role_of(record: &Record) -> Option<BrushRole> {
    Some(record.get(Brush::NAME)?.as_fields()?.read("role").unwrap_or_default())
}

impl Brushwork {
    pub fn of(game: &Game) -> Self {
        let mut absorbed = FxHashSet::default();
        for (id, record) in game.document().records() {
            let has_children = game.entity(id).is_some_and(|entity| game.children(entity).next().is_some());
            if is_only_brushwork(game, record) && !has_children {
                absorbed.insert(id);
            }
        }
        // An entity that a component refers to keeps its node.
        let referred = RefCell::new(Vec::new());
        let others = game.document().records().filter(|(id, _)| !absorbed.is_empty() && !absorbed.contains(id));
        for (_, record) in others {
            _ = record.with_ids(&|id| {
                referred.borrow_mut().push(RecordId(id));
                None
            });
        }
        for id in referred.into_inner() {
            absorbed.remove(&id);
        }
        let mut brushwork = Self { absorbed, ..Self::default() };
        for mesh in game.brush_meshes() {
            brushwork.meshes.entry(mesh.body).or_default().push(mesh);
        }
        brushwork
    }

    pub fn absorbs(&self, entity: Entity) -> bool {
        self.absorbed.contains(&entity.id())
    }
}

impl Exporter {
    /// Returns the node of the static brushes, if there are any.
    pub(super) fn static_brushes(&mut self) -> Option<usize> {
        let meshes = self.brushwork.meshes.remove(&None)?;
        let node = self.out.add_node(node_at("Brushes", &Affine3A::IDENTITY));
        for mesh in meshes {
            self.brush_mesh(node, "Brushes", mesh.role, &mesh.look);
        }
        Some(node)
    }

    /// The brushes that move with an entity, and its own volume if it is a trigger.
    pub(super) fn brushes_of(&mut self, game: &Game, entity: Entity, node: usize) {
        let name = game.name(entity).unwrap_or_default();
        for mesh in self.brushwork.meshes.remove(&Some(entity.id())).unwrap_or_default() {
            self.brush_mesh(node, name, mesh.role, &mesh.look);
        }
        if let Some(look) = game.trigger_look(entity) {
            self.brush_mesh(node, name, BrushRole::Trigger, &look);
        }
    }

    /// Any but a solid one goes on a child that names its role.
    fn brush_mesh(&mut self, node: usize, name: &str, role: BrushRole, look: &Look) {
        if role == BrushRole::Solid {
            let holder = self.holder(node, "brushes", false);
            return self.still_parts(holder, name, look, ..);
        }
        let role_name = format!("{role:?}");
        let noun = role_name.to_lowercase();
        let name = format!("{name} {noun}");
        let holder =
            if role.is_drawn() { self.child(node, &name, &Affine3A::IDENTITY) } else { self.holder(node, &noun, true) };
        self.still_parts(holder, &name, look, ..);
        self.extend(holder, json!({ "extras": { Brush::NAME: { "role": role_name } } }));
    }
}
