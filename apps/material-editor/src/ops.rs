//! Edits of the material. Each keeps as overrides only what differs from the inherited.

use authoring::import::Role;
use authoring::{EditError, Transaction};
use engine_core::Reflect;
use engine_core::assets::{AssetRef, Load, Sources};
use engine_core::document::{Component, RecordId};
use engine_core::image::{NormalConvention, TextureSettings};
use engine_core::material::{Channel, ColorParts, LoadedMaterial, MapKind, Material};
use engine_core::reflect::{Fields, Schema, Value};
use glam::Vec4;
use shell::Workspace;

use crate::lineage::{Lineage, parent_of};
use crate::live::Live;

/// Replaces the fields that the file sets itself.
pub fn change_own(tx: &mut Transaction, id: RecordId, change: impl FnOnce(Fields) -> Value) -> Result<(), EditError> {
    let record = tx.document().record(id).cloned().unwrap_or_default();
    let own = record.get(Material::NAME).and_then(Value::as_fields).cloned().unwrap_or_default();
    tx.insert(id, record.with(Material::NAME, Some(change(own))));
    Ok(())
}

/// Changes `own` by an edit that knows the base colour only as a whole. A variant keeps just the halves that differ.
pub fn with_whole_color(own: &Fields, inherited: Vec4, change: impl FnOnce(Fields) -> Value) -> Value {
    let before = ColorParts::joined(own, inherited);
    let changed = change(before.clone());
    let Some(after) = changed.as_fields().filter(|_| parent_of(own).is_set()) else { return changed };
    if after.get(ColorParts::BOTH) == before.get(ColorParts::BOTH) {
        let names = [ColorParts::BOTH, ColorParts::COLOR, ColorParts::OPACITY];
        return Value::Struct(names.iter().fold(after.clone(), |all, name| all.with(name, own.get(name).cloned())));
    }
    Value::Struct(differing(ColorParts::of(after), inherited).written_in(after))
}

fn differing(parts: ColorParts, inherited: Vec4) -> ColorParts {
    ColorParts {
        color: parts.color.filter(|color| *color != inherited.truncate()),
        opacity: parts.opacity.filter(|opacity| *opacity != inherited.w),
    }
}

/// The material as it was shown when an edit began.
#[derive(Clone)]
pub struct Basis {
    pub material: Material,
    record: RecordId,
    /// Its defaults are the inherited values.
    schema: Schema,
    inherited_color: Vec4,
}

impl Basis {
    pub fn of(live: &Live) -> Self {
        Self {
            material: live.material.clone(),
            record: live.record,
            schema: live.schema.clone(),
            inherited_color: live.inherited_color,
        }
    }

    /// Writes the fields in which `new` differs, as one undo step.
    pub fn write(&self, workspace: &mut Workspace, label: &str, new: &Material) {
        let [before, after] = [&self.material, new].map(|it| it.to_value().as_fields().cloned().unwrap_or_default());
        let changed = |mut own: Fields| {
            for (plain, inherited) in Material::schema().fields().iter().zip(self.schema.fields()) {
                let new = plain.value_in(&after);
                if new != plain.value_in(&before) {
                    let is_override = *new != inherited.default;
                    own = own.with(&plain.about.name, if is_override { Some(new.clone()) } else { None });
                }
            }
            Value::Struct(own)
        };
        workspace
            .edit(label, |tx| change_own(tx, self.record, |own| with_whole_color(&own, self.inherited_color, changed)));
    }
}

/// Puts a texture in the slots of `role`.
pub fn fill(workspace: &mut Workspace, live: &Live, role: Role, texture: &AssetRef) {
    let mut material = live.material.clone();
    role.fill(&mut material, texture);
    let label = format!("Use {}", workspace.asset_name(texture));
    workspace.as_one_step(|workspace| {
        Basis::of(live).write(workspace, &label, &material);
        if role == Role::NormalDirectX {
            mark_as_direct_x(workspace, texture);
        }
    });
}

/// Fills one slot. A packed map's name says which channel to take.
pub fn fill_slot(workspace: &mut Workspace, live: &Live, kind: MapKind, texture: &AssetRef, label: &str) {
    let named = workspace.catalog().entry(texture.id).and_then(|entry| Some(Role::of(&entry.path)?.0));
    let is_gltf = matches!(named, Some(Role::Orm | Role::MetallicRoughness));
    let is_unity = named == Some(Role::MetallicSmoothness);
    let is_gloss = kind == MapKind::Roughness && (is_unity || named == Some(Role::Gloss));
    let role = if is_gloss { Role::Gloss } else { Role::for_map(kind) };
    let mut material = live.material.clone();
    role.fill(&mut material, texture);
    match kind {
        MapKind::Roughness if is_gltf => material.roughness_channel = Channel::Green,
        MapKind::Roughness if is_unity => material.roughness_channel = Channel::Alpha,
        MapKind::Metallic if is_gltf => material.metallic_channel = Channel::Blue,
        _ => {}
    }
    workspace.as_one_step(|workspace| {
        Basis::of(live).write(workspace, label, &material);
        if kind.is_normal() && named == Some(Role::NormalDirectX) {
            mark_as_direct_x(workspace, texture);
        }
    });
}

fn mark_as_direct_x(workspace: &mut Workspace, texture: &AssetRef) {
    if let Some(settings) = workspace.project.import_settings::<TextureSettings>(texture.id)
        && settings.normals != NormalConvention::DirectX
    {
        workspace.set_import_settings(texture.id, &TextureSettings { normals: NormalConvention::DirectX, ..settings });
    }
}

pub fn revert(workspace: &mut Workspace, live: &Live, name: &str, label: &str) {
    let reverted = |own: Fields| {
        let parts = differing(ColorParts::of(&own), live.inherited_color);
        Value::Struct(match name {
            ColorParts::BOTH => ColorParts { color: None, ..parts }.written_in(&own),
            ColorParts::OPACITY => ColorParts { opacity: None, ..parts }.written_in(&own),
            _ => own.with(name, None),
        })
    };
    workspace.edit(&format!("Revert {}", label.to_lowercase()), |tx| change_own(tx, live.record, reverted));
}

pub fn revert_all(workspace: &mut Workspace, live: &Live) {
    let known = live.schema.fields().iter().filter(|field| field.about.name != "inherits");
    let reverted = |own: Fields| {
        let own = ColorParts::default().written_in(&own);
        Value::Struct(known.fold(own, |own, field| own.with(&field.about.name, None)))
    };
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
        Ok(loaded) => {
            let own = workspace.document_id()?;
            let with_unsaved_edits = Lineage::default().line_from(workspace, parent);
            let is_circle = loaded.ancestors.contains(&own) || with_unsaved_edits.iter().any(|it| it.id == own);
            is_circle.then(|| format!("{name} inherits from this material, so this cannot inherit from it"))
        }
    }
}
