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

#[derive(Clone)]
enum Drag {
    Moving(Node),
    Connecting(Node),
    /// With what was selected before, if that stays.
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

    fn rect(&self, node: Node) -> Option<Rect> {
        self.nodes.iter().find(|(known, _)| *known == node).map(|(_, rect)| *rect)
    }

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
        let (center, zoom) = *self.view.get_or_insert_with(|| {
            let (min, max) = places
                .iter()
                .fold((Vec2::MAX, Vec2::new(200.0, 0.0)), |(min, max), (_, at)| (min.min(*at), max.max(*at)));
            (
                (min + max) / 2.0,
                (Vec2::new(area.width(), area.height()) / (max - min + Vec2::new(220.0, 160.0)))
                    .min_element()
                    .clamp(0.25, 1.0),
            )
        });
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
        let transitions = rig.children::<Transition>(document, Some(machine));
        for (index, (id, it)) in transitions.iter().enumerate() {
            let count = |all: &[(RecordId, Transition)], same_end: bool| {
                all.iter().filter(|(_, other)| other.from == it.from && (!same_end || other.to == it.to)).count()
            };
            let ends =
                picture.rect(it.from.some().map_or(Node::Any, Node::State)).zip(picture.rect(Node::State(it.to)));
            let order = (count(&transitions, false) > 1).then(|| count(&transitions[..index], false) + 1);
            picture.arrows.extend(
                ends.map(|(from, to)| (*id, arrows::path(from, to, count(&transitions[..index], true), zoom), order)),
            );
        }
        picture
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, picture: &Picture) {
        let notches = ui.input(viewport::widget::wheel_notches);
        if let Some(pointer) = response.hover_pos().filter(|_| notches != 0.0 && self.drag.is_none()) {
            let (anchor, zoom) = (picture.to_canvas(pointer), (picture.zoom * 1.15_f32.powf(notches)).clamp(0.2, 2.0));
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
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            ui.memory_mut(egui::Memory::stop_text_input);
            self.drag = Some(match picture.node_at(origin) {
                Some((node, true)) => Drag::Connecting(node),
                Some((node, false)) => Drag::Moving(node),
                None => Drag::Boxing(workspace.tab.selection.ids().filter(|_| held.shift).collect()),
            });
        }
        let machine = picture.machine;
        match (self.drag.take().filter(|_| !ui.input(|input| input.key_pressed(egui::Key::Escape))), origin) {
            (Some(Drag::Connecting(from)), _) if response.drag_stopped() => match (from, picture.node_at(pointer)) {
                (Node::Entry, Some((Node::State(to), _))) => {
                    _ = workspace.edit("Change the entry", |tx| tx.update(machine, |it: &mut Machine| it.entry = to))
                }
                (_, Some((Node::State(to), _))) => {
                    let made = workspace.edit("Add a transition", |tx| {
                        ops::connect(tx, machine, if let Node::State(id) = from { id } else { RecordId::default() }, to)
                    });
                    workspace.tab.selection.set(made);
                }
                _ => {}
            },
            (Some(drag), Some(origin)) if response.dragged() => {
                match &drag {
                    Drag::Moving(node) => move_nodes(
                        workspace,
                        response,
                        machine,
                        *node,
                        picture.to_canvas(pointer) - picture.to_canvas(origin),
                    ),
                    Drag::Boxing(kept) => {
                        let touched = picture
                            .nodes
                            .iter()
                            .filter(|(_, rect)| rect.intersects(Rect::from_two_pos(origin, pointer)));
                        workspace.tab.selection.set(kept.iter().copied().chain(
                            touched.filter_map(|(node, _)| if let Node::State(id) = node { Some(*id) } else { None }),
                        ));
                    }
                    Drag::Connecting(_) => {}
                }
                self.drag = Some(drag);
            }
            _ => {}
        }
    }

    fn click(&mut self, response: &Response, workspace: &mut Workspace, picture: &Picture) {
        let (position, held) = (response.interact_pointer_pos(), response.ctx.input(|input| input.modifiers));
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
        self.menu_place = position
            .filter(|_| response.secondary_clicked())
            .map(|position| picture.to_canvas(position))
            .or(self.menu_place);
        Popup::context_menu(response).show(|ui| {
            let for_selection =
                ["go_inside", "make_it_entry", "rename", "move_earlier", "move_later", "copy", "duplicate", "delete"];
            let for_canvas =
                actions::NEW_STATES.iter().map(|(name, ..)| name.id).chain(["paste", "arrange_states"]).collect();
            if workspace.tab.selection.is_empty() { for_canvas } else { for_selection.to_vec() }
                .into_iter()
                .for_each(|id| workspace.menu_item(ui, id));
        });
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
        Node::State(_) => ids.iter().try_for_each(|id| tx.update(*id, |it: &mut Place| moved(&mut it.at))),
    });
}
