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

fn describe(workspace: &Workspace, rig: &Rig, id: RecordId, record: &Record) -> (String, String) {
    let number = |component: &str, field: &str| {
        number_text(record.get(component).and_then(|it| it.as_fields()?.read::<f32>(field)).unwrap_or(1.0).into())
    };
    let mixes =
        [(Template::Blend, Blend::NAME), (Template::Additive, Additive::NAME), (Template::Masked, MaskedBlend::NAME)];
    match (
        record.component::<Clip>(),
        record.component::<Blendspace>(),
        mixes.into_iter().find(|(_, name)| record.get(name).is_some()),
    ) {
        (Some(it), ..) if it.clip.is_set() => {
            (workspace.asset_name(&it.clip), if it.loops { "loops" } else { "plays once" }.to_owned())
        }
        (Some(_), ..) => (Template::Clip.label().to_owned(), "choose it in the Inspector".to_owned()),
        (_, Some(it), _) => {
            let template = if it.kind == SpaceKind::Line { Template::Line } else { Template::Plane };
            (
                template.label().to_owned(),
                format!("Edit {}", engine_core::text::counted(rig.hierarchy.children(Some(id)).count(), "sample")),
            )
        }
        (.., Some((template, name))) => (template.label().to_owned(), format!("weight {}", number(name, "weight"))),
        _ => (Template::Speed.label().to_owned(), format!("× {}", number(Speed::NAME, "speed"))),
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
        let (area, ports) = (ui.max_rect(), self.rebuild(ui, workspace, rig, player, state));
        let (zoom, selected) = (self.widget.pan_zoom.zoom, self.widget.selected_nodes.clone());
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
        let opened = shown
            .node_responses
            .iter()
            .filter_map(|response| self.apply(ui, workspace, rig, state, &ports, response))
            .last();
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
        let (document, mut view, mut ports) = (&workspace.tab.document, View::new(), Ports::default());
        let (settings, mut places, mut wires) =
            (document.component::<State>(state).unwrap_or_default(), Vec::new(), Vec::new());
        let records =
            rig.hierarchy.children(Some(state)).chain([state]).filter_map(|id| Some((id, document.record(id)?)));
        for (id, record) in records {
            let (role, (label, detail), at) = match id == state {
                true => (Role::Output, ("Output".to_owned(), String::new()), settings.output_at),
                false => (
                    Role::Record(id),
                    describe(workspace, rig, id, record),
                    record.component::<Place>().unwrap_or_default().at,
                ),
            };
            let weight = player.activity.get(&id).map_or(0.0, |it| it.weight);
            let node =
                view.add_node(label, Node { role, detail, opens: record.has::<Blendspace>(), weight }, |_, _| ());
            for (component, field, source) in ops::inputs(record) {
                let (name, port) = port_name(component, field);
                let input =
                    view.add_input_param(node, name.to_owned(), port, NoValue, InputParamKind::ConnectionOnly, true);
                ports.inputs.insert(input, (id, component, field));
                wires.push((input, source));
            }
            ports
                .outputs
                .extend((id != state).then(|| (view.add_output_param(node, "Pose".to_owned(), Port::Pose), id)));
            places.push((node, at));
        }
        let numbers: Vec<_> =
            rig.graph.parameters().filter(|(.., kind)| !matches!(kind, ParameterKind::Trigger { .. })).collect();
        if !numbers.is_empty() {
            let node = view.add_node(
                "Parameters".to_owned(),
                Node { role: Role::Parameters, detail: String::new(), opens: false, weight: 0.0 },
                |_, _| (),
            );
            ports.outputs.extend(
                numbers
                    .into_iter()
                    .map(|(id, name, _)| (view.add_output_param(node, name.to_owned(), Port::Number), id)),
            );
            places.push((node, settings.parameters_at));
        }
        for (input, source) in wires {
            ports
                .outputs
                .iter()
                .filter(|(_, id)| **id == source)
                .for_each(|(output, _)| view.add_connection(*output, input));
        }
        if self.origin.is_none() {
            let (min, max) = places.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), (_, at)| {
                (min.min(*at), max.max(*at + Vec2::new(170.0, 130.0)))
            });
            let zoom = (Vec2::new(ui.available_width(), ui.available_height()) / (max - min + 60.0))
                .min_element()
                .clamp(0.4, 1.0);
            self.widget.pan_zoom.zoom = zoom;
            self.origin =
                Some((ui.available_size() / 2.0 - egui::Vec2::from(((min + max) / 2.0 * zoom).to_array())).to_pos2());
        }
        let (origin, zoom) = (self.origin.unwrap_or_default(), self.widget.pan_zoom.zoom);
        self.widget.node_positions =
            places.iter().map(|(node, at)| (*node, origin + egui::Vec2::from((*at * zoom).to_array()))).collect();
        self.widget.connection_in_progress.take_if(|(_, port)| view.any_param_type(*port).is_err());
        (self.widget.node_order, self.widget.graph) = (view.iter_nodes().collect(), view);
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
                    group.iter().try_for_each(|node| match self.widget.graph[*node].user_data.role {
                        Role::Record(id) => tx.update(id, |it: &mut Place| moved(&mut it.at)),
                        Role::Output => tx.update(state, |it: &mut State| moved(&mut it.output_at)),
                        _ => tx.update(state, |it: &mut State| moved(&mut it.parameters_at)),
                    })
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
