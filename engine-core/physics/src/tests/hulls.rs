//! Convex hulls and decompositions.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};

use super::stage::box_mesh;
use crate::{Mesh, convex_decomposition, convex_hull};

/// How far a point lies outside a hull. Slivers have no plane to speak of.
fn outside(hull: &Mesh, point: Vec3) -> f32 {
    let height = |triangle| {
        let [a, b, c] = hull.corners(triangle).map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        (normal.length() > 1e-3 * (b - a).length_squared()).then(|| normal.normalize().dot(point.as_dvec3() - a) as f32)
    };
    (0..hull.triangles.len()).filter_map(height).fold(f32::MIN, f32::max)
}

fn is_closed(hull: &Mesh) -> bool {
    let edges: BTreeSet<_> = hull.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    edges.len() == 3 * hull.triangles.len() && edges.iter().all(|&(from, to)| edges.contains(&(to, from)))
}

#[test]
fn a_hull_is_closed_and_holds_its_points() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let rotation = Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 3.0) * (seed % 3) as f32);
        // A coarse lattice has many points in one plane, and in one place.
        let steps = [1, 2, 4, 1000][seed as usize % 4];
        let count = random.usize(1..300);
        let mut number = || random.u16(0..=steps) as f32 / f32::from(steps);
        let points: Vec<Vec3> = (0..count).map(|_| rotation * Vec3::new(number(), number(), number())).collect();
        let hull = convex_hull(&points, 1000).unwrap();
        assert!(is_closed(&hull) && hull.volume() > 0.0, "{seed}");
        assert!(points.iter().all(|&point| outside(&hull, point) < 1e-3), "{seed}");
        let small = convex_hull(&points, 12).unwrap();
        assert!(is_closed(&small) && small.vertices.len() <= 12 && small.volume() > 0.4 * hull.volume(), "{seed}");
    }
}

#[test]
fn a_subdivided_cube_has_eight_corners() {
    let lattice: Vec<Vec3> =
        (0..125_u8).map(|index| Vec3::from([index % 5, index / 5 % 5, index / 25].map(f32::from))).collect();
    let hull = convex_hull(&lattice, 64).unwrap();
    assert_eq!((hull.vertices.len(), hull.volume().round()), (8, 64.0));
}

#[test]
fn flat_input_gets_a_thickness_and_no_input_no_hull() {
    let square = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z, Vec3::NAN];
    assert!((convex_hull(&square, 64).unwrap().volume() - 0.002).abs() < 1e-5);
    for count in 1..4 {
        assert!(is_closed(&convex_hull(&square[..count], 64).unwrap()));
    }
    assert_eq!((convex_hull(&[], 64), convex_hull(&[Vec3::INFINITY], 64)), (None, None));
    assert_eq!(convex_decomposition(&square, &[[0, 0, 1], [0, 1, 4], [0, 1, 9]], 8), []);
    assert_eq!(convex_decomposition(&square, &[[0, 1, 2], [1, 3, 2]], 8).len(), 1);
}

#[test]
fn a_decomposed_arch_keeps_its_opening() {
    let mut arch = Mesh::default();
    for piece in [([-2.0, 0.0], [-1.0, 3.0]), ([1.0, 0.0], [2.0, 3.0]), ([-2.0, 3.0], [2.0, 4.0])] {
        let mesh = box_mesh([piece.0[0], piece.0[1], 0.0], [piece.1[0], piece.1[1], 1.0]);
        let first = arch.vertices.len() as u32;
        arch.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| index + first)));
        arch.vertices.extend(mesh.vertices);
    }
    let hulls = convex_decomposition(&arch.vertices, &arch.triangles, 8);
    let distance = |point| hulls.iter().map(|hull| outside(hull, point)).fold(f32::MAX, f32::min);
    assert!((3..=8).contains(&hulls.len()), "{}", hulls.len());
    assert!(distance(Vec3::new(0.85, 2.7, 0.5)) > 0.0 && distance(Vec3::new(0.0, 1.0, 0.5)) > 0.8);
    assert!(arch.vertices.iter().all(|&vertex| distance(vertex) < 0.001));
    assert_eq!(hulls, convex_decomposition(&arch.vertices, &arch.triangles, 8));
    assert_eq!(convex_decomposition(&arch.vertices, &arch.triangles, 2).len(), 2);
}
