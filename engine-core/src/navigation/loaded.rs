//! Navigation for a level that is neither playing nor being edited, as a command or a check needs it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use navmesh::{NavGraph, Progress};
use rustc_hash::FxHashMap;

use super::agent::AgentSettings;
use super::agent_mesh::{AgentMesh, Fault};
use super::reach::{ReachTest, Target};
use super::source::{SourceReader, Sources, owner_of};
use super::start::{find_start, is_over_reversed_floor, is_walled_in, landing_spot, may_be_start};
use crate::assets::{Assets, Catalog};
use crate::collision::Colliders;
use crate::document::{Document, RecordId};
use crate::level::{Hierarchy, MustBeReachable, PlayerStart};
use crate::scene::{Changes, EntityContext, Meshes, SceneCache, SceneConsumer, Use};
use crate::{Bounds, Diagnostic};

/// One agent's mesh of a level.
#[non_exhaustive]
pub struct Built {
    /// The mesh with its links, ready for queries.
    pub graph: Arc<NavGraph>,
    /// About the entities that were left out.
    pub warnings: Vec<Diagnostic>,
}

impl Fault {
    /// As a warning about the level in `file`.
    pub fn in_level(&self, file: &Path, document: &Document) -> Diagnostic {
        let name = document.record(self.entity).map_or("", |record| record.name());
        Diagnostic::warning(file, format!("\"{name}\": {}", self.cause)).about(self.entity)
    }
}

/// The box of each entity's meshes, in its own space.
#[derive(Default)]
struct MeshBounds(FxHashMap<RecordId, Bounds>);

impl SceneConsumer for MeshBounds {
    fn set(&mut self, entity: &mut EntityContext, meshes: &Meshes) {
        let is_marked = |id| entity.document.record(id).is_some_and(|record| record.has::<MustBeReachable>());
        if entity.hierarchy.lineage(entity.id).any(is_marked) {
            let look = meshes.get(Use::DRAWING | Use::COLLISION | Use::EDITING);
            self.0.insert(entity.id, look.map(|look| look.bounds()).unwrap_or_default());
        }
    }
}

/// All of a level that navigation is built from.
pub struct LevelNavigation {
    file: PathBuf,
    document: Document,
    hierarchy: Hierarchy,
    colliders: Colliders,
    /// Of the marked entities, and of all below them.
    bounds: MeshBounds,
    sources: Sources,
    /// What could not be loaded, and so is in nobody's way.
    problems: Vec<Diagnostic>,
}

impl LevelNavigation {
    /// Waits for the level's models. Its prefabs must be filled in already. `file` is what problems name.
    pub fn load(document: &Document, catalog: Arc<Catalog>, file: &Path) -> Self {
        let mut hierarchy = Hierarchy::new(document);
        let mut scene = SceneCache::default();
        let mut bounds = MeshBounds::default();
        let changes = Changes { edited: document.ids().collect(), ..Changes::default() };
        scene.update_and_wait(document, &mut hierarchy, &mut Assets::new(catalog).untextured(), changes, &mut bounds);
        let mut colliders = Colliders::default();
        colliders.update(document, &hierarchy, &scene.looks);
        let mut sources = Sources::default();
        sources.apply(SourceReader::default().read(document, &hierarchy, &colliders));
        let mut problems: Vec<_> = scene.problems().collect();
        problems.sort();
        problems.dedup_by(|a, b| (&a.path, &a.message) == (&b.path, &b.message));
        Self { file: file.to_owned(), document: document.clone(), hierarchy, colliders, bounds, sources, problems }
    }

    /// Builds one agent's mesh, on all cores.
    pub fn build(&self, agent: &AgentSettings) -> Result<Built, Diagnostic> {
        self.build_with(agent, &|_| true)
    }

    /// As [`Self::build`]. It asks `keep_going` before each tile, and fails if that says no.
    pub fn build_with(
        &self,
        agent: &AgentSettings,
        keep_going: &(dyn Fn(Progress) -> bool + Sync),
    ) -> Result<Built, Diagnostic> {
        let (_, mut built) = self.build_mesh(agent, None, keep_going)?;
        built.warnings.extend(self.problems.iter().cloned());
        Ok(built)
    }

