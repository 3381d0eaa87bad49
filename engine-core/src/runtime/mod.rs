//! The front door for a game: a project, and one level of it that is playing.

mod bvh;
mod directory;
mod entities;
mod queries;
mod settings;
mod shapes;
#[cfg(feature = "watch")]
mod watch;

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

#[cfg(feature = "script")]
pub(crate) use entities::overlaid;
pub use queries::{Contact, RayHit};
use rustc_hash::{FxHashMap, FxHashSet};
pub use settings::{Engine, ProjectSettings};

use crate::Diagnostic;
use crate::animation::Animator;
use crate::assets::{self, Asset, AssetId, AssetKind, Assets, Catalog, Load};
use crate::document::{Document, Record, RecordId};
use crate::image::Image;
use crate::level::{self, Hierarchy, ParticleEmitter, ResolvedLevel};
use crate::particles::{self, Particles};
use crate::reflect::Schema;
pub use crate::stage::Look;
use crate::stage::{AnimationSystem, Looks};

/// Names an entity of one loading of one level. Once that is gone, every use of it gives `None` or `false`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    id: RecordId,
    epoch: u32,
}

impl Entity {
    /// Its id in the level's file.
    pub fn id(self) -> RecordId {
        self.id
    }
}

/// An emitter's particles and their picture.
struct Emitter(Particles, Option<Asset<Arc<Image>>>);

/// All that goes when another level is loaded.
struct World {
    epoch: u32,
    /// The level's asset, and the version of it that the entities have come from.
    source: Option<(Asset<ResolvedLevel>, Arc<ResolvedLevel>)>,
    document: Document,
    hierarchy: Hierarchy,
    directory: directory::Directory,
    prefabs: FxHashMap<AssetId, Asset<ResolvedLevel>>,
    looks: Looks,
    shown: FxHashMap<RecordId, Arc<Look>>,
    actors: AnimationSystem,
    emitters: BTreeMap<RecordId, Emitter>,
    scripted: BTreeMap<RecordId, AssetId>,
    solids: RefCell<queries::SpatialIndex>,
}

impl World {
    fn new(document: Document) -> Self {
        static EPOCH: AtomicU32 = AtomicU32::new(0);
        let (source, hierarchy, directory, prefabs, looks, shown, actors, emitters, scripted, solids) =
            Default::default();
        Self {
            epoch: EPOCH.fetch_add(1, Ordering::Relaxed),
            source,
            document,
            hierarchy,
            directory,
            prefabs,
            looks,
            shown,
            actors,
            emitters,
            scripted,
            solids,
        }
    }
}

fn concerns_actors(old: Option<&Record>, new: Option<&Record>) -> bool {
    let differs = |name: &&str| old.and_then(|it| it.get(name)) != new.and_then(|it| it.get(name));
    ["Animator", "Attachment", "Mesh", "parent"].iter().any(differs)
}

/// A project, and the entities of the level that is playing. It is the game's own copy: nothing is ever written back.
pub struct Game {
    assets: Assets,
    settings: ProjectSettings,
    world: World,
    time: f64,
    changes: FxHashSet<Entity>,
    schemas: RefCell<FxHashMap<TypeId, Arc<Schema>>>,
    project_problems: Vec<Diagnostic>,
    #[cfg(feature = "watch")]
    watch: Option<watch::Watch>,
}

