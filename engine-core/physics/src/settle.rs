//! Dropping bodies until they rest.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::bodies::Bodies;
use crate::body::{Body, BodyId, Motion};
use crate::bounds::Bounds;
use crate::pose::Pose;
use crate::sweep::{self, Filter};
use crate::world::World;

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
        let id = heap.add_clear(body, bounds, falling.len());
        let size = bounds.size().max_element().max(0.01);
        falling.push(Falling { place, id, size, last_pose: None, is_still: false });
    }
    // Finer steps land more exactly. A large heap of large things does without.
    let steps_a_second = if smallest < 0.3 || falling.len() <= 50 { 120 } else { 60 };
    heap.run(&mut falling, steps_a_second, keep_going)?;
    for one in falling {
        let pose = heap.world.pose(one.id)?;
        results[one.place].pose = Pose { position: pose.position + origin, ..pose };
        results[one.place].outcome = if heap.has_rested(&one) { Outcome::Rested } else { Outcome::StillMoving };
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

/// A body that is being dropped.
struct Falling {
    /// Among the results.
    place: usize,
    id: BodyId,
    size: f32,
    last_pose: Option<Pose>,
    is_still: bool,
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

    /// Steps until all rest. Those that fall below everything are taken out of `falling`.
    fn run(&mut self, falling: &mut Vec<Falling>, rate: u16, keep_going: &mut dyn FnMut(f32) -> bool) -> Option<()> {
        for step in 0..MAX_SECONDS * rate {
            let seconds = f32::from(step) / f32::from(rate);
            let lost: Vec<Falling> = falling.extract_if(.., |one| self.is_lost(one.id)).collect();
            for one in lost {
                self.world.remove(one.id);
            }
            if step % (rate / 2) == 0 {
                for one in falling.iter_mut() {
                    self.review(one, seconds);
                }
            }
            if falling.iter().all(|one| self.has_rested(one)) {
                break;
            }
            // Most heaps rest within a few seconds.
            if !keep_going(PARTING.max(seconds / (seconds + 2.0))) {
                return None;
            }
            self.world.step(1.0 / f32::from(rate));
        }
        Some(())
    }

    fn is_lost(&self, id: BodyId) -> bool {
        let bounds = self.world.bodies().bounds(id);
        bounds.zip(self.bottom).is_none_or(|(bounds, bottom)| bounds.max.y < bottom - 1.0)
    }

    fn has_rested(&self, one: &Falling) -> bool {
        one.is_still || !self.world.dynamics.is_awake(one.id)
    }

    /// Notes whether a body has got anywhere since last time. One that only trembles would never fall asleep.
    fn review(&mut self, one: &mut Falling, seconds: f32) {
        let Some(pose) = self.world.pose(one.id) else { return };
        one.is_still = one.last_pose.replace(pose).is_some_and(|last| {
            last.position.distance(pose.position) < 0.005 * one.size.min(2.0)
                && last.rotation.angle_between(pose.rotation) < 0.01
        });
        // Growing drag on spin keeps round things near the heap. Small things tumble faster.
        self.world.dynamics.set_damping(one.id, 0.1, (2.0 + seconds.min(6.0)) / one.size.sqrt());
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
