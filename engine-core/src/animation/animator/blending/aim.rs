//! Aim offsets: a difference of poses that is added in the model's space.
//!
//! Added in each parent's space, a turn to the left would tilt with a body that leans. Here each joint is turned about the
//! model's axes by as much as it is in the aim pose, whatever the base does with the joints above it.

use glam::{Quat, Vec4};

use crate::animation::graph::Graph;

/// The poses that give an aim offset.
pub struct AimPoses<'a> {
    /// It is left as scratch.
    pub aimed: &'a mut [Vec4],
    pub centre: &'a [Vec4],
}

/// The rotations of one joint in the model's space, in four poses.
#[derive(Clone, Copy)]
struct Rotations {
    aimed: Quat,
    centre: Quat,
    base: Quat,
    result: Quat,
}

impl Rotations {
    const IDENTITY: Self =
        Self { aimed: Quat::IDENTITY, centre: Quat::IDENTITY, base: Quat::IDENTITY, result: Quat::IDENTITY };

    fn read(rows: [Vec4; 4]) -> Self {
        let [aimed, centre, base, result] = rows.map(Quat::from_vec4);
        Self { aimed, centre, base, result }
    }

    fn rows(self) -> [Vec4; 4] {
        [self.aimed, self.centre, self.base, self.result].map(Vec4::from)
    }
}

/// Aims `pose` by `weight`. `spare` has room for two poses.
pub fn add_aim(
    graph: &Graph,
    pose: &mut [Vec4],
    poses: AimPoses,
    weight: f32,
    mask: Option<&[Vec4]>,
    spare: &mut [Vec4],
) {
    let Graph { layout, model, .. } = graph;
    let AimPoses { aimed, centre } = poses;
    let (placed, _) = spare.as_chunks_mut::<4>();
    for &node in &model.node_order {
        let parent = model.nodes[node].parent.map_or(Rotations::IDENTITY, |parent| Rotations::read(placed[parent]));
        let mut local = layout.rotation(pose, node);
        let aimed_rotation = parent.aimed * layout.rotation(aimed, node);
        let centre_rotation = parent.centre * layout.rotation(centre, node);
        let base = parent.base * local;
        // A joint outside the mask keeps its own rotation, and so follows its parent.
        let share = mask.map_or(1.0, |mask| mask[node / 4][node % 4]);
        if share > 0.0 {
            let turn = Quat::IDENTITY.lerp(aimed_rotation * centre_rotation.conjugate(), weight);
            local = local.lerp(parent.result.conjugate() * turn * base, share);
            layout.set_rotation(pose, node, local);
        }
        let result = parent.result * local;
        placed[node] = Rotations { aimed: aimed_rotation, centre: centre_rotation, base, result }.rows();
    }

    // Translations, scales and morphs are added in the parent's space, as any additive pose's are.
    layout.subtract(aimed, centre);
    for node in 0..model.nodes.len() {
        layout.set_rotation(aimed, node, Quat::IDENTITY);
    }
    layout.add(pose, aimed, weight, mask);
}
