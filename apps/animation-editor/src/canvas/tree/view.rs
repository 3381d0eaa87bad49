//! Builds the widget's graph from a state's records.

use egui_node_editor::{InputId, InputParamKind, NodeId, OutputId};
use engine_core::animation::components::{Clip, Place, Speed, State};
use engine_core::document::{Record, RecordId};
use engine_core::text::counted;
use glam::Vec2;
use rustc_hash::FxHashMap;
use shell::Workspace;
use shell::widgets::number_text;

use super::widget::{NoValue, Node, Role, View};
use crate::ops::{self, Holder, Input, NodeKind, Port};
use crate::player::Player;
use crate::rig::Rig;

/// What the view's ports stand for in the document.
#[derive(Default)]
pub struct Ports {
    pub inputs: FxHashMap<InputId, (RecordId, Input)>,
    pub outputs: FxHashMap<OutputId, RecordId>,
}

/// The widget's graph for a state's tree, with each node's place in the document.
pub fn build(workspace: &Workspace, rig: &Rig, player: &Player, state: RecordId) -> (View, Ports, Vec<(NodeId, Vec2)>) {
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
        let opens = NodeKind::of(record).and_then(NodeKind::holder).is_some();
        let node = view.add_node(label, Node { role, detail, opens, weight }, |_, _| ());
        for (input, source) in ops::inputs(record) {
            let name = input.label.to_owned();
            let pin = view.add_input_param(node, name, input.port, NoValue, InputParamKind::ConnectionOnly, true);
            ports.inputs.insert(pin, (id, input));
            wires.push((pin, source));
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

/// A node's title, and the line of detail under it.
fn describe(workspace: &Workspace, rig: &Rig, id: RecordId, record: &Record) -> (String, String) {
    let Some(kind) = NodeKind::of(record) else { return ("Unknown node".to_owned(), String::new()) };
    let children = rig.hierarchy.child_count(Some(id));
    let detail = if let Some(node) = record.component::<Clip>() {
        if node.clip.is_set() {
            let detail = if node.loops { "loops" } else { "plays once" };
            return (rig.clip_name(workspace, &node.clip), detail.to_owned());
        }
        "drop a clip here".to_owned()
    } else if let Some(holder) = kind.holder() {
        format!("Edit {}", counted(children, if holder == Holder::Picker { "clip" } else { "sample" }))
    } else if let Some(node) = record.component::<Speed>() {
        format!("× {}", number_text(node.speed.into()))
    } else {
        let weight = record.get(kind.component()).and_then(|it| it.as_fields()?.read::<f32>("weight"));
        format!("weight {}", number_text(weight.unwrap_or(1.0).into()))
    };
    (kind.label().to_owned(), detail)
}

/// One node with an output for each parameter that is not a trigger, if there are any.
fn add_parameters_node(view: &mut View, ports: &mut Ports, rig: &Rig) -> Option<NodeId> {
    let parameters = rig.graph.parameters();
    let outputs: Vec<_> = parameters.filter_map(|(id, name, kind)| Some((id, name, Port::of(kind)?))).collect();
    if outputs.is_empty() {
        return None;
    }
    let data = Node { role: Role::Parameters, detail: String::new(), opens: false, weight: 0.0 };
    let node = view.add_node("Parameters".to_owned(), data, |_, _| ());
    for (id, name, port) in outputs {
        ports.outputs.insert(view.add_output_param(node, name.to_owned(), port), id);
    }
    Some(node)
}
