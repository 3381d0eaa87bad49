//! Makes a prefab of some entities, or a variant of an instance.

use engine_core::assets::AssetId;
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{Hierarchy, NotInInstances, Override, Overrides, Prefab, Transform};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::moved::supplied_elsewhere;
use crate::{EditError, OpenDocument, Transaction, order};

/// Some entities as a level of their own, and the instance that is to take their place.
pub struct Extracted {
    pub prefab: Document,
    pub id: RecordId,
    instance: Record,
    /// The id in the prefab of each entity that it takes from the level.
    sources: FxHashMap<RecordId, RecordId>,
}

/// Refuses if `taken` would part an instance from one of its entities.
fn check_whole(document: &Document, hierarchy: &Hierarchy, taken: &FxHashSet<RecordId>) -> Result<(), EditError> {
    let name = |id: &RecordId| document.record(*id).map_or("", Record::name);
    let is_parted = |id: &&RecordId| document.suppliers(**id).any(|supplier| !taken.contains(&supplier));
    if let Some(id) = taken.iter().filter(is_parted).min() {
        return Err(EditError(format!("\"{}\" is part of a prefab already. Unpack its instance first", name(id))));
    }
    match supplied_elsewhere(document, hierarchy, taken).first() {
        Some(id) => Err(EditError(format!("\"{}\" has been moved out of its instance. Move it back first", name(id)))),
        None => Ok(()),
    }
}

/// The prefab's origin is that of the one entity, or else `pivot`. The instance takes the place of `seat` in the tree.
pub fn extract(
    document: &Document,
    hierarchy: &Hierarchy,
    tops: &[RecordId],
    seat: RecordId,
    pivot: Vec3,
) -> Result<Extracted, EditError> {
    let first = tops.first().and_then(|id| document.record(*id)).ok_or("Nothing is selected")?;
    let seated = document.record(seat).ok_or("It no longer exists")?;
    if tops.iter().any(|id| document.record(*id).is_some_and(|record| record.instance().is_some())) {
        return Err("That is part of a prefab already. Unpack its instance first".into());
    }
    let taken: FxHashSet<_> = hierarchy.with_descendants(tops).into_iter().collect();
    check_whole(document, hierarchy, &taken)?;
    let world_from_parent = hierarchy.world_from_parent(seat);
    let own = if tops.len() == 1 {
        first.component().unwrap_or_default()
    } else {
        Transform::at(world_from_parent.inverse().transform_point3(pivot))
    };
    let prefab_from_world = (world_from_parent * own.parent_from_local()).inverse();
    let mut prefab = Document::new(document.format().clone());
    for id in &taken {
        // The instance takes their place, so it must supply them all.
        prefab.replace(*id, document.record(*id).map(|record| record.with(NotInInstances::NAME, None)));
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
    let instance =
        Record::default().with_name(first.name()).with_place(seated.parent(), seated.order()).with_component(&own);
    let sources = taken.into_iter().map(|id| (id, id)).collect();
    Ok(Extracted { prefab, id: RecordId::random(), instance, sources }.cut_from(document))
}

/// A prefab that holds one instance of the same prefab as `id`, with its overrides and with what was added below it.
pub fn variant(document: &OpenDocument, hierarchy: &Hierarchy, id: RecordId) -> Result<Extracted, EditError> {
    let instance = document.record(id).filter(|_| document.instances().prefab_of(id).is_some());
    let instance = instance.ok_or("Only an instance that is the level's own, and has loaded, can become a variant")?;
    let taken: FxHashSet<_> = hierarchy.with_descendants(&[id]).into_iter().collect();
    check_whole(document, hierarchy, &taken)?;
    let base = RecordId::random();
    let in_base = |other: RecordId| (other.halves().0 == id.half()).then(|| other.moved_to(base));
    // What hangs from the instance will hang from the base, while other references stay with the instance.
    let rehung = |record: &Record| {
        let parent = record.parent().map(|parent| if parent == id { base } else { parent });
        let mut record = record.with_place(parent, record.order()).with_ids(&|other| Some(in_base(RecordId(other))?.0));
        if record.has::<Prefab>() {
            record = record.updated(|prefab: &mut Prefab| {
                for own in prefab.overrides.0.iter_mut().filter(|own| own.is_move()) {
                    *own = own.with_ids(|parent| (parent == id).then_some(base));
                }
            });
        }
        record
    };
    let mut prefab = Document::new(document.format().clone());
    let root = Record::default().with_name(instance.name()).with_place(None, "V").with_component(&Transform::default());
    prefab.replace(base, Some(rehung(&root.with(Prefab::NAME, instance.get(Prefab::NAME).cloned()))));
    let mut sources = FxHashMap::default();
    for below in taken.into_iter().filter(|below| *below != id) {
        sources.insert(below, in_base(below).unwrap_or(below));
        if let Some(added) = document.record(below).filter(|record| record.instance().is_none()) {
            prefab.replace(below, Some(rehung(added)));
        }
    }
    Ok(Extracted { prefab, id, instance: instance.clone(), sources }.cut_from(document))
}

impl Extracted {
    /// A prefab cannot refer to what stays behind in `level`. Its instance does so for it, by overrides.
    fn cut_from(mut self, level: &Document) -> Self {
        let format = level.format();
        let inside: FxHashSet<_> = self.sources.values().copied().collect();
        let is_outside = |other: RecordId| level.record(other).is_some() && !inside.contains(&other);
        let in_instance = |other: RecordId| inside.contains(&other).then(|| other.within(self.id));
        let mut overrides = Overrides::default();
        for (source, record) in self.prefab.stored().records() {
            let mut record = record.clone();
            if record.has::<Prefab>() {
                record = record.updated(|nested: &mut Prefab| {
                    for own in nested.overrides.0.extract_if(.., |own| own.refers_to(is_outside)) {
                        let entity = own.target(source).unwrap_or_default().to_string();
                        overrides.0.push(Override { entity, ..own.with_ids(in_instance) });
                    }
                });
            }
            let cut = record.with_ids(&|other| is_outside(RecordId(other)).then_some(uuid::Uuid::nil()));
            let kept = record.with_ids(&|other| Some(in_instance(RecordId(other))?.0));
            for field in format.differing_fields(&record, &cut) {
                let value = format.field_ron(&kept, &field);
                overrides.0.push(Override { entity: source.to_string(), name: record.name().into(), field, value });
            }
            self.prefab.replace(source, Some(cut));
        }
        overrides.sort();
        self.prefab.asset_paths.clone_from(&level.asset_paths);
        self.instance = self.instance.updated(|prefab: &mut Prefab| prefab.overrides = overrides);
        self
    }

    /// Replaces the entities with an instance of `asset`, which holds them now.
    pub fn replace(&self, tx: &mut Transaction, asset: AssetId) -> Result<(), EditError> {
        // Those that a prefab supplies go with their instances.
        for id in self.sources.keys() {
            if tx.document().record(*id).is_some_and(|record| record.instance().is_none()) {
                tx.remove(*id);
            }
        }
        let in_instance = |id| Some(self.sources.get(&RecordId(id))?.within(self.id).0);
        tx.replace_ids(&in_instance);
        tx.insert(self.id, self.instance.with_ids(&in_instance).updated(|it: &mut Prefab| it.level = asset.into()));
        Ok(())
    }
}
