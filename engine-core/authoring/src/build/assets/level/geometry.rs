//! The triangles of a level that lie in no model's file: brushes, patches, blockout, decals and merged meshes.

use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{Blockout, Brush, Decal, Hierarchy, Mesh, ParticleEmitter, Patch, Text};
use engine_core::model::Figure;
use engine_core::runtime::{Entity, Game, Look};
use glam::Affine3A;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::merging::{self, Merger};
use crate::build::job::Job;
use crate::build::models::{self, SceneNode};

#[derive(Default)]
pub struct OwnGeometry {
    /// Of its `.glb`, if it has anything to put in one.
    pub path: Option<String>,
    /// The entities whose meshes and blockout are among the merged ones.
    pub merged: FxHashSet<RecordId>,
}

fn has_own_geometry(record: &Record) -> bool {
    record.has::<Brush>() || record.has::<Patch>() || record.has::<Blockout>() || record.has::<Decal>()
}

/// `hierarchy` has every entity where the game first has it.
pub fn write(job: &Job, level: &Document, hierarchy: &Hierarchy) -> Result<OwnGeometry, Diagnostic> {
    let options = &job.settings.build;
    let still = if options.merge_static { merging::still_entities(level, hierarchy) } else { FxHashSet::default() };
    if still.is_empty() && !level.records().any(|(_, record)| has_own_geometry(record)) {
        return Ok(OwnGeometry::default());
    }
    let game = load_textured(job, level, &still);
    let mut nodes = brush_nodes(&game, hierarchy);
    let mut merger = Merger::new(options.merge_cell);
    for entity in game.entities() {
        let Some(shown) = Shown::by(entity, &game) else { continue };
        let id = entity.id();
        let world_from_local = hierarchy.world_from_local(id);
        let looks: Vec<_> = shown.mesh.iter().chain(&shown.blockout).cloned().collect();
        let is_merged = still.contains(&id) && merger.add(id, looks, world_from_local);
        let name = game.name(entity).unwrap_or_default();
        let mut add_node = |look, extras| nodes.push(SceneNode { name: name.into(), extras, world_from_local, look });
        if let Some(look) = shown.blockout.filter(|_| !is_merged) {
            add_node(look, json!({ "kind": "Blockout", "entity": id }));
        }
        if let Some((look, order)) = shown.decal {
            add_node(look, json!({ "kind": "Decal", "entity": id, "order": order }));
        }
    }
    nodes.extend(merger.nodes().map_err(|cause| Diagnostic::error(&job.file, cause))?);
    if nodes.is_empty() {
        return Ok(OwnGeometry::default());
    }
    let path = job.write_beside(".glb", &models::write_scene(job, &nodes)?)?;
    Ok(OwnGeometry { path: Some(path), merged: merger.entities })
}

/// The level without what would only have textures decoded for nothing. `still` keep their meshes.
fn load_textured(job: &Job, level: &Document, still: &FxHashSet<RecordId>) -> Game {
    let has_decals = level.records().any(|(_, record)| record.has::<Decal>());
    let mut lean = level.clone();
    for (id, record) in level.records() {
        let mut record = record.with(Text::NAME, None).with(ParticleEmitter::NAME, None);
        if !has_decals && !still.contains(&id) {
            record = record.with(Mesh::NAME, None);
        }
        lean.replace(id, Some(record));
    }
    let images = job.sources.images.clone().unwrap_or_default();
    let mut game = Game::over(job.sources.catalog.clone()).with_settings(job.settings.clone()).with_images(images);
    game.show(lean);
    game
}

fn brush_nodes(game: &Game, hierarchy: &Hierarchy) -> Vec<SceneNode> {
    let mut nodes = Vec::new();
    for mesh in game.brush_meshes().into_iter().filter(|mesh| mesh.role.is_drawn()) {
        let body = mesh.body.and_then(|body| game.document().record(body));
        nodes.push(SceneNode {
            name: body.map_or("Brushes", Record::name).to_owned(),
            extras: json!({ "kind": "Brushes", "entity": mesh.body, "role": format!("{:?}", mesh.role) }),
            world_from_local: mesh.body.map_or(Affine3A::IDENTITY, |body| hierarchy.world_from_local(body)),
            look: mesh.look,
        });
    }
    nodes
}

/// An entity's look, taken apart by the components that it comes from.
struct Shown {
    mesh: Option<Arc<Look>>,
    blockout: Option<Arc<Look>>,
    /// With the order in which it is drawn.
    decal: Option<(Arc<Look>, i32)>,
}

impl Shown {
    /// The slots of a look are those of its mesh, and then one of its blockout.
    fn by(entity: Entity, game: &Game) -> Option<Self> {
        let look = game.look(entity)?;
        let record = game.document().record(entity.id())?;
        let is_hidden = record.component::<Mesh>().is_some_and(|mesh| mesh.hidden);
        let mesh = game.mesh_look(entity).filter(|_| !is_hidden).cloned();
        let mesh_slots = mesh.as_ref().map_or(0, |mesh| mesh.surfaces().len());
        let blockout = if record.has::<Blockout>() { one_slot(look, mesh_slots) } else { None };
        let mut orders = look.surfaces().iter().enumerate().filter_map(|(slot, it)| Some((slot, it.decal_order?)));
        let decal = orders.next().and_then(|(slot, order)| Some((one_slot(look, slot)?, order)));
        Some(Self { mesh, blockout, decal })
    }
}

/// `None` if it has no triangles there.
fn one_slot(look: &Look, slot: usize) -> Option<Arc<Look>> {
    let mut figure = Figure { slots: vec![look.surfaces().get(slot)?.clone()], ..Figure::default() };
    figure.parts.extend(look.figure().parts.iter().filter(|part| part.slot == slot).cloned());
    for part in &mut figure.parts {
        part.slot = 0;
    }
    (figure.triangles() > 0).then(|| Look::of(figure))
}
