//! Which entity is on which row of the outliner.

use authoring::OpenDocument;
use authoring::search::Query;
use engine_core::document::{Record, RecordId};
use engine_core::level::Hierarchy;
use rustc_hash::FxHashMap;

use crate::scene::World;

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub id: RecordId,
    pub depth: u32,
}

/// An entity whose children are shown.
struct Branch {
    id: RecordId,
    /// Among its siblings.
    place: usize,
    rows_below: usize,
}

/// The tree's rows, or the matches of a search. Only the open branches are listed, and a row is found through those, so
/// that a change costs the same in a level of any size.
#[derive(Default)]
pub struct Rows {
    /// By parent, in order.
    branches: FxHashMap<Option<RecordId>, Vec<Branch>>,
    matches: Option<Vec<RecordId>>,
    len: usize,
    listed: Option<((u64, usize), String)>,
}

fn matching(document: &OpenDocument, hierarchy: &Hierarchy, search: &str) -> Vec<RecordId> {
    let (kinds, words): (Vec<_>, Vec<_>) = search.split_whitespace().partition(|word| word.starts_with("t:"));
    let query = Query::new(&words.join(" "));
    let whole = search.trim().to_lowercase();
    let has = |record: &Record, is_it: &dyn Fn(&str) -> bool| {
        record.iter().any(|(name, _)| document.format().is_component(name) && is_it(&name.to_lowercase()))
    };
    Query::best(hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>()), |id| {
        let record = document.record(*id)?;
        let has_kind = |kind: &&str| has(record, &|name| name.starts_with(&kind["t:".len()..].to_lowercase()));
        if !kinds.iter().all(has_kind) {
            return None;
        }
        // A match of a component's name ranks below any match of the entity's.
        query.rank(record.name()).or_else(|| has(record, &|name| name == whole).then_some((4, 0)))
    })
}

impl Rows {
    pub fn update(&mut self, document: &OpenDocument, world: &World, search: &str) {
        let revision = if search.is_empty() { world.hierarchy.shape_revision() } else { document.revision() };
        // A preview that is committed keeps its place in the tree.
        let revision = (revision, world.ghosts.len());
        if self.listed.as_ref().is_none_or(|listed| (listed.0, listed.1.as_str()) != (revision, search)) {
            self.listed = Some((revision, search.to_owned()));
            self.count_branches(world);
            self.matches = (!search.is_empty()).then(|| matching(document, &world.hierarchy, search));
            // A tool's preview comes after all else, and has no rows.
            self.len -= world.hierarchy.children(None).rev().take_while(|id| world.ghosts.contains(id)).count();
            if let Some(matches) = &mut self.matches {
                matches.retain(|id| !world.ghosts.contains(id));
            }
        }
    }

    fn count_branches(&mut self, World { hierarchy, marks, .. }: &World) {
        self.branches.clear();
        for (id, place) in marks.expanded.iter().filter_map(|id| Some((*id, hierarchy.place_of(*id)?))) {
            self.branches.entry(hierarchy.parent(id)).or_default().push(Branch { id, place, rows_below: 0 });
        }
        for siblings in self.branches.values_mut() {
            siblings.sort_unstable_by_key(|branch| branch.place);
        }
        // Parents are listed before their children, and so are counted after them.
        let mut shown = Vec::new();
        let mut next = vec![None];
        while let Some(parent) = next.pop() {
            next.extend(self.branches_of(parent).iter().map(|it| Some(it.id)));
            shown.push(parent);
        }
        let mut rows = FxHashMap::<Option<RecordId>, usize>::default();
        for parent in shown.into_iter().rev() {
            let mut count = hierarchy.child_count(parent);
            for branch in self.branches.get_mut(&parent).into_iter().flatten() {
                branch.rows_below = rows[&Some(branch.id)];
                count += branch.rows_below;
            }
            rows.insert(parent, count);
        }
        self.len = rows[&None];
    }

    fn branches_of(&self, parent: Option<RecordId>) -> &[Branch] {
        self.branches.get(&parent).map_or(&[], Vec::as_slice)
    }

    pub fn len(&self) -> usize {
        self.matches.as_ref().map_or(self.len, Vec::len)
    }

    pub fn line(&self, hierarchy: &Hierarchy, mut index: usize) -> Option<Line> {
        if let Some(matches) = &self.matches {
            return matches.get(index).map(|id| Line { id: *id, depth: 0 });
        }
        if index >= self.len {
            return None;
        }
        let mut parent = None;
        let mut depth = 0;
        'descent: loop {
            for branch in self.branches_of(parent) {
                match index.checked_sub(branch.place + 1) {
                    None => break,
                    Some(inside) if inside < branch.rows_below => {
                        parent = Some(branch.id);
                        index = inside;
                        depth += 1;
                        continue 'descent;
                    }
                    Some(_) => index -= branch.rows_below,
                }
            }
            return hierarchy.nth_child(parent, index).map(|id| Line { id, depth });
        }
    }

    /// `None` if it has no row.
    pub fn index_of(&self, hierarchy: &Hierarchy, id: RecordId) -> Option<usize> {
        if let Some(matches) = &self.matches {
            return matches.iter().position(|found| *found == id);
        }
        let rows_up_to = |id| {
            let place = hierarchy.place_of(id)?;
            let earlier = self.branches_of(hierarchy.parent(id)).iter().filter(|branch| branch.place < place);
            Some(1 + place + earlier.map(|branch| branch.rows_below).sum::<usize>())
        };
        let index = hierarchy.lineage(id).map(rows_up_to).sum::<Option<usize>>()? - 1;
        self.line(hierarchy, index).filter(|line| line.id == id).map(|_| index)
    }

    pub fn set_expanded(&mut self, world: &mut World, id: RecordId, is_open: bool) {
        let has_changed = if is_open { world.marks.expanded.insert(id) } else { world.marks.expanded.remove(&id) };
        if has_changed {
            self.listed = None;
        }
    }
}
