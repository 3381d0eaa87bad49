//! Texture lock: every corner of every face keeps its UV, whatever moves the brush.

use egui::Key;
use viewport::gizmo::Motion;

use super::*;
use crate::commands::edit::move_to;
use crate::ops::Spot;

/// A box whose faces all wear a slanted texture, and a turned, mirrored and enlarged entity beside it.
fn desk() -> Desk {
    let slanted = r#"material: "@22", u: (0.5, 0.25, 0.125), v: (0.3, -1, 0.7), offset: (0.1, 0.2)"#;
    let block = brush([[-1.0, 0.0, -0.5], [1.0, 1.5, 0.5]], "", slanted);
    let mut desk = desk_with(&[
        (1, format!(r#"name: "Block", order: "a", Transform: (position: (2, 0, 0)), {block}"#)),
        (2, r#"name: "Holder", order: "b", Transform: (rotation: (10, 37, 0), scale: (-2, 2, 2))"#.to_owned()),
    ]);
    desk.select(&[1]);
    desk
}

/// For each brush, the UVs of all its faces' corners, in order of their values. They are read from the scene.
fn corner_uvs(desk: &mut Desk) -> Vec<Vec<[i64; 2]>> {
    let app = desk.app();
    let of_brush = |(id, _): (_, Brush)| {
        let solid = app.editor.world.level.brushes().solid(id).unwrap();
        let mut uvs = Vec::new();
        for (index, face) in solid.faces().iter().enumerate() {
            uvs.extend(
                solid.corners(index).map(|corner| (face.data.uv.at(corner) * 1e4).round().as_i64vec2().to_array()),
            );
        }
        uvs.sort_unstable();
        uvs
    };
    app.workspace.tab.document.all::<Brush>().map(of_brush).collect()
}

fn gizmo(desk: &mut Desk, motion: Motion) {
    let app = desk.app();
    app.editor.transform(&mut app.workspace, "Drag", false, |drag, tx| drag.apply(tx, motion));
}

#[test]
fn it_holds_under_the_gizmo_mirrors_parenting_prefabs_and_arrays() {
    let mut desk = desk();
    let expected = corner_uvs(&mut desk).remove(0);
    type Step = (&'static str, fn(&mut Desk));
    let steps: [Step; 11] = [
        ("a move", |desk| gizmo(desk, Motion::Move(vec3(0.3, 0.7, -1.1)))),
        ("a quarter turn", |desk| desk.key(Key::Q)),
        ("a mirror", |desk| desk.press(Modifiers::SHIFT, Key::X)),
        ("a tilt", |desk| gizmo(desk, Motion::Turn { axis: vec3(0.6, 0.0, 0.8), radians: 0.4 })),
        ("a stretch", |desk| gizmo(desk, Motion::Scale(vec3(2.0, 1.0, 0.5)))),
        ("parenting", |desk| {
            let app = desk.app();
            move_to(&mut app.workspace, &app.editor.world, &[id(1)], Spot::Inside(Some(id(2))));
        }),
        ("unparenting", |desk| desk.command("Move to the top level")),
        ("making a prefab", |desk| {
            desk.key(Key::P);
            desk.wait_until("it is filled in", |it| it.workspace().tab.document.len() == 3);
        }),
        ("turning the instance", |desk| desk.key(Key::Q)),
        ("unpacking", |desk| desk.press(Modifiers::SHIFT, Key::P)),
        ("a ring of copies", |desk| {
            desk.press(Modifiers::SHIFT, Key::J);
            let center = desk.on_screen(vec3(-2.0, 0.0, 2.0));
            desk.move_to(center);
            desk.click_at(center);
        }),
    ];
    for (name, step) in steps {
        let before = desk.steps().len();
        step(&mut desk);
        desk.settle();
        assert_eq!(desk.steps().len(), before + 1, "{name}");
        assert!(corner_uvs(&mut desk).iter().all(|uvs| *uvs == expected), "{name}");
    }
    assert_eq!(corner_uvs(&mut desk).len(), 6);
}

#[test]
fn it_holds_under_a_shear() {
    let mut desk = desk();
    let expected = corner_uvs(&mut desk);
    let before = desk.active_bounds();
    desk.press(Modifiers::SHIFT, Key::S);
    desk.drag_between(vec3(2.0, 1.5, 0.0), vec3(4.0, 1.5, 0.0));
    assert!(desk.active_bounds()[1].x > before[1].x + 1.0);
    assert_eq!(corner_uvs(&mut desk), expected);
}
