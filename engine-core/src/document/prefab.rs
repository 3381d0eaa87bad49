//! How a record places another document, and the ids that the placed records get.

use uuid::Uuid;

use super::Component;
use crate::Reflect;
use crate::id::{AssetRef, RecordId};
use crate::reflect::Ron;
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

/// A field that has another value in one instance.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Override {
    /// Its id in the prefab. It is text, so that it stays as it is when the instance is copied.
    pub entity: String,
    /// What that was last called, to name it if it is gone.
    pub name: String,
    /// Such as `Light.intensity`, or a whole component.
    pub field: String,
    /// Without one, the component is taken away.
    pub value: Ron,
}

super::components!(Prefab);

impl Override {
    /// Whether it is about `field` or a part of that.
    pub fn lies_in(&self, field: &str) -> bool {
        self.field.strip_prefix(field).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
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
