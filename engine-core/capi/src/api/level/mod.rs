//! Games, and what their levels hold.

pub mod assets;
pub mod components;
pub mod entities;
pub mod games;
pub mod input;
