//! Siblings whose order is logic: the transitions that leave one state, layers, the whole character's modifiers, a
//! picker's clips, and an enum's variants.

use std::collections::BTreeMap;

use engine_core::animation::components::{Layer, PickerClip, Transition, is_modifier};
use engine_core::assets::AssetKind;
use engine_core::declared::Choice;
use engine_core::document::{Document, Record, RecordId};

use super::undecided::settled_apart;

/// The plain field that sorts siblings.
pub const ORDER: &str = "order";

/// The parent of a sequence, and for transitions the state that they leave. Modifiers have the nil id there.
type Sequence = (Option<RecordId>, Option<RecordId>);

fn sequence_of(record: &Record) -> Option<Sequence> {
    if is_modifier(record) && record.parent().is_none() {
        return Some((None, Some(RecordId::default())));
    }
    match record.component::<Transition>() {
        Some(transition) => Some((record.parent(), Some(transition.from))),
        None => {
            let is_ordered = record.has::<Layer>() || record.has::<PickerClip>() || record.has::<Choice>();
            is_ordered.then(|| (record.parent(), None))
        }
    }
}

/// The records that `id` is in a sequence with, itself included.
pub fn members(document: &Document, id: RecordId) -> impl Iterator<Item = RecordId> {
    let own = document.record(id).and_then(sequence_of);
    let is_member = move |other: RecordId, record: &Record| other == id || own.is_some() && sequence_of(record) == own;
    document.records().filter(move |(other, record)| is_member(*other, record)).map(|(id, _)| id)
}

/// Our variants and flags whose number theirs has given to another of the same field.
pub fn with_taken_numbers(sides: [&Document; 3]) -> Vec<RecordId> {
    let holders = |side: &Document| -> BTreeMap<_, RecordId> {
        let numbered = side.all::<Choice>().filter_map(|(id, it)| Some(((side.record(id)?.parent(), it.number?), id)));
        numbered.collect()
    };
    let [base, ours, theirs] = sides.map(holders);
    let is_taken = |key, id| !base.contains_key(key) && theirs.get(key).is_some_and(|other| other != id);
    ours.iter().filter(|(key, id)| is_taken(*key, *id)).map(|(_, id)| *id).collect()
}

/// A record that all three sides have in the same sequence.
struct Member<'a> {
    id: RecordId,
    records: [&'a Record; 3],
}

/// The records whose places are in dispute, since no order keeps what both sides did.
pub fn disputed(sides: [&Document; 3]) -> Vec<RecordId> {
    let [base, ours, theirs] = sides;
    if !matches!(base.format().kind(), AssetKind::Graph | AssetKind::Components) {
        return Vec::new();
    }
    let mut sequences = BTreeMap::<Sequence, Vec<Member>>::new();
    for (id, was) in base.sorted() {
        if let Some(sequence) = sequence_of(was)
            && let Some((mine, other)) = ours.record(id).zip(theirs.record(id))
            && [mine, other].into_iter().all(|record| sequence_of(record) == Some(sequence))
        {
            sequences.entry(sequence).or_default().push(Member { id, records: [was, mine, other] });
        }
    }
    let members = sequences.into_values().filter(|members| !is_clean(members)).flatten();
    members.filter(|member| member.records[1].order() != member.records[2].order()).map(|member| member.id).collect()
}

fn sorted<'a>(members: &[Member<'a>], key: impl Fn([&'a str; 3]) -> &'a str) -> Vec<RecordId> {
    let mut keyed: Vec<_> = members.iter().map(|member| (key(member.records.map(Record::order)), member.id)).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, id)| id).collect()
}

/// Whether at most one side has changed the order, and merging the keys one by one gives that side's.
fn is_clean(members: &[Member]) -> bool {
    let [base, ours, theirs] = [0, 1, 2].map(|side| sorted(members, |keys| keys[side]));
    let is_undecided = members.iter().any(|Member { records: [base, ours, theirs], .. }| {
        settled_apart(base, ours, theirs).iter().any(|conflict| conflict.field == ORDER)
    });
    if ours != theirs && (is_undecided || (ours != base && theirs != base)) {
        return false;
    }
    let wanted = if ours == base && ours != theirs { theirs } else { ours };
    let preferring_ours = sorted(members, |[base, ours, theirs]| if ours == base { theirs } else { ours });
    let preferring_theirs = sorted(members, |[base, ours, theirs]| if theirs == base { ours } else { theirs });
    preferring_ours == wanted && preferring_theirs == wanted
}
