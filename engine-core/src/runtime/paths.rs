//! Paths for a game. Each agent's mesh is built when it is first asked for.

use std::sync::Arc;

use glam::Vec3;
use navmesh::{NavGraph, Path};

use super::Game;
use crate::Diagnostic;
use crate::navigation::AgentMesh;

impl Game {
    /// The cheapest way for an agent, or `None` if there is none. Each end is moved to the nearest point of the mesh.
    ///
    /// `agent` is a name from `project.ron`, or `"walker"`, or empty for the first. It fails if there is no such agent,
    /// or if no mesh can be built for it.
    pub fn find_path(&self, agent: &str, from: Vec3, to: Vec3) -> Result<Option<Path>, String> {
        let graph = self.navigation(agent)?;
        Ok(graph.path(from, to, &mut self.world.navigation.borrow_mut().search))
    }

    /// The nearest point where an agent can stand, within a metre of its side and its height up or down.
    pub fn nearest_walkable(&self, agent: &str, point: Vec3) -> Result<Option<Vec3>, String> {
        Ok(self.navigation(agent)?.nearest(point).map(|spot| spot.position))
    }

    /// An agent's mesh with its links, as the level is now. It never changes, so other threads can search it.
    ///
    /// The first call builds it. Later ones build again the tiles where something static has changed.
    pub fn navigation(&self, agent: &str) -> Result<Arc<NavGraph>, String> {
        let agent = self.settings.agent(agent)?;
        let world = &self.world;
        let navigation = &mut *world.navigation.borrow_mut();
        let read = navigation.reader.read(&world.document, &world.hierarchy, &self.colliders());
        let changed = navigation.sources.apply(read);
        // An agent's figures change when `project.ron` is saved while the game runs.
        navigation.meshes.retain(|mesh| mesh.agent().name != agent.name || *mesh.agent() == agent);
        for mesh in &mut navigation.meshes {
            mesh.mark_stale(&changed);
        }
        let refusal = |error| agent.refusal(&error);
        let mesh = match navigation.meshes.iter().position(|mesh| *mesh.agent() == agent) {
            Some(index) => &mut navigation.meshes[index],
            None => navigation.meshes.push_mut(AgentMesh::new(&agent, &navigation.sources).map_err(refusal)?),
        };
        mesh.update(&navigation.sources, &|_| true).map_err(refusal)
    }

    /// How many tiles have been built for this level, for all agents.
    #[doc(hidden)]
    pub fn navigation_tiles_built(&self) -> usize {
        self.world.navigation.borrow().meshes.iter().map(AgentMesh::tiles_built).sum()
    }

    /// About what the meshes that have been asked for leave out.
    pub(super) fn navigation_problems(&self) -> Vec<Diagnostic> {
        let catalog = self.catalog();
        let file = self.level().and_then(|level| catalog.file(level)).unwrap_or_else(|| catalog.root().to_owned());
        let navigation = self.world.navigation.borrow();
        let faults = navigation.meshes.iter().flat_map(AgentMesh::faults);
        faults.map(|fault| fault.in_level(&file, &self.world.document)).collect()
    }
}
