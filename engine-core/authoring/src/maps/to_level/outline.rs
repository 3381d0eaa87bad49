//! A map's entities as a tree. TrenchBroom stores its groups and layers as entities, which the others name.

use engine_core::text::UniqueNames;
use glam::DVec3;
use quake_formats::map::Map;
use rustc_hash::FxHashMap;

use super::geometry::{Painter, Shape};
use crate::maps::keys::{Keys, NAME, WORLD};

/// Groups that lie deeper go to the top.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    World,
    Layer,
    Group,
    /// An entity that has brushes or patches.
    Brushes,
    Point,
}

pub struct Node {
    pub line: usize,
    pub kind: NodeKind,
    /// Without those that its name and its parent stand for.
    pub keys: Keys,
    given_name: String,
    pub shapes: Vec<Shape>,
    pub children: Vec<usize>,
    /// The middle of what it holds, in the level's world.
    pub center: DVec3,
    /// The point that the map gives it to turn about.
    pub pivot: Option<DVec3>,
}

impl Node {
    pub fn name(&self) -> String {
        if self.given_name.is_empty() { self.keys.plain_name().to_owned() } else { self.given_name.clone() }
    }
}

pub struct Outline {
    pub nodes: Vec<Node>,
    pub tops: Vec<usize>,
    /// The first `worldspawn`.
    pub world: Option<usize>,
}

impl Outline {
    pub fn of(map: &Map, painter: &mut Painter) -> Self {
        let mut nodes: Vec<_> = map.entities.iter().map(|entity| node(entity, painter)).collect();
        // In a level, layers of one name are one layer.
        let mut layer_names = UniqueNames::default();
        for layer in nodes.iter_mut().filter(|node| node.kind == NodeKind::Layer) {
            layer.given_name = layer_names.next(&layer.name(), "Layer");
        }
        let parents = parents(&nodes);
        let mut tops = Vec::new();
        for (index, parent) in parents.into_iter().enumerate() {
            nodes[index].keys.remove("_tb_group");
            nodes[index].keys.remove("_tb_layer");
            match parent {
                Some(parent) => nodes[parent].children.push(index),
                None => tops.push(index),
            }
        }
        for top in &tops {
            find_center(&mut nodes, *top);
        }
        let world = nodes.iter().position(|node| node.kind == NodeKind::World);
        Self { nodes, tops, world }
    }
}

fn node(entity: &quake_formats::map::Entity, painter: &mut Painter) -> Node {
    let mut keys = Keys(entity.keys.clone());
    let shapes = painter.shapes(entity, &keys);
    let kind = match (keys.class(), keys.get("_tb_type")) {
        (WORLD, _) => NodeKind::World,
        ("func_group", Some("_tb_layer")) => NodeKind::Layer,
        ("func_group", Some("_tb_group")) => NodeKind::Group,
        _ if entity.brushes.is_empty() && entity.patches.is_empty() => NodeKind::Point,
        _ => NodeKind::Brushes,
    };
    let name_key = if matches!(kind, NodeKind::Layer | NodeKind::Group) { "_tb_name" } else { NAME };
    let given_name = keys.get(name_key).unwrap_or_default().to_owned();
    keys.remove(name_key);
    let origin = keys.vector("origin").filter(|origin| origin.abs().max_element() < 1e9);
    let origin = origin.map(|origin| painter.units.to_level(origin));
    let pivot = origin.or_else(|| shapes.iter().find_map(Shape::marked_origin));
    let center = origin.unwrap_or_default();
    Node { line: entity.line, kind, keys, given_name, shapes, children: Vec::new(), center, pivot }
}

/// One that would lie in a circle has none.
fn parents(nodes: &[Node]) -> Vec<Option<usize>> {
    let mut by_id = FxHashMap::default();
    for (index, node) in nodes.iter().enumerate() {
        if let (NodeKind::Layer | NodeKind::Group, Some(id)) = (node.kind, node.keys.get("_tb_id")) {
            by_id.entry((node.kind == NodeKind::Layer, id)).or_insert(index);
        }
    }
    let named = |node: &Node| {
        let holder = |is_layer, key| by_id.get(&(is_layer, node.keys.get(key)?)).copied();
        let is_top = matches!(node.kind, NodeKind::World | NodeKind::Layer);
        if is_top { None } else { holder(false, "_tb_group").or(holder(true, "_tb_layer")) }
    };
    let named: Vec<_> = nodes.iter().map(named).collect();
    let has_top = |parent: &usize| std::iter::successors(Some(*parent), |above| named[*above]).nth(MAX_DEPTH).is_none();
    named.iter().map(|parent| parent.filter(has_top)).collect()
}

/// Returns the sum of the centres of all that a node holds, and their number.
fn find_center(nodes: &mut [Node], index: usize) -> (DVec3, usize) {
    let node = &nodes[index];
    if node.kind == NodeKind::Point {
        return (node.center, 1);
    }
    let mut sum: DVec3 = node.shapes.iter().map(Shape::center).sum();
    let mut count = node.shapes.len();
    for child in node.children.clone() {
        let (more, number) = find_center(nodes, child);
        sum += more;
        count += number;
    }
    nodes[index].center = sum / count.max(1) as f64;
    (sum, count)
}
