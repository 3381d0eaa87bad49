//! One loading of one level: its records, and everything that is derived from them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::directory::Directory;
use super::spatial_index::SpatialIndex;
use crate::assets::{Asset, AssetId, Assets};
use crate::document::{Document, RecordId};
use crate::image::Image;
use crate::level::{self, Hierarchy, ParticleEmitter, ResolvedLevel};
use crate::particles::Particles;
use crate::scene::{AnimationSystem, Changes, EntityContext, Look, Meshes, Preloaded, SceneCache, SceneConsumer, Use};

/// Names an entity of one loading of one level. Once that is gone, every use of it gives `None` or `false`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(super) id: RecordId,
    pub(super) epoch: u32,
}

impl Entity {
    /// Its id in the level's file.
    pub fn id(self) -> RecordId {
        self.id
    }
}

pub(super) struct Emitter {
    pub particles: Particles,
    pub texture: Option<Asset<Arc<Image>>>,
}

/// A level's asset, and one version of it.
pub(super) struct LevelSource {
    pub asset: Asset<ResolvedLevel>,
    pub level: Arc<ResolvedLevel>,
}

/// What the game keeps of the scene.
#[derive(Default)]
pub(super) struct SceneOutput {
    /// Differs for each loading of a level.
    pub epoch: u32,
    pub drawn: FxHashMap<RecordId, Arc<Look>>,
    pub solids: RefCell<SpatialIndex>,
    /// Since the game last took them. It may hold entities of earlier levels.
    pub changes: FxHashSet<Entity>,
}

impl SceneOutput {
    fn reserve(&mut self, entities: usize) {
        self.drawn.reserve(entities);
        self.changes.reserve(entities);
        self.solids.get_mut().reserve(entities);
    }
}

impl SceneConsumer for SceneOutput {
    fn set(&mut self, entity: &mut EntityContext, meshes: &Meshes) {
        let drawn = meshes.get(Use::DRAWING);
        let is_solid_as_drawn = meshes.are_same(Use::DRAWING, Use::COLLISION);
        let solid = if is_solid_as_drawn { drawn.clone() } else { meshes.get(Use::COLLISION) };
        self.solids.get_mut().set(entity.id, solid, entity.world_from_local());
        match drawn {
            Some(look) => self.drawn.insert(entity.id, look),
            None => self.drawn.remove(&entity.id),
        };
        self.changes.insert(Entity { id: entity.id, epoch: self.epoch });
    }
}

/// The meshes that have been asked for, and what they are built from.
#[cfg(feature = "navigation")]
#[derive(Default)]
pub(super) struct Navigation {
    pub reader: crate::navigation::SourceReader,
    pub sources: crate::navigation::Sources,
    pub meshes: Vec<crate::navigation::AgentMesh>,
    pub search: navmesh::Search,
}

/// All that goes when another level is loaded.
pub(super) struct World {
    /// The version that the entities have come from.
    pub source: Option<LevelSource>,
    pub document: Document,
    pub hierarchy: Hierarchy,
    pub directory: Directory,
    /// Keeps the files of spawned prefabs loaded.
    pub prefabs: FxHashMap<AssetId, Asset<ResolvedLevel>>,
    pub scene: SceneCache,
    pub output: SceneOutput,
    /// Brought up to date when it is asked for.
    #[cfg(feature = "colliders")]
    pub colliders: RefCell<crate::collision::Colliders>,
    #[cfg(feature = "navigation")]
    pub navigation: RefCell<Navigation>,
    pub emitters: BTreeMap<RecordId, Emitter>,
    pub scripted: BTreeMap<RecordId, AssetId>,
    /// What a tick has moved and not yet shown, each with where it was.
    pub moved: Vec<(RecordId, Affine3A)>,
    /// Those that the last tick gave their places. It is kept for its memory.
    pub placed_animators: Vec<RecordId>,
}

