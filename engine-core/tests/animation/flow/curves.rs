use engine_core::animation::BakedCurve;
use engine_core::animation::components::{CurveKey, Interpolation};

use super::{assert_near, problems};
use crate::playing;

fn curve(interpolation: Interpolation, keys: &[(f32, f32)]) -> BakedCurve {
    BakedCurve::new(&keys.iter().map(|&(time, value)| CurveKey { time, value, interpolation }).collect::<Vec<_>>())
}

fn constant(clip: &str, name: &str, value: f32) -> String {
    format!(r#"Timeline: (clip: "@90#clip/{clip}", curves: [(name: "{name}", keys: [(value: {value})])])"#)
}

#[test]
fn each_interpolation_has_its_values_whatever_the_order_of_the_keys() {
    let keys = [(0.6, 3.0), (0.2, 1.0)];
    let at = |interpolation| [0.0, 0.3, 0.6, 9.0].map(|time| curve(interpolation, &keys).value_at(time));
    for (interpolation, between) in
        [(Interpolation::Step, 1.0), (Interpolation::Linear, 1.5), (Interpolation::Smooth, 1.3125)]
    {
        for (actual, expected) in at(interpolation).into_iter().zip([1.0, between, 3.0, 3.0]) {
            assert_near(actual, expected);
        }
    }
}

#[test]
fn a_smooth_curve_has_no_corners_and_never_overshoots() {
    let keys = [(0.0, 0.0), (0.1, 0.9), (0.7, 1.0), (0.8, 1.0), (0.9, 0.2), (1.5, 0.0)];
    let smooth = curve(Interpolation::Smooth, &keys);
    for pair in keys.windows(2) {
        let [(start, from), (end, to)] = [pair[0], pair[1]];
        for step in 0..=50 {
            let value = smooth.value_at(start + (end - start) * step as f32 / 50.0);
            assert!(value >= f32::min(from, to) - 1e-6 && value <= f32::max(from, to) + 1e-6, "{value} after {start}");
        }
        let before = (smooth.value_at(end) - smooth.value_at(end - 1e-4)) / 1e-4;
        let after = (smooth.value_at(end + 1e-4) - smooth.value_at(end)) / 1e-4;
        assert!((before - after).abs() < 0.05, "{before} and {after} at {end}");
    }
}

#[test]
fn a_curve_follows_its_loop_and_is_blended_through_a_tree() {
    let mut animator = playing(&[
        (1, r#"State: (motion: "@2")"#),
        (2, r#"parent: "@1", Blend: (base: "@3", other: "@4", parameter: "@81")"#),
        (3, r#"parent: "@1", Clip: (clip: "@90#clip/walk")"#),
        (4, r#"parent: "@1", Clip: (clip: "@90#clip/side")"#),
        (
            5,
            r#"Timeline: (clip: "@90#clip/walk", curves: [(name: "c", keys: [(interpolation: Linear), (time: 1, value: 8)])])"#,
        ),
    ]);
    animator.tick(1.25);
    assert_near(animator.curve("c").unwrap(), 2.0);
    animator.set("speed", 0.25);
    animator.tick(0.25);
    assert_near(animator.curve_by_number(0).unwrap(), 3.0);
    assert_eq!((animator.curve("other"), animator.curve_by_number(1)), (None, None));
}

#[test]
fn a_curve_does_not_jump_in_a_fade_that_is_interrupted() {
    for inertial in [false, true] {
        let away = format!(
            r#"Transition: (from: "@2", to: "@3", fade: 1, inertial: {inertial}, conditions: [(parameter: "@83")])"#
        );
        let mut animator = playing(&[
            (1, "plays walk"),
            (2, "plays side"),
            (3, "plays up"),
            (4, r#"Transition: (from: "@1", to: "@2", fade: 1, curve: Linear)"#),
            (5, &away),
            (6, &constant("walk", "c", 4.0)),
            (7, &constant("up", "c", 1.0)),
        ]);
        animator.tick(0.25);
        assert_near(animator.curve("c").unwrap(), 3.0);
        animator.set("go", 1);
        animator.tick(0.001);
        assert_near(animator.curve("c").unwrap(), 3.0);
        animator.tick(1.0);
        assert_near(animator.curve("c").unwrap(), 1.0);
    }
}

#[test]
fn a_layer_overrides_adds_or_leaves_alone() {
    let read = |layer: &str, state: &str| {
        let animator = playing(&[
            (1, "plays walk"),
            (2, &format!("Layer: (weight: 0.5, {layer}), Machine: ()")),
            (3, &format!(r#"parent: "@2", {state}"#)),
            (4, &constant("walk", "c", 4.0)),
            (5, &constant("up", "c", 2.0)),
        ]);
        animator.curve("c").unwrap()
    };
    let masked = r#"mask: [(joint: "arm", weight: 1)]"#;
    assert_eq!([read("", "plays up"), read("", "plays down"), read("", "State: ()")], [3.0, 2.0, 4.0]);
    assert_eq!([read(masked, "plays up"), read(masked, "plays down")], [3.0, 4.0]);
    assert_eq!([read("additive: true", "plays up"), read("additive: true", "State: ()")], [5.0, 4.0]);
}

#[test]
fn mistakes_in_a_timeline_are_problems() {
    let numbers = ["1"; 17].join(", ");
    let timeline = format!(
        r#"Timeline: (clip: "@90#clip/walk",
            events: [(name: "long", duration: 3), (name: "full", numbers: [{numbers}])],
            curves: [(name: "c", keys: [(time: 2)]), (name: "c"), ()])"#
    );
    let found = problems(&[(1, "plays walk"), (2, &timeline)]).join("\n");
    for words in
        ["two curves are named \"c\"", "has no name", "cut to the clip's 1 s", "limit of 16", "past the clip's end"]
    {
        assert!(found.contains(words), "{words} in {found}");
    }
    assert!(found.lines().all(|line| line.starts_with("The timeline of walk: ")), "{found}");
}
