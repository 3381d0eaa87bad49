use animation_editor::AnimationEditor;
use egui::{Key, vec2};
use engine_core::animation::components::{Blendspace, Layer, Timeline, Transition};
use shell::keys::{CTRL, PLAIN};
use shell::testing::{Driver, Sandbox, chord, click, keystrokes};

use crate::{command, id, read, start};

type Window = Driver<AnimationEditor>;

const GRAPH: &[(u32, &str)] = &[
    (1, r#"name: "Up", plays up"#),
    (2, r#"name: "Down", Place: (at: (300, 0)), plays down"#),
    (3, r#"name: "Move", Place: (at: (0, 150)), State: (motion: "@4")"#),
    (4, r#"parent: "@3", Blendspace: (kind: Line, x: (parameter: "@81"))"#),
    (5, r#"name: "Arms", Layer: (parameter: "@81"), Machine: ()"#),
    (10, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@81", test: Above, value: 2)])"#),
];

pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "walker.gltf", 90, "Model", fixtures::walker().to_string());
    sandbox.write("a.anim.ron", fixtures::graph(GRAPH));
    sandbox
}

fn open() -> (Sandbox, Window) {
    let sandbox = sandbox();
    let window = start(&sandbox, &sandbox.project().join("a.anim.ron"));
    (sandbox, window)
}

fn events(window: &mut Window) -> Vec<String> {
    let timelines = window.workspace().tab.document.all::<Timeline>();
    timelines.flat_map(|(_, timeline)| timeline.events).map(|event| event.name).collect()
}

fn name(window: &mut Window, number: u32) -> Option<String> {
    window.workspace().tab.document.record(id(number)).map(|record| record.name().to_owned())
}

#[test]
fn an_added_event_is_named_at_once_and_delete_takes_it_and_not_the_state() {
    let (_sandbox, mut window) = open();
    window.click("State Up");
    window.click("Timeline");
    window.rush([click(window.place_of("Add event")), keystrokes("left foot\n")].concat());
    assert_eq!(events(&mut window), ["left foot"]);
    assert_eq!(window.steps(), ["Add event", "Rename event"]);

    window.click("State Up");
    let from = window.place_of("The event left foot");
    window.drag(from, from + vec2(60.0, 0.0));
    window.release();
    window.press(PLAIN, Key::Delete);
    assert!(events(&mut window).is_empty());
    window.press(PLAIN, Key::Delete);
    assert_eq!(name(&mut window, 1).as_deref(), Some("Up"));

    window.press(CTRL, Key::Z);
    window.click("The event left foot");
    window.click("Edit");
    window.click("Delete from the timeline");
    assert!(events(&mut window).is_empty() && name(&mut window, 1).is_some());
}

#[test]
fn delete_after_steering_the_preview_keeps_the_state() {
    let (_sandbox, mut window) = open();
    window.click("State Up");
    window.click("Set on");
    window.press(PLAIN, Key::Delete);
    assert!(window.steps().is_empty());
}

#[test]
fn names_are_typed_straight_after_a_double_click_and_after_adding() {
    let (_sandbox, mut window) = open();
    let row = window.place_of("speed") - vec2(40.0, 0.0);
    window.rush([click(row), click(row), keystrokes("fall speed\n")].concat());
    assert_eq!(name(&mut window, 81).as_deref(), Some("fall speed"));
    for (add, typed) in [("Add a bool", "flies"), ("Add an empty state", "Fall"), ("Add a layer", "Legs")] {
        window.rush([command(add), keystrokes(typed), keystrokes("\n")].concat());
        assert!(window.workspace().tab.document.records().any(|(_, record)| record.name() == typed), "{add}");
    }
    assert_eq!(window.steps().len(), 7, "{:?}", window.steps());
}

#[test]
fn a_name_left_in_its_field_is_taken_in_before_saving_switching_and_closing() {
    let (sandbox, mut window) = open();
    window.press(CTRL, Key::N);
    window.press(CTRL, Key::PageUp);
    let type_name = |window: &mut Window, name: &str| {
        window.workspace().tab.selection.set([id(81)]);
        window.settle();
        window.rush([chord(PLAIN, Key::F2), keystrokes(name)].concat());
    };
    type_name(&mut window, "switched");
    window.press(CTRL, Key::PageDown);
    assert!(window.app().title().starts_with("Untitled -"), "the star is for the shown tab alone");
    window.press(CTRL, Key::PageUp);
    assert!(window.app().title().starts_with("a.anim.ron* -"));
    assert_eq!(name(&mut window, 81).as_deref(), Some("switched"));

    let closings: [fn(&mut Window); 4] = [
        |window| window.press(CTRL, Key::W),
        |window| window.press(CTRL, Key::Q),
        |window| window.click("Close a"),
        Window::close_window,
    ];
    for (number, close) in closings.into_iter().enumerate() {
        type_name(&mut window, "saved");
        window.press(CTRL, Key::S);
        assert!(read(&sandbox.project().join("a.anim.ron")).contains("\"saved\""));
        assert!(!window.workspace().tab.document.is_dirty());
        type_name(&mut window, "closed");
        close(&mut window);
        assert!(window.shows("Save the changes to a.anim.ron?"), "closing {number}");
        window.click("Cancel");
    }
}

#[test]
fn a_tab_keeps_its_past_and_its_preview_parameters() {
    let (_sandbox, mut window) = open();
    window.click("Set speed");
    window.enter("3");
    window.harness.run_steps(20);
    window.press(PLAIN, Key::Comma);
    window.press(PLAIN, Key::PageUp);
    assert!(window.shows("Up → Down:  fires") && window.shows("rewound"));
    window.press(CTRL, Key::N);
    assert!(!window.shows("rewound"));
    window.press(CTRL, Key::PageUp);
    assert!(window.shows("Up → Down:  fires") && window.shows("rewound"));
    window.press(PLAIN, Key::End);
    assert_eq!(window.value_of("Set speed"), "3");
}

#[test]
fn deleting_a_parameter_in_use_asks_and_never_opens_a_transition() {
    let (_sandbox, mut window) = open();
    let delete = |window: &mut Window, number| {
        window.workspace().tab.selection.set([id(number)]);
        window.settle();
        window.press(PLAIN, Key::Delete);
    };
    let uses = |window: &mut Window| {
        let document = &window.workspace().tab.document;
        [
            document.component::<Transition>(id(10)).unwrap().conditions.0[0].parameter,
            document.component::<Blendspace>(id(4)).unwrap().x.parameter,
            document.component::<Layer>(id(5)).unwrap().parameter,
        ]
    };
    delete(&mut window, 82);
    assert_eq!(name(&mut window, 82), None, "an unused one goes without a question");

    delete(&mut window, 81);
    assert!(window.shows("a blendspace in Move\nthe transition Up → Down\nthe weight of the layer Arms"));
    window.press(PLAIN, Key::Enter);
    assert!(name(&mut window, 81).is_some(), "Enter does not delete");
    window.click("Delete anyway");
    window.harness.run_steps(10);
    assert_eq!((name(&mut window, 81), uses(&mut window)), (None, [id(81); 3]));
    assert!(window.shows("Up → Down:  needs"), "the transition waits");
    assert_eq!(window.problems().iter().filter(|it| it.contains("has been deleted")).count(), 3);

    window.press(CTRL, Key::Z);
    window.rush([command("Add a float"), keystrokes("pace\n")].concat());
    let pace = window.workspace().tab.selection.active().unwrap();
    delete(&mut window, 81);
    window.click("Use another parameter…");
    window.enter("pace");
    assert_eq!((name(&mut window, 81), uses(&mut window)), (None, [pace; 3]));
}

#[test]
fn an_event_goes_to_the_clip_of_the_state_that_was_clicked_last() {
    let (_sandbox, mut window) = open();
    window.click("Timeline");
    window.click("Clips");
    window.click("side");
    window.click("State Up");
    window.click("Add event");
    let clips: Vec<_> = window.workspace().tab.document.all::<Timeline>().map(|(_, it)| it.clip.to_string()).collect();
    assert!(clips.len() == 1 && clips[0].ends_with("#clip/up"), "{clips:?}");
}
