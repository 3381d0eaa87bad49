//! Closing the spans whose centres are within the agent's radius of a wall or a ledge.
//!
//! Each obstacle spreads from span to linked span for as long as it is the nearest, so it never reaches another storey.

use std::collections::VecDeque;

use glam::Vec2;

use super::fragments::{Extent, Fragments};
use super::spans::{Span, Spans};
use crate::build::grid::Grid;
use crate::tile::Side;

/// In cells, so that rounding does not close a span that is exactly a radius from a wall.
const RADIUS_SLACK: f32 = 0.02;

/// A rectangle, seen from above, that the agent keeps clear of.
#[derive(Clone, Copy)]
struct Obstacle {
    min: Vec2,
    max: Vec2,
}

impl Obstacle {
    fn distance_squared(&self, span: &Span) -> f32 {
        let (x, z) = span.place();
        let centre = Vec2::new(x as f32, z as f32) + 0.5;
        (self.min - centre).max(centre - self.max).max(Vec2::ZERO).length_squared()
    }
}

/// Spans at an edge are closed however small the agent, so that each one left has a span on all four sides.
pub fn erode(spans: &mut Spans, fragments: &Fragments, grid: &Grid) {
    let radius_squared = (grid.radius - RADIUS_SLACK).max(0.0).powi(2);
    let mut nearest = vec![radius_squared; spans.all.len()];
    let mut closed = Vec::new();
    let mut front = VecDeque::new();
    for (index, span) in spans.all.iter().enumerate().filter(|(_, span)| span.is_walkable()) {
        for side in Side::ALL {
            if spans.walkable_beside(index, side).is_none()
                && let Some(obstacle) = obstacle_beside(span, side, spans, fragments, grid)
            {
                closed.push(index);
                nearest[index] = nearest[index].min(obstacle.distance_squared(span));
                front.push_back((index, obstacle));
            }
        }
    }
    while let Some((index, obstacle)) = front.pop_front() {
        for side in Side::ALL {
            let Some(beside) = spans.walkable_beside(index, side) else { continue };
            let distance = obstacle.distance_squared(&spans[beside]);
            if distance < nearest[beside] {
                nearest[beside] = distance;
                closed.push(beside);
                front.push_back((beside, obstacle));
            }
        }
    }
    for index in closed {
        spans.all[index].close();
    }
}

/// What stops the agent from leaving a span by one side. There is nothing where the grid ends.
fn obstacle_beside(span: &Span, side: Side, spans: &Spans, fragments: &Fragments, grid: &Grid) -> Option<Obstacle> {
    let (x, z) = span.place();
    let beside = grid.cell_beside(x, z, side)?;
    let step = Vec2::new(side.step().0 as f32, side.step().1 as f32);
    let corner = Vec2::new(x as f32, z as f32) + step;
    let whole = Obstacle { min: corner, max: corner + 1.0 };
    let reaching_in = |[min, max]: [Vec2; 2]| Obstacle {
        min: whole.min - (1.0 - max) * step.max(Vec2::ZERO),
        max: whole.max - min * step.min(Vec2::ZERO),
    };
    if let Some(linked) = span.link(side) {
        // A cell with any level ground is walkable, so steep ground starts somewhere within this one.
        return Some(if spans[linked].is_steep() { reaching_in(Extent::CENTRE.corners()) } else { whole });
    }

    let in_the_way = fragments
        .in_cell(beside)
        .filter(|fragment| fragment.high > span.floor + grid.step && fragment.low < span.floor + grid.headroom);
    if let Some(wall) = in_the_way.map(|fragment| fragment.extent).reduce(Extent::union) {
        let [min, max] = wall.corners();
        return Some(Obstacle { min: corner + min, max: corner + max });
    }

    // It is a ledge, which starts where the ground in this cell ends.
    let underfoot = fragments
        .in_cell(grid.cell(x, z))
        .filter(|fragment| (span.floor - grid.step..=span.floor).contains(&fragment.high));
    let ground = underfoot.map(|fragment| fragment.extent).reduce(Extent::union).unwrap_or(Extent::WHOLE);
    Some(reaching_in(ground.corners()))
}
