//! A whole graph on another character.

use egui::Key;
use engine_core::animation::components::*;
use engine_core::assets::AssetKind;
use shell::keys::CTRL;
use shell::testing::Sandbox;

use crate::setup::*;

const HERO: u32 = 93;

/// The puppet's graph, in a project that also has the demo's hero and a capture.
fn with_puppet() -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    let hero = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/characters/hero.glb");
    fixtures::write_asset(&sandbox.project(), "hero.glb", HERO, "Model", std::fs::read(hero).unwrap());
    fixtures::write_asset(&sandbox.project(), "puppet.gltf", 90, "Model", fixtures::puppet(1, [1.0; 3]).to_string());
    fixtures::write_asset(&sandbox.project(), "stroll.bvh", 94, "Model", fixtures::walk_capture(1.2));
    let mask =
        r#"name: "Arm", order: "G", Layer: (mask: [(joint: "LeftArm", weight: 1), (joint: "Tail1", weight: 1)])"#;
    let window = open(&sandbox, &fixtures::puppet_graph("lift", &[(20, mask)]));
    (sandbox, window)
}

fn drop_on_viewport(window: &mut Window, file: &str) {
    window.workspace().reveal(file);
    window.settle();
    let from = window.place_of(AssetKind::title(file));
    let to = window.rect_of("3D view").lerp_inside([0.2, 0.3]);
    drag(window, from, to);
}

#[test]
fn a_model_dropped_on_the_preview_takes_over_the_graph_in_one_step() {
    let (_sandbox, mut window) = with_puppet();
    let before = text_of(&mut window);
    drop_on_viewport(&mut window, "hero.glb");
    let played = graph(&mut window);
    assert_eq!(played.character.model.id, asset_id(HERO));
    assert_eq!(played.clips().map(|(clip, _)| clip.id).collect::<Vec<_>>(), [asset_id(90)]);
    assert!(played.problems.iter().all(|problem| problem.severity == engine_core::Severity::Warning));
    assert_eq!(component::<Layer>(&mut window, id(20)).mask.0, [JointWeight { joint: "left_arm".into(), weight: 1.0 }]);
    assert!(window.shows("It has no match for Tail1") && window.steps() == ["Change the character"]);
    window.press(CTRL, Key::Z);
    assert_eq!(text_of(&mut window), before);
}

#[test]
fn a_model_picked_in_the_inspector_does_the_same_as_one_that_is_dropped() {
    let (_sandbox, mut window) = with_puppet();
    window.click("Model");
    window.enter("hero");
    assert!(window.shows("It has no match for Tail1") && window.steps() == ["Change the character"]);
    let picked = text_of(&mut window);
    window.press(CTRL, Key::Z);
    drop_on_viewport(&mut window, "hero.glb");
    assert_eq!(text_of(&mut window), picked);
}

#[test]
fn a_capture_dropped_on_the_preview_plays_and_changes_nothing() {
    let (_sandbox, mut window) = with_puppet();
    drop_on_viewport(&mut window, "stroll.bvh");
    assert_eq!(window.app().editor.player().solo.as_ref().map(|(clip, _)| clip.id), Some(asset_id(94)));
    assert!(window.steps().is_empty() && window.app().editor.view().joint(asset_id(94), "Hips").is_some());
}

#[test]
fn a_follower_replaces_a_clip_takes_in_a_saved_change_and_is_made_independent() {
    let (sandbox, mut window) = with_puppet();
    window.command("Reuse on another character");
    window.enter("hero");
    window
        .wait_until("the new graph plays", |window| window.shows("Follows a") && playing(window).starts_with("First"));
    assert_eq!(window.workspace().tab.document.path(), Some(&*sandbox.project().join("hero.anim.ron")));
    assert!(window.workspace().tab.document.len() == 1 && window.nameless_controls().is_empty());

    window.click("In place of lift");
    window.enter("Walk back");
    let clips = |window: &mut Window| graph(window).clips().map(|(clip, _)| clip.id).collect::<Vec<_>>();
    assert_eq!(clips(&mut window), [asset_id(HERO)]);

    let original = std::fs::read_to_string(sandbox.project().join(GRAPH)).unwrap();
    sandbox.write(GRAPH, original.replace("First", "Renamed"));
    window.wait_until("the change arrives", |window| playing(window).starts_with("Renamed"));

    let following = text_of(&mut window);
    window.click("Make it independent");
    assert!(all::<Follows>(&mut window).is_empty() && window.shows("State Renamed"));
    assert_eq!(clips(&mut window), [asset_id(HERO)]);
    assert_eq!(component::<Layer>(&mut window, id(20)).mask.0[0].joint, "left_arm");
    window.press(CTRL, Key::Z);
    assert_eq!(text_of(&mut window), following);
}

#[test]
fn a_follower_lists_what_it_inherits_and_can_mute_it() {
    let sandbox = hero_project();
    let original = fixtures::level(&[
        (92, r#"Character: (model: "@90")"#),
        (91, r#"name: "Legs", order: "A", Layer: (), Machine: ()"#),
        (20, r#"name: "Arms", order: "B", Layer: (), Machine: ()"#),
        (1, r#"name: "Stand", parent: "@91", order: "A", State: ()"#),
        (2, r#"name: "Sit", parent: "@91", order: "B", State: ()"#),
        (3, r#"parent: "@91", order: "C", Transition: (from: "@1", to: "@2", conditions: [(parameter: "@81")])"#),
        (81, r#"name: "tired", order: "D", Parameter: (kind: Bool(initial: false))"#),
        (21, r#"name: "Footing", order: "C", GroundFeet: ()"#),
    ]);
    fixtures::write_asset(
        &sandbox.project(),
        "first.anim.ron",
        95,
        "Graph",
        original.replace("kind: Level", "kind: Graph"),
    );
    let follower = fixtures::level(&[(96, r#"Character: (model: "@90"), Follows: (graph: "@95")"#)]);
    let mut window = open(&sandbox, &follower.replace("kind: Level", "kind: Graph"));
    window.click("Mute Arms");
    let player = window.app().editor.player();
    assert_eq!(player.muting().left_out(player.shown()), [1]);
    assert!(window.shows("Stand → Sit:  tired is not set"));
    assert!(window.shows("Footing") && window.steps().is_empty());
}
