//! The nodes of a compiled graph's trees.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;

use super::Amount;
use crate::animation::clips::baked::BakedClip;
use crate::animation::components::Transition;
use crate::animation::modifiers::Modifier;
use crate::animation::space::Space;
use crate::document::RecordId;

/// A node of a blend tree.
#[derive(Debug)]
pub enum Node {
    /// A blendspace. A lone clip is one with a single sample.
    Space {
        id: RecordId,
        space: Space,
        axes: [AxisPlan; 2],
        sources: Range<usize>,
    },
    /// Lays its second input over its first.
    Mix {
        inputs: [Option<usize>; 2],
        weight: Amount,
        mode: MixMode,
    },
    Speed {
        input: Option<usize>,
        speed: Amount,
    },
    /// With no input it changes the layers before. A faulty one has no modifier.
    Modify {
        input: Option<usize>,
        modifier: Option<usize>,
    },
    /// An index into the graph's pickers.
    Pick(usize),
}

#[derive(Debug)]
pub struct ModifierPlan {
    pub id: RecordId,
    pub weight: Amount,
    /// The seconds that its weight takes from 0 to 1.
    pub fade: f32,
    pub curve: Option<usize>,
    /// The nodes whose places it needs, parents first.
    pub reads: Vec<usize>,
    /// The nodes whose places it changes, parents first.
    pub moves: Vec<usize>,
    pub modifier: Modifier,
}

/// A joint under which the ground is looked for.
#[derive(Clone, Copy, Debug)]
pub struct GroundProbe {
    pub node: usize,
    /// How far above and below the character's origin.
    pub reach: f32,
    /// The ray is cast where the joint will be after this many seconds.
    pub lead: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct AxisPlan {
    pub parameter: Option<usize>,
    /// The time constant with which the point follows the parameter, in seconds.
    pub smoothing: f32,
}

#[derive(Debug)]
pub enum MixMode {
    Blend,
    Add,
    Masked(Option<Vec<Vec4>>),
    Aim(AimPlan),
}

#[derive(Debug)]
pub struct AimPlan {
    /// Without one, the centre is the pose of the blendspaces at their origins.
    pub centre: Option<Arc<BakedClip>>,
    pub mask: Option<Vec<Vec4>>,
}

#[derive(Debug)]
pub struct PickerPlan {
    pub id: RecordId,
    pub order: PickOrder,
    /// Whether it picks again when its clip has played through.
    pub continues: bool,
    /// It fades from clip to clip as this transition would.
    pub fading: Transition,
    /// Its choices. There is at least one.
    pub sources: Range<usize>,
}

#[derive(Debug)]
pub enum PickOrder {
    /// At least one weight is above zero.
    Random {
        weights: Vec<f32>,
        repeats: bool,
        seed: u64,
    },
    Sequence {
        wraps: bool,
    },
}
