//! Steering the preview: triggers in its past, layers that are solo or mute, and jumping to a state.

use egui::Key;
use shell::keys::PLAIN;

use crate::setup::*;

fn play(window: &mut Window, ticks: usize) {
    for _ in 0..ticks {
        window.app().editor.player().step(1.0 / 60.0);
    }
    window.settle();
}

#[test]
fn page_up_stops_at_each_trigger_and_says_what_became_of_it() {
    let (_sandbox, mut window) = with_walker(&[
        (1, r#"name: "Up", plays up"#),
        (2, r#"name: "Down", Place: (at: (300, 0)), plays down"#),
        (10, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@83"), (parameter: "@82")])"#),
    ]);
    for control in ["Set go", "Set soon", "Set on", "Set go"] {
        window.click(control);
        play(&mut window, 30);
    }
    for expected in [
        "go was taken by Up → Down",
        "soon ran out of its buffer. No transition out of Up tests it",
        "soon waits in its buffer",
        "go was blocked. Up → Down: on is not set",
    ] {
        window.press(PLAIN, Key::PageUp);
        assert!(window.shows(expected), "{expected}");
    }
    window.press(PLAIN, Key::PageDown);
    assert!(window.shows("soon waits in its buffer"));
}

#[test]
fn solo_and_mute_change_the_preview_and_never_the_graph() {
    let (_sandbox, mut window) = with_walker(&[
        (1, r#"name: "Up", plays up"#),
        (5, r#"name: "Arms", Layer: (weight: 0.5), Machine: ()"#),
        (6, r#"name: "Down", parent: "@5", plays down"#),
    ]);
    let height = |window: &mut Window| window.app().editor.player().shown().local_pose().nth(1).unwrap().0.y;
    assert_eq!(height(&mut window), 0.0);
    window.click("Mute Arms");
    assert_eq!(height(&mut window), 1.0);
    play(&mut window, 5);
    for key in [Key::Comma, Key::Home] {
        window.press(PLAIN, key);
        assert_eq!(height(&mut window), 1.0, "{key:?}");
    }
    window.click("Solo Arms");
    let over_rest = graph(&mut window).model.nodes[1].translation.y / 2.0 - 0.5;
    assert_eq!(height(&mut window), over_rest);
    window.click("Solo Arms");
    assert!(height(&mut window) == 0.0 && window.steps().is_empty());
}

#[test]
fn the_preview_jumps_to_a_state_that_nothing_leads_to_and_rewinds_across_that() {
    let (_sandbox, mut window) =
        with_walker(&[(1, r#"name: "Up", plays up"#), (2, r#"name: "Down", Place: (at: (300, 0)), plays down"#)]);
    play(&mut window, 3);
    window.double_click("State Down");
    window.press(PLAIN, Key::P);
    assert!(playing(&mut window) == "Down" && window.steps().is_empty());
    window.press(PLAIN, Key::Comma);
    assert_eq!(playing(&mut window), "Up");
}
