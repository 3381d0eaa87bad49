//! Keeps a document filled with the entities that its prefab instances supply.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_ENTITIES, ResolvedLevel};
use crate::Diagnostic;
use crate::assets::AssetId;
use crate::document::{Component, Document, Override, Prefab, Record, RecordId};
use crate::reflect::Value;

#[derive(Debug)]
struct Placed {
    id: RecordId,
    /// Its `Prefab`, as it was when it was last filled.
    value: Value,
    asset: AssetId,
    filled_from: Option<Arc<ResolvedLevel>>,
    orphans: Vec<Override>,
}

#[derive(Debug, Default)]
pub struct Instances {
    /// By [`RecordId::half`].
    placed: FxHashMap<u64, Placed>,
    users: FxHashMap<AssetId, FxHashSet<RecordId>>,
    prefabs: FxHashMap<AssetId, Arc<ResolvedLevel>>,
    /// Those that have orphans, or that would not fit.
    troubled: BTreeSet<RecordId>,
}

impl ResolvedLevel {
    /// One of its records as an instance has it, before any override.
    fn supply(&self, record: &Record, instance: RecordId) -> Record {
        let record = record.with_ids(&|id| self.document.record(RecordId(id)).map(|_| RecordId(id).within(instance).0));
        let parent = record.parent().filter(|parent| parent.halves().0 == instance.half()).unwrap_or(instance);
        record.with("parent", Some(Value::Record(parent))).with_instance(Some(record.instance().unwrap_or(instance)))
    }
}

impl Instances {
    /// The prefabs that the document places itself.
    pub fn wanted(&self) -> impl Iterator<Item = (AssetId, RecordId)> {
        self.users.iter().filter_map(|(asset, users)| Some((*asset, *users.iter().next()?)))
    }

    /// Returns the records that changed.
    pub fn set_prefab(
        &mut self,
        document: &mut Document,
        asset: AssetId,
        prefab: Option<Arc<ResolvedLevel>>,
    ) -> Vec<RecordId> {
        if self.prefabs.get(&asset).map(Arc::as_ptr) == prefab.as_ref().map(Arc::as_ptr) {
            return Vec::new();
        }
        self.prefabs.remove(&asset);
        self.prefabs.extend(prefab.map(|prefab| (asset, prefab)));
        let (mut users, mut changed) =
            (Vec::from_iter(self.users.get(&asset).cloned().unwrap_or_default()), Vec::new());
        users.sort_unstable();
        for id in users {
            self.fill(document, id, &mut changed);
        }
        changed
    }

    /// Catches up with the document's own `changed` records. Returns the supplied ones that changed in turn.
    pub fn update(&mut self, document: &mut Document, changed: impl IntoIterator<Item = RecordId>) -> Vec<RecordId> {
        let mut supplied = Vec::new();
        for id in changed {
            let now =
                document.record(id).and_then(|record| record.get(Prefab::NAME).filter(|_| record.instance().is_none()));
            if (now.is_some() || !self.placed.is_empty())
                && now != self.placed.get(&id.half()).map(|placed| &placed.value)
            {
                self.fill(document, id, &mut supplied);
            }
        }
        supplied
    }

    fn fill(&mut self, document: &mut Document, id: RecordId, changed: &mut Vec<RecordId>) {
        let (old, mut records) = (self.placed.remove(&id.half()), FxHashMap::default());
        if let Some(old) = &old
            && let Some(users) = self.users.get_mut(&old.asset)
        {
            users.remove(&id);
        }
        self.troubled.remove(&id);
        let stale: Vec<_> = old
            .iter()
            .flat_map(|old| &old.filled_from)
            .flat_map(|prefab| prefab.document.ids())
            .map(|source| source.within(id))
            .collect();
        if let Some(value) = document.record(id).and_then(|record| record.get(Prefab::NAME)).cloned() {
            let (Prefab { level, overrides }, format) =
                (document.component(id).unwrap_or_default(), document.format().clone());
            let (loaded, mut orphans) = (self.prefabs.get(&level.id), Vec::new());
            let prefab = loaded.filter(|prefab| document.len() + prefab.document.len() <= MAX_ENTITIES + stale.len());
            if let Some(prefab) = prefab {
                records.extend(
                    prefab.document.records().map(|(source, record)| (source.within(id), prefab.supply(record, id))),
                );
                for own in overrides.0 {
                    let record =
                        own.entity.parse::<RecordId>().ok().and_then(|source| records.get_mut(&source.within(id)));
                    // A field that its component no longer has would only be kept as unknown text.
                    let applied = record.and_then(|record| {
                        let holder = own.field.rsplit_once('.').and_then(|(holder, _)| format.field(record, holder)?.0);
                        let is_lost = holder.is_some() && format.field(record, &own.field).is_none();
                        let new = format.with_field(record, &own.field, &own.value).filter(|_| !is_lost)?;
                        Some(std::mem::replace(record, new))
                    });
                    orphans.extend(applied.is_none().then_some(own));
                }
            }
            self.troubled.extend((!orphans.is_empty() || loaded.is_some() != prefab.is_some()).then_some(id));
            self.placed.insert(id.half(), Placed { id, value, asset: level.id, filled_from: prefab.cloned(), orphans });
            level.id.some().into_iter().for_each(|asset| _ = self.users.entry(asset).or_default().insert(id));
        }
        changed
            .extend(stale.into_iter().filter(|id| !records.contains_key(id) && document.replace(*id, None).is_some()));
        changed.extend(
            records
                .into_iter()
                .filter(|(id, new)| document.replace(*id, Some(new.clone())).as_ref() != Some(new))
                .map(|(id, _)| id),
        );
    }

    /// For a supplied entity: the document's own instance that it lies in, and its id in that one's prefab.
    pub fn origin(&self, id: RecordId) -> Option<(RecordId, RecordId)> {
        let placed = self.placed.get(&id.halves().0)?;
        Some((placed.id, *placed.filled_from.as_ref()?.by_half.get(&id.halves().1)?))
    }

    pub fn prefab_of(&self, instance: RecordId) -> Option<&Arc<ResolvedLevel>> {
        self.placed.get(&instance.half())?.filled_from.as_ref()
    }

    /// A supplied entity as it would be without its instance's overrides.
    pub fn pristine(&self, id: RecordId) -> Option<Record> {
        let (instance, source) = self.origin(id)?;
        let prefab = self.prefab_of(instance)?;
        Some(prefab.supply(prefab.document.record(source)?, instance))
    }

    /// The overrides whose entity or field is no longer in the prefab.
    pub fn orphans(&self, instance: RecordId) -> &[Override] {
        self.placed.get(&instance.half()).map_or(&[], |placed| &placed.orphans)
    }

    pub fn problems(&self, path: &Path) -> Vec<Diagnostic> {
        let of = |id: &RecordId| {
            let orphan = |it: &Override| {
                Diagnostic::warning(
                    path,
                    format!("an override is orphaned: the prefab no longer has {} of \"{}\"", it.field, it.name),
                )
            };
            let crowded = self.prefab_of(*id).is_none().then(|| {
                Diagnostic::error(
                    path,
                    format!("a prefab is left empty, as the level would pass the limit of {MAX_ENTITIES} entities"),
                )
            });
            self.orphans(*id).iter().map(orphan).chain(crowded).map(|problem| problem.about(*id)).collect::<Vec<_>>()
        };
        self.troubled.iter().flat_map(of).collect()
    }
}
