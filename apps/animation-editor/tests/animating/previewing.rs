//! The preview's handles and ground.

use egui::{Key, vec2};
use engine_core::animation::components::*;
use glam::Vec3;
use shell::keys::PLAIN;
use shell::testing::Sandbox;

use crate::setup::*;

const TARGET: u32 = 81;
const REACHING: [(u32, &str); 2] = [
    (TARGET, r#"name: "target", Parameter: (kind: Vector(initial: (0.45, 1.3, 0.25), space: Model))"#),
    (20, r#"name: "Reach", TwoBoneIk: (limb: LeftArm, softness: 0, target: (parameter: "@81"))"#),
];

/// The hero, who plays `clip` with root motion.
fn with_nodes(clip: &str, records: &[(u32, &str)]) -> (Sandbox, Window) {
    let sandbox = hero_project();
    let character = (92, r#"Character: (model: "@90", root_joint: "root")"#);
    let window = open(&sandbox, &fixtures::puppet_graph(clip, &[records, &[character]].concat()));
    (sandbox, window)
}

/// Where the viewport draws a joint, in the world and in the window.
fn joint(window: &mut Window, name: &str) -> (Vec3, egui::Pos2) {
    window.app().editor.view().joint(asset_id(90), name).unwrap()
}

fn target(window: &mut Window) -> Vec3 {
    window.app().editor.player().vector(id(TARGET))
}

fn play(window: &mut Window, ticks: usize) {
    for _ in 0..ticks {
        window.app().editor.player().step(1.0 / 60.0);
    }
    window.settle();
}

#[test]
fn a_dragged_target_leads_the_hand_is_rewound_and_can_become_the_initial_value() {
    let (_sandbox, mut window) = with_nodes("Idle", &REACHING);
    play(&mut window, 1);
    let initial = target(&mut window);
    let from = window.place_of("Handle target");
    let to = from + vec2(-8.0, 16.0);
    drag(&mut window, from, to);
    let moved = target(&mut window);
    let (hand, seen) = joint(&mut window, "left_hand");
    assert!(moved.y < initial.y - 0.1 && hand.distance(moved) < 1e-3 && seen.distance(to) < 1.5, "{hand} {moved}");
    assert!(window.steps().is_empty() && !window.shows("Handle pole"));

    window.app().editor.player().rewind_to(0);
    assert_eq!(target(&mut window), initial);
    window.press(PLAIN, Key::End);
    right_click(&mut window, to);
    window.click("Use as initial value");
    let ParameterKind::Vector { initial, .. } = component::<Parameter>(&mut window, id(TARGET)).kind else { panic!() };
    assert!(initial.distance(moved) < 1e-3 && window.steps() == ["Change the initial value of target"]);
}

#[test]
fn the_gizmo_moves_a_target_along_one_axis() {
    let (_sandbox, mut window) = with_nodes("Idle", &REACHING);
    let initial = target(&mut window);
    window.click("Handle target");
    let arrow = window.place_of("Handle target") - vec2(0.0, 60.0);
    drag(&mut window, arrow, arrow + vec2(9.0, -15.0));
    let offset = target(&mut window) - initial;
    assert!(offset.y > 0.1 && offset.with_y(0.0).length() < 1e-4, "{offset}");
}

#[test]
fn feet_stand_on_the_slope_that_the_character_is_turned_across() {
    let (_sandbox, mut window) = with_nodes("Idle", &[(20, r#"name: "Feet", GroundFeet: ()"#)]);
    window.click("Ground");
    window.click("Slope");
    set(&mut window, "Angle", "25");
    window.click("Ground");
    let from = window.place_of("Turn the character");
    let middle = window.place_of("Move the character");
    drag(&mut window, from, middle + vec2(0.0, 25.0));
    play(&mut window, 90);
    let [left, right] = ["left_foot", "right_foot"].map(|name| joint(&mut window, name).0);
    let step = left - right;
    assert!(step.z.abs() > 0.15, "{step}");
    assert!((step.y - step.z * 25_f32.to_radians().tan()).abs() < 0.01, "{step}");
}

#[test]
fn the_character_climbs_stairs_in_view_and_rewinding_restores_each_joint_exactly() {
    let (_sandbox, mut window) = with_nodes("Walk", &[(20, r#"name: "Feet", GroundFeet: ()"#)]);
    play(&mut window, 20);
    let joints = |window: &mut Window| ["hips", "left_foot", "right_foot"].map(|name| joint(window, name).0);
    let on_flat = joints(&mut window);
    window.command("Ground with stairs");
    play(&mut window, 99);
    let halfway = joints(&mut window);
    play(&mut window, 480);
    let (hips, seen) = joint(&mut window, "hips");
    let climbed = hips - on_flat[0];
    assert!(climbed.z > 14.0 && (climbed.y - climbed.z * 0.16 / 0.36).abs() < 0.25, "{climbed}");
    assert!(window.rect_of("3D view").shrink(40.0).contains(seen));
    for (tick, expected) in [(119, halfway), (19, on_flat)] {
        window.app().editor.player().rewind_to(tick);
        window.settle();
        assert_eq!(joints(&mut window), expected);
    }
    // Going on from before the stairs leaves them behind.
    window.app().editor.player().set(id(84), 0.5);
    play(&mut window, 60);
    assert!((joint(&mut window, "hips").0.y - on_flat[0].y).abs() < 0.1);
}

#[test]
fn the_character_is_carried_on_while_it_is_held_off_centre_and_its_springs_trail() {
    let (_sandbox, mut window) =
        with_nodes("Idle", &[(20, r#"name: "Arm", Springs: (roots: ["left_arm"], drag: 10)"#)]);
    play(&mut window, 60);
    let hanging = joint(&mut window, "left_hand").0 - joint(&mut window, "left_arm").0;
    let from = window.place_of("Move the character");
    window.drag(from, from + vec2(90.0, 0.0));
    let first = joint(&mut window, "root").0;
    window.harness.run_steps(30);
    let way = joint(&mut window, "root").0 - first;
    assert!(first.length() > 0.5 && way.length() > 0.5 && way.y.abs() < 1e-4, "{first} {way}");
    let swung = joint(&mut window, "left_hand").0 - joint(&mut window, "left_arm").0;
    assert!((swung - hanging).dot(way.normalize()) < -0.02, "{swung} against {hanging}");
    window.release();
    assert!(window.steps().is_empty());
}
