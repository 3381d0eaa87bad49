//! Models.

use std::path::Path;
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind, Catalog, Entry, HandleFile, Load, Sources};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Mesh};
use engine_core::model::{Model, ModelSettings};
use engine_core::{Diagnostic, Reflect};

use super::colliders::ColliderRules;
use super::{Builder, BuiltForm, Checks, Exportable, Exporter, Facts, Importer, PLAIN_FILE, Source, Support};
use crate::paths::resolved;

pub const SUPPORT: Support = Support {
    facts,
    importer: Importer::Model,
    first_settings,
    exporter: Some(Exporter { endings: &[".glb", ".gltf", ".json"], read: as_level }),
    builder: Builder::of(BuiltForm::Model),
    checks: Checks { load, ..Checks::NONE },
    ..PLAIN_FILE
};

fn first_settings(handle: &mut HandleFile) {
    handle.set_settings_value(&ModelSettings::schema(), &ModelSettings::for_new_model().to_value());
}

fn facts(facts: &mut Facts, source: &Source) -> Result<(), Diagnostic> {
    let settings: ModelSettings = HandleFile::of(source.file).map(|handle| handle.settings()).unwrap_or_default();
    for link in settings.materials.into_iter().filter(|link| link.file.is_set()) {
        facts.last_paths.insert(link.file.id, link.path);
        facts.uses.insert(link.file);
    }
    let model = Model::load_with_own_materials(source.file, source.sources)?;
    facts.parts = model.parts().map(|(kind, name)| format!("{kind}/{name}")).collect();
    facts.objects = model.scene.parts.len();
    // The cache is JSON, which has no infinity.
    facts.clips = model.clips.iter().map(|clip| (clip.name.clone(), clip.duration.min(f32::MAX))).collect();
    facts.joints = model.joints;
    facts.material_slots = model.material_slots;
    facts.uris = model.files.into_keys().collect();
    Ok(())
}

fn load(file: &Path, sources: &Sources, is_faulty: bool) -> Result<Vec<Diagnostic>, Diagnostic> {
    // Its warnings would repeat what the index says is missing.
    if is_faulty {
        return Ok(Vec::new());
    }
    let Model { mut warnings, collider, .. } = Model::load(file, sources)?;
    let causes = collider.iter().flat_map(|collider| ColliderRules::new(sources.catalog.root()).of_collider(collider));
    warnings.extend(causes.map(|cause| Diagnostic::warning(file, cause)));
    Ok(warnings)
}

/// A level of one entity that shows the model.
fn as_level(file: &Path, catalog: Arc<Catalog>) -> Result<Exportable, Diagnostic> {
    Model::load(file, &Sources { catalog: catalog.clone(), images: None })?;
    let file = resolved(file);
    let mut catalog = Catalog::clone(&catalog);
    if catalog.relative(&file).is_none() {
        catalog = Catalog::empty(file.parent().unwrap_or(&file).to_owned());
    }
    let path = catalog.relative(&file).unwrap_or_default();
    let id = catalog.at(&path).map_or(AssetId::derived(path.as_bytes()), |entry| entry.id);
    let mesh = Mesh { model: id.into(), ..Mesh::default() };
    let mut document = Document::new(level::format());
    document.replace(RecordId(id.0), Some(Record::default().with_name(AssetKind::title(&path)).with_component(&mesh)));
    catalog.insert(Entry { id, path, kind: AssetKind::Model });
    Ok(Exportable { document, catalog: catalog.into(), warnings: Vec::new() })
}
