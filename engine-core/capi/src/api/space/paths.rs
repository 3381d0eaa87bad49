//! Paths
//!
//! `agent` is the name of one in the project's settings, or "walker", or NULL for the first. Its navigation mesh is built
//! at the first call, so make one while the level loads. Later calls build again only where something static has changed.

use std::sync::Arc;

use engine_core::runtime::Game;
use navmesh::{NavGraph, Path, Search, Travel};

use self::quintet_travel::*;
use crate::api::basics::{quintet_game, quintet_navigator};
use crate::boundary::calls::{act, answer, list};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::handle::{Kind, MAX_OF_A_KIND};
use crate::boundary::pointers::{Out, Text};
use crate::boundary::table::Table;
use crate::math::quintet_vec3;
use crate::objects::session::GAMES;
use crate::status::quintet_status;

struct Navigator {
    graph: Arc<NavGraph>,
    search: Search,
}

static NAVIGATORS: Table<Navigator> = Table::new(Kind::Navigator, MAX_OF_A_KIND);

/// How a point of a path is reached from the one before.
#[repr(C)]
pub enum quintet_travel {
    QUINTET_TRAVEL_WALK = 0,
    QUINTET_TRAVEL_JUMP = 1,
    QUINTET_TRAVEL_DROP = 2,
    /// By a link that was drawn, such as a ladder.
    QUINTET_TRAVEL_LINK = 3,
}

/// A point of a path.
#[repr(C)]
pub struct quintet_waypoint {
    pub position: quintet_vec3,
    pub travel: quintet_travel,
}

/// A place where an agent can stand.
#[repr(C)]
pub struct quintet_spot {
    pub position: quintet_vec3,
    pub is_found: bool,
}

fn waypoints(path: Option<Path>) -> impl Iterator<Item = quintet_waypoint> {
    path.into_iter().flat_map(|path| path.points).map(|point| quintet_waypoint {
        position: point.position.into(),
        travel: match point.travel {
            Travel::Walk => QUINTET_TRAVEL_WALK,
            Travel::Jump => QUINTET_TRAVEL_JUMP,
            Travel::Drop => QUINTET_TRAVEL_DROP,
            Travel::Link => QUINTET_TRAVEL_LINK,
        },
    })
}

/// Asks something of an agent's mesh. If there is such an agent, a refusal is the fault of the level or the settings.
fn ask<T>(game: &Game, agent: &Text, question: impl FnOnce(&str) -> Result<T, String>) -> Outcome<T> {
    let agent = agent.read_optional("agent")?.unwrap_or_default();
    question(agent).map_err(|cause| match game.settings().agent(agent) {
        Ok(_) => Failure::new(quintet_status::QUINTET_BAD_FILE, cause),
        Err(_) => Failure::not_found(cause),
    })
}

/// Lists the points of the cheapest way, with both ends. If there is no way, there are none.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_find_path(
    game: quintet_game,
    agent: Text,
    from: quintet_vec3,
    to: quintet_vec3,
    out: Out<quintet_waypoint>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let from = checks::vector(from, "from")?;
        let to = checks::vector(to, "to")?;
        let session = GAMES.take(game)?;
        let game = session.game();
        out.extend(waypoints(ask(game, &agent, |agent| game.find_path(agent, from, to))?));
        Ok(())
    })
}

/// Gives the nearest point where an agent can stand, within a metre of its side and its height up or down.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_nearest_walkable(
    game: quintet_game,
    agent: Text,
    point: quintet_vec3,
    out: Out<quintet_spot>,
) -> quintet_status {
    answer(out, || {
        let point = checks::vector(point, "point")?;
        let session = GAMES.take(game)?;
        let game = session.game();
        let nearest = ask(game, &agent, |agent| game.nearest_walkable(agent, point))?;
        Ok(quintet_spot { position: nearest.unwrap_or_default().into(), is_found: nearest.is_some() })
    })
}

/// Creates a navigator on an agent's mesh as it is now, for another thread to search while the game goes on. Several
/// share the mesh. It is yours to release.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_create_navigator(
    game: quintet_game,
    agent: Text,
    out: Out<quintet_navigator>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        let game = session.game();
        let graph = ask(game, &agent, |agent| game.navigation(agent))?;
        Ok(NAVIGATORS.insert(|_| Navigator { graph, search: Search::default() })?.0)
    })
}

/// Releases a navigator.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_release_navigator(navigator: quintet_navigator) -> quintet_status {
    act(|| NAVIGATORS.remove(navigator))
}

/// As quintet_find_path.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_navigator_find_path(
    navigator: quintet_navigator,
    from: quintet_vec3,
    to: quintet_vec3,
    out: Out<quintet_waypoint>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let from = checks::vector(from, "from")?;
        let to = checks::vector(to, "to")?;
        let mut navigator = NAVIGATORS.take(navigator)?;
        let Navigator { graph, search } = &mut *navigator;
        out.extend(waypoints(graph.path(from, to, search)));
        Ok(())
    })
}
