use egui::{Key, Modifiers};
use engine_core::document::RecordId;
use engine_core::level::{Blockout, Brush, BrushRole, Mesh};
use engine_core::work;
use glam::{DVec3, Vec3, vec3};
use shell::testing::Sandbox;

use super::{block, boxes_in, brushes_in, has_vertex, volume_in};
use crate::ops::{create, place};
use crate::tests::{Desk, id};

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Desk {
    pub(super) fn of_brushes(records: &[(u32, String)]) -> Self {
        Self::with(&records.iter().map(|(number, text)| (*number, text.as_str())).collect::<Vec<_>>())
    }

    fn boxes(&mut self) -> Vec<[[f64; 3]; 2]> {
        boxes_in(&self.workspace().tab.document)
    }

    fn volume(&mut self) -> f64 {
        volume_in(&self.workspace().tab.document)
    }

    /// Whether a ray along −Z passes the brush.
    pub(super) fn is_open(&mut self, brush: RecordId, x: f64, y: f64) -> bool {
        self.editor().world.level.brushes().face_at(brush, DVec3::new(x, y, 9.0), DVec3::NEG_Z).is_none()
    }
}

/// A block in a group of its own, and after it a wall in a turned house that the block passes through.
fn block_and_wall() -> Vec<(u32, String)> {
    vec![
        (1, r#"name: "Tools", order: "a", Transform: ()"#.into()),
        (2, block(r#"name: "Block", parent: "@1", Transform: (),"#, [0.0, 0.0, -1.0], [1.0, 2.0, 1.0])),
        (3, r#"name: "House", order: "b", Transform: (rotation: (0, 180, 0), scale: (2, 1, 1))"#.into()),
        (4, block(r#"name: "Wall", parent: "@3", Transform: (),"#, [-1.0, 0.0, 0.0], [1.0, 3.0, 0.5])),
    ]
}

#[test]
fn subtract_carves_what_is_neither_locked_nor_hidden_and_removes_the_cutter() {
    let mut desk = Desk::of_brushes(&block_and_wall());
    desk.editor().world.set_locked(id(3), true);
    desk.select(&[2]);
    desk.ctrl(Key::K);
    assert!(desk.steps().is_empty() && desk.shows("overlap none"));
    desk.editor().world.set_locked(id(3), false);
    desk.ctrl(Key::K);
    assert_eq!((desk.volume(), desk.tree()), (5.0, "House, -Wall, -Wall, -Wall".into()));
    assert_eq!((desk.steps(), desk.selected()), (vec!["Subtract Block".into()], "Wall, Wall, Wall".into()));
}

#[test]
fn intersect_merge_and_hollow_are_one_step_each() {
    let mut desk = Desk::of_brushes(&block_and_wall());
    desk.select(&[1, 3]);
    desk.ctrl(Key::L);
    assert_eq!(desk.boxes(), [[[0.0, 0.0, -0.5], [1.0, 2.0, 0.0]]]);
    desk.ctrl(Key::Z);
    desk.select(&[1, 3]);
    desk.ctrl(Key::J);
    assert_eq!(desk.boxes(), [[[-2.0, 0.0, -1.0], [2.0, 3.0, 1.0]]]);
    desk.ctrl(Key::Z);
    desk.select(&[2]);
    desk.press(CTRL_SHIFT, Key::K);
    assert!(desk.steps().is_empty() && desk.shows("Halve the grid"));
    desk.keys(&[Key::Minus, Key::Minus, Key::Minus, Key::Equals]);
    desk.press(CTRL_SHIFT, Key::K);
    assert_eq!((desk.volume(), desk.boxes().len(), desk.steps().len()), (6.0 + 4.0 - 0.5 * 1.5 * 1.5, 7, 1));
}

#[test]
fn a_new_live_cut_moves_to_where_it_carves_and_applying_it_keeps_the_hole() {
    let mut desk = Desk::of_brushes(&block_and_wall());
    let before = desk.boxes();
    desk.select(&[1]);
    desk.press(Modifiers::SHIFT, Key::K);
    assert_eq!((desk.tree(), desk.boxes()), ("House, -Wall, -Block".into(), vec![before[1], before[0]]));
    assert!(desk.is_open(id(4), 0.5, 1.0) && !desk.is_open(id(4), -0.5, 1.0));
    desk.command("Make solid");
    assert_eq!(desk.workspace().tab.document.component::<Brush>(id(2)).unwrap().role, BrushRole::Solid);
    desk.ctrl(Key::Z);
    desk.select(&[4]);
    desk.command("Apply the cuts");
    assert_eq!((desk.volume(), desk.steps()), (5.0, vec!["Make a live cut".into(), "Apply the cuts".into()]));
}

#[test]
fn a_clip_keeps_either_side_or_both_and_escape_takes_back_a_point() {
    let mut desk = Desk::of_brushes(&[(1, block("Transform: (),", [0.0; 3], [3.0, 2.0, 2.0]))]);
    desk.select(&[1]);
    desk.press(Modifiers::SHIFT, Key::C);
    let larger = [[1.0, 0.0, 0.0], [3.0, 2.0, 2.0]];
    let smaller = [[0.0; 3], [1.0, 2.0, 2.0]];
    for expected in [vec![larger], vec![smaller], vec![larger, smaller]] {
        desk.drag_between(vec3(1.0, 2.0, 0.2), vec3(1.0, 2.0, 1.8));
        desk.key(Key::Enter);
        assert_eq!((desk.boxes(), desk.steps()), (expected, vec!["Clip".into()]));
        desk.ctrl(Key::Z);
        desk.ctrl(Key::Enter);
    }
    desk.select(&[1]);
    desk.drag_between(vec3(1.0, 2.0, 0.2), vec3(1.0, 2.0, 1.8));
    desk.keys(&[Key::Escape, Key::Delete]);
    assert_eq!((desk.editor().memory.clip_points.len(), desk.editor().tools.tool), (0, Some("clip")));
    assert_eq!(desk.volume(), 12.0);
}

#[test]
fn selected_vertices_take_the_arrows_welding_and_delete() {
    let mut desk = Desk::of_brushes(&[(1, block("Transform: (),", [0.0; 3], [2.0; 3]))]);
    desk.select(&[1]);
    desk.press(Modifiers::SHIFT, Key::V);
    let vertices = |desk: &mut Desk| brushes_in(&desk.workspace().tab.document).remove(0).solid;
    let click = |desk: &mut Desk, place: Vec3| {
        let screen = desk.on_screen(place);
        desk.click_at(screen);
    };
    click(&mut desk, Vec3::splat(2.0));
    desk.key(Key::PageUp);
    assert!(has_vertex(&vertices(&mut desk), [2.0, 3.0, 2.0]));
    desk.hold(Modifiers::SHIFT);
    click(&mut desk, vec3(0.0, 2.0, 2.0));
    desk.hold(Modifiers::NONE);
    desk.press(Modifiers::ALT, Key::M);
    assert!(vertices(&mut desk).vertices().len() == 7 && has_vertex(&vertices(&mut desk), [0.0, 2.0, 2.0]));
    desk.key(Key::Delete);
    assert_eq!((desk.volume(), desk.steps().len()), (4.0, 3));
}

#[test]
fn blockout_becomes_brushes_of_the_same_shape_colour_and_mapping() {
    let stairs = "Transform: (position: (1, 0, 0), rotation: (0, 90, 0)), Blockout: (shape: Stairs(rise: 0.5), size: (2, 1, 4), color: (1, 0, 0))";
    let door = "Transform: (position: (-3.3, 0, 0)), Blockout: (size: (1, 2, 0.5), texture_lock: true)";
    let mut desk = Desk::with(&[(1, &format!(r#"order: "a", {stairs}"#)), (2, &format!(r#"order: "b", {door}"#))]);
    desk.select(&[1, 2]);
    desk.command("Convert blockout to brushes");
    let expected = [
        [[1.0, 0.0, -1.0], [3.0, 0.5, 1.0]],
        [[-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]],
        [[-3.8, 0.0, -0.25], [-2.8, 2.0, 0.25]],
    ];
    assert_eq!((desk.boxes(), desk.steps().len()), (expected.into(), 1));
    let document = &desk.workspace().tab.document;
    let brushes = brushes_in(document);
    assert!(document.all::<Blockout>().next().is_none());
    assert_eq!(document.component::<Brush>(brushes[0].id).unwrap().color, Vec3::X);
    let front = brushes[2].solid.faces().iter().find(|face| face.plane.normal == DVec3::Z).unwrap();
    assert!(front.data.uv.at(DVec3::new(-3.8, 0.0, 0.25)).length() < 1e-6);
}

#[test]
fn turning_mirroring_and_moving_keep_faces_on_the_grid_and_replace_takes_the_brush_away() {
    let mut desk =
        Desk::of_brushes(&[(1, block("Transform: (position: (0.5, 0, 0.3)),", [-0.5, 0.0, -0.3], [2.5, 1.0, 0.7]))]);
    desk.select(&[1]);
    desk.keys(&[Key::Y, Key::Q]);
    desk.press(Modifiers::SHIFT, Key::X);
    let origin = desk.origin(1);
    desk.pull(origin, Vec3::X * 0.7, Vec3::X * 1.9);
    desk.release();
    let [[min, max]] = desk.boxes()[..] else { panic!() };
    assert!(min.iter().chain(&max).all(|metres| metres.fract() == 0.0), "{min:?} {max:?}");
    assert_eq!((max[2] - min[2], desk.steps().len()), (3.0, 3));
    let like = create::shape("Cube", Default::default());
    desk.workspace().edit("Replace", |tx| place::replace(tx, &[id(1)], &like, |_| None));
    let record = desk.workspace().tab.document.record(id(1)).unwrap().clone();
    assert!(record.has::<Mesh>() && !record.has::<Brush>());
}

#[test]
fn a_brush_in_a_prefab_is_reshaped_by_an_override_and_a_cut_goes_beside_the_instance() {
    let sandbox = Sandbox::default();
    let wall = block(r#"name: "Wall", Transform: (),"#, [-2.0, 0.0, -0.5], [2.0, 3.0, 0.0]);
    fixtures::write_asset(&sandbox.project(), "wall.level.ron", 50, "Level", fixtures::level(&[(1, &wall)]));
    let instance = r#"name: "Instance", Transform: (), Prefab: (level: "@50")"#;
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[(11, instance)]));
    let inner = id(1).within(id(11));
    desk.select_ids(&[inner]);
    desk.key(Key::S);
    desk.drag_between(vec3(0.0, 3.0, -0.25), vec3(0.0, 4.0, -0.25));
    assert!(desk.boxes() == [[[-2.0, 0.0, -0.5], [2.0, 4.0, 0.0]]] && desk.saved().contains("overrides"));
    desk.key(Key::Z);
    desk.drag_between(vec3(0.0, 0.1, 0.0), vec3(1.0, 2.0, 0.0));
    assert_eq!(desk.tree(), "Instance, -Wall, Cut");
    assert!(desk.is_open(inner, 0.5, 1.0));
    desk.command("Apply the cuts");
    assert_eq!((desk.tree(), desk.volume()), ("Instance, -Wall, -Wall, -Wall".into(), 7.0));
    desk.workspace().tab.document.go_to(0);
    desk.select_ids(&[inner]);
    desk.keys(&[Key::Minus; 3]);
    desk.press(CTRL_SHIFT, Key::K);
    assert_eq!((desk.boxes().len(), desk.volume()), (6, 6.0 - 3.75 * 2.75 * 0.25));
}

/// The work of a whole drag of the top of a wall, and of one that extrudes it.
fn drag_costs(brushes: u32) -> [usize; 2] {
    let mut desk = Desk::in_sandbox(Sandbox::default(), &fixtures::brush_rooms(brushes));
    let wall = fixtures::inner_room(brushes) + 1;
    desk.select(&[wall]);
    desk.keys(&[Key::F, Key::S]);
    let top = desk.origin(wall) + vec3(2.0, 3.0, 0.25);
    let costs = [(Modifiers::NONE, top), (Modifiers::COMMAND, top + Vec3::Y)].map(|(held, from)| {
        desk.hold(held);
        let before = work::done();
        desk.drag_between(from, from + Vec3::Y);
        work::done() - before
    });
    assert_eq!(desk.steps(), ["Drag a face", "Extrude"]);
    costs
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "work is counted in debug builds")]
fn a_drag_of_the_tool_costs_no_more_than_double_among_twenty_times_as_many_brushes() {
    for (small, large) in drag_costs(1000).into_iter().zip(drag_costs(20_000)) {
        assert!(small > 0 && large <= 2 * small, "{small} and {large}");
    }
}
