//! Plants and furniture.

use glam::{Affine3A, Vec3, vec3};

use crate::sculpt::{Build, Sculpt};
use crate::substance::Substance::*;

pub const ALL: &[(&str, Build)] = &[
    ("fountain", fountain),
    ("garden_bed", garden_bed),
    ("orange_tree", orange_tree),
    ("cypress", cypress),
    ("flower_pot", flower_pot),
    ("bush", bush),
    ("bench", bench),
    ("lamp_post", lamp_post),
    ("banner", banner),
    ("torch", torch),
    ("gate_leaf", gate_leaf),
    ("signboard", signboard),
    ("barrel", barrel),
    ("crate", wooden_crate),
    ("meadow", meadow),
];

fn fountain(sculpt: &mut Sculpt) {
    sculpt.lathe(Sandstone, 8, &[(2.75, 0.0), (2.75, 0.12)]);
    sculpt.lathe(Limestone, 8, &[(2.25, 0.12), (2.2, 0.55), (2.36, 0.6), (2.36, 0.72), (1.98, 0.72), (1.98, 0.2)]);
    sculpt.lathe(Cloth, 8, &[(1.98, 0.2), (1.98, 0.22)]);
    sculpt.lathe(Water, 8, &[(1.99, 0.55), (1.99, 0.56)]);
    sculpt.lathe(
        Limestone,
        12,
        &[(0.55, 0.2), (0.42, 0.7), (0.22, 0.9), (0.28, 1.35), (0.95, 1.62), (1.08, 1.82), (0.96, 1.82), (0.9, 1.7)],
    );
    sculpt.lathe(Water, 12, &[(0.95, 1.77), (0.95, 1.78)]);
    sculpt.lathe(Limestone, 10, &[(0.2, 1.7), (0.12, 2.3), (0.46, 2.5), (0.52, 2.62), (0.1, 2.62)]);
    sculpt.lathe(Brass, 10, &[(0.07, 2.62), (0.2, 2.8), (0.2, 2.92), (0.0, 3.25)]);
    sculpt.around(6, |sculpt| {
        let falling = |step: usize| {
            let time = 1.0 - step as f32 / 5.0;
            crate::sculpt::rectangle(vec3(0.0, 1.8 - 1.25 * time * time, 1.02 + 0.5 * time), vec3(0.1, 0.0, 0.06))
        };
        sculpt.loft(Water, &(0..=5).map(falling).collect::<Vec<_>>());
    });
}

fn garden_bed(sculpt: &mut Sculpt) {
    sculpt.block(Grass, Vec3::ZERO, vec3(3.3, 0.2, 3.3));
    sculpt.around(4, |sculpt| {
        for stone in 0..3 {
            sculpt.block(Limestone, vec3(stone as f32 * 1.13 - 1.03, 0.0, 1.7), vec3(1.11, 0.28, 0.22));
        }
        for _ in 0..3 {
            let place = vec3(sculpt.spread() * 1.3, 0.3, 1.15 + sculpt.spread() * 0.15);
            let size = 0.24 + sculpt.spread() * 0.07;
            let substance = if sculpt.random.u8(..3) == 0 { Blossom } else { Leaves };
            sculpt.clump(substance, place, Vec3::splat(size), 6);
        }
    });
}

fn orange_tree(sculpt: &mut Sculpt) {
    sculpt.lathe(Wood, 6, &[(0.24, 0.0), (0.14, 0.45), (0.11, 2.0)]);
    sculpt.clump(Leaves, Vec3::Y * 2.75, vec3(1.0, 0.85, 1.0), 9);
    sculpt.around(5, |sculpt| {
        let place = vec3(0.0, 2.2 + sculpt.spread() * 0.2, 0.7);
        sculpt.clump(Leaves, place, vec3(0.72, 0.6, 0.72), 8);
        for _ in 0..3 {
            let outward = vec3(sculpt.spread(), sculpt.spread() + 0.3, 0.9).normalize();
            sculpt.clump(Oranges, place + outward * vec3(0.72, 0.6, 0.72), Vec3::splat(0.09), 5);
        }
    });
}

fn cypress(sculpt: &mut Sculpt) {
    sculpt.lathe(Wood, 6, &[(0.2, 0.0), (0.13, 0.8)]);
    for (height, width, half) in [(2.0, 0.8, 1.6), (3.4, 0.68, 1.7), (4.9, 0.42, 1.6)] {
        sculpt.clump(Cypress, Vec3::Y * height, vec3(width, half, width), 9);
    }
}

fn bush(sculpt: &mut Sculpt) {
    sculpt.around(3, |sculpt| {
        let size = 0.6 + sculpt.spread() * 0.15;
        sculpt.clump(Leaves, vec3(0.0, size * 0.6, 0.4), Vec3::splat(size), 8);
    });
}

fn flower_pot(sculpt: &mut Sculpt) {
    sculpt.lathe(Terracotta, 10, &[(0.2, 0.0), (0.33, 0.45), (0.37, 0.46), (0.37, 0.55), (0.3, 0.55)]);
    sculpt.clump(Leaves, Vec3::Y * 0.7, vec3(0.38, 0.3, 0.38), 6);
    sculpt.around(4, |sculpt| {
        let place = vec3(0.0, 0.86 + sculpt.spread() * 0.08, 0.2);
        sculpt.clump(Blossom, place, Vec3::splat(0.17), 5);
    });
}

