//! A state's blend tree, as nodes and wires.

use authoring::search::Query;
use egui::{Popup, Pos2, Sense, Ui};
use egui_node_editor::{GraphEditorState, InputId, InputParamKind, NodeId, NodeResponse, NodeTemplateIter, OutputId};
use engine_core::animation::components::*;
use engine_core::document::{Component, Record, RecordId};
use glam::Vec2;
use rustc_hash::FxHashMap;
use shell::Workspace;
use shell::widgets::{self, Choice, number_text};

use super::nodes::{NoValue, Node, Open, Port, Role, Template, Templates, View};
use crate::ops;
use crate::player::Player;
use crate::rig::Rig;

#[derive(Default)]
pub struct TreeCanvas {
    widget: GraphEditorState<Node, Port, NoValue, Template, ()>,
    /// Where the document's origin is in the widget. `None` until the tree has been fitted.
    origin: Option<Pos2>,
    /// Where the node finder is open.
    finder: Option<Pos2>,
}

/// What the view's ports stand for in the document.
#[derive(Default)]
struct Ports {
    inputs: FxHashMap<InputId, (RecordId, &'static str, &'static str)>,
    outputs: FxHashMap<OutputId, RecordId>,
}

/// A node's title, and the line of detail under it.
fn describe(workspace: &Workspace, rig: &Rig, id: RecordId, record: &Record) -> (String, String) {
    let number = |component: &str, field: &str| {
        number_text(record.get(component).and_then(|it| it.as_fields()?.read::<f32>(field)).unwrap_or(1.0).into())
    };
    if let Some(node) = record.component::<Clip>() {
        if !node.clip.is_set() {
            return (Template::Clip.label().to_owned(), "choose it in the Inspector".to_owned());
        }
        return (workspace.asset_name(&node.clip), if node.loops { "loops" } else { "plays once" }.to_owned());
    }
    if let Some(space) = record.component::<Blendspace>() {
        let template = if space.kind == SpaceKind::Line { Template::Line } else { Template::Plane };
        let samples = engine_core::text::counted(rig.hierarchy.children(Some(id)).count(), "sample");
        return (template.label().to_owned(), format!("Edit {samples}"));
    }
    let mixes =
        [(Template::Blend, Blend::NAME), (Template::Additive, Additive::NAME), (Template::Masked, MaskedBlend::NAME)];
    match mixes.into_iter().find(|(_, name)| record.get(name).is_some()) {
        Some((template, name)) => (template.label().to_owned(), format!("weight {}", number(name, "weight"))),
        None => (Template::Speed.label().to_owned(), format!("× {}", number(Speed::NAME, "speed"))),
    }
}

fn port_name(component: &str, field: &str) -> (&'static str, Port) {
    match (component, field) {
        (_, "x") => ("Across", Port::Number),
        (_, "y") => ("Up", Port::Number),
        (Speed::NAME, "parameter") => ("Speed", Port::Number),
        (_, "parameter") => ("Weight", Port::Number),
        (Blend::NAME, "base") => ("From", Port::Pose),
        (Blend::NAME, _) => ("To", Port::Pose),
        (State::NAME | Speed::NAME, _) => ("Pose", Port::Pose),
        (_, "base") => ("Base", Port::Pose),
        (Additive::NAME, _) => ("Added", Port::Pose),
        _ => ("Over it", Port::Pose),
    }
}

