//! Heaps.

use glam::Vec3;

use super::stage::*;
use crate::{Body, Geometry, Mesh, Motion, Outcome, Pose, Settled, settle};

fn settled(bodies: &[Body]) -> Vec<Settled> {
    settle(bodies, &mut |_| true).unwrap()
}

#[test]
fn copies_in_one_place_become_a_low_heap_without_overlaps() {
    for (size, centre) in [(0.5, Vec3::ZERO), (0.05, Vec3::splat(1000.0))] {
        let ground = Body { pose: Pose::at(centre), ..mesh_body(box_mesh([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])) };
        let bodies: Vec<Body> = std::iter::repeat_n(dynamic_cube(centre, size), 20).chain([ground]).collect();
        let heap = settled(&bodies);
        assert_eq!(heap, settled(&bodies));
        let placed: Vec<Body> = heap.iter().map(|one| Body { pose: one.pose, ..bodies[one.index].clone() }).collect();
        for (one, body) in heap.iter().zip(&placed) {
            let offset = (one.pose.position - centre) / size;
            assert_eq!(one.outcome, Outcome::Rested);
            assert!((0.48..3.0).contains(&offset.y) && offset.length() < 8.0, "{size}: {offset}");
            assert!(!placed[..one.index].iter().any(|other| other.overlaps(body, size * 0.03)));
        }
        assert!(heap.iter().any(|one| one.pose.position.y - centre.y > 0.6 * size));
    }
}

#[test]
fn what_rests_already_stays_and_what_is_sunk_comes_straight_up() {
    let starts = [[0.0, 0.5, 0.0], [0.0, 1.5, 0.0], [5.0, 0.1, 0.0], [9.0, 7.0, 0.0]];
    let ends = [[0.0, 0.5, 0.0], [0.0, 1.5, 0.0], [5.0, 0.5, 0.0], [9.0, 0.5, 0.0]];
    let bodies: Vec<Body> = starts.iter().map(|&start| dynamic_cube(start.into(), 1.0)).chain([floor()]).collect();
    for (one, end) in settled(&bodies).iter().zip(ends) {
        assert!(one.pose.position.abs_diff_eq(end.into(), 0.01) && one.pose.rotation.w > 0.9999, "{one:?}");
    }
}

#[test]
fn a_heap_on_a_bumpy_mesh_rests_within_a_few_seconds() {
    let mut ground = Mesh::default();
    for row in 0..48_u8 {
        let x = f32::from(row) / 4.0 - 6.0;
        let y = 0.01 * (f32::from(row) * 5.0).sin();
        ground.vertices.extend([Vec3::new(x, y, -6.0), Vec3::new(x, y, 6.0)]);
    }
    ground.triangles = (0..94).map(|first| [first, first + 1, first + 2]).collect();
    let bodies: Vec<Body> = std::iter::repeat_n(dynamic_cube(Vec3::Y, 0.5), 30).chain([mesh_body(ground)]).collect();
    let mut steps = 0;
    let mut count = |_| {
        steps += 1;
        true
    };
    let heap = settle(&bodies, &mut count).unwrap();
    assert!(steps < 6 * 120 && heap.iter().all(|one| one.outcome == Outcome::Rested), "{steps}");
}

#[test]
fn a_crowd_stays_in_its_room() {
    let room = mesh_body(room([-1.5, 0.0, -1.5], [1.5, 2.0, 1.5]));
    let ball = Body {
        parts: vec![Geometry::Sphere { radius: 0.25 }.into()],
        pose: Pose::at(Vec3::new(1.4, 1.0, 0.0)),
        motion: Motion::Dynamic,
        ..Body::default()
    };
    let bodies: Vec<Body> = std::iter::repeat_n(ball, 15).chain([room]).collect();
    for one in settled(&bodies) {
        assert!(one.outcome == Outcome::Rested && one.pose.position.abs().max_element() < 1.26, "{one:?}");
    }
}

#[test]
fn what_nothing_catches_is_reported_and_left_where_it_was() {
    let bodies = [floor(), dynamic_cube(Vec3::new(80.0, 3.0, 0.0), 1.0), dynamic_cube(Vec3::Y, 1.0)];
    let heap = settled(&bodies);
    assert_eq!(heap[0], Settled { index: 1, pose: bodies[1].pose, outcome: Outcome::Fell });
    assert_eq!((heap[1].index, heap[1].outcome), (2, Outcome::Rested));
    assert_eq!(settled(&bodies[2..])[0].outcome, Outcome::Fell);
}

#[test]
fn it_reports_progress_and_can_be_cancelled() {
    let mut reports = Vec::new();
    let mut keep_going = |progress| {
        reports.push(progress);
        reports.len() < 50
    };
    assert_eq!(settle(&[floor(), dynamic_cube(Vec3::Y * 9.0, 1.0)], &mut keep_going), None);
    assert!(reports.len() == 50 && reports.is_sorted() && reports[49] < 1.0);
}