    fn build_mesh(
        &self,
        agent: &AgentSettings,
        earlier: Option<AgentMesh>,
        keep_going: &(dyn Fn(Progress) -> bool + Sync),
    ) -> Result<(AgentMesh, Built), Diagnostic> {
        let refusal = |error| Diagnostic::error(&self.file, agent.refusal(&error));
        let mut mesh = match earlier.filter(|mesh| mesh.agent() == agent) {
            Some(mesh) => mesh,
            None => AgentMesh::new(agent, &self.sources).map_err(refusal)?,
        };
        mesh.mark_all_stale(&self.sources);
        let graph = mesh.update(&self.sources, keep_going).map_err(refusal)?;
        let warnings = mesh.faults().iter().map(|fault| fault.in_level(&self.file, &self.document)).collect();
        Ok((mesh, Built { graph, warnings }))
    }

    /// The entity that the player begins at. `player` is the name that the project gives its player.
    pub fn start_of(document: &Document, player: &str) -> Option<RecordId> {
        let candidates = document.records().filter(|(_, record)| may_be_start(record, player));
        find_start(candidates.map(|(id, _)| id), document, &Hierarchy::new(document))
    }

    /// A warning for each marked entity that `walker` cannot reach from the entity `start`, and those of the build.
    ///
    /// The mesh is left in `kept`. Of one that is there already, only the tiles that differ are built again.
    pub fn check_marks(
        &self,
        walker: &AgentSettings,
        start: RecordId,
        kept: &mut Option<AgentMesh>,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (mesh, Built { graph, mut warnings }) = self.build_mesh(walker, kept.take(), &|_| true)?;
        let mesh = &*kept.insert(mesh);
        let warning =
            |entity, cause: &str| Fault { entity, cause: cause.to_owned() }.in_level(&self.file, &self.document);
        let feet = self.origin(start);
        // The origin of a project's own player need not be at its feet.
        let marks_feet = self.document.record(start).is_some_and(|record| record.has::<PlayerStart>());
        if marks_feet && is_walled_in(mesh, &self.colliders, feet, &self.hierarchy.with_descendants(&[start])) {
            warnings.push(warning(start, "the player has no room to start here, as something solid is in the way"));
            return Ok(warnings);
        }
        let Some(spot) = landing_spot(&graph, feet) else {
            let mut cause = "the player has no ground to start on, so nothing can be reached".to_owned();
            if is_over_reversed_floor(mesh, feet) {
                cause += ": the triangles below it face down";
            }
            warnings.push(warning(start, &cause));
            return Ok(warnings);
        };
        let reachable = graph.reachable_from(spot);
        for (id, mark) in self.document.all::<MustBeReachable>() {
            let members = self.hierarchy.with_descendants(&[id]);
            let own = members.iter().copied().map(owner_of).collect();
            let test = ReachTest { mesh, reachable: &reachable, within: mark.within.max(0.0), own };
            if !self.targets(id, &members).iter().any(|target| test.reaches(target)) {
                warnings.push(warning(id, "the player cannot reach it from the start"));
            }
        }
        Ok(warnings)
    }

    fn origin(&self, id: RecordId) -> Vec3 {
        self.hierarchy.point_to_world(id, Vec3::ZERO)
    }

    /// The boxes of what `members` show and collide as, or else the marked entity's origin.
    fn targets(&self, marked: RecordId, members: &[RecordId]) -> Vec<Target> {
        let mut targets = Vec::new();
        for &id in members {
            let world_from_local = self.hierarchy.world_from_local(id);
            targets.extend(self.bounds.0.get(&id).map(|&bounds| Target { bounds, world_from_local }));
            for part in self.colliders.get(id).map_or_else(Vec::new, |collider| collider.parts()) {
                let corners = part.shape.triangles().vertices.iter();
                let bounds = corners.map(|corner| Bounds::around(*corner, Vec3::ZERO)).collect();
                targets.push(Target { bounds, world_from_local: world_from_local * part.transform });
            }
        }
        targets.retain(|target| !target.bounds.is_empty());
        if targets.is_empty() {
            targets.push(Target::at(self.origin(marked)));
        }
        targets
    }
}
