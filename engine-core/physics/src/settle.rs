//! Dropping bodies until they rest.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::bodies::Bodies;
use crate::body::{Body, BodyId, Motion};
use crate::bounds::Bounds;
use crate::pose::Pose;
use crate::sweep::{self, Filter};
use crate::world::World;

const STEPS_A_SECOND: u16 = 120;
const MAX_SECONDS: u16 = 30;
/// The places tried for a body that starts inside another.
const MAX_TRIES: u16 = 600;
/// The share of the progress that parting the bodies stands for.
const PARTING: f32 = 0.1;

/// How a dropped body ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Rested,
    /// It had not come to rest after 30 seconds.
    StillMoving,
    /// Nothing caught it, or it has no shape. Its pose is the one that it began with.
    Fell,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settled {
    /// Among the bodies that were given.
    pub index: usize,
    pub pose: Pose,
    pub outcome: Outcome,
}

/// Drops the dynamic bodies among the others, and returns where each ends, in their order.
///
/// Those that overlap anything are first moved clear of it. `keep_going` is told the progress, from 0 to 1, and
/// returns false to cancel.
pub fn settle(bodies: &[Body], keep_going: &mut dyn FnMut(f32) -> bool) -> Option<Vec<Settled>> {
    let dropped = bodies.iter().enumerate().filter(|(_, body)| body.is_dynamic());
    let mut results: Vec<_> =
        dropped.map(|(index, body)| Settled { index, pose: body.pose, outcome: Outcome::Fell }).collect();
    // Simulated about the origin, where floats are finest.
    let origin = results.iter().find_map(|result| checked(&bodies[result.index], Vec3::ZERO)).map(|(_, bounds)| bounds);
    let origin = origin.map_or(Vec3::ZERO, |bounds| bounds.centre().round());

    let mut heap = Heap::default();
    for (body, bounds) in bodies.iter().filter(|body| !body.is_dynamic()).filter_map(|body| checked(body, origin)) {
        heap.add_obstacle(body, bounds);
    }
    let with_body = |(place, result): (usize, &Settled)| Some((place, checked(&bodies[result.index], origin)?));
    let mut lowest_first: Vec<_> = results.iter().enumerate().filter_map(with_body).collect();
    lowest_first.sort_by(|(_, (_, a)), (_, (_, b))| a.min.y.total_cmp(&b.min.y));
    let smallest = lowest_first.iter().map(|(_, (_, bounds))| bounds.size().max_element()).fold(1.0, f32::min);
    heap.world.dynamics.set_typical_size(smallest.max(0.05));

    let mut falling = Vec::new();
    for (place, (body, bounds)) in lowest_first {
        if !keep_going(PARTING * falling.len() as f32 / results.len() as f32) {
            return None;
        }
        falling.push((place, heap.add_clear(body, bounds, falling.len())));
    }
    heap.run(&mut falling, keep_going)?;
    for (place, id) in falling {
        let pose = heap.world.pose(id)?;
        results[place].pose = Pose { position: pose.position + origin, ..pose };
        results[place].outcome = if heap.world.dynamics.is_awake(id) { Outcome::StillMoving } else { Outcome::Rested };
    }
    Some(results)
}

/// A solid body relative to `origin`, with its box.
fn checked(body: &Body, origin: Vec3) -> Option<(Body, Bounds)> {
    let pose = Pose { position: body.pose.position - origin, ..body.pose }.checked().filter(|_| !body.trigger)?;
    let body = Body { pose, ..body.clone() };
    let bounds = body.bounds()?;
    Some((body, bounds))
}

#[derive(Default)]
struct Heap {
    world: World,
    /// The bottom of the lowest obstacle.
    bottom: Option<f32>,
}

impl Heap {
    fn add_obstacle(&mut self, body: Body, bounds: Bounds) {
        self.bottom = Some(self.bottom.map_or(bounds.min.y, |bottom| bottom.min(bounds.min.y)));
        self.world.add(Body { motion: Motion::Static, ..body });
    }

