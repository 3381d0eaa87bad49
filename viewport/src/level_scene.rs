//! Keeps a scene in step with a level, and holds the assets it shows.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use engine_core::Diagnostic;
use engine_core::assets::{Asset, AssetId, AssetKind, AssetRef, Assets, Load};
use engine_core::document::Component;
use engine_core::document::{Document, RecordId};
use engine_core::level::{Blockout, Environment, Hierarchy, Mesh};
use engine_core::material::{LoadedMaterial, Surface};
use engine_core::model::{Figure, Model, Shape};
use engine_core::reflect::Value;
use glam::{Vec3, vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Ambience, Look, Scene, Sky};

type MeshKey = (AssetRef, Shape, Vec<AssetRef>);

/// Everything shared by the entities whose `Mesh` components are equal.
#[derive(Default)]
struct Shared {
    /// `None` while its model loads.
    look: Option<Arc<Look>>,
    models: Vec<Asset<Model>>,
    materials: Vec<Asset<LoadedMaterial>>,
    problems: Vec<Diagnostic>,
    users: FxHashSet<RecordId>,
}

#[derive(Default)]
pub struct LevelScene {
    pub scene: Scene,
    pub effects: crate::effects::Effects,
    shared: FxHashMap<Arc<MeshKey>, Shared>,
    keys: FxHashMap<RecordId, Arc<MeshKey>>,
    /// What animated entities show in place of their model at rest.
    poses: FxHashMap<RecordId, Arc<Figure>>,
    /// The first is in force.
    environments: BTreeMap<RecordId, Environment>,
    sky: Option<Asset<Sky>>,
    lettering: crate::lettering::Lettering,
    other_problems: Vec<Diagnostic>,
}

impl LevelScene {
    /// The whole level, after waiting for its assets.
    pub fn loaded(document: &Document, assets: &mut Assets) -> Self {
        let (mut hierarchy, mut level, mut actors) =
            (Hierarchy::new(document), Self::default(), crate::Actors::default());
        let mut ids: Vec<_> = document.ids().collect();
        loop {
            let moved = actors.update(document, &mut hierarchy, assets, &mut level, &ids);
            level.update(document, &hierarchy, assets, ids.into_iter().chain(moved), |_| false);
            let arrived = assets.wait();
            if arrived.is_empty() {
                level.other_problems.extend(actors.problems);
                return level;
            }
            ids = level.users_of(&arrived, document, assets);
        }
    }

    /// Catches up with entities that changed, moved, or were hidden or shown.
    pub fn update(
        &mut self,
        document: &Document,
        hierarchy: &Hierarchy,
        assets: &mut Assets,
        ids: impl IntoIterator<Item = RecordId>,
        is_hidden: impl Fn(RecordId) -> bool,
    ) {
        let mut left = Vec::new();
        // Neighbours often have equal meshes, and comparing costs less than decoding.
        let mut last: Option<(&Value, Arc<MeshKey>)> = None;
        for id in ids {
            let record = document.record(id);
            let key = record.and_then(|record| {
                let value = record.get(Mesh::NAME)?;
                if last.as_ref().is_none_or(|(known, _)| *known != value) {
                    last = Some((value, self.intern(record.component()?, document, assets)));
                }
                last.as_ref().map(|(_, key)| key.clone())
            });
            if self.keys.get(&id) != key.as_ref() {
                if let Some(old) = self.keys.remove(&id) {
                    let users = self.shared.get_mut(&old).map(|shared| &mut shared.users);
                    left.extend(users.is_some_and(|users| users.remove(&id) && users.is_empty()).then_some(old));
                }
                if let Some(key) = &key {
                    self.shared.entry(key.clone()).or_default().users.insert(id);
                    self.keys.insert(id, key.clone());
                }
            }
            match record
                .filter(|record| record.has::<Environment>() && !is_hidden(id))
                .and_then(|record| record.component())
            {
                Some(environment) => _ = self.environments.insert(id, environment),
                None => _ = self.environments.remove(&id),
            }
            let words = self.lettering.update(id, document, assets);
            let place = (!is_hidden(id)).then(|| hierarchy.world_from_local(id));
            self.effects.update(id, place, document, assets, &mut self.scene);
            match record.filter(|_| !is_hidden(id)) {
                Some(record) => {
                    let look = key.and_then(|key| self.shared.get(&key)?.look.clone());
                    let posed = |look: Arc<Look>| {
                        self.poses
                            .get(&id)
                            .map_or(look.clone(), |pose| Look::new(pose, |slot| look.surfaces.get(slot).cloned()))
                    };
                    let rough = record.component::<Blockout>().map(|it| Look::new(&Arc::new(it.figure()), |_| None));
                    let look =
                        look.map(posed).into_iter().chain(rough).chain(words).reduce(|mesh, words| mesh.joined(&words));
                    self.scene.set(id, hierarchy.world_from_local(id), look, record.component());
                }
                None => self.scene.remove(id),
            }
        }
        self.update_ambience(document, assets);
        // Dropped last, so that a model passed from one entity to another is not loaded again.
        for key in left {
            if self.shared.get(&key).is_some_and(|shared| shared.users.is_empty()) {
                self.shared.remove(&key);
            }
        }
    }

