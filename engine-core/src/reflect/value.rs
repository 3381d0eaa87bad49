//! Data whose type is known only at run time.

use std::sync::Arc;

use uuid::Uuid;

use super::{Name, Reflect};
use crate::id::{AssetId, AssetRef, RecordId};

/// Data of any type. Cloning shares what is inside.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// On or off.
    Bool(bool),
    /// A whole number of any width.
    Int(i64),
    /// A number. Files hold only finite ones.
    Float(f32),
    /// A number in double precision. Files hold only finite ones.
    Double(f64),
    /// Two to four of those, such as a plane.
    Doubles(Arc<[f64]>),
    /// Text, or a set of flags as `"A | B"`.
    Text(Name),
    /// A point, a direction, a size or a colour.
    Vector(Vector),
    /// A reference to a record of the same document.
    Record(RecordId),
    /// A reference to an asset, or to a part of one.
    Asset(AssetRef),
    /// A value that may be absent.
    Option(Option<Arc<Value>>),
    /// Any number of values of one type.
    List(Arc<[Value]>),
    /// A struct's fields. One that is left out has its default.
    Struct(Fields),
    /// An enum's variant by name, with all its fields.
    Variant(Name, Fields),
    /// RON that no schema explains, kept as it was written.
    Raw(Arc<str>),
}

/// Up to four floats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector {
    len: u8,
    items: [f32; 4],
}

impl Vector {
    /// Keeps the first four of `floats`.
    pub fn new(floats: &[f32]) -> Self {
        let items = std::array::from_fn(|index| floats.get(index).copied().unwrap_or_default());
        Self { len: floats.len().min(4) as u8, items }
    }
}

impl std::ops::Deref for Vector {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.items[..usize::from(self.len)]
    }
}

impl std::ops::DerefMut for Vector {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.items[..usize::from(self.len)]
    }
}

/// Named values, sorted by name so that equality ignores the order they were given in.
#[derive(Clone, Debug, Default)]
pub struct Fields(Arc<[(Name, Value)]>);

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Fields {
    /// From `(name, value, default)`, leaving out each value that equals its default.
    #[doc(hidden)]
    pub fn sparse<const N: usize>(fields: [(&'static str, Value, Value); N]) -> Self {
        let differing = fields.into_iter().filter(|(_, value, default)| value != default);
        differing.map(|(name, value, _)| (Name::new_static(name), value)).collect()
    }

    /// From pairs whose names rise strictly.
    pub(crate) fn from_sorted(pairs: Arc<[(Name, Value)]>) -> Self {
        Self(pairs)
    }

    /// Its address, if it is one of several that share their values. Equal addresses mean equal values while it lives.
    pub(crate) fn shared_address(&self) -> Option<usize> {
        (Arc::strong_count(&self.0) > 1).then(|| Arc::as_ptr(&self.0).addr())
    }

    /// The value stored under `name`. Defaults are not filled in.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// As [`Self::get`], to change it. The fields are copied first if they are shared.
    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        let index = self.0.iter().position(|(key, _)| key == name)?;
        Some(&mut Arc::make_mut(&mut self.0)[index].1)
    }

    /// The value under `name` as a `T`. `None` if it is absent or has another type.
    pub fn read<T: Reflect>(&self, name: &str) -> Option<T> {
        T::from_value(self.get(name)?)
    }

    /// A copy with `name` set, or removed if `value` is `None`.
    #[must_use]
    pub fn with(&self, name: &str, value: Option<Value>) -> Self {
        let others = self.0.iter().filter(|(key, _)| key != name).cloned();
        others.chain(value.map(|value| (name.into(), value))).collect()
    }

    /// Each name and value, in name order.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// Whether no value is stored.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// See [`Value::patched`].
    #[must_use]
    pub fn patched(&self, before: &Self, after: &Self) -> Self {
        let mut result = self.clone();
        let added = after.iter().filter(|(name, _)| before.get(name).is_none());
        for (name, _) in before.iter().chain(added) {
            let old = before.get(name);
            let new = after.get(name);
            if old != new {
                result = result.with(name, patched_field(self.get(name), old, new));
            }
        }
        result
    }

    /// Only the fields that no schema explains.
    fn raw_only(&self) -> Self {
        self.0.iter().filter(|(_, value)| matches!(value, Value::Raw(_))).cloned().collect()
    }

    /// See [`Value::with_ids`].
    #[must_use]
    pub fn with_ids(&self, replace: &impl Fn(Uuid) -> Option<Uuid>) -> Self {
        let new = Self(self.0.iter().map(|(name, value)| (name.clone(), value.with_ids(replace))).collect());
        // Fields that did not change stay shared, which saves memory in a prefab's instances.
        if new == *self { self.clone() } else { new }
    }

    /// Calls `visit` for each asset referred to. An id inside raw text may be one, and is passed as not certain.
    pub fn visit_references(&self, visit: &mut impl FnMut(&AssetRef, bool)) {
        for (_, value) in self.iter() {
            value.visit_references(visit);
        }
    }
}

/// The last value given for a name wins.
impl FromIterator<(Name, Value)> for Fields {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(pairs: I) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.reverse();
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        Self(pairs.into())
    }
}

