//! What a drag on a machine's canvas does.

use egui::{Pos2, Rect, Response};
use engine_core::animation::components::{Machine, Place};
use engine_core::document::RecordId;
use engine_core::level::Hierarchy;
use glam::Vec2;
use shell::{Pick, Workspace};

use super::arrows;
use super::picture::{Arrow, Node, Picture, REACH};
use crate::ops::{self, Start};
use crate::{commands, labels, rig};

/// The start of an arrow, as an index into its ends.
pub const TAIL: usize = 0;

#[derive(Clone)]
pub enum Drag {
    /// Moving a node, and with a state all the selected ones.
    Moving {
        node: Node,
        /// The machine that they would go into, if they were let go now.
        into: Option<RecordId>,
    },
    Connecting(Node),
    /// Taking one end of a transition elsewhere.
    Rerouting {
        transition: RecordId,
        end: usize,
    },
    /// Selecting with a box. Holds the earlier selection, if Shift keeps it.
    Boxing(Vec<RecordId>),
}

impl Drag {
    /// What a drag from `origin` would be.
    pub fn at(workspace: &Workspace, picture: &Picture, origin: Pos2, keeps_selection: bool) -> Self {
        let selection = &workspace.tab.selection;
        let by_nearer_end = |arrow: &Arrow| {
            let [tail, tip] = arrows::ends(&arrow.path).map(|end| end.distance(origin));
            Self::Rerouting { transition: arrow.id, end: usize::from(tip < tail) }
        };
        // The ends of a selected arrow have handles, which come before the rims that they lie on.
        let has_handle_here = |arrow: &&Arrow| {
            selection.contains(arrow.id) && arrows::ends(&arrow.path).iter().any(|end| end.distance(origin) < REACH)
        };
        if let Some(arrow) = picture.arrows.iter().find(has_handle_here) {
            return by_nearer_end(arrow);
        }
        match (picture.node_at(origin), picture.arrow_at(origin)) {
            (Some((node, true)), _) => Self::Connecting(node),
            (Some((node, false)), _) => Self::Moving { node, into: None },
            (None, Some(arrow)) => by_nearer_end(arrow),
            (None, None) if keeps_selection => Self::Boxing(selection.ids().collect()),
            (None, None) => Self::Boxing(Vec::new()),
        }
    }

    /// `crumbs` are the machines around this one, each with its place in the breadcrumbs.
    pub fn update(
        &mut self,
        response: &Response,
        workspace: &mut Workspace,
        picture: &Picture,
        crumbs: &[(RecordId, Rect)],
        [origin, pointer]: [Pos2; 2],
    ) {
        match self {
            Self::Moving { node, into } => {
                let offset = picture.to_canvas(pointer) - picture.to_canvas(origin);
                move_nodes(workspace, response, picture.machine, *node, offset);
                if node.state().is_some() {
                    *into = machine_at(workspace, picture, crumbs, pointer);
                }
            }
            Self::Boxing(kept) => {
                let band = Rect::from_two_pos(origin, pointer);
                let touched = picture.nodes.iter().filter(|(_, rect)| rect.intersects(band));
                let states = touched.filter_map(|(node, _)| node.state());
                workspace.tab.selection.set(kept.iter().copied().chain(states));
            }
            Self::Rerouting { transition, .. } if !workspace.tab.selection.contains(*transition) => {
                workspace.tab.selection.set([*transition]);
            }
            Self::Rerouting { .. } | Self::Connecting(_) => {}
        }
    }

    pub fn end(self, workspace: &mut Workspace, picture: &Picture, pointer: Pos2) {
        let machine = picture.machine;
        match (self, picture.node_at(pointer)) {
            (Self::Moving { into: Some(target), .. }, _) => {
                workspace.tab.document.cancel_gesture();
                let states = commands::selected_states(workspace, machine);
                commands::move_states(workspace, &states, target);
            }
            (Self::Connecting(from), Some((to, _))) => connect(workspace, machine, from, to),
            (Self::Rerouting { transition, end }, Some((node, _))) => {
                let is_moved = picture.arrow(transition).is_some_and(|arrow| arrow.nodes[end] != node);
                if is_moved || node == Node::Outside {
                    reroute(workspace, machine, transition, end, node);
                }
            }
            _ => {}
        }
    }

    /// Whether letting go on `node` would make or change an arrow.
    pub fn lands_on(&self, node: Node) -> bool {
        match self {
            Self::Connecting(Node::Entry | Node::Outside) => node.state().is_some(),
            Self::Rerouting { end: TAIL, .. } => node != Node::Entry,
            Self::Connecting(_) | Self::Rerouting { .. } => !matches!(node, Node::Entry | Node::Any),
            Self::Moving { .. } | Self::Boxing(_) => false,
        }
    }
}

