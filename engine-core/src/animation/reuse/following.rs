//! Puts a graph that follows another together with its original.

use std::path::Path;

use super::translation::Translation;
use crate::Diagnostic;
use crate::animation::components::{Character, Follows, Timeline};
use crate::animation::{Appearance, format};
use crate::assets::{AssetId, AssetKind, AssetRef, Catalog, Load, Sources};
use crate::document::{Document, Record, RecordId};
use crate::model::Model;
use crate::reflect::{Fields, Value};

/// Sorts after every sort key, so that a follower's own layers play over those of its original.
const AFTER_ALL: char = '~';

/// The document of a graph that others follow.
#[derive(Clone, Debug)]
pub struct Original(pub Document);

impl Load for Original {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        Self::read(path, &sources.catalog)
    }
}

impl Original {
    fn read(path: &Path, catalog: &Catalog) -> Result<Self, Diagnostic> {
        if AssetKind::of(path) != Some(AssetKind::Graph) {
            return Err(Diagnostic::error(path, "only an animation graph can be followed"));
        }
        let document = Document::read_in(path, &format(), catalog)?.document;
        if Follows::of(&document).is_some() {
            return Err(Diagnostic::error(path, "it follows a graph itself, so it cannot be followed"));
        }
        Ok(Self(document))
    }

    /// What `follower` follows. `None` for a graph that stands alone.
    pub fn of(follower: &Document, catalog: &Catalog) -> Option<Result<Self, Diagnostic>> {
        let (_, follows) = Follows::of(follower)?;
        let file = catalog.file(follows.graph.id).ok_or_else(|| follower.missing(&follows.graph, catalog));
        Some(file.and_then(|file| Self::read(&file, catalog)))
    }

    /// `graph` with the records of its original, if it has one. No model is read, so no joint is renamed.
    pub fn with_records_of(graph: Document, catalog: &Catalog) -> Result<Document, Diagnostic> {
        let Some(original) = Self::of(&graph, catalog) else { return Ok(graph) };
        Ok(original?.joined_with(&graph, &Model::default(), &Model::default()).0)
    }

    /// The model whose joints it names.
    pub fn character(&self) -> Character {
        character_of(&self.0).map(|(_, character)| character).unwrap_or_default()
    }

    /// Each clip that it plays, once.
    pub fn clips(&self) -> Vec<AssetRef> {
        let mut clips = Vec::new();
        for (_, record) in self.0.sorted().into_iter().filter(|(_, record)| !record.has::<Timeline>()) {
            record.visit_references(&mut |asset, _| {
                if matches!(asset.split_part(), Some(("clip", _))) && !clips.contains(asset) {
                    clips.push(asset.clone());
                }
            });
        }
        clips
    }

    /// The one record of a graph that plays the graph `id` on `model`. `translation` is of this graph to that model.
    pub fn follower(&self, id: AssetId, model: AssetId, translation: &Translation) -> Record {
        let translated = translation.applied_to(&self.0);
        let character = character_of(&translated).map(|(_, character)| character).unwrap_or_default();
        Record::default()
            .with_name("Character")
            .with_component(&Character { model: model.into(), ..character })
            .with_component(&Appearance::of(&translated))
            .with_component(&Follows { graph: id.into(), clips: Vec::new() })
    }

    /// Whether it has this record, and its followers play that.
    pub fn lends(&self, id: RecordId) -> bool {
        self.0.record(id).is_some_and(|record| !record.has::<Character>() && !record.has::<Appearance>())
    }

    /// All that `follower` plays, as one document. `from` is this graph's character, and `to` the follower's.
    pub fn joined_with(&self, follower: &Document, from: &Model, to: &Model) -> (Document, Translation) {
        let translation = Translation::of(&self.0, from, to);
        let mut joined = translation.applied_to(&self.0);
        let inherited = character_of(&joined).map(|(_, character)| character).unwrap_or_default();
        let follows = Follows::of(follower).map(|(_, follows)| follows).unwrap_or_default();
        for (id, record) in joined.clone().records() {
            if !self.lends(id) {
                joined.replace(id, None);
            } else if !record.has::<Timeline>() && !follows.clips.is_empty() {
                joined.replace(id, Some(with_swaps(record, &follows)));
            }
        }
        for (id, record) in follower.records().filter(|(id, _)| !self.lends(*id)) {
            joined.replace(id, Some(own_record(record, &inherited)));
        }
        joined.asset_paths.extend(follower.asset_paths.clone());
        (joined, translation)
    }
}

fn character_of(graph: &Document) -> Option<(RecordId, Character)> {
    graph.all::<Character>().min_by_key(|(id, _)| (graph.record(*id).map(Record::order), *id))
}

/// A record of the follower, as it stands among those of the original.
fn own_record(record: &Record, inherited: &Character) -> Record {
    if record.component::<Character>().is_some_and(|own| own.root_joint.0.is_empty()) {
        return record.updated(|own: &mut Character| {
            own.root_joint = inherited.root_joint.clone();
            own.root_turns = inherited.root_turns;
        });
    }
    if record.parent().is_some() || record.has::<Character>() {
        return record.clone();
    }
    record.with_place(None, &format!("{AFTER_ALL}{}", record.order()))
}

fn with_swaps(fields: &Fields, follows: &Follows) -> Fields {
    let swapped = |value: &Value| match value {
        Value::Asset(clip) => Value::Asset(follows.replacement_of(clip).unwrap_or(clip).clone()),
        Value::Struct(inner) => Value::Struct(with_swaps(inner, follows)),
        other => other.clone(),
    };
    fields.iter().map(|(name, value)| (name.clone(), swapped(value))).collect()
}
