//! The command that finds a way through a level.

use std::path::PathBuf;
use std::sync::Arc;

use authoring::export::number;
use engine_core::Diagnostic;
use engine_core::assets::AssetKind;
use engine_core::navigation::navmesh::{NavGraph, Search, Spot};
use engine_core::navigation::{LevelNavigation, Path, Travel};
use glam::Vec3;
use serde_json::{Value, json};

use crate::agent::{self, Agent};
use crate::{Failure, read_level, say, warn};

#[derive(clap::Args)]
pub struct Arguments {
    level: PathBuf,
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    from: Vec3,
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    to: Vec3,
    /// One of the project's agents, or the size of one that only walks. Without it, the project's first
    #[arg(long, value_name = agent::VALUE_NAME, value_parser = Agent::parse, allow_hyphen_values = true)]
    agent: Option<Agent>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    agent::numbers(text).map(Vec3::from).ok_or("expected three numbers, such as 4,0,-2.5")
}

impl Arguments {
    pub fn run(&self) -> Result<(), Failure> {
        let level = &self.level;
        level.metadata().map_err(Diagnostic::io(level, "read"))?;
        if AssetKind::of(level) != Some(AssetKind::Level) {
            let cause = "this is not a level; `quintet import --level` makes one of a model";
            return Err(Diagnostic::error(level, cause).into());
        }
        let (document, catalog) = read_level(level)?;
        let agent = self.agent.clone().unwrap_or(Agent::Named(String::new())).settings(level, &catalog)?;
        let built = LevelNavigation::load(&document, Arc::new(catalog), level).build(&agent)?;
        warn(&built.warnings);
        let ends = self.spot(&built.graph, self.from, "--from").zip(self.spot(&built.graph, self.to, "--to"));
        let path = ends.and_then(|(from, to)| built.graph.path_between(from, to, &mut Search::default()));
        match path {
            Some(path) if self.json => say(to_json(&path)),
            Some(path) => print(&path),
            None if self.json => say(json!({ "points": null })),
            None => say("There is no way."),
        }
        Ok(())
    }

    fn spot(&self, graph: &NavGraph, point: Vec3, option: &str) -> Option<Spot> {
        let spot = graph.nearest(point);
        if spot.is_none() {
            let reach = graph.reach();
            let cause = format!(
                "the agent can stand nowhere within {:.2} m sideways and {:.2} m up or down of {option}",
                reach.sideways, reach.vertical
            );
            warn(&[Diagnostic::warning(&self.level, cause)]);
        }
        spot
    }
}

fn to_json(path: &Path) -> Value {
    let points: Vec<_> = path.positions().map(|point| point.to_array().map(number)).collect();
    let steps: Vec<_> = path.points[1..].iter().map(|point| point.travel.name()).collect();
    json!({ "points": points, "steps": steps, "length": number(path.length()) })
}

fn print(path: &Path) {
    for point in &path.points {
        let Vec3 { x, y, z } = point.position;
        let how = if point.travel == Travel::Walk { String::new() } else { format!("  {}", point.travel.name()) };
        say(format_args!("{x:.3},{y:.3},{z:.3}{how}"));
    }
    say(format_args!("{:.2} m, or {:.2} m as seen from above.", path.length(), path.length_from_above()));
}
