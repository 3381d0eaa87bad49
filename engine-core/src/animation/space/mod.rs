//! The weights of a blendspace's samples at a point.

mod polar;

use glam::Vec2;
use serde::Serialize;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use self::polar::Polar;
use super::components::{Blendspace, SpaceKind};

/// A blendspace's samples, prepared for weighing.
///
/// Weights are never negative, sum to one, are continuous, and do not depend on the order of the samples.
#[derive(Clone, Debug, Default)]
pub struct Space {
    polar: Option<Polar>,
    /// Brings both axes to one length.
    scale: Vec2,
    /// Sorted by position.
    sites: Vec<Site>,
    /// The Delaunay triangulation of the sites.
    triangles: Vec<[usize; 3]>,
    edges: Vec<[usize; 2]>,
}

/// A position at which one or more samples lie. They share its weight.
#[derive(Clone, Debug, Serialize)]
struct Site {
    position: Vec2,
    samples: Vec<usize>,
}

/// A [`Space`] as plain data.
#[derive(Serialize)]
pub(super) struct FlatSpace<'a> {
    polar: bool,
    scale: Vec2,
    sites: &'a [Site],
    triangles: &'a [[usize; 3]],
    edges: &'a [[usize; 2]],
}

/// The point of an edge that is nearest to some other point.
struct NearestOnEdge {
    edge: [usize; 2],
    /// The share of the way along the edge.
    share: f32,
    distance_squared: f64,
}

/// Keeps a point within the range that the triangulation accepts. NaN becomes zero.
fn sanitized(point: Vec2) -> Vec2 {
    point.map(|number| if number.abs() > 1e-9 { number.clamp(-1e9, 1e9) } else { 0.0 })
}

fn scale_of(settings: &Blendspace) -> Vec2 {
    let size = Vec2::new(settings.x.max - settings.x.min, settings.y.max - settings.y.min);
    match settings.kind {
        SpaceKind::Line => Vec2::X,
        SpaceKind::Triangulated if size.cmpgt(Vec2::splat(1e-6)).all() => size.recip(),
        _ => Vec2::ONE,
    }
}

fn sites_of(samples: &[Vec2], scale: Vec2) -> Vec<Site> {
    let mut sorted: Vec<_> = samples.iter().map(|sample| sanitized(*sample * scale)).enumerate().collect();
    sorted.sort_by(|(_, a), (_, b)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut sites = Vec::<Site>::new();
    for (sample, position) in sorted {
        match sites.last_mut() {
            Some(site) if site.position == position => site.samples.push(sample),
            _ => sites.push(Site { position, samples: vec![sample] }),
        }
    }
    sites
}

impl Space {
    /// `samples` are their positions. The other methods name a sample by its index here.
    pub fn new(settings: &Blendspace, samples: &[Vec2]) -> Self {
        let scale = scale_of(settings);
        let sites = sites_of(samples, scale);
        let positions = sites.iter().map(|site| site.position);
        let mut mesh = DelaunayTriangulation::<Point2<f64>>::new();
        for position in positions.clone() {
            _ = mesh.insert(Point2::new(position.x.into(), position.y.into()));
        }
        let triangles = mesh.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index())).collect();
        let edges = mesh.undirected_edges().map(|edge| edge.vertices().map(|vertex| vertex.index())).collect();
        let polar = if settings.kind == SpaceKind::Polar { Some(Polar::new(positions)) } else { None };
        Self { polar, scale, sites, triangles, edges }
    }

    /// The pairs of samples that the triangles join. A polar space has none.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        let edges = if self.polar.is_some() { &[][..] } else { &self.edges };
        edges.iter().map(|edge| edge.map(|site| self.sites[site].samples[0]))
    }

    pub(super) fn flat(&self) -> FlatSpace<'_> {
        let Self { polar, scale, sites, triangles, edges } = self;
        FlatSpace { polar: polar.is_some(), scale: *scale, sites, triangles, edges }
    }

    /// The samples that lie on an earlier one.
    pub(super) fn duplicates(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().flat_map(|site| &site.samples[1..]).copied()
    }

    /// Calls `add` with each sample that has a weight at `point`. A point beyond the samples moves to their edge.
    pub fn weigh(&self, point: Vec2, mut add: impl FnMut(usize, f32)) {
        let point = sanitized(point * self.scale);
        let mut give = |site: usize, weight: f32| {
            let samples = &self.sites[site].samples;
            for sample in samples {
                add(*sample, weight / samples.len() as f32);
            }
        };
        if let Some(polar) = &self.polar
            && polar.weigh(point, &mut give)
        {
            return;
        }
        for &triangle in &self.triangles {
            if let Some(weights) = self.barycentric(triangle, point) {
                for (site, weight) in triangle.into_iter().zip(weights) {
                    give(site, weight);
                }
                return;
            }
        }
        let on_edges = self.edges.iter().map(|edge| self.nearest_on_edge(*edge, point));
        if let Some(nearest) = on_edges.min_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared)) {
            give(nearest.edge[0], 1.0 - nearest.share);
            give(nearest.edge[1], nearest.share);
            return;
        }
        // With no edges, there is at most one site.
        for site in 0..self.sites.len() {
            give(site, 1.0);
        }
    }

    /// The weights of a triangle's corners, if the point is inside it.
    fn barycentric(&self, triangle: [usize; 3], point: Vec2) -> Option<[f32; 3]> {
        let [a, b, c] = triangle.map(|site| (self.sites[site].position - point).as_dvec2());
        let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
        let total: f64 = areas.iter().sum();
        let is_inside = areas.iter().all(|area| *area >= 0.0) && total > 1e-9;
        if is_inside { Some(areas.map(|area| (area / total) as f32)) } else { None }
    }

    fn nearest_on_edge(&self, edge: [usize; 2], point: Vec2) -> NearestOnEdge {
        let [start, end] = edge.map(|site| self.sites[site].position);
        let along = (end - start).as_dvec2();
        let offset = (point - start).as_dvec2();
        let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        NearestOnEdge { edge, share: share as f32, distance_squared: offset.distance_squared(along * share) }
    }
}
