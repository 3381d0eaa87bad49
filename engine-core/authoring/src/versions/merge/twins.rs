//! Records of which only one can count, such as a clip's timeline or the glyph of a character.
//!
//! If each side has made its own, they are merged as one record. Left as two, one would have no effect.

use std::borrow::Cow;
use std::collections::BTreeMap;

use engine_core::animation::components::{Character, Parameter, Timeline};
use engine_core::assets::AssetKind;
use engine_core::document::{Document, Record, RecordId};
use engine_core::font::{Glyph, Kerning};
use engine_core::level::Environment;
use rustc_hash::FxHashMap;

/// Deeper than declarations may nest. It ends a cycle of parents.
const MAX_DEPTH: usize = 32;

/// What a record stands for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Role {
    /// The fields that give it.
    fields: &'static [&'static str],
    subject: String,
}

fn role_of(document: &Document, record: &Record) -> Option<Role> {
    let role = |fields: &'static [&'static str], subject: String| Some(Role { fields, subject });
    match document.format().kind() {
        AssetKind::Level if record.has::<Environment>() => role(&["Environment"], String::new()),
        AssetKind::Graph if record.has::<Character>() => role(&["Character"], String::new()),
        AssetKind::Graph if record.has::<Parameter>() => role(&["name"], record.name().to_owned()),
        AssetKind::Graph => role(&["Timeline.clip"], record.component::<Timeline>()?.clip.to_string()),
        AssetKind::Font if record.has::<Glyph>() => {
            role(&["Glyph.character"], record.component::<Glyph>()?.character.code()?.to_string())
        }
        AssetKind::Font => {
            let codes = record.component::<Kerning>()?.codes()?;
            role(&["Kerning.first", "Kerning.second"], format!("{codes:?}"))
        }
        AssetKind::Components => {
            let lineage = std::iter::successors(Some(record), |record| document.record(record.parent()?));
            role(&["name"], lineage.take(MAX_DEPTH).map(Record::name).collect::<Vec<_>>().join("<"))
        }
        _ => None,
    }
}

/// The roles that exactly one record has.
fn holders(document: &Document) -> BTreeMap<Role, RecordId> {
    let mut all = BTreeMap::<Role, Vec<RecordId>>::new();
    for (id, record) in document.records() {
        if let Some(role) = role_of(document, record) {
            all.entry(role).or_default().push(id);
        }
    }
    all.into_iter().filter(|(_, ids)| ids.len() == 1).map(|(role, ids)| (role, ids[0])).collect()
}

/// Two records, ours and theirs, that have the same role.
pub struct Twins {
    role: Role,
    base: Option<RecordId>,
    ours: RecordId,
    theirs: RecordId,
}

pub fn find(sides: [&Document; 3]) -> Vec<Twins> {
    let [base, ours, theirs] = sides.map(holders);
    let twins = |(role, ours): (Role, RecordId)| {
        let theirs = *theirs.get(&role).filter(|theirs| **theirs != ours)?;
        Some(Twins { base: base.get(&role).copied(), role, ours, theirs })
    };
    ours.into_iter().filter_map(twins).collect()
}

impl Twins {
    /// They cannot become one record if some side has one of them in another role.
    fn are_one(&self, [base, ours, theirs]: [&Document; 3]) -> bool {
        // An entity or a glyph that one side has replaced is another one. But a timeline, a parameter or a declaration may
        // have been united by the last commit of a rebase, and the next commit knows it by its old id.
        if self.base.is_some() && matches!(base.format().kind(), AssetKind::Level | AssetKind::Font) {
            return false;
        }
        let is_only = |side: &Document, holder: Option<RecordId>| {
            let mut ids = [self.ours, self.theirs].into_iter().chain(self.base);
            ids.all(|id| Some(id) == holder || side.record(id).is_none())
        };
        is_only(base, self.base) && is_only(ours, Some(self.ours)) && is_only(theirs, Some(self.theirs))
    }

    /// The same whoever merges.
    fn common_id(&self) -> RecordId {
        match self.base {
            Some(base) if base == self.ours => self.theirs,
            Some(base) if base == self.theirs => self.ours,
            _ => self.ours.min(self.theirs),
        }
    }

    /// If both are still in the same role in `merged`: the record that was given it, and the fields that did that.
    pub fn clash(&self, ours: &Document, merged: &Document) -> Option<(RecordId, &'static [&'static str])> {
        let has_role = |id: RecordId| merged.record(id).and_then(|it| role_of(merged, it)).as_ref() == Some(&self.role);
        let changed = if ours.record(self.theirs).is_some() { self.theirs } else { self.ours };
        (has_role(self.ours) && has_role(self.theirs)).then_some((changed, self.role.fields))
    }
}

/// The sides, with one id for each pair of twins that can become one record.
pub fn united<'a>(sides: [&'a Document; 3], twins: &[Twins]) -> [Cow<'a, Document>; 3] {
    let mut new_ids = FxHashMap::default();
    for pair in twins.iter().filter(|pair| pair.are_one(sides)) {
        for id in [pair.ours, pair.theirs].into_iter().chain(pair.base) {
            new_ids.insert(id, pair.common_id());
        }
    }
    sides.map(|side| if new_ids.is_empty() { Cow::Borrowed(side) } else { Cow::Owned(renumbered(side, &new_ids)) })
}

fn renumbered(document: &Document, new_ids: &FxHashMap<RecordId, RecordId>) -> Document {
    let mut result = document.clone();
    result.map_records(|record| record.with_ids(&|id| new_ids.get(&RecordId(id)).map(|new| new.0)));
    for (old, new) in new_ids {
        result.change_id(*old, *new);
    }
    result
}
