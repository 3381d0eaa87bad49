//! Which of the source's joints each of the target's takes its turn from.

use glam::Quat;

use super::actor::Frame;

/// A joint of the target, and a point between two of the source's.
#[derive(Clone, Copy)]
pub struct Link {
    pub target: usize,
    sources: [usize; 2],
    share: f32,
}

impl Link {
    pub fn direct(source: usize, target: usize) -> Self {
        Self::between([source; 2], 0.0, target)
    }

    pub fn between(sources: [usize; 2], share: f32, target: usize) -> Self {
        Self { target, sources, share }
    }

    /// The one that counts most.
    pub fn source(&self) -> usize {
        self.sources[usize::from(self.share > 0.5)]
    }

    pub fn turn(&self, turn_of: impl Fn(usize) -> Quat) -> Quat {
        let [from, to] = self.sources;
        if from == to { turn_of(from) } else { turn_of(from).slerp(turn_of(to), self.share).normalize() }
    }
}

/// A run of joints in its reference pose, with the one at which its last bone ends.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub rest: &'a Frame,
    /// Never empty.
    pub joints: &'a [usize],
    pub end: usize,
}

impl Run<'_> {
    /// How far along the run the middle of each joint's bone is, from 0 to 1.
    fn middles(&self) -> Vec<f32> {
        let path = [self.joints, &[self.end]].concat();
        let whole = self.rest.length_of(&path).max(f32::MIN_POSITIVE);
        let mut passed = 0.0;
        let mut middles = Vec::new();
        for bone in path.windows(2) {
            let length = self.rest.length_of(bone);
            middles.push((passed + length / 2.0) / whole);
            passed += length;
        }
        middles
    }
}

/// Each of the target's joints turns as the source does at the same share of its length. The last joints go together.
pub fn along(source: Run, target: Run) -> Vec<Link> {
    if source.joints.len() == target.joints.len() {
        return source.joints.iter().zip(target.joints).map(|(from, to)| Link::direct(*from, *to)).collect();
    }
    let knots = source.middles();
    let last = knots.len() - 1;
    let mut links = Vec::new();
    for (&joint, middle) in target.joints.iter().zip(target.middles()) {
        let next = knots.partition_point(|knot| *knot <= middle);
        let from = next.saturating_sub(1);
        let to = next.min(last);
        let share = if from == to { 0.0 } else { (middle - knots[from]) / (knots[to] - knots[from]) };
        links.push(Link::between([source.joints[from], source.joints[to]], share, joint));
    }
    if let [_, .., tip] = &mut links[..] {
        *tip = Link::direct(source.joints[last], tip.target);
    }
    links
}
