//! Closing spans, or giving them a cost, by the volumes that they are in.

use glam::{Vec3, Vec3A};

use super::spans::Spans;
use crate::build::grid::Grid;
use crate::build::scan::touched;
use crate::input::{Effect, Volume};

/// A volume must reach this far past a floor or the agent's head, so that one on the storey below changes nothing.
const LEAST_OVERLAP: f32 = 0.005;

pub fn apply(volume: &Volume, grid: &Grid, spans: &mut Spans) {
    let local = Volume { transform: grid.localise(&volume.transform), ..*volume };
    let to_box = local.transform.inverse();
    let mut half_size = Vec3A::splat(0.5);
    if volume.effect == Effect::Block {
        // A block takes every cell that it touches, so that a thin one has no gaps.
        half_size += (to_box.matrix3.x_axis.abs() + to_box.matrix3.z_axis.abs()) * 0.499;
    }
    let body = to_box.matrix3.y_axis * (grid.headroom - 2.0 * LEAST_OVERLAP);
    let [min, max] = local.bounds();
    for z in touched(min.z, max.z, grid.size) {
        for x in touched(min.x, max.x, grid.size) {
            for index in spans.in_cell(grid.cell(x, z)) {
                let span = &mut spans.all[index];
                let feet = Vec3::new(x as f32 + 0.5, span.floor + LEAST_OVERLAP, z as f32 + 0.5);
                if !crosses_box(to_box.transform_point3a(feet.into()), body, half_size) {
                    continue;
                }
                match volume.effect {
                    Effect::Block => span.close(),
                    Effect::Cost(cost) => span.raise_cost(cost),
                }
            }
        }
    }
}

/// Whether a line segment touches a box around the origin.
fn crosses_box(start: Vec3A, along: Vec3A, half_size: Vec3A) -> bool {
    let mut enters = 0.0f32;
    let mut leaves = 1.0f32;
    for axis in 0..3 {
        if along[axis] == 0.0 {
            if start[axis].abs() > half_size[axis] {
                return false;
            }
            continue;
        }
        let [a, b] = [-half_size[axis], half_size[axis]].map(|face| (face - start[axis]) / along[axis]);
        enters = enters.max(a.min(b));
        leaves = leaves.min(a.max(b));
    }
    enters <= leaves
}
