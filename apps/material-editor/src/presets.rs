//! Starts a material from a preset, or gives one a preset's look.

use authoring::presets::Preset;
use authoring::project::{Operation, folder_of, joined};
use engine_core::assets::AssetKind;
use shell::widgets::Choice;
use shell::{Pick, Workspace, icons};

use crate::live::Live;
use crate::ops::Basis;

pub fn has_project(workspace: &Workspace) -> bool {
    !workspace.catalog().root().as_os_str().is_empty()
}

/// The folder of the open material, or else the project's root.
fn own_folder(workspace: &Workspace) -> String {
    let entry = workspace.document_id().and_then(|id| workspace.catalog().entry(id));
    entry.map_or("", |entry| folder_of(&entry.path)).to_owned()
}

fn choices() -> Vec<Choice<Preset>> {
    let choice = |value: Preset| Choice {
        value,
        icon: icons::SWATCHES,
        label: value.label().to_owned(),
        detail: value.about().to_owned(),
    };
    Preset::ALL.into_iter().map(choice).collect()
}

pub fn ask_and_create(workspace: &mut Workspace) {
    workspace.window.choose(Pick::new("New material from a preset", choices(), create));
}

pub fn ask_and_apply(workspace: &mut Workspace, live: &Live) {
    let basis = Basis::of(live);
    let then = move |workspace: &mut Workspace, preset| apply(workspace, basis, preset);
    workspace.window.choose(Pick::new("Apply a preset", choices(), then));
}

/// Adds a material to the folder that Assets shows, and opens it.
fn create(workspace: &mut Workspace, preset: Preset) {
    workspace.create_in_shown_folder(move |index, folder| {
        let mut operation = Operation::named(format!("Create {}", preset.label()));
        let mut material = preset.material();
        let textures = preset.add_textures(&mut operation, index, folder, &mut material)?;
        let mut document = material.to_document();
        document.asset_paths.extend(textures.into_iter().map(|entry| (entry.id, entry.path)));
        let path = joined(folder, &format!("{}{}", preset.label(), AssetKind::Material.suffixes()[0]));
        let entry = operation.add_asset_or_twin(index, &path, document.to_ron().as_bytes(), |_| false)?;
        Ok((operation, entry.path))
    });
}

/// One undo step, which also takes away any texture that the preset brought.
pub fn apply(workspace: &mut Workspace, basis: Basis, preset: Preset) {
    let label = format!("Apply the preset {}", preset.label());
    let mut material = basis.material.clone();
    preset.apply(&mut material);
    if !has_project(workspace) {
        return basis.write(workspace, &label, &material);
    }
    let folder = own_folder(workspace);
    let mut operation = Operation::named(&label);
    workspace.operate_for(
        move |index| {
            preset.add_textures(&mut operation, index, &folder, &mut material)?;
            Ok((operation, material))
        },
        move |workspace, _, material| basis.write(workspace, &label, &material),
    );
}
