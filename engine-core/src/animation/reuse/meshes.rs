//! Finds the mesh of one character that stands for a mesh of another.

use std::collections::BTreeMap;

use crate::model::Model;

/// This many meshes must begin with a word for that to be taken as the character's name.
const MIN_WITH_PREFIX: usize = 3;

/// The first word of most of a model's meshes, as `Knight_` is of `Knight_Cape` and `Knight_Helmet`.
fn prefix_of(model: &Model) -> &str {
    let mut counts = BTreeMap::<&str, usize>::new();
    for node in model.drawn_nodes() {
        if let Some(end) = node.name.find(['_', '-', ' ']) {
            *counts.entry(&node.name[..=end]).or_default() += 1;
        }
    }
    let commonest = counts.into_iter().filter(|(_, count)| *count >= MIN_WITH_PREFIX).max_by_key(|(_, count)| *count);
    commonest.map_or("", |(prefix, _)| prefix)
}

pub struct MeshMap<'a> {
    from_prefix: &'a str,
    to_prefix: &'a str,
    to: &'a Model,
}

impl<'a> MeshMap<'a> {
    pub fn between(from: &'a Model, to: &'a Model) -> Self {
        Self { from_prefix: prefix_of(from), to_prefix: prefix_of(to), to }
    }

    /// The mesh of the same name, with or without the name of its character in front.
    pub fn counterpart(&self, name: &str) -> Option<&'a str> {
        let names = || self.to.drawn_nodes().map(|node| node.name.as_str());
        let bare = name.strip_prefix(self.from_prefix).unwrap_or(name);
        let is_alike = |other: &&str| other.strip_prefix(self.to_prefix).unwrap_or(other).eq_ignore_ascii_case(bare);
        names().find(|other| *other == name).or_else(|| names().find(is_alike))
    }
}
