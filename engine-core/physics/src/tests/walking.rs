//! The controller among things that stand still.

use glam::{Quat, Vec3};

use super::stage::*;
use crate::{Body, Character, Geometry, Layers, Mesh, Part, Pose};

/// Eight steps from X = 0, and a landing.
fn stairs(rise: f32, run: f32, bevel: f32) -> Vec<Body> {
    let step = |index: u8| {
        let x = f32::from(index) * run;
        let y = f32::from(index + 1) * rise;
        mesh_body(prism(&[[x, 0.0], [x, y - bevel], [x + bevel / 2.0, y], [40.0, y], [40.0, 0.0]], [-30.0, 30.0]))
    };
    (0..8).map(step).chain([floor()]).collect()
}

#[test]
fn stairs_are_climbed_and_descended_at_full_pace_on_the_ground() {
    let flights =
        [(0.1, 0.3, 0.0), (0.18, 0.28, 0.0), (0.25, 0.25, 0.06), (0.35, 0.3, 0.0), (0.35, 1.0, 0.1), (0.3, 0.15, 0.0)];
    for place in places() {
        for (rise, run, bevel) in flights {
            for velocity in [Vec3::X * 0.5, Vec3::X * 4.0, Vec3::X * 10.0, Vec3::new(2.0, 0.0, 3.5)] {
                let case = format!("{rise} by {run} at {velocity}, {place:?}");
                let mut stage = Stage::new(place, stairs(rise, run, bevel), [-1.0, 0.0, 0.0]);
                let ticks = ((8.0 * run + 2.0) / velocity.x / TICK) as usize;
                for (velocity, height) in [(velocity, 8.0 * rise), (-velocity, 0.0)] {
                    let track = stage.run(velocity, ticks);
                    assert!((track.end().y - height).abs() < 0.002, "{case}: ends at {}", track.end());
                    assert!(track.slowest(velocity) > 0.97 * velocity.length(), "{case}: {}", track.slowest(velocity));
                    assert_eq!(track.ticks_in_air, 0, "{case}");
                }
            }
        }
    }
}

#[test]
fn the_step_height_is_the_limit_for_any_size_pace_and_angle() {
    for place in places() {
        for (radius, step_height) in [(0.35, 0.35), (0.5, 0.1), (0.2, 0.6), (0.4, 0.25), (0.35, 0.0)] {
            for velocity in [Vec3::X * 0.3, Vec3::X * 4.0, Vec3::X * 20.0, Vec3::new(1.0, 0.0, 4.0)] {
                for (extra, is_climbed) in [(0.0, true), (0.015, false), (0.1, false)] {
                    let character = Character { radius, step_height, ..Character::default() };
                    let step = cuboid([0.0, -1.0, -50.0], [80.0, step_height + extra, 50.0]);
                    let mut stage = Stage::with(character, place, [floor(), step], [-0.6, 0.0, 0.0]);
                    let track = stage.run(velocity, 180);
                    let case = format!("{character:?} + {extra} at {velocity}: {}", track.end());
                    assert_eq!(track.end().x > 0.1, is_climbed, "{case}");
                    assert!(is_climbed || track.highest() < 0.003, "{case} rose to {}", track.highest());
                }
            }
        }
    }
}

#[test]
fn it_stands_still_half_way_up_a_step() {
    let mut stage = Stage::new(Pose::IDENTITY, stairs(0.3, 0.3, 0.0), [-1.0, 0.0, 0.0]);
    for _ in 0..40 {
        stage.run(Vec3::X * 3.0, 1);
        let track = stage.run(Vec3::ZERO, 10);
        assert_eq!((track.length(), track.ticks_in_air), (0.0, 0), "{}", track.end());
    }
}

