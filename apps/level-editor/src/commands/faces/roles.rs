//! What whole brushes are for, and how they are shaded.

use authoring::{EditError, Transaction};
use engine_core::document::RecordId;
use engine_core::level::{Brush, BrushRole};
use engine_core::reflect::Field;
use shell::widgets::Choice;
use shell::{Pick, Workspace, icons, theme};

use crate::LevelEditor;
use crate::components::declared;
use crate::ops::step_label;

/// In degrees. It rounds a cylinder of eight sides, and leaves a box sharp.
const SMOOTH_ANGLE: f32 = 50.0;

fn set_role(tx: &mut Transaction, ids: &[RecordId], role: BrushRole) -> Result<(), EditError> {
    for id in ids {
        tx.update(*id, |brush: &mut Brush| brush.role = role)?;
    }
    Ok(())
}

/// A brush that has the component already keeps its values.
fn make_triggers(workspace: &mut Workspace, ids: &[RecordId], component: Option<&Field>) {
    workspace.edit(&step_label("Make a trigger of", &workspace.tab.document, ids), |tx| {
        set_role(tx, ids, BrushRole::Trigger)?;
        let Some(field) = component else { return Ok(()) };
        for id in ids {
            tx.change(*id, |old| old.with(&field.about.name, Some(field.value_in(old).clone())))?;
        }
        Ok(())
    });
    // The component's fields are what one fills in next.
    workspace.tab.selection.set(ids.iter().copied());
    workspace.window.show_panel("panel.inspector");
}

impl LevelEditor {
    fn any_brush(&self, workspace: &Workspace, test: impl Fn(Brush) -> bool) -> bool {
        self.brushes_in_hand(workspace).into_iter().any(|id| workspace.tab.document.component(id).is_some_and(&test))
    }

    /// Those in hand. The cuts in a group stay cuts, unless there is nothing else.
    fn brushes_for_role(&self, workspace: &mut Workspace) -> Option<Vec<RecordId>> {
        let mut ids = self.brushes_in_hand(workspace);
        if self.any_brush(workspace, |brush| brush.role != BrushRole::Cut) {
            ids.retain(|id| workspace.tab.document.component::<Brush>(*id).is_some_and(|it| it.role != BrushRole::Cut));
        }
        if ids.is_empty() {
            workspace.window.warn("Select brushes first");
            return None;
        }
        Some(ids)
    }

    pub fn make_undrawn(&mut self, workspace: &mut Workspace) {
        let Some(ids) = self.brushes_for_role(workspace) else { return };
        let label = step_label("Stop drawing", &workspace.tab.document, &ids);
        workspace.edit(&label, |tx| set_role(tx, &ids, BrushRole::Undrawn));
    }

    /// Asks which of the project's components the trigger is for.
    pub fn choose_trigger(&mut self, workspace: &mut Workspace) {
        let Some(ids) = self.brushes_for_role(workspace) else { return };
        let choice = |field: &Field| Choice {
            value: Some(field.clone()),
            icon: theme::named_icon(&field.schema.icon),
            label: field.about.label.to_string(),
            detail: field.about.doc.to_string(),
        };
        let mut choices: Vec<_> = declared::all(workspace.tab.document.format()).map(choice).collect();
        let detail = "The Components panel declares a game's own".to_owned();
        choices.push(Choice { value: None, icon: icons::PROHIBIT, label: "No component".to_owned(), detail });
        workspace.window.choose(Pick::new("Make a trigger for", choices, move |workspace, component| {
            make_triggers(workspace, &ids, component.as_ref());
        }));
    }

    /// If some are flat, all become smooth.
    pub fn toggle_smoothing(&mut self, workspace: &mut Workspace) {
        let ids = self.brushes_in_hand(workspace);
        let smooths = self.any_brush(workspace, |brush| brush.smoothing == 0.0);
        let (verb, angle) =
            if smooths { ("Smooth the shading of", SMOOTH_ANGLE) } else { ("Flatten the shading of", 0.0) };
        workspace.edit(&step_label(verb, &workspace.tab.document, &ids), |tx| {
            for id in &ids {
                tx.update(*id, |brush: &mut Brush| brush.smoothing = angle)?;
            }
            Ok(())
        });
    }
}
