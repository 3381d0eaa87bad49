//! A level's navigation meshes, if it is to have any.

use engine_core::Diagnostic;
use engine_core::document::{Document, Record};
use engine_core::level::{Environment, MustBeReachable, NavigationLink, NavigationVolume};
use engine_core::navigation::LevelNavigation;
use engine_core::runtime::{BuiltNavigation, ProjectSettings};

use crate::build::job::Job;
use crate::export::navigation::{plain_name, to_detour, to_json};

/// A mesh can take ten times as long as the rest of a build, so by default it takes a sign that somebody wants one.
fn is_wanted(level: &Document, settings: &ProjectSettings) -> bool {
    let is_for_navigation = |record: &Record| {
        record.has::<NavigationVolume>() || record.has::<NavigationLink>() || record.has::<MustBeReachable>()
    };
    match settings.build.navigation {
        BuiltNavigation::Always => true,
        BuiltNavigation::Never => false,
        BuiltNavigation::Auto => {
            let is_used = !settings.agents.is_empty() || level.records().any(|(_, record)| is_for_navigation(record));
            is_used && is_played(level, settings)
        }
    }
}

/// Whether it is more than a prefab.
fn is_played(level: &Document, settings: &ProjectSettings) -> bool {
    level.records().any(|(_, record)| record.has::<Environment>())
        || LevelNavigation::start_of(level, &settings.player).is_some()
}

/// Returns the paths of the files: the polygons of all agents, and then Detour's tiles for each.
pub fn write(job: &Job, level: &Document) -> Result<Vec<String>, Diagnostic> {
    if !is_wanted(level, job.settings) {
        return Ok(Vec::new());
    }
    let navigation = LevelNavigation::load(level, job.sources.catalog.clone(), &job.file);
    let agents = job.settings.agents_or_walker();
    let mut meshes = Vec::new();
    for agent in &agents {
        let built = navigation.build_with(agent, &|_| !job.is_cancelled())?;
        job.report(built.warnings);
        meshes.push((agent, built.graph));
    }
    if meshes.iter().all(|(_, graph)| graph.mesh().polygon_count() == 0) {
        return Ok(Vec::new());
    }
    let mut paths = vec![job.write_beside(".nav.json", &to_json(&meshes))?];
    let mut warnings = Vec::new();
    match to_detour(&job.file, &meshes, &mut warnings) {
        Ok(files) => {
            for (number, (agent, bytes)) in agents.iter().zip(files).enumerate() {
                let name = if number == 0 { String::new() } else { format!(".{}", plain_name(agent)) };
                paths.push(job.write_beside(&format!("{name}.navmesh"), &bytes)?);
            }
        }
        // Only Detour has this limit, and the game may not use that.
        Err(problem) => {
            warnings.push(Diagnostic::warning(&job.file, format!("{}; it has no .navmesh", problem.message)))
        }
    }
    job.report(warnings);
    Ok(paths)
}
