//! A game's own components, declared in `.components.ron` files.
//!
//! A Rust game can write such a file from its types:
//!
//! ```no_run
//! use engine_core::Reflect;
//!
//! #[derive(Default, Reflect)]
//! #[reflect(icon = "flag", tint = "#ff8800")]
//! struct Checkpoint {
//!     #[reflect(range = 0.0.., unit = "m", draw = Radius)]
//!     reach: f32,
//! }
//!
//! engine_core::declared::write("assets/game.components.ron".as_ref(), &[Checkpoint::schema()])?;
//! # Ok::<(), engine_core::Diagnostic>(())
//! ```

mod from_schemas;
mod to_schemas;

use std::sync::{Arc, LazyLock};

pub use from_schemas::{document, write};
#[doc(hidden)]
pub use to_schemas::{Declarations, MAX_SIBLINGS, is_name};

use crate::Reflect;
use crate::assets::AssetKind;
use crate::document::{Component, Format, Record};
use crate::reflect::{Draw, Ron};

/// The format of `.components.ron` files.
pub fn format() -> Arc<Format> {
    static FORMAT: LazyLock<Arc<Format>> = LazyLock::new(|| {
        let components = [Declaration::schema(), Property::schema(), Choice::schema()];
        Arc::new(components.into_iter().fold(Format::new(AssetKind::Components, 1), Format::with_component))
    });
    FORMAT.clone()
}

/// A component. Its record's name is its name, and its children are its fields.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Declaration {
    /// What the editor shows, if not the name.
    pub label: String,
    /// Shown when the pointer rests on the component.
    #[reflect(label = "Tooltip")]
    pub doc: String,
    /// The name of a Phosphor icon.
    pub icon: String,
    /// As #rrggbb.
    pub tint: String,
    /// Names that it had before a rename. Levels that still use one are read as if they used the new one.
    #[reflect(hidden)]
    pub formerly: Vec<String>,
}

/// A field. Its children are a struct's fields, an enum's variants or a set's flags.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Property {
    /// What the field holds.
    #[reflect(label = "Type")]
    pub kind: PropertyKind,
    /// The lists and options around the type, from the outside in.
    pub inside: Vec<Wrapper>,
    /// Its value until a level sets another.
    pub default: Ron,
    /// The least number that can be entered.
    pub min: Option<f32>,
    /// The greatest number that can be entered. With a least one, it makes a slider.
    pub max: Option<f32>,
    /// How much a dragged pixel changes it.
    pub step: Option<f32>,
    /// Shown after the number, such as m.
    pub unit: String,
    /// How it is shown in the viewport.
    pub draw: Draw,
    /// What the editor shows, if not the name.
    pub label: String,
    /// Shown when the pointer rests on the field.
    #[reflect(label = "Tooltip")]
    pub doc: String,
    /// Names that it had before a rename. Levels that still use one are read as if they used the new one.
    #[reflect(hidden)]
    pub formerly: Vec<String>,
}

/// What a field holds.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub enum PropertyKind {
    /// A number that may have a fraction.
    #[default]
    #[reflect(label = "Number")]
    Float,
    /// A number with no fraction.
    #[reflect(label = "Whole number")]
    Int,
    /// A check box.
    #[reflect(label = "On or off")]
    Bool,
    /// One line of text.
    Text,
    /// Text of several lines.
    LongText,
    /// X and Y.
    #[reflect(label = "2D vector")]
    Vec2,
    /// X, Y and Z, such as a point or a size.
    #[reflect(label = "3D vector")]
    Vec3,
    /// X, Y, Z and W.
    #[reflect(label = "4D vector")]
    Vec4,
    /// Red, green and blue.
    #[reflect(label = "Colour")]
    Color,
    /// Red, green, blue and opacity.
    #[reflect(label = "Colour with alpha")]
    ColorAlpha,
    /// One of several variants, which may have fields.
    Enum,
    /// A set of check boxes.
    Flags,
    /// A group of fields.
    Struct,
    /// A reference to one of the project's assets.
    Asset {
        /// Offers only assets of this kind.
        #[reflect(label = "Only")]
        kind: Option<AssetKind>,
    },
    /// A reference to an entity of the same level.
    Entity {
        /// Offers only entities that have this component.
        with: String,
    },
}

/// What a field's type can be put inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Wrapper {
    /// Any number of values.
    #[default]
    List,
    /// One value, or none.
    Option,
}

/// A variant or a flag.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Choice {
    /// For games that want numbers. Without one, variants count up and flags double.
    pub number: Option<i64>,
    /// What the editor shows, if not the name.
    pub label: String,
    /// Shown when the pointer rests on the variant or flag.
    #[reflect(label = "Tooltip")]
    pub doc: String,
    /// Names that it had before a rename. Levels that still use one are read as if they used the new one.
    #[reflect(hidden)]
    pub formerly: Vec<String>,
}

crate::document::components!(Declaration Property Choice);

/// The names that the record of a component, field, variant or flag has had.
#[doc(hidden)]
pub fn former_names(record: &Record) -> Vec<String> {
    let mut kinds = [Declaration::NAME, Property::NAME, Choice::NAME].into_iter();
    kinds.find_map(|kind| record.get(kind)?.as_fields()?.read("formerly")).unwrap_or_default()
}

/// `record` with these as its former names. One that declares nothing stays as it is.
#[doc(hidden)]
pub fn with_former_names(record: &Record, names: Vec<String>) -> Record {
    if record.has::<Declaration>() {
        record.updated(|own: &mut Declaration| own.formerly = names)
    } else if record.has::<Property>() {
        record.updated(|own: &mut Property| own.formerly = names)
    } else if record.has::<Choice>() {
        record.updated(|own: &mut Choice| own.formerly = names)
    } else {
        record.clone()
    }
}

/// A record under a new name. If it declares something, it remembers its old one.
#[doc(hidden)]
pub fn renamed(record: &Record, name: &str) -> Record {
    let mut names = former_names(record);
    names.retain(|former| former != record.name());
    names.push(record.name().to_owned());
    names.retain(|former| former != name);
    with_former_names(&record.with_name(name), names)
}
