//! Timelines, pickers, aim offsets and inertialised transitions, and what an editor asks of an animator.

mod aiming;
mod curves;
mod in_game;
mod inertia;
mod inspecting;
mod pickers;
mod rewinding;
mod spans;

use engine_core::animation::Animator;

const TICK: f32 = 1.0 / 60.0;

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-4, "{actual} is not {expected}");
}

/// Ticks `rate` times a second. Returns each event and end, as "0.25 step begin".
fn heard(animator: &mut Animator, seconds: f32, rate: f32) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..(seconds * rate).round() as u32 {
        let start = animator.time() as f32;
        animator.tick(1.0 / rate);
        for event in animator.events_and_ends() {
            lines.push(format!("{:.2} {} {}", start + event.delay, event.name, event.phase.name()));
        }
    }
    lines
}

/// The messages of the graph's problems, but those of the fixture's unused parameters.
fn problems(records: &[(u32, &str)]) -> Vec<String> {
    let graph = crate::compiled_for(&crate::model(&fixtures::walker()), &fixtures::graph(records));
    let messages = graph.problems.iter().map(|problem| problem.message.to_string());
    messages.filter(|message| !message.contains("nothing uses this parameter")).collect()
}