fn bench(sculpt: &mut Sculpt) {
    for x in [-0.75, 0.75] {
        sculpt.block(Iron, Vec3::X * x, vec3(0.07, 0.42, 0.46));
        sculpt.block(Iron, vec3(x, 0.42, -0.25), vec3(0.07, 0.5, 0.05));
    }
    for slat in -1..=1 {
        sculpt.block(Wood, vec3(0.0, 0.42, slat as f32 * 0.17), vec3(1.9, 0.05, 0.15));
    }
    for y in [0.6, 0.78] {
        sculpt.block(Wood, vec3(0.0, y, -0.21), vec3(1.9, 0.15, 0.04));
    }
}

fn lamp_post(sculpt: &mut Sculpt) {
    sculpt.lathe(Iron, 6, &[(0.17, 0.0), (0.14, 0.2), (0.06, 0.4), (0.04, 2.1), (0.15, 2.2)]);
    sculpt.lathe(Flame, 6, &[(0.13, 2.2), (0.2, 2.56)]);
    sculpt.lathe(Iron, 6, &[(0.28, 2.56), (0.07, 2.76), (0.0, 2.92)]);
}

fn torch(sculpt: &mut Sculpt) {
    sculpt.lathe(Wood, 6, &[(0.03, 0.0), (0.045, 0.5)]);
    sculpt.lathe(Iron, 6, &[(0.05, 0.45), (0.13, 0.6), (0.11, 0.6)]);
    sculpt.lathe(Flame, 6, &[(0.1, 0.58), (0.0, 0.66)]);
}

/// Hinged at its origin, and reaching along X.
fn gate_leaf(sculpt: &mut Sculpt) {
    for bar in (0..7).map(|bar| bar as f32) {
        sculpt.block(Wood, vec3(0.12 + bar * 0.24, 0.08, 0.0), vec3(0.19, 1.15 + (bar * 0.25).sin() * 0.45, 0.06));
    }
    for y in [0.3, 0.95] {
        sculpt.block(Iron, vec3(0.83, y, 0.0), vec3(1.66, 0.08, 0.1));
    }
}

fn signboard(sculpt: &mut Sculpt) {
    for x in [-1.05, 1.05] {
        sculpt.block(Wood, Vec3::X * x, vec3(0.12, 2.0, 0.12));
    }
    sculpt.block(Cloth, Vec3::Y * 0.9, vec3(2.0, 0.95, 0.06));
    for y in [0.82, 1.85] {
        sculpt.block(Wood, Vec3::Y * y, vec3(2.4, 0.08, 0.16));
    }
}

/// Hangs from its origin.
fn banner(sculpt: &mut Sculpt) {
    sculpt.block(Brass, Vec3::Z * 0.1, vec3(1.5, 0.06, 0.06));
    // The bottom edge is pleated, and comes to a point in the middle.
    let hem = |index: i32| {
        vec3(index as f32 * 0.2 - 0.6, -2.8 + (index - 3).abs() as f32 * 0.15, 0.1 + (index % 2) as f32 * 0.06)
    };
    for strip in 0..6 {
        let left = hem(strip);
        let right = hem(strip + 1);
        sculpt.face(Cloth, 1.0, &[left, right, vec3(right.x, 0.0, 0.1), vec3(left.x, 0.0, 0.1)]);
    }
    sculpt.face(Brass, 1.0, &[(0.0, -1.7), (0.33, -1.2), (0.0, -0.7), (-0.33, -1.2)].map(|(x, y)| vec3(x, y, 0.17)));
}

fn barrel(sculpt: &mut Sculpt) {
    sculpt.lathe(Wood, 12, &[(0.33, 0.0), (0.41, 0.3), (0.41, 0.65), (0.33, 0.95), (0.29, 0.95), (0.29, 0.9)]);
    sculpt.lathe(Iron, 12, &[(0.385, 0.16), (0.405, 0.24)]);
    sculpt.lathe(Iron, 12, &[(0.405, 0.71), (0.385, 0.79)]);
}

fn wooden_crate(sculpt: &mut Sculpt) {
    for plank in 0..4 {
        sculpt.block(Wood, Vec3::Y * plank as f32 * 0.195, vec3(0.74, 0.19, 0.74));
    }
    sculpt.around(4, |sculpt| {
        sculpt.block(Wood, vec3(0.355, 0.0, 0.355), vec3(0.1, 0.81, 0.1));
        for y in [0.0, 0.71] {
            sculpt.block(Wood, vec3(0.0, y, 0.36), vec3(0.62, 0.09, 0.08));
        }
        let leaning = Affine3A::from_translation(vec3(0.0, 0.4, 0.37)) * Affine3A::from_rotation_z(0.785);
        sculpt.within(leaning, |sculpt| sculpt.block(Wood, Vec3::NEG_Y * 0.44, vec3(0.09, 0.88, 0.04)));
    });
}

/// The island that the courtyard stands on. Its top is at its origin.
fn meadow(sculpt: &mut Sculpt) {
    let outline: Vec<Vec3> = (0..28)
        .map(|index| {
            let (sin, cos) = (index as f32 / 28.0 * std::f32::consts::TAU).sin_cos();
            let squared = |side: f32| side.abs().powf(0.55).copysign(side);
            vec3(squared(sin), 0.0, squared(cos)) * (14.6 + sculpt.spread() * 0.35)
        })
        .collect();
    let ring = |scale: f32, y: f32| outline.iter().map(|at| *at * scale + Vec3::Y * y).collect::<Vec<_>>();
    sculpt.loft(Grass, &[ring(1.0, -0.3), ring(1.0, -0.1), ring(0.985, 0.0)]);
    sculpt.loft(Sandstone, &[ring(0.95, -1.0), ring(0.985, -0.3)]);
}
