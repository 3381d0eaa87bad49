//! What the derive calls for a `bitflags!` type. The text form is that crate's own.

use bitflags::Flags;

use super::{About, Flag, Kind, Value};

/// The schema's kind: one flag for each named constant.
pub fn kind<T: Flags<Bits: Into<u64>>>() -> Kind {
    let named = T::FLAGS.iter().filter(|flag| flag.is_named());
    Kind::Flags(
        named.map(|flag| Flag { about: About::new(flag.name(), "", ""), bits: flag.value().bits().into() }).collect(),
    )
}

/// The names of the flags that are on, as `"A | B"`.
pub fn to_value<T: Flags>(flags: &T) -> Value {
    let names: Vec<&str> = flags.iter_names().map(|(name, _)| name).collect();
    Value::Text(names.join(" | ").into())
}

/// Passes over unknown names. `None` if the value is not text.
pub fn from_value<T: Flags>(value: &Value) -> Option<T> {
    Some(value.flag_names()?.filter_map(T::from_name).fold(T::empty(), T::union))
}

impl Value {
    /// The names in a set of flags.
    pub fn flag_names(&self) -> Option<impl Iterator<Item = &str>> {
        Some(self.as_text()?.split('|').map(str::trim).filter(|name| !name.is_empty()))
    }

    /// This set with one flag on or off: known flags in their declared order, then unknown ones.
    #[must_use]
    pub fn with_flag(&self, declared: &[Flag], name: &str, on: bool) -> Self {
        let mut names: Vec<&str> = self.flag_names().into_iter().flatten().filter(|other| *other != name).collect();
        if on {
            names.push(name);
        }
        names.sort_by_key(|name| declared.iter().position(|flag| flag.about.name == *name).unwrap_or(usize::MAX));
        Self::Text(names.join(" | ").into())
    }
}
