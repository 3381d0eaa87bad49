//! A handle for each of a game's entities, and what the host has yet to hear about them.

use std::collections::{BTreeSet, VecDeque};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use engine_core::document::Record;
use engine_core::glam::Affine3A;
use engine_core::level::{Brush, Environment, Light, Patch};
use engine_core::runtime::{Entity, Game, Look};
use rustc_hash::{FxHashMap, FxHasher};

use super::arena::Arena;
use crate::boundary::failure::Outcome;
use crate::boundary::handle::{Handle, Kind};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct News: u8 {
        const CHANGED = 1;
        const ADDED = 1 << 1;
        const REMOVED = 1 << 2;
        const MOVED = 1 << 3;
        const NEW_PARTS = 1 << 4;
    }
}

/// What has been made out of date in the game as a whole.
#[derive(Default)]
pub struct Outdated {
    pub parts: bool,
    pub brushes: bool,
    pub environment: bool,
}

pub struct Tracked {
    pub entity: Entity,
    pub world_from_local: Affine3A,
    /// How many of its look's last slots are those of a brush or a patch.
    pub brush_slots: usize,
    /// Differs when its look has other meshes or materials.
    look_mark: u64,
    news: News,
}

pub struct Entities {
    arena: Arena<Tracked>,
    handles: FxHashMap<Entity, Handle>,
    /// Those removed since the last tick ended, which the next one's trigger events may name.
    lately_removed: FxHashMap<Entity, Handle>,
    /// The indices that may have news, each once.
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
    /// Removed after the host had heard of them.
    removed: VecDeque<Handle>,
    pub with_lights: BTreeSet<Handle>,
    pub with_environments: BTreeSet<Handle>,
}

fn mark_of(look: &Look) -> u64 {
    let mut hasher = FxHasher::default();
    for part in &look.figure().parts {
        let deformation = part.deform.as_ref().map(|deform| Arc::as_ptr(&deform.deformation));
        (Arc::as_ptr(&part.geometry), deformation, Arc::as_ptr(&look.surfaces()[part.slot])).hash(&mut hasher);
    }
    hasher.finish()
}

/// Returns whether it is a member, or was.
fn set_member(set: &mut BTreeSet<Handle>, handle: Handle, is_member: bool) -> bool {
    if is_member {
        set.insert(handle);
        return true;
    }
    set.remove(&handle)
}

impl Entities {
    pub fn new(game: Handle) -> Self {
        Self {
            arena: Arena::new(Kind::Entity, game),
            handles: FxHashMap::default(),
            lately_removed: FxHashMap::default(),
            waiting: VecDeque::new(),
            is_waiting: Vec::new(),
            removed: VecDeque::new(),
            with_lights: BTreeSet::new(),
            with_environments: BTreeSet::new(),
        }
    }

    #[inline]
    pub fn get(&self, handle: u64) -> Outcome<&Tracked> {
        self.arena.get(handle, Some)
    }

    pub fn has(&self, handle: u64) -> bool {
        self.arena.find(handle).is_some()
    }

    pub fn require_room(&self) -> Outcome<()> {
        self.arena.require_room()
    }

    /// That of one which has lately been removed is stale. It is 0 for any other that is gone.
    #[inline]
    pub fn handle_of(&self, entity: Entity) -> u64 {
        self.handles.get(&entity).or_else(|| self.lately_removed.get(&entity)).map_or(0, |handle| handle.0)
    }

    pub fn forget_removed(&mut self) {
        if !self.lately_removed.is_empty() {
            self.lately_removed.clear();
        }
    }

    /// Catches up with the entities that the game lists as changed.
    pub fn follow(&mut self, game: &Game, changed: &[Entity]) -> Outdated {
        let mut outdated = Outdated::default();
        for &entity in changed {
            match game.document().record(entity.id()).filter(|_| game.entity(entity.id()) == Some(entity)) {
                Some(record) => self.update(game, entity, record, &mut outdated),
                None => self.remove(entity, &mut outdated),
            }
        }
        outdated
    }

    fn index_for(&mut self, entity: Entity) -> Option<usize> {
        if let Some(handle) = self.handles.get(&entity) {
            return Some(handle.index());
        }
        let news = News::ADDED | News::MOVED | News::NEW_PARTS;
        let new = Tracked { entity, world_from_local: Affine3A::IDENTITY, brush_slots: 0, look_mark: 0, news };
        let handle = self.arena.insert(new).ok()?;
        self.handles.insert(entity, handle);
        self.is_waiting.resize(self.is_waiting.len().max(handle.index() + 1), false);
        Some(handle.index())
    }

    fn update(&mut self, game: &Game, entity: Entity, record: &Record, outdated: &mut Outdated) {
        let Some((handle, tracked)) = self.index_for(entity).and_then(|index| self.arena.at(index)) else { return };
        tracked.news |= News::CHANGED;
        let world_from_local = game.world_from_local(entity).unwrap_or_default();
        if std::mem::replace(&mut tracked.world_from_local, world_from_local) != world_from_local {
            tracked.news |= News::MOVED;
        }
        let look = game.look(entity);
        let look_mark = look.map_or(0, |look| mark_of(look));
        if std::mem::replace(&mut tracked.look_mark, look_mark) != look_mark {
            tracked.news |= News::NEW_PARTS;
            let brush_slots = if record.has::<Brush>() || record.has::<Patch>() { game.brush_slots(entity) } else { 0 };
            outdated.brushes |= std::mem::replace(&mut tracked.brush_slots, brush_slots) + brush_slots > 0;
            outdated.parts = true;
        }
        let has_lights = record.has::<Light>() || look.is_some_and(|look| !look.figure().lights.is_empty());
        set_member(&mut self.with_lights, handle, has_lights);
        outdated.environment |= set_member(&mut self.with_environments, handle, record.has::<Environment>());
        if !std::mem::replace(&mut self.is_waiting[handle.index()], true) {
            self.waiting.push_back(handle.index());
        }
    }

    fn remove(&mut self, entity: Entity, outdated: &mut Outdated) {
        let removed = self.handles.remove(&entity).and_then(|handle| self.arena.remove(handle.index()));
        let Some((handle, tracked)) = removed else { return };
        self.lately_removed.insert(entity, handle);
        self.with_lights.remove(&handle);
        outdated.environment |= self.with_environments.remove(&handle);
        outdated.brushes |= tracked.brush_slots > 0;
        outdated.parts = true;
        if !tracked.news.contains(News::ADDED) {
            self.removed.push_back(handle);
        }
    }

    /// The next entity that the host has yet to hear about. Removed ones come first.
    pub fn next_news(&mut self) -> Option<(Handle, News)> {
        if let Some(handle) = self.removed.pop_front() {
            return Some((handle, News::REMOVED));
        }
        loop {
            let index = self.waiting.pop_front()?;
            self.is_waiting[index] = false;
            if let Some((handle, tracked)) = self.arena.at(index) {
                return Some((handle, std::mem::take(&mut tracked.news)));
            }
        }
    }
}
