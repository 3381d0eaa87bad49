//! Finding, reading and changing entities.

use std::any::TypeId;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::world::LevelSource;
use super::{Entity, Game};
use crate::assets::AssetKind;
use crate::document::{Record, RecordId, opened, value_from_ron, value_to_ron};
use crate::level::{Instances, MAX_ENTITIES, Prefab, Transform};
use crate::reflect::{Field, Name, Schema, Value};
use crate::{Diagnostic, Reflect};

/// `new`, with the fields that only `old` has.
pub(crate) fn overlaid(old: &Value, new: &Value) -> Value {
    let (Value::Struct(old), Value::Struct(own)) = (old, new) else { return new.clone() };
    Value::Struct(old.iter().chain(own.iter()).map(|(name, value)| (name.clone(), value.clone())).collect())
}

impl Game {
    pub(crate) fn handle(&self, id: RecordId) -> Entity {
        Entity { id, epoch: self.world.epoch() }
    }

    pub(super) fn id_of(&self, entity: Entity) -> Option<RecordId> {
        self.record(entity).map(|_| entity.id)
    }

    pub(crate) fn record(&self, entity: Entity) -> Option<&Record> {
        if entity.epoch != self.world.epoch() {
            return None;
        }
        self.world.document.record(entity.id)
    }

