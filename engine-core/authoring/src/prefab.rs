//! Making a prefab, unpacking one, and applying overrides to one.

use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, Load, Sources};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{Hierarchy, Instances, Override, Prefab, ResolvedLevel, Transform};
use engine_core::reflect::Value;
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

pub use crate::edit::overrides::{overrides_of, revert};
use crate::project::{Index, Operation};
use crate::{EditError, OpenDocument, Transaction, order};

/// Where new prefabs go, from the project's root.
pub const FOLDER: &str = "prefabs";

/// Points every reference in the level's own records at what `new` gives for it.
fn redirect(tx: &mut Transaction, new: &impl Fn(RecordId) -> Option<RecordId>) {
    tx.replace_ids(&|id| new(RecordId(id)).map(|it| it.0));
}

/// Some entities as a level of their own, and the instance that is to take their place.
pub struct Extracted {
    pub prefab: Document,
    pub id: RecordId,
    instance: Record,
    taken: FxHashSet<RecordId>,
}

/// The prefab's origin is that of the one entity, or else `pivot`.
pub fn extract(
    document: &Document,
    hierarchy: &Hierarchy,
    tops: &[RecordId],
    pivot: Vec3,
) -> Result<Extracted, EditError> {
    let first = tops.first().and_then(|id| document.record(*id)).ok_or("Nothing is selected")?;
    if tops.iter().any(|id| document.record(*id).is_some_and(|record| record.instance().is_some())) {
        return Err("That is part of a prefab already. Unpack its instance first".into());
    }
    let taken: FxHashSet<_> = hierarchy.with_descendants(tops).into_iter().collect();
    let id = RecordId::random();
    let world_from_parent = hierarchy.world_from_parent(tops[0]);
    let own = if tops.len() == 1 {
        first.component().unwrap_or_default()
    } else {
        Transform::at(world_from_parent.inverse().transform_point3(pivot))
    };
    let prefab_from_world = (world_from_parent * own.parent_from_local()).inverse();
    let mut prefab = Document::new(document.format().clone());
    for id in &taken {
        prefab.replace(*id, document.record(*id).cloned());
    }
    for (top, key) in tops.iter().zip(order::sequence("V", tops.len())) {
        let placed = |old: &mut Transform| {
            *old = if tops.len() == 1 {
                Transform::default()
            } else {
                old.fitted_to(&(prefab_from_world * hierarchy.world_from_local(*top)))
            }
        };
        prefab.replace(*top, prefab.record(*top).map(|record| record.updated(placed).with_place(None, &key)));
    }
    let overrides = cut_outside_references(&mut prefab, document, &taken, id);
    prefab.asset_paths.clone_from(&document.asset_paths);
    let instance =
        Record::default().with_name(first.name()).with_place(first.parent(), first.order()).with_component(&own);
    Ok(Extracted { prefab, id, instance: instance.updated(|it: &mut Prefab| it.overrides.0 = overrides), taken })
}

/// A prefab cannot refer to what stays behind in `level`. Returns the overrides by which `instance` does so for it.
fn cut_outside_references(
    prefab: &mut Document,
    level: &Document,
    taken: &FxHashSet<RecordId>,
    instance: RecordId,
) -> Vec<Override> {
    let format = level.format();
    let is_outside = |other: RecordId| level.record(other).is_some() && !taken.contains(&other);
    let mut overrides = Vec::new();
    for (source, record) in prefab.stored().records() {
        let cut = record.with_ids(&|other| is_outside(RecordId(other)).then_some(uuid::Uuid::nil()));
        let kept =
            record.with_ids(&|other| taken.contains(&RecordId(other)).then(|| RecordId(other).within(instance).0));
        let fields = format.differing_fields(record, &cut).into_iter().filter(|field| !field.starts_with(Prefab::NAME));
        for field in fields {
            let value = format.field_ron(&kept, &field);
            overrides.push(Override { entity: source.to_string(), name: record.name().into(), field, value });
        }
        prefab.replace(source, Some(cut));
    }
    overrides
}

impl Extracted {
    /// Replaces the entities with an instance of `asset`, which holds them now.
    pub fn replace(&self, tx: &mut Transaction, asset: AssetId) -> Result<(), EditError> {
        for id in &self.taken {
            tx.remove(*id);
        }
        redirect(tx, &|id| self.taken.contains(&id).then(|| id.within(self.id)));
        tx.insert(self.id, self.instance.updated(|it: &mut Prefab| it.level = asset.into()));
        Ok(())
    }
}

