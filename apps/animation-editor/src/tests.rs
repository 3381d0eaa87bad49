use std::fs;

use egui::{Event, Key, PointerButton, Pos2, vec2};
use engine_core::animation::components::*;
use engine_core::document::{Component, RecordId};
use shell::keys::*;
use shell::testing::{Driver, Sandbox};

use crate::AnimationEditor;

type Window = Driver<AnimationEditor>;

const TWO_STATES: &[(u32, &str)] = &[
    (1, r#"name: "Up", plays up"#),
    (2, r#"name: "Down", Place: (at: (300, 0)), plays down"#),
    (10, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@81", test: Above, value: 2)])"#),
];

fn start(records: &[(u32, &str)]) -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "walker.gltf", 90, "Model", fixtures::walker().to_string());
    let file = sandbox.write("walker.anim.ron", fixtures::graph(records));
    let window = Window::start(&sandbox, Some(&file));
    (sandbox, window)
}

fn all<T: Component>(window: &mut Window) -> Vec<(RecordId, T)> {
    let mut all: Vec<_> = window
        .workspace()
        .tab
        .document
        .records()
        .filter_map(|(id, record)| Some((record.order().to_owned(), id, record.component()?)))
        .collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all.into_iter().map(|(_, id, component)| (id, component)).collect()
}

fn playing(window: &mut Window) -> String {
    window.app().editor.player.shown().states().collect()
}

fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    window.drag(from, to);
    window.release();
}

fn set(window: &mut Window, label: &str, text: &str) {
    window.click(label);
    window.enter(text);
}

#[test]
fn a_machine_is_built_with_the_pointer_and_undone_to_the_same_bytes() {
    let (sandbox, mut window) = start(&[]);
    let before = window.workspace().tab.document.to_ron();
    let canvas = window.place_of("States");
    for (clip, down) in [("walk", -80.0), ("run", 80.0)] {
        let from = window.place_of(clip);
        drag(&mut window, from, canvas + vec2(120.0, down));
    }
    let walk = window.rect_of("State walk");
    let run = window.rect_of("State run");
    drag(&mut window, walk.center_bottom(), run.center());
    set(&mut window, "Add a condition", "go");
    drag(&mut window, run.right_center(), run.center());
    window.press(PLAIN, Key::Home);
    let transitions = all::<Transition>(&mut window);
    assert!(
        transitions[0].1.exit_time.is_none()
            && transitions[1].1.from == transitions[1].1.to
            && playing(&mut window) == "walk"
    );
    window.click("Set go");
    assert!(playing(&mut window) == "run" && window.clashing_actions().is_empty());

    window.click("State run");
    window.press(PLAIN, Key::Delete);
    assert!(
        all::<Transition>(&mut window).is_empty()
            && all::<Clip>(&mut window).len() == 1
            && playing(&mut window) == "walk"
    );
    for _ in 0..window.steps().len() {
        window.press(CTRL, Key::Z);
    }
    assert_eq!(window.workspace().tab.document.to_ron(), before);
    window.press(CTRL, Key::S);
    assert_eq!(fs::read_to_string(sandbox.project().join("walker.anim.ron")).unwrap(), fixtures::graph(&[]));
}

#[test]
fn previewing_never_dirties_and_renaming_keeps_playing_and_every_reference() {
    let (_sandbox, mut window) = start(TWO_STATES);
    set(&mut window, "Set speed", "1");
    for key in [Key::Space, Key::Period, Key::Comma, Key::B, Key::End, Key::Space] {
        window.press(PLAIN, key);
    }
    assert!(window.steps().is_empty() && !window.app().title().contains('*'));
    for (label, name) in [("speed", "pace"), ("State Down", "Low")] {
        window.click(label);
        window.press(PLAIN, Key::F2);
        window.enter(name);
    }
    assert!(window.shows("Up → Low:  needs pace > 2, and it is 1"));
    let time = window.app().editor.player.shown().time();
    set(&mut window, "Set pace", "3");
    assert!(playing(&mut window) == "Low" && window.app().editor.player.shown().time() > time);
}

#[test]
fn rewinding_shows_why_a_transition_waited_and_then_fired_also_in_a_games_trace() {
    let (sandbox, mut window) = start(TWO_STATES);
    let mut animator = engine_core::animation::Animator::new(window.app().editor.rig.graph.clone());
    let mut trace = engine_core::animation::Trace::starting_at(&animator);
    for tick in 0..30 {
        animator.set("speed", f64::from(tick) * 0.25);
        trace.tick(&mut animator, 0.1);
    }
    sandbox.write("run.trace.ron", trace.to_ron());
    window.command("Open a trace");
    window.enter("run.trace.ron");
    window.press(PLAIN, Key::PageDown);
    assert!(window.shows("Up → Down:  fires") && window.shows("1.00 s, rewound"));
    window.press(PLAIN, Key::Comma);
    assert!(window.shows("needs speed > 2, and it is 2") && playing(&mut window) == "Up");
}

