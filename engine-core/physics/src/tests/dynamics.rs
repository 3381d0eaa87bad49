//! Dynamic bodies, casts, and what a large level costs.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::stage::*;
use crate::{Body, Geometry, Layers, Mesh, Motion, Part, Pose, World};

fn ball(centre: Vec3, radius: f32) -> Body {
    Body {
        parts: vec![Geometry::Sphere { radius }.into()],
        pose: Pose::at(centre),
        motion: Motion::Dynamic,
        ..Body::default()
    }
}

#[test]
fn a_split_transform_multiplies_back() {
    let shear = Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::new(0.5, 1.0, 0.0), Vec3::Z));
    for scale in [[1.0, 2.0, 3.0], [-1.0, 1.0, 1.0], [1.0, 0.0, 1.0], [0.0, 2.0, 0.0], [0.0; 3]] {
        let rotation = Quat::from_scaled_axis(Vec3::new(0.3, 1.0, -2.0));
        let transform = Affine3A::from_scale_rotation_translation(scale.into(), rotation, Vec3::ONE) * shear;
        let (pose, rest) = Pose::split(transform);
        assert!((pose.to_affine() * rest).abs_diff_eq(transform, 1e-5), "{scale:?}");
    }
}

#[test]
fn a_body_falls_rests_and_falls_again_when_its_support_goes() {
    let mut world = World::new();
    let cube = world.add(dynamic_cube(Vec3::Y * 10.0, 1.0));
    let table = world.add(cuboid([-1.0, 2.0, -1.0], [1.0, 3.0, 1.0]));
    world.add(floor());
    run(&mut world, 60);
    assert!((world.velocity(cube).y + 9.81).abs() < 0.01);
    run(&mut world, 180);
    assert_eq!(Vec::from_iter(world.take_moved()), [cube]);
    assert!((world.pose(cube).unwrap().position.y - 3.5).abs() < 0.005);
    run(&mut world, 10);
    assert_eq!(Vec::from_iter(world.take_moved()), []);
    world.remove(table);
    run(&mut world, 120);
    assert!((world.pose(cube).unwrap().position.y - 0.5).abs() < 0.005);
}

#[test]
fn mass_friction_and_bounce_give_what_mechanics_says() {
    let mut world = World::new();
    world.add(floor());
    let cube = world.add(Body { mass: Some(10.0), ..dynamic_cube(Vec3::Y * 0.5, 1.0) });
    world.apply_impulse(cube, Vec3::X * 50.0, None);
    assert!(world.velocity(cube).abs_diff_eq(Vec3::X * 5.0, 1e-4));
    run(&mut world, 120);
    assert!((world.pose(cube).unwrap().position.x - 25.0 / 9.81).abs() < 0.1);

    let ball = world.add(Body { bounce: 0.8, ..ball(Vec3::new(0.0, 5.5, 9.0), 0.5) });
    run(&mut world, 65);
    let mut highest = 0.0_f32;
    for _ in 0..80 {
        world.step(TICK);
        highest = highest.max(world.pose(ball).unwrap().position.y - 0.5);
    }
    assert!((highest - 5.0 * 0.64).abs() < 0.25, "{highest}");
}

#[test]
fn a_fast_ball_stops_at_a_sheet_unless_their_layers_do_not_meet() {
    let vertices = vec![Vec3::new(20.0, -50.0, -50.0), Vec3::new(20.0, -50.0, 50.0), Vec3::new(20.0, 50.0, 0.0)];
    let sheet = mesh_body(Mesh { vertices, triangles: vec![[0, 1, 2]] });
    for (collides_with, passes) in [(1, false), (2, true)] {
        let mut world = World::new();
        world.add(Body { layers: Layers { member_of: 1, collides_with: 1 }, ..sheet.clone() });
        let ball = world.add(Body { layers: Layers { member_of: 1, collides_with }, ..ball(Vec3::ZERO, 0.05) });
        world.set_velocity(ball, Vec3::X * 170.0);
        run(&mut world, 30);
        assert_eq!(world.pose(ball).unwrap().position.x > 20.0, passes);
    }
}

