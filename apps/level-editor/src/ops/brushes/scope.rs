//! Keeping what live cuts carve while entities change places in the tree.

use authoring::order;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Brush, BrushRole, CutsOutside, Hierarchy, cuts_that_carve, lets_cuts_out};
use engine_core::text::counted;

use crate::ops::arrange::Seat;
use crate::ops::shown_name;

/// A cut and a brush that share a volume.
struct Overlap {
    cut: RecordId,
    brush: RecordId,
    was_carved: bool,
}

/// The overlaps that an edit of the tree could switch on or off, as they were before it.
pub struct Overlaps(Vec<Overlap>);

impl Overlaps {
    /// Each of `pairs` is a cut and a brush.
    pub fn new(document: &Document, hierarchy: &Hierarchy, mut pairs: Vec<(RecordId, RecordId)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let overlap = |(cut, brush)| Overlap { cut, brush, was_carved: carves(document, hierarchy, cut, brush) };
        Self(pairs.into_iter().map(overlap).collect())
    }

    /// Names a cut that carves something else in `document` than it did.
    pub fn warning(&self, document: &Document) -> Option<String> {
        self.warning_in(&self.excerpt(document, &[]))
    }

    /// The seat for a new parent of `tops` that changes the least, with a warning if it changes anything.
    ///
    /// A prefab instance lets its cuts out whatever the seat says.
    pub fn best_seat(
        &self,
        document: &Document,
        tops: &[RecordId],
        is_instance: bool,
    ) -> Option<(Seat, Option<String>)> {
        let ends = [*tops.first()?, *tops.last()?];
        let excerpt = self.excerpt(document, &ends);
        let mut seats = Vec::new();
        for lets_cuts_out in [is_instance, true] {
            seats.extend(ends.map(|member| Seat { member, lets_cuts_out }));
        }
        let seat = seats.into_iter().min_by_key(|seat| self.changed_in(&grouped(&excerpt, tops, *seat)).len())?;
        Some((seat, self.warning_in(&grouped(&excerpt, tops, seat))))
    }

    /// Only the cuts, the brushes, `others` and all above those, so that the size of the level does not count.
    fn excerpt(&self, document: &Document, others: &[RecordId]) -> Document {
        let mut excerpt = Document::new(document.format().clone());
        let mut next = others.to_vec();
        next.extend(self.0.iter().flat_map(|overlap| [overlap.cut, overlap.brush]));
        while let Some(id) = next.pop() {
            let Some(record) = document.record(id) else { continue };
            if excerpt.replace(id, Some(record.clone())).is_none() {
                next.extend(record.parent());
                next.extend(record.instance());
            }
        }
        excerpt
    }

    fn changed_in(&self, excerpt: &Document) -> Vec<&Overlap> {
        let hierarchy = Hierarchy::new(excerpt);
        self.0.iter().filter(|it| carves(excerpt, &hierarchy, it.cut, it.brush) != it.was_carved).collect()
    }

    fn warning_in(&self, excerpt: &Document) -> Option<String> {
        let changed = self.changed_in(excerpt);
        let (first, others) = changed.split_first()?;
        let cut = shown_name(excerpt.record(first.cut)?);
        let brush = shown_name(excerpt.record(first.brush)?);
        let when = if first.was_carved { "no longer" } else { "now" };
        Some(match others.len() {
            0 => format!("{cut} {when} carves {brush}"),
            more => format!("{cut} {when} carves {brush}, and {} changed", counted(more, "other hole")),
        })
    }
}

fn carves(document: &Document, hierarchy: &Hierarchy, cut: RecordId, brush: RecordId) -> bool {
    !cuts_that_carve(document, hierarchy, brush, [cut]).is_empty()
}

/// The tree as it would be with `tops` under a new parent.
fn grouped(excerpt: &Document, tops: &[RecordId], seat: Seat) -> Document {
    let mut grouped = excerpt.clone();
    let group = RecordId::random();
    let member = excerpt.record(seat.member).cloned().unwrap_or_default();
    let record = Record::default().with_place(member.parent(), member.order());
    grouped.replace(group, Some(if seat.lets_cuts_out { record.with_component(&CutsOutside {}) } else { record }));
    for (top, key) in tops.iter().zip(order::sequence("V", tops.len())) {
        grouped.replace(*top, excerpt.record(*top).map(|record| record.with_place(Some(group), &key)));
    }
    grouped
}

/// Whether a cut below `holder` carves beyond it.
pub fn has_cut_reaching_out(document: &Document, hierarchy: &Hierarchy, holder: RecordId) -> bool {
    let mut open = vec![holder];
    while let Some(parent) = open.pop() {
        if !document.record(parent).is_some_and(lets_cuts_out) {
            continue;
        }
        for child in hierarchy.children(Some(parent)) {
            if document.component::<Brush>(child).is_some_and(|brush| brush.role == BrushRole::Cut) {
                return true;
            }
            open.push(child);
        }
    }
    false
}
