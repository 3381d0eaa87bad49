//! Quake 3's curved surfaces: grids of quadratic Bézier sections, each of three by three points.

use glam::{DVec2, DVec3};

use crate::error::{Error, check_points};
use crate::precision::TOLERANCE;

/// The most rows or columns of control points.
pub const MAX_SIDE: usize = 129;
/// The most steps across one section.
const MAX_STEPS: f64 = 16.0;

/// A point that the surface bends towards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControlPoint {
    /// In metres.
    pub position: DVec3,
    /// Blended as the position is.
    pub uv: DVec2,
}

/// The triangles of a patch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Row after row.
    pub positions: Vec<DVec3>,
    /// One for each position.
    pub normals: Vec<DVec3>,
    /// One for each position.
    pub uvs: Vec<DVec2>,
    /// Anticlockwise seen from the front. Those with no area are left out.
    pub triangles: Vec<[u32; 3]>,
}

/// `points` are row after row, `columns` in each; both counts are odd, from 3 to 129. The front is where
/// (along a row) x (from row to row) points.
///
/// The mesh strays at most `error` metres from the curve, in at most 16 steps a section.
pub fn tessellate(points: &[ControlPoint], columns: usize, error: f64) -> Result<Mesh, Error> {
    let is_side = |count: usize| (3..=MAX_SIDE).contains(&count) && count % 2 == 1;
    if !is_side(columns) || !points.len().is_multiple_of(columns) || !is_side(points.len() / columns) {
        return Err(Error::BadShape);
    }
    check_points(&points.iter().map(|point| point.position).collect::<Vec<_>>())?;
    if error.is_nan() || !points.iter().all(|point| point.uv.is_finite()) {
        return Err(Error::NotFinite);
    }
    let rows = points.len() / columns;
    let grid = Grid { points, columns };
    let error = error.max(TOLERANCE);
    let across = stops(columns, rows, error, |column, row| grid.at(column, row).position);
    let down = stops(rows, columns, error, |row, column| grid.at(column, row).position);
    let mut mesh = Mesh::default();
    for row in &down {
        for column in &across {
            let point = grid.blend(*column, *row, [Stop::weights; 2]);
            mesh.positions.push(point.position);
            mesh.uvs.push(point.uv);
            mesh.normals.push(grid.normal(*column, *row));
        }
    }
    mesh.triangles = triangles(&mesh.positions, across.len());
    Ok(mesh)
}

/// A place along a row or a column.
#[derive(Clone, Copy)]
struct Stop {
    /// The first control point of its section.
    first: usize,
    share: f64,
}

impl Stop {
    fn weights(self) -> [f64; 3] {
        let rest = 1.0 - self.share;
        [rest * rest, 2.0 * rest * self.share, self.share * self.share]
    }

    fn slopes(self) -> [f64; 3] {
        [self.share - 1.0, 1.0 - 2.0 * self.share, self.share]
    }

    fn inward(self, by: f64) -> Self {
        Self { share: self.share + (0.5 - self.share) * by, ..self }
    }
}

/// Where to put vertices along `lines` curves of `count` control points. `at` takes the point and then the line.
fn stops(count: usize, lines: usize, error: f64, at: impl Fn(usize, usize) -> DVec3) -> Vec<Stop> {
    let mut stops = Vec::new();
    for first in (0..count - 1).step_by(2) {
        let bend = |line| (at(first, line) - 2.0 * at(first + 1, line) + at(first + 2, line)).length();
        // A section whose lines are all straight may still be twisted out of its plane.
        let twist = |(line, point): (usize, usize)| {
            let along = at(point + 1, line) - at(point, line);
            let across = at(point, line + 1) - at(point, line);
            let normal = along.cross(across).normalize_or_zero();
            4.0 * (at(point + 1, line + 1) - at(point, line)).dot(normal).abs()
        };
        let cells = (0..lines - 1).flat_map(|line| [(line, first), (line, first + 1)]);
        // Each strays by a quarter of its size over the square of the steps. The two directions share the error.
        let stray = (0..lines).map(bend).fold(0.0, f64::max) / 2.0 + cells.map(twist).fold(0.0, f64::max) / 4.0;
        let steps = (stray / error).sqrt().ceil().clamp(1.0, MAX_STEPS) as usize;
        stops.extend((0..steps).map(|step| Stop { first, share: step as f64 / steps as f64 }));
    }
    stops.push(Stop { first: count - 3, share: 1.0 });
    stops
}

struct Grid<'a> {
    points: &'a [ControlPoint],
    columns: usize,
}

impl Grid<'_> {
    fn at(&self, column: usize, row: usize) -> ControlPoint {
        self.points[row * self.columns + column]
    }

    fn blend(&self, column: Stop, row: Stop, [across, down]: [fn(Stop) -> [f64; 3]; 2]) -> ControlPoint {
        let mut sum = ControlPoint { position: DVec3::ZERO, uv: DVec2::ZERO };
        for (y, row_weight) in down(row).into_iter().enumerate() {
            for (x, column_weight) in across(column).into_iter().enumerate() {
                let point = self.at(column.first + x, row.first + y);
                sum.position += point.position * (row_weight * column_weight);
                sum.uv += point.uv * (row_weight * column_weight);
            }
        }
        sum
    }

    /// Where a side shrinks to a point, as at the tip of a cone, the normal is that of a place nearby.
    fn normal(&self, column: Stop, row: Stop) -> DVec3 {
        let normal_at = |inward: f64| {
            let [column, row] = [column, row].map(|stop| stop.inward(inward));
            let along = self.blend(column, row, [Stop::slopes, Stop::weights]).position;
            let across = self.blend(column, row, [Stop::weights, Stop::slopes]).position;
            let normal = along.cross(across);
            (normal.length() > 1e-9 * (along.length_squared() + across.length_squared())).then(|| normal.normalize())
        };
        [0.0, 1e-3, 1.0].into_iter().find_map(normal_at).unwrap_or(DVec3::Y)
    }
}

fn triangles(positions: &[DVec3], width: usize) -> Vec<[u32; 3]> {
    let has_area = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|corner| positions[corner]);
        (b - a).cross(c - a).length() > TOLERANCE * TOLERANCE
    };
    let cells = (0..positions.len() - width).filter(|at| at % width != width - 1);
    let all = cells.flat_map(|at| [[at, at + 1, at + width + 1], [at, at + width + 1, at + width]]);
    all.filter(has_area).map(|triangle| triangle.map(|corner| corner as u32)).collect()
}