#[test]
fn samples_are_dropped_with_snapping_and_the_preview_point_weighs_them() {
    let (_sandbox, mut window) = start(&[]);
    window.command("Add a 1D blendspace");
    window.enter("Move");
    window.press(PLAIN, Key::Enter);
    let plot = window.rect_of("Plot");
    for (clip, share) in [("walk", 0.26), ("run", 0.74)] {
        let from = window.place_of(clip);
        drag(&mut window, from, plot.lerp_inside([share, 0.0]));
    }
    assert_eq!(all::<Sample>(&mut window).iter().map(|(_, it)| it.at.x).collect::<Vec<_>>(), [1.0, 3.0]);
    let steps = window.steps();
    window.click_at(plot.lerp_inside([0.375, 0.0]));
    assert!(window.shows("Sample walk, 75%") && window.shows("Sample run, 25%") && window.steps() == steps);
    drag(&mut window, plot.lerp_inside([0.75, 0.0]), plot.center());
    assert!(window.shows("Sample run, 50%") && window.steps().len() == steps.len() + 1);
}

#[test]
fn the_node_finder_adds_a_node_and_deleting_one_clears_its_wires() {
    let (_sandbox, mut window) = start(TWO_STATES);
    let place = window.place_of("States") + vec2(-60.0, -150.0);
    window.double_click("State Up");
    window.move_to(place);
    for is_down in [true, false] {
        window.button(PointerButton::Secondary, is_down);
    }
    window.enter("Additive");
    let node = all::<Additive>(&mut window)[0].0;
    let state = all::<State>(&mut window)[0].0;
    let mut first_input = |id| crate::ops::inputs(window.workspace().tab.document.record(id).unwrap())[0].0;
    let [base, motion] = [node, state].map(&mut first_input);
    let refused = window.workspace().tab.document.transact("", |tx| crate::ops::set_input(tx, node, base, node));
    assert!(refused.is_err() && window.shows("Added"));
    window.workspace().edit("Connect", |tx| crate::ops::set_input(tx, state, motion, node));
    window.press(PLAIN, Key::Delete);
    assert_eq!(all::<State>(&mut window)[0].1.motion, RecordId::default());
}

#[test]
fn states_paste_into_another_graph_with_their_transitions_and_parameters() {
    let (_sandbox, mut window) = start(TWO_STATES);
    window.press(CTRL, Key::A);
    let text = window.copy();
    window.press(CTRL, Key::N);
    for _ in 0..2 {
        window.send([Event::Paste(text.clone())]);
    }
    window.press(PLAIN, Key::L);
    let parameters = all::<Parameter>(&mut window);
    let transitions = all::<Transition>(&mut window);
    let places = all::<State>(&mut window);
    assert!(
        parameters.len() == 1
            && transitions.len() == 2
            && transitions.iter().all(|(_, it)| it.conditions.0[0].parameter == parameters[0].0)
    );
    let places: Vec<_> =
        places.iter().map(|(id, _)| window.workspace().tab.document.component::<Place>(*id).unwrap().at).collect();
    assert!(places.len() == 4 && (0..4).all(|a| (0..a).all(|b| places[a].distance(places[b]) > 100.0)));
}

#[test]
fn an_event_is_added_moved_and_renamed_and_a_mask_is_ticked() {
    let (_sandbox, mut window) = start(TWO_STATES);
    window.click("State Up");
    window.click("Timeline");
    window.click("up");
    window.press(PLAIN, Key::Space);
    window.click("Add event");
    window.press(PLAIN, Key::Enter);
    let from = window.place_of("The event event");
    let track = window.rect_of("The clip's time");
    drag(&mut window, from, track.lerp_inside([0.75, 0.4]));
    window.press(PLAIN, Key::F2);
    window.enter("clap");
    assert_eq!(all::<Timeline>(&mut window)[0].1.events, [Cue { name: "clap".into(), time: 0.75 }.into()]);

    window.click("Base");
    for joint in ["root", "hand"] {
        window.click(joint);
    }
    let model = window.app().editor.rig.graph.model.clone();
    assert_eq!(all::<Layer>(&mut window)[0].1.mask.weights(&model), [1.0, 1.0, 0.0]);
}

#[test]
fn a_trigger_that_was_fired_while_paused_is_not_blamed() {
    let both = r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@83"), (parameter: "@82")])"#;
    let (_sandbox, mut window) = start(&[TWO_STATES[0], TWO_STATES[1], (10, both)]);
    window.app().editor.player.is_playing = false;
    window.app().editor.player.set(fixtures::id(83).parse().unwrap(), 1.0);
    window.settle();
    assert!(window.shows("on is not set") && !window.shows("go is not set"));
}

#[test]
fn a_mesh_is_hidden_in_the_preview_as_an_edit_of_the_graph() {
    let (_sandbox, mut window) = start(TWO_STATES);
    let before = window.workspace().tab.document.to_ron();
    window.click("Meshes");
    window.click("hand");
    assert_eq!(window.app().editor.rig.graph.appearance.hidden_meshes.0, ["hand"]);
    assert_eq!(window.steps(), ["Hide hand"]);
    window.workspace().tab.document.undo();
    assert_eq!(window.workspace().tab.document.to_ron(), before);
}
