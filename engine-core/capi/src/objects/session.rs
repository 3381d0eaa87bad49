//! A game, with all that C needs beside it.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::CString;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::animation::Trace;
use engine_core::assets::{Asset, AssetKind, Catalog, Load};
use engine_core::collision::Feed;
use engine_core::document::{Component, RecordId};
use engine_core::input::Input;
use engine_core::runtime::{BrushMesh, Entity, Game};
use engine_core::script::Scripts;
use rustc_hash::FxHashSet;

use super::entities::{Entities, News};
use super::resources::Resources;
use super::sky::Sky;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::handle::{Handle, Kind, MAX_GAMES};
use crate::boundary::table::{Table, Taken, Whole};

pub static GAMES: Games = Games(Table::new(Kind::Game, MAX_GAMES));

/// The games that are open.
pub struct Games(Table<Session>);

impl Games {
    /// A game whose handles have caught up with it.
    #[inline]
    pub fn take(&self, game: u64) -> Outcome<Taken<'_, Session>> {
        let mut session = self.0.take(game)?;
        if session.has_unfollowed_moves {
            session.follow();
        }
        Ok(session)
    }

    /// Moves an entity. That makes no handle stale, so many moves can be followed at once, by the next other call.
    #[inline]
    pub fn move_entity(&self, game: u64, entity: u64, place: impl FnOnce(&mut Game, Entity) -> bool) -> Outcome<()> {
        let mut session = self.0.take(game)?;
        let entity = session.entity(entity)?;
        session.has_unfollowed_moves = true;
        let is_placed = place(&mut session.game, entity);
        if is_placed { Ok(()) } else { Err(Failure::bad_argument("an entity above it has a scale of zero")) }
    }

    pub fn remove(&self, game: u64) -> Outcome<()> {
        self.0.remove(game)
    }
}

/// What the host has yet to hear of.
pub enum Change {
    Entity(Handle, News),
    Brushes,
    Environment,
    Freed(Handle),
}

/// A trigger event, with the handles that its entities had.
pub struct Visit {
    pub trigger: u64,
    pub other: u64,
    pub has_entered: bool,
}

/// When to look for freed meshes and materials: after a change of parts, until a tick has let physics drop them too.
#[derive(Clone, Copy, PartialEq)]
enum Sweep {
    NotDue,
    UntilTick,
    Once,
}

pub struct Session {
    /// Each change is made here or through [`Self::change`], so that `entities` follows.
    game: Game,
    has_unfollowed_moves: bool,
    pub entities: Entities,
    pub resources: Resources,
    pub sky: Sky,
    pub has_host_reader: bool,
    pub visits: Vec<Visit>,
    traces: BTreeMap<Entity, Option<Box<Trace>>>,
    /// The addresses of the graphs whose names C can read without allocating.
    pub named_graphs: FxHashSet<usize>,
    /// What the last list of problems points at.
    pub problem_texts: Vec<CString>,
    /// Kept for its memory.
    changed: Vec<Entity>,
    sweep: Sweep,
    /// A reload gives the game another.
    catalog: Arc<Catalog>,
    /// `None` until they are next asked for.
    brush_meshes: Option<Arc<[BrushMesh]>>,
    are_brushes_news: bool,
    collider_feed: Feed,
    changed_colliders: VecDeque<u64>,
    /// The assets that the host has loaded, by path.
    held: BTreeMap<String, Box<dyn Any + Send>>,
    input: Input,
    scripts: Option<Whole<Scripts>>,
    /// Those of the last run, such as of a level that a script could not load.
    script_errors: Vec<Diagnostic>,
}

