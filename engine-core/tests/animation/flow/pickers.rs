use engine_core::animation::Animator;

use super::{TICK, assert_near, heard, problems};
use crate::{arm, playing, run, state};

/// State 1 plays a picker of these clips, each of which gives an event of its own name as it starts.
fn picking(picker: &str, choices: &[(&str, &str, f32)], more: &[(u32, &str)]) -> Animator {
    let mut records =
        vec![(1, r#"name: "Pick", State: (motion: "@10")"#.to_owned()), (10, format!(r#"parent: "@1", {picker}"#))];
    for (number, (clip, settings, weight)) in (11..).zip(choices) {
        let choice =
            format!(r#"parent: "@10", PickerClip: (weight: {weight}), Clip: (clip: "@90#clip/{clip}", {settings})"#);
        records.push((number, choice));
        records.push((number + 10, format!(r#"Timeline: (clip: "@90#clip/{clip}", events: [(name: "{clip}")])"#)));
    }
    let all: Vec<_> =
        records.iter().map(|(number, fields)| (*number, fields.as_str())).chain(more.iter().copied()).collect();
    playing(&all)
}

const THREE: [(&str, &str, f32); 3] = [("walk", "", 1.0), ("run", "loops: false", 1.0), ("side", "synced: false", 1.0)];
const AGAIN: (u32, &str) = (2, r#"Transition: (from: "@1", to: "@1", fade: 0, conditions: [(parameter: "@83")])"#);

/// The clip that plays on each of `count` entries.
fn entries(animator: &mut Animator, count: usize) -> Vec<String> {
    let mut picked = Vec::new();
    for _ in 0..count {
        animator.tick(TICK);
        picked.extend(animator.events().map(|event| event.name.to_owned()));
        animator.set("go", 1);
    }
    assert_eq!(picked.len(), count);
    picked
}

#[test]
fn random_picks_follow_their_weights() {
    let choices = [("walk", "", 3.0), ("run", "", 0.0), ("side", "", 1.0)];
    let picked = entries(&mut picking("RandomPicker: (repeats: true)", &choices, &[AGAIN]), 4000);
    let count = |clip: &str| picked.iter().filter(|name| *name == clip).count();
    assert!((2900..3100).contains(&count("walk")) && count("run") == 0, "{} walks", count("walk"));
}

#[test]
fn random_picks_do_not_repeat_and_go_by_the_seed() {
    let picks = |seed: u64| {
        let mut animator = picking("RandomPicker: ()", &THREE, &[AGAIN]);
        let mut seeded = Animator::seeded(animator.graph().clone(), seed);
        animator.set_seed(seed);
        let picked = entries(&mut animator, 50);
        assert_eq!(picked, entries(&mut seeded, 50));
        picked
    };
    assert!(picks(1).windows(2).all(|pair| pair[0] != pair[1]));
    assert_ne!(picks(1), picks(2));
    let firsts: std::collections::BTreeSet<_> = (0..12).map(|seed| picks(seed).remove(0)).collect();
    assert_eq!(firsts.len(), 3);
}

#[test]
fn a_sequence_takes_the_next_clip_on_each_entry() {
    assert_eq!(entries(&mut picking("SequencePicker: ()", &THREE, &[AGAIN]), 4), ["walk", "run", "side", "walk"]);
    let mut stopping = picking("SequencePicker: (wraps: false)", &THREE, &[AGAIN]);
    assert_eq!(entries(&mut stopping, 4), ["walk", "run", "side", "side"]);
}

#[test]
fn clips_follow_each_other_with_their_events_and_root_motion_at_any_rate() {
    for rate in [1.0 / 3.0, 7.0, 60.0] {
        for fade in [0.0, 0.2] {
            let mut animator = picking(&format!("SequencePicker: (continues: true, fade: {fade})"), &THREE, &[]);
            let expected = ["0.00 walk moment", "1.00 run moment", "1.50 side moment", "2.50 walk moment"];
            assert_eq!(heard(&mut animator.clone(), 3.0, rate), expected, "at {rate} Hz");
            if fade == 0.0 {
                let (_, travel) = run(&mut animator, 3.0, rate);
                assert!(travel.abs_diff_eq(glam::vec3(1.0, 0.0, 3.5), 1e-4), "{travel} at {rate} Hz");
            }
        }
    }
}

#[test]
fn loops_in_phase_follow_each_other_from_their_first_frames() {
    let mut animator =
        picking("SequencePicker: (continues: true, fade: 0)", &[("walk", "", 1.0), ("run", "", 1.0)], &[]);
    let expected = ["0.00 walk moment", "1.00 run moment", "1.50 walk moment", "2.50 run moment"];
    assert_eq!(heard(&mut animator, 2.8, 10.0), expected);
}

#[test]
fn one_clip_fades_into_the_next_and_into_itself() {
    let mut animator =
        picking("SequencePicker: (continues: true, fade: 0.4)", &[("up", "", 1.0), ("down", "", 1.0)], &[]);
    animator.tick(1.2);
    assert_near(arm(&animator).y, 0.0);
    animator.tick(0.2);
    assert_near(arm(&animator).y, -1.0);

    let mut alone = picking("RandomPicker: (continues: true, fade: 0.4)", &[("walk", "loops: false", 1.0)], &[]);
    alone.tick(1.2);
    assert_near(arm(&alone).x, 0.6);
}

#[test]
fn an_exit_time_counts_a_sequence_as_one_clip_and_a_random_pick_as_its_own() {
    let leave = [(2, r#"name: "Out", plays up"#), (3, r#"Transition: (from: "@1", to: "@2", exit_time: Some(0.8))"#)];
    let mut sequence = picking("SequencePicker: (continues: true, wraps: false)", &THREE, &leave);
    sequence.tick(2.4);
    assert_near(sequence.transitions().next().unwrap().delay, 2.0);

    let when_on = (3, r#"Transition: (from: "@1", to: "@2", exit_time: Some(1), conditions: [(parameter: "@82")])"#);
    let halves = [("walk", "loops: false, speed: 2", 1.0), ("run", "loops: false", 1.0)];
    let mut random = picking("RandomPicker: (continues: true)", &halves, &[leave[0], when_on]);
    run(&mut random, 2.2, 10.0);
    random.set("on", 1);
    random.tick(1.0);
    assert_eq!(state(&random), "Out");
    assert_near(random.transitions().next().unwrap().delay, 0.3);
}

#[test]
fn a_transition_hands_its_phase_or_its_offset_to_the_pick() {
    let entered = |picker: &str, settings: &str| {
        let transition =
            format!(r#"Transition: (from: "@1", to: "@1", fade: 0, {settings}, conditions: [(parameter: "@83")])"#);
        let mut animator = picking(picker, &[("walk", "", 1.0), ("run", "", 1.0)], &[(2, &transition)]);
        animator.tick(0.4);
        animator.set("go", 1);
        animator.tick(0.1);
        arm(&animator).x
    };
    assert_near(entered("SequencePicker: ()", "synced: true"), 0.6);
    assert_near(entered("SequencePicker: ()", "offset: 0.5"), 0.7);
    // Four fifths of 1.5 s is 0.2 s into the run.
    assert_near(entered("SequencePicker: (continues: true)", "offset: 0.8"), 0.6);
}

#[test]
fn an_edit_leaves_a_picker_with_its_clip() {
    let mut animator = picking("RandomPicker: (continues: true, fade: 0)", &THREE, &[]);
    animator.set_seed(7);
    run(&mut animator, 3.2, 10.0);
    let mut edited = animator.clone();
    edited
        .switch_graph(picking("RandomPicker: (continues: true, fade: 0)", &THREE, &[(2, "plays up")]).graph().clone());
    assert_eq!(heard(&mut edited, 9.0, 10.0), heard(&mut animator, 9.0, 10.0));
}

#[test]
fn a_picker_that_cannot_pick_is_a_problem() {
    let picker = [(1, r#"name: "Idle", State: (motion: "@2")"#), (2, r#"parent: "@1", RandomPicker: ()"#)];
    assert_eq!(problems(&picker), ["Idle: its picker has no clips to pick from"]);
    let never = (3, r#"parent: "@2", PickerClip: (weight: 0), Clip: (clip: "@90#clip/up")"#);
    assert_eq!(
        problems(&[picker[0], picker[1], never]),
        ["Idle: all of its picker's weights are zero, so they count as equal"]
    );
}
