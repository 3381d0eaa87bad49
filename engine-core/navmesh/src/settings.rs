//! Who a mesh is for, and how finely it is built.

use crate::error::{Error, check_range};
use crate::limits::MAX_RADIUS_CELLS;

/// Allows for rounding, so that a step or a ceiling of exactly the agent's measure lets it pass.
pub(crate) const SLACK: f32 = 0.002;

/// The upright cylinder that walks on a mesh. Lengths are metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Agent {
    /// How far its centre keeps from walls and ledges.
    pub radius: f32,
    /// The headroom that it needs.
    pub height: f32,
    /// The highest step that it takes, up or down.
    pub climb: f32,
    /// The steepest ground that it stands on, in degrees.
    pub slope: f32,
}

impl Agent {
    /// How far its steepest ground rises in a metre. It is capped, or taking any slope would mean taking any step.
    fn rise(&self) -> f32 {
        self.slope.to_radians().tan().abs().clamp(0.001, 4.0)
    }
}

impl Default for Agent {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8, climb: 0.35, slope: 45.0 }
    }
}

/// An agent, and the grid that its mesh is built on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// Who walks.
    pub agent: Agent,
    /// The side of a cell. A straight doorway is open if it is one cell wider than the agent.
    pub cell_size: f32,
    /// How far the mesh may stray above or below the ground. Steps and headroom are measured exactly.
    pub cell_height: f32,
    /// The side of a tile, in cells.
    pub tile_cells: u32,
}

impl Settings {
    /// Cells that suit the agent: three to its radius, and few enough to a step that it is told from a slope.
    ///
    /// They are from 5 to 25 cm, but never more than eight to the radius.
    pub fn for_agent(agent: Agent) -> Self {
        let wanted = (agent.radius / 3.0).min(agent.climb / agent.rise());
        let cell_size = wanted.clamp(0.05, 0.25).max(agent.radius / 8.0);
        Self { agent, cell_size, cell_height: cell_size.min(0.1), tile_cells: 128 }
    }

    /// The side of a tile, in metres.
    pub fn tile_size(&self) -> f32 {
        self.cell_size * self.tile_cells as f32
    }

    /// The most that two neighbouring cells may differ in height: a step, or one cell of the steepest slope.
    pub fn max_step(&self) -> f32 {
        self.agent.climb.max(self.agent.rise() * self.cell_size) + SLACK
    }

    /// Two points of a mesh that are one above the other are on the same storey if they are nearer than this.
    pub(crate) fn storey_tolerance(&self) -> f32 {
        self.agent.height / 2.0
    }

    /// Refuses settings that no mesh can be built with.
    pub fn check(&self) -> Result<(), Error> {
        check_range("agent's radius", self.agent.radius, 0.0, 100.0)?;
        check_range("agent's height", self.agent.height, 0.01, 1000.0)?;
        check_range("agent's climb", self.agent.climb, 0.0, 1000.0)?;
        check_range("agent's slope", self.agent.slope, 0.0, 90.0)?;
        check_range("cell size", self.cell_size, (self.agent.radius / MAX_RADIUS_CELLS).max(0.01), 100.0)?;
        check_range("cell height", self.cell_height, 0.005, 100.0)?;
        check_range("number of cells along a tile", self.tile_cells as f32, 16.0, 512.0)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::for_agent(Agent::default())
    }
}
