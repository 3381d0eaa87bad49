use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, IVec3, Vec3};
use solids::surface::{Brush, Facet, Source, smooth_normals, visible};
use solids::{Bounds, Solid, shapes::Shape};

use crate::shapes::every_shape;
use crate::support::*;

/// Each brush has the indices of the cutters that carve it.
#[derive(Default)]
struct Level {
    brushes: Vec<(Solid<()>, Vec<usize>)>,
    cutters: Vec<Solid<()>>,
}

impl Level {
    fn of(solids: impl IntoIterator<Item = Solid<()>>) -> Self {
        Self { brushes: solids.into_iter().map(|solid| (solid, Vec::new())).collect(), cutters: Vec::new() }
    }

    fn random(seed: u64, cuts: usize, solid: impl Fn(&mut Rng) -> Solid<()>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut level = Self::of((0..rng.usize(2..10)).map(|_| solid(&mut rng)));
        for cutter in 0..cuts {
            level.cutters.push(solid(&mut rng));
            for (_, cutters) in level.brushes.iter_mut().filter(|_| rng.u8(..4) > 0) {
                cutters.push(cutter);
            }
        }
        level
    }

    fn cut(mut self, cutter: Solid<()>) -> Self {
        for (_, cutters) in &mut self.brushes {
            cutters.push(self.cutters.len());
        }
        self.cutters.push(cutter);
        self
    }

    fn transformed(mut self, mut matrix: impl FnMut() -> DAffine3) -> Self {
        for solid in self.brushes.iter_mut().map(|(solid, _)| solid).chain(&mut self.cutters) {
            *solid = solid.transformed(matrix()).unwrap();
        }
        self
    }

    fn brush(&self, index: usize) -> Brush<'_, ()> {
        let (solid, cutters) = &self.brushes[index];
        Brush { solid, rank: index as u128, hides: true, cutters }
    }

    fn neighbours(&self, index: usize) -> Vec<Brush<'_, ()>> {
        let others = (0..self.brushes.len()).filter(|other| *other != index).map(|other| self.brush(other));
        others.filter(|other| other.solid.bounds().touches(&self.brushes[index].0.bounds())).collect()
    }

    fn facets_of(&self, index: usize) -> Vec<Facet> {
        visible(&self.brush(index), &self.neighbours(index), &self.cutters.iter().collect::<Vec<_>>())
    }

    fn facets(&self) -> Vec<Facet> {
        (0..self.brushes.len()).flat_map(|index| self.facets_of(index)).collect()
    }

    fn contains(&self, point: DVec3) -> bool {
        let is_cut = |cutters: &[usize]| cutters.iter().any(|cutter| self.cutters[*cutter].contains(point));
        self.brushes.iter().any(|(solid, cutters)| solid.contains(point) && !is_cut(cutters))
    }

    /// The area and the volume of a level of boxes with whole corners from 0 to `size`.
    fn count_voxels(&self, size: i32) -> [f64; 2] {
        let is_full = |cell: &IVec3| self.contains(cell.as_dvec3() + 0.5);
        let cells = (0..size.pow(3)).map(|at| IVec3::new(at % size, at / size % size, at / size / size));
        let full: Vec<_> = cells.filter(is_full).collect();
        let beside =
            full.iter().flat_map(|cell| IVec3::AXES.into_iter().flat_map(move |axis| [cell + axis, cell - axis]));
        [beside.filter(|cell| !is_full(cell)).count() as f64, full.len() as f64]
    }

    /// The volume, by subtracting solids from each other.
    fn volume(&self) -> f64 {
        let without = |pieces: Vec<Solid<()>>, cutter: &Solid<()>| {
            pieces.iter().flat_map(|piece| piece.subtract(cutter).unwrap()).collect::<Vec<_>>()
        };
        let mut all: Vec<Solid<()>> = Vec::new();
        for (solid, cutters) in &self.brushes {
            let cutters = cutters.iter().map(|cutter| &self.cutters[*cutter]);
            all.extend(cutters.chain(&all).fold(vec![solid.clone()], without));
        }
        volume_of(&all)
    }
}

fn triangles(facets: &[Facet]) -> impl Iterator<Item = [DVec3; 3]> {
    facets.iter().flat_map(|facet| facet.triangles.iter().map(|corners| corners.map(|at| facet.positions[at as usize])))
}

fn area(facets: &[Facet]) -> f64 {
    triangles(facets).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn volume(facets: &[Facet]) -> f64 {
    triangles(facets).map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum()
}

/// The edges with no opposite, once vertices with the same bits are welded.
fn open_edges(facets: &[Facet]) -> usize {
    let mut balance = BTreeMap::new();
    for triangle in triangles(facets) {
        let [a, b, c] = triangle.map(|corner| corner.as_vec3().to_array().map(f32::to_bits));
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *balance.entry([from.min(to), from.max(to)]).or_insert(0) += if from < to { 1 } else { -1 };
        }
    }
    balance.values().filter(|count| **count != 0).count()
}

