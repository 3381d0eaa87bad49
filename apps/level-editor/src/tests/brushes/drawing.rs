use engine_core::level::{BrushRole, Transform};
use glam::{DVec3, Vec3, vec3};

use super::{Bench, block, box_around, has_vertex, tidy};
use crate::tests::id;
use crate::tools::{BrushShape, Event};

impl Bench {
    fn raise_to(&mut self, height: &str) {
        self.type_in(height);
        self.frame(&[Event::Confirm]);
    }
}

fn wall() -> Vec<(u32, String)> {
    vec![(1, block(r#"order: "a", Transform: (),"#, [-4.0, 0.0, -0.5], [4.0, 3.0, 0.0]))]
}

#[test]
fn every_shape_fills_the_box_that_was_drawn_in_one_step_with_origins_on_the_grid() {
    for shape in BrushShape::ALL {
        let mut bench = Bench::new(&[], Some("draw_brush"));
        bench.settings.brush.shape = shape;
        bench.stroke([-2.1, 0.0, -0.9], [1.9, 0.0, 1.2]);
        bench.aim(vec3(2.0, 3.1, 1.0));
        assert_eq!((bench.readout(), bench.steps()), ("4 × 3 × 2 m".into(), 0), "{shape:?}");
        bench.frame(&[Event::Press]);
        assert_eq!((bench.whole_box(), bench.steps()), ([[-2.0, 0.0, -1.0], [2.0, 3.0, 1.0]], 1), "{shape:?}");
        let top = bench.host.selection.active().unwrap();
        let origin = bench.host.document.component::<Transform>(top).unwrap().position;
        assert_eq!((origin, bench.host.selection.len()), (origin.round(), 1), "{shape:?}");
        let brushes = bench.brushes();
        let is_in_group = |id| bench.host.document.record(id).unwrap().parent() == Some(top);
        assert!(brushes.len() == 1 || brushes.iter().all(|brush| is_in_group(brush.id)), "{shape:?}");
    }
}

#[test]
fn stairs_rise_the_way_the_drag_went_and_up_to_a_wall_that_they_are_drawn_on() {
    let highest = |bench: &Bench| *bench.boxes().iter().rfind(|[_, max]| max[1] == 1.0).unwrap();
    let mut bench = Bench::new(&[], Some("draw_brush"));
    bench.settings.brush.shape = BrushShape::Stairs;
    bench.stroke([2.0, 0.0, 0.0], [-3.0, 0.0, 1.0]);
    bench.raise_to("1");
    assert_eq!((bench.brushes().len(), highest(&bench)), (5, [[-3.0, 0.0, 0.0], [-2.0, 1.0, 1.0]]));

    let mut bench = Bench::of(&wall(), Some("draw_brush"));
    bench.settings.brush.shape = BrushShape::Stairs;
    bench.stroke([-1.0, 0.1, 0.0], [1.0, 1.0, 0.0]);
    bench.raise_to("2.5");
    assert_eq!(highest(&bench), [[-1.0, 0.0, 0.0], [1.0, 1.0, 0.5]]);
}

#[test]
fn a_box_on_a_slanted_face_stands_on_it() {
    let slab = block("Transform: (rotation: (30, 0, 0)),", [-3.0, -1.0, -3.0], [3.0, 0.0, 3.0]);
    let mut bench = Bench::of(&[(1, slab)], Some("draw_brush"));
    let on_slab = |x: f32, z: f32| vec3(x, 0.0, z).rotate_x(30_f32.to_radians()).to_array();
    bench.stroke(on_slab(-1.1, -0.9), on_slab(1.1, 2.1));
    bench.raise_to("0.5");
    let solid = &bench.brushes()[1].solid;
    for corner in [DVec3::new(-1.0, 0.0, -1.0), DVec3::new(1.0, 0.5, 2.0)] {
        assert!(has_vertex(solid, corner.rotate_x(30_f64.to_radians()).to_array()), "{:?}", solid.vertices());
    }
    assert_eq!(tidy(solid.volume()), 3.0);
}

#[test]
fn a_flat_view_finishes_with_the_drag_at_the_toolbars_height_or_the_selections_depth() {
    let mut bench = Bench::new(&[], Some("draw_brush"));
    bench.settings.brush.height = 2.0;
    bench.look_from(Vec3::Y);
    bench.stroke([-2.0, 0.0, -1.0], [1.0, 0.0, 2.0]);
    bench.look_from(Vec3::Z);
    bench.stroke([2.0, 0.0, 0.0], [4.0, 3.0, 0.0]);
    bench.look_from(Vec3::X);
    bench.stroke([0.0, -3.0, 1.0], [0.0, -1.0, 0.0]);
    let expected = [
        [[-2.0, 0.0, -1.0], [1.0, 2.0, 2.0]],
        [[2.0, 0.0, -1.0], [4.0, 3.0, 2.0]],
        [[2.0, -3.0, 0.0], [4.0, -1.0, 1.0]],
    ];
    assert_eq!((bench.boxes(), bench.steps()), (expected.into(), 3));
}

#[test]
fn a_tenth_of_a_metre_is_exact_and_a_cancelled_drawing_leaves_nothing() {
    let mut bench = Bench::new(&[], Some("draw_brush"));
    bench.settings.steps.grid = 0.1;
    bench.pull([0.3, 0.0, 0.7], [2.0, 0.0, 2.0]);
    bench.frame(&[Event::Cancel]);
    bench.release();
    assert_eq!((bench.host.document.len(), bench.steps()), (0, 0));
    bench.pull([0.3, 0.0, 0.7], [2.0, 0.0, 2.0]);
    bench.type_in("x1.1z0.2y2.3");
    bench.release();
    let bounds = bench.brushes()[0].solid.bounds();
    assert!(
        bounds.min.abs_diff_eq([0.3, 0.0, 0.7].into(), 1e-12) && bounds.max.abs_diff_eq([1.4, 2.3, 0.9].into(), 1e-12)
    );
}

#[test]
fn the_first_use_of_a_brush_tool_switches_snapping_on_and_no_later_one() {
    let mut bench = Bench::new(&[], Some("draw_brush"));
    for expected in [true, false] {
        bench.settings.snaps = false;
        bench.aim(Vec3::ZERO);
        assert_eq!(bench.settings.snaps, expected);
    }
}

#[test]
fn a_concave_outline_is_raised_into_a_group() {
    let mut bench = Bench::new(&[], Some("draw_outline"));
    for [x, z] in [[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [-2.0, -2.0]] {
        bench.tap([x, 0.0, z]);
    }
    bench.frame(&[Event::RightClick]);
    bench.tap([0.0, 0.0, 3.0]);
    bench.tap([0.0, 0.0, 0.0]);
    bench.aim(vec3(0.0, 2.0, 0.0));
    bench.frame(&[Event::Press]);
    assert_eq!((bench.volume(), bench.brushes().len(), bench.host.selection.len(), bench.steps()), (10.0, 2, 1, 1));
}

#[test]
fn a_room_has_its_floor_and_ceiling_on_the_grid_and_its_walls_inside_the_drag() {
    for (has_ceiling, top, count) in [(true, 3.25, 6), (false, 3.0, 5)] {
        let mut bench = Bench::new(&[], Some("draw_room"));
        bench.settings.brush.has_ceiling = has_ceiling;
        bench.stroke([-2.0, 0.0, -2.0], [2.0, 0.0, 2.0]);
        bench.frame(&[Event::Press]);
        assert_eq!((bench.whole_box(), bench.brushes().len()), ([[-2.0, -0.25, -2.0], [2.0, top, 2.0]], count));
        assert_eq!(bench.volume(), 16.0 * (top + 0.25) - 3.5 * 3.5 * 3.0);
        let named = |start: &str| bench.host.document.records().filter(|(_, it)| it.name().starts_with(start)).count();
        assert_eq!(["Floor", "Wall", "Ceiling"].map(named), [1, 4, usize::from(has_ceiling)]);
    }
}

#[test]
fn from_above_a_room_that_starts_on_anothers_roof_stands_beside_it() {
    let mut bench = Bench::new(&[], Some("draw_room"));
    bench.look_from(Vec3::Y);
    bench.stroke([-3.0, 0.0, -2.0], [0.0, 0.0, 2.0]);
    bench.stroke([-0.1, 0.0, -1.9], [3.0, 0.0, 2.0]);
    assert_eq!((bench.whole_box(), bench.steps()), ([[-3.0, -0.25, -2.0], [3.0, 3.25, 2.0]], 2));
}

/// Two walls back to back in one group, a side wall behind them, and a wall in a group of its own.
fn walls() -> Vec<(u32, String)> {
    let in_house = |order: &str| format!(r#"parent: "@1", order: "{order}","#);
    vec![
        (1, r#"name: "House", order: "a", Transform: (position: (1, 0, 0), rotation: (0, 180, 0))"#.into()),
        (2, block(&in_house("a"), [-1.0, 0.0, 0.0], [5.0, 3.0, 0.25])),
        (3, block(&in_house("b"), [-1.0, 0.0, 0.25], [5.0, 3.0, 0.5])),
        (4, block(&in_house("c"), [2.0, 0.0, 0.5], [2.25, 3.0, 6.0])),
        (5, block(r#"order: "b","#, [2.0, 0.0, -0.5], [5.0, 3.0, 0.0])),
    ]
}

#[test]
fn a_cut_goes_through_the_wall_it_is_drawn_on_and_into_the_group_that_holds_what_it_carves() {
    let mut bench = Bench::of(&walls(), Some("draw_cut"));
    bench.stroke([-2.0, 0.1, 0.0], [-1.0, 2.0, 0.0]);
    bench.stroke([1.0, 1.0, 0.0], [3.0, 2.0, 0.0]);
    let cuts: Vec<_> = bench.brushes().into_iter().filter(|brush| brush.role == BrushRole::Cut).collect();
    let found = cuts.iter().map(|cut| (box_around([&cut.solid]), bench.host.document.record(cut.id).unwrap().parent()));
    let expected = [([[-2.0, 0.0, -0.5], [-1.0, 2.0, 0.0]], Some(id(1))), ([[1.0, 1.0, -0.5], [3.0, 2.0, 0.0]], None)];
    assert_eq!((found.collect::<Vec<_>>(), bench.steps()), (expected.into(), 2));
    bench.frame(&[]);
    for (wall, x) in [(2, -1.5), (3, -1.5), (2, 1.5), (5, 2.5)] {
        let ray = bench.world.level.brushes().face_at(id(wall), DVec3::new(x, 1.5, 5.0), DVec3::NEG_Z);
        assert_eq!(ray, None, "{wall} at {x}");
    }
}

#[test]
fn with_shift_a_cut_is_as_deep_as_it_is_pushed_and_an_arch_is_one_opening() {
    let mut bench = Bench::of(&wall(), Some("draw_cut"));
    bench.settings.brush.cut_shape = BrushShape::Arch;
    bench.pull([-1.0, 0.1, 0.0], [1.0, 2.0, 0.0]);
    bench.input.modifiers.shift = true;
    bench.release();
    bench.raise_to("0.2");
    let cut = &bench.brushes()[1].solid;
    assert_eq!((box_around([cut]), bench.brushes().len()), ([[-1.0, 0.0, -0.2], [1.0, 2.0, 0.0]], 2));
    assert!(has_vertex(cut, [0.0, 2.0, 0.0]) && has_vertex(cut, [1.0, 1.0, 0.0]));
}
