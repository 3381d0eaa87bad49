//! The import settings that change a clip.

use glam::Vec3;

use crate::Reflect;
use crate::model::{Joint, ModelSettings};

/// A clip of the same model, by name.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct ClipName(pub String);

/// Changes to a clip that leave its file alone. They are made in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct ClipEdit {
    /// A clip of the file, a cut, or what an earlier edit has made.
    pub clip: ClipName,
    /// The name of a new clip for the result. Left empty, the clip itself is changed.
    #[reflect(label = "Save as", placeholder = "The clip itself")]
    pub name: String,
    /// Exchanges left and right, in joints and in morphs.
    pub mirror: bool,
    /// Moves and turns the clip so that it starts over the origin and faces forward, as few captures do.
    #[reflect(label = "At the origin")]
    pub start_at_origin: bool,
    /// Spreads the difference between the last pose and the first over the whole clip. Its travel is kept.
    pub close_loop: bool,
    /// Takes its travel over the ground out, or gives it some.
    pub root_motion: RootMotionEdit,
    /// Makes it a difference from a pose, for additive nodes and layers.
    pub additive: AdditiveBase,
}

impl ClipEdit {
    /// An edit of `clip` itself, which changes nothing yet.
    pub fn of(clip: &str) -> Self {
        Self { clip: ClipName(clip.to_owned()), ..Self::default() }
    }

    /// The name of the clip that it makes or changes.
    pub fn result(&self) -> &str {
        if self.name.is_empty() { &self.clip.0 } else { &self.name }
    }
}

impl ModelSettings {
    /// The last edit that makes or changes the clip of this name, or else one that changes nothing.
    pub fn edit_of(&self, clip: &str) -> ClipEdit {
        self.clip_edits.iter().rfind(|edit| edit.result() == clip).cloned().unwrap_or_else(|| ClipEdit::of(clip))
    }

    /// Changes what [`Self::edit_of`] gives. Copies of the clip follow, and an edit that is left doing nothing goes.
    pub fn change_edit(&mut self, clip: &str, change: impl FnOnce(&mut ClipEdit)) {
        let mut edit = self.edit_of(clip);
        change(&mut edit);
        let edits = &mut self.clip_edits;
        let known = edits.iter().rposition(|edit| edit.result() == clip);
        let first_copy = edits.iter().position(|edit| edit.clip.0 == clip);
        let place = known.or(first_copy).unwrap_or(edits.len());
        if known.is_some() {
            edits.remove(place);
        }
        if edit != ClipEdit::of(clip) {
            edits.insert(place, edit);
        }
    }

    /// The clip that an edit makes this one from, if it is not in the file or a cut.
    pub fn original_of(&self, clip: &str) -> Option<&str> {
        let copying = self.clip_edits.iter().find(|edit| edit.name == clip && edit.clip.0 != clip)?;
        Some(&copying.clip.0)
    }
}

/// What is done to a clip's travel over the ground.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub enum RootMotionEdit {
    /// As the file has it.
    #[default]
    Keep,
    /// Takes it out. The hips keep their sway and their height.
    InPlace {
        /// Takes out its turn about the vertical too.
        #[reflect(default = true)]
        turn: bool,
    },
    /// Adds a steady movement.
    Add {
        /// In the character's own axes, which turn with it. Most characters face +Z.
        #[reflect(default = Vec3::Z, step = 0.01, unit = "m/s")]
        velocity: Vec3,
        /// To its left, or below zero to its right.
        #[reflect(step = 1.0, unit = "°/s")]
        turn_rate: f32,
        /// The joint that gets it. With none, that is the top of the skeleton.
        joint: Joint,
    },
    /// Adds the movement that stops its planted feet from sliding.
    FromFeet {
        /// One speed throughout, as suits a cycle. Otherwise it follows the feet from frame to frame.
        #[reflect(default = true)]
        steady: bool,
        /// Turns too, as the planted feet do.
        turn: bool,
        /// The joint that gets it. With none, that is the top of the skeleton.
        joint: Joint,
    },
    /// Makes a joint above the hips follow them over the ground. The body moves just as it did.
    HipsToRoot {
        /// It follows their turn too.
        #[reflect(default = true)]
        turn: bool,
        /// The joint that follows. With none, that is the top of the skeleton.
        joint: Joint,
    },
}

/// The pose that an additive clip is a difference from.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub enum AdditiveBase {
    /// It stays an ordinary clip.
    #[default]
    Off,
    /// Its own first frame.
    FirstFrame,
    /// One of its own frames.
    Frame {
        /// From its start.
        #[reflect(range = 0.0.., step = 0.01, unit = "s")]
        time: f32,
    },
    /// The model's pose with no clip.
    RestPose,
    /// A frame of another clip, such as the idle that this one was made on.
    OtherClip {
        /// As the edits before this one have left it.
        #[reflect(label = "Base clip")]
        clip: ClipName,
        /// From that clip's start.
        #[reflect(range = 0.0.., step = 0.01, unit = "s")]
        time: f32,
    },
}
