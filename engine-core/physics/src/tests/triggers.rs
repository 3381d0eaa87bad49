//! Entering and leaving.

use glam::Vec3;

use super::stage::*;
use crate::{Body, Layers, Motion, Pose, TriggerEvent, World};

fn trigger(min: [f32; 3], max: [f32; 3]) -> Body {
    Body { trigger: true, ..mesh_body(box_mesh(min, max)) }
}

#[test]
fn a_character_enters_and_leaves_once_even_within_one_slow_frame() {
    for place in places() {
        let mut stage = Stage::new(place, [floor()], [0.0; 3]);
        let trigger = stage.add(trigger([1.0, -5.0, -5.0], [5.0, 5.0, 5.0]));
        let other = stage.walker;
        let event = |entered| TriggerEvent { trigger, other, entered };
        assert!(stage.run(Vec3::X * 3.0, 60).slowest(Vec3::X) > 2.98);
        assert_eq!((stage.world.take_events(), stage.world.inside(trigger)), (vec![event(true)], vec![other]));
        stage.run(Vec3::X * 3.0, 60);
        assert_eq!(stage.world.take_events(), [event(false)]);
        stage.world.walk(other, place.rotation * Vec3::NEG_X * 12.0);
        stage.world.step(0.5);
        assert_eq!(stage.world.take_events(), [event(true), event(false)]);
    }
}

#[test]
fn bodies_that_can_move_are_reported_and_so_is_removal() {
    let mut world = World::new();
    world.add(floor());
    let zone = trigger([-2.0, 0.0, -2.0], [2.0, 2.0, 2.0]);
    let zone = Body { layers: Layers { member_of: 1, collides_with: 1 }, ..zone };
    let trigger = world.add(zone.clone());
    let cube = world.add(dynamic_cube(Vec3::Y * 4.0, 0.5));
    let door = world.add(Body { motion: Motion::Moved, ..mesh_body(box_mesh([1.0; 3], [1.5; 3])) });
    world.add(Body {
        layers: Layers { member_of: 2, collides_with: 1 },
        ..dynamic_cube(Vec3::new(-1.0, 1.0, 0.0), 0.5)
    });
    let event = |other, entered| TriggerEvent { trigger, other, entered };
    run(&mut world, 120);
    assert_eq!(world.take_events(), [event(door, true), event(cube, true)]);

    world.replace(trigger, zone);
    world.move_to(door, Pose::at(Vec3::X * 5.0));
    run(&mut world, 1);
    assert_eq!(world.take_events(), [event(door, false)]);
    world.remove(cube);
    world.teleport(trigger, Pose::at(Vec3::X * 5.0));
    run(&mut world, 1);
    assert_eq!(world.take_events(), [event(cube, false), event(door, true)]);
    world.remove(trigger);
    run(&mut world, 1);
    assert_eq!(world.take_events(), [event(door, false)]);
}
