use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DAffine3, DVec3};
use solids::{Edge, Error, Plane, Solid};

use crate::support::*;

fn cube() -> Solid<()> {
    cuboid([0.0; 3], [2.0; 3])
}

fn numbered(solid: &Solid<()>, first: usize) -> Solid<usize> {
    Solid::from_planes(solid.planes().zip(first..)).unwrap()
}

fn vertex_at<T>(solid: &Solid<T>, place: [f64; 3]) -> usize {
    solid.vertices().iter().position(|vertex| *vertex == place.into()).unwrap()
}

fn of_planes(planes: impl IntoIterator<Item = Plane>) -> Result<Solid<()>, Error> {
    Solid::from_planes(planes.into_iter().map(|plane| (plane, ())))
}

#[test]
fn a_solid_is_what_is_subtracted_plus_what_is_shared() {
    let mut overlapping = 0;
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let [a, b] = [(); 2].map(|()| any_solid(&mut rng));
        let pieces = a.subtract(&b).unwrap();
        let shared = a.intersect(&b).map_or(0.0, |shared| shared.volume());
        assert_near(volume_of(&pieces) + shared, a.volume());
        assert_valid_and_apart(&pieces);
        assert_eq!(a.overlaps(&b), shared > 0.0);
        assert!(pieces.iter().all(|piece| !piece.overlaps(&b)), "seed {seed}");
        overlapping += usize::from(shared > 0.0);
    }
    assert!(overlapping > 500);
}

#[test]
fn a_doorway_leaves_two_jambs_and_a_lintel() {
    let wall = numbered(&cuboid([0.0; 3], [5.0, 3.0, 1.0]), 0);
    let pieces = wall.subtract(&numbered(&cuboid([2.0, 0.0, -1.0], [3.0, 2.0, 2.0]), 6)).unwrap();
    assert_eq!(pieces.iter().map(Solid::volume).collect::<Vec<_>>(), [6.0, 6.0, 1.0]);
    assert_eq!(pieces[2].best_match(&Plane::new(DVec3::NEG_Y, 0.0).unwrap()).data, 9);
}

#[test]
fn a_hundred_turns_that_make_a_circle_leave_vertices_on_the_grid() {
    for seed in 0..50 {
        let mut rng = Rng::with_seed(seed);
        let start = grid_hull(&mut rng, 8).transformed(DAffine3::from_translation(grid_point(&mut rng, 200))).unwrap();
        let pivot = DAffine3::from_translation(grid_point(&mut rng, 200));
        let axis = if seed % 2 == 0 { DVec3::Y } else { point(&mut rng).normalize() };
        let step = pivot * DAffine3::from_axis_angle(axis, TAU / 100.0) * pivot.inverse();
        let mut solid = start.clone();
        for _ in 0..100 {
            solid = of_planes(solid.transformed(step).unwrap().planes()).unwrap();
        }
        assert_eq!(solid.vertices().len(), start.vertices().len());
        assert!(solid.vertices().iter().all(|vertex| start.vertices().contains(vertex)), "seed {seed}");
    }
}

#[test]
fn mirrors_and_shears_keep_a_solid_valid() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let solid = any_solid(&mut rng);
        let [x, y, z, shift] = [(); 4].map(|()| point(&mut rng));
        let matrix = DAffine3::from_cols(x, y, z, shift);
        let changed = solid.transformed(matrix).unwrap();
        assert_valid(&changed);
        assert_near(changed.volume(), solid.volume() * matrix.matrix3.determinant().abs());
    }
}

