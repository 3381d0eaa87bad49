//! Clips that are dropped on the canvas, and pasting.

use egui::{Event, Key, vec2};
use engine_core::animation::components::*;
use engine_core::document::RecordId;
use shell::keys::{CTRL, PLAIN};

use crate::setup::*;

const STATES: &[(u32, &str)] = &[
    (1, r#"name: "Up", plays up, speed: 2"#),
    (2, r#"name: "Move", Place: (at: (300, 0)), State: (motion: "@3")"#),
    (3, r#"parent: "@2", Blendspace: (kind: Line, x: (parameter: "@81", min: 0, max: 4))"#),
    (4, r#"parent: "@3", Clip: (clip: "@90#clip/walk"), Sample: (at: (1, 0))"#),
    (10, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@83")])"#),
];

fn clip_name(window: &mut Window, id: RecordId) -> String {
    component::<Clip>(window, id).clip.split_part().unwrap().1.to_owned()
}

fn selection(window: &mut Window) -> Vec<RecordId> {
    window.workspace().tab.selection.ids().collect()
}

/// Drags a clip from the list, and checks what the canvas promises before it is let go.
fn drop_on(window: &mut Window, clip: &str, target: &str, promise: &str) {
    let [from, to] = [clip, target].map(|label| window.place_of(label));
    window.drag(from, to);
    assert!(window.shows(promise), "{promise}");
    window.release();
}

#[test]
fn a_clip_on_a_state_a_node_or_a_sample_replaces_what_that_plays() {
    let tree =
        [(5, r#"name: "Tree", Place: (at: (0, 150)), State: (motion: "@6")"#), (6, r#"parent: "@5", Blend: ()"#)];
    let (_sandbox, mut window) = with_walker(&[STATES, &tree].concat());
    let before = text_of(&mut window);
    drop_on(&mut window, "down", "State Up", "Replace the clip");
    assert_eq!((clip_name(&mut window, id(41)).as_str(), all::<State>(&mut window).len()), ("down", 3));
    assert_eq!(component::<Clip>(&mut window, id(41)).speed, 2.0);

    window.double_click("State Up");
    drop_on(&mut window, "side", "Node down", "Replace the clip");
    assert_eq!(clip_name(&mut window, id(41)), "side");

    window.click("Inside Base");
    window.double_click("State Move");
    drop_on(&mut window, "run", "Sample walk, 100%", "Replace the clip");
    assert_eq!((clip_name(&mut window, id(4)).as_str(), all::<Sample>(&mut window).len()), ("run", 1));

    window.click("Inside Base");
    drop_on(&mut window, "pose", "State Tree", "in place of its tree");
    let motion = component::<State>(&mut window, id(5)).motion;
    assert_eq!(clip_name(&mut window, motion), "pose");
    assert!(window.shows("Its old nodes are still inside it") && all::<Blend>(&mut window).len() == 1);
    assert_eq!(window.steps().len(), 4);
    undo_all(&mut window);
    assert_eq!(text_of(&mut window), before);
}

#[test]
fn a_file_from_the_desktop_is_imported_and_its_clips_become_states_or_samples() {
    let (sandbox, mut window) = with_walker(STATES);
    let file = fixtures::write(&sandbox.outside("downloads"), "more.gltf", fixtures::walker().to_string());
    let pointer = window.place_of("States") + vec2(0.0, 90.0);
    window.move_to(pointer);
    window.drop_files(std::slice::from_ref(&file));
    let made = selection(&mut window);
    let places: Vec<_> = made.iter().map(|id| component::<Place>(&mut window, *id).at).collect();
    assert_eq!((made.len(), window.steps().last().unwrap().as_str()), (6, "Add 6 clips"));
    assert!((0..6).all(|a| (0..a).all(|b| places[a].distance(places[b]) > 100.0)));
    let states = ["walk", "run", "side", "up", "down", "pose"].map(|clip| window.place_of(&format!("State {clip}")));
    assert!(states.iter().any(|state| state.distance(pointer) < 2.0), "{states:?} and {pointer}");

    window.double_click("State Move");
    let plot = window.place_of("Plot");
    window.move_to(plot);
    window.drop_files(&[sandbox.project().join("more.gltf")]);
    let mut along: Vec<_> = all::<Sample>(&mut window).iter().map(|(_, sample)| sample.at.x).collect();
    along.sort_by(f32::total_cmp);
    assert!(along.len() == 7 && along.windows(2).all(|pair| pair[0] < pair[1]), "{along:?}");
    assert!(along[0] >= 0.0 && along[6] <= 4.0, "{along:?}");

    let elsewhere = window.place_of("Layers");
    window.move_to(elsewhere);
    window.drop_files(&[file]);
    assert_eq!(all::<Sample>(&mut window).len(), 7, "only the canvas takes clips");
}

#[test]
fn a_capture_from_the_desktop_plays_on_the_hero_in_the_state_that_it_is_dropped_on() {
    let sandbox = hero_project();
    let mut window = open(&sandbox, &fixtures::graph(&[(1, r#"name: "Stand", plays Idle"#)]));
    let before = window.app().editor.player().shown().joints().to_vec();
    let file = fixtures::write(&sandbox.outside("downloads"), "stroll.bvh", fixtures::walk_capture(1.2));
    let state = window.place_of("State Stand");
    window.move_to(state);
    window.drop_files(&[file]);
    let graph = graph(&mut window);
    assert_eq!(window.steps().last().unwrap(), "Play stroll");
    assert!(graph.problems.iter().all(|it| it.message.contains("nothing uses")), "{:?}", graph.problems);
    assert!(graph.clips().count() == 1 && window.app().editor.player().shown().joints() != before);
}

#[test]
fn paste_goes_to_the_pointer_and_selects_what_it_made() {
    let (_sandbox, mut window) = with_walker(STATES);
    select(&mut window, &[id(1), id(2)]);
    let states = window.copy();
    let pointer = window.place_of("States") + vec2(40.0, 130.0);
    window.move_to(pointer);
    window.send([Event::Paste(states)]);
    let middle = window.place_of("State Up 2").lerp(window.place_of("State Move 2"), 0.5);
    assert!(middle.distance(pointer) < 8.0, "{middle} and {pointer}");
    let made = selection(&mut window);
    let copy = all::<Transition>(&mut window).into_iter().find(|(own, _)| *own != id(10)).unwrap().1;
    assert!(made.len() == 2 && made.contains(&copy.from) && made.contains(&copy.to));

    window.double_click("State Up");
    select(&mut window, &[id(41)]);
    let node = window.copy();
    window.move_to(pointer);
    window.send([Event::Paste(node)]);
    assert!(window.rect_of("Node up").min.distance(pointer) < 10.0, "{:?}", window.rect_of("Node up"));
    let [made] = selection(&mut window)[..] else { panic!("one node is selected") };
    assert!(made != id(41) && clip_name(&mut window, made) == "up");
    window.press(PLAIN, Key::Delete);
    assert!(window.workspace().tab.document.record(made).is_none());
}

#[test]
fn a_duplicate_never_hides_under_an_earlier_one() {
    let (_sandbox, mut window) = with_walker(STATES);
    for _ in 0..2 {
        select(&mut window, &[id(1)]);
        window.press(CTRL, Key::D);
    }
    assert!(window.place_of("State Up 2").distance(window.place_of("State Up 3")) > 30.0);
}

#[test]
fn clips_on_a_state_join_its_blendspace_or_its_picker() {
    let picker =
        [(5, r#"name: "Any", Place: (at: (0, 150)), State: (motion: "@6")"#), (6, r#"parent: "@5", RandomPicker: ()"#)];
    let (sandbox, mut window) = with_walker(&[STATES, &picker].concat());
    drop_on(&mut window, "run", "State Move", "Add to its blendspace");
    assert_eq!(component::<State>(&mut window, id(2)).motion, id(3));
    assert!(all::<Sample>(&mut window).len() == 2 && window.shows("Added run to Move"));

    drop_on(&mut window, "side", "State Any", "Add to its picker");
    window.drop_files(&[sandbox.project().join("walker.gltf")]);
    assert_eq!((all::<PickerClip>(&mut window).len(), all::<State>(&mut window).len()), (7, 3));
    assert_eq!(selection(&mut window), [id(5)]);
}

#[test]
fn a_state_follows_the_name_of_its_clip_unless_its_own_was_typed() {
    let (_sandbox, mut window) = with_walker(&[
        (1, r#"name: "up 2", plays up"#),
        (2, r#"name: "down", Place: (at: (300, 0)), plays down"#),
        (3, r#"name: "State", Place: (at: (0, 150)), State: ()"#),
        (4, r#"name: "Typed", Place: (at: (300, 150)), plays up"#),
    ]);
    let before = text_of(&mut window);
    drop_on(&mut window, "side", "State up 2", "Replace the clip");
    assert!(window.shows("The state up 2 is now named side"));
    drop_on(&mut window, "run", "State State", "Play this");
    drop_on(&mut window, "pose", "State Typed", "Replace the clip");
    select(&mut window, &[id(2)]);
    window.click("Clip");
    window.enter("side");
    let names = [1, 2, 3, 4].map(|state| window.workspace().tab.document.record(id(state)).unwrap().name().to_owned());
    assert_eq!(names, ["side", "side 2", "run", "Typed"]);
    assert_eq!(window.steps().len(), 4);
    undo_all(&mut window);
    assert_eq!(text_of(&mut window), before);
}

#[test]
fn a_sample_on_a_line_has_one_number() {
    let (_sandbox, mut window) = with_walker(STATES);
    select(&mut window, &[id(4)]);
    set(&mut window, "At", "2.5");
    assert!(component::<Sample>(&mut window, id(4)).at == glam::vec2(2.5, 0.0) && !window.shows("At Y"));
}
