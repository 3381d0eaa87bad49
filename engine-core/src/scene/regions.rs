//! Finds the boxes that touch a box, among boxes that come, go and move.
//!
//! It is a hierarchical hash grid: each box is filed by its centre, in the grid whose cells are just larger than it.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::Bounds;
use crate::document::RecordId;

/// Smaller boxes share the grid of this power of two, in metres.
const FINEST_GRID: i32 = -2;

type Filed = (RecordId, Bounds);
type Grid = FxHashMap<IVec3, Vec<Filed>>;

#[derive(Default)]
pub(super) struct Regions {
    boxes: FxHashMap<RecordId, Bounds>,
    /// By the power of two that is the width of their cells.
    grids: BTreeMap<i32, Grid>,
}

fn cell_at(point: Vec3, power: i32) -> IVec3 {
    (point / 2_f32.powi(power)).floor().as_ivec3()
}

/// The grid and the cell that a box is filed in.
fn address_of(region: &Bounds) -> (i32, IVec3) {
    let power = (region.size().max_element().log2().ceil() as i32).max(FINEST_GRID);
    (power, cell_at(region.center(), power))
}

/// The cells of one grid whose entities may touch `region`.
fn cells_near<'a>(grid: &'a Grid, power: i32, region: &Bounds) -> impl Iterator<Item = &'a Vec<Filed>> + use<'a> {
    // A box reaches at most half a cell from its centre. The rest allows for rounding.
    let margin = 2_f32.powi(power) * 0.51;
    let low = cell_at(region.min - margin, power);
    let high = cell_at(region.max + margin, power);
    let cells_covered = (high.as_dvec3() - low.as_dvec3() + 1.0).element_product();
    let takes_all = cells_covered > grid.len() as f64;
    let row = move |x, y| (low.z..=high.z).filter_map(move |z| grid.get(&IVec3::new(x, y, z)));
    let covered = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| row(x, y)));
    takes_all.then(|| grid.values()).into_iter().flatten().chain((!takes_all).then_some(covered).into_iter().flatten())
}

impl Regions {
    /// Files an entity under a new box, or under none, and returns its old one. An empty or endless box counts as none.
    pub fn set(&mut self, id: RecordId, region: Option<Bounds>) -> Option<Bounds> {
        let old = self.remove(id);
        if let Some(region) = region.filter(|region| !region.is_empty() && region.size().is_finite()) {
            let (power, cell) = address_of(&region);
            self.grids.entry(power).or_default().entry(cell).or_default().push((id, region));
            self.boxes.insert(id, region);
        }
        old
    }

    fn remove(&mut self, id: RecordId) -> Option<Bounds> {
        let region = self.boxes.remove(&id)?;
        let (power, cell) = address_of(&region);
        let grid = self.grids.get_mut(&power)?;
        let ids = grid.get_mut(&cell)?;
        ids.retain(|(other, _)| *other != id);
        if ids.is_empty() {
            grid.remove(&cell);
        }
        Some(region)
    }

    pub fn get(&self, id: RecordId) -> Option<Bounds> {
        self.boxes.get(&id).copied()
    }

    fn find<'a>(&'a self, region: &'a Bounds) -> impl Iterator<Item = RecordId> + use<'a> {
        let near = self.grids.iter().flat_map(|(power, grid)| cells_near(grid, *power, region)).flatten();
        near.inspect(|_| crate::work::count(1)).filter(|(_, other)| other.touches(region)).map(|(id, _)| *id)
    }

    pub fn any_touches(&self, region: &Bounds) -> bool {
        self.find(region).next().is_some()
    }

    /// In no particular order.
    pub fn touching(&self, region: &Bounds) -> Vec<RecordId> {
        self.find(region).collect()
    }

    /// As [`Self::touching`]. `None` if there are more than `most`, which it tells without finding them all.
    pub fn touching_at_most(&self, region: &Bounds, most: usize) -> Option<Vec<RecordId>> {
        Some(Vec::from_iter(self.find(region).take(most + 1))).filter(|found| found.len() <= most)
    }

    /// The others that touch an entity's box, by id.
    pub fn neighbours_of(&self, id: RecordId) -> Vec<RecordId> {
        let Some(region) = self.get(id) else { return Vec::new() };
        let mut neighbours = self.touching(&region);
        neighbours.retain(|other| *other != id);
        neighbours.sort_unstable();
        neighbours
    }
}