impl Session {
    pub fn open(game: Game, has_host_reader: bool) -> Outcome<u64> {
        let session = |handle| Self {
            catalog: game.catalog().clone(),
            game,
            has_unfollowed_moves: false,
            entities: Entities::new(handle),
            resources: Resources::new(handle),
            sky: Sky::default(),
            has_host_reader,
            visits: Vec::new(),
            traces: BTreeMap::new(),
            named_graphs: FxHashSet::default(),
            problem_texts: Vec::new(),
            changed: Vec::new(),
            sweep: Sweep::NotDue,
            brush_meshes: None,
            are_brushes_news: false,
            collider_feed: Feed::default(),
            changed_colliders: VecDeque::new(),
            held: BTreeMap::new(),
            input: Input::default(),
            scripts: None,
            script_errors: Vec::new(),
        };
        Ok(GAMES.0.insert(session)?.0)
    }

    /// The game and the entity that an animator or an emitter of a level belongs to.
    #[inline]
    pub fn holder_of(handle: Handle, kind: Kind) -> Outcome<(Taken<'static, Self>, Entity)> {
        let stale = || handle.refusal(kind, handle.owner());
        let session = GAMES.0.take(GAMES.0.handle_at(handle.owner()).ok_or_else(stale)?.0)?;
        let entity = session.entity(handle.as_kind(Kind::Entity).0).map_err(|_| stale())?;
        Ok((session, entity))
    }

    #[inline]
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For animators and particles, which show no change before the next tick.
    #[inline]
    pub fn game_for_playing(&mut self) -> &mut Game {
        &mut self.game
    }

    pub fn game_and_resources(&mut self) -> (&Game, &mut Resources) {
        (&self.game, &mut self.resources)
    }

    pub fn change<T>(&mut self, change: impl FnOnce(&mut Game) -> T) -> T {
        let result = change(&mut self.game);
        self.follow();
        result
    }

    fn follow(&mut self) {
        self.has_unfollowed_moves = false;
        self.game.take_changes_into(&mut self.changed);
        let outdated = self.entities.follow(&self.game, &self.changed);
        if outdated.parts || !Arc::ptr_eq(&self.catalog, self.game.catalog()) {
            self.catalog = self.game.catalog().clone();
            self.sweep = Sweep::UntilTick;
        }
        if outdated.brushes {
            self.brush_meshes = None;
            self.are_brushes_news = true;
        }
        if outdated.environment {
            let candidates = self.entities.with_environments.iter().filter_map(|it| self.entities.get(it.0).ok());
            self.sky.choose(&mut self.game, candidates.map(|tracked| tracked.entity.id()));
        }
    }

    #[inline]
    pub fn entity(&self, handle: u64) -> Outcome<Entity> {
        Ok(self.entities.get(handle)?.entity)
    }

    #[inline]
    pub fn optional_entity(&self, handle: u64) -> Outcome<Option<Entity>> {
        if handle == 0 { Ok(None) } else { self.entity(handle).map(Some) }
    }

    #[inline]
    pub fn handle_of(&self, entity: Entity) -> u64 {
        self.entities.handle_of(entity)
    }

    pub fn handle_of_id(&self, id: RecordId) -> u64 {
        self.game.entity(id).map_or(0, |entity| self.handle_of(entity))
    }

    /// A built-in component. Unlike [`Game::get`], it makes no copy with the defaults filled in.
    pub fn component<T: Component>(&self, entity: u64) -> Outcome<Option<T>> {
        Ok(self.game.document().component(self.entity(entity)?.id()))
    }

    pub fn tick(&mut self, seconds: f32) {
        self.traces.retain(|entity, trace| trace.is_some() && self.game.is_alive(*entity));
        self.for_each_trace(|trace, animator| trace.before_tick(animator, seconds));
        self.change(|game| game.tick(seconds));
        self.for_each_trace(Trace::after_tick);
        self.visits.clear();
        for event in self.game.trigger_events() {
            let [trigger, other] = [event.trigger, event.other].map(|entity| self.entities.handle_of(entity));
            self.visits.push(Visit { trigger, other, has_entered: event.entered });
        }
        self.entities.forget_removed();
        self.input.end_step();
        if self.sweep == Sweep::UntilTick {
            self.sweep = Sweep::Once;
        }
    }

