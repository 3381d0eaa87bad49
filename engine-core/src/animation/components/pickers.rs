//! Nodes that play one of several clips. Each clip is a child record with a [`PickerClip`] and a `Clip`.

use crate::Reflect;
use crate::document::Component;

/// Plays one of its clips, picked by chance each time its state is entered.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "shuffle")]
pub struct RandomPicker {
    /// Also picks again each time its clip has played through.
    #[reflect(label = "At each end")]
    pub continues: bool,
    /// How long one clip takes to give way to the next, when it picks at an end.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub fade: f32,
    /// The same clip may come twice in a row.
    pub repeats: bool,
    /// Another number gives other picks. Each character also has a seed of its own.
    pub seed: u32,
}

/// Plays its clips in order: the next one each time its state is entered, or all of them one after another.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "list-numbers")]
pub struct SequencePicker {
    /// Plays them all from the first, each as the one before ends. For exit times they count as one clip.
    #[reflect(label = "One after another")]
    pub continues: bool,
    /// How long one clip takes to give way to the next, when they play one after another.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub fade: f32,
    /// After the last clip comes the first again. Otherwise it stays with the last.
    #[reflect(label = "Starts over")]
    pub wraps: bool,
}

/// One of a picker's clips.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "dice-five")]
pub struct PickerClip {
    /// How likely a random picker is to take it, compared with the others. At zero it is never taken.
    #[reflect(range = 0.0.., step = 0.05)]
    pub weight: f32,
}

crate::reflect::defaults! {
    RandomPicker { fade: 0.2; continues, repeats, seed }
    SequencePicker { fade: 0.2, wraps: true; continues }
    PickerClip { weight: 1.0; }
}

crate::document::components!(RandomPicker SequencePicker PickerClip);
