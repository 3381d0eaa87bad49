//! The choice among a model's material variants.

use engine_core::Reflect;
use engine_core::level::{MaterialVariant, Mesh};
use shell::inspector::Widgets;
use shell::{Workspace, widgets};
use viewport::AnimationSystem;

use crate::components::editor::Inspected;

/// Only the selected entities whose model has the variant take it.
fn choose(workspace: &mut Workspace, variant: &MaterialVariant) {
    let Workspace { tab, project, .. } = workspace;
    let mut takers = Vec::new();
    for id in tab.selection.ids() {
        let model = AnimationSystem::model_of(id, &tab.document, &mut project.assets);
        if model.is_some_and(|model| !variant.is_lacking_in(&model)) {
            takers.push(id);
        }
    }
    workspace.edit("Change variant", |tx| {
        for id in &takers {
            tx.update(*id, |mesh: &mut Mesh| mesh.variant = variant.clone())?;
        }
        Ok(())
    });
}

/// The row shows for a model that has variants, or that is asked for one.
pub fn variant_widget<'a>(widgets: Widgets<'a>, inspected: &mut Inspected<'a, '_>) -> Widgets<'a> {
    let Workspace { tab, project, .. } = &mut *inspected.workspace;
    let model = AnimationSystem::model_of(inspected.id, &tab.document, &mut project.assets);
    widgets.with(move |ui, form, about, variant: MaterialVariant| {
        let Some(model) = &model else { return };
        if model.variants.is_empty() && variant.0.is_empty() {
            return;
        }
        form.row(ui, about, Some(&MaterialVariant::default().to_value()), |ui, form| {
            let current = if form.is_mixed() { None } else { Some(&variant) };
            if let Some(chosen) = widgets::variant_dropdown(ui, model, current) {
                choose(form.workspace, &chosen);
            }
        });
    })
}
