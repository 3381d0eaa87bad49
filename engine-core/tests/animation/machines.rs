//! State machines: transitions, fades, triggers, snapshots and the checks of their logic.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use engine_core::animation::{Animator, Graph, Outcome, Trace};
use engine_core::assets::{Load, Sources};

use crate::{arm, compiled_for, model, playing, run, state};

const UP: (u32, &str) = (1, r#"name: "Up", plays up"#);
const DOWN: (u32, &str) = (2, r#"name: "Down", plays down"#);
const THERE_AND_BACK: [(u32, &str); 4] = [
    UP,
    DOWN,
    (10, r#"Transition: (from: "@1", to: "@2", fade: 10, conditions: [(parameter: "@82")])"#),
    (11, r#"Transition: (from: "@2", to: "@1", fade: 1, conditions: [(parameter: "@82", test: IsNotSet)])"#),
];

#[test]
fn a_long_fade_is_interrupted_from_the_visible_pose_again_and_again_with_no_pop() {
    let mut animator = playing(&THERE_AND_BACK);
    animator.set("on", true);
    run(&mut animator, 5.0, 60.0);
    assert!(arm(&animator).y.abs() < 1e-3);
    for tick in 0..600 {
        let before = arm(&animator);
        let is_on = tick % 14 >= 7;
        animator.set("on", is_on);
        animator.tick(1.0 / 60.0);
        assert!(arm(&animator).distance(before) < 0.02);
        assert_eq!(state(&animator), if is_on { "Down" } else { "Up" });
    }
}

#[test]
fn a_locked_fade_ends_first_and_the_debugger_says_so() {
    let mut records = THERE_AND_BACK;
    records[2].1 = r#"Transition: (from: "@1", to: "@2", fade: 1, locked: true, conditions: [(parameter: "@82")])"#;
    let mut animator = playing(&records);
    animator.set("on", true);
    run(&mut animator, 0.5, 10.0);
    assert!(matches!(&animator.explain(0.1)[0].outcome, Outcome::Conditions(failing) if failing[0].3 == 1.0));
    animator.set("on", false);
    run(&mut animator, 0.4, 10.0);
    assert_eq!((state(&animator).as_str(), &animator.explain(0.01)[0].outcome), ("Down", &Outcome::FadeIsLocked));
    run(&mut animator, 0.2, 10.0);
    assert_eq!(state(&animator), "Up");
}

#[test]
fn a_trigger_lives_one_tick_or_its_buffer_and_every_layer_sees_it() {
    for (name, number, waited, wanted) in
        [("go", 83, 0, "Down Down"), ("go", 83, 1, "Up Down"), ("soon", 84, 2, "Down Up"), ("soon", 84, 3, "Up Up")]
    {
        let gated = format!(
            r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@{number}"), (parameter: "@82")])"#
        );
        let mut animator = playing(&[
            UP,
            DOWN,
            (10, &gated),
            (20, "Layer: (), Machine: ()"),
            (3, r#"parent: "@20", name: "Up", plays up"#),
            (4, r#"parent: "@20", name: "Down", plays down"#),
            (11, r#"parent: "@20", Transition: (from: "@3", to: "@4", conditions: [(parameter: "@83")])"#),
        ]);
        animator.set(name, true);
        for _ in 0..waited {
            animator.tick(0.1);
        }
        animator.set("on", true);
        animator.tick(0.1);
        assert_eq!(
            (state(&animator).as_str(), animator.values().iter().sum::<f32>()),
            (wanted, 1.0),
            "{name} after {waited}"
        );
    }
}

#[test]
fn any_state_comes_first_then_the_enclosing_machine_then_the_states_own_in_order() {
    let ends = [
        (10, r#"parent: "@5", Transition: (from: "@1", to: "@2", "#),
        (11, r#"parent: "@5", Transition: (from: "@1", to: "@3", "#),
        (12, r#"Transition: (from: "@5", to: "@6", "#),
        (13, r#"Transition: (to: "@7", "#),
    ];
    for (count, wanted) in [(2, "First"), (3, "Outer"), (4, "Any")] {
        let conditions = r#"conditions: [(parameter: "@81", test: Above, value: 5), (or: true, parameter: "@83")]"#;
        let transitions = ends.map(|(number, start)| (number, format!("{start}{conditions})")));
        let mut records = vec![
            (5, "State: (), Machine: ()"),
            (1, r#"parent: "@5", State: ()"#),
            (2, r#"parent: "@5", name: "First", State: ()"#),
            (3, r#"parent: "@5", State: ()"#),
            (6, r#"name: "Outer", State: ()"#),
            (7, r#"name: "Any", State: ()"#),
        ];
        records.extend(transitions[..count].iter().map(|(number, text)| (*number, text.as_str())));
        let mut animator = playing(&records);
        animator.set("go", true);
        assert_eq!(animator.explain(0.1).iter().filter(|it| it.outcome == Outcome::Outranked).count(), count - 1);
        animator.tick(0.1);
        assert_eq!(state(&animator), wanted);
    }
}

#[test]
fn an_exit_time_inside_a_tick_is_met_and_the_overshoot_carries_over() {
    let mut animator = playing(&[
        (1, r#"name: "Run", plays run"#),
        (2, r#"name: "Still", plays pose"#),
        (3, r#"name: "Walk", plays walk"#),
        (10, r#"Transition: (from: "@1", to: "@2", fade: 0, exit_time: Some(0.5))"#),
        (11, r#"Transition: (from: "@2", to: "@3", fade: 0, exit_time: Some(1))"#),
    ]);
    animator.tick(0.9);
    let taken: Vec<_> = animator.transitions().map(|taken| (taken.to, (taken.delay * 100.0).round())).collect();
    assert_eq!(taken, [("Still", 25.0), ("Walk", 25.0)]);
    assert!((arm(&animator).x - 0.65).abs() < 2e-3);
}

#[test]
fn a_nested_machine_starts_over_or_resumes_and_is_left_only_at_its_end() {
    for (resumes, wanted, place) in [(false, "Start", 0.1), (true, "End", 0.6)] {
        let machine = format!("State: (), Machine: (resumes: {resumes})");
        let mut animator = playing(&[
            (5, &machine),
            (1, r#"parent: "@5", name: "Start", plays walk, loops: false"#),
            (2, r#"parent: "@5", name: "End", plays walk, loops: false"#),
            (6, r#"name: "Out", plays up"#),
            (10, r#"parent: "@5", Transition: (from: "@1", to: "@2", fade: 0, exit_time: Some(1))"#),
            (11, r#"Transition: (from: "@5", to: "@6", fade: 0, exit_time: Some(0.5))"#),
            (12, r#"Transition: (from: "@6", to: "@5", fade: 0, conditions: [(parameter: "@83")])"#),
        ]);
        run(&mut animator, 1.4, 10.0);
        assert_eq!(state(&animator), "End");
        run(&mut animator, 0.3, 10.0);
        animator.set("go", true);
        animator.tick(0.1);
        assert!(state(&animator) == wanted && (arm(&animator).x - place).abs() < 1e-4, "{resumes}");
    }
}

#[test]
fn a_snapshot_taken_in_a_fade_and_a_trace_replay_identically() {
    let mut animator = playing(&THERE_AND_BACK);
    animator.set("on", true);
    run(&mut animator, 2.0, 60.0);
    let saved = ron::from_str(&ron::to_string(animator.snapshot()).unwrap()).unwrap();
    let mut twin = Animator::restored(animator.graph().clone(), &saved).unwrap();
    let mut trace = Trace::starting_at(&animator);
    let mut seen = Vec::new();
    for tick in 0..200 {
        assert!(animator.set("on", tick % 50 < 20) && twin.set("on", tick % 50 < 20));
        seen.push(animator.snapshot().clone());
        trace.tick(&mut animator, 0.013);
        twin.tick(0.013);
        assert_eq!(animator.joints(), twin.joints());
    }
    let mut replayed = Vec::new();
    let trace: Trace = ron::from_str(&trace.to_ron()).unwrap();
    assert!(trace.replay(animator.graph(), |animator, _| replayed.push(animator.snapshot().clone())));
    assert!(replayed == seen);
    assert!(Animator::restored(playing(&[UP]).graph().clone(), &saved).is_none());
}

#[test]
fn each_fault_of_logic_is_reported() {
    let text = fixtures::graph(&[
        UP,
        DOWN,
        (3, r#"name: "Island", plays nothing"#),
        (10, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@81", test: Above, value: 1)])"#),
        (
            11,
            r#"Transition: (from: "@1", to: "@1", conditions: [(parameter: "@81", test: Above, value: 2), (parameter: "@82")])"#,
        ),
        (12, r#"Transition: (from: "@2", to: "@1", conditions: [(parameter: "@81", test: Below, value: 1.5)])"#),
        (
            13,
            r#"Transition: (from: "@2", to: "@3", conditions: [(parameter: "@83"), (parameter: "@83", test: IsNotSet)])"#,
        ),
    ]);
    let found: Vec<_> =
        compiled_for(&model(&fixtures::walker()), &text).problems.iter().map(|it| it.message.clone()).collect();
    let wanted = [
        "Island: the clip \"nothing\" is missing",
        "Up → Up: Up → Down is tried first",
        "Down → Island: its conditions contradict",
        "Up → Down: it and Down → Up",
        "Island: no transition leads",
        "soon: nothing uses",
    ];
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| found.starts_with(wanted)),
        "{found:#?}"
    );
}

thread_local!(pub static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, place: *mut u8, layout: Layout) {
        unsafe { System.dealloc(place, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_tick_of_the_demos_hero_allocates_nothing() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/characters/hero.anim.ron").as_ref();
    let mut hero = Animator::new(Graph::load(file, &Sources::for_project(file)).unwrap().into());
    let before = ALLOCATIONS.get();
    let mut busy = 0;
    for tick in 0..2000 {
        let inputs = [
            ("forward", (tick as f32 * 0.01).sin() * 4.0),
            ("right", 1.0),
            ("jump", f32::from(tick % 53 == 0)),
            ("wave", f32::from(tick % 70 == 0)),
        ];
        for (name, value) in inputs {
            assert!(hero.set(name, value));
        }
        hero.tick(1.0 / 60.0);
        busy += hero.events().count() + hero.transitions().count();
    }
    assert_eq!(ALLOCATIONS.get(), before);
    assert!(busy > 100);
}

#[test]
fn an_event_straight_after_a_cut_is_not_taken_for_an_echo() {
    let mut animator = playing(&[
        (1, r#"name: "Walk", plays walk"#),
        (2, r#"name: "Side", plays side"#),
        (3, r#"Transition: (from: "@1", to: "@2", fade: 0, exit_time: Some(1))"#),
        (4, r#"Timeline: (clip: "@90#clip/walk", events: [(name: "hit", time: 0.9)])"#),
        (5, r#"Timeline: (clip: "@90#clip/side", events: [(name: "hit", time: 0.1)])"#),
    ]);
    let times: Vec<_> = run(&mut animator, 2.5, 60.0).0.iter().map(|time| (time * 10.0).round()).collect();
    assert_eq!(times, [9.0, 11.0, 21.0]);
}

#[test]
fn an_entry_that_a_merge_has_left_outside_its_machine_is_a_problem() {
    let animator = playing(&[
        (1, r#"name: "Outer", State: (), Machine: (entry: "@3")"#),
        (2, r#"parent: "@1", name: "Inside", plays walk"#),
        (3, r#"name: "Moved", plays walk"#),
    ]);
    assert_eq!(state(&animator), "Inside");
    let problems = &animator.graph().problems;
    assert!(problems.iter().any(|problem| problem.message.starts_with("Outer: its entry, Moved, is not inside it")));
}
