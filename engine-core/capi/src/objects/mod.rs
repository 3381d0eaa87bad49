//! What the handles stand for.

pub mod animators;
mod arena;
pub mod emitters;
pub mod entities;
pub mod fields;
pub mod resources;
pub mod session;
mod sky;
