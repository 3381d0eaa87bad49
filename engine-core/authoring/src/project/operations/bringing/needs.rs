//! What some records need that a project lacks.

use std::collections::BTreeSet;

use engine_core::assets::{AssetId, AssetKind, Catalog};
use engine_core::document::{Document, Format};
use engine_core::level::Prefab;
use engine_core::reflect::Field;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Asset(AssetId),
    /// By its name.
    Component(String),
}

#[derive(Clone, Debug)]
pub struct Needs {
    pub(super) all: Vec<Need>,
    /// Where the records last saw each asset. It only names what is missing.
    pub(super) last_paths: Vec<(AssetId, String)>,
}

impl Needs {
    /// `copied` was read with the format of the project that `catalog` lists.
    pub fn of(copied: &Document, catalog: &Catalog) -> Self {
        let missing = copied.used_assets().into_iter().filter(|id| catalog.entry(*id).is_none());
        // An id without a path is a record's.
        let last_paths: Vec<_> = missing.filter_map(|id| Some((id, copied.asset_paths.get(&id)?.clone()))).collect();
        let assets = last_paths.iter().map(|(id, _)| Need::Asset(*id));
        Self { all: assets.chain(unknown_components(copied)).collect(), last_paths }
    }

    /// Adds the components of `copied` that its own format and that of the other project declare differently.
    pub(super) fn add_clashes(&mut self, copied: &Document, other: &Format) {
        for field in copied.format().record().fields() {
            let name = &field.about.name;
            let differs =
                Field::find(other.record().fields(), name).is_some_and(|its| its.schema.kind != field.schema.kind);
            if differs && copied.records().any(|(_, record)| record.get(name).is_some()) {
                self.all.push(Need::Component(name.to_string()));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

/// Those of a level's components, and of its overrides, that its format does not know.
pub(super) fn unknown_components(document: &Document) -> Vec<Need> {
    let format = document.format();
    if format.kind() != AssetKind::Level {
        return Vec::new();
    }
    let is_unknown = |name: &str| Field::find(format.record().fields(), name).is_none();
    let mut names = BTreeSet::new();
    for (_, record) in document.records() {
        names.extend(record.iter().filter(|(name, _)| is_unknown(name)).map(|(name, _)| name.to_string()));
    }
    for (_, prefab) in document.all::<Prefab>() {
        let overridden = prefab.overrides.0.iter().filter_map(|it| it.field.split('.').next());
        names.extend(overridden.filter(|name| is_unknown(name)).map(str::to_owned));
    }
    names.into_iter().map(Need::Component).collect()
}
