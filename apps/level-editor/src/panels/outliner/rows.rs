use authoring::OpenDocument;
use authoring::search::Query;
use engine_core::document::{Record, RecordId};

use crate::world::World;

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub id: RecordId,
    pub depth: u32,
}

/// The tree's open branches as a flat list, or the matches of a search. Listed again only when that would differ.
#[derive(Default)]
pub struct Rows {
    pub lines: Vec<Line>,
    listed: Option<(u64, String)>,
}

impl Rows {
    pub fn update(&mut self, document: &OpenDocument, world: &World, search: &str) {
        let revision = if search.is_empty() { world.hierarchy.shape_revision() } else { document.revision() };
        if self.listed.as_ref().is_some_and(|listed| (listed.0, listed.1.as_str()) == (revision, search)) {
            return;
        }
        self.listed = Some((revision, search.to_owned()));
        self.lines.clear();
        let below = |parent, depth| world.hierarchy.children(parent).rev().map(move |id| Line { id, depth });
        let mut stack: Vec<Line> = below(None, 0).collect();
        while let Some(line) = stack.pop() {
            self.lines.push(line);
            if !search.is_empty() || world.marks.expanded.contains(&line.id) {
                stack.extend(below(Some(line.id), line.depth + 1));
            }
        }
        if !search.is_empty() {
            let (kinds, words): (Vec<_>, Vec<_>) = search.split_whitespace().partition(|word| word.starts_with("t:"));
            let (query, whole) = (Query::new(&words.join(" ")), search.trim().to_lowercase());
            let has = |record: &Record, is_it: &dyn Fn(&str) -> bool| {
                record.iter().any(|(name, _)| document.format().is_component(name) && is_it(&name.to_lowercase()))
            };
            self.lines = Query::best(self.lines.drain(..), |line| {
                let record = document.record(line.id).filter(|it| {
                    kinds.iter().all(|kind| has(it, &|name| name.starts_with(&kind[2..].to_lowercase())))
                })?;
                query.rank(record.name()).or_else(|| has(record, &|name| name == whole).then_some((4, 0)))
            });
        }
    }

    pub fn set_expanded(&mut self, world: &mut World, id: RecordId, is_open: bool) {
        if if is_open { world.marks.expanded.insert(id) } else { world.marks.expanded.remove(&id) } {
            self.listed = None;
        }
    }

    pub fn index_of(&self, id: RecordId) -> Option<usize> {
        self.lines.iter().position(|line| line.id == id)
    }
}
