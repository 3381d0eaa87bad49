use engine_core::level::{Brush, Transform};
use glam::{DVec3, Vec3, vec3};

use super::{Bench, block, has_vertex, tidy};
use crate::tests::id;
use crate::tools::Event;

fn cube() -> (u32, String) {
    (1, block(r#"order: "a", Transform: (),"#, [0.0; 3], [2.0; 3]))
}

/// A cube with another on its left.
fn pair() -> Vec<(u32, String)> {
    vec![cube(), (2, block(r#"order: "b", Transform: (position: (-2, 0, 0)),"#, [0.0; 3], [2.0; 3]))]
}

#[test]
fn a_face_moves_with_those_in_its_plane_and_shows_the_size() {
    let mut bench = Bench::of(&pair(), Some("drag_faces"));
    bench.pull([1.0, 2.0, 1.0], [1.0, 3.2, 1.0]);
    assert_eq!(bench.readout(), "1 m   (4 × 3 × 2 m)");
    bench.release();
    assert_eq!(bench.boxes(), [[[0.0; 3], [2.0, 3.0, 2.0]], [[-2.0, 0.0, 0.0], [0.0, 3.0, 2.0]]]);
    assert_eq!(bench.steps(), 1);
}

#[test]
fn in_a_flat_view_a_face_goes_by_its_edge_and_the_one_against_it_gives_way() {
    let mut bench = Bench::of(&pair(), Some("drag_faces"));
    bench.look_from(Vec3::Y);
    bench.stroke([0.05, 0.0, 1.0], [1.0, 0.0, 1.0]);
    assert_eq!(bench.boxes(), [[[1.0, 0.0, 0.0], [2.0; 3]], [[-2.0, 0.0, 0.0], [1.0, 2.0, 2.0]]]);
}

#[test]
fn with_no_tool_shift_drags_a_face_and_a_hidden_one_is_taken_by_its_edge() {
    let mut bench = Bench::of(&[cube()], None);
    bench.stroke([1.6, 2.0, 0.4], [1.6, 3.0, 0.4]);
    assert_eq!(bench.steps(), 0);
    bench.host.selection.set([id(1)]);
    bench.input.modifiers.shift = true;
    bench.stroke([1.5, 2.0, -0.1], [1.5, 2.0, -2.1]);
    assert_eq!(bench.boxes(), [[[0.0, 0.0, -2.0], [2.0; 3]]]);
}

#[test]
fn a_drag_stops_at_the_last_valid_shape_and_escape_takes_it_back() {
    let mut bench = Bench::of(&[cube()], Some("drag_faces"));
    bench.settings.steps.grid = 0.25;
    bench.pull([2.0, 1.0, 1.0], [-3.0, 1.0, 1.0]);
    assert_eq!(bench.boxes(), [[[0.0; 3], [0.25, 2.0, 2.0]]]);
    bench.type_in("0.7");
    assert_eq!(bench.boxes(), [[[0.0; 3], [2.7, 2.0, 2.0]]]);
    bench.frame(&[Event::Cancel]);
    bench.release();
    assert_eq!((bench.boxes(), bench.steps()), (vec![[[0.0; 3], [2.0; 3]]], 0));
}

#[test]
fn control_extrudes_outward_and_splits_inward() {
    for (to, expected) in [
        (4.2, [[[0.0; 3], [2.0; 3]], [[2.0, 0.0, 0.0], [4.0, 2.0, 2.0]]]),
        (0.9, [[[0.0; 3], [1.0, 2.0, 2.0]], [[1.0, 0.0, 0.0], [2.0; 3]]]),
    ] {
        let mut bench = Bench::of(&[cube()], Some("drag_faces"));
        bench.input.modifiers.ctrl = true;
        bench.pull([2.0, 1.0, 1.0], [3.0, 1.0, 1.0]);
        bench.aim(vec3(to, 1.0, 1.0));
        bench.release();
        assert_eq!((bench.boxes(), bench.steps()), (expected.into(), 1));
        assert_eq!(bench.host.selection.active(), Some(bench.brushes()[1].id));
    }
}

#[test]
fn under_a_turned_scaled_and_mirrored_parent_a_face_lands_on_the_worlds_grid_and_textures_stay() {
    let parent = "Transform: (position: (1, 0, 0), rotation: (0, 90, 0), scale: (-2, 0.5, 4))";
    let child = block(r#"parent: "@1", Transform: (),"#, [0.0; 3], [1.0, 4.0, 0.25]);
    let mut bench = Bench::of(&[(1, parent.into()), (2, child)], Some("drag_faces"));
    assert_eq!(bench.boxes(), [[[1.0, 0.0, 0.0], [2.0; 3]]]);
    let uvs = |bench: &Bench| bench.brushes()[0].solid.faces().iter().map(|face| face.data.uv).collect::<Vec<_>>();
    let before = uvs(&bench);
    bench.stroke([2.0, 1.0, 1.0], [4.1, 1.0, 1.0]);
    assert_eq!(bench.boxes(), [[[1.0, 0.0, 0.0], [4.0, 2.0, 2.0]]]);
    assert!(uvs(&bench).iter().zip(&before).all(|(new, old)| new.matches(old)));
}

#[test]
fn locked_and_hidden_brushes_stay_and_an_origin_follows_a_brush_that_leaves_it() {
    let mut records = pair();
    records.push((3, block(r#"order: "c", Transform: (position: (-4, 0, 0)),"#, [0.0; 3], [2.0; 3])));
    let mut bench = Bench::of(&records, Some("drag_faces"));
    bench.world.set_locked(id(2), true);
    bench.world.set_hidden(id(3), true);
    bench.look_from(Vec3::Z);
    bench.stroke([1.0, 2.0, 0.0], [1.0, 4.0, 0.0]);
    bench.stroke([1.0, 0.0, 0.0], [1.0, 2.0, 0.0]);
    let heights: Vec<_> = bench.boxes().iter().map(|[min, max]| [min[1], max[1]]).collect();
    assert_eq!(heights, [[2.0, 4.0], [0.0, 2.0], [0.0, 2.0]]);
    assert_eq!(bench.host.document.component::<Transform>(id(1)).unwrap().position, vec3(1.0, 3.0, 1.0));
}

#[test]
fn a_vertex_that_brushes_share_moves_in_both_and_shift_takes_it_up() {
    let mut bench = Bench::of(&pair(), Some("vertices"));
    bench.input.modifiers.shift = true;
    bench.stroke([0.0, 2.0, 2.0], [0.0, 3.1, 2.0]);
    assert!(bench.brushes().iter().all(|brush| has_vertex(&brush.solid, [0.0, 3.0, 2.0])));
    assert_eq!((bench.memory.vertices.places(), bench.steps()), (&[DVec3::new(0.0, 3.0, 2.0)][..], 1));
}

#[test]
fn a_vertex_is_welded_to_another_and_is_not_pushed_into_the_brush() {
    let mut bench = Bench::of(&[cube()], Some("vertices"));
    bench.settings.steps.grid = 8.0;
    bench.stroke([2.0, 2.0, 2.0], [0.05, 2.0, 2.0]);
    assert_eq!((bench.brushes()[0].solid.vertices().len(), bench.volume()), (7, tidy(8.0 - 8.0 / 6.0)));

    let mut bench = Bench::of(&[cube()], Some("vertices"));
    bench.settings.steps.grid = 0.5;
    bench.pull([2.0, 2.0, 2.0], [2.0, 2.0, 3.0]);
    bench.type_in("x-1y-1z-1");
    bench.release();
    let solid = &bench.brushes()[0].solid;
    let stopped_at = bench.memory.vertices.places().first().copied();
    assert!(stopped_at != Some(DVec3::ONE) && solid.contains(DVec3::splat(4.0 / 3.0)) && solid.volume() < 8.0);
}

#[test]
fn a_box_selects_vertices_and_a_flat_view_takes_those_behind_each_other() {
    let mut bench = Bench::of(&pair(), Some("vertices"));
    bench.look_from(Vec3::Z);
    bench.stroke([-3.0, 3.0, 0.0], [0.5, 1.0, 0.0]);
    assert_eq!(bench.memory.vertices.places().len(), 4);
    bench.input.modifiers.ctrl = true;
    bench.tap([-2.0, 2.0, 0.0]);
    bench.input.modifiers.ctrl = false;
    bench.stroke([0.0, 2.0, 0.0], [0.0, 3.0, 0.0]);
    assert_eq!(bench.volume(), 20.0);
}

#[test]
fn an_edge_is_dragged_whole_or_gives_a_new_vertex_with_control() {
    let mut bench = Bench::of(&[cube()], Some("vertices"));
    bench.stroke([1.0, 2.0, 2.0], [1.0, 2.0, 1.0]);
    assert_eq!((bench.volume(), bench.memory.vertices.places().len()), (6.0, 2));
    bench.input.modifiers.ctrl = true;
    bench.stroke([2.0, 0.0, 1.0], [3.0, 0.0, 1.0]);
    let solid = &bench.brushes()[0].solid;
    assert!(solid.vertices().len() == 9 && has_vertex(solid, [3.0, 0.0, 1.0]));
}

#[test]
fn a_bevel_cuts_an_edge_off_with_a_texture_that_is_not_stretched() {
    let mut bench = Bench::of(&[cube()], Some("bevel"));
    bench.pull([1.0, 2.0, 2.0], [1.0, 2.2, 2.0]);
    bench.type_in("0.5");
    bench.release();
    assert_eq!((bench.volume(), bench.steps()), (7.75, 1));
    let faces = bench.host.document.component::<Brush>(id(1)).unwrap().faces;
    assert!(faces.len() == 7 && faces.iter().all(|face| face.uv.v.dot(face.plane.normal).abs() < 1e-9));
}

#[test]
fn a_shear_slides_one_side_of_the_whole_selection_with_its_textures() {
    let mut bench = Bench::of(&pair(), Some("shear"));
    let uv_at = |bench: &Bench, place: DVec3| bench.brushes()[0].solid.faces()[4].data.uv.at(place);
    let before = uv_at(&bench, DVec3::splat(2.0));
    bench.stroke([1.0, 2.0, 1.0], [2.1, 2.0, 1.1]);
    assert_eq!(bench.boxes(), [[[0.0; 3], [3.0, 2.0, 2.0]], [[-2.0, 0.0, 0.0], [1.0, 2.0, 2.0]]]);
    assert!(bench.volume() == 16.0 && uv_at(&bench, DVec3::new(3.0, 2.0, 2.0)).abs_diff_eq(before, 1e-9));
}

#[test]
fn clip_points_stick_to_the_faces_and_the_grid_and_change_nothing() {
    let mut bench = Bench::of(&[cube()], Some("clip"));
    bench.stroke([1.2, 2.0, 0.1], [1.9, 2.0, 0.8]);
    bench.tap([2.0, 1.2, 0.2]);
    bench.stroke([2.0, 1.0, 0.0], [2.0, 0.2, 0.8]);
    let places: Vec<_> = bench.memory.clip_points.iter().map(|point| point.position.to_array()).collect();
    assert_eq!((places, bench.steps()), (vec![[1.0, 2.0, 0.0], [2.0, 2.0, 1.0], [2.0, 0.0, 1.0]], 0));
}
