//! A document is a set of records, each a random id and some components. Every editor edits one.

mod comments;
mod conflict;
mod fields;
mod former_names;
mod prefab;
mod read;
mod read_value;
mod shadowing;
mod spelling;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

#[doc(hidden)]
pub use conflict::{Conflict, Conflicts, Side};
#[doc(hidden)]
pub use fields::opened;
#[doc(hidden)]
pub use prefab::{Override, Overrides, Prefab};
pub use read::Loaded;
pub use read_value::value_from_ron;
pub(crate) use shadowing::{FormatBuilder, NameHolder};
#[doc(hidden)]
pub use spelling::near_name;
pub(crate) use spelling::suggestion;
pub use write::value_to_ron;

use crate::id::AssetId;
pub use crate::id::RecordId;
use crate::reflect::{About, AssetKind, Field, Fields, Hints, Kind, Name, Reflect, Schema, Value};

/// A record's components and plain fields, by name.
pub type Record = Fields;

/// A type that records hold under a fixed name.
pub trait Component: Reflect {
    /// What files call it.
    const NAME: &'static str;

    /// Quintet's own types never read a component that a project declares under the same name.
    #[doc(hidden)]
    const IS_BUILT_IN: bool = false;
}

/// Makes each type a built-in component under its own name.
macro_rules! components {
    ($($name:ident)*) => {$(
        impl Component for $name {
            const NAME: &'static str = stringify!($name);
            const IS_BUILT_IN: bool = true;
        }
    )*};
}
pub(crate) use components;

impl RecordId {
    /// A number to seed this record's random choices with.
    pub(crate) fn as_seed(self) -> u64 {
        let (high, low) = self.0.as_u64_pair();
        high.rotate_left(32) ^ low
    }

    /// The id of the one record that every material or font has. It is the same in all, so that any two can be compared.
    pub(crate) const ONLY: Self = Self(uuid::uuid!("00000000-0000-4000-8000-000000000001"));
}

/// Marks a record that a prefab supplies. No file can hold a field of this name.
const INSTANCE: &str = "@instance";

impl Record {
    /// The prefab instance that supplies this record. Such a record is never written.
    pub fn instance(&self) -> Option<RecordId> {
        self.read(INSTANCE)
    }

    /// Marked as supplied by `instance`, or with `None` as the document's own.
    #[doc(hidden)]
    #[must_use]
    pub fn with_instance(&self, instance: Option<RecordId>) -> Self {
        self.with(INSTANCE, instance.map(Value::Record))
    }

    /// Whether it has a component of this name, even one that does not fit the type.
    pub fn has<T: Component>(&self) -> bool {
        self.get(self.key_of::<T>()).is_some()
    }

    /// A typed copy of a component. `None` if it is absent, or does not fit the type at all.
    pub fn component<T: Component>(&self) -> Option<T> {
        self.read(self.key_of::<T>())
    }

    /// With this component in place of any that it had. [`Self::updated`] keeps fields that the type does not know.
    #[must_use]
    pub fn with_component<T: Component>(&self, component: &T) -> Self {
        self.with(self.key_of::<T>(), Some(component.to_value()))
    }

    /// With a component edited as a typed struct, and added if it was absent. Only changed fields are written.
    #[must_use]
    pub fn updated<T: Component>(&self, edit: impl FnOnce(&mut T)) -> Self {
        let mut typed: T = self.component().unwrap_or_default();
        let before = typed.to_value();
        edit(&mut typed);
        let after = typed.to_value();
        let key = self.key_of::<T>();
        let value = match self.get(key) {
            Some(stored) => stored.patched(&before, &after),
            None => after,
        };
        self.with(key, Some(value))
    }

    /// What people call it, or empty. Names need not be unique.
    pub fn name(&self) -> &str {
        self.get("name").and_then(Value::as_text).unwrap_or_default()
    }

    /// The parent that it names, which may be missing from the document.
    pub fn parent(&self) -> Option<RecordId> {
        self.read::<RecordId>("parent")?.some()
    }

