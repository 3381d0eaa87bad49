//! What a merge could not settle. It is kept in the record, so it is saved, undone and merged like any other edit.

use super::Component;
use crate::Reflect;
use crate::reflect::Ron;

/// What a merge could not settle in this record.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Conflicts(pub Vec<Conflict>);

/// A field that both sides of a merge changed. Until it is settled, the record has `mine`.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Conflict {
    /// The field's dotted path, such as Light.intensity.
    pub field: String,
    /// Its value on this side.
    pub mine: Ron,
    /// Its value on the side that was merged in.
    pub theirs: Ron,
    /// One side deleted the whole record, and the other changed it or put something under it.
    pub deleted_in: Option<Side>,
}

/// One side of a merge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Side {
    /// The version that was here.
    #[default]
    Mine,
    /// The version that was merged in.
    Theirs,
}

super::components!(Conflicts);
