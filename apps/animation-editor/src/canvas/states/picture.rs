//! What is on a machine's canvas in one frame, in the window's points.

use egui::{Pos2, Rect, vec2};
use engine_core::animation::components::{Machine, Place, State, Transition};
use engine_core::document::{Document, RecordId};
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::arrows;
use crate::ops::{self, Start};
use crate::rig::Rig;

const STATE_SIZE: egui::Vec2 = vec2(160.0, 46.0);
const PILL_SIZE: egui::Vec2 = vec2(104.0, 34.0);
/// A drag that starts this near a state's edge makes a transition.
pub const RIM: f32 = 7.0;
/// How near the pointer must be to an arrow.
pub const REACH: f32 = 9.0;
/// Each arrow is tested against each node, so with more nodes than this, arrows take no notice of them.
pub const MAX_OBSTACLES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Entry,
    Any,
    /// Stands for all the states of the layer that are not in this machine.
    Outside,
    State(RecordId),
}

impl Node {
    pub fn state(self) -> Option<RecordId> {
        if let Self::State(id) = self { Some(id) } else { None }
    }
}

/// The point in the middle of the canvas, and the zoom.
#[derive(Clone, Copy)]
pub struct View {
    pub center: Vec2,
    pub zoom: f32,
}

pub struct Arrow {
    pub id: RecordId,
    pub transition: Transition,
    /// What it is drawn from and to.
    pub nodes: [Node; 2],
    /// Whether those are its very states, and neither a machine around one nor Outside.
    pub is_direct: bool,
    pub path: Vec<Pos2>,
    /// Its place in the order among those from the same state, if there are several.
    pub order: Option<usize>,
}

pub struct Picture {
    pub machine: RecordId,
    pub area: Rect,
    pub view: View,
    pub nodes: Vec<(Node, Rect)>,
    pub arrows: Vec<Arrow>,
    /// Where each transition's label is.
    pub labels: Vec<(RecordId, Rect)>,
}

impl Picture {
    /// With no `view`, every node is brought into `area`.
    pub fn new(document: &Document, rig: &Rig, machine: RecordId, area: Rect, view: Option<View>) -> Self {
        let places = places(document, rig, machine);
        let view = view.unwrap_or_else(|| fitted_view(&places, area));
        let mut nodes = Vec::new();
        for (node, at) in places {
            let size = if node.state().is_some() { STATE_SIZE } else { PILL_SIZE };
            let center = area.center() + egui::Vec2::from(((at - view.center) * view.zoom).to_array());
            nodes.push((node, Rect::from_center_size(center, size * view.zoom)));
        }
        let mut picture = Self { machine, area, view, nodes, arrows: Vec::new(), labels: Vec::new() };
        picture.add_arrows(document, rig);
        picture
    }

    fn add_arrows(&mut self, document: &Document, rig: &Rig) {
        let rects: FxHashMap<_, _> = self.nodes.iter().copied().collect();
        let transitions = ops::transitions_around(document, &rig.hierarchy, self.machine);
        let start_of = |id, transition: &Transition| Start::of(transition, rig.hierarchy.parent(id).unwrap_or(id));
        let mut rivals = FxHashMap::<Start, Vec<RecordId>>::default();
        for (id, transition) in &transitions {
            rivals.entry(start_of(*id, transition)).or_default().push(*id);
        }
        let mut lanes = FxHashMap::<[Node; 2], usize>::default();
        for (id, transition) in transitions {
            let start = start_of(id, &transition);
            let Some((nodes, is_direct)) = self.ends_of(document, rig, start, transition.to) else { continue };
            let Some((from, to)) = rects.get(&nodes[0]).zip(rects.get(&nodes[1])) else { continue };
            let lane = lanes.entry(nodes).or_default();
            let path = arrows::path(*from, *to, *lane, self.bend(*from, *to), self.view.zoom);
            *lane += 1;
            let rivals = &rivals[&start];
            let order = if rivals.len() > 1 { rivals.iter().position(|rival| *rival == id) } else { None };
            self.arrows.push(Arrow { id, transition, nodes, is_direct, path, order: order.map(|index| index + 1) });
        }
    }

