//! Levels, and the rules that no single field can break.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::animation::{self, components::Character};
use engine_core::assets::{AssetId, AssetRef, Catalog, Load, Sources};
use engine_core::bake::{self, Bake};
use engine_core::document::{Document, RecordId};
use engine_core::font::{self, FontData, LoadedFont};
use engine_core::level::{
    Animator, Attachment, CustomProperties, Environment, Hierarchy, Light, LightKind, Mesh, ModelNode, Prefab,
    ResolvedLevel, Text,
};
use engine_core::model::Model;

use super::colliders::ColliderRules;
use super::{Builder, BuiltForm, Checks, DOCUMENT, Dependence, Exportable, Exporter, LiveFindings, Support};

pub const SUPPORT: Support = Support {
    exporter: Some(Exporter {
        endings: &[".glb", ".gltf", ".json", ".map", ".nav.json", ".navmesh", ".nav.obj"],
        read: with_prefabs,
    }),
    builder: Builder::of(BuiltForm::Level),
    checks: Checks { live: check, depend_on: Dependence::Declarations, ..Checks::NONE },
    ..DOCUMENT
};

fn with_prefabs(file: &Path, catalog: Arc<Catalog>) -> Result<Exportable, Diagnostic> {
    let level = ResolvedLevel::load(file, &Sources { catalog: catalog.clone(), images: None })?;
    Ok(Exportable { document: level.document, catalog, warnings: level.problems })
}

fn check(file: &Path, document: &Document, catalog: &Arc<Catalog>) -> Result<LiveFindings, Diagnostic> {
    let ResolvedLevel { document, mut problems, .. } = ResolvedLevel::of(document.clone(), file, catalog)?;
    // A prefab that is missing or unreadable is reported by its field, or by its own file.
    problems.retain(|problem| problem.path == file);
    problems.extend(broken_rules(catalog, file, &document));
    problems.extend(stray_moves(file, &document));
    problems.extend(bake::KINDS.iter().filter_map(|kind| Bake::of(kind, file, catalog)?.problem(&document, file)));
    Ok(LiveFindings { problems, resolved: Some(document) })
}

/// The entities whose `field`, or what holds that, an instance of the level's own overrides.
fn overriding(level: &Document, field: &str) -> BTreeSet<RecordId> {
    let mut ids = BTreeSet::new();
    for (instance, prefab) in level.all::<Prefab>().filter(|(id, _)| level.suppliers(*id).next().is_none()) {
        let holder = field.split_once('.').map_or(field, |(component, _)| component);
        let matching = prefab.overrides.0.iter().filter(|own| own.field == field || own.field == holder);
        ids.extend(matching.filter_map(|own| own.target(instance)));
    }
    ids
}

/// The moves out of an instance that lead nowhere. Those within one are orphans instead.
fn stray_moves(file: &Path, level: &Document) -> Vec<Diagnostic> {
    let moved = overriding(level, "parent");
    if moved.is_empty() {
        return Vec::new();
    }
    let hierarchy = Hierarchy::new(level);
    let warning = |id: RecordId| {
        let name = level.record(id)?.name();
        let cause = format!("\"{name}\": what it was moved under is missing, or lies below it");
        Some(Diagnostic::warning(file, cause).about(id))
    };
    let is_by_a_move = |stray: &RecordId| {
        let named_lineage = std::iter::successors(Some(*stray), |id| level.record(*id)?.parent());
        level.suppliers(*stray).next().is_some() && named_lineage.take(level.len()).any(|id| moved.contains(&id))
    };
    hierarchy.strays().filter(is_by_a_move).filter_map(warning).collect()
}

/// An entity's name, and whose it is.
fn described(level: &Document, id: RecordId) -> String {
    let name = |id| level.record(id).map_or("", |record| record.name());
    match level.suppliers(id).last() {
        Some(instance) => format!("\"{}\" of the instance \"{}\"", name(id), name(instance)),
        None => format!("its own \"{}\"", name(id)),
    }
}

/// `level` holds what its prefabs supply. A fault inside a prefab is left to that prefab's own check.
fn broken_rules(catalog: &Arc<Catalog>, file: &Path, level: &Document) -> Vec<Diagnostic> {
    let mut rules =
        Rules { catalog, level, characters: BTreeMap::new(), models: BTreeMap::new(), fonts: BTreeMap::new() };
    let used_environment = Environment::in_force(level, level.all::<Environment>().map(|(id, _)| id));
    let hiding_by_override = overriding(level, "Mesh.hidden_meshes");
    let mut varied_by_override = overriding(level, "Mesh.variant");
    varied_by_override.extend(overriding(level, "Mesh.model"));
    let colliders = ColliderRules::new(catalog.root());
    let collider_fields = ["shape", "trigger", "motion", "layer", "ignores"].map(|field| format!("Collider.{field}"));
    let colliding_by_override: BTreeSet<_> =
        collider_fields.iter().flat_map(|field| overriding(level, field)).collect();
    let mut problems = Vec::new();
    for (id, record) in level.records() {
        let mut causes = Vec::new();
        if record.has::<Environment>()
            && let Some(used) = used_environment.filter(|used| *used != id)
        {
            causes.push(format!("this environment has no effect, as the level uses {}", described(level, used)));
        }
        if record.instance().is_none() || hiding_by_override.contains(&id) {
            causes.extend(rules.lost_meshes(id));
        }
        if record.instance().is_none() || varied_by_override.contains(&id) {
            causes.extend(rules.lost_variant(id));
        }
        if record.instance().is_none() || colliding_by_override.contains(&id) {
            causes.extend(colliders.of_entity(level, id));
        }
        if record.instance().is_none() {
            causes.extend(rules.inside_out_cone(id));
            causes.extend(rules.foreign_graph(id));
            causes.extend(rules.lost_joint(id));
            causes.extend(rules.lost_node(id));
            causes.extend(rules.undrawn_text(id));
            let fault = record.component::<CustomProperties>().and_then(|properties| properties.parse().err());
            causes.extend(fault.map(|error| format!("its custom properties are not a JSON object: {error}")));
        }
        for cause in causes {
            problems.push(Diagnostic::warning(file, format!("\"{}\": {cause}", record.name())).about(id));
        }
    }
    problems
}

