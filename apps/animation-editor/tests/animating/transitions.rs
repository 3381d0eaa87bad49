//! A transition's timeline, its label, and moving its ends.

use egui::{Event, Key, Pos2, vec2};
use engine_core::animation::components::{Parameter, ParameterKind, Transition};
use engine_core::document::RecordId;
use shell::keys::{CTRL, PLAIN};

use crate::setup::*;

/// The arm's height is 1 in Up and −1 in Down, and each takes a second.
const UP_TO_DOWN: &[(u32, &str)] = &[
    (1, r#"name: "Up", plays up"#),
    (2, r#"name: "Down", Place: (at: (320, 0)), plays down"#),
    (3, r#"name: "Walk", Place: (at: (320, 150)), plays walk"#),
    (10, r#"Transition: (from: "@1", to: "@2", exit_time: Some(0.5), fade: 0.4, curve: Linear)"#),
];

fn transition(window: &mut Window) -> Transition {
    component(window, id(10))
}

fn arm_height(window: &mut Window) -> f32 {
    window.app().editor.player().shown().local_pose().nth(1).unwrap().0.y
}

/// Drags a part of the timeline by some seconds, without letting go.
fn pull(window: &mut Window, part: &str, seconds: f32) {
    let fade_width = window.place_of("The fade's end").x - window.place_of("The fade's start").x;
    let points = seconds * fade_width / transition(window).fade;
    let from = window.place_of(part);
    window.drag(from, from + vec2(points, 0.0));
}

#[test]
fn each_part_of_the_timeline_is_dragged_as_one_step_and_escape_takes_it_back() {
    let (_sandbox, mut window) = with_walker(UP_TO_DOWN);
    let before = text_of(&mut window);
    select(&mut window, &[id(10)]);
    for (part, seconds, expected) in [
        ("The fade", 0.3, [0.8, 0.4, 0.0]),
        ("The fade's end", -0.1, [0.8, 0.3, 0.0]),
        ("The fade's start", -0.2, [0.6, 0.5, 0.0]),
        ("The new state", -0.3, [0.6, 0.5, 0.3]),
    ] {
        pull(&mut window, part, seconds);
        window.release();
        let now = transition(&mut window);
        assert_eq!([now.exit_time.unwrap(), now.fade, now.offset], expected, "{part}");
    }
    assert_eq!(window.steps(), ["Change exit time", "Change fade", "Change fade", "Change start offset"]);

    pull(&mut window, "The fade's end", 0.2);
    assert_eq!(transition(&mut window).fade, 0.7);
    window.press(PLAIN, Key::Escape);
    let pointer = window.place_of("The fade's end");
    window.move_to(pointer + vec2(30.0, 0.0));
    window.release();
    assert_eq!((transition(&mut window).fade, window.steps().len()), (0.5, 4));
    undo_all(&mut window);
    assert_eq!(text_of(&mut window), before);
}

#[test]
fn scrubbing_shows_the_blend_follows_edits_and_leaves_the_preview_as_it_was() {
    let (_sandbox, mut window) = with_walker(UP_TO_DOWN);
    select(&mut window, &[id(10)]);
    let [start, end] = ["The fade's start", "The fade's end"].map(|part| window.place_of(part).x);
    let ruler = window.rect_of("The transition's time").top() + 6.0;
    for (share, height) in [(-0.5, 1.0), (0.5, 0.0), (1.2, -1.0), (0.25, 0.5)] {
        window.click_at(Pos2::new(start + (end - start) * share, ruler));
        assert!((arm_height(&mut window) - height).abs() < 0.02, "at {share}: {}", arm_height(&mut window));
    }
    assert!(window.steps().is_empty() && window.shows("25% faded"));
    set(&mut window, "Fade", "0.2");
    assert!(arm_height(&mut window).abs() < 0.02, "the same moment is now half way");

    select(&mut window, &[id(1)]);
    assert_eq!((playing(&mut window).as_str(), arm_height(&mut window)), ("Up", 1.0));
    assert_eq!(window.app().editor.player().shown().time(), 0.0);
}

#[test]
fn dragging_gives_no_exit_time_to_a_transition_that_has_none() {
    let by_trigger = r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@83")])"#;
    let (_sandbox, mut window) = with_walker(&[UP_TO_DOWN[0], UP_TO_DOWN[1], (10, by_trigger)]);
    select(&mut window, &[id(10)]);
    let before = window.place_of("The fade").x;
    pull(&mut window, "The fade", 0.3);
    window.release();
    assert!(window.place_of("The fade").x > before + 10.0);
    assert!(transition(&mut window).exit_time.is_none() && window.steps().is_empty());
}

#[test]
fn arrows_show_their_conditions_clear_of_each_other_until_the_view_is_far_out() {
    let (_sandbox, mut window) = with_walker(&[
        UP_TO_DOWN[0],
        UP_TO_DOWN[1],
        UP_TO_DOWN[3],
        (11, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@81", test: Above, value: 2)])"#),
        (
            12,
            r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@83"), (parameter: "@82", test: IsNotSet)])"#,
        ),
        (13, r#"Transition: (from: "@2", to: "@1", conditions: [(parameter: "@83"), (or: true, parameter: "@84")])"#),
        (14, r#"Transition: (from: "@2", to: "@2", exit_time: Some(1))"#),
    ]);
    let labels = ["1. at 50%", "2. speed > 2", "3. go and not on", "1. go or soon", "2. at the end"];
    let names = labels.map(|text| format!("Label {text}")).into_iter().chain(["State Up".into(), "State Down".into()]);
    let rects: Vec<_> = names.map(|name| window.rect_of(&name)).collect();
    for (index, rect) in rects.iter().enumerate() {
        assert!(rects[..index].iter().all(|other| !other.intersects(*rect)), "{index} of {rects:?}");
    }
    window.click("Label 3. go and not on");
    assert_eq!(window.workspace().tab.selection.active(), Some(id(12)));

    let wheel = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: vec2(0.0, -8.0),
        phase: egui::TouchPhase::Move,
        modifiers: PLAIN,
    };
    window.send([wheel]);
    assert!(!window.shows("Label "));
}

#[test]
fn either_end_is_dragged_elsewhere_and_the_transition_keeps_its_id_and_settings() {
    let (_sandbox, mut window) = with_walker(UP_TO_DOWN);
    let original = transition(&mut window);
    let drag_end = |window: &mut Window, label: &str, towards: &str, onto: &str| {
        select(window, &[]);
        let middle = window.place_of(label);
        let along = (window.place_of(towards) - middle).normalized();
        let target = window.place_of(onto);
        drag(window, middle + along * 6.0, target);
    };
    drag_end(&mut window, "Up → Down", "State Down", "State Walk");
    assert_eq!(transition(&mut window), Transition { to: id(3), ..original.clone() });
    drag_end(&mut window, "Up → Walk", "State Walk", "Any state");
    assert!(window.shows("must lead to one state") && window.steps().len() == 1);
    drag_end(&mut window, "Up → Walk", "State Up", "Any state");
    assert_eq!(transition(&mut window), Transition { from: RecordId::default(), to: id(3), ..original.clone() });

    set(&mut window, "From", "Down");
    assert_eq!(transition(&mut window).from, id(2));
    for _ in 0..3 {
        window.press(CTRL, Key::Z);
    }
    assert_eq!(all::<Transition>(&mut window), [(id(10), original)]);
}

#[test]
fn a_condition_is_offered_no_vector_and_can_make_its_own_parameter() {
    let (_sandbox, mut window) = with_walker(UP_TO_DOWN);
    window.command("Add a vector");
    window.enter("aim");
    select(&mut window, &[id(10)]);
    set(&mut window, "Add a condition", "aim");
    assert!(transition(&mut window).conditions.0.is_empty() && window.shows("Nothing matches"));
    window.press(PLAIN, Key::Escape);

    window.click("Add a condition");
    window.type_text("crouch");
    window.click("New bool \"crouch\"");
    let parameter = transition(&mut window).conditions.0[0].parameter;
    assert_eq!(component::<Parameter>(&mut window, parameter).kind, ParameterKind::Bool { initial: false });
    assert!(window.shows("Label crouch, at 50%"));
    window.press(CTRL, Key::Z);
    assert!(window.workspace().tab.document.record(parameter).is_none());
}

#[test]
fn arrows_bend_round_a_state_in_their_way_and_stay_apart() {
    let (_sandbox, window) = with_walker(&[
        (1, r#"name: "A", plays up"#),
        (2, r#"name: "B", Place: (at: (250, 0)), plays down"#),
        (3, r#"name: "C", Place: (at: (500, 0)), plays side"#),
        (10, r#"Transition: (from: "@1", to: "@3", conditions: [(parameter: "@83")])"#),
        (11, r#"Transition: (from: "@3", to: "@1", conditions: [(parameter: "@84")])"#),
    ]);
    let between = window.rect_of("State B");
    let [there, back] = ["A → C", "C → A"].map(|arrow| window.place_of(arrow));
    assert!(!between.contains(there) && !between.contains(back), "{there}, {back} and {between}");
    assert!(there.distance(back) > 8.0, "{there} and {back}");
}
