//! Why input was refused, or a build did not finish.

use glam::Vec3;

use crate::limits::{MAX_COORDINATE, MAX_TILES};

/// Why input was refused, or a build did not finish.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, or a volume's cost, is outside its range.
    #[error("the {name} is {value}, but must be from {least} to {most}")]
    OutOfRange {
        /// What the number is, such as "agent's radius".
        name: &'static str,
        /// The number that was given.
        value: f32,
        /// The least that it may be.
        least: f32,
        /// The most that it may be.
        most: f32,
    },
    /// A triangle names a vertex that its mesh does not have.
    #[error("a triangle uses vertex {index}, but the mesh has only {count}")]
    MissingVertex {
        /// The vertex that was named.
        index: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A vertex is too far off, or is not a number.
    #[error("it has a vertex at {0:?}, but navigation reaches only {MAX_COORDINATE} m from the origin")]
    TooFar([f32; 3]),
    /// The geometry covers too large an area.
    #[error(
        "navigation would need more than {MAX_TILES} tiles of {tile_size:.1} m: make the ground smaller, or the cells larger"
    )]
    TooManyTiles {
        /// The side of a tile, in metres.
        tile_size: f32,
    },
    /// One tile holds too many surfaces or polygons.
    #[error("the geometry around x = {:.0}, z = {:.0} has too many layers for one tile of navigation", .0.x, .0.z)]
    TooDense(Vec3),
    /// A volume has no size along one of its axes.
    #[error("the volume is flat")]
    FlatVolume,
    /// Detour's references have too few bits for the mesh.
    #[error("{tiles} tiles of up to {polygons} polygons are more than Detour's references can name: use larger cells")]
    TooLargeForDetour {
        /// How many tiles have polygons.
        tiles: usize,
        /// The most that one has, with its links.
        polygons: usize,
    },
    /// The caller stopped the update.
    #[error("the build was cancelled")]
    Cancelled,
}

/// Refuses a number outside a range, or one that is not a number.
pub(crate) fn check_range(name: &'static str, value: f32, least: f32, most: f32) -> Result<(), Error> {
    if (least..=most).contains(&value) { Ok(()) } else { Err(Error::OutOfRange { name, value, least, most }) }
}
