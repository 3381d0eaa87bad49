//! Finds the two ends of a nameless trunk: the hips and the head.

use glam::Vec3;

use super::evidence::Evidence;

/// A joint with so many times the skin of the likeliest head is the head instead.
const BULKIER: f32 = 2.5;
/// As a share of the trunk, how far the head is above the shoulders at least.
const MIN_RISE: f32 = 0.08;

/// What lies between the roots of the legs and those of the arms.
pub struct Trunk<'a> {
    pub evidence: &'a Evidence<'a>,
    pub thighs: [usize; 2],
    pub upper_arms: [usize; 2],
    /// The joint that both arms hang from.
    pub chest: usize,
    /// The toes have joints at their tips, so the head likely has one at its crown.
    pub marks_tips: bool,
}

impl Trunk<'_> {
    /// From between the thighs to between the shoulders.
    pub fn span(&self) -> Vec3 {
        self.evidence.skeleton.midpoint(self.upper_arms) - self.evidence.skeleton.midpoint(self.thighs)
    }

    /// How far a joint is from between the thighs, as a share of the span.
    fn off_pelvis(&self, joint: usize) -> f32 {
        let skeleton = self.evidence.skeleton;
        skeleton.position(joint).distance(skeleton.midpoint(self.thighs)) / self.span().length()
    }

    /// How far a joint is above the shoulders, as a share of the span.
    fn rise(&self, joint: usize) -> f32 {
        let skeleton = self.evidence.skeleton;
        (skeleton.position(joint) - skeleton.midpoint(self.upper_arms)).dot(self.span()) / self.span().length_squared()
    }

    fn is_central(&self, joint: usize) -> bool {
        let skeleton = self.evidence.skeleton;
        let across = skeleton.offset(self.upper_arms[0], self.upper_arms[1]).normalize_or_zero();
        (skeleton.position(joint) - skeleton.midpoint(self.upper_arms)).dot(across).abs() < 0.15 * self.span().length()
    }

    fn leads_to_arm(&self, joint: usize) -> bool {
        self.upper_arms.iter().any(|root| *root == joint || self.evidence.skeleton.is_below(*root, joint))
    }

    pub fn hips_and_head(&self) -> Option<[usize; 2]> {
        let skeleton = self.evidence.skeleton;
        let fork = skeleton.common_ancestor(self.thighs[0], self.upper_arms[0])?;
        if self.off_pelvis(fork) <= 0.5 {
            return Some([self.hips_from(fork), self.head_above(skeleton.children(self.chest))?]);
        }
        // The legs hang from a root, beside the spine. The arms may too, as in Rigify's deforming joints.
        let is_spine = |start: &usize| self.off_pelvis(*start) < 0.3 && self.is_central(*start);
        let mut starts: Vec<_> = skeleton.children(fork).iter().copied().filter(is_spine).collect();
        starts.retain(|start| !self.thighs.iter().any(|thigh| thigh == start || skeleton.is_below(*thigh, *start)));
        starts.retain(|start| skeleton.reach(*start) > 0.8 * self.span().length());
        let head = self.head_above(if self.chest == fork { &starts } else { skeleton.children(self.chest) })?;
        let hips = starts.into_iter().find(|start| skeleton.is_below(head, *start))?;
        Some([hips, head])
    }

    /// A Biped's thighs hang from its spine, and its pelvis is the joint before that, level with them.
    fn hips_from(&self, fork: usize) -> usize {
        let skeleton = self.evidence.skeleton;
        let is_pelvis = |parent: &usize| {
            let is_nearer = self.off_pelvis(*parent) < 0.5 * self.off_pelvis(fork) - 0.005;
            is_nearer && skeleton.is_bound[*parent] && self.evidence.stay_together(*parent, fork)
        };
        skeleton.parent(fork).filter(is_pelvis).unwrap_or(fork)
    }

    /// The head is on the branch that rises highest between the arms.
    fn head_above(&self, starts: &[usize]) -> Option<usize> {
        let skeleton = self.evidence.skeleton;
        let mut necks = Vec::new();
        for &start in starts.iter().filter(|start| !self.leads_to_arm(**start)) {
            let mut neck = Vec::new();
            for joint in skeleton.longest_path(start).into_iter().take_while(|joint| self.is_central(*joint)) {
                neck.push(joint);
                // Eyes, a jaw or hair branch off the head.
                if skeleton.children(joint).len() > 1 && self.rise(joint) > MIN_RISE {
                    break;
                }
            }
            necks.extend(neck.last().map(|last| self.rise(*last)).map(|rise| (rise, neck)));
        }
        let (_, neck) = necks.into_iter().filter(|(rise, _)| *rise > MIN_RISE).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let head = self.head_on(&neck)?;
        // Weights that were made automatically give much of the skull to such a joint.
        let crown = neck.last().filter(|top| self.marks_tips && neck.len() > 2 && skeleton.children(**top).is_empty());
        Some(self.bulkier_than(head, starts).filter(|bulkier| Some(bulkier) != crown).unwrap_or(head))
    }

    /// The last joint, but for those that only mark the crown or the face.
    fn head_on(&self, neck: &[usize]) -> Option<usize> {
        let skeleton = self.evidence.skeleton;
        let top = *neck.last()?;
        if skeleton.children(top).len() > 1 {
            return Some(top);
        }
        let mut neck = neck.to_vec();
        // In a long neck that nothing rises above, the last joint is the crown.
        let mut lacks_crown = skeleton.children(top).is_empty() && self.is_topmost(top);
        while let [.., before, last] = neck[..]
            && !self.evidence.turns(last)
        {
            let length = skeleton.distance(before, last) / self.span().length();
            let is_high = self.rise(before) > MIN_RISE;
            let is_bare = self.evidence.has_flesh(before) && !self.evidence.has_flesh(last);
            let is_tip = skeleton.children(last).is_empty() && is_high;
            let is_idle = is_tip && (self.evidence.turns(before) || self.marks_tips);
            let is_long = length > 0.35 && (last == top || is_high);
            let is_longer = |earlier: usize| skeleton.distance(before, last) > 1.5 * skeleton.distance(earlier, before);
            let is_crown = lacks_crown && neck.len() > 2 && (last == top || is_longer(neck[neck.len() - 3]));
            if length > 0.02 && !(is_bare || is_idle || is_long || is_crown) {
                break;
            }
            lacks_crown &= length <= 0.02;
            neck.pop();
        }
        neck.pop()
    }

    /// Whether nothing in the middle of the body is higher, as a face would be.
    fn is_topmost(&self, top: usize) -> bool {
        let skeleton = self.evidence.skeleton;
        let is_higher = |joint: &usize| self.is_central(*joint) && self.rise(*joint) > self.rise(top) + 0.02;
        !skeleton.joints.iter().any(is_higher)
    }

    /// A neck has far less skin than its head, and so has a jaw or a tuft of hair.
    fn bulkier_than(&self, head: usize, starts: &[usize]) -> Option<usize> {
        let skeleton = self.evidence.skeleton;
        let bulk = |joint: &usize| self.evidence.flesh[*joint].bulk();
        let is_on_neck = |joint: &usize| starts.iter().any(|start| start == joint || skeleton.is_below(*joint, *start));
        let is_high = |joint: &usize| self.rise(*joint) > 0.0 && self.is_central(*joint) && !self.leads_to_arm(*joint);
        let bulkier = skeleton.joints.iter().copied().filter(|joint| bulk(joint) > BULKIER * bulk(&head));
        bulkier.filter(is_high).filter(is_on_neck).max_by(|a, b| bulk(a).total_cmp(&bulk(b)))
    }
}
