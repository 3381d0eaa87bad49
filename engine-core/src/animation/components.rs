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
    /// The rigged model whose joints the graph moves.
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
    /// What sort of value it holds.
    pub kind: ParameterKind,
}

/// What sort of value a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum ParameterKind {
    /// Any number, such as a speed.
    Float {
        /// Its value until the game sets it.
        initial: f32,
    },
    /// A whole number, such as which weapon is held.
    Int {
        /// Its value until the game sets it.
        initial: i32,
    },
    /// On or off.
    Bool {
        /// Its value until the game sets it.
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
    /// How strongly it shows over the layers before it.
    #[reflect(range = 0.0..=1.0)]
    pub weight: f32,
    /// Multiplies the weight.
    #[reflect(record = "Parameter", label = "Weight by")]
    pub parameter: RecordId,
    /// Adds how its clips differ from their first frame, and does not override.
    pub additive: bool,
    /// The joints that it plays on. With none chosen, it plays on all.
    pub mask: Mask,
}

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

/// Holds states and the transitions between them. One of its states plays at a time.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "graph")]
pub struct Machine {
    /// The state that it starts in. Without one, the first state.
    #[reflect(hidden)]
    pub entry: RecordId,
    /// Entered again, it carries on where it was left, and does not start over.
    pub resumes: bool,
    /// Where Entry is drawn on the canvas.
    #[reflect(hidden)]
    pub entry_at: Vec2,
    /// Where Any state is drawn on the canvas.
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
    /// Multiplies the speed of all that plays in it.
    #[reflect(range = 0.0.., step = 0.01, unit = "×")]
    pub speed: f32,
    /// Where its tree's output is drawn on the canvas.
    #[reflect(hidden)]
    pub output_at: Vec2,
    /// Where the parameters are drawn on its tree's canvas.
    #[reflect(hidden)]
    pub parameters_at: Vec2,
}

/// Where a state or a node is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Place {
    /// Its position on the canvas.
    #[reflect(hidden)]
    pub at: Vec2,
}

/// Fades from one state to another when its conditions hold.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "arrow-right")]
pub struct Transition {
    /// The state that it leaves. Without one, any state.
    #[reflect(hidden)]
    pub from: RecordId,
    /// The state that it leads to.
    #[reflect(hidden)]
    pub to: RecordId,
    /// What must hold for it to fire. With none, it waits only for its exit time.
    pub conditions: Conditions,
    /// Waits until this share of the state has played. A loop must meet the conditions just as it passes there.
    #[reflect(range = 0.0.., step = 0.01)]
    pub exit_time: Option<f32>,
    /// How long the old state takes to give way to the new one. Zero is a cut.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub fade: f32,
    /// How the new state's weight rises during the fade.
    pub curve: Curve,
    /// Keeps the two states in step, as from a walk to a run.
    #[reflect(label = "In phase")]
    pub synced: bool,
    /// No other transition can start during its fade.
    pub locked: bool,
    /// From any state, it may also start its target over.
    pub restarts: bool,
}

/// A transition's conditions. "And" binds more tightly than "or".
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Conditions(pub Vec<Condition>);

/// A test of one parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Condition {
    /// It starts an alternative to the conditions before it.
    pub or: bool,
    /// The parameter to test.
    #[reflect(record = "Parameter")]
    pub parameter: RecordId,
    /// How the parameter is compared.
    pub test: Test,
    /// What the parameter is compared with.
    pub value: f32,
}

/// How a condition compares its parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Test {
    /// It is on, or is not zero.
    #[default]
    IsSet,
    /// It is off, or is zero.
    IsNotSet,
    /// It is more than the value.
    Above,
    /// It is less than the value.
    Below,
    /// It is the value or more.
    AtLeast,
    /// It is the value or less.
    AtMost,
    /// It is exactly the value.
    Equal,
    /// It is anything but the value.
    NotEqual,
}

impl Test {
    /// Whether a parameter that is `actual` passes, when compared with `value`.
    pub(super) fn holds(self, actual: f32, value: f32) -> bool {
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

    /// How it is written between a parameter and a value.
    #[doc(hidden)]
    pub fn sign(self) -> &'static str {
        match self {
            Self::IsSet => "is set",
            Self::IsNotSet => "is not set",
            Self::Above => ">",
            Self::Below => "<",
            Self::AtLeast => "≥",
            Self::AtMost => "≤",
            Self::Equal => "=",
            Self::NotEqual => "≠",
        }
    }
}

/// How the new state's weight rises during a fade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Curve {
    /// Starts and ends gently.
    #[default]
    Smooth,
    /// Rises at an even pace.
    Linear,
    /// Starts gently, and ends fast.
    EaseIn,
    /// Starts fast, and ends gently.
    EaseOut,
}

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

/// The events and sync markers of one clip, wherever the graph plays it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "flag")]
pub struct Timeline {
    /// The clip that these belong to.
    #[reflect(asset = Clip, hidden)]
    pub clip: AssetRef,
    /// Reported to the game each time the clip passes them.
    pub events: Vec<Cue>,
    /// Clips in phase pass markers of the same name together.
    pub markers: Vec<Cue>,
}

impl Timeline {
    /// Takes in the cues of another timeline of the same clip. A merge by lines can leave a graph with two.
    #[doc(hidden)]
    pub fn absorb(&mut self, other: Self) {
        add_new_cues(&mut self.events, other.events);
        add_new_cues(&mut self.markers, other.markers);
    }
}

fn add_new_cues(cues: &mut Vec<Cue>, others: Vec<Cue>) {
    let key = |cue: &Cue| (cue.name.clone(), cue.time.to_bits());
    let known: FxHashSet<_> = cues.iter().map(key).collect();
    cues.extend(others.into_iter().filter(|cue| !known.contains(&key(cue))));
}

/// A named moment of a clip: an event or a sync marker.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Cue {
    /// What the game hears for an event, or what markers are matched by.
    pub name: String,
    /// From the start of the clip.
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
    Blend { weight: 1.0; base, other, parameter }
    Additive { weight: 1.0; base, other, parameter }
    MaskedBlend { weight: 1.0; base, other, parameter, mask }
    Speed { speed: 1.0; base, parameter }
}

crate::document::components!(Character Parameter Layer Machine State Place Transition);
crate::document::components!(Clip Blendspace Sample Blend Additive MaskedBlend Speed Timeline);