    /// Plays the emitters that `plays` picks. Returns whether there are any.
    pub fn tick_particles(&mut self, seconds: f32, plays: impl Fn(RecordId) -> bool) -> bool {
        self.effects.tick(seconds, plays, &mut self.scene)
    }

    pub fn restart_particles(&mut self, id: RecordId) {
        self.effects.restart(id, &mut self.scene);
    }

    /// It shows once the entity is next updated.
    pub(crate) fn set_pose(&mut self, id: RecordId, figure: Option<Figure>) {
        self.poses.remove(&id);
        self.poses.extend(figure.map(|figure| (id, Arc::new(figure))));
    }

    fn update_ambience(&mut self, document: &Document, assets: &mut Assets) {
        let first = self.environments.first_key_value();
        let settings = first.map(|(_, settings)| settings.clone()).unwrap_or_default();
        self.sky = settings.sky.is_set().then(|| assets.load(settings.sky.id));
        let fault = self.sky.as_ref().and_then(|sky| fault_of(sky, &settings.sky, document, assets));
        self.other_problems =
            fault.map(|fault| Diagnostic { record: first.map(|(id, _)| *id), ..fault }).into_iter().collect();
        self.scene.set_ambience(Ambience {
            sky: self.sky.as_ref().and_then(Asset::get),
            settings,
            is_complete: first.is_some(),
        });
    }

    /// The entities that have an environment and are not hidden. The first is in force.
    pub fn environments(&self) -> impl Iterator<Item = RecordId> {
        self.environments.keys().copied()
    }

    fn intern(&mut self, mesh: Mesh, document: &Document, assets: &mut Assets) -> Arc<MeshKey> {
        let key = (mesh.model, mesh.shape, mesh.materials.0);
        if let Some((known, _)) = self.shared.get_key_value(&key) {
            return known.clone();
        }
        let (key, mut shared) = (Arc::new(key), Shared::default());
        shared.resolve(&key, document, assets);
        self.shared.insert(key.clone(), shared);
        key
    }

    /// Takes in assets that have arrived or changed. Returns the entities to [`Self::update`].
    pub fn users_of(&mut self, arrived: &[AssetId], document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let mut users: Vec<_> = if arrived.is_empty() {
            Vec::new()
        } else {
            self.lettering.users_of(arrived).chain(self.effects.users_of(arrived)).collect()
        };
        let arrived = FxHashSet::from_iter(arrived);
        if !arrived.is_empty() {
            self.update_ambience(document, assets);
            for (key, shared) in &mut self.shared {
                let mut held = shared.models.iter().map(Asset::id).chain(shared.materials.iter().map(Asset::id));
                if held.any(|id| arrived.contains(&id)) {
                    shared.resolve(key, document, assets);
                    users.extend(&shared.users);
                }
            }
        }
        users
    }

    /// What an entity's mesh shows, even while it is hidden.
    pub fn look(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.shared.get(self.keys.get(&id)?)?.look.as_ref()
    }