#[test]
fn a_threshold_is_crossed_under_a_low_lintel_and_through_an_exact_doorway() {
    for place in places() {
        let sill = cuboid([0.0, 0.0, -1.0], [0.3, 0.2, 1.0]);
        let lintel = cuboid([0.0, 2.02, -1.0], [0.3, 3.0, 1.0]);
        let posts = [cuboid([0.0, 0.0, 0.35], [0.3, 3.0, 2.0]), cuboid([0.0, 0.0, -2.0], [0.3, 3.0, -0.35])];
        let mut stage = Stage::new(place, [floor(), sill, lintel].into_iter().chain(posts), [-1.0, 0.0, 0.0]);
        let track = stage.run(Vec3::X * 4.0, 40);
        assert!(track.slowest(Vec3::X) > 3.9, "{}", track.slowest(Vec3::X));
    }
}

#[test]
fn a_drop_is_a_fall_and_not_a_snap() {
    let ledge = cuboid([-5.0, 0.0, -5.0], [0.0, 0.6, 5.0]);
    let track = Stage::new(Pose::IDENTITY, [floor(), ledge], [-1.0, 0.6, 0.0]).run(Vec3::X * 4.0, 60);
    assert!(track.ticks_in_air > 12 && track.end().y.abs() < 0.001, "{} {}", track.ticks_in_air, track.end());
    assert!(track.slowest(Vec3::Y) > -3.5 && track.slowest(Vec3::X) > 3.99);
}

#[test]
fn it_slides_along_a_wall_of_pieces_and_rests_in_corners() {
    for place in places() {
        let piece = |index: u8| {
            let x = f32::from(index);
            let proud = f32::from(index % 2) * 0.001;
            mesh_body(box_mesh([x, 0.0, 1.0 - proud], [x + 0.999, 3.0, 2.0]))
        };
        let mut stage = Stage::new(place, (0..20).map(piece).chain([floor()]), [0.5, 0.0, 0.64]);
        let track = stage.run(Vec3::new(3.0, 0.0, 3.0), 300);
        assert!(track.slowest(Vec3::X) > 2.95 && track.highest() < 0.001, "{}", track.slowest(Vec3::X));

        for degrees in [20.0_f32, 60.0, 90.0, 135.0, 170.0] {
            let wall = |side: f32| {
                let rotation = Quat::from_rotation_y(side * degrees.to_radians() / 2.0);
                let body = cuboid([-20.0, 0.0, -0.5], [20.0, 3.0, 0.5]);
                Body { pose: Pose { position: rotation * Vec3::new(0.0, 1.5, side * 0.5), rotation }, ..body }
            };
            let mut stage = Stage::new(place, [floor(), wall(1.0), wall(-1.0)], [-4.0, 0.0, 0.1]);
            let velocity = Vec3::new(5.0, 0.0, 0.1);
            let end = stage.run(velocity, 240).end();
            assert!((end.x + 0.35 / (degrees.to_radians() / 2.0).sin()).abs() < 0.015, "{degrees}: {end}");
            assert!(stage.run(velocity, 120).length() < 0.001, "{degrees}");
        }
    }
}

#[test]
fn slopes_up_to_the_limit_are_walked_and_stood_on() {
    for place in places() {
        for degrees in [5.0, 30.0, 45.0] {
            let mut stage = Stage::new(place, [floor(), ramp(degrees, 20.0)], [-1.0, 0.0, 0.0]);
            let velocity = Vec3::new(4.0, 0.0, 1.0);
            let up = stage.run(velocity, 120);
            let still = stage.run(Vec3::ZERO, 300);
            let down = stage.run(-2.0 * velocity, 60);
            assert!(up.slowest(Vec3::X) > 3.98 && down.slowest(Vec3::NEG_X) > 7.98, "{degrees}");
            assert_eq!(still.length(), 0.0, "{degrees}");
            assert_eq!(up.ticks_in_air + still.ticks_in_air + down.ticks_in_air, 0, "{degrees}");
            assert!(up.slowest(Vec3::Y) > -0.01 && down.end().y.abs() < 0.001, "{degrees}");
        }
    }
}

