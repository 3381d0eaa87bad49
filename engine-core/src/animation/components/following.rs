//! A graph that plays another graph's logic on a character of its own.

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::{Component, Document, RecordId};

/// Plays another graph on this character, and takes in each change to that graph.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "link")]
pub struct Follows {
    /// The graph whose parameters, layers and timelines it plays. Its own come after those.
    #[reflect(asset = Graph, label = "Original")]
    pub graph: AssetRef,
    /// Clips that this character plays in place of the original's.
    #[reflect(label = "Replaced clips")]
    pub clips: Vec<ClipSwap>,
}

/// One clip in place of another.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct ClipSwap {
    /// A clip of the graph that is followed.
    #[reflect(asset = Clip)]
    pub original: AssetRef,
    /// What plays wherever that would.
    #[reflect(asset = Clip)]
    pub replacement: AssetRef,
}

crate::document::components!(Follows);

impl Follows {
    /// That of a graph, with its record, if the graph follows another.
    pub fn of(graph: &Document) -> Option<(RecordId, Self)> {
        graph.all::<Self>().filter(|(_, follows)| follows.graph.is_set()).min_by_key(|(id, _)| *id)
    }

    /// What plays in place of `original`, if anything does.
    pub fn replacement_of(&self, original: &AssetRef) -> Option<&AssetRef> {
        let swap = self.clips.iter().find(|swap| swap.original == *original && swap.replacement.is_set())?;
        Some(&swap.replacement)
    }

    /// With an unset `replacement`, the original plays again.
    pub fn replace(&mut self, original: &AssetRef, replacement: AssetRef) {
        self.clips.retain(|swap| swap.original != *original);
        if replacement.is_set() && replacement != *original {
            self.clips.push(ClipSwap { original: original.clone(), replacement });
        }
    }
}
