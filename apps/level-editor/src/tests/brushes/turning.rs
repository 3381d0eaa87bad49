use glam::{DVec3, Vec3, vec3};
use viewport::gizmo::Mode;

use super::{Bench, block};
use crate::tests::id;
use crate::tools::{Event, Pivot, gizmo_frame};

fn three_brushes() -> Vec<(u32, String)> {
    let at = |position: &str| block(&format!("Transform: (position: ({position})),"), [0.0; 3], [1.0, 2.0, 0.25]);
    vec![(1, at("3, 0, -2")), (2, at("-4, 1, 1")), (3, at("2, 0.5, 3.03125"))]
}

impl Bench {
    fn vertices(&self) -> Vec<DVec3> {
        self.brushes().iter().flat_map(|brush| brush.solid.vertices().to_vec()).collect()
    }

    /// Takes hold of a ring of the gizmo, and types the axis and the angle.
    fn turn(&mut self, keys: &str) {
        self.frame(&[]);
        let active = self.host.selection.active().unwrap();
        let frame = gizmo_frame(&self.host.document, &self.world, &self.world.tops, active, &self.settings).unwrap();
        let camera = self.input.camera;
        let metres_per_point = camera.half_extent(camera.depth_of(frame.origin)).y * 2.0 / camera.size.y;
        let grip = frame.origin + vec3(0.4, 0.0, 0.9).normalize() * 90.0 * metres_per_point;
        self.drag(grip, grip);
        self.type_in(keys);
        self.release();
    }

    /// The angles are whole hundredths of a degree.
    fn go_round(&mut self, axis: char, angles: &[i32]) {
        let before = self.vertices();
        let steps = self.steps();
        for hundredths in angles {
            self.turn(&format!("{axis}{}", f64::from(*hundredths) / 100.0));
        }
        assert_eq!((self.vertices(), self.steps() - steps), (before, angles.len()), "about {axis}");
    }
}

fn bench_with(records: &[(u32, String)], pivot: Pivot) -> Bench {
    let mut bench = Bench::of(records, None);
    bench.settings.mode = Mode::Rotate;
    bench.settings.pivot = pivot;
    bench
}

/// A hundred, which go both ways and add up to a full circle.
fn uneven_angles() -> Vec<i32> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut angles: Vec<_> = (0..99).map(|_| random.i32(100..8000) * [-1, 1][random.usize(..2)]).collect();
    angles.push(36_000 - angles.iter().sum::<i32>());
    angles
}

#[test]
fn a_hundred_turns_that_make_a_circle_leave_every_vertex_where_it_was() {
    bench_with(&three_brushes(), Pivot::Median).go_round('y', &[360; 100]);
    bench_with(&three_brushes(), Pivot::Median).go_round('z', &uneven_angles());
    bench_with(&three_brushes(), Pivot::Active).go_round('x', &[360; 100]);
}

#[test]
fn so_do_turns_about_a_placed_pivot_under_a_turned_and_mirrored_parent() {
    let mut records = three_brushes();
    for (_, text) in &mut records {
        text.insert_str(0, r#"parent: "@9", "#);
    }
    records.push((9, "Transform: (position: (1, 0, 0), rotation: (0, 90, 0), scale: (-1, 1, 1))".into()));
    let mut bench = bench_with(&records, Pivot::Median);
    bench.host.selection.set([id(1), id(2), id(3)]);
    bench.settings.tool = Some("pivot");
    bench.aim(Vec3::new(-2.0, 0.0, 3.0));
    bench.frame(&[Event::Press]);
    assert!(bench.settings.placed_pivot.is_some());
    bench.go_round('y', &uneven_angles());
}
