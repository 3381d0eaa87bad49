//! Where the polygons of one tile meet those of the tiles beside it.

use glam::Vec3;

use crate::tile::{Across, Side, Tile};

/// A stretch of a polygon's edge that a polygon of the next tile shares.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Seam {
    pub edge: u8,
    pub side: Side,
    /// The polygon of the next tile.
    pub polygon: u16,
    /// The stretch, in the edge's direction.
    pub ends: [Vec3; 2],
}

/// The seams of one tile, by polygon.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Seams {
    seams: Vec<Seam>,
    /// Where each polygon's seams start, and where the last one's end.
    starts: Vec<u32>,
}

impl Seams {
    /// Matches a tile with those beside it. Edges meet where they overlap from above and are on the same storey.
    pub fn find(tile: &Tile, beside: [Option<&Tile>; 4], tolerance: f32) -> Self {
        let facing = Side::ALL.map(|side| edges_on(beside[side as usize], side.opposite()));
        let mut seams = Vec::new();
        let mut starts = vec![0];
        for polygon in &tile.polygons {
            for (edge, &across) in polygon.across().iter().enumerate() {
                let Across::Tile(side) = across else { continue };
                let ours = tile.edge(polygon, edge);
                for &(polygon, theirs) in &facing[side as usize] {
                    if let Some(ends) = shared_stretch(ours, theirs, side, tolerance) {
                        seams.push(Seam { edge: edge as u8, side, polygon, ends });
                    }
                }
            }
            starts.push(seams.len() as u32);
        }
        Self { seams, starts }
    }

    pub fn of(&self, polygon: u16) -> &[Seam] {
        let polygon = polygon as usize;
        &self.seams[self.starts[polygon] as usize..self.starts[polygon + 1] as usize]
    }
}

/// The edges that lead out of one side of a tile, each with its polygon.
fn edges_on(tile: Option<&Tile>, side: Side) -> Vec<(u16, [Vec3; 2])> {
    let mut edges = Vec::new();
    let Some(tile) = tile else { return edges };
    for (index, polygon) in tile.polygons.iter().enumerate() {
        for (edge, &across) in polygon.across().iter().enumerate() {
            if across == Across::Tile(side) {
                edges.push((index as u16, tile.edge(polygon, edge)));
            }
        }
    }
    edges
}

fn shared_stretch(ours: [Vec3; 2], theirs: [Vec3; 2], side: Side, tolerance: f32) -> Option<[Vec3; 2]> {
    let axis = if matches!(side, Side::NegX | Side::PosX) { 2 } else { 0 };
    let low = ours[0][axis].min(ours[1][axis]).max(theirs[0][axis].min(theirs[1][axis]));
    let high = ours[0][axis].max(ours[1][axis]).min(theirs[0][axis].max(theirs[1][axis]));
    if low >= high {
        return None;
    }
    let point_at = |[start, end]: [Vec3; 2], along: f32| {
        let mut point = start;
        point.y += (end.y - start.y) * (along - start[axis]) / (end[axis] - start[axis]);
        point[axis] = along;
        point
    };
    let middle = (low + high) / 2.0;
    if (point_at(ours, middle).y - point_at(theirs, middle).y).abs() > tolerance {
        return None;
    }
    let ends = if ours[0][axis] < ours[1][axis] { [low, high] } else { [high, low] };
    Some(ends.map(|along| point_at(ours, along)))
}
