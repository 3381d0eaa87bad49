//! The Timeline panel: events that last, payloads, curves and the ruler.

use egui::{Key, PointerButton, Pos2, pos2, vec2};
use engine_core::animation::components::{EventCue, Interpolation, Timeline};
use shell::keys::{CTRL, PLAIN};
use shell::testing::Sandbox;

use crate::setup::*;

/// The walk, which lasts a second, with these fields in its timeline.
fn showing(fields: &str) -> (Sandbox, Window) {
    let timeline = format!(r#"Timeline: (clip: "@90#clip/walk", {fields})"#);
    let other = r#"Timeline: (clip: "@90#clip/run", curves: [(name: "grip", keys: [()])])"#;
    let (sandbox, mut window) = with_walker(&[(1, r#"name: "Walk", plays walk"#), (2, &timeline), (3, other)]);
    window.click_tab("Timeline");
    select(&mut window, &[id(1)]);
    (sandbox, window)
}

fn timeline(window: &mut Window) -> Timeline {
    component(window, id(2))
}

fn span(window: &mut Window) -> (f32, f32) {
    let event = timeline(window).events.remove(0);
    (event.time, event.duration)
}

fn keys(window: &mut Window) -> Vec<(f32, f32)> {
    timeline(window).curves[0].keys.iter().map(|key| (key.time, key.value)).collect()
}

/// While the whole clip shows.
fn x_of(window: &Window, time: f32) -> f32 {
    window.rect_of("The clip's time").lerp_inside([time, 0.0]).x
}

fn drag_by(window: &mut Window, label: &str, seconds: f32) {
    let from = window.place_of(label);
    let width = window.rect_of("The clip's time").width();
    drag(window, from, from + vec2(seconds * width, 0.0));
}

fn double_click_at(window: &mut Window, place: Pos2) {
    window.click_at(place);
    window.button(PointerButton::Primary, true);
    window.button(PointerButton::Primary, false);
}

#[test]
fn a_moment_is_drawn_out_into_a_bar_whose_ends_and_middle_are_dragged() {
    let (_sandbox, mut window) = showing(r#"events: [(name: "hit", time: 0.2)]"#);
    let before = text_of(&mut window);
    window.click("The event hit");
    let end = window.place_of("The end of hit");
    let to = pos2(x_of(&window, 0.6), end.y);
    drag(&mut window, end, to);
    assert_eq!(span(&mut window), (0.2, 0.4));
    drag_by(&mut window, "The start of hit", 0.1);
    assert_eq!(span(&mut window), (0.3, 0.3));
    drag_by(&mut window, "The event hit", 0.5);
    assert_eq!(span(&mut window), (0.8, 0.3));
    assert!((window.place_of("The end of hit").x - x_of(&window, 0.1)).abs() < 1.0, "it runs on over the loop's end");
    drag_by(&mut window, "The end of hit", 0.2);
    assert_eq!(span(&mut window), (0.8, 0.5));
    assert_eq!(window.steps(), ["Resize event", "Resize event", "Move event", "Resize event"]);
    undo_all(&mut window);
    assert_eq!(text_of(&mut window), before);
}

#[test]
fn an_events_times_and_payload_are_typed() {
    let (_sandbox, mut window) = showing(r#"events: [(name: "hit", time: 0.2)]"#);
    window.click("The event hit");
    set(&mut window, "Time of the event", "15f");
    set(&mut window, "Duration of the event", "250ms");
    set(&mut window, "Text of the event", "blade");
    window.click("Add a number to the event");
    set(&mut window, "Number 1 of the event", "12");
    let expected =
        EventCue { name: "hit".into(), time: 0.5, duration: 0.25, text: "blade".into(), numbers: vec![12.0] };
    assert_eq!(timeline(&mut window).events, [expected]);
    assert_eq!(window.steps().len(), 5);
}

#[test]
fn a_curve_is_added_and_its_keys_are_added_dragged_typed_and_deleted() {
    let (_sandbox, mut window) = showing("");
    let before = text_of(&mut window);
    window.click("Add curve");
    window.enter("reach");
    let lane = window.rect_of("The lane of reach");
    let low = pos2(x_of(&window, 0.5), lane.bottom() - 8.0);
    double_click_at(&mut window, low);
    assert_eq!(keys(&mut window), [(0.0, 1.0), (0.5, 0.0)]);
    drag_by(&mut window, "Key 2 of reach", 0.25);
    assert_eq!(keys(&mut window)[1], (0.75, 0.0));
    let key = window.place_of("Key 2 of reach");
    drag(&mut window, key, pos2(key.x, lane.center().y));
    assert_eq!(keys(&mut window)[1], (0.75, 0.5));
    set(&mut window, "Value of the key", "-3");
    window.click("Step");
    let typed = timeline(&mut window).curves[0].keys[1];
    assert_eq!((typed.value, typed.interpolation), (-3.0, Interpolation::Step));

    window.click("Key 1 of reach");
    window.press(PLAIN, Key::Delete);
    assert_eq!(keys(&mut window), [(0.75, -3.0)]);
    window.click("The curve reach");
    window.press(PLAIN, Key::Delete);
    assert!(timeline(&mut window).curves.is_empty());
    assert_eq!(window.steps().len(), 9, "{:?}", window.steps());
    undo_all(&mut window);
    assert_eq!(text_of(&mut window), before);
}

#[test]
fn a_curve_shows_its_value_as_the_graph_plays_and_as_the_clip_is_scrubbed() {
    let (_sandbox, mut window) =
        showing(r#"curves: [(name: "reach", keys: [(interpolation: Linear), (time: 1, value: 6)])]"#);
    for _ in 0..3 {
        window.press(PLAIN, Key::Period);
    }
    assert!(window.shows("reach is 0.30"));
    let half = pos2(x_of(&window, 0.5), window.place_of("The clip's time").y);
    window.click_at(half);
    assert!(window.shows("reach is 3.00"));
    window.click("Add a key to reach");
    assert_eq!(keys(&mut window), [(0.0, 0.0), (0.5, 3.0), (1.0, 6.0)]);
}

#[test]
fn a_curve_takes_a_name_from_another_clip_but_not_from_its_own() {
    let (_sandbox, mut window) = showing("");
    window.click("Add grip to this clip");
    window.click("Add curve");
    window.enter("grip");
    assert_eq!(timeline(&mut window).curves.iter().map(|curve| &*curve.name).collect::<Vec<_>>(), ["grip", "curve"]);
}

#[test]
fn drags_snap_to_frames_unless_ctrl_is_held_and_are_finer_when_zoomed() {
    let (_sandbox, mut window) = showing(r#"events: [(name: "hit", duration: 0.2)]"#);
    window.click("Count in frames");
    assert!(window.shows("of 30 f"));
    drag_by(&mut window, "The event hit", 0.11);
    assert_eq!(span(&mut window).0, 0.1);
    window.hold(CTRL);
    drag_by(&mut window, "The event hit", 0.11);
    window.hold(PLAIN);
    assert_eq!(span(&mut window).0, 0.21);
    window.click("Snap to frames");
    window.click("Zoom in on the clip");
    drag_by(&mut window, "The event hit", 0.1);
    assert_eq!(span(&mut window).0, 0.26);
}
