//! A machine's states and transitions.

mod paint;

use egui::{Color32, PointerButton, Popup, Pos2, Rect, Response, Sense, Ui, vec2};
use engine_core::animation::components::{Machine, Place, State, Transition};
use engine_core::document::{Document, RecordId};
use glam::Vec2;
use shell::{Workspace, widgets};

use super::{Renaming, arrows};
use crate::player::Player;
use crate::rig::{self, Rig};
use crate::{actions, ops};

const SIZE: egui::Vec2 = vec2(160.0, 46.0);
/// A drag that starts this near a state's edge makes a transition.
const RIM: f32 = 7.0;
pub const ACTIVE: Color32 = Color32::from_rgb(86, 200, 130);

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Entry,
    Any,
    State(RecordId),
}

impl Node {
    fn state(self) -> Option<RecordId> {
        if let Self::State(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone)]
enum Drag {
    Moving(Node),
    Connecting(Node),
    /// Selecting with a box. Holds the earlier selection, if Shift keeps it.
    Boxing(Vec<RecordId>),
}

#[derive(Default)]
pub struct StateCanvas {
    /// The point in the middle, and the zoom. `None` until it has been fitted.
    view: Option<(Vec2, f32)>,
    drag: Option<Drag>,
    pub menu_place: Option<Vec2>,
}

/// What is on the canvas this frame, in the window's points.
struct Picture {
    machine: RecordId,
    area: Rect,
    center: Vec2,
    zoom: f32,
    nodes: Vec<(Node, Rect)>,
    /// Each with its place in the order among those from the same state, if there are several.
    arrows: Vec<(RecordId, Vec<Pos2>, Option<usize>)>,
}

impl Picture {
    fn to_canvas(&self, position: Pos2) -> Vec2 {
        self.center + Vec2::from(<[f32; 2]>::from(position - self.area.center())) / self.zoom
    }

    fn add_arrows(&mut self, transitions: &[(RecordId, Transition)]) {
        for (index, (id, transition)) in transitions.iter().enumerate() {
            let Some(from) = self.rect(transition.from.some().map_or(Node::Any, Node::State)) else { continue };
            let Some(to) = self.rect(Node::State(transition.to)) else { continue };
            let same_start = |(_, other): &&(RecordId, Transition)| other.from == transition.from;
            let earlier = transitions[..index].iter().filter(same_start);
            let lane = earlier.clone().filter(|(_, other)| other.to == transition.to).count();
            let has_rivals = transitions.iter().filter(same_start).count() > 1;
            let order = if has_rivals { Some(earlier.count() + 1) } else { None };
            self.arrows.push((*id, arrows::path(from, to, lane, self.zoom), order));
        }
    }

    fn rect(&self, node: Node) -> Option<Rect> {
        self.nodes.iter().find(|(known, _)| *known == node).map(|(_, rect)| *rect)
    }

    /// The topmost node at `position`, and whether that is on its rim.
    fn node_at(&self, position: Pos2) -> Option<(Node, bool)> {
        let found = self.nodes.iter().rfind(|(_, rect)| rect.expand(RIM).contains(position));
        found.map(|(node, rect)| (*node, !rect.shrink(RIM * self.zoom.min(1.0)).contains(position)))
    }

    fn record_at(&self, position: Pos2) -> Option<RecordId> {
        let near = self
            .arrows
            .iter()
            .map(|(id, path, _)| (arrows::distance(path, position), *id))
            .filter(|(distance, _)| *distance < 9.0);
        match self.node_at(position) {
            Some((Node::State(id), _)) => Some(id),
            _ => near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id),
        }
    }
}

