use std::sync::{Arc, LazyLock};

use glam::{Vec3, vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Look;
use super::lettering::TextMeshCache;
use crate::Diagnostic;
use crate::assets::{Asset, AssetId, AssetKind, AssetRef, Assets, Load};
use crate::document::{Component, Document, RecordId};
use crate::level::{Blockout, Mesh};
use crate::material::{LoadedMaterial, Surface};
use crate::model::{Figure, Model, Shape};
use crate::reflect::Value;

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

/// What each entity's mesh, blockout and text come to.
#[derive(Default)]
pub struct Looks {
    shared: FxHashMap<Arc<MeshKey>, Shared>,
    keys: FxHashMap<RecordId, Arc<MeshKey>>,
    /// What animated entities show in place of their model at rest.
    poses: FxHashMap<RecordId, Arc<Figure>>,
    lettering: TextMeshCache,
    /// Neighbours often have equal meshes, and comparing costs less than decoding.
    last: Option<(Value, Arc<MeshKey>)>,
    left: Vec<Arc<MeshKey>>,
}

impl Looks {
    /// Catches up with one entity, and returns all that it shows. A run of these ends with [`Self::sweep`].
    pub fn update(&mut self, id: RecordId, document: &Document, assets: &mut Assets) -> Option<Arc<Look>> {
        let record = document.record(id);
        let key = record.and_then(|record| {
            let value = record.get(Mesh::NAME)?;
            if self.last.as_ref().is_none_or(|(known, _)| known != value) {
                self.last = Some((value.clone(), self.intern(record.component()?, document, assets)));
            }
            self.last.as_ref().map(|(_, key)| key.clone())
        });
        if self.keys.get(&id) != key.as_ref() {
            if let Some(old) = self.keys.remove(&id) {
                let users = self.shared.get_mut(&old).map(|shared| &mut shared.users);
                self.left.extend(users.is_some_and(|users| users.remove(&id) && users.is_empty()).then_some(old));
            }
            if let Some(key) = &key {
                self.shared.entry(key.clone()).or_default().users.insert(id);
                self.keys.insert(id, key.clone());
            }
        }
        let words = self.lettering.update(id, document, assets);
        let posed = |look: Arc<Look>| {
            self.poses.get(&id).map_or(look.clone(), |pose| Look::new(pose, |slot| look.surfaces().get(slot).cloned()))
        };
        let rough = record?.component::<Blockout>().map(|it| Look::new(&Arc::new(it.figure()), |_| None));
        let is_hidden = record?.get(Mesh::NAME).and_then(|mesh| mesh.as_fields()?.read("hidden")) == Some(true);
        let mesh = key.filter(|_| !is_hidden).and_then(|key| self.shared.get(&key)?.look.clone());
        mesh.map(posed).into_iter().chain(rough).chain(words).reduce(|all, more| all.joined(&more))
    }

    /// Lets go of what has no user left. It comes last, so that a model passed between entities is not loaded again.
    pub fn sweep(&mut self) {
        self.last = None;
        for key in self.left.drain(..) {
            if self.shared.get(&key).is_some_and(|shared| shared.users.is_empty()) {
                self.shared.remove(&key);
            }
        }
    }

    /// It shows once the entity is next updated.
    pub(super) fn set_pose(&mut self, id: RecordId, figure: Option<Figure>) {
        self.poses.remove(&id);
        self.poses.extend(figure.map(|figure| (id, Arc::new(figure))));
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
        let arrived = FxHashSet::from_iter(arrived);
        let mut users: Vec<_> = self.lettering.users_of(&arrived).collect();
        for (key, shared) in &mut self.shared {
            let mut held = shared.models.iter().map(Asset::id).chain(shared.materials.iter().map(Asset::id));
            if held.any(|id| arrived.contains(&id)) {
                let before = shared.look.clone();
                shared.resolve(key, document, assets);
                match before.filter(|before| shared.look.as_ref().is_some_and(|now| now.is_like(before))) {
                    Some(same) => shared.look = Some(same),
                    None => users.extend(&shared.users),
                }
            }
        }
        users
    }

    /// An entity's mesh alone, at rest.
    pub fn mesh(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.shared.get(self.keys.get(&id)?)?.look.as_ref()
    }

    /// Each fault of the assets in use, with an entity that it touches.
    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let about_user = |shared: &Shared| {
            let record = shared.users.iter().min().copied();
            shared.problems.iter().map(|problem| Diagnostic { record, ..problem.clone() }).collect::<Vec<_>>()
        };
        self.shared
            .values()
            .filter(|shared| !shared.problems.is_empty())
            .flat_map(about_user)
            .chain(self.lettering.problems())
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
