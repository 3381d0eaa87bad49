//! From clocks to a pose.

use glam::Vec4;

use super::clocks::Clocks;
use crate::animation::graph::{Graph, Node, Way};

/// Evaluates trees at their clocks' times, or at their first frames.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub graph: &'a Graph,
    pub clocks: &'a Clocks,
    pub is_reference: bool,
}

impl Evaluator<'_> {
    /// What is missing from a tree is at rest. `spare` is room for more poses.
    pub fn pose(self, node: Option<usize>, pose: &mut [Vec4], spare: &mut [Vec4]) {
        let Graph { layout, rest, nodes, sources, .. } = self.graph;
        match node.map(|node| (&nodes[node], self.clocks.nodes[node].x)) {
            Some((Node::Speed { input, .. }, _)) => self.pose(*input, pose, spare),
            Some((Node::Mix { inputs: [base, _], .. }, 0.0)) => self.pose(*base, pose, spare),
            Some((Node::Mix { inputs: [_, other], way: Way::Blend, .. }, 1.0)) => self.pose(*other, pose, spare),
            Some((Node::Mix { inputs: [base, other], way, .. }, weight)) => {
                self.pose(*base, pose, spare);
                let (second, spare) = spare.split_at_mut(layout.rows);
                if matches!(way, Way::Add) {
                    self.difference(*other, second, spare)
                } else {
                    self.pose(*other, second, spare)
                }
                match way {
                    Way::Add => layout.add(pose, second, weight, None),
                    Way::Blend => layout.blend(pose, second, weight, None),
                    Way::Masked(mask) => layout.blend(pose, second, weight, mask.as_deref()),
                }
            }
            Some((Node::Space { sources: range, .. }, _)) if !range.is_empty() => {
                pose.fill(Vec4::ZERO);
                for (source, clock) in sources[range.clone()]
                    .iter()
                    .zip(&self.clocks.sources[range.clone()])
                    .filter(|(_, clock)| clock.weight > 0.0)
                {
                    match self.is_reference {
                        // A single pose differs from the rest pose, having no first frame to differ from.
                        true if source.clip.duration == 0.0 => layout.accumulate(pose, [rest; 2], 0.0, clock.weight),
                        true => source.clip.accumulate(layout, 0.0, clock.weight, pose),
                        false => source.clip.accumulate(
                            layout,
                            if source.loops { clock.time.rem_euclid(source.clip.duration) } else { clock.time },
                            clock.weight,
                            pose,
                        ),
                    }
                }
                layout.normalize(pose);
            }
            _ => pose.copy_from_slice(rest),
        }
    }

    /// How a tree differs from its first frame.
    pub fn difference(self, node: Option<usize>, pose: &mut [Vec4], spare: &mut [Vec4]) {
        self.pose(node, pose, spare);
        let (reference, spare) = spare.split_at_mut(self.graph.layout.rows);
        Self { is_reference: true, ..self }.pose(node, reference, spare);
        self.graph.layout.subtract(pose, reference);
    }
}
