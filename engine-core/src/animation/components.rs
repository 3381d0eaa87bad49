//! What a graph's records hold. Their doc comments are the inspector's tooltips.
//!
//! A layer's children are states and transitions, as are a nested machine's. A state's children are the nodes of its
//! tree, and a blendspace's are its samples.

use glam::{Vec2, vec2};
use rustc_hash::FxHashSet;

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::{Component, RecordId};
pub use crate::model::Joint;

/// What the graph animates.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "person")]
pub struct Character {
    #[reflect(asset = Model)]
    pub model: AssetRef,
    /// This joint's travel over the ground is taken out of the pose and handed to the game.
    #[reflect(label = "Root motion")]
    pub root_joint: Joint,
    /// Its turn about the vertical is taken out too.
    #[reflect(label = "With turns")]
    pub root_turns: bool,
}

/// A value that the game sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "sliders-horizontal")]
pub struct Parameter {
    pub kind: ParameterKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum ParameterKind {
    Float {
        initial: f32,
    },
    Int {
        initial: i32,
    },
    Bool {
        initial: bool,
    },
    /// Set for one tick, or until a transition takes it.
    Trigger {
        /// Keeps it set for this long, so that a press just too early still counts.
        #[reflect(range = 0.0.., step = 0.01, unit = "s")]
        buffer: f32,
    },
}

impl Default for ParameterKind {
    fn default() -> Self {
        Self::Float { initial: 0.0 }
    }
}

/// A state machine that plays over the layers before it.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "stack")]
pub struct Layer {
    #[reflect(range = 0.0..=1.0)]
    pub weight: f32,
    /// Multiplies the weight.
    #[reflect(record = "Parameter", label = "Weight by")]
    pub parameter: RecordId,
    /// Adds how its clips differ from their first frame, and does not override.
    pub additive: bool,
    pub mask: Mask,
}

/// Each entry holds for its joint and those below it. Joints with none get 0, unless there are no entries at all.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Mask(pub Vec<JointWeight>);

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct JointWeight {
    pub joint: String,
    #[reflect(range = 0.0..=1.0)]
    pub weight: f32,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "graph")]
pub struct Machine {
    /// Without one, the first state.
    #[reflect(hidden)]
    pub entry: RecordId,
    /// Entered again, it carries on where it was left, and does not start over.
    pub resumes: bool,
    #[reflect(hidden)]
    pub entry_at: Vec2,
    #[reflect(hidden)]
    pub any_at: Vec2,
}

/// Plays a tree, or holds a machine. With neither it lets the layers before show through.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "rectangle")]
pub struct State {
    /// The root of its tree.
    #[reflect(hidden)]
    pub motion: RecordId,
    #[reflect(range = 0.0.., step = 0.01, unit = "×")]
    pub speed: f32,
    #[reflect(hidden)]
    pub output_at: Vec2,
    #[reflect(hidden)]
    pub parameters_at: Vec2,
}

/// Where a state or a node is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Place {
    #[reflect(hidden)]
    pub at: Vec2,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "arrow-right")]
pub struct Transition {
    /// Without one, any state.
    #[reflect(hidden)]
    pub from: RecordId,
    #[reflect(hidden)]
    pub to: RecordId,
    pub conditions: Conditions,
    /// Waits until this share of the state has played. A loop must meet the conditions just as it passes there.
    #[reflect(range = 0.0.., step = 0.01)]
    pub exit_time: Option<f32>,
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub fade: f32,
    pub curve: Curve,
    /// Keeps the two states in step, as from a walk to a run.
    #[reflect(label = "In phase")]
    pub synced: bool,
    /// No other transition can start during its fade.
    pub locked: bool,
    /// From any state, it may also start its target over.
    pub restarts: bool,
}