impl StateCanvas {
    /// Returns a state that was double-clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        rig: &Rig,
        player: &Player,
        machine: RecordId,
        renaming: &mut Renaming,
    ) -> Option<RecordId> {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Other, "States");
        let picture = self.lay_out(&workspace.tab.document, rig, machine, area);
        self.navigate(ui, &response, &picture);
        self.drag(ui, &response, workspace, &picture);
        self.click(&response, workspace, &picture);
        let picture = self.lay_out(&workspace.tab.document, rig, machine, area);
        self.paint(ui, &response, workspace, rig, player, &picture);
        for (node, rect) in &picture.nodes {
            let name = match node {
                Node::State(id) => {
                    renaming.show(ui, workspace, *id, rect.shrink2(vec2(6.0, (rect.height() - 22.0) / 2.0)));
                    format!("State {}", rig::name(&workspace.tab.document, *id))
                }
                Node::Entry => "Entry".to_owned(),
                Node::Any => "Any state".to_owned(),
            };
            widgets::name_widget(
                &ui.interact(
                    *rect,
                    response.id.with(&name).with(rect.min.x as i32).with(rect.min.y as i32),
                    Sense::hover(),
                ),
                egui::WidgetType::Label,
                &name,
            );
        }
        super::accept_drop(ui, &response, workspace, rig, machine, |position| picture.to_canvas(position));
        let under = response.interact_pointer_pos().and_then(|position| picture.record_at(position));
        under.filter(|id| response.double_clicked() && workspace.tab.document.component::<State>(*id).is_some())
    }

    fn lay_out(&mut self, document: &Document, rig: &Rig, machine: RecordId, area: Rect) -> Picture {
        let settings: Machine = document.component(machine).unwrap_or_default();
        let states = rig
            .children::<State>(document, Some(machine))
            .into_iter()
            .map(|(id, _)| (Node::State(id), document.component::<Place>(id).unwrap_or_default().at));
        let places: Vec<_> = [(Node::Entry, settings.entry_at), (Node::Any, settings.any_at)]
            .into_iter()
            .chain(states)
            .map(|(node, at)| (node, at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6))))
            .collect();
        let (center, zoom) = *self.view.get_or_insert_with(|| fitted_view(&places, area));
        let rect = |(node, at): &(Node, Vec2)| {
            let size = if matches!(node, Node::State(_)) { SIZE } else { vec2(104.0, 34.0) };
            (
                *node,
                Rect::from_center_size(
                    area.center() + egui::Vec2::from(((*at - center) * zoom).to_array()),
                    size * zoom,
                ),
            )
        };
        let mut picture =
            Picture { machine, area, center, zoom, nodes: places.iter().map(rect).collect(), arrows: Vec::new() };
        picture.add_arrows(&rig.children::<Transition>(document, Some(machine)));
        picture
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, picture: &Picture) {
        let notches = ui.input(viewport::widget::wheel_notches);
        if let Some(pointer) = response.hover_pos()
            && notches != 0.0
            && self.drag.is_none()
        {
            let anchor = picture.to_canvas(pointer);
            let zoom = (picture.zoom * 1.15_f32.powf(notches)).clamp(0.2, 2.0);
            self.view = Some((anchor + (picture.center - anchor) * picture.zoom / zoom, zoom));
        } else if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            self.view = Some((
                picture.center - Vec2::from(<[f32; 2]>::from(response.drag_delta())) / picture.zoom,
                picture.zoom,
            ));
        }
    }

    fn drag(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace, picture: &Picture) {
        let (origin, pointer, held) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.latest_pos().unwrap_or_default(), input.modifiers)
        });
        if let Some(origin) = origin
            && response.drag_started_by(PointerButton::Primary)
        {
            ui.memory_mut(egui::Memory::stop_text_input);
            self.drag = Some(match picture.node_at(origin) {
                Some((node, true)) => Drag::Connecting(node),
                Some((node, false)) => Drag::Moving(node),
                None if held.shift => Drag::Boxing(workspace.tab.selection.ids().collect()),
                None => Drag::Boxing(Vec::new()),
            });
        }
        let Some(drag) = self.drag.take() else { return };
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            return;
        }
        if let Drag::Connecting(from) = drag
            && response.drag_stopped()
        {
            if let Some((Node::State(to), _)) = picture.node_at(pointer) {
                connect(workspace, picture.machine, from, to);
            }
        } else if let Some(origin) = origin
            && response.dragged()
        {
            match &drag {
                Drag::Moving(node) => {
                    let offset = picture.to_canvas(pointer) - picture.to_canvas(origin);
                    move_nodes(workspace, response, picture.machine, *node, offset);
                }
                Drag::Boxing(kept) => {
                    let band = Rect::from_two_pos(origin, pointer);
                    let touched = picture.nodes.iter().filter(|(_, rect)| rect.intersects(band));
                    let states = touched.filter_map(|(node, _)| node.state());
                    workspace.tab.selection.set(kept.iter().copied().chain(states));
                }
                Drag::Connecting(_) => {}
            }
            self.drag = Some(drag);
        }
    }

    fn click(&mut self, response: &Response, workspace: &mut Workspace, picture: &Picture) {
        let position = response.interact_pointer_pos();
        let held = response.ctx.input(|input| input.modifiers);
        let under = position.and_then(|position| picture.record_at(position));
        if !Popup::is_id_open(&response.ctx, Popup::default_response_id(response)) {
            self.menu_place = None;
        }
        match under {
            Some(id) if response.clicked() && (held.shift || held.command) => workspace.tab.selection.toggle(id),
            Some(id) if response.secondary_clicked() && workspace.tab.selection.contains(id) => {}
            _ if response.clicked() || response.secondary_clicked() => workspace.tab.selection.set(under),
            _ => {}
        }
        if let Some(position) = position
            && response.secondary_clicked()
        {
            self.menu_place = Some(picture.to_canvas(position));
        }
        Popup::context_menu(response).show(|ui| context_menu(ui, workspace));
    }
}

