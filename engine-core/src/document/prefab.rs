//! How a record places another document, and the ids that the placed records get.

use uuid::Uuid;

use super::{Component, Document};
use crate::Reflect;
use crate::id::{AssetRef, RecordId};
use crate::reflect::{Ron, Value};
use crate::text::content_hash;

/// Places another level here. Its entities become this one's children.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "package")]
pub struct Prefab {
    /// The level to place.
    #[reflect(asset = Level)]
    pub level: AssetRef,
    /// Where this instance differs from that level.
    pub overrides: Overrides,
}

/// Where one instance differs from its prefab.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Overrides(pub Vec<Override>);

/// A field that has another value in one instance, or an entity that it leaves out.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Override {
    /// Its id in the prefab. It is text, so that it stays as it is when the instance is copied.
    pub entity: String,
    /// What that was last called, to name it if it is gone.
    pub name: String,
    /// Such as `Light.intensity`, a whole component, `parent` or `order`. Empty for the whole entity.
    pub field: String,
    /// Without one, the component or the entity is taken away.
    pub value: Ron,
}

super::components!(Prefab);

impl Overrides {
    /// Adds each of `changes` in place of those for the same field, or for parts of it.
    #[doc(hidden)]
    pub fn set(&mut self, changes: impl IntoIterator<Item = Override>) {
        for change in changes {
            self.0.retain(|old| old.entity != change.entity || !old.lies_in(&change.field));
            self.0.push(change);
        }
        self.sort();
    }

    /// Puts them in the order that they are saved and applied in.
    #[doc(hidden)]
    pub fn sort(&mut self) {
        self.0.sort_by(|a, b| (&a.entity, &a.field).cmp(&(&b.entity, &b.field)));
    }
}

impl Override {
    /// Leaves out the entity that has the id `source` in the prefab, with all below it.
    pub fn removal(source: RecordId, name: &str) -> Self {
        Self { entity: source.to_string(), name: name.to_owned(), ..Self::default() }
    }

    /// Whether it leaves its entity out.
    pub fn is_removal(&self) -> bool {
        self.field.is_empty() && self.value.0.is_empty()
    }

    /// Whether it gives its entity another parent.
    pub fn is_move(&self) -> bool {
        self.field == "parent"
    }

    /// Whether it gives its entity another place among its siblings.
    pub fn is_reordering(&self) -> bool {
        self.field == "order"
    }

    /// Whether it is a move, or means something only under the parent that its entity has.
    pub fn is_placing(&self) -> bool {
        self.is_move() || self.is_reordering() || self.lies_in("Transform")
    }

    /// For a move, the new parent. `None` is the top of the level.
    pub fn new_parent(&self) -> Option<RecordId> {
        self.value.0.trim_matches('"').parse::<RecordId>().ok()?.some()
    }

    /// The id that its entity has in `instance`.
    pub fn target(&self, instance: RecordId) -> Option<RecordId> {
        Some(self.entity.parse::<RecordId>().ok()?.within(instance))
    }

    /// With the ids in its value exchanged, where `new` gives another.
    #[doc(hidden)]
    #[must_use]
    pub fn with_ids(&self, new: impl Fn(RecordId) -> Option<RecordId>) -> Self {
        let value = Value::Raw(self.value.0.clone()).with_ids(&|id| Some(new(RecordId(id))?.0));
        Self { value: Ron::from_value(&value).unwrap_or_default(), ..self.clone() }
    }

    /// Whether its value holds an id that passes `test`.
    #[doc(hidden)]
    pub fn refers_to(&self, test: impl Fn(RecordId) -> bool) -> bool {
        self.with_ids(|id| test(id).then_some(RecordId(Uuid::max()))).value != self.value
    }

    /// Whether it is about `field` or a part of that.
    pub fn lies_in(&self, field: &str) -> bool {
        self.field.strip_prefix(field).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

impl Document {
    /// The instances that supply an entity, from the innermost to the one that is the document's own.
    pub fn suppliers(&self, id: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(id), |id| self.record(*id)?.instance()).skip(1)
    }
}

/// The id of an entity in an instance has two halves: a hash of the instance's id, and one of its id in the prefab. So a
/// reference to it can follow a copy of the instance with no need to load the prefab.
impl RecordId {
    /// What this id adds to the id of an entity in an instance.
    #[doc(hidden)]
    pub fn half(self) -> u64 {
        content_hash(self.0.as_bytes())
    }

    /// The id that an entity of a prefab has in `instance`.
    #[must_use]
    pub fn within(self, instance: Self) -> Self {
        Self(Uuid::from_u64_pair(instance.half(), self.half()))
    }

    /// For the id of an entity in an instance: the [`Self::half`] of that instance, and that of its id in the prefab.
    #[doc(hidden)]
    pub fn halves(self) -> (u64, u64) {
        self.0.as_u64_pair()
    }

    /// The same entity of another instance.
    #[doc(hidden)]
    #[must_use]
    pub fn moved_to(self, instance: Self) -> Self {
        Self(Uuid::from_u64_pair(instance.half(), self.halves().1))
    }
}
