//! Lists as changed the entities whose records are as they were, but read differently after a reload.

use rustc_hash::FxHashSet;

use crate::assets::{AssetId, Catalog};
use crate::document::{Format, Record};
use crate::reflect::{Field, Value};
use crate::runtime::{Entity, Game};

/// The assets that have another path, or are in only one of the two.
fn moved_assets(old: &Catalog, new: &Catalog) -> FxHashSet<AssetId> {
    let ids = old.entries().chain(new.entries()).map(|entry| entry.id);
    ids.filter(|id| old.entry(*id) != new.entry(*id)).collect()
}

impl Game {
    fn report(&mut self, is_changed: impl Fn(&Record) -> bool) {
        let epoch = self.world.epoch();
        let changed = self.world.document.records().filter(|(_, record)| is_changed(record));
        self.world.output.changes.extend(changed.map(|(id, _)| Entity { id, epoch }));
    }

    /// Those with a component that `old` declared in another way, such as with another default.
    pub(super) fn report_redeclared(&mut self, old: &Format) {
        let new = self.document().format().clone();
        let differs = |key: &&str| Field::find(old.record().fields(), key) != Field::find(new.record().fields(), key);
        let keys = old.components().chain(new.components()).map(|component| component.about.name.as_str());
        let redeclared: FxHashSet<_> = keys.filter(differs).collect();
        if !redeclared.is_empty() {
            self.report(|record| record.iter().any(|(key, _)| redeclared.contains(key.as_str())));
        }
    }

    /// Those that refer to an asset that had another path in `old`. A game reads a reference as its path.
    pub(super) fn report_users_of_moved_assets(&mut self, old: &Catalog) {
        let moved = moved_assets(old, self.catalog());
        if moved.is_empty() {
            return;
        }
        let format = self.document().format().clone();
        self.report(|record| {
            // A declared default may be a reference too.
            let filled = format.record().filled(&Value::Struct(record.clone()));
            let mut is_user = false;
            filled.as_fields().unwrap_or(record).visit_references(&mut |asset, _| is_user |= moved.contains(&asset.id));
            is_user
        });
    }
}
