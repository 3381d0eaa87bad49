//! The `--agent` option of the commands that navigate.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::navigation::{AgentSettings, navmesh};

pub const VALUE_NAME: &str = "NAME|RADIUS,HEIGHT,CLIMB,SLOPE";

#[derive(Clone)]
pub enum Agent {
    /// One of the project's. An empty name is the first.
    Named(String),
    /// One that only walks.
    Sized(navmesh::Agent),
}

impl Agent {
    pub fn parse(text: &str) -> Result<Self, String> {
        if !text.contains(',') && text.parse::<f32>().is_err() {
            return Ok(Self::Named(text.to_owned()));
        }
        let [radius, height, climb, slope] =
            numbers(text).ok_or("expected an agent's name, or four numbers such as 0.3,1.8,0.35,45")?;
        let size = navmesh::Agent { radius, height, climb, slope };
        AgentSettings::walking(size).check().map_err(|error| error.to_string())?;
        Ok(Self::Sized(size))
    }

    pub fn settings(&self, level: &Path, catalog: &Catalog) -> Result<AgentSettings, Diagnostic> {
        match self {
            Self::Sized(size) => Ok(AgentSettings::walking(*size)),
            Self::Named(name) => {
                let settings = authoring::export::project_settings(catalog)?;
                settings.agent(name).map_err(|cause| Diagnostic::error(level, cause))
            }
        }
    }
}

/// Just so many finite numbers, between commas.
pub fn numbers<const COUNT: usize>(text: &str) -> Option<[f32; COUNT]> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.is_finite());
    text.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}
