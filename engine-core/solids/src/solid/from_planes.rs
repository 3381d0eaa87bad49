//! Makes a solid by cutting a huge box with one plane after another. Faces share their vertices throughout, so the
//! result is closed whatever the rounding.

use std::ops::Range;

use glam::DVec3;

use super::{Face, Solid, around};
use crate::bounds::Bounds;
use crate::error::Error;
use crate::plane::Plane;
use crate::precision::{MAX_COORDINATE, MAX_FACES, NOISE, TOLERANCE, tidy_point};

/// Redundant planes count too, and two solids that are intersected bring twice the faces.
const MAX_PLANES: usize = 4 * MAX_FACES;
/// Half the size of the box that the planes are cut from.
const START: f64 = 4.0 * MAX_COORDINATE;
/// An edge shorter than this may be the work of rounding.
const SUSPECT_EDGE: f64 = 1e-3;
/// The faces of a box, from -X to +Z. Bit 0, 1 or 2 of a corner says that it is at the high end of X, Y or Z.
const BOX_FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

impl<T> Solid<T> {
    /// Faces keep the order of their planes; redundant planes are dropped (put the index in `T` to know which).
    pub fn from_planes(planes: impl IntoIterator<Item = (Plane, T)>) -> Result<Self, Error> {
        let sides: Vec<_> = planes.into_iter().take(MAX_PLANES + 1).collect();
        if sides.len() > MAX_PLANES {
            return Err(Error::TooManyFaces);
        }
        let normalized = sides.iter().map(|(plane, _)| Plane::new(plane.normal, plane.distance));
        let planes = normalized.collect::<Option<Vec<_>>>().ok_or(Error::NotFinite)?;
        let block = Block::of(&planes)?;
        if block.faces.len() > MAX_FACES {
            return Err(Error::TooManyFaces);
        }
        let (vertices, rings) = block.finish(&planes);
        let faces = sides.into_iter().zip(planes).zip(rings);
        let faces = faces.map(|(((_, data), plane), corners)| Face { plane, corners, data });
        Self::checked(faces.filter(|face| face.corners.len() >= 3).collect(), vertices)
    }
}

#[derive(Default)]
struct Block {
    /// Holds those that were cut off, too.
    vertices: Vec<DVec3>,
    corners: Vec<usize>,
    /// The index of each face's plane, or `None` for what is left of the box, and its part of `corners`.
    faces: Vec<(Option<usize>, Range<usize>)>,
}

impl Block {
    fn of(planes: &[Plane]) -> Result<Self, Error> {
        let is_far = planes.iter().any(|plane| plane.distance.abs() > 2.0 * MAX_COORDINATE);
        let block = match Self::carve(planes, Bounds::of([DVec3::ZERO]).grown(START)) {
            Err(Error::Open | Error::Empty) if is_far => return Err(Error::TooFar),
            result => result?,
        };
        if block.edge_within(SUSPECT_EDGE).is_none() && block.fits(planes) {
            return Ok(block);
        }
        // Where nearly parallel faces meet, the digits lost on the huge box can shift a vertex or split it in two.
        let bounds = Bounds::of(block.corners.iter().map(|corner| block.vertices[*corner]));
        let mut block = Self::carve(planes, bounds.grown(1.0)).unwrap_or(block);
        while let Some(edge) = block.edge_within(TOLERANCE) {
            block.weld(edge);
        }
        Ok(block)
    }

    /// Whether every corner is on the plane of its face.
    fn fits(&self, planes: &[Plane]) -> bool {
        self.faces.iter().all(|(plane, corners)| {
            let is_on = |at: &usize| plane.is_some_and(|plane| planes[plane].height(self.vertices[*at]).abs() <= NOISE);
            self.corners[corners.clone()].iter().all(is_on)
        })
    }

    /// An edge that is no longer than `length`.
    fn edge_within(&self, length: f64) -> Option<[usize; 2]> {
        let mut edges = self.faces.iter().flat_map(|(_, corners)| around(&self.corners[corners.clone()]));
        edges.find(|[a, b]| self.vertices[*a].distance_squared(self.vertices[*b]) <= length * length)
    }

    fn weld(&mut self, [kept, lost]: [usize; 2]) {
        let old = std::mem::take(&mut self.corners);
        self.faces.retain_mut(|(_, corners)| {
            let ring: Vec<_> = old[corners.clone()].iter().map(|at| if *at == lost { kept } else { *at }).collect();
            let ring: Vec<_> = around(&ring).filter(|[from, to]| from != to).map(|[from, _]| from).collect();
            *corners = self.corners.len()..self.corners.len() + ring.len();
            self.corners.extend(ring);
            corners.len() >= 3
        });
    }