    /// False once it has been destroyed, or its level has been left.
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.record(entity).is_some()
    }

    /// By its id, as a component's reference to another entity holds it.
    pub fn entity(&self, id: RecordId) -> Option<Entity> {
        self.world.document.record(id).map(|_| self.handle(id))
    }

    /// In the outliner's order, each parent before its children.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let hierarchy = &self.world.hierarchy;
        let tops: Vec<_> = hierarchy.children(None).collect();
        hierarchy.with_descendants(&tops).into_iter().map(|id| self.handle(id))
    }

    fn in_order(&self, ids: impl Iterator<Item = RecordId>) -> impl Iterator<Item = Entity> {
        self.world.hierarchy.in_tree_order(ids).into_iter().map(|id| self.handle(id))
    }

    /// The first of this name, in the outliner's order.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.in_order(self.world.directory.names().under(name)).next()
    }

    /// Those that have the component of this name, in the outliner's order.
    pub fn having<'a>(&'a self, component: &str) -> impl Iterator<Item = Entity> + use<'a> {
        self.having_key(self.document().format().key_of(component))
    }

    /// `key` is as records hold the component; see [`crate::document::Format::key_of`].
    pub(crate) fn having_key<'a>(&'a self, key: &str) -> impl Iterator<Item = Entity> + use<'a> {
        self.in_order(self.world.directory.components().under(key))
    }

    /// Every `T`, with its entity.
    pub fn all<T: Reflect + 'static>(&self) -> impl Iterator<Item = (Entity, T)> {
        let own = self.schema::<T>();
        let holders = self.having_key(self.document().format().key_of_type(&own));
        holders.filter_map(|entity| Some((entity, self.get(entity)?)))
    }

    /// As the outliner shows it. It may be empty, and need not be unique.
    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.record(entity).map(Record::name)
    }

    /// `None` for an entity at the top of the level.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.world.hierarchy.parent(self.id_of(entity)?).map(|id| self.handle(id))
    }

    /// The entities directly below it, in the outliner's order.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.id_of(entity).into_iter().flat_map(|id| self.world.hierarchy.children(Some(id))).map(|id| self.handle(id))
    }

    /// Whether `entity` is `top` or lies below it.
    pub fn is_within(&self, entity: Entity, top: Entity) -> bool {
        std::iter::successors(Some(entity), |it| self.parent(*it)).any(|it| it == top)
    }

    fn schema<T: Reflect + 'static>(&self) -> Arc<Schema> {
        self.schemas.borrow_mut().entry(TypeId::of::<T>()).or_insert_with(|| T::schema().into()).clone()
    }

    /// The component that is named as `T` is. Fields that the level leaves out have the defaults the editor showed.
    pub fn get<T: Reflect + 'static>(&self, entity: Entity) -> Option<T> {
        let own = self.schema::<T>();
        let format = self.document().format();
        let key = format.key_of_type(&own);
        let value = self.record(entity)?.get(key)?;
        let declared = Field::find(format.record().fields(), key);
        match (value, declared) {
            (Value::Raw(text), _) => T::from_value(&value_from_ron(text, &own)?),
            (value, Some(declared)) => T::from_value(&declared.schema.filled(value)),
            (value, None) => T::from_value(value),
        }
    }

    /// Adds or replaces a component. Fields that `T` does not have are kept.
    pub fn set<T: Reflect + 'static>(&mut self, entity: Entity, component: &T) -> bool {
        let own = self.schema::<T>();
        let key = Name::new(self.document().format().key_of_type(&own));
        let old = self.record(entity).and_then(|record| record.get(&key));
        let new = own.filled(&component.to_value());
        let value = match old {
            // What nothing declares stays as text, which any struct can read.
            Some(old @ Value::Raw(_)) => Value::Raw(value_to_ron(&overlaid(&opened(old), &new), Some(&own)).into()),
            Some(old) => overlaid(old, &new),
            None => new,
        };
        self.change(entity, |record| record.with(&key, Some(value)))
    }

    /// Removes the component that is named as `T` is. Returns whether the entity is alive.
    pub fn remove<T: Reflect + 'static>(&mut self, entity: Entity) -> bool {
        let own = self.schema::<T>();
        let key = Name::new(self.document().format().key_of_type(&own));
        self.change(entity, |record| record.with(&key, None))
    }

    /// Replaces an entity's record. Returns whether it is alive.
    #[doc(hidden)]
    pub fn change(&mut self, entity: Entity, change: impl FnOnce(&Record) -> Record) -> bool {
        let Some(old) = self.record(entity) else { return false };
        let new = change(old);
        if *old != new {
            self.world.document.replace(entity.id, Some(new));
            self.refresh(vec![entity.id]);
        }
        true
    }

    /// An entity's transform, with those of all above it applied.
    pub fn world_from_local(&self, entity: Entity) -> Option<Affine3A> {
        Some(self.world.hierarchy.world_from_local(self.id_of(entity)?))
    }

    /// Where an entity's origin is in the world.
    pub fn position(&self, entity: Entity) -> Option<Vec3> {
        Some(self.world_from_local(entity)?.translation.into())
    }

    /// As [`Self::set`], but quicker. It allocates nothing for an entity whose meshes can move as they are.
    pub fn set_transform(&mut self, entity: Entity, transform: Transform) -> bool {
        self.edit_transform(entity, |_| transform)
    }

    fn edit_transform(&mut self, entity: Entity, edit: impl FnOnce(Transform) -> Transform) -> bool {
        let Some(record) = self.record(entity) else { return false };
        let transform = edit(record.component().unwrap_or_default());
        self.world.place(entity.id, transform);
        self.world.show_moves(Vec::new(), &mut self.assets);
        true
    }

    /// Moves an entity to a point in the world. One that is not finite is refused.
    pub fn set_position(&mut self, entity: Entity, world: Vec3) -> bool {
        let local = self.world.hierarchy.world_from_parent(entity.id).inverse().transform_point3(world);
        local.is_finite() && self.edit_transform(entity, |old| Transform { position: local, ..old })
    }

    /// Places an entity in the world, as nearly as a transform can: that holds no shear.
    pub fn set_world_from_local(&mut self, entity: Entity, world_from_local: Affine3A) -> bool {
        let local = self.world.hierarchy.world_from_parent(entity.id).inverse() * world_from_local;
        local.is_finite() && self.edit_transform(entity, |old| old.fitted_to(&local))
    }

    /// Gives an entity another parent, or none. It stays where it is in the world.
    ///
    /// A parent that is gone, or would make a cycle, is refused.
    pub fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> bool {
        let is_allowed = parent.is_none_or(|parent| self.is_alive(parent) && !self.is_within(parent, entity));
        if !is_allowed {
            return false;
        }
        let Some(place) = self.world_from_local(entity) else { return false };
        if self.parent(entity) != parent {
            self.change(entity, |record| record.with_place(parent.map(Entity::id), record.order()));
            self.set_world_from_local(entity, place);
        }
        true
    }

    /// An entity with nothing but a transform, at the top of the level and after its own.
    pub fn spawn(&mut self, name: &str, transform: Transform) -> Entity {
        let id = RecordId::random();
        let record =
            Record::default().with_name(name).with_place(None, crate::scene::SPAWNED_ORDER).with_component(&transform);
        self.world.document.replace(id, Some(record));
        self.refresh(vec![id]);
        self.handle(id)
    }

    /// An instance of the level at a path from the project's root. Its file stays loaded until the level is left.
    pub fn spawn_prefab(&mut self, path: impl AsRef<Path>, transform: Transform) -> Result<Entity, Diagnostic> {
        let LevelSource { asset, level } = self.level_at(path.as_ref())?;
        if self.world.document.len() + level.document.len() >= MAX_ENTITIES {
            let cause = format!("with one more of it the level would pass the limit of {MAX_ENTITIES} entities");
            return Err(Diagnostic::error(path, cause));
        }
        let entity = self.spawn(AssetKind::title(&path.as_ref().to_string_lossy()), transform);
        self.set(entity, &Prefab { level: asset.id().into(), ..Prefab::default() });
        // Filled in once, so that what the game then does to its entities stays.
        let mut instances = Instances::default();
        instances.update(&mut self.world.document, [entity.id]);
        let supplied = instances.set_prefab(&mut self.world.document, asset.id(), Some(level));
        self.world.prefabs.insert(asset.id(), asset);
        self.refresh(supplied);
        Ok(entity)
    }

    /// Removes an entity, with all that is below it.
    pub fn destroy(&mut self, entity: Entity) -> bool {
        let all = self.world.hierarchy.with_descendants(self.id_of(entity).as_slice());
        for id in &all {
            self.world.document.replace(*id, None);
        }
        let was_alive = !all.is_empty();
        self.refresh(all);
        was_alive
    }
}