    /// Each fault of the assets in use, once, with an entity that it touches.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let faulty = self.shared.values().filter(|shared| !shared.problems.is_empty());
        let about_user = |shared: &Shared| {
            let record = shared.users.iter().min().copied();
            shared.problems.iter().map(|problem| Diagnostic { record, ..problem.clone() }).collect::<Vec<_>>()
        };
        let mut problems: Vec<_> = faulty
            .flat_map(about_user)
            .chain(self.other_problems.clone())
            .chain(self.lettering.problems())
            .chain(self.effects.problems())
            .collect();
        problems.sort();
        problems.dedup_by(|a, b| (&a.path, &a.message) == (&b.path, &b.message));
        problems
    }
}

impl Shared {
    fn resolve(&mut self, (model, shape, materials): &MeshKey, document: &Document, assets: &mut Assets) {
        let _held_meanwhile = (std::mem::take(&mut self.models), std::mem::take(&mut self.materials));
        self.problems.clear();
        let figure = match model.is_set() {
            true => self.part(model, document, assets, Model::figure, || PLACEHOLDER.clone()),
            false => Some(shape.figure().clone()),
        };
        let mut surface = |material: &AssetRef| match assets.catalog().entry(material.id).map(|entry| entry.kind) {
            Some(AssetKind::Model) => {
                self.part(material, document, assets, Model::surface, || PLACEHOLDER.slots[0].clone())
            }
            _ => self.material(material, document, assets),
        };
        let surfaces: Vec<_> = materials.iter().map(|material| material.is_set().then(|| surface(material))?).collect();
        self.look = figure.map(|figure| Look::new(&figure, |slot| surfaces.get(slot)?.clone()));
    }

    /// `None` while it loads.
    fn material(&mut self, reference: &AssetRef, document: &Document, assets: &mut Assets) -> Option<Arc<Surface>> {
        let asset = self.materials.push_mut(assets.load(reference.id));
        let (fault, loaded) = (
            fault_of(asset, reference, document, assets),
            asset.get().filter(|_| assets.catalog().entry(reference.id).is_some()),
        );
        self.problems.extend(fault.iter().chain(loaded.iter().flat_map(|it| &it.warnings)).cloned());
        loaded.map(|it| it.surface.clone()).or_else(|| fault.map(|_| PLACEHOLDER.slots[0].clone()))
    }

    /// `None` while the model loads.
    fn part<T>(
        &mut self,
        reference: &AssetRef,
        document: &Document,
        assets: &mut Assets,
        find: impl for<'a> Fn(&'a Model, &AssetRef) -> Option<&'a Arc<T>>,
        placeholder: impl Fn() -> Arc<T>,
    ) -> Option<Arc<T>> {
        let asset = assets.load::<Model>(reference.id);
        self.models.push(asset.clone());
        let fault = fault_of(&asset, reference, document, assets);
        self.problems.extend(fault.clone());
        let Some(model) = asset.get().filter(|_| assets.catalog().entry(reference.id).is_some()) else {
            return fault.map(|_| placeholder());
        };
        self.problems.extend(model.warnings.iter().cloned());
        let found = find(&model, reference).cloned();
        self.problems.extend(found.is_none().then(|| document.missing(reference, assets.catalog())));
        found.or_else(|| Some(placeholder()))
    }
}

/// Why an asset is missing, or why its latest version did not load.
pub fn fault_of<T: Load>(
    asset: &Asset<T>,
    reference: &AssetRef,
    document: &Document,
    assets: &Assets,
) -> Option<Diagnostic> {
    match assets.catalog().entry(reference.id) {
        Some(_) => asset.problem(),
        None => Some(document.missing(reference, assets.catalog())),
    }
}

/// A magenta cube, for what is missing or broken.
static PLACEHOLDER: LazyLock<Arc<Figure>> = LazyLock::new(|| {
    let (base_color, emission) = (vec4(0.8, 0.02, 0.6, 1.0), Vec3::new(0.2, 0.0, 0.15));
    let surface = Surface { base_color, emission, ..Surface::default() };
    Arc::new(Figure::single(Shape::Cube.geometry(), surface))
});
