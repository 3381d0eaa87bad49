//! Entities that a level has for itself alone.

use crate::Reflect;
use crate::document::Component;

/// Where this level is placed as a prefab, this entity and all below it are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "package")]
pub struct NotInInstances {}

crate::document::components!(NotInInstances);
