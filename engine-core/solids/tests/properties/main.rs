//! Seeded properties of solids, their edits, shapes and surfaces.

mod edits;
mod patches;
mod shapes;
mod support;
mod surfaces;
