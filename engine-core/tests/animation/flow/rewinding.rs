//! One graph with all of it, played at random.

use std::path::Path;

use engine_core::animation::{Animator, Graph, Snapshot, Trace};
use engine_core::assets::{Load, Sources};

use crate::machines::ALLOCATIONS;
use crate::playing;

fn busy() -> Animator {
    let timeline = |clip: &str| {
        format!(
            r#"Timeline: (clip: "@90#clip/{clip}", markers: [(name: "m", time: 0.1)],
                events: [(name: "a", time: 0.4, duration: 0.3, text: "{clip}"), (name: "b", time: 0.2)],
                curves: [(name: "c", keys: [(value: 1), (time: 0.4, value: 3)])])"#
        )
    };
    playing(&[
        (1, r#"State: (motion: "@10")"#),
        (2, r#"State: (motion: "@20")"#),
        (3, r#"Transition: (from: "@1", to: "@2", inertial: true, offset: 0.3, conditions: [(parameter: "@83")])"#),
        (4, r#"Transition: (from: "@2", to: "@1", synced: true, conditions: [(parameter: "@84")])"#),
        (5, r#"Transition: (from: "@2", to: "@1", inertial: true, exit_time: Some(0.9))"#),
        (6, &timeline("walk")),
        (7, &timeline("run")),
        (10, r#"parent: "@1", RandomPicker: (continues: true, repeats: true)"#),
        (11, r#"parent: "@10", PickerClip: (), Clip: (clip: "@90#clip/walk")"#),
        (12, r#"parent: "@10", PickerClip: (), Clip: (clip: "@90#clip/run", loops: false)"#),
        (20, r#"parent: "@2", SequencePicker: (continues: true)"#),
        (21, r#"parent: "@20", PickerClip: (), Clip: (clip: "@90#clip/run")"#),
        (22, r#"parent: "@20", PickerClip: (), Clip: (clip: "@90#clip/side")"#),
        (30, r#"Layer: (parameter: "@81"), Machine: ()"#),
        (31, r#"parent: "@30", State: (motion: "@32")"#),
        (32, r#"parent: "@31", AimOffset: (other: "@33", parameter: "@81")"#),
        (33, r#"parent: "@31", Clip: (clip: "@90#clip/walk")"#),
        (34, r#"parent: "@30", State: ()"#),
        (
            35,
            r#"parent: "@30", Transition: (from: "@31", to: "@34", inertial: true, conditions: [(parameter: "@83")])"#,
        ),
        (36, r#"parent: "@30", Transition: (from: "@34", to: "@31", inertial: true, exit_time: Some(0.1))"#),
    ])
}

/// Sets the inputs of a tick, and returns its length.
fn steer(animator: &mut Animator, tick: u32) -> f32 {
    animator.set("speed", (tick as f32 * 0.05).sin());
    for (trigger, period) in [("go", 97), ("soon", 41)] {
        if tick.is_multiple_of(period) {
            animator.set(trigger, 1);
        }
    }
    [1.0 / 60.0, 1.0 / 144.0, 0.0, 0.03, 0.02, 0.01, 0.11][tick as usize % 7]
}

#[track_caller]
fn assert_same(a: &Animator, b: &Animator) {
    assert_eq!(a.snapshot(), b.snapshot());
    assert_eq!((a.joints(), a.root_motion(), a.curve("c")), (b.joints(), b.root_motion(), b.curve("c")));
    assert!(a.events_and_ends().eq(b.events_and_ends()) && a.active_events().eq(b.active_events()));
}

#[test]
fn a_snapshot_of_any_tick_plays_on_bit_for_bit() {
    let mut animator = busy();
    for tick in 0..500 {
        let seconds = steer(&mut animator, tick);
        let saved: Snapshot = ron::from_str(&ron::to_string(animator.snapshot()).unwrap()).unwrap();
        let mut restored = Animator::restored(animator.graph().clone(), &saved).unwrap();
        animator.tick(seconds);
        restored.tick(seconds);
        assert_same(&animator, &restored);
        assert!(animator.joints().iter().all(|joint| joint.is_finite()));
    }
}

#[test]
fn a_trace_replays_with_its_seeds() {
    let mut animator = busy();
    let mut trace = Trace::starting_at(&animator);
    let mut snapshots = Vec::new();
    for tick in 0..400 {
        animator.set_seed(u64::from(tick / 150) + 5);
        let seconds = steer(&mut animator, tick);
        snapshots.push(animator.snapshot().clone());
        trace.tick(&mut animator, seconds);
    }
    let read: Trace = ron::from_str(&trace.to_ron()).unwrap();
    let mut expected = snapshots.iter();
    assert!(read.replay(animator.graph(), |replayed, _| assert_eq!(Some(replayed.snapshot()), expected.next())));
    assert_eq!(expected.len(), 0);
}

#[test]
fn a_trace_from_before_seeds_and_curves_replays_from_its_own_start() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples/v1/hero.anim.ron");
    let graph = Graph::load(&file, &Sources::for_project(&file)).unwrap().into();
    let trace: Trace = ron::from_str(include_str!("version_1.trace.ron")).unwrap();
    let mut states = Vec::new();
    let has_same_shape = trace.replay(&graph, |animator, seconds| {
        let mut after = animator.clone();
        after.tick(seconds);
        states.extend(after.states().next().map(str::to_owned));
    });
    assert!(has_same_shape);
    assert_eq!(states, ["Move", "Move", "Jump"]);
}

#[test]
fn the_flat_graph_has_all_that_another_engine_needs() {
    let animator = busy();
    let flat = serde_json::to_value(animator.graph().flat(&engine_core::assets::Catalog::default())).unwrap();
    let items = |list: &str| flat[list].as_array().unwrap().iter();
    let node = |kind: &str| items("nodes").find(|node| node["type"] == kind).unwrap();
    let walk = &flat["clips"][node("Random")["clips"][0].as_u64().unwrap() as usize];
    assert_eq!(node("Random")["weights"], fixtures::json!([1.0, 1.0]));
    assert!(node("Sequence")["wraps"] == true && node("Aim")["inputs"][0].is_null());
    assert!(walk["events"][0]["text"] == "walk" && walk["events"][0]["duration"] == 0.3_f32);
    assert_eq!(walk["events"][1].as_object().unwrap().len(), 2);
    assert!(flat["curves"][0] == "c" && walk["curves"][0]["keys"][1]["value"] == 3.0);
    assert!(items("transitions").any(|transition| transition["inertial"] == true && transition["offset"] == 0.3_f32));
}

#[test]
fn no_tick_allocates() {
    let mut animator = busy().clone();
    let before = ALLOCATIONS.get();
    let mut ends = 0;
    for tick in 0..2000 {
        let seconds = steer(&mut animator, tick);
        animator.tick(seconds);
        ends += animator.events_and_ends().filter(|event| event.phase.is_end()).count();
    }
    assert_eq!(ALLOCATIONS.get(), before);
    assert!(ends > 30, "{ends}");
}

#[test]
fn a_snapshot_with_any_number_changed_is_refused_or_plays() {
    let mut animator = busy();
    for tick in 0..110 {
        let seconds = steer(&mut animator, tick);
        animator.tick(seconds);
    }
    let text = ron::to_string(animator.snapshot()).unwrap();
    let starts = text.match_indices(':').map(|(place, _)| place + 1);
    let mut played = 0;
    for start in starts.filter(|start| text[*start..].starts_with(|letter: char| letter.is_ascii_digit())) {
        let end = start + text[start..].find([',', ')']).unwrap();
        for number in ["3", "18446744073709551615", "NaN"] {
            let Ok(snapshot) = ron::from_str(&[&text[..start], number, &text[end..]].concat()) else { continue };
            if let Some(mut restored) = Animator::restored(animator.graph().clone(), &snapshot) {
                restored.tick(0.6);
                played += restored.active_events().count() + 1;
            }
        }
    }
    assert!(played > 100);
}
