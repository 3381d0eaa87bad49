//! Blending: phase, events, root motion, layers and the nodes of a tree.

use engine_core::animation::{Animator, Graph, RootMotion};
use engine_core::assets::{Load, Sources};
use glam::{Vec3, vec3};

use crate::{arm, compiled_for, model, playing, run};

const GAITS: [(u32, &str); 4] = [
    (1, r#"State: (motion: "@2")"#),
    (2, r#"parent: "@1", Blendspace: (kind: Line, x: (parameter: "@81"))"#),
    (3, r#"parent: "@2", Sample: (), Clip: (clip: "@90#clip/walk")"#),
    (4, r#"parent: "@2", Sample: (at: (1, 0)), Clip: (clip: "@90#clip/run")"#),
];
const INTO_A_RUN: [(u32, &str); 3] = [
    (1, "plays walk"),
    (2, "plays run"),
    (10, r#"Transition: (from: "@1", to: "@2", fade: 0.75, synced: true, conditions: [(parameter: "@82")])"#),
];

fn progress(animator: &Animator, number: u32) -> f32 {
    animator.activity().iter().find(|(id, _)| id.to_string() == fixtures::id(number)).unwrap().1.progress
}

#[test]
fn gaits_of_unequal_length_stay_in_phase_at_any_weight_and_through_a_fade() {
    for weight in [0.0, 0.3, 0.5, 1.0] {
        let mut animator = playing(&GAITS);
        animator.set("speed", weight);
        run(&mut animator, 3.3, 30.0);
        let passes = 3.3 / (1.0 - 0.5 * weight);
        assert!([3, 4].iter().all(|sample| (progress(&animator, *sample) - passes % 1.0).abs() < 1e-4), "{weight}");
    }
    let mut animator = playing(&INTO_A_RUN);
    run(&mut animator, 0.4, 30.0);
    animator.set("on", true);
    for _ in 0..22 {
        animator.tick(1.0 / 30.0);
        assert!((progress(&animator, 41) - progress(&animator, 42)).abs() < 1e-5);
    }
}

#[test]
fn markers_line_up_gaits_that_start_on_other_feet_and_leave_a_lone_clip_at_its_own_pace() {
    let timelines = [
        (20, r#"Timeline: (clip: "@90#clip/walk", markers: [(name: "left", time: 0.1), (name: "right", time: 0.7)])"#),
        (21, r#"Timeline: (clip: "@90#clip/run", markers: [(name: "right", time: 0.05), (name: "left", time: 0.3)])"#),
    ];
    let mut animator = playing(&[&GAITS[..], &timelines].concat());
    for (seconds, walk, run) in [(0.1, 0.1, 0.6), (0.6, 0.7, 0.1), (0.4, 0.1, 0.6)] {
        animator.tick(seconds);
        assert!((progress(&animator, 3) - walk).abs() < 1e-5);
        assert!((progress(&animator, 4) - run).abs() < 1e-5);
    }
}

#[test]
fn events_on_the_first_and_last_frames_fire_once_a_pass_at_any_time_step() {
    for (time, loops, wanted) in [
        (0, true, vec![0.0, 1.0, 2.0, 3.0]),
        (1, true, vec![1.0, 2.0, 3.0]),
        (0, false, vec![0.0]),
        (1, false, vec![1.0]),
    ] {
        let state = format!("plays walk, loops: {loops}");
        let timeline = format!(r#"Timeline: (clip: "@90#clip/walk", events: [(name: "e", time: {time})])"#);
        for rate in [1.0 / 3.5, 2.0, 30.0, 144.0, 1000.0] {
            let (events, _) = run(&mut playing(&[(1, &state), (20, &timeline)]), 3.5, rate);
            assert_eq!(
                events.iter().map(|time| (time * 1e3).round() / 1e3).collect::<Vec<_>>(),
                wanted,
                "{time} {loops} {rate}"
            );
        }
    }
}

#[test]
fn two_timelines_of_one_clip_both_play_and_an_event_in_both_fires_once() {
    let records = [
        (1, "plays walk"),
        (20, r#"Timeline: (clip: "@90#clip/walk", events: [(name: "left", time: 0.25)])"#),
        (21, r#"Timeline: (clip: "@90#clip/walk", events: [(name: "left", time: 0.25), (name: "right", time: 0.5)])"#),
    ];
    let (times, _) = run(&mut playing(&records), 0.75, 4.0);
    assert_eq!(times, [0.25, 0.5]);
}

#[test]
fn blending_never_doubles_a_footstep() {
    let steps = [
        (20, r#"Timeline: (clip: "@90#clip/walk", events: [(name: "step", time: 0.4)])"#),
        (21, r#"Timeline: (clip: "@90#clip/run", events: [(name: "step", time: 0.25)])"#),
    ];
    for (records, parameter) in [(&GAITS[..], "speed"), (&INTO_A_RUN[..], "on")] {
        for switch in 0..60 {
            let mut animator = playing(&[records, &steps].concat());
            let (mut times, _) = run(&mut animator, switch as f32 / 60.0, 60.0);
            animator.set(parameter, 0.6);
            times.extend(run(&mut animator, 2.0, 60.0).0.iter().map(|time| time + switch as f32 / 60.0));
            assert!(
                times.len() >= 2 && times.windows(2).all(|pair| pair[1] - pair[0] > 0.4),
                "{parameter} at {switch}: {times:?}"
            );
        }
    }
}

#[test]
fn root_motion_is_the_same_at_any_rate_and_a_fade_adds_no_drift() {
    let totals = [30.0, 60.0, 144.0].map(|rate| {
        let mut animator = playing(&INTO_A_RUN);
        let (_, before) = run(&mut animator, 1.5, rate);
        animator.set("on", true);
        let total = before + run(&mut animator, 2.5, rate).1;
        assert!(before.abs_diff_eq(Vec3::Z * 1.5, 1e-4));
        assert_eq!(total.x, 0.0);
        assert!(animator.joints()[0].translation.length() < 1e-5);
        total.z
    });
    assert!(totals.iter().all(|total| (total - totals[2]).abs() < 2e-3 && (9.0..11.5).contains(total)), "{totals:?}");
}

#[test]
fn a_turning_clip_walks_a_square() {
    let half = 0.5_f32.sqrt();
    let turning = fixtures::rigged(&[(
        "turn",
        &[
            (0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]),
            (0, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, half, 0.0, half]),
        ],
    )]);
    let text = fixtures::graph(&[(1, "plays turn")]).replace("root_joint:", "root_turns: true, root_joint:");
    let mut animator = Animator::new(compiled_for(&model(&turning), &text));
    let mut travel = RootMotion::default();
    for corner in [vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), Vec3::ZERO] {
        for _ in 0..7 {
            animator.tick(1.0 / 7.0);
            travel = travel.then(animator.root_motion());
        }
        assert!(travel.translation.abs_diff_eq(corner, 1e-3));
        assert!(animator.joints()[0].abs_diff_eq(glam::Affine3A::IDENTITY, 1e-4));
    }
}

#[test]
fn a_masked_layer_overrides_only_its_joints_and_an_additive_one_adds() {
    let masked = playing(&[
        (1, "plays down"),
        (20, r#"Layer: (mask: [(joint: "hand", weight: 1)]), Machine: ()"#),
        (2, r#"parent: "@20", plays up"#),
    ]);
    assert_eq!((arm(&masked), masked.joints()[2].translation.into()), (Vec3::NEG_Y, vec3(0.0, -1.0, 2.0)));
    let mut added = playing(&[
        (1, "plays down"),
        (20, "Layer: (additive: true, weight: 0.5), Machine: ()"),
        (2, r#"parent: "@20", plays walk"#),
    ]);
    added.tick(0.5);
    assert!(arm(&added).abs_diff_eq(vec3(0.25, -1.0, 0.0), 1e-5));
    assert_eq!(added.root_motion().translation, Vec3::ZERO);
}

#[test]
fn tree_nodes_blend_add_mask_and_change_speed() {
    for (node, wanted) in [
        (r#"Blend: (base: "@3", other: "@4", parameter: "@81")"#, vec3(0.125, -0.75, 0.0)),
        (r#"Additive: (base: "@3", other: "@4")"#, vec3(0.5, -1.0, 0.0)),
        (
            r#"MaskedBlend: (base: "@3", other: "@4", mask: [(joint: "root", weight: 1), (joint: "arm", weight: 0.5)])"#,
            vec3(0.25, -0.5, 0.0),
        ),
        (r#"Speed: (base: "@4", speed: 2, parameter: "@81")"#, vec3(0.25, 0.0, 0.0)),
    ] {
        let node = format!(r#"parent: "@1", {node}"#);
        let mut animator = playing(&[
            (1, r#"State: (motion: "@2")"#),
            (2, &node),
            (3, r#"parent: "@1", Clip: (clip: "@90#clip/down")"#),
            (4, r#"parent: "@1", Clip: (clip: "@90#clip/walk")"#),
        ]);
        animator.set("speed", 0.25);
        animator.tick(0.5);
        assert!(arm(&animator).abs_diff_eq(wanted, 1e-5), "{node}: {}", arm(&animator));
    }
}

#[test]
fn step_cubic_and_wide_turning_keys_play_as_the_clip_says() {
    let tracks: [fixtures::Track; 3] = [
        (0, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.99, 0.141]),
        (1, "translation", "STEP", &[0.0, 0.333, 1.0], &[1.0, 0.0, 0.0, 2.0, 0.0, 0.0, 3.0, 0.0, 0.0]),
        (
            2,
            "translation",
            "CUBICSPLINE",
            &[0.0, 1.0],
            &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, -1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0],
        ),
    ];
    let model = model(&fixtures::rigged(&[("odd", &tracks)]));
    let mut animator = Animator::new(compiled_for(&model, &fixtures::graph(&[(1, "plays odd")])));
    for tick in 1..97 {
        animator.tick(0.01);
        let mut pose = model.rest_pose();
        model.clips[0].apply(tick as f32 * 0.01, &mut pose);
        assert!(animator.joints()[2].abs_diff_eq(model.model_from_nodes(&pose)[2], 3e-3), "{tick}");
    }
}

#[test]
fn a_cut_clip_from_another_file_plays_by_joint_names() {
    let folder = tempfile::tempdir().unwrap();
    fixtures::write(folder.path(), "project.ron", "()");
    fixtures::write_asset(folder.path(), "body.gltf", 90, "Model", fixtures::rigged(&[]).to_string());
    let mut other = fixtures::walker();
    other["nodes"][0]["name"] = "rig:unknown".into();
    other["nodes"][1]["name"] = "rig:hand".into();
    fixtures::write(folder.path(), "moves.gltf", other.to_string());
    let settings = r#"settings: Some((cuts: [(clip: "walk", name: "middle", start: 0.25, end: 0.75)]))"#;
    fixtures::write(
        folder.path(),
        "moves.gltf.handle",
        format!("(id: {:?}, path: \"moves.gltf\", kind: Model, {settings})", fixtures::id(93)),
    );
    let file = fixtures::write(
        folder.path(),
        "a.anim.ron",
        fixtures::graph(&[(1, "plays middle")]).replace("90#clip", "93#clip"),
    );
    let mut animator = Animator::new(Graph::load(&file, &Sources::for_project(&file)).unwrap().into());
    animator.tick(0.6);
    assert_eq!(arm(&animator), Vec3::ZERO);
    assert!((animator.joints()[2].translation.x - 0.35).abs() < 1e-5);
}

#[test]
fn a_roll_keeps_its_course() {
    // A little off its axis, as a captured one is.
    let axis = Vec3::new(1.0, 0.03, 0.0).normalize();
    let times: Vec<_> = (0..=16).map(|key| key as f32 / 16.0).collect();
    let turn = |time: &f32| glam::Quat::from_axis_angle(axis, time * std::f32::consts::TAU).to_array();
    let rotations: Vec<_> = times.iter().flat_map(turn).collect();
    let forward = (0, "translation", "LINEAR", &[0.0, 1.0][..], &[0.0, 0.0, 0.0, 0.0, 0.0, 2.0][..]);
    let rolling = fixtures::rigged(&[("roll", &[(0, "rotation", "LINEAR", &times, &rotations), forward])]);
    let text = fixtures::graph(&[(1, "plays roll")]).replace("root_joint:", "root_turns: true, root_joint:");
    let mut animator = Animator::new(compiled_for(&model(&rolling), &text));
    let mut moved = RootMotion::default();
    for _ in 0..120 {
        animator.tick(1.0 / 60.0);
        moved = moved.then(animator.root_motion());
    }
    assert!(moved.turn.abs() < 0.02 && moved.translation.abs_diff_eq(Vec3::Z * 4.0, 0.05), "{moved:?}");
}