/// "And" binds more tightly than "or".
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Conditions(pub Vec<Condition>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Condition {
    /// It starts an alternative to the conditions before it.
    pub or: bool,
    #[reflect(record = "Parameter")]
    pub parameter: RecordId,
    pub test: Test,
    pub value: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Test {
    #[default]
    IsSet,
    IsNotSet,
    Above,
    Below,
    AtLeast,
    AtMost,
    Equal,
    NotEqual,
}

impl Test {
    pub fn holds(self, actual: f32, value: f32) -> bool {
        match self {
            Self::IsSet => actual != 0.0,
            Self::IsNotSet => actual == 0.0,
            Self::Above => actual > value,
            Self::Below => actual < value,
            Self::AtLeast => actual >= value,
            Self::AtMost => actual <= value,
            Self::Equal => actual == value,
            Self::NotEqual => actual != value,
        }
    }

    pub fn sign(self) -> &'static str {
        ["is set", "is not set", ">", "<", "≥", "≤", "=", "≠"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Curve {
    #[default]
    Smooth,
    Linear,
    EaseIn,
    EaseOut,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "film-strip")]
pub struct Clip {
    /// From the character's file, or from any whose joints have the same names.
    #[reflect(asset = Clip)]
    pub clip: AssetRef,
    #[reflect(range = 0.0.., step = 0.01, unit = "×")]
    pub speed: f32,
    pub loops: bool,
    /// Keeps in step with the loops it is blended with. Switch it off for an idle.
    #[reflect(label = "In phase")]
    pub synced: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "polygon")]
pub struct Blendspace {
    pub kind: SpaceKind,
    #[reflect(label = "Across")]
    pub x: Axis,
    #[reflect(label = "Up")]
    pub y: Axis,
}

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

#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct Axis {
    /// Without one, its parameter's.
    pub name: String,
    #[reflect(record = "Parameter")]
    pub parameter: RecordId,
    #[reflect(step = 0.05)]
    pub min: f32,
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
    #[reflect(step = 0.02)]
    pub at: Vec2,
}

macro_rules! mixer {
    ($(#[$about:meta])* $name:ident { $($(#[$more:meta])* $field:ident: $type:ty),* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, Reflect)]
        pub struct $name {
            #[reflect(hidden)]
            pub base: RecordId,
            #[reflect(hidden)]
            pub other: RecordId,
            #[reflect(range = 0.0..=1.0)]
            pub weight: f32,
            /// Multiplies the weight.
            #[reflect(record = "Parameter", label = "Weight by")]
            pub parameter: RecordId,
            $($(#[$more])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { base: RecordId::default(), other: RecordId::default(), weight: 1.0, parameter: RecordId::default(), $($field: Default::default(),)* }
            }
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
    MaskedBlend { mask: Mask }
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "gauge")]
pub struct Speed {
    #[reflect(hidden)]
    pub base: RecordId,
    #[reflect(range = 0.0.., step = 0.01, unit = "×")]
    pub speed: f32,
    /// Multiplies the speed.
    #[reflect(record = "Parameter", label = "Speed by")]
    pub parameter: RecordId,
}

/// The events and sync markers of one clip, wherever the graph plays it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "flag")]
pub struct Timeline {
    #[reflect(asset = Clip, hidden)]
    pub clip: AssetRef,
    /// Reported to the game each time the clip passes them.
    pub events: Vec<Cue>,
    /// Clips in phase pass markers of the same name together.
    pub markers: Vec<Cue>,
}

impl Timeline {
    /// Takes in the cues of another timeline of the same clip. A merge by lines can leave a graph with two.
    pub fn absorb(&mut self, other: Self) {
        for (own, others) in [(&mut self.events, other.events), (&mut self.markers, other.markers)] {
            let known: FxHashSet<_> = own.iter().map(|cue| (cue.name.clone(), cue.time.to_bits())).collect();
            own.extend(others.into_iter().filter(|cue| !known.contains(&(cue.name.clone(), cue.time.to_bits()))));
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Cue {
    pub name: String,
    #[reflect(range = 0.0.., step = 0.005, unit = "s")]
    pub time: f32,
}

crate::reflect::defaults! {
    Layer { weight: 1.0; parameter, additive, mask }
    Machine { entry_at: vec2(-220.0, 0.0), any_at: vec2(-220.0, 120.0); entry, resumes }
    State { speed: 1.0, output_at: vec2(300.0, 0.0), parameters_at: vec2(-300.0, 0.0); motion }
    Transition { fade: 0.2; from, to, conditions, exit_time, curve, synced, locked, restarts }
    Clip { speed: 1.0, loops: true, synced: true; clip }
    Axis { min: -1.0, max: 1.0, snap: 0.25; name, parameter, smoothing }
    Speed { speed: 1.0; base, parameter }
}

crate::document::components!(Character Parameter Layer Machine State Place Transition Clip Blendspace Sample Blend Additive MaskedBlend Speed Timeline);
