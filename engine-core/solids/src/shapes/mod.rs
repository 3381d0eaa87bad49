//! Shapes that fill a box, Y up. Turn them with `Solid::transformed`, and give them data with `Solid::map`.

mod outline;

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

pub use self::outline::{MAX_OUTLINE, raise};
use crate::bounds::Bounds;
use crate::error::{Error, check_points};
use crate::plane::Plane;
use crate::precision::{MAX_FACES, TOLERANCE};
use crate::solid::{Solid, around};

/// The most sides, rings, segments or steps of a shape.
pub const MAX_PARTS: usize = 512;

/// What can be drawn in a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// The box itself.
    Box,
    /// Rises towards -Z.
    Wedge,
    /// Upright, with a flat side towards +Z.
    Cylinder {
        /// At least 3.
        sides: usize,
    },
    /// Points up.
    Cone {
        /// At least 3.
        sides: usize,
    },
    /// Has its poles at the top and the bottom.
    Sphere {
        /// At least 3.
        sides: usize,
        /// The bands of faces from pole to pole; at least 2.
        rings: usize,
    },
    /// Half a ring that spans X, open along Z.
    Arch {
        /// At least 2.
        segments: usize,
        /// In metres.
        thickness: f64,
    },
    /// Open along Y.
    Pipe {
        /// At least 3.
        sides: usize,
        /// In metres.
        thickness: f64,
    },
    /// Rise towards -Z.
    Stairs {
        /// At least 1.
        steps: usize,
    },
    /// Start on the +Z side.
    SpiralStairs {
        /// At least 1, and enough that each turns less than 180°.
        steps: usize,
        /// In degrees, anticlockwise from above.
        turn: f64,
        /// The share of the radius left open, 0 to 1.
        well: f64,
    },
}

/// The points of each solid of a shape.
type Pieces = Vec<Vec<DVec3>>;

impl Shape {
    /// Its solids, which do not overlap.
    pub fn solids(&self, bounds: Bounds) -> Result<Vec<Solid<()>>, Error> {
        check_box(bounds)?;
        let pieces = match *self {
            Self::Box => return Ok(vec![cuboid(bounds)?]),
            Self::Wedge => vec![along_x(&[DVec2::ZERO, DVec2::X, DVec2::Y])],
            Self::Cylinder { sides } => vec![upright(&polygon(sides)?, 0.0, 1.0)],
            Self::Cone { sides } => vec![level(&polygon(sides)?, 0.0).chain([DVec3::Y]).collect()],
            Self::Sphere { sides, rings } => vec![sphere(sides, rings)?],
            Self::Arch { segments, thickness } => arch(segments, thickness, bounds.size())?,
            Self::Pipe { sides, thickness } => pipe(sides, thickness, bounds.size())?,
            Self::Stairs { steps } => stairs(steps)?,
            Self::SpiralStairs { steps, turn, well } => spiral_stairs(steps, turn.to_radians(), well)?,
        };
        let drawn = Bounds::of(pieces.iter().flatten().copied());
        let fit = |point: &DVec3| bounds.min + (point - drawn.min) / drawn.size() * bounds.size();
        pieces.iter().map(|piece| Solid::hull(&piece.iter().map(fit).collect::<Vec<_>>(), |_| ())).collect()
    }
}

/// A box. Its faces are -X, +X, -Y, +Y, -Z and +Z.
pub fn cuboid(bounds: Bounds) -> Result<Solid<()>, Error> {
    check_box(bounds)?;
    let sides = DVec3::AXES.into_iter().flat_map(|normal| {
        [
            Plane { normal, distance: normal.dot(bounds.min) }.flipped(),
            Plane { normal, distance: normal.dot(bounds.max) },
        ]
    });
    Solid::from_planes(sides.map(|plane| (plane, ())))
}

fn check_box(bounds: Bounds) -> Result<(), Error> {
    check_points(&[bounds.min, bounds.max])?;
    if bounds.size().min_element() > 2.0 * TOLERANCE { Ok(()) } else { Err(Error::Flat) }
}

fn check_count(count: usize, least: usize) -> Result<(), Error> {
    if (least..=MAX_PARTS).contains(&count) { Ok(()) } else { Err(Error::BadShape) }
}

/// The point of a circle in X and Z that is `angle` anticlockwise from +Z, seen from above.
fn on_circle(angle: f64) -> DVec2 {
    DVec2::new(angle.sin(), angle.cos())
}

fn polygon(sides: usize) -> Result<Vec<DVec2>, Error> {
    check_count(sides, 3)?;
    Ok((0..sides).map(|side| on_circle(TAU * (side as f64 + 0.5) / sides as f64)).collect())
}

