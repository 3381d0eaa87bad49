//! The children of one parent, in order. Unlike a `BTreeSet`, it can tell the nth and the place of any.

use crate::document::RecordId;
use crate::reflect::Name;

/// What siblings sort by: their order, then their id.
pub type Key = (Name, RecordId);

/// A longer run is split in two, so that an insertion moves few keys.
const LONGEST_RUN: usize = 512;

/// Sorted runs, none of them empty.
#[derive(Clone, Debug, Default)]
pub struct Siblings(Vec<Vec<Key>>);

impl PartialEq for Siblings {
    fn eq(&self, other: &Self) -> bool {
        self.ids().eq(other.ids())
    }
}

fn ids<'a>(keys: impl DoubleEndedIterator<Item = &'a Key>) -> impl DoubleEndedIterator<Item = RecordId> {
    keys.inspect(|_| crate::work::count(1)).map(|(_, id)| *id)
}

impl Siblings {
    /// Of keys that all differ, in any order.
    pub fn of(mut keys: Vec<Key>) -> Self {
        keys.sort_unstable();
        Self(keys.chunks(LONGEST_RUN).map(<[Key]>::to_vec).collect())
    }

    /// The run and the place in it where `key` is or would go.
    fn find(&self, key: &Key) -> (usize, Result<usize, usize>) {
        let run = self.0.partition_point(|run| run[0] <= *key).saturating_sub(1);
        (run, self.0.get(run).map_or(Err(0), |run| run.binary_search(key)))
    }

    pub fn insert(&mut self, key: Key) {
        if self.0.is_empty() {
            self.0 = vec![vec![key]];
            return;
        }
        let (run, Err(at)) = self.find(&key) else { return };
        self.0[run].insert(at, key);
        if self.0[run].len() > LONGEST_RUN {
            let half = self.0[run].split_off(LONGEST_RUN / 2);
            self.0.insert(run + 1, half);
        }
    }

    pub fn remove(&mut self, key: &Key) {
        if let (run, Ok(at)) = self.find(key) {
            self.0[run].remove(at);
            if self.0[run].is_empty() {
                self.0.remove(run);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = RecordId> {
        ids(self.0.iter().flatten())
    }

    pub fn nth(&self, place: usize) -> Option<RecordId> {
        self.0.iter().flatten().nth(place).map(|(_, id)| *id)
    }

    pub fn place_of(&self, key: &Key) -> Option<usize> {
        let (run, at) = self.find(key);
        Some(at.ok()? + self.0[..run].iter().map(Vec::len).sum::<usize>())
    }

    /// Those before `key`, nearest first, and those after it.
    pub fn around(
        &self,
        key: &Key,
    ) -> Option<(impl Iterator<Item = RecordId> + use<'_>, impl Iterator<Item = RecordId> + use<'_>)> {
        let (run, Ok(at)) = self.find(key) else { return None };
        let before = self.0[..run].iter().flatten().chain(&self.0[run][..at]);
        let after = self.0[run][at + 1..].iter().chain(self.0[run + 1..].iter().flatten());
        Some((ids(before).rev(), ids(after)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Siblings;

    #[test]
    fn it_agrees_with_a_plain_set_through_random_changes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut ours = Siblings::default();
        let mut plain = BTreeSet::new();
        for round in 0..30_000 {
            let number = random.u32(..3000);
            let key = (number.to_string().into(), crate::document::RecordId::derived(&number.to_le_bytes()));
            if random.u32(..30_000) > round {
                ours.insert(key.clone());
                plain.insert(key.clone());
            } else {
                ours.remove(&key);
                plain.remove(&key);
            }
            if round % 50 == 0 {
                let place = plain.iter().position(|it| *it == key);
                assert_eq!((ours.len(), ours.place_of(&key)), (plain.len(), place));
                if let Some((place, (before, after))) = place.zip(ours.around(&key)) {
                    assert_eq!(
                        (ours.nth(place), before.count(), after.count()),
                        (Some(key.1), place, plain.len() - place - 1)
                    );
                }
            }
        }
        assert!(ours.ids().eq(plain.iter().map(|(_, id)| *id)));
    }
}
