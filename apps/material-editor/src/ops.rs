//! Edits of the material. Each keeps as overrides only what differs from the inherited.

use authoring::import::Role;
use authoring::{EditError, Transaction};
use engine_core::Reflect;
use engine_core::assets::{AssetRef, Load, Sources};
use engine_core::document::{Component, RecordId};
use engine_core::image::{NormalConvention, TextureSettings};
use engine_core::material::{LoadedMaterial, Material};
use engine_core::reflect::{Fields, Value};
use shell::Workspace;

use crate::live::Live;

/// Replaces the fields that the file sets itself.
pub fn change_own(tx: &mut Transaction, id: RecordId, change: impl FnOnce(Fields) -> Value) -> Result<(), EditError> {
    let record = tx.document().record(id).cloned().unwrap_or_default();
    let own = record.get(Material::NAME).and_then(Value::as_fields).cloned().unwrap_or_default();
    tx.insert(id, record.with(Material::NAME, Some(change(own))));
    Ok(())
}

/// Edits the material as it is shown, inherited values included, and writes the fields that changed.
pub fn update(workspace: &mut Workspace, live: &Live, label: &str, edit: impl FnOnce(&mut Material)) {
    let mut material = live.material.clone();
    edit(&mut material);
    let [before, after] = [&live.material, &material].map(|it| it.to_value().as_fields().cloned().unwrap_or_default());
    let changed = |mut own: Fields| {
        for (plain, inherited) in Material::schema().fields().iter().zip(live.schema.fields()) {
            let new = plain.value_in(&after);
            if new != plain.value_in(&before) {
                let is_override = *new != inherited.default;
                own = own.with(&plain.about.name, if is_override { Some(new.clone()) } else { None });
            }
        }
        Value::Struct(own)
    };
    workspace.edit(label, |tx| change_own(tx, live.record, changed));
}

/// Puts a texture in the slots of `role`.
pub fn fill(workspace: &mut Workspace, live: &Live, role: Role, texture: &AssetRef) {
    workspace.as_one_step(|workspace| {
        update(workspace, live, &format!("Use {}", workspace.asset_name(texture)), |material| {
            role.fill(material, texture)
        });
        let settings = workspace.project.import_settings::<TextureSettings>(texture.id);
        if let Some(settings) = settings
            && role == Role::NormalDirectX
            && settings.normals != NormalConvention::DirectX
        {
            workspace
                .set_import_settings(texture.id, &TextureSettings { normals: NormalConvention::DirectX, ..settings });
        }
    });
}

pub fn revert(workspace: &mut Workspace, live: &Live, name: &str, label: &str) {
    workspace.edit(&format!("Revert {}", label.to_lowercase()), |tx| {
        change_own(tx, live.record, |own| Value::Struct(own.with(name, None)))
    });
}

pub fn revert_all(workspace: &mut Workspace, live: &Live) {
    let known = live.schema.fields().iter().filter(|field| field.about.name != "inherits");
    let reverted = |own: Fields| Value::Struct(known.fold(own, |own, field| own.with(&field.about.name, None)));
    workspace.edit("Revert every override", |tx| change_own(tx, live.record, reverted));
}

/// Sets the parent. If `parent` is unset, the inherited values are copied in, so that the material keeps its look.
pub fn inherit(workspace: &mut Workspace, live: &Live, parent: &AssetRef) {
    if let Some(refusal) = refusal(workspace, parent) {
        return workspace.window.warn(refusal);
    }
    let all = Material { inherits: AssetRef::default(), ..live.material.clone() }
        .to_value()
        .as_fields()
        .cloned()
        .unwrap_or_default();
    let changed = |own: Fields| {
        if parent.is_set() {
            own.with("inherits", Some(Value::Asset(parent.clone())))
        } else {
            Material::overridden(&own, &all).with("inherits", None)
        }
    };
    workspace.edit("Change what it inherits", |tx| change_own(tx, live.record, |own| Value::Struct(changed(own))));
}

/// Why this material cannot inherit from `parent`, if it cannot.
fn refusal(workspace: &Workspace, parent: &AssetRef) -> Option<String> {
    let file = workspace.catalog().file(parent.id)?;
    let name = workspace.asset_name(parent);
    if parent.part.is_some() {
        return Some(format!("{name} is inside a model; extract it to a file first"));
    }
    match LoadedMaterial::load(&file, &Sources { catalog: workspace.project.assets.catalog().clone(), images: None }) {
        Err(problem) => Some(format!("{name} cannot be inherited from: {}", problem.message)),
        Ok(_) if workspace.document_id() == Some(parent.id) => Some("A material cannot inherit from itself".to_owned()),
        Ok(loaded) if loaded.ancestors.contains(&workspace.document_id()?) => {
            Some(format!("{name} inherits from this material, so this cannot inherit from it"))
        }
        Ok(_) => None,
    }
}
