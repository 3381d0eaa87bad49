//! The weights of a blendspace's samples at a point.

mod polar;

use glam::Vec2;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use self::polar::Polar;
use super::components::{Blendspace, SpaceKind};

/// Weights are never negative, sum to one, are continuous, and do not depend on the order of the samples.
#[derive(Clone, Debug, Default)]
pub struct Space {
    polar: Option<Polar>,
    /// Brings both axes to one length.
    scale: Vec2,
    /// The distinct places, sorted, and the samples at each. Those share its weight.
    sites: Vec<(Vec2, Vec<usize>)>,
    triangles: Vec<[usize; 3]>,
    edges: Vec<[usize; 2]>,
}

fn finite(point: Vec2) -> Vec2 {
    point.map(|number| if number.abs() > 1e-9 { number.clamp(-1e9, 1e9) } else { 0.0 })
}

impl Space {
    pub fn new(settings: &Blendspace, samples: &[Vec2]) -> Self {
        let scale = match (settings.kind, Vec2::new(settings.x.max - settings.x.min, settings.y.max - settings.y.min)) {
            (SpaceKind::Line, _) => Vec2::X,
            (SpaceKind::Triangulated, size) if size.cmpgt(Vec2::splat(1e-6)).all() => size.recip(),
            _ => Vec2::ONE,
        };
        let mut sorted: Vec<_> = samples.iter().map(|sample| finite(*sample * scale)).zip(0..).collect();
        sorted.sort_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.0.y.total_cmp(&b.0.y)));
        let sites: Vec<_> = sorted
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|(_, sample)| *sample).collect()))
            .collect();
        let mut mesh = DelaunayTriangulation::<Point2<f64>>::new();
        for (site, _) in &sites {
            _ = mesh.insert(Point2::new(site.x.into(), site.y.into()));
        }
        let triangles = mesh.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index())).collect();
        let edges = mesh.undirected_edges().map(|edge| edge.vertices().map(|vertex| vertex.index())).collect();
        let polar = (settings.kind == SpaceKind::Polar).then(|| Polar::new(sites.iter().map(|(site, _)| *site)));
        Self { polar, scale, sites, triangles, edges }
    }

    /// The pairs of samples that the triangles join.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        let edges = if self.polar.is_some() { &[][..] } else { &self.edges };
        edges.iter().map(|edge| edge.map(|site| self.sites[site].1[0]))
    }

    /// The samples that lie on an earlier one.
    pub fn duplicates(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().flat_map(|(_, samples)| &samples[1..]).copied()
    }

    /// `add` gets each sample that has a weight. Beyond the samples, the nearest point among them is used.
    pub fn weigh(&self, point: Vec2, mut add: impl FnMut(usize, f32)) {
        let (point, at) = (finite(point * self.scale), |site: usize| self.sites[site].0);
        let mut give = |site: usize, weight: f32| {
            self.sites[site].1.iter().for_each(|sample| add(*sample, weight / self.sites[site].1.len() as f32))
        };
        if self.polar.as_ref().is_some_and(|polar| polar.weigh(point, &mut give)) {
            return;
        }
        for &[a, b, c] in &self.triangles {
            let areas = [[b, c], [c, a], [a, b]]
                .map(|[from, to]| (at(from) - point).as_dvec2().perp_dot((at(to) - point).as_dvec2()));
            let total: f64 = areas.iter().sum();
            if areas.iter().all(|area| *area >= 0.0) && total > 1e-9 {
                return [a, b, c].into_iter().zip(areas).for_each(|(site, area)| give(site, (area / total) as f32));
            }
        }
        let nearest = |&[a, b]: &[usize; 2]| {
            let (along, offset) = ((at(b) - at(a)).as_dvec2(), (point - at(a)).as_dvec2());
            let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            (offset.distance_squared(along * share), a, b, share as f32)
        };
        match self.edges.iter().map(nearest).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, a, b, share)) => {
                give(a, 1.0 - share);
                give(b, share);
            }
            None => (0..self.sites.len()).for_each(|site| give(site, 1.0)),
        }
    }
}
