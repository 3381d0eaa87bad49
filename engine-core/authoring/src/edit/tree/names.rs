use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use rustc_hash::FxHashMap;

/// Numbers new entities among their siblings: "Wall", "Wall 2", "Wall 3".
///
/// For each parent it keeps the highest number that each stem has.
#[derive(Default)]
pub struct Names(FxHashMap<Option<RecordId>, FxHashMap<String, u32>>);

fn split(name: &str) -> (&str, u32) {
    name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse().ok()?))).unwrap_or((name, 1))
}

impl Names {
    pub fn fresh(
        &mut self,
        document: &Document,
        hierarchy: &Hierarchy,
        parent: Option<RecordId>,
        wanted: &str,
    ) -> String {
        let highest = self.0.entry(parent).or_insert_with(|| {
            let mut highest = FxHashMap::<String, u32>::default();
            for (stem, number) in hierarchy.children(parent).filter_map(|id| Some(split(document.record(id)?.name()))) {
                match highest.get_mut(stem) {
                    Some(known) => *known = number.max(*known),
                    None => _ = highest.insert(stem.to_owned(), number),
                }
            }
            highest
        });
        let (stem, number) = split(wanted);
        let next = highest
            .get(stem)
            .filter(|known| **known >= number && !stem.is_empty())
            .map(|known| known.saturating_add(1));
        highest.insert(stem.to_owned(), next.unwrap_or(number));
        next.map_or_else(|| wanted.to_owned(), |next| format!("{stem} {next}"))
    }
}
