//! Times are typed as seconds or frames.

use engine_core::animation::components::Transition;

use crate::setup::*;

const RUN_TO_WALK: &[(u32, &str)] = &[
    (1, r#"name: "Run", plays run"#),
    (2, r#"name: "Walk", Place: (at: (300, 0)), plays walk"#),
    (10, r#"Transition: (from: "@1", to: "@2", exit_time: Some(1))"#),
];

#[test]
fn a_time_is_typed_in_seconds_or_in_frames_of_the_projects_rate() {
    let (sandbox, mut window) = with_walker(RUN_TO_WALK);
    select(&mut window, &[id(10)]);
    for (typed, seconds) in [("0.25", 0.25), ("0.5 s", 0.5), ("125ms", 0.125), ("9f", 0.3), ("+=1s-15f", 0.8)] {
        set(&mut window, "Fade", typed);
        assert_eq!(component::<Transition>(&mut window, id(10)).fade, seconds, "{typed}");
    }
    sandbox.write("project.ron", "(frame_rate: 24)");
    window.wait_until("the rate is read", |window| window.workspace().project.settings().frame_rate == 24.0);
    set(&mut window, "Fade", "6f");
    assert_eq!(component::<Transition>(&mut window, id(10)).fade, 0.25);
}

#[test]
fn the_exit_time_and_the_offset_are_shares_unless_they_are_typed_with_a_unit() {
    let (_sandbox, mut window) = with_walker(RUN_TO_WALK);
    select(&mut window, &[id(10)]);
    for (typed, share) in [("0.25", 0.25), ("0.25s", 0.5), ("12f", 0.8)] {
        set(&mut window, "Exit time", typed);
        assert_eq!(component::<Transition>(&mut window, id(10)).exit_time, Some(share), "{typed}");
    }
    set(&mut window, "Start offset", "250ms");
    assert_eq!(component::<Transition>(&mut window, id(10)).offset, 0.25);
}
