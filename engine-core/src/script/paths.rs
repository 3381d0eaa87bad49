//! The functions that give scripts paths. `docs/playing.md` lists them.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use rhai::{Array, Dynamic, Engine, EvalAltResult, Map};

use super::bindings::Context;
use crate::navigation::Waypoint;
use crate::runtime::Game;

type Outcome = Result<Dynamic, Box<EvalAltResult>>;

/// Each function takes an agent's name last, and without one is for the project's first agent.
pub(super) fn register(engine: &mut Engine, context: &Rc<RefCell<Context>>) {
    type Describe = fn(&Waypoint) -> Dynamic;
    let finders: [(&str, Describe); 2] = [("find_path", position), ("find_route", position_and_travel)];
    for (name, describe) in finders {
        let context = context.clone();
        let find = move |from: Vec3, to: Vec3, agent: &str| path(&context.borrow().game, agent, [from, to], describe);
        engine.register_fn(name, find.clone());
        engine.register_fn(name, move |from: Vec3, to: Vec3| find(from, to, ""));
    }
    let context = context.clone();
    let nearest = move |point: Vec3, agent: &str| -> Outcome {
        Ok(context.borrow().game.nearest_walkable(agent, point)?.map_or(Dynamic::UNIT, Dynamic::from))
    };
    engine.register_fn("nearest_walkable", nearest.clone());
    engine.register_fn("nearest_walkable", move |point: Vec3| nearest(point, ""));
}

fn path(game: &Game, agent: &str, [from, to]: [Vec3; 2], describe: fn(&Waypoint) -> Dynamic) -> Outcome {
    let Some(path) = game.find_path(agent, from, to)? else { return Ok(Dynamic::UNIT) };
    Ok(path.points.iter().map(describe).collect::<Array>().into())
}

fn position(point: &Waypoint) -> Dynamic {
    Dynamic::from(point.position)
}

fn position_and_travel(point: &Waypoint) -> Dynamic {
    Map::from([("position".into(), position(point)), ("travel".into(), point.travel.name().into())]).into()
}
