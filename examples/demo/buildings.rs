//! A kit on a four-metre grid. Pieces stand on their origin and face +Z.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec3, vec2, vec3};

use crate::sculpt::{Build, Sculpt, rectangle};
use crate::substance::Substance::*;

pub const ALL: &[(&str, Build)] = &[
    ("floor", floor),
    ("wall", wall),
    ("wall_door", wall_door),
    ("arch", arch),
    ("column", column),
    ("roof", roof),
    ("tower", tower),
    ("balustrade", balustrade),
    ("pier", pier),
    ("steps", steps),
    ("terrace_wall", terrace_wall),
];

/// Turns the ground plane upright to face +Z, with its −Z going up.
fn upright(foot: Vec3) -> Affine3A {
    Affine3A::from_translation(foot) * Affine3A::from_rotation_x(FRAC_PI_2)
}

fn stone_face(sculpt: &mut Sculpt, foot: Vec3, width: f32, height: f32) {
    let stones = |sculpt: &mut Sculpt| {
        sculpt.masonry(Sandstone, vec2(-width * 0.5, -height), vec2(width, height), vec2(1.0, 0.5))
    };
    sculpt.within(upright(foot), stones);
}

/// A round-headed panel that stands `size.z` out of a wall.
fn arched(sculpt: &mut Sculpt, substance: crate::substance::Substance, foot: Vec3, size: Vec3) {
    let radius = size.x * 0.5;
    let head = (0..=6)
        .map(|step| (PI * step as f32 / 6.0).sin_cos())
        .map(|(sin, cos)| (cos * radius, size.y - radius + sin * radius));
    let outline: Vec<_> = [(-radius, 0.0), (radius, 0.0)].into_iter().chain(head).collect();
    let rings = [0.0, size.z].map(|out| outline.iter().map(|(x, y)| vec3(*x, out, -y)).collect());
    sculpt.within(upright(foot), |sculpt| sculpt.loft(substance, &rings));
}

fn window(sculpt: &mut Sculpt, sill: Vec3) {
    arched(sculpt, Limestone, sill, vec3(0.96, 1.4, 0.08));
    arched(sculpt, Glass, sill, vec3(0.66, 1.25, 0.09));
    sculpt.block(Limestone, sill + vec3(0.0, -0.1, 0.08), vec3(1.15, 0.1, 0.22));
    sculpt.block(Wood, sill + Vec3::Z * 0.09, vec3(0.05, 1.24, 0.04));
    sculpt.block(Wood, sill + vec3(0.0, 0.75, 0.09), vec3(0.66, 0.05, 0.04));
}

fn floor(sculpt: &mut Sculpt) {
    sculpt.block(Paving, Vec3::NEG_Y * 0.2, vec3(4.0, 0.165, 4.0));
    sculpt.at(Vec3::NEG_Y * 0.035, |sculpt| sculpt.masonry(Paving, vec2(-2.0, -2.0), vec2(4.0, 4.0), vec2(1.0, 0.67)));
}

fn wall(sculpt: &mut Sculpt) {
    sculpt.block(Plaster, Vec3::ZERO, vec3(4.0, 7.6, 0.6));
    sculpt.around(2, |sculpt| {
        stone_face(sculpt, Vec3::Z * 0.3, 4.0, 1.0);
        for x in [-1.0, 1.0] {
            window(sculpt, vec3(x, 5.85, 0.3));
        }
    });
    sculpt.block(Limestone, Vec3::Y, vec3(4.0, 0.12, 0.76));
    sculpt.block(Limestone, Vec3::Y * 7.6, vec3(4.0, 0.16, 0.9));
    for step in 0..8 {
        let gable = |x: f32| vec![vec3(x, 7.76, 0.62), vec3(x, 7.76, -0.62), vec3(x, 8.1, 0.0)];
        sculpt.loft(Terracotta, &[0.0, 0.5].map(|along| gable(step as f32 * 0.5 - 2.0 + along)));
    }
}

fn wall_door(sculpt: &mut Sculpt) {
    wall(sculpt);
    arched(sculpt, Limestone, Vec3::Z * 0.3, vec3(2.0, 2.9, 0.14));
    arched(sculpt, Wood, Vec3::Z * 0.3, vec3(1.56, 2.68, 0.16));
    for y in [0.5, 1.7] {
        sculpt.block(Iron, vec3(0.0, y, 0.46), vec3(1.5, 0.09, 0.03));
    }
    sculpt.block(Iron, Vec3::Z * 0.46, vec3(0.03, 2.66, 0.01));
}

/// Spans from one column to the next.
fn arch(sculpt: &mut Sculpt) {
    let on_curve = |step: usize, radius: f32| {
        let (sin, cos) = (PI * step as f32 / 11.0).sin_cos();
        vec2(cos * radius, 2.3 + sin * (radius - 0.45))
    };
    let slab = |sculpt: &mut Sculpt, substance, outline: [glam::Vec2; 4], half: f32| {
        let rings = [-half, half].map(|z| outline.map(|at| at.extend(z)).to_vec());
        sculpt.loft(substance, &rings);
    };
    for step in 0..11 {
        let [inner, outer] = [1.7, 2.0].map(|radius| [on_curve(step, radius), on_curve(step + 1, radius)]);
        let substance = if step % 2 == 0 { Limestone } else { Sandstone };
        slab(sculpt, substance, [inner[0], outer[0], outer[1], inner[1]], 0.29);
        slab(sculpt, Plaster, [outer[0], outer[0].with_y(4.0), outer[1].with_y(4.0), outer[1]], 0.24);
    }
    sculpt.block(Limestone, Vec3::Y * 4.0, vec3(4.0, 0.14, 0.64));
}

