//! The weights of blendspaces.

use engine_core::animation::Space;
use engine_core::animation::components::{Blendspace, SpaceKind};
use glam::{Vec2, vec2};

fn weights(kind: SpaceKind, samples: &[Vec2], point: Vec2) -> Vec<f32> {
    let mut weights = vec![0.0; samples.len()];
    Space::new(&Blendspace { kind, ..Blendspace::default() }, samples)
        .weigh(point, |sample, weight| weights[sample] += weight);
    weights
}

/// On a coarse grid, so that many are in line, on one circle, or at one place.
fn random_samples(random: &mut fastrand::Rng, is_flat: bool) -> Vec<Vec2> {
    let mut samples = Vec::new();
    for _ in 0..random.usize(1..9) {
        let x = random.i8(-2..3);
        let y = if is_flat { 0 } else { random.i8(-2..3) };
        samples.push(vec2(x.into(), y.into()));
    }
    samples
}

fn random_point(random: &mut fastrand::Rng) -> Vec2 {
    vec2(random.f32(), random.f32()) * 6.0 - 3.0
}

#[test]
fn weights_are_a_continuous_partition_that_is_exact_at_samples_whatever_their_order() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..240 {
        let kind = [SpaceKind::Line, SpaceKind::Triangulated, SpaceKind::Polar][round % 3];
        let samples = random_samples(&mut random, kind == SpaceKind::Line || round % 7 == 0);
        for (index, sample) in samples.iter().enumerate() {
            let twins = samples.iter().filter(|other| *other == sample).count();
            assert!(
                (weights(kind, &samples, *sample)[index] - 1.0 / twins as f32).abs() < 1e-5,
                "{kind:?} {samples:?}"
            );
        }
        let reversed: Vec<_> = samples.iter().rev().copied().collect();
        let from = random_point(&mut random);
        let to = if round % 2 == 0 { Vec2::ZERO } else { random_point(&mut random) };
        let mut last = weights(kind, &samples, from);
        for point in (1..=600).map(|step| from.lerp(to, step as f32 / 500.0)) {
            let now = weights(kind, &samples, point);
            assert!(now.iter().all(|weight| *weight >= 0.0));
            assert!((now.iter().sum::<f32>() - 1.0).abs() < 1e-5);
            assert!(
                now.iter().zip(&last).all(|(a, b)| (a - b).abs() < 0.15),
                "{kind:?} {samples:?} at {point}: {last:?} to {now:?}"
            );
            assert!(now.iter().eq(weights(kind, &reversed, point).iter().rev()));
            last = now;
        }
    }
}

#[test]
fn outside_the_triangles_the_nearest_point_is_used_and_a_polar_diagonal_keeps_its_speed() {
    let samples = [Vec2::ZERO, Vec2::X, Vec2::Y];
    assert_eq!(weights(SpaceKind::Triangulated, &samples, vec2(0.25, -7.0)), [0.75, 0.25, 0.0]);
    let diagonal = weights(SpaceKind::Polar, &samples, Vec2::ONE.normalize());
    assert!(diagonal[0] < 1e-6 && diagonal[1] == diagonal[2], "{diagonal:?}");
}
