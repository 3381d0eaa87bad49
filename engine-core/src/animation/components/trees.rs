//! The nodes of a state's tree that play clips and mix poses.

use glam::Vec2;

use super::masks::Mask;
use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::{Component, RecordId};

/// Plays one animation clip.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "film-strip")]
pub struct Clip {
    /// From the character's file, or from any whose joints have the same names.
    #[reflect(asset = Clip)]
    pub clip: AssetRef,
    /// How fast it plays. At 1, it is as it was made.
    #[reflect(range = 0.0.., step = 0.01, unit = "×")]
    pub speed: f32,
    /// Starts over at its end. Otherwise it holds its last frame.
    pub loops: bool,
    /// Keeps in step with the loops it is blended with. Switch it off for an idle.
    #[reflect(label = "In phase")]
    pub synced: bool,
}

/// Blends clips that are laid out along one or two axes, by how near each is to a point that parameters move.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "polygon")]
pub struct Blendspace {
    /// How the samples are laid out and blended.
    pub kind: SpaceKind,
    /// The horizontal axis.
    #[reflect(label = "Across")]
    pub x: Axis,
    /// The vertical axis. A 1D blendspace does not use it.
    #[reflect(label = "Up")]
    pub y: Axis,
}

/// How a blendspace's samples are laid out and blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum SpaceKind {
    /// Along one axis.
    #[reflect(label = "1D")]
    Line,
    /// Blends the three samples around the point.
    #[default]
    #[reflect(label = "2D, triangulated")]
    Triangulated,
    /// Blends by direction and speed from the origin, for moving in any direction.
    #[reflect(label = "2D, polar")]
    Polar,
}

/// One axis of a blendspace.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Axis {
    /// The axis's label. Without one, its parameter's name.
    pub name: String,
    /// Moves the point along this axis.
    #[reflect(record = "Parameter")]
    pub parameter: RecordId,
    /// The low end of the axis.
    #[reflect(step = 0.05)]
    pub min: f32,
    /// The high end of the axis.
    #[reflect(step = 0.05)]
    pub max: f32,
    /// Dragged samples land on multiples of this.
    #[reflect(range = 0.0.., step = 0.01)]
    pub snap: f32,
    /// How long the point takes to go two thirds of the way to the parameter's value.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub smoothing: f32,
}

/// Where a clip lies in its blendspace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "crosshair-simple")]
pub struct Sample {
    /// The values of the axes at which this clip plays alone.
    #[reflect(step = 0.02)]
    pub at: Vec2,
}

/// Declares a node that mixes two poses. Its own fields follow those that all such nodes have.
macro_rules! mixer {
    ($(#[$($attribute:tt)*])* $name:ident { $($own_fields:tt)* }) => {
        $(#[$($attribute)*])*
        #[derive(Clone, Debug, PartialEq, Reflect)]
        pub struct $name {
            /// The node that plays alone at weight 0.
            #[reflect(hidden)]
            pub base: RecordId,
            /// The node that the weight brings in.
            #[reflect(hidden)]
            pub other: RecordId,
            /// How much of the other pose shows.
            #[reflect(range = 0.0..=1.0)]
            pub weight: f32,
            /// Multiplies the weight.
            #[reflect(record = "Parameter", label = "Weight by")]
            pub parameter: RecordId,
            $($own_fields)*
        }
    };
}

mixer! {
    /// Goes from one pose to another.
    Blend {}
}

mixer! {
    /// Adds how a pose differs from its first frame.
    Additive {}
}

mixer! {
    /// Plays another pose on some of the joints.
    MaskedBlend {
        /// The joints that the other pose plays on.
        pub mask: Mask,
    }
}

mixer! {
    /// Aims a pose by a blendspace of poses. Turns are added in the model's space, so a leaning body still aims true.
    /// Without a base, it aims the pose of the layers before.
    AimOffset {
        /// The pose that aims straight ahead. Without one, the blendspace's pose where both axes are zero.
        #[reflect(asset = Clip)]
        pub centre: AssetRef,
        /// The joints that it turns. With none chosen, it turns all.
        pub mask: Mask,
    }
}

/// Plays another node faster or slower.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "gauge")]
pub struct Speed {
    /// The node whose speed it changes.
    #[reflect(hidden)]
    pub base: RecordId,
    /// Multiplies the speed of all the clips that feed it.
    #[reflect(range = 0.0.., step = 0.01, unit = "×")]
    pub speed: f32,
    /// Multiplies the speed.
    #[reflect(record = "Parameter", label = "Speed by")]
    pub parameter: RecordId,
}

crate::reflect::defaults! {
    Clip { speed: 1.0, loops: true, synced: true; clip }
    Axis { min: -1.0, max: 1.0, snap: 0.25; name, parameter, smoothing }
    Blend { weight: 1.0; base, other, parameter }
    Additive { weight: 1.0; base, other, parameter }
    MaskedBlend { weight: 1.0; base, other, parameter, mask }
    AimOffset { weight: 1.0; base, other, parameter, centre, mask }
    Speed { speed: 1.0; base, parameter }
}

crate::document::components!(Clip Blendspace Sample Blend Additive MaskedBlend AimOffset Speed);
