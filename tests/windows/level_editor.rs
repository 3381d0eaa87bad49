use std::fs;
use std::path::{Path, PathBuf};

use engine_core::document::Document;
use engine_core::level::{self, Transform};
use glam::{IVec2, Vec3, ivec2};

use crate::desktop::{Desktop, wait_for};

pub const EDITOR: &str = env!("CARGO_BIN_EXE_quintet-level");
const CYAN: [u8; 3] = [0, 255, 255];
const MAGENTA: [u8; 3] = [255, 0, 255];
const Y_ARROW: [u8; 3] = [128, 204, 72];

pub fn read(path: &Path) -> Document {
    Document::read(path, &level::format()).unwrap().document
}

fn two_squares(project: &Path) -> PathBuf {
    fixtures::write_asset(project, "kit/cyan.gltf", 50, "Model", fixtures::square([0.0, 1.0, 1.0]).to_string());
    fixtures::write_asset(project, "kit/magenta.gltf", 51, "Model", fixtures::square([1.0, 0.0, 1.0]).to_string());
    let text = fixtures::level(&[
        (1, r#"name: "Left", Transform: (position: (-2, 1, 0)), Mesh: (model: "@50")"#),
        (2, r#"name: "Right", Transform: (position: (2, 1, 0)), Mesh: (model: "@51")"#),
        (3, r#"name: "Post", Transform: (position: (0, 1, -4), scale: (0.2, 3, 0.2)), Mesh: ()"#),
    ]);
    fixtures::write(project, "levels/yard.level.ron", text)
}

fn positions(path: &Path) -> [Vec3; 3] {
    [1, 2, 3].map(|number| read(path).component::<Transform>(fixtures::id(number).parse().unwrap()).unwrap().position)
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn pick_drag_undo_save_and_reopen() {
    let mut desktop = Desktop::start();
    let path = two_squares(&desktop.project());
    let original = fs::read(&path).unwrap();
    let start = positions(&path);
    let window = desktop.open(EDITOR, &path);
    let left = desktop.patch(CYAN);
    let right = desktop.patch(MAGENTA);

    desktop.click(left);
    desktop.xdo(&format!("mousemove {} {} keydown shift click 1 keyup shift", right.x, right.y));
    desktop.rest(&window);
    let is_between = |at: IVec2| (at - (left + right) / 2 + ivec2(0, 85)).abs().cmplt(ivec2(70, 45)).all();
    let arrow = wait_for("the gizmo between the two", || desktop.find(Y_ARROW, 24, 40, is_between));
    assert!(!desktop.title(&window).contains('*'));

    desktop.drag(arrow, arrow - ivec2(0, 40));
    desktop.xdo("key Escape mouseup 1");
    desktop.rest(&window);
    assert!(!desktop.title(&window).contains('*'));

    desktop.drag(arrow, arrow - ivec2(0, 60));
    desktop.xdo("mouseup 1");
    desktop.wait_until_dirty(&window, true);
    desktop.xdo("key ctrl+z");
    desktop.wait_until_dirty(&window, false);
    desktop.xdo("key ctrl+s");
    desktop.rest(&window);
    assert_eq!(fs::read(&path).unwrap(), original);

    desktop.xdo("key ctrl+shift+z");
    desktop.wait_until_dirty(&window, true);
    desktop.xdo("key ctrl+s");
    desktop.wait_until_dirty(&window, false);
    let moved = positions(&path);
    let lift = moved[0] - start[0];
    assert!(lift.y > 0.1 && lift.x == 0.0 && lift.z == 0.0, "{lift}");
    assert_eq!((moved[1] - start[1], moved[2]), (lift, start[2]));

    desktop.xdo("key Escape");
    desktop.rest(&window);
    let shown = desktop.patch(CYAN);
    let saved = fs::read(&path).unwrap();
    assert!(shown.y < left.y - 30);
    desktop.quit(&window);
    let window = desktop.open(EDITOR, &path);
    assert!((desktop.patch(CYAN) - shown).abs().max_element() <= 2);
    desktop.xdo("key ctrl+s");
    desktop.rest(&window);
    assert_eq!(fs::read(&path).unwrap(), saved);
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn entities_are_copied_between_two_windows() {
    let mut desktop = Desktop::start();
    let source = two_squares(&desktop.project());
    let target = fixtures::write(&desktop.project(), "b.level.ron", fixtures::level(&[]));
    let first = desktop.open(EDITOR, &source);
    desktop.xdo("key --delay 0 ctrl+a ctrl+c");
    desktop.rest(&first);
    let second = desktop.open(EDITOR, &target);
    desktop.xdo("key ctrl+v");
    desktop.wait_until_dirty(&second, true);
    desktop.xdo("key ctrl+s");
    desktop.wait_until_dirty(&second, false);
    assert_eq!((read(&target).len(), read(&target).used_assets()), (3, read(&source).used_assets()));
}