/// The edit that makes the entities of an instance the level's own. Instances nested in it stay instances.
pub fn unpack(
    document: &OpenDocument,
    instance: RecordId,
) -> impl FnOnce(&mut Transaction) -> Result<(), EditError> + use<> {
    let prefab = document.instances().prefab_of(instance).cloned();
    move |tx| {
        let prefab = prefab.ok_or("Only an instance that is the level's own, and has loaded, can be unpacked")?;
        let own = prefab.document.records().filter(|(_, record)| record.instance().is_none());
        let fresh: FxHashMap<_, _> = own.map(|(source, _)| (source, RecordId::random())).collect();
        // What lies in a nested instance stays supplied, now by the unpacked one.
        let new_id = |source: RecordId| {
            fresh
                .get(&source)
                .copied()
                .or_else(|| prefab.instances.origin(source).map(|(nested, _)| source.moved_to(fresh[&nested])))
        };
        let renumbered: FxHashMap<_, _> =
            prefab.document.ids().filter_map(|source| Some((source.within(instance), new_id(source)?))).collect();
        let overrides = tx.document().component::<Prefab>(instance).unwrap_or_default().overrides.0;
        for (source, id) in &fresh {
            let record =
                tx.document().record(source.within(instance)).ok_or("It no longer exists")?.with_instance(None);
            tx.insert(*id, record);
        }
        for own in overrides {
            if let Some((nested, inner)) = own.entity.parse().ok().and_then(|source| prefab.instances.origin(source)) {
                let own = Override { entity: inner.to_string(), ..own };
                tx.update(fresh[&nested], |it: &mut Prefab| {
                    it.overrides.0.retain(|old| old.entity != own.entity || !old.lies_in(&own.field));
                    it.overrides.0.push(own);
                })?;
            }
        }
        tx.change(instance, |record| record.with(Prefab::NAME, None))?;
        redirect(tx, &|id| renumbered.get(&id).copied());
        Ok(())
    }
}

/// Plans writing `overrides` into the prefab of `instance`. Also returns those that could be: one that refers to an
/// entity outside the instance cannot.
pub fn apply(
    document: &Document,
    instances: &Instances,
    instance: RecordId,
    overrides: &[Override],
) -> impl FnOnce(&Index) -> Result<(Operation, Vec<Override>), Diagnostic> + use<> {
    let translated = |own: &Override| {
        let is_foreign = std::cell::Cell::new(false);
        let value = Value::Raw(own.value.0.clone()).with_ids(&|id| {
            let inside = instances.origin(RecordId(id)).filter(|(holder, _)| *holder == instance);
            is_foreign.set(is_foreign.get() || (inside.is_none() && document.record(RecordId(id)).is_some()));
            inside.map(|(_, source)| source.0)
        });
        if is_foreign.get() || instances.orphans(instance).contains(own) {
            return None;
        }
        let source = own.entity.parse::<RecordId>().ok()?;
        Some((own.clone(), source, engine_core::Reflect::from_value(&value)?))
    };
    let edits: Vec<_> = overrides.iter().filter_map(translated).collect();
    let format = document.format().clone();
    let asset = document.component::<Prefab>(instance).unwrap_or_default().level.id;
    move |index| {
        let file = index.catalog.file(asset).ok_or_else(|| Diagnostic::error(index.root(), "the prefab is missing"))?;
        let (mut prefab, _) = OpenDocument::open(&file, &format)?;
        let sources = Sources { catalog: index.catalog.clone(), images: None };
        for (nested, _) in prefab.instances().wanted().collect::<Vec<_>>() {
            let level = index.catalog.file(nested).and_then(|file| ResolvedLevel::load(&file, &sources).ok());
            prefab.set_prefab(nested, level.map(Arc::new));
        }
        let edit = |tx: &mut Transaction| {
            for (own, source, value) in &edits {
                tx.change(*source, |record| format.with_field(record, &own.field, value).unwrap_or(record.clone()))?;
            }
            Ok(())
        };
        prefab.transact("Apply", edit).map_err(|refusal| Diagnostic::error(&file, refusal))?;
        let mut operation = Operation::named("Apply overrides");
        operation.set_document(index, file, prefab.stored())?;
        Ok((operation, edits.into_iter().map(|(own, ..)| own).collect()))
    }
}
