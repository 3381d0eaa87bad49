//! The Clips panel, and the settings of a clip.

use egui::{Key, vec2};
use engine_core::animation::components::{Character, Clip, State};
use engine_core::model::{ClipEdit, ModelSettings, RootMotionEdit};
use shell::keys::{CTRL, PLAIN, SHIFT};
use shell::testing::Sandbox;

use crate::setup::*;

/// A capture as the character, two downloads beside it, and a rig of three joints.
fn with_captures() -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    let write =
        |name: &str, number: u32, text: String| fixtures::write_asset(&sandbox.project(), name, number, "Model", text);
    write("stroll.bvh", 90, fixtures::walk_capture(1.2));
    write("downloads/jog.bvh", 60, fixtures::capture(0.5, |_| [0.0, 88.0, 0.0], fixtures::walking));
    let renamed =
        fixtures::walk_capture(1.2).replace("UpLeg", "Thigh").replace("tLeg", "tShin").replace("ForeArm", "Elbow");
    write("downloads/march.bvh", 61, renamed.replace("tArm", "tUpperArm").replace("Hips", "Pelvis"));
    write("walker.gltf", 62, fixtures::walker().to_string());
    let window = open(&sandbox, &fixtures::graph(&[]).replace(r#", root_joint: "root""#, ""));
    (sandbox, window)
}

fn edits(window: &mut Window, asset: u32) -> Vec<ClipEdit> {
    window
        .workspace()
        .project
        .import_settings::<ModelSettings>(fixtures::id(asset).parse().unwrap())
        .unwrap()
        .clip_edits
}

fn state_names(window: &mut Window) -> Vec<String> {
    let states = all::<State>(window);
    let document = &window.workspace().tab.document;
    let mut names: Vec<_> = states.iter().map(|(id, _)| document.record(*id).unwrap().name().to_owned()).collect();
    names.sort();
    names
}

fn playing_alone(window: &mut Window) -> Option<String> {
    let (clip, _) = window.app().editor.player().solo.clone()?;
    Some(window.workspace().asset_name(&clip))
}

fn choose_from_menu(window: &mut Window, clip: &str, item: &str) {
    right_click(window, window.place_of(clip));
    window.click(item);
}

#[test]
fn clips_are_listed_by_file_with_their_lengths_and_whether_they_fit() {
    let (_sandbox, mut window) = with_captures();
    window.wait_until("every file is judged", |window| {
        window.value_of("walk").contains("Cannot") && window.value_of("march").contains("Retargeted")
    });
    let lines =
        ["Clips of stroll.bvh", "stroll", "Clips of downloads/", "jog", "march", "Clips of walker.gltf", "down"];
    assert!(lines.map(|label| window.place_of(label).y).is_sorted());
    assert_eq!([window.value_of("stroll"), window.value_of("jog")], ["1.00 s", "0.50 s"]);
    assert_eq!(window.value_of("march"), "1.00 s. Retargeted from another humanoid");
    assert!(window.value_of("pose").starts_with("pose. Cannot be played: "));

    window.click("Clips of downloads/");
    assert!(!window.shows("march"));
    window.click("Search clips");
    window.type_text("marc");
    assert!(window.shows("march") && !window.shows("Clips of walker.gltf"));
    window.press(PLAIN, Key::ArrowDown);
    assert_eq!(playing_alone(&mut window).as_deref(), Some("march"));
}

#[test]
fn several_clips_are_selected_by_clicks_and_keys_and_dragged_together() {
    let (_sandbox, mut window) = with_walker(&[]);
    window.click("down");
    window.press(PLAIN, Key::ArrowDown);
    window.press(SHIFT, Key::ArrowDown);
    assert_eq!(playing_alone(&mut window).as_deref(), Some("run"));
    window.hold(CTRL);
    window.click("walk");
    window.click("pose");
    window.hold(PLAIN);
    let canvas = window.place_of("Graph") + vec2(300.0, 200.0);
    let from = window.place_of("run");
    drag(&mut window, from, canvas);
    assert_eq!(state_names(&mut window), ["run", "walk"]);

    undo_all(&mut window);
    window.click("side");
    window.press(CTRL, Key::A);
    choose_from_menu(&mut window, "run", "Add the clips to the graph");
    assert_eq!((state_names(&mut window).len(), window.steps().len()), (6, 1));
}

#[test]
fn mirrored_copies_of_clips_in_two_files_are_one_step_and_can_be_played_and_deleted() {
    let (sandbox, mut window) = with_captures();
    window.click("stroll");
    window.hold(SHIFT);
    window.click("jog");
    window.hold(PLAIN);
    choose_from_menu(&mut window, "jog", "Make mirrored copies");
    assert_eq!(
        edits(&mut window, 60),
        [ClipEdit { name: "jog mirrored".into(), mirror: true, ..ClipEdit::of("Motion") }]
    );
    assert_eq!(edits(&mut window, 90).len(), 1);
    window.press(CTRL, Key::Z);
    assert!(edits(&mut window, 60).is_empty() && edits(&mut window, 90).is_empty() && !window.shows("jog mirrored"));

    choose_from_menu(&mut window, "jog", "Make mirrored copies");
    assert_eq!(playing_alone(&mut window).as_deref(), Some("jog mirrored"));
    window.command("Add the clips to the graph");
    assert!(all::<Clip>(&mut window)[0].1.clip.to_string().ends_with("#clip/jog mirrored"));
    assert!(graph(&mut window).problems.iter().all(|problem| !problem.message.contains("clip")));
    window.click_tab("Clips");
    window.press(PLAIN, Key::Delete);
    assert!(window.shows("These would miss a clip"));
    window.click("Delete");
    assert!(edits(&mut window, 60).is_empty());
    assert_eq!(std::fs::read_to_string(sandbox.project().join("stroll.bvh")).unwrap(), fixtures::walk_capture(1.2));
}

#[test]
fn the_settings_panel_changes_the_clip_of_the_selected_state() {
    let (_sandbox, mut window) = with_walker(&[(1, r#"name: "Going", plays walk"#)]);
    choose_from_menu(&mut window, "walk", "Take out root motion");
    let in_place = ClipEdit { root_motion: RootMotionEdit::InPlace { turn: true }, ..ClipEdit::of("walk") };
    assert_eq!(edits(&mut window, 90), std::slice::from_ref(&in_place));
    let mut animator = engine_core::animation::Animator::new(graph(&mut window));
    animator.tick(0.5);
    assert!(animator.root_motion().translation.length() < 1e-5);

    select(&mut window, &[id(1)]);
    window.click_tab("Clip settings");
    window.click("Close loop");
    assert_eq!(edits(&mut window, 90), [ClipEdit { close_loop: true, ..in_place }]);
    set(&mut window, "Name of the copy", "amble");
    assert_eq!(edits(&mut window, 90)[1], ClipEdit { name: "amble".into(), ..ClipEdit::of("walk") });
    window.wait_until("the copy shows", |window| window.shows("A copy of walk in walker.gltf"));
    assert_eq!(window.nameless_controls(), [""; 0]);
    undo_all(&mut window);
    assert!(edits(&mut window, 90).is_empty());
}

#[test]
fn a_rigged_model_gets_a_graph_from_its_menu_and_shows_how_it_was_read() {
    let (sandbox, mut window) = with_captures();
    window.workspace().show_import_settings(fixtures::id(60).parse().unwrap());
    window.settle();
    assert!(window.shows("Holds: 21 joints, 1 clip") && window.shows("Read as: centimetres, Y up"));
    window.command("New animation graph for it");
    assert!(sandbox.project().join("downloads/jog.anim.ron").is_file());
    assert_eq!(all::<Character>(&mut window)[0].1.model.to_string(), fixtures::id(60));
}

#[test]
fn only_the_files_in_view_are_read() {
    let sandbox = Sandbox::default();
    let pose = fixtures::capture(0.0, |_| [0.0, 88.0, 0.0], fixtures::walking);
    for number in 90..390 {
        fixtures::write_asset(&sandbox.project(), &format!("poses/{number}.bvh"), number, "Model", &pose);
    }
    let mut window = open(&sandbox, &fixtures::graph(&[]).replace(r#", root_joint: "root""#, ""));
    window.wait_until("some are judged", |window| window.app().editor.clips().judged_files() > 5);
    for _ in 0..20 {
        window.settle();
    }
    assert!(window.app().editor.clips().judged_files() < 40);
}
