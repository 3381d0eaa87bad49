//! Models and built-in shapes. Entities whose `Mesh` components are equal share one look.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Diagnostic;
use crate::assets::{Asset, AssetId, AssetKind, AssetRef, Assets};
use crate::document::{Component, Document, RecordId};
use crate::level::Mesh;
use crate::material::{LoadedMaterial, Surface};
use crate::model::{Figure, Model, Shape};
use crate::reflect::Value;
use crate::scene::{EntityContext, GeometrySystem, Look, Meshes, Use, fault_of};

/// The fields of a `Mesh` that decide its look.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    model: AssetRef,
    shape: Shape,
    materials: Vec<AssetRef>,
}

/// Everything shared by the entities that have one key.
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
pub struct MeshSystem {
    shared: FxHashMap<Arc<MeshKey>, Shared>,
    keys: FxHashMap<RecordId, Arc<MeshKey>>,
    /// The last component that was decoded. The next is often equal, and comparing costs less than decoding.
    last: Option<(Value, Arc<MeshKey>)>,
    /// The keys that have lost their last user in this update.
    unused: Vec<Arc<MeshKey>>,
}

impl MeshSystem {
    /// An entity's mesh in its rest pose, even if it is hidden.
    pub fn at_rest(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.shared.get(self.keys.get(&id)?)?.look.as_ref()
    }

    fn key_of(&mut self, entity: &mut EntityContext) -> Option<Arc<MeshKey>> {
        let value = entity.record?.get(Mesh::NAME)?;
        if let Some((known, key)) = &self.last
            && known == value
        {
            return Some(key.clone());
        }
        let key = self.intern(entity.component()?, entity.document, entity.assets);
        self.last = Some((value.clone(), key.clone()));
        Some(key)
    }

    fn intern(&mut self, mesh: Mesh, document: &Document, assets: &mut Assets) -> Arc<MeshKey> {
        let key = MeshKey { model: mesh.model, shape: mesh.shape, materials: mesh.materials.0 };
        if let Some((known, _)) = self.shared.get_key_value(&key) {
            return known.clone();
        }
        let mut shared = Shared::default();
        shared.resolve(&key, document, assets);
        let key = Arc::new(key);
        self.shared.insert(key.clone(), shared);
        key
    }
}

fn is_hidden(entity: &EntityContext) -> bool {
    let fields = entity.record.and_then(|record| record.get(Mesh::NAME)?.as_fields());
    fields.and_then(|fields| fields.read("hidden")) == Some(true)
}

impl GeometrySystem for MeshSystem {
    fn reads(&self) -> &'static [&'static str] {
        &[Mesh::NAME]
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        let Some(key) = self.key_of(entity) else { return self.forget(entity.id) };
        if self.keys.get(&entity.id) != Some(&key) {
            self.forget(entity.id);
            self.shared.entry(key.clone()).or_default().users.insert(entity.id);
            self.keys.insert(entity.id, key.clone());
        }
        let Some(at_rest) = self.shared.get(&key).and_then(|shared| shared.look.as_ref()) else { return };
        if !is_hidden(entity) {
            let drawn = match entity.pose {
                Some(pose) => Look::new(pose, |slot| at_rest.surfaces().get(slot).cloned()),
                None => at_rest.clone(),
            };
            meshes.add(Use::DRAWING, drawn);
        }
        // It is solid in its rest pose, even if it is hidden.
        meshes.add(Use::SOLID, at_rest.clone());
    }

    fn forget(&mut self, id: RecordId) {
        let Some(key) = self.keys.remove(&id) else { return };
        let Some(shared) = self.shared.get_mut(&key) else { return };
        shared.users.remove(&id);
        if shared.users.is_empty() {
            self.unused.push(key);
        }
    }

    fn users_of(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let mut users = Vec::new();
        for (key, shared) in &mut self.shared {
            if !shared.holds_any(arrived) {
                continue;
            }
            let before = shared.look.clone();
            shared.resolve(key, document, assets);
            match (before, &shared.look) {
                (Some(before), Some(now)) if now.is_like(&before) => shared.look = Some(before),
                _ => users.extend(&shared.users),
            }
        }
        users
    }

    /// Frees what has no user. That waits until now, so that a model passed between entities is not loaded again.
    fn finish(&mut self) {
        self.last = None;
        for key in self.unused.drain(..) {
            if self.shared.get(&key).is_some_and(|shared| shared.users.is_empty()) {
                self.shared.remove(&key);
            }
        }
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for shared in self.shared.values().filter(|shared| !shared.problems.is_empty()) {
            let record = shared.users.iter().min().copied();
            problems.extend(shared.problems.iter().map(|problem| Diagnostic { record, ..problem.clone() }));
        }
        problems
    }
}

