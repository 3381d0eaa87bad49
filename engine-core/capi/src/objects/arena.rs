//! The things of one kind that a game has handed out handles to.

use crate::boundary::failure::Outcome;
use crate::boundary::handle::{Handle, Kind, MAX_OF_A_KIND};

pub struct Arena<T> {
    kind: Kind,
    /// The index of its game.
    owner: usize,
    entries: Vec<Option<(Handle, T)>>,
    vacant: Vec<usize>,
}

impl<T> Arena<T> {
    pub fn new(kind: Kind, game: Handle) -> Self {
        Self { kind, owner: game.index(), entries: Vec::new(), vacant: Vec::new() }
    }

    pub fn require_room(&self) -> Outcome<()> {
        let is_full = self.vacant.is_empty() && self.entries.len() == MAX_OF_A_KIND;
        if is_full { Err(self.kind.over_limit(MAX_OF_A_KIND)) } else { Ok(()) }
    }

    pub fn insert(&mut self, value: T) -> Outcome<Handle> {
        self.require_room()?;
        let index = self.vacant.pop().unwrap_or(self.entries.len());
        if index == self.entries.len() {
            self.entries.push(None);
        }
        let handle = Handle::new(self.kind, self.owner, index);
        self.entries[index] = Some((handle, value));
        Ok(handle)
    }

    pub fn remove(&mut self, index: usize) -> Option<(Handle, T)> {
        let entry = self.entries.get_mut(index)?.take()?;
        self.vacant.push(index);
        Some(entry)
    }

    #[inline]
    pub fn find(&self, handle: u64) -> Option<&T> {
        let (own, value) = self.entries.get(Handle(handle).index())?.as_ref()?;
        (own.0 == handle).then_some(value)
    }

    /// What `use_it` makes of the thing. If that is nothing, the handle counts as stale.
    #[inline]
    pub fn get<'a, U>(&'a self, handle: u64, use_it: impl FnOnce(&'a T) -> Option<U>) -> Outcome<U> {
        self.find(handle).and_then(use_it).ok_or_else(|| Handle(handle).refusal(self.kind, self.owner))
    }

    pub fn at(&mut self, index: usize) -> Option<(Handle, &mut T)> {
        self.entries.get_mut(index)?.as_mut().map(|(handle, value)| (*handle, value))
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Handle, T)> {
        self.entries.iter().flatten()
    }
}
