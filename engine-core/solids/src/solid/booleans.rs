//! Clipping, and the edits that combine solids.

use super::{Face, Solid};
use crate::error::Error;
use crate::plane::Plane;
use crate::precision::TOLERANCE;

/// Takes a solid with nothing in it for an answer.
fn if_any<T>(result: Result<Solid<T>, Error>) -> Result<Option<Solid<T>>, Error> {
    match result {
        Err(Error::Empty | Error::Flat) => Ok(None),
        result => result.map(Some),
    }
}

impl<T: Clone> Solid<T> {
    /// What is behind the plane; the new face carries `data`. `Error::Empty` if nothing is.
    pub fn clipped(&self, plane: Plane, data: T) -> Result<Self, Error> {
        let plane = Plane::new(plane.normal, plane.distance).ok_or(Error::NotFinite)?;
        if self.vertices.iter().all(|vertex| plane.height(*vertex) <= TOLERANCE) {
            return Ok(self.clone());
        }
        if self.vertices.iter().all(|vertex| plane.height(*vertex) >= -TOLERANCE) {
            return Err(Error::Empty);
        }
        if_any(Self::from_planes(self.sides().chain([(plane, data)])))?.ok_or(Error::Empty)
    }

    /// What is behind the plane, and what is in front.
    pub fn split(&self, plane: Plane, data: T) -> Result<(Option<Self>, Option<Self>), Error> {
        Ok((if_any(self.clipped(plane, data.clone()))?, if_any(self.clipped(plane.flipped(), data))?))
    }

    /// The pieces left; itself alone if they do not overlap. New faces carry the cutter's data.
    pub fn subtract(&self, cutter: &Self) -> Result<Vec<Self>, Error> {
        // Upright cuts first, so that a doorway leaves two whole jambs and a lintel.
        self.subtract_in_order(cutter, |plane| plane.normal.y.abs())
    }

    /// Cuts along the axes come first, and then those that are lowest by `order`.
    fn subtract_in_order(&self, cutter: &Self, order: impl Fn(&Plane) -> f64) -> Result<Vec<Self>, Error> {
        if !self.bounds.touches(&cutter.bounds) {
            return Ok(vec![self.clone()]);
        }
        let own = self.planes().map(|plane| (plane, None));
        let others = cutter.faces.iter().map(|face| (face.plane, Some(face)));
        let Some(shared) = if_any(Solid::from_planes(own.chain(others)))? else { return Ok(vec![self.clone()]) };
        let mut cuts: Vec<&Face<T>> = shared.faces.iter().filter_map(|face| face.data).collect();
        cuts.sort_by_key(|face| (face.plane.axis().is_none(), (order(&face.plane) * 1e6).round() as i64));
        let mut pieces = Vec::new();
        let mut rest = self.clone();
        for cut in cuts {
            let (behind, in_front) = rest.split(cut.plane, cut.data.clone())?;
            pieces.extend(in_front);
            let Some(behind) = behind else { break };
            rest = behind;
        }
        Ok(pieces)
    }

    /// What is in both. `Error::Empty` if nothing is.
    pub fn intersect(&self, other: &Self) -> Result<Self, Error> {
        if_any(Self::from_planes(self.sides().chain(other.sides())))?.ok_or(Error::Empty)
    }

    /// The hull of them all. A face takes the data of one in its plane, or else of the one that is turned most like it.
    pub fn merge<'a>(solids: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error>
    where
        T: 'a,
    {
        let solids: Vec<_> = solids.into_iter().collect();
        let first = solids.first().ok_or(Error::Empty)?;
        let points: Vec<_> = solids.iter().flat_map(|solid| solid.vertices.iter().copied()).collect();
        Self::hull(&points, |plane| {
            let unlikeness = |face: &&Face<T>| {
                let turn = face.plane.normal.distance(plane.normal);
                [turn, (face.plane.distance - plane.distance).abs()].map(|it| (it / TOLERANCE).round() as u64)
            };
            let best = solids.iter().map(|solid| solid.best_match(plane)).min_by_key(unlikeness);
            best.unwrap_or(&first.faces[0]).data.clone()
        })
    }

    /// Walls of this thickness, inside the solid. The floor and the ceiling are whole.
    pub fn hollow(&self, thickness: f64) -> Result<Vec<Self>, Error> {
        if !thickness.is_finite() {
            return Err(Error::NotFinite);
        }
        if thickness <= 2.0 * TOLERANCE {
            return Err(Error::Flat);
        }
        let room = Self::from_planes(self.sides().map(|(plane, data)| (plane.moved(-thickness), data)));
        self.subtract_in_order(&room.or(Err(Error::TooThick))?, |plane| -plane.normal.y.abs())
    }
}