impl Shared {
    fn holds_any(&self, ids: &FxHashSet<AssetId>) -> bool {
        let mut held = self.models.iter().map(Asset::id).chain(self.materials.iter().map(Asset::id));
        held.any(|id| ids.contains(&id))
    }

    /// Makes the look from the assets as they are now.
    fn resolve(&mut self, key: &MeshKey, document: &Document, assets: &mut Assets) {
        // The old handles keep their assets loaded until the new ones are taken.
        let _old_models = std::mem::take(&mut self.models);
        let _old_materials = std::mem::take(&mut self.materials);
        self.problems.clear();
        let figure = if key.model.is_set() {
            self.part_of_model(&key.model, document, assets, Model::figure, &PLACEHOLDER)
        } else {
            Some(key.shape.figure().clone())
        };
        let surfaces: Vec<_> = key.materials.iter().map(|material| self.surface(material, document, assets)).collect();
        self.look = figure.map(|figure| Look::new(&figure, |slot| surfaces.get(slot)?.clone()));
    }

    /// `None` if it is not set, and while it loads.
    fn surface(&mut self, reference: &AssetRef, document: &Document, assets: &mut Assets) -> Option<Arc<Surface>> {
        if !reference.is_set() {
            return None;
        }
        let placeholder = &PLACEHOLDER.slots[0];
        if assets.catalog().entry(reference.id).is_some_and(|entry| entry.kind == AssetKind::Model) {
            return self.part_of_model(reference, document, assets, Model::surface, placeholder);
        }
        let asset = self.materials.push_mut(assets.load(reference.id));
        let fault = fault_of(asset, reference, document, assets);
        self.problems.extend(fault.clone());
        let is_in_project = assets.catalog().entry(reference.id).is_some();
        match asset.get() {
            Some(material) if is_in_project => {
                self.problems.extend(material.warnings.iter().cloned());
                Some(material.surface.clone())
            }
            _ => fault.map(|_| placeholder.clone()),
        }
    }

    /// The figure or the surface that `reference` names in a model. `None` while the model loads.
    fn part_of_model<T>(
        &mut self,
        reference: &AssetRef,
        document: &Document,
        assets: &mut Assets,
        find: impl for<'a> Fn(&'a Model, &AssetRef) -> Option<&'a Arc<T>>,
        placeholder: &Arc<T>,
    ) -> Option<Arc<T>> {
        let asset = self.models.push_mut(assets.load(reference.id));
        let fault = fault_of(asset, reference, document, assets);
        self.problems.extend(fault.clone());
        let is_in_project = assets.catalog().entry(reference.id).is_some();
        let model = match asset.get() {
            Some(model) if is_in_project => model,
            _ => return fault.map(|_| placeholder.clone()),
        };
        self.problems.extend(model.warnings.iter().cloned());
        let found = find(&model, reference);
        if found.is_none() {
            self.problems.push(document.missing(reference, assets.catalog()));
        }
        Some(found.unwrap_or(placeholder).clone())
    }
}

/// A magenta cube, for what is missing or broken.
static PLACEHOLDER: LazyLock<Arc<Figure>> = LazyLock::new(|| {
    let surface =
        Surface { base_color: vec4(0.8, 0.02, 0.6, 1.0), emission: Vec3::new(0.2, 0.0, 0.15), ..Surface::default() };
    Arc::new(Figure::single(Shape::Cube.geometry(), surface))
});