impl TreeCanvas {
    /// Returns a blendspace to open.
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
        let response = ui.interact(area, ui.id().with("drop"), Sense::hover());
        super::accept_drop(ui, &response, workspace, rig, state, |position| {
            self.to_document(position - self.widget.pan_zoom.pan - area.min.to_vec2())
        });
        // The widget's own finder does not filter as one types.
        if let Some(opened) = self.widget.node_finder.take() {
            self.finder = opened.position;
            ui.request_repaint();
        } else if let Some((template, position)) = self.find_node(ui) {
            add_node(
                workspace,
                state,
                template,
                self.to_document(position - self.widget.pan_zoom.pan - area.min.to_vec2()),
            );
        }
        super::hint(ui, area, "Drop a clip, or right-click to find a node. Drag between ports to connect them.");
        opened
    }

    fn find_node(&mut self, ui: &Ui) -> Option<(Template, Pos2)> {
        let position = self.finder?;
        let popup = Popup::new(ui.id().with("finder"), ui.ctx().clone(), position, ui.layer_id()).show(|ui| {
            ui.set_width(220.0);
            widgets::search_list(ui, "Find a node", |query| {
                let all = Templates.all_kinds().into_iter().map(|value| Choice {
                    value,
                    icon: shell::icons::PLUS,
                    label: value.label().to_owned(),
                    detail: String::new(),
                });
                Query::best(all, |choice| query.rank(&choice.label))
            })
        })?;
        let is_left = ui.input(|input| {
            input.key_pressed(egui::Key::Escape) || (input.pointer.any_pressed() && !popup.response.contains_pointer())
        });
        if popup.inner.is_some() || is_left {
            self.finder = None;
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        popup.inner.zip(Some(position))
    }

    fn to_document(&self, position: Pos2) -> Vec2 {
        (Vec2::from(<[f32; 2]>::from(position - self.origin.unwrap_or_default())) / self.widget.pan_zoom.zoom).round()
    }

    fn record_of(&self, node: NodeId) -> Option<RecordId> {
        if let Role::Record(id) = self.widget.graph.nodes.get(node)?.user_data.role { Some(id) } else { None }
    }

    /// Nodes and ports are added in one order, so they keep their ids from frame to frame.
    fn rebuild(&mut self, ui: &Ui, workspace: &Workspace, rig: &Rig, player: &Player, state: RecordId) -> Ports {
        let (view, ports, places) = build_view(workspace, rig, player, state);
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
                let (&(node, component, field), source) = (ports.inputs.get(input)?, *ports.outputs.get(output)?);
                workspace.edit("Connect", |tx| ops::set_input(tx, node, (component, field), source));
            }
            // Those that follow a deletion are done already.
            NodeResponse::DisconnectEvent { input, .. } if self.widget.connection_in_progress.is_some() => {
                let &(node, component, field) = ports.inputs.get(input)?;
                workspace.edit("Disconnect", |tx| ops::set_input(tx, node, (component, field), RecordId::default()));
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

fn add_node(workspace: &mut Workspace, state: RecordId, template: Template, at: Vec2) {
    let made = workspace.edit(&format!("Add {}", template.label().to_lowercase()), |tx| {
        let record = match template {
            Template::Clip => ops::with(&Clip::default()),
            Template::Line => ops::blendspace(tx, SpaceKind::Line)?,
            Template::Plane => ops::blendspace(tx, SpaceKind::Triangulated)?,
            Template::Blend => ops::with(&Blend::default()),
            Template::Additive => ops::with(&Additive::default()),
            Template::Masked => ops::with(&MaskedBlend::default()),
            Template::Speed => ops::with(&Speed::default()),
        };
        ops::add_node(tx, state, at, record)
    });
    workspace.tab.selection.set(made);
}

/// The widget's graph for a state's tree, with each node's place in the document.
fn build_view(
    workspace: &Workspace,
    rig: &Rig,
    player: &Player,
    state: RecordId,
) -> (View, Ports, Vec<(NodeId, Vec2)>) {
    let document = &workspace.tab.document;
    let settings = document.component::<State>(state).unwrap_or_default();
    let mut view = View::new();
    let mut ports = Ports::default();
    let mut places = Vec::new();
    let mut wires = Vec::new();
    for id in rig.hierarchy.children(Some(state)).chain([state]) {
        let Some(record) = document.record(id) else { continue };
        let is_output = id == state;
        let role = if is_output { Role::Output } else { Role::Record(id) };
        let (label, detail) =
            if is_output { ("Output".to_owned(), String::new()) } else { describe(workspace, rig, id, record) };
        let weight = player.activity.get(&id).map_or(0.0, |it| it.weight);
        let node = view.add_node(label, Node { role, detail, opens: record.has::<Blendspace>(), weight }, |_, _| ());
        for (component, field, source) in ops::inputs(record) {
            let (name, port) = port_name(component, field);
            let input =
                view.add_input_param(node, name.to_owned(), port, NoValue, InputParamKind::ConnectionOnly, true);
            ports.inputs.insert(input, (id, component, field));
            wires.push((input, source));
        }
        if is_output {
            places.push((node, settings.output_at));
        } else {
            ports.outputs.insert(view.add_output_param(node, "Pose".to_owned(), Port::Pose), id);
            places.push((node, record.component::<Place>().unwrap_or_default().at));
        }
    }
    if let Some(node) = add_parameters_node(&mut view, &mut ports, rig) {
        places.push((node, settings.parameters_at));
    }
    for (input, source) in wires {
        for (output, _) in ports.outputs.iter().filter(|(_, id)| **id == source) {
            view.add_connection(*output, input);
        }
    }
    (view, ports, places)
}

/// One node with an output for each parameter that is not a trigger, if there are any.
fn add_parameters_node(view: &mut View, ports: &mut Ports, rig: &Rig) -> Option<NodeId> {
    let numbers: Vec<_> =
        rig.graph.parameters().filter(|(.., kind)| !matches!(kind, ParameterKind::Trigger { .. })).collect();
    if numbers.is_empty() {
        return None;
    }
    let data = Node { role: Role::Parameters, detail: String::new(), opens: false, weight: 0.0 };
    let node = view.add_node("Parameters".to_owned(), data, |_, _| ());
    for (id, name, _) in numbers {
        ports.outputs.insert(view.add_output_param(node, name.to_owned(), Port::Number), id);
    }
    Some(node)
}
