use egui::{Key, Modifiers, PointerButton, vec2};
use engine_core::Bounds;
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::rounded;
use crate::tests::Desk;

/// Boxes with the measures of a common dungeon kit.
const KIT: [(&str, Vec3, Vec3); 7] = [
    ("wall", vec3(-2.0, 0.0, -0.5), vec3(2.0, 4.0, 0.5)),
    ("doorway", vec3(-2.0, 0.0, -0.5), vec3(2.0, 4.0, 0.5)),
    ("corner", vec3(-2.0, 0.0, -0.5), vec3(0.5, 4.0, 2.0)),
    ("tile", vec3(-2.0, -0.1, -2.0), vec3(2.0, 0.05, 2.0)),
    ("torch", vec3(-0.28, -0.38, 0.0), vec3(0.28, 0.68, 0.62)),
    ("banner", vec3(-0.75, 0.5, 0.38), vec3(0.75, 3.5, 0.69)),
    ("barrel", vec3(-0.5, 0.0, -0.5), vec3(0.5, 1.0, 0.5)),
];

const NORTH_WALL: (u32, &str) = (1, r#"name: "wall", Transform: (), Mesh: (model: "@70")"#);

fn with_kit(records: &[(u32, &str)]) -> Desk {
    let sandbox = Sandbox::default();
    for (number, (name, min, max)) in (70..).zip(KIT) {
        let corners = Bounds { min, max }.corners().map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z));
        let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
        fixtures::write_asset(&sandbox.project(), &format!("{name}.obj"), number, "Model", corners.concat() + faces);
    }
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(records));
    desk.zoom_out(32.0);
    desk
}

fn stamping_walls_and_corners() -> Desk {
    let mut desk = with_kit(&[]);
    desk.click("wall");
    desk.hold(Modifiers::COMMAND);
    desk.click("corner");
    desk.hold(Modifiers::NONE);
    desk.keys(&[Key::T, Key::Y]);
    desk
}

impl Desk {
    /// Each top-level entity's origin, and the way that it faces.
    fn stances(&mut self) -> Vec<[Vec3; 2]> {
        let ids = self.top_level();
        let hierarchy = &self.editor().world.hierarchy;
        let stance =
            |id| [hierarchy.point_to_world(id, Vec3::ZERO), hierarchy.world_from_local(id).transform_vector3(Vec3::Z)];
        ids.into_iter().map(|id| stance(id).map(rounded)).collect()
    }

    fn stamp(&mut self, asset: &str) {
        self.click(asset);
        if self.editor().tools.tool.is_none() {
            self.key(Key::T);
        }
    }
}

#[test]
fn the_preview_survives_an_orbit_and_is_no_row_of_the_outliner() {
    let mut desk = with_kit(&[]);
    desk.stamp("barrel");
    let middle = desk.on_screen(Vec3::ZERO);
    desk.move_to(middle);
    desk.button(PointerButton::Middle, true);
    desk.move_to(middle + vec2(40.0, 10.0));
    desk.button(PointerButton::Middle, false);
    desk.move_to(middle);
    assert_eq!((desk.editor().world.ghosts.len(), desk.editor().world.level.scene.triangles()), (1, 12));
    assert!(desk.shows("Drag a model into the viewport") && desk.shows("0 entities"));
    desk.click_at(middle);
    assert!(!desk.shows("Drag a model into the viewport"));
    assert_eq!((desk.top_level().len(), desk.editor().world.ghosts.len()), (1, 1));
}

#[test]
fn a_run_turns_its_walls_and_a_second_side_starts_on_the_floor() {
    let mut desk = with_kit(&[]);
    desk.stamp("wall");
    desk.key(Key::Y);
    desk.drag_between(vec3(-4.0, 0.0, -4.0), vec3(4.3, 0.0, -3.0));
    // From the top of the first run, near its end.
    desk.drag_between(vec3(3.7, 4.0, -3.9), vec3(4.0, 0.0, 4.0));
    let expected = [
        [vec3(-2.0, 0.0, -4.0), Vec3::Z],
        [vec3(2.0, 0.0, -4.0), Vec3::Z],
        [vec3(4.0, 0.0, -2.0), Vec3::X],
        [vec3(4.0, 0.0, 2.0), Vec3::X],
    ];
    assert_eq!((desk.stances(), desk.steps().len()), (expected.to_vec(), 2));
}

