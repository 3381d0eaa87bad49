//! What a merge could not settle. It is kept in the record, so it is saved, undone and merged like any other edit.

use super::Component;
use crate::Reflect;
use crate::reflect::Ron;

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Conflicts(pub Vec<Conflict>);

/// Until it is settled, the record has `mine`.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Conflict {
    pub field: String,
    pub mine: Ron,
    pub theirs: Ron,
    /// One side deleted the whole record, and the other changed it or put something under it.
    pub deleted_in: Option<Side>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Side {
    #[default]
    Mine,
    Theirs,
}

super::components!(Conflicts);
