//! Costs as Detour's areas, of which there are 64.

use crate::graph::NavGraph;

const MAX_AREAS: usize = 64;

/// The cost of each area. The first is plain ground, and the others rise.
pub struct Areas {
    costs: Vec<f32>,
}

impl Areas {
    pub fn of(graph: &NavGraph) -> Self {
        let all = graph.nodes.iter().map(|node| node.cost).chain(graph.links().iter().map(|link| link.cost));
        let mut costs: Vec<f32> = all.filter(|cost| *cost != 1.0).collect();
        costs.sort_by(f32::total_cmp);
        costs.dedup();
        if costs.len() >= MAX_AREAS {
            costs = (0..MAX_AREAS - 1).map(|area| costs[area * (costs.len() - 1) / (MAX_AREAS - 2)]).collect();
        }
        costs.insert(0, 1.0);
        Self { costs }
    }

    /// The area whose cost is nearest.
    pub fn area(&self, cost: f32) -> u8 {
        let ratio = |area: &usize| (self.costs[*area] / cost).max(cost / self.costs[*area]);
        (0..self.costs.len()).min_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap_or(0) as u8
    }

    /// The costs for a `dtQueryFilter`. Detour's estimate assumes that none is under 1, so all are scaled to suit.
    pub fn filter_costs(&self) -> [f32; MAX_AREAS] {
        let least = self.costs.iter().copied().fold(1.0, f32::min);
        std::array::from_fn(|area| self.costs.get(area).unwrap_or(&1.0) / least)
    }
}
