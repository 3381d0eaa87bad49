//! Who a navigation mesh is for.

use serde::Deserialize;

use crate::Reflect;
use crate::level::CharacterSize;

/// The size of those who find their way by one navigation mesh, and how they leave the ground.
#[derive(Clone, Debug, PartialEq, Deserialize, Reflect)]
#[serde(default)]
#[non_exhaustive]
pub struct AgentSettings {
    /// What volumes, links, scripts and commands call it.
    pub name: String,
    /// The headroom that it needs.
    #[reflect(range = 0.01.., step = 0.01, unit = "m")]
    pub height: f32,
    /// How far its middle keeps from walls and ledges.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub radius: f32,
    /// The highest step that it walks up or down.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub step_height: f32,
    /// The steepest slope that it stands on.
    #[reflect(range = 0.0..=90.0, unit = "°")]
    pub max_slope: f32,
    /// Its pace at a walk, by which the editor times a path.
    #[reflect(range = 0.0.., step = 0.02, unit = "m/s")]
    pub speed: f32,
    /// The highest ledge that it jumps onto.
    #[reflect(range = 0.0.., step = 0.01, unit = "m")]
    pub jump_height: f32,
    /// The widest gap that it jumps across.
    #[reflect(range = 0.0.., step = 0.01, unit = "m")]
    pub jump_distance: f32,
    /// The highest ledge that it drops from.
    #[reflect(range = 0.0.., step = 0.01, unit = "m")]
    pub drop_height: f32,
    /// The side of the cells that its mesh is built on. Without one, it is about a third of the radius.
    #[reflect(label = "Own cell size", range = 0.01.., step = 0.002, unit = "m")]
    pub cell_size: Option<f32>,
}

impl Default for AgentSettings {
    fn default() -> Self {
        let CharacterSize { height, radius, step_height, max_slope } = CharacterSize::default();
        Self {
            name: "agent".to_owned(),
            height,
            radius,
            step_height,
            max_slope,
            speed: 4.0,
            jump_height: 0.0,
            jump_distance: 0.0,
            drop_height: 0.0,
            cell_size: None,
        }
    }
}

impl AgentSettings {
    /// The name of the agent that has the size and the jump of the project's walker.
    pub const WALKER: &str = "walker";

    /// Whether a volume or a link that lists these agents is for this one.
    pub fn is_among(&self, names: &[String]) -> bool {
        names.is_empty() || names.contains(&self.name)
    }
}

#[cfg(feature = "navigation")]
impl AgentSettings {
    /// One with no name, that only walks. Volumes and links count for it if they are for all agents.
    pub fn walking(size: navmesh::Agent) -> Self {
        let navmesh::Agent { radius, height, climb, slope } = size;
        Self { name: String::new(), height, radius, step_height: climb, max_slope: slope, ..Self::default() }
    }

    /// What its mesh is built with.
    pub fn mesh_settings(&self) -> navmesh::Settings {
        let agent =
            navmesh::Agent { radius: self.radius, height: self.height, climb: self.step_height, slope: self.max_slope };
        let usual = navmesh::Settings::for_agent(agent);
        navmesh::Settings { cell_size: self.cell_size.unwrap_or(usual.cell_size), ..usual }
    }

    /// What its jumps and drops are found by.
    pub fn jumps(&self) -> navmesh::Jumps {
        navmesh::Jumps { distance: self.jump_distance, height: self.jump_height, drop: self.drop_height }
    }

    /// Refuses figures that no mesh can be built with.
    pub fn check(&self) -> Result<(), navmesh::Error> {
        self.mesh_settings().check()?;
        self.jumps().check()
    }

    /// Says that it has no mesh, and why.
    pub fn refusal(&self, error: &navmesh::Error) -> String {
        format!("there is no navigation mesh for {}: {error}", self.described())
    }

    /// How a message names it, such as `the agent "guard"`.
    pub fn described(&self) -> String {
        match self.name.as_str() {
            "" => "the agent".to_owned(),
            Self::WALKER => "the walker".to_owned(),
            name => format!("the agent \"{name}\""),
        }
    }
}
