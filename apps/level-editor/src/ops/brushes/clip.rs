//! Clipping brushes by a plane through two or three points.

use authoring::{EditError, Transaction};
use engine_core::document::RecordId;
use engine_core::level::Hierarchy;
use engine_core::solids::{Error, Plane};
use glam::DVec3;

use super::looks::realigned;
use super::pieces::referred_in;
use super::placed::{PlacedBrush, WorldSolid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipPoint {
    pub position: DVec3,
    /// Straight through the face or the flat view that it was put on. The plane of two points runs this way.
    pub through: DVec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kept {
    #[default]
    Larger,
    Smaller,
    Both,
}

impl Kept {
    pub const ALL: [Self; 3] = [Self::Larger, Self::Smaller, Self::Both];
}

/// `None` while the points give no plane.
fn plane_through(points: &[ClipPoint]) -> Option<Plane> {
    match points {
        [a, b] => {
            let line = b.position - a.position;
            let is_first_better = a.through.dot(line).abs() <= b.through.dot(line).abs() + 1e-9;
            let through = if is_first_better { a.through } else { b.through };
            Plane::from_points(a.position, b.position, a.position + through)
        }
        [a, b, c] => Plane::from_points(a.position, b.position, c.position),
        _ => None,
    }
}

/// What a clip would do to one brush.
pub struct Clipped {
    pub brush: PlacedBrush,
    pub kept: Vec<WorldSolid>,
    pub dropped: Option<WorldSolid>,
}

pub struct Clip {
    pub plane: Plane,
    pub brushes: Vec<Clipped>,
}

impl Clip {
    /// `None` if the points give no plane, or one that passes through none of the brushes.
    pub fn plan(brushes: &[PlacedBrush], points: &[ClipPoint], kept: Kept) -> Result<Option<Self>, Error> {
        let Some(plane) = plane_through(points) else { return Ok(None) };
        let mut halves = Vec::new();
        for brush in brushes {
            halves.push(split(&brush.solid, plane)?);
        }
        if !halves.iter().any(|[behind, ahead]| behind.is_some() && ahead.is_some()) {
            return Ok(None);
        }
        let volume = |side: usize| halves.iter().flat_map(|pair| &pair[side]).map(WorldSolid::volume).sum::<f64>();
        let is_ahead_larger = volume(1) > volume(0) * (1.0 + 1e-9);
        let clipped = |(brush, mut pair): (&PlacedBrush, [Option<WorldSolid>; 2])| {
            if is_ahead_larger != (kept == Kept::Smaller) {
                pair.reverse();
            }
            let dropped = if kept == Kept::Both { None } else { pair[1].take() };
            Clipped { brush: brush.clone(), kept: pair.into_iter().flatten().collect(), dropped }
        };
        Ok(Some(Self { plane, brushes: brushes.iter().zip(halves).map(clipped).collect() }))
    }

    /// Returns the brushes that are left.
    pub fn apply(&self, tx: &mut Transaction, hierarchy: &Hierarchy) -> Result<Vec<RecordId>, EditError> {
        let referred = referred_in(tx.document());
        let mut left = Vec::new();
        for Clipped { brush, kept, dropped } in &self.brushes {
            if kept.len() == 1 && dropped.is_none() {
                left.push(brush.id);
            } else {
                left.extend(brush.replace_with(tx, hierarchy, &referred, kept)?);
            }
        }
        Ok(left)
    }
}

/// What is behind the plane and what is ahead. Each new face is like the old one that turns most nearly its way.
fn split(solid: &WorldSolid, plane: Plane) -> Result<[Option<WorldSolid>; 2], Error> {
    let half = |plane: Plane| match solid.clipped(plane, solid.best_match(&plane).data.clone()) {
        Ok(half) => Ok(Some(realigned(&half, 1.0))),
        Err(Error::Empty | Error::Flat) => Ok(None),
        Err(error) => Err(error),
    };
    Ok([half(plane)?, half(plane.flipped())?])
}
