//! Models and built-in shapes. Entities whose `Mesh` components are equal share one look.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::held_assets::{HeldAssets, PLACEHOLDER};
use crate::Diagnostic;
use crate::assets::{AssetId, AssetRef, Assets};
use crate::document::{Component, Document, RecordId};
use crate::level::Mesh;
use crate::model::{Figure, HiddenMeshes, MaterialVariant, Model, ModelCollision, PartMask, Shape};
use crate::reflect::{Fields, Value};
use crate::scene::{EntityContext, GeometrySystem, Look, Meshes, Use};

/// The fields of a `Mesh` that decide its look.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    model: AssetRef,
    shape: Shape,
    variant: MaterialVariant,
    materials: Vec<AssetRef>,
    hidden_meshes: HiddenMeshes,
}

/// Where the look of a `Mesh` comes from.
pub enum MeshSource {
    /// A built-in shape.
    BuiltIn(Shape),
    /// A model, with what it says about collision.
    Model(Arc<ModelCollision>),
}

/// Everything shared by the entities that have one key.
#[derive(Default)]
struct Shared {
    /// `None` while its model loads.
    look: Option<Arc<Look>>,
    mask: Option<PartMask>,
    /// `None` while its model loads, and if that is missing.
    source: Option<MeshSource>,
    held: HeldAssets,
    users: FxHashSet<RecordId>,
}

#[derive(Default)]
pub struct MeshSystem {
    shared: FxHashMap<Arc<MeshKey>, Shared>,
    keys: FxHashMap<RecordId, Arc<MeshKey>>,
    /// The last component that was decoded. The next is often equal, and comparing costs less than decoding.
    last: Option<(Value, Arc<MeshKey>)>,
    /// The components of this update that several records share, as in a prefab or a build, by their addresses.
    by_address: FxHashMap<usize, (Value, Arc<MeshKey>)>,
    /// The keys that have lost their last user in this update.
    unused: Vec<Arc<MeshKey>>,
}

impl MeshSystem {
    /// An entity's mesh in its rest pose, even if it is hidden.
    pub fn at_rest(&self, id: RecordId) -> Option<&Arc<Look>> {
        self.shared.get(self.keys.get(&id)?)?.look.as_ref()
    }

    pub fn mask(&self, id: RecordId) -> Option<&PartMask> {
        self.shared.get(self.keys.get(&id)?)?.mask.as_ref()
    }

    pub fn source(&self, id: RecordId) -> Option<&MeshSource> {
        self.shared.get(self.keys.get(&id)?)?.source.as_ref()
    }

    fn key_of(&mut self, entity: &mut EntityContext) -> Option<Arc<MeshKey>> {
        let value = entity.record?.get(Mesh::NAME)?;
        let address = value.as_fields().and_then(Fields::shared_address);
        if let Some((_, key)) = address.and_then(|address| self.by_address.get(&address)) {
            return Some(key.clone());
        }
        if let Some((known, key)) = &self.last
            && known == value
        {
            return Some(key.clone());
        }
        let key = self.intern(entity.component()?, entity.document, entity.assets);
        self.last = Some((value.clone(), key.clone()));
        if let Some(address) = address {
            self.by_address.insert(address, (value.clone(), key.clone()));
        }
        Some(key)
    }

    fn remove_user(&mut self, id: RecordId, key: Arc<MeshKey>) {
        let Some(shared) = self.shared.get_mut(&key) else { return };
        shared.users.remove(&id);
        if shared.users.is_empty() {
            self.unused.push(key);
        }
    }

    fn intern(&mut self, mesh: Mesh, document: &Document, assets: &mut Assets) -> Arc<MeshKey> {
        let hidden_meshes = if mesh.model.part.is_none() { mesh.hidden_meshes } else { HiddenMeshes::default() };
        let Mesh { model, shape, variant, materials, .. } = mesh;
        let key = MeshKey { model, shape, variant, materials: materials.0, hidden_meshes };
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

    fn depends_on_place(&self) -> bool {
        false
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        let Some(key) = self.key_of(entity) else { return self.forget(entity.id) };
        let old_key = self.keys.insert(entity.id, key.clone());
        let is_new_user = old_key.as_ref() != Some(&key);
        if is_new_user && let Some(old_key) = old_key {
            self.remove_user(entity.id, old_key);
        }
        let Some(shared) = self.shared.get_mut(&key) else { return };
        if is_new_user {
            shared.users.insert(entity.id);
        }
        let Some(at_rest) = &shared.look else { return };
        if !is_hidden(entity) {
            let drawn = match entity.pose {
                Some(pose) => Look::new(&shared.shown_of(pose), |slot| at_rest.surfaces().get(slot).cloned()),
                None => at_rest.clone(),
            };
            let decals = if entity.pose.is_none() { Use::DECALS } else { Use::empty() };
            meshes.add(Use::DRAWING | decals, drawn);
        }
        // It is solid in its rest pose, even if it is hidden.
        meshes.add(Use::SOLID, at_rest.clone());
    }

    fn forget(&mut self, id: RecordId) {
        if let Some(key) = self.keys.remove(&id) {
            self.remove_user(id, key);
        }
    }

    fn users_of(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let mut users = Vec::new();
        for (key, shared) in &mut self.shared {
            if !shared.held.holds_any(arrived) {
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
        self.by_address.clear();
        for key in self.unused.drain(..) {
            if self.shared.get(&key).is_some_and(|shared| shared.users.is_empty()) {
                self.shared.remove(&key);
            }
        }
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.shared.values().flat_map(|shared| shared.held.problems_of(&shared.users)).collect()
    }
}

impl Shared {
    /// Makes the look from the assets as they are now.
    fn resolve(&mut self, key: &MeshKey, document: &Document, assets: &mut Assets) {
        // The old handles keep their assets loaded until the new ones are taken.
        let _old = std::mem::take(&mut self.held);
        self.mask = None;
        self.source = None;
        let figure = if key.model.is_set() {
            let find = |model: &Model| {
                let figure = model.variant_figure(&key.model, &key.variant)?;
                self.mask = key.hidden_meshes.mask(model);
                self.source = Some(MeshSource::Model(Arc::new(model.collision(&key.model, &key.hidden_meshes))));
                Some(self.mask.as_ref().map_or_else(|| figure.clone(), |mask| Arc::new(mask.apply(&figure))))
            };
            self.held.part_of_model(&key.model, document, assets, find, &PLACEHOLDER)
        } else {
            self.source = Some(MeshSource::BuiltIn(key.shape));
            Some(key.shape.figure().clone())
        };
        let surfaces: Vec<_> =
            key.materials.iter().map(|material| self.held.surface(material, document, assets)).collect();
        self.look = figure.map(|figure| Look::new(&figure, |slot| surfaces.get(slot)?.clone()));
    }

    /// `pose` without the hidden meshes.
    fn shown_of(&self, pose: &Arc<Figure>) -> Arc<Figure> {
        self.mask.as_ref().map_or_else(|| pose.clone(), |mask| Arc::new(mask.apply(pose)))
    }
}
