//! The Faces tool, driven by rays.

use engine_core::level::UvMapping;

use super::*;
use crate::ops::faces::uv;
use crate::overlay::Shape;
use crate::tests::tools::Bench;
use crate::tools::{Event, Modifiers};

const PLAIN: Modifiers = Modifiers { shift: false, ctrl: false, alt: false, vertex_snap: false };
const SHIFT: Modifiers = Modifiers { shift: true, ..PLAIN };
const CTRL: Modifiers = Modifiers { ctrl: true, ..PLAIN };
const ALT: Modifiers = Modifiers { alt: true, ..PLAIN };

/// The side wall wears a texture that is turned and stretched.
fn bench() -> Bench {
    let mut bench = Bench::new(&borrowed(&corner()), Some("faces"));
    let stretched = uv::scaled(&UvMapping::aligned(DVec3::X), DVec2::new(1.3, 0.7), DVec2::ONE);
    let paint = |brush: &mut Brush| {
        brush.faces[EAST].material = asset(MOSS);
        brush.faces[EAST].uv = uv::turned(&stretched, DVec3::X, 20.0, DVec3::ZERO);
    };
    bench.host.document.transact("Paint", |tx| tx.update(id(SIDE), paint)).unwrap();
    bench
}

fn click(bench: &mut Bench, point: Vec3, held: Modifiers) -> Vec<FaceId> {
    bench.input.modifiers = held;
    bench.aim(point);
    bench.frame(&[Event::Click]);
    selected(bench)
}

/// Leaves the button down.
fn stroke(bench: &mut Bench, points: &[Vec3], held: Modifiers) {
    bench.input.modifiers = held;
    bench.aim(points[0]);
    bench.input.is_button_held = true;
    bench.frame(&[Event::Press, Event::DragStart(bench.input.pointer.unwrap().screen)]);
    for point in &points[1..] {
        bench.aim(*point);
    }
}

fn selected(bench: &Bench) -> Vec<FaceId> {
    let mut faces = bench.memory.faces.ids();
    faces.sort();
    faces
}

#[track_caller]
fn assert_no_seam(bench: &Bench, from: FaceId, to: FaceId, edge: [[f64; 3]; 2]) {
    let [from, to] = [from, to].map(|face| face_in(&bench.host.document, face));
    assert_eq!(from.material, to.material);
    for point in edge.map(DVec3::from) {
        assert_near(to.uv.at(point), from.uv.at(point).into());
    }
}

#[test]
fn clicks_select_add_toggle_and_clear_in_the_place_of_entities() {
    let mut bench = bench();
    assert_eq!(click(&mut bench, ON_SIDE, PLAIN), [face(SIDE, EAST)]);
    assert!(bench.host.selection.is_empty() && bench.memory.material.asset == asset(MOSS));
    assert_eq!(click(&mut bench, IN_DOORWAY, SHIFT), [face(SIDE, EAST), face(DOOR, WEST)]);
    assert_eq!(click(&mut bench, ON_SIDE, CTRL), [face(DOOR, WEST)]);
    assert_eq!(click(&mut bench, vec3(6.0, 0.0, 0.0), PLAIN), []);
}

#[test]
fn each_click_on_one_spot_takes_more() {
    let mut bench = bench();
    assert_eq!(click(&mut bench, ON_LEFT, PLAIN), [face(LEFT, SOUTH)]);
    assert_eq!(click(&mut bench, ON_LEFT, PLAIN).len(), 6);
    assert_eq!(click(&mut bench, ON_LEFT, PLAIN), [face(LEFT, SOUTH), face(RIGHT, SOUTH)]);
    assert_eq!(bench.memory.faces.active(), Some(face(LEFT, SOUTH)));
}

#[test]
fn a_quick_stroke_selects_all_that_it_crosses_and_esc_takes_that_back() {
    let mut bench = bench();
    click(&mut bench, ON_FLOOR, PLAIN);
    stroke(&mut bench, &[ON_SIDE, ON_RIGHT], PLAIN);
    assert_eq!(selected(&bench), [face(LEFT, SOUTH), face(RIGHT, SOUTH), face(SIDE, EAST)]);
    bench.frame(&[Event::Cancel]);
    assert_eq!(selected(&bench), [face(FLOOR, TOP)]);
}

#[test]
fn only_what_shows_of_a_face_is_tinted() {
    let mut bench = bench();
    click(&mut bench, ON_RIGHT, PLAIN);
    bench.aim(vec3(6.0, 0.0, 0.0));
    let area = |shape: &Shape| match shape {
        Shape::Polygon { corners, .. } => (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() / 2.0,
        _ => 0.0,
    };
    let tinted: f32 = bench.chain.overlay(&bench.input).iter().map(area).sum();
    assert!((tinted - (3.0 * 3.0 - 1.5 * 2.0)).abs() < 1e-4, "{tinted}");
}

#[test]
fn a_stroke_with_ctrl_wraps_a_texture_along_its_way_in_one_step() {
    let mut bench = bench();
    stroke(&mut bench, &[ON_SIDE, ON_RIGHT, IN_DOORWAY, ON_RIGHT], CTRL);
    bench.release();
    assert_eq!(bench.steps(), 2);
    assert_no_seam(&bench, face(SIDE, EAST), face(LEFT, SOUTH), [[-3.0, 0.0, -3.0], [-3.0, 3.0, -3.0]]);
    assert_no_seam(&bench, face(SIDE, EAST), face(RIGHT, SOUTH), [[-3.0, 0.0, -3.0], [-3.0, 3.0, -3.0]]);
    assert_no_seam(&bench, face(RIGHT, SOUTH), face(DOOR, WEST), [[1.0, 0.0, -3.0], [1.0, 2.0, -3.0]]);
}

#[test]
fn a_click_with_alt_wraps_projects_or_gives_only_the_material() {
    let mut bench = bench();
    click(&mut bench, ON_SIDE, PLAIN);
    assert_eq!(click(&mut bench, ON_FLOOR, ALT), [face(FLOOR, TOP)]);
    assert_no_seam(&bench, face(SIDE, EAST), face(FLOOR, TOP), [[-3.0, 0.0, -3.0], [-3.0, 0.0, 3.0]]);
    click(&mut bench, ON_LEFT, Modifiers { shift: true, ..ALT });
    click(&mut bench, ON_RIGHT, Modifiers { ctrl: true, ..ALT });
    let faces = [face(FLOOR, TOP), face(LEFT, SOUTH), face(RIGHT, SOUTH)];
    let [floor, left, right] = faces.map(|face| face_in(&bench.host.document, face));
    assert!(left.uv.matches(&floor.uv));
    assert_eq!((right.material, right.uv, bench.steps()), (asset(MOSS), UvMapping::aligned(DVec3::Z), 4));
}

#[test]
fn with_no_tool_a_click_with_ctrl_and_shift_takes_a_face() {
    let mut bench = bench();
    bench.settings.tool = None;
    assert_eq!(click(&mut bench, ON_LEFT, Modifiers { shift: true, ..CTRL }), [face(LEFT, SOUTH)]);
    assert_eq!(bench.settings.tool, Some("faces"));
}