#[test]
fn steeper_slopes_are_neither_climbed_nor_jumped_up() {
    for place in places() {
        for degrees in [46.0, 60.0, 80.0, 89.0] {
            for velocity in [Vec3::X * 6.0, Vec3::new(2.0, 0.0, 1.0)] {
                let mut stage = Stage::new(place, [floor(), ramp(degrees, 5.0)], [-1.0, 0.0, 0.0]);
                assert!(stage.run(velocity, 60).highest() < 0.003, "{degrees}");
                let pushing = stage.run(velocity, 60);
                assert!((pushing.length() - velocity.z).abs() < 0.01, "{degrees}: {}", pushing.length());
                for _ in 0..300 {
                    stage.world.jump(stage.walker, 1.0);
                    assert!(stage.run(velocity, 1).end().y < 1.01, "{degrees}");
                }
            }
        }
        let mut stage = Stage::new(place, [floor(), ramp(55.0, 5.0)], [2.0, 4.0, 0.0]);
        assert!(stage.run(Vec3::X * 4.0, 120).end().y < 0.003 && stage.is_grounded());
    }
}

#[test]
fn it_walks_out_of_a_gap_that_it_has_sunk_into() {
    for width in [0.2, 0.55, 0.66] {
        for speed in [0.3, 4.0] {
            let sides = [
                cuboid([-20.0, -9.0, -5.0], [-width / 2.0, 0.0, 5.0]),
                cuboid([width / 2.0, -9.0, -5.0], [20.0, 0.0, 5.0]),
            ];
            let mut stage = Stage::new(Pose::IDENTITY, sides, [0.0; 3]);
            assert!(stage.run(Vec3::ZERO, 60).end().y < -0.01 && stage.is_grounded());
            let track = stage.run(Vec3::X * speed, 120);
            assert!(
                track.slowest(Vec3::X) > 0.97 * speed && track.end().y.abs() < 0.001,
                "{width}, {speed}: {}",
                track.end()
            );
        }
    }
}

#[test]
fn it_can_jump_out_from_between_two_steep_slopes() {
    let side = |x: f32| mesh_body(prism(&[[0.0, 0.0], [x, 3.0], [x, 0.0]], [-5.0, 5.0]));
    let mut stage = Stage::new(Pose::IDENTITY, [side(1.5), side(-1.5)], [0.3, 3.0, 0.0]);
    stage.run(Vec3::ZERO, 120);
    assert!(stage.run(Vec3::ZERO, 60).length() < 0.001);
    assert!(stage.run(Vec3::Z * 2.0, 30).end().z > 0.99);
    assert!(stage.world.jump(stage.walker, 1.0));
}

#[test]
fn a_jump_has_its_height_at_any_frame_rate_and_ends_at_a_ceiling() {
    for rate in [20.0, 60.0, 240.0] {
        let mut stage = Stage::new(Pose::IDENTITY, [floor()], [0.0; 3]);
        assert!(stage.world.jump(stage.walker, 1.2) && !stage.world.jump(stage.walker, 1.2));
        let mut highest = 0.0_f32;
        for _ in 0..300 {
            stage.world.step(1.0 / rate);
            highest = highest.max(stage.feet().y);
        }
        assert!((highest - 1.2).abs() < 0.004 && stage.is_grounded(), "{highest}");
    }
    let mut stage = Stage::new(Pose::IDENTITY, [floor(), cuboid([-5.0, 2.0, -5.0], [5.0, 3.0, 5.0])], [0.0; 3]);
    stage.world.jump(stage.walker, 1.2);
    let track = stage.run(Vec3::X, 60);
    assert!((track.highest() - 0.2).abs() < 0.003 && track.ticks_in_air < 18, "{}", track.ticks_in_air);
    assert!(track.slowest(Vec3::X) > 0.99);
}

