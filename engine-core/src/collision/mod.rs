//! What each entity collides as: the one answer for characters, dynamic bodies, navigation, exports and games.
//!
//! [`Colliders`] follows a scene. For each entity that has changed, `rules` decides on its settings and its geometry, and
//! `shapes` hands out a recipe for that geometry, which all placements share and which is cooked when first asked for.

mod colliders;
mod entity;
mod feed;
mod fitting;
mod inputs;
mod layers;
mod loading;
mod rules;
mod shapes;

pub use colliders::Colliders;
pub use entity::{EntityCollider, Source};
pub use feed::Feed;
pub use fitting::fit;
#[doc(hidden)]
pub use fitting::reshaped;
pub use inputs::fit_to_entity;
#[doc(hidden)]
pub use inputs::is_group;
pub use layers::LayerNames;
pub use physics::{Body, DENSITY, Geometry, Layers, Mesh, Motion, Part, Shape};
#[doc(hidden)]
pub use physics::{Outcome, settle};
#[doc(hidden)]
pub use shapes::{Effort, primitive, triangle_parts};
