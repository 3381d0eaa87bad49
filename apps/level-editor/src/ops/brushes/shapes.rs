//! The shapes that can be drawn, fitted into a box that faces any way.

use std::f64::consts::PI;

use engine_core::solids::shapes::Shape;
use engine_core::solids::{Bounds, Error, Plane, Solid};
use glam::{DAffine3, DMat3, DVec3, dvec3};

/// How a shape stands in its box. Both directions lie along the box's axes.
#[derive(Clone, Copy)]
pub struct Stance {
    /// Where the shape's Y points.
    pub up: DVec3,
    /// Where its −Z points, which is the way that stairs rise.
    pub ahead: DVec3,
}

impl Stance {
    /// `make` is given the box in the shape's own axes.
    pub fn fit(
        self,
        bounds: Bounds,
        make: impl FnOnce(Bounds) -> Result<Vec<Solid<()>>, Error>,
    ) -> Result<Vec<Solid<()>>, Error> {
        let turn = DMat3::from_cols(self.ahead.cross(self.up), self.up, -self.ahead);
        let own = Bounds::of([bounds.min, bounds.max].map(|corner| turn.transpose() * corner));
        make(own)?.iter().map(|solid| solid.transformed(DAffine3::from_mat3(turn))).collect()
    }
}

/// The opening of a doorway with a round top. It spans X, as an arch does.
pub fn arched_opening(bounds: Bounds, segments: usize) -> Result<Vec<Solid<()>>, Error> {
    let radius = bounds.size().x * 0.5;
    let rise = radius.min(bounds.size().y);
    let mut points = Vec::new();
    for z in [bounds.min.z, bounds.max.z] {
        points.extend([dvec3(bounds.min.x, bounds.min.y, z), dvec3(bounds.max.x, bounds.min.y, z)]);
        for index in 0..=segments {
            let (sin, cos) = (PI * index as f64 / segments as f64).sin_cos();
            points.push(dvec3(bounds.center().x + radius * cos, bounds.max.y - rise + rise * sin, z));
        }
    }
    Ok(vec![Solid::hull(&points, |_| ())?])
}

/// The walls stand inside `bounds`. The floor lies below it and the ceiling above, so that both surfaces are on the grid.
pub fn room(shape: Shape, bounds: Bounds, thickness: f64, has_ceiling: bool) -> Result<Vec<Solid<()>>, Error> {
    let slab = DVec3::Y * thickness;
    let outer = Bounds { min: bounds.min - slab, max: bounds.max + slab };
    let whole = shape.solids(outer)?.pop().ok_or(Error::BadShape)?;
    let above_floor = Plane { normal: DVec3::NEG_Y, distance: -bounds.min.y };
    let below_ceiling = Plane { normal: DVec3::Y, distance: bounds.max.y };
    let mut solids = vec![whole.clipped(above_floor.flipped(), ())?];
    for wall in whole.hollow(thickness)? {
        // What is left of the hollow's own floor and ceiling has no volume.
        solids.extend(wall.clipped(above_floor, ()).and_then(|wall| wall.clipped(below_ceiling, ())));
    }
    if has_ceiling {
        solids.push(whole.clipped(below_ceiling.flipped(), ())?);
    }
    Ok(solids)
}
