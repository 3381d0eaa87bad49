use egui::{Key, Modifiers};
use engine_core::level::{Blockout, Decal, Transform};
use fixtures::write_asset;
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::{Desk, id};
use crate::ops::decal;

/// Its front is Z = 0.
const WALL: (u32, &str) = (1, r#"name: "Wall", Transform: (position: (0, -2, -0.5)), Blockout: (size: (8, 6, 1))"#);
const POSTER: (u32, &str) =
    (2, r#"name: "Old", Transform: (position: (0, 1, 0)), Decal: (material: "@7", size: (4, 2, 0.5))"#);

/// The left half of `poster` is white, and the right half clear.
fn desk_with(records: &[(u32, &str)]) -> Desk {
    let sandbox = Sandbox::default();
    write_asset(&sandbox.project(), "poster.png", 7, "Texture", fixtures::blocks([16, 8], &[[0, 0, 8, 8]]));
    write_asset(&sandbox.project(), "moss.png", 8, "Texture", fixtures::png([0, 150, 0, 255]));
    Desk::in_sandbox(sandbox, &fixtures::level(records))
}

fn active_decal(desk: &mut Desk) -> (Decal, Transform) {
    let tab = &desk.workspace().tab;
    let active = tab.selection.active().unwrap();
    (tab.document.component(active).unwrap(), tab.document.component(active).unwrap_or_default())
}

#[test]
fn a_texture_dropped_with_alt_is_stuck_on_upright_in_its_proportions_as_one_step() {
    let mut desk = desk_with(&[WALL]);
    let from = desk.place_of("poster");
    let [first, last] = [vec3(-1.0, 0.0, 0.0), vec3(1.0, 1.0, 0.0)].map(|point| desk.on_screen(point));
    desk.drag(from, first);
    desk.hold(Modifiers::ALT);
    desk.move_to(first);
    desk.move_to(last);
    desk.release();
    desk.hold(Modifiers::NONE);
    let (decal, transform) = active_decal(&mut desk);
    assert_eq!((decal.size, transform.rotation), (vec3(1.0, 0.5, 0.5), Vec3::ZERO));
    assert!(transform.position.abs_diff_eq(vec3(1.0, 1.0, 0.0), 0.05), "{}", transform.position);
    assert_eq!((desk.tree(), desk.steps().len()), ("Wall, poster".into(), 1));
    let stuck = desk.named("poster")[0];
    desk.wait_until("it shows", |driver| driver.app().editor.world.is_decal(stuck));
    desk.ctrl(Key::Z);
    assert_eq!(desk.tree(), "Wall");
}

#[test]
fn a_created_decal_faces_the_surface_in_view_and_wears_the_chosen_texture() {
    let mut desk =
        desk_with(&[(1, r#"name: "Floor", Transform: (position: (0, -1, 0)), Blockout: (size: (40, 1, 40))"#)]);
    desk.click("poster");
    desk.command("Decal");
    let (decal, transform) = active_decal(&mut desk);
    assert_eq!(decal.material.id.to_string(), fixtures::id(7));
    assert!((transform.orientation() * Vec3::Z).abs_diff_eq(Vec3::Y, 1e-4) && transform.position.y.abs() < 0.01);
}

#[test]
fn a_click_or_a_drop_meets_a_decal_only_where_it_shows() {
    let mut desk = desk_with(&[WALL, POSTER]);
    desk.wait_until("it shows", |driver| driver.app().editor.world.is_decal(id(2)));
    let [white, clear] = [-1.2, 1.2].map(|x| desk.on_screen(vec3(x, 1.0, 0.0)));
    desk.click_at(clear);
    assert_eq!(desk.selected(), "Wall");
    desk.select(&[]);
    desk.click_at(white);
    assert_eq!(desk.selected(), "Old");

    let from = desk.place_of("moss");
    desk.drag(from, white);
    desk.release();
    assert_eq!(active_decal(&mut desk).0.material.id.to_string(), fixtures::id(8));
    assert!(!desk.workspace().tab.document.component::<Blockout>(id(1)).unwrap().material.is_set());
}

#[test]
fn a_handle_moves_one_side_of_the_box() {
    let mut desk = desk_with(&[WALL, POSTER]);
    desk.select(&[2]);
    desk.drag_between(vec3(-2.0, 1.0, 0.0), vec3(-3.0, 1.0, 0.0));
    let (decal, transform) = active_decal(&mut desk);
    assert_eq!((decal.size, transform.position), (vec3(5.0, 2.0, 0.5), vec3(-0.5, 1.0, 0.0)));
    assert_eq!(desk.steps().len(), 1);
}

#[test]
fn it_is_upright_on_a_wall_and_reads_rightly_on_a_floor() {
    let axes = |normal: Vec3, right: Vec3| decal::place_on(Vec3::ZERO, normal, right).orientation();
    assert!((axes(Vec3::NEG_X, Vec3::X) * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-5));
    // The viewer looks along +X, with +Z to the right.
    assert!((axes(Vec3::Y, vec3(0.3, 0.0, 0.9)) * Vec3::Y).abs_diff_eq(Vec3::X, 1e-5));
    let on_wall = axes(Vec3::Z, Vec3::X);
    let round_the_corner = decal::turn_onto(on_wall, Vec3::X) * on_wall;
    assert!((round_the_corner * Vec3::Z).abs_diff_eq(Vec3::X, 1e-5));
    assert!((round_the_corner * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-5));
}
