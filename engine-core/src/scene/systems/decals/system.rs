//! Builds each decal again when it changes, or something in its box does.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::projector::Projector;
use super::receivers::{Receiver, Receivers};
use super::surfaces::{PLAIN, Surfaces};
use crate::Diagnostic;
use crate::assets::{AssetId, Assets};
use crate::document::{Component, Document, Record, RecordId};
use crate::level::{Decal, NoDecals};
use crate::material::Surface;
use crate::model::Figure;
use crate::scene::regions::Regions;
use crate::scene::systems::worn::WornMaterials;
use crate::scene::{EntityContext, GeometrySystem, LevelContext, Look, Meshes, Observer, Use};

/// Allows for the rounding of boxes, in metres.
const MARGIN: f32 = 0.01;

/// A decal's last look, and what that was made from.
struct Built {
    decal: Decal,
    world_from_local: Affine3A,
    /// `None` if it lies on nothing, and while its material loads.
    look: Option<Arc<Look>>,
    /// Neither its material nor anything in its box has changed since.
    is_current: bool,
}

pub struct DecalSystem {
    built: FxHashMap<RecordId, Built>,
    regions: Regions,
    /// Kept only from a level's first decal on, so that one without any pays nothing.
    receivers: Option<Receivers>,
    /// The entities with `NoDecals`, from then on too.
    shields: FxHashSet<RecordId>,
    materials: WornMaterials,
    surfaces: Surfaces,
    /// Of the decals that are over the limit.
    warnings: FxHashMap<RecordId, Diagnostic>,
}

impl Default for DecalSystem {
    fn default() -> Self {
        Self {
            built: FxHashMap::default(),
            regions: Regions::default(),
            receivers: None,
            shields: FxHashSet::default(),
            materials: WornMaterials::with_textures(),
            surfaces: Surfaces::default(),
            warnings: FxHashMap::default(),
        }
    }
}

fn over_the_limit(entity: &EntityContext) -> Diagnostic {
    let name = entity.record.map_or("", Record::name);
    let cause = format!("\"{name}\": its decal is cut off at the limit of {} triangles", Decal::MAX_TRIANGLES);
    Diagnostic::warning(entity.assets.catalog().root(), cause).about(entity.id)
}

impl DecalSystem {
    pub fn looks(&self) -> impl Iterator<Item = (RecordId, &Arc<Look>)> {
        self.built.iter().filter_map(|(id, built)| Some((*id, built.look.as_ref()?)))
    }

    /// Takes in that an entity has moved, unless that changes a decal. Returns whether it did.
    pub fn move_receiver(&mut self, id: RecordId, world_from_local: Affine3A) -> bool {
        self.receivers.as_mut().is_none_or(|receivers| receivers.move_clear_of(&self.regions, id, world_from_local))
    }

    /// `None` while its material loads.
    fn surface_of(&mut self, entity: &mut EntityContext, decal: &Decal) -> Option<Arc<Surface>> {
        let material = if decal.material.is_set() {
            self.materials.put_on(entity, &decal.material)?
        } else {
            self.materials.take_off(entity.id);
            PLAIN.clone()
        };
        Some(self.surfaces.get(&material, decal.held_order()))
    }

    fn project(&mut self, entity: &mut EntityContext, decal: &Decal) -> Option<Arc<Look>> {
        let world_from_local = entity.world_from_local();
        let region = decal.bounds().transformed(&world_from_local).grown(Vec3::splat(MARGIN));
        self.regions.set(entity.id, Some(region));
        self.warnings.remove(&entity.id);
        let surface = self.surface_of(entity, decal)?;
        let mut projector = Projector::new(decal, &world_from_local)?;
        self.receivers.as_mut()?.offer(&self.regions.get(entity.id)?, &mut projector);
        if projector.is_full {
            self.warnings.insert(entity.id, over_the_limit(entity));
        }
        if projector.geometry.indices.is_empty() {
            return None;
        }
        Some(Look::of(Figure::of_pieces(vec![(surface, projector.geometry)], Affine3A::IDENTITY)))
    }

    /// Keeps those of `ids` that were not marked yet.
    fn mark_outdated(&mut self, mut ids: Vec<RecordId>) -> Vec<RecordId> {
        ids.retain(|id| self.built.get_mut(id).is_some_and(|built| std::mem::take(&mut built.is_current)));
        ids
    }

    /// Notes which of `ids` have `NoDecals`. Returns those for which that has changed.
    fn update_shields(&mut self, document: &Document, ids: &[RecordId]) -> Vec<RecordId> {
        let has_changed = |id: &RecordId| {
            let is_shield = document.record(*id).is_some_and(Record::has::<NoDecals>);
            if is_shield { self.shields.insert(*id) } else { self.shields.remove(id) }
        };
        ids.iter().copied().filter(has_changed).collect()
    }

    fn is_shielded(&self, level: &LevelContext, id: RecordId) -> bool {
        !self.shields.is_empty() && level.hierarchy.lineage(id).any(|above| self.shields.contains(&above))
    }
}

impl Observer for DecalSystem {
    fn wanted(&mut self, level: &LevelContext, stale: &[RecordId]) -> Vec<RecordId> {
        if self.receivers.is_some() {
            let changed = self.update_shields(level.document, stale);
            return [stale, &level.hierarchy.with_descendants(&changed)].concat();
        }
        if !stale.iter().any(|id| level.document.record(*id).is_some_and(Record::has::<Decal>)) {
            return Vec::new();
        }
        self.receivers = Some(Receivers::default());
        let all = Vec::from_iter(level.document.ids());
        self.update_shields(level.document, &all);
        all
    }

    fn observe(&mut self, level: &LevelContext, id: RecordId, meshes: &Meshes) -> Vec<RecordId> {
        let receiver = match meshes.get(Use::DECALS) {
            Some(look) if !(level.is_left_out)(id) && !self.is_shielded(level, id) => {
                Some(Receiver { look, world_from_local: level.hierarchy.world_from_local(id) })
            }
            _ => None,
        };
        let Some(receivers) = &mut self.receivers else { return Vec::new() };
        let changed = receivers.set(id, receiver);
        let near = changed.iter().flatten().flat_map(|region| self.regions.touching(region)).collect();
        self.mark_outdated(near)
    }
}

impl GeometrySystem for DecalSystem {
    fn reads(&self) -> &'static [&'static str] {
        &[Decal::NAME]
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self)
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        let Some(decal) = entity.component::<Decal>() else { return self.forget(entity.id) };
        let world_from_local = entity.world_from_local();
        let look = match self.built.get(&entity.id) {
            Some(last) if last.is_current && last.decal == decal && last.world_from_local == world_from_local => {
                last.look.clone()
            }
            _ => self.project(entity, &decal),
        };
        if let Some(look) = &look {
            meshes.add(Use::DRAWING, look.clone());
        }
        self.built.insert(entity.id, Built { decal, world_from_local, look, is_current: true });
    }

    fn forget(&mut self, id: RecordId) {
        if self.built.remove(&id).is_some() {
            self.regions.set(id, None);
            self.materials.take_off(id);
            self.warnings.remove(&id);
        }
    }

    fn users_of(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let users = self.materials.reload(arrived, document, assets);
        self.mark_outdated(users)
    }

    fn finish(&mut self) {
        self.materials.drop_unused();
        self.surfaces.drop_unused();
        if let Some(receivers) = &mut self.receivers {
            receivers.drop_unused();
        }
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.materials.problems().chain(self.warnings.values().cloned()).collect()
    }
}
