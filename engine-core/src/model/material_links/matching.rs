//! Finds the slot that each link is for, in a model that may have been exported again since.
//!
//! A name that only one material has decides. Doubled and empty names are numbered by their order in the file, which
//! can change, so there the marks come first. The marks also find a material that has been renamed.
//! One with another name and another look is another material, even on the same faces.

use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::{Mark, MaterialLink, MaterialSlot, NOT_ITS_OWN};

/// The names that may have been numbered by their order: "Wall" and "Wall 2", if both are there.
fn doubled_names<'a>(names: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
    let mut all = FxHashSet::default();
    let mut doubled: FxHashSet<_> = names.filter(|name| !all.insert(*name)).collect();
    for name in &all {
        if let Some((first, number)) = name.rsplit_once(' ')
            && number.parse::<usize>().is_ok_and(|number| number >= 2)
            && all.contains(first)
        {
            doubled.extend([*name, first]);
        }
    }
    doubled
}

fn word(marks: &str, kind: Mark) -> &str {
    marks.split(' ').nth(kind as usize).unwrap_or_default()
}

/// `None` unless it tells the slot from all others of its model.
fn own_mark(marks: &str, kind: Mark) -> Option<&str> {
    Some(word(marks, kind)).filter(|mark| !mark.is_empty() && !mark.starts_with(NOT_ITS_OWN))
}

/// Without the number that tells "Wall 2" or "Wall.001" from "Wall".
fn stem(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches([' ', '.'])
}

/// Whether the slot has kept the name or the look that the link knows.
fn is_alike(link: &MaterialLink, slot: &MaterialSlot) -> bool {
    let [old, new] = [&link.marks, &slot.marks].map(|marks| word(marks, Mark::Look).trim_start_matches(NOT_ITS_OWN));
    old == new || stem(&link.name) == stem(&slot.name)
}

struct Matching<'a> {
    links: &'a [MaterialLink],
    slots: &'a [MaterialSlot],
    /// The slot of each link.
    found: Vec<Option<usize>>,
    taken: FxHashSet<usize>,
}

impl<'a> Matching<'a> {
    /// Pairs the links and slots that are still free, have the same key and `fit`. `key` is given a name and marks.
    fn pair_by(
        &mut self,
        key: impl Fn(&'a str, &'a str) -> Option<&'a str>,
        fit: fn(&MaterialLink, &MaterialSlot) -> bool,
    ) {
        let keyed = |(slot, index): (&'a MaterialSlot, usize)| Some((key(&slot.name, &slot.marks)?, index));
        let slots: FxHashMap<_, _> = self.slots.iter().zip(0..).filter_map(keyed).collect();
        for (link, found) in self.links.iter().zip(&mut self.found) {
            if found.is_none()
                && let Some(slot) = key(&link.name, &link.marks).and_then(|key| slots.get(key))
                && fit(link, &self.slots[*slot])
                && self.taken.insert(*slot)
            {
                *found = Some(*slot);
            }
        }
    }
}

impl MaterialLink {
    /// For each link, the index of the slot that it is for. `None` if the model no longer has that.
    pub fn slots_of(links: &[Self], slots: &[MaterialSlot]) -> Vec<Option<usize>> {
        let mut doubled = doubled_names(slots.iter().map(|slot| slot.name.as_str()));
        doubled.extend(doubled_names(links.iter().map(|link| link.name.as_str())));
        let mut matching = Matching { links, slots, found: vec![None; links.len()], taken: FxHashSet::default() };
        matching.pair_by(|name, _| Some(name).filter(|name| !doubled.contains(name)), |_, _| true);
        for kind in [Mark::Look, Mark::Textures] {
            matching.pair_by(|_, marks| own_mark(marks, kind), |_, _| true);
        }
        for kind in [Mark::Shape, Mark::Place] {
            matching.pair_by(|_, marks| own_mark(marks, kind), is_alike);
        }
        matching.pair_by(|name, _| Some(name), |_, _| true);
        matching.found
    }
}
