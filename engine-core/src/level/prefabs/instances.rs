//! Keeps a document filled with the entities that its prefab instances supply.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::left_out::NotInInstances;
use super::overriding::{self, Records};
use super::{MAX_ENTITIES, ResolvedLevel};
use crate::Diagnostic;
use crate::assets::AssetId;
use crate::document::{Component, Document, Override, Prefab, Record, RecordId};
use crate::reflect::{Ron, Value};

/// One instance of a prefab.
#[derive(Debug)]
struct Placed {
    id: RecordId,
    /// Its `Prefab`, as it was when it was last filled.
    value: Value,
    asset: AssetId,
    /// `None` if the prefab is not loaded, or would not fit.
    filled_from: Option<Arc<ResolvedLevel>>,
    /// The overrides that could not be applied.
    orphans: Vec<Override>,
}

/// A document's prefab instances, and the prefabs that they are filled from.
#[derive(Debug, Default)]
pub struct Instances {
    /// By [`RecordId::half`].
    placed: FxHashMap<u64, Placed>,
    /// The instances of each prefab.
    users: FxHashMap<AssetId, FxHashSet<RecordId>>,
    prefabs: FxHashMap<AssetId, Arc<ResolvedLevel>>,
    /// The instances that have orphans, or that would not fit.
    troubled: BTreeSet<RecordId>,
}

// A nested instance supplies nothing itself, as its entities come with the outer prefab. Its overrides are kept as they
// would be if it were the level's own, so that copying or unpacking it gives the same entities.
impl ResolvedLevel {
    /// Its record whose id has this [`RecordId::half`].
    fn id_with_half(&self, half: u64) -> Option<RecordId> {
        self.by_half.get_or_init(|| self.document.ids().map(|id| (id.half(), id)).collect()).get(&half).copied()
    }

    /// The records that an instance of it gets.
    fn shared_records(&self) -> impl Iterator<Item = (RecordId, &Record)> {
        let left_out = self.left_out.get_or_init(|| {
            let marked: Vec<_> = self.document.all::<NotInInstances>().map(|(id, _)| id).collect();
            overriding::with_all_below(&marked, &self.document)
        });
        self.document.records().filter(|(id, _)| !left_out.contains(id))
    }

    /// Its record `source` as an instance has it, before any override.
    fn supply(&self, source: RecordId, original: &Record, instance: RecordId) -> Record {
        let id_in_instance = |id| {
            let id = RecordId(id);
            if self.document.record(id).is_some() { Some(id.within(instance).0) } else { None }
        };
        let mut record = original.with_ids(&id_in_instance);
        if let Some(prefab) = original.get(Prefab::NAME) {
            let id_in_nested = |id: RecordId| {
                let is_inside = id.halves().0 == source.half();
                is_inside.then(|| id.moved_to(source.within(instance)).0)
            };
            let prefab = prefab.with_ids(&|id| id_in_nested(RecordId(id)).or_else(|| id_in_instance(id)));
            record = record.with(Prefab::NAME, Some(prefab)).updated(|nested: &mut Prefab| {
                // What the prefab moved to its own top hangs from the instance too.
                for own in nested.overrides.0.iter_mut().filter(|own| own.is_move() && own.new_parent().is_none()) {
                    own.value = Ron(format!("\"{instance}\"").into());
                }
            });
        }
        // The prefab's top-level entities hang from the instance.
        let parent = record.parent().filter(|parent| parent.halves().0 == instance.half()).unwrap_or(instance);
        let supplier = record.instance().unwrap_or(instance);
        record.with("parent", Some(Value::Record(parent))).with_instance(Some(supplier))
    }

    /// For the entity `id` of `instance`: each nested instance that supplies it, and its id in that one's prefab.
    fn nested_origins(&self, id: RecordId, instance: RecordId) -> Vec<(RecordId, RecordId)> {
        let mut origins = Vec::new();
        let (instance_half, source_half) = id.halves();
        let Some(mut source) = self.id_with_half(source_half) else { return origins };
        if instance_half != instance.half() {
            return origins;
        }
        let mut path = vec![instance];
        let mut level = self;
        while let Some((nested, inner)) = level.instances.origin(source)
            && let Some(prefab) = level.instances.prefab_of(nested)
        {
            origins.push((path.iter().rev().fold(nested, |id, outer| id.within(*outer)), inner));
            path.push(nested);
            level = prefab;
            source = inner;
        }
        origins
    }

