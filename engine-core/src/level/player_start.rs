//! Where the player begins.

use crate::Reflect;
use crate::document::Component;

/// The player begins with their feet here, and looks along this entity's −Z axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "flag")]
pub struct PlayerStart {}

crate::document::components!(PlayerStart);
