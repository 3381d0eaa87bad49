//! Edits of the faces, edges and vertices of one solid.

use glam::DVec3;

use super::{Edge, Face, Solid, area_vector, volume_within};
use crate::error::Error;
use crate::plane::Plane;
use crate::precision::{MAX_FACES, TOLERANCE};

impl<T: Clone> Solid<T> {
    /// Moves faces outward along their normals. Refuses to lose one of them.
    pub fn move_faces(&self, faces: &[usize], by: f64) -> Result<Self, Error> {
        let mut planes: Vec<_> = self.planes().collect();
        for face in faces {
            planes[*face] = self.faces.get(*face).ok_or(Error::NoSuchPart)?.plane.moved(by);
        }
        let moved = Solid::from_planes(planes.into_iter().zip(0..))?;
        if !faces.iter().all(|wanted| moved.faces.iter().any(|face| face.data == *wanted)) {
            return Err(Error::LosesFace);
        }
        Ok(moved.map(|face| self.faces[face.data].data.clone()))
    }

    /// A new solid that stands on a face, and whose sides carry on from the faces around it.
    /// If `by` is negative it is the slice of this solid under the face.
    pub fn extrude(&self, face: usize, by: f64) -> Result<Self, Error> {
        let plane = self.faces.get(face).ok_or(Error::NoSuchPart)?.plane;
        if by < 0.0 {
            return self.clipped(plane.moved(by).flipped(), self.faces[face].data.clone());
        }
        let grown = self.move_faces(&[face], by)?;
        grown.clipped(plane.flipped(), self.faces[face].data.clone())
    }

    /// Gives vertices new places; those that land on one place are welded. Indices change: find them by place.
    ///
    /// Refuses to sink a moved vertex into the solid, or to turn the solid inside out.
    pub fn move_vertices(&self, moves: &[(usize, DVec3)]) -> Result<Self, Error> {
        let mut points = self.vertices.clone();
        for (vertex, place) in moves {
            *points.get_mut(*vertex).ok_or(Error::NoSuchPart)? = *place;
        }
        let moved = Self::hull(&points, |plane| self.forerunner(plane, &points).data.clone())?;
        let is_sunk = |place: DVec3| moved.planes().all(|plane| plane.height(place) < -2.0 * TOLERANCE);
        if moves.iter().any(|(vertex, _)| is_sunk(points[*vertex])) || volume_within(&self.faces, &points) <= 0.0 {
            return Err(Error::NotConvex);
        }
        Ok(moved)
    }

    /// The face that lies most nearly in the plane, now that the vertices are at `points`.
    fn forerunner(&self, plane: &Plane, points: &[DVec3]) -> &Face<T> {
        let likeness = |face: &Face<T>| {
            let shared = face.corners.iter().filter(|corner| plane.height(points[**corner]).abs() <= 2.0 * TOLERANCE);
            let normal = area_vector(&face.corners, points).normalize_or_zero();
            shared.count().min(3) as f64 + 2.0 * normal.dot(plane.normal)
        };
        let scored = self.faces.iter().map(|face| (likeness(face), face));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&self.faces[0], |(_, face)| face)
    }

    /// Cuts edges (pairs of vertices) off, `width` back along both faces, in `segments` faces that round them.
    /// Refuses to lose a face.
    pub fn bevel(&self, edges: &[[usize; 2]], width: f64, segments: usize) -> Result<Self, Error> {
        if !width.is_finite() {
            return Err(Error::NotFinite);
        }
        if width <= 0.0 || segments == 0 {
            return Err(Error::BadShape);
        }
        if edges.len().saturating_mul(segments) > MAX_FACES {
            return Err(Error::TooManyFaces);
        }
        let known = self.edges();
        let mut planes: Vec<_> = self.planes().zip(0..).collect();
        for [a, b] in edges {
            let edge = known.iter().find(|edge| edge.vertices == [*a.min(b), *a.max(b)]).ok_or(Error::NoSuchPart)?;
            planes.extend(self.rounding(edge, width, segments));
        }
        let beveled = Solid::from_planes(planes.iter().enumerate().map(|(index, (plane, _))| (*plane, index)))?;
        if beveled.faces.iter().filter(|face| face.data < self.faces.len()).count() < self.faces.len() {
            return Err(Error::LosesFace);
        }
        Ok(beveled.map(|face| self.faces[planes[face.data].1].data.clone()))
    }

    /// The chords of the arc that touches both faces of an edge, each with the nearer of the two.
    fn rounding(&self, edge: &Edge, width: f64, segments: usize) -> impl Iterator<Item = (Plane, usize)> {
        let [first, second] = edge.faces.map(|face| self.faces[face].plane.normal);
        let angle = first.cross(second).length().atan2(first.dot(second));
        let radius = width / (angle / 2.0).tan();
        let center = self.vertices[edge.vertices[0]] - (first + second) * radius / (1.0 + first.dot(second));
        let reach = radius * (angle / 2.0 / segments as f64).cos();
        (0..segments).map(move |segment| {
            let share = (segment as f64 + 0.5) / segments as f64;
            let normal = (first * ((1.0 - share) * angle).sin() + second * (share * angle).sin()).normalize();
            (Plane { normal, distance: normal.dot(center) + reach }, edge.faces[usize::from(share > 0.5)])
        })
    }
}
