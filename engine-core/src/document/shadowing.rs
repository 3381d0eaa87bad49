//! Lets a project declare a component with the name of a built-in one.
//!
//! Built-in systems find their data by name, so in memory the project's component is held under another key. Names are
//! exchanged as a document is read and written, and nothing in between needs to know.
//!
//! | Component | In memory | In files |
//! |---|---|---|
//! | The project's | `Light-declared` | `Light` |
//! | The built-in, if a tool adds one meanwhile | `Light` | `BuiltInLight` |

use std::sync::Arc;

use super::{Component, Conflicts, Document, Format, Prefab, Record};
use crate::reflect::{Field, Kind, Name, Schema};

/// No declared name can end so, and RON can still hold it as a raw identifier.
const DECLARED_SUFFIX: &str = "-declared";
const BUILT_IN_PREFIX: &str = "BuiltIn";

/// A component whose key in memory is not its name in files.
#[derive(Clone, Debug, PartialEq)]
struct Alias {
    key: Name,
    name: Name,
}

#[derive(Debug, PartialEq)]
pub(super) struct Shadowing {
    aliases: Vec<Alias>,
    /// The same format, with the names that files use.
    as_written: Arc<Format>,
}

/// What has a name that a project wants to declare.
pub(crate) enum NameHolder {
    Nothing,
    BuiltIn,
    /// A record's plain field, or an earlier declaration.
    Other,
}

/// Adds a project's components to a format.
pub(crate) struct FormatBuilder {
    as_written: Format,
    aliases: Vec<Alias>,
}

impl FormatBuilder {
    pub fn new(format: Format) -> Self {
        match &format.shadowing {
            Some(old) => Self { as_written: Format::clone(&old.as_written), aliases: old.aliases.clone() },
            None => Self { as_written: format, aliases: Vec::new() },
        }
    }

    pub fn holder_of(&self, name: &str) -> NameHolder {
        let fields = self.as_written.record.fields();
        let Some(place) = fields.iter().position(|field| field.about.name == name) else { return NameHolder::Nothing };
        let is_built_in = fields[place].optional && place < fields.len() - self.as_written.declared_count;
        let is_shadowed = self.aliases.iter().any(|alias| alias.name == name);
        if is_built_in && !is_shadowed { NameHolder::BuiltIn } else { NameHolder::Other }
    }

    /// Has a built-in give up its name in files.
    pub fn shadow(&mut self, name: &str) {
        let mut spare = format!("{BUILT_IN_PREFIX}{name}");
        while Field::find(self.as_written.record.fields(), &spare).is_some() {
            spare.push('_');
        }
        for field in fields_mut(&mut self.as_written.record) {
            if field.about.name == name {
                field.about.name = spare.as_str().into();
            }
        }
        self.aliases.push(Alias { key: name.into(), name: spare.into() });
        self.aliases.push(Alias { key: format!("{name}{DECLARED_SUFFIX}").into(), name: name.into() });
    }

    pub fn declare(&mut self, component: Schema) {
        self.as_written.add_component(component);
        self.as_written.declared_count += 1;
    }

    pub fn finish(self) -> Format {
        if self.aliases.is_empty() {
            return self.as_written;
        }
        let mut format = self.as_written.clone();
        let shadowing = Shadowing { aliases: self.aliases, as_written: Arc::new(self.as_written) };
        let fields = fields_mut(&mut format.record);
        let first_declared = fields.len() - format.declared_count;
        for (place, field) in fields.iter_mut().enumerate() {
            field.about.name = shadowing.key_of(&field.about.name).into();
            field.schema.about.name = field.about.name.clone();
            if place >= first_declared {
                shadowing.use_keys_in_hints(&mut field.schema);
            } else if shadowing.name_of(&field.about.name) != field.about.name {
                field.about.label = format!("{} (built-in)", field.about.label).into();
            }
        }
        format.shadowing = Some(Arc::new(shadowing));
        format
    }
}

fn fields_mut(schema: &mut Schema) -> &mut [Field] {
    match &mut schema.kind {
        Kind::Struct(fields) => fields,
        _ => &mut [],
    }
}

impl Shadowing {
    fn key_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.aliases.iter().find(|alias| alias.name == name).map_or(name, |alias| &alias.key)
    }

    fn name_of<'a>(&'a self, key: &'a str) -> &'a str {
        self.aliases.iter().find(|alias| alias.key == key).map_or(key, |alias| &alias.name)
    }

    /// A declared field that asks for an entity with some component means the project's.
    fn use_keys_in_hints(&self, schema: &mut Schema) {
        let fields: Vec<&mut Field> = match &mut schema.kind {
            Kind::List(inner) | Kind::Option(inner) => return self.use_keys_in_hints(inner),
            Kind::Struct(fields) => fields.iter_mut().collect(),
            Kind::Enum(variants) => variants.iter_mut().flat_map(|variant| &mut variant.fields).collect(),
            _ => return,
        };
        for field in fields {
            field.hints.record = self.key_of(&field.hints.record).into();
            self.use_keys_in_hints(&mut field.schema);
        }
    }
}