    fn for_each_trace(&mut self, record: impl Fn(&mut Trace, &engine_core::animation::Animator)) {
        for (entity, trace) in &mut self.traces {
            if let (Some(trace), Some(animator)) = (trace, self.game.animator(*entity)) {
                record(trace, animator);
            }
        }
    }

    pub fn game_and_trace(&mut self, entity: Entity) -> (&mut Game, &mut Option<Box<Trace>>) {
        (&mut self.game, self.traces.entry(entity).or_default())
    }

    pub fn next_change(&mut self) -> Option<Change> {
        if let Some((handle, news)) = self.entities.next_news() {
            return Some(Change::Entity(handle, news));
        }
        if std::mem::take(&mut self.are_brushes_news) {
            return Some(Change::Brushes);
        }
        if self.sky.take_news() {
            return Some(Change::Environment);
        }
        let mut freed = self.resources.next_freed();
        if freed.is_none() && self.sweep != Sweep::NotDue {
            self.resources.find_freed_parts();
            freed = self.resources.next_freed();
            if self.sweep == Sweep::Once {
                self.sweep = Sweep::NotDue;
            }
        }
        freed.map(Change::Freed)
    }

    pub fn brush_meshes(&mut self) -> Arc<[BrushMesh]> {
        self.brush_meshes.get_or_insert_with(|| self.game.brush_meshes().into()).clone()
    }

    /// What is not taken from it waits for the next call.
    pub fn take_collider_changes(&mut self) -> impl Iterator<Item = u64> {
        self.changed_colliders.retain(|handle| self.entities.has(*handle));
        if self.changed_colliders.is_empty() {
            let ids = self.game.colliders().take_changes(&mut self.collider_feed);
            let living = ids.into_iter().filter_map(|id| self.game.entity(id));
            self.changed_colliders.extend(living.map(|entity| self.entities.handle_of(entity)));
        }
        std::iter::from_fn(|| self.changed_colliders.pop_front())
    }

    pub fn load<T: Load>(&mut self, path: &str, kind: AssetKind) -> Outcome<(Asset<T>, Arc<T>)> {
        let entry = self.game.catalog().at(path).filter(|entry| entry.kind == kind);
        let missing = || Failure::not_found(format!("there is no {} at \"{path}\"", kind.noun()));
        let id = entry.ok_or_else(missing)?.id;
        let asset = self.change(|game| game.load::<T>(id));
        let loaded = asset.get().ok_or_else(|| asset.problem().map_or_else(missing, Failure::from))?;
        Ok((asset, loaded))
    }

    pub fn load_and_hold<T: Load>(&mut self, path: &str, kind: AssetKind) -> Outcome<Arc<T>> {
        let (asset, loaded) = self.load(path, kind)?;
        self.held.insert(path.to_owned(), Box::new(asset));
        Ok(loaded)
    }

    /// Returns whether it was held.
    pub fn unload(&mut self, path: &str) -> bool {
        self.sweep = Sweep::UntilTick;
        self.held.remove(path).is_some()
    }

    /// With the project's actions and axes as they are now.
    pub fn input(&mut self) -> &mut Input {
        self.input.bind(self.game.settings());
        &mut self.input
    }

    pub fn run_scripts(&mut self, seconds: f32) {
        self.input.bind(self.game.settings());
        self.script_errors = self.scripts.get_or_insert_default().0.update(&mut self.game, &self.input, seconds);
        self.follow();
    }

    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut all = self.game.problems();
        all.extend(self.sky.asset.as_ref().and_then(Asset::problem));
        let of_scripts = self.scripts.iter().flat_map(|scripts| scripts.0.problems());
        all.extend(of_scripts.chain(&self.script_errors).cloned());
        all.sort();
        all.dedup();
        all
    }
}
