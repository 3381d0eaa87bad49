//! Large graphs: what they cost, and their limits.

use std::sync::Arc;

use engine_core::animation::components::{Blendspace, SpaceKind};
use engine_core::animation::{Animator, Graph, Space};
use engine_core::work;
use fixtures::id;
use glam::Vec2;

use crate::{compiled_for, model, state};

/// The fixture's graph, with more records. Their numbers start at 100.
fn graph_with(records: impl IntoIterator<Item = (u32, String)>) -> Arc<Graph> {
    let records: String =
        records.into_iter().map(|(number, fields)| format!("\"{}\": ({fields}),\n", id(number))).collect();
    compiled_for(
        &model(&fixtures::walker()),
        &fixtures::graph(&[]).replace("records: {", &format!("records: {{{records}")),
    )
}

fn walk() -> String {
    format!("Clip: (clip: \"{}#clip/walk\")", id(90))
}

/// Each state leads to the next, and is reached from any state when `speed` is its number.
fn ring_of(states: u32) -> Arc<Graph> {
    let layer = format!("parent: \"{}\"", id(91));
    graph_with((0..states).flat_map(|number| {
        let own = 100 + number * 4;
        let [state, clip, next] = [own, own + 1, 100 + (number + 1) % states * 4].map(id);
        let when = format!("conditions: [(parameter: \"{}\", test: Equal, value: {number})]", id(81));
        [
            (own, format!("name: \"S{number}\", {layer}, State: (motion: \"{clip}\")")),
            (own + 1, format!("parent: \"{state}\", {}", walk())),
            (own + 2, format!("{layer}, Transition: (from: \"{state}\", to: \"{next}\", exit_time: 1)")),
            (own + 3, format!("{layer}, Transition: (to: \"{state}\", {when})")),
        ]
    }))
}

fn errors(graph: &Graph) -> Vec<&str> {
    let errors = graph.problems.iter().filter(|problem| problem.severity == engine_core::Severity::Error);
    errors.map(|problem| problem.message.as_str()).collect()
}

#[test]
fn ten_times_the_states_and_transitions_cost_ten_times_the_work() {
    let cost = |states: u32| {
        let before = work::done();
        let graph = ring_of(states);
        assert_eq!(errors(&graph), [""; 0]);
        let mut animator = Animator::new(graph);
        animator.set("speed", states - 1);
        animator.tick(0.1);
        assert_eq!(state(&animator), format!("S{}", states - 1));
        work::done() - before
    };
    assert!(cost(12_000) <= cost(1200) * 11);
}

fn spiral(samples: usize) -> Vec<Vec2> {
    let moving = (1..samples).map(|number| Vec2::from_angle(number as f32 * 2.4) * (1 + number % 3) as f32);
    moving.chain([Vec2::ZERO]).collect()
}

#[test]
fn polar_samples_cost_their_number_times_its_logarithm() {
    let cost = |samples: usize| {
        let space = Space::new(&Blendspace { kind: SpaceKind::Polar, ..Blendspace::default() }, &spiral(samples));
        let before = work::done();
        for step in 0..50 {
            let mut total = 0.0;
            space.weigh(Vec2::from_angle(step as f32) * step as f32 * 0.07, |_, weight| total += weight);
            assert!((total - 1.0).abs() < 1e-4);
        }
        work::done() - before
    };
    let [few, many] = [100, 1000].map(cost);
    // For each of 50 points, two passes over the samples. Trying all pairs would take over 20 times this at 1,000.
    let allowed = |samples: usize| 50 * 2 * samples * 2 * samples.ilog2() as usize;
    assert!(few <= allowed(100) && many <= allowed(1000), "{few} {many}");
}

#[test]
fn samples_and_layers_beyond_their_limits_are_errors() {
    let space = |samples: u32| {
        let head = [
            (100, format!("name: \"S\", parent: \"{}\", State: (motion: \"{}\")", id(91), id(101))),
            (101, format!("parent: \"{}\", Blendspace: ()", id(100))),
        ];
        let sample = |at: u32| (200 + at, format!("parent: \"{}\", {}, Sample: (at: ({at}, 0))", id(101), walk()));
        graph_with(head.into_iter().chain((0..samples).map(sample)))
    };
    assert_eq!(errors(&space(1024)), [""; 0]);
    assert_eq!(errors(&space(1025)), ["S: its blendspace has 1025 samples, over the limit of 1024"]);

    let layers =
        |count: u32| graph_with((1..count).map(|at| (100 + at, r#"name: "L", order: "B", Layer: ()"#.to_owned())));
    assert_eq!(errors(&layers(1000)), [""; 0]);
    assert_eq!(errors(&layers(1001)), ["L: it and those after it pass the limit of 1000 layers"]);
}

#[test]
fn a_transition_with_thousands_of_conditions_still_fires() {
    let condition = |value| format!("(parameter: \"{}\", test: Above, value: {value}),", id(81));
    let conditions: String = (0..5000).map(condition).collect();
    let layer = format!("parent: \"{}\"", id(91));
    let mut animator = Animator::new(graph_with([
        (100, format!("name: \"A\", {layer}, State: ()")),
        (101, format!("name: \"B\", {layer}, State: ()")),
        (102, format!("{layer}, Transition: (to: \"{}\", conditions: [{conditions}])", id(101))),
    ]));
    for (speed, wanted) in [(4999, "A"), (5000, "B")] {
        animator.set("speed", speed);
        animator.tick(0.1);
        assert_eq!(state(&animator), wanted);
    }
}
