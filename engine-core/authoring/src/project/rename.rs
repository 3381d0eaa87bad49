//! Renames a declared component, field, variant or flag, and carries its values over in every level.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::AssetKind;
use engine_core::declared::{self, Choice, Declaration, Declarations, Property, PropertyKind};
use engine_core::document::{Document, Format, Record, RecordId, value_from_ron, value_to_ron};
use engine_core::level::{Hierarchy, Override, Prefab};
use engine_core::reflect::{Field, Fields, Kind, Ron, Schema, Value};
use engine_core::{Diagnostic, Severity, text};

use crate::project::{Index, Operation};

/// The name that a new enum's or set's first choice is offered.
pub const FIRST_CHOICE: &str = "First";

#[derive(Clone)]
pub struct Rename {
    /// From the component down to what is renamed, and whether each is a variant or a flag.
    /// A component goes by its key in memory, here and in `new`.
    path: Vec<(String, bool)>,
    new: String,
    /// The record that declares it, and the components file that holds that.
    id: RecordId,
    file: PathBuf,
    old_format: Arc<Format>,
    pub format: Arc<Format>,
}

pub struct Planned {
    pub rename: Rename,
    pub operation: Operation,
    /// For each level that changes, its path and how much.
    pub preview: Vec<String>,
}

fn renamed(value: &Value, path: &[(String, bool)], new: &str) -> Value {
    let Some(((name, _), rest)) = path.split_first() else { return value.clone() };
    let in_fields =
        |fields: &Fields| renamed(&Value::Struct(fields.clone()), rest, new).as_fields().cloned().unwrap_or_default();
    match value {
        Value::List(items) => Value::List(items.iter().map(|item| renamed(item, path, new)).collect()),
        Value::Option(Some(inner)) => Value::Option(Some(renamed(inner, path, new).into())),
        Value::Struct(fields) if let Some(inner) = fields.get(name) => match rest {
            [] => Value::Struct(fields.with(name, None).with(new, Some(inner.clone()))),
            _ => Value::Struct(fields.with(name, Some(renamed(inner, rest, new)))),
        },
        Value::Variant(own, fields) if own == name => {
            Value::Variant(if rest.is_empty() { new.into() } else { own.clone() }, in_fields(fields))
        }
        Value::Text(_) if rest.is_empty() => {
            let flags: Vec<_> =
                value.flag_names().into_iter().flatten().map(|flag| if flag == name { new } else { flag }).collect();
            Value::Text(flags.join(" | ").into())
        }
        _ => value.clone(),
    }
}

/// The name of a sibling of `id` that once had `name`.
fn former_bearer<'a>(declarations: &'a Document, id: RecordId, name: &str) -> Option<&'a str> {
    let parent = declarations.record(id)?.parent();
    let mut siblings = declarations.records().filter(|(other, record)| *other != id && record.parent() == parent);
    let had_it = |record: &Record| declared::former_names(record).iter().any(|former| former == name);
    siblings.find(|(_, record)| had_it(record)).map(|(_, record)| record.name())
}

/// With a number after it, it is what a new component, field or choice is called until its maker names it.
fn offered_stem(record: &Record) -> &'static str {
    if record.has::<Declaration>() {
        "Component"
    } else if record.has::<Property>() {
        "field"
    } else {
        "Choice"
    }
}

fn has_offered_name(record: &Record) -> bool {
    let number = record.name().strip_prefix(offered_stem(record));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
        || (record.has::<Choice>() && record.name() == FIRST_CHOICE)
}

/// A name for the declaration `new`, that none of `siblings` and no component of `levels` has or has had.
pub fn offered_name(new: &Record, siblings: &[&Record], levels: &Format) -> String {
    let mut taken = BTreeSet::new();
    for sibling in siblings {
        taken.insert(sibling.name().to_owned());
        taken.extend(declared::former_names(sibling));
    }
    for component in levels.components() {
        taken.insert(component.about.name.to_string());
        taken.extend(component.about.formerly.iter().map(ToString::to_string));
    }
    let stem = offered_stem(new);
    (1..).map(|number| format!("{stem}{number}")).find(|name| !taken.contains(name)).unwrap_or_default()
}

fn forget_name(declarations: &mut Document, id: RecordId, name: &str) {
    let Some(record) = declarations.record(id) else { return };
    let mut names = declared::former_names(record);
    names.retain(|former| former != name);
    let forgetful = declared::with_former_names(record, names);
    declarations.replace(id, Some(forgetful));
}

