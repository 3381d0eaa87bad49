//! Graphs, the animators that the host has created, and one way to reach those and the level's.

use std::sync::Arc;

use engine_core::animation::{Animator, Graph, Trace};

use super::session::{GAMES, Session};
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::handle::{Handle, Kind, MAX_OF_A_KIND};
use crate::boundary::names::interned;
use crate::boundary::table::{Table, Taken};

pub static GRAPHS: Table<Arc<Graph>> = Table::new(Kind::Graph, MAX_OF_A_KIND);
pub static ANIMATORS: Table<OwnAnimator> = Table::new(Kind::Animator, MAX_OF_A_KIND);

pub struct OwnAnimator {
    pub animator: Animator,
    pub trace: Option<Box<Trace>>,
}

impl OwnAnimator {
    #[inline]
    pub fn tick(&mut self, seconds: f32) {
        match &mut self.trace {
            Some(trace) => trace.tick(&mut self.animator, seconds),
            None => self.animator.tick(seconds),
        }
    }
}

/// So that reading a state, an event or a curve for the first time allocates nothing.
pub fn intern_names(graph: &Graph) {
    let of_timelines = graph.event_names().iter().chain(graph.curve_names()).map(String::as_str);
    for name in graph.state_names().chain(of_timelines).chain(graph.event_texts()) {
        interned(name);
    }
}

pub fn entity_animator(game: u64, entity: u64) -> Outcome<u64> {
    let mut session = GAMES.take(game)?;
    let own = session.entity(entity)?;
    let Some(graph) = session.game_for_playing().animator(own).map(|animator| animator.graph().clone()) else {
        return Ok(0);
    };
    if session.named_graphs.insert(Arc::as_ptr(&graph).addr()) {
        intern_names(&graph);
    }
    Ok(Handle(entity).as_kind(Kind::LevelAnimator).0)
}

#[inline]
pub fn own_animator(handle: u64) -> Outcome<Taken<'static, OwnAnimator>> {
    if Handle(handle).is(Kind::LevelAnimator) {
        return Err(Failure::bad_argument("this is an entity's animator, which its game ticks and owns"));
    }
    ANIMATORS.take(handle)
}

#[cold]
fn not_playing() -> Failure {
    Failure::new(crate::status::quintet_status::QUINTET_BAD_HANDLE, "the animator's entity no longer plays a graph")
}

#[inline]
pub fn with_animator<T>(handle: u64, act: impl FnOnce(&mut Animator) -> Outcome<T>) -> Outcome<T> {
    if !Handle(handle).is(Kind::LevelAnimator) {
        return act(&mut ANIMATORS.take(handle)?.animator);
    }
    let (mut session, entity) = Session::holder_of(Handle(handle), Kind::LevelAnimator)?;
    act(session.game_for_playing().animator(entity).ok_or_else(not_playing)?)
}

pub fn with_trace(handle: u64, act: impl FnOnce(&Animator, &mut Option<Box<Trace>>) -> Outcome<()>) -> Outcome<()> {
    if !Handle(handle).is(Kind::LevelAnimator) {
        let own = &mut *ANIMATORS.take(handle)?;
        return act(&own.animator, &mut own.trace);
    }
    let (mut session, entity) = Session::holder_of(Handle(handle), Kind::LevelAnimator)?;
    let (game, trace) = session.game_and_trace(entity);
    act(game.animator(entity).ok_or_else(not_playing)?, trace)
}