    fn carve(planes: &[Plane], start: Bounds) -> Result<Self, Error> {
        // Vertices at the very edge of the tolerance can tear the rim of a cut. Another one sees them clearly.
        let tolerances = [TOLERANCE, TOLERANCE / 8.0, TOLERANCE / 100.0, TOLERANCE * 8.0];
        let mut attempts = tolerances.into_iter().map(|tolerance| Self::carve_within(planes, start, tolerance));
        attempts.find(|result| !matches!(result, Err(Error::NotConvex))).unwrap_or(Err(Error::NotConvex))
    }

    fn carve_within(planes: &[Plane], start: Bounds, tolerance: f64) -> Result<Self, Error> {
        let mut block = Self::box_of(planes, start, tolerance)?;
        let mut knife = Knife::default();
        for (index, plane) in planes.iter().enumerate() {
            if plane.axis().is_none() {
                knife.cut(&mut block, plane, index, tolerance)?;
            }
        }
        if block.faces.iter().any(|(plane, _)| plane.is_none()) {
            return Err(Error::Open);
        }
        Ok(block)
    }

    /// The box that the planes along the axes leave.
    fn box_of(planes: &[Plane], start: Bounds, tolerance: f64) -> Result<Self, Error> {
        let mut sources = [None; 6];
        let mut distances = [-start.min.x, start.max.x, -start.min.y, start.max.y, -start.min.z, start.max.z];
        for (index, plane) in planes.iter().enumerate() {
            let Some(axis) = plane.axis() else { continue };
            let side = 2 * axis + usize::from(plane.normal[axis] > 0.0);
            if plane.distance < distances[side] - tolerance {
                sources[side] = Some(index);
                distances[side] = plane.distance;
            }
        }
        let min = -DVec3::new(distances[0], distances[2], distances[4]);
        let max = DVec3::new(distances[1], distances[3], distances[5]);
        let thickness = (max - min).min_element();
        if thickness <= tolerance {
            return Err(if thickness < -tolerance { Error::Empty } else { Error::Flat });
        }
        let pick = |corner: usize, axis: usize| if corner >> axis & 1 == 1 { max[axis] } else { min[axis] };
        Ok(Self {
            vertices: (0..8).map(|corner| DVec3::new(pick(corner, 0), pick(corner, 1), pick(corner, 2))).collect(),
            corners: BOX_FACES.concat(),
            faces: (0..6).map(|side| (sources[side], 4 * side..4 * side + 4)).collect(),
        })
    }

    /// The vertices in use, and the corners on each plane.
    fn finish(&self, planes: &[Plane]) -> (Vec<DVec3>, Vec<Vec<usize>>) {
        let mut uses = Vec::with_capacity(self.corners.len());
        for (plane, corners) in &self.faces {
            uses.extend(plane.iter().flat_map(|plane| self.corners[corners.clone()].iter().map(|at| (*at, *plane))));
        }
        uses.sort_unstable();
        let mut vertices = Vec::with_capacity(uses.len() / 3);
        let mut new_index = vec![None; self.vertices.len()];
        // A vertex of only two faces lies on their edge.
        for meeting in uses.chunk_by(|a, b| a.0 == b.0).filter(|meeting| meeting.len() >= 3) {
            let vertex = meeting[0].0;
            new_index[vertex] = Some(vertices.len());
            vertices.push(tidy_point(refine(self.vertices[vertex], meeting.iter().map(|(_, plane)| &planes[*plane]))));
        }
        let mut rings = vec![Vec::new(); planes.len()];
        for (plane, corners) in &self.faces {
            if let Some(plane) = plane {
                rings[*plane] = self.corners[corners.clone()].iter().filter_map(|at| new_index[*at]).collect();
            }
        }
        (vertices, rings)
    }
}