/// The schema that lies at the end of a path of fields and variants.
fn schema_at<'a>(format: &'a Format, path: &[(String, bool)]) -> Option<&'a Schema> {
    let step = |(schema, fields): (&'a Schema, &'a [Field]), (name, is_choice): &(String, bool)| {
        let found = if *is_choice { schema } else { &Field::find(fields, name)?.schema };
        let mut inner = found;
        while let Kind::List(item) | Kind::Option(item) = &inner.kind {
            inner = item;
        }
        Some((found, if *is_choice { &inner.variant(name)?.fields[..] } else { inner.fields() }))
    };
    path.iter().try_fold((format.record(), format.record().fields()), step).map(|(schema, _)| schema)
}

impl Rename {
    /// A value that belongs `depth` steps down the path.
    fn carry_ron(&self, ron: &Ron, depth: usize) -> Ron {
        let holder = &self.path[..depth];
        if depth == self.path.len() {
            return ron.clone();
        }
        let Some(old) = schema_at(&self.old_format, holder).and_then(|schema| value_from_ron(&ron.0, schema)) else {
            return ron.clone();
        };
        let new = renamed(&old, &self.path[depth..], &self.new);
        if new == old {
            return ron.clone();
        }
        Ron(value_to_ron(&new, schema_at(&self.format, holder)).into())
    }

    fn carry_override(&self, own: &mut Override) {
        let fields: Vec<_> = self.path.iter().enumerate().filter(|(_, (_, is_choice))| !is_choice).collect();
        let mut names: Vec<_> = own.field.split('.').collect();
        if names.iter().zip(&fields).all(|(name, (_, (wanted, _)))| name == wanted) {
            if let Some((depth, _)) = fields.get(names.len() - 1) {
                own.value = self.carry_ron(&own.value, depth + 1);
            }
            let renames_field = self.path.last().is_some_and(|(_, is_choice)| !is_choice);
            if renames_field && let Some(name) = names.get_mut(fields.len() - 1) {
                *name = &self.new;
                own.field = names.join(".");
            }
        }
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        let mut back = Self { old_format: self.format.clone(), format: self.old_format.clone(), ..self.clone() };
        if let Some((name, _)) = back.path.last_mut() {
            std::mem::swap(name, &mut back.new);
        }
        back
    }

    /// A level's record, with the new name.
    pub fn carry(&self, record: &Record) -> Record {
        let record =
            renamed(&Value::Struct(record.clone()), &self.path, &self.new).as_fields().cloned().unwrap_or_default();
        if record.has::<Prefab>() {
            record.updated(|prefab: &mut Prefab| {
                for own in &mut prefab.overrides.0 {
                    self.carry_override(own);
                }
            })
        } else {
            record
        }
    }

    /// Plans the same renaming for the project as it is now. Refuses if the old name is no longer the declared one.
    pub fn plan_again(&self, index: &Index) -> Result<Planned, Diagnostic> {
        let planned = Self::plan_any_name(index, &self.file, self.id, self.new_name(), Severity::Error)?;
        if planned.rename.path.last() != self.path.last() {
            return Err(Diagnostic::error(&self.file, "that has been renamed again since, so nothing was done"));
        }
        Ok(planned)
    }

    /// `id` is a record of the components file at `file`.
    pub fn plan(index: &Index, file: &Path, id: RecordId, new: &str) -> Result<Planned, Diagnostic> {
        let declarations = Document::read(file, &declared::format())?.document;
        if let Some(other) = former_bearer(&declarations, id, new) {
            let cause = format!("{other} was named {new}, and levels on other branches may still call it so");
            return Err(Diagnostic::error(file, format!("{cause}; choose another name")));
        }
        Self::plan_any_name(index, file, id, new, Severity::Warning)
    }

    fn renames_component(&self) -> bool {
        self.path.len() == 1
    }

    /// As files spell it.
    fn new_name(&self) -> &str {
        if self.renames_component() { self.format.name_in_files(&self.new) } else { &self.new }
    }

    /// Whether a record's text changes. A built-in that had given up its name gets that back.
    fn changes(&self, record: &Record) -> bool {
        let is_respelled = |key: &str| self.old_format.name_in_files(key) != self.format.name_in_files(key);
        self.carry(record) != *record || record.iter().any(|(key, _)| is_respelled(key))
    }

