//! Live cuts.

use engine_core::document::Record;
use engine_core::glam::{DVec3, Vec3};
use engine_core::level::{Brush, BrushRole, CutsOutside, Movable, Prefab, Transform};
use engine_core::scene::Use;

use crate::stage::{Stage, cuboid, id, in_role, record};

const WHOLE: f32 = 38.0;
/// The doorway takes three square metres from each side and two from below, and leaves five of its own.
const CUT: f32 = WHOLE - 8.0 + 5.0;

fn wall() -> Brush {
    cuboid([0.0; 3], [4.0, 3.0, 1.0])
}

/// It is 2 m wide and 1.5 m high within the wall.
fn doorway() -> Record {
    in_role(BrushRole::Cut, cuboid([1.0, -1.0, -1.0], [3.0, 1.5, 2.0]))
}

fn under(parent: u32, record: Record) -> Record {
    record.with_place(Some(id(parent)), "")
}

#[test]
fn a_cut_carves_what_comes_before_it_for_as_long_as_it_is_there() {
    let mut stage = Stage::new([record(&wall()), doorway()]);
    assert_eq!(stage.area(1), CUT);
    stage.change(2, |cut| cut.with_component(&Transform::at(Vec3::X * 10.0)));
    assert_eq!(stage.area(1), WHOLE);
    stage.set(2, Some(doorway()));
    stage.toggle_hidden(2);
    assert_eq!(stage.area(1), CUT);
    stage.change(1, |wall| wall.with_place(None, "z"));
    assert_eq!(stage.area(1), WHOLE);
    stage.change(2, |cut| cut.with_place(None, "zz"));
    assert_eq!(stage.area(1), CUT);
    stage.set(2, None);
    assert_eq!(stage.area(1), WHOLE);
}

#[test]
fn a_cut_stays_within_its_group_unless_that_lets_it_out() {
    let mut stage = Stage::new([Record::default(), under(1, record(&wall())), Record::default(), under(3, doorway())]);
    assert_eq!(stage.area(2), WHOLE);
    stage.change(3, |group| group.with_component(&Prefab::default()));
    assert_eq!(stage.area(2), CUT);
    stage.set(3, Some(Record::default()));
    assert_eq!(stage.area(2), WHOLE);
    stage.change(3, |group| group.with_component(&CutsOutside {}));
    assert_eq!(stage.area(2), CUT);
    stage.set(3, Some(Record::default()));
    assert_eq!(stage.area(2), WHOLE);
    for parent in [None, Some(id(1)), Some(id(2))] {
        stage.change(4, |cut| cut.with_place(parent, ""));
        assert_eq!(stage.area(2), CUT);
    }
}

#[test]
fn a_cut_carves_a_brush_that_moves_where_that_is_now() {
    let mut stage = Stage::new([record(&wall()).with_component(&Movable {}), doorway()]);
    assert_eq!(stage.area(1), CUT);
    stage.change(1, |wall| wall.with_component(&Transform::at(Vec3::Y * 1.25)));
    assert_eq!(stage.area(1), WHOLE - 0.5);
}

#[test]
fn a_bare_cut_leaves_walls_like_the_brush_and_a_painted_one_its_own() {
    let mut brick = wall();
    for face in &mut brick.faces {
        face.texture = if face.plane.normal.z == 0.0 { "edge" } else { "brick" }.into();
    }
    let mut stage = Stage::new([record(&brick), doorway()]);
    let on_lintel = |stage: &Stage| {
        let look = stage.look(1, Use::DRAWING).unwrap();
        let mut parts = look.figure().parts.iter();
        let lintel = parts.find(|part| {
            let mut vertices = part.geometry.positions.iter().zip(&part.geometry.normals);
            vertices.any(|(at, normal)| at.y == 1.5 && *normal == Vec3::NEG_Y)
        });
        look.surfaces()[lintel.unwrap().slot].name.clone()
    };
    assert_eq!(on_lintel(&stage), "brick");
    stage.change(2, |cut| {
        cut.updated(|brush: &mut Brush| {
            for face in &mut brush.faces {
                face.texture = "oak".into();
            }
        })
    });
    assert_eq!(on_lintel(&stage), "oak");
}

#[test]
fn a_ray_at_the_wall_of_a_cut_finds_the_face_of_the_cut() {
    let stage = Stage::new([record(&wall()), doorway()]);
    let brushes = stage.scene.looks.brushes();
    let hit = brushes.face_at(id(1), DVec3::new(2.0, 0.5, 0.5), DVec3::X).unwrap();
    let cut: Brush = stage.document.component(id(2)).unwrap();
    assert_eq!((hit.entity, cut.faces[hit.face].plane.normal), (id(2), DVec3::X));
    assert_eq!((hit.distance, hit.normal), (1.0, DVec3::NEG_X));
    let triangles = brushes.shown_triangles(id(2), hit.face);
    assert_eq!(triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f64>(), 1.5);
    assert_eq!(brushes.face_at(id(1), DVec3::new(2.0, 0.5, 5.0), DVec3::NEG_Z), None);
    assert_eq!(brushes.face_at(id(1), DVec3::new(0.5, 0.5, 5.0), DVec3::NEG_Z).unwrap().entity, id(1));
    assert_eq!(brushes.face_at(id(2), DVec3::new(2.0, 0.5, 5.0), DVec3::NEG_Z).unwrap().distance, 3.0);
}
