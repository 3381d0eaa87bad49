//! IK, feet, look-at and springs, on the fixtures' puppet.

mod feet;
mod gaze;
mod in_game;
mod limbs;
mod problems;
mod rewinding;
mod springs;

use std::sync::Arc;

use engine_core::Severity;
use engine_core::animation::{Animator, Graph, GroundHit};
use engine_core::model::Model;
use glam::{Affine3A, Vec3, vec3};

use crate::{compiled_for, model};

const STEP: f32 = 1.0 / 60.0;

fn puppet() -> Arc<Model> {
    model(&fixtures::puppet(0, [1.0; 3]))
}

/// The same body with plain axes, with odd ones, in centimetres, and mirrored.
fn puppets() -> [Arc<Model>; 4] {
    [(0, [1.0; 3]), (1, [1.0; 3]), (2, [0.01; 3]), (3, [-2.0, 2.0, 2.0])]
        .map(|(seed, scale)| model(&fixtures::puppet(seed, scale)))
}

fn graph_of(model: &Arc<Model>, clip: &str, records: &[(u32, &str)]) -> Arc<Graph> {
    let graph = compiled_for(model, &fixtures::puppet_graph(clip, records));
    assert!(graph.problems.iter().all(|problem| problem.severity == Severity::Warning), "{:?}", graph.problems);
    graph
}

/// With one modifier on the whole character.
fn modified(model: &Arc<Model>, clip: &str, modifier: &str) -> Animator {
    Animator::new(graph_of(model, clip, &[(10, modifier)]))
}

fn node(animator: &Animator, name: &str) -> usize {
    animator.graph().model.nodes.iter().position(|node| node.name == name).unwrap()
}

/// Where a joint is in the model.
fn at(animator: &Animator, name: &str) -> Vec3 {
    animator.joints()[node(animator, name)].translation.into()
}

fn in_world(animator: &Animator, name: &str) -> Vec3 {
    animator.place().transform_point3(at(animator, name))
}

/// Where a joint has carried a direction of the rest pose.
fn carried(animator: &Animator, name: &str, direction: Vec3) -> Vec3 {
    let model = &animator.graph().model;
    let node = node(animator, name);
    let at_rest = model.model_from_nodes(&model.rest_pose())[node];
    (animator.joints()[node] * at_rest.inverse()).transform_vector3(direction).normalize()
}

fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3, metres: f32) {
    assert!(actual.distance(expected) < metres, "{actual} is not {expected}");
}

/// Every joint is as far from its parent as at rest, but for the hips, which feet move.
#[track_caller]
fn assert_whole(animator: &Animator) {
    let model = &animator.graph().model;
    let rest = model.model_from_nodes(&model.rest_pose());
    for (index, own) in model.nodes.iter().enumerate().filter(|(_, node)| node.name != "Hips") {
        let Some(parent) = own.parent else { continue };
        let length = |joints: &[Affine3A]| joints[index].translation.distance(joints[parent].translation);
        assert!((length(animator.joints()) - length(&rest)).abs() < 1e-4, "{}", own.name);
    }
}

fn tick_for(animator: &mut Animator, ticks: usize) {
    for _ in 0..ticks {
        animator.tick(STEP);
    }
}

/// Answers upright rays from a field of heights and normals.
fn find_ground(animator: &mut Animator, ground: impl Fn(Vec3) -> (f32, Vec3)) {
    animator.find_ground(|ray| {
        let (height, normal) = ground(ray.origin);
        let is_met = (0.0..=ray.length).contains(&(ray.origin.y - height));
        is_met.then_some(GroundHit { point: ray.origin.with_y(height), normal })
    });
}

/// Ground through the origin that rises towards +X.
fn slope(degrees: f32) -> impl Fn(Vec3) -> (f32, Vec3) + Copy {
    let rise = degrees.to_radians().tan();
    move |point| (point.x * rise, vec3(-rise, 1.0, 0.0).normalize())
}

/// Steps of 18 cm by 30, which rise towards +Z.
fn stairs(point: Vec3) -> (f32, Vec3) {
    ((point.z / 0.3).floor() * 0.18, Vec3::Y)
}

fn any_direction(random: &mut fastrand::Rng) -> Vec3 {
    vec3(random.f32() - 0.5, random.f32() - 0.5, random.f32() - 0.5).normalize()
}
