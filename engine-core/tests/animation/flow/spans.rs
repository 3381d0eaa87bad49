use std::collections::BTreeMap;

use engine_core::animation::{Animator, EventPhase};

use super::{assert_near, heard};
use crate::{compiled_for, model, playing};

fn timeline(clip: &str, events: &str) -> String {
    format!(r#"Timeline: (clip: "@90#clip/{clip}", events: [{events}])"#)
}

const HIT: &str = r#"(name: "hit", time: 0.2, duration: 0.4, text: "blade", numbers: [12, 0.5])"#;

#[test]
fn a_span_begins_and_ends_on_time_at_any_rate_and_over_a_loops_end() {
    let events = timeline("walk", r#"(name: "a", time: 0.2, duration: 0.1), (name: "b", time: 0.8, duration: 0.3)"#);
    for rate in [0.5, 1.0, 7.0, 10.0, 60.0] {
        let mut animator = playing(&[(1, "plays walk"), (2, &events)]);
        let expected = [
            "0.00 b begin",
            "0.10 b end",
            "0.20 a begin",
            "0.30 a end",
            "0.80 b begin",
            "1.10 b end",
            "1.20 a begin",
            "1.30 a end",
            "1.80 b begin",
        ];
        assert_eq!(heard(&mut animator, 2.0, rate), expected, "at {rate} Hz");
    }
}

#[test]
fn a_span_of_a_whole_loop_ends_before_it_begins_again() {
    for rate in [0.4, 2.0, 60.0] {
        let mut animator = playing(&[(1, "plays walk"), (2, &timeline("walk", r#"(name: "a", duration: 1)"#))]);
        let expected = ["0.00 a begin", "1.00 a end", "1.00 a begin", "2.00 a end", "2.00 a begin"];
        assert_eq!(heard(&mut animator, 2.5, rate), expected, "at {rate} Hz");
    }
}

#[test]
fn a_span_ends_with_a_clip_that_does_not_loop() {
    let events = timeline("walk", r#"(name: "a", time: 0.8, duration: 0.5)"#);
    let mut animator = playing(&[(1, "plays walk, loops: false"), (2, &events)]);
    assert_eq!(heard(&mut animator, 3.0, 10.0), ["0.80 a begin", "1.00 a end"]);
}

#[test]
fn an_active_span_has_its_progress_and_payload_and_plain_events_list_it_once() {
    let mut animator = playing(&[(1, "plays walk"), (2, &timeline("walk", HIT))]);
    animator.tick(0.3);
    let event = animator.events().next().unwrap();
    assert_eq!((event.phase, event.text, event.numbers), (EventPhase::Begin, "blade", &[12.0, 0.5][..]));
    assert_near(animator.event_progress("hit").unwrap(), 0.25);
    assert_eq!(animator.active_events().map(|event| event.text).collect::<Vec<_>>(), ["blade"]);
    animator.tick(0.5);
    assert_eq!((animator.events().count(), animator.event_progress("hit")), (0, None));
    assert_eq!(animator.events_and_ends().next().unwrap().numbers, [12.0, 0.5]);
}

#[test]
fn leaving_the_state_interrupts_and_entering_inside_a_span_begins_it() {
    let mut animator = playing(&[
        (1, "plays walk"),
        (
            2,
            r#"Transition: (from: "@1", to: "@1", exit_time: Some(0.5), offset: 0.3, fade: 0.1, conditions: [(parameter: "@82")])"#,
        ),
        (3, &timeline("walk", HIT)),
    ]);
    animator.set("on", 1);
    assert_eq!(heard(&mut animator, 0.6, 1.0 / 0.6), ["0.20 hit begin", "0.50 hit interrupted", "0.50 hit begin"]);
    animator.set("on", 0);
    assert_eq!(heard(&mut animator, 0.5, 10.0), ["0.80 hit end"]);
}

fn blend(side_events: &str) -> Animator {
    playing(&[
        (1, r#"State: (motion: "@2")"#),
        (2, r#"parent: "@1", Blend: (base: "@3", other: "@4", parameter: "@81")"#),
        (3, r#"parent: "@1", Clip: (clip: "@90#clip/walk")"#),
        (4, r#"parent: "@1", Clip: (clip: "@90#clip/side")"#),
        (5, &timeline("walk", HIT)),
        (6, &timeline("side", side_events)),
    ])
}

#[test]
fn a_span_lasts_while_its_clip_has_weight_and_another_clip_carries_it_on() {
    for (side_events, weight, expected) in [
        ("", 0.8, "0.60 hit end"),
        ("", 1.0, "0.30 hit interrupted"),
        (r#"(name: "hit", time: 0.25, duration: 0.45)"#, 1.0, "0.70 hit end"),
        (r#"(name: "hit", time: 0.45, duration: 0.35)"#, 0.8, "0.80 hit end"),
    ] {
        let mut animator = blend(side_events);
        assert_eq!(heard(&mut animator, 0.3, 10.0), ["0.20 hit begin"]);
        animator.set("speed", weight);
        assert_eq!(heard(&mut animator, 0.7, 10.0), [expected]);
    }
}

#[test]
fn a_layer_that_loses_its_weight_interrupts() {
    let mut animator = playing(&[
        (1, "plays side"),
        (2, r#"Layer: (parameter: "@81"), Machine: ()"#),
        (3, r#"parent: "@2", plays walk"#),
        (4, &timeline("walk", HIT)),
    ]);
    animator.set("speed", 1);
    animator.tick(0.3);
    animator.set("speed", 0);
    assert_eq!(heard(&mut animator, 2.0, 10.0), ["0.30 hit interrupted"]);
}

#[test]
fn an_edit_carries_a_span_on_or_reports_its_end() {
    let walker = model(&fixtures::walker());
    let graph =
        |events: &str| compiled_for(&walker, &fixtures::graph(&[(1, "plays walk"), (2, &timeline("walk", events))]));
    for (edited, expected) in
        [(r#"(name: "hit", time: 0.1, duration: 0.8)"#, "0.90 hit end"), ("", "0.30 hit interrupted")]
    {
        let mut animator = Animator::new(graph(HIT));
        animator.tick(0.3);
        animator.switch_graph(graph(edited));
        animator.switch_graph(graph(edited));
        assert_eq!(heard(&mut animator, 0.7, 10.0), [expected]);
    }
}

#[test]
fn every_beginning_has_one_end_even_past_the_limits() {
    let spans = (0..100).map(|number| format!(r#"(name: "s{number}", time: 0.{number:02}, duration: 0.9)"#));
    let moments = (0..300).map(|_| r#"(name: "m", time: 0.5)"#.to_owned());
    let events = timeline("walk", &spans.chain(moments).collect::<Vec<_>>().join(", "));
    let mut animator = playing(&[(1, "plays walk"), (2, &events)]);
    let mut open = BTreeMap::<String, usize>::new();
    for seconds in [0.3, 0.7, 5.0, 0.01, 100.0, 0.45] {
        animator.tick(seconds);
        for event in animator.events_and_ends().filter(|event| event.phase != EventPhase::Moment) {
            let count = open.entry(event.name.to_owned()).or_default();
            *count = if event.phase.is_end() { count.checked_sub(1).unwrap() } else { *count + 1 };
        }
        assert_eq!(open.values().sum::<usize>(), animator.active_events().count());
    }
}

#[test]
fn a_span_past_the_end_of_a_loop_comes_at_that_end() {
    let events = timeline("walk", r#"(name: "a", time: 1.4, duration: 0.2)"#);
    let mut animator = playing(&[(1, "plays walk"), (2, &events)]);
    assert_eq!(heard(&mut animator, 1.5, 60.0), ["1.00 a begin", "1.00 a end"]);
    assert!(animator.graph().problems[0].message.contains("comes at the clip's end"));
}