fn move_nodes(workspace: &mut Workspace, response: &Response, machine: RecordId, node: Node, offset: Vec2) {
    let moved = |at: &mut Vec2| *at = ((*at + offset) / 10.0).round() * 10.0;
    if let Node::State(id) = node
        && !workspace.tab.selection.contains(id)
    {
        workspace.tab.selection.set([id]);
    }
    let ids: Vec<_> =
        workspace.tab.selection.ids().filter(|id| workspace.tab.document.component::<State>(*id).is_some()).collect();
    workspace.gesture(response.id, "Move", |tx| match node {
        Node::Entry => tx.update(machine, |it: &mut Machine| moved(&mut it.entry_at)),
        Node::Any => tx.update(machine, |it: &mut Machine| moved(&mut it.any_at)),
        Node::State(_) => {
            for id in &ids {
                tx.update(*id, |place: &mut Place| moved(&mut place.at))?;
            }
            Ok(())
        }
    });
}

fn context_menu(ui: &mut Ui, workspace: &mut Workspace) {
    let ids = if workspace.tab.selection.is_empty() {
        actions::NEW_STATES.iter().map(|(name, ..)| name.id).chain(["paste", "arrange_states"]).collect()
    } else {
        vec!["go_inside", "make_it_entry", "rename", "move_earlier", "move_later", "copy", "duplicate", "delete"]
    };
    for id in ids {
        workspace.menu_item(ui, id);
    }
}

/// Adds a transition or, from the Entry node, makes `to` the entry.
fn connect(workspace: &mut Workspace, machine: RecordId, from: Node, to: RecordId) {
    if from == Node::Entry {
        workspace.edit("Change the entry", |tx| tx.update(machine, |it: &mut Machine| it.entry = to));
    } else {
        let from = from.state().unwrap_or_default();
        let made = workspace.edit("Add a transition", |tx| ops::connect(tx, machine, from, to));
        workspace.tab.selection.set(made);
    }
}

/// The centre and the zoom that bring every node into `area`.
fn fitted_view(places: &[(Node, Vec2)], area: Rect) -> (Vec2, f32) {
    let mut min = Vec2::MAX;
    let mut max = Vec2::new(200.0, 0.0);
    for (_, at) in places {
        min = min.min(*at);
        max = max.max(*at);
    }
    let needed = max - min + Vec2::new(220.0, 160.0);
    let zoom = (Vec2::new(area.width(), area.height()) / needed).min_element().clamp(0.25, 1.0);
    ((min + max) / 2.0, zoom)
}
