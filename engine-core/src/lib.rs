//! What a game links to read Quintet's files: schemas, documents, assets, models and levels.
//!
//! Start at [`runtime::Game`]. Nothing here opens a window or touches a GPU.

#![warn(missing_docs)]

// The derive names this crate by its public path.
extern crate self as engine_core;

pub mod animation;
pub mod assets;
pub mod bake;
pub mod built;
#[cfg(feature = "colliders")]
pub mod collision;
pub mod declared;
mod diagnostic;
pub mod document;
pub mod files;
pub mod font;
mod geometry;
mod hierarchy;
mod id;
pub mod image;
pub mod input;
pub mod json;
mod kinds;
pub mod level;
pub mod material;
pub mod model;
pub mod navigation;
pub mod particles;
pub mod reflect;
#[doc(hidden)]
pub mod ron_outline;
pub mod runtime;
#[doc(hidden)]
pub mod safe_write;
#[doc(hidden)]
pub mod scene;
#[cfg(feature = "script")]
pub mod script;
pub mod text;
#[doc(hidden)]
pub mod work;

pub use diagnostic::{Diagnostic, Severity};
pub use geometry::Bounds;
pub use glam;
pub use reflect::Reflect;
pub use solids;

#[cfg(doctest)]
#[doc = include_str!("../../docs/games.md")]
struct Manual;