#[test]
fn a_room_faces_inwards_and_shares_a_wall_with_the_next() {
    let mut desk = with_kit(&[]);
    desk.stamp("wall");
    desk.key(Key::Num7);
    desk.key(Key::Y);
    desk.drag_between(vec3(-8.0, 0.0, -4.0), vec3(0.0, 0.0, 4.0));
    let center = vec3(-4.0, 0.0, 0.0);
    let stances = desk.stances();
    assert!(stances.iter().all(|[origin, facing]| (center - *origin).dot(*facing) == 4.0 && origin.y == 0.0));
    desk.drag_between(vec3(0.0, 0.0, -4.0), vec3(8.0, 0.0, 4.0));
    assert_eq!((stances.len(), desk.steps()), (8, vec!["Add 8 entities".to_owned(), "Add 6 entities".to_owned()]));
}

#[test]
fn a_corner_piece_chosen_with_walls_closes_the_room() {
    let mut desk = stamping_walls_and_corners();
    desk.drag_between(vec3(4.0, 0.0, -4.0), vec3(-4.0, 0.0, 4.0));
    let all = desk.top_level();
    let bounds = desk.editor().world.bounds(&all);
    assert_eq!((all.len(), [bounds.min, bounds.max].map(rounded)), (8, [vec3(-4.5, 0.0, -4.5), vec3(4.5, 4.0, 4.5)]));
}