#[test]
fn a_jump_reaches_a_ledge_of_its_height_and_not_a_much_higher_one() {
    for (height, is_reached) in [(1.0, true), (1.15, false)] {
        let mut stage =
            Stage::new(Pose::IDENTITY, [floor(), cuboid([0.0, 0.0, -5.0], [50.0, height, 5.0])], [-0.5, 0.0, 0.0]);
        stage.world.jump(stage.walker, 1.0);
        assert_eq!(stage.run(Vec3::X * 4.0, 120).end().x > 0.0, is_reached, "{height}");
    }
}

#[test]
fn a_ramp_into_a_ceiling_stops_it_without_jitter() {
    let ceiling = cuboid([-5.0, 3.0, -5.0], [15.0, 4.0, 5.0]);
    let mut stage = Stage::new(Pose::IDENTITY, [floor(), ramp(20.0, 5.0), ceiling], [-1.0, 0.0, 0.0]);
    assert!((stage.run(Vec3::X * 4.0, 120).end().y - 1.2).abs() < 0.005);
    assert!(stage.run(Vec3::X * 4.0, 60).length() < 0.001);
}

#[test]
fn joins_of_tiles_neither_catch_it_nor_let_it_sink() {
    let half = 0.4995;
    let bevelled = [[-half, -0.2], [-half, -0.03], [0.03 - half, 0.0], [half - 0.03, 0.0], [half, -0.03], [half, -0.2]];
    let corners = [[-half, -half], [-half, half], [half, half], [half, -half]].map(|[x, z]| Vec3::new(x, 0.0, z));
    let tiles = [
        (Geometry::Box { half_extents: Vec3::new(0.5, 0.1, 0.5) }, -0.1),
        (Geometry::Mesh(box_mesh([-half, -0.2, -half], [half, 0.0, half])), 0.0),
        (Geometry::Mesh(prism(&bevelled, [-half, half])), 0.0),
        (Geometry::Mesh(Mesh { vertices: corners.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] }), 0.0),
    ];
    for place in places() {
        for (geometry, y) in tiles.clone() {
            let tile = Part::from(geometry);
            for velocity in [Vec3::X * 4.0, Vec3::new(3.0, 0.0, 3.0), Vec3::new(0.5, 0.0, 0.1)] {
                let at = |index: i16| Vec3::new(f32::from(index % 14), y, f32::from(index / 14));
                let mirror = |index: i16| Vec3::new(if index % 3 == 0 { -1.0 } else { 1.0 }, 1.0, 1.0);
                let bodies = (0..196).map(|index| scaled(&tile, mirror(index), at(index)));
                let track = Stage::new(place, bodies, [0.0, 0.0, 0.5]).run(velocity, 180);
                assert!(track.slowest(velocity) > velocity.length() - 0.02, "{tile:?} {}", track.slowest(velocity));
                assert!(track.lowest() > -0.002 && track.highest() < 0.001 && track.ticks_in_air == 0, "{tile:?}");
            }
        }
    }
}

#[test]
fn a_huge_or_flattened_floor_is_as_smooth_as_a_small_one() {
    let cube = Part::from(Geometry::Box { half_extents: Vec3::ONE });
    for scale in [Vec3::new(5000.0, 1.0, 5000.0), Vec3::new(20.0, 0.0, -20.0)] {
        let mut stage = Stage::new(places()[1], [scaled(&cube, scale, Vec3::NEG_Y * scale.y)], [-2.0, 0.0, -2.1]);
        let track = stage.run(Vec3::new(3.0, 0.0, 3.1), 120);
        assert!(track.slowest(Vec3::X) > 2.98 && track.highest() - track.lowest() < 0.001 && track.ticks_in_air == 0);
    }
}

