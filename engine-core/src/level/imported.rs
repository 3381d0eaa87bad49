//! What an entity keeps from the model that it was unpacked from.

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::{Component, RecordId};
use crate::model::Extras;

/// Stands for a node of a model, whose clips then move this entity in an export.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "film-strip")]
pub struct ModelNode {
    /// The model that it was unpacked from.
    #[reflect(asset = Model)]
    pub model: AssetRef,
    /// The node's name.
    pub node: String,
}

/// Data from a modelling program. A glTF export has it among the node's extras.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "brackets-curly")]
pub struct CustomProperties {
    /// One object, such as { "hit_points": 40 }.
    #[reflect(multiline, label = "JSON")]
    pub json: String,
}

impl CustomProperties {
    /// A node's extras, as indented JSON.
    pub fn of(extras: &Extras) -> Self {
        Self { json: format!("{:#}", serde_json::Value::from(extras.clone())) }
    }

    /// The object that the text holds. Blank text is an empty object.
    pub fn parse(&self) -> Result<Extras, serde_json::Error> {
        if self.json.trim().is_empty() { Ok(Extras::new()) } else { serde_json::from_str(&self.json) }
    }
}

impl ModelNode {
    /// The id of the node's entity in a level that is made from the model.
    #[doc(hidden)]
    pub fn entity(&self) -> RecordId {
        RecordId::derived(format!("{} {}", self.model.id, self.node).as_bytes())
    }
}

crate::document::components!(ModelNode CustomProperties);
