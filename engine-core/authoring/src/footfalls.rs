//! Finds when a clip's feet come down.

use engine_core::animation::components::Cue;
use engine_core::model::{Clip, Model};

const SAMPLES: usize = 120;
/// A foot is down when it is within this share of its lift from its lowest.
const DOWN: f32 = 0.15;

/// A cue named "left" or "right" for each footfall of a looping clip, going by the joints that are named for feet.
pub fn footfalls(model: &Model, clip: &Clip) -> Vec<Cue> {
    let is_foot = |node: &usize| {
        let name = model.nodes[*node].name.to_lowercase();
        ["foot", "ankle"].iter().any(|word| name.contains(word))
            && !["ik", "control", "ctrl", "roll", "end"].iter().any(|word| name.contains(word))
    };
    let (rest, time) =
        (model.model_from_nodes(&model.rest_pose()), |sample: usize| clip.duration * sample as f32 / SAMPLES as f32);
    let posed = |sample: usize| {
        let mut pose = model.rest_pose();
        clip.apply(time(sample), &mut pose);
        model.model_from_nodes(&pose)
    };
    let (poses, mut cues): (Vec<_>, _) = ((0..SAMPLES).map(posed).collect(), Vec::new());
    for foot in (0..model.nodes.len())
        .filter(is_foot)
        .filter(|foot| model.nodes[*foot].parent.is_none_or(|parent| !is_foot(&parent)))
    {
        let height = |sample: usize| poses[sample % SAMPLES][foot].translation.y;
        let (low, high) =
            (0..SAMPLES).map(height).fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        // From the top of a swing, and counting a landing only after a real lift, so that a wobble is not a step.
        let (top, mut is_up) = ((0..SAMPLES).find(|sample| height(*sample) == high).unwrap_or(0), false);
        for sample in (top..top + SAMPLES).filter(|_| high - low > 0.01) {
            let lift = (height(sample) - low) / (high - low);
            if is_up && lift < DOWN {
                // A glTF character faces +Z, so its left is +X.
                let name = if rest[foot].translation.x > 0.0 { "left" } else { "right" };
                cues.push(Cue { name: name.to_owned(), time: (time(sample % SAMPLES) * 1e3).round() / 1e3 });
            }
            is_up = lift > 0.75 || (is_up && lift >= DOWN);
        }
    }
    cues.sort_by(|a, b| a.time.total_cmp(&b.time));
    cues
}
