//! Modifiers in states, snapshots, traces and edited graphs.

use engine_core::animation::{Snapshot, Trace};
use glam::Quat;

use super::*;

/// Two states with modifiers in their trees, which `go` swaps, and more on the whole character.
const BUSY: [(u32, &str); 11] = [
    (1, r#"name: "First", parent: "@91", State: (motion: "@12")"#),
    (12, r#"parent: "@1", Springs: (base: "@13", roots: ["Tail1"], gravity: 9.8)"#),
    (13, r#"parent: "@1", GroundFeet: (base: "@41")"#),
    (2, r#"name: "Second", parent: "@91", State: (motion: "@14")"#),
    (14, r#"parent: "@2", LookAt: (base: "@42", target: (parameter: "@83"), parameter: "@84")"#),
    (42, r#"parent: "@2", Clip: (clip: "@90#clip/lift")"#),
    (3, r#"parent: "@91", Transition: (from: "@1", to: "@2", conditions: [(parameter: "@85")])"#),
    (4, r#"parent: "@91", Transition: (from: "@2", to: "@1", conditions: [(parameter: "@85")])"#),
    (15, r#"order: "M", TwoBoneIk: (target: (parameter: "@81"), parameter: "@84")"#),
    (16, r#"order: "N", Springs: (roots: ["Hair1"], colliders: [(joint: "Head")], parameter: "@84")"#),
    (17, r#"order: "O", LookAt: (target: (parameter: "@81"), weight: 0.5)"#),
];

/// Gives the inputs of one tick, and returns its length.
fn drive(animator: &mut Animator, tick: u64) -> f32 {
    let mut random = fastrand::Rng::with_seed(tick);
    let position = Vec3::Z * (tick % 150) as f32 * 0.02;
    let turn = Quat::from_rotation_y(tick as f32 * 0.01);
    animator.set_place(Affine3A::from_rotation_translation(turn, position.with_y(stairs(position).0)));
    find_ground(animator, stairs);
    match random.u8(..30) {
        0 | 1 => animator.set("go", 1.0),
        2 => animator.set("weight", random.u8(..2)),
        3 => animator.set_vector("target", Vec3::Y + any_direction(&mut random)),
        4 => animator.set_vector("spot", any_direction(&mut random) * 5.0),
        _ => true,
    };
    [STEP, STEP, 0.005, 0.04, 0.0][random.usize(..5)]
}

fn play(animator: &mut Animator, ticks: std::ops::Range<u64>) {
    for tick in ticks {
        let seconds = drive(animator, tick);
        animator.tick(seconds);
    }
}

#[test]
fn a_snapshot_gives_the_same_pose_and_the_same_future_to_the_bit() {
    let graph = graph_of(&puppets()[2], "sway", &BUSY);
    let mut animator = Animator::new(graph.clone());
    for tick in (0..400).step_by(5) {
        let saved: Snapshot = ron::from_str(&ron::to_string(animator.snapshot()).unwrap()).unwrap();
        let mut restored = Animator::restored(graph.clone(), &saved).unwrap();
        assert_eq!(restored.joints(), animator.joints(), "{tick}");
        play(&mut animator, tick..tick + 5);
        play(&mut restored, tick..tick + 5);
        assert_eq!(restored.joints(), animator.joints(), "{tick}");
        assert_eq!(restored.snapshot(), animator.snapshot(), "{tick}");
    }
    assert!(Animator::restored(graph_of(&graph.model, "sway", &BUSY[..10]), animator.snapshot()).is_none());
}

#[test]
fn a_trace_replays_the_targets_the_place_and_the_ground() {
    let graph = graph_of(&puppet(), "sway", &BUSY);
    let mut animator = Animator::new(graph.clone());
    play(&mut animator, 0..20);
    let mut trace = Trace::starting_at(&animator);
    let mut poses = Vec::new();
    for tick in 20..300 {
        poses.push(animator.joints().to_vec());
        let seconds = drive(&mut animator, tick);
        trace.tick(&mut animator, seconds);
    }
    let trace: Trace = ron::from_str(&trace.to_ron()).unwrap();
    let mut replayed = Vec::new();
    assert!(trace.replay(&graph, |animator, _| replayed.push(animator.joints().to_vec())));
    assert!(replayed == poses);

    let mut last = None;
    assert!(!trace.replay(&graph_of(&graph.model, "sway", &BUSY[..10]), |animator, _| last = Some(animator.clone())));
    let last = last.unwrap();
    assert_eq!((last.place(), last.vector(0)), (animator.place(), animator.vector(0)));
}

#[test]
fn a_snapshot_from_before_modifiers_still_fits_its_graph() {
    let mut animator = crate::playing(&[(1, "plays walk")]);
    animator.tick(0.3);
    let mut saved = serde_json::to_value(animator.snapshot()).unwrap();
    saved.as_object_mut().unwrap().remove("modifying").unwrap();
    let restored = Animator::restored(animator.graph().clone(), &serde_json::from_value(saved).unwrap()).unwrap();
    assert_eq!(restored.snapshot(), animator.snapshot());
}

#[test]
fn a_state_fades_out_still_swinging_and_is_entered_again_afresh() {
    let mut animator = Animator::new(graph_of(&puppet(), "stand", &BUSY[..8]));
    let mut fresh = animator.clone();
    tick_for(&mut animator, 200);
    let sag = 1.0 - at(&animator, "Tail2").y;
    animator.set("go", 1.0);
    tick_for(&mut animator, 6);
    assert!(sag > 0.02 && (1.0 - at(&animator, "Tail2").y - sag / 2.0).abs() < 2e-4);

    animator.set_place(Affine3A::from_translation(Vec3::X * 0.8));
    tick_for(&mut animator, 30);
    animator.set("go", 1.0);
    tick_for(&mut animator, 13);
    tick_for(&mut fresh, 13);
    assert_near(at(&animator, "TailA"), at(&fresh, "TailA"), 1e-5);
}

#[test]
fn a_state_that_fades_into_itself_keeps_its_springs_as_they_were() {
    let again = r#"parent: "@91", Transition: (to: "@1", restarts: true, conditions: [(parameter: "@85")])"#;
    let mut animator = Animator::new(graph_of(&puppet(), "stand", &[BUSY[0], BUSY[1], BUSY[2], (3, again)]));
    tick_for(&mut animator, 3);
    let mut undisturbed = animator.clone();
    animator.set("go", 1.0);
    for _ in 0..20 {
        animator.tick(STEP);
        undisturbed.tick(STEP);
        assert_near(at(&animator, "TailA"), at(&undisturbed, "TailA"), 1e-5);
    }
}

#[test]
fn a_modifier_with_no_input_changes_the_layers_before_it() {
    let records = [
        (93, r#"name: "Arm", order: "G", Layer: (), Machine: ()"#),
        (2, r#"name: "Reach", parent: "@93", State: (motion: "@12")"#),
        (12, r#"parent: "@2", TwoBoneIk: (target: (offset: (-0.2, 1.3, 0.3)))"#),
    ];
    let animator = Animator::new(graph_of(&puppet(), "lift", &records));
    assert_near(at(&animator, "RightHand"), vec3(-0.2, 1.3, 0.3), 1e-4);
    assert!(at(&animator, "LeftFoot").y > 0.25);
}

#[test]
fn an_edit_keeps_the_inputs_and_the_swing() {
    let model = puppet();
    let records = |damping: &str| {
        let springs = format!("order: \"N\", Springs: (gravity: 9.8, damping: {damping})");
        graph_of(&model, "stand", &[(10, &springs), (11, "order: \"M\", GroundFeet: ()"), BUSY[8]])
    };
    let mut animator = Animator::new(records("0.5"));
    animator.set_vector("target", vec3(-0.2, 1.2, 0.3));
    animator.set_place(Affine3A::from_rotation_y(1.0));
    find_ground(&mut animator, slope(20.0));
    tick_for(&mut animator, 5);
    let before = animator.clone();
    animator.switch_graph(records("0.6"));
    assert_eq!(animator.joints(), before.joints());
    animator.tick(STEP);
    assert_near(at(&animator, "LeftFoot"), at(&before, "LeftFoot"), 1e-5);
    assert!(at(&animator, "Tail2").y < at(&before, "Tail2").y);
}

#[test]
fn a_damaged_snapshot_is_refused_or_played_without_a_panic() {
    let graph = graph_of(&puppet(), "sway", &BUSY);
    let mut animator = Animator::new(graph.clone());
    play(&mut animator, 0..30);
    let text = ron::to_string(animator.snapshot()).unwrap();
    let start = text.find("modifying").unwrap();
    let commas: Vec<_> = text.match_indices(',').map(|(place, _)| place).filter(|place| *place > start).collect();
    let mut random = fastrand::Rng::with_seed(5);
    let mut played = 0;
    for _ in 0..150 {
        let place = random.usize(..commas.len() - 1);
        let number = ["NaN", "inf", "-1e38", "0"][random.usize(..4)];
        let damaged = format!("{},{number}{}", &text[..commas[place]], &text[commas[place + 1]..]);
        if let Some(mut animator) = ron::from_str(&damaged).ok().and_then(|it| Animator::restored(graph.clone(), &it)) {
            play(&mut animator, 30..33);
            played += 1;
        }
    }
    assert!(played > 10);
}
