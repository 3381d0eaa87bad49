//! The front door for a game: a project, and one level of it that is playing.

mod agents;
mod brushes;
#[cfg(feature = "colliders")]
mod colliders;
mod directory;
mod entities;
mod footing;
mod json;
pub(crate) mod key_names;
mod opening;
#[cfg(feature = "navigation")]
mod paths;
#[cfg(feature = "physics")]
mod physics;
mod playing;
mod queries;
mod reload;
mod settings;
mod spatial_index;
mod world;

use std::any::TypeId;
use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "script")]
pub(crate) use entities::overlaid;
#[cfg(feature = "physics")]
pub use physics::{ColliderHit, Ground, TriggerEvent};
pub use queries::{Contact, RayHit};
use rustc_hash::FxHashMap;
pub use settings::{BuildSettings, BuiltNavigation, BuiltTextures};
pub use settings::{Engine, ExportedColliders, ProjectSettings, WalkerSettings, WalkerView};
#[doc(hidden)]
pub use settings::{Placeholder, PlayCommand};
#[doc(hidden)]
pub use spatial_index::SpatialIndex;
pub use world::Entity;
use world::World;

use crate::Diagnostic;
use crate::animation::Animator;
use crate::assets::{Asset, AssetId, Assets, Catalog, Load};
use crate::document::{Document, RecordId};
#[doc(hidden)]
pub use crate::geometry::shapes;
use crate::image::Image;
use crate::level;
use crate::particles::Particles;
use crate::reflect::Schema;
pub use crate::scene::{BrushMesh, Look};

/// A project or its build, and the entities of the level that is playing.
///
/// It is the game's own copy: nothing is ever written back.
pub struct Game {
    assets: Assets,
    settings: ProjectSettings,
    world: World,
    #[cfg(feature = "physics")]
    physics: physics::Physics,
    time: f64,
    schemas: RefCell<FxHashMap<TypeId, Arc<Schema>>>,
    project_problems: Vec<Diagnostic>,
    reloading: reload::Reloading,
}

impl Game {
    /// A game on a catalog that has been read already, with the default settings.
    #[doc(hidden)]
    pub fn over(catalog: Arc<Catalog>) -> Self {
        Self {
            assets: Assets::new(catalog),
            settings: ProjectSettings::default(),
            world: World::new(Document::new(level::format())),
            #[cfg(feature = "physics")]
            physics: physics::Physics::default(),
            time: 0.0,
            schemas: RefCell::default(),
            project_problems: Vec::new(),
            reloading: reload::Reloading::default(),
        }
    }

    /// With settings that have been read already.
    #[doc(hidden)]
    #[must_use]
    pub fn with_settings(self, settings: ProjectSettings) -> Self {
        Self { settings, ..self }
    }

    /// Decodes its images through a cache that others share.
    #[doc(hidden)]
    #[must_use]
    pub fn with_images(self, images: crate::image::ImageCache) -> Self {
        Self { assets: self.assets.with_images(images), ..self }
    }

    /// What `project.ron` holds.
    pub fn settings(&self) -> &ProjectSettings {
        &self.settings
    }

    /// The level that is playing.
    pub fn level(&self) -> Option<AssetId> {
        self.world.source.as_ref().map(|source| source.asset.id())
    }

    /// The project's assets, by id and by path.
    pub fn catalog(&self) -> &Arc<Catalog> {
        self.assets.catalog()
    }

    /// Loads any asset, such as a font, and waits for it. It is shared with the level, and freed with its last handle.
    pub fn load<T: Load>(&mut self, id: AssetId) -> Asset<T> {
        let asset = self.assets.load(id);
        self.refresh(Vec::new());
        asset
    }

    /// Switches to the level at a path from the project's root, with its prefabs filled in.
    ///
    /// Its assets load as one batch, on every core. Those of the last level that it does not use are then freed. On an
    /// error the last level stays.
    pub fn load_level(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let source = self.level_at(path.as_ref())?;
        self.show(source.level.document.clone());
        self.world.source = Some(source);
        self.forget_unused_versions();
        Ok(())
    }

    /// Switches to a document whose prefabs are filled in.
    #[doc(hidden)]
    pub fn show(&mut self, document: Document) {
        // The old world lives until the new one has loaded, so that the assets which both use stay loaded.
        let mut old = std::mem::replace(&mut self.world, World::new(document));
        let mut changes = std::mem::take(&mut old.output.changes);
        changes.extend(old.document.ids().map(|id| Entity { id, epoch: old.epoch() }));
        self.world.output.changes = changes;
        #[cfg(feature = "physics")]
        self.reset_physics();
        self.time = 0.0;
        self.world.load(&mut self.assets);
    }

