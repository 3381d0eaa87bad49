//! Curves, events that last and random picks, from C.

use std::path::Path;
use std::sync::Arc;

use engine_core::animation::{Animator, Graph};
use engine_core::assets::{Load, Sources};

use crate::program::Program;

const TIMELINE: &str = r#"Timeline: (
    clip: "@90#clip/walk",
    events: [(name: "hit", time: 0.2, duration: 0.4, text: "blade", numbers: [12, 0.5])],
    curves: [(name: "reach", keys: [(interpolation: Linear), (time: 1, value: 8)])],
)"#;

fn write_project(root: &Path) {
    let graph = fixtures::graph(&[
        (1, r#"name: "Walk", plays walk"#),
        (2, r#"name: "Any way", State: (motion: "@10")"#),
        (3, r#"Transition: (from: "@1", to: "@2", inertial: true, conditions: [(parameter: "@83")])"#),
        (4, TIMELINE),
        (10, r#"parent: "@2", RandomPicker: ()"#),
        (11, r#"parent: "@10", PickerClip: (), Clip: (clip: "@90#clip/side")"#),
        (12, r#"parent: "@10", PickerClip: (), Clip: (clip: "@90#clip/run")"#),
    ]);
    fixtures::write(root, "project.ron", "(kind: Project, version: 1)");
    fixtures::write_asset(root, "walker.gltf", 90, "Model", fixtures::walker().to_string());
    fixtures::write_asset(root, "walker.anim.ron", 70, "Graph", graph);
}

/// The letter that `timelines.c` prints for a seed.
fn way_taken(graph: &Arc<Graph>, seed: u64) -> char {
    let mut animator = Animator::seeded(graph.clone(), seed);
    animator.set("go", 1);
    animator.tick(0.3);
    animator.tick(1.0 / 60.0);
    if animator.root_motion().translation.x > 0.0 { 'x' } else { 'z' }
}

#[test]
fn curves_spans_and_seeds_reach_c_from_a_project_and_from_its_build() {
    let folder = tempfile::tempdir().unwrap();
    let [project, built] = ["project", "built"].map(|name| folder.path().join(name));
    write_project(&project);
    authoring::build::build(&project, &built).unwrap();
    let file = project.join("walker.anim.ron");
    let graph = Arc::new(Graph::load(&file, &Sources::for_project(&file)).unwrap());
    let expected: String = (0..16).map(|seed| way_taken(&graph, seed)).collect();
    assert!(expected.contains('x') && expected.contains('z'));
    let program = Program::named("timelines.c");
    assert_eq!(program.run([&project]), expected);
    assert_eq!(program.run([&built]), expected);
}
