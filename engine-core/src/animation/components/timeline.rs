//! What a graph adds to a clip: events, sync markers and curves.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;

/// The events, sync markers and curves of one clip, wherever the graph plays it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "flag")]
pub struct Timeline {
    /// The clip that these belong to.
    #[reflect(asset = Clip, hidden)]
    pub clip: AssetRef,
    /// Reported to the game each time the clip passes them.
    pub events: Vec<EventCue>,
    /// Clips in phase pass markers of the same name together.
    pub markers: Vec<Cue>,
    /// Numbers that change as the clip plays, for the game to read.
    pub curves: Vec<FloatCurve>,
}

impl Timeline {
    /// Takes in all that another timeline of the same clip has. A merge by lines can leave a graph with two.
    #[doc(hidden)]
    pub fn absorb(&mut self, other: Self) {
        add_new(&mut self.events, other.events, |event| (event.name.clone(), event.time.to_bits()));
        add_new(&mut self.markers, other.markers, |marker| (marker.name.clone(), marker.time.to_bits()));
        let mut places: FxHashMap<String, usize> =
            self.curves.iter().enumerate().map(|(place, curve)| (curve.name.clone(), place)).collect();
        for curve in other.curves {
            match places.get(&curve.name) {
                Some(&place) => add_new(&mut self.curves[place].keys, curve.keys, |key| key.time.to_bits()),
                None => {
                    places.insert(curve.name.clone(), self.curves.len());
                    self.curves.push(curve);
                }
            }
        }
    }
}

fn add_new<T, Identity: Eq + std::hash::Hash>(items: &mut Vec<T>, others: Vec<T>, identity: impl Fn(&T) -> Identity) {
    let known: FxHashSet<_> = items.iter().map(&identity).collect();
    items.extend(others.into_iter().filter(|other| !known.contains(&identity(other))));
}

/// A named moment of a clip, such as a sync marker.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Cue {
    /// What markers are matched by.
    pub name: String,
    /// From the start of the clip.
    #[reflect(range = 0.0.., step = 0.005, unit = "s")]
    pub time: f32,
}

/// A moment or a stretch of a clip that the game is told of.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct EventCue {
    /// What the game hears.
    pub name: String,
    /// From the start of the clip.
    #[reflect(range = 0.0.., step = 0.005, unit = "s")]
    pub time: f32,
    /// With a duration, the game hears of its beginning and of its end. In a loop it may run on over the clip's end.
    #[reflect(range = 0.0.., step = 0.005, unit = "s")]
    pub duration: f32,
    /// Handed to the game with it, such as the name of a sound.
    pub text: String,
    /// Handed to the game with it, such as the damage of a blow.
    pub numbers: Vec<f32>,
}

impl EventCue {
    /// How many numbers a payload can have. The C library has room for just this many.
    pub const MAX_NUMBERS: usize = 16;
}

impl From<Cue> for EventCue {
    fn from(Cue { name, time }: Cue) -> Self {
        Self { name, time, ..Self::default() }
    }
}

/// A number that changes as a clip plays. Before its first key and after its last, it keeps their values.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct FloatCurve {
    /// What the game reads it by. The curves of one name in different clips are blended.
    pub name: String,
    /// The values that it passes through.
    pub keys: Vec<CurveKey>,
}

/// A curve's value at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(one_line)]
pub struct CurveKey {
    /// From the start of the clip.
    #[reflect(range = 0.0.., step = 0.005, unit = "s")]
    pub time: f32,
    /// The curve's value there.
    #[reflect(step = 0.01)]
    pub value: f32,
    /// How the curve goes on to the next key.
    pub interpolation: Interpolation,
}

impl CurveKey {
    /// Whether its time and its value are both numbers. Any other key is left out.
    #[doc(hidden)]
    pub fn is_finite(&self) -> bool {
        self.time.is_finite() && self.value.is_finite()
    }
}

/// How a curve goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Interpolation {
    /// Has no corners, and never overshoots a key.
    #[default]
    Smooth,
    /// In a straight line.
    Linear,
    /// Keeps its value until the next key.
    Step,
}

crate::document::components!(Timeline);
