//! Finds when a clip's feet come down.

use engine_core::animation::components::Cue;
use engine_core::model::{Clip, Model};

const SAMPLES: usize = 120;
/// A foot is down when it is within this share of its lift from its lowest.
const DOWN: f32 = 0.15;
/// It is up once it has risen by this share.
const UP: f32 = 0.75;
/// A foot that moves less than this, in metres, takes no steps.
const MIN_LIFT: f32 = 0.01;

/// A cue named "left" or "right" for each footfall of a looping clip, going by the joints that are named for feet.
pub fn footfalls(model: &Model, clip: &Clip) -> Vec<Cue> {
    let rest = model.model_from_nodes(&model.rest_pose());
    let time = |sample: usize| clip.duration * sample as f32 / SAMPLES as f32;
    let posed = |sample: usize| {
        let mut pose = model.rest_pose();
        clip.apply(time(sample), &mut pose);
        model.model_from_nodes(&pose)
    };
    let poses: Vec<_> = (0..SAMPLES).map(posed).collect();
    let mut cues = Vec::new();
    for foot in feet(model) {
        // A glTF character faces +Z, so its left is +X.
        let name = if rest[foot].translation.x > 0.0 { "left" } else { "right" };
        let heights = std::array::from_fn(|sample| poses[sample][foot].translation.y);
        for sample in landings(&heights) {
            cues.push(Cue { name: name.to_owned(), time: (time(sample) * 1e3).round() / 1e3 });
        }
    }
    cues.sort_by(|a, b| a.time.total_cmp(&b.time));
    cues
}

/// The topmost node of each foot.
fn feet(model: &Model) -> impl Iterator<Item = usize> {
    let is_foot = move |node: usize| {
        let name = model.nodes[node].name.to_lowercase();
        ["foot", "ankle"].iter().any(|word| name.contains(word))
            && !["ik", "control", "ctrl", "roll", "end"].iter().any(|word| name.contains(word))
    };
    (0..model.nodes.len()).filter(move |node| is_foot(*node) && !model.nodes[*node].parent.is_some_and(is_foot))
}

/// The samples at which a foot comes down. A landing counts only after a real lift, so that a wobble is not a step.
fn landings(heights: &[f32; SAMPLES]) -> Vec<usize> {
    let low = heights.iter().copied().fold(f32::MAX, f32::min);
    let high = heights.iter().copied().fold(f32::MIN, f32::max);
    let mut landings = Vec::new();
    if high - low <= MIN_LIFT {
        return landings;
    }
    let top = heights.iter().position(|height| *height == high).unwrap_or(0);
    let mut is_up = false;
    for sample in (top..SAMPLES).chain(0..top) {
        let lift = (heights[sample] - low) / (high - low);
        if is_up && lift < DOWN {
            landings.push(sample);
        }
        is_up = lift > UP || (is_up && lift >= DOWN);
    }
    landings
}