#[test]
fn it_never_passes_through_a_sheet() {
    let sheet = |corners: [[f32; 3]; 3]| {
        mesh_body(Mesh { vertices: corners.map(Vec3::from).into(), triangles: vec![[0, 1, 2]] })
    };
    let ground = sheet([[-90.0, 0.0, -90.0], [90.0, 0.0, -90.0], [0.0, 0.0, 90.0]]);
    let wall = sheet([[9.0, -90.0, -90.0], [9.0, -90.0, 90.0], [9.0, 900.0, 0.0]]);
    for place in places() {
        let mut stage = Stage::new(place, [ground.clone(), wall.clone()], [0.0, 400.0, 0.0]);
        stage.world.walk(stage.walker, place.rotation * Vec3::X * 200.0);
        for _ in 0..15 {
            stage.world.step(1.0);
        }
        assert!(stage.feet().abs_diff_eq(Vec3::X * 8.65, 0.02), "{}", stage.feet());
    }
}

#[test]
fn it_gets_out_of_what_it_starts_in() {
    let ball =
        Body { parts: vec![Geometry::Sphere { radius: 2.0 }.into()], pose: Pose::at(Vec3::Y), ..Body::default() };
    let cases = [
        (floor(), -0.2),
        (floor(), -0.9),
        (cuboid([-0.1, 0.0, -9.0], [0.1, 3.0, 9.0]), 0.0),
        (cuboid([-3.0, 0.0, -3.0], [3.0, 5.0, 3.0]), 0.0),
        (mesh_body(box_mesh([-1.0, 0.0, -1.0], [1.0, 4.0, 1.0])), 0.0),
        (cuboid([-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]), 0.0),
        (ball, 0.0),
    ];
    for place in places() {
        for (body, y) in cases.clone() {
            let mut stage = Stage::new(place, [floor(), body.clone()], [0.0, y, 0.0]);
            let end = stage.run(Vec3::ZERO, 90).end();
            assert!(stage.is_grounded() && end.y > -0.004 && end.length() < 6.0, "{body:?}: {end}");
            let away = end.with_y(0.0).normalize_or(Vec3::X) * 4.0;
            assert!(stage.run(away, 120).slowest(away) > 3.9, "{body:?}: {end}");
        }
    }
}

#[test]
fn a_room_made_of_one_mesh_is_not_something_to_get_out_of() {
    let room =
        scaled(&Geometry::Mesh(room([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0])).into(), Vec3::new(-1.0, 1.0, 2.0), Vec3::ZERO);
    let end = Stage::new(Pose::IDENTITY, [room], [0.0; 3]).run(Vec3::Z * 4.0, 120).end();
    assert!(end.abs_diff_eq(Vec3::Z * 3.65, 0.003), "{end}");
}

#[test]
fn characters_block_each_other_unless_their_layers_do_not_meet() {
    for (collides_with, x) in [(1, 1.3), (2, 4.0)] {
        let mut stage = Stage::with(
            Character { layers: Layers { member_of: 1, collides_with: 1 }, ..Character::default() },
            Pose::IDENTITY,
            [floor()],
            [0.0; 3],
        );
        let other = Character { layers: Layers { member_of: 1, collides_with }, ..Character::default() };
        stage.world.add_character(other, Vec3::X * 2.0);
        assert!((stage.run(Vec3::X * 4.0, 60).end().x - x).abs() < 0.005, "{}", stage.feet());
    }
}

#[test]
fn a_shove_dies_away_and_a_throw_leaves_the_ground() {
    let mut stage = Stage::new(Pose::IDENTITY, [floor()], [0.0; 3]);
    stage.world.apply_impulse(stage.walker, Vec3::X * 420.0, None);
    assert!((stage.run(Vec3::ZERO, 60).end().x - 1.2).abs() < 0.06);
    assert_eq!(stage.world.velocity(stage.walker), Vec3::ZERO);
    stage.world.set_velocity(stage.walker, Vec3::Y * 9.81);
    assert!((stage.run(Vec3::ZERO, 150).highest() - 4.905).abs() < 0.01);
}
