//! A clip as whole poses at the times of its keys, so that sampling is one search and one pass over two frames.

use glam::{Affine3A, Quat, Vec3, Vec4, vec3};
use serde::{Deserialize, Serialize};

use super::heading::headings;
use super::lanes::Layout;
use crate::geometry::decompose;
use crate::model::{Clip, Model};

/// Above this many rows, which is 64 MiB, frames are left out evenly.
const MAX_ROWS: usize = 1 << 22;

/// A move over the ground, in the character's own axes as they were before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RootMotion {
    pub translation: Vec3,
    /// Radians about Y.
    pub turn: f32,
}

impl RootMotion {
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self {
            translation: self.translation + Quat::from_rotation_y(self.turn) * next.translation,
            turn: self.turn + next.turn,
        }
    }

    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.turn), self.translation)
    }

    fn until(self, later: Self) -> Self {
        Self {
            translation: Quat::from_rotation_y(-self.turn) * (later.translation - self.translation),
            turn: later.turn - self.turn,
        }
    }

    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        Self { translation: self.translation + other.translation * weight, turn: self.turn + other.turn * weight }
    }
}

#[derive(Debug)]
pub struct Baked {
    pub duration: f64,
    times: Vec<f32>,
    frames: Vec<Vec4>,
    /// How far the root has come at each frame; empty without root motion.
    travel: Vec<RootMotion>,
}

impl Baked {
    /// `root` is the joint that gives root motion, and whether its turns count.
    pub fn new(clip: &Clip, model: &Model, layout: &Layout, root: Option<(usize, bool)>) -> Self {
        let (mut times, mut frames, mut travel) = (clip.frame_times(), Vec::new(), Vec::<RootMotion>::new());
        if times.len() * layout.rows > MAX_ROWS {
            let count = (MAX_ROWS / layout.rows).max(2);
            times = (0..count).map(|frame| clip.duration * frame as f32 / (count - 1) as f32).collect();
        }
        let pose_at = |time: f32| {
            let mut pose = model.rest_pose();
            clip.apply(time, &mut pose);
            pose
        };
        let turns = match root {
            Some((root, true)) => {
                let facing = |time: &f32| decompose(&model.model_from_nodes(&pose_at(*time))[root], Vec3::ONE).1;
                let from_first = facing(&times[0]).inverse();
                headings(&times.iter().map(|time| facing(time) * from_first).collect::<Vec<_>>())
            }
            _ => vec![0.0; times.len()],
        };
        let mut first_place = None;
        for (time, turn) in times.iter().zip(turns) {
            let mut pose = pose_at(*time);
            if let Some((root, _)) = root {
                let placed = model.model_from_nodes(&pose);
                let place = Vec3::from(placed[root].translation);
                let first_place = *first_place.get_or_insert(place);
                let translation = (place - Quat::from_rotation_y(turn) * first_place) * vec3(1.0, 0.0, 1.0);
                let above = model.nodes[root].parent.map_or(model.model_from_file, |parent| placed[parent]);
                let in_place = above.inverse()
                    * travel.push_mut(RootMotion { translation, turn }).to_affine().inverse()
                    * placed[root];
                if in_place.is_finite() {
                    (_, pose.nodes[root].rotation, pose.nodes[root].translation) =
                        decompose(&in_place, pose.nodes[root].scale);
                }
            }
            let mut frame = layout.pack(&pose);
            if let Some(last) = frames.len().checked_sub(layout.rows) {
                layout.align(&mut frame, &frames[last..]);
            }
            frames.extend(frame);
        }
        Self { duration: clip.duration.into(), times, frames, travel }
    }

    fn span(&self, time: f64) -> (usize, usize, f32) {
        let next = self.times.partition_point(|key| f64::from(*key) <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        (
            from,
            to,
            if from == to { 0.0 } else { (time as f32 - self.times[from]) / (self.times[to] - self.times[from]) },
        )
    }

    pub fn accumulate(&self, layout: &Layout, time: f64, weight: f32, sum: &mut [Vec4]) {
        let (from, to, share) = self.span(time);
        layout.accumulate(
            sum,
            [from, to].map(|frame| &self.frames[frame * layout.rows..][..layout.rows]),
            share,
            weight,
        );
    }

    fn travel_at(&self, time: f64) -> RootMotion {
        let (from, to, share) = self.span(time);
        RootMotion::default().plus(self.travel[from], 1.0 - share).plus(self.travel[to], share)
    }

    /// Between two times, which for a loop may be passes apart.
    pub fn travel(&self, from: f64, to: f64, loops: bool) -> RootMotion {
        if self.travel.is_empty() {
            return RootMotion::default();
        }
        let [first, last] = [from, to].map(|time| if loops { (time / self.duration).floor() } else { 0.0 });
        let whole = (0..(last - first).min(1e4) as usize)
            .fold(RootMotion::default(), |sum, _| sum.then(self.travel_at(self.duration)));
        self.travel_at(from - first * self.duration).until(whole.then(self.travel_at(to - last * self.duration)))
    }
}