    /// Siblings sort by this text, then by id.
    pub fn order(&self) -> &str {
        self.get("order").and_then(Value::as_text).unwrap_or_default()
    }

    /// With another name. An empty one is not stored.
    #[must_use]
    pub fn with_name(&self, name: &str) -> Self {
        self.with("name", text_unless_empty(name))
    }

    /// With another parent, and another [`Self::order`] among its siblings.
    #[must_use]
    pub fn with_place(&self, parent: Option<RecordId>, order: &str) -> Self {
        self.with("parent", parent.map(Value::Record)).with("order", text_unless_empty(order))
    }
}

fn text_unless_empty(text: &str) -> Option<Value> {
    if text.is_empty() { None } else { Some(Value::Text(text.into())) }
}

/// One kind of document: its name, its format version and the components its records may have.
#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    kind: AssetKind,
    version: u32,
    record: Schema,
    /// How many of the last components a project has declared.
    declared_count: usize,
    /// Set if a project has declared a component with a built-in's name.
    shadowing: Option<Arc<shadowing::Shadowing>>,
}

impl Format {
    /// A format with no components yet. A file with a higher `version` is read as [newer](Loaded::is_newer).
    pub fn new(kind: AssetKind, version: u32) -> Self {
        let about = |name: &str| About::new(name, "", "");
        let fields = vec![
            Field::new(about("name"), &Name::default(), Hints::default()),
            Field::new(about("parent"), &RecordId::default(), Hints::default()),
            Field::new(about("order"), &Name::default(), Hints::default()),
            Field::new(about(Conflicts::NAME), &Conflicts::default(), Hints::default()),
        ];
        let record = Schema::unnamed(Kind::Struct(fields), Value::Struct(Fields::default()));
        Self { kind, version, record, declared_count: 0, shadowing: None }
    }

    /// Adds a component, named as its type is. Components are written in the order they were added.
    #[must_use]
    pub fn with_component(mut self, schema: Schema) -> Self {
        self.add_component(schema);
        self
    }

    fn add_component(&mut self, schema: Schema) {
        if let Kind::Struct(fields) = &mut self.record.kind {
            let about = schema.about.clone();
            let default = schema.default.clone();
            fields.push(Field { about, schema, default, hints: Hints::default(), optional: true, is_declared: false });
        }
    }

    /// The kind of asset that its files are.
    pub fn kind(&self) -> AssetKind {
        self.kind
    }

    /// The schema of a whole record, as a struct.
    pub fn record(&self) -> &Schema {
        &self.record
    }

    /// The components that it knows, in the order they are written.
    pub fn components(&self) -> impl Iterator<Item = &Field> {
        self.record.fields().iter().filter(|field| field.optional)
    }

    /// Whether `name` is a component, known or not, and not one of a record's plain fields.
    pub fn is_component(&self, name: &str) -> bool {
        name != INSTANCE && Field::find(self.record.fields(), name).is_none_or(|field| field.optional)
    }
}

/// Records by id, with all else that their file holds, such as comments.
#[derive(Clone, Debug)]
pub struct Document {
    format: Arc<Format>,
    records: FxHashMap<RecordId, Record>,
    /// Whether a prefab has ever supplied one of the records.
    may_have_supplied: bool,
    /// Where each asset was last seen, so that a missing one can be named.
    pub asset_paths: BTreeMap<AssetId, String>,
    /// Top-level fields that this version does not know.
    unknown: Fields,
    comments: Arc<comments::Comments>,
}

impl Document {
    /// A document with no records.
    pub fn new(format: Arc<Format>) -> Self {
        Self {
            format,
            records: FxHashMap::default(),
            may_have_supplied: false,
            asset_paths: BTreeMap::new(),
            unknown: Fields::default(),
            comments: Arc::default(),
        }
    }

    /// A document of these records, of which prefabs may have supplied any.
    pub(crate) fn of_records(format: Arc<Format>, records: FxHashMap<RecordId, Record>) -> Self {
        Self { records, may_have_supplied: true, ..Self::new(format) }
    }