    /// What takes an arrow between two nodes round the others.
    pub fn bend(&self, from: Rect, to: Rect) -> egui::Vec2 {
        if self.nodes.len() > MAX_OBSTACLES {
            return egui::Vec2::ZERO;
        }
        let boxes: Vec<_> = self.nodes.iter().map(|(_, rect)| *rect).collect();
        arrows::bend(from, to, &boxes, self.view.zoom)
    }

    /// The nodes that stand for a transition's ends, and whether they are those ends. `None` if it does not show here.
    fn ends_of(&self, document: &Document, rig: &Rig, start: Start, to: RecordId) -> Option<([Node; 2], bool)> {
        let node_for = |id| ops::holder_in(&rig.hierarchy, self.machine, id).map_or(Node::Outside, Node::State);
        let (from, is_from_direct) = match start {
            Start::AnyState(machine) if machine == self.machine => (Node::Any, true),
            Start::AnyState(machine) => (node_for(machine), false),
            Start::State(state) => (node_for(state), node_for(state) == Node::State(state)),
        };
        let target = node_for(to);
        let is_to_direct = target == Node::State(to);
        let is_elsewhere = from == target && !is_from_direct && !is_to_direct;
        if is_elsewhere || document.record(to).is_none() {
            return None;
        }
        Some(([from, target], is_from_direct && is_to_direct))
    }

    pub fn to_canvas(&self, position: Pos2) -> Vec2 {
        self.view.center + Vec2::from(<[f32; 2]>::from(position - self.area.center())) / self.view.zoom
    }

    pub fn rect(&self, node: Node) -> Option<Rect> {
        self.nodes.iter().find(|(known, _)| *known == node).map(|(_, rect)| *rect)
    }

    pub fn arrow(&self, id: RecordId) -> Option<&Arrow> {
        self.arrows.iter().find(|arrow| arrow.id == id)
    }

    /// The topmost node at `position`, and whether that is on its rim.
    pub fn node_at(&self, position: Pos2) -> Option<(Node, bool)> {
        let found = self.nodes.iter().rfind(|(_, rect)| rect.expand(RIM).contains(position));
        found.map(|(node, rect)| (*node, !rect.shrink(RIM * self.view.zoom.min(1.0)).contains(position)))
    }

    /// The state or the transition at `position`.
    pub fn record_at(&self, position: Pos2) -> Option<RecordId> {
        if let Some((Node::State(id), _)) = self.node_at(position) {
            return Some(id);
        }
        let labelled = self.labels.iter().find(|(_, rect)| rect.contains(position));
        labelled.map(|(id, _)| *id).or_else(|| Some(self.arrow_at(position)?.id))
    }

    /// The nearest arrow whose line is in reach.
    pub fn arrow_at(&self, position: Pos2) -> Option<&Arrow> {
        let distances = self.arrows.iter().map(|arrow| (arrows::distance(&arrow.path, position), arrow));
        let near = distances.filter(|(distance, _)| *distance < REACH);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, arrow)| arrow)
    }
}

/// Each node, with its place in the canvas's units.
fn places(document: &Document, rig: &Rig, machine: RecordId) -> Vec<(Node, Vec2)> {
    let settings: Machine = document.component(machine).unwrap_or_default();
    let mut places = vec![(Node::Entry, settings.entry_at), (Node::Any, settings.any_at)];
    if rig.hierarchy.parent(machine).is_some() {
        places.push((Node::Outside, settings.outside_at));
    }
    for (id, _) in rig.children::<State>(document, Some(machine)) {
        places.push((Node::State(id), document.component::<Place>(id).unwrap_or_default().at));
    }
    for (_, at) in &mut places {
        *at = at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
    }
    places
}

fn fitted_view(places: &[(Node, Vec2)], area: Rect) -> View {
    let mut min = Vec2::MAX;
    let mut max = Vec2::new(200.0, 0.0);
    for (_, at) in places {
        min = min.min(*at);
        max = max.max(*at);
    }
    let needed = max - min + Vec2::new(220.0, 160.0);
    let zoom = (Vec2::new(area.width(), area.height()) / needed).min_element().clamp(0.25, 1.0);
    View { center: (min + max) / 2.0, zoom }
}

/// In half points, so that zooming does not fill the glyph atlas.
pub fn font_size(size: f32, zoom: f32) -> f32 {
    (size * zoom * 2.0).round() / 2.0
}
