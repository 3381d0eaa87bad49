//! Tells when one link serves for another.

use super::jumps::Rules;
use crate::graph::NavGraph;
use crate::graph::link::{Link, Spot};
use crate::query::search::AStar;

/// Whether one of `others` goes every way that `link` does, with each end a few steps from `link`'s.
pub fn is_served(link: &Link, others: &[Link], graph: &NavGraph, rules: &Rules, search: &mut AStar) -> bool {
    let spacing = rules.spacing();
    let mut joins = |from: Spot, to: Spot| {
        let ends = [(from, link.from), (to, link.to)];
        // A hair under, so that links one spacing apart do not hang on rounding.
        ends.iter().all(|(a, b)| a.position.distance_squared(b.position) < spacing * spacing * 0.99)
            && ends.iter().all(|&(a, b)| search.is_within(graph, a, b, spacing * 1.5))
    };
    others.iter().any(|other| {
        if other.two_way {
            joins(other.from, other.to) || joins(other.to, other.from)
        } else {
            !link.two_way && joins(other.from, other.to)
        }
    })
}