impl Game {
    /// Opens the project that `path` lies in, with no level yet. It writes nothing.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let cause = "not in a project: no project.ron here or above; `quintet new` makes one";
        let root = assets::find_root(path.as_ref()).ok_or_else(|| Diagnostic::error(&path, cause))?;
        let ((catalog, mut project_problems), settings) = (Catalog::read(&root), ProjectSettings::read(&root)?);
        project_problems.extend(settings.warnings(&root));
        Ok(Self { settings, project_problems, ..Self::over(catalog.into()) })
    }

    #[doc(hidden)]
    pub fn over(catalog: Arc<Catalog>) -> Self {
        let (settings, time, changes, schemas, project_problems) = Default::default();
        Self {
            assets: Assets::new(catalog),
            settings,
            world: World::new(Document::new(level::format())),
            time,
            changes,
            schemas,
            project_problems,
            #[cfg(feature = "watch")]
            watch: None,
        }
    }

    pub fn settings(&self) -> &ProjectSettings {
        &self.settings
    }

    /// The level that is playing.
    pub fn level(&self) -> Option<AssetId> {
        self.world.source.as_ref().map(|(asset, _)| asset.id())
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        self.assets.catalog()
    }

    /// Loads any asset, such as a font, and waits for it. It is shared with the level, and freed with its last handle.
    pub fn load<T: Load>(&mut self, id: AssetId) -> Asset<T> {
        let asset = self.assets.load(id);
        self.refresh(Vec::new());
        asset
    }

    fn level_at(&mut self, path: &Path) -> Result<(Asset<ResolvedLevel>, Arc<ResolvedLevel>), Diagnostic> {
        let (catalog, file) = (self.catalog(), self.catalog().root().join(path));
        let known = |file: &Path| catalog.at(&catalog.relative(file)?).filter(|it| it.kind == AssetKind::Level);
        let cause = if file.is_file() {
            "this is not a level of the project; if it is new, run `quintet scan`"
        } else {
            "there is no such level"
        };
        let id = known(&file)
            .or_else(|| known(&file.canonicalize().ok()?))
            .ok_or_else(|| Diagnostic::error(&file, cause))?
            .id;
        let asset = self.load::<ResolvedLevel>(id);
        let level = asset.get().ok_or_else(|| asset.problem().unwrap_or(Diagnostic::error(&file, cause)))?;
        Ok((asset, level))
    }

    /// Switches to the level at a path from the project's root, with its prefabs filled in.
    ///
    /// Its assets load as one batch, on every core. Those of the last level that it does not use are then freed. On an
    /// error the last level stays.
    pub fn load_level(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let source = self.level_at(path.as_ref())?;
        self.show(source.1.document.clone());
        self.world.source = Some(source);
        Ok(())
    }

    /// Switches to a document whose prefabs are filled in.
    #[doc(hidden)]
    pub fn show(&mut self, document: Document) {
        let old = std::mem::replace(&mut self.world, World::new(document));
        self.changes.extend(old.document.ids().map(|id| Entity { id, epoch: old.epoch }));
        self.time = 0.0;
        self.refresh(self.world.document.ids().collect());
    }

    /// Brings every cache up to date with the `changed` records, and waits for the assets that they need.
    fn refresh(&mut self, changed: Vec<RecordId>) {
        let World { document, hierarchy, directory, actors, looks, .. } = &mut self.world;
        let mut stale = hierarchy.update(document, &changed);
        if changed.iter().any(|id| concerns_actors(directory.record(*id), document.record(*id))) {
            stale.extend(actors.update_changed(document, hierarchy, &mut self.assets, looks, &changed));
        }
        changed.iter().for_each(|id| self.refresh_parts(*id));
        stale.extend(changed);
        loop {
            self.restage(stale);
            let arrived = self.assets.wait();
            if arrived.is_empty() {
                return;
            }
            let World { document, hierarchy, actors, looks, .. } = &mut self.world;
            stale = looks.users_of(&arrived, document, &mut self.assets);
            stale.extend(actors.update(document, hierarchy, &mut self.assets, looks, &[]));
        }
    }

    fn refresh_parts(&mut self, id: RecordId) {
        let World { document, directory, emitters, scripted, .. } = &mut self.world;
        directory.set(id, document.record(id));
        let old = emitters.remove(&id);
        emitters.extend(document.component::<ParticleEmitter>(id).map(|settings| {
            let texture = settings.texture.id.some().map(|texture| self.assets.load(texture));
            (
                id,
                Emitter(
                    old.map(|it| it.0)
                        .filter(|it| *it.settings() == settings)
                        .unwrap_or_else(|| Particles::new(settings)),
                    texture,
                ),
            )
        }));
        scripted.remove(&id);
        scripted.extend(document.component::<level::Script>(id).and_then(|it| Some((id, it.script.id.some()?))));
    }

    fn restage(&mut self, mut stale: Vec<RecordId>) {
        let World { document, hierarchy, looks, shown, solids, epoch, .. } = &mut self.world;
        stale.sort_unstable();
        stale.dedup();
        for id in stale {
            let look = looks.update(id, document, &mut self.assets);
            let is_rough = document.record(id).is_some_and(|it| it.has::<level::Blockout>());
            solids.get_mut().set(
                id,
                if is_rough { look.as_ref() } else { looks.mesh(id) },
                hierarchy.world_from_local(id),
            );
            shown.remove(&id);
            shown.extend(look.map(|look| (id, look)));
            self.changes.insert(Entity { id, epoch: *epoch });
        }
        looks.sweep();
    }

    /// Advances every animator and emitter. Root motion is reported, not applied.
    pub fn tick(&mut self, seconds: f32) {
        #[cfg(feature = "watch")]
        self.follow_files();
        self.time += f64::from(seconds);
        let World { document, hierarchy, actors, looks, emitters, .. } = &mut self.world;
        let mut stale = actors.tick(seconds, |_| true, looks);
        stale.extend(actors.update(document, hierarchy, &mut self.assets, looks, &[]));
        let limit = particles::limit_for_each(emitters.values().map(|emitter| emitter.0.settings().max_count));
        for (id, Emitter(particles, _)) in emitters {
            particles.set_limit(limit);
            particles.step(seconds.into(), &hierarchy.world_from_local(*id));
        }
        self.restage(stale);
    }

    /// The seconds ticked since the level was loaded.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The entities that have come, gone, moved or changed since the last call, for a renderer to catch up with.
    pub fn take_changes(&mut self) -> Vec<Entity> {
        let mut changes: Vec<_> = self.changes.drain().collect();
        changes.sort_unstable_by_key(|it| (it.epoch, it.id));
        changes
    }

    /// What an entity shows: its mesh in its present pose, its blockout and its text, with materials and textures.
    pub fn look(&self, entity: Entity) -> Option<&Arc<Look>> {
        self.world.shown.get(&self.id_of(entity)?)
    }

    /// An entity's mesh alone and at rest, even if it is hidden.
    pub fn mesh_look(&self, entity: Entity) -> Option<&Arc<Look>> {
        self.world.looks.mesh(self.id_of(entity)?)
    }

    pub fn animator(&mut self, entity: Entity) -> Option<&mut Animator> {
        self.world.actors.animator(self.id_of(entity)?)
    }

    /// Each emitter's particles, and their picture if they have one.
    pub fn particles(&self) -> impl Iterator<Item = (Entity, &Particles, Option<Arc<Image>>)> {
        self.world
            .emitters
            .iter()
            .map(|(id, it)| (self.handle(*id), &it.0, it.1.as_ref().and_then(Asset::get).as_deref().cloned()))
    }

    /// Starts the emitters of an entity and of all below it afresh.
    pub fn fire(&mut self, entity: Entity) {
        for id in self.world.hierarchy.with_descendants(self.id_of(entity).as_slice()) {
            self.world.emitters.entry(id).and_modify(|it| it.0.fire());
        }
    }

    /// Faults that did not stop the level from playing, such as a missing model.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let World { source, looks, actors, emitters, .. } = &self.world;
        let of_level = source.iter().flat_map(|(asset, level)| level.problems.iter().cloned().chain(asset.problem()));
        let of_pictures = emitters.values().filter_map(|it| it.1.as_ref()?.problem());
        let mut all: Vec<_> = of_level
            .chain(looks.problems())
            .chain(of_pictures)
            .chain(actors.problems.iter().chain(&self.project_problems).cloned())
            .collect();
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
        self.world.epoch
    }

    #[cfg(feature = "script")]
    pub(crate) fn scripted(&self) -> impl Iterator<Item = (Entity, AssetId)> {
        self.world.scripted.iter().map(|(id, script)| (self.handle(*id), *script))
    }
}
