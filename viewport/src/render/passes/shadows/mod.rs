//! Draws shadow maps: the sun's into a target of the view, and the others into the atlas that all views share.

mod casters;
mod lamp;
mod local;
mod sun;

pub(super) use local::refresh_atlas;
pub(in crate::render) use local::size_like_automatic;
pub(super) use sun::SUN;
