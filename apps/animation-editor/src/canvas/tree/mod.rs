//! A state's blend tree, as nodes and wires.

mod finder;
mod view;
mod widget;

use egui::{Id, Pos2, Rect, Ui};
use egui_node_editor::{GraphEditorState, NodeId, NodeResponse};
use engine_core::animation::components::{Place, State};
use engine_core::document::RecordId;
use glam::Vec2;
use shell::{Workspace, widgets};

use self::finder::{Finder, Found};
use self::view::Ports;
use self::widget::{NoValue, Node, Open, Role, Templates};
use super::drops;
use crate::ops::{self, NodeKind, Port};
use crate::player::Player;
use crate::rig::Rig;

#[derive(Default)]
pub struct TreeCanvas {
    widget: GraphEditorState<Node, Port, NoValue, NodeKind, ()>,
    /// Where the document's origin is in the widget. `None` until the tree has been fitted.
    origin: Option<Pos2>,
    finder: Finder,
    /// Where Paste was chosen in the finder, in the document's units, until the pointer moves on.
    paste_place: Option<Vec2>,
    /// Where what is pasted would go, in the same units.
    pub pointer: Option<Vec2>,
}

impl TreeCanvas {
    /// Returns a blendspace or a picker to open.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        rig: &Rig,
        player: &Player,
        state: RecordId,
    ) -> Option<RecordId> {
        let area = ui.max_rect();
        let ports = self.rebuild(ui, workspace, rig, player, state);
        let zoom = self.widget.pan_zoom.zoom;
        let selected = self.widget.selected_nodes.clone();
        let shown = self.widget.draw_graph_editor(ui, Templates, &mut (), Vec::new());
        let settings: State = workspace.tab.document.component(state).unwrap_or_default();
        let output = self
            .widget
            .graph
            .nodes
            .iter()
            .find(|(_, node)| node.user_data.role == Role::Output)
            .map(|(id, _)| self.widget.node_positions[id]);
        if zoom != self.widget.pan_zoom.zoom {
            // Zooming has moved every node, the output among them.
            self.origin =
                output.map(|at| at - egui::Vec2::from(settings.output_at.to_array()) * self.widget.pan_zoom.zoom);
        }
        if shown.cursor_in_editor && selected != self.widget.selected_nodes {
            workspace
                .tab
                .selection
                .set(self.widget.selected_nodes.iter().filter_map(|node| self.record_of(*node)).collect::<Vec<_>>());
        }
        let mut opened = None;
        for response in &shown.node_responses {
            if let Some(id) = self.apply(ui, workspace, rig, state, &ports, response) {
                opened = Some(id);
            }
        }
        let nodes = self.name_nodes(ui);
        drops::accept(ui, area, workspace, rig, state, |position| drops::Spot {
            at: self.to_document(area, position),
            under: nodes.iter().copied().rfind(|(_, rect)| rect.contains(position)),
        });
        self.find_node(ui, area, workspace, rig, state);
        self.follow_pointer(ui, area);
        super::hint(ui, area, "Drop a clip, or right-click to find a node. Drag between ports to connect them.");
        opened
    }

    /// Gives each node a name for screen readers, and returns where those of records are.
    fn name_nodes(&self, ui: &Ui) -> Vec<(RecordId, Rect)> {
        let mut rects = Vec::new();
        for (id, node) in &self.widget.graph.nodes {
            // The widget tells no one where its nodes are, but each is a response of this id.
            if let Some(response) = ui.ctx().read_response(Id::new((id, "window"))) {
                widgets::name_widget(&response, egui::WidgetType::Label, &format!("Node {}", node.label));
                rects.extend(self.record_of(id).map(|record| (record, response.rect)));
            }
        }
        rects
    }

    fn find_node(&mut self, ui: &Ui, area: Rect, workspace: &mut Workspace, rig: &Rig, state: RecordId) {
        // The widget's own finder does not filter as one types.
        if let Some(opened) = self.widget.node_finder.take() {
            self.finder.position = opened.position;
            return ui.request_repaint();
        }
        let Some((found, position)) = self.finder.show(ui) else { return };
        let at = self.to_document(area, position);
        match found {
            Found::Node(kind) => {
                let label = format!("Add {}", kind.label());
                let made = workspace.edit(&label, |tx| ops::add_node_of_kind(tx, &rig.graph, state, kind, at));
                workspace.tab.selection.set(made);
                if kind.changes_a_pose() {
                    // The output has moved on, maybe out of view.
                    *self = Self::default();
                }
            }
            Found::Paste => {
                self.paste_place = Some(at);
                workspace.window.run("paste");
            }
        }
    }

    fn follow_pointer(&mut self, ui: &Ui, area: Rect) {
        if ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO && !input.pointer.any_released()) {
            self.paste_place = None;
        }
        let position = if ui.rect_contains_pointer(area) { ui.ctx().pointer_latest_pos() } else { None };
        self.pointer = self.paste_place.or(position.map(|position| self.to_document(area, position)));
    }

    fn to_document(&self, area: Rect, position: Pos2) -> Vec2 {
        let from_origin = position - self.widget.pan_zoom.pan - area.min.to_vec2() - self.origin.unwrap_or_default();
        (Vec2::from(<[f32; 2]>::from(from_origin)) / self.widget.pan_zoom.zoom).round()
    }

    fn record_of(&self, node: NodeId) -> Option<RecordId> {
        if let Role::Record(id) = self.widget.graph.nodes.get(node)?.user_data.role { Some(id) } else { None }
    }

    /// Nodes and ports are added in one order, so they keep their ids from frame to frame.
    fn rebuild(&mut self, ui: &Ui, workspace: &Workspace, rig: &Rig, player: &Player, state: RecordId) -> Ports {
        let (view, ports, places) = view::build(workspace, rig, player, state);
        if self.origin.is_none() {
            self.fit(ui, &places);
        }
        let origin = self.origin.unwrap_or_default();
        let zoom = self.widget.pan_zoom.zoom;
        self.widget.node_positions =
            places.iter().map(|(node, at)| (*node, origin + egui::Vec2::from((*at * zoom).to_array()))).collect();
        self.widget.connection_in_progress.take_if(|(_, port)| view.any_param_type(*port).is_err());
        self.widget.node_order = view.iter_nodes().collect();
        self.widget.graph = view;
        // The widget has one colour for selected nodes, so they go unmarked while the keys are elsewhere.
        let is_lit = !shell::theme::is_selection_dimmed(ui);
        self.widget.selected_nodes = self
            .widget
            .graph
            .iter_nodes()
            .filter(|node| is_lit && self.record_of(*node).is_some_and(|id| workspace.tab.selection.contains(id)))
            .collect();
        ports
    }

    /// Zooms and pans so that every node is in view.
    fn fit(&mut self, ui: &Ui, places: &[(NodeId, Vec2)]) {
        let mut min = Vec2::MAX;
        let mut max = Vec2::MIN;
        for (_, at) in places {
            min = min.min(*at);
            max = max.max(*at + Vec2::new(170.0, 130.0));
        }
        let room = Vec2::new(ui.available_width(), ui.available_height());
        let zoom = (room / (max - min + 60.0)).min_element().clamp(0.4, 1.0);
        let middle = egui::Vec2::from(((min + max) / 2.0 * zoom).to_array());
        self.widget.pan_zoom.zoom = zoom;
        self.origin = Some((ui.available_size() / 2.0 - middle).to_pos2());
    }

    fn apply(
        &self,
        ui: &Ui,
        workspace: &mut Workspace,
        rig: &Rig,
        state: RecordId,
        ports: &Ports,
        response: &NodeResponse<Open, Node>,
    ) -> Option<RecordId> {
        match response {
            NodeResponse::User(Open(id)) => return Some(*id),
            NodeResponse::ConnectEventEnded { output, input } => {
                let &(node, input) = ports.inputs.get(input)?;
                let source = *ports.outputs.get(output)?;
                workspace.edit("Connect", |tx| ops::set_input(tx, node, input, source));
            }
            // Those that follow a deletion are done already.
            NodeResponse::DisconnectEvent { input, .. } if self.widget.connection_in_progress.is_some() => {
                let &(node, input) = ports.inputs.get(input)?;
                workspace.edit("Disconnect", |tx| ops::set_input(tx, node, input, RecordId::default()));
            }
            NodeResponse::DeleteNodeFull { node, .. } => {
                let Role::Record(id) = node.user_data.role else { return None };
                workspace.edit("Delete", |tx| ops::delete(tx, &rig.hierarchy, &[id]));
            }
            NodeResponse::MoveNode { node, .. } => {
                let offset = ui.input(|input| input.pointer.total_drag_delta())?;
                let moved =
                    |at: &mut Vec2| *at = (*at + Vec2::new(offset.x, offset.y) / self.widget.pan_zoom.zoom).round();
                let group = if self.widget.selected_nodes.contains(node) {
                    self.widget.selected_nodes.clone()
                } else {
                    vec![*node]
                };
                workspace.gesture(ui.id(), "Move", |tx| {
                    for node in &group {
                        match self.widget.graph[*node].user_data.role {
                            Role::Record(id) => tx.update(id, |place: &mut Place| moved(&mut place.at))?,
                            Role::Output => tx.update(state, |settings: &mut State| moved(&mut settings.output_at))?,
                            Role::Parameters => {
                                tx.update(state, |settings: &mut State| moved(&mut settings.parameters_at))?
                            }
                        }
                    }
                    Ok(())
                });
            }
            _ => {}
        }
        None
    }
}
