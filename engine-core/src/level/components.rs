//! The built-in components that refer to other assets. Their doc comments are the inspector's tooltips.

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::model::{HiddenMeshes, Joint, MaterialVariant, Model, PartMask, Shape};

/// Shows a model, one mesh of a model, or a built-in shape.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "cube")]
pub struct Mesh {
    /// A whole model or one of its meshes. Without one, the shape is shown.
    #[reflect(asset = Model)]
    pub model: AssetRef,
    /// A built-in shape, one metre across.
    #[reflect(unless = "model")]
    pub shape: Shape,
    /// One of the sets of materials that the model comes with.
    pub variant: MaterialVariant,
    /// A material for each slot. An empty slot shows the model's own.
    #[reflect(asset = Material)]
    pub materials: MaterialSlots,
    /// It is not drawn, as a collider is not, but is still exported.
    pub hidden: bool,
    /// The meshes of a whole model that are left out: not drawn, not hit by rays and not exported.
    #[reflect(label = "Meshes")]
    pub hidden_meshes: HiddenMeshes,
}

impl Mesh {
    /// The parts of its `model` that it leaves out. `None` if it leaves out none.
    pub fn mask(&self, model: &Model) -> Option<PartMask> {
        if self.model.part.is_some() { None } else { self.hidden_meshes.mask(model) }
    }
}

/// A material for each slot of a model. An empty slot shows the model's own.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct MaterialSlots(pub Vec<AssetRef>);

impl MaterialSlots {
    /// Sets one slot, and drops empty slots from the end.
    pub fn set(&mut self, slot: usize, material: AssetRef) {
        self.0.resize(self.0.len().max(slot + 1), AssetRef::default());
        self.0[slot] = material;
        let last_used = self.0.iter().rposition(AssetRef::is_set);
        self.0.truncate(last_used.map_or(0, |last| last + 1));
    }
}

/// Plays an animation graph on this entity's model.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "person-simple-run")]
pub struct Animator {
    /// The state machine that chooses and blends the clips.
    #[reflect(asset = Graph)]
    pub graph: AssetRef,
}

/// Follows a joint of the parent's model, as a sword does a hand. The transform is then relative to that joint.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "hand-grabbing")]
pub struct Attachment {
    /// The joint to follow.
    pub joint: Joint,
}

/// Runs a `.rhai` file while the level is played.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "code")]
pub struct Script {
    /// The file to run.
    #[reflect(asset = Script)]
    pub script: AssetRef,
}

crate::document::components!(Mesh Animator Attachment Script);
