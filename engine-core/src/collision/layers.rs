//! From the names of layers to bit masks.

use physics::Layers;

use crate::model::{Collider, CollisionLayer};

/// A project's collision layers. Each has the bit of its place, and "Default" is always the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerNames(Vec<String>);

impl Default for LayerNames {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl LayerNames {
    /// Those of a character with no collider, and of navigation: in "Default", and meeting every layer.
    pub const WALKER: Layers = Layers { member_of: 1, collides_with: u32::MAX };

    /// From the project's `collision_layers`. Blank and repeated names are left out, as are those past the limit.
    pub fn new(listed: &[String]) -> Self {
        Self(Self::kept_of(listed).map(str::to_owned).collect())
    }

    fn kept_of(listed: &[String]) -> impl Iterator<Item = &str> {
        let is_new =
            |(index, name): &(usize, &String)| *name != CollisionLayer::DEFAULT && !listed[..*index].contains(name);
        let own = listed.iter().enumerate().filter(|(_, name)| !name.is_empty()).filter(is_new);
        std::iter::once(CollisionLayer::DEFAULT).chain(own.map(|(_, name)| name.as_str())).take(CollisionLayer::MAX)
    }

    /// Whether it is what [`Self::new`] would give. It allocates nothing.
    pub(crate) fn is_from(&self, listed: &[String]) -> bool {
        self.0.iter().eq(Self::kept_of(listed))
    }

    /// By their bits.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// The names of the layers in a mask.
    pub fn names_in(&self, mask: u32) -> impl Iterator<Item = &str> {
        self.0.iter().enumerate().filter(move |(bit, _)| mask >> bit & 1 == 1).map(|(_, name)| name.as_str())
    }

    /// `None` if the project has no such layer.
    pub fn mask_of(&self, layer: &CollisionLayer) -> Option<u32> {
        self.0.iter().position(|name| name == layer.name()).map(|bit| 1 << bit)
    }

    /// A collider in a layer that the project lacks is in "Default".
    pub fn of(&self, collider: &Collider) -> Layers {
        let ignored = collider.ignores.iter().filter_map(|layer| self.mask_of(layer)).fold(0, |all, mask| all | mask);
        Layers { member_of: self.mask_of(&collider.layer).unwrap_or(1), collides_with: !ignored }
    }
}
