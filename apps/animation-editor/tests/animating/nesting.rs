//! States go into and out of nested machines, and the graph plays as before.

use std::sync::Arc;

use egui::Key;
use engine_core::animation::components::{Machine, Transition};
use engine_core::animation::{Animator, Graph};
use engine_core::document::{Document, RecordId};
use shell::keys::{CTRL, CTRL_SHIFT, PLAIN};

use crate::setup::*;

/// Up, Down and Walk each lead to both others, and Run is in a machine.
const WEB: &[(u32, &str)] = &[
    (1, r#"name: "Up", plays up"#),
    (2, r#"name: "Down", Place: (at: (300, 0)), plays down"#),
    (3, r#"name: "Walk", Place: (at: (300, 140)), plays walk"#),
    (4, r#"name: "Fast", Place: (at: (0, 140)), State: (), Machine: ()"#),
    (5, r#"name: "Run", parent: "@4", plays run"#),
    (10, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@83"), (parameter: "@82")])"#),
    (11, r#"Transition: (from: "@1", to: "@3", conditions: [(parameter: "@83")])"#),
    (12, r#"Transition: (from: "@2", to: "@1", conditions: [(parameter: "@83"), (parameter: "@82")])"#),
    (13, r#"Transition: (from: "@2", to: "@3", exit_time: Some(0.5))"#),
    (14, r#"Transition: (from: "@3", to: "@2", conditions: [(parameter: "@83")])"#),
    (15, r#"Transition: (from: "@3", to: "@4", exit_time: Some(0.7))"#),
    (16, r#"Transition: (to: "@1", conditions: [(parameter: "@84"), (parameter: "@81", test: Above, value: 1)])"#),
];

/// The state and the arm's place at each tick, under inputs that take every transition.
fn performance(graph: Arc<Graph>) -> Vec<(String, glam::Vec3)> {
    let mut animator = Animator::new(graph);
    animator.set("speed", 2);
    let mut ticks = Vec::new();
    for tick in 0..600 {
        animator.set("go", tick % 7 == 6 && tick % 5 != 0);
        animator.set("on", tick % 3 == 0);
        animator.set("soon", tick % 41 == 40);
        animator.tick(0.1);
        ticks.push((animator.states().collect(), animator.local_pose().nth(1).unwrap().0));
    }
    ticks
}

fn parent(window: &mut Window, id: RecordId) -> Option<RecordId> {
    window.workspace().tab.document.record(id).unwrap().parent()
}

fn drag_onto(window: &mut Window, from: &str, onto: &str) {
    let [from, to] = [from, onto].map(|label| window.place_of(label));
    drag(window, from, to);
}

#[test]
fn grouping_any_states_changes_nothing_of_how_the_graph_plays() {
    let (_sandbox, mut window) = with_walker(WEB);
    let before = text_of(&mut window);
    let problems = graph(&mut window).problems.len();
    let expected = performance(graph(&mut window));
    for state in ["Up", "Down", "Walk", "Run"] {
        assert!(expected.iter().any(|(name, _)| name == state), "{state} is never played");
    }
    for subset in 1..16 {
        let states: Vec<_> = (1..=4).filter(|number| subset >> (number - 1) & 1 == 1).map(id).collect();
        select(&mut window, &states);
        window.press(CTRL, Key::G);
        window.press(PLAIN, Key::Escape);
        assert_ne!(parent(&mut window, states[0]), Some(id(91)));
        assert!(performance(graph(&mut window)) == expected, "subset {subset}");
        assert_eq!(graph(&mut window).problems.len(), problems, "subset {subset}");
        window.press(CTRL, Key::Z);
        assert_eq!(text_of(&mut window), before);
    }
}

#[test]
fn a_state_is_dragged_into_a_machine_and_out_onto_the_breadcrumbs_with_all_its_transitions() {
    let (_sandbox, mut window) = with_walker(WEB);
    let expected = performance(graph(&mut window));
    let [from, to] = ["State Up", "State Fast"].map(|label| window.place_of(label));
    window.drag(from, to);
    assert!(window.shows("Move into Fast"));
    window.release();
    assert_eq!((parent(&mut window, id(1)), window.steps()), (Some(id(4)), vec!["Move into Fast".to_owned()]));
    assert!(performance(graph(&mut window)) == expected, "it is still the entry, and Fast still starts in Run");

    window.double_click("State Fast");
    assert!(window.shows("Label 1. Up → Down go and on") && window.shows("Outside"));
    drag_onto(&mut window, "State Up", "Inside Base");
    assert_eq!(parent(&mut window, id(1)), Some(id(91)));
    assert!(performance(graph(&mut window)) == expected);
    assert_eq!(all::<Transition>(&mut window).len(), 7);
}

#[test]
fn a_lost_entry_and_a_taken_name_are_mended_and_told() {
    let namesake = (6, r#"name: "Up", parent: "@4", Place: (at: (300, 0)), plays side"#);
    let (_sandbox, mut window) = with_walker(&[WEB, &[namesake]].concat());
    window.double_click("State Fast");
    window.click("State Run");
    window.press(CTRL_SHIFT, Key::G);
    assert!(window.shows("Moved Run into Base. Fast now starts in Up"));
    assert_eq!(component::<Machine>(&mut window, id(4)).entry, id(6));
    window.click("State Up");
    window.command("Move out of this machine");
    assert!(window.shows("Up is now called Up 2, as its name was taken. Fast is now empty"));

    window.press(PLAIN, Key::Backspace);
    select(&mut window, &[id(5)]);
    window.command("Move into a machine");
    window.enter("Fast");
    assert_eq!(parent(&mut window, id(5)), Some(id(4)));
}

#[test]
fn a_transition_is_drawn_to_a_state_outside() {
    let (_sandbox, mut window) = with_walker(WEB);
    window.double_click("State Fast");
    let from = window.rect_of("State Run").center_top();
    let to = window.place_of("Outside");
    drag(&mut window, from, to);
    window.enter("Down");
    let made = window.workspace().tab.selection.active().unwrap();
    let transition: Transition = component(&mut window, made);
    assert_eq!((transition.from, transition.to, parent(&mut window, made)), (id(5), id(2), Some(id(4))));
    let played = performance(graph(&mut window));
    assert!(played.windows(2).any(|pair| pair[0].0 == "Run" && pair[1].0 == "Down"));
}

#[test]
fn grouping_merges_with_new_and_changed_transitions_of_the_same_states() {
    let (sandbox, mut window) = with_walker(WEB);
    let base = Document::clone(&window.workspace().tab.document);
    select(&mut window, &[id(2), id(3)]);
    window.press(CTRL, Key::G);
    window.enter("Moving");
    let ours = Document::clone(&window.workspace().tab.document);

    let added = (17, r#"Transition: (from: "@2", to: "@4", conditions: [(parameter: "@83")])"#);
    let text = fixtures::graph(&[WEB, &[added]].concat()).replace("Some(0.5)", "Some(0.9)");
    let theirs = Document::parse(text.as_bytes(), GRAPH.as_ref(), base.format()).unwrap().document;
    let (merged, conflicts) = authoring::merge::merge(&base, &ours, &theirs);
    assert!(conflicts.is_empty(), "{conflicts:?}");

    let model = graph(&mut window).model.clone();
    let compile = |document: &Document| {
        Arc::new(Graph::compile(document, &sandbox.project().join(GRAPH), &mut |_| Some(Ok(model.clone())), None))
    };
    assert!(performance(compile(&merged)) == performance(compile(&theirs)));
    assert!(performance(compile(&merged)) != performance(compile(&ours)));
}