impl World {
    /// Nothing is derived from the records until [`Self::load`] is called.
    pub fn new(document: Document) -> Self {
        static NEXT_EPOCH: AtomicU32 = AtomicU32::new(0);
        Self {
            source: None,
            document,
            hierarchy: Hierarchy::default(),
            directory: Directory::default(),
            prefabs: FxHashMap::default(),
            scene: SceneCache::default(),
            output: SceneOutput { epoch: NEXT_EPOCH.fetch_add(1, Ordering::Relaxed), ..SceneOutput::default() },
            #[cfg(feature = "colliders")]
            colliders: RefCell::default(),
            #[cfg(feature = "navigation")]
            navigation: RefCell::default(),
            emitters: BTreeMap::new(),
            scripted: BTreeMap::new(),
            moved: Vec::new(),
            placed_animators: Vec::new(),
        }
    }

    pub fn epoch(&self) -> u32 {
        self.output.epoch
    }

    /// Derives everything from the records of a new world, and waits for the assets that they need.
    pub fn load(&mut self, assets: &mut Assets) {
        // With its assets there beforehand, each entity is built only once.
        let mut preloaded = Preloaded::default();
        let mut changes = Changes::default();
        let mut active = Vec::new();
        self.directory.reserve(self.document.len());
        // A large level does not fit the processor's cache, so this is one pass, in the order of memory.
        for (id, record) in self.document.sorted() {
            preloaded.add(record, assets);
            self.directory.set(id, Some(record));
            if record.has::<ParticleEmitter>() || record.has::<level::Script>() {
                active.push(id);
            }
            if AnimationSystem::acts_on(record) {
                changes.edited.push(id);
            } else {
                changes.touched.push(id);
            }
        }
        for id in active {
            self.refresh_emitter(id, assets);
            self.refresh_script(id);
        }
        self.hierarchy = Hierarchy::new(&self.document);
        #[cfg(feature = "navigation")]
        for ids in [&changes.edited, &changes.touched] {
            self.navigation.get_mut().reader.note(ids);
        }
        self.output.reserve(self.document.len());
        assets.wait();
        self.scene.update_and_wait(&self.document, &mut self.hierarchy, assets, changes, &mut self.output);
        drop(preloaded);
    }

    /// Brings every cache up to date with the `changed` records, and waits for the assets that they need.
    pub fn refresh(&mut self, changed: Vec<RecordId>, assets: &mut Assets) {
        let mut changes = Changes { touched: self.hierarchy.update(&self.document, &changed), ..Changes::default() };
        #[cfg(feature = "navigation")]
        for ids in [&changed, &changes.touched] {
            self.navigation.get_mut().reader.note(ids);
        }
        let affects_animation = changed
            .iter()
            .any(|id| AnimationSystem::is_affected(self.directory.record(*id), self.document.record(*id)));
        for &id in &changed {
            self.directory.set(id, self.document.record(id));
            self.refresh_emitter(id, assets);
            self.refresh_script(id);
        }
        if affects_animation {
            changes.edited = changed;
        } else {
            changes.touched.extend(changed);
        }
        self.scene.update_and_wait(&self.document, &mut self.hierarchy, assets, changes, &mut self.output);
    }

    /// An emitter carries on unless its settings have changed.
    fn refresh_emitter(&mut self, id: RecordId, assets: &mut Assets) {
        let old = self.emitters.remove(&id);
        let Some(settings) = self.document.component::<ParticleEmitter>(id) else { return };
        let texture = settings.texture.id.some().map(|texture| assets.load(texture));
        let particles = match old {
            Some(old) if *old.particles.settings() == settings => old.particles,
            _ => Particles::new(settings),
        };
        self.emitters.insert(id, Emitter { particles, texture });
    }

    fn refresh_script(&mut self, id: RecordId) {
        match self.document.component::<level::Script>(id).and_then(|component| component.script.id.some()) {
            Some(script) => self.scripted.insert(id, script),
            None => self.scripted.remove(&id),
        };
    }
}