#[test]
fn moved_bodies_carry_and_push_sleeping_ones() {
    let mut world = World::new();
    world.add(floor());
    let platform = world.add(Body { motion: Motion::Moved, ..cuboid([-1.0, 0.1, -1.0], [1.0, 1.9, 1.0]) });
    let rider = world.add(dynamic_cube(Vec3::Y * 2.2, 0.5));
    let ahead = world.add(dynamic_cube(Vec3::new(4.0, 0.5, 0.0), 1.0));
    run(&mut world, 120);
    for tick in 1..=300_u16 {
        world.move_to(platform, Pose::at(Vec3::new(f32::from(tick) * TICK, 1.0, 0.0)));
        world.step(TICK);
    }
    assert!((world.pose(rider).unwrap().position.x - 4.9).abs() < 0.1, "{:?}", world.pose(rider));
    assert!((world.pose(ahead).unwrap().position.x - 6.5).abs() < 0.1, "{:?}", world.pose(ahead));
}

#[test]
fn rays_and_spheres_meet_scaled_and_mirrored_shapes() {
    let mut world = World::new();
    let wedge = Part::from(Geometry::Mesh(prism(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]], [-1.0, 1.0])));
    let body = world.add(scaled(&wedge, Vec3::new(-4.0, 2.0, 1.0), Vec3::ZERO));
    world.add(Body { trigger: true, ..cuboid([-9.0, 4.0, -9.0], [9.0, 5.0, 9.0]) });
    let down = |world: &World, x, radius| {
        world.cast_ray(Vec3::new(x, 10.0, 0.0), Vec3::NEG_Y, f32::INFINITY, radius, Layers::ALL, None)
    };
    let hit = down(&world, -2.0, 0.0).unwrap();
    assert!(hit.body == body && (hit.distance - 9.0).abs() < 1e-4);
    assert!(hit.normal.abs_diff_eq(Vec3::new(1.0, 2.0, 0.0).normalize(), 1e-4));
    assert!((down(&world, -2.0, 0.5).unwrap().distance - (9.0 - 0.5 / hit.normal.y)).abs() < 1e-3);
    assert_eq!(down(&world, 2.0, 0.5), None);
    world.add(scaled(&Geometry::Sphere { radius: 1.0 }.into(), Vec3::new(1.0, 3.0, 1.0), Vec3::X * 5.0));
    assert!((down(&world, 5.0, 0.0).unwrap().distance - 7.0).abs() < 1e-3);
}

#[test]
fn only_what_is_near_costs_anything() {
    let tile = Part::from(Geometry::Mesh(box_mesh([0.0, -0.2, 0.0], [1.0, 0.0, 1.0])));
    let at = |index: u16| Vec3::new(f32::from(index % 200), 0.0, f32::from(index / 200));
    let tiles = (0..20_000).map(|index| scaled(&tile, Vec3::new(1.0, 1.0 + f32::from(index) * 1e-4, 1.0), at(index)));
    let far = mesh_body(box_mesh([500.0; 3], [501.0; 3]));
    let mut stage = Stage::new(Pose::IDENTITY, tiles.chain([far.clone()]), [5.0, 0.0, 5.0]);
    assert_eq!(stage.run(Vec3::X * 4.0, 30).ticks_in_air, 0);
    assert_eq!(stage.world.dynamics.body_count(), 0);
    let cube = stage.add(dynamic_cube(Vec3::new(50.0, 2.0, 50.0), 0.5));
    stage.run(Vec3::ZERO, 90);
    assert!((stage.position(cube).y - 0.25).abs() < 0.005);
    assert!(stage.world.dynamics.body_count() < 20);
    assert!(tile.shape.has_tree() && !far.parts[0].shape.has_tree());
}
