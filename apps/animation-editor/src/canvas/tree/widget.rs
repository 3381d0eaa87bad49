//! What `egui_node_editor` needs to know of our nodes. Its graph is only ever a view of the document.

use std::borrow::Cow;

use egui::{Color32, Ui};
use egui_node_editor::{
    DataTypeTrait, Graph, NodeDataTrait, NodeId, NodeResponse, NodeTemplateIter, NodeTemplateTrait, UserResponseTrait,
    WidgetValueTrait,
};
use engine_core::document::RecordId;

use crate::canvas::ACTIVE;
use crate::ops::{NodeKind, Port};

pub type View = Graph<Node, Port, NoValue>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Output,
    Parameters,
    Record(RecordId),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub role: Role,
    pub detail: String,
    pub opens: bool,
    pub weight: f32,
}

#[derive(Default)]
pub struct NoValue;

/// The user asks to see inside this blendspace or picker.
#[derive(Clone, Debug)]
pub struct Open(pub RecordId);

pub struct Templates;

impl UserResponseTrait for Open {}

/// The widget's own finder is never shown.
impl NodeTemplateIter for Templates {
    type Item = NodeKind;

    fn all_kinds(&self) -> Vec<NodeKind> {
        Vec::new()
    }
}

/// The widget asks for this, but nodes are only ever made in the document.
impl NodeTemplateTrait for NodeKind {
    type NodeData = Node;
    type DataType = Port;
    type ValueType = NoValue;
    type UserState = ();
    type CategoryType = ();

    fn node_finder_label(&self, (): &mut ()) -> Cow<'_, str> {
        self.label().into()
    }

    fn node_graph_label(&self, (): &mut ()) -> String {
        self.label().to_owned()
    }

    fn user_data(&self, (): &mut ()) -> Node {
        Node { role: Role::Output, detail: String::new(), opens: false, weight: 0.0 }
    }

    fn build_node(&self, _: &mut View, (): &mut (), _: NodeId) {}
}

impl DataTypeTrait<()> for Port {
    fn data_type_color(&self, (): &mut ()) -> Color32 {
        match self {
            Self::Pose => Color32::from_rgb(102, 163, 255),
            Self::Number => Color32::from_rgb(242, 184, 75),
            Self::Vector => Color32::from_rgb(205, 130, 240),
        }
    }

    fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Pose => "pose".into(),
            Self::Number => "number".into(),
            Self::Vector => "vector".into(),
        }
    }
}

impl WidgetValueTrait for NoValue {
    type Response = Open;
    type UserState = ();
    type NodeData = Node;

    fn value_widget(&mut self, name: &str, _: NodeId, ui: &mut Ui, (): &mut (), _: &Node) -> Vec<Open> {
        ui.label(name);
        Vec::new()
    }
}

impl NodeDataTrait for Node {
    type Response = Open;
    type UserState = ();
    type DataType = Port;
    type ValueType = NoValue;

    fn bottom_ui(&self, ui: &mut Ui, _: NodeId, _: &View, (): &mut ()) -> Vec<NodeResponse<Open, Self>> {
        if self.opens {
            if let Role::Record(id) = self.role
                && ui.button(&self.detail).clicked()
            {
                return vec![NodeResponse::User(Open(id))];
            }
        } else if !self.detail.is_empty() {
            ui.weak(&self.detail);
        }
        Vec::new()
    }

    fn titlebar_color(&self, ui: &Ui, _: NodeId, _: &View, (): &mut ()) -> Option<Color32> {
        Some(shell::theme::palette(ui).hovered.lerp_to_gamma(ACTIVE, self.weight * 0.45))
    }

    fn can_delete(&self, _: NodeId, _: &View, (): &mut ()) -> bool {
        matches!(self.role, Role::Record(_))
    }
}
