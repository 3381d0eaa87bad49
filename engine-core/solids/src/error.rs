use std::fmt;

use glam::DVec3;

use crate::precision::{MAX_COORDINATE, MAX_FACES};

/// Why there is no solid. `Display` is a lower-case clause: "its faces do not close it".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The planes leave a side open.
    Open,
    /// No point is behind all the planes.
    Empty,
    /// It has no thickness.
    Flat,
    /// A number is infinite or NaN.
    NotFinite,
    /// A vertex is beyond [`MAX_COORDINATE`].
    TooFar,
    /// It has more than [`MAX_FACES`].
    TooManyFaces,
    /// An index names no face, edge or vertex.
    NoSuchPart,
    /// The edit would dent it or turn it inside out.
    NotConvex,
    /// The edit would remove a face that it has to keep.
    LosesFace,
    /// An outline crosses or touches itself.
    SelfCrossing,
    /// The walls leave no room inside.
    TooThick,
    /// A count, angle or size is out of its range.
    BadShape,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Open => write!(f, "its faces do not close it"),
            Self::Empty => write!(f, "its faces enclose nothing"),
            Self::Flat => write!(f, "it has no thickness"),
            Self::NotFinite => write!(f, "one of its numbers is not finite"),
            Self::TooFar => write!(f, "it reaches more than {MAX_COORDINATE} m from the origin"),
            Self::TooManyFaces => write!(f, "it has more than {MAX_FACES} faces"),
            Self::NoSuchPart => write!(f, "it has no such face, edge or vertex"),
            Self::NotConvex => write!(f, "it would not be convex"),
            Self::LosesFace => write!(f, "it would lose a face"),
            Self::SelfCrossing => write!(f, "its outline crosses itself"),
            Self::TooThick => write!(f, "its walls would leave no room inside"),
            Self::BadShape => write!(f, "one of its counts or sizes is out of range"),
        }
    }
}

impl std::error::Error for Error {}

/// Refuses points that are not finite or are too far out.
pub(crate) fn check_points(points: &[DVec3]) -> Result<(), Error> {
    if !points.iter().all(|point| point.is_finite()) {
        return Err(Error::NotFinite);
    }
    if points.iter().any(|point| point.abs().max_element() > MAX_COORDINATE) {
        return Err(Error::TooFar);
    }
    Ok(())
}