    /// Adds each override of `instance` to those of the nested instances that supply its entity.
    fn hand_down<'a>(&self, overrides: impl Iterator<Item = &'a Override>, instance: RecordId, records: &mut Records) {
        let mut by_nested = FxHashMap::<_, Vec<_>>::default();
        for change in overrides {
            let Some(id) = change.target(instance) else { continue };
            for (nested, inner) in self.nested_origins(id, instance) {
                let id_in_nested = |other| {
                    let (_, inner) = self.nested_origins(other, instance).into_iter().find(|(it, _)| *it == nested)?;
                    Some(inner.within(nested))
                };
                let change = Override { entity: inner.to_string(), ..change.with_ids(id_in_nested) };
                by_nested.entry(nested).or_default().push(change);
            }
        }
        for (nested, changes) in by_nested {
            if let Some(record) = records.get_mut(&nested) {
                *record = record.updated(|prefab: &mut Prefab| prefab.overrides.set(changes));
            }
        }
    }
}

impl Instances {
    /// The prefabs that the document places itself, each with one of its instances.
    pub fn wanted(&self) -> impl Iterator<Item = (AssetId, RecordId)> {
        self.users.iter().filter_map(|(asset, users)| Some((*asset, *users.iter().next()?)))
    }

    /// Fills each instance of `asset` from `prefab`, or with `None` empties it. Returns the records that changed.
    pub fn set_prefab(
        &mut self,
        document: &mut Document,
        asset: AssetId,
        prefab: Option<Arc<ResolvedLevel>>,
    ) -> Vec<RecordId> {
        if self.prefabs.get(&asset).map(Arc::as_ptr) == prefab.as_ref().map(Arc::as_ptr) {
            return Vec::new();
        }
        match prefab {
            Some(prefab) => self.prefabs.insert(asset, prefab),
            None => self.prefabs.remove(&asset),
        };
        let mut changed = Vec::new();
        let mut users: Vec<RecordId> = self.users.get(&asset).into_iter().flatten().copied().collect();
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
            let now = match document.record(id) {
                Some(record) if record.has::<Prefab>() && record.instance().is_none() => record.get(Prefab::NAME),
                _ => None,
            };
            // Most levels have no instances, and need not hash each id.
            if now.is_none() && self.placed.is_empty() {
                continue;
            }
            let before = self.placed.get(&id.half()).map(|placed| &placed.value);
            if now != before {
                self.fill(document, id, &mut supplied);
            }
        }
        supplied
    }

    /// Brings what the instance `id` supplies up to date, and adds the records that differ to `changed`.
    fn fill(&mut self, document: &mut Document, id: RecordId, changed: &mut Vec<RecordId>) {
        let old_ids = self.forget(id);
        let records = self.place(document, id, old_ids.len());
        for old_id in old_ids {
            if records.contains_key(&old_id) {
                continue;
            }
            if document.replace(old_id, None).is_some() {
                changed.push(old_id);
            }
        }
        for (new_id, new) in records {
            let old = document.replace(new_id, Some(new.clone()));
            if old != Some(new) {
                changed.push(new_id);
            }
        }
    }

    /// Drops what is known of an instance. Returns the ids of the entities that it supplied.
    fn forget(&mut self, id: RecordId) -> Vec<RecordId> {
        self.troubled.remove(&id);
        let Some(old) = self.placed.remove(&id.half()) else { return Vec::new() };
        if let Some(users) = self.users.get_mut(&old.asset) {
            users.remove(&id);
        }
        let Some(prefab) = old.filled_from else { return Vec::new() };
        prefab.document.ids().map(|source| source.within(id)).collect()
    }

    /// Notes `id` as an instance, if it is one, and returns the records that it should supply.
    ///
    /// They will replace `old_count` records that the document still holds.
    fn place(&mut self, document: &Document, id: RecordId, old_count: usize) -> Records {
        let mut records = Records::default();
        let Some(value) = document.record(id).and_then(|record| record.get(Prefab::NAME)) else { return records };
        let Prefab { level, overrides } = document.component(id).unwrap_or_default();
        let mut placed = Placed { id, value: value.clone(), asset: level.id, filled_from: None, orphans: Vec::new() };
        if let Some(prefab) = self.prefabs.get(&level.id) {
            let fits = document.len() + prefab.document.len() <= MAX_ENTITIES + old_count;
            if fits {
                let sources = prefab.shared_records();
                records.extend(sources.map(|(source, record)| (source.within(id), prefab.supply(source, record, id))));
                placed.orphans = overriding::apply(document.format(), id, &overrides.0, &mut records);
                let holds = |change: &&Override| !change.is_move() || !placed.orphans.contains(change);
                prefab.hand_down(overrides.0.iter().filter(holds), id, &mut records);
                placed.filled_from = Some(prefab.clone());
            }
            if !fits || !placed.orphans.is_empty() {
                self.troubled.insert(id);
            }
        }
        self.placed.insert(id.half(), placed);
        if level.is_set() {
            self.users.entry(level.id).or_default().insert(id);
        }
        records
    }

    /// For a supplied entity: the document's own instance that it lies in, and its id in that one's prefab.
    pub fn origin(&self, id: RecordId) -> Option<(RecordId, RecordId)> {
        let (instance_half, source_half) = id.halves();
        let placed = self.placed.get(&instance_half)?;
        let source = placed.filled_from.as_ref()?.id_with_half(source_half)?;
        Some((placed.id, source))
    }

    /// The id that an entity of a nested instance would have if that instance were the document's own.
    pub fn id_in_nested(&self, id: RecordId, nested: RecordId) -> Option<RecordId> {
        let placed = self.placed.get(&id.halves().0)?;
        let origins = placed.filled_from.as_ref()?.nested_origins(id, placed.id);
        let (_, inner) = origins.into_iter().find(|(holder, _)| *holder == nested)?;
        Some(inner.within(nested))
    }

    /// The prefab that an instance is filled from. `None` while it is empty.
    pub fn prefab_of(&self, instance: RecordId) -> Option<&Arc<ResolvedLevel>> {
        self.placed.get(&instance.half())?.filled_from.as_ref()
    }

    /// A supplied entity as it would be without its instance's overrides.
    pub fn pristine(&self, id: RecordId) -> Option<Record> {
        let (instance, source) = self.origin(id)?;
        let prefab = self.prefab_of(instance)?;
        Some(prefab.supply(source, prefab.document.record(source)?, instance))
    }

    /// The overrides whose entity or field is no longer in the prefab, and the moves that have no place to go to.
    pub fn orphans(&self, instance: RecordId) -> &[Override] {
        self.placed.get(&instance.half()).map_or(&[], |placed| &placed.orphans)
    }

    fn why_orphaned(&self, instance: RecordId, orphan: &Override) -> String {
        let Override { field, name, .. } = orphan;
        let has_entity = orphan.target(instance).and_then(|id| self.origin(id)).is_some();
        if orphan.is_move() && has_entity {
            format!("what \"{name}\" was moved under is gone, or now lies below it")
        } else if orphan.is_removal() || orphan.is_move() || orphan.is_reordering() {
            format!("the prefab no longer has \"{name}\"")
        } else {
            format!("the prefab no longer has {field} of \"{name}\"")
        }
    }

    /// A warning for each orphaned override, and an error for each instance that would not fit. `path` is the level's.
    pub fn problems(&self, path: &Path) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for &id in &self.troubled {
            for orphan in self.orphans(id) {
                let cause = format!("an override is orphaned: {}", self.why_orphaned(id, orphan));
                problems.push(Diagnostic::warning(path, cause).about(id));
            }
            if self.prefab_of(id).is_none() {
                let cause =
                    format!("a prefab is left empty, as the level would pass the limit of {MAX_ENTITIES} entities");
                problems.push(Diagnostic::error(path, cause).about(id));
            }
        }
        problems
    }
}
