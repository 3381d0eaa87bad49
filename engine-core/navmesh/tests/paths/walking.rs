use glam::{Vec2, Vec3, Vec3Swizzles};
use navmesh::{Effect, NavGraph, Reach, Search};

use crate::{Level, path, scattered};

#[test]
fn a_path_over_open_ground_is_one_line_however_many_tiles_it_crosses() {
    let graph = Level::with_floor(60.0).walking();
    let mut random = fastrand::Rng::with_seed(1);
    let tile = graph.mesh().settings().tile_size();
    for round in 0..400 {
        // Half of the ends lie on the sides and corners of tiles.
        let mut along =
            || if round % 2 == 0 { random.f32() * 110.0 - 55.0 } else { random.i32(-8..=8) as f32 * tile / 2.0 };
        let from = [along(), 0.0, along()];
        let to = [along(), 0.0, along()];
        let found = path(&graph, from, to).unwrap();
        assert!((found.length() - Vec3::from(from).distance(to.into())).abs() < 0.001, "{found:?}");
        assert!(round % 2 == 1 || found.points.len() == 2, "{found:?}");
    }
}

#[test]
fn a_path_takes_the_nearer_end_of_a_wall_and_bends_only_there() {
    let mut level = Level::with_floor(40.0);
    level.block([-0.1, 0.0, -21.0], [0.1, 3.0, 20.0]);
    let found = path(&level.walking(), [-30.0, 0.0, 0.0], [30.0, 0.0, 0.0]).unwrap();
    assert!((found.length() - 2.0 * 30.0f32.hypot(20.3)).abs() < 0.3, "{found:?}");
    let corners = &found.points[1..found.points.len() - 1];
    assert!(corners.iter().all(|corner| corner.position.distance(Vec3::Z * 20.0) < 0.7), "{found:?}");
}

/// The exact shortest lengths from one point to the others, over the lines that cross no wall of a level mesh.
fn shortest_lengths(graph: &NavGraph, points: &[Vec3]) -> Vec<f32> {
    let mesh = graph.to_polygons();
    let mut walls = Vec::new();
    for polygon in &mesh.polygons {
        let corner = |index: usize| mesh.vertices[polygon.vertices[index % polygon.vertices.len()] as usize].xz();
        let open = (0..polygon.vertices.len()).filter(|&edge| polygon.neighbours[edge].is_none());
        walls.extend(open.map(|edge| [corner(edge), corner(edge + 1)]));
    }
    // Each wall's start is moved a hair into the open, so that no line passes exactly through one.
    let mut places: Vec<Vec2> = points.iter().map(|point| point.xz()).collect();
    for [start, end] in &walls {
        let [before, _] = walls.iter().find(|wall| wall[1] == *start).unwrap();
        places.push(start - ((end - start).normalize() + (start - before).normalize()).perp() * 0.002);
    }
    let splits = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0;
    let mut lengths = vec![f32::INFINITY; places.len()];
    lengths[0] = 0.0;
    let mut open: Vec<usize> = (0..places.len()).collect();
    while let Some(nearest) = (0..open.len()).min_by(|&a, &b| lengths[open[a]].total_cmp(&lengths[open[b]])) {
        let from = open.swap_remove(nearest);
        for &to in &open {
            let line = [places[from], places[to]];
            let length = lengths[from] + line[0].distance(line[1]);
            if length < lengths[to] && !walls.iter().any(|&wall| splits(line, wall) && splits(wall, line)) {
                lengths[to] = length;
            }
        }
    }
    lengths
}

#[test]
fn paths_among_walls_are_within_a_few_percent_of_the_shortest() {
    let mut ratios = Vec::new();
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut level = Level::with_floor(25.0);
        for owner in 100..130 {
            let mut wall = scattered(&mut random, 22.0, Vec3::new(14.0, 1.0, 0.5));
            wall.matrix3.y_axis.y = 6.0;
            level.set(owner, wall);
        }
        let graph = level.walking();
        let mut anywhere = || Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 48.0;
        let is_free = |point: &Vec3| graph.nearest(*point).is_some_and(|spot| spot.position.xz() == point.xz());
        let points: Vec<_> = std::iter::repeat_with(&mut anywhere).filter(is_free).take(150).collect();
        for (to, shortest) in points.iter().zip(shortest_lengths(&graph, &points)).skip(1) {
            let found = path(&graph, points[0].into(), to.to_array());
            assert_eq!(found.is_some(), shortest.is_finite(), "seed {seed}, to {to}");
            ratios.extend(found.map(|found| found.length_from_above() / shortest));
        }
    }
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    let worst = ratios.iter().copied().fold(0.0, f32::max);
    assert!(ratios.len() > 400 && (0.998..1.002).contains(&mean) && worst < 1.03, "{mean} and {worst}");
}

#[test]
fn a_path_follows_stairs_up_and_down() {
    let mut level = Level::new();
    level.block([-10.0, -0.5, -1.0], [10.0, 0.0, 1.0]);
    for step in 0..8 {
        let half_length = 4.0 - 0.3 * step as f32;
        level.block([-half_length, 0.0, -1.0], [half_length, 0.2 * (step + 1) as f32, 1.0]);
    }
    let graph = level.walking();
    let mut search = Search::default();
    search.corners_only = true;
    assert_eq!(graph.path(Vec3::X * -9.0, Vec3::X * 9.0, &mut search).unwrap().points.len(), 2);
    let found = path(&graph, [-9.0, 0.0, 0.0], [9.0, 0.0, 0.1]).unwrap();
    for step in found.points.windows(2) {
        for share in 0..10 {
            let point = step[0].position.lerp(step[1].position, share as f32 / 10.0);
            let ramp = ((4.15 - point.x.abs()) / 0.3 * 0.2).clamp(0.0, 1.6);
            assert!((point.y - ramp).abs() < 0.25, "{point} in {found:?}");
        }
    }
    assert!((found.length_from_above() - 18.0).abs() < 0.01 && found.length() > 18.7, "{found:?}");
}

