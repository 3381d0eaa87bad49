//! A Create item for each component that the project declares.

use std::sync::Arc;

use engine_core::document::Format;
use shell::{ActionName, theme};

use super::Action;
use crate::components::declared;
use crate::ops::create;

pub fn actions(format: &Arc<Format>) -> Vec<Action> {
    let mut actions = Vec::new();
    for field in declared::all(format) {
        let label = &field.about.label;
        let name = ActionName::of_project(&format!("create.{}", format.name_in_files(&field.about.name)), label);
        let record = create::empty().with_name(label).with(&field.about.name, Some(field.default.clone()));
        let action = Action::new("Create", name, theme::named_icon(&field.schema.icon), move |editor, workspace| {
            editor.create(workspace, record.clone());
        });
        actions.push(if actions.is_empty() { action.group() } else { action });
    }
    actions
}
