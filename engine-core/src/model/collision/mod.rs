//! What a model collides as: the collider of its import settings, and the meshes that its maker named for collision.

mod collider;
mod names;
mod nodes;
mod placement;

pub use collider::{BoxSize, CapsuleSize, Collider, ColliderMotion, ColliderShape, CollisionLayer, SphereSize};
pub use names::{CollisionMesh, MeshShape};
pub use nodes::{NodePhysics, NodeShape, ShapeSource};
pub use placement::{ModelCollision, PlacedMesh};
