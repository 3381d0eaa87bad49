//! Choosing the character and its root joint, and the lists of what acts on it.

use egui::Key;
use engine_core::animation::components::*;
use shell::keys::{CTRL, PLAIN};

use crate::setup::*;

fn root_joint(window: &mut Window) -> String {
    graph(window).character.root_joint.0.clone()
}

#[test]
fn the_first_character_brings_its_root_joint_in_the_same_step() {
    let sandbox = hero_project();
    let mut window = open(&sandbox, &fixtures::graph(&[]).replace(r#", root_joint: "root""#, ""));
    assert_eq!(root_joint(&mut window), "");
    window.press(CTRL, Key::N);
    window.click("Model");
    window.enter("hero");
    assert_eq!(root_joint(&mut window), "root");
    assert_eq!(window.steps(), ["Change the character"]);

    set(&mut window, "Root motion", "None");
    assert_eq!(root_joint(&mut window), "");
    window.click("Root motion");
    window.press(PLAIN, Key::ArrowDown);
    window.press(PLAIN, Key::Enter);
    assert_eq!(root_joint(&mut window), "root", "the recommended joint comes first");
}

#[test]
fn a_loop_that_travels_in_the_pose_is_mended_with_one_click() {
    let (_sandbox, mut window) = with_hero(&[(1, r#"name: "Go", plays Walk"#)]);
    assert!(window.shows("it travels in \"Walk\" and snaps back"), "{:?}", graph(&mut window).problems);
    window.click("Use root motion");
    assert!(root_joint(&mut window) == "root" && graph(&mut window).travel_fault().is_none());
}

#[test]
fn only_loops_that_move_the_whole_body_are_said_to_travel() {
    let (_sandbox, mut window) = with_hero(&[
        (1, r#"name: "Stand", plays Idle"#),
        (2, r#"name: "Step", plays Walk, loops: false"#),
        (20, r#"name: "Arms", Layer: (mask: [(joint: "chest", weight: 1)]), Machine: ()"#),
        (3, r#"name: "Swing", parent: "@20", plays Walk"#),
    ]);
    let graph = graph(&mut window);
    assert!(graph.clips().count() == 2 && graph.travel_fault().is_none(), "{:?}", graph.problems);
}

#[test]
fn a_new_modifier_is_scrolled_into_view() {
    let (_sandbox, mut window) = with_hero(&[]);
    for _ in 0..4 {
        window.command("Add look-at");
    }
    window.command("Add springs");
    let [(springs, _)] = all::<Springs>(&mut window)[..] else { panic!("one was added") };
    window.workspace().edit("Rename", |tx| tx.change(springs, |record| record.with_name("Last")));
    select(&mut window, &[]);
    let row = window.place_of("Last");
    window.click_at(row);
    assert_eq!(window.workspace().tab.selection.active(), Some(springs));
}