/// Each rule gives the cause if an entity breaks it. An asset that cannot be read breaks none, as it is listed itself.
struct Rules<'a> {
    catalog: &'a Arc<Catalog>,
    level: &'a Document,
    /// The model that each graph animates.
    characters: BTreeMap<AssetId, Option<AssetRef>>,
    models: BTreeMap<AssetId, Option<Model>>,
    /// The codes of each font's characters.
    fonts: BTreeMap<AssetId, Option<LoadedFont>>,
}

impl Rules<'_> {
    fn inside_out_cone(&self, id: RecordId) -> Option<String> {
        let LightKind::Spot { inner_angle, outer_angle, .. } = self.level.component::<Light>(id)?.kind else {
            return None;
        };
        (inner_angle > outer_angle).then(|| "a spot light's inner angle is wider than its outer angle".to_owned())
    }

    fn foreign_graph(&mut self, id: RecordId) -> Option<String> {
        let graph = self.level.component::<Animator>(id)?.graph.id;
        let file = self.catalog.file(graph)?;
        let character = self.characters.entry(graph).or_insert_with(|| {
            let document = Document::read(&file, &animation::format()).ok()?.document;
            Some(document.all::<Character>().next().map(|(_, it)| it.model).unwrap_or_default())
        });
        let model = self.level.component::<Mesh>(id).unwrap_or_default().model;
        (*character.as_ref()? != model).then(|| "its graph animates another model, so it is not played".to_owned())
    }

    fn model(&mut self, model: AssetId) -> Option<&Model> {
        let catalog = self.catalog;
        let load = || Model::load(&catalog.file(model)?, &Sources { catalog: catalog.clone(), images: None }).ok();
        self.models.entry(model).or_insert_with(load).as_ref()
    }

    fn lost_meshes(&mut self, id: RecordId) -> Option<String> {
        let mesh = self.level.component::<Mesh>(id).filter(|mesh| !mesh.hidden_meshes.0.is_empty())?;
        let lacking = mesh.hidden_meshes.lacking_in(self.model(mesh.model.id)?);
        (!lacking.is_empty()).then(|| format!("its model has no mesh named \"{}\" to hide", lacking.join("\" or \"")))
    }

    fn lost_variant(&mut self, id: RecordId) -> Option<String> {
        let mesh = self.level.component::<Mesh>(id).filter(|mesh| !mesh.variant.0.is_empty())?;
        let is_lacking = mesh.variant.is_lacking_in(self.model(mesh.model.id)?);
        is_lacking.then(|| format!("its model has no material variant named \"{}\"", mesh.variant.0))
    }

    /// Whether a model can be read, and has no node of this name.
    fn lacks_node(&mut self, model: AssetId, name: &str) -> bool {
        let model = self.model(model);
        !name.is_empty() && model.is_some_and(|model| model.nodes.iter().all(|node| node.name != name))
    }

    fn lost_joint(&mut self, id: RecordId) -> Option<String> {
        let joint = self.level.component::<Attachment>(id)?.joint.0;
        let model = self.level.component::<Mesh>(self.level.record(id)?.parent()?)?.model.id;
        self.lacks_node(model, &joint).then(|| format!("its parent's model has no joint named \"{joint}\""))
    }

    fn lost_node(&mut self, id: RecordId) -> Option<String> {
        let ModelNode { model, node } = self.level.component(id)?;
        self.lacks_node(model.id, &node).then(|| format!("its model has no node named \"{node}\", so no clip moves it"))
    }

    fn undrawn_text(&mut self, id: RecordId) -> Vec<String> {
        let Some(text) = self.level.component::<Text>(id) else { return Vec::new() };
        if !text.font.is_set() {
            return Vec::from_iter(
                (!text.text.is_empty()).then(|| "its text has no font, so it is not drawn".to_owned()),
            );
        }
        let read = || {
            let (data, _) = FontData::read(&self.catalog.file(text.font.id)?).ok()?;
            Some(LoadedFont::without_pages(&data))
        };
        let Some(font) = self.fonts.entry(text.font.id).or_insert_with(read) else { return Vec::new() };
        let layout = font.layout(&text);
        let mut causes = Vec::from_iter(font.warnings.iter().map(|damage| format!("in its font, {}", damage.message)));
        let lacking = layout.lacking();
        if !lacking.is_empty() {
            causes.push(format!("its font lacks {}", font::listed(lacking.into_iter())));
        }
        causes.extend(layout.problems.iter().map(|problem| format!("in its text, {problem}")));
        causes.extend(font.font.fault_with(&text));
        causes
    }
}