#[test]
fn a_hull_holds_its_points_and_ignores_those_that_are_nearly_on_a_face() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let matrix = turn(&mut rng);
        let noise = [0.0, 1e-12, 1e-8, 1e-6, 1e-5][seed as usize % 5];
        let mut points: Vec<_> = (0..40).map(|_| grid_point(&mut rng, 2)).collect();
        points.extend(cube().vertices());
        let points: Vec<_> = points.iter().map(|at| matrix.transform_point3(*at) + point(&mut rng) * noise).collect();
        let hull = Solid::hull(&points, |_| ()).unwrap();
        assert_valid(&hull);
        assert!(points.iter().all(|at| hull.planes().all(|plane| plane.height(*at) < 1e-5)), "seed {seed}");
        assert!((hull.volume() - 8.0).abs() < 1e-3);
        assert!(noise > 1e-8 || hull.faces().len() == 6);
    }
}

#[test]
fn a_hull_of_many_faces_has_only_the_vertices_that_it_was_given() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let points: Vec<_> = (0..20).map(|_| point(&mut rng) * 2.0 + 100.0).collect();
        let hull = Solid::hull(&points, |_| ()).unwrap();
        // Where two faces are nearly one, a vertex can slide along the fold within the tolerance.
        let fold =
            |edge: &Edge| hull.faces()[edge.faces[0]].plane.normal.distance(hull.faces()[edge.faces[1]].plane.normal);
        if hull.edges().iter().any(|edge| fold(edge) < 1e-4) {
            continue;
        }
        let given = points.iter().filter(|point| hull.vertices().iter().any(|at| at.distance(**point) < 1e-6));
        assert_eq!(given.count(), hull.vertices().len(), "seed {seed}");
    }
}

#[test]
fn an_edit_gives_a_valid_solid_or_refuses() {
    let mut made = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut solid = any_solid(&mut rng);
        for _ in 0..20 {
            let face = rng.usize(..solid.faces().len());
            let edge = rng.choice(solid.edges()).unwrap().vertices;
            let by = f64::from(rng.i32(-8..8)) / 4.0;
            let result = match rng.u8(..6) {
                0 => solid.move_faces(&[face], by),
                1 => solid.extrude(face, by),
                2 => solid.move_vertices(&[(edge[0], grid_point(&mut rng, 4))]),
                3 => solid.move_vertices(&[(edge[0], solid.vertices()[edge[1]])]),
                4 => solid.bevel(&[edge], by / 4.0, rng.usize(..4)),
                _ => solid.clipped(Plane::through(solid.vertices()[edge[0]], point(&mut rng)).unwrap(), ()),
            };
            if let Ok(edited) = result {
                assert_valid(&edited);
                solid = edited;
                made += 1;
            }
        }
    }
    assert!((2000..5500).contains(&made), "{made}");
}

#[test]
fn faces_move_and_extrude() {
    assert_eq!(cube().move_faces(&[1, 3], 1.0), Ok(cuboid([0.0; 3], [3.0, 3.0, 2.0])));
    assert_eq!(cube().move_faces(&[1], -2.0), Err(Error::Flat));
    assert_eq!(cube().move_faces(&[1], -3.0), Err(Error::Empty));
    assert_eq!(cube().move_faces(&[6], 1.0), Err(Error::NoSuchPart));
    let chipped = cube().clipped(Plane::new(DVec3::ONE, 5.0).unwrap(), ()).unwrap();
    assert_eq!(chipped.move_faces(&[6], 1.0), Err(Error::LosesFace));
    assert_eq!(cube().extrude(3, 1.0).unwrap().bounds(), cuboid([0.0, 2.0, 0.0], [2.0, 3.0, 2.0]).bounds());
    assert_eq!(cube().extrude(3, -0.5).unwrap().bounds(), cuboid([0.0, 1.5, 0.0], [2.0; 3]).bounds());
}

