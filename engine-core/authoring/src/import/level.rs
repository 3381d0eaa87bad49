//! Unpacks a model's scene into a level.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, AssetRef, Catalog, Entry, HandleFile, Sources};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, CustomProperties, Environment, Mesh, ModelNode, Transform};
use engine_core::model::{Clip, Model, ModelSettings, Node};

use super::Plan;
use super::level_colliders::ColliderUnpacker;
use crate::order;
use crate::project::Index;

impl Plan {
    /// Adds `STEM.level.ron` beside each model that was asked for.
    pub fn add_levels(&mut self, index: &Index) -> Result<(), Diagnostic> {
        let is_model = |asset: &&PathBuf| AssetKind::of(asset) == Some(AssetKind::Model);
        let models: Vec<_> = self.assets.iter().filter(is_model).cloned().collect();
        let mut catalog = Catalog::clone(&index.catalog);
        for model in models {
            let target = model.with_extension("level.ron");
            let source = self.copies[&model].source.clone();
            match self.copies.get(&target) {
                Some(other) if other.source == source => continue,
                Some(other) => {
                    let sources = format!("{} and {}", other.source.display(), source.display());
                    let cause = format!("{sources} would both make this level, so nothing was imported");
                    return Err(Diagnostic::error(target, cause));
                }
                None => {}
            }
            let level = self.level_for(&model, index, &mut catalog)?;
            self.copy(&source, &target, Some(level.to_ron().into_bytes()))?;
            self.assets.push(target);
        }
        Ok(())
    }

    /// Settles the id of the model that will lie at `model`, since the level names it by that.
    fn level_for(&mut self, model: &Path, index: &Index, catalog: &mut Catalog) -> Result<Document, Diagnostic> {
        let outside = || Diagnostic::error(model, "it is outside the project");
        let path = catalog.relative(model).ok_or_else(outside)?;
        let copy = self.copies.get_mut(model).ok_or_else(outside)?;
        let entry = Entry { id: copy.id_at(model, index, catalog)?, path, kind: AssetKind::Model };
        copy.id = Some(entry.id);
        catalog.insert(entry.clone());
        // A model that is imported again keeps the settings that it has in the project.
        let handle = HandleFile::of(model).or_else(|| copy.foreign_handle(Some(AssetKind::Model)));
        let settings = handle.map_or_else(ModelSettings::for_new_model, |handle| handle.settings());
        let loaded = Model::load_with_settings(&copy.source, &Sources::for_file(&copy.source).untextured(), settings)?;
        Ok(level_from_model(&loaded, &entry))
    }
}

/// One entity for each node of the default scene. A skinned model stays one entity, as its parts share a skeleton.
///
/// The same asset always gives the same level.
pub fn level_from_model(model: &Model, entry: &Entry) -> Document {
    let mut document = Document::new(level::format());
    document.asset_paths.insert(entry.id, entry.path.clone());
    let showing = |model: AssetRef| Mesh { model, ..Mesh::default() };
    let id_of = |node: &str| ModelNode { model: entry.id.into(), node: node.to_owned() }.entity();
    if model.joints > 0 {
        let record = Record::default().with_name(AssetKind::title(&entry.path)).with_place(None, "V");
        let record = record.with_component(&Transform::default()).with_component(&showing(entry.id.into()));
        document.replace(id_of(""), Some(record));
        return document;
    }
    let mut ids = vec![None; model.nodes.len()];
    let moved: BTreeSet<_> = model.clips.iter().flat_map(Clip::moved_nodes).collect();
    let colliders = ColliderUnpacker::new(model, entry.id);
    let parents: BTreeSet<_> = model.nodes.iter().filter_map(|node| node.parent).collect();
    for (&index, order) in model.scene_nodes.iter().zip(order::sequence("V", model.scene_nodes.len())) {
        let node = &model.nodes[index];
        if colliders.is_brought(index) && !parents.contains(&index) {
            continue;
        }
        let mesh = node.mesh.filter(|_| !colliders.is_brought(index)).map(|mesh| &model.meshes[mesh]);
        let name =
            if node.given_name.is_empty() { mesh.map_or(&node.name, |mesh| &mesh.name) } else { &node.given_name };
        let mut record = Record::default().with_name(name).with_component(&transform(node, model));
        record = record.with_place(node.parent.and_then(|parent| ids[parent]), &order);
        if let Some(mesh) = mesh {
            let (kind, name) = if node.figure.is_some() { ("node", &node.name) } else { ("mesh", &mesh.name) };
            record = record
                .with_component(&Mesh { hidden: node.is_hidden, ..showing(AssetRef::part_of(entry.id, kind, name)) });
        }
        record = with_light_and_camera(record, node);
        if moved.contains(&index) {
            record = record.with_component(&ModelNode { model: entry.id.into(), node: node.name.clone() });
        }
        if let Some(properties) = custom_properties(node) {
            record = record.with_component(&properties);
        }
        let id = id_of(&node.name);
        ids[index] = Some(id);
        let (record, shapes) = colliders.equip(index, record);
        document.replace(id, Some(record));
        for (shape, order) in shapes.iter().zip(["T", "U"]) {
            document.replace(id_of(&format!("{}#{order}", node.name)), Some(shape.with_place(Some(id), order)));
        }
    }
    if model.exposure != 0.0 {
        let record = Record::default().with_name("Environment").with_place(None, "U");
        let record = record.with_component(&Transform::default()).with_component(&environment(model.exposure));
        document.replace(id_of(""), Some(record));
    }
    document
}

fn with_light_and_camera(mut record: Record, node: &Node) -> Record {
    if let Some(light) = &node.light {
        record = record.with_component(light);
    }
    if let Some(camera) = &node.camera {
        record = record.with_component(camera);
    }
    record
}

/// The sky and what glows look as they would with no exposure.
fn environment(exposure: f32) -> Environment {
    let brightening = ((-exposure).exp2() * 100.0).round() / 100.0;
    Environment { exposure, intensity: brightening, glow: brightening, ..Environment::with_effects() }
}

fn custom_properties(node: &Node) -> Option<CustomProperties> {
    let mut extras = node.extras.clone();
    // An export gives each node the id of its entity, and this is a new one.
    extras.retain(|key, value| key != "id" || value.as_str().is_none_or(|id| id.parse::<RecordId>().is_err()));
    (!extras.is_empty()).then(|| CustomProperties::of(&extras))
}

fn transform(node: &Node, model: &Model) -> Transform {
    let own =
        Transform { position: node.translation, scale: node.scale, ..Transform::default() }.turned_to(node.rotation);
    // Each mesh has the import settings applied already, so only the spaces between them are left to convert.
    let converted = model.model_from_file * own.parent_from_local() * model.model_from_file.inverse();
    if model.model_from_file == glam::Affine3A::IDENTITY { own } else { own.fitted_to(&converted) }
}