/// Whether a vertex lies inside an edge.
fn has_t_junction(facets: &[Facet]) -> bool {
    let vertices: Vec<_> = triangles(facets).flatten().collect();
    triangles(facets).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).any(|[from, to]| {
        let is_inside = |at: &DVec3| at.distance(from) + at.distance(to) - from.distance(to) < 1e-12;
        vertices.iter().filter(|at| **at != from && **at != to).any(is_inside)
    })
}

#[test]
fn boxes_and_cuts_give_a_closed_surface_with_the_area_of_their_voxels() {
    for seed in 0..1500 {
        let mut level = Level::random(seed, seed as usize % 4, |rng| grid_box(rng, 6));
        if seed % 5 == 0 {
            for (_, cutters) in &mut level.brushes {
                cutters.reverse();
            }
        }
        let expected = level.count_voxels(6);
        let matrix = if seed % 3 == 0 { turn(&mut Rng::with_seed(seed)) } else { DAffine3::IDENTITY };
        let facets = level.transformed(|| matrix).facets();
        assert_eq!(open_edges(&facets), 0, "seed {seed}");
        assert!(seed % 10 != 0 || !has_t_junction(&facets), "seed {seed}");
        assert_near(area(&facets), expected[0]);
        assert_near(volume(&facets), expected[1]);
    }
}

#[test]
fn positions_rounded_to_single_precision_still_meet() {
    for seed in 0..500 {
        let level = Level::random(seed, seed as usize % 4, |rng| grid_box(rng, 6));
        let [expected, _] = level.count_voxels(6);
        let mut rng = Rng::with_seed(seed);
        let matrix = if seed % 2 == 0 { turn(&mut rng) } else { DAffine3::IDENTITY };
        let facets = level.transformed(|| DAffine3::from_translation(point(&mut rng) * 4e-6) * matrix).facets();
        assert_eq!(open_edges(&facets), 0, "seed {seed}");
        assert!((area(&facets) - expected).abs() < 1e-2, "seed {seed}");
    }
}

#[test]
fn slanted_and_turned_solids_give_a_closed_surface_around_their_volume() {
    let mut open = Vec::new();
    for seed in 0..1000 {
        let cuts = seed as usize % 3;
        let level = match seed % 2 {
            0 => Level::random(seed, cuts, |rng| grid_hull(rng, 3)),
            _ => Level::random(seed, cuts, any_solid),
        };
        let facets = level.facets();
        if open_edges(&facets) > 0 {
            open.push(seed);
        }
        assert!(seed % 5 != 0 || (volume(&facets) - level.volume()).abs() < 1e-3, "seed {seed}");
    }
    assert_eq!(open, [0; 0]);
}

/// Solids that would meet exactly, each moved and turned by up to `noise`.
fn shaken(seed: u64, noise: f64) -> Level {
    let mut rng = Rng::with_seed(seed);
    let solid: fn(&mut Rng) -> Solid<()> =
        if seed.is_multiple_of(4) { |rng| grid_hull(rng, 3) } else { |rng| grid_box(rng, 4) };
    Level::random(seed, seed as usize % 3, solid).transformed(|| {
        let rotation = DQuat::from_scaled_axis(point(&mut rng) * noise / 4.0);
        DAffine3::from_rotation_translation(rotation, point(&mut rng) * noise)
    })
}

#[test]
fn faces_that_nearly_meet_at_any_scale_leave_few_open_edges() {
    // Gaps about the size of the tolerance are the worst case: some count as contacts and others do not.
    for (noise, share) in [(1e-9, 0.0), (1e-7, 0.0), (1e-6, 0.0), (3e-5, 1e-2), (1e-3, 2e-3), (1e-2, 1e-4)] {
        let mut open = 0;
        let mut edges = 0;
        for seed in 0..400 {
            let facets = shaken(seed, noise).facets();
            open += open_edges(&facets);
            edges += triangles(&facets).count() * 3 / 2;
        }
        assert!(open as f64 <= share * edges as f64, "{open} of {edges} at {noise}");
    }
}

#[test]
fn small_round_shapes_keep_their_corners() {
    for shape in [Shape::Cylinder { sides: 512 }, Shape::Cone { sides: 512 }] {
        let solids = shape.solids(Bounds { min: DVec3::ZERO, max: DVec3::splat(0.1) }).unwrap();
        let facets = Level::of([solids[0].clone(), cuboid([-1.0; 3], [1.0, 0.0, 1.0])]).facets();
        assert_eq!(open_edges(&facets), 0);
        assert_eq!(facets.len(), solids[0].faces().len() - 1 + 6);
    }
}

