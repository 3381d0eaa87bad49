//! Components by name and as JSON, for a game that has no Rust types for them.

use serde_json::Value as Json;

use super::{Entity, Game};
use crate::json::{self, Misfit};
use crate::reflect::{Field, Name};

impl Game {
    /// The key under which records hold a component. `None` for a record's plain fields, such as its parent.
    fn component_key(&self, component: &str) -> Option<Name> {
        let format = self.document().format();
        let key = format.key_of(component);
        format.is_component(key).then(|| key.into())
    }

    /// The names of an entity's components, as files have them.
    pub fn component_names(&self, entity: Entity) -> impl Iterator<Item = &str> {
        let format = self.document().format();
        let keys = self.record(entity).into_iter().flat_map(|record| record.iter()).map(|(key, _)| key.as_str());
        keys.filter(|key| format.is_component(key)).map(|key| format.name_in_files(key))
    }

    /// A component with every field, as an export has it.
    pub fn get_json(&self, entity: Entity, component: &str) -> Option<Json> {
        let key = self.component_key(component)?;
        let value = self.record(entity)?.get(&key)?;
        Some(json::component(&key, value, self.document().format(), self.catalog()))
    }

    /// Sets the fields that `fields` has, and adds the component if it is absent. Returns whether the entity is alive.
    ///
    /// If any field does not fit, none is set.
    pub fn set_json(&mut self, entity: Entity, component: &str, fields: &Json) -> Result<bool, Misfit> {
        let Some(key) = self.component_key(component) else {
            return Err(Misfit::new("is not a component").within(component));
        };
        let Some(record) = self.record(entity) else { return Ok(false) };
        let old = record.get(&key);
        let new = match Field::find(self.document().format().record().fields(), &key) {
            Some(known) => json::patch(&known.schema, old.unwrap_or(&known.default), fields, self.catalog()),
            None => json::patch_undeclared(old, fields, self.catalog()),
        };
        let new = new.map_err(|misfit| misfit.within(component))?;
        Ok(self.change(entity, |record| record.with(&key, Some(new))))
    }

    /// Removes the component of this name. Returns whether the entity is alive.
    pub fn remove_named(&mut self, entity: Entity, component: &str) -> bool {
        match self.component_key(component) {
            Some(key) => self.change(entity, |record| record.with(&key, None)),
            None => self.is_alive(entity),
        }
    }
}
