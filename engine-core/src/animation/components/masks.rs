//! Parts of a body.

use crate::Reflect;

/// Each entry holds for its joint and those below it. Joints with none get 0, unless there are no entries at all.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Mask(pub Vec<JointWeight>);

/// One entry of a mask.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct JointWeight {
    /// The joint's name in the model.
    pub joint: String,
    /// How strongly this joint and those below it are moved.
    #[reflect(range = 0.0..=1.0)]
    pub weight: f32,
}
