//! Runs the geometry systems over the entities that have changed.

use std::any::Any;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::look::Look;
use super::meshes::Meshes;
use super::regions::Regions;
use super::system::{EntityContext, GeometrySystem, LevelContext};
use super::systems::{self, Brushes, DecalSystem, MeshSource, MeshSystem};
use crate::Diagnostic;
use crate::assets::{AssetId, Assets};
use crate::document::{Document, Record, RecordId};
use crate::level::Hierarchy;
use crate::model::{Figure, PartMask};

/// Keeps something in step with the scene, such as a renderer's objects or the triangles that rays meet.
pub trait SceneConsumer {
    /// Takes in an entity that has come, gone, moved or changed, with all its meshes.
    fn set(&mut self, entity: &mut EntityContext, meshes: &Meshes);

    /// Whether it does not show an entity as a game would, as an editor hides one or previews it. Then that entity
    /// must hide no part of another.
    fn is_left_out(&self, _hierarchy: &Hierarchy, _id: RecordId) -> bool {
        false
    }

    /// The entities to set again, because assets that the consumer itself holds have arrived or changed.
    fn users_of(&self, _arrived: &[AssetId]) -> Vec<RecordId> {
        Vec::new()
    }

    /// Called after the last entity of each update.
    fn finish(&mut self, _document: &Document, _assets: &mut Assets) {}
}

fn is_read_by(system: &dyn GeometrySystem, record: &Record) -> bool {
    system.reads().iter().any(|name| record.get(name).is_some())
}

struct Registered {
    system: Box<dyn GeometrySystem>,
    regions: Regions,
}

/// The geometry systems. It keeps no meshes itself: each consumer keeps those that it uses.
pub struct Looks {
    systems: Vec<Registered>,
    /// What animated entities show in place of their model at rest.
    poses: FxHashMap<RecordId, Arc<Figure>>,
    /// The entities whose background jobs have ended, and which have not been built since.
    finished: Vec<RecordId>,
    /// Reused from one entity to the next.
    meshes: Meshes,
    /// The entities that have been built since they were last taken. `None` until somebody asks.
    rebuilt: Mutex<Option<FxHashSet<RecordId>>>,
}

impl Default for Looks {
    fn default() -> Self {
        Self::new(systems::all())
    }
}

impl Looks {
    pub(super) fn new(systems: Vec<Box<dyn GeometrySystem>>) -> Self {
        let register = |system| Registered { system, regions: Regions::default() };
        Self {
            systems: systems.into_iter().map(register).collect(),
            poses: FxHashMap::default(),
            finished: Vec::new(),
            meshes: Meshes::default(),
            rebuilt: Mutex::default(),
        }
    }

    /// Builds the `stale` entities, their neighbours and those whose jobs have ended.
    pub fn update(
        &mut self,
        document: &Document,
        hierarchy: &Hierarchy,
        assets: &mut Assets,
        mut stale: Vec<RecordId>,
        consumer: &mut impl SceneConsumer,
    ) {
        self.collect_jobs(false);
        let mut dependants = self.move_regions(document, hierarchy, &stale);
        let is_left_out = |id| consumer.is_left_out(hierarchy, id);
        let mut level = LevelContext { document, hierarchy, assets, is_left_out: &is_left_out };
        for registered in &mut self.systems {
            dependants.extend(registered.system.prepare(&mut level, &stale));
        }
        dependants.append(&mut self.finished);
        add_sorted(&mut stale, dependants);
        let outdated = self.show_to_observers(&mut level, &stale);
        add_sorted(&mut stale, outdated);
        if let Some(rebuilt) = self.rebuilt.get_mut().unwrap_or_else(PoisonError::into_inner) {
            rebuilt.extend(&stale);
        }
        for id in stale {
            let record = document.record(id);
            let pose = self.poses.get(&id);
            let mut entity = EntityContext { id, record, document, hierarchy, assets, pose, regions: None };
            for Registered { system, regions } in &mut self.systems {
                if record.is_some_and(|record| is_read_by(&**system, record)) {
                    entity.regions = Some(regions);
                    system.build(&mut entity, &mut self.meshes);
                } else {
                    system.forget(id);
                }
            }
            entity.regions = None;
            consumer.set(&mut entity, &self.meshes);
            self.meshes.clear();
        }
        consumer.finish(document, assets);
        for registered in &mut self.systems {
            registered.system.finish();
        }
    }

    /// Lets each observer see the meshes that it wants. Returns the entities that they ask to have built again.
    fn show_to_observers(&mut self, level: &mut LevelContext, stale: &[RecordId]) -> Vec<RecordId> {
        let mut outdated = Vec::new();
        for index in 0..self.systems.len() {
            let wanted = self.systems[index].system.observer().map(|observer| observer.wanted(level, stale));
            for id in wanted.unwrap_or_default() {
                self.build_observed(level, id);
                if let Some(observer) = self.systems[index].system.observer() {
                    outdated.extend(observer.observe(level, id, &self.meshes));
                }
                self.meshes.clear();
            }
        }
        outdated
    }

    /// Fills `self.meshes` from the systems that observe nothing.
    fn build_observed(&mut self, level: &mut LevelContext, id: RecordId) {
        let LevelContext { document, hierarchy, assets, .. } = level;
        let Some(record) = document.record(id) else { return };
        let pose = self.poses.get(&id);
        let mut entity = EntityContext { id, record: Some(record), document, hierarchy, assets, pose, regions: None };
        for Registered { system, regions } in &mut self.systems {
            if system.observer().is_none() && is_read_by(&**system, record) {
                entity.regions = Some(regions);
                system.build(&mut entity, &mut self.meshes);
            }
        }
    }

