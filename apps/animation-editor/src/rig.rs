//! The graph as it is being edited, compiled again after each change, and the models that it needs.

use std::sync::Arc;

use engine_core::animation::Graph;
use engine_core::animation::components::{Character, Clip, Follows, Parameter, State, Transition};
use engine_core::animation::reuse::Original;
use engine_core::assets::{Asset, AssetId, AssetKind, AssetRef};
use engine_core::document::{Component, Document, RecordId};
use engine_core::level::Hierarchy;
use engine_core::model::retarget::Retargeter;
use engine_core::model::{self, Model};
use rustc_hash::FxHashMap;
use shell::Workspace;

#[derive(Default)]
pub struct Rig {
    pub hierarchy: Hierarchy,
    pub graph: Arc<Graph>,
    models: FxHashMap<AssetId, Asset<Model>>,
    /// The graph that this one follows.
    original: Option<Asset<Original>>,
}

impl Rig {
    pub fn sync(&mut self, workspace: &mut Workspace) {
        let changed = workspace.take_changes();
        let arrived = workspace.project.take_arrivals();
        let is_needed =
            |id: &AssetId| self.models.contains_key(id) || self.original.as_ref().is_some_and(|it| it.id() == *id);
        if changed.is_empty() && !arrived.iter().any(is_needed) {
            return;
        }
        let document = &mut workspace.tab.document;
        let assets = &mut workspace.project.assets;
        let ctx = &workspace.window.ctx;
        self.hierarchy.update(document, &changed);
        let followed = Follows::of(document).map(|(_, follows)| follows.graph);
        self.original = followed.as_ref().map(|graph| assets.load(graph.id));
        let original = followed.zip(self.original.as_ref()).and_then(|(graph, asset)| {
            viewport::fault_of(asset, &graph, document, assets).map(Err).or(asset.get().map(Ok))
        });
        let mut models = FxHashMap::default();
        let mut model = |id: AssetId| {
            let asset: &Asset<Model> = models.entry(id).or_insert_with(|| assets.load(id));
            let fault = viewport::fault_of(asset, &id.into(), document, assets);
            match asset.get() {
                Some(model) if assets.catalog().entry(id).is_some() => Some(Ok(model)),
                _ => fault.map(Err),
            }
        };
        let path = document.path().unwrap_or("Untitled".as_ref());
        let previous = Some(&*self.graph);
        self.graph = Arc::new(match &original {
            Some(original) => Graph::compile_following(document, original.as_deref(), path, &mut model, previous),
            None => Graph::compile(document, path, &mut model, previous),
        });
        self.models = models;
        ctx.request_repaint();
    }

    /// A model that the graph needs, once it has loaded.
    pub fn model(&self, id: AssetId) -> Option<Arc<Model>> {
        self.models.get(&id)?.get()
    }

    /// What to call a clip. Its file is named too if the graph plays one of the same name from another.
    pub fn clip_name(&self, workspace: &Workspace, clip: &AssetRef) -> String {
        let has_namesake = self.graph.clips().any(|(other, _)| other.part == clip.part && other.id != clip.id);
        if has_namesake { workspace.full_asset_name(clip) } else { workspace.asset_name(clip) }
    }

    /// The graph that this one follows, if that can be read.
    pub fn original(&self) -> Option<Arc<Original>> {
        self.original.as_ref().filter(|asset| asset.problem().is_none())?.get()
    }

    /// The graph's `own` document, with the records of the graph that it follows.
    pub fn played_document<'a>(&'a self, own: &'a Document) -> &'a Document {
        if self.original.is_some() { self.graph.document().unwrap_or(own) } else { own }
    }

    pub fn children<T: Component>(&self, document: &Document, parent: Option<RecordId>) -> Vec<(RecordId, T)> {
        self.hierarchy.children(parent).filter_map(|id| Some((id, document.component(id)?))).collect()
    }

    pub fn character_record(&self, document: &Document) -> Option<RecordId> {
        self.children::<Character>(document, None).first().map(|(id, _)| *id)
    }

    /// The clip that an asset is, or the only one that a model other than the character holds.
    pub fn clip_in(&self, workspace: &Workspace, asset: &AssetRef) -> Option<AssetRef> {
        let index = workspace.project.index();
        let character = &self.graph.character.model;
        let clips: Vec<_> = index.parts(&index.catalog.entry(asset.id)?.path, "clip").collect();
        match (index.catalog.kind_of(asset)?, &clips[..]) {
            (AssetKind::Clip, _) => Some(asset.clone()),
            (AssetKind::Model, [only]) if character.is_set() => Some(AssetRef::part_of(asset.id, "clip", only)),
            _ => None,
        }
    }

    /// `source` holds the clip, which is returned fitted to the character.
    pub fn fitted_clip(&self, source: &Model, clip: &AssetRef) -> Option<model::Clip> {
        let found = source.clip(clip)?;
        if clip.id == self.graph.character.model.id {
            return Some(found.clone());
        }
        Some(Retargeter::new(source, &self.graph.model).ok()?.clip(found))
    }
}

/// The clip that a sample, a node or a state plays.
pub fn clip_of(document: &Document, id: RecordId) -> Option<AssetRef> {
    let own = document.component::<Clip>(id).or_else(|| document.component(document.component::<State>(id)?.motion));
    own.map(|it| it.clip).filter(AssetRef::is_set)
}

pub fn name(document: &Document, id: RecordId) -> String {
    let Some(transition) = document.component::<Transition>(id) else { return end_name(document, id) };
    let from = transition.from.some().map_or("Any state".to_owned(), |from| end_name(document, from));
    format!("{from} → {}", end_name(document, transition.to))
}

fn end_name(document: &Document, id: RecordId) -> String {
    document
        .record(id)
        .map_or("(deleted)", |record| if record.name().is_empty() { "Unnamed" } else { record.name() })
        .to_owned()
}

pub fn parameter_kind(document: &Document, id: RecordId) -> Option<engine_core::animation::components::ParameterKind> {
    document.component::<Parameter>(id).map(|it| it.kind)
}