#[test]
fn vertices_weld_and_faces_keep_their_data() {
    let cube = numbered(&cube(), 0);
    let moves = [0.0, 2.0].map(|x| (vertex_at(&cube, [x, 2.0, 2.0]), DVec3::new(x, 0.0, 2.0)));
    let wedge = cube.move_vertices(&moves).unwrap();
    assert_eq!((wedge.vertices().len(), wedge.volume()), (6, 4.0));
    let mut data: Vec<_> = wedge.faces().iter().map(|face| face.data).collect();
    data.sort();
    assert_eq!(data, [0, 1, 2, 3, 4]);
    assert_eq!(cube.move_vertices(&[(0, DVec3::ONE)]), Err(Error::NotConvex));
    let through: Vec<_> = cube.faces()[3].corners.iter().map(|at| (*at, cube.vertices()[*at].with_y(-1.0))).collect();
    assert_eq!(cube.move_vertices(&through), Err(Error::NotConvex));
}

#[test]
fn a_bevel_cuts_its_width_off_both_faces() {
    let edge = [[0.0, 2.0, 2.0], [2.0; 3]].map(|end| vertex_at(&cube(), end));
    assert_near(cube().bevel(&[edge], 1.0, 1).unwrap().volume(), 7.0);
    assert_near(cube().bevel(&[edge], 1.0, 400).unwrap().volume(), 6.0 + PI / 2.0);
    assert_eq!(cube().bevel(&[edge], 2.0, 1), Err(Error::LosesFace));
    let all: Vec<_> = cube().edges().iter().map(|edge| edge.vertices).collect();
    assert_eq!(cube().bevel(&all, 0.25, 3).unwrap().faces().len(), 6 + 36);
}

#[test]
fn hollow_makes_walls_and_merge_fills_them() {
    let walls = numbered(&cube(), 0).hollow(0.25).unwrap();
    assert_valid_and_apart(&walls);
    assert_eq!((walls.len(), volume_of(&walls)), (6, 8.0 - 1.5f64.powi(3)));
    assert_eq!(walls[0].bounds().size(), DVec3::new(2.0, 0.25, 2.0));
    assert_eq!(Solid::merge(&walls).unwrap().volume(), 8.0);
    assert_eq!(cube().hollow(1.0), Err(Error::TooThick));
}

#[test]
fn a_ray_enters_by_the_near_face() {
    let hit = cube().hit(DVec3::new(1.0, 6.0, 1.0), DVec3::NEG_Y * 2.0).unwrap();
    assert_eq!((hit.face, hit.distance), (3, 2.0));
    assert_eq!(cube().hit(DVec3::new(3.0, 6.0, 1.0), DVec3::NEG_Y), None);
    assert_eq!(cube().hit(DVec3::ONE, DVec3::NEG_Y), None);
}

#[test]
fn numbers_that_are_not_finite_or_are_huge_are_refused() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, 1e7] {
        let expected = Err(if bad.is_finite() { Error::TooFar } else { Error::NotFinite });
        assert_eq!(cube().move_faces(&[0], bad), expected);
        assert_eq!(cube().move_vertices(&[(0, DVec3::splat(bad))]), expected);
        assert_eq!(cube().transformed(DAffine3::from_translation(DVec3::splat(bad))), expected);
        assert_eq!(cube().transformed(DAffine3::from_scale(DVec3::splat(bad))), expected);
        assert!(cube().hollow(bad).is_err() && cube().extrude(0, bad).is_err());
        assert!(cube().bevel(&[cube().edges()[0].vertices], bad, 2).is_err());
    }
    assert_eq!(cube().transformed(DAffine3::from_scale(DVec3::new(1.0, 0.0, 1.0))), Err(Error::Flat));
    assert_eq!(of_planes(cube().planes().skip(1)), Err(Error::Open));
    assert_eq!(of_planes([]), Err(Error::Open));
    assert_eq!(of_planes(std::iter::repeat(cube().faces()[0].plane)), Err(Error::TooManyFaces));
    assert_eq!(Solid::hull(&[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y], |_| ()), Err(Error::Flat));
    let mut rng = Rng::with_seed(1);
    let ball: Vec<_> = (0..20_000).map(|_| point(&mut rng).normalize()).collect();
    assert_eq!(Solid::hull(&ball, |_| ()), Err(Error::TooManyFaces));
}