/// Moves a vertex to where its planes meet, since cutting the long edges of the box cost it some digits.
fn refine<'a>(vertex: DVec3, planes: impl Iterator<Item = &'a Plane> + Clone) -> DVec3 {
    let miss = |point: DVec3| planes.clone().map(|plane| plane.height(point).abs()).fold(0.0, f64::max);
    let best = |score: &dyn Fn(DVec3) -> f64| planes.clone().max_by(|a, b| score(a.normal).total_cmp(&score(b.normal)));
    if miss(vertex) == 0.0 {
        return vertex;
    }
    let Some(a) = planes.clone().next() else { return vertex };
    let Some(b) = best(&|normal| normal.cross(a.normal).length_squared()) else { return vertex };
    let edge = a.normal.cross(b.normal);
    let Some(c) = best(&|normal| normal.dot(edge).abs()) else { return vertex };
    let step = b.normal.cross(c.normal) * a.height(vertex)
        + c.normal.cross(a.normal) * b.height(vertex)
        + edge * c.height(vertex);
    let refined = vertex - step / c.normal.dot(edge);
    if refined.distance(vertex) < TOLERANCE / 4.0 && miss(refined) < miss(vertex) { refined } else { vertex }
}

/// The working space of a cut.
#[derive(Default)]
struct Knife {
    /// Of each vertex above the plane; zero within the tolerance.
    heights: Vec<f64>,
    /// The vertex made on each edge that was cut.
    crossings: Vec<([usize; 2], usize)>,
    /// The edges that lie on the plane, as the new face runs along them.
    rim: Vec<[usize; 2]>,
    old: Block,
}

impl Knife {
    fn cut(&mut self, block: &mut Block, plane: &Plane, index: usize, tolerance: f64) -> Result<(), Error> {
        self.heights.resize(block.vertices.len(), 0.0);
        let mut lowest = f64::INFINITY;
        let mut highest = f64::NEG_INFINITY;
        for corner in &block.corners {
            let height = plane.height(block.vertices[*corner]);
            self.heights[*corner] = if height.abs() <= tolerance { 0.0 } else { height };
            lowest = lowest.min(height);
            highest = highest.max(height);
        }
        if highest <= tolerance {
            return Ok(());
        }
        if lowest >= -tolerance {
            return Err(if lowest > tolerance { Error::Empty } else { Error::Flat });
        }
        self.crossings.clear();
        self.rim.clear();
        let mut old = std::mem::take(&mut self.old);
        old.corners.clear();
        old.faces.clear();
        std::mem::swap(&mut old.corners, &mut block.corners);
        std::mem::swap(&mut old.faces, &mut block.faces);
        for (source, corners) in &old.faces {
            self.cut_face(block, *source, &old.corners[corners.clone()]);
        }
        self.old = old;
        self.close(block, index)
    }

    fn cut_face(&mut self, block: &mut Block, source: Option<usize>, ring: &[usize]) {
        if ring.iter().all(|corner| self.heights[*corner] >= 0.0) {
            return;
        }
        let start = block.corners.len();
        for [from, to] in around(ring) {
            if self.heights[from] <= 0.0 {
                block.corners.push(from);
            }
            if self.heights[from] * self.heights[to] < 0.0 {
                let crossing = self.crossing(&mut block.vertices, [from.min(to), from.max(to)]);
                block.corners.push(crossing);
            }
        }
        block.faces.push((source, start..block.corners.len()));
        for [from, to] in around(&block.corners[start..]) {
            if self.heights[from] == 0.0 && self.heights[to] == 0.0 {
                // An edge between two faces that both stay is not part of the rim.
                match self.rim.iter().position(|edge| *edge == [from, to]) {
                    Some(twin) => _ = self.rim.swap_remove(twin),
                    None => self.rim.push([to, from]),
                }
            }
        }
    }

    fn crossing(&mut self, vertices: &mut Vec<DVec3>, edge: [usize; 2]) -> usize {
        if let Some((_, vertex)) = self.crossings.iter().find(|(known, _)| *known == edge) {
            return *vertex;
        }
        let [from, to] = edge.map(|end| self.heights[end]);
        vertices.push(vertices[edge[0]] + (vertices[edge[1]] - vertices[edge[0]]) * (from / (from - to)));
        self.heights.push(0.0);
        self.crossings.push((edge, vertices.len() - 1));
        vertices.len() - 1
    }

    /// Adds the face inside the rim, which has to be one ring.
    fn close(&mut self, block: &mut Block, index: usize) -> Result<(), Error> {
        let start = block.corners.len();
        let [first, mut at] = self.rim.pop().ok_or(Error::NotConvex)?;
        block.corners.push(first);
        while at != first {
            if block.corners[start..].contains(&at) {
                return Err(Error::NotConvex);
            }
            block.corners.push(at);
            let next = self.rim.iter().position(|[from, _]| *from == at).ok_or(Error::NotConvex)?;
            at = self.rim.swap_remove(next)[1];
        }
        block.faces.push((Some(index), start..block.corners.len()));
        if self.rim.is_empty() { Ok(()) } else { Err(Error::NotConvex) }
    }
}
