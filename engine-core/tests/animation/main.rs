//! Plays small graphs on the fixtures' rigs. In their records, `@N` is the id numbered N.

mod blending;
mod clip_files;
mod flow;
mod in_level;
mod machines;
mod modifiers;
mod reuse;
mod sizes;
mod spaces;
mod vectors;

use std::sync::Arc;

use engine_core::animation::{self, Animator, Graph};
use engine_core::document::Document;
use engine_core::model::Model;
use glam::Vec3;

fn model(gltf: &fixtures::Value) -> Arc<Model> {
    let folder = tempfile::tempdir().unwrap();
    Arc::new(Model::load_untextured(&fixtures::write(folder.path(), "model.gltf", gltf.to_string())).unwrap())
}

fn compiled_for(model: &Arc<Model>, text: &str) -> Arc<Graph> {
    let loaded = Document::parse(text.as_bytes(), "test".as_ref(), &animation::format()).unwrap();
    assert_eq!(loaded.problems, []);
    Arc::new(Graph::compile(&loaded.document, "test".as_ref(), &mut |_| Some(Ok(model.clone())), None))
}

/// An animator for the fixtures' walker, whose graph has these records and no errors.
fn playing(records: &[(u32, &str)]) -> Animator {
    let graph = compiled_for(&model(&fixtures::walker()), &fixtures::graph(records));
    assert!(
        graph.problems.iter().all(|problem| problem.severity == engine_core::Severity::Warning),
        "{:?}",
        graph.problems
    );
    Animator::new(graph)
}

/// Where the arm joint is.
fn arm(animator: &Animator) -> Vec3 {
    animator.joints()[1].translation.into()
}

/// The state of each layer, with spaces between.
fn state(animator: &Animator) -> String {
    animator.states().collect::<Vec<_>>().join(" ")
}

/// Ticks `rate` times a second. Returns the times of the events, and the distance covered.
fn run(animator: &mut Animator, seconds: f32, rate: f32) -> (Vec<f32>, Vec3) {
    let mut events = Vec::new();
    let mut travel = Vec3::ZERO;
    for tick in 0..(seconds * rate).round() as u32 {
        animator.tick(1.0 / rate);
        events.extend(animator.events().map(|event| tick as f32 / rate + event.delay));
        travel += animator.root_motion().translation;
    }
    (events, travel)
}
