//! Choosing another clip for one that is gone.

use authoring::project::clip_uses::ClipReplacement;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use shell::widgets::Choice;
use shell::{ActionName, Pick, Workspace, icons, named};

pub const REPLACE: ActionName = named("replace_missing_clip", "Replace the clip…");

/// A clip that a record names, and that the project lacks.
pub fn clip_in(workspace: &Workspace, record: RecordId) -> Option<AssetRef> {
    let index = workspace.project.index();
    let mut missing = None;
    workspace.tab.document.record(record)?.visit_references(&mut |asset, _| {
        if matches!(asset.split_part(), Some(("clip", _))) && index.lacks(asset).is_some() {
            missing = Some(asset.clone());
        }
    });
    missing
}

/// The missing clip of the selected record, or of the state's motion.
pub fn selected(workspace: &Workspace) -> Option<AssetRef> {
    let record = workspace.tab.selection.active()?;
    let played = crate::rig::clip_of(&workspace.tab.document, record);
    clip_in(workspace, record).or(played.filter(|clip| workspace.project.index().lacks(clip).is_some()))
}

/// Offers every clip of the project, those of the missing one's file first.
pub fn ask_for_another(workspace: &mut Workspace) {
    let Some(old) = selected(workspace) else { return };
    let index = workspace.project.index();
    let mut models: Vec<_> = index.catalog.entries().filter(|entry| entry.kind == AssetKind::Model).collect();
    models.sort_by_key(|entry| entry.id != old.id);
    let mut choices = Vec::new();
    for entry in models {
        for name in index.parts(&entry.path, "clip") {
            let value = AssetRef::part_of(entry.id, "clip", name);
            let label = workspace.asset_name(&value);
            choices.push(Choice { value, icon: icons::FILM_STRIP, label, detail: entry.path.clone() });
        }
    }
    let title = format!("Use which clip for {} in the whole project?", workspace.asset_name(&old));
    let replace = move |workspace: &mut Workspace, new| workspace.replace_clip(ClipReplacement { old, new });
    workspace.window.choose(Pick::new(title, choices, replace));
}
