//! The strings that a search pulls as it goes, seen from above.
//!
//! Measuring between the middles of portals misjudges large polygons, and so picks the wrong side of an obstacle. Here
//! each corridor has a funnel, which gives its true length. Funnels share their corners, so branching copies nothing.

use glam::{Vec2, Vec3Swizzles};

use super::crossing::Crossing;
use crate::graph::Exit;

/// The two strings from a start to the ends of a portal, as indices of corners.
#[derive(Debug, Clone, Copy)]
pub struct Funnel {
    /// The last corner that both have.
    apex: u32,
    left: u32,
    right: u32,
}

#[derive(Debug, Clone, Copy)]
struct Corner {
    position: Vec2,
    /// From the corner before.
    heading: Vec2,
    /// What it costs to get here.
    cost: f32,
    before: u32,
}

impl Corner {
    /// Positive if the string turns left here to get to a point.
    fn turn_to(&self, point: Vec2) -> f32 {
        (point - self.position).perp_dot(self.heading)
    }

    fn cost_to(&self, point: Vec2, rate: f32) -> f32 {
        self.cost + rate * self.position.distance(point)
    }
}

/// The corners of all funnels of one search. A `rate` is the cost of a metre, which is the same throughout a funnel.
#[derive(Debug, Clone, Default)]
pub struct Funnels {
    corners: Vec<Corner>,
}

impl Funnels {
    pub fn clear(&mut self) {
        self.corners.clear();
    }

    /// A funnel from a point in a polygon.
    pub fn begin(&mut self, position: Vec2, cost: f32) -> Funnel {
        let apex = self.corners.len() as u32;
        self.corners.push(Corner { position, heading: Vec2::ZERO, cost, before: apex });
        Funnel { apex, left: apex, right: apex }
    }

    fn corner(&self, index: u32) -> &Corner {
        &self.corners[index as usize]
    }

    pub fn apex(&self, funnel: Funnel) -> Vec2 {
        self.corner(funnel.apex).position
    }

    /// What it costs to get to the left and the right end of a funnel's portal.
    pub fn costs_of_ends(&self, funnel: Funnel) -> Vec2 {
        Vec2::new(self.corner(funnel.left).cost, self.corner(funnel.right).cost)
    }

    /// The last corner of the left string that a point is round, or else the apex.
    #[inline]
    fn last_on_left(&self, funnel: Funnel, point: Vec2) -> u32 {
        let mut index = funnel.left;
        while index > funnel.apex && self.corner(index).turn_to(point) <= 0.0 {
            index = self.corner(index).before;
        }
        index
    }

    #[inline]
    fn last_on_right(&self, funnel: Funnel, point: Vec2) -> u32 {
        let mut index = funnel.right;
        while index > funnel.apex && self.corner(index).turn_to(point) >= 0.0 {
            index = self.corner(index).before;
        }
        index
    }

    /// The last corner on the way to a point beyond the portal.
    #[inline]
    fn last_before(&self, funnel: Funnel, point: Vec2) -> &Corner {
        let on_left = self.last_on_left(funnel, point);
        self.corner(if on_left == funnel.apex { self.last_on_right(funnel, point) } else { on_left })
    }

    #[inline]
    fn add(&mut self, before: u32, position: Vec2, rate: f32) -> u32 {
        let corner = self.corner(before);
        let added =
            Corner { position, heading: position - corner.position, cost: corner.cost_to(position, rate), before };
        self.corners.push(added);
        self.corners.len() as u32 - 1
    }

    /// The funnel to the next portal.
    #[inline]
    pub fn through(&mut self, mut funnel: Funnel, exit: &Exit, rate: f32) -> Funnel {
        let left = exit.left.xz();
        let right = exit.right.xz();
        if left != self.corner(funnel.left).position {
            let mut before = self.last_on_left(funnel, left);
            if before == funnel.apex {
                before = self.last_on_right(funnel, left);
                funnel.apex = before;
            }
            funnel.left = self.add(before, left, rate);
        }
        if right != self.corner(funnel.right).position {
            let mut before = self.last_on_right(funnel, right);
            if before == funnel.apex {
                before = self.last_on_left(funnel, right);
                funnel.apex = before;
            }
            funnel.right = self.add(before, right, rate);
        }
        funnel
    }

    /// What it costs to get to a point of the polygon beyond the portal.
    #[inline]
    pub fn cost_to(&self, funnel: Funnel, point: Vec2, rate: f32) -> f32 {
        self.last_before(funnel, point).cost_to(point, rate)
    }

    /// The least that a way to `goal` can cost if it crosses the portal, on ground of one rate.
    #[inline]
    pub fn estimate(&self, funnel: Funnel, exit: &Exit, goal: Vec2, rate: f32) -> f32 {
        // A goal on the near side is as far as its mirror image.
        let outward = (exit.left - exit.right).xz().perp();
        let shortfall = outward.dot(exit.left.xz() - goal).max(0.0);
        self.cost_to(funnel, goal + outward * (2.0 * shortfall / outward.length_squared()), rate)
    }

    /// The way over the portal to `goal`, from the last corner before it.
    pub fn crossing(&self, funnel: Funnel, exit: &Exit, goal: Vec2, rate: f32, rate_beyond: f32) -> Crossing {
        let portal = [exit.left.xz(), exit.right.xz()];
        let crossing = Crossing { portal, from: self.apex(funnel), to: goal, rate, rate_beyond };
        Crossing { from: self.last_before(funnel, crossing.quick_point()).position, ..crossing }
    }
}