    /// Adds a body at the nearest place where it overlaps nothing.
    fn add_clear(&mut self, mut body: Body, bounds: Bounds, number: usize) -> BodyId {
        let bodies = self.world.bodies();
        let start = body.pose;
        let size = bounds.size().max_element();
        let depth = (bounds.size().min_element() * 0.05).clamp(0.001, 0.01);
        let at_start: Vec<BodyId> = overlapped(bodies, &body, depth).collect();
        let is_crowded = at_start.iter().any(|&id| bodies.get(id).is_some_and(Body::is_dynamic));
        let filter = Filter { layers: body.layers, ignore: None };
        // It must not pass through a wall or a ceiling. Its top is what shows when it is sunk in a floor.
        let top = bounds.centre() + Vec3::Y * bounds.size().y * 0.45;
        let buried_in: Vec<BodyId> = bodies.enclosing(top).map(|(id, _)| id).collect();
        let is_reachable = |offset| {
            let blocks = |id| !buried_in.contains(&id) && bodies.get(id).is_some_and(|other| !other.is_dynamic());
            !sweep::is_blocked(bodies, filter, top, offset, blocks)
        };
        if !at_start.is_empty() {
            // Copies in one place would land in a perfect tower.
            let tilt = if is_crowded { Quat::from_scaled_axis(scattered(number) * 0.5) } else { Quat::IDENTITY };
            let tilted = bounds.centre() + tilt * (start.position - bounds.centre());
            let mut offsets = (1..MAX_TRIES).map(|attempt| offset(attempt, number, is_crowded) * size);
            let is_clear = offsets.any(|offset| {
                body.pose = Pose { position: tilted + offset, rotation: tilt * start.rotation };
                is_reachable(offset) && overlapped(bodies, &body, depth).next().is_none()
            });
            if !is_clear {
                body.pose = start;
            }
        }
        self.world.add(body)
    }

    /// Steps until all sleep. Those that fall below everything are taken out of `falling`.
    fn run(&mut self, falling: &mut Vec<(usize, BodyId)>, keep_going: &mut dyn FnMut(f32) -> bool) -> Option<()> {
        let mut progress = PARTING;
        for step in 0..MAX_SECONDS * STEPS_A_SECOND {
            let seconds = f32::from(step) / f32::from(STEPS_A_SECOND);
            let is_lost =
                |world: &World, id| world.bodies().bounds(id).zip(self.bottom).is_none_or(|(a, b)| a.max.y < b - 1.0);
            let lost: Vec<_> = falling.extract_if(.., |(_, id)| is_lost(&self.world, *id)).collect();
            for (_, id) in lost {
                self.world.remove(id);
            }
            if !falling.iter().any(|(_, id)| self.world.dynamics.is_awake(*id)) {
                break;
            }
            // Most heaps rest within a few seconds.
            progress = progress.max(seconds / (seconds + 2.0));
            if !keep_going(progress) {
                return None;
            }
            // Ever more drag on spin, so that round things stay near the heap and all rocking ends.
            if step % STEPS_A_SECOND == 0 {
                for &(_, id) in falling.iter() {
                    // Small things tumble faster.
                    let size = self.world.bodies().bounds(id).map_or(1.0, |bounds| bounds.size().max_element());
                    self.world.dynamics.set_damping(id, 0.1, (2.0 + seconds) / size.sqrt());
                }
            }
            self.world.step(1.0 / f32::from(STEPS_A_SECOND));
        }
        Some(())
    }
}

/// The bodies that one reaches into by more than `depth`, or lies inside.
fn overlapped<'a>(bodies: &'a Bodies, body: &'a Body, depth: f32) -> impl Iterator<Item = BodyId> {
    body.bounds().into_iter().flat_map(move |bounds| {
        let touched = bodies.near(bounds).filter(move |(_, other)| body.overlaps(other, depth));
        let around = bodies.enclosing(bounds.centre()).filter(move |(id, _)| {
            let holds = |other: Bounds| other.min.cmple(bounds.min).all() && other.max.cmpge(bounds.max).all();
            bodies.bounds(*id).is_some_and(holds)
        });
        touched.chain(around).filter(|(_, other)| other.layers.meets(body.layers)).map(|(id, _)| id)
    })
}

/// A place to try, in the body's sizes. They get farther, and never go down.
fn offset(attempt: u16, number: usize, is_crowded: bool) -> Vec3 {
    let distance = 0.02 * f32::from(attempt) + (f32::from(attempt) / 150.0).powi(3);
    // Out of a floor, straight up is best.
    if !is_crowded && attempt % 2 == 1 {
        return Vec3::Y * 2.0 * distance;
    }
    let direction = scattered(number * 31 + usize::from(attempt));
    direction.with_y(direction.y.abs() * if is_crowded { 2.0 } else { 0.5 }) * distance
}

/// A direction for each number, spread evenly over the sphere.
fn scattered(number: usize) -> Vec3 {
    let fraction = |irrational: f64| (number as f64 * irrational).fract() as f32;
    let y = 2.0 * fraction(0.754_877_666_246_692_7) - 1.0;
    let (z, x) = (2.0 * PI * fraction(0.569_840_290_998_053_2)).sin_cos();
    (Vec3::new(x, 0.0, z) * (1.0 - y * y).sqrt()).with_y(y)
}