    /// Brings every cache up to date with the `changed` records, and waits for the assets that they need.
    fn refresh(&mut self, changed: Vec<RecordId>) {
        self.world.refresh(changed, &mut self.assets);
    }

    /// Advances every animator and emitter, and then physics if that feature is on. Root motion is reported, not applied.
    ///
    /// An animator with IK, feet, look-at or springs comes last, and is first given its place and its ground.
    pub fn tick(&mut self, seconds: f32) {
        #[cfg(feature = "watch")]
        self.follow_files();
        self.time += f64::from(seconds);
        self.world.tick(seconds, &mut self.assets);
        #[cfg(feature = "physics")]
        self.tick_physics(seconds);
        self.tick_placed_animators(seconds);
    }

    /// The seconds ticked since the level was loaded.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The entities that have come, gone, moved or changed since the last call, for a renderer to catch up with.
    pub fn take_changes(&mut self) -> Vec<Entity> {
        let mut changes = Vec::new();
        self.take_changes_into(&mut changes);
        changes
    }

    /// As [`Self::take_changes`], in place of what a list of your own held, so that it allocates nothing.
    pub fn take_changes_into(&mut self, changes: &mut Vec<Entity>) {
        const ROOM_KEPT: usize = 1024;
        let pending = &mut self.world.output.changes;
        changes.clear();
        if pending.is_empty() {
            return;
        }
        changes.extend(pending.drain());
        changes.sort_unstable_by_key(|entity| (entity.epoch, entity.id));
        // Emptying a table costs as much as its room, which after loading is that of the whole level.
        if pending.capacity() > 16 * changes.len().max(ROOM_KEPT) {
            pending.shrink_to(ROOM_KEPT);
        }
    }

    /// What an entity shows: its mesh in its present pose, its blockout, its text, and what is seen of its brush or patch.
    pub fn look(&self, entity: Entity) -> Option<&Arc<Look>> {
        self.world.output.drawn.get(&self.id_of(entity)?)
    }

    /// An entity's mesh alone and at rest, even if it is hidden.
    pub fn mesh_look(&self, entity: Entity) -> Option<&Arc<Look>> {
        self.world.scene.looks.mesh(self.id_of(entity)?)
    }

    /// An entity's animator, if it has a graph that is playing.
    pub fn animator(&mut self, entity: Entity) -> Option<&mut Animator> {
        self.world.scene.animation.animator(self.id_of(entity)?)
    }

    /// Each emitter's particles, and their picture if they have one.
    pub fn particles(&self) -> impl Iterator<Item = (Entity, &Particles, Option<Arc<Image>>)> {
        self.world.emitters.iter().map(|(id, emitter)| {
            let texture = emitter.texture.as_ref().and_then(Asset::get);
            (self.handle(*id), &emitter.particles, texture.as_deref().cloned())
        })
    }

    /// One emitter's particles, and their picture if they have one.
    pub fn emitter(&mut self, entity: Entity) -> Option<(&mut Particles, Option<Arc<Image>>)> {
        let id = self.id_of(entity)?;
        let emitter = self.world.emitters.get_mut(&id)?;
        Some((&mut emitter.particles, emitter.texture.as_ref().and_then(Asset::get).as_deref().cloned()))
    }

    /// Starts the emitters of an entity and of all below it afresh.
    pub fn fire(&mut self, entity: Entity) {
        for id in self.world.hierarchy.with_descendants(self.id_of(entity).as_slice()) {
            if let Some(emitter) = self.world.emitters.get_mut(&id) {
                emitter.particles.fire();
            }
        }
    }

    /// Faults that did not stop the level from playing, such as a missing model.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut all = self.project_problems.clone();
        if let Some(source) = &self.world.source {
            all.extend(source.level.problems.iter().cloned());
            all.extend(source.asset.problem());
        }
        all.extend(self.world.scene.problems());
        all.extend(self.world.emitters.values().filter_map(|emitter| emitter.texture.as_ref()?.problem()));
        #[cfg(feature = "navigation")]
        all.extend(self.navigation_problems());
        all.sort();
        all.dedup_by(|a, b| (&a.path, &a.message) == (&b.path, &b.message));
        all
    }

    /// The entities as records, as they are now.
    pub fn document(&self) -> &Document {
        &self.world.document
    }

    /// Differs for each loading of a level.
    #[cfg(feature = "script")]
    pub(crate) fn epoch(&self) -> u32 {
        self.world.epoch()
    }

    #[cfg(feature = "script")]
    pub(crate) fn scripted(&self) -> impl Iterator<Item = (Entity, AssetId)> {
        self.world.scripted.iter().map(|(id, script)| (self.handle(*id), *script))
    }
}
