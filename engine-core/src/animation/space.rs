//! The weights of a blendspace's samples at a point.

use glam::Vec2;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use super::components::{Blendspace, SpaceKind};

/// How much a change of direction counts against one of speed.
const DIRECTION_WEIGHT: f32 = 2.0;

/// Weights are never negative, sum to one, are continuous, and do not depend on the order of the samples.
#[derive(Clone, Debug, Default)]
pub struct Space {
    is_polar: bool,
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
        sites.iter().for_each(|(site, _)| _ = mesh.insert(Point2::new(site.x.into(), site.y.into())));
        let triangles = mesh.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index())).collect();
        let edges = mesh.undirected_edges().map(|edge| edge.vertices().map(|vertex| vertex.index())).collect();
        Self { is_polar: settings.kind == SpaceKind::Polar, scale, sites, triangles, edges }
    }

    /// The pairs of samples that the triangles join.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        self.edges.iter().filter(|_| !self.is_polar).map(|edge| edge.map(|site| self.sites[site].1[0]))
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
        if self.is_polar {
            let point = point.clamp_length_max(self.sites.iter().map(|(site, _)| site.length()).fold(0.0, f32::max));
            let (rest, sites) = (self.sites.iter().position(|(site, _)| *site == Vec2::ZERO), 0..self.sites.len());
            let band = |site: usize| self.band(site, point, rest.is_some());
            let total: f32 = sites.clone().map(band).sum();
            if total > 0.0 {
                // A sample at rest has no direction. It makes up for the others being too fast.
                let speed: f32 = sites.clone().map(|site| band(site) / total * at(site).length()).sum();
                let moving = rest.map_or(1.0, |_| (point.length() / speed).min(1.0));
                return sites.for_each(|site| {
                    give(site, if Some(site) == rest { 1.0 - moving } else { band(site) / total * moving })
                });
            }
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
                [(a, 1.0 - share), (b, share)].into_iter().for_each(|(site, weight)| give(site, weight))
            }
            None => (0..self.sites.len()).for_each(|site| give(site, 1.0)),
        }
    }

    /// Johansen's polar gradient bands, with chords for angles: those have no jump behind the character or at rest.
    fn band(&self, site: usize, point: Vec2, has_rest: bool) -> f32 {
        let (own, moving) =
            (self.sites[site].0, self.sites.iter().map(|(site, _)| *site).filter(|site| *site != Vec2::ZERO));
        // With nothing at rest to take over, direction has to fade out towards the origin.
        let least = if has_rest { 1e-12 } else { moving.clone().map(Vec2::length).fold(f32::MAX, f32::min) * 0.25 };
        let heading = |vector: Vec2| vector / vector.length().max(least) * DIRECTION_WEIGHT;
        let against = |other: Vec2| {
            let towards = |to: Vec2| {
                (heading(to) - heading(own))
                    .extend((to.length() - own.length()) * 2.0 / (own.length() + other.length()))
            };
            1.0 - towards(point).dot(towards(other)) / towards(other).length_squared()
        };
        if own == Vec2::ZERO {
            0.0
        } else {
            moving.filter(|other| *other != own).map(against).fold(1.0, f32::min).max(0.0)
        }
    }
}
