//! Finds the fingers of a hand, by their names or by how they fan out.

use super::by_names::Named;
use super::map::BoneMap;
use crate::model::rig::skeleton::Skeleton;
use crate::model::rig::{Bone, FoundBy, Side};

const FINGER_WORDS: [&[&str]; 5] =
    [&["thumb"], &["index"], &["middle", "mid"], &["ring"], &["little", "pinky", "pinkie"]];
const PALM_WORDS: &[&str] = &["metacarpal", "carpal", "palm", "meta", "in"];

pub fn add(named: &Named, map: &mut BoneMap, side: Side) {
    let Some(hand) = map.node(Bone::LeftHand.on(side)) else { return };
    let mut fingers = by_names(named, hand, side);
    let mut found_by = FoundBy::Name;
    if fingers.iter().all(Vec::is_empty) {
        fingers = by_shape(named.skeleton, hand);
        found_by = FoundBy::Shape;
    }
    for (number, (bones, joints)) in Bone::fingers(side).into_iter().zip(fingers).enumerate() {
        let skipped = usize::from(number > 0 && starts_in_palm(named.skeleton, hand, &joints));
        for (bone, joint) in bones.into_iter().zip(joints.into_iter().skip(skipped)) {
            map.offer(bone, Some(joint), found_by);
        }
    }
}

fn by_names(named: &Named, hand: usize, side: Side) -> Vec<Vec<usize>> {
    let mut fingers = vec![Vec::new(); FINGER_WORDS.len()];
    let mut plain = Vec::new();
    for &joint in &named.candidates {
        let name = &named.names[joint];
        let is_loose_finger = name.deforms && name.side == Some(side) && !name.has("toe");
        if !is_loose_finger && !named.skeleton.is_below(joint, hand) {
            continue;
        }
        match FINGER_WORDS.iter().position(|words| name.has_any(words)) {
            Some(number) if number == 0 || !name.has_any(PALM_WORDS) => fingers[number].push(joint),
            None if name.words == ["finger"] => plain.push(joint),
            _ => {}
        }
    }
    // Synty's hands have a thumb, an index finger, and one "finger" for the rest.
    if fingers[2].is_empty() && !fingers[1].is_empty() {
        fingers[2] = plain;
    }
    fingers
}

/// The thumb starts nearest to the wrist, and the others follow it in a row.
fn by_shape(skeleton: &Skeleton, hand: usize) -> Vec<Vec<usize>> {
    let mut runs = Vec::new();
    for &child in skeleton.children(hand) {
        match skeleton.children(child) {
            [_] => runs.push(skeleton.longest_path(child)),
            several => runs.extend(several.iter().map(|start| skeleton.longest_path(*start))),
        }
    }
    runs.retain(|run| run.len() >= 2);
    if !(2..=5).contains(&runs.len()) {
        return Vec::new();
    }
    let knuckle = |run: &Vec<usize>| run[usize::from(starts_in_palm(skeleton, hand, run))];
    runs.sort_by(|a, b| skeleton.distance(hand, knuckle(a)).total_cmp(&skeleton.distance(hand, knuckle(b))));
    let thumb = runs[0][1];
    runs[1..].sort_by(|a, b| skeleton.distance(thumb, knuckle(a)).total_cmp(&skeleton.distance(thumb, knuckle(b))));
    runs
}

/// Whether the first of a finger's joints is a metacarpal, which is longer than its way from the wrist.
fn starts_in_palm(skeleton: &Skeleton, hand: usize, joints: &[usize]) -> bool {
    let [first, second, third, _, ..] = joints[..] else { return false };
    let length = skeleton.distance(first, second);
    length > skeleton.distance(hand, first) && length > 1.2 * skeleton.distance(second, third)
}
