//! Leaves single meshes out of a model.

use rustc_hash::FxHashSet;

use crate::Reflect;
use crate::model::{Figure, Model, Node};

/// The meshes of a model that are left out, each by the name of the node that shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct HiddenMeshes(pub Vec<String>);

impl HiddenMeshes {
    /// Whether the mesh of this name is hidden.
    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|hidden| hidden == name)
    }

    /// Hides or shows each of `names`. The list stays sorted, so the same choice always gives the same value.
    pub fn set(&mut self, names: &[&str], is_hidden: bool) {
        if is_hidden {
            self.0.extend(names.iter().map(|name| name.to_string()));
        } else {
            let shown: FxHashSet<_> = names.iter().copied().collect();
            self.0.retain(|name| !shown.contains(name.as_str()));
        }
        self.0.sort_unstable();
        self.0.dedup();
    }

    /// The names that `model` has no mesh for.
    pub fn lacking_in<'a>(&'a self, model: &Model) -> Vec<&'a str> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let with_mesh = model.nodes.iter().filter(|node| node.mesh.is_some());
        let known: FxHashSet<_> = with_mesh.map(|node| node.name.as_str()).collect();
        self.0.iter().map(String::as_str).filter(|name| !known.contains(name)).collect()
    }

    /// Which parts of `model`'s scene these are. `None` if they are none.
    pub fn mask(&self, model: &Model) -> Option<PartMask> {
        if self.0.is_empty() {
            return None;
        }
        let names: FxHashSet<_> = self.0.iter().collect();
        let for_parts = |node: &Node| std::iter::repeat_n(names.contains(&node.name), model.part_count(node));
        let is_hidden: Vec<_> = model.drawn_nodes().flat_map(for_parts).collect();
        is_hidden.contains(&true).then_some(PartMask { is_hidden })
    }
}

/// Parts to leave out of a model's scene. It has the same parts in every pose, so one mask serves them all.
#[derive(Debug)]
pub struct PartMask {
    is_hidden: Vec<bool>,
}

impl PartMask {
    /// Whether it leaves out the part of this number.
    pub(crate) fn hides(&self, part: usize) -> bool {
        self.is_hidden.get(part) == Some(&true)
    }

    /// `scene` without these parts. It keeps every slot, so that materials stay where they are.
    pub fn apply(&self, scene: &Figure) -> Figure {
        let shown = scene.parts.iter().enumerate().filter(|(index, _)| !self.hides(*index));
        let parts: Vec<_> = shown.map(|(_, part)| part.clone()).collect();
        let reach = scene.reach.filter(|_| !parts.is_empty());
        Figure { parts, slots: scene.slots.clone(), lights: scene.lights.clone(), reach }
    }
}

impl Model {
    /// The nodes of its scene that draw a mesh, in the order of their parts. [`HiddenMeshes`] names these.
    pub fn drawn_nodes(&self) -> impl Iterator<Item = &Node> {
        self.scene_nodes.iter().map(|index| &self.nodes[*index]).filter(|node| node.mesh.is_some() && !node.is_hidden)
    }
}