fn move_nodes(workspace: &mut Workspace, response: &Response, machine: RecordId, node: Node, offset: Vec2) {
    let moved = |at: &mut Vec2| *at = ((*at + offset) / 10.0).round() * 10.0;
    if let Node::State(id) = node
        && !workspace.tab.selection.contains(id)
    {
        workspace.tab.selection.set([id]);
    }
    let ids = commands::selected_states(workspace, machine);
    workspace.gesture(response.id, "Move", |tx| match node {
        Node::Entry => tx.update(machine, |it: &mut Machine| moved(&mut it.entry_at)),
        Node::Any => tx.update(machine, |it: &mut Machine| moved(&mut it.any_at)),
        Node::Outside => tx.update(machine, |it: &mut Machine| moved(&mut it.outside_at)),
        Node::State(_) => {
            for id in &ids {
                tx.update(*id, |place: &mut Place| moved(&mut place.at))?;
            }
            Ok(())
        }
    });
}

/// The machine that the selected states would go into: a nested one, a breadcrumb, or for Outside the one around this.
fn machine_at(
    workspace: &Workspace,
    picture: &Picture,
    crumbs: &[(RecordId, Rect)],
    pointer: Pos2,
) -> Option<RecordId> {
    if !picture.area.contains(pointer) {
        return crumbs.iter().find(|(_, rect)| rect.expand(2.0).contains(pointer)).map(|(machine, _)| *machine);
    }
    let document = &workspace.tab.document;
    let mut under = picture.nodes.iter().rev().filter(|(_, rect)| rect.contains(pointer));
    under.find_map(|(node, _)| match *node {
        Node::Outside => document.record(picture.machine)?.parent(),
        Node::State(id) if !workspace.tab.selection.contains(id) => document.component::<Machine>(id).map(|_| id),
        _ => None,
    })
}

/// Adds a transition or, from the Entry node, makes `to` the entry.
fn connect(workspace: &mut Workspace, machine: RecordId, from: Node, to: Node) {
    if !Drag::Connecting(from).lands_on(to) {
        return;
    }
    with_state(workspace, machine, to, "Lead to which state?", move |workspace, to| {
        if from == Node::Entry {
            workspace.edit("Change the entry", |tx| tx.update(machine, |it: &mut Machine| it.entry = to));
            return;
        }
        with_start(workspace, machine, from, move |workspace, start| {
            let made = workspace.edit("Add a transition", |tx| ops::connect(tx, start, to));
            workspace.tab.selection.set(made);
        });
    });
}

fn reroute(workspace: &mut Workspace, machine: RecordId, transition: RecordId, end: usize, node: Node) {
    if end == TAIL {
        with_start(workspace, machine, node, move |workspace, start| {
            workspace.edit("Move a transition's start", |tx| ops::set_start(tx, transition, start));
        });
    } else if node == Node::Any {
        workspace.window.warn("A transition can start at Any state, but must lead to one state");
    } else {
        with_state(workspace, machine, node, "Lead to which state?", move |workspace, to| {
            workspace.edit("Move a transition's end", |tx| ops::set_target(tx, transition, to));
        });
    }
}

fn with_start(
    workspace: &mut Workspace,
    machine: RecordId,
    node: Node,
    then: impl FnOnce(&mut Workspace, Start) + Clone + 'static,
) {
    if node == Node::Any {
        return then(workspace, Start::AnyState(machine));
    }
    with_state(workspace, machine, node, "Leave which state?", |workspace, state| then(workspace, Start::State(state)));
}

/// Goes on with the state that `node` stands for. For Outside, the user is asked.
fn with_state(
    workspace: &mut Workspace,
    machine: RecordId,
    node: Node,
    question: &str,
    then: impl FnOnce(&mut Workspace, RecordId) + Clone + 'static,
) {
    match node {
        Node::State(id) => then(workspace, id),
        Node::Outside => {
            let document = &workspace.tab.document;
            let hierarchy = Hierarchy::new(document);
            let mut choices = labels::state_choices(document, &hierarchy, machine);
            choices.retain(|choice| ops::holder_in(&hierarchy, machine, choice.value).is_none());
            let title = format!("{question} These are outside {}.", rig::name(document, machine));
            workspace.window.choose(Pick::new(title, choices, then));
        }
        Node::Entry | Node::Any => {}
    }
}