fn level(plan: &[DVec2], height: f64) -> impl Iterator<Item = DVec3> + '_ {
    plan.iter().map(move |point| DVec3::new(point.x, height, point.y))
}

fn upright(plan: &[DVec2], bottom: f64, top: f64) -> Vec<DVec3> {
    level(plan, bottom).chain(level(plan, top)).collect()
}

/// Sweeps a profile in Z and Y.
fn along_x(profile: &[DVec2]) -> Vec<DVec3> {
    profile.iter().flat_map(|point| [0.0, 1.0].map(|x| DVec3::new(x, point.y, point.x))).collect()
}

fn sphere(sides: usize, rings: usize) -> Result<Vec<DVec3>, Error> {
    check_count(rings, 2)?;
    let equator = polygon(sides)?;
    if sides * rings > MAX_FACES {
        return Err(Error::TooManyFaces);
    }
    let mut points = vec![DVec3::Y, DVec3::NEG_Y];
    for ring in 1..rings {
        let (radius, height) = (PI * ring as f64 / rings as f64).sin_cos();
        points.extend(level(&equator, height).map(|point| point * DVec3::new(radius, 1.0, radius)));
    }
    Ok(points)
}

/// How much smaller than `outer` the inside of a wall is.
fn inner_share(outer: DVec2, thickness: f64) -> Result<DVec2, Error> {
    if !thickness.is_finite() {
        return Err(Error::NotFinite);
    }
    if thickness <= 2.0 * TOLERANCE {
        return Err(Error::Flat);
    }
    if thickness >= outer.min_element() - TOLERANCE {
        return Err(Error::TooThick);
    }
    Ok(1.0 - thickness / outer)
}

fn arch(segments: usize, thickness: f64, size: DVec3) -> Result<Pieces, Error> {
    check_count(segments, 2)?;
    let inner = inner_share(DVec2::new(size.x / 2.0, size.y), thickness)?;
    let outside = |joint: usize| DVec2::from_angle(PI * joint as f64 / segments as f64);
    let stones = (0..segments).flat_map(|segment| wall_behind([segment, segment + 1].map(outside), inner));
    Ok(stones.map(|stone| stone.iter().flat_map(|point| [point.extend(0.0), point.extend(1.0)]).collect()).collect())
}

/// The part of a ring's wall behind one of its sides. In a very narrow ring that can be concave, and is cut in two.
fn wall_behind([from, to]: [DVec2; 2], inner: DVec2) -> Vec<Vec<DVec2>> {
    let ring = [from, to, to * inner, from * inner];
    let winding = from.perp_dot(to);
    let rotations = (0..4).map(|first| [0, 1, 2, 3].map(|step| ring[(first + step) % 4]));
    for [before, at, after, opposite] in rotations {
        if (at - before).perp_dot(after - at) * winding < -1e-12 {
            return vec![vec![before, at, opposite], vec![at, after, opposite]];
        }
    }
    vec![ring.to_vec()]
}

fn pipe(sides: usize, thickness: f64, size: DVec3) -> Result<Pieces, Error> {
    let outside = polygon(sides)?;
    // The polygon is stretched to fill the box, and one with an odd count of sides is off centre in it.
    let drawn = Bounds::of(level(&outside, 0.0));
    let apothem = drawn.max.z * size / drawn.size();
    let mut inner = inner_share(DVec2::new(apothem.x, apothem.z), thickness)?;
    if sides % 2 == 1 {
        // Shrunk more along one axis than the other, its corners could come through the wall.
        inner = DVec2::splat(inner.min_element());
    }
    Ok(around(&outside).flat_map(|side| wall_behind(side, inner)).map(|plan| upright(&plan, 0.0, 1.0)).collect())
}

fn stairs(steps: usize) -> Result<Pieces, Error> {
    check_count(steps, 1)?;
    let step = |index: usize| {
        let front = -(index as f64);
        let top = index as f64 + 1.0;
        along_x(&[[front, 0.0], [front, top], [front - 1.0, top], [front - 1.0, 0.0]].map(DVec2::from))
    };
    Ok((0..steps).map(step).collect())
}

fn spiral_stairs(steps: usize, turn: f64, well: f64) -> Result<Pieces, Error> {
    check_count(steps, 1)?;
    let angle = turn / steps as f64;
    if !(1e-4..PI - 1e-4).contains(&angle.abs()) || !(0.0..1.0).contains(&well) {
        return Err(Error::BadShape);
    }
    let step = |index: usize| {
        let [from, to] = [index, index + 1].map(|edge| on_circle(angle * edge as f64));
        // Two risers deep, so that it shares a face with the step below.
        upright(&[from, to, to * well, from * well], index.saturating_sub(1) as f64, index as f64 + 1.0)
    };
    Ok((0..steps).map(step).collect())
}
