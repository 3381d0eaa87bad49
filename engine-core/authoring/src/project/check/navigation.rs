//! Whether a project's agents are sound, and whether the player can reach what a level marks.

use std::collections::BTreeSet;
use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::PROJECT_FILE;
use engine_core::document::{Document, RecordId};
use engine_core::level::{MustBeReachable, NavigationLink, NavigationVolume};
use engine_core::navigation::{AgentMesh, AgentSettings, Fault, LevelNavigation};
use engine_core::runtime::ProjectSettings;

use crate::project::Index;

/// The walker's mesh as a check left it, from which the next check of that level builds only what has changed.
pub type KeptMesh = Option<AgentMesh>;

/// What is wrong with the agents that `project.ron` lists.
pub fn agent_problems(settings: &ProjectSettings, root: &Path) -> Vec<Diagnostic> {
    let mut names = BTreeSet::new();
    let mut problems = Vec::new();
    for (index, agent) in settings.agents.iter().enumerate() {
        let name = &agent.name;
        let cause = if name.is_empty() {
            "an agent has no name".to_owned()
        } else if name == AgentSettings::WALKER {
            format!("the agent \"{name}\" is left out, as the project's walker has that name")
        } else if !names.insert(name) {
            format!("two agents are named \"{name}\"")
        } else if let Err(error) = agent.check() {
            agent.refusal(&error)
        } else {
            continue;
        };
        let line = ProjectSettings::line_of(root, &format!("agents.{index}"));
        problems.push(Diagnostic { line, ..Diagnostic::error(root.join(PROJECT_FILE), cause) });
    }
    problems
}

/// All that [`level_problems`] goes by in the project's settings.
pub fn settings_key(index: &Index) -> String {
    let settings = ProjectSettings::read(index.root()).unwrap_or_default();
    format!("{:?}", (&settings.player, settings.all_agents()))
}

/// Whether a level places the one at `path` as a prefab.
pub fn is_prefab(index: &Index, path: &str) -> bool {
    index.catalog.at(path).is_some_and(|entry| index.containers_of(entry.id).len() > 1)
}

/// `level` holds what its prefabs supply. No mesh is built unless it has marks and a start.
pub fn level_problems(index: &Index, file: &Path, level: &Document, kept: &mut KeptMesh) -> Vec<Diagnostic> {
    let first_mark = level.all::<MustBeReachable>().map(|(id, _)| id).min();
    if first_mark.is_none() {
        *kept = None;
    }
    let named_agents = named_agents(level);
    if first_mark.is_none() && named_agents.is_empty() {
        return Vec::new();
    }
    // Settings that cannot be read are listed themselves, and the defaults would give false alarms.
    let settings = match ProjectSettings::read(index.root()) {
        Ok(settings) => settings,
        Err(_) if index.files.contains_key(PROJECT_FILE) => return Vec::new(),
        Err(_) => ProjectSettings::default(),
    };
    let mut problems = Vec::new();
    for (entity, name) in named_agents {
        if name.is_empty() {
            problems.push(Fault { entity, cause: "one of its agents has no name".to_owned() }.in_level(file, level));
        } else if let Err(cause) = settings.agent(&name) {
            problems.push(Fault { entity, cause }.in_level(file, level));
        }
    }
    let Some(mark) = first_mark else { return problems };
    match LevelNavigation::start_of(level, &settings.player) {
        Some(start) => {
            let navigation = LevelNavigation::load(level, index.catalog.clone(), file);
            problems
                .extend(navigation.check_marks(&settings.walker_agent(), start, kept).unwrap_or_else(|it| vec![it]));
        }
        // A prefab's marks are checked in the levels that place it.
        None if index.catalog.relative(file).is_some_and(|path| is_prefab(index, &path)) => {}
        None => {
            let cause = "it must be reachable, but the level has no Player start to reach it from".to_owned();
            problems.push(Fault { entity: mark, cause }.in_level(file, level));
        }
    }
    problems
}

/// Those that the level's own volumes and links are for.
fn named_agents(level: &Document) -> Vec<(RecordId, String)> {
    let of_volumes = level.all::<NavigationVolume>().map(|(id, volume)| (id, volume.agents));
    let of_links = level.all::<NavigationLink>().map(|(id, link)| (id, link.agents));
    let own = of_volumes.chain(of_links).filter(|(id, _)| level.suppliers(*id).next().is_none());
    own.flat_map(|(id, names)| names.into_iter().map(move |name| (id, name))).collect()
}