fn with_components_renamed(record: &Record, rename: impl Fn(&str) -> Name) -> Record {
    record.iter().map(|(name, value)| (rename(name), value.clone())).collect()
}

/// Renames the component that starts the dotted path of each override and conflict. `record` is as memory has it.
fn with_paths_renamed(record: &Record, rename: impl Fn(&str) -> Name) -> Record {
    let rename_start = |path: &mut String| {
        let end = path.find('.').unwrap_or(path.len());
        let component = rename(&path[..end]);
        path.replace_range(..end, &component);
    };
    let mut record = record.clone();
    if record.has::<Prefab>() {
        record = record.updated(|prefab: &mut Prefab| {
            for own in &mut prefab.overrides.0 {
                rename_start(&mut own.field);
            }
        });
    }
    if record.has::<Conflicts>() {
        record = record.updated(|conflicts: &mut Conflicts| {
            for conflict in &mut conflicts.0 {
                rename_start(&mut conflict.field);
            }
        });
    }
    record
}

impl Format {
    /// The key under which records hold the component that files, scripts and people call `name`.
    ///
    /// It is `name` itself, unless the project has declared a component with a built-in's name.
    pub fn key_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.shadowing.as_ref().map_or(name, |shadowing| shadowing.key_of(name))
    }

    /// The key for a Rust type with this schema. A built-in type keeps its own, and a game's type gets the project's.
    pub fn key_of_type<'a>(&'a self, schema: &'a Schema) -> &'a str {
        let name = schema.about.name.as_str();
        let key = self.key_of(name);
        let is_built_in = || Field::find(self.record.fields(), name).is_some_and(|field| field.schema == *schema);
        if key == name || is_built_in() { name } else { key }
    }

    /// The reverse of [`Self::key_of`].
    pub fn name_in_files<'a>(&'a self, key: &'a str) -> &'a str {
        self.shadowing.as_ref().map_or(key, |shadowing| shadowing.name_of(key))
    }

    /// Whether the two give the names of the same built-in components to declared ones.
    #[doc(hidden)]
    pub fn shadows_as(&self, other: &Self) -> bool {
        self.shadowing.as_ref().map(|it| &it.aliases) == other.shadowing.as_ref().map(|it| &it.aliases)
    }

    /// This format, with each component under its name in files.
    #[doc(hidden)]
    pub fn as_written(&self) -> &Self {
        self.written_differently().map_or(self, Arc::as_ref)
    }

    /// As [`Self::as_written`], but `None` if every key is its component's name.
    pub(super) fn written_differently(&self) -> Option<&Arc<Self>> {
        self.shadowing.as_ref().map(|shadowing| &shadowing.as_written)
    }

    /// A record as memory holds it, from one with the names that files use.
    pub(super) fn with_keys(&self, record: &Record) -> Record {
        let Some(shadowing) = &self.shadowing else { return record.clone() };
        let rename = |name: &str| Name::new(shadowing.key_of(name));
        with_paths_renamed(&with_components_renamed(record, rename), rename)
    }

    /// The reverse of [`Self::with_keys`].
    pub(super) fn with_names(&self, record: &Record) -> Record {
        let Some(shadowing) = &self.shadowing else { return record.clone() };
        let rename = |key: &str| Name::new(shadowing.name_of(key));
        with_components_renamed(&with_paths_renamed(record, rename), rename)
    }
}

impl Document {
    /// As [`Self::set_format`], for another project's format: a built-in component stays built-in, and a declared one
    /// declared, whatever files call them in either project.
    #[doc(hidden)]
    pub fn carry_over_to(&mut self, format: &Arc<Format>) {
        let old = std::mem::replace(&mut self.format, format.clone());
        self.map_records(format.retyping_as_written(&old));
    }

    /// A copy with the names that files use, if those differ from its keys.
    pub(super) fn written_differently(&self) -> Option<Self> {
        let mut copy = Self { format: self.format.written_differently()?.clone(), ..self.clone() };
        copy.map_records(|record| self.format.with_names(record));
        Some(copy)
    }
}

impl Record {
    /// The key of a `T` in this record. A game's own type finds the project's component, if that shadows a built-in.
    pub(super) fn key_of<T: Component>(&self) -> &str {
        if T::IS_BUILT_IN {
            return T::NAME;
        }
        let mut keys = self.iter().map(|(key, _)| key.as_str());
        keys.find(|key| key.strip_suffix(DECLARED_SUFFIX) == Some(T::NAME)).unwrap_or(T::NAME)
    }
}
