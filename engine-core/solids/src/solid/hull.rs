//! The convex hull: triangles by exact tests, of which those in one plane then become one face.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{Solid, around};
use crate::bounds::Bounds;
use crate::error::{Error, check_points};
use crate::plane::Plane;
use crate::precision::{MAX_FACES, TOLERANCE};

/// A solid of the most faces has half as many.
const MAX_TRIANGLES: usize = 8 * MAX_FACES;

impl<T> Solid<T> {
    /// The smallest solid that holds the points. `data` is asked for each face.
    pub fn hull(points: &[DVec3], mut data: impl FnMut(&Plane) -> T) -> Result<Self, Error> {
        check_points(points)?;
        let center = Bounds::of(points.iter().copied()).center();
        let mut points = points.to_vec();
        // The far points first, so that most of the others are inside by their turn.
        points.sort_by(|a, b| b.distance_squared(center).total_cmp(&a.distance_squared(center)));
        let mut triangles = tetrahedron(&points).ok_or(Error::Flat)?;
        for point in 0..points.len() {
            add_point(&mut triangles, &points, point);
            if triangles.len() > MAX_TRIANGLES {
                return Err(Error::TooManyFaces);
            }
        }
        let planes = planes_of(triangles.iter().map(|triangle| triangle.map(|corner| points[corner])).collect());
        match Solid::from_planes(planes.into_iter().map(|plane| (plane, ()))) {
            Ok(solid) => Ok(solid.map(|face| data(&face.plane))),
            Err(Error::Open | Error::Empty) => Err(Error::Flat),
            Err(error) => Err(error),
        }
    }
}

fn sees(points: &[DVec3], point: usize, [a, b, c]: [usize; 3]) -> bool {
    let at = |index: usize| robust::Coord3D { x: points[index].x, y: points[index].y, z: points[index].z };
    robust::orient3d(at(a), at(b), at(c), at(point)) < 0.0
}

fn tetrahedron(points: &[DVec3]) -> Option<Vec<[usize; 3]>> {
    let origin = *points.first()?;
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        let distances = points.iter().map(|point| measure(*point - origin)).enumerate();
        let (index, distance) = distances.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance > TOLERANCE).then_some(index)
    };
    let b = furthest(&DVec3::length)?;
    let along = (points[b] - origin).normalize();
    let c = furthest(&|offset| offset.cross(along).length())?;
    let normal = along.cross(points[c] - origin).normalize();
    let d = furthest(&|offset| offset.dot(normal).abs())?;
    let [b, c] = if sees(points, d, [0, b, c]) { [c, b] } else { [b, c] };
    Some(vec![[0, b, c], [b, 0, d], [c, b, d], [0, c, d]])
}

fn add_point(triangles: &mut Vec<[usize; 3]>, points: &[DVec3], point: usize) {
    let seen: Vec<_> = triangles.extract_if(.., |triangle| sees(points, point, *triangle)).collect();
    let edges = || seen.iter().flat_map(|triangle| around(triangle));
    let all: FxHashSet<_> = edges().collect();
    triangles.extend(edges().filter(|[a, b]| !all.contains(&[*b, *a])).map(|[a, b]| [a, b, point]));
}

/// The largest triangle of a face gives its plane. The order follows the normals, and so not that of the points.
fn planes_of(mut triangles: Vec<[DVec3; 3]>) -> Vec<Plane> {
    let size = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length_squared();
    triangles.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let mut planes: Vec<Plane> = Vec::new();
    for [a, b, c] in triangles {
        let holds = |plane: &Plane| [a, b, c].iter().all(|corner| plane.height(*corner).abs() <= TOLERANCE);
        if !planes.iter().any(holds) {
            planes.extend(Plane::from_points(a, b, c));
        }
    }
    planes.sort_by_key(|plane| plane.normal.to_array().map(|part| (part * 1e6).round() as i64));
    planes
}
