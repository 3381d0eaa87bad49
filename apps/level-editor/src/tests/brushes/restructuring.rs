//! What cuts carve, and what refers to brushes, outlasts changes to the tree.

use egui::{Key, Modifiers};
use engine_core::level::{Prefab, Transform};

use super::block;
use crate::tests::{Desk, id};

const WALL: [[f64; 3]; 2] = [[-2.0, 0.0, -0.5], [2.0, 3.0, 0.0]];
const DOORWAY: [[f64; 3]; 2] = [[0.0, 0.0, -1.0], [1.0, 2.0, 1.0]];
/// It stands in the doorway.
const SILL: [[f64; 3]; 2] = [[0.0, 0.0, -0.5], [1.0, 0.25, 0.0]];
/// It is clear of the doorway.
const FLOOR: [[f64; 3]; 2] = [[-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]];

/// The entities are in the order of their numbers. One named Cut is a cut.
fn part(number: u32, name: &str, fields: &str, corners: [[f64; 3]; 2]) -> (u32, String) {
    let brush = fixtures::brush(corners, if name == "Cut" { "role: Cut," } else { "" }, "");
    (number, format!(r#"name: "{name}", order: "V{number}", {fields} Transform: (), {brush}"#))
}

/// Each is a top-level entity, numbered from 1.
fn row(parts: &[(&str, [[f64; 3]; 2])]) -> Desk {
    let records: Vec<_> = (1..).zip(parts).map(|(number, (name, corners))| part(number, name, "", *corners)).collect();
    Desk::of_brushes(&records)
}

impl Desk {
    fn has_doorway(&mut self) -> bool {
        self.named("Wall").into_iter().all(|wall| self.is_open(wall, 0.5, 1.0))
    }

    fn make_prefab_of_brushes(&mut self) {
        let before = self.workspace().tab.document.len();
        self.key(Key::P);
        self.wait_until("it is filled in", |desk| desk.workspace().tab.document.len() == before + 1);
        self.settle();
    }
}

#[test]
fn a_cut_goes_on_carving_when_grouped_with_its_frame_made_a_prefab_and_unpacked() {
    let mut desk = row(&[("Wall", WALL), ("Cut", DOORWAY), ("Sill", SILL)]);
    desk.select(&[2, 3]);
    desk.ctrl(Key::G);
    assert_eq!((desk.tree(), desk.has_doorway()), ("Wall, Group, -Cut, -Sill".into(), true));
    desk.ctrl(Key::Z);
    desk.select(&[2, 3]);
    desk.ctrl(Key::G);
    desk.make_prefab_of_brushes();
    assert!(desk.has_doorway());
    desk.press(Modifiers::SHIFT, Key::P);
    assert!(desk.workspace().tab.document.all::<Prefab>().next().is_none());
    assert!(desk.has_doorway() && !desk.shows("carves"));
}

#[test]
fn ungrouping_a_door_leaves_no_group() {
    let mut desk = row(&[("Wall", WALL), ("Cut", DOORWAY), ("Sill", SILL)]);
    desk.select(&[2, 3]);
    desk.ctrl(Key::G);
    desk.command("Ungroup");
    assert_eq!((desk.tree(), desk.has_doorway()), ("Wall, Cut, Sill".into(), true));
}

#[test]
fn a_new_parent_goes_where_the_cuts_carve_as_before() {
    let mut desk = row(&[("Floor", FLOOR), ("Wall", WALL), ("Cut", DOORWAY), ("Sill", SILL)]);
    desk.select(&[1, 4]);
    desk.ctrl(Key::G);
    assert_eq!(desk.tree(), "Wall, Cut, Group, -Floor, -Sill");
    assert!(!desk.is_open(id(4), 0.5, 0.1));
    desk.ctrl(Key::Z);
    desk.select(&[1, 3]);
    desk.make_prefab_of_brushes();
    assert_eq!((desk.tree(), desk.has_doorway()), ("Wall, Floor, -Floor, -Cut, Sill".into(), true));
}

#[test]
fn a_change_to_what_a_cut_carves_is_told_by_name() {
    let room = (2, r#"name: "Room", order: "V2", Transform: ()"#.into());
    let inside = r#"parent: "@2","#;
    let records = [part(1, "Pillar", "", SILL), room, part(3, "Wall", inside, WALL), part(4, "Cut", inside, DOORWAY)];
    let mut desk = Desk::of_brushes(&records);
    desk.select(&[2]);
    desk.command("Ungroup");
    assert!(desk.shows("Cut now carves Pillar"));

    let mut desk = row(&[("Post", SILL), ("Wall", WALL), ("Cut", DOORWAY), ("Sill", SILL)]);
    desk.select(&[1, 4]);
    desk.key(Key::P);
    assert!(desk.shows("Cut now carves Sill"));
    let mut desk = row(&[("Floor", FLOOR), ("Wall", WALL), ("Cut", DOORWAY)]);
    let app = desk.app();
    let spot = crate::ops::Spot::Inside(Some(id(1)));
    crate::commands::edit::move_to(&mut app.workspace, &app.editor.world, &[id(3)], spot);
    desk.settle();
    assert!(desk.shows("Cut no longer carves Wall"));
}

#[test]
fn a_cut_below_a_wall_carves_all_its_pieces() {
    let slab = part(3, "Slab", "", [[0.25, -1.0, -1.0], [0.4, 4.0, 1.0]]);
    let mut desk = Desk::of_brushes(&[part(1, "Wall", "", WALL), part(2, "Cut", r#"parent: "@1","#, DOORWAY), slab]);
    desk.select(&[3]);
    desk.ctrl(Key::K);
    assert_eq!(desk.tree(), "Wall, -Wall, -Cut");
    assert!(desk.has_doorway() && desk.named("Wall").into_iter().all(|wall| desk.is_open(wall, 0.1, 1.0)));
}

#[test]
fn a_brush_that_is_split_changes_its_transform_so_that_a_move_conflicts() {
    // The piece that it keeps has its middle at the old origin.
    let mut desk = row(&[("Wall", [[-1.0; 3], [3.0, 1.0, 1.0]]), ("Slab", [[1.0, -2.0, -2.0], [2.0; 3]])]);
    desk.select(&[2]);
    desk.ctrl(Key::K);
    assert_eq!(desk.tree(), "Wall, Wall");
    assert_ne!(desk.workspace().tab.document.component(id(1)), Some(Transform::default()));
}

#[test]
fn merge_passes_references_on_and_subtract_keeps_what_is_referred_to() {
    let door = (4, r#"name: "Door", order: "V4", Door: (trigger: "@2", zone: "@3")"#.into());
    let zone = (3, r#"name: "Zone", order: "V3", Transform: ()"#.into());
    let mut desk =
        Desk::of_brushes(&[part(1, "Wall", "", WALL), part(2, "Block", r#"parent: "@3","#, DOORWAY), zone, door]);
    let door_refers_to = |desk: &mut Desk, number| {
        let door = desk.workspace().tab.document.record(id(4)).unwrap().clone();
        door.with_ids(&|other| (other == id(number).0).then_some(id(9).0)) != door
    };
    desk.select(&[1, 2]);
    desk.ctrl(Key::J);
    assert_eq!(desk.tree(), "Wall, Zone, Door");
    assert!(door_refers_to(&mut desk, 1) && !door_refers_to(&mut desk, 2));
    desk.ctrl(Key::Z);
    desk.select(&[2]);
    desk.ctrl(Key::K);
    assert_eq!(desk.tree(), "Wall, Wall, Wall, Zone, -Block, Door");
    assert!(door_refers_to(&mut desk, 2) && desk.editor().world.level.brushes().solid(id(2)).is_none());
}

#[test]
fn brushes_of_different_roles_are_not_merged() {
    let water = format!("Transform: (), {}", fixtures::brush(FLOOR, "role: Passable,", ""));
    let mut desk = Desk::of_brushes(&[(1, water), (2, block("Transform: (),", WALL[0], WALL[1]))]);
    desk.select(&[1, 2]);
    desk.ctrl(Key::J);
    assert!(desk.steps().is_empty() && desk.shows("cannot be merged"));
}
