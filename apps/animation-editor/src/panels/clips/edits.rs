//! Changes to clips, which are kept in the import settings of their models.

use std::collections::BTreeMap;

use authoring::project::clip_uses::is_made_clip;
use engine_core::assets::{AssetId, AssetRef};
use engine_core::model::{ClipEdit, ModelSettings};
use engine_core::text::UniqueNames;
use shell::Workspace;

pub fn name_of(clip: &AssetRef) -> &str {
    clip.split_part().map_or("", |(_, name)| name)
}

/// The import settings of the model that holds `clip`.
pub fn settings_of(workspace: &Workspace, clip: &AssetRef) -> ModelSettings {
    workspace.project.import_settings(clip.id).unwrap_or_default()
}

/// The names of `clips`, by their models.
fn by_model(clips: &[AssetRef]) -> BTreeMap<AssetId, Vec<String>> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for clip in clips {
        names.entry(clip.id).or_default().push(name_of(clip).to_owned());
    }
    names
}

/// Changes the settings of each of `clips`, as one step.
pub fn change(
    workspace: &mut Workspace,
    label: &'static str,
    clips: &[AssetRef],
    change: impl Fn(&mut ClipEdit) + Send + 'static,
) {
    let names = by_model(clips);
    workspace.change_settings_of_each(
        label,
        names.into_iter().collect(),
        move |settings: &mut ModelSettings, names| {
            for name in names {
                settings.change_edit(&name, &change);
            }
        },
    );
}

/// The names that a model's clips have taken.
pub fn names_in(workspace: &Workspace, model: AssetId) -> UniqueNames {
    let index = workspace.project.index();
    let mut taken = UniqueNames::default();
    for (known, _) in index.clips(index.catalog.entry(model).map_or("", |entry| &entry.path)) {
        taken.next(known, "");
    }
    taken
}

/// Makes a new clip of each of `clips`, as `edit` says, and returns them. `name` is given each one's label.
pub fn copy(
    workspace: &mut Workspace,
    label: &'static str,
    clips: &[AssetRef],
    edit: &ClipEdit,
    name: impl Fn(&str) -> String,
) -> Vec<AssetRef> {
    let mut copies = Vec::new();
    let mut additions = Vec::new();
    for (model, originals) in by_model(clips) {
        let mut taken = names_in(workspace, model);
        let mut added = Vec::new();
        for original in originals {
            let name = taken.next(&name(&workspace.asset_name(&AssetRef::part_of(model, "clip", &original))), "Clip");
            copies.push(AssetRef::part_of(model, "clip", &name));
            added.push(ClipEdit { clip: ClipEdit::of(&original).clip, name, ..edit.clone() });
        }
        additions.push((model, added));
    }
    workspace.change_settings_of_each(label, additions, |settings: &mut ModelSettings, added| {
        settings.clip_edits.extend(added);
    });
    copies
}

/// What would be left without a clip if `copies` went: graphs, and other clips that are made from them.
fn users_of(workspace: &Workspace, copies: &[AssetRef]) -> Vec<String> {
    let index = workspace.project.index();
    let mut is_used_here = false;
    for (_, record) in workspace.tab.document.records() {
        record.visit_references(&mut |asset, _| is_used_here |= copies.contains(asset));
    }
    let mut users = Vec::new();
    if is_used_here {
        users.push("This graph".to_owned());
    }
    for (model, names) in by_model(copies) {
        for user in index.used_by(model).filter(|user| Some(*user) != workspace.document_id()) {
            if copies.iter().any(|copy| index.uses(user).contains(copy)) {
                users.push(workspace.asset_name(&user.into()));
            }
        }
        let is_gone = |name: &str| names.iter().any(|gone| gone == name);
        let edits = settings_of(workspace, &model.into()).clip_edits;
        let made_from = edits.iter().filter(|edit| is_gone(&edit.clip.0) && !is_gone(edit.result()));
        users.extend(made_from.map(|edit| format!("The clip {}", edit.result())));
    }
    users
}

/// Whether a cut or an edit makes the clip, which can then be renamed and deleted.
pub fn is_made(workspace: &Workspace, clip: &AssetRef) -> bool {
    is_made_clip(&settings_of(workspace, clip), name_of(clip))
}

/// Removes clips that cuts or edits have made. It asks first if something uses one.
pub fn delete_made(workspace: &mut Workspace, copies: Vec<AssetRef>) {
    let users = users_of(workspace, &copies);
    let delete = move |workspace: &mut Workspace| {
        let names = by_model(&copies).into_iter().collect();
        workspace.change_settings_of_each("Delete clips", names, |settings: &mut ModelSettings, names: Vec<String>| {
            settings.cuts.retain(|cut| !names.contains(&cut.name));
            settings.clip_edits.retain(|edit| !names.iter().any(|name| name == edit.result()));
        });
    };
    if users.is_empty() {
        return delete(workspace);
    }
    workspace.window.ask(shell::Prompt::listing("These would miss a clip", &users).risky_choice("Delete", delete));
}
