//! Transitions and their conditions.

use crate::Reflect;
use crate::document::{Component, RecordId};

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
    /// Plays only the new state, and lets the old pose and its momentum die away over the fade's time.
    #[reflect(label = "Inertialise")]
    pub inertial: bool,
    /// How the new state's weight rises during the fade.
    #[reflect(unless = "inertial")]
    pub curve: Curve,
    /// The new state starts with this share of it played already. One that is in phase takes its place from the old.
    #[reflect(range = 0.0..=1.0, step = 0.01, label = "Start offset", unless = "synced")]
    pub offset: f32,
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
    pub(in crate::animation) fn holds(self, actual: f32, value: f32) -> bool {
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

crate::reflect::defaults! {
    Transition { fade: 0.2; from, to, conditions, exit_time, inertial, curve, offset, synced, locked, restarts }
}

crate::document::components!(Transition);