#[test]
fn a_long_maze_is_solved_and_a_sealed_room_needs_no_search() {
    let mut level = Level::with_floor(30.0);
    for row in 0..39 {
        let x = row as f32 * 1.5 - 28.5;
        let shift = if row % 2 == 0 { 2.0 } else { -2.0 };
        level.block([x - 0.1, 0.0, shift - 30.0], [x + 0.1, 3.0, shift + 30.0]);
    }
    level.block([40.0, -0.5, 0.0], [44.0, 0.0, 4.0]);
    let graph = level.walking();
    let start = Vec3::new(-29.3, 0.0, 0.0);
    let mut search = Search::default();
    let found = graph.path(start, Vec3::new(29.3, 0.0, 0.0), &mut search).unwrap();
    assert!((2190.0..2270.0).contains(&found.length()), "{}", found.length());
    assert!(search.visits() > 150);
    assert_eq!(graph.path(start, Vec3::new(42.0, 0.0, 2.0), &mut search), None);
    assert_eq!(search.visits(), 0);

    let other = Level::with_floor(3.0).walking();
    assert_eq!(other.path(Vec3::ZERO, Vec3::X, &mut search).unwrap().points.len(), 2);
    assert_eq!(graph.path(start, Vec3::new(29.3, 0.0, 0.0), &mut search), Some(found));
}

#[test]
fn dear_ground_is_avoided_only_where_that_pays() {
    let across = |cost| {
        let mut level = Level::with_floor(20.0);
        level.volume([-2.0, -1.0, -6.0], [2.0, 1.0, 6.0], Effect::Cost(cost));
        path(&level.walking(), [-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]).unwrap().length()
    };
    assert!(across(1.5) < 20.05, "{}", across(1.5));
    assert!((23.9..24.8).contains(&across(4.0)), "{}", across(4.0));
}

#[test]
fn a_river_is_crossed_squarely_and_a_road_is_joined() {
    let mut level = Level::with_floor(25.0);
    level.volume([-2.0, -1.0, -30.0], [2.0, 1.0, 30.0], Effect::Cost(20.0));
    let found = path(&level.walking(), [-15.0, 0.0, -12.0], [15.0, 0.0, 18.0]).unwrap();
    let wet: Vec<_> = found.positions().filter(|point| point.x.abs() < 2.5).collect();
    assert!((wet[0].z - wet[wet.len() - 1].z).abs() < 0.5 && found.length() < 45.5, "{found:?}");

    let mut level = Level::with_floor(25.0);
    level.volume([-30.0, -1.0, 4.0], [30.0, 1.0, 6.0], Effect::Cost(0.2));
    let found = path(&level.walking(), [-20.0, 0.0, 0.0], [20.0, 0.0, 0.0]).unwrap();
    let on_road: Vec<_> = found.positions().filter(|point| point.z > 3.5).collect();
    assert!(on_road[0].x < -18.0 && on_road[on_road.len() - 1].x > 18.0, "{found:?}");
}

#[test]
fn dear_ground_is_left_and_entered_by_its_nearest_edge() {
    let mut level = Level::with_floor(25.0);
    level.volume([-10.0, -1.0, -10.0], [10.0, 1.0, 10.0], Effect::Cost(50.0));
    let graph = level.walking();
    for outside in [[-20.0, 0.0, 10.5], [3.0, 0.0, -20.0], [20.0, 0.0, 0.0]] {
        let inside = [3.0, 0.0, 9.0];
        let [leaving, entering] =
            [(inside, outside), (outside, inside)].map(|(from, to)| path(&graph, from, to).unwrap());
        for edge in [leaving.points[1], entering.points[entering.points.len() - 2]] {
            assert!(edge.position.distance(Vec3::new(3.0, 0.0, 10.2)) < 0.3, "{leaving:?} and {entering:?}");
        }
    }
}

#[test]
fn a_point_snaps_to_the_storey_below_it_and_only_within_reach() {
    let mut level = Level::with_floor(5.0);
    level.block([-5.0, 2.4, -5.0], [5.0, 2.6, 5.0]);
    let graph = level.walking();
    let snapped = |point: [f32; 3]| graph.nearest(point.into()).map(|spot| (spot.position * 10.0).round() / 10.0);
    assert_eq!(snapped([1.0, 1.7, 1.0]), Some(Vec3::new(1.0, 0.0, 1.0)));
    assert_eq!(snapped([1.0, 2.5, 1.0]), Some(Vec3::new(1.0, 2.6, 1.0)));
    assert!(snapped([5.8, 0.0, 1.0]).is_some_and(|spot| spot.distance(Vec3::new(4.7, 0.0, 1.0)) < 0.15));
    for far in [[6.2, 0.0, 1.0], [0.0, 4.6, 0.0], [0.0, -2.0, 0.0], [f32::NAN; 3], [f32::MAX; 3], [f32::MIN; 3]] {
        assert_eq!(snapped(far), None, "{far:?}");
    }
    let anywhere = Reach { sideways: f32::INFINITY, vertical: f32::INFINITY };
    assert!(graph.nearest_within(Vec3::splat(500.0), anywhere).is_some());
    assert_eq!(Level::new().walking().nearest_within(Vec3::ZERO, anywhere), None);
    assert_eq!(path(&graph, [1.0, 0.0, 1.0], [1.0, 0.0, 1.0]).unwrap().points.len(), 2);
}
