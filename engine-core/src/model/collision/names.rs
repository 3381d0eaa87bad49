//! Meshes that are named for collision: `UCX_Door` as in Unreal, and `Door-col` as in Godot.

use glam::Affine3A;
use rustc_hash::FxHashMap;

use crate::model::Model;

/// What a mesh's name makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshShape {
    /// Its triangles.
    Triangles,
    /// Its convex hull.
    Hull,
    /// A hull for each of its separate pieces.
    Hulls,
    /// The sphere that it shows.
    Sphere,
    /// The capsule that it shows.
    Capsule,
}

/// A node whose mesh is named for collision.
#[derive(Clone, Debug)]
pub struct CollisionMesh {
    /// An index into [`Model::nodes`].
    pub node: usize,
    /// What it collides as.
    pub shape: MeshShape,
    /// The drawn node that it stands for, which may be itself.
    pub owner: Option<usize>,
    /// Whether it has one of Godot's suffixes, and not one of Unreal's prefixes.
    pub has_suffix: bool,
    /// Places the figure of its mesh in the model.
    pub(super) in_model: Affine3A,
    /// Places it beside the figure of its owner's mesh.
    pub(super) beside_owner: Affine3A,
}

/// A box is its own hull, whichever way it is turned.
const PREFIXES: [(&str, MeshShape); 4] =
    [("ucx_", MeshShape::Hulls), ("ubx_", MeshShape::Hulls), ("usp_", MeshShape::Sphere), ("ucp_", MeshShape::Capsule)];

/// With whether the mesh is drawn too.
const SUFFIXES: [(&str, MeshShape, bool); 4] = [
    ("-col", MeshShape::Triangles, true),
    ("-convcol", MeshShape::Hull, true),
    ("-colonly", MeshShape::Triangles, false),
    ("-convcolonly", MeshShape::Hull, false),
];

/// What a name says.
struct Marking {
    shape: MeshShape,
    is_drawn: bool,
    has_suffix: bool,
    /// The name without its prefix or suffix, in lower case.
    rest: String,
}

/// `name` without a number at its end, such as Blender's `.001` or Unreal's `_01`.
fn unnumbered(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(['.', '_', ' '])
}

fn marking_of(name: &str) -> Option<Marking> {
    let name = name.to_lowercase();
    for (prefix, shape) in PREFIXES {
        if let Some(rest) = name.strip_prefix(prefix) {
            return Some(Marking { shape, is_drawn: false, has_suffix: false, rest: rest.to_owned() });
        }
    }
    let stem = unnumbered(&name);
    SUFFIXES.into_iter().find_map(|(suffix, shape, is_drawn)| {
        let rest = stem.strip_suffix(suffix)?.to_owned() + &name[stem.len()..];
        Some(Marking { shape, is_drawn, has_suffix: true, rest })
    })
}

impl Model {
    fn marking_of_node(&self, index: usize) -> Option<Marking> {
        let node = &self.nodes[index];
        let mesh = &self.meshes[node.mesh?];
        marking_of(&node.given_name).or_else(|| marking_of(&mesh.name))
    }

    /// Fills in [`Self::collision_meshes`], and hides those that are only for collision.
    pub(in crate::model) fn find_collision_meshes(&mut self) {
        let marked = |index: &usize| Some((*index, self.marking_of_node(*index)?));
        let markings: Vec<_> = self.scene_nodes.iter().filter_map(marked).collect();
        if markings.is_empty() {
            return;
        }
        for (index, marking) in &markings {
            self.nodes[*index].is_hidden |= !marking.is_drawn;
        }
        let owners = Owners::of(self);
        let placed = self.model_from_nodes(&self.rest_pose());
        // The figure of a mesh has the import settings applied already.
        let in_model = |node: usize| placed[node] * self.model_from_file.inverse();
        let describe = |(node, marking): (usize, Marking)| {
            let owner = if marking.is_drawn { Some(node) } else { owners.find(self, node, &marking.rest) };
            let other_owner = owner.filter(|owner| *owner != node);
            let beside_owner =
                other_owner.map_or(Affine3A::IDENTITY, |owner| in_model(owner).inverse() * in_model(node));
            let Marking { shape, has_suffix, .. } = marking;
            CollisionMesh { node, shape, owner, has_suffix, in_model: in_model(node), beside_owner }
        };
        self.collision_meshes = markings.into_iter().map(describe).collect();
    }
}

/// The nodes that draw a mesh.
struct Owners {
    /// By their names in lower case.
    by_name: FxHashMap<String, usize>,
    /// Set if there is just one.
    only: Option<usize>,
}

fn is_drawn(model: &Model, node: usize) -> bool {
    model.nodes[node].mesh.is_some() && !model.nodes[node].is_hidden
}

impl Owners {
    fn of(model: &Model) -> Self {
        let drawn: Vec<_> = model.scene_nodes.iter().copied().filter(|node| is_drawn(model, *node)).collect();
        let by_name = drawn.iter().rev().map(|node| (model.nodes[*node].given_name.to_lowercase(), *node)).collect();
        Self { by_name, only: drawn.first().copied().filter(|_| drawn.len() == 1) }
    }

    /// The one that has the name, with up to two numbers taken off; or else the parent, or else the only one.
    fn find(&self, model: &Model, node: usize, name: &str) -> Option<usize> {
        let names = [name, unnumbered(name), unnumbered(unnumbered(name))];
        let named = names.into_iter().find_map(|name| self.by_name.get(name).copied());
        let parent = model.nodes[node].parent.filter(|parent| is_drawn(model, *parent));
        named.or(parent).or(self.only)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_with_any_case_and_number() {
        let read = |name| marking_of(name).map(|marking| (marking.shape, marking.is_drawn, marking.rest));
        assert_eq!(read("UCX_Door_01"), Some((MeshShape::Hulls, false, "door_01".into())));
        assert_eq!(read("usp_Ball"), Some((MeshShape::Sphere, false, "ball".into())));
        assert_eq!(read("Wall-col"), Some((MeshShape::Triangles, true, "wall".into())));
        assert_eq!(read("Wall-ColOnly.002"), Some((MeshShape::Triangles, false, "wall.002".into())));
        assert_eq!(read("Rock-convcolonly"), Some((MeshShape::Hull, false, "rock".into())));
        for plain in ["", "Wall-column", "Protocol", "UCXWall", "Wall-col-left", "İ.001"] {
            assert_eq!(read(plain), None, "{plain}");
        }
    }
}
