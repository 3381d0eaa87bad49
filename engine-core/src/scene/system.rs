//! What a component with geometry implements.

use std::any::Any;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashSet;

use super::background::BackgroundWork;
use super::meshes::Meshes;
use super::regions::Regions;
use crate::assets::{AssetId, Assets};
use crate::document::{Component, Document, Record, RecordId};
use crate::level::Hierarchy;
use crate::model::Figure;
use crate::{Bounds, Diagnostic};

/// One entity that is being brought up to date, and the level around it.
pub struct EntityContext<'a> {
    /// The entity.
    pub id: RecordId,
    /// `None` if it has been removed.
    pub record: Option<&'a Record>,
    /// The level, with its prefabs filled in.
    pub document: &'a Document,
    /// Where every entity is now.
    pub hierarchy: &'a Hierarchy,
    /// An asset stays loaded for as long as somebody keeps its handle.
    pub assets: &'a mut Assets,
    /// Its model in its present pose, if it is animated.
    pub pose: Option<&'a Arc<Figure>>,
    /// Those of the system that is being called.
    pub(super) regions: Option<&'a Regions>,
}

impl EntityContext<'_> {
    /// One of the entity's components.
    pub fn component<T: Component>(&self) -> Option<T> {
        self.record?.component()
    }

    /// Whether the entity has a component, without decoding it.
    pub fn has<T: Component>(&self) -> bool {
        self.record.is_some_and(Record::has::<T>)
    }

    /// Where the entity is.
    pub fn world_from_local(&self) -> Affine3A {
        self.hierarchy.world_from_local(self.id)
    }

    /// The other entities whose [`GeometrySystem::region`] touches this one's, by id.
    pub fn neighbours(&self) -> Vec<RecordId> {
        self.regions.map_or_else(Vec::new, |regions| regions.neighbours_of(self.id))
    }
}

/// The level that is being brought up to date.
pub struct LevelContext<'a> {
    /// The level, with its prefabs filled in.
    pub document: &'a Document,
    /// Where every entity is now.
    pub hierarchy: &'a Hierarchy,
    /// An asset stays loaded for as long as somebody keeps its handle.
    pub assets: &'a mut Assets,
    /// See [`SceneConsumer::is_left_out`](super::SceneConsumer::is_left_out).
    pub is_left_out: &'a dyn Fn(RecordId) -> bool,
}

/// Gives the box, in the world, within which an entity affects others of its system and is affected by them.
pub type RegionOf = fn(record: &Record, world_from_local: &Affine3A) -> Bounds;

/// The side of a system that builds on what the others yield, as decals do.
pub trait Observer {
    /// The entities whose meshes it must see, now that `stale` have changed. None, if it has nothing to build.
    fn wanted(&mut self, level: &LevelContext, stale: &[RecordId]) -> Vec<RecordId>;

    /// Takes in what the systems that observe nothing yield for one of those. Returns entities to build again.
    fn observe(&mut self, level: &LevelContext, id: RecordId, meshes: &Meshes) -> Vec<RecordId>;
}

/// Turns components into meshes. Only [`Self::reads`] and [`Self::build`] are required.
pub trait GeometrySystem: Any + Send + Sync {
    /// The names of its components. It builds only the entities that have one of them.
    fn reads(&self) -> &'static [&'static str];

    /// Called before the first entity of each update, with all that have changed, so that it can work on them together.
    /// Returns other entities to build too.
    fn prepare(&mut self, _level: &mut LevelContext, _stale: &[RecordId]) -> Vec<RecordId> {
        Vec::new()
    }

    /// Adds the entity's meshes. It is called again whenever the entity changes, moves or is posed.
    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes);

    /// Whether what it builds can differ with where the entity is. If not, a game's tick moves it without building it.
    fn depends_on_place(&self) -> bool {
        true
    }

    /// Drops what it keeps for an entity that has none of its components, or is gone.
    fn forget(&mut self, _id: RecordId) {}

    /// For a system whose entities depend on each other, how to find the region of one.
    ///
    /// When an entity changes, all whose regions touch its old or its new one are built again.
    fn region(&self) -> Option<RegionOf> {
        None
    }

    /// Its [`Background`](super::Background), if it has one. An entity is built again when its job ends.
    fn background(&mut self) -> Option<&mut dyn BackgroundWork> {
        None
    }

    /// Its [`Observer`], if it has one. That sees every change before any entity of this system is built.
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        None
    }

    /// Takes in assets that have arrived or changed. Returns the entities to build again.
    fn users_of(&mut self, _arrived: &FxHashSet<AssetId>, _document: &Document, _assets: &mut Assets) -> Vec<RecordId> {
        Vec::new()
    }

    /// Called after the last entity of each update.
    fn finish(&mut self) {}

    /// Each fault of the assets that it uses, with an entity that it touches.
    fn problems(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}
