//! Brushes as values and as text.

use engine_core::Reflect;
use engine_core::document::{Document, value_from_ron, value_to_ron};
use engine_core::glam::{DAffine3, DVec3, Vec3, dvec3, vec3};
use engine_core::level::{self, Brush, Hierarchy, Transform};
use engine_core::reflect::Value;

use crate::stage::{Stage, cuboid, id, record};

fn text_of(brush: &Brush) -> String {
    value_to_ron(&brush.to_value(), Some(&Brush::schema()))
}

#[test]
fn doubles_do_not_make_a_value_larger() {
    assert_eq!(size_of::<Value>(), size_of::<(engine_core::reflect::Name, engine_core::reflect::Fields)>());
}

#[test]
fn a_face_is_one_line_with_its_defaults_left_out() {
    let mut brush = cuboid([0.0; 3], [0.1, 2.0, 3.0]);
    brush.faces.retain(|face| face.plane.normal.max_element() > 0.0);
    brush.faces.sort_by(|a, b| a.plane.distance.total_cmp(&b.plane.distance));
    brush.faces[1].texture = "a,".into();
    brush.faces[2].uv.u *= 2.0;
    let lines = [
        "(plane: (1.0, 0.0, 0.0, 0.1)),",
        "(plane: (0.0, 1.0, 0.0, 2.0), texture: \"a,\"),",
        "(plane: (0.0, 0.0, 1.0, 3.0), u: (2.0, 0.0, 0.0), v: (0.0, -1.0, 0.0)),",
    ];
    assert_eq!(text_of(&brush).lines().map(str::trim).collect::<Vec<_>>()[2..5], lines);
}

#[test]
fn a_turned_brush_reads_back_to_the_last_bit() {
    let turn = DAffine3::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), 0.7);
    let brush = Brush::from_solid(&cuboid([1000.0; 3], [1001.0; 3]).world_solid(turn).unwrap());
    let read = value_from_ron(&text_of(&brush), &Brush::schema()).unwrap();
    assert_eq!(Brush::from_value(&read), Some(brush));
}

#[test]
fn a_hundred_turns_that_make_a_circle_leave_the_file_as_it_was() {
    let first = cuboid([-3.0, 0.0, 0.25], [17.0, 2.0, 40.5]);
    let turn = DAffine3::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), std::f64::consts::TAU / 100.0);
    let mut brush = first.clone();
    for _ in 0..100 {
        brush = brush.with_solid(&brush.world_solid(turn).unwrap());
    }
    assert_eq!(text_of(&brush), text_of(&first));
}

#[test]
fn an_edit_in_the_world_changes_only_the_lines_of_the_faces_that_it_moves() {
    let place = Transform { position: vec3(10.1, 0.3, -7.7), rotation: vec3(10.0, 33.0, 0.0), scale: Vec3::ONE };
    let matrix = place.exact_parent_from_local();
    let tilted = cuboid([0.0; 3], [1.0; 3]).world_solid(DAffine3::from_rotation_z(0.3)).unwrap();
    let before = Brush::from_solid(&tilted);
    let moved = before.world_solid(matrix).unwrap().move_faces(&[0], 0.5).unwrap();
    let after = before.with_world_solid(&moved, matrix).unwrap();
    assert_eq!(text_of(&before).lines().zip(text_of(&after).lines()).filter(|(old, new)| old != new).count(), 1);
}

#[test]
fn the_world_is_worked_out_from_the_numbers_as_they_were_typed() {
    let parent =
        Transform { position: vec3(1000.1, 0.015625, 1000.03125), rotation: Vec3::Y * 450.0, scale: Vec3::ONE };
    let child = record(&Brush::default()).with_component(&Transform::at(Vec3::X * 0.3)).with_place(Some(id(1)), "");
    let document = Stage::new([record(&Brush::default()).with_component(&parent), child]).document;
    let matrix = Hierarchy::new(&document).exact_world_from_local(&document, id(2));
    assert_eq!(matrix.translation, dvec3(1000.1, 0.015625, 1000.03125 - 0.3));
    assert_eq!(matrix.matrix3.x_axis, DVec3::NEG_Z);

    let tilted = Transform { rotation: vec3(20.0, -130.0, 200.0), scale: vec3(1.0, -2.0, 3.0), ..parent };
    assert!(tilted.exact_parent_from_local().as_affine3a().abs_diff_eq(tilted.parent_from_local(), 1e-5));
}

#[test]
fn a_number_that_is_not_finite_is_kept_as_written_and_reported() {
    let text = fixtures::level(&[(1, "Brush: (faces: [(plane: (1, 0, 0, inf))])")]);
    let loaded = Document::parse(text.as_bytes(), "a.level.ron".as_ref(), &level::format()).unwrap();
    assert!(loaded.problems[0].message.contains("4 finite numbers"));
    assert!(loaded.document.to_ron().contains("(plane: (1, 0, 0, inf)),"));
}
