//! Moving, adding and removing vertices, and bevelling edges, across brushes.
//!
//! A vertex is known by its place in the world. So brushes that share one keep sharing it.

use engine_core::solids::{Error, Solid};
use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashSet;

use super::looks::realigned;
use super::placed::{PlacedBrush, Reshaped, WorldSolid};

/// Places are told apart to one part in this many of a metre. No point of a usual grid lies between two of those.
const RESOLUTION: f64 = 16_384.0;
/// A face that a vertex turns by less than this, in degrees, keeps its mapping, so that terrain shows no seams.
const SEAMLESS_TURN: f64 = 60.0;

fn key_of(place: DVec3) -> I64Vec3 {
    (place * RESOLUTION).round().as_i64vec3()
}

/// Places of vertices, in the order that they were added.
#[derive(Clone, Debug, Default)]
pub struct VertexSet {
    places: Vec<DVec3>,
    keys: FxHashSet<I64Vec3>,
}

impl VertexSet {
    pub fn of_brushes(brushes: &[PlacedBrush]) -> Self {
        brushes.iter().flat_map(|brush| brush.solid.vertices()).copied().collect()
    }

    pub fn places(&self) -> &[DVec3] {
        &self.places
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn contains(&self, place: DVec3) -> bool {
        self.keys.contains(&key_of(place))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.keys.is_subset(&other.keys)
    }

    pub fn retain(&mut self, keeps: impl Fn(DVec3) -> bool) {
        *self = self.places.iter().copied().filter(|place| keeps(*place)).collect();
    }

    pub fn mapped(&self, to: impl Fn(DVec3) -> DVec3) -> Self {
        self.places.iter().copied().map(to).collect()
    }
}

impl Extend<DVec3> for VertexSet {
    fn extend<I: IntoIterator<Item = DVec3>>(&mut self, places: I) {
        for place in places {
            if self.keys.insert(key_of(place)) {
                self.places.push(place);
            }
        }
    }
}

impl FromIterator<DVec3> for VertexSet {
    fn from_iter<I: IntoIterator<Item = DVec3>>(places: I) -> Self {
        let mut set = Self::default();
        set.extend(places);
        set
    }
}

/// `reshape` gives `None` for a brush that it leaves as it is.
fn reshape_each(
    brushes: &[PlacedBrush],
    reshape: impl Fn(&WorldSolid) -> Option<Result<WorldSolid, Error>>,
) -> Result<Reshaped<'_>, Error> {
    brushes.iter().filter_map(|brush| Some(reshape(&brush.solid)?.map(|solid| (brush, solid)))).collect()
}

/// Puts each of the `chosen` vertices where `to` says. Those that meet are welded.
pub fn moved<'a>(
    brushes: &'a [PlacedBrush],
    chosen: &VertexSet,
    to: impl Fn(DVec3) -> DVec3,
) -> Result<Reshaped<'a>, Error> {
    reshape_each(brushes, |solid| {
        let vertices = solid.vertices().iter().copied().enumerate();
        let moving = vertices.filter(|(_, place)| chosen.contains(*place) && to(*place) != *place);
        let moves: Vec<_> = moving.map(|(index, place)| (index, to(place))).collect();
        (!moves.is_empty()).then(|| Ok(realigned(&solid.move_vertices(&moves)?, SEAMLESS_TURN)))
    })
}

fn hull_like(solid: &WorldSolid, points: &[DVec3]) -> Result<WorldSolid, Error> {
    Ok(realigned(&Solid::hull(points, |plane| solid.best_match(plane).data.clone())?, SEAMLESS_TURN))
}

pub fn without<'a>(brushes: &'a [PlacedBrush], chosen: &VertexSet) -> Result<Reshaped<'a>, Error> {
    reshape_each(brushes, |solid| {
        let left: Vec<_> = solid.vertices().iter().copied().filter(|place| !chosen.contains(*place)).collect();
        (left.len() < solid.vertices().len()).then(|| hull_like(solid, &left))
    })
}

/// Adds a vertex to each brush that has an edge among the `chosen` vertices.
pub fn with_vertex<'a>(brushes: &'a [PlacedBrush], chosen: &VertexSet, place: DVec3) -> Result<Reshaped<'a>, Error> {
    reshape_each(brushes, |solid| {
        let is_wanted = !edges_among(solid, chosen).is_empty() && !solid.contains(place);
        is_wanted.then(|| hull_like(solid, &[solid.vertices(), &[place]].concat()))
    })
}

/// The edges whose ends are both `chosen`, as pairs of indices.
pub fn edges_among(solid: &WorldSolid, chosen: &VertexSet) -> Vec<[usize; 2]> {
    let is_chosen = |ends: &[usize; 2]| ends.iter().all(|end| chosen.contains(solid.vertices()[*end]));
    solid.edges().into_iter().map(|edge| edge.vertices).filter(is_chosen).collect()
}

/// Cuts off the edges among the `chosen` vertices.
pub fn bevelled<'a>(
    brushes: &'a [PlacedBrush],
    chosen: &VertexSet,
    width: f64,
    segments: usize,
) -> Result<Reshaped<'a>, Error> {
    reshape_each(brushes, |solid| {
        let edges = edges_among(solid, chosen);
        (width > 0.0 && !edges.is_empty()).then(|| Ok(realigned(&solid.bevel(&edges, width, segments)?, 1.0)))
    })
}
