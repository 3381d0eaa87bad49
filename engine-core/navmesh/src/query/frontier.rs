//! The open list of A*, and the best that it knows for each portal and link.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::funnel::Funnel;

/// The estimate of a gate that has been passed, which no other can beat, and of a visit that is not worth following.
const CLOSED: f32 = -1.0;

/// A portal is crossed again by a way that is cheaper to one of its ends by this share of the whole path.
/// The way that looks best may have come to the wrong end of a wide one.
const WORTHWHILE_SAVING: f32 = 0.01;

/// One move of the route that a search found.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Start,
    /// Through the exit with this index.
    Exit(u32),
    /// By the departure with this index.
    Departure(u32),
    Finish,
}

/// One way of arriving in a polygon.
#[derive(Debug, Clone, Copy)]
pub struct Visit {
    pub by: Move,
    pub node: u32,
    pub funnel: Funnel,
    /// The index of the visit before.
    pub previous: u32,
    /// The portal or link that it came by, or the goal. Visits by one gate compete.
    pub gate: u32,
    /// The least that a path by it can cost.
    pub estimate: f32,
}

/// The best that is known for a gate.
#[derive(Debug, Clone, Copy)]
struct Gate {
    /// The search that the rest is from, so that nothing is cleared between searches.
    round: u32,
    visit: Option<u32>,
    estimate: f32,
    /// The least that it has cost to get to each end.
    ends: Vec2,
}

const UNVISITED: Gate = Gate { round: 0, visit: None, estimate: f32::INFINITY, ends: Vec2::INFINITY };

/// Its lists grow as needed, so no limit can cut a search short.
#[derive(Debug, Clone, Default)]
pub struct Frontier {
    round: u32,
    gates: Vec<Gate>,
    pub visits: Vec<Visit>,
    /// The bits of an estimate above the index of its visit. Floats that are not negative sort as their bits do.
    open: BinaryHeap<Reverse<u64>>,
}

impl Frontier {
    pub fn begin(&mut self, gate_count: usize) {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        self.round += 1;
        self.visits.clear();
        self.open.clear();
        if self.gates.len() < gate_count {
            self.gates.resize(gate_count, UNVISITED);
        }
    }

    /// Marks a gate for this search, as a visit by it would.
    #[inline]
    pub fn mark(&mut self, gate: u32) {
        if !self.is_marked(gate) {
            self.gates[gate as usize] = Gate { round: self.round, ..UNVISITED };
        }
    }

    #[inline]
    pub fn is_marked(&self, gate: u32) -> bool {
        self.gates[gate as usize].round == self.round
    }

    /// Whether a visit by a gate has been taken.
    pub fn is_passed(&self, gate: u32) -> bool {
        self.is_marked(gate) && self.gates[gate as usize].estimate == CLOSED
    }

    /// Keeps a visit unless others by its gate are as good. `ends` is what it costs to get to the gate's two ends.
    #[inline]
    pub fn offer(&mut self, visit: Visit, ends: Vec2) {
        self.mark(visit.gate);
        let gate = &mut self.gates[visit.gate as usize];
        let saving = WORTHWHILE_SAVING * visit.estimate;
        let index = self.visits.len() as u32;
        if visit.estimate < gate.estimate {
            if let Some(beaten) = gate.visit
                && ends.cmple(gate.ends + saving).all()
            {
                self.visits[beaten as usize].estimate = CLOSED;
            }
            gate.visit = Some(index);
            gate.estimate = visit.estimate;
        } else if !(ends + saving).cmplt(gate.ends).any() {
            return;
        }
        gate.ends = gate.ends.min(ends);
        self.visits.push(visit);
        self.open.push(Reverse(u64::from(visit.estimate.to_bits()) << 32 | u64::from(index)));
    }

    /// Keeps a visit that is followed at once, unless others by its gate are as good. Returns its index.
    #[inline]
    pub fn pass(&mut self, visit: Visit, ends: Vec2) -> Option<u32> {
        self.mark(visit.gate);
        let gate = &mut self.gates[visit.gate as usize];
        let saving = if gate.estimate == CLOSED { WORTHWHILE_SAVING * visit.estimate } else { 0.0 };
        if !(ends + saving).cmplt(gate.ends).any() {
            return None;
        }
        gate.estimate = CLOSED;
        gate.ends = gate.ends.min(ends);
        self.visits.push(visit);
        Some(self.visits.len() as u32 - 1)
    }

    /// The index of the most promising visit.
    #[inline]
    pub fn take(&mut self) -> Option<u32> {
        loop {
            let index = self.open.pop()?.0 as u32;
            let visit = &self.visits[index as usize];
            if visit.estimate != CLOSED {
                self.gates[visit.gate as usize].estimate = CLOSED;
                return Some(index);
            }
        }
    }
}
