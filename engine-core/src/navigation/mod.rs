//! Where agents can walk in a level, and whether the player can reach what is marked.
//!
//! All but [`AgentSettings`] needs the feature `navigation`. A game asks its [`Game`](crate::runtime::Game) for paths.

mod agent;
#[cfg(feature = "navigation")]
mod agent_mesh;
#[cfg(feature = "navigation")]
mod loaded;
#[cfg(feature = "navigation")]
mod reach;
#[cfg(feature = "navigation")]
mod source;
#[cfg(feature = "navigation")]
mod start;

pub use agent::AgentSettings;
#[cfg(feature = "navigation")]
#[doc(hidden)]
pub use {
    agent_mesh::{AgentMesh, Fault},
    source::{Source, SourceReader, Sources},
    start::{find_start, landing_spot, may_be_start},
};
#[cfg(feature = "navigation")]
pub use {
    loaded::{Built, LevelNavigation},
    navmesh::{self, Path, Travel, Waypoint},
    source::entity_of,
};