#[test]
fn a_floor_leaves_out_the_tiles_that_are_there_and_walls_start_at_their_corners() {
    let mut desk = with_kit(&[(1, r#"Transform: (position: (0.3, 0, 0.3)), Mesh: (model: "@73")"#)]);
    desk.stamp("tile");
    desk.drag_between(vec3(1.0, 0.05, 1.0), vec3(4.5, 0.0, 4.5));
    let expected = [vec3(0.3, 0.0, 0.3), vec3(4.3, 0.0, 0.3), vec3(0.3, 0.0, 4.3), vec3(4.3, 0.0, 4.3)];
    assert_eq!(desk.origins(), expected);
    desk.stamp("wall");
    desk.drag_between(vec3(-1.3, 0.05, -1.4), vec3(2.5, 0.0, -1.4));
    assert_eq!(desk.origins()[4..], [vec3(0.3, 0.0, -1.7)]);
}

#[test]
fn a_piece_meets_its_neighbour_off_the_grid() {
    let mut desk = with_kit(&[(1, r#"Transform: (position: (0.37, 0, 0.21)), Mesh: (model: "@70")"#)]);
    desk.stamp("wall");
    desk.click_world(vec3(4.9, 0.0, 0.6));
    assert_eq!(desk.origins()[1], vec3(4.37, 0.0, 0.21));
}

#[test]
fn a_doorway_takes_the_place_of_the_wall_that_is_clicked() {
    let mut desk = with_kit(&[(1, r#"name: "wall 7", Transform: (rotation: (0, 90, 0)), Mesh: (model: "@70")"#)]);
    desk.stamp("doorway");
    desk.point_at(vec3(0.5, 2.0, 1.0));
    assert!(desk.shows("Click to replace wall 7"));
    desk.click_world(vec3(0.5, 2.0, 1.0));
    desk.key(Key::Escape);
    assert_eq!((desk.tree(), desk.stances(), desk.steps().len()), ("doorway 7".into(), vec![[Vec3::ZERO, Vec3::X]], 1));
}

#[test]
fn a_torch_and_a_banner_hang_upright_facing_out_with_their_backs_on_the_wall() {
    let mut desk = with_kit(&[(1, r#"Transform: (rotation: (0, 90, 0)), Mesh: (model: "@70")"#)]);
    desk.key(Key::Y);
    desk.stamp("torch");
    desk.click_world(vec3(0.5, 2.1, 1.1));
    desk.stamp("banner");
    desk.click_world(vec3(0.5, 2.1, -1.1));
    assert_eq!(desk.stances()[1..], [[vec3(0.5, 2.0, 1.0), Vec3::X], [vec3(0.12, 0.0, -1.0), Vec3::X]]);
    assert!(
        desk.workspace()
            .tab
            .document
            .all::<engine_core::level::Transform>()
            .all(|(_, it)| it.rotation == Vec3::Y * 90.0)
    );
}

#[test]
fn a_torch_dragged_from_the_assets_is_mounted_too() {
    let mut desk = with_kit(&[NORTH_WALL]);
    desk.key(Key::Y);
    let [from, to] = [desk.place_of("torch"), desk.on_screen(vec3(1.0, 3.0, 0.5))];
    desk.drag(from, to);
    desk.release();
    assert_eq!(desk.stances()[1], [vec3(1.0, 3.0, 0.5), Vec3::Z]);
}

#[test]
fn painted_props_keep_their_spacing_and_out_of_walls_and_only_they_are_erased() {
    let mut desk = with_kit(&[NORTH_WALL]);
    desk.click("barrel");
    desk.press(Modifiers::SHIFT, Key::T);
    desk.key(Key::Num7);
    for _ in 0..2 {
        desk.drag_between(vec3(-8.0, 0.0, 1.0), vec3(8.0, 0.0, 1.0));
    }
    let props = desk.stances()[1..].to_vec();
    assert!(props.len() >= 8 && props.iter().any(|[_, facing]| *facing != props[0][1]));
    for (index, [origin, _]) in props.iter().enumerate() {
        assert!(origin.y == 0.0 && (origin.z - 1.0).abs() < 1.6, "{origin}");
        assert!(origin.x.abs() > 2.0 || origin.z.abs() > 0.9, "{origin} is in the wall");
        assert!(props[..index].iter().all(|[other, _]| other.distance(*origin) > 1.49));
    }
    let steps = desk.steps().len();
    desk.editor().tools.paint.radius = 3.0;
    desk.hold(Modifiers::SHIFT);
    desk.drag_between(vec3(-8.0, 0.0, 1.0), vec3(8.0, 0.0, 1.0));
    assert_eq!((desk.tree(), desk.steps().len()), ("wall".into(), steps + 1));
}

#[test]
fn a_second_room_gets_its_own_corners_where_it_meets_the_first() {
    let mut desk = stamping_walls_and_corners();
    desk.drag_between(vec3(-8.0, 0.0, -4.0), vec3(0.0, 0.0, 4.0));
    desk.drag_between(vec3(8.0, 0.0, 4.0), vec3(0.0, 0.0, -4.0));
    let world = &desk.editor().world;
    for z in [-4.0, 4.0] {
        assert_eq!(world.objects_touching(&Bounds::around(vec3(1.2, 1.0, z), Vec3::ZERO)).count(), 1);
    }
}

#[test]
fn a_roof_that_starts_on_a_wall_lies_over_the_floor() {
    let mut desk = with_kit(&[NORTH_WALL, (2, r#"Transform: (position: (0, 0, 2)), Mesh: (model: "@73")"#)]);
    desk.stamp("tile");
    desk.click_world(vec3(-1.3, 4.0, 0.1));
    assert_eq!(desk.origins()[2], vec3(0.0, 4.0, 2.0));
}

#[test]
fn esc_ends_the_stamp_while_assets_has_the_keys() {
    let mut desk = with_kit(&[]);
    desk.stamp("tile");
    desk.click("wall");
    desk.key(Key::Escape);
    assert_eq!(desk.editor().tools.tool, None);
}

#[test]
fn a_name_typed_into_the_list_of_layers_makes_that_layer() {
    let mut desk = with_kit(&[NORTH_WALL]);
    desk.select(&[1]);
    desk.press(Modifiers::SHIFT, Key::L);
    desk.send([egui::Event::Text("Roof".into())]);
    desk.key(Key::Enter);
    assert_eq!(desk.editor().world.layers.count("Roof"), 1);
}
