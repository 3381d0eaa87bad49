//! Schemas describe data; values hold it. Typed structs are views of values.

mod asset_kind;
#[doc(hidden)]
pub mod flags;
mod impls;
mod path;
mod schema;
mod value;

#[doc(hidden)]
pub use asset_kind::AssetKind;
pub use engine_core_derive::Reflect;
pub use path::Step;
pub use schema::{About, Draw, Field, Flag, Hints, Kind, Schema, Variant};
pub use value::{Fields, Value, Vector};

/// A value whose type is known only from where it is used, as RON. Empty means that there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ron(pub std::sync::Arc<str>);

/// A short string that is cheap to clone.
pub type Name = smol_str::SmolStr;

/// A type that the inspector can show and a document can hold.
///
/// ```
/// use engine_core::Reflect;
///
/// /// Opens when its trigger fires.
/// #[derive(Default, Reflect)]
/// struct Door {
///     /// How far it swings.
///     #[reflect(label = "Swing", range = 0.0..=180.0, unit = "°")]
///     angle: f32,
///     keys: Vec<String>,
/// }
///
/// assert_eq!(Door::schema().fields()[0].about.label, "Swing");
/// ```
///
/// Doc comments become tooltips. A type may not contain itself.
///
/// | Attribute | On | Meaning |
/// |---|---|---|
/// | `name = "…"` | anything but a tuple's field | Its name in files, if not the one in the source |
/// | `label = "…"` | anything | The name shown, if not the one in the source |
/// | `formerly = "…"` | anything | A name that it had before, which levels may still use. It may be repeated |
/// | `icon = "…"` | a type | A Phosphor icon's name, such as `"lightbulb"` |
/// | `tint = "#rrggbb"` | a type | The colour of that icon, and of what its fields draw |
/// | `one_line` | a struct | Files hold all its fields on one line |
/// | `draw = Radius` | a field | Shows it in the level editor's viewport; see [`Draw`] |
/// | `flags` | a `bitflags!` type | A set of check boxes, saved as `"A \| B"` |
/// | `range = a..=b`, `range = a..` | a field | Limits for numbers; two limits make a slider |
/// | `step = n`, `unit = "…"` | a field | Change per dragged pixel; the unit shown |
/// | `color`, `multiline` | a field | A linear RGB or RGBA vector; a text box |
/// | `placeholder = "…"` | a field | Shown faintly while its text is empty |
/// | `asset = Kind` | a field | What an `AssetRef` accepts |
/// | `or_texture` | a field | It accepts a texture too |
/// | `unless = "field"` | a field | Shown only while that sibling has its default |
/// | `record = "Component"` | a field | What a `RecordId` accepts |
/// | `hidden` | a field | Saved, but not shown |
/// | `default = value` | a variant's field | Its value when the variant is chosen |
/// | `skip` | a struct's field | Neither shown nor saved |
pub trait Reflect: Default {
    /// Describes the type: its name, its fields and its default.
    fn schema() -> Schema;

    /// This as plain data. A struct's value leaves out the fields that have their default.
    fn to_value(&self) -> Value;

    /// `None` if the value has another type. A missing or bad field takes its default.
    fn from_value(value: &Value) -> Option<Self>;
}

/// Implements `Default`: the fields before the semicolon get the values given, and the others their type's default.
macro_rules! defaults {
    ($($name:ident { $($field:ident: $value:expr),* ; $($plain:ident),* })*) => {$(
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $value,)* $($plain: Default::default(),)* }
            }
        }
    )*};
}
pub(crate) use defaults;
