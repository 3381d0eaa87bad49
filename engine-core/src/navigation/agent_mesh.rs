//! One agent's mesh of a level, kept current by tile.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use navmesh::{Builder, DrawnLink, Error, Key, Linker, NavGraph, Piece, Progress, TriangleMesh, Volume};
use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::AgentSettings;
use super::source::{Source, Sources, entity_of, owner_of};
use crate::collision::{EntityCollider, Geometry, Part, Shape};
use crate::document::RecordId;

/// An entity that navigation cannot take as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The entity.
    pub entity: RecordId,
    /// In lower case, to follow its name.
    pub cause: String,
}

/// The triangles of each shape, which all its placements share.
#[derive(Default)]
struct ShapeMeshes {
    /// By the shape's id, which is its own for as long as the shape is held here.
    known: FxHashMap<usize, (Shape, Arc<TriangleMesh>)>,
}

impl ShapeMeshes {
    fn of(&mut self, shape: &Shape) -> Result<Arc<TriangleMesh>, Error> {
        if let Some((_, mesh)) = self.known.get(&shape.id()) {
            return Ok(mesh.clone());
        }
        let triangles = shape.triangles();
        let mesh = Arc::new(TriangleMesh::new(triangles.vertices.clone(), triangles.triangles.clone())?);
        self.known.insert(shape.id(), (shape.clone(), mesh.clone()));
        Ok(mesh)
    }

    fn drop_unused(&mut self) {
        self.known.retain(|_, (_, mesh)| Arc::strong_count(mesh) > 1);
    }
}

/// Refuses a shape that is too large to have been given triangles, which the builder would take for nothing.
fn check_size(geometry: &Geometry, transform: Affine3A) -> Result<(), Error> {
    let corners = match geometry {
        Geometry::Box { half_extents } => vec![*half_extents],
        Geometry::Sphere { radius } => vec![Vec3::X * *radius],
        Geometry::Capsule { height, .. } => vec![Vec3::Y * *height / 2.0],
        Geometry::Hull(corners) => corners.clone(),
        Geometry::Mesh(_) => Vec::new(),
    };
    let mut placed = corners.into_iter().map(|corner| transform.transform_point3(corner));
    let far = placed.find(|corner| corner.abs().max_element() > navmesh::limits::MAX_COORDINATE);
    far.map_or(Ok(()), |corner| Err(Error::TooFar(corner.to_array())))
}

/// One agent's mesh. It is told which entities have changed, and builds again only the tiles that those touch.
pub struct AgentMesh {
    agent: AgentSettings,
    builder: Builder,
    linker: Linker,
    shapes: ShapeMeshes,
    piece_counts: FxHashMap<RecordId, u32>,
    volumes: BTreeMap<RecordId, Volume>,
    links: BTreeMap<RecordId, DrawnLink>,
    refused: BTreeMap<RecordId, Error>,
    /// The entities whose sources it has yet to take in.
    stale: FxHashSet<RecordId>,
    /// `None` while it is out of date.
    graph: Option<Result<Arc<NavGraph>, Error>>,
    tiles_built: usize,
}

impl AgentMesh {
    /// Nothing is built until the first update. It fails if the agent's figures are out of range.
    pub fn new(agent: &AgentSettings, sources: &Sources) -> Result<Self, Error> {
        agent.check()?;
        Ok(Self {
            agent: agent.clone(),
            builder: Builder::new(agent.mesh_settings())?,
            linker: Linker::default(),
            shapes: ShapeMeshes::default(),
            piece_counts: FxHashMap::default(),
            volumes: BTreeMap::new(),
            links: BTreeMap::new(),
            refused: BTreeMap::new(),
            stale: sources.ids().collect(),
            graph: None,
            tiles_built: 0,
        })
    }

    /// Who it is for.
    pub fn agent(&self) -> &AgentSettings {
        &self.agent
    }

    /// Notes that the sources of these entities have changed.
    pub fn mark_stale(&mut self, ids: &[RecordId]) {
        if !ids.is_empty() {
            self.stale.extend(ids);
            self.graph = None;
        }
    }

    /// Notes that `sources` take the place of all that it was built from.
    pub(super) fn mark_all_stale(&mut self, sources: &Sources) {
        self.stale.extend(self.piece_counts.keys().chain(self.volumes.keys()).chain(self.links.keys()));
        self.stale.extend(sources.ids());
        self.graph = None;
    }

