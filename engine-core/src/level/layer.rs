//! Named sets of entities, which cut across the hierarchy.

use crate::Reflect;
use crate::document::Component;

/// Puts this entity and all below it in a layer, which the editor hides and locks as one.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "stack")]
pub struct Layer {
    /// Entities that give the same name are in the same layer, also inside prefabs.
    pub name: String,
}

crate::document::components!(Layer);
