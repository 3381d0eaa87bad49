//! The controller among things that move.

use glam::{Quat, Vec3};

use super::stage::*;
use crate::{Body, BodyId, Motion, Pose};

fn moved(min: [f32; 3], max: [f32; 3]) -> Body {
    Body { motion: Motion::Moved, ..cuboid(min, max) }
}

/// Moves a body by a function of the time, and calls `check` after each tick.
fn drive(stage: &mut Stage, id: BodyId, ticks: u16, pose: impl Fn(f32) -> Pose, mut check: impl FnMut(&Stage, Pose)) {
    for tick in 1..=ticks {
        let pose = pose(f32::from(tick) * TICK);
        stage.world.move_to(id, stage.in_world(pose));
        stage.world.step(TICK);
        check(stage, pose);
    }
}

#[test]
fn it_rides_platforms_that_slide_rise_sink_and_turn() {
    let motions =
        [(Vec3::X * 5.0, 0.0), (Vec3::Y * 8.0, 0.0), (Vec3::NEG_Y * 30.0, 0.0), (Vec3::new(1.0, 0.05, 0.0), 1.5)];
    for place in places() {
        for (velocity, spin) in motions {
            let mut stage = Stage::new(place, [], [2.0, 0.2, 0.0]);
            let platform = stage.add(moved([-3.0, -0.1, -3.0], [3.0, 0.1, 3.0]));
            stage.run(Vec3::ZERO, 20);
            let pose = |time: f32| Pose { position: velocity * time, rotation: Quat::from_rotation_y(spin * time) };
            drive(&mut stage, platform, 600, pose, |stage, pose| {
                let on_platform = pose.to_affine().inverse().transform_point3(stage.feet());
                assert!(on_platform.abs_diff_eq(Vec3::new(2.0, 0.1, 0.0), 0.001), "{velocity}: {on_platform}");
                assert!(stage.is_grounded());
            });
            let turned = stage.world.pose(stage.walker).unwrap().rotation;
            assert!(turned.angle_between(pose(10.0).rotation) < 0.003);
        }
    }
}

#[test]
fn a_jump_on_a_moving_platform_lands_on_the_same_spot() {
    let mut stage = Stage::new(Pose::IDENTITY, [], [0.0, 0.2, 0.0]);
    let platform = stage.add(moved([-1.0, -0.1, -1.0], [1.0, 0.1, 1.0]));
    stage.run(Vec3::ZERO, 20);
    let velocity = Vec3::new(4.0, 1.0, 0.0);
    drive(&mut stage, platform, 60, |time| Pose::at(velocity * time), |_, _| {});
    assert!(stage.world.jump(stage.walker, 1.0));
    drive(&mut stage, platform, 120, |time| Pose::at(velocity * (1.0 + time)), |_, _| {});
    assert!(stage.feet().abs_diff_eq(Vec3::new(12.0, 3.1, 0.0), 0.01), "{}", stage.feet());
}

#[test]
fn a_lift_picks_it_up_from_the_floor_and_sets_it_down_again() {
    let mut stage = Stage::new(Pose::IDENTITY, [floor()], [0.0; 3]);
    let lift = stage.add(Body { pose: Pose::at(Vec3::NEG_Y), ..moved([-1.0, -0.1, -1.0], [1.0, 0.1, 1.0]) });
    drive(
        &mut stage,
        lift,
        188,
        |time| Pose::at(Vec3::Y * (3.0 * time.sin() - 1.0)),
        |stage, pose| {
            assert!((stage.feet().y - (pose.position.y + 0.1).max(0.0)).abs() < 0.003, "{} {pose:?}", stage.feet());
            assert!(stage.is_grounded());
        },
    );
}

#[test]
fn a_wall_scrapes_it_off_a_platform() {
    let mut stage = Stage::new(Pose::IDENTITY, [cuboid([2.0, 0.3, -5.0], [2.1, 5.0, 5.0])], [0.0, 0.2, 0.0]);
    let platform = stage.add(moved([-1.0, -0.1, -1.0], [1.0, 0.1, 1.0]));
    stage.run(Vec3::ZERO, 20);
    drive(
        &mut stage,
        platform,
        150,
        |time| Pose::at(Vec3::X * 2.0 * time),
        |stage, _| {
            assert!(stage.feet().x < 1.653 || stage.feet().y < -1.0, "{}", stage.feet());
        },
    );
    assert!(!stage.is_grounded());
}

#[test]
fn doors_push_it_but_never_through_a_wall() {
    for place in places() {
        for speed in [0.2, 3.0, 12.0] {
            let mut stage = Stage::new(place, [floor(), cuboid([3.0, 0.0, -9.0], [3.1, 9.0, 9.0])], [0.5, 0.0, 0.0]);
            let door = stage.add(moved([-0.05, 0.0, -1.0], [0.05, 2.5, 1.0]));
            let pose = |time: f32| Pose::at(Vec3::new((speed * time).min(2.95), 1.25, 0.0));
            drive(&mut stage, door, (4.0 / speed / TICK) as u16, pose, |stage, door| {
                let feet = stage.feet();
                assert!(feet.x < 2.655 && feet.y > -0.003, "{speed}: {feet}");
                if (0.1..2.2).contains(&door.position.x) {
                    assert!((feet.x - door.position.x - 0.4).abs() < 0.001, "{speed}: {feet} {door:?}");
                }
            });
        }
    }
}

#[test]
fn a_swinging_door_sweeps_it_aside() {
    let mut stage = Stage::new(Pose::IDENTITY, [floor()], [0.8, 0.0, -0.6]);
    let leaf = cuboid([0.0, 0.0, -0.03], [1.5, 2.5, 0.03]);
    let part = crate::Part { transform: leaf.pose.to_affine(), ..leaf.parts[0].clone() };
    let door = stage.add(Body { parts: vec![part], motion: Motion::Moved, ..Body::default() });
    let pose = |time: f32| Pose { rotation: Quat::from_rotation_y(1.5 * time), ..Pose::IDENTITY };
    drive(&mut stage, door, 60, pose, |stage, pose| assert!((pose.rotation.inverse() * stage.feet()).z < -0.378));
}

#[test]
fn it_pushes_light_bodies_and_not_heavy_ones() {
    for (size, mass, range) in [(0.2, 0.5, 5.0..12.0), (0.8, 20.0, 6.0..9.0), (0.8, 500.0, 1.99..2.01)] {
        let mut stage = Stage::new(Pose::IDENTITY, [floor()], [0.0; 3]);
        let body = stage.add(Body { mass: Some(mass), ..dynamic_cube(Vec3::new(2.0, size / 2.0, 0.0), size) });
        let track = stage.run(Vec3::X * 2.0, 180);
        assert!(range.contains(&stage.position(body).x), "{mass}: {}", stage.position(body));
        assert!(track.highest() < 0.01 && track.slowest(Vec3::X) > -0.01, "{mass}: {}", track.slowest(Vec3::X));
    }
}

#[test]
fn it_stands_still_on_a_dynamic_crate_and_falls_when_that_is_removed() {
    let mut stage = Stage::new(Pose::IDENTITY, [floor()], [0.0, 1.5, 0.0]);
    let body = stage.add(dynamic_cube(Vec3::Y * 0.5, 1.0));
    stage.run(Vec3::ZERO, 90);
    assert!(stage.run(Vec3::ZERO, 60).length() < 0.001);
    assert_eq!(stage.world.ground(stage.walker).unwrap().body, body);
    stage.world.remove(body);
    assert!(stage.run(Vec3::ZERO, 60).end().y.abs() < 0.001);
}
