//! How a graph's character looks in the preview.

use crate::Reflect;
use crate::document::{Component, Document};
use crate::model::HiddenMeshes;

/// How the character looks in the preview, and when it is first placed in a level.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "eye")]
pub struct Appearance {
    /// The meshes of its model that are left out.
    #[reflect(hidden)]
    pub hidden_meshes: HiddenMeshes,
}

crate::document::components!(Appearance);

impl Appearance {
    /// That of a graph's character.
    pub fn of(graph: &Document) -> Self {
        graph.all::<Self>().min_by_key(|(id, _)| *id).map(|(_, appearance)| appearance).unwrap_or_default()
    }
}