fn column(sculpt: &mut Sculpt) {
    sculpt.block(Sandstone, Vec3::ZERO, vec3(0.72, 0.28, 0.72));
    sculpt.lathe(
        Limestone,
        12,
        &[(0.32, 0.28), (0.32, 0.36), (0.23, 0.44), (0.2, 1.85), (0.25, 1.89), (0.21, 1.94), (0.35, 2.16)],
    );
    sculpt.block(Limestone, Vec3::Y * 2.16, vec3(0.76, 0.14, 0.76));
}

/// Leans from a wall four metres behind down to the arches at its origin.
fn roof(sculpt: &mut Sculpt) {
    sculpt.within(Affine3A::from_translation(vec3(0.0, 4.2, 0.0)) * Affine3A::from_rotation_x(0.32), |sculpt| {
        sculpt.block(Wood, vec3(0.0, 0.0, -1.75), vec3(4.0, 0.08, 4.5));
        for beam in 0..4 {
            sculpt.block(Wood, vec3(beam as f32 - 1.5, -0.16, -1.75), vec3(0.14, 0.16, 4.45));
        }
        for row in 0..6 {
            for column in 0..9 {
                let x = (column as f32 + 0.5) * 4.0 / 9.0 - 2.0;
                let z = 0.6 - row as f32 * 0.76;
                roof_tile(sculpt, x, z);
            }
        }
    });
}

fn roof_tile(sculpt: &mut Sculpt, x: f32, z: f32) {
    let shade = sculpt.shade(Terracotta);
    let profile = [(-0.222, 0.0), (-0.11, 0.11), (0.11, 0.11), (0.222, 0.0)];
    let section = |z: f32, lift: f32| profile.map(|(side, up)| vec3(x + side, 0.09 + lift + up, z));
    let low = section(z, 0.06);
    let high = section(z - 0.8, 0.0);
    for at in 0..3 {
        sculpt.face(Terracotta, shade, &[low[at], low[at + 1], high[at + 1], high[at]]);
    }
    sculpt.face(Terracotta, shade * 0.5, &[low[3], low[2], low[1], low[0]]);
}

fn tower(sculpt: &mut Sculpt) {
    sculpt.block(Sandstone, Vec3::ZERO, vec3(4.6, 10.0, 4.6));
    sculpt.block(Limestone, Vec3::Y * 10.0, vec3(5.0, 0.25, 5.0));
    sculpt.around(4, |sculpt| {
        stone_face(sculpt, Vec3::Z * 2.3, 4.6, 10.0);
        window(sculpt, vec3(0.0, 7.6, 2.32));
        sculpt.within(
            Affine3A::from_translation(vec3(0.0, 9.3, 1.9)) * Affine3A::from_scale(vec3(0.95, 0.85, 1.0)),
            arch,
        );
        sculpt.block(Limestone, vec3(1.9, 10.25, 1.9), vec3(0.7, 2.5, 0.7));
    });
    for course in (0..7).map(|course| course as f32) {
        let ring = |inward: f32, lift: f32| {
            rectangle(Vec3::Y * (12.8 + inward * 0.3 + lift), Vec3::splat(5.5 - inward * 0.78))
        };
        sculpt.loft(Terracotta, &[ring(course, 0.0), ring(course, 0.08), ring(course + 1.0, 0.0)]);
    }
    sculpt.lathe(Brass, 8, &[(0.14, 14.7), (0.05, 15.1), (0.17, 15.25), (0.17, 15.35), (0.03, 15.5), (0.0, 16.1)]);
    sculpt.lathe(Brass, 12, &[(0.75, 10.9), (0.52, 11.25), (0.42, 11.9), (0.1, 12.15), (0.06, 12.8)]);
}

fn balustrade(sculpt: &mut Sculpt) {
    sculpt.block(Sandstone, Vec3::ZERO, vec3(3.5, 0.2, 0.42));
    for x in (0..7).map(|index| (index as f32 - 3.0) * 0.48) {
        sculpt.at(Vec3::X * x, |sculpt| {
            sculpt.lathe(Limestone, 6, &[(0.07, 0.2), (0.14, 0.38), (0.06, 0.68), (0.09, 0.8)])
        });
    }
    sculpt.block(Limestone, Vec3::Y * 0.8, vec3(3.5, 0.13, 0.38));
}

fn pier(sculpt: &mut Sculpt) {
    for course in 0..3 {
        sculpt.block(Sandstone, Vec3::Y * course as f32 * 0.35, vec3(0.58, 0.35, 0.58));
    }
    sculpt.lathe(Limestone, 4, &[(0.52, 1.05), (0.52, 1.15), (0.3, 1.25)]);
}

fn steps(sculpt: &mut Sculpt) {
    for step in (0..5).map(|step| step as f32) {
        for x in -1..=1 {
            sculpt.block(
                Limestone,
                vec3(x as f32 * 1.15, -1.2, 0.55 + step * 0.42),
                vec3(1.14, 1.0 - step * 0.2, 0.42),
            );
        }
    }
    for x in [-2.0, 2.0] {
        sculpt.block(Sandstone, vec3(x, -1.2, 1.4), vec3(0.56, 1.05, 2.1));
    }
}

/// The edge of the terrace. It hangs below its origin.
fn terrace_wall(sculpt: &mut Sculpt) {
    sculpt.block(Sandstone, Vec3::NEG_Y * 1.2, vec3(4.0, 1.05, 0.7));
    stone_face(sculpt, vec3(0.0, -1.2, 0.35), 4.0, 1.05);
    sculpt.block(Limestone, Vec3::NEG_Y * 0.15, vec3(4.0, 0.16, 0.9));
}