    /// It is refused if it brings an error, or a problem of the severity `refused`.
    fn plan_any_name(
        index: &Index,
        file: &Path,
        id: RecordId,
        new: &str,
        refused: Severity,
    ) -> Result<Planned, Diagnostic> {
        let mut own = Document::read(file, &declared::format())?.document;
        let mut lineage: Vec<_> =
            Hierarchy::new(&own).lineage(id).filter_map(|id| Some((id, own.record(id)?.clone()))).collect();
        lineage.reverse();
        let mut path: Vec<_> =
            lineage.iter().map(|(_, record)| (record.name().to_owned(), record.has::<Choice>())).collect();
        let old = path.last().ok_or_else(|| Diagnostic::error(file, "that is no longer declared"))?.0.clone();
        let (old_format, known) = Declarations::of_project(&index.catalog, None);
        own.replace(id, own.record(id).map(|record| declared::renamed(record, new)));
        let (format, problems) = Declarations::of_project(&index.catalog, Some((file, &own)));
        let is_new = |problem: &Diagnostic| !known.contains(problem) && !problem.message.starts_with("the default");
        let mut new_problems = problems.into_iter().filter(is_new);
        if let Some(problem) = new_problems.find(|problem| [Severity::Error, refused].contains(&problem.severity)) {
            return Err(problem);
        }
        path[0].0 = old_format.key_of(&path[0].0).to_owned();
        let new_key = if path.len() == 1 { format.key_of(new) } else { new };
        let mut rename = Self {
            path,
            new: new_key.to_owned(),
            id,
            file: file.to_owned(),
            old_format: old_format.into(),
            format: format.into(),
        };
        rename.carry_declarations(&mut own, &lineage, &old);
        rename.format = Declarations::of_project(&index.catalog, Some((file, &own))).0.into();

        let mut operation = Operation::named(format!("Rename {old} to {new}"));
        let preview = rename.carry_levels(index, &mut operation)?;
        // It was never meant as a name, and the next new declaration is offered it again.
        if preview.is_empty() && lineage.last().is_some_and(|(_, record)| has_offered_name(record)) {
            forget_name(&mut own, id, &old);
            rename.format = Declarations::of_project(&index.catalog, Some((file, &own))).0.into();
        }
        operation.set_document(index, file.to_owned(), own)?;
        Ok(Planned { rename, operation, preview })
    }

    /// Puts the new name in the defaults of the fields in `lineage`, and in the fields that ask for the component `old`.
    fn carry_declarations(&self, declarations: &mut Document, lineage: &[(RecordId, Record)], old: &str) {
        for (depth, (id, _)) in lineage.iter().enumerate() {
            if let Some(record) = declarations.record(*id).filter(|record| record.has::<Property>()) {
                let carried =
                    record.updated(|field: &mut Property| field.default = self.carry_ron(&field.default, depth + 1));
                declarations.replace(*id, Some(carried));
            }
        }
        let old_kind = PropertyKind::Entity { with: old.to_owned() };
        declarations.map_records(|record| match record.component::<Property>() {
            Some(field) if self.renames_component() && field.kind == old_kind => record
                .updated(|field: &mut Property| field.kind = PropertyKind::Entity { with: self.new_name().to_owned() }),
            _ => record.clone(),
        });
    }

    /// Adds rewriting each level that changes to `operation`. Returns a line for each.
    fn carry_levels(&self, index: &Index, operation: &mut Operation) -> Result<Vec<String>, Diagnostic> {
        let mut preview = Vec::new();
        for entry in index.catalog.entries().filter(|entry| entry.kind == AssetKind::Level) {
            let file = index.file(&entry.path);
            let loaded = Document::read(&file, &self.old_format).map_err(|problem| Diagnostic {
                message: format!("nothing was renamed, as {}", problem.message),
                ..problem
            })?;
            let mut level = loaded.document;
            let count = level.records().filter(|(_, record)| self.changes(record)).count();
            if count == 0 {
                continue;
            }
            if loaded.is_newer {
                return Err(Diagnostic::error(file, "nothing was renamed, as this is from a newer Quintet"));
            }
            level.map_records(|record| self.carry(record));
            level.assume_format(self.format.clone());
            operation.set_document(index, file, level)?;
            preview.push(format!("{}: {}", entry.path, text::counted(count, "entity")));
        }
        Ok(preview)
    }
}
