//! Points all that uses a clip at another, or at its new name.

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetRef};
use engine_core::document::{Document, Record};
use engine_core::model::{AdditiveBase, ModelSettings};
use engine_core::reflect::Value;

use super::{Index, Operation};

/// One clip in place of another, in every document.
#[derive(Clone, Debug)]
pub struct ClipReplacement {
    pub old: AssetRef,
    pub new: AssetRef,
}

impl ClipReplacement {
    /// The record, with the new clip wherever it had the old.
    pub fn carry(&self, record: &Record) -> Record {
        let carried: Record = record.iter().map(|(name, value)| (name.clone(), self.carry_value(value))).collect();
        if carried == *record { record.clone() } else { carried }
    }

    fn carry_value(&self, value: &Value) -> Value {
        match value {
            Value::Asset(asset) if *asset == self.old => Value::Asset(self.new.clone()),
            Value::Option(Some(inner)) => Value::Option(Some(self.carry_value(inner).into())),
            Value::List(items) => Value::List(items.iter().map(|item| self.carry_value(item)).collect()),
            Value::Struct(fields) => Value::Struct(self.carry(fields)),
            Value::Variant(name, fields) => Value::Variant(name.clone(), self.carry(fields)),
            // A prefab's overrides, and components that nothing declares, are kept as text.
            Value::Raw(text) => {
                let [old, new] = [&self.old, &self.new].map(|clip| format!("{:?}", clip.to_string()));
                Value::Raw(text.replace(&old, &new).into())
            }
            _ => value.clone(),
        }
    }

    /// Adds rewriting each document that uses the old clip to `operation`.
    pub fn carry_documents(&self, index: &Index, operation: &mut Operation) -> Result<(), Diagnostic> {
        for user in index.used_by(self.old.id).filter_map(|id| index.catalog.entry(id)) {
            let Some(format) = user.kind.format_in(&index.catalog) else { continue };
            let file = index.file(&user.path);
            let loaded = Document::read(&file, &format).map_err(|problem| Diagnostic {
                message: format!("nothing was changed, as {}", problem.message),
                ..problem
            })?;
            let mut document = loaded.document;
            if document.records().all(|(_, record)| self.carry(record) == *record) {
                continue;
            }
            if loaded.is_newer {
                return Err(Diagnostic::error(file, "nothing was changed, as this is from a newer Quintet"));
            }
            document.map_records(|record| self.carry(record));
            operation.set_document(index, file, document)?;
        }
        Ok(())
    }
}

/// A new name for a clip that a cut or an edit makes.
#[derive(Clone, Debug)]
pub struct ClipRename {
    pub model: AssetId,
    pub old: String,
    pub new: String,
}

/// The name of the new clip that each cut, and then each edit, makes. One that changes a clip in place has none.
pub fn made_clips(settings: &ModelSettings) -> impl Iterator<Item = Option<&str>> {
    let cuts = settings.cuts.iter().map(|cut| (&cut.clip, &cut.name));
    let edits = settings.clip_edits.iter().map(|edit| (&edit.clip.0, &edit.name));
    cuts.chain(edits).map(|(source, name)| (!name.is_empty() && name != source).then_some(name.as_str()))
}

/// Whether a cut or an edit makes a new clip of this name.
pub fn is_made_clip(settings: &ModelSettings, name: &str) -> bool {
    made_clips(settings).any(|made| made == Some(name))
}

impl ClipRename {
    /// The renaming that an edit of a model's settings amounts to, if it changes one clip's name and nothing else.
    pub fn between(model: AssetId, before: &ModelSettings, after: &ModelSettings) -> Option<Self> {
        let (old, new) = made_clips(before).zip(made_clips(after)).find(|(old, new)| old != new)?;
        let rename = Self { model, old: old?.to_owned(), new: new?.to_owned() };
        let mut renamed = before.clone();
        rename.rename_maker(&mut renamed);
        (renamed == *after && !is_made_clip(after, &rename.old)).then_some(rename)
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        Self { model: self.model, old: self.new.clone(), new: self.old.clone() }
    }

    pub fn replacement(&self) -> ClipReplacement {
        let [old, new] = [&self.old, &self.new].map(|name| AssetRef::part_of(self.model, "clip", name));
        ClipReplacement { old, new }
    }

    fn carry_name(&self, name: &mut String) {
        if *name == self.old {
            name.clone_from(&self.new);
        }
    }

    fn rename_maker(&self, settings: &mut ModelSettings) {
        for cut in &mut settings.cuts {
            self.carry_name(&mut cut.name);
        }
        for edit in &mut settings.clip_edits {
            self.carry_name(&mut edit.name);
        }
    }

    fn carry_settings(&self, settings: &mut ModelSettings) {
        self.rename_maker(settings);
        for edit in &mut settings.clip_edits {
            self.carry_name(&mut edit.clip.0);
            if let AdditiveBase::OtherClip { clip, .. } = &mut edit.additive {
                self.carry_name(&mut clip.0);
            }
        }
    }

    /// Rewrites the model's handle, and each document that uses the clip in the project as it is now.
    pub fn plan(&self, index: &Index) -> Result<Operation, Diagnostic> {
        let Self { model, old, new } = self;
        let Some(handle) = index.catalog.entry(*model).and_then(|entry| index.handles.get(&entry.path)) else {
            return Err(Diagnostic::error(index.root(), "the model is not in the project"));
        };
        let settings: ModelSettings = handle.settings();
        let refusal = |cause: String| Diagnostic::error(index.file(&handle.path), cause + ", so nothing was renamed");
        if !is_made_clip(&settings, old) {
            return Err(refusal(format!("no cut or edit makes a clip named \"{old}\"")));
        }
        if is_made_clip(&settings, new) {
            return Err(refusal(format!("it already has a clip named \"{new}\"")));
        }
        let mut operation = Operation::named(format!("Rename {old} to {new}"));
        operation.patch_settings(index, *model, |settings| self.carry_settings(settings))?;
        self.replacement().carry_documents(index, &mut operation)?;
        Ok(operation)
    }
}
