//! Finds when a clip's feet come down.

use engine_core::animation::components::Cue;
use engine_core::model::{Clip, Model};
use glam::Vec3;

const SAMPLES_PER_SECOND: f32 = 120.0;
const MIN_SAMPLES: usize = 120;
const MAX_SAMPLES: usize = 20_000;
/// A low foot has landed once its speed over the ground is below this share of its fastest.
const SWINGING: f32 = 0.25;
/// Until then it may rise again to this share of its lift.
const SKIMMING: f32 = 0.3;
/// A foot is down when it is within this share of its lift from its lowest.
const DOWN: f32 = 0.15;
/// It is up once it has risen by this share.
const UP: f32 = 0.75;
/// A foot that moves less than this, in metres, takes no steps.
const MIN_LIFT: f32 = 0.01;

/// A cue named "left" or "right" for each footfall of a looping clip, going by the joints that are named for feet.
pub fn footfalls(model: &Model, clip: &Clip) -> Vec<Cue> {
    let rest = model.model_from_nodes(&model.rest_pose());
    let samples = ((clip.duration * SAMPLES_PER_SECOND) as usize).clamp(MIN_SAMPLES, MAX_SAMPLES);
    let time = |sample: usize| clip.duration * sample as f32 / samples as f32;
    let mut paths: Vec<(usize, Vec<Vec3>)> = feet(model).map(|foot| (foot, Vec::new())).collect();
    let mut pose = model.rest_pose();
    for sample in 0..=samples {
        clip.apply(time(sample), &mut pose);
        let places = model.model_from_nodes(&pose);
        for (foot, path) in &mut paths {
            path.push(places[*foot].translation.into());
        }
    }
    let mut cues = Vec::new();
    for (foot, path) in paths {
        // A glTF character faces +Z, so its left is +X.
        let name = if rest[foot].translation.x > 0.0 { "left" } else { "right" };
        for sample in landings(&path) {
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

/// The samples at which a foot gets low. That counts only after a real lift, so that a wobble is not a step.
fn descents(lifts: &[f32]) -> Vec<usize> {
    let top = (0..lifts.len()).max_by(|a, b| lifts[*a].total_cmp(&lifts[*b])).unwrap_or(0);
    let mut descents = Vec::new();
    let mut is_up = false;
    for sample in (top..lifts.len()).chain(0..top) {
        let lift = lifts[sample];
        if is_up && lift < DOWN {
            descents.push(sample);
        }
        is_up = lift > UP || (is_up && lift >= DOWN);
    }
    descents
}

/// How fast a foot goes over the ground after each sample, as a share of its fastest.
///
/// Under a clip that plays in place the ground moves, as the foot mostly does while it is low.
fn swings(path: &[Vec3], lifts: &[f32]) -> Vec<f32> {
    let moves: Vec<Vec3> = path.windows(2).map(|pair| (pair[1] - pair[0]).with_y(0.0)).collect();
    let median_while_low = |axis: usize| {
        let mut along: Vec<f32> = (0..moves.len()).filter(|at| lifts[*at] < DOWN).map(|at| moves[at][axis]).collect();
        along.sort_by(f32::total_cmp);
        along.get(along.len() / 2).copied().unwrap_or(0.0)
    };
    let ground = Vec3::from_array(std::array::from_fn(median_while_low));
    let fastest = moves.iter().map(|moved| moved.distance(ground)).fold(f32::MIN_POSITIVE, f32::max);
    moves.iter().map(|moved| moved.distance(ground) / fastest).collect()
}

/// The samples at which a foot lands. `path` is its place at each sample, and at the clip's end.
fn landings(path: &[Vec3]) -> Vec<usize> {
    let count = path.len() - 1;
    let low = path.iter().map(|place| place.y).fold(f32::MAX, f32::min);
    let high = path.iter().map(|place| place.y).fold(f32::MIN, f32::max);
    if high - low <= MIN_LIFT {
        return Vec::new();
    }
    let lifts: Vec<f32> = path[..count].iter().map(|place| (place.y - low) / (high - low)).collect();
    let swings = swings(path, &lifts);
    // A foot skims the ground before its heel strikes, so its height alone would put the landing early.
    let landing = |descent: usize| {
        let mut until_lifted = (descent..count).chain(0..descent).take_while(|sample| lifts[*sample] < SKIMMING);
        until_lifted.find(|sample| swings[*sample] < SWINGING).unwrap_or(descent)
    };
    descents(&lifts).into_iter().map(landing).collect()
}
