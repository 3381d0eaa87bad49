//! The navigation mesh in the window, and the tools for paths, links, volumes and marks.

use egui::Key;
use engine_core::level::{MustBeReachable, NavigationLink, NavigationVolume, Transform};
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::tools::Bench;
use super::{Desk, id};
use crate::scene::navigation::Start;
use crate::tools::Event;

/// A floor that a wall divides, but for a doorway at its +Z end.
const HALL: &[(u32, &str)] = &[
    (1, r#"name: "Floor", Transform: (position: (0, -1, 0)), Blockout: (size: (60, 1, 6))"#),
    (2, r#"name: "Wall", Transform: (position: (0, 0, -1)), Blockout: (size: (0.2, 2, 5))"#),
    (3, r#"name: "Start", Transform: (position: (-4, 0, -2)), PlayerStart: ()"#),
    (4, r#"name: "Chest", Transform: (position: (5, 0, -2)), Blockout: (size: (0.5, 0.5, 0.5))"#),
];
const AGENTS: &str = r#"(kind: Project, version: 1, agents: [(name: "guard", speed: 2), (name: "troll", radius: 1)])"#;
const WEST: Vec3 = vec3(-3.0, 0.0, 0.0);
const EAST: Vec3 = vec3(3.0, 0.0, 0.0);

impl Desk {
    fn in_hall() -> Self {
        let sandbox = Sandbox::default();
        sandbox.write("project.ron", AGENTS);
        let mut desk = Self::in_sandbox(sandbox, &fixtures::level(HALL));
        *desk.editor().view.camera_mut() = viewport::OrbitCamera { yaw: 0.0, pitch: -1.2, ..Default::default() };
        desk.settle();
        desk
    }

    fn wait_for_navigation(&mut self) {
        self.settle();
        self.wait_until("the navigation mesh is current", |driver| {
            let world = &driver.app().editor.world;
            world.navigation.is_current(world.revision)
        });
        self.settle();
    }

    fn navigation_parts(&mut self) -> Vec<viewport::DiagramPart> {
        self.editor().world.level.scene.diagram("navigation").to_vec()
    }

    fn move_wall(&mut self, position: Vec3) {
        self.workspace().edit("Move", |tx| tx.update(id(2), |transform: &mut Transform| transform.position = position));
        self.wait_for_navigation();
    }
}

#[test]
fn the_mesh_costs_nothing_until_it_is_shown_and_an_edit_redraws_only_its_tiles() {
    let mut desk = Desk::in_hall();
    assert!(desk.editor().world.navigation.outcome().is_none());
    assert_eq!(desk.editor().world.colliders.iter().count(), 0);

    desk.command("Navigation mesh");
    desk.wait_for_navigation();
    assert_eq!(desk.editor().world.navigation.outcome().unwrap().start, Start::OnTheMesh);
    assert!(desk.shows("Out of reach"));
    let before = desk.navigation_parts();
    desk.move_wall(vec3(1.0, 0.0, -1.0));
    let after = desk.navigation_parts();
    let kept = after.iter().filter(|part| before.contains(part)).count();
    assert!(kept > after.len() / 2 && kept < after.len(), "{kept} of {}", after.len());

    let revision = desk.editor().world.navigation.revision;
    desk.workspace().edit("Rename", |tx| tx.change(id(2), |record| record.with_name("Screen")));
    desk.wait_for_navigation();
    assert_eq!(desk.editor().world.navigation.revision, revision);
    assert!(desk.navigation_parts() == after);

    desk.command("Navigation mesh");
    assert_eq!(desk.navigation_parts(), []);
    assert!(!desk.shows("Out of reach"));
}

#[test]
fn a_path_gives_its_length_and_time_and_follows_edits_and_the_agent() {
    let mut desk = Desk::in_hall();
    desk.command("Try a path");
    desk.drag_between(WEST, EAST);
    desk.wait_for_navigation();
    assert!(desk.shows("7.0 m  ·  3.5 s") || desk.shows("7.1 m  ·  3.5 s"));
    desk.drag_between(EAST, vec3(-1.0, 0.0, 0.0));
    assert!(desk.shows("2.0 m  ·  1.0 s"));
    desk.drag_between(vec3(-1.0, 0.0, 0.0), EAST);

    desk.key(Key::Escape);
    desk.move_wall(vec3(20.0, 0.0, -1.0));
    assert!(desk.shows("6.0 m  ·  3.0 s") && desk.navigation_parts().is_empty());
    desk.ctrl(Key::Z);
    desk.click("Navigation agent: guard");
    desk.click("troll");
    desk.wait_for_navigation();
    assert!(desk.shows("No way"));
    desk.command("Clear the path");
    assert!(!desk.shows("No way") && !desk.editor().world.navigation.is_needed);
    assert!(!desk.workspace().tab.document.is_dirty());
}

#[test]
fn a_mark_is_one_step_and_a_block_in_the_doorway_makes_it_a_problem() {
    let mut desk = Desk::in_hall();
    desk.select(&[4]);
    desk.command("Must be reachable");
    assert!(desk.workspace().tab.document.component::<MustBeReachable>(id(4)).is_some());
    assert_eq!(desk.problems(), [""; 0]);

    desk.command("Navigation block");
    let block = desk.workspace().tab.selection.active().unwrap();
    desk.workspace().edit("Place", |tx| {
        tx.update(block, |transform: &mut Transform| transform.position = Vec3::ZERO)?;
        tx.update(block, |volume: &mut NavigationVolume| volume.size = vec3(1.0, 20.0, 20.0))
    });
    let problems = desk.problems();
    assert!(problems.len() == 1 && problems[0].contains("\"Chest\": the player cannot reach it"), "{problems:?}");

    desk.click("Agents");
    desk.click("troll");
    let volume: NavigationVolume = desk.workspace().tab.document.component(block).unwrap();
    assert_eq!(volume.agents, ["troll"]);
    assert_eq!(desk.problems(), [""; 0]);

    desk.key(Key::Escape);
    desk.select(&[4]);
    desk.command("Must be reachable");
    assert!(!desk.saved().contains("MustBeReachable"));
    assert_eq!(desk.steps().last().unwrap(), "Unmark Chest");
}

#[test]
fn a_link_is_drawn_by_a_drag_and_either_end_moves_alone() {
    let mut bench = Bench::new(&[], Some("link"));
    let ends = |bench: &Bench| {
        let (id, link) = bench.host.document.all::<NavigationLink>().next().unwrap();
        let start = bench.host.document.component::<Transform>(id).unwrap().position;
        [start, start + link.end]
    };
    bench.drag(WEST, WEST);
    bench.release();
    assert_eq!(bench.steps(), 0);
    bench.drag(WEST, vec3(2.2, 0.0, 0.9));
    bench.release();
    assert_eq!((ends(&bench), bench.steps()), ([WEST, vec3(2.0, 0.0, 1.0)], 1));
    bench.drag(WEST, vec3(-1.0, 0.0, -2.0));
    bench.release();
    assert_eq!((ends(&bench), bench.steps()), ([vec3(-1.0, 0.0, -2.0), vec3(2.0, 0.0, 1.0)], 2));
    bench.drag(vec3(2.0, 0.0, 1.0), EAST);
    assert_eq!(ends(&bench), [vec3(-1.0, 0.0, -2.0), EAST]);
    bench.frame(&[Event::Cancel]);
    assert_eq!((ends(&bench)[1], bench.steps()), (vec3(2.0, 0.0, 1.0), 2));
}

#[test]
fn a_path_can_be_placed_by_two_clicks_and_escape_takes_a_drag_back() {
    let mut bench = Bench::new(&[], Some("path"));
    let has_ends = |bench: &Bench, wanted: [Vec3; 2]| {
        bench.memory.path.ends.unwrap().iter().zip(wanted).all(|(end, wanted)| end.abs_diff_eq(wanted, 0.01))
    };
    for end in [WEST, EAST] {
        bench.aim(end);
        bench.frame(&[Event::Press, Event::Release]);
    }
    assert!(has_ends(&bench, [WEST, EAST]));
    bench.drag(WEST, Vec3::Z);
    assert!(has_ends(&bench, [Vec3::Z, EAST]));
    bench.frame(&[Event::Cancel]);
    assert!(has_ends(&bench, [WEST, EAST]) && bench.steps() == 0);
}

#[test]
fn a_volumes_handle_moves_one_face() {
    let mut bench = Bench::new(&[(1, "Transform: (), NavigationVolume: (size: (6, 2, 6))")], None);
    bench.drag(EAST, vec3(5.0, 0.0, 0.0));
    bench.release();
    let document = &bench.host.document;
    assert_eq!(document.component::<NavigationVolume>(id(1)).unwrap().size, vec3(8.0, 2.0, 6.0));
    assert_eq!(document.component::<Transform>(id(1)).unwrap().position, Vec3::X);
}
