//! Reflection probes in the window: fitting, handles, capturing and baking.

use egui::Key;
use engine_core::level::{ReflectionProbe, Transform};
use glam::{Vec3, vec3};

use super::{Desk, id};

const PROBE: &str = r#"name: "Probe", Transform: (position: (0, 1, 0)), ReflectionProbe: (size: (4, 2, 4))"#;

/// Turned by 30°, with an inside of 10 by 3 by 6 metres, a doorway along +X, and no roof over its half along +Z.
const ROOM: &[(u32, &str)] = &[
    (1, r#"name: "Room", Transform: (rotation: (0, 30, 0))"#),
    (2, r#"parent: "@1", Transform: (position: (1, -0.2, -1)), Blockout: (size: (11, 0.2, 7))"#),
    (3, r#"parent: "@1", Transform: (position: (1, 3, -2.2)), Blockout: (size: (11, 0.2, 4))"#),
    (4, r#"parent: "@1", Transform: (position: (-4.1, 0, -1)), Blockout: (size: (0.2, 3, 7))"#),
    (5, r#"parent: "@1", Transform: (position: (6.1, 0, -2.5)), Blockout: (size: (0.2, 3, 4))"#),
    (6, r#"parent: "@1", Transform: (position: (6.1, 0, 1.5)), Blockout: (size: (0.2, 3, 2))"#),
    (7, r#"parent: "@1", Transform: (position: (1, 0, -4.1)), Blockout: (size: (11, 3, 0.2))"#),
    (8, r#"parent: "@1", Transform: (position: (1, 0, 2.1)), Blockout: (size: (11, 3, 0.2))"#),
    (9, r#"parent: "@1", Transform: (position: (9, 0, 0)), Blockout: (size: (0.2, 3, 3))"#),
];

impl Desk {
    fn selected_probe(&mut self) -> (ReflectionProbe, Transform) {
        let tab = &self.workspace().tab;
        let id = tab.selection.active().unwrap();
        (tab.document.component(id).unwrap(), tab.document.component(id).unwrap())
    }

    fn probe_faces(&mut self) -> usize {
        self.workspace().services.renderer.stats().probe_faces
    }

    fn wait_for_probes(&mut self) {
        self.wait_until("the probes are captured", |driver| {
            driver.app().editor.world.level.scene.probes.is_up_to_date()
        });
    }
}

#[test]
fn a_new_probe_fits_the_room_that_the_view_points_at_or_else_the_selection() {
    let mut desk = Desk::with(ROOM);
    *desk.editor().view.camera_mut() = viewport::OrbitCamera { distance: 2.0, pitch: -1.2, ..Default::default() };
    desk.settle();
    desk.command("Reflection probe");
    let (probe, transform) = desk.selected_probe();
    assert!(probe.size.abs_diff_eq(vec3(10.0, 3.0, 6.0), 0.005), "{}", probe.size);
    assert_eq!(transform.rotation, vec3(0.0, 30.0, 0.0));
    assert!(transform.position.abs_diff_eq(transform.orientation() * vec3(1.0, 1.5, -1.0), 0.005));
    desk.ctrl(Key::Z);
    assert!(desk.editor().world.level.scene.probes.is_empty());

    desk.select(&[1]);
    let [min, max] = desk.active_bounds();
    desk.command("Reflection probe");
    let (probe, transform) = desk.selected_probe();
    assert!(probe.size.abs_diff_eq(max - min, 0.005) && transform.position.abs_diff_eq(min.midpoint(max), 0.005));
}

#[test]
fn dragging_a_face_is_one_step_and_the_probe_is_captured_only_after_it() {
    let mut desk = Desk::with(&[(1, PROBE), (2, r#"name: "Crate", Mesh: ()"#)]);
    *desk.editor().view.camera_mut() = viewport::OrbitCamera { distance: 12.0, ..Default::default() };
    desk.select(&[1]);
    desk.wait_for_probes();
    let before = desk.probe_faces();
    let from = desk.on_screen(vec3(2.0, 1.0, 0.0));
    let to = desk.on_screen(vec3(3.0, 1.0, 0.0));
    desk.drag(from, to);
    desk.settle();
    assert_eq!(desk.probe_faces(), before);
    desk.release();
    desk.wait_for_probes();
    desk.settle();
    assert_eq!(desk.probe_faces(), before + 18);
    let (probe, transform) = desk.selected_probe();
    assert_eq!([probe.size, transform.position], [vec3(5.0, 2.0, 4.0), vec3(0.5, 1.0, 0.0)]);
    desk.ctrl(Key::Z);
    assert_eq!(desk.transform(1).position, Vec3::Y);
}

#[test]
fn a_stale_bake_has_a_button_and_a_fresh_one_spares_the_capture() {
    let mut desk = Desk::with(&[(1, PROBE), (2, r#"name: "Crate", Mesh: ()"#)]);
    let is_stale =
        |driver: &mut shell::testing::Driver<_>| driver.problems().iter().any(|it| it.contains("out of date"));
    desk.command("Bake reflection probes");
    assert!(desk.sandbox.project().join(".bakes").is_dir() && !is_stale(&mut desk));
    desk.workspace().edit("Move", |tx| tx.update(id(2), |transform: &mut Transform| transform.position.x = 1.0));
    desk.wait_until("the bake is stale", is_stale);
    desk.click_tab("Problems");
    desk.click("Bake");
    desk.wait_until("the bake is fresh", |driver| !is_stale(driver));

    let Desk { driver, sandbox, path } = desk;
    driver.stop();
    let mut desk = Desk { driver: shell::testing::Driver::start(&sandbox, Some(&path)), sandbox, path };
    desk.wait_for_probes();
    assert!(!desk.editor().world.level.scene.probes.lacks_maps());
    assert_eq!(desk.probe_faces(), 0);
}