impl Value {
    /// What the derive builds an enum's value with.
    #[doc(hidden)]
    pub fn variant<const N: usize>(name: &'static str, fields: [(&'static str, Value); N]) -> Self {
        let fields = fields.into_iter().map(|(name, value)| (Name::new_static(name), value));
        Self::Variant(Name::new_static(name), fields.collect())
    }

    /// The fields, if this is a struct.
    pub fn as_fields(&self) -> Option<&Fields> {
        if let Self::Struct(fields) = self { Some(fields) } else { None }
    }

    /// The name and the fields, if this is an enum's variant.
    pub fn as_variant(&self) -> Option<(&str, &Fields)> {
        if let Self::Variant(name, fields) = self { Some((name, fields)) } else { None }
    }

    /// The text, if this is text or a set of flags.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Applies the difference between `before` and `after` to this value, and keeps the rest of it.
    /// This is how a typed edit spares fields that the type does not know.
    #[must_use]
    pub fn patched(&self, before: &Self, after: &Self) -> Self {
        match (self, before, after) {
            _ if before == after => self.clone(),
            (Self::Struct(stored), Self::Struct(old), Self::Struct(new)) => Self::Struct(stored.patched(old, new)),
            (Self::Variant(name, stored), Self::Variant(_, old), Self::Variant(new_name, new)) if name == new_name => {
                Self::Variant(name.clone(), stored.patched(old, new))
            }
            (Self::Option(Some(stored)), Self::Option(Some(old)), Self::Option(Some(new))) => {
                Self::Option(Some(stored.patched(old, new).into()))
            }
            (Self::List(stored), Self::List(old), Self::List(new)) if stored.len() == old.len() => {
                Self::List((0..new.len()).map(|index| patched_item(stored, old, new, index)).collect())
            }
            _ => after.clone(),
        }
    }

    /// A copy in which every record or asset id that `replace` knows is exchanged, in raw text too.
    #[must_use]
    pub fn with_ids(&self, replace: &impl Fn(Uuid) -> Option<Uuid>) -> Self {
        match self {
            Self::Record(id) => Self::Record(replace(id.0).map_or(*id, RecordId)),
            Self::Asset(asset) => {
                Self::Asset(AssetRef { id: replace(asset.id.0).map_or(asset.id, AssetId), part: asset.part.clone() })
            }
            Self::Option(inner) => Self::Option(inner.as_ref().map(|value| value.with_ids(replace).into())),
            Self::List(items) => Self::List(items.iter().map(|item| item.with_ids(replace)).collect()),
            Self::Struct(fields) => Self::Struct(fields.with_ids(replace)),
            Self::Variant(name, fields) => Self::Variant(name.clone(), fields.with_ids(replace)),
            Self::Raw(text) => {
                let mut replaced = text.to_string();
                for (range, id) in quoted_ids(text) {
                    if let Some(new) = replace(id) {
                        replaced.replace_range(range, &new.to_string());
                    }
                }
                Self::Raw(replaced.into())
            }
            _ => self.clone(),
        }
    }

    fn visit_references(&self, visit: &mut impl FnMut(&AssetRef, bool)) {
        match self {
            Self::Asset(asset) if asset.is_set() => visit(asset, true),
            Self::Option(Some(inner)) => inner.visit_references(visit),
            Self::List(items) => {
                for item in items.iter() {
                    item.visit_references(visit);
                }
            }
            Self::Struct(fields) | Self::Variant(_, fields) => fields.visit_references(visit),
            Self::Raw(text) => {
                for (_, id) in quoted_ids(text) {
                    visit(&AssetId(id).into(), false);
                }
            }
            _ => {}
        }
    }
}

/// What a stored field becomes when a typed edit changes it from `old` to `new`. `None` is a field that is left out.
fn patched_field(stored: Option<&Value>, old: Option<&Value>, new: Option<&Value>) -> Option<Value> {
    match (stored, old, new) {
        (Some(stored), Some(old), Some(new)) => Some(stored.patched(old, new)),
        // A nested struct that goes to or from its default may still hold unknown fields.
        (Some(Value::Struct(stored)), None, Some(new)) => {
            Some(Value::Struct(stored.raw_only()).patched(&Value::Struct(Fields::default()), new))
        }
        (Some(Value::Struct(stored)), _, None) => {
            let unknown = stored.raw_only();
            if unknown.is_empty() { None } else { Some(Value::Struct(unknown)) }
        }
        _ => new.cloned(),
    }
}

/// What is stored for `new[index]` when a typed edit changes a list. `stored` is as long as `old`.
fn patched_item(stored: &[Value], old: &[Value], new: &[Value], index: usize) -> Value {
    let item = &new[index];
    let is_same_length = old.len() == new.len();
    if is_same_length && old[index] == *item {
        stored[index].clone()
    } else if let Some(moved_from) = old.iter().position(|known| known == item) {
        stored[moved_from].clone()
    } else if is_same_length {
        stored[index].patched(&old[index], item)
    } else {
        item.clone()
    }
}

/// Each UUID that follows a quotation mark, with its place in `text`.
fn quoted_ids(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, Uuid)> {
    text.match_indices('"').filter_map(|(quote, _)| {
        let range = quote + 1..quote + 1 + uuid::fmt::Hyphenated::LENGTH;
        Some((range.clone(), Uuid::try_parse(text.get(range)?).ok()?))
    })
}
