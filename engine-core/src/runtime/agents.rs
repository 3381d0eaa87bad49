//! The agents of a project: those that it lists, and its walker.

use super::settings::ProjectSettings;
use crate::navigation::AgentSettings;

/// No fall hurts the walker, but the search for drops needs a limit.
const WALKER_DROP_HEIGHT: f32 = 50.0;

/// The most that the search for jumps takes.
const MAX_JUMP: f32 = 100.0;

impl ProjectSettings {
    /// The walker as an agent. It jumps as far as a run carries it.
    pub fn walker_agent(&self) -> AgentSettings {
        let walker = &self.walker;
        let seconds_in_air = 2.0 * (2.0 * walker.jump_height / walker.gravity).sqrt();
        let jump_distance = walker.speed.max(walker.run_speed) * seconds_in_air;
        AgentSettings {
            name: AgentSettings::WALKER.to_owned(),
            height: walker.height,
            radius: walker.radius,
            step_height: walker.step_height,
            max_slope: walker.max_slope,
            speed: walker.speed,
            jump_height: walker.jump_height.min(MAX_JUMP),
            jump_distance: if jump_distance.is_finite() { jump_distance.min(MAX_JUMP) } else { 0.0 },
            drop_height: WALKER_DROP_HEIGHT,
            cell_size: None,
        }
    }

    /// The agents that the project lists, or else the walker. These are the ones that are exported.
    pub fn agents_or_walker(&self) -> Vec<AgentSettings> {
        let mut agents = self.all_agents();
        if agents.len() > 1 {
            agents.pop();
        }
        agents
    }

    /// Every agent that can be asked for: those that the project lists, and then the walker.
    pub fn all_agents(&self) -> Vec<AgentSettings> {
        let listed = self.agents.iter().filter(|agent| agent.name != AgentSettings::WALKER);
        listed.cloned().chain([self.walker_agent()]).collect()
    }

    /// The agent of a name. An empty name gives the first. The error lists the names that there are.
    pub fn agent(&self, name: &str) -> Result<AgentSettings, String> {
        let all = self.all_agents();
        if let Some(agent) = all.iter().find(|agent| name.is_empty() || agent.name == name) {
            return Ok(agent.clone());
        }
        let names: Vec<_> = all.iter().map(|agent| format!("\"{}\"", agent.name)).collect();
        Err(format!("no agent is named \"{name}\"; the project has {}", names.join(", ")))
    }
}
