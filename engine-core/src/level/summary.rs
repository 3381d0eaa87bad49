//! What a level holds, in figures. The scene counts them.

use std::collections::BTreeMap;

use crate::{Bounds, Diagnostic};

/// What a level holds, in figures.
#[derive(Debug, Default)]
pub struct Summary {
    /// How many records the document has.
    pub entities: usize,
    /// Of all its meshes, blockouts and text, and of what is drawn of its brushes and patches.
    pub triangles: usize,
    /// The box around those, in the world.
    pub bounds: Bounds,
    /// How many brushes have a volume, whatever their roles.
    pub brushes: usize,
    /// The sum of their volumes in cubic metres, before any cut. An overlap counts twice.
    pub brush_volume: f64,
    /// The box around them, in the world.
    pub brush_bounds: Bounds,
    /// How many patches it has.
    pub patches: usize,
    /// How many entities have each component, known or not.
    pub components: BTreeMap<String, usize>,
    /// Models and fonts that could not be counted.
    pub problems: Vec<Diagnostic>,
}