    /// Brings it up to date. It asks `keep_going` before each tile, and gives [`Error::Cancelled`] if that says no.
    pub fn update(
        &mut self,
        sources: &Sources,
        keep_going: &(dyn Fn(Progress) -> bool + Sync),
    ) -> Result<Arc<NavGraph>, Error> {
        if let Some(known) = &self.graph {
            return known.clone();
        }
        // In order, so that the same pieces are refused whenever there are too many tiles.
        let mut stale: Vec<_> = self.stale.drain().collect();
        stale.sort_unstable();
        for id in stale {
            self.take_in(id, sources.get(id));
        }
        self.shapes.drop_unused();
        let graph = self.build(keep_going);
        if !matches!(graph, Err(Error::Cancelled)) {
            self.graph = Some(graph.clone());
        }
        graph
    }

    fn build(&mut self, keep_going: &(dyn Fn(Progress) -> bool + Sync)) -> Result<Arc<NavGraph>, Error> {
        let update = self.builder.update_with(keep_going)?;
        self.tiles_built += update.rebuilt.len();
        let links: Vec<_> = self.links.values().copied().collect();
        Ok(Arc::new(self.linker.update(&self.builder, &update.rebuilt, self.agent.jumps(), &links)?))
    }

    /// What is equal to what the entity had touches no tile.
    fn take_in(&mut self, id: RecordId, source: Option<&Source>) {
        self.refused.remove(&id);
        self.set_collider(id, source.and_then(|source| source.collider.as_deref()));
        self.set_volume(id, source.and_then(|source| source.volume_for(&self.agent)));
        match source.and_then(|source| source.link_for(&self.agent)) {
            Some(link) => self.links.insert(id, link),
            None => self.links.remove(&id),
        };
    }

    fn set_collider(&mut self, id: RecordId, collider: Option<&EntityCollider>) {
        let key = |part| Key { owner: owner_of(id), part };
        let old_count = self.piece_counts.remove(&id).unwrap_or(0);
        let mut count = 0;
        if let Some(collider) = collider {
            for part in collider.parts() {
                if let Err(error) = self.set_piece(key(count), &part, collider.world_from_local) {
                    self.builder.remove_piece(key(count));
                    self.refused.insert(id, error);
                }
                count += 1;
            }
            self.piece_counts.insert(id, count);
        }
        for part in count..old_count {
            self.builder.remove_piece(key(part));
        }
    }

    fn set_piece(&mut self, key: Key, part: &Part, world_from_local: Affine3A) -> Result<(), Error> {
        let mesh = self.shapes.of(&part.shape)?;
        let transform = world_from_local * part.transform;
        if mesh.triangles().is_empty() {
            check_size(part.shape.geometry(), transform)?;
        }
        self.builder.set_piece(key, Piece { mesh, transform, is_solid: part.shape.is_closed() })
    }

    fn set_volume(&mut self, id: RecordId, volume: Option<Volume>) {
        let key = Key::from(owner_of(id));
        let Some(volume) = volume else {
            self.volumes.remove(&id);
            return self.builder.remove_volume(key);
        };
        self.volumes.insert(id, volume);
        if let Err(error) = self.builder.set_volume(key, volume) {
            self.refused.insert(id, error);
        }
    }

    /// The volumes that are for this agent, as of the last update.
    pub fn volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.values()
    }

    /// The drawn links that have an end off the mesh, as of the last update.
    pub fn loose_links(&self) -> impl Iterator<Item = &DrawnLink> {
        let owners = self.graph.iter().flatten().flat_map(|graph| graph.loose_links());
        owners.filter_map(|owner| self.links.get(&entity_of(*owner)))
    }

    /// What the last update left out.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (&entity, error) in &self.refused {
            faults.push(Fault { entity, cause: format!("navigation leaves it out: {error}") });
        }
        for link in self.loose_links() {
            let cause = format!("an end of its link is not where {} can stand", self.agent.described());
            faults.push(Fault { entity: entity_of(link.owner), cause });
        }
        faults
    }

    /// How many tiles all its updates have built.
    pub fn tiles_built(&self) -> usize {
        self.tiles_built
    }

    pub(super) fn builder(&self) -> &Builder {
        &self.builder
    }
}