    /// Files each of `stale` under its present regions. Returns the entities that touch an old or a new one.
    fn move_regions(&mut self, document: &Document, hierarchy: &Hierarchy, stale: &[RecordId]) -> Vec<RecordId> {
        let mut neighbours = Vec::new();
        for Registered { system, regions } in &mut self.systems {
            let Some(region_of) = system.region() else { continue };
            for &id in stale {
                let record = document.record(id).filter(|record| is_read_by(&**system, record));
                let old = regions.set(id, record.map(|record| region_of(record, &hierarchy.world_from_local(id))));
                for region in old.iter().chain(&regions.get(id)) {
                    neighbours.extend(regions.touching(region));
                }
            }
        }
        neighbours
    }

    fn collect_jobs(&mut self, waits: bool) {
        for background in self.systems.iter_mut().filter_map(|registered| registered.system.background()) {
            self.finished.extend(background.take_finished(waits));
        }
    }

    /// Waits for every background job. Returns whether that leaves the next update anything to build.
    pub(super) fn wait_for_jobs(&mut self) -> bool {
        self.collect_jobs(true);
        !self.finished.is_empty()
    }

    /// Whether a background job is yet to be shown. If so, update again soon, even with no changes.
    pub fn is_busy(&mut self) -> bool {
        let mut backgrounds = self.systems.iter_mut().filter_map(|registered| registered.system.background());
        backgrounds.any(|background| background.is_busy())
    }

    /// It shows once the entity is next updated.
    pub(super) fn set_pose(&mut self, id: RecordId, figure: Option<Figure>) {
        match figure {
            Some(figure) => self.poses.insert(id, Arc::new(figure)),
            None => self.poses.remove(&id),
        };
    }

    /// Takes in assets that have arrived or changed. Returns the entities to [`Self::update`].
    pub fn users_of(&mut self, arrived: &[AssetId], document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let arrived: FxHashSet<_> = arrived.iter().copied().collect();
        let last_first = self.systems.iter_mut().rev();
        last_first.flat_map(|registered| registered.system.users_of(&arrived, document, assets)).collect()
    }

    /// What an entity's `Mesh` component shows in its rest pose, even if it is hidden.
    pub fn mesh(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.system::<MeshSystem>()?.at_rest(id)
    }

    /// The parts of its model that an entity's `Mesh` leaves out.
    pub(crate) fn mask(&self, id: RecordId) -> Option<&PartMask> {
        self.system::<MeshSystem>()?.mask(id)
    }

    fn readers_of<'a>(&'a self, record: &'a Record) -> impl Iterator<Item = &'a dyn GeometrySystem> {
        self.systems.iter().map(|registered| &*registered.system).filter(|system| is_read_by(*system, record))
    }

    /// Whether an entity has no geometry but that of its `Mesh`.
    pub(crate) fn shows_only_mesh(&self, record: &Record) -> bool {
        self.readers_of(record).all(|system| (system as &dyn Any).is::<MeshSystem>())
    }

    /// Takes in that an entity has moved, if that changes no mesh. Otherwise it returns false, and the entity is stale.
    pub(crate) fn move_whole(&mut self, id: RecordId, record: &Record, world_from_local: Affine3A) -> bool {
        if self.readers_of(record).any(|system| system.depends_on_place()) {
            return false;
        }
        let mut systems = self.systems.iter_mut().map(|registered| &mut *registered.system as &mut dyn Any);
        let decals = systems.find_map(|system| system.downcast_mut::<DecalSystem>());
        decals.is_none_or(|decals| decals.move_receiver(id, world_from_local))
    }

    /// Has [`Self::take_rebuilt`] list an entity that has only moved.
    pub fn log_as_rebuilt(&mut self, id: RecordId) {
        if let Some(rebuilt) = self.rebuilt.get_mut().unwrap_or_else(PoisonError::into_inner) {
            rebuilt.insert(id);
        }
    }

    /// Where that look comes from. `None` while its model loads, and if that is missing.
    pub fn mesh_source(&self, id: RecordId) -> Option<&MeshSource> {
        self.system::<MeshSystem>()?.source(id)
    }

    /// The entities that have been built or removed since the last call. The first call starts the log, and gives `None`.
    pub fn take_rebuilt(&self) -> Option<FxHashSet<RecordId>> {
        self.rebuilt.lock().unwrap_or_else(PoisonError::into_inner).replace(FxHashSet::default())
    }

    /// The level's brushes and patches, as of the last update.
    pub fn brushes(&self) -> &Brushes {
        static NONE: LazyLock<Brushes> = LazyLock::new(Brushes::default);
        self.system::<Brushes>().unwrap_or_else(|| &NONE)
    }

    /// The mesh of each decal that lies on something, in its entity's space and in no particular order.
    pub fn decals(&self) -> impl Iterator<Item = (RecordId, &Arc<Look>)> {
        self.system::<DecalSystem>().into_iter().flat_map(DecalSystem::looks)
    }

    fn system<T: GeometrySystem>(&self) -> Option<&T> {
        self.systems.iter().find_map(|registered| (&*registered.system as &dyn Any).downcast_ref())
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.systems.iter().flat_map(|registered| registered.system.problems())
    }
}

/// With nothing to add, `ids` keep their order.
fn add_sorted(ids: &mut Vec<RecordId>, mut more: Vec<RecordId>) {
    if !more.is_empty() {
        ids.append(&mut more);
        sort_and_dedup(ids);
    }
}

/// Records that were read from a file lie in memory in this order, so it is the quickest way through many.
pub(super) fn sort_and_dedup(ids: &mut Vec<RecordId>) {
    ids.sort_unstable_by_key(|id| id.0.as_u128());
    ids.dedup();
}