#[test]
fn every_shape_is_closed_on_a_floor_and_as_a_cut() {
    for shape in [3, 8, 24].into_iter().flat_map(every_shape) {
        let solids = shape.solids(Bounds { min: DVec3::ZERO, max: DVec3::new(4.0, 3.0, 4.0) }).unwrap();
        let floor = cuboid([-2.0, -1.0, -2.0], [6.0, 0.0, 6.0]);
        let standing = Level::of(solids.iter().cloned().chain([floor])).facets();
        let carved = solids.iter().cloned().fold(Level::of([cuboid([0.0; 3], [4.0, 3.0, 4.0])]), Level::cut).facets();
        assert_eq!([open_edges(&standing), open_edges(&carved)], [0, 0], "{shape:?}");
        assert_near(volume(&standing), 64.0 + volume_of(&solids));
        assert_near(volume(&carved), 48.0 - volume_of(&solids));
    }
}

#[test]
fn a_wall_with_a_doorway_has_few_triangles() {
    let level = Level::of([cuboid([0.0; 3], [5.0, 3.0, 1.0])]).cut(cuboid([2.0, 0.0, -1.0], [3.0, 2.0, 2.0]));
    let facets = level.facets();
    assert_eq!(triangles(&facets).count(), 28);
    let walls: Vec<_> = facets.iter().skip(6).map(|facet| (facet.source, facet.normal)).collect();
    let wall = |face, normal| (Source::Cutter { cutter: 0, face }, normal);
    assert_eq!(walls, [wall(0, DVec3::X), wall(1, DVec3::NEG_X), wall(3, DVec3::NEG_Y)]);
}

#[test]
fn of_coincident_faces_the_higher_rank_shows_and_glass_hides_nothing() {
    let level = Level::of([cuboid([0.0; 3], [1.0; 3]), cuboid([0.0; 3], [1.0; 3])]);
    assert_eq!([0, 1].map(|index| area(&level.facets_of(index))), [0.0, 6.0]);
    let glass = |index| Brush { hides: false, ..level.brush(index) };
    assert_eq!(area(&visible(&level.brush(0), &[glass(1)], &[])), 6.0);
    assert_eq!(area(&visible(&glass(0), &[level.brush(1)], &[])), 6.0);
}

#[test]
fn the_order_of_neighbours_and_cutters_that_carve_nothing_change_nothing() {
    for seed in 0..200 {
        let level = Level::random(seed, 2, any_solid);
        let mut rng = Rng::with_seed(seed + 1000);
        let mut neighbours = level.neighbours(0);
        rng.shuffle(&mut neighbours);
        let idle = any_solid(&mut rng);
        let cutters: Vec<_> = level.cutters.iter().chain([&idle]).collect();
        assert_eq!(visible(&level.brush(0), &neighbours, &cutters), level.facets_of(0), "seed {seed}");
    }
}

#[test]
fn a_floor_under_thousands_of_boxes_shows_between_them() {
    let place = |at: u32| DVec3::new((at % 60 * 2).into(), 0.0, (at / 60 * 2).into());
    let boxes = (0..3600).map(|at| cuboid(place(at).into(), (place(at) + 1.0).into()));
    let facets = Level::of(boxes.chain([cuboid([0.0, -1.0, 0.0], [120.0, 0.0, 120.0])])).facets();
    assert_eq!(open_edges(&facets), 0);
    assert_eq!(area(&facets), 2.0 * 120.0 * 120.0 + 4.0 * 120.0 + 4.0 * 3600.0);
}

#[test]
fn normals_are_smoothed_across_brushes_but_not_round_sharp_edges() {
    let bounds = Bounds { min: DVec3::splat(-2.0), max: DVec3::splat(2.0) };
    let level = Level::of(Shape::Pipe { sides: 12, thickness: 0.5 }.solids(bounds).unwrap());
    let facets = level.facets_of(0);
    let others: Vec<_> = (1..12).flat_map(|index| level.facets_of(index)).collect();
    assert_eq!(facets.len(), 4);
    for (facet, normals) in facets.iter().zip(smooth_normals(&facets, &others, 0.7)) {
        for (position, normal) in facet.positions.iter().zip(normals) {
            let outward = position.with_y(0.0).normalize().as_vec3();
            let expected = if facet.normal.y == 0.0 { outward } else { Vec3::Y };
            assert!(normal.dot(expected).abs() > 0.99999 && normal.dot(facet.normal.as_vec3()) > 0.9);
        }
    }
}