    /// What its records are read and written by.
    pub fn format(&self) -> &Arc<Format> {
        &self.format
    }

    /// Reads every record again as `format` would. What that does not explain is kept as text.
    #[doc(hidden)]
    pub fn set_format(&mut self, format: Arc<Format>) {
        let old = std::mem::replace(&mut self.format, format.clone());
        let retype = format.retyping(&old);
        self.map_records(retype);
    }

    /// Changes the format, and leaves the records as they are.
    #[doc(hidden)]
    pub fn assume_format(&mut self, format: Arc<Format>) {
        self.format = format;
    }

    /// Replaces each record with what `change` makes of it.
    #[doc(hidden)]
    pub fn map_records(&mut self, change: impl Fn(&Record) -> Record) {
        for record in self.records.values_mut() {
            *record = change(record);
        }
    }

    /// Without the records that prefabs supply.
    #[must_use]
    pub fn stored(&self) -> Self {
        crate::work::count(self.len());
        let mut stored = self.clone();
        if stored.may_have_supplied {
            stored.may_have_supplied = false;
            stored.records.retain(|_, record| record.instance().is_none());
        }
        stored
    }

    /// Takes in what `theirs` has changed outside the records, such as comments. Where both have, this one's stays.
    #[doc(hidden)]
    pub fn merge_margins(&mut self, base: &Self, theirs: &Self) {
        self.unknown = theirs.unknown.patched(&base.unknown, &self.unknown);
        self.comments = Arc::new(self.comments.merged(&base.comments, &theirs.comments));
        for (id, path) in &theirs.asset_paths {
            if base.asset_paths.get(id) != Some(path) {
                self.asset_paths.insert(*id, path.clone());
            }
        }
    }

    /// How many records it has, with those that prefabs supply.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether it has no records.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The record with this id.
    pub fn record(&self, id: RecordId) -> Option<&Record> {
        crate::work::count(1);
        self.records.get(&id)
    }

    /// The record with this id, to change it where it lies.
    #[doc(hidden)]
    pub fn record_mut(&mut self, id: RecordId) -> Option<&mut Record> {
        self.records.get_mut(&id)
    }

    /// A typed copy of one record's component.
    pub fn component<T: Component>(&self, id: RecordId) -> Option<T> {
        self.record(id)?.component()
    }

    /// Every record, in no particular order.
    pub fn records(&self) -> impl Iterator<Item = (RecordId, &Record)> {
        self.records.iter().inspect(|_| crate::work::count(1)).map(|(id, record)| (*id, record))
    }

    /// Every record, by id. Those read from a file lie in memory in this order, so it is the quickest way through many.
    #[doc(hidden)]
    pub fn sorted(&self) -> Vec<(RecordId, &Record)> {
        let mut all: Vec<_> = self.records().collect();
        all.sort_unstable_by_key(|(id, _)| id.0.as_u128());
        all
    }

    /// Every `T`, with its record's id, in no particular order.
    pub fn all<T: Component>(&self) -> impl Iterator<Item = (RecordId, T)> {
        self.records().filter_map(|(id, record)| Some((id, record.component()?)))
    }

    /// Every record's id, in no particular order.
    pub fn ids(&self) -> impl Iterator<Item = RecordId> {
        self.records().map(|(id, _)| id)
    }

    /// Gives a record another id, which its comments follow. References to it are left as they are.
    #[doc(hidden)]
    pub fn change_id(&mut self, old: RecordId, new: RecordId) {
        if let Some(record) = self.records.remove(&old) {
            self.records.insert(new, record);
        }
        if let Some(comments) = self.comments.records.get(&old).cloned() {
            Arc::make_mut(&mut self.comments).records.insert(new, comments);
        }
    }

    /// Sets a record, or removes it if `record` is `None`, and returns what was there.
    pub fn replace(&mut self, id: RecordId, record: Option<Record>) -> Option<Record> {
        match record {
            Some(record) => {
                self.may_have_supplied |= record.instance().is_some();
                self.records.insert(id, record)
            }
            None => self.records.remove(&id),
        }
    }
}
