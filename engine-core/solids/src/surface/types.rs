use glam::DVec3;

use crate::solid::Solid;

/// A solid and its part in the level.
pub struct Brush<'a, T> {
    /// Its shape before any cut.
    pub solid: &'a Solid<T>,
    /// Of two coincident faces that face the same way, that of the higher rank shows. No two are equal.
    pub rank: u128,
    /// Opaque, drawn and static. A brush that does not hide is not hidden either, and is only carved.
    pub hides: bool,
    /// Indices into the cutters, of those that carve this brush, in an order that all brushes agree on.
    pub cutters: &'a [usize],
}

/// The face that a facet is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// A face of the brush.
    Own {
        /// Its index in the brush's solid.
        face: usize,
    },
    /// The wall of a cut.
    Cutter {
        /// An index into the cutters.
        cutter: usize,
        /// Its index in that cutter.
        face: usize,
    },
}

/// What shows of one face.
#[derive(Clone, Debug, PartialEq)]
pub struct Facet {
    /// The face, which gives it a material.
    pub source: Source,
    /// The way it faces, which for the wall of a cut is into the cutter.
    pub normal: DVec3,
    /// `as_vec3` gives the same bits for a vertex that two brushes share.
    pub positions: Vec<DVec3>,
    /// Anticlockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
}
