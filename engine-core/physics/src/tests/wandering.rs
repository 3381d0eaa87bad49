//! Seeded walks through rubble, and numbers that make no sense.

use glam::{Affine3A, Quat, Vec3};

use super::stage::*;
use crate::{Body, Character, Geometry, Layers, Mesh, Motion, Part, Pose, World, settle};

fn rubble(random: &mut fastrand::Rng) -> Vec<Body> {
    let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32());
    let kinds = [Geometry::Box { half_extents: Vec3::splat(0.5) }, Geometry::Capsule { radius: 0.3, height: 1.0 }]
        .map(Part::from);
    let piece = |index: usize| {
        let position = (vector() - 0.5) * Vec3::new(12.0, 2.0, 12.0);
        let scale = if index.is_multiple_of(3) { Vec3::ONE } else { vector() * 2.5 + 0.05 };
        let placement =
            Affine3A::from_scale_rotation_translation(scale, Quat::from_scaled_axis(vector() * 3.0), position);
        Body::placed(vec![kinds[index % 5 / 4].clone()], placement)
    };
    let walls = [-7.0, 6.0]
        .map(|at| [cuboid([at, 0.0, -7.0], [at + 1.0, 30.0, 7.0]), cuboid([-7.0, 0.0, at], [7.0, 30.0, at + 1.0])]);
    (0..70).map(piece).chain(walls.into_iter().flatten()).chain([floor()]).collect()
}

#[test]
fn in_rubble_it_never_sinks_in_leaps_hangs_or_shakes() {
    for seed in [0, 1, 2, 13, 37] {
        let mut random = fastrand::Rng::with_seed(seed);
        let bodies = rubble(&mut random);
        let mut stage = Stage::new(places()[seed as usize % 2], bodies.clone(), [0.0, 4.0, 0.0]);
        let shape = Geometry::Capsule { radius: 0.345, height: 1.79 };
        for leg in 0..25 {
            let case = format!("seed {seed}, leg {leg}");
            let velocity = Quat::from_rotation_y(random.f32() * 6.3) * Vec3::X * (1.0 + 6.0 * random.f32());
            if random.bool() {
                stage.world.jump(stage.walker, 1.0);
            }
            let track = stage.run(velocity, 50);
            for pair in track.points.windows(2) {
                let motion = pair[1] - pair[0];
                assert!(motion.with_y(0.0).length() < 0.4 && motion.y.abs() < 0.55, "{case}: {motion}");
            }
            let capsule = Body {
                parts: vec![shape.clone().into()],
                pose: Pose::at(track.end() + Vec3::Y * 0.9),
                ..Body::default()
            };
            assert!(!bodies.iter().any(|body| capsule.overlaps(body, 0.001)), "{case}: inside at {}", track.end());
            if leg % 3 == 1 {
                stage.run(velocity, 100);
                let pushing = stage.run(velocity, 30);
                assert!(pushing.length() < 0.01 + 3.0 * pushing.end().distance(pushing.points[0]), "{case}: shakes");
            }
            if leg % 3 == 0 {
                stage.run(Vec3::ZERO, 150);
                let rest = stage.run(Vec3::ZERO, 20);
                assert!(
                    rest.ticks_in_air == 0 && rest.length() < 0.001,
                    "{case}: {} {}",
                    rest.ticks_in_air,
                    rest.length()
                );
            }
        }
    }
}

#[test]
fn odd_numbers_cause_no_panic() {
    let numbers = [0.0, 1.0, 1.0, 1.0, -1.0, 0.5, 2.0, 1e-30, 1e-5, 1e5, 1e18, 1e30, f32::NAN, f32::INFINITY];
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut number = || numbers[random.usize(..if seed % 2 == 0 { 10 } else { numbers.len() })];
        let mut vectors =
            std::iter::repeat_with(|| Vec3::new(number(), number(), number())).take(99).collect::<Vec<_>>().into_iter();
        let mut vector = || vectors.next().unwrap();
        let geometries = [
            Geometry::Box { half_extents: vector() },
            Geometry::Sphere { radius: vector().x },
            Geometry::Capsule { radius: vector().x, height: vector().x },
            Geometry::Hull(vec![vector(), vector(), vector()]),
            Geometry::Mesh(Mesh {
                vertices: vec![vector(), vector(), vector()],
                triangles: vec![[0, 1, 2], [0, 0, 9]],
            }),
        ];
        let mut bodies = vec![floor()];
        for (index, geometry) in geometries.into_iter().enumerate() {
            let motion = [Motion::Static, Motion::Moved, Motion::Dynamic][(index + seed as usize) % 3];
            let [mass, friction, bounce] = vector().to_array();
            let body = scaled(&geometry.into(), vector(), vector());
            bodies.push(Body { motion, trigger: index as u64 == seed % 7, mass: Some(mass), friction, bounce, ..body });
        }
        let mut world = World::new();
        let mut ids: Vec<_> = bodies.iter().map(|body| world.add(body.clone())).collect();
        let [height, radius, step_height] = vector().to_array();
        ids.push(world.add_character(
            Character { height, radius, step_height, max_slope: vector().x, ..Character::default() },
            vector(),
        ));
        for &id in &ids {
            world.apply_impulse(id, vector(), None);
            world.walk(id, vector());
            world.jump(id, vector().x);
            world.step(TICK);
            world.move_to(id, Pose::at(vector()));
        }
        world.step(vector().x.min(0.1));
        world.cast_ray(vector(), vector(), vector().x, vector().x, Layers::ALL, None);
        assert!(ids.iter().all(|&id| world.pose(id).unwrap().position.is_finite()), "{seed}");
        let settled = settle(&bodies, &mut |progress| progress < 0.15);
        assert!(settled.is_none_or(|settled| settled.len() <= 2));
    }
}
