//! The convex solid, and what can be asked of it.

mod booleans;
mod edits;
mod from_planes;
mod hull;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::error::{Error, check_points};
use crate::plane::Plane;
use crate::precision::{TOLERANCE, tidy_point};

/// A side of a solid.
#[derive(Clone, Debug, PartialEq)]
pub struct Face<T> {
    /// Faces outward.
    pub plane: Plane,
    /// Indices of the solid's vertices, anticlockwise seen from outside.
    pub corners: Vec<usize>,
    /// What the caller keeps with it.
    pub data: T,
}

/// Where two faces meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The lower index first.
    pub vertices: [usize; 2],
    /// The first face runs from the first vertex to the second.
    pub faces: [usize; 2],
}

/// Where a ray enters a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// In lengths of the ray's direction.
    pub distance: f64,
    /// The index of the face.
    pub face: usize,
}

/// A convex solid with a volume, whose faces carry a `T`.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid<T> {
    faces: Vec<Face<T>>,
    vertices: Vec<DVec3>,
    bounds: Bounds,
}

/// Each item with the next, and the last with the first.
pub(crate) fn around<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    (0..ring.len()).map(|at| [ring[at], ring[if at + 1 == ring.len() { 0 } else { at + 1 }]])
}

/// The volume inside the faces, were their corners at `vertices`. It is negative if they are inside out.
fn volume_within<T>(faces: &[Face<T>], vertices: &[DVec3]) -> f64 {
    let cone = |face: &Face<T>| area_vector(&face.corners, vertices).dot(vertices[face.corners[0]] - vertices[0]);
    faces.iter().map(cone).sum::<f64>() / 3.0
}

/// A polygon's normal times its area.
fn area_vector(corners: &[usize], vertices: &[DVec3]) -> DVec3 {
    let spoke = |corner: usize| vertices[corner] - vertices[corners[0]];
    corners[1..].windows(2).map(|pair| spoke(pair[0]).cross(spoke(pair[1]))).sum::<DVec3>() / 2.0
}

impl<T> Solid<T> {
    /// Every solid is made here.
    fn checked(faces: Vec<Face<T>>, vertices: Vec<DVec3>) -> Result<Self, Error> {
        check_points(&vertices)?;
        let is_thick = |face: &Face<T>| vertices.iter().any(|vertex| face.plane.height(*vertex) < -2.0 * TOLERANCE);
        if faces.len() < 4 || !faces.iter().all(is_thick) {
            return Err(Error::Flat);
        }
        let bounds = Bounds::of(vertices.iter().copied());
        Ok(Self { faces, vertices, bounds })
    }

    /// There are at least four.
    pub fn faces(&self) -> &[Face<T>] {
        &self.faces
    }

    /// The points where three or more faces meet.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Each edge once.
    pub fn edges(&self) -> Vec<Edge> {
        let sides = || {
            let faces = self.faces.iter().enumerate();
            faces.flat_map(|(index, face)| around(&face.corners).map(move |side| (side, index)))
        };
        let owners: FxHashMap<_, _> = sides().collect();
        let edge =
            |([a, b], face): ([usize; 2], usize)| Some(Edge { vertices: [a, b], faces: [face, *owners.get(&[b, a])?] });
        sides().filter(|([a, b], _)| a < b).filter_map(edge).collect()
    }

    /// The corners of a face.
    pub fn corners(&self, face: usize) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
        self.faces[face].corners.iter().map(|corner| self.vertices[*corner])
    }

    /// The mean of a face's corners.
    pub fn face_center(&self, face: usize) -> DVec3 {
        self.corners(face).sum::<DVec3>() / self.corners(face).len() as f64
    }

    /// In square metres.
    pub fn face_area(&self, face: usize) -> f64 {
        area_vector(&self.faces[face].corners, &self.vertices).length()
    }

    /// What a face carries.
    pub fn data_mut(&mut self, face: usize) -> &mut T {
        &mut self.faces[face].data
    }

    /// The same shape with other data.
    pub fn map<U>(&self, mut data: impl FnMut(&Face<T>) -> U) -> Solid<U> {
        let convert = |face: &Face<T>| Face { plane: face.plane, corners: face.corners.clone(), data: data(face) };
        Solid { faces: self.faces.iter().map(convert).collect(), vertices: self.vertices.clone(), bounds: self.bounds }
    }

    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// In cubic metres.
    pub fn volume(&self) -> f64 {
        volume_within(&self.faces, &self.vertices)
    }

    /// Whether the point is inside or on it.
    pub fn contains(&self, point: DVec3) -> bool {
        self.faces.iter().all(|face| face.plane.height(point) <= TOLERANCE)
    }

    /// Where a ray from outside enters, in lengths of `direction`.
    pub fn hit(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let mut entry: Option<Hit> = None;
        let mut exit = f64::INFINITY;
        for (index, face) in self.faces.iter().enumerate() {
            let height = face.plane.height(origin);
            let slope = face.plane.normal.dot(direction);
            let distance = -height / slope;
            if slope > 0.0 {
                exit = exit.min(distance);
            } else if slope < 0.0 && entry.is_none_or(|entry| distance > entry.distance) {
                entry = Some(Hit { distance, face: index });
            } else if slope == 0.0 && height > 0.0 {
                return None;
            }
        }
        entry.filter(|entry| (0.0..=exit).contains(&entry.distance))
    }

    /// Whether they share a volume.
    pub fn overlaps<U>(&self, other: &Solid<U>) -> bool {
        let planes = self.planes().chain(other.planes());
        self.bounds.touches(&other.bounds)
            && matches!(Solid::from_planes(planes.map(|plane| (plane, ()))), Ok(_) | Err(Error::TooManyFaces))
    }

    /// The planes of its faces.
    pub fn planes(&self) -> impl ExactSizeIterator<Item = Plane> + Clone + '_ {
        self.faces.iter().map(|face| face.plane)
    }

    /// The face that turns most nearly the same way, for the data of a new face.
    pub fn best_match(&self, plane: &Plane) -> &Face<T> {
        let likeness = |face: &Face<T>| face.plane.normal.dot(plane.normal);
        self.faces.iter().fold(&self.faces[0], |best, face| if likeness(face) > likeness(best) { face } else { best })
    }
}

impl<T: Clone> Solid<T> {
    /// Faces and vertices keep their indices. The data is cloned as it is.
    pub fn transformed(&self, matrix: DAffine3) -> Result<Self, Error> {
        if !matrix.is_finite() {
            return Err(Error::NotFinite);
        }
        let vertices: Vec<_> = self.vertices.iter().map(|at| tidy_point(matrix.transform_point3(*at))).collect();
        check_points(&vertices)?;
        let is_mirror = matrix.matrix3.determinant() < 0.0;
        let mut faces = self.faces.clone();
        for face in &mut faces {
            face.plane = face.plane.transformed(matrix).ok_or(Error::Flat)?;
            if is_mirror {
                face.corners.reverse();
            }
        }
        Self::checked(faces, vertices)
    }

    /// What `from_planes` makes it from.
    fn sides(&self) -> impl Iterator<Item = (Plane, T)> + '_ {
        self.faces.iter().map(|face| (face.plane, face.data.clone()))
    }
}
